"""Goals, and the two rules that work backwards, since they state their premises in normal form in a new context."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from . import rewrite
from .context import Context
from .formulas import ForAll, Formula, Literal, free_names, polys
from .logic import constants
from .masks import NONNEGATIVE, POSITIVE
from .terms import Name, constant, descend, fresh
from .theorem import Theorem, derive
from .work import Refused, need


class Goal:
    """A statement to be proved in a context. A theorem of its normal form, `formula`, proves it."""

    def __init__(self, context: Context, statement: Formula) -> None:
        self.context, self.statement = context, statement
        self.formula = rewrite.restate(context, statement)
        self.theorem: Theorem | None = None
        self.methods: list[str] = []  # how the search says that it went about it

    def solve(self, theorem: Theorem) -> Theorem:
        need(self.context.proves(theorem, self.formula))
        self.theorem = derive(self.context, self.statement, theorem, about=free_names(self.statement))
        return self.theorem

    @property
    def is_proved(self) -> bool:
        return self.context.proves(self.theorem, self.statement)


class Reduction(NamedTuple):
    goals: tuple[Goal, ...]
    conclude: Callable[[], Theorem]  # once they are all proved


def fix(context: Context, formula: Formula) -> Reduction:
    """∀, from its body at new names, of which only their ranges are assumed."""
    if not isinstance(formula, ForAll):
        raise Refused
    values, ranges = constants(context, formula.names)
    inner = context.assume(*ranges) if ranges else context
    return _reduction(context, formula, Goal(inner, rewrite.restate(inner, formula.body, values)))


def induction(context: Context, formula: Formula, name: Name, start: int) -> Reduction:
    """On one integer, in the formula alone. The hypotheses keep speaking of its final value."""
    need(name.integer and isinstance(start, int) and all(own.is_fixed for own in free_names(formula) | {name}))
    need(not any(atom.head == name and atom.args for atom in descend(*polys(formula))))
    step = fresh(integer=True)
    inner = context.assume(Literal(step.value - start, NONNEGATIVE), Literal(name.value - step.value, POSITIVE))
    before, after = (rewrite.restate(inner, formula, {name: at}) for at in (step.value, step.value + 1))
    return _reduction(
        context,
        formula,
        Goal(context, Literal(name.value - start, NONNEGATIVE)),
        Goal(context, rewrite.restate(context, formula, {name: constant(start)})),
        Goal(inner.assume(before), after),
    )


def _reduction(context: Context, formula: Formula, *goals: Goal) -> Reduction:
    def conclude() -> Theorem:
        need(all(goal.is_proved for goal in goals))
        axioms = frozenset(name for goal in goals if goal.theorem for name in goal.theorem.axioms)
        return derive(context, formula, about=free_names(formula), axioms=axioms)

    return Reduction(goals, conclude)
