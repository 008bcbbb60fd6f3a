"""Derivatives, sums over a range, integrals, limits and substitution."""

from __future__ import annotations

from functools import reduce
from typing import Any

import sympy

from .. import tree as t
from ..expr import Expr, Unsupported
from ..functions import DIGAMMA
from ..scope import substitute
from ..shapes import is_infinite, shape
from ..traversal import base_of, free_symbols
from .arithmetic import scalar_arguments
from .reader import VALUE, Reader, abstract, is_matrix, rule, unused

MAX_DERIVATIVE_ORDER = 20


def _order(times: Any) -> int:
    if not (times.is_Integer and 0 <= times <= MAX_DERIVATIVE_ORDER):
        raise Unsupported(f"the order of a derivative must be a number up to {MAX_DERIVATIVE_ORDER}, not {times}")
    return int(times)


@rule(sympy.Derivative)
def _derivative(term: Any, read: Reader) -> Expr:
    result = read(term.expr)
    for source, times in term.variable_count:
        variable = read(source)
        read.has_gradient |= is_matrix(variable)
        result = reduce(_differentiate, [variable] * _order(times), result)
    return result


def _differentiate(body: Expr, variable: Expr) -> Expr:
    if base_of(variable) is not None:
        return t.Derivative(body, variable)
    if not isinstance(variable, t.Grid):
        body, symbol = abstract(body, variable)
        return t.At(t.Derivative(body, symbol), symbol, variable)
    if not is_matrix(body):
        return variable.map(lambda entry: _differentiate(body, entry))
    if isinstance(body, t.Grid) and t.ONE in shape(body) and t.ONE in shape(variable):
        return t.Grid(tuple(tuple(_differentiate(out, by) for out in body.children) for by in variable.children))
    raise Unsupported("only a scalar or a written-out vector can be differentiated by a written-out vector")


@rule(sympy.polygamma)
def _polygamma(term: Any, read: Reader) -> Expr:
    order, argument = scalar_arguments(term, read)
    if order == t.ZERO:
        return DIGAMMA(argument)
    variable = unused(VALUE, argument)
    return t.At(reduce(t.Derivative, [variable] * _order(term.args[0]), DIGAMMA(variable)), variable, argument)


@rule(sympy.Sum, sympy.Product, sympy.Integral)
def _over_limits(term: Any, read: Reader) -> Expr:
    result, is_integral = read(term.function), isinstance(term, sympy.Integral)
    if not isinstance(term, sympy.Sum) and is_matrix(result):
        raise Unsupported(f"{type(term).__name__} over matrices is not supported: state it for one entry")
    for variable, *bounds in term.limits:  # innermost first
        if len(bounds) != 2:
            raise Unsupported(f"{type(term).__name__} needs both limits, as in ({variable}, a, b)")
        lower, upper = read.each(bounds)
        body, symbol = read.bind(variable, result, integer=not is_integral)
        if is_integral:
            result = t.Integral(body, symbol, lower, upper)
        elif isinstance(lower, t.Number) and lower.value.denominator != 1:
            raise Unsupported(f"{type(term).__name__} must start at an integer, not at {bounds[0]}")
        else:
            result = t.Reduce(body, symbol, "sum" if isinstance(term, sympy.Sum) else "product", lower, upper)
    return result


@rule(sympy.Limit)
def _limit(term: Any, read: Reader) -> Expr:
    body, variable, point, side = term.args
    bound = read.bind(variable, read(body), integer=bool(variable.is_integer))
    return t.Limit(*bound, read(point), "+-" if is_infinite(read(point)) else side.name)


@rule(sympy.Subs)
def _subs(term: Any, read: Reader) -> Expr:
    result, variables, points = read(term.expr), read.each(term.variables), read.each(term.point)
    for source, variable, point in zip(term.variables, variables, points, strict=True):
        if any(other != variable and base_of(other) in free_symbols(point) for other in variables):
            raise Unsupported("a point of this Subs holds another of its variables: nest two Subs to give the order")
        if any(variable in free_symbols(side) for symbol in free_symbols(result) for side in symbol.shape):
            raise Unsupported(f"Subs cannot change the size {variable} of a matrix: give the size with Eq")
        if any(variable in free_symbols(side) for side in shape(result)):
            result = substitute(result, {variable: point})  # type: ignore[dict-item]
        else:
            result = t.At(*read.bind(source, result, plain=True), point)
    return result
