"""What is in force at one step: its declarations, and the definitions that have to be written out."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from ...notation.expr import lazy
from .. import limits
from ..syntax.chains import Chain
from ..syntax.nodes import Key, Node
from ..syntax.usage import Usage, usage, usage_of
from .knowledge import Declaration, Knowledge, Meaning

NEIGHBOURS = 12  # sides of the chain that give evidence of shapes


@dataclass
class Work:
    """Shared by all the readings of a step."""

    left: int = limits.NODES
    opaque: set[Meaning] = field(default_factory=set)  # definitions that turned out to be unreadable


class Setting:
    """Definitions are written out sparingly, so that a step is proved in general and not for a stale special case."""

    def __init__(
        self, knowledge: Knowledge, chain: Chain, sides: Sequence[Node], sparing: Setting | None = None
    ) -> None:
        self.knowledge, self.chain, self.sides = knowledge, chain, sides
        self.section = knowledge.usage[chain.place.section]
        self.topics = knowledge.topics[chain.place.section]
        self.work: Work = sparing.work if sparing else Work()
        self.meaning = cache(partial(knowledge.meaning, chain=chain))
        self.declaration = cache(self._declaration)
        self.expanded: list[Meaning] = []
        self.unexpanded: list[Meaning] = []
        self._choose_definitions(thorough=sparing is not None)
        self.usage = usage_of(self._written())
        self.around = usage_of([*self._written(), *(side.node for side in chain.sides[:NEIGHBOURS])])

    @lazy
    def thorough(self) -> Setting:
        """The same, with every definition written out."""
        return Setting(self.knowledge, self.chain, self.sides, sparing=self)

    def _declaration(self, key: Key) -> Declaration | None:
        found = self.knowledge.declarations.nearest(key, self.chain)
        is_lasting = found and (key.bold or key.is_capital) and found.chain.place.section == self.chain.place.section
        return found if found and (is_lasting or found.is_near(self.chain)) else None

    def has_parameters(self, name: Node) -> bool:
        return bool((meaning := self.meaning(name)) and meaning.parameters)

    def stands_apart(self, member: Node) -> bool:
        """Whether a member has a shape of its own, as W⁽¹⁾ and W⁽²⁾ often do."""
        if self.declaration(member.as_letter.key) is None:
            return False
        shapes = {found.sides for found in self.knowledge.declarations.around(member.key, self.chain)}
        return len(shapes) > 1

    def depends_on(self, meaning: Meaning) -> set[str]:
        """The letters that a definition rests on, through any others."""
        return {letter for each in (meaning, *self._reached(meaning.body)) for letter in each.letters}

    def hidden_in(self, meaning: Meaning) -> frozenset[str]:
        """Those of its letters that its head does not show."""
        own = {meaning.head.text, *(letter for part in meaning.head.parts for letter in part.letters)}
        return frozenset(self.depends_on(meaning)) - own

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

    def _written(self) -> list[Node | None]:
        return [*self.sides, *(meaning.body for meaning in self.expanded)]

    def _choose_definitions(self, thorough: bool) -> None:
        while True:
            reached = [self._reached(side, self.expanded) for side in self.sides]
            used = usage_of(self._written())
            candidates = {meaning: None for side in reached for meaning in side if self._may_expand(meaning, used)}
            self.unexpanded = sorted(candidates, key=lambda meaning: -meaning.position)
            needed = (
                meaning
                for meaning in self.unexpanded
                if (thorough and not (meaning.is_value and meaning.position > self.chain.place.position))
                or self._is_needed(meaning, used, reached)
            )
            if len(self.expanded) == limits.DEFINITIONS or not (meaning := next(needed, None)):
                return
            self.expanded.append(meaning)

    def _may_expand(self, meaning: Meaning, used: Usage) -> bool:
        name = meaning.head.core.text
        if meaning.body is None or meaning in self.expanded or name in used.bound:
            return False
        if name in used.variables and (meaning.head.kind != "name" or meaning.head.parts):
            return False
        return meaning not in self._reached(meaning.body, [*self.expanded, meaning])

    def _is_needed(self, meaning: Meaning, used: Usage, reached: list[list[Meaning]]) -> bool:
        """Whether the definition is a function, stands on one side only, or hides something that varies."""
        name = meaning.head.core.text
        varying = set(used.bound)
        if any(meaning in self._reached(body, self.expanded) for body in used.differentiated):
            varying |= used.variables
        for function in self.expanded:
            if function.parameters and meaning in self._reached(function.body, self.expanded):
                varying |= {parameter.text for parameter in function.parameters}
        is_one_sided = not all(meaning in side for side in reached) and name not in varying | used.variables
        is_one_sided = is_one_sided and meaning.is_near(self.chain)
        is_current = meaning.is_near(self.chain) or meaning.chain.place.section == self.chain.place.section
        return bool(meaning.parameters or is_one_sided or (is_current and self.depends_on(meaning) & varying - {name}))
