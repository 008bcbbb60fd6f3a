"""Translating a sum, a product, a minimum or a maximum over a finite range."""

from __future__ import annotations

from dataclasses import replace

from ..core import algebra, signs, sums
from ..core.formulas import And, ForAll, Literal
from ..core.masks import NONNEGATIVE, POSITIVE
from ..core.terms import Poly, fresh
from ..notation import tree as t
from ..notation.expr import Unsupported
from ..notation.scope import fresh as fresh_symbol
from ..notation.scope import substitute
from .scope import Scope


def translate(scope: Scope, expr: t.Reduce) -> Poly:
    start, end, where = scope.integer(expr.lower), scope.integer(expr.upper), expr.where
    if any(name.size is not None for name in (end - start).free) and (outer := _enclosing(scope, start, end)):
        # A triangle is summed as the rectangle around it, so that the order of its sums does not matter.
        start, end = outer
        place = fresh_symbol(expr.variable, expr)
        inside = (place >= expr.lower) & (place <= expr.upper)
        where = inside if where is None else inside & substitute(where, {expr.variable: place})
        expr = replace(expr, variable=place, body=substitute(expr.body, {expr.variable: place}))
    index = fresh(size=end - start + 1)
    inner = scope.inner({expr.variable: start + index.value})
    inner.ranges += ((start, end),)
    positive = False

    def summand(own: Scope) -> Poly:
        nonlocal positive
        value = own.term(expr.body)
        positive = expr.kind == "product" and signs.sign(own.facts, value) == POSITIVE
        return algebra.log(own.facts, value) if positive else value - 1 if expr.kind == "product" else value

    if expr.kind in ("min", "max") and where is not None:
        raise Unsupported("a minimum or maximum with a condition")
    written = summand(inner) if where is None else inner.choose(where, summand)
    scope.absorb(inner, lambda proviso: ForAll((index,), proviso))
    body = scope.adopt(inner, written)
    if expr.kind == "sum":
        return sums.total(scope.facts, (index,), body)
    if positive:
        return algebra.exp(scope.facts, sums.total(scope.facts, (index,), body))
    if expr.kind == "product":
        return sums.product(scope.facts, index, body + 1)
    side = 1 if expr.kind == "max" else -1
    return sums.greatest(scope.facts, index, body * side) * side


def _enclosing(scope: Scope, start: Poly, end: Poly) -> tuple[Poly, Poly] | None:
    for low, high in scope.ranges:
        if scope.facts.holds(And((Literal(start - low, NONNEGATIVE), Literal(high - end, NONNEGATIVE)))):
            return low, high
    return None
