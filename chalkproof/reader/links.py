"""One relation in a chain, and what its form says about its purpose."""

from __future__ import annotations

from dataclasses import dataclass

from .chains import Chain, Side
from .syntax import TWO, Node, is_round
from .usage import expectation, usage
from .vocabulary import CONSTANTS, INDEX_LETTERS

ORDERINGS = ("<", "<=", ">", ">=", "!=")
EQUALS = ("=", "=?", ":=", "=:")  # "=?" has a note above it


@dataclass(frozen=True)
class Link:
    chain: Chain
    number: int

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.chain.sides[self.number], self.chain.sides[self.number + 1]

    @property
    def relation(self) -> str:
        return self.chain.relations[self.number].text

    @property
    def equation(self) -> Node | None:
        left, right = (side.node for side in self.sides)
        return Node("relation", "=", (left, right)) if left and right else None

    @property
    def is_inference(self) -> bool:
        """Whether it comes straight after a ⇒."""
        return self.number == 0 and self.chain.premise is not None

    @property
    def is_restatement(self) -> bool:
        """Whether it gives a formula for a name, and so would be a definition if the name had none."""
        head = head_of(self.sides[0].node)
        is_name = head is not None and head[0].kind != "run" and not head[0].text.endswith("'")
        return is_name and self.number == 0 and not self.is_inference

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
    is_plain = all(entry.kind == "name" for entry in inside.entries) and "|" not in inside.text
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
