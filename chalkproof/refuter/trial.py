"""One try: a point that meets the givens and a case's premises, and what the claim does there.

`FAILS` and `UNDEFINED` are certain. `HOLDS` is only as sure as the balls are narrow, and `OPEN` says nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from random import Random

from flint import arb

from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.shapes import SCALAR
from ..notation.traversal import free_symbols, walk
from .analysis import is_limiting
from .cases import Case
from .compiler import Code, OutOfSteps
from .draws import Style
from .machine import Machine
from .point import Cell, Point
from .requirements import Requirements
from .solver import Solver, Witnesses
from .statements import extended
from .unknowns import StandIns
from .values import FAILURES, Undefined, Value, compare, entries

AGREEMENT = 1e-7
STRICT = ("<", ">", "!=", "invertible", "positive_definite", "full_rank", "full_column_rank")  # false on a boundary


class Outcome(Enum):
    HOLDS = auto()  # or the sides may be equal, and agree as far as their balls can tell
    FAILS = auto()
    UNDEFINED = auto()
    OPEN = auto()


class Problem:
    """A claim and its givens, with the state that all tries share."""

    def __init__(self, claim: Expr, given: tuple[Expr, ...], seed: int = 0, effort: int = 1) -> None:
        self.claim, self.given = claim, given
        self.effort = effort  # by which every allowance of steps is multiplied
        self.stand_ins = StandIns(claim, *given)
        self.machine = Machine(self.stand_ins)
        self.rng = Random(seed)
        self.budget = 0  # the reading of the machine's steps at which to stop
        self.obstacle = ""
        self.witnesses: Witnesses = {}
        self.gave_up = False  # whether some try was too long
        self.by_rule = True  # whether a recurrence is run, or solved for members that settle down

    def allow(self, steps: int) -> None:
        self.budget = self.machine.steps + steps * self.effort

    @property
    def exhausted(self) -> bool:
        return self.machine.steps >= self.budget

    @contextmanager
    def at_most(self, steps: int) -> Iterator[None]:
        """Work that is given up quietly if it is too long, or meets something that cannot be evaluated."""
        machine = self.machine
        machine.steps += 20
        machine.limit = min(machine.steps + steps * self.effort, self.budget)
        try:
            yield
        except Unsupported as error:
            self.obstacle = str(error)
        except FAILURES:
            pass
        except (OutOfSteps, RecursionError):
            machine.steps = min(machine.steps, machine.limit)
            self.gave_up = True


class Scenario:
    """A case, and `steering` that is asked of a point only to bring it somewhere interesting.

    It is `conclusive` if the steering contradicts the target.
    """

    def __init__(self, problem: Problem, case: Case, steering: Iterable[Expr] = (), conclusive: bool = False) -> None:
        self.problem, self.case, self.conclusive = problem, case, conclusive
        machine, target = problem.machine, case.target
        self.codes = _sides(machine, target) if isinstance(target, t.Relation) else [machine.compile(target)]
        stated = (*problem.given, *case.premises, target)
        self.symbols = list(dict.fromkeys(symbol for expr in stated for symbol in free_symbols(expr)))
        sides = dict.fromkeys(side for symbol in self.symbols for side in symbol.shape if side != t.ONE)
        roomy = [side >= 1 for side in sides if not (isinstance(side, t.Symbol) and side.sign == "positive")]
        statements = (*roomy, *problem.given, *case.premises, *steering)
        self.requirements = Requirements(machine, statements, (problem.claim, target), problem.by_rule)
        machine.steps += 20 * len(statements) + 2 * len(self.symbols)
        in_shapes = dict.fromkeys(symbol for side in sides for symbol in free_symbols(side))
        self.sizes: list[int] = []
        self.indices: list[int] = []
        for symbol in dict.fromkeys((*in_shapes, *self.symbols)):
            slot = machine.slot(symbol)
            if symbol.slots or symbol.shape != SCALAR:
                continue
            counts = symbol.integer and symbol.sign == "positive" and slot not in machine.subscripts
            if symbol in in_shapes or slot in machine.counts or counts:
                self.sizes.append(slot)
            elif slot in machine.subscripts:
                self.indices.append(slot)

    def start(self, sizes: Iterable[int], style: Style, hints: Mapping[Cell, Value] | None = None) -> Trial | None:
        problem = self.problem
        point = Point(problem.machine, problem.rng, style, dict(zip(self.sizes, sizes, strict=False)))
        point.hints = hints or {}
        solver = Solver(point, self.requirements)
        return Trial(self, solver) if solver.start(self.indices, problem.witnesses) else None


@dataclass
class Trial:
    scenario: Scenario
    solver: Solver
    sides: tuple[Value, ...] = ()  # as last judged
    cause: str = ""  # why it was undefined or open

    @property
    def point(self) -> Point:
        return self.solver.point

    def judge(self) -> Outcome:
        self.point.reads = {}
        outcome = self._judge_target()
        if outcome is Outcome.UNDEFINED and any(map(self._is_false, self.scenario.case.beside)):
            return Outcome.OPEN  # the claim is false here, which is another case's to report
        return outcome

    def _is_false(self, statement: Expr) -> bool:
        try:
            return self.point.machine.peek(statement, {}) is False
        except (*FAILURES, Unsupported):
            return False

    def _judge_target(self) -> Outcome:
        target, sides, refusal = self.scenario.case.target, [], None
        self.sides = ()
        for code in self.scenario.codes:
            try:
                sides.append(self.point.machine.evaluate(code, {}))
            except Undefined as error:
                self.cause = str(error)
                return Outcome.UNDEFINED
            except FAILURES as error:
                self.cause = str(error)
            except Unsupported as error:
                refusal = error
        if refusal:
            raise refusal
        if len(sides) < len(self.scenario.codes):
            return Outcome.OPEN
        if not isinstance(target, t.Relation):
            if sides[0] is None and isinstance(statement := _unnegated(target), t.Property):
                is_strict = (statement.name in STRICT) == (statement is target)
                if is_strict and any(map(is_limiting, walk(statement))):
                    return self._too_close()
                return self._if_sharp(self.point.machine.peek(statement.operand, {}))
            return Outcome.FAILS if sides[0] is False else Outcome.HOLDS
        self.sides = tuple(sides)
        truth = compare(target.op, *sides)
        if truth is False or (truth is None and self.scenario.conclusive):
            return Outcome.FAILS
        if truth is None and target.op in STRICT:
            return self._too_close()
        return Outcome.HOLDS if truth else self._if_sharp(*sides)

    def _too_close(self) -> Outcome:
        self.cause = "its estimate does not rule out equality"
        return Outcome.OPEN

    def _if_sharp(self, *values: Value) -> Outcome:
        """What balls leave open counts as holding only if they are narrow."""
        if all(_is_sharp(item) for value in values for item in entries(value)):
            return Outcome.HOLDS
        self.cause = "its value could not be pinned down"
        return Outcome.OPEN


def _sides(machine: Machine, relation: t.Relation) -> list[Code]:
    codes = [(side, machine.compile(side)) for side in relation.children]
    return [code._replace(run=extended(relation, side, code.run)) for side, code in codes]


def _unnegated(statement: Expr) -> Expr:
    return statement.statement if isinstance(statement, t.Not) else statement


def _is_sharp(number: Value) -> bool:
    return not isinstance(number, arb) or (number.is_finite() and number.rad() < AGREEMENT * (1 + abs(number.mid())))
