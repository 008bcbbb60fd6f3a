"""From a claim and its givens to an outcome. This is the only place that says a claim is proved."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ..core import rewrite
from ..core.formulas import FALSE, All, Formula, Given
from ..core.memory import Memory
from ..core.work import current
from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.scope import free_symbols, walk
from ..notation.shapes import shape
from .facts import Facts
from .goal import Goal
from .lowering import Lowering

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
        facts = Facts().with_form(spelled_out=t.Derivative not in kinds or not kinds.isdisjoint({t.Integral, t.Limit}))
    else:
        facts = Facts().with_form(released=frozenset())
    symbols = dict.fromkeys(symbol for expr in (claim, *given) for symbol in free_symbols(expr))
    sizes = dict.fromkeys(side for symbol in symbols for side in symbol.shape if side in symbols)
    for size in (size for size in sizes if isinstance(size, t.Symbol) and not (size.integer and size.sign)):
        facts = facts.assume(Lowering(facts).statement(t.Property("integer", size) & (size >= 1)))
    queue = [(position, statement, False) for position, statement in enumerate(given)]
    for position, statement, deferred in queue:
        facts.memory = Memory()  # so that each given that matters is consulted again
        scope = Lowering(facts)
        formula = All(tuple(map(scope.statement, (statement, *_consequences(statement)))))
        needed = All(tuple(own.formula for own, _ in scope.obligations))
        unmet = [own for own, _ in scope.obligations if own.source is not None]
        if all(own.exact for own in unmet):
            # A given that holds is defined. But a definition is not taken to vouch for its own right-hand side.
            known = rewrite.restate(facts, formula) if unmet and defined_by(statement) else All((needed, formula))
            facts = facts.assume(known, origin=position)
        elif deferred:  # the formula says what the statement does only where the obligations hold
            facts = facts.assume(rewrite.restate(facts, Given(needed, formula)), origin=position)
        else:  # a later given may meet them
            queue.append((position, statement, True))
        current().consulted.discard(position)
    return facts


def defined_by(statement: Expr) -> tuple[t.Symbol, Expr] | None:
    """The symbol or family that stands alone on the left of an equation, and the value on the right."""
    match statement:
        case t.ForAll(body):
            return defined_by(body)
        case t.Relation("=", (t.Symbol() as symbol) | t.Indexed(symbol), value):
            return symbol, value
    return None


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
    necessary = all(own.exact for own, _ in scope.obligations if own.source in conditions)
    if final.absurd and not facts.absurd and not necessary:
        raise Unsupported(f"the method needs what cannot hold here: {'; '.join(map(str, conditions))}")
    search([goal], claim, tuple(conditions))
    return Outcome(goal, goal.is_proved, tuple(dict.fromkeys(conditions)), final.absurd)


def _is_equation(statement: Expr) -> bool:
    match statement:
        case t.ForAll(inner) | t.Named(value=inner):
            return _is_equation(inner)
    return isinstance(statement, t.Relation) and statement.op == "=" and not isinstance(statement.left, t.Optimisers)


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
