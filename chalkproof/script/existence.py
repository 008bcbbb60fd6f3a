"""Showing that no function has the derivative, sign and domain that an author states. Finding nothing shows nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import product

from .. import refuter, verifier
from ..notation import tree as t
from ..notation.expr import Expr, lift
from ..notation.functions import ATAN, SIGN, Function
from ..notation.scope import substitute
from ..notation.traversal import free_symbols, walk
from ..verdict import Status

T, VALUE = t.Symbol("t"), t.Symbol("y")
End = tuple[Expr, int, Expr]  # that t is near it, the direction to it, and a rate whose integral up to it diverges


@lru_cache(maxsize=1 << 8)
def impossibility(function: Function) -> str:
    """Why there is no such function, or nothing if that cannot be shown."""
    if function.slope is None:
        return ""
    slope = _with_value(function.slope(T), function(T))
    inside = function.domain(T) if function.domain else t.TRUE
    numbers = [abs(node.value) for node in walk(inside & slope) if isinstance(node, t.Number) and node.value]
    scale = lift(100 * max([Fraction(1), *numbers, *(1 / n for n in numbers)]))  # beyond all that the formulas name
    points = [lift(point) for point in sorted({Fraction(0), *numbers, *(-number for number in numbers)})]
    beside = [(at, way, (way * (at - T) > 0) & (way * (at - T) < 1 / scale)) for at in points for way in (1, -1)]
    if VALUE not in free_symbols(slope) and (fault := _no_derivative(slope, inside, beside, scale)):
        return fault
    intervals: list[list[End]] = [[(way * T > scale, way, way / T) for way in (1, -1)]]
    if function.domain:
        ends = (*intervals[0], *((near, way, way / (point - T)) for point, way, near in beside))
        intervals = [[end] for end in ends if _holds(inside, end[0])]
    signs = ("positive", "negative") if function.sign == "nonzero" else (function.sign,)  # one on each interval
    values = [replace(VALUE, sign=sign) for sign in signs]  # type: ignore[arg-type]
    if any(all(any(_escapes(slope, end, value, scale) for end in own) for value in values) for own in intervals):
        return f"with that derivative it cannot stay {function.sign or 'defined'} on all its domain"
    return ""


def _no_derivative(slope: Expr, inside: Expr, beside: Sequence[tuple[Expr, int, Expr]], scale: Expr) -> str:
    """A derivative is defined throughout the domain and, by Darboux's theorem, has no jump there."""
    if undefined := refuter.hunt(t.Relation("=", slope, slope), (inside,)).undefined:
        return f"its derivative is undefined at {undefined}: leave that out with domain="
    has_cases = any(isinstance(node, t.Statement) or getattr(node, "function", None) == SIGN for node in walk(slope))
    for (point, _, near), sign in product(beside if has_cases else (), (1, -1)):
        gap = slope - substitute(slope, {T: point})
        if _holds(substitute(inside, {T: point}) & inside & (sign * gap * scale > 1), near):
            return f"its derivative jumps at {point}: leave that out with domain=, or use define"
    return ""


def _escapes(slope: Expr, end: End, value: t.Symbol, scale: Expr) -> bool:
    """Whether some quantity that is bounded above would grow without bound towards the end.

    The quantities are Lyapunov functions of the value y. With the slope s, y/s and 1/s are the time that is left until
    a power law or an exponential blows up.
    """
    (near, way, divergent), slope = end, substitute(slope, {VALUE: value})
    blow_ups = [value / slope, 1 / slope] if free_symbols(slope) == (value,) else []
    for size, sign in product((value, ATAN(value), value**2, *blow_ups), (1, -1)):
        rate = sign * t.Derivative(size, value) * slope * way
        bounded, given = sign * size <= 2, (near, t.Relation("=", slope, slope))
        status = verifier.judge(bounded & (rate * scale >= divergent), given).status
        if status == Status.TESTED:  # a constant floor is often easier to prove
            status = verifier.judge(bounded & (rate * scale >= 1) & (divergent <= 1), given).status
        if status == Status.PROVED:
            return True
    return False


def _holds(claim: Expr, *given: Expr) -> bool:
    return verifier.judge(claim, given).status == Status.PROVED


def _with_value(node: Expr, use: Expr) -> Expr:
    if isinstance(node, t.Binder | t.Derivative):
        return node
    return VALUE if node == use else node.map(lambda part: _with_value(part, use))
