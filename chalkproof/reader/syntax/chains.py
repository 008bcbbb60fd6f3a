"""A chain of relations, its sides, and the links between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...notation.expr import lazy
from ..limits import Unreadable
from ..text.formulas import Formula
from ..text.tokens import Token
from ..text.vocabulary import CONSTANTS, INDEX_LETTERS
from .brackets import CLOSERS, OPENERS, with_depth
from .nodes import TWO, Node, equation, is_round
from .parser import parse
from .usage import expectation, usage

ORDERINGS = ("<", "<=", ">", ">=", "!=")
EQUALS = ("=", "=?", ":=", "=:")  # "=?" has a note above it


class Place(NamedTuple):
    position: float  # counts chains
    sentence: int
    paragraph: int
    section: int


@dataclass(eq=False)
class Side:
    tokens: list[Token] = field(default_factory=list)
    remark: str = ""  # words beside it, inside the formula
    may_go_on: bool = False  # something follows that could be more of it
    lost: str = ""  # why the tokens may not be all that was written

    @lazy
    def _parsed(self) -> Node | str:
        try:
            return parse(self.tokens) if self.tokens else "one side of the relation is missing"
        except Unreadable as error:
            return str(error)

    @property
    def node(self) -> Node | None:
        return self._parsed if isinstance(self._parsed, Node) else None

    @property
    def problem(self) -> str:
        return self._parsed if isinstance(self._parsed, str) else ""


@dataclass(eq=False)
class Chain:
    """Sides with a relation between each two. A lone side is a mention, which prose may describe."""

    formula: Formula
    lead: str  # the words since the chain before
    sides: list[Side] = field(default_factory=lambda: [Side()])
    relations: list[Token] = field(default_factory=list)
    premise: Chain | None = None  # what stands before its ⇒
    is_aside: bool = False  # it stands after the main chain of its row
    place: Place = Place(0, 0, 0, 0)
    sentence: str = ""  # the prose that leads up to it
    trail: str = ""  # the words up to the next chain

    @property
    def nodes(self) -> list[Node]:
        """The sides that could be parsed."""
        return [side.node for side in self.sides if side.node]

    @property
    def buried(self) -> str:
        """Why a chain that seems to be only a mention has an equation in it that was not found, if it has."""
        tokens = self.sides[0].tokens
        if self.relations:
            return ""
        if _encloses_relation(tokens, self.formula.span.display and tokens[:1] == self.formula.tokens[:1]):
            return "the relations stand inside brackets or a table"
        if not any(token.kind == "REL" and token.text == "=" for token in tokens):
            is_whole = self.formula.span.display and len(tokens) > 2 and tokens[0] == self.formula.tokens[0]
            has_unknown = any(token.kind == "UNKNOWN" for token in tokens)  # it may be a relation, as ≰ is
            is_lone = is_whole and has_unknown and all(token.kind != "REL" for token in self.formula.tokens)
            return self.sides[0].problem if is_lone else ""
        is_open = sum((token.kind in OPENERS) - (token.kind in CLOSERS) for token in tokens) > 0
        return "a bracket is not closed" if is_open else ""

    def extend(self, tokens: Sequence[Token]) -> None:
        for token, depth in with_depth(tokens):
            if token.kind != "REL" or depth:
                self.sides[-1].tokens.append(token)
            elif self.sides[-1].tokens or not self.relations:
                self.relations.append(token)
                self.sides.append(Side())
            elif token.text != self.relations[-1].text:  # the same one may end a row and start the next
                for side in self.sides[-2:]:
                    side.lost = f"two relations stand together: {self.relations[-1].text} and {token.text}"


def _encloses_relation(tokens: Sequence[Token], starts_display: bool) -> bool:
    """Whether a table, or a bracket around a whole display, has a relation directly in it."""
    around: list[Token] = []
    for token in tokens:
        if token.kind in OPENERS:
            around.append(token)
        elif token.kind in CLOSERS:
            del around[-1:]
        elif around and token.kind == "REL" and token.text in (*EQUALS, *ORDERINGS):
            is_bracketed = starts_display and around[-1] is tokens[0] and tokens[0].text in ("(", "[")
            if is_bracketed or around[-1].kind == "BEGIN":
                return True
    return False


@dataclass(frozen=True)
class Link:
    chain: Chain
    number: int

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.chain.sides[self.number], self.chain.sides[self.number + 1]

    @property
    def nodes(self) -> tuple[Node | None, Node | None]:
        return self.sides[0].node, self.sides[1].node

    @property
    def relation(self) -> str:
        return self.chain.relations[self.number].text

    @property
    def equation(self) -> Node | None:
        left, right = self.nodes
        return equation(left, right) if left and right else None

    @property
    def is_inference(self) -> bool:
        """Whether it comes straight after a ⇒."""
        return self.number == 0 and self.chain.premise is not None

    @property
    def is_restatement(self) -> bool:
        """Whether it gives a formula for a name, and so would be a definition if the name had none."""
        head = head_of(self.sides[0].node)
        is_name = head is not None and head[0].kind != "run" and not head[0].text.endswith("'")
        left, right = self.nodes
        is_worked_on = left and right and left.kind == "sup" and left in right.walk()  # as in x² = x² + 1 - 1
        return is_name and self.number == 0 and not self.is_inference and not is_worked_on

    @property
    def is_calculation(self) -> bool:
        """Whether it stands in a chain, or works out a derivative."""
        left = self.sides[0].node
        return not self.is_restatement and (len(self.chain.relations) > 1 or bool(left and usage(left).variables))


def head_of(node: Node | None) -> tuple[Node, tuple[Node, ...]] | None:
    """The name or phrase that a side could be defining, with its parameters: x, σ², f(x, y), p(y | x) or E[X]."""
    if node is None:
        return None
    if node.kind == "name" or (node.kind == "sup" and node.parts[0].kind == "name" and node.parts[1] == TWO):
        return node, ()
    if len(node.items) != 2 or node.items[0].kind != "name" or not is_round(node.items[1]):
        return None
    name, inside = node.items[0], node.items[1].parts[0]
    is_plain = all(entry.kind == "name" for entry in inside.entries) and not inside.is_conditional
    is_probability = name.key.letter in ("P", r"\Pr") or (name.key.letter == "p" and not inside.is_letter)
    if is_plain and not expectation(name) and not is_probability:
        return name, inside.entries
    is_product = inside.kind == "sum" and not expectation(name)
    return None if is_product else (node, ())


def letters_of(*sides: Side) -> frozenset[str]:
    """The letters other than indices and constants, if there are any, even where the sides cannot be parsed."""
    found: set[str] = set()
    for side in sides:
        names = (token.text for token in side.tokens if token.kind in ("NAME", "BOLD"))
        found.update(side.node.letters if side.node else names)
    return frozenset(found - INDEX_LETTERS - CONSTANTS or found)
