"""Translating what smoothness decides: a derivative, and a limit in a matrix."""

from __future__ import annotations

from collections.abc import Iterator

from ..core import rewrite, signs
from ..core.derivative import derivative
from ..core.formulas import And, ForAll, Formula, Implies, Or, every, mentions
from ..core.masks import ANY, NIL
from ..core.terms import Name, Poly, fresh
from ..core.theorem import cite
from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.shapes import shape
from ..notation.traversal import base_of
from . import weights
from .scope import Scope
from .smoothness import branches_agree, holds_nearby, smooth


def translate(scope: Scope, expr: t.Derivative | t.Limit) -> Poly:
    cite(scope.facts, "rules of differentiation")
    return _derivative(scope, expr) if isinstance(expr, t.Derivative) else _by_continuity(scope, expr)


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
    weights.move(copy, weights.Line(point, place))
    inner, body = inside(scope, expr.body, {symbol: copy})
    slope, entries = derivative(inner.facts, body, copy, place), scope.indices(shape(expr.body))

    def differentiable() -> Iterator[Formula]:
        yield every(entries, smooth(inner.facts, body, copy, fixed))
        if (agree := branches_agree(inner.facts, body, copy, place)) is not None:
            yield every((*entries, *own.values()), agree)

    _provide_nearby(scope, inner, copy, fixed, point)
    scope.provide(rewrite.restate(scope.facts, formula, {copy: point}) for formula in differentiable())
    if any(mentions(scope.proviso, index) for index in own.values()):
        raise Unsupported(f"{expr} may be undefined: take the derivative by one entry")
    values: dict[Name, rewrite.Value] = {copy: point, **{index: axis for axis, index in own.items()}}
    if own and entries:
        (along,), (across,) = own.values(), entries
        values[along], values[across] = scope.indices(shape(expr))
    return rewrite.refresh(scope.facts, slope, values)


def inside(scope: Scope, body: Expr, bindings: dict[t.Symbol, rewrite.Value]) -> tuple[Scope, Poly]:
    """The body at other values of a variable, with provisos that it is defined at them."""
    inner = scope.inner(bindings)
    inner.holds_names, inner.as_written, inner.outer = False, False, None
    inner.provide_defined(body)
    return inner, inner.term(body)


def _provide_nearby(scope: Scope, inner: Scope, name: Name, place: tuple[Poly, ...], point: rewrite.Value) -> None:
    """That the inner provisos hold all round the point: by continuity, or because they hold everywhere."""
    for position, proviso in enumerate(inner.provisos):
        formulas = [holds_nearby(scope.facts, proviso[0], name, place)]
        if mentions(proviso[-1], name) or proviso[1:]:
            earlier = And(tuple(own[0] if len(own) == 1 else Or(own) for own in inner.provisos[:position]))
            formulas.append(ForAll((name,), Implies(earlier, proviso[-1])))
        scope.provide(rewrite.restate(scope.facts, formula, {name: point}) for formula in formulas)


def _by_continuity(scope: Scope, expr: t.Limit) -> Poly:
    name, point = fresh(source=expr.variable), scope.as_binding(expr.point)
    inner, body = inside(scope, expr.body, {expr.variable: name})
    _provide_nearby(scope, inner, name, (), point)
    continuous = every(scope.indices(shape(expr)), smooth(inner.facts, body, name))
    scope.provide([rewrite.restate(scope.facts, continuous, {name: point})])
    return rewrite.refresh(scope.facts, body, {name: point})
