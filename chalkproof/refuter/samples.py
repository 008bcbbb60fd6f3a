"""Points that meet the givens, lines through them, and what a formula comes to there in floats."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Protocol

from flint import arb, ctx

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, Unsupported
from ..notation.shapes import SCALAR, shape
from ..notation.traversal import free_symbols
from .arithmetic import mul
from .cases import Case
from .compiler import OutOfSteps
from .draws import GENERIC, MODERATE, Style
from .floats import LARGEST_SIDE, SAMPLING_STEPS, drawn, evaluate, in_floats
from .matrices import transpose
from .point import Cell
from .roundoff import PRECISION, RoundingMachine
from .trial import Problem, Scenario, Trial
from .values import FAILURES, Value, dimensions, entries, entry, matrix, rational

EXACT_PRECISION = 256
SHARP_BITS = 40
LEAST_STEPS = 20_000


@dataclass(frozen=True)
class Reading:
    """A formula and some arguments at one point. Each is a float, or the rows of a matrix."""

    sizes: dict[t.Symbol, int]
    arguments: list[Any]
    value: Any
    roundoff: list[float]  # a running error bound for each entry
    out_of_range: bool  # whether floats that follow the formula overflow or underflow


class Line(Protocol):
    def __call__(self, factor: Fraction, nudge: Fraction = ...) -> Reading | None:
        """The reading at a factor. A nudge near 1 scales what the line leaves alone, to change how that rounds."""


class Sampler:
    """The same calls give the same points."""

    def __init__(self, formula: Expr, arguments: Sequence[Expr], given: Sequence[Expr]) -> None:
        self.formula, self.arguments, self.given = formula, arguments, tuple(given)
        self.symbols = free_symbols(t.And((*arguments, formula, *given)))
        self.constrained = set(free_symbols(t.And(self.given)))
        self.problem = Problem(t.And(self.symbols), ())
        self.machine = self.problem.machine
        self.machine.largest_side = LARGEST_SIDE
        for term in (formula, *arguments):
            self.machine.compile(term)  # which tells sizes from indices
        self.rounding = RoundingMachine(self.machine)
        self.scenario = Scenario(self.problem, Case(self.problem.claim), self.given)
        self.sizes = [self.machine.symbols[slot] for slot in self.scenario.sizes]

    def draw(
        self,
        sizes: Sequence[int],
        steps: int,
        style: Style = GENERIC,
        steering: tuple[Expr, ...] = (),
        hints: Mapping[Cell, Value] | None = None,
    ) -> Sample | None:
        """One try, within a budget. The sizes are changed if the givens or the `steering` need that.

        Steering may lead to the edge of a strict inequality. There is no reading there, but lines start from it.
        """
        problem, scenario = self.problem, self.scenario
        problem.allow(steps)
        with ctx.workprec(EXACT_PRECISION), problem.at_most(steps):
            if steering:
                scenario = Scenario(problem, scenario.case, (*map(_closed, self.given), *steering))
            if (trial := scenario.start(sizes, style, hints)) is not None:
                trial.solver.requirements = self.scenario.requirements
                return Sample(self, trial, steps)
        return None


@dataclass
class Sample:
    sampler: Sampler
    trial: Trial
    steps: int  # for a reading. It falls to a few times what one took, as an integral far out may take any number

    @property
    def sizes(self) -> list[int]:
        return list(self.trial.point.sizes.values())

    def read(self, changes: Mapping[Cell, Value] | None = None) -> Reading | None:
        """None where the changes break the givens, the formula is undefined, or rounding could choose its branch."""
        problem, solver = self.sampler.problem, self.trial.solver
        problem.machine.read, before = solver.point.read, solver.state()
        is_steered, constrained = self.trial.scenario is not self.sampler.scenario, self.sampler.constrained
        unsettled = constrained if is_steered else constrained & set(map(solver.point.symbol, changes or ()))
        problem.allow(self.steps)
        problem.machine.limit = problem.budget
        try:
            with ctx.workprec(EXACT_PRECISION):
                if solver.change(changes or {}) and (not unsettled or solver.settle(gently=True)):
                    return self._reading()
        except Unsupported as error:
            if not unsettled:  # so it is not a given that is at fault
                raise NotationError(f"the expression could not be evaluated: {error}") from None
        except (*FAILURES, OutOfSteps, RecursionError):
            pass
        finally:
            solver.restore(before._replace(values=solver.point.values | before.values))  # new draws are kept
        return None

    def _reading(self) -> Reading | None:
        sampler, machine = self.sampler, self.sampler.machine
        start = sampler.rounding.steps
        with ctx.workprec(PRECISION):
            value = sampler.rounding.enclose(sampler.formula, self.steps)
        self.steps = min(self.steps, LEAST_STEPS + 4 * (sampler.rounding.steps - start))
        if value is None:
            return None
        balls = _balls(value)
        roundoff = [float(ball.rad()) for ball in balls]
        if sampler.rounding.guessed or not all(ball.rel_accuracy_bits() > SHARP_BITS for ball in balls):
            value = machine.peek(sampler.formula, {})
            if value is None or not all(map(arb.overlaps, balls, _balls(value))):
                return None
        arguments = [_floats(term, machine.peek(term, {})) for term in sampler.arguments]
        sizes = {machine.symbols[slot]: size for slot, size in self.trial.point.sizes.items()}
        return Reading(sizes, arguments, _floats(sampler.formula, value), roundoff, sampler.rounding.out_of_range)

    def values(self) -> dict[t.Symbol, Any]:
        """As `floats.evaluate` takes them."""
        self.sampler.machine.read = self.trial.point.read
        self.sampler.machine.limit = self.sampler.machine.steps + SAMPLING_STEPS
        return drawn(self.trial)

    def tiled(self, sizes: Sequence[int]) -> dict[Cell, Value]:
        """Hints for a larger point: each array that the givens mention, with its rows and columns repeated.

        That keeps labels and a column of ones as they must be, where solving for each entry would take long.
        """
        point, hints = self.trial.point, {}
        constrained = self.sampler.constrained
        lengths = dict(zip(self.sampler.sizes, sizes, strict=True))
        for cell, value in point.values.items():
            symbol, (rows, columns) = point.symbol(cell), dimensions(value)
            if symbol in constrained and not symbol.slots and symbol.shape != SCALAR and cell not in point.kinds:
                height, width = (int(evaluate(side, lengths)) for side in symbol.shape)
                items = [entry(value, r % rows, c % columns) for r in range(height) for c in range(width)]
                hints[cell] = matrix(height, width, items)
        return hints

    def scaled(self, symbols: Collection[t.Symbol] = ()) -> Line:
        """The line on which these symbols, or all that are scalable, are multiplied by a factor."""

        def line(factor: Fraction, nudge: Fraction = Fraction(1)) -> Reading | None:
            if factor == nudge == 1:
                return self.read()
            return self.read(self._times(self.scalable, nudge) | self._times(symbols or self.scalable, factor))

        return line

    def lopsided(self, symbol: t.Symbol) -> Line:
        """The line on which only the symbol's first entry is: that makes an outlier, or an ill-conditioned matrix."""
        point, first = self.trial.point, (min(self._reals([symbol])), 0)

        def line(factor: Fraction, nudge: Fraction = Fraction(1)) -> Reading | None:
            with point.trying(nudged := self._times(self.scalable, nudge)):
                moved = point.moved({first: point.at(first) * rational(factor / nudge)})
            return self.read(nudged | moved)

        return line

    def shifted(self, symbol: t.Symbol) -> Line:
        """A line on which this symbol moves by a multiple of a moderate value."""
        point, ways = self.trial.point, {}
        for cell, value in self._reals([symbol]).items():
            way = matrix(*dimensions(value), [point.rng.choice(MODERATE) for _ in entries(value)])
            ways[cell] = way + transpose(way) if cell in point.kinds else way

        def line(factor: Fraction, nudge: Fraction = Fraction(1)) -> Reading | None:
            # A nudge could cross the boundary that the line starts from.
            return self.read({cell: point.values[cell] + mul(rational(factor), way) for cell, way in ways.items()})

        return line

    def movable(self) -> list[t.Symbol]:
        """The symbols that have been read, but for integers and those with a few values to choose from."""
        return list(dict.fromkeys(map(self.trial.point.symbol, self._reals(self.sampler.symbols))))

    @cached_property
    def scalable(self) -> list[t.Symbol]:
        """The movable symbols that the givens let grow or shrink, which leaves out a vector of labels."""
        constrained = self.sampler.constrained
        return [
            symbol
            for symbol in self.movable()
            if symbol not in constrained or any(self.read(self._times([symbol], Fraction(k, 64))) for k in (63, 65))
        ]

    def _times(self, symbols: Collection[t.Symbol], factor: Fraction) -> dict[Cell, Value]:
        cells = self._reals(symbols) if factor != 1 else {}
        return {cell: mul(rational(factor), value) for cell, value in cells.items()}

    def _reals(self, symbols: Collection[t.Symbol]) -> dict[Cell, Value]:
        point = self.trial.point
        return {
            cell: value
            for cell, value in point.values.items()
            if point.symbol(cell) in symbols and not point.is_whole(cell) and cell not in point.options
        }


def _closed(given: Expr) -> Expr:
    """With its bounds no longer strict."""
    match given:
        case t.Relation("<" | ">" as op, left, right):
            return t.Relation("<=" if op == "<" else ">=", left, right)
        case t.Relation("!="):
            return t.TRUE
        case t.Between():
            return replace(given, open=(False, False))
        case t.ForAll():
            return replace(given, body=_closed(given.body))
        case t.Named():
            return _closed(given.value)
    return given.map(_closed) if isinstance(given, t.And) else given


def _balls(value: Value) -> list[arb]:
    return list(map(arb, [int(value)] if isinstance(value, bool) else entries(value)))


def _floats(expr: Expr, value: Value) -> Any:
    return value if isinstance(value, bool) else in_floats(value, shape(expr) == SCALAR)
