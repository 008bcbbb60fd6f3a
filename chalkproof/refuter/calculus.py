"""Slopes and finite integrals of Python functions on values."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from math import factorial

from flint import arb, fmpq

from .values import ONE, ZERO, Jet, Kink, Undefined, Unsure, Value, centre, coefficients, compare, entries, mul

Curve = Callable[[Value], Value]
ONE_SIDED_TERMS = 4
NODES = 5
TOLERANCE = 1e-11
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


def integral(curve: Curve, lower: Value, upper: Value, level: int) -> Value:
    """By Gauss–Legendre on ever smaller pieces, each with an enclosure of its error term."""
    length = upper + -lower
    if compare("!=", centre(length), ZERO) is not True and type(length) is not Jet:
        if compare("=", length, ZERO):
            return ZERO
        raise Unsure("an integral may be empty")

    def scaled(share: Value) -> Value:
        return mul(curve(lower + mul(share, length)), length)

    total, pieces = ZERO, [(ZERO, ONE)]
    while pieces:
        start, width = pieces.pop()
        try:
            part = _gauss(scaled, start, width, level)
        except (Unsure, Kink):
            part = None
        if part is not None and (width <= NARROWEST or _is_tight(part)):
            total = total + part
        elif width > NARROWEST:
            pieces += [(start + width / 2, width / 2), (start, width / 2)]
        else:
            total = total + mul(width, scaled(arb(start).union(start + width)))
    return total


def _gauss(curve: Curve, start: fmpq, width: fmpq, level: int) -> Value:
    span = Jet(level, [arb(start).union(start + width), ONE, *[ZERO] * (2 * NODES - 1)])
    weight = fmpq(factorial(NODES) ** 4, (2 * NODES + 1) * factorial(2 * NODES) ** 2)
    total = mul(weight * width ** (2 * NODES + 1), coefficients(curve(span), level, 2 * NODES + 1)[2 * NODES])
    for node, share in _legendre():
        total = total + mul(share * width / 2, curve(start + (1 + node) * width / 2))
    return total


@lru_cache(maxsize=1)
def _legendre() -> list[tuple[arb, arb]]:
    return [arb.legendre_p_root(NODES, k, weight=True) for k in range(NODES)]


def _is_tight(value: Value) -> bool:
    if type(value) is Jet:
        return all(map(_is_tight, value.terms))
    return all(arb(item).rad() < TOLERANCE * (1 + abs(arb(item).mid())) for item in entries(value))
