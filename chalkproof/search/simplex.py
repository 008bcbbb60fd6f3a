"""Nonnegative solutions of a linear system, by the first phase of the simplex method, in exact arithmetic."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq

from ..core.terms import Rational
from ..core.work import spend

Vector = Mapping[Any, Rational]
_RIGHT = -1  # the key of a row's right-hand side


def nonnegative_combination(columns: Sequence[Vector], target: Vector) -> dict[int, Fraction] | None:
    """Positive weights, by position, under which the columns add up to the target."""
    table: dict[Hashable, dict[int, fmpq]] = {}
    for position, vector in (*enumerate(columns), (_RIGHT, target)):
        for key, value in vector.items():
            side = -1 if target.get(key, 0) < 0 else 1
            table.setdefault(key, {})[position] = fmpq(value.numerator * side, value.denominator)
    rows = list(table.values())
    basis = [len(columns) + at for at in range(len(rows))]
    shortfall: dict[int, fmpq] = {}
    for row in rows:
        _subtract(shortfall, row, fmpq(-1))
    while _RIGHT in shortfall:
        entering = min((at for at, gain in shortfall.items() if gain > 0 and at != _RIGHT), default=None)
        if entering is None:
            return None
        touched = [at for at, row in enumerate(rows) if entering in row]
        at = min(
            (at for at in touched if rows[at][entering] > 0),
            key=lambda at: (rows[at].get(_RIGHT, 0) / rows[at][entering], basis[at]),
        )
        pivot = rows[at][entering]
        rows[at], basis[at] = {key: value / pivot for key, value in rows[at].items()}, entering
        spend(1 + len(touched) * len(rows[at]) // 8)
        for row in (shortfall, *(rows[other] for other in touched if other != at)):
            _subtract(row, rows[at], row[entering])
    values = {at: row[_RIGHT] for at, row in zip(basis, rows, strict=True) if _RIGHT in row}
    return {at: Fraction(int(value.p), int(value.q)) for at, value in values.items()}


def _subtract(row: dict[int, fmpq], other: dict[int, fmpq], weight: fmpq) -> None:
    for key, value in other.items():
        if new := row.get(key, 0) - weight * value:
            row[key] = new
        else:
            del row[key]
