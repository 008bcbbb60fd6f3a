"""From a claim and its givens to an outcome. This is the only place that says a claim is proved."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.scope import free_symbols, walk
from ..notation.shapes import shape
from . import rewrite
from .facts import Facts
from .formulas import FALSE, All, Formula, Given
from .goal import Goal
from .lowering import Lowering
from .memory import Memory
from .obligations import Obligation
from .work import current

# Works on goals of which one is enough. It is also told what they stand for, and the conditions so far.
Search = Callable[[list[Goal], Expr, tuple[Expr, ...]], None]


@dataclass(frozen=True)
class Outcome:
    goal: Goal
    proved: bool  # true wherever the givens and the conditions hold, and defined there
    conditions: tuple[Expr, ...]
    impossible: bool  # the givens and the conditions cannot all hold


def assumed(claim: Expr, given: tuple[Expr, ...]) -> Facts:
    """The givens as facts, with the sizes of matrices taken to be counting numbers."""
    if _is_equation(claim):
        kinds = {type(node) for expr in (claim, *given) for node in walk(expr)}
        facts = Facts().assume(spelled_out=t.Derivative not in kinds or not kinds.isdisjoint({t.Integral, t.Limit}))
    else:
        facts = Facts().assume(released=frozenset())
    symbols = dict.fromkeys(symbol for expr in (claim, *given) for symbol in free_symbols(expr))
    sizes = dict.fromkeys(side for symbol in symbols for side in symbol.shape if side in symbols)
    for size in (size for size in sizes if isinstance(size, t.Symbol) and not (size.integer and size.sign)):
        facts = facts.assume(Lowering(facts).statement(t.Property("integer", size) & (size >= 1)))
    deferred = []
    for position, statement in enumerate(given):
        facts.memory = Memory()
        formula, obligations = _lowered(facts, statement)
        if all(own.exact or own.source is None for own in obligations):
            facts = _vouching(facts, statement, formula, obligations, position)
        else:
            deferred.append((position, statement))
        current().consulted.discard(position)
    for position, statement in deferred:
        formula, obligations = _lowered(facts, statement)
        if all(own.exact or own.source is None for own in obligations):
            facts = _vouching(facts, statement, formula, obligations, position)
        else:  # the formula says what the statement does only where these hold
            needed = All(tuple(own.formula for own in obligations))
            facts = facts.assume(rewrite.restate(facts, Given(needed, formula)), origin=position)
    return facts


def _lowered(facts: Facts, statement: Expr) -> tuple[Formula, list[Obligation]]:
    scope = Lowering(facts)
    formula = All(tuple(map(scope.statement, (statement, *_consequences(statement)))))
    return formula, [own for own, _ in scope.obligations]


def _vouching(facts: Facts, statement: Expr, formula: Formula, obligations: list[Obligation], origin: int) -> Facts:
    """A given that holds is defined. A definition is not taken to vouch for its own right-hand side."""
    if _defines(statement) and any(own.source is not None for own in obligations):
        return facts.assume(rewrite.restate(facts, formula), origin=origin)
    return facts.assume(*(own.formula for own in obligations), formula, origin=origin)


def settle(facts: Facts, claim: Expr, search: Search) -> Outcome:
    """Lower the claim, and let the search work on each obligation and on the claim itself."""
    facts.memory = Memory()  # so that each given that matters is consulted again
    scope = Lowering(facts)
    formula = scope.statement(claim)
    conditions: list[Expr] = []
    extra: list[Formula] = []
    for obligation, before in scope.obligations:
        if obligation.source is not None:
            goals = [Goal(before, own) for own in (obligation.formula, obligation.excuse) if own not in (None, FALSE)]
            search(goals, obligation.source, tuple(conditions))
            if not any(goal.is_proved for goal in goals):
                conditions.append(obligation.source)
                extra += [] if obligation.excuse is None else [obligation.formula]
    final = scope.facts
    for assumption in extra:
        final = final.assume(rewrite.restate(final, assumption))
    goal = Goal(final, formula)
    if (
        final.absurd
        and not facts.absurd
        and not all(own.exact for own, _ in scope.obligations if own.source in conditions)
    ):
        raise Unsupported(f"the method needs what cannot hold here: {'; '.join(map(str, conditions))}")
    search([goal], claim, tuple(conditions))
    return Outcome(goal, goal.is_proved, tuple(dict.fromkeys(conditions)), final.absurd)


def _is_equation(statement: Expr) -> bool:
    match statement:
        case t.ForAll(inner) | t.Named(value=inner):
            return _is_equation(inner)
    return isinstance(statement, t.Relation) and statement.op == "=" and not isinstance(statement.left, t.Optimisers)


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
        case t.Relation("=", t.Mul((a, b)), t.Identity()) if shape(a) == shape(b) == shape(statement.right):
            return [
                t.Relation("=", b * a, statement.right),
                t.Relation("=", t.Determinant(a) * t.Determinant(b), t.ONE),
            ]
    return []
