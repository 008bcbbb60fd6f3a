"""From a claim and its givens to an outcome. This is the only place that says a claim is proved."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.scope import free_symbols
from . import rewrite
from .facts import Facts
from .formulas import FALSE, All, Formula
from .goal import Goal
from .lowering import Lowering
from .work import current


@dataclass(frozen=True)
class Outcome:
    goal: Goal
    proved: bool  # true wherever the givens and the conditions hold, and defined there
    conditions: tuple[Expr, ...]
    impossible: bool  # the givens and the conditions cannot all hold


def assumed(claim: Expr, given: tuple[Expr, ...]) -> Facts:
    """The givens as facts, with the sizes of matrices taken to be counting numbers."""
    facts = Facts()
    symbols = dict.fromkeys(symbol for expr in (claim, *given) for symbol in free_symbols(expr))
    sizes = dict.fromkeys(side for symbol in symbols for side in symbol.shape if side in symbols)
    for size in (size for size in sizes if isinstance(size, t.Symbol) and not (size.integer and size.sign)):
        facts = facts.assume(Lowering(facts).statement(t.Property("integer", size) & (size >= 1)))
    for position, statement in enumerate(given):
        scope = Lowering(facts)
        formula = All(tuple(map(scope.statement, (statement, *_consequences(statement)))))
        # A given that holds is defined. A definition is not taken to vouch for its own right-hand side.
        needed = [own.formula for own, _ in scope.obligations if not own.kink and own.excuse is None]
        if _defines(statement) and any(own.source is not None for own, _ in scope.obligations):
            needed, formula = [], rewrite.restate(facts, formula)  # type: ignore[assignment]
        facts = facts.assume(*needed, formula, origin=position)
    return facts


def settle(facts: Facts, claim: Expr, search: Callable[[Goal], object]) -> Outcome:
    """Lower the claim, and let the search work on each obligation and on the claim itself."""
    facts.memo.clear()
    current().consulted.clear()
    scope = Lowering(facts)
    formula = scope.statement(claim)
    conditions: list[Expr] = []
    extra: list[Formula] = []
    for obligation, before in scope.obligations:
        if obligation.source is not None:
            excuse = FALSE if obligation.excuse is None else obligation.excuse
            if not any(own != FALSE and _attempt(Goal(before, own), search) for own in (obligation.formula, excuse)):
                conditions.append(obligation.source)
                extra += [] if obligation.excuse is None else [obligation.formula]
    final = scope.facts
    for assumption in extra:
        final = final.assume(rewrite.restate(final, assumption))
    goal = Goal(final, formula)
    return Outcome(goal, _attempt(goal, search), tuple(dict.fromkeys(conditions)), final.absurd)


def _attempt(goal: Goal, search: Callable[[Goal], object]) -> bool:
    search(goal)
    return goal.is_proved


def _defines(statement: Expr) -> bool:
    while isinstance(statement, t.ForAll):
        statement = statement.body
    return (
        isinstance(statement, t.Relation) and statement.op == "=" and isinstance(statement.left, t.Symbol | t.Indexed)
    )


def _consequences(statement: Expr) -> list[Expr]:
    match statement:
        case t.Property("orthogonal", matrix):
            return [t.Property("orthogonal", matrix.T), t.Relation("=", t.Determinant(matrix) ** 2, t.ONE)]
    return []
