"""The unknown weight of a joint density, as an unknown positive function of scalars.

An array stands in it as one opaque number, which may be taken to identify the array. Each marginal over real
variables is a function of its own, so what is proved holds whatever ties them together.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ..core import algebra, binders, rewrite
from ..core.terms import ONE, Name, Poly, fresh
from ..core.work import current
from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import Function
from ..notation.shapes import SCALAR, shape
from .scope import Scope


@dataclass(frozen=True)
class Opaque(Function):
    """It has no spelling in notation."""


ARRAY = Opaque("a density of an array, other than once and by that array itself")


class Line(NamedTuple):
    """A partial derivative moves one entry of an array, from a point."""

    point: rewrite.Value
    place: tuple[Poly, ...]


def move(copy: Name, line: Line) -> None:
    current().table[Line, copy] = line


def weight(scope: Scope, node: t.Weight) -> Poly:
    values = [value for value in node.values if value is not None]
    label = "".join("·" if value is None else "s" if shape(value) == SCALAR else "a" for value in node.values)

    numbers = [_number(scope, value) for value in values]

    def function(name: str, *more: Poly) -> Poly:
        own = Opaque(f"{node.name} {label} {name}", None, sign="positive")
        return algebra.apply(scope.facts, own, (*numbers, *more) or (ONE,))

    for position, value in enumerate(values):
        copy = scope.binding(value) if isinstance(value, t.Symbol) and shape(value) != SCALAR else None
        if isinstance(copy, Name) and (line := current().table.get((Line, copy))):
            # Along that line it is a smooth function of the one entry, which starts from its value at the point.
            numbers[position] = _number(scope.inner({value: line.point}), value)
            entries = (_entry(scope, own, line.place) for own in (copy, line.point))
            now, then = (function(f"along {position}", *line.place, entry) for entry in entries)
            return function("") * now * algebra.reciprocal(scope.facts, then)
    return function("")


def _number(scope: Scope, value: Expr) -> Poly:
    if shape(value) == SCALAR:
        return scope.term(value)
    own = {axis: fresh(size=axis.size) for axis in scope.indices(shape(value))}
    entry = rewrite.substitute(scope.facts, scope.term(value), own)
    return binders.operator(scope.facts, ARRAY, (), tuple(own.values()), entry)


def _entry(scope: Scope, array: rewrite.Value, place: tuple[Poly, ...]) -> Poly:
    assert not isinstance(array, Poly)
    return algebra.variable(scope.facts, array, place) if isinstance(array, Name) else array.at(scope.facts, place)
