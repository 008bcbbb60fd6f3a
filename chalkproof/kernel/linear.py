"""Bounds by Fourier–Motzkin elimination, with each monomial as an unknown. A sign that it excludes is impossible."""

from __future__ import annotations

from fractions import Fraction

from .factoring import primitive
from .terms import ANY, NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE, Monomial, Name, Poly
from .work import current

Row = tuple[Poly, bool]  # the polynomial is nonnegative or, with True, positive
MAX_ROWS = 120  # dropping rows only loses precision
_TARGET = Name("target").value
(_KEPT,) = _TARGET.terms


def possible_signs(poly: Poly, rows: list[Row], integer: bool) -> int:
    key, known = (poly, integer, *rows), current().table
    if key not in known:
        known[key] = _signs(_eliminated([(_TARGET - poly, False), (poly - _TARGET, False), *rows]), integer)
    return known[key]


def _eliminated(rows: list[Row]) -> list[Row]:
    while (unknown := _cheapest(rows)) is not None:
        above = [row for row in rows if row[0].terms.get(unknown, 0) > 0]
        below = [row for row in rows if row[0].terms.get(unknown, 0) < 0]
        rows = [row for row in rows if unknown not in row[0].terms]
        for a, a_strict in above:
            for b, b_strict in below[: MAX_ROWS // len(above)]:
                rows.append((primitive(a * -b.terms[unknown] + b * a.terms[unknown])[1], a_strict or b_strict))
        rows = rows[:MAX_ROWS]
    return rows


def _signs(rows: list[Row], integer: bool) -> int:
    signs = ANY
    for row, strict in rows:
        slope = row.terms.get(_KEPT, 0)
        if not slope:
            signs &= ANY if row.offset > 0 or (row.offset == 0 and not strict) else 0
            continue
        least = -Fraction(row.offset) / max(slope, -slope)  # of the target, or of its negation
        weak, strong = (NONNEGATIVE, POSITIVE) if slope > 0 else (NONPOSITIVE, NEGATIVE)
        if least > 0 or (least == 0 and strict):
            signs &= strong
        elif least == 0 or (integer and (least > -1 or (least == -1 and strict))):
            signs &= weak
    return signs


def rows_of(poly: Poly, signs: int, integer: bool) -> list[Row]:
    """What a set of signs says, as rows."""
    strict = not signs & NIL
    sides = [side for side, excluded in ((poly, NEGATIVE), (-poly, POSITIVE)) if not signs & excluded]
    return [(side - 1, False) if strict and integer else (side, strict) for side in sides]


def _cheapest(rows: list[Row]) -> Monomial | None:
    counts: dict[Monomial, list[int]] = {}
    for row, _ in rows:
        for monomial, weight in row.terms.items():
            if monomial and monomial != _KEPT:
                counts.setdefault(monomial, [0, 0])[weight > 0] += 1
    return min(counts, key=lambda monomial: counts[monomial][0] * counts[monomial][1], default=None)
