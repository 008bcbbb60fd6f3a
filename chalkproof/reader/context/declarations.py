"""Takes in what a document says of its symbols: in words beside them, by membership, and by bounds."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ..syntax.chains import ORDERINGS, Chain, head_of
from ..syntax.ellipses import is_range
from ..syntax.nodes import DOTS, TRANSPOSES, Node, equation, is_round, run
from ..text import phrases
from ..text.vocabulary import CONSTANTS, INDEX_LETTERS
from .knowledge import Declaration, Fact, Kind, Knowledge

NUMBER_SETS = re.compile(r"(?:\\math(?:bb|cal|rm)\{)?([RNZ])\}?(?:[_^]\{(.*)\})?")
KINDS: tuple[Kind, ...] = ("row", "vector", "matrix", "scalar")
OF_MATRICES = {"symmetric", "invertible", "positive_definite", "positive_semidefinite", "square"}


@dataclass
class Declarer:
    """For one chain, whose sayings hold from `position`."""

    knowledge: Knowledge
    chains: Sequence[Chain]
    chain: Chain
    position: float

    def read_words(self) -> None:
        chain, node = self.chain, self.chain.sides[0].node
        if node is None or (chain.relations and chain.relations[0].text not in ("in", *ORDERINGS)):
            return
        if not chain.relations and (sides := _dimensions(node)):
            self._size(sides)
            return
        subjects = self._without_dots(node.entries)
        said = set(phrases.qualities(chain.lead, chain.trail))
        if (previous := self.neighbour(-1)) and phrases.JOINS.match(chain.lead):
            if phrases.PLURAL_VERB.match(chain.trail):  # A and B are symmetric
                subjects += _names(previous)
            if previous.lead.rstrip().endswith("s"):  # vectors u and v
                said.update(phrases.qualities(previous.lead, ""))
        for subject in subjects:
            if subject.kind == "sub" and subject.parts[0].kind == "name" and (sides := _dimensions(subject.parts[1])):
                self._declare(subject.parts[0], "matrix", sides)
            else:
                self._qualify(subject, said if subject.kind == "name" else said & {"invertible", "positive_definite"})

    def read_relations(self, is_assumed: bool) -> bool:
        """Take in a chain that only says what values its symbols have, and say whether it is one."""
        relations = [relation.text for relation in self.chain.relations]
        nodes = [side.node for side in self.chain.sides]
        first, last = nodes[0], nodes[-1]
        if set(relations) <= set(ORDERINGS) and (is_assumed or any(map(_is_symbol, nodes))):
            if all(nodes):
                self.assume(Node("relation", " ".join(relations), tuple(filter(None, nodes))))
            return True
        if first is None or last is None:
            return False
        if relations[-1] == "in":
            self._belong(first, last)
            return len(relations) == 1
        if relations in (["succ"], ["succeq"]):
            self._qualify(first, {"positive_definite" if relations == ["succ"] else "positive_semidefinite"})
        elif relations == ["sim"]:
            self.knowledge.random.add(first.key)
        elif relations == ["="] and _is_symbol(first) and last.kind == "list":
            self._belong(first, Node("bracket", r"\{\}", (last,)))
        elif relations == ["="] and first.is_letter and {first.text, last.text} <= INDEX_LETTERS:
            self.assume(equation(first, last))
        else:
            return False
        return True

    def assume(self, statement: Node) -> None:
        letters = statement.letters - CONSTANTS
        fact = Fact(self.chain, self.position, statement, letters - INDEX_LETTERS)
        for letter in fact.letters or letters:
            self.knowledge.facts.add(letter, fact)

    def neighbour(self, step: int) -> Chain | None:
        position = int(self.chain.place.position) + step
        return self.chains[position] if 0 <= position < len(self.chains) else None

    def _without_dots(self, entries: Sequence[Node]) -> list[Node]:
        """x_1, …, x_n is the whole family, and says where it starts and ends."""
        first, last = entries[0], entries[-1]
        if DOTS not in entries or last.kind != "name":
            return [entry for entry in entries if entry != DOTS]
        if len(last.parts) == 1 and first.key == last.key:
            ends = Declaration(self.chain, self.position, "scalar", first.parts + last.parts)
            self.knowledge.listings.add(last.key, ends)
        return [last]

    def _size(self, sides: tuple[Node, ...]) -> None:
        """The m × n in "A is an m × n matrix" and in "an m × n matrix A"."""
        lead, trail = self.chain.lead, self.chain.trail
        if phrases.BEFORE_SIZE.fullmatch(lead):
            owner, words = self.neighbour(-1), lead + trail
        else:
            owner, words = self.neighbour(1) if phrases.AFTER_SIZE.fullmatch(trail) else None, trail
        for name in _names(owner) if owner else ():
            self._qualify(name, set(phrases.qualities("", "is " + words)))
            self._declare(name, "matrix", sides)

    def _qualify(self, subject: Node, said: set[str]) -> None:
        said = said | ({"matrix"} if said & OF_MATRICES and subject.key.is_capital else set())
        said = said | ({"vector"} if "unit" in said else set())
        kind = next((kind for kind in KINDS if kind in said), None)
        known = self.knowledge.declarations.nearest(subject.key, self.chain)
        if kind and subject.kind == "name" and not (known and known.kind == kind and known.is_near(self.chain)):
            self._declare(subject, kind)
        if "random" in said:
            self.knowledge.random.add(subject.key)
        for quality in sorted(said - {*KINDS, "random"}):
            self.assume(Node("quality", quality, (subject,)))

    def _declare(self, name: Node, kind: Kind, sides: tuple[Node, ...] = ()) -> None:
        declaration = Declaration(self.chain, self.position, kind, sides)
        self.knowledge.declarations.add(name.key, declaration)
        if name.parts and all(index.kind == "number" for index in name.parts):
            self.knowledge.declarations.add(name.as_letter.key, declaration)

    def _belong(self, names: Node, where: Node) -> None:
        numbers = NUMBER_SETS.fullmatch(where.core.text) if where.core.kind == "name" else None
        values = where.parts[0].entries if where.kind == "bracket" else ()
        for name in (entry for entry in names.entries if entry.kind == "name"):
            if numbers:
                self._be_number(name, numbers[1], bool(numbers[2]), where.script("sup"))
            elif DOTS in values and is_range(values):
                self.assume(Node("range", parts=(name, values[0], values[-1])))
            elif (
                DOTS in values[2:-1]
                and values[1].kind == "number"
                or values
                and DOTS not in values
                and not any(re.fullmatch(r"\d{3}", value.text) for value in values[1:])
            ):  # such as the even numbers, which gives a doubt
                self.assume(Node("relation", "in", (name, where)))

    def _be_number(self, name: Node, numbers: str, is_marked: bool, size: Node | None) -> None:
        if numbers == "R":
            sides = (_dimensions(size) or (size,)) if size else ()
            self._declare(name, "matrix" if sides[1:] else "vector" if sides else "scalar", sides)
        else:
            self.assume(Node("quality", "integer", (name,)))
        if is_marked or numbers == "N":
            self.assume(Node("quality", "positive" if is_marked else "nonnegative", (name,)))


def _names(chain: Chain) -> list[Node]:
    node = chain.sides[0].node
    return [entry for entry in node.entries if entry.kind == "name"] if node else []


def _is_symbol(node: Node | None) -> bool:
    """Whether a side is only a symbol, its size |x|, or a list of these, so that an inequality gives its range."""
    return node is not None and all(head_of(entry.parts[0] if entry.text == "||" else entry) for entry in node.entries)


def _dimensions(node: Node) -> tuple[Node, ...]:
    """The two sides of m × n."""
    if node.kind == "bracket" and node.text == "()":
        return _dimensions(node.parts[0])
    groups = groupby(node.items, key=lambda item: item.is_op(r"\times", "*"))
    sides = [run(list(items)) for is_times, items in groups if not is_times]
    if len(sides) != 2 or any(part.bold or part in TRANSPOSES[1:] for part in node.walk()):
        return ()
    return tuple(side.parts[0] if is_round(side) else side for side in sides)
