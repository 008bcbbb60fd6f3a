"""Bounds by Fourier–Motzkin elimination, with each monomial as an unknown. The core checks the multipliers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from math import gcd, lcm
from typing import Any, NamedTuple

from ..core import arithmetic, logic, signs
from ..core.context import Context
from ..core.factoring import primitive
from ..core.formulas import Literal
from ..core.masks import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE
from ..core.terms import Poly, Rational
from ..core.theorem import Theorem
from ..core.work import spend

MAX_ROWS = 120  # dropping rows only loses precision
TARGET = "target"


class Premise(NamedTuple):
    """The row is `side` times the theorem's polynomial, less 1 if it is `rounded`, over `scale`."""

    theorem: Theorem
    side: int
    rounded: bool
    scale: Rational


# Integer coefficients of something nonnegative or, with True, positive. It comes from a premise; or from two rows,
# each with its weight, and a divisor; or from the definition of the target, which is None.
Row = tuple[dict[Any, Any], bool, Any]


def rows_of(context: Context, theorem: Theorem) -> list[Row]:
    literal, rows = theorem.literal, []
    strict = not literal.signs & NIL
    rounded = strict and signs.is_integer(context, literal.poly)
    for side in (side for side, excluded in ((1, NEGATIVE), (-1, POSITIVE)) if not literal.signs & excluded):
        scale, row = primitive(literal.poly * side - 1 if rounded else literal.poly * side)
        rows.append((row.terms, strict and not rounded, Premise(theorem, side, rounded, scale)))
    return rows


def bounds(context: Context, poly: Poly, rows: list[Row], known: int) -> Iterator[Theorem]:
    """What the rows say of the polynomial's sign, beyond what is known."""
    scale, integer = lcm(*[weight.denominator for weight in poly.terms.values()]), signs.is_integer(context, poly)
    gap: dict[Any, int] = {monomial: int(weight * scale) for monomial, weight in poly.terms.items()}
    gap[TARGET] = -scale
    negated = {key: -weight for key, weight in gap.items()}
    for row in _eliminated([(gap, False, None), (negated, False, None), *rows]):
        slope, offset, strict = row[0].get(TARGET, 0), row[0].get((), 0), row[1]  # slope · target + offset ≥ 0
        weak, strong = (NONNEGATIVE, POSITIVE) if slope > 0 else (NONPOSITIVE, NEGATIVE)
        if not slope:
            if offset < 0 or (offset == 0 and strict):
                yield logic.tautology(context, Literal(poly, 0), arithmetic.linear(context, _terms(context, row, 1)))
                return
        elif offset <= 0:
            if known & ~(own := strong if offset or strict else weak):
                known &= own
                yield arithmetic.linear(context, _terms(context, row, 1), -offset)
        elif integer and offset < abs(slope) + strict and known & ~weak:
            known &= weak
            share = Fraction(1, abs(slope))
            above = arithmetic.linear(context, _terms(context, row, share), 1 - offset * share)
            yield arithmetic.rounding(context, above)


def _terms(context: Context, row: Row, weight: Rational) -> Iterator[tuple[Rational, Theorem]]:
    """The multiples of theorems that add up to a multiple of the row."""
    match row[2]:
        case Premise(theorem, side, True, scale):
            yield Fraction(weight) / scale, arithmetic.rounding(context, arithmetic.linear(context, [(side, theorem)]))
        case Premise(theorem, side, False, scale):
            yield Fraction(weight * side) / scale, theorem
        case (a, a_weight, b, b_weight, divisor):
            yield from _terms(context, a, Fraction(weight * a_weight) / divisor)
            yield from _terms(context, b, Fraction(weight * b_weight) / divisor)


def _eliminated(rows: list[Row]) -> list[Row]:
    while True:
        above = Counter([unknown for row in rows for unknown, weight in row[0].items() if weight > 0])
        below = Counter([unknown for row in rows for unknown, weight in row[0].items() if weight < 0])
        spend(len(rows))
        if one_sided := (above.keys() ^ below.keys()) - {(), TARGET}:
            rows = [row for row in rows if one_sided.isdisjoint(row[0])]
        elif unknowns := [unknown for unknown in above if unknown not in ((), TARGET)]:
            rows = _without(min(unknowns, key=lambda unknown: above[unknown] * below[unknown]), rows)
        else:
            return rows


def _without(unknown: Any, rows: list[Row]) -> list[Row]:
    above = [row for row in rows if row[0].get(unknown, 0) > 0]
    below = [row for row in rows if row[0].get(unknown, 0) < 0]
    rows = [row for row in rows if unknown not in row[0]]
    for first in above:
        for second in below[: MAX_ROWS // len(above)]:
            a, b = first[0], second[0]
            both = {key: b.get(key, 0) * a[unknown] - a.get(key, 0) * b[unknown] for key in a | b}
            common = gcd(*both.values()) or 1
            terms = {key: weight // common for key, weight in both.items() if weight}
            rows.append((terms, first[1] or second[1], (first, -b[unknown], second, a[unknown], common)))
    return rows[:MAX_ROWS]
