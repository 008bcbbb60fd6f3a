"""Lowering the nodes that look at more than one point: derivatives, integrals, series and limits."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ..core import rewrite, signs
from ..core.derivative import derivative
from ..core.formulas import FALSE, TRUE, All, Every, Formula, Given, Literal, every, mentions, polys
from ..core.masks import ANY, NIL, NONNEGATIVE, POSITIVE
from ..core.terms import ZERO, Name, Poly, exposed, fresh
from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.scope import base_of, free_symbols, substitute
from ..notation.shapes import SCALAR, is_infinite, shape
from . import integrals, limits, series
from .obligations import Obligation
from .raising import raised
from .smoothness import heals, interior, is_smooth

if TYPE_CHECKING:
    from .lowering import Lowering


class Infinite(Unsupported):
    def __init__(self, limit: Expr, direction: int) -> None:
        super().__init__(f"{limit} is infinite")
        self.limit, self.direction = limit, direction


def lower(scope: Lowering, expr: t.Derivative | t.Reduce | t.Integral | t.Limit) -> Poly:
    if isinstance(expr, t.Derivative):
        return _derivative(scope, expr)
    earlier = len(scope.obligations)
    if isinstance(expr, t.Limit):
        value = _limit(scope, expr)
    else:
        value = _integral(scope, expr) if isinstance(expr, t.Integral) else _series(scope, expr)
    if isinstance(value, int):
        raise Infinite(expr, value)
    needed = [own.formula for own, _ in scope.obligations[earlier:] if not own.kink and own.source is not None]
    parts = (value, *polys(All(tuple(needed))))  # an obligation that jumps may fail next to where it holds
    if not all(is_smooth(scope.facts, part, name) for name in scope.moving for part in parts):
        raise Unsupported(f"{expr} may have no derivative")
    return value


def diverges(scope: Lowering, expr: t.Limit, direction: int) -> Formula:
    return TRUE if _limit(scope, expr) == direction else FALSE


def _derivative(scope: Lowering, expr: t.Derivative) -> Poly:
    """Differentiate a copy of the variable, of which only what holds nearby is known; then put the variable back."""
    symbol, member = (
        base_of(expr.variable),
        expr.variable.matrix if isinstance(expr.variable, t.Entry) else expr.variable,
    )
    assert symbol is not None
    axes = scope.axes(shape(member))
    fixed = tuple(map(scope.integer, member.indices)) if isinstance(member, t.Indexed) else ()
    if isinstance(expr.variable, t.Entry):
        fixed += tuple(at for at, axis in zip(scope.position(expr.variable), axes, strict=True) if axis)
    own = {axis: fresh(size=axis.size) for axis in scope.axes(shape(expr.variable)) if axis}
    place = (*fixed, *(index.value for index in own.values()))

    point = scope.binding(symbol)
    if isinstance(point, Name):
        known = point.signs if place else signs.sign(scope.facts, point.value)
    else:
        known = signs.sign(scope.facts, point) if isinstance(point, Poly) and not place else ANY
    copy = fresh(signs=ANY if known & NIL or not known else known, source=symbol)
    inner = _inside(scope, {symbol: copy})
    inner.moving = (*scope.moving, copy)
    body = inner.term(expr.body)
    slope = derivative(inner.facts, body, copy, place)

    def at_point(formula: Formula) -> Formula:
        return rewrite.restate(scope.facts, formula, {copy: point})

    excuse = None
    for obligation, _ in inner.obligations:
        formula, moves = obligation.formula, mentions(obligation.formula, copy)
        if obligation.kink and moves and not scope.facts.holds(steady := at_point(interior(formula, copy, fixed))):
            excuse = excuse or _excuse(scope, inner, body, place, tuple(own.values()))
            scope.record(Obligation(steady, obligation.source, excuse, exact=False))
        if obligation.source is not None and not obligation.kink:
            formula = interior(formula, copy, fixed)
        everywhere = obligation.excuse and rewrite.restate(scope.facts, Every((copy,), obligation.excuse))
        if scope.moving or not obligation.kink:
            exact = obligation.exact and formula == obligation.formula
            scope.record(replace(obligation, formula=at_point(formula), excuse=everywhere, exact=exact))

    values: dict[Name, rewrite.Value] = {copy: point, **{index: axis for axis, index in own.items()}}
    if own and shape(expr.body) != SCALAR:
        (along,), (across,) = own.values(), (axis for axis in scope.axes(shape(expr.body)) if axis)
        row, column = scope.axes(shape(expr))
        assert row and column
        values[along], values[across] = row, column
    return rewrite.refresh(scope.facts, slope, values)


def _inside(scope: Lowering, bindings: dict[t.Symbol, rewrite.Value], guard: Formula | None = None) -> Lowering:
    inner = scope.inner(bindings, guard)
    inner.holds_names = inner.reuses = False
    return inner


def _excuse(scope: Lowering, inner: Lowering, body: Poly, place: tuple[Poly, ...], axes: tuple[Name, ...]) -> Formula:
    copy = inner.moving[-1]
    needed = [own.formula for own, _ in inner.obligations if not own.kink and own.excuse is None]
    if not all(is_smooth(inner.facts, poly, copy) for own in needed for poly in polys(own)):
        return FALSE  # the other obligations rely on continuity
    names = (copy, *axes, *(name for name in sorted(body.free) if name.is_axis))
    return rewrite.restate(scope.facts, every(names, Given(All(tuple(needed)), heals(inner.facts, body, copy, place))))


def _needs(scope: Lowering, conditions: list[Literal]) -> None:
    for condition in conditions:
        if any(name.is_axis for name in condition.poly.free):
            raise Unsupported("a series whose convergence depends on the entry")
        scope.require(condition, raised(condition.poly) > 0, exact=False)


def _leave(scope: Lowering, inner: Lowering, name: Name, guard: Formula, variable: t.Symbol, inside: Expr) -> None:
    """Take over what must hold throughout a range. Kinks no longer matter: `lower` checks the closed form itself."""

    def source(own: Expr) -> Expr:
        if variable not in free_symbols(own):
            return own
        plain = t.Symbol(variable.name, integer=name.integer, latex=variable.latex)
        return t.ForAll(substitute(own if inside == t.TRUE else t.Implies(inside, own), {variable: plain}), plain)

    def formula(own: Formula) -> Formula:
        return Every(*rewrite.renamed(scope.facts, (name,), Given(guard, own))) if mentions(own, name) else own

    kept = [(own, before) for own, before in inner.obligations if not own.kink and own.source is not None]
    inner.obligations = [(replace(own, exact=False), before) for own, before in kept]
    scope.absorb(inner, formula, source)


def _integral(scope: Lowering, expr: t.Integral) -> Poly:
    if expr.lower == t.INFINITY or expr.upper == -t.INFINITY:
        raise Unsupported("an integral that starts at +∞ or ends at -∞")
    low, high = (None if is_infinite(end) else scope.term(end) for end in (expr.lower, expr.upper))
    if low is not None and high is not None and signs.sign(scope.facts, high - low) != POSITIVE:
        anywhere = _inside(scope, {expr.variable: (name := fresh(source=expr.variable))})
        if is_smooth(scope.facts, body := anywhere.term(expr.body), name) and not anywhere.obligations:
            return integrals.of_smooth(scope.facts, body, name, low, high)
        forwards = scope.guarded(expr.lower < expr.upper, lambda inner: _integral(inner, expr))
        return forwards - scope.guarded(
            expr.lower > expr.upper, lambda inner: _integral(inner, replace(expr, lower=expr.upper, upper=expr.lower))
        )
    name = fresh(source=expr.variable)
    guard = integrals.between(name, low, high)
    inner = _inside(scope, {expr.variable: name}, guard)
    body = inner.term(expr.body)
    _leave(scope, inner, name, guard, expr.variable, t.Between(expr.variable, expr.lower, expr.upper, (True, True)))
    value, conditions = integrals.integrate(scope.facts, body, name, low, high)
    _needs(scope, conditions)
    return rewrite.refresh(scope.facts, value)


def _series(scope: Lowering, expr: t.Reduce) -> Poly:
    if is_infinite(expr.lower) or expr.upper != t.INFINITY or expr.where is not None:
        raise Unsupported("an infinite sum must run upwards from an integer, with no condition")
    name = fresh(integer=True, signs=NONNEGATIVE)
    inner = _inside(scope, {expr.variable: scope.integer(expr.lower) + name.value})
    body = inner.term(expr.body)
    _leave(scope, inner, name, TRUE, expr.variable, expr.variable >= expr.lower)
    try:
        value, conditions = series.infinite(scope.facts, name, scope.adopt(inner, body))
    except Unsupported:
        if not (start := scope.term(expr.lower)).is_constant or start.offset <= 0:
            raise
        whole = scope.inner()  # the series from 0, less its first terms
        value = whole.term(replace(expr, lower=t.ZERO) - replace(expr, lower=t.ZERO, upper=expr.lower - 1))
        if whole.obligations:
            raise
        return value
    _needs(scope, conditions)
    return rewrite.refresh(scope.facts, value)


def _limit(scope: Lowering, expr: t.Limit) -> limits.Extended:
    if shape(expr.variable) != SCALAR:
        name = fresh(source=expr.variable)
        inner = _inside(scope, {expr.variable: name})
        body, point = inner.term(expr.body), scope.as_binding(expr.point)
        inner.obligations = [(replace(own, exact=False), _) for own, _ in inner.obligations if own.source is not None]
        scope.absorb(
            inner,
            lambda own: rewrite.restate(scope.facts, interior(own, name, ()), {name: point}),
            lambda own: substitute(own, {expr.variable: expr.point}),
        )
        needed = [poly for own, _ in inner.obligations for poly in polys(own.formula)]
        if not all(is_smooth(scope.facts, poly, name, point) for poly in (body, *needed)):
            raise Unsupported("a limit in a matrix, of a function that is not smooth there")
        return rewrite.refresh(scope.facts, body, {name: point})
    sides = (
        [1 if expr.point == t.INFINITY else -1]
        if is_infinite(expr.point)
        else [1 if s == "+" else -1 for s in expr.side]
    )
    values = [_one_sided(scope, expr, side) for side in sides]
    if values[0] != values[-1]:
        raise Unsupported(f"the two sides of {expr} may differ")
    return values[0]


def _one_sided(scope: Lowering, expr: t.Limit, side: int) -> limits.Extended:
    name, far = fresh(signs=POSITIVE), is_infinite(expr.point)
    centre = ZERO if far else scope.term(expr.point)
    inner = _inside(scope, {expr.variable: centre + name.value * side})
    body, near = inner.term(expr.body), inner.facts
    for atom in (atom for atom in exposed(body) if atom.kind == "power"):
        if limits.eventually(near, Literal(atom.args[0], POSITIVE), name, far):
            near = near.assume(Literal(atom.args[0], POSITIVE))
    inner.obligations = [
        (own, before) for own, before in inner.obligations if not limits.eventually(before, own.formula, name, far)
    ]
    inside = t.TRUE if far else t.Relation("!=", expr.variable, expr.point)
    _leave(scope, inner, name, TRUE, expr.variable, inside)
    value = limits.limit(near, rewrite.refresh(near, body), name, far)
    if value is None:
        raise Unsupported(f"no method finds {expr}")
    return value if isinstance(value, int) else rewrite.refresh(scope.facts, value)
