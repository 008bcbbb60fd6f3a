"""Works out the sizes that a document leaves unsaid.

Whenever something is learnt, the step is translated again from its start. So the notation is always built with the
sizes as they stand, and `notation.shapes` stays the only account of how shapes combine.
"""

from __future__ import annotations

from fractions import Fraction

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.shapes import SCALAR, Shape, ShapeError, linear, size

Range = tuple[Expr, Expr]


class Learnt(Exception):
    """Translate again."""


class Misfit(ShapeError):
    """Shapes that do not fit however the text is meant: no broadcasting or loose transposing explains them."""


def number(value: int) -> Expr:
    return t.Number(Fraction(value))


def excess(first: Expr, second: Expr) -> Fraction | None:
    """How much larger the first size is, if that is a constant."""
    difference = linear(first - second)
    return difference.get(t.ONE, Fraction(0)) if set(difference) <= {t.ONE} else None


class Sizes:
    def __init__(self) -> None:
        self._values: dict[Expr, Expr | None] = {}
        self._from_zero: set[Expr] = set()
        self._arrays: set[Shape] = set()
        self._offers: dict[Expr, Range] = {}

    def unknown(self, name: str) -> Expr:
        """The size of this name, as far as it is known."""
        symbol = t.Symbol(name, integer=True, sign="positive")
        self._values.setdefault(symbol, None)
        return self._resolved(symbol)

    def is_unknown(self, side: Expr) -> bool:
        return side in self._values

    def array(self, rows: Expr, columns: Expr) -> Shape:
        """A shape that may not shrink to a scalar, for which much would hold that fails for matrices."""
        if (rows, columns) == SCALAR:
            raise ShapeError("a vector or matrix stands where a scalar is needed")
        self._arrays.add((rows, columns))
        return rows, columns

    def equate(self, first: Expr, second: Expr) -> bool:
        """Whether the sizes are equal. If they can be made so, that is learnt."""
        for unknown, value in ((second, first), (first, second)) if first != second else ():
            if self.is_unknown(unknown) and not (value == t.ONE and self._would_vanish(unknown)):
                self._values[unknown] = value
                raise Learnt
        return first == second

    def start(self, side: Expr) -> int:
        return 0 if side in self._from_zero else 1

    def range_of(self, side: Expr) -> Range:
        return (t.ZERO, size(side - 1)) if side in self._from_zero else (t.ONE, side)

    def offer(self, side: Expr, lower: Expr, upper: Expr) -> None:
        """Note that an index runs over this range along a side. The widest range becomes its size."""
        known_lower, known_upper = self._offers.get(side, (t.ONE, upper))
        is_wider = (excess(upper, known_upper) or 0) > 0 or isinstance(known_upper, t.Number) > isinstance(
            upper, t.Number
        )
        self._offers[side] = t.ZERO if t.ZERO in (lower, known_lower) else t.ONE, upper if is_wider else known_upper

    def settle(self) -> None:
        offers, self._offers = self._offers, {}
        for side, (lower, upper) in offers.items():
            length = size(upper - lower + 1)
            if lower == t.ZERO and length not in self._from_zero and (self.is_unknown(side) or side == length):
                self._from_zero.add(length)
                self.equate(side, length)
                raise Learnt
            self.equate(side, length)

    def _resolved(self, side: Expr) -> Expr:
        while (value := self._values.get(side)) is not None:
            side = value
        return side

    def _would_vanish(self, unknown: Expr) -> bool:
        return any({self._resolved(side) for side in shape} <= {unknown, t.ONE} for shape in self._arrays)
