"""From a claim and its givens to an outcome. This is the only place that says a claim is proved."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Protocol

from ..core import algebra, rewrite
from ..core.context import Context
from ..core.formulas import TRUE, ForAll, Formula, Implies, Literal
from ..core.goal import Goal
from ..core.masks import NIL
from ..core.terms import Atom, fresh
from ..core.theorem import Theorem
from ..core.work import current, need
from ..notation import tree as t
from ..notation.almost_sure import explicit
from ..notation.expr import Expr, Unsupported
from ..notation.traversal import free_symbols, walk
from . import chance
from .definedness import Condition, conditions, supplied
from .scope import Proviso
from .terms import Translator


class Search(Protocol):
    """Not trusted."""

    def work(self, goals: list[Goal], statement: Expr, conditions: tuple[Expr, ...]) -> None:
        """Try to prove one of the goals. The first stands for the statement, under the conditions so far."""

    def recall(self, under_premise: bool) -> Iterable[Callable[[Context], list[Theorem]]]:
        """Sources of theorems that may help, before the premises of the claim are assumed, or after."""

    def suggest(self, statement: Expr, proviso: Formula) -> list[Expr]:
        """Conditions under which a proviso of the statement may hold."""

    def sufficient(self, goal: Goal) -> list[Expr]:
        """Conditions under which the integrals and series that the goal speaks of converge."""


@dataclass(frozen=True)
class Outcome:
    goal: Goal
    proved: bool  # true wherever the givens and the conditions hold, and defined there
    conditions: tuple[Expr, ...]
    impossible: bool  # wherever the givens hold, if anywhere, the claim is undefined
    axioms: tuple[str, ...]
    granted: tuple[Expr, ...] = ()  # the further conditions for which the usual regularity was used


def assumed(empty: Context, claim: Expr, given: tuple[Expr, ...]) -> Context:
    """The givens as facts, with the sizes of matrices taken to be counting numbers."""
    if _is_equation(claim):
        kinds = {type(node) for expr in (claim, *given) for node in walk(expr)}
        facts = empty.with_form(spelled_out=t.Derivative not in kinds or not kinds.isdisjoint({t.Integral, t.Limit}))
    else:
        facts = empty.with_form(released=frozenset())
    facts = _with_stated_slopes(facts, claim, *given)
    for statement in counting(claim, *given):
        facts = assume(facts, statement)[0]
    for symbol in (own for own in free_symbols(t.And((claim, *given))) if own.random):
        facts = assume(facts, t.Integrable(symbol, every_power=True))[0]
    queue = [(position, explicit(statement, assumed=True), False) for position, statement in enumerate(given)]
    queue.sort(key=lambda own: not isinstance(own[1], t.Independent | t.IndependentFamily))  # they shape the others
    for position, statement, deferred in queue:
        facts.forget()  # so that each given that matters is consulted again
        more, outright = assume(facts, statement, position)
        if outright or deferred:
            facts = more
        else:  # a later given may meet its provisos
            queue.append((position, statement, True))
        current().consulted.discard(position)
    return facts


def counting(*statements: Expr) -> tuple[Expr, ...]:
    """That the sizes of their matrices are counting numbers, where they are not declared so."""
    symbols = free_symbols(t.And(statements))
    sizes = dict.fromkeys(side for symbol in symbols for side in symbol.shape if side in symbols)
    loose = (size for size in sizes if isinstance(size, t.Symbol) and not (size.integer and size.sign))
    return tuple(own for size in loose for own in (t.Property("integer", size), size >= 1))


def assume(facts: Context, statement: Expr, origin: int = -1) -> tuple[Context, bool]:
    """With a statement that is true, and so defined; and whether it holds outright, with no proviso."""
    scope, outright = Translator(facts), True
    needs = (own.exact for own in supplied(statement) if not scope.is_evident(own.usual))
    for part in (*needs, statement):
        before, formula = scope.facts, scope.statement(part)
        if scope.provisos:
            formula, scope, outright = (
                rewrite.restate(before, Implies(scope.proviso, formula)),
                Translator(before),
                False,
            )
        scope.facts = scope.facts.assume(formula, origin=origin, statement=part)
    return scope.facts, outright


def settle(facts: Context, claim: Expr, search: Search) -> Outcome:
    """Prove that the claim is defined, and then the claim. What cannot be proved on the way becomes a condition."""
    facts.forget()  # so that each given that matters is consulted again
    facts = _informed(facts, search, under_premise=False)
    proof = _Proof(Translator(facts), search)
    rest = proof.introduce(claim)
    proof.scope.facts = _informed(proof.scope.facts, search, under_premise=True)
    for condition in (needed := conditions(rest, True)):
        if proof.is_granted(condition):
            continue
        if not proof.meets(condition) and not proof.supposes(condition.usual):
            proof.supposes(condition.exact, even_if_absurd=True)
    goal = proof.goal(rest)
    absurd = facts.absurd or (goal.context.absurd and not proof.premises)
    if absurd and not set(proof.conditions) <= {condition.exact for condition in needed}:
        raise Unsupported(f"the method needs what cannot hold here: {'; '.join(map(str, proof.conditions))}")
    axioms = current().axioms  # of the translation and the side conditions
    search.work([goal], claim, proof.conditions)
    axioms |= goal.theorem.axioms if goal.theorem else frozenset()
    return Outcome(goal, goal.is_proved, proof.conditions, absurd, tuple(sorted(axioms)), proof.granted)


def _informed(facts: Context, search: Search, under_premise: bool) -> Context:
    """With what the search can show from earlier steps."""
    for source in search.recall(under_premise):
        for theorem in source(facts):
            need(facts.is_valid(theorem))
            facts.rely_on(theorem.axioms)
            facts = facts.assume(theorem.conclusion)
    return facts


@dataclass
class _Proof:
    scope: Translator  # its facts follow from the givens, the premises and the conditions
    search: Search
    premises: tuple[Expr, ...] = ()
    conditions: tuple[Expr, ...] = ()
    granted: tuple[Expr, ...] = ()

    def introduce(self, claim: Expr) -> Expr:
        """Assume the premises of an implication in turn, while they are defined. Return what is left to prove."""
        match claim:
            case t.Named(value=value):
                return self.introduce(value)
            case t.Implies(t.And((first, *rest)), conclusion):
                return self.introduce(
                    t.Implies(first, t.Implies(t.And(tuple(rest)), conclusion) if rest else conclusion)
                )
            case t.Implies(premise, conclusion) if all(self.meets(own, exactly=False) for own in conditions(premise)):
                formula = self.translated(premise)
                self.scope.facts = self.scope.facts.assume(rewrite.restate(self.scope.facts, formula))
                self.premises += () if premise == t.TRUE else (premise,)
                return self.introduce(conclusion)
        return claim

    def meets(self, condition: Condition, exactly: bool = True) -> bool:
        forms = dict.fromkeys((condition.usual, condition.exact) if exactly else (condition.usual,))
        return any(map(self.scope.is_evident, condition.sufficient)) or any(map(self.proves, forms))

    def is_granted(self, condition: Condition) -> bool:
        """Whether the usual regularity has to supply it, and does."""
        scope = self.scope
        if not chance.is_granted(scope.facts, condition.usual) or scope.is_evident(condition.usual):
            return False
        if not scope.is_evident(t.Regularity()) or (facts := assume(scope.facts, condition.usual)[0]).absurd:
            return False
        scope.facts, self.granted = facts, (*self.granted, self.in_full(condition.usual))
        return True

    def supposes(self, statement: Expr, even_if_absurd: bool = False) -> bool:
        facts = assume(self.scope.facts, statement)[0]
        if accepted := even_if_absurd or not facts.absurd:
            self.scope.facts = facts
            self.conditions += (self.in_full(statement),)
        return accepted

    def in_full(self, statement: Expr) -> Expr:
        premises = self.premises
        return t.Implies(t.And(premises) if premises[1:] else premises[0], statement) if premises else statement

    def proves(self, statement: Expr) -> bool:
        goal = self.goal(statement)
        if (wanted := self.search.sufficient(goal)) and all(self.proves(own) or self.supposes(own) for own in wanted):
            goal = self.goal(statement)
        return self.attempt([goal], statement)

    def attempt(self, goals: list[Goal], statement: Expr) -> bool:
        """Whether one of the goals is proved. If it is the first, that is a fact from then on."""
        self.search.work(goals, self.in_full(statement), self.conditions)
        self.scope.facts.rely_on(frozenset(name for goal in goals if goal.theorem for name in goal.theorem.axioms))
        if goals[0].is_proved:
            self.scope.facts = self.scope.facts.assume(goals[0].formula)
        return any(goal.is_proved for goal in goals)

    def goal(self, statement: Expr) -> Goal:
        formula = self.translated(statement)
        plain = _is_equation(statement) or self.scope.facts.holds(formula) or not self.scope.sees_as_written(statement)
        return Goal(self.scope.facts, formula if plain else TRUE)

    def translated(self, statement: Expr) -> Formula:
        """Its formula, once the provisos are proved."""
        scope, before = self.scope, self.scope.facts
        formula = scope.statement(statement)
        provisos, scope.provisos, scope.facts = scope.provisos, [], before
        for proviso in provisos:
            self.discharge(proviso, statement)
        return formula

    def discharge(self, proviso: Proviso, statement: Expr) -> None:
        suggested = self.search.suggest(statement, proviso[0])
        suggested += self.search.sufficient(Goal(self.scope.facts, proviso[0]))
        while not self.attempt([Goal(self.scope.facts, own) for own in proviso], t.And(tuple(suggested))):
            while suggested and self.proves_apart(suggested[0]):
                del suggested[0]
            if not suggested or not self.supposes(suggested.pop(0)):
                raise Unsupported(f"no method applies to {statement} here: it may be undefined")

    def proves_apart(self, statement: Expr) -> bool:
        proof = replace(self, scope=Translator(self.scope.facts))
        return proof.proves(statement) and proof.conditions == self.conditions


def _is_equation(statement: Expr) -> bool:
    match statement:
        case t.ForAll(inner) | t.Named(value=inner):
            return _is_equation(inner)
    return isinstance(statement, t.Relation) and statement.op == "=" and not isinstance(statement.left, t.Optimisers)


def _with_stated_slopes(facts: Context, *exprs: Expr) -> Context:
    """The derivative that an author states for a function of their own is a hypothesis."""
    queue, seen, point = list(exprs), set(), t.Symbol("t")
    for function in (node.function for expr in queue for node in walk(expr) if isinstance(node, t.Apply)):
        if function.slope and function not in seen:
            seen.add(function)
            queue.append(function.slope(point))
            name, head = fresh(), algebra.function_name(function)
            value = rewrite.refresh(facts, Translator(facts, {point: name}).term(queue[-1]))
            gap = Atom("fn", (name.value,), head, (1,)).value - value
            facts = facts.assume(ForAll((name,), Literal(gap, NIL)), subject=head)
    return facts
