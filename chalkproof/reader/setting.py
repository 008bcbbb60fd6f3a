"""What is in force at one step: its declarations, and the definitions that have to be written out."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from . import limits
from .chains import Chain
from .knowledge import Declaration, Knowledge, Meaning
from .syntax import Key, Node
from .usage import Usage, merged, usage


class Setting:
    """Definitions are written out sparingly, so that a step is proved in general and not for a stale special case.

    With `thorough`, every one is.
    """

    def __init__(self, knowledge: Knowledge, chain: Chain, sides: Sequence[Node], thorough: bool = False) -> None:
        self.knowledge, self.chain, self.sides = knowledge, chain, sides
        self.section = knowledge.usage[chain.place.section]
        self.topics = knowledge.topics[chain.place.section]
        self._meanings: dict[Node, Meaning | None] = {}
        self.expanded: list[Meaning] = []
        self.unexpanded: list[Meaning] = []
        self._choose_definitions(thorough)
        self.usage = self._usage_with(sides, self.expanded)
        neighbours = [side.node for side in chain.sides[:50] if side.node]
        self.around = merged([self.usage, *map(usage, neighbours)])  # the rest of the chain too

    def meaning(self, use: Node) -> Meaning | None:
        if use not in self._meanings:
            self._meanings[use] = self.knowledge.meaning(use, self.chain)
        return self._meanings[use]

    def declaration(self, key: Key) -> Declaration | None:
        found = self.knowledge.declarations.nearest(key, self.chain)
        return found if found and found.is_near(self.chain) else None

    def depends_on(self, meaning: Meaning) -> set[str]:
        """The letters that a definition rests on, through any others."""
        letters: set[str] = set()
        for each in (meaning, *self._reached(meaning.body)):
            own = {index.text for index in each.head.parts if each.head.kind == "name"}
            letters |= (each.body.letters if each.body else each.head.letters) - own
        return letters

    def _reached(self, node: Node | None, through: Collection[Meaning] | None = None) -> list[Meaning]:
        """The definitions that the node uses, looking inside those in `through`, or inside all."""
        found: dict[Meaning, None] = {}
        pending = [node]
        while pending and len(found) < 4 * limits.DEFINITIONS:
            for use in usage(body).names if (body := pending.pop()) else ():
                if (meaning := self.meaning(use)) and meaning not in found:
                    found[meaning] = None
                    pending += [meaning.body] * (through is None or meaning in through)
        return list(found)

    def _usage_with(self, nodes: Sequence[Node], meanings: Sequence[Meaning]) -> Usage:
        return merged(map(usage, [*nodes, *(meaning.body for meaning in meanings if meaning.body)]))

    def _choose_definitions(self, thorough: bool) -> None:
        while True:
            reached = [self._reached(side, self.expanded) for side in self.sides]
            used = self._usage_with(self.sides, self.expanded)
            candidates = {meaning: None for side in reached for meaning in side if meaning not in self.expanded}
            self.unexpanded = sorted(candidates, key=lambda meaning: -meaning.position)
            wanted = (
                meaning
                for meaning in self.unexpanded
                if self._is_wanted(meaning, used, all(meaning in side for side in reached), thorough)
            )
            if len(self.expanded) == limits.DEFINITIONS or not (meaning := next(wanted, None)):
                return
            self.expanded.append(meaning)

    def _is_wanted(self, meaning: Meaning, used: Usage, on_both_sides: bool, thorough: bool) -> bool:
        if meaning.body is None or meaning in self._reached(meaning.body, [*self.expanded, meaning]):
            return False
        name = meaning.head.core.text
        if name in used.bound or name in used.variables and (meaning.head.kind != "name" or meaning.head.parts):
            return False
        parameters = {parameter.text for each in self.expanded for parameter in each.parameters}
        varies = self.depends_on(meaning) & (used.variables | used.bound | parameters) - {name}
        is_needed = not on_both_sides and name not in used.variables and name not in parameters
        return bool(thorough or meaning.parameters or varies or is_needed)
