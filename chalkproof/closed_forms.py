"""Refuting a claim about integrals, series or limits, by the closed forms that the kernel finds for them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from . import refuter
from .core.work import OutOfBudget, working
from .kernel import claim as kernel
from .kernel.analysis import Infinite
from .kernel.lowering import Lowering
from .kernel.raising import raised
from .notation import tree as t
from .notation.expr import Expr, Unsupported
from .notation.shapes import SCALAR, is_infinite, shape
from .notation.text import text
from .search.antiderivatives import antiderivative

BUDGET = 300_000
NOTE = "integrals, series and limits were evaluated by their proved closed forms"


def hunt(claim: Expr, given: tuple[Expr, ...], brief: bool) -> refuter.Findings:
    """`refuter.hunt`, which falls back on closed forms where it cannot evaluate the claim."""
    found = refuter.hunt(claim, given, brief)
    if found.counterexample or not found.obstacle or not isinstance(claim, t.Relation) or shape(claim.left) != SCALAR:
        return found
    with working(BUDGET, antiderivative), suppress(OutOfBudget, Unsupported):
        scope = Lowering(kernel.assumed(claim, given))
        left, right = (_closed_form(scope, side) for side in (claim.left, claim.right))
        valid = (*given, *(own.source for own, _ in scope.obligations if own.source is not None))
        sides: dict[str, str] = {}
        if not is_infinite(left) and not is_infinite(right):
            closed = refuter.hunt(t.Relation(claim.op, left, right), valid, brief)
        elif claim.op == "=" and left != right:
            closed, sides = refuter.hunt(t.FALSE, valid, brief), {"left": text(left), "right": text(right)}
        else:
            return found
        if closed.counterexample:
            return replace(closed, counterexample=replace(closed.counterexample, note=NOTE, **sides))  # type: ignore[arg-type]
        return replace(found, points=closed.points)
    return found


def _closed_form(scope: Lowering, side: Expr) -> Expr:
    try:
        return side if is_infinite(side) else raised(scope.term(side))
    except Infinite as error:
        if error.limit != side:
            raise
        return t.INFINITY if error.direction > 0 else -t.INFINITY
