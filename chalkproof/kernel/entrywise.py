"""Lowering a function of scalars that is applied to each entry of matrices."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core import rewrite
from ..core.formulas import every
from ..core.terms import Poly, fresh
from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.scope import free_symbols, substitute
from ..notation.scope import fresh as fresh_symbol
from ..notation.shapes import SCALAR, ShapeError, shape, size, subscript

if TYPE_CHECKING:
    from .lowering import Lowering


def lower(scope: Lowering, expr: t.Apply | t.Elementwise) -> Poly:
    if isinstance(expr, t.Elementwise):
        body, holes = expr.body, {expr.variable: expr.matrix}
    else:
        holes = {fresh_symbol(t.Symbol(f"x{k}"), expr): argument for k, argument in enumerate(expr.arguments)}
        body = t.Apply(expr.function, tuple(holes))
    own = {axis: fresh(size=axis.size) for axis in scope.axes(shape(expr)) if axis}
    values = {hole: rewrite.substitute(scope.facts, scope.term(matrix), own) for hole, matrix in holes.items()}
    inner = scope.inner(values)
    value = inner.term(body)
    scope.absorb(inner, lambda formula: every(tuple(own.values()), formula), lambda source: _for_entries(source, holes))
    return rewrite.substitute(scope.facts, scope.adopt(inner, value), {new: old for old, new in own.items()})


def _for_entries(source: Expr, holes: dict[t.Symbol, Expr]) -> Expr:
    """That a condition on scalars holds of all entries of the matrices."""
    model = max(holes.values(), key=lambda matrix: shape(matrix) != SCALAR)
    i, j = (fresh_symbol(t.Symbol(letter, integer=True), source, *holes.values()) for letter in "ij")
    try:
        first = subscript(model, (i, j)).first  # type: ignore[attr-defined]
    except ShapeError:
        first = (1, 1)
    places = [
        t.ZERO + start if side == t.ONE else index
        for index, start, side in zip((i, j), first, shape(model), strict=True)
    ]
    entries = {
        hole: m if shape(m) == SCALAR else t.Entry(m, size(places[0]), size(places[1]), first)
        for hole, m in holes.items()
    }
    source = substitute(source, entries)
    for index, start, side in zip((j, i), first[::-1], shape(model)[::-1], strict=True):
        if index in free_symbols(source):
            source = t.ForAll(source, index, size(t.ZERO + start), size(side + (start - 1)))
    return source
