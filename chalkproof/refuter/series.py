"""Infinite sums: term by term where they converge fast, and otherwise by Levin's u-transform.

The transform gives divergent series a value too, so convergence is judged apart, from terms far out.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate, pairwise
from math import comb

from flint import arb

from .arithmetic import mul
from .limits import Divergent, lasting_sign
from .values import ZERO, Unsure, Value, components, integer, magnitude, rebuilt

Term = Callable[[Value], Value]
LENGTHS = (32, 64, 128, 256, 512)
ORDER = 20  # of the transform
FARTHEST = 2**36
TOLERANCE = 1e-10  # of the sum of the terms' magnitudes


def series(term: Term, head: int, careful: bool) -> Value:
    """The sum over 0, 1, 2…, of which the first `head` terms may follow no pattern."""
    if not _converges(term):
        if (direction := _divergence(term)) is not None:
            raise Divergent("a series", direction)
        raise Unsure("a series may diverge")
    terms: list[Value] = []
    for length in LENGTHS:
        terms += [term(integer(k)) for k in range(len(terms), head + length)]
        total = sum(terms[1:], terms[0])
        zero = mul(ZERO, total)  # gives each term the slopes that any of them has
        sums = list(map(_estimate, zip(*(components(item + zero) for item in terms), strict=True)))
        if all(item is not None for item in sums) and (not careful or _falls_steadily(term, len(terms))):
            return rebuilt(total, iter(sums))
    raise Unsure("a series converges too slowly to estimate")


def _size(term: Term, k: int) -> arb:
    """Of two neighbours, since every other term may be zero."""
    return magnitude(term(integer(k))).max(magnitude(term(integer(k + 1))))


def _alternates(term: Term) -> bool:
    columns = zip(*(components(term(integer(FARTHEST + k))) for k in range(6)), strict=False)
    return all(a * b < 0 or a == b == 0 for column in columns for a, b in pairwise(column))


def _converges(term: Term) -> bool:
    """Whether the terms fall faster than 1/k by a power of k, or by any power if their signs alternate."""
    ratio = 2**14
    near, far = _size(term, FARTHEST // ratio), _size(term, FARTHEST)
    return far.is_zero() or far * ratio < near / 2 or (far < near / 2 and _alternates(term))


def _divergence(term: Term) -> int | None:
    """The sign of the infinite sum, 0 if it swings for ever, or None if it may converge after all."""
    near, far = _size(term, FARTHEST // 2), _size(term, FARTHEST)
    if near == far and _alternates(term):
        return 0
    return (far > near / 3 and lasting_sign(lambda h: mul(1 / h, term(1 / h)))) or None


def _falls_steadily(term: Term, start: int) -> bool:
    """Whether no second hump lies beyond the terms that were summed."""
    sizes = [_size(term, start << k) for k in range((FARTHEST // start).bit_length())]
    return not any(later > earlier > 1e-300 or later > 1e-300 > earlier for earlier, later in pairwise(sizes))


def _estimate(terms: tuple[arb, ...]) -> arb | None:
    sums, tolerance = list(accumulate(terms)), TOLERANCE * sum(map(abs, terms), arb(0)).upper()
    if sum(map(abs, terms[-8:]), arb(0)).upper() * 1000 * len(terms) <= tolerance:
        return sums[-1] + arb(0, tolerance)
    best, *others = (_levin(terms, sums, len(terms) - back, ORDER - back) for back in (0, 3, 6))
    return best + arb(0, tolerance) if all(abs(best - other) * 10 < tolerance for other in others) else None


def _levin(terms: tuple[arb, ...], sums: list[arb], stop: int, order: int) -> arb:
    """From the `order` + 1 partial sums before `stop`. The remainder is modelled as k·aₖ times a series in 1/k."""
    top = bottom = arb(0)
    for j, k in enumerate(range(stop - order - 1, stop)):
        weight = (-1) ** j * comb(order, j) * (k + 1) ** (order - 2) / terms[k]
        top, bottom = top + weight * sums[k], bottom + weight
    return top / bottom
