"""What a formula looks like, before anything is decided about what it means.

A product is a flat `run` of items, operators included: how far a sum, a logarithm or a derivative reaches, and whether
a letter before a bracket is a call, depend on the document and are settled for each reading.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from ...notation.expr import lazy
from ..text.vocabulary import INDEX_LETTERS

BIG_OPERATORS = (r"\sum", r"\prod")
TIMES = (r"\cdot", r"\times", "*")


class Key(NamedTuple):
    """What makes two names the same thing: x, bold x, x_i and x^{(i)} all differ, but x_i and x_j do not."""

    text: str
    bold: bool = False
    raised: int = 0
    lowered: int = 0

    @property
    def letter(self) -> str:
        """The name without its accents, labels and primes."""
        found = re.search(r"\\mathrm\{\w+\}|\\[a-zA-Z]+(?![a-zA-Z{])|(?<![\\a-zA-Z])[a-zA-Z]", self.text)
        return found[0] if found else self.text

    @property
    def is_capital(self) -> bool:
        return self.letter.lstrip("\\")[:1].isupper()

    def template(self) -> str:
        """LaTeX for the name, with #1, #2… for its indices."""
        slots = [f"#{number + 1}" for number in range(self.raised + self.lowered)]
        base = rf"\boldsymbol{{{self.text}}}" if self.bold else self.text
        base = f"{{{base}}}" if slots and re.search("[_^']", base) else base
        raised = f"^{{({','.join(slots[: self.raised])})}}" if self.raised else ""
        return base + raised + (f"_{{{','.join(slots[self.raised :])}}}" if self.lowered else "")


@dataclass(frozen=True)
class Node:
    """Kinds, with their parts:

    name (indices, the `raised` ones first), number, op, run (items), sum (terms), neg (term), bracket (inside),
    sub and sup (base, script), prime and bang (base), frac, binom and root (two arguments), table (rows),
    row (cells), list (items; `text` has the separators), relation (sides; `text` has the relations).
    """

    kind: str
    text: str = ""
    parts: tuple[Node, ...] = ()
    bold: bool = False
    raised: int = 0

    @lazy
    def _hash(self) -> int:
        return hash((self.kind, self.text, self.parts, self.bold, self.raised))

    def __hash__(self) -> int:
        return self._hash

    @lazy
    def key(self) -> Key:
        return Key(self.text, self.bold, self.raised, len(self.parts) - self.raised)

    @property
    def items(self) -> tuple[Node, ...]:
        return self.parts if self.kind == "run" else (self,)

    @property
    def entries(self) -> tuple[Node, ...]:
        return self.parts if self.kind == "list" else (self,)

    @property
    def scripts(self) -> tuple[Node, ...]:
        """The indices in a subscript, with commas between them or not."""
        return self.parts if self.kind in ("run", "list") else (self,)

    @property
    def unsigned(self) -> Node:
        return self.parts[0] if self.kind == "neg" else self

    @property
    def plain(self) -> str:
        return plain_name(str(self))

    @property
    def is_conditional(self) -> bool:
        """As is the y | x of p(y | x)."""
        return self.kind == "list" and "|" in self.text

    @property
    def is_letter(self) -> bool:
        return self.kind == "name" and not self.parts

    @lazy
    def as_letter(self) -> Node:
        """A member such as W⁽¹⁾ as a name in its own right."""
        return Node("name", str(replace(self, bold=False)), bold=self.bold)

    @lazy
    def core(self) -> Node:
        """The node without its scripts, primes and factorials."""
        return self.parts[0].core if self.kind in ("sub", "sup", "prime", "bang") else self

    def is_op(self, *texts: str) -> bool:
        return self.core.kind == "op" and self.core.text in texts

    def script(self, kind: str) -> Node | None:
        if self.kind == kind:
            return self.parts[1]
        return None if self.core is self else self.parts[0].script(kind)

    def with_core(self, core: Node) -> Node:
        return core if self.core is self else replace(self, parts=(self.parts[0].with_core(core), *self.parts[1:]))

    def walk(self) -> Iterator[Node]:
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack.extend(reversed(node.parts))

    @lazy
    def letters(self) -> frozenset[str]:
        """The names that occur free, and the letters in their labels."""
        found: set[str] = set()
        if self.kind == "name":
            found = {self.text, *re.findall(r"\\[a-zA-Z]+(?![a-zA-Z{])|\b[a-zA-Z]\b", self.text.partition("_")[2])}
        for part in reversed(self.parts):
            found |= part.letters
            if self.kind == "run":
                found -= bound_letters(part)
        return frozenset(found)

    def __str__(self) -> str:
        return _latex(self)


DOTS = Node("op", r"\dots")
TWO = Node("number", "2")
INVERSE = Node("neg", parts=(Node("number", "1"),))
TRANSPOSES = (Node("name", "T"), Node("name", r"\top"), Node("name", "T", bold=True))
CLOSING = {"(": ")", "[": "]", r"\{": r"\}", r"\langle": r"\rangle", "|": "|", r"\|": r"\|"}


Items = Sequence[Node]


def run(items: Sequence[Node]) -> Node:
    return items[0] if len(items) == 1 else Node("run", parts=tuple(items))


def negated(term: Node, is_negative: bool = True) -> Node:
    return Node("neg", parts=(term,)) if is_negative else term


def equation(left: Node, right: Node) -> Node:
    return Node("relation", "=", (left, right))


def total(terms: Sequence[Node]) -> Node:
    return terms[0] if len(terms) == 1 else Node("sum", parts=tuple(terms))


def bracket(inside: Node) -> Node:
    return Node("bracket", "()", (inside,))


def is_round(node: Node) -> bool:
    """Whether this is a bracket that only groups, or that holds a function's arguments."""
    return node.kind == "bracket" and node.text in ("()", "[]", r"\{\}")


def is_index(node: Node) -> bool:
    """Whether a script is made as indices are: of index letters, whole numbers, sums, and members such as y_i."""
    if node.kind == "name":
        return bool(node.parts) or node.text.rstrip("'") in INDEX_LETTERS
    if node.kind == "number":
        return node.text.isdigit()
    return node.kind in ("sum", "neg", "run", "list") and not node.is_conditional and all(map(is_index, node.parts))


def is_shape(script: Node) -> bool:
    """As in X_{m × n}."""
    return script.kind == "run" and script.parts[1].is_op(r"\times")


def bound_letters(operator: Node) -> set[str]:
    return {index.text for index in bound_indices(operator)} if operator.is_op(*BIG_OPERATORS) else set()


def bound_indices(operator: Node) -> tuple[Node, ...]:
    """The letters that a sum or a product runs over: i in i = 1, i and j in 1 ≤ i, j ≤ n."""
    below = operator.script("sub")
    found: list[Node] = []
    for entry in below.entries if below else ():
        sides = entry.parts if entry.kind == "relation" else (entry,)
        candidates = sides[1:] if sides[0].kind == "number" and len(sides) > 1 else sides[:1]
        candidates = candidates[:-1] if len(candidates) > 1 else candidates
        if entry.text == "in" and sides[0].kind == "name" and sides[0].parts:  # x_i in D runs over i
            candidates = sides[0].parts[:1]
        found += (item for side in candidates for item in side.items if item.is_letter and item not in found)
    return tuple(found)


@lru_cache(maxsize=1 << 12)
def _latex(node: Node) -> str:
    parts = [str(part) for part in node.parts]
    match node.kind:
        case "name":
            return re.sub(r"#(\d+)", lambda slot: parts[int(slot[1]) - 1], node.key.template())
        case "op":
            return rf"\operatorname{{{node.text}}}" if node.text.isalpha() else node.text
        case "sum":
            return "+".join(parts).replace("+-", "-")
        case "neg":
            return "-" + parts[0]
        case "bracket":
            opening = next(opening for opening in sorted(CLOSING, reverse=True) if node.text.startswith(opening))
            return f"{opening}{' ' * opening[1:].isalpha()}{parts[0]}{node.text[len(opening) :]}"
        case "sub" | "sup":
            return f"{{{parts[0]}}}{'_' if node.kind == 'sub' else '^'}{{{parts[1]}}}"
        case "prime" | "bang":
            return parts[0] + ("'" if node.kind == "prime" else "!")
        case "frac" | "binom":
            return rf"\{node.kind}{{{parts[0]}}}{{{parts[1]}}}"
        case "root":
            return rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
        case "list" | "relation":
            marks = [_MARKS.get(mark, mark) for mark in node.text.split()]
            return "".join(part + mark for part, mark in zip(parts, [*marks, ""], strict=True))
        case "table":
            return r"\begin{matrix}" + r"\\".join(parts) + r"\end{matrix}"
    return ("&" if node.kind == "row" else " ").join(parts) or node.text


_MARKS = {"<=": r"\le ", ">=": r"\ge ", "!=": r"\ne ", "in": r"\in ", "sim": r"\sim ", "to": r"\to "}


@lru_cache(maxsize=1 << 12)
def plain_name(latex: str) -> str:
    """As the notation spells names: theta_hat for \\hat{\\theta}."""
    name = re.sub(r"\\(hat|bar|tilde)\{([^{}]*)\}", r"\2_\1", latex).replace(r"\Delta{", "Δ")
    return re.sub(r"\\(math\w+|boldsymbol|operatorname)|[\\{} ]", "", name)
