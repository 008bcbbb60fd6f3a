"""Translating the nodes that look at more than one point: derivatives, integrals, series and limits."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..core import rewrite, signs
from ..core.derivative import derivative
from ..core.formulas import FALSE, TRUE, All, Either, Every, Formula, Given, Literal, every, mentions
from ..core.masks import ANY, NIL, NONNEGATIVE, POSITIVE
from ..core.terms import ZERO, Name, Poly, exposed, fresh
from ..core.theorem import cite
from ..kernel import integrals, limits, series
from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.scope import base_of
from ..notation.shapes import SCALAR, is_infinite, shape
from .scope import Scope
from .smoothness import branches_agree, holds_nearby, is_smooth, smooth


class Infinite(Unsupported):
    def __init__(self, limit: Expr, direction: int) -> None:
        super().__init__(f"{limit} is infinite")
        self.limit, self.direction = limit, direction


def translate(scope: Scope, expr: t.Derivative | t.Reduce | t.Integral | t.Limit) -> Poly:
    if isinstance(expr, t.Derivative):
        cite(scope.facts, "rules of differentiation")
        return _derivative(scope, expr)
    if not isinstance(expr, t.Limit):
        return _integral(scope, expr) if isinstance(expr, t.Integral) else _series(scope, expr)
    if isinstance(value := _limit(scope, expr), int):
        raise Infinite(expr, value)
    return value


def diverges(scope: Scope, expr: t.Limit, direction: int) -> Formula:
    return TRUE if _limit(scope, expr) == direction else FALSE


def _derivative(scope: Scope, expr: t.Derivative) -> Poly:
    """Differentiate a copy of the variable, of which only what holds nearby is known; then put the variable back."""
    symbol = base_of(expr.variable)
    member = expr.variable.matrix if isinstance(expr.variable, t.Entry) else expr.variable
    assert symbol is not None
    fixed = tuple(map(scope.integer, member.indices)) if isinstance(member, t.Indexed) else ()
    if isinstance(expr.variable, t.Entry):
        places = zip(scope.position(expr.variable), scope.axes(shape(member)), strict=True)
        fixed += tuple(at for at, axis in places if axis)
    own = {axis: fresh(size=axis.size) for axis in scope.indices(shape(expr.variable))}
    place = (*fixed, *(index.value for index in own.values()))

    point = scope.binding(symbol)
    if isinstance(point, Name):
        known = point.signs if place else signs.sign(scope.facts, point.value)
    else:
        known = signs.sign(scope.facts, point) if isinstance(point, Poly) and not place else ANY
    copy = fresh(signs=ANY if known & NIL or not known else known, source=symbol)
    inner, body = _inside(scope, expr.body, {symbol: copy})
    slope, entries = derivative(inner.facts, body, copy, place), scope.indices(shape(expr.body))

    def differentiable() -> Iterator[Formula]:
        yield every(entries, smooth(inner.facts, body, copy, fixed))
        if (agree := branches_agree(inner.facts, body, copy, place)) is not None:
            yield every((*entries, *own.values()), agree)

    _provide_nearby(scope, inner, copy, fixed, point)
    scope.provide(rewrite.restate(scope.facts, formula, {copy: point}) for formula in differentiable())
    values: dict[Name, rewrite.Value] = {copy: point, **{index: axis for axis, index in own.items()}}
    if own and entries:
        (along,), (across,) = own.values(), entries
        values[along], values[across] = scope.indices(shape(expr))
    return rewrite.refresh(scope.facts, slope, values)


def _inside(
    scope: Scope, body: Expr, bindings: dict[t.Symbol, rewrite.Value], guard: Formula | None = None
) -> tuple[Scope, Poly]:
    """The body at other values of a variable, with provisos that it is defined at them."""
    inner = scope.inner(bindings, guard)
    inner.holds_names, inner.as_written, inner.outer = False, False, None
    inner.provide_defined(body)
    return inner, inner.term(body)


def _provide_nearby(scope: Scope, inner: Scope, name: Name, place: tuple[Poly, ...], point: rewrite.Value) -> None:
    """That the inner provisos hold all round the point: by continuity, or because they hold everywhere."""
    for position, proviso in enumerate(inner.provisos):
        formulas = [holds_nearby(scope.facts, proviso[0], name, place)]
        if mentions(proviso[-1], name) or proviso[1:]:
            earlier = All(tuple(own[0] if len(own) == 1 else Either(own) for own in inner.provisos[:position]))
            formulas.append(Every((name,), Given(earlier, proviso[-1])))
        scope.provide(rewrite.restate(scope.facts, formula, {name: point}) for formula in formulas)


def _provide_throughout(scope: Scope, inner: Scope, name: Name, guard: Formula = TRUE) -> None:
    def throughout(proviso: Formula) -> Formula:
        if not mentions(proviso, name):
            return proviso
        return Every(*rewrite.renamed(scope.facts, (name,), Given(guard, proviso)))

    scope.absorb(inner, throughout)


def _provide_convergence(scope: Scope, conditions: list[Literal]) -> None:
    for condition in conditions:
        if any(name.is_axis for name in condition.poly.free):
            raise Unsupported("a series whose convergence depends on the entry")
        scope.provide([condition])


def _integral(scope: Scope, expr: t.Integral) -> Poly:
    if expr.lower == t.INFINITY or expr.upper == -t.INFINITY:
        raise Unsupported("an integral that starts at +∞ or ends at -∞")
    low, high = (None if is_infinite(end) else scope.term(end) for end in (expr.lower, expr.upper))
    name = fresh(source=expr.variable)
    if low is not None and high is not None and signs.sign(scope.facts, high - low) != POSITIVE:
        anywhere, body = _inside(scope, expr.body, {expr.variable: name})
        if not anywhere.provisos and is_smooth(scope.facts, body := scope.adopt(anywhere, body), name):
            return integrals.of_smooth(scope.facts, body, name, low, high)
        backwards = replace(expr, lower=expr.upper, upper=expr.lower)
        forwards = scope.choose(expr.lower < expr.upper, lambda inner: _integral(inner, expr))
        return forwards - scope.choose(expr.lower > expr.upper, lambda inner: _integral(inner, backwards))
    guard = integrals.between(name, low, high)
    inner, body = _inside(scope, expr.body, {expr.variable: name}, guard)
    _provide_throughout(scope, inner, name, guard)
    value, conditions = integrals.integrate(scope.facts, body, name, low, high)
    _provide_convergence(scope, conditions)
    return rewrite.refresh(scope.facts, value)


def _series(scope: Scope, expr: t.Reduce) -> Poly:
    if is_infinite(expr.lower) or expr.upper != t.INFINITY or expr.where is not None:
        raise Unsupported("an infinite sum must run upwards from an integer, with no condition")
    name = fresh(integer=True, signs=NONNEGATIVE)
    inner, body = _inside(scope, expr.body, {expr.variable: scope.integer(expr.lower) + name.value})
    _provide_throughout(scope, inner, name)
    try:
        value, conditions = series.infinite(scope.facts, name, scope.adopt(inner, body))
    except Unsupported:
        if not (start := scope.term(expr.lower)).is_constant or start.offset <= 0:
            raise
        whole = scope.inner()  # the series from 0, less its first terms
        value = whole.term(replace(expr, lower=t.ZERO) - replace(expr, lower=t.ZERO, upper=expr.lower - 1))
        if whole.provisos:
            raise
        return value
    _provide_convergence(scope, conditions)
    return rewrite.refresh(scope.facts, value)


def _limit(scope: Scope, expr: t.Limit) -> limits.Extended:
    if shape(expr.variable) != SCALAR:  # by continuity alone
        name, point = fresh(source=expr.variable), scope.as_binding(expr.point)
        inner, body = _inside(scope, expr.body, {expr.variable: name})
        _provide_nearby(scope, inner, name, (), point)
        continuous = every(scope.indices(shape(expr)), smooth(inner.facts, body, name))
        scope.provide([rewrite.restate(scope.facts, continuous, {name: point})])
        return rewrite.refresh(scope.facts, body, {name: point})
    sides = ["+" if expr.point == t.INFINITY else "-"] if is_infinite(expr.point) else expr.side
    values = [_one_sided(scope, expr, 1 if side == "+" else -1) for side in sides]
    if values[0] != values[-1]:
        raise Unsupported(f"the two sides of {expr} may differ")
    return values[0]


def _one_sided(scope: Scope, expr: t.Limit, side: int) -> limits.Extended:
    name, far = fresh(signs=POSITIVE), is_infinite(expr.point)
    centre = ZERO if far else scope.term(expr.point)
    inner, body = _inside(scope, expr.body, {expr.variable: centre + name.value * side})
    near, before, unmet = inner.facts, scope.facts, []
    for atom in (atom for atom in exposed(body) if atom.kind == "power"):
        if limits.eventually(near, Literal(atom.args[0], POSITIVE), name, far):
            near = near.assume(Literal(atom.args[0], POSITIVE))
    for proviso in inner.provisos:
        unmet += [] if limits.eventually(before, rewrite.restate(before, proviso[0]), name, far) else [proviso]
        before = before if proviso[1:] else before.assume(*proviso)
    inner.provisos = unmet
    _provide_throughout(scope, inner, name)
    value = limits.limit(near, rewrite.refresh(near, body), name, far)
    if value is None:
        raise Unsupported(f"no method finds {expr}")
    return value if isinstance(value, int) else rewrite.refresh(scope.facts, value)
