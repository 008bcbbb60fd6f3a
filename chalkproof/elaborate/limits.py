"""Limits, integrals and series become operator atoms, of which only the axioms say anything.

Each has a value, and a predicate that says whether it converges. One variable serves for many ranges: a limit is
always taken as a positive h falls to 0, a series starts at 0, and so does an integral with one infinite end.
The limit of a sequence is the one along the reals where that exists. Elsewhere it is an atom of its own.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..core import algebra, binders, rewrite
from ..core.binders import INTEGRAL, Operator
from ..core.context import Context
from ..core.formulas import TRUE, And, Exists, ForAll, Formula, Implies, Literal, Or, every, mentions
from ..core.masks import NIL, NONNEGATIVE, POSITIVE
from ..core.terms import Atom, Name, Poly, fresh
from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.shapes import SCALAR, is_infinite, shape
from .calculus import inside
from .scope import Scope

LIMIT, SERIES, HALF_LINE, LINE = map(Operator, ("limit", "series", "integral from 0", "integral over all reals"))


@dataclass(frozen=True)
class _Sequence:
    asks: str
    name = "limit along the integers"


def closed(facts: Context, operator: Operator, ends: tuple[Poly, ...], name: Name, body: Poly) -> Atom:
    bound, body = binders.close(facts, (name,), rewrite.refresh(facts, body))
    return Atom("op", ends, algebra.function_name(operator), bound=bound, body=body)


def asking(atom: Atom, asks: str) -> Atom:
    head = algebra.function_name(atom.head.source._replace(asks=asks))
    return Atom("op", atom.args, head, bound=atom.bound, body=atom.body)


def value(scope: Scope, expr: t.Binder) -> Poly:
    side = _sides(scope, expr)[0]
    found = algebra.value_of(scope.facts, asking(side, "value"))
    if not _is_sequence(expr):
        return found
    exists = algebra.indicator(scope.facts, Literal(side.value, POSITIVE))
    return exists * found + (1 - exists) * _along_integers(side, "value")


def converges(scope: Scope, expr: t.Binder) -> Formula:
    sides = _sides(scope, expr)
    values = [algebra.value_of(scope.facts, asking(side, "value")) for side in sides if sides[1:]]
    agree = [Literal(values[0] - other, NIL) for other in values[1:]]
    return every(scope.indices(shape(expr)), And((*(_says(expr, side, "converges") for side in sides), *agree)))


def tends_to(scope: Scope, expr: t.Limit, end: Expr) -> Formula:
    sides = _sides(scope, expr if end == t.INFINITY else replace(expr, body=-expr.body))
    return And(tuple(_says(expr, side, "tends to infinity") for side in sides))


def _says(expr: t.Binder, side: Atom, asks: str) -> Formula:
    literal = Literal(asking(side, asks).value, POSITIVE)
    return Or((literal, Literal(_along_integers(side, asks), POSITIVE))) if _is_sequence(expr) else literal


def _is_sequence(expr: t.Binder) -> bool:
    return isinstance(expr, t.Limit) and expr.variable.integer and is_infinite(expr.point)


def _along_integers(side: Atom, asks: str) -> Poly:
    """No axiom speaks of it, so it is no `Operator`."""
    return Atom("op", (), algebra.function_name(_Sequence(asks)), bound=side.bound, body=side.body).value


def _sides(scope: Scope, expr: t.Binder) -> list[Atom]:
    """The predicate that it converges. A limit has one for each side."""
    if isinstance(expr, t.Limit) and expr.side == "+-" and not is_infinite(expr.point):
        return [*_sides(scope, replace(expr, side="+")), *_sides(scope, replace(expr, side="-"))]
    if (known := scope.recalled(key := t.Property("convergent", expr))) is None:
        operator, name, point, *ends = _range(scope, expr)
        inner, body = inside(scope, expr.body, {expr.variable: point})
        wraps = [_throughout, _eventually] if operator == LIMIT else [_throughout]
        for guard in [_between(name, *ends), _between(name, *ends[::-1])] if ends and inner.provisos else [TRUE]:
            ranged = scope.inner(guard=None if guard == TRUE else guard)
            ranged.absorb(inner, lambda proviso: proviso)
            for proviso in ranged.provisos:
                scope.provide(rewrite.restate(scope.facts, wrap(own, name, guard)) for wrap in wraps for own in proviso)
        known = scope.done[key] = asking(closed(scope.facts, operator, tuple(ends), name, body), "converges").value
    return [known.atoms[0]]


def _range(scope: Scope, expr: t.Binder) -> tuple[Any, ...]:
    """The operator, the name that it binds, the value of the variable in that name, and any finite ends."""
    h, z, k = fresh(signs=POSITIVE), fresh(), fresh(integer=True, signs=NONNEGATIVE)
    match expr:
        case t.Reduce(kind="sum", where=None) if expr.upper == t.INFINITY and not is_infinite(expr.lower):
            return SERIES, k, scope.integer(expr.lower) + k.value
        case t.Limit(point=point) if is_infinite(point):
            return LIMIT, h, algebra.reciprocal(scope.facts, h.value) * (1 if point == t.INFINITY else -1)
        case t.Limit(point=point, side=side) if shape(expr.variable) == SCALAR:
            return LIMIT, h, scope.term(point) + h.value * (1 if side == "+" else -1)
        case t.Integral(lower=lower, upper=upper) if upper == t.INFINITY:
            return (LINE, z, z.value) if lower == -t.INFINITY else (HALF_LINE, h, scope.term(lower) + h.value)
        case t.Integral(lower=lower, upper=upper) if lower == -t.INFINITY:
            return HALF_LINE, h, scope.term(upper) - h.value
        case t.Integral(lower=lower, upper=upper):
            return INTEGRAL, z, z.value, scope.term(lower), scope.term(upper)
    raise Unsupported(f"{expr} has a kind of range that Chalkproof cannot work with")


def _between(name: Name, low: Poly, high: Poly) -> And:
    return And((Literal(name.value - low, POSITIVE), Literal(high - name.value, POSITIVE)))


def _throughout(formula: Formula, name: Name, guard: Formula) -> Formula:
    return ForAll((name,), Implies(guard, formula)) if mentions(formula, name) else formula


def _eventually(formula: Formula, name: Name, guard: Formula) -> Formula:
    """For all small values of the name. Of finitely many statements, each may have a radius of its own."""
    if isinstance(formula, ForAll) and all(own.size and name not in own.size.free for own in formula.names):
        return ForAll(formula.names, _eventually(formula.body, name, guard))
    radius = fresh(signs=POSITIVE)
    return Exists((radius,), ForAll((name,), Implies(Literal(radius.value - name.value, POSITIVE), formula)))
