"""Bounds by Fourier–Motzkin elimination, with each monomial as an unknown. A sign that it excludes is impossible."""

from __future__ import annotations

from collections import Counter
from math import gcd, lcm
from typing import Any

from ..core.factoring import primitive
from ..core.masks import ANY, NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE
from ..core.terms import Poly
from ..core.work import spend

Row = tuple[dict[Any, Any], bool]  # with integer coefficients: nonnegative or, with True, positive
MAX_ROWS = 120  # dropping rows only loses precision
TARGET = "target"


def possible_signs(poly: Poly, rows: list[Row], integer: bool) -> int:
    """Of the polynomial, where the rows hold. `integer` says that it takes whole values."""
    scale = lcm(*[weight.denominator for weight in poly.terms.values()])
    gap: dict[Any, int] = {monomial: int(weight * scale) for monomial, weight in poly.terms.items()}
    gap[TARGET] = -scale
    return _signs(_eliminated([(gap, False), (_negated(gap), False), *rows]), integer)


def rows_of(poly: Poly, signs: int, integer: bool) -> list[Row]:
    """What a set of signs says, as rows."""
    strict = not signs & NIL
    sides = [side for side, excluded in ((poly, NEGATIVE), (-poly, POSITIVE)) if not signs & excluded]
    return [
        (primitive(side - 1)[1].terms, False) if strict and integer else (primitive(side)[1].terms, strict)
        for side in sides
    ]


def _eliminated(rows: list[Row]) -> list[Row]:
    while True:
        above = Counter([unknown for row, _ in rows for unknown, weight in row.items() if weight > 0])
        below = Counter([unknown for row, _ in rows for unknown, weight in row.items() if weight < 0])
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
    for a, a_strict in above:
        for b, b_strict in below[: MAX_ROWS // len(above)]:
            both = {key: b.get(key, 0) * a[unknown] - a.get(key, 0) * b[unknown] for key in a | b}
            common = gcd(*both.values())
            rows.append(({key: weight // common for key, weight in both.items() if weight}, a_strict or b_strict))
    return rows[:MAX_ROWS]


def _negated(row: dict[Any, Any]) -> dict[Any, Any]:
    return {key: -weight for key, weight in row.items()}


def _signs(rows: list[Row], integer: bool) -> int:
    """From rows that say slope · target + offset ≥ 0."""
    signs = ANY
    for row, strict in rows:
        slope, offset = row.get(TARGET, 0), row.get((), 0)
        weak, strong = (NONNEGATIVE, POSITIVE) if slope > 0 else (NONPOSITIVE, NEGATIVE)
        if offset < 0 or (offset == 0 and strict):
            signs &= strong if slope else 0
        elif slope and (offset == 0 or (integer and offset < abs(slope) + strict)):
            signs &= weak
    return signs
