"""Limits by sampling ever closer. The error bound of a result is convincing, not certain."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise

from flint import arb, fmpq

from .values import FAILURES, Undefined, Unsure, Value, components, magnitude, precision, sign, widened

PRECISION = 1024
DEPTHS = (16, 32, 64, 128, 256, 512, 2**12, 2**24, 2**48, 2**60)  # a sample is about 2^-depth from the point
SETTLED = 1e-12
Sample = Callable[[arb], Value]


class Infinite(Unsure):
    """A limit is infinite, which only a whole side of a relation can be."""

    def __init__(self, direction: int) -> None:
        super().__init__("a limit is infinite")
        self.direction = direction


class Divergent(Undefined):
    """A series or an integral has no value. It tends to infinity in `direction`, unless that is 0."""

    def __init__(self, what: str, direction: int) -> None:
        super().__init__(f"it takes {what} that diverges")
        self.direction = direction


def limit(sample: Sample) -> Value:
    """Of the sample, as its positive argument tends to 0."""
    values, deepest = _approach(sample)
    steps = [later - earlier for earlier, later in pairwise(values)]
    if len(steps) >= 2:
        before, last = map(magnitude, steps[-2:])
        is_noise = all(item.contains(0) for item in components(steps[-1]))
        if last < SETTLED * (1 + magnitude(values[-1])) and (is_noise or last < before / 2):
            return widened(values[-1], 1000 * last + 1e-30)
    if len(steps) >= 3 and type(values[-1]) in (arb, fmpq) and _is_unbounded(sample, values[-4:], deepest):
        raise Infinite(sign(values[-1]))
    raise Unsure("a limit could not be estimated")


def common_limit(samples: list[Sample]) -> Value:
    """The limit along several ways of approach, which must agree."""
    values, directions = [], set()
    for sample in samples:
        try:
            values.append(limit(sample))
            directions.add(0)
        except Infinite as infinite:
            directions.add(infinite.direction)
    gaps = [value - values[0] for value in values[1:]]
    if len(directions) > 1 or not all(item.contains(0) for gap in gaps for item in components(gap)):
        raise Undefined("it takes a limit that depends on how the point is approached")
    if not values:
        raise Infinite(directions.pop())
    return values[0]


def at_infinity(function: Callable[[Value], Value]) -> Value:
    """Along the reals or, if it is defined only on whole numbers as (-1/2)ⁿ is, along the even and the odd ones."""

    def at_whole(parity: int, h: arb) -> Value:
        if h < 2**-70:
            raise Unsure("a whole number is too large")
        return function(2 * (1 / h).floor().fmpq() + parity)

    try:
        return limit(lambda h: function(1 / h))
    except Undefined:
        return common_limit([partial(at_whole, parity) for parity in (0, 1)])


def lasting_sign(sample: Sample) -> int:
    """The sign of the limit, finite or not; 0 if it is zero or unknown."""
    try:
        with precision(PRECISION):
            value = limit(sample)
        return sign(value) if type(value) is arb else 0
    except Infinite as infinite:
        return infinite.direction
    except FAILURES:
        return 0


def step(depth: int, stretch: float = 0) -> arb:
    """No round number, so that a periodic function does not look constant."""
    return ((arb(2).sqrt() + stretch) * arb((1, -depth))).mid()


def _approach(sample: Sample) -> tuple[list[Value], int]:
    """The samples down to the depth at which rounding spoils them, and the depth of the last."""
    values: list[Value] = []
    undefined: list[Undefined] = []
    deepest = 0
    for depth in DEPTHS:
        try:
            value = sample(step(depth))
        except Divergent:  # this close to the edge of convergence, that cannot be told
            continue
        except Undefined as error:
            values, undefined = [], [*undefined, error]
            continue
        except FAILURES:
            continue
        if all(item.rad() < 1e-20 * (1 + abs(item.mid())) for item in components(value)):
            values, deepest, undefined = [*values, value], depth, []
    if len(undefined) >= 3:
        raise undefined[-1]
    return values, deepest


def _is_unbounded(sample: Sample, values: list[Value], deepest: int) -> bool:
    """Whether they grow by steps that do not shrink, to a size or a depth that no finite limit explains."""
    side = 1 if values[-1] > 0 else -1
    steps = [side * (later - earlier) for earlier, later in pairwise(values)]
    if not all(0 < earlier < later * fmpq(11, 10) for earlier, later in pairwise(steps)):
        return False
    if abs(values[-1]) > 10**30 or (deepest >= 2**48 and abs(values[-1]) > 10):
        with suppress(*FAILURES):  # close together, an oscillation shows
            near = [side * sample(step(128, k / 7)) for k in range(16)]
            return all(closer > farther for closer, farther in pairwise(near))
    return False
