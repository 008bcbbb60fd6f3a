"""Guesses at values for a fact's quantified names. The core checks each, so a bad guess proves nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import Any

from ..core.cache import Topics
from ..core.terms import ZERO, Atom, Monomial, Name, Poly, solve
from ..core.work import current
from ..notation.shapes import SCALAR

Values = dict[Name, Any]  # a polynomial or, for a matrix or a family, another name
MAX_GUESSES = 36


def layout(name: Name) -> object:
    """What two matrices or families must share for one to stand in for the other. None for a scalar."""
    if name.source is None:
        return None
    shape, slots = getattr(name.source, "shape", SCALAR), getattr(name.source, "slots", 0)
    return (shape, slots) if slots or shape != SCALAR else None


def transposed(args: tuple[Poly, ...]) -> tuple[Poly, ...]:
    """With the row and the column swapped. The indices of a family come before them."""
    return args[:-2] + args[:-3:-1]


def topics_of(monomials: Iterable[Monomial], exactly: bool = True, roughly: bool = True) -> Topics:
    """A monomial's rough topic is the kinds of its factors. Its exact topic has its real variables too."""
    known, found = current().table, 0
    for monomial in monomials:
        if (own := known.get(monomial)) is None:
            kinds = frozenset([(atom.kind, atom.head if atom.kind != "var" else None) for atom, _ in monomial])
            real = frozenset([name for atom, _ in monomial for name in atom.free if layout(name) or not name.integer])
            own = known[monomial] = _bit(kinds, real), _bit(kinds)
        found |= own[0] * exactly | own[1] * roughly
    return found


def _bit(*topic: object) -> Topics:
    bits = current().table.setdefault("topics", {})
    return bits.setdefault(topic, 2 << len(bits))


def guesses(names: Sequence[Name], patterns: Sequence[Atom], targets: Sequence[Atom]) -> Iterator[Values]:
    """Values that line a subscript of the patterns up with one of the targets. An index with none is tried at 0."""
    wanted = [slot for atom in patterns for slot in atom.slots]
    found = [slot for atom in targets for slot in atom.slots]
    choices: list[Sequence[Name | Poly]] = []
    for name in names:
        if layout(name) is not None:
            choices.append(sorted({own for atom in targets for own in atom.free if layout(own) == layout(name)}))
            continue
        own = [(head, arg) for head, arg in wanted if arg.free.intersection(names) == {name}]
        solved = (solve(name, arg, actual) for head, arg in own for other, actual in found if other == head)
        values = list(dict.fromkeys(value for value in solved if value is not None))
        choices.append(values if own or name.size is None else [ZERO])
    return (dict(zip(names, values, strict=True)) for values in islice(product(*choices), MAX_GUESSES))
