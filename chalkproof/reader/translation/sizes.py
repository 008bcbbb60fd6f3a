"""Works out the sizes that a document leaves unsaid, from how its terms are added, multiplied and indexed.

Whenever something is learnt, the step is translated again from its start. So the notation is always built with the
sizes as they stand, and `notation.shapes` stays the only account of how shapes combine.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ...notation import tree as t
from ...notation.expr import Expr
from ...notation.shapes import SCALAR, Shape, ShapeError, describe, linear, product_shape, shape, size
from ...notation.traversal import walk

Range = tuple[Expr, Expr]


class Learnt(Exception):
    """Translate again."""


class Misfit(ShapeError):
    """Shapes that do not fit however the text is meant: no broadcasting or loose transposing explains them."""


def is_scalar(term: Expr) -> bool:
    return shape(term) == SCALAR


def is_column(term: Expr) -> bool:
    return shape(term)[1] == t.ONE and not is_scalar(term)


def is_row(term: Expr) -> bool:
    return shape(term)[0] == t.ONE and not is_scalar(term)


def can_be_size(term: Expr) -> bool:
    """A sum, which may be empty, cannot."""
    return is_scalar(term) and not any(isinstance(part, t.Binder) for part in walk(term))


def excess(first: Expr, second: Expr) -> Fraction | None:
    """How much larger the first size is, if that is a constant."""
    difference = {} if first == second else linear(first - second)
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

    def match(self, action: str, first: Expr, second: Expr) -> None:
        left, right = shape(first), shape(second)
        if not (self.equate(left[0], right[0]) and self.equate(left[1], right[1])):
            is_loose = SCALAR in (left, right) or (t.ONE in left + right and (action == "add" or left == right[::-1]))
            raise (ShapeError if is_loose else Misfit)(f"cannot {action} {describe(left)} and {describe(right)}")

    def squared(self, term: Expr) -> Expr:
        self.equate(*shape(term))
        return term

    def multiply(self, factors: Sequence[Expr]) -> Expr:
        done: list[Expr] = []
        so_far, position = SCALAR, 0
        while position < len(factors):
            factor, position = factors[position], position + 1
            if is_row(factor) and so_far[1] != t.ONE:  # as in A xᵀy, where a scalar stands unbracketed
                end = next((end for end in range(position, len(factors)) if is_column(factors[end])), None)
                if end is not None:
                    factor, position = self.multiply([factor, *factors[position : end + 1]]), end + 1
            own = shape(factor)
            if SCALAR not in (so_far, own) and not self.equate(so_far[1], own[0]):
                error = ShapeError if so_far == own and t.ONE in own else Misfit
                raise error(f"cannot multiply {describe(so_far)} by {describe(own)}")
            so_far = product_shape(so_far, own)
            done.append(factor)
        return done[0] if len(done) == 1 else t.Mul(tuple(done))

    def dot(self, left: Expr, right: Expr) -> Expr:
        """A product written with a dot, which between two vectors is the inner product."""
        if is_column(left) and is_column(right):
            left = t.Transpose(left)
        elif is_row(left) and is_row(right):
            right = t.Transpose(right)
        return self.multiply([*(left.factors if isinstance(left, t.Mul) else [left]), right])

    def start(self, side: Expr) -> int:
        return 0 if side in self._from_zero else 1

    def range_of(self, side: Expr) -> Range:
        return (t.ZERO, size(side - 1)) if side in self._from_zero else (t.ONE, side)

    def offer(self, side: Expr, lower: Expr, upper: Expr) -> None:
        """Note that an index runs over this range along a side. The widest range becomes its size."""
        known_lower, known_upper = self._offers.get(side, (t.ONE, upper))
        is_general = isinstance(known_upper, t.Number) and not isinstance(upper, t.Number)
        is_wider = is_general or (excess(upper, known_upper) or 0) > 0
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
