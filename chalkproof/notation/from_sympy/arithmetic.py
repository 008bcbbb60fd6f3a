"""Sums, products, powers and functions."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from .. import tree as t
from ..expr import Expr, Unsupported, lift
from ..functions import FUNCTIONS, LOG, SQRT, Function
from ..sympy_names import Shaped, declaration
from .reader import Reader, is_matrix, rule


def _unsigned(expr: Expr) -> tuple[bool, Expr]:
    """Whether a minus sign stands in front, and what follows it."""
    if isinstance(expr, t.Number) and expr.value < 0:
        return True, t.Number(-expr.value)
    return (True, expr.operand) if isinstance(expr, t.Neg) else (False, expr)


@rule(sympy.Add, sympy.MatAdd)
def _add(term: Any, read: Reader) -> Expr:
    signed = sorted(map(_unsigned, read.each(term.args)), key=lambda pair: (pair[0], isinstance(pair[1], t.Number)))
    terms = tuple(t.Neg(part) if negative else part for negative, part in signed)
    return t.Add(terms) if len(terms) > 1 else terms[0]


def _product(factors: list[Expr]) -> Expr:
    return t.Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else t.ONE


@rule(sympy.Mul, sympy.MatMul)
def _mul(term: Any, read: Reader) -> Expr:
    factors = read.each(term.args)
    if read.has_gradient:
        _check_order(term.args, factors)
    negative = False
    above: list[Expr] = []
    below: list[Expr] = []
    for source, (minus, factor) in zip(term.args, map(_unsigned, factors), strict=True):
        negative ^= minus
        if source.is_Rational and source.q != 1:
            factor = lift(abs(source.p)) / source.q
        top, *bottom = factor.children if isinstance(factor, t.Div) else (factor,)
        above += [top] if top != t.ONE else []
        below += bottom
    result = t.Div(_product(above), _product(below)) if below else _product(above)
    return t.Neg(result) if negative else result


def _check_order(sources: tuple[Any, ...], factors: tuple[Expr, ...]) -> None:
    """SymPy takes the gradient of a scalar for a scalar, and moves it to the front of a product."""
    matrices = [source for source, factor in zip(sources, factors, strict=True) if is_matrix(factor)]
    if len(matrices) > 1 and matrices[0].is_commutative:
        raise Unsupported("SymPy forgets where a gradient stands in a product: give the gradient a name with Eq")


@rule(sympy.Pow, sympy.MatPow)
def _pow(term: Any, read: Reader) -> Expr:
    base, exponent = read(term.base), read(term.exp)
    if not isinstance(exponent, t.Number):
        return t.Pow(base, exponent)
    if not term.base.is_commutative or read.has_gradient:
        if exponent.value.denominator != 1 and is_matrix(base):
            raise Unsupported("a fractional power of a matrix is not supported")
        if exponent.value == -1 and (is_matrix(base) or term.is_Matrix):
            return t.Inverse(base)
        if is_matrix(base):
            return t.Pow(base, exponent)
    if exponent.value >= 0:
        return SQRT(base) if exponent.value == Fraction(1, 2) else t.Pow(base, exponent)
    power = -exponent.value
    return t.Div(t.ONE, base if power == 1 else SQRT(base) if power == Fraction(1, 2) else base**power)


def scalar_arguments(term: Any, read: Reader) -> tuple[Expr, ...]:
    """SymPy's exp(A) is the matrix exponential, whereas notation's acts entry by entry."""
    arguments = read.each(term.args)
    if any(map(is_matrix, arguments)):
        name = type(term).__name__
        raise Unsupported(f"{name} of a whole matrix is not supported: for each entry, write A.applyfunc({name})")
    return arguments


@rule(sympy.Function, sympy.Max, sympy.Min)
def _function(term: Any, read: Reader) -> Expr:
    name = type(term).__name__
    row = FUNCTIONS.get(name) if type(term) is getattr(sympy, name, None) else None
    if row is None or row.arity not in (None, len(term.args)):
        raise Unsupported(f"the function {name} is not supported")
    return t.Apply(row, scalar_arguments(term, read))


@rule(AppliedUndef)
def _unknown_function(term: Any, read: Reader) -> Expr:
    function = getattr(term, "origin", None)
    if not isinstance(function, Function):
        kind = declaration(frozenset(fact for fact in term.func.default_assumptions.items() if fact[1] is not None))
        if kind is None or kind[0]:
            raise Unsupported(f"the function {term.name} can be declared only real or of a sign")
        function = Function(str(term.name), len(term.args), sign=kind[1])
    return t.Apply(function, scalar_arguments(term, read))


@rule(sympy.log)
def _log(term: Any, read: Reader) -> Expr:
    return reduce(t.Div, map(LOG, scalar_arguments(term, read)))


rule(sympy.re, sympy.conjugate, sympy.UnevaluatedExpr, Shaped)(lambda term, read: read(term.args[0]))
rule(sympy.im)(lambda term, read: 0 * read(term.args[0]))  # keeps the need for the argument to be defined


@rule(sympy.KroneckerDelta)
def _delta(term: Any, read: Reader) -> Expr:
    left, right = read.each(term.args[:2])
    delta = t.Indicator(t.Relation("=", left, right), delta=True)
    if len(term.args) == 2:
        return delta
    lower, upper = read.each(term.args[2])  # SymPy gives an entry of the identity matrix a range
    return delta * t.Indicator((left >= lower) & (left <= upper))


@rule(sympy.Heaviside)
def _heaviside(term: Any, read: Reader) -> Expr:
    argument, at_zero = read(term.args[0]), term.args[1]
    if at_zero in (0, 1):
        return t.Indicator(argument >= 0 if at_zero else argument > 0)
    otherwise = () if at_zero is sympy.nan else ((read(at_zero), t.TRUE),)
    return t.Piecewise(((t.ONE, argument > 0), (t.ZERO, argument < 0), *otherwise))


@rule(sympy.Piecewise)
def _piecewise(term: Any, read: Reader) -> Expr:
    branches = tuple((read(value), read(condition)) for value, condition in term.args)
    if branches[0][0] == t.ONE and branches[1:] == ((t.ZERO, t.TRUE),):
        return t.Indicator(branches[0][1])
    return t.Piecewise(branches)
