"""Values that cannot be fooled by rounding.

A value is an exact rational, a ball that holds one real number, a matrix of either, or a `Jet` of those.
A 1 by 1 matrix is always a scalar. A sign or a comparison is certain, or else left open.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from operator import eq, ge, gt, le, lt, ne
from threading import RLock
from typing import Any

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

Value = Any
ZERO, ONE = fmpq(0), fmpq(1)
UNKNOWN = arb("nan")  # some real number: no comparison with it succeeds
INFINITY = arb("inf")  # only ever a whole side of a relation, or an end of a range
MATRICES = (fmpq_mat, arb_mat)
MAX_BITS = 2000  # a rational that grows past this becomes a ball
FLINT = RLock()  # its precision is one setting for all threads


class Undefined(Exception):
    """The expression certainly has no value here."""


class Unsure(Exception):
    """Nothing certain can be said at this point."""


class OpenBranch(Unsure):
    """A ball may lie in either of two branches."""


class Kink(Exception):
    """A branch is chosen exactly where a derivative is taken, so its two sides must be taken separately."""

    def __init__(self, level: int) -> None:
        self.level = level


# What a try at one point may end in. Flint raises the last two for a singular system, and for shapes that differ.
FAILURES = (Undefined, Unsure, Kink, OverflowError, ZeroDivisionError, ValueError)


class Jet:
    """The first Taylor coefficients in a step h, which is positive if `one_sided`.

    The coefficients may be jets of a lower `level`, which belong to the derivatives further out.
    """

    __slots__ = ("level", "one_sided", "terms")

    def __init__(self, level: int, terms: list[Value], one_sided: bool = False) -> None:
        self.level, self.terms, self.one_sided = level, terms, one_sided

    def like(self, terms: list[Value]) -> Jet:
        return Jet(self.level, terms, self.one_sided)

    def __add__(self, other: Value) -> Jet:
        if type(other) is not Jet or other.level < self.level:
            return self.like([self.terms[0] + other, *self.terms[1:]])
        if other.level > self.level:
            return other + self
        return self.like([a + b for a, b in zip(self.terms, other.terms, strict=False)])

    __radd__ = __add__

    def __sub__(self, other: Value) -> Jet:
        return self + -other

    def __rsub__(self, other: Value) -> Jet:
        return -self + other

    def __neg__(self) -> Jet:
        return self.like([-term for term in self.terms])


class Tail(arb):
    """Any integer from `start` onwards, in a `direction` of 1 or -1. Unless shifted or scaled, it is `UNKNOWN`."""

    def __init__(self, start: int, direction: int) -> None:
        super().__init__("nan")
        self.start, self.direction = start, direction

    def __add__(self, other: Value) -> Value:
        if type(other) is fmpq and other.q == 1:
            return Tail(self.start + int(other), self.direction)
        return UNKNOWN + other

    def __mul__(self, other: Value) -> Value:
        if type(other) is fmpq and other.q == 1 and other:
            return Tail(self.start * int(other), self.direction * sign(other))
        return UNKNOWN * other

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __neg__(self) -> Tail:  # type: ignore[override]
        return Tail(-self.start, -self.direction)


SCALARS = frozenset((fmpq, arb, Tail))


@contextmanager
def precision(bits: int) -> Iterator[None]:
    with FLINT, ctx.workprec(bits):
        yield


@lru_cache(maxsize=4096)
def integer(number: int) -> fmpq:
    """One object for each small integer, so that results can be remembered by the identity of their inputs."""
    return fmpq(number)


def rational(number: Fraction) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def whole(value: Value) -> int:
    if type(value) is not fmpq or value.q != 1:
        raise Unsure("an index or a bound is not a plain integer")
    return int(value.p)


def index(value: Value) -> int | Tail:
    return value if type(value) is Tail else whole(value)


def centre(value: Value) -> Value:
    """The value at the point itself, without its slopes."""
    while type(value) is Jet:
        value = value.terms[0]
    return value


def approximate(value: Value) -> float:
    return float(arb(value))


def plainest(number: Value, denominator: int = 1000, digits: int = 17) -> fmpq:
    """A nearby fraction."""
    return rational(Fraction(f"{approximate(number):.{digits}g}").limit_denominator(denominator))


def is_zero(value: Value) -> bool:
    return value.is_zero() if type(value) is arb else type(value) is fmpq and not value


def infinite_sign(value: Value) -> int:
    """1 for `INFINITY`, -1 for its negation, and otherwise 0."""
    return 0 if type(value) is not arb or value.is_finite() else (value == INFINITY) - (value == -INFINITY)


def sign(value: Value) -> int:
    """Of a scalar. For a jet, the sign that it keeps for all small steps."""
    if type(value) is Jet:
        for term in value.terms:
            if found := sign(term):
                return found
            if not value.one_sided:
                raise Kink(value.level)
    elif type(value) is Tail:
        if value.start * value.direction > 0:
            return value.direction
    elif value > 0:
        return 1
    elif value < 0:
        return -1
    elif value == 0:
        return 0
    raise Unsure("a sign could not be settled")


def tame(value: Value) -> Value:
    """The value, as a ball if its digits have got out of hand."""
    kind = type(value)
    if kind is fmpq:
        return arb(value) if value.height_bits() > MAX_BITS else value
    if kind is fmpq_mat:
        return arb_mat(value) if max(map(fmpq.height_bits, value.entries())) > MAX_BITS else value
    return value.like([tame(term) for term in value.terms]) if kind is Jet else value


def exact_if_possible(ball: arb) -> Value:
    return ball.fmpq() if ball.is_exact() and (ball.is_zero() or 1e-100 < abs(ball) < 1e100) else ball


def dimensions(value: Value) -> tuple[int, int]:
    while type(value) is Jet:
        value = value.terms[0]
    return (value.nrows(), value.ncols()) if type(value) in MATRICES else (1, 1)


def entries(value: Value) -> list[Value]:
    """Row by row."""
    if type(value) is Jet:
        return [value.like(list(terms)) for terms in zip(*map(entries, value.terms), strict=True)]
    return value.entries() if type(value) in MATRICES else [value]


def table(value: Value, convert: Callable[[Value], Any]) -> list[list[Any]]:
    """The rows, with each entry converted."""
    rows, columns = dimensions(value)
    return [[convert(entry(value, r, c)) for c in range(columns)] for r in range(rows)]


def entry(value: Value, row: int, column: int) -> Value:
    if type(value) is Jet:
        return value.like([entry(term, row, column) for term in value.terms])
    return value[row, column] if type(value) in MATRICES else value


def matrix(rows: int, columns: int, items: Sequence[Value]) -> Value:
    if len(items) == 1:
        return items[0]
    kinds = set(map(type, items))
    if Jet not in kinds:
        return fmpq_mat(rows, columns, items) if kinds == {fmpq} else arb_mat(rows, columns, items)
    top = max((item for item in items if type(item) is Jet), key=lambda jet: jet.level)
    series = [coefficients(item, top.level, len(top.terms)) for item in items]
    return top.like([matrix(rows, columns, terms) for terms in zip(*series, strict=False)])


def components(value: Value) -> list[arb]:
    """Every number in it, as a ball: its entries, and then those of its slopes."""
    if type(value) is Jet:
        return [item for term in value.terms for item in components(term)]
    return [value] if type(value) is arb else list(map(arb, entries(value)))


def rebuilt(model: Value, items: Iterator[Value]) -> Value:
    """A value of the model's form, with these components."""
    if type(model) is Jet:
        return model.like([rebuilt(term, items) for term in model.terms])
    return matrix(*dimensions(model), [next(items) for _ in entries(model)])


def magnitude(value: Value) -> arb:
    """An upper bound on every component."""
    return value.abs_upper() if type(value) is arb else sum(map(abs, components(value)), arb(0)).upper()


def widened(value: Value, error: arb) -> Value:
    return rebuilt(value, (item + arb(0, error.upper()) for item in components(value)))


def unit(rows: int, columns: int, place: int | None) -> Value:
    """Zeros, but for a 1 at one place."""
    return matrix(rows, columns, [ONE if k == place else ZERO for k in range(rows * columns)])


def zeros(rows: int, columns: int) -> Value:
    return unit(rows, columns, None)


def coefficients(value: Value, level: int, length: int) -> list[Value]:
    """The Taylor coefficients at a level on which the value may or may not depend."""
    if type(value) is Jet and value.level == level:
        return value.terms
    return [value, *[zeros(*dimensions(value))] * (length - 1)]


def differences(left: Value, right: Value) -> list[Value]:
    """Entry by entry, where a literal 0 fits any shape."""
    if is_zero(right):
        return entries(left)
    return entries(-right if is_zero(left) else left - right)


def compare(op: str, left: Value, right: Value) -> bool | None:
    """Whether the relation holds of every entry (for !=, of some entry), or None if the balls overlap."""
    if type(left) is type(right) is fmpq:
        return _EXACT[op](left, right)
    if infinite_sign(left) and infinite_sign(right):
        return _EXACT[op](infinite_sign(left), infinite_sign(right))
    allowed, overlap = _SIGNS["=" if op == "!=" else op], False
    for gap in differences(left, right):
        try:
            if sign(gap) not in allowed:
                return op == "!="
        except Unsure:
            overlap = True
    return None if overlap else op != "!="


def settled(truth: bool | None) -> bool:
    if truth is None:
        raise Unsure("a condition could not be settled")
    return truth


_EXACT = {"=": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_SIGNS = {"=": (0,), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
