"""Iterative deepening over the tactics. Each has a cost in depth; those that cost nothing always make progress."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from ..core import logic as core_logic
from ..core.formulas import FALSE, Literal
from ..core.goal import Goal, Reduction
from ..core.masks import NIL, NONNEGATIVE, NONZERO, POSITIVE
from ..core.work import OutOfBudget, Refused, allowance
from ..notation.expr import Unsupported
from . import algebra, calculus, inverses, logic, matrices, positivity, probability, ranges, relations, rules
from .analysis import is_predicate
from .facts import Facts
from .moves import Tactic

MAX_DEPTH = 5
TACTIC_BUDGET = 12_000
_RAN_OUT: Any = object()
EQUATION, BOUND = (NIL,), (NONNEGATIVE, POSITIVE)
ANY_LITERAL = (*EQUATION, *BOUND, NONZERO)

# These lose nothing, so the first that applies is the only one tried.
SAFE: list[Tactic] = [algebra.by_direction, algebra.by_identities, matrices.by_extrema, logic.on_switches]

Choice = tuple[Tactic, int, tuple[int, ...]]  # a tactic, its cost, and the signs of the goals that it is for
DIRECT: list[Choice] = [
    (relations.by_relations, 0, EQUATION),
    (algebra.by_numerator, 0, EQUATION),
    (ranges.by_cutting, 0, EQUATION),
    (inverses.by_substituting, 0, EQUATION),
    (relations.by_multiplying, 0, EQUATION),
    (inverses.by_clearing, 1, EQUATION),
    (inverses.by_exhibiting, 0, (NONZERO,)),
    (relations.by_exponents, 0, EQUATION),
    (ranges.by_coefficients, 0, EQUATION),
    (calculus.by_centring, 0, BOUND),
    (calculus.by_curvature, 0, BOUND),
    (matrices.by_definiteness, 0, (*BOUND, NONZERO)),
    (positivity.by_facts, 0, BOUND),
    (logic.on_alternatives, 0, BOUND),
]
CHANCE: list[Choice] = [
    (probability.by_laws, 0, (POSITIVE,)),
    (probability.by_monotonicity, 1, (*EQUATION, *BOUND)),
    (probability.by_known_means, 1, (*EQUATION, *BOUND)),
    (probability.by_rows, 1, (*EQUATION, *BOUND)),
]
EXPANDING: list[Choice] = [
    (positivity.by_squares, 0, BOUND),
    (algebra.by_releasing, 0, ANY_LITERAL),
]
LOGICAL: list[Choice] = [
    (logic.on_guards, 1, ANY_LITERAL),
    (algebra.by_sign, 0, (NONZERO,)),
    (logic.by_instances, 1, ANY_LITERAL),
    (logic.by_guards, 1, ANY_LITERAL),
    (logic.on_alternatives, 1, (*EQUATION, NONZERO)),
]
OTHERS: list[Choice] = [
    (matrices.by_determinants, 1, ANY_LITERAL),
    (matrices.by_matrix_bounds, 1, BOUND),
    (algebra.by_factors, 1, ANY_LITERAL),
    (algebra.by_equivalent, 1, ANY_LITERAL),
    (ranges.by_cutting, 1, (*BOUND, NONZERO)),
    (ranges.by_induction, 1, EQUATION),
    (ranges.by_terms, 1, (*EQUATION, *BOUND)),
    (positivity.by_products, 1, BOUND),
    (algebra.by_squaring, 1, (*EQUATION, *BOUND)),
    (calculus.from_a_twin, 1, BOUND),
    (calculus.by_concavity, 1, BOUND),
    (calculus.by_mean_value, 1, (*EQUATION, *BOUND)),
    (algebra.by_congruence, 1, ANY_LITERAL),
    (ranges.on_sizes, 1, ANY_LITERAL),
    (logic.on_unknown_signs, 1, ANY_LITERAL),
    (relations.by_inserting_identities, 2, EQUATION),
    (ranges.by_induction, 2, (*BOUND, NONZERO)),
    (logic.by_contradiction, 2, ANY_LITERAL),
]
FOR_OTHERS: list[tuple[Tactic, int]] = [(logic.by_structure, 0), (logic.by_solving, 1)]
FOR_PREDICATES: list[tuple[Tactic, int]] = [  # arithmetic cannot show that something converges
    (logic.on_switches, 1),
    (logic.on_alternatives, 1),
    (logic.by_instances, 1),
    (logic.on_guards, 1),
    (logic.by_guards, 1),
    (algebra.by_releasing, 0),
]
FOR_FALSE: list[tuple[Tactic, int]] = [
    (logic.by_refuting_a_fact, 1),
    (logic.on_alternatives, 1),
    (logic.by_instances, 1),
    (logic.on_guards, 1),
    (logic.on_unknown_signs, 1),
    (algebra.by_releasing, 0),
]


class Prover:
    """The search for one goal's proof. When its budget runs out it can be run again, and goes on where it was."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.root: _Node | None = None

    def run(self, budget: int) -> bool:
        with suppress(OutOfBudget, Unsupported, RecursionError), allowance(budget):
            self.root = self.root or _Node(self.goal, frozenset())
            any(self.root.prove(depth) for depth in range(MAX_DEPTH + 1))
        if self.root and self.root.proved and self.goal.theorem is None:
            with suppress(OutOfBudget, Refused, RecursionError):
                self.root.conclude()
        return self.goal.is_proved


class _Move(NamedTuple):
    method: str
    reduction: Reduction
    nodes: list[_Node]


class _Node:
    """A goal with the moves made on it so far, which a deeper pass goes on from."""

    def __init__(self, goal: Goal, ancestors: frozenset[object]) -> None:
        assert isinstance(goal.context, Facts)
        self.goal, self.facts = goal, (facts := goal.context)
        self.identity = goal.formula, len(facts.clauses), facts.cuts, facts.released, facts.spelled_out
        self.ancestors = ancestors
        self.failed_at = MAX_DEPTH if self.identity in ancestors else -1
        self.made: dict[Tactic, tuple[list[_Move], Iterator[_Move]]] = {}
        self.evident = core_logic.evident(facts, goal.formula)
        self.move: _Move | None = None  # the one that proves it

    @property
    def proved(self) -> bool:
        return bool(self.evident or self.move)

    def prove(self, depth: int) -> bool:
        if not self.proved and depth > self.failed_at:
            self.move, self.failed_at = self._search(depth), depth
        return self.proved

    def conclude(self) -> None:
        """Have the core make the theorem of the proof that was found."""
        if self.move:
            for node in self.move.nodes:
                node.conclude()
            self.goal.methods = [self.move.method, *(own for node in self.move.nodes for own in node.goal.methods)]
            self.goal.solve(self.move.reduction.conclude())
        elif self.evident:
            self.goal.solve(self.evident)

    def _search(self, depth: int) -> _Move | None:
        formula = self.goal.formula
        if not isinstance(formula, Literal):
            tactics = FOR_FALSE if formula == FALSE else FOR_OTHERS
        elif formula.poly.is_constant:
            tactics = [(_from_absurdity, 0)]
        elif formula.poly.atom and is_predicate(formula.poly.atom):
            tactics = FOR_PREDICATES
        else:
            safe = next((tactic for tactic in SAFE if next(self._moves(tactic, MAX_DEPTH), None) is not None), None)
            choices = DIRECT + EXPANDING + LOGICAL + OTHERS
            if logic.is_in_play(self.facts):  # then nothing is multiplied out on the first pass
                choices = DIRECT + LOGICAL + EXPANDING[::-1] + OTHERS if depth else DIRECT + LOGICAL
            if probability.is_in_play():
                choices = DIRECT + CHANCE + choices[len(DIRECT) :]
            tactics = [(safe, 0)] if safe else [(t, cost) for t, cost, signs in choices if formula.signs in signs]
        for tactic, cost in tactics:
            for move in self._moves(tactic, depth - cost) if cost <= depth else ():
                if all(node.prove(depth - cost) for node in move.nodes):
                    return move
        return None

    def _moves(self, tactic: Tactic, depth: int) -> Iterator[_Move]:
        """A tactic that runs out of its allowance starts again on a deeper pass, with a larger one."""
        made, more = self.made.setdefault(tactic, ([], self._apply(tactic)))
        yield from list(made)
        while True:
            move = _RAN_OUT
            try:
                with allowance(TACTIC_BUDGET << depth):
                    move = next(more, None)
            finally:
                if move is _RAN_OUT:
                    self.made[tactic] = made, islice(self._apply(tactic), len(made), None)
            if not isinstance(move, _Move):
                return
            made.append(move)
            yield move

    def _apply(self, tactic: Tactic) -> Iterator[_Move]:
        with suppress(Refused, Unsupported, RecursionError):
            for rule, *hints in tactic(self.facts, self.goal.formula):
                try:
                    reduction = rule(self.facts, self.goal.formula, *hints)
                except Refused:
                    continue
                nodes = [_Node(goal, self.ancestors | {self.identity}) for goal in reduction.goals]
                yield _Move(rule.__name__, reduction, nodes)


def _from_absurdity(facts: object, goal: object) -> Iterator[tuple[object, ...]]:
    yield rules.lemma, FALSE
