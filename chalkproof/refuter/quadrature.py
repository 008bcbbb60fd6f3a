"""Integrals over (0, 1), at whose ends the integrand may be singular.

`estimate` is quick, and can miss a narrow peak. `enclose` cannot: only a sliver at a singular end is estimated.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from math import factorial

from flint import arb, fmpq

from .arithmetic import mul
from .limits import DEPTHS, PRECISION, Divergent, lasting_sign, step
from .values import (
    FAILURES,
    ONE,
    UNKNOWN,
    ZERO,
    Jet,
    Kink,
    OpenBranch,
    Unsure,
    Value,
    coefficients,
    components,
    magnitude,
    precision,
    widened,
)

Curve = Callable[[Value], Value]
REACH = 10  # in half units of t, where a node is 10^-101 from the end
LEVELS, MAX_NODES = 12, 500
NEGLIGIBLE, SETTLED = 1e-13, 1e-8  # shares of the largest term, and of the integral of the magnitude
NODES = 5
TOLERANCE, FADED = 1e-10, 1e-14
SLIVER, NARROWEST = fmpq(1, 2**64), fmpq(1, 2**80)  # widths of a piece at an end, and elsewhere


def estimate(curve: Curve) -> Value:
    """By the tanh-sinh rule, whose step is halved until two results agree."""
    terms, spacing = _coarse_terms(curve), 0.5
    sizes = {time: magnitude(term) for time, term in terms.items()}
    ends = sizes[min(sizes)] + sizes[max(sizes)]
    total = sum(list(terms.values())[1:], terms[0])
    for level in range(LEVELS):
        floor = NEGLIGIBLE * max(sizes.values())
        times = [time for time, size in sizes.items() if size >= floor]
        low, high = max(min(times) - spacing, min(sizes)), min(max(times) + spacing, max(sizes))
        if len(sizes) + (count := round((high - low) / spacing)) > MAX_NODES:
            break
        before, spacing = total, spacing / 2
        for time in (low + (2 * k + 1) * spacing for k in range(count)):
            term = _term(curve, time)
            total, sizes[time] = total + term, magnitude(term)
        error = magnitude(total - before - before) + ends
        if level and error <= SETTLED * sum(sizes.values(), arb(0)):
            return mul(arb(spacing), widened(total, error + 1000 * floor))
    raise Unsure("an integral could not be estimated")


def _coarse_terms(curve: Curve) -> dict[float, Value]:
    """Outward from the middle, until they are negligible or cannot be computed."""
    terms = {0.0: _term(curve, 0)}
    largest = magnitude(terms[0])
    for side in (0.5, -0.5):
        with suppress(Unsure):
            for k in range(1, REACH + 1):
                terms[side * k] = term = _term(curve, side * k)
                largest = largest.max(size := magnitude(term))
                if k > 1 and size < NEGLIGIBLE * largest:
                    break
    return terms


def _term(curve: Curve, time: float) -> Value:
    share, weight = _node(time)
    term = mul(weight, curve(share))
    if not magnitude(term).is_finite():
        raise Unsure("an integrand could not be pinned down")
    return term


@lru_cache(maxsize=4096)
def _node(time: float) -> tuple[arb, arb]:
    with precision(PRECISION):
        t = arb(time) + fmpq(1, 97)  # off centre, so that no node is a plain number at which a formula is 0/0
        share = 1 / (1 + (-arb.pi() * t.sinh()).exp())
        return share.mid(), (arb.pi() * t.cosh() * share * (1 - share)).mid()


def check_ends(curve: Curve) -> None:
    """Raises `Divergent` if the integrand grows at least as fast as 1/h towards an end."""
    for end in (ZERO, ONE):
        if direction := lasting_sign(_mass_near(curve, end)):
            raise Divergent("an integral", direction)


def _mass_near(curve: Curve, end: fmpq) -> Curve:
    return lambda h: mul(h, curve(1 - h if end else h))


def enclose(curve: Curve, level: int, tail: fmpq = ZERO) -> Value:
    """By Gauss–Legendre on ever smaller pieces, each with an enclosure of its error term.

    Below `tail`, balls may be too wide for the integrand, as for a ratio of two Gaussians. There, samples will do.
    """
    total, pieces = ZERO, deque([(ZERO, ONE)])
    while pieces:
        start, width = pieces.popleft()
        if (part := piece(curve, start, width, level, sampled=0 < start <= tail - width)) is not None:
            total = total + part
        elif width == SLIVER and (start == 0 or start + width == 1):
            total = total + _sliver(curve, ONE if start else ZERO)
        elif width > NARROWEST:
            pieces += [(start + width / 2, width / 2), (start, width / 2)]
        else:
            raise Unsure("an integrand may have a pole or a jump inside the range")
    return total


def piece(curve: Curve, start: fmpq, width: fmpq, level: int, sampled: bool = False) -> Value | None:
    """None if it has to be split."""
    span, order = arb(start).union(start + width), 2 * NODES
    try:
        rough = mul(width, curve(span))
    except OpenBranch:
        return None
    except (Unsure, Kink):
        rough = UNKNOWN
    if _radius(rough) < TOLERANCE:
        return rough
    try:
        if not _radius(rough).is_finite():
            return _faded(curve, [arb(start + width * k / 8) for k in range(8, -1, -1)]) if sampled else None
        terms = coefficients(curve(Jet(level, [span, ONE, *[ZERO] * (order - 1)])), level, order + 1)
    except (Unsure, Kink):
        return None
    error = mul(fmpq(factorial(NODES) ** 4, (order + 1) * factorial(order) ** 2) * width ** (order + 1), terms[order])
    if not _radius(error) < TOLERANCE * (1 + components(rough)[0].abs_lower()):
        return None
    return sum((mul(weight * width / 2, curve(start + (1 + node) * width / 2)) for node, weight in _legendre()), error)


def _radius(value: Value) -> arb:
    """Of a jet, only the value and the slope count, since it may be the error term of an outer integral."""
    if type(value) is Jet:
        return sum(map(_radius, value.terms[:2]), arb(0))
    return sum((item.rad() if item.is_finite() else arb("inf") for item in components(value)), arb(0))


def _faded(curve: Curve, shares: list[arb]) -> Value | None:
    """Next to nothing, if the mass is tiny at the first share and never rises."""
    first = mul(shares[0], curve(shares[0]))
    if magnitude(first) < FADED and not _rises([first, *(mul(share, curve(share)) for share in shares[1:])]):
        return widened(mul(ZERO, first), arb(100 * FADED))
    return None


def _rises(values: list[Value]) -> bool:
    sizes = [sum(map(abs, components(value)), arb(0)) for value in values]
    return any(later > earlier or not later.is_finite() for earlier, later in pairwise(sizes))


def _sliver(curve: Curve, end: fmpq) -> Value:
    """The narrowest piece at an end, towards which the mass must fall."""
    mass, masses = _mass_near(curve, end), []
    with precision(PRECISION):
        for depth in (64, 66, 72, 80, 96, *DEPTHS[3:7]):
            with suppress(*FAILURES):
                if magnitude(value := mass(step(depth))).is_finite():
                    masses.append(value)
        if len(masses) < 5 or _rises(masses):
            raise Unsure("an integrand has mass too far out to estimate")
        if magnitude(masses[0]) < FADED and magnitude(masses[4]) <= magnitude(masses[0]) / 100:
            return widened(mul(ZERO, masses[0]), arb(100 * FADED))
        return estimate(lambda share: mul(SLIVER, curve(abs(end - SLIVER * share))))


@lru_cache(maxsize=1)
def _legendre() -> list[tuple[arb, arb]]:
    with precision(192):  # whatever the first caller's is
        return [arb.legendre_p_root(NODES, k, weight=True) for k in range(NODES)]
