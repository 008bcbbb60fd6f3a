"""Slopes of Python functions on values. Each encloses the true value, or raises."""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq

from .arithmetic import mul
from .values import Jet, Kink, Undefined, Unsure, Value, centre, coefficients, compare, magnitude

Curve = Callable[[Value], Value]
ONE_SIDED_TERMS = 4
SECANT_STEP = fmpq(1, 2**9)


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


def check_by_secant(curve: Curve, start: Value, direction: Value, found: Value) -> None:
    """A slope taken inside a limit, a series or an integral need not be the slope of the whole."""
    try:
        secant = mul(1 / SECANT_STEP, curve(start + mul(SECANT_STEP, direction)) - curve(start))
    except Undefined:
        raise Unsure("a slope is taken at the edge of a domain") from None
    if not magnitude(centre(secant - found)) < (1 + magnitude(centre(found))) / 50:
        raise Unsure("a slope could not be taken inside a limit")
