"""A running error bound: how far from the truth floats may land if they follow a formula as it is written."""

from __future__ import annotations

from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import ABS
from ..notation.traversal import free_symbols, walk
from .compiler import Run, Scope
from .machine import Machine
from .values import Value

PRECISION = 53  # of a float, and the precision at which to run the machine
ULP = arb(1, 2.0**-52)
HUGE, MINUTE = arb(1e300), arb(1e-300)
EXACT_BITS = 32


class RoundingMachine(Machine):
    """Reads the `exact` machine's point. A rational that a float cannot hold becomes a ball, so that radii carry
    both the conditioning of the formula and the rounding of each of its operations."""

    def __init__(self, exact: Machine) -> None:
        super().__init__(largest_side=exact.largest_side)
        self.exact, self.read = exact, self._read
        self.out_of_range = False  # whether the value of some function would overflow or underflow
        self.guessed = False  # whether two balls were taken to be one number, which exact values must confirm
        self._inputs: dict[int, tuple[Value, Value]] = {}

    def enclose(self, expr: Expr, steps: int) -> Value:
        self.limit, self._inputs = self.steps + steps, {}
        self.out_of_range = self.guessed = False
        return self.peek(expr, {})

    def _read(self, slot: int, indices: tuple[Any, ...]) -> Value:
        value = self.exact.read(self.exact.slot(self.symbols[slot]), indices)
        if id(value) not in self._inputs:
            self._inputs[id(value)] = _rounded(value), value  # kept, so that its identity is not reused
        return self._inputs[id(value)][0]

    def _build(self, expr: Expr) -> Run:
        run = super()._build(expr)
        if isinstance(expr, t.Relation):
            return self._relation(expr, run)
        if isinstance(expr, t.Apply):
            return lambda scope: self._watched(run(scope))
        if isinstance(expr, t.Number | t.Div | t.Inverse | t.Pow):
            return lambda scope: _rounded(run(scope))
        return run

    def _watched(self, value: Value) -> Value:
        if type(value) is arb and not MINUTE < abs(value.mid()) < HUGE:
            self.out_of_range = True
        return value

    def _relation(self, relation: t.Relation, in_balls: Run) -> Run:
        """Balls that overlap leave a comparison open, but for two cases in which floats decide it rightly.

        Rounding keeps order, so z ≥ 0.1 holds at z = 0.1. And a number equals itself, as the largest score does.
        """
        slots = {self.slot(symbol): self.exact.slot(symbol) for symbol in free_symbols(relation)}
        is_stored = all(map(_takes_no_arithmetic, relation.children))
        sides = [self.compile(side).run for side in relation.children]

        def run(scope: Scope) -> bool | None:
            if (truth := in_balls(scope)) is not None:
                return truth
            bound = {other: scope[slot] for slot, other in slots.items() if slot in scope}
            if is_stored and all(type(value) is fmpq for value in bound.values()):
                return self.exact.peek(relation, bound)
            left, right = (side(scope) for side in sides)
            if type(left) is type(right) is arb and left.mid() == right.mid() and left.rad() == right.rad():
                self.guessed = True
                return relation.op in ("=", "<=", ">=")
            return None

        return run


def _takes_no_arithmetic(expr: Expr) -> bool:
    plain = t.Symbol | t.Indexed | t.Entry | t.Number | t.Neg
    return not free_symbols(expr) or all(
        isinstance(node, plain) or (isinstance(node, t.Apply) and node.function is ABS) for node in walk(expr)
    )


def _rounded(value: Value) -> Value:
    if type(value) is fmpq:
        return value if _is_float(value) else arb(value) * ULP
    if type(value) is fmpq_mat:
        return value if all(map(_is_float, value.entries())) else arb_mat(value) * ULP
    return value


def _is_float(number: fmpq) -> bool:
    """With bits to spare, for the sums and products that follow."""
    return number.height_bits() <= EXACT_BITS and int(number.q).bit_count() == 1
