"""Ordinary numbers in and out, for tying formulas to numpy code and for drawing them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import isfinite
from numbers import Rational, Real
from typing import Any

from flint import arb, ctx

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, Unsupported
from ..notation.shapes import SCALAR, check, shape
from .cases import Case
from .compiler import OutOfSteps
from .draws import GENERIC
from .machine import Machine
from .trial import Problem, Scenario, Trial
from .values import FAILURES, Undefined, Value, approximate, dimensions, entries, matrix, rational, table

EVALUATION_STEPS = 20_000_000
SAMPLING_STEPS = 5_000_000
SAMPLING_TRIES = 40
LARGEST_SIDE = 2000


class EvaluationError(Exception):
    """An expression has no value at the numbers given, or none could be found."""


class SamplingError(Exception):
    """No values were found that meet the givens."""


def evaluate(expr: Expr, values: Mapping[t.Symbol, Any]) -> Any:
    """A float, the rows of a matrix, or for a statement a bool.

    A family is a mapping from indices, or a sequence that starts at index 1. Sizes may be left to the arrays.
    """
    try:
        check(expr) if isinstance(expr, t.Statement) else shape(expr)
        machine = _machine(expr)
        machine.read, machine.limit = _Given(machine, values).read, machine.steps + EVALUATION_STEPS
        for precision in (128, 1024, 8192):
            with ctx.workprec(precision):
                if (result := _rounded(machine, expr, last=precision == 8192)) is not None:
                    return result
    except Undefined as error:
        raise EvaluationError(f"the expression is undefined here: {error}") from None
    except (OutOfSteps, RecursionError):
        raise EvaluationError("the expression is too large to evaluate") from None
    except (*FAILURES, Unsupported, NotationError) as error:
        raise EvaluationError(f"the expression could not be evaluated: {error}") from None
    raise EvaluationError("the value of the expression could not be pinned down")


@lru_cache(maxsize=64)
def _machine(expr: Expr) -> Machine:
    """Kept, since a figure evaluates one expression many times."""
    return Machine(largest_side=LARGEST_SIDE)


def _rounded(machine: Machine, expr: Expr, last: bool) -> Any:
    try:
        value = machine.peek(expr, {})
    except FAILURES as error:
        if last or isinstance(error, Undefined):
            raise
        return None
    if value is None or isinstance(value, bool):
        return value
    balls = list(map(arb, entries(value)))
    if not all(
        ball.is_finite() and ball.rad() <= 1e-9 * abs(ball.mid()) + (1e-9 if last else 1e-300) for ball in balls
    ):
        return None
    return in_floats(value, shape(expr) == SCALAR)


def in_floats(value: Value, scalar: bool) -> Any:
    rows = table(value, lambda item: 0.0 if arb(item).contains(0) else approximate(item))
    return rows[0][0] if scalar else rows


class _Given:
    def __init__(self, machine: Machine, values: Mapping[t.Symbol, Any]) -> None:
        self.machine, self.values = machine, dict(values)
        self.known: dict[tuple[int, tuple[int, ...]], Value] = {}
        for symbol, value in values.items():
            if not symbol.slots and symbol.shape != SCALAR:
                for side, length in zip(symbol.shape, dimensions(_value(symbol, value)), strict=True):
                    if isinstance(side, t.Symbol):
                        self.values.setdefault(side, length)

    def read(self, slot: int, indices: tuple[int, ...]) -> Value:
        if (slot, indices) not in self.known:
            symbol = self.machine.symbols[slot]
            if symbol not in self.values:
                raise EvaluationError(f"{symbol.name} has no value")
            value = _value(symbol, _member(symbol, self.values[symbol], indices))
            wanted = tuple(
                self._side(side, length) for side, length in zip(symbol.shape, dimensions(value), strict=True)
            )
            if dimensions(value) != wanted:
                raise EvaluationError("{} should be {}×{}, not {}×{}".format(symbol.name, *wanted, *dimensions(value)))
            self.known[slot, indices] = value
        return self.known[slot, indices]

    def _side(self, side: Expr, length: int) -> int:
        if isinstance(side, t.Symbol):
            self.values.setdefault(side, length)
        return self.machine.size(side, {})


def _member(symbol: t.Symbol, value: Any, indices: tuple[int, ...]) -> Any:
    try:
        if isinstance(value, Mapping):
            return value[indices[0] if len(indices) == 1 and indices not in value else indices]
        for at in indices:
            if at < 1:
                raise IndexError
            value = value[at - 1]
    except (LookupError, TypeError):
        raise EvaluationError(f"{symbol.name}{list(indices)} has no value") from None
    return value


def _value(symbol: t.Symbol, value: Any) -> Value:
    rows = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(rows, list | tuple):
        return _number(symbol, rows)
    rows = [row.tolist() if hasattr(row, "tolist") else row for row in rows]
    if not any(isinstance(row, list | tuple) for row in rows):
        rows = [rows] if symbol.shape[0] == t.ONE else [[item] for item in rows]
    if not rows or not all(isinstance(row, list | tuple) and 0 < len(row) == len(rows[0]) for row in rows):
        raise EvaluationError(f"the value of {symbol.name} is not a matrix")
    return matrix(len(rows), len(rows[0]), [_number(symbol, item) for row in rows for item in row])


def _number(symbol: t.Symbol, number: Any) -> Value:
    if isinstance(number, Rational):
        return rational(Fraction(int(number.numerator), int(number.denominator)))
    if not (isinstance(number, Real) and isfinite(number)):
        raise EvaluationError(f"the value of {symbol.name} holds {number!r}, which is not a real number")
    return rational(Fraction(float(number)))


def sample(
    symbols: Iterable[t.Symbol], given: Iterable[Expr], sizes: Mapping[t.Symbol, int], seed: int = 0
) -> dict[t.Symbol, Any]:
    """Moderate values that meet the givens, for these symbols, their sizes and whatever else the givens mention.

    A family maps index tuples to members, from 0 to one past the largest size. Sizes left out are small.
    """
    fixed = [t.Relation("=", symbol, t.ZERO + size) for symbol, size in sizes.items()]
    problem = Problem(t.And(tuple(symbols)), (*given, *fixed), seed)
    problem.machine.largest_side = LARGEST_SIDE
    problem.allow(SAMPLING_STEPS)
    try:
        scenario = Scenario(problem, Case(problem.claim))
    except (Unsupported, NotationError, RecursionError) as error:
        raise SamplingError(f"the givens could not be read: {error}") from None
    names = [problem.machine.symbols[slot] for slot in scenario.sizes]
    for _ in range(SAMPLING_TRIES):
        with ctx.workprec(192), problem.at_most(SAMPLING_STEPS // 2):
            plan = [sizes.get(name) or problem.rng.randint(2, 4) for name in names]
            if (trial := scenario.start(plan, GENERIC)) is not None:
                return drawn(trial)
    at = ", ".join(f"{symbol.name} = {size}" for symbol, size in sizes.items())
    raise SamplingError(problem.obstacle or "no values were found that meet the givens" + (at and f" at {at}"))


def drawn(trial: Trial) -> dict[t.Symbol, Any]:
    span = range(max([*trial.point.sizes.values(), 3]) + 2)
    return {symbol: _drawn(trial.point.machine, symbol, span) for symbol in trial.scenario.symbols}


def _drawn(machine: Machine, symbol: t.Symbol, span: range) -> Any:
    def member(indices: tuple[int, ...]) -> Any:
        value = in_floats(machine.read(machine.slot(symbol), indices), symbol.shape == SCALAR)
        return int(value) if symbol.integer and symbol.shape == SCALAR else value

    return {indices: member(indices) for indices in product(span, repeat=symbol.slots)} if symbol.slots else member(())
