"""Slopes and finite integrals of Python functions on values. Each encloses the true value, or raises."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from math import factorial

from flint import arb, ctx, fmpq

from .arithmetic import mul
from .values import (
    FAILURES,
    ONE,
    ZERO,
    Jet,
    Kink,
    Undefined,
    Unsure,
    Value,
    centre,
    coefficients,
    compare,
    entries,
    is_zero,
    plainest,
)

Curve = Callable[[Value], Value]
ONE_SIDED_TERMS = 4
NODES = 5
ERROR_TERM_LOAD = 15  # how much more it costs than a plain value
TOLERANCE = 1e-10
NARROWEST = fmpq(1, 2**16)


def slope(curve: Curve, start: Value, direction: Value, level: int) -> Value:
    """The derivative of the curve at `start`, along `direction`."""
    try:
        return coefficients(curve(Jet(level, [start, direction])), level, 2)[1]
    except Kink as kink:
        if kink.level != level:
            raise
    here, slopes = curve(start), []
    for step in (direction, -direction):
        line = Jet(level, [start, *coefficients(step, level, ONE_SIDED_TERMS - 1)], one_sided=True)
        slopes.append(coefficients(curve(line), level, 2))
    if min(map(len, slopes)) < 2:
        raise Unsure("a one-sided slope could not be found")
    (ahead, forward, *_), (behind, backward, *_) = slopes
    pairs = (ahead, here), (behind, here), (forward, -backward)
    agreements = [compare("=", centre(a), centre(b)) for a, b in pairs]
    if False in agreements:
        raise Undefined("it takes a derivative where there is no slope")
    if None in agreements or any(type(a + b) is Jet for a, b in pairs):
        raise Unsure("the slopes on two sides may differ")
    return forward


def integral(curve: Curve, reciprocal: Curve, lower: Value, upper: Value, level: int) -> Value:
    """By Gauss–Legendre on ever smaller pieces, each with an enclosure of its error term."""
    length = upper - lower
    if compare("!=", centre(length), ZERO) is not True and type(length) is not Jet:
        if compare("=", length, ZERO):
            return ZERO
        raise Unsure("an integral may be empty")

    def scaled(share: Value) -> Value:
        return mul(curve(lower + mul(share, length)), length)

    total, pieces = ZERO, [(ZERO, ONE)]
    while pieces:
        start, width = pieces.pop()
        span = arb(start).union(start + width)
        error = _error_term(scaled, span, width, level)
        if error is not None and (width <= NARROWEST or _is_small(error)):
            terms = (mul(weight * width / 2, scaled(start + (1 + node) * width / 2)) for node, weight in _legendre())
            total = total + sum(terms, error)
        elif width > NARROWEST:
            at = len(pieces) if error is None else 0  # trouble first, so that a pole is met before the budget ends
            pieces[at:at] = [(start + width / 2, width / 2), (start, width / 2)]
        elif _has_pole(reciprocal, centre(lower + mul(start, length)), centre(lower), centre(upper), level):
            raise Undefined("it takes an integral that diverges at a pole")
        else:  # a kink: the piece's range will do
            total = total + mul(width, scaled(span))
    return total


def _has_pole(reciprocal: Curve, near: Value, lower: Value, upper: Value, level: int) -> bool:
    """Whether the integrand grows at least as fast as 1/h beside a plain number in the range."""
    try:
        pole = plainest(near, 100)
        for step, end, other in ((ONE, upper, lower), (-ONE, upper, lower), (ONE, lower, upper), (-ONE, lower, upper)):
            if step * (end - pole) > 0 and step * (pole - other) >= 0:
                terms = coefficients(reciprocal(Jet(level, [pole, step, ZERO], one_sided=True)), level, 1)
                return len(terms) > 1 and is_zero(terms[0])
    except FAILURES:
        pass
    return False


def _error_term(curve: Curve, span: arb, width: fmpq, level: int) -> Value | None:
    """None unless the curve is certainly smooth across the span."""
    order = 2 * NODES
    try:
        terms = coefficients(curve(Jet(level, [span, ONE, *[ZERO] * (order - 1)])), level, order + 1)
    except (Unsure, Kink):
        return None
    return mul(fmpq(factorial(NODES) ** 4, (order + 1) * factorial(order) ** 2) * width ** (order + 1), terms[order])


@lru_cache(maxsize=1)
def _legendre() -> list[tuple[arb, arb]]:
    with ctx.workprec(192):  # whatever the first caller's is
        return [arb.legendre_p_root(NODES, k, weight=True) for k in range(NODES)]


def _is_small(error: Value) -> bool:
    if type(error) is Jet:
        return all(map(_is_small, error.terms[:2]))
    return all(arb(item).rad() < TOLERANCE for item in entries(error))
