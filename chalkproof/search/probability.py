"""Tactics for expectations. Each finds a function whose sign is the same at every outcome, and takes its mean.

Linearising the goal in its means gives Jensen's inequality, by the tangent, and that a variance is not negative.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice
from typing import Any

from ..core import algebra, logic, rewrite, signs
from ..core.derivative import derivative
from ..core.formulas import Literal
from ..core.goal import Goal
from ..core.masks import NIL, NONNEGATIVE, NONZERO, POSITIVE
from ..core.terms import ONE, ZERO, Atom, Name, Poly, add, descend, fresh
from ..core.theorem import Theorem
from ..core.work import Refused, Unsupported, current
from ..elaborate import distributions
from ..elaborate.axioms import instance
from ..elaborate.chance import INDEPENDENT, LAW, MEAN, OUTCOME, at_outcome, information
from ..elaborate.expectations import locate, monotonicity
from ..elaborate.terms import Translator
from ..notation import tree as t
from ..notation.expr import Expr, NotationError
from ..notation.meaning import meaning
from ..notation.randomness import has_chance
from ..notation.shapes import SCALAR, shape
from ..theories import probability as rows
from ..theories.probability import X, Y
from . import rules
from .clauses import Clause
from .expectations import independences, mapped, stated
from .facts import Facts
from .matching import guesses
from .moves import Moves, ground_atoms, ground_literals

MAX_FACTS = 4
WRITTEN = "the statement as written"
Args = tuple[Poly, ...]  # of a mean: what it is conditional on


def remember(goal: Goal, statement: Expr) -> None:
    """The normal form forgets what stood under each expectation, which is often the function that a proof needs."""
    if has_chance(statement):
        is_scalar = isinstance(statement, t.Relation) and all(shape(side) == SCALAR for side in statement.children)
        _root(goal.context).notes[WRITTEN] = statement if is_scalar else None


def is_in_play() -> bool:
    """Whether this verification has met an expectation, or a law."""
    return MEAN in current().table or LAW in current().table


def means(poly: Poly) -> list[Atom]:
    return [atom for atom in ground_atoms(poly, "op") if MEAN.heads(atom)]


def by_monotonicity(facts: Facts, goal: Literal) -> Moves:
    found = [atom for atom in descend(goal.poly) if MEAN.heads(atom)]
    for args in dict.fromkeys(own.args for own in found if all(name.is_fixed for arg in own.args for name in arg.free)):
        outcome = fresh()
        for body in dict.fromkeys(_integrands(facts, goal.poly, outcome, args)):
            if body and MEAN(facts, (outcome,), body, *args) == goal.poly:
                yield rules.implication, monotonicity(facts, outcome, body, goal.signs, args)
                for finer in dict.fromkeys(information(own) for own in means(body) if outcome in own.free and own.args):
                    if (inner := MEAN(facts, (outcome,), body, outcome.value, finer)) != body:
                        yield rules.implication, monotonicity(facts, outcome, inner, goal.signs, args)


def by_known_means(facts: Facts, goal: Literal) -> Moves:
    """Take the mean of a fact, or of a standard inequality, for the case that the normal form hides it in the goal."""
    found, outcome = means(goal.poly), fresh()
    standard = (own for atom in found for own in _standard(facts, atom, outcome))
    options = (*_stated(facts, goal.poly, outcome), *_partitions(facts, found, outcome), *standard)
    for body, allowed, args in dict.fromkeys(options):
        mean = Literal(MEAN(facts, (outcome,), body, *args), allowed)
        if (allowed == NIL or goal.signs != NIL) and not facts.holds(mean):
            yield rules.implication, monotonicity(facts, outcome, body, allowed, args)


def by_rows(facts: Facts, goal: Literal) -> Moves:
    """Cauchy–Schwarz for the factors of a product, Jensen for an unknown function, and independent formulas."""
    outcome = fresh()

    def variable(body: Poly) -> rewrite.Family:
        return rewrite.Family((outcome,), body)

    bodies = [_body(facts, mean, outcome) for mean in means(goal.poly) if not mean.args]
    for body in bodies if goal.signs != NIL else ():
        for pair in islice(_halves(body), MAX_FACTS):
            centred = [own - MEAN(facts, (outcome,), own) for own in pair]
            for first, second in (pair, centred):
                yield rules.implication, instance(facts, rows.CAUCHY_SCHWARZ, {X: variable(first), Y: variable(second)})
        if (call := body.atom) and call.kind == "fn" and call.orders == (0,) and call.head.source.is_unknown:
            point = fresh()
            for side in (1, -1):
                curve = rewrite.Family((point,), algebra.apply(facts, call.head.source, (point.value,)) * side)
                yield rules.implication, instance(facts, rows.JENSEN, {X: variable(call.args[0]), rows.f: curve})
    for first, second in _independent_formulas(facts, outcome) if bodies else ():
        for j, k in ((1, 1), (2, 1), (1, 2), (2, 2)):
            values = {X: variable(first), Y: variable(second), rows.j: ONE * j, rows.k: ONE * k}
            yield rules.implication, instance(facts, rows.MIXED_MOMENTS, values)  # type: ignore[arg-type]


def by_laws(facts: Facts, goal: Literal) -> Moves:
    """Show that a variable has a law."""
    if (atom := goal.poly.atom) is None or not LAW.heads(atom):
        return

    def law_of(source: Atom) -> Theorem:
        for fact, origin in stated(facts, source, LAW):
            if locate(facts, distributions.Stated.by(fact).operand, source) is not None:
                current().consulted.add(origin)
                return fact
        raise Refused

    for apart in (None, *independences(facts, atom)):
        with suppress(Refused):
            yield rules.implication, distributions.normality(facts, atom, law_of, apart)
    yield rules.implication, distributions.by_transform(facts, atom)


def _halves(body: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Ways to write a monomial as a product."""
    if len(body.monomial) > 1:
        for factor in body.monomial[: 1 if len(body.monomial) == 2 else None]:
            yield Poly({(factor,): 1}), Poly({tuple(own for own in body.monomial if own != factor): 1})
    elif (k := body.monomial[0][1]) > 2 and k.denominator == 1:
        atom = body.monomial[0][0].value
        yield atom ** (int(k) // 2), atom ** (int(k) - int(k) // 2)


def _independent_formulas(facts: Facts, outcome: Name) -> Iterator[tuple[Poly, Poly]]:
    """Pairs of independent scalars, one of which has several terms, so that the normal form takes it apart."""
    for clause in ground_literals(facts):
        if (predicate := clause.literal.poly.atom) and INDEPENDENT.heads(predicate) and not predicate.args[0]:
            members = (group.atom for group in predicate.args[1:])
            scalars = [_body(facts, own, outcome) for own in members if own and not own.bound[1:]]
            yield from (pair for pair in combinations(scalars, 2) if max(len(own.terms) for own in pair) > 1)


def _body(facts: Facts, mean: Atom, outcome: Name) -> Poly:
    return rewrite.substitute(facts, mean.body, {mean.bound[0]: outcome})


def _integrands(facts: Facts, poly: Poly, outcome: Name, args: Args) -> Iterator[Poly]:
    """Functions whose mean it may be."""
    step = fresh()

    def perturbed(atom: Atom) -> Poly | None:
        if MEAN.heads(atom) and atom.args == args:
            return atom.value + step.value * (_body(facts, atom, outcome) - atom.value)
        return atom.value if atom.kind == "op" or not any(map(MEAN.heads, descend(atom.value))) else None

    with suppress(Unsupported):
        yield poly + rewrite.refresh(facts, derivative(facts, mapped(facts, poly, perturbed), step), {step: ZERO})
    if not args and (written := _root(facts).notes.get(WRITTEN)) is not None:
        with suppress(Unsupported, NotationError):
            scope = at_outcome(Translator(facts), outcome)
            scope.holds_names = False
            body = scope.term(_without_means(written.left - written.right))
            yield from (rewrite.refresh(facts, body * side) for side in (1, -1))


def _without_means(expr: Expr) -> Expr:
    if isinstance(expr, t.Named | t.Stochastic) and (written_out := meaning(expr)) is not None:
        return _without_means(written_out)
    if isinstance(expr, t.Expectation):
        return expr if expr.given.members else expr.body
    return expr.map(_without_means) if has_chance(expr) else expr


def _root(facts: Any) -> Facts:
    return facts.outer[0] if facts.outer else facts


def _partitions(facts: Facts, found: list[Atom], outcome: Name) -> Iterator[tuple[Poly, int, Args]]:
    """Events that stand with the same other factors may be all the cases that there are."""
    groups: dict[tuple[Poly, Args, frozenset[Name]], list[Poly]] = {}
    for mean in found:
        body = _body(facts, mean, outcome)
        for event in (own for own in body.atoms if own.kind in ("zero", "pos")):
            rest = Poly({tuple(own for own in body.monomial if own[0] != event): 1})
            groups.setdefault((rest, mean.args, event.free), []).append(event.value)
    yield from ((rest * (1 - add(events)), NIL, args) for (rest, args, _), events in groups.items() if events[1:])


def _stated(facts: Facts, poly: Poly, outcome: Name) -> Iterator[tuple[Poly, int, Args]]:
    """The latest facts that hold at every outcome."""
    conditions = dict.fromkeys([*(own.args for own in means(poly)), ()])
    found = (own for clause in reversed(list(facts.clauses)) for own in _at_outcome(facts, clause, poly, outcome))
    return ((own.poly, own.signs, args) for own in islice(found, MAX_FACTS) for args in conditions)


def _at_outcome(facts: Facts, clause: Clause, poly: Poly, outcome: Name) -> Iterator[Literal]:
    if not isinstance(clause.fact, Literal) or clause.guards or clause.fact.signs == NONZERO:
        return
    firsts = {own.args[0] for own in descend(clause.fact.poly) if own.args and own.kind == "var"}
    for name in clause.names:
        if name.source in (None, OUTCOME) and name.value in firsts and not name.integer:
            for values in guesses([own for own in clause.names if own != name], clause.atoms, poly.atoms):
                with suppress(Refused):
                    theorem = logic.instance(facts, clause.theorem, {**values, name: outcome.value})
                    if theorem and theorem.literal.poly and all(own.is_fixed for own in theorem.free):
                        yield theorem.literal


def _standard(facts: Facts, mean: Atom, outcome: Name) -> Iterator[tuple[Poly, int, Args]]:
    """The inequalities of Markov and Chebyshev for a probability, and the variance of the root of a square."""
    body = _body(facts, mean, outcome)
    if (event := body.atom) and event.kind == "pos":
        gap = event.args[0]
        level = Poly({own: w for own, w in gap.terms.items() if outcome not in Poly({own: 1}).free})
        size, level, tail = gap - level, -level, body
        if signs.sign(facts, level) != POSITIVE:
            size, level, tail = -size, -level, ONE - body
        if signs.sign(facts, level) == POSITIVE:
            ratio = size * algebra.reciprocal(facts, level)
            yield from ((own - tail, NONNEGATIVE, mean.args) for own in (ratio, ratio * ratio))
    elif len(body.terms) == 1 and all(k % 2 == 0 for _, k in body.monomial):
        root = Poly({tuple((atom, k // 2) for atom, k in body.monomial): 1})
        yield (root - MEAN(facts, (outcome,), root, *mean.args)) ** 2, NONNEGATIVE, mean.args
