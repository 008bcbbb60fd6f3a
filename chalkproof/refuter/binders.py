"""How to evaluate sums, derivatives and the other terms that give a symbol values of their own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial, reduce
from operator import add
from typing import Any

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.shapes import SCALAR, is_infinite, shape
from ..notation.traversal import base_of, walk
from . import analysis, arithmetic, calculus
from . import values as v
from .arithmetic import mul
from .compiler import Compiler, Run, Scope
from .terms import fill, indexer, locator
from .values import ONE, ZERO, Undefined, Unsure, Value, dimensions, entries, matrix, whole


def ranging(
    machine: Compiler, node: t.Binder, lower: Expr, upper: Expr, where: Expr | None = None
) -> tuple[Run, Callable[[Scope], Iterator[Scope]]]:
    """The body, and its scope at each integer of a finite range. A scope lasts until the next is asked for."""
    (body, weight), slot = machine.loop(node.body), machine.slot(node.variable)
    first, last = machine.subscript(lower), machine.count(upper)
    chosen, extra = (None, 0) if where is None else machine.loop(where)

    def scopes(scope: Scope) -> Iterator[Scope]:
        start, stop, inner = whole(first(scope)), whole(last(scope)) + 1, dict(scope)
        machine.spend((weight + extra) * max(stop - start, 0))
        for k in range(start, stop):
            inner[slot] = v.integer(k)
            if chosen is None or v.settled(chosen(inner)):
                yield inner

    return body, scopes


def each(machine: Compiler, node: t.Binder, lower: Expr, upper: Expr, where: Expr | None = None) -> Run:
    """The list of the body's values over a range."""
    if is_infinite(lower) or is_infinite(upper):
        return machine.refusal("an infinite range cannot be evaluated")
    body, scopes = ranging(machine, node, lower, upper, where)
    return lambda scope: list(map(body, scopes(scope)))


def _reduce(machine: Compiler, node: t.Reduce) -> Run:
    if node.kind == "sum" and (is_infinite(node.lower) or is_infinite(node.upper)):
        return analysis.infinite_sum(machine, node)
    terms = each(machine, node, node.lower, node.upper, node.where)
    combine = {"sum": add, "product": mul, "max": arithmetic.greater, "min": arithmetic.lesser}[node.kind]

    def run(scope: Scope) -> Value:
        if items := terms(scope):
            return reduce(combine if len(items) < 16 else lambda a, b: v.tame(combine(a, b)), items)
        if node.kind in ("min", "max"):
            raise Undefined(f"it takes the {node.kind}imum of nothing")
        return fill(machine, ZERO, shape(node), scope) if node.kind == "sum" else ONE

    return run


def _stack(machine: Compiler, node: t.Stack) -> Run:
    rows = each(machine, node, node.lower, node.upper)

    def run(scope: Scope) -> Value:
        if not (found := rows(scope)):
            raise Unsure("a matrix would have no rows")
        return matrix(len(found), dimensions(found[0])[1], [item for row in found for item in entries(row)])

    return run


def _at(machine: Compiler, node: t.At) -> Run:
    body, point, slot = machine.part(node.body), machine.part(node.point), machine.slot(node.variable)
    return lambda scope: body({**scope, slot: point(scope)})


def _elementwise(machine: Compiler, node: t.Elementwise) -> Run:
    (body, weight), source, slot = machine.loop(node.body), machine.part(node.matrix), machine.slot(node.variable)

    def run(scope: Scope) -> Value:
        value = source(scope)
        items = entries(value)
        machine.spend(weight * len(items))
        return matrix(*dimensions(value), [body({**scope, slot: item}) for item in items])

    return run


def _derivative(machine: Compiler, node: t.Derivative) -> Run:
    body, weight = machine.loop(node.body)
    symbol = base_of(node.variable)
    assert symbol is not None
    holder, positions = node.variable, []
    while isinstance(holder, t.Entry):
        positions.append(locator(machine, holder))
        holder = holder.matrix
    slot, current, family = machine.slot(symbol), machine.part(holder), machine.part(symbol)
    indices = indexer(machine, holder) if isinstance(holder, t.Indexed) else None
    by_scalar, of_scalar = shape(node.variable) == SCALAR, shape(node.body) == SCALAR

    def run(scope: Scope) -> Value:
        start = current(scope)
        rows, columns = dimensions(start)
        places = range(rows * columns)
        if positions:
            r, c = positions[-1](scope, start)
            places = range(r * columns + c, r * columns + c + 1)
            for position in positions[:-1]:
                position(scope, ZERO)

        def curve(value: Value) -> Value:
            machine.spend(weight + rows * columns // 4)
            bound = _overlay(family(scope), indices(scope), value) if indices else value
            return body({**scope, slot: bound})

        units = [v.unit(rows, columns, place) for place in places]
        slopes = [machine.deeper(3, partial(calculus.slope, curve, start, unit)) for unit in units]
        if machine.careful and machine.estimated and any(map(analysis.is_limiting, walk(node.body))):
            for unit, slope in zip(units, slopes, strict=True):
                calculus.check_by_secant(curve, start, unit, slope)
        if by_scalar:
            return slopes[0]
        if of_scalar:
            return matrix(rows, columns, slopes)
        items = [item for slope in slopes for item in entries(slope)]
        return matrix(len(slopes), len(items) // len(slopes), items)

    return run


def _overlay(family: Callable[[tuple[int, ...]], Value], at: tuple[int, ...], value: Value) -> Callable[..., Value]:
    def member(indices: tuple[int, ...]) -> Value:
        same = all(a is b or not v.sign((ZERO + a) - (ZERO + b)) for a, b in zip(indices, at, strict=True))
        return value if same else family(indices)

    return member


RULES: dict[type, Callable[[Compiler, Any], Run]] = {
    t.Reduce: _reduce,
    t.Stack: _stack,
    t.At: _at,
    t.Elementwise: _elementwise,
    t.Derivative: _derivative,
}
