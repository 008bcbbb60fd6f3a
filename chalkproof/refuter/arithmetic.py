"""Products, quotients, powers and functions of values.

Each encloses the true result, or raises `Undefined` if there certainly is none, or else `Unsure`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from flint import acb, arb, arb_mat, fmpq

from .values import (
    ONE,
    SCALARS,
    ZERO,
    Jet,
    Undefined,
    Unsure,
    Value,
    centre,
    exact_if_possible,
    integer,
    is_zero,
    sign,
    tame,
)


def mul(a: Value, b: Value) -> Value:
    first, second = type(a), type(b)
    if first in SCALARS and second in SCALARS:
        return a * b
    if first is Jet or second is Jet:
        return _convolve(a, b)
    if first in SCALARS:
        a, b, first, second = b, a, second, first
    if second in SCALARS:
        return (a if second is fmpq else arb_mat(a)) * b
    product = a * b
    return product[0, 0] if product.nrows() == product.ncols() == 1 else product


def _convolve(a: Value, b: Value) -> Jet:
    if type(b) is not Jet or (type(a) is Jet and a.level > b.level):
        return a.like([mul(term, b) for term in a.terms])
    if type(a) is not Jet or a.level < b.level:
        return b.like([mul(a, term) for term in b.terms])
    left, right, terms = a.terms, b.terms, []
    for order in range(min(len(left), len(right))):
        total = mul(left[0], right[order])
        for k in range(1, order + 1):
            total = total + mul(left[k], right[order - k])
        terms.append(total)
    return a.like(terms)


def inverse(value: Value) -> Value:
    if type(value) is Jet:
        return _inverse_jet(value)
    if type(value) in SCALARS:
        if not sign(value):
            raise Undefined("it divides by zero")
        return 1 / value
    try:
        return value.inv()
    except ZeroDivisionError:
        if is_zero(value.det()):
            raise Undefined("it inverts a singular matrix") from None
        raise Unsure("a matrix may be singular") from None


def _inverse_jet(jet: Jet) -> Jet:
    try:
        terms = [inverse(jet.terms[0])]
    except Undefined:
        if jet.one_sided:
            raise Unsure("a divisor tends to zero") from None
        raise
    for order in range(1, len(jet.terms)):
        total = mul(jet.terms[1], terms[order - 1])
        for k in range(2, order + 1):
            total = total + mul(jet.terms[k], terms[order - k])
        terms.append(-mul(terms[0], total))
    return jet.like(terms)


def divide(a: Value, b: Value) -> Value:
    while _vanishes(a) and _vanishes(b) and a.level == b.level:
        a, b = a.like(a.terms[1:]), b.like(b.terms[1:])
    return mul(a, inverse(b))


def _vanishes(value: Value) -> bool:
    """Whether a one-sided jet has the step as a factor."""
    return type(value) is Jet and value.one_sided and len(value.terms) > 1 and is_zero(value.terms[0])


def compose(jet: Jet, function: Callable[[Value], Value], slope: Callable[[Value], Value]) -> Jet:
    """A smooth function of a jet that is known to lie in its domain."""
    head, *rest = jet.terms
    try:
        if len(rest) < 2:
            return jet.like([function(head), *(mul(slope(head), term) for term in rest)])
        speed = jet.like([mul(integer(k), term) for k, term in enumerate(rest, 1)])
        rate = mul(slope(jet.like(jet.terms[:-1])), speed)
        return jet.like([function(head), *(mul(fmpq(1, k), term) for k, term in enumerate(rate.terms, 1))])
    except Undefined:
        raise Unsure("a slope is taken at the edge of a domain") from None


def absolute(value: Value) -> Value:
    if type(value) is not Jet:
        return abs(value)
    if value.one_sided and all(map(is_zero, value.terms)):
        return value
    return value if sign(value) > 0 else -value


def greater(a: Value, b: Value) -> Value:
    try:
        return a if sign(a - b) >= 0 else b
    except Unsure:
        return mul(fmpq(1, 2), a + b + absolute(a - b))


def lesser(a: Value, b: Value) -> Value:
    return -greater(-a, -b)


def power(base: Value, exponent: Value) -> Value:
    """Of a scalar, or of a square matrix to a whole power of at least 1."""
    if type(exponent) is fmpq and exponent.q == 1:
        return _whole_power(base, int(exponent.p))
    side = sign(base)
    if side > 0:
        return _positive_power(base, exponent)
    if type(exponent) is Jet:
        raise Unsure("the exponent varies where the base is not positive")
    if side == 0:
        return ZERO if sign(exponent) > 0 else ONE if sign(exponent) == 0 else inverse(ZERO)
    if type(exponent) is fmpq or (exponent.is_finite() and not exponent.contains_integer()):
        raise Undefined("it takes a fractional power of a negative number")
    raise Unsure("an exponent may or may not be whole")


def _whole_power(base: Value, count: int) -> Value:
    if count < 0:
        return _whole_power(inverse(base), -count)
    if count < 2:
        return base if count else ONE
    if count.bit_length() > 80:
        raise Unsure("an exponent is too large")
    half = _whole_power(base, count // 2)
    square = mul(half, half)
    return tame(mul(square, base) if count % 2 else square)


def _positive_power(base: Value, exponent: Value) -> Value:
    if type(exponent) is Jet:
        return exp(mul(exponent, _log(base)))
    if type(base) is Jet:
        if _vanishes(base):
            return _power_near_zero(base, exponent)
        if not centre(base) > 0:
            raise Unsure("a root is taken near zero")
        return compose(base, lambda x: power(x, exponent), lambda x: mul(exponent, power(x, exponent - 1)))
    if type(base) is fmpq and type(exponent) is fmpq and exponent.q < 64:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return _whole_power(root, int(exponent.p))
    return exact_if_possible(arb(base) ** arb(exponent))


def _power_near_zero(base: Jet, exponent: Value) -> Jet:
    """(hᵏ·rest)ᵖ is hᵏᵖ·restᵖ."""
    rest, order = base, ZERO
    while _vanishes(rest):
        rest, order = rest.like(rest.terms[1:]), order + exponent
    if type(order) is not fmpq or not 0 < order < 100:
        raise Unsure("a root is taken near zero")
    if order.q != 1:
        return base.like([ZERO] * (int(order.floor()) + 1))
    return base.like([ZERO] * int(order) + _positive_power(rest, exponent).terms)


def exp(value: Value) -> Value:
    return compose(value, exp, exp) if type(value) is Jet else exact_if_possible(arb(value).exp())


def polygamma(order: int, value: Value) -> Value:
    if type(value) is Jet:
        return compose(value, partial(polygamma, order), partial(polygamma, order + 1))
    return acb(value).polygamma(order).real


def _log(value: Value) -> Value:
    if not centre(value) > 0:
        raise Unsure("a logarithm is taken near zero")
    return compose(value, _log, inverse) if type(value) is Jet else exact_if_possible(arb(value).log())
