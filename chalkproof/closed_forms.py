"""Refuting a claim about integrals, series or limits, by the closed forms that the kernel finds for them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from . import refuter
from .core.work import OutOfBudget, working
from .elaborate.calculus import Infinite
from .elaborate.claims import assumed
from .elaborate.definedness import conditions
from .elaborate.terms import Translator
from .kernel.raising import raised
from .notation import tree as t
from .notation.expr import Expr, Unsupported
from .notation.shapes import SCALAR, is_infinite, shape
from .notation.text import text
from .search.antiderivatives import antiderivative
from .search.facts import Facts
from .search.suggestions import suggestions

BUDGET = 300_000
NOTE = "integrals, series and limits were evaluated by their proved closed forms"


def hunt(claim: Expr, given: tuple[Expr, ...], brief: bool) -> refuter.Findings:
    """`refuter.hunt`, which falls back on closed forms where it cannot evaluate the claim."""
    found = refuter.hunt(claim, given, brief)
    if found.counterexample or not found.obstacle or not isinstance(claim, t.Relation) or shape(claim.left) != SCALAR:
        return found
    with working(BUDGET, antiderivative), suppress(OutOfBudget, Unsupported):
        scope = Translator(assumed(Facts(), claim, given))
        left, right = (_closed_form(scope, side) for side in (claim.left, claim.right))
        suggested = [own for proviso in scope.provisos for own in suggestions(claim, proviso[0])]
        valid = (*given, *(own.usual for own in conditions(claim) if not scope.is_evident(own.usual)), *suggested)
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


def _closed_form(scope: Translator, side: Expr) -> Expr:
    try:
        return side if is_infinite(side) else raised(scope.term(side))
    except Infinite as error:
        if error.limit != side:
            raise
        return t.INFINITY if error.direction > 0 else -t.INFINITY
