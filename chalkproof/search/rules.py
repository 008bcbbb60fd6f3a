"""Backward rules, derived from the core's. Each reduces a formula to goals, and says how their theorems give its own.

That last part runs only for the steps of a finished proof.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ..core import arithmetic, goal, logic, rewrite, signs
from ..core.derivative import derivative
from ..core.factoring import factor, over_one_denominator
from ..core.formulas import (
    FALSE,
    And,
    Definite,
    Exists,
    ForAll,
    Formula,
    Implies,
    Literal,
    Or,
    conjuncts,
    every,
    free_names,
    negate,
)
from ..core.goal import Goal, Reduction
from ..core.masks import ANY, NEGATIVE, NIL, NONNEGATIVE, NONZERO, POSITIVE
from ..core.terms import Atom, Name, Poly, fresh
from ..core.theorem import Theorem
from ..core.work import Refused, need
from ..elaborate.axioms import instance as row_instance
from ..theories import derivatives, matrices
from ..theories.axioms import Axiom
from . import axioms
from .clauses import Clause
from .facts import Facts
from .known import Known, Lemmas

induction = goal.induction


def unfold(facts: Facts, formula: Formula) -> Reduction:
    match formula:
        case And(parts):
            return _step(facts, formula, [Goal(facts, part) for part in parts])
        case Implies(premise, conclusion):
            return _step(facts, formula, [Goal(facts.assume(premise), conclusion)])
        case ForAll():
            return goal.fix(facts, formula)
        case Definite(names, poly, strict):
            found: Any = axioms.applied(facts, matrices.BY_DEFINITION[strict], {"A": (names, poly)})
            return _backwards(facts, formula, logic.weaken(facts, found, formula))
    raise Refused


def cases(facts: Facts, formula: Formula, *parts: Formula) -> Reduction:
    closed = tuple(_closed(facts, part) for part in parts)
    return _step(facts, formula, [Goal(facts, Or(closed)), *(Goal(facts.assume(own), formula) for own in closed)])


def lemma(facts: Facts, formula: Formula, *steps: Formula) -> Reduction:
    closed = [_closed(facts, step) for step in steps]
    return _step(facts, formula, [*(Goal(facts, step) for step in closed), Goal(facts.assume(*closed), formula)])


def contradiction(facts: Facts, formula: Formula) -> Reduction:
    return _step(facts, formula, [Goal(facts.assume(negate(formula)), FALSE)])


def alternative(facts: Facts, formula: Formula, position: int) -> Reduction:
    if not isinstance(formula, Or):
        raise Refused
    others = [negate(part) for at, part in enumerate(formula.parts) if at != position]
    return _step(facts, formula, [Goal(facts.assume(*others), formula.parts[position])])


def refutation(facts: Facts, formula: Formula, known: Known) -> Reduction:
    """Anything follows once something that is known has also been disproved."""
    need(facts.is_valid(known.theorem))
    return _step(facts, formula, [Goal(facts, Literal(known.poly, ANY & ~known.signs))], lambda: [known.theorem])


def instances(facts: Facts, formula: Formula, choices: list[tuple[Clause, rewrite.Substitution]]) -> Reduction:
    """Spell out what facts say at particular values."""
    found, inner = [], facts
    for clause, values in choices:
        instance = logic.instantiate(facts, clause.theorem, _refreshed(facts, values))
        found.append(logic.normalise(facts, logic.discharge(instance)))
        need(facts.is_valid(found[-1]))
        inner = inner.assume(found[-1].conclusion, origin=clause.origin)
    return _step(facts, formula, [Goal(inner, formula)], lambda: found)


def witness(facts: Facts, formula: Formula, values: rewrite.Substitution) -> Reduction:
    if not isinstance(formula, Exists) or values.keys() != set(formula.names):
        raise Refused
    names, (none,) = logic.eliminate(facts, logic.assume(facts, denial := negate(formula)))
    own = _refreshed(facts, {name: values[old] for name, old in zip(names, formula.names, strict=True)})
    instance = logic.instantiate(facts, none, own)
    wanted = And((*(part for part in instance.hypotheses if part != denial), negate(instance.conclusion)))
    return _step(facts, formula, [Goal(facts, _closed(facts, wanted, restate=False))], lambda: [instance])


def theorem(facts: Facts, formula: Formula, row: Axiom, terms: axioms.Terms) -> Reduction:
    """Use a row of the table: prove its premises, and assume its conclusion."""
    found = axioms.applied(facts, row, terms)
    need(found.hypotheses or isinstance(found.conclusion, Implies))
    return implication(facts, formula, logic.discharge(found))


def implication(facts: Facts, formula: Formula, known: Theorem) -> Reduction:
    """Prove its premise, if it has one, and assume its conclusion."""
    found = logic.normalise(facts, known)
    if not isinstance(found.conclusion, Implies) and facts.is_valid(found):
        return _step(facts, formula, [Goal(facts.assume(found.conclusion), formula)], lambda: [found])
    if not isinstance(both := found.conclusion, Implies) or not facts.is_valid(found):
        raise Refused
    goals = [Goal(facts, both.premise), Goal(facts.assume(both.premise, both.conclusion), formula)]
    return _step(facts, formula, goals, lambda: [found])


def identities(facts: Facts, formula: Formula) -> Reduction:
    """Let the oracle note what holds among the values of functions in the formula."""
    return _step(facts, formula, [Goal(facts.suppose(about=formula), formula)])


def mean_value(facts: Facts, formula: Formula, curve: Poly, name: Name, start: Poly, end: Poly) -> Reduction:
    """The polynomial is the curve's value at `end`; follow the curve there from `start`."""
    allowed, direction = _literal(formula).signs, signs.sign(facts, rewrite.refresh(facts, end - start))
    need(allowed in (NIL, NONNEGATIVE, POSITIVE) and direction & NONZERO != NONZERO)
    origin = Literal(rewrite.refresh(facts, curve, {name: start}), POSITIVE)
    climbs = allowed == POSITIVE and not direction & NIL and not facts.holds(origin)
    row = derivatives.CONSTANT if allowed == NIL else derivatives.INCREASING
    a, b, curve = (end, start, -curve) if direction & NEGATIVE else (start, end, curve)
    values: dict[Any, rewrite.Value] = {
        derivatives.a: a,
        derivatives.b: b,
        derivatives.f: rewrite.Family((name,), curve),
    }
    if climbs:
        row = derivatives.STRICTLY_INCREASING
        values[derivatives.g] = rewrite.Family((name,), derivative(facts, rewrite.refresh(facts, curve), name))
    return _by_slope(facts, formula, row, values, NONNEGATIVE if climbs else allowed)


def concavity(facts: Facts, formula: Formula, curve: Poly, name: Name, start: Poly, at: Poly, end: Poly) -> Reduction:
    """The polynomial is the value at `at` of a concave curve, so it is at least the lower of its ends."""
    need(_literal(formula).signs in (NONNEGATIVE, POSITIVE))
    values: dict[Any, rewrite.Value] = {derivatives.a: start, derivatives.x: at, derivatives.b: end}
    values[derivatives.f] = rewrite.Family((name,), curve)
    return _by_slope(facts, formula, derivatives.CONCAVE, values, _literal(formula).signs)


def pointwise(facts: Facts, formula: Formula, summands: dict[tuple[Name, ...], Poly]) -> Reduction:
    """Prove a sum term by term. A strict inequality comes from the first summand."""
    literal = _literal(formula)
    need(literal.signs in (NIL, NONNEGATIVE, POSITIVE))
    rest, goals, totals, parts = literal.poly, [], [], []
    for position, (names, body) in enumerate(summands.items()):
        allowed = literal.signs | NIL if position else literal.signs
        each = logic.assume(facts, every(names, Literal(rewrite.refresh(facts, body), allowed)))
        opened, (term,) = logic.eliminate(facts, each) if names else ((), [each])
        totals.append(arithmetic.total(facts, term, opened))
        parts.append(Literal(logic.eliminate(facts, totals[-1])[1][0].literal.poly, allowed))
        rest -= parts[-1].poly
        nonempty = [Literal(name.extent, POSITIVE) for name in names if allowed == POSITIVE]
        goals.append(Goal(facts, _closed(facts, And((*nonempty, each.conclusion)), restate=False)))
    left = Literal(rest, NIL if summands else literal.signs)
    return _step(facts, formula, [Goal(facts, left), *goals], lambda: [*totals, _sum(facts, left, *parts)])


def combination(facts: Facts, formula: Formula, known: Known) -> Reduction:
    """Subtract something whose sign is known."""
    literal = _literal(formula)
    need(facts.is_valid(known.theorem))
    rest = Literal(literal.poly - known.poly, literal.signs if known.signs == NIL else NONNEGATIVE)
    need(known.signs == NIL or (literal.signs in (NONNEGATIVE, POSITIVE) and not known.signs & NEGATIVE))
    if literal.signs != POSITIVE or known.signs != NONNEGATIVE:
        return _step(
            facts, formula, [Goal(facts, rest)], lambda: [known.theorem, _sum(facts, rest, known.theorem.literal)]
        )
    strictly = Literal(rest.poly, POSITIVE)

    def lemmas() -> list[Theorem]:
        sums = _sum(facts, rest, Literal(known.poly, POSITIVE)), _sum(facts, strictly, known.theorem.literal)
        return [known.theorem, *sums, *known.why()]

    return _step(facts, formula, [Goal(facts, rest), Goal(facts.assume(*known.vanishing), strictly)], lemmas)


def restated(facts: Facts, formula: Formula, other: Literal, *lemmas: Theorem) -> Reduction:
    """A stronger claim about a multiple of the polynomial, or about one that the lemmas give the same sign."""
    return _step(facts, formula, [Goal(facts, other)], lambda: lemmas)


def numerator(facts: Facts, formula: Formula) -> Reduction:
    """A quotient is zero because one of its numerator's factors is."""
    poly = _literal(formula).poly
    rest = over_one_denominator(poly)[1]

    def lemmas() -> list[Theorem]:
        parts = [part for part, _ in factor(rest)[1]]
        if_none = arithmetic.factors(facts, rest, *(logic.assume(facts, Literal(part, NONZERO)) for part in parts))
        if_one = (arithmetic.factors(facts, poly, logic.assume(facts, Literal(part, NIL))) for part in parts)
        return [if_none, *if_one] if rest else [arithmetic.factors(facts, poly)]

    return _step(facts, formula, [Goal(facts, Literal(rest, NIL))], lemmas)


def squares(facts: Facts, formula: Formula, larger: Poly) -> Reduction:
    """a ≥ b, from a ≥ 0 and a² ≥ b². For a = b, b ≥ 0 is needed too."""
    literal = _literal(formula)
    need(literal.signs in (NIL, NONNEGATIVE, POSITIVE))
    a = rewrite.refresh(facts, larger)
    b = a - literal.poly
    sides = [(a, 1), (b, -1)] if literal.signs == NIL else [(a, 1)]

    def lemmas() -> Iterable[Theorem]:
        """If the side were the smaller of the two, their sum would be positive, and its square the smaller too."""
        for side, way in sides:
            for allowed in (NEGATIVE, NIL):
                gap = logic.assume(facts, Literal(literal.poly * way, allowed))
                both = arithmetic.linear(facts, [(2, logic.assume(facts, Literal(side, NONNEGATIVE))), (-1, gap)])
                yield arithmetic.multiply(facts, gap, both)

    goals = [*(Literal(side, NONNEGATIVE) for side, _ in sides), Literal(a * a - b * b, literal.signs)]
    return _step(facts, formula, [Goal(facts, own) for own in goals], lemmas)


def congruence(facts: Facts, formula: Formula, atom: Atom, parts: tuple[Poly, ...]) -> Reduction:
    """Replace the arguments, or the body, of one atom by equal ones."""
    literal = _literal(formula)
    need(all(name.is_fixed for name in atom.free) and all(name.size is not None for name in atom.bound))
    equal = logic.congruence(facts, literal.poly, atom, tuple(rewrite.refresh(facts, part) for part in parts))
    rest = Literal(literal.poly - equal.literal.poly, literal.signs)
    goals = [Goal(facts, And(equal.hypotheses)), Goal(facts, rest)]
    return _step(facts, formula, goals, lambda: [equal, _sum(facts, rest, equal.literal)])


def split_ranges(facts: Facts, formula: Formula, cuts: tuple[Poly, ...]) -> Reduction:
    inner = facts.with_form(cuts=facts.cuts + tuple(rewrite.refresh(facts, cut) for cut in cuts))
    return _step(facts, formula, [Goal(inner, formula)])


def release(facts: Facts, formula: Formula, heads: frozenset[Name] | None) -> Reduction:
    """Multiply out some definitions, or all."""
    return _step(facts, formula, [Goal(facts.with_form(released=heads, spelled_out=True), formula)])


def change_of_variable(facts: Facts, formula: Formula, name: Name, centre: rewrite.Family) -> Reduction:
    """Write a variable as a centre plus a new, arbitrary step."""
    need(all(other.is_fixed for other in (name, *centre.free)) and name not in (*centre.free, *centre.parameters))
    args, step = tuple(parameter.value for parameter in centre.parameters), fresh(source=name.source)
    gap = Atom("var", args, name).value - rewrite.refresh(facts, centre.body)
    equation = ForAll(centre.parameters, Literal(gap - Atom("var", args, step).value, NIL))
    rest = Goal(facts.assume(equation, subject=name), formula)

    def conclude() -> Theorem:
        theorem = logic.instance(facts, _exported(facts, rest), {step: rewrite.Family(centre.parameters, gap)})
        if theorem is None:
            raise Refused
        return theorem

    return Reduction((rest,), conclude)


def _step(
    facts: Facts, formula: Formula, goals: list[Goal], lemmas: Callable[[], Iterable[Theorem]] = list
) -> Reduction:
    """The formula follows propositionally from the goals, each under what its context assumes, and the lemmas."""
    return Reduction(
        tuple(goals), lambda: logic.tautology(facts, formula, *(_exported(facts, own) for own in goals), *lemmas())
    )


def _by_slope(facts: Facts, formula: Formula, row: Axiom, values: dict[Any, rewrite.Value], allowed: int) -> Reduction:
    """The row gives the sign of a difference, or of one of two. What is left of the polynomial has these signs."""
    found = row_instance(facts, row, values)
    found = logic.eliminate(facts, found)[1][0] if isinstance(found.conclusion, Implies) else found
    gaps = found.conclusion.parts if isinstance(found.conclusion, Or) else (found.conclusion,)
    pairs = [(Literal(_literal(formula).poly - _literal(gap).poly, allowed), _literal(gap)) for gap in gaps]
    rests = [Goal(facts, rest) for rest, _ in pairs]
    return _backwards(facts, formula, found, rests, lambda: [_sum(facts, *pair) for pair in pairs])


def _backwards(
    facts: Facts, formula: Formula, found: Theorem, others: Iterable[Goal] = (), lemmas: Lemmas = list
) -> Reduction:
    """Its hypotheses, as goals. One about all values of a new real name is taken at that name."""
    need(found.indices <= facts.fixed)
    goals, generic = list(others), []
    for part in found.hypotheses:
        match part:
            case ForAll((name,), body) if name.size is None and name not in facts.fixed:
                guards, wanted = (conjuncts(body.premise), body.conclusion) if isinstance(body, Implies) else ((), body)
                goals.append(Goal(facts.assume(*guards) if guards else facts, wanted))
                generic.append((goals[-1], part))
            case _:
                goals.append(Goal(facts, part))

    def conclude() -> Theorem:
        proved = {own: _exported(facts, own) for own in goals}
        for own, part in generic:
            proved[own] = logic.generalise(logic.tautology(facts, part.body, proved[own]), part.names)
        return logic.tautology(facts, formula, found, *proved.values(), *lemmas())

    return Reduction(tuple(goals), conclude)


def _exported(facts: Facts, proved: Goal) -> Theorem:
    assert proved.theorem is not None
    return proved.theorem if proved.context is facts else logic.export(facts, proved.theorem)


def _sum(facts: Facts, *literals: Literal) -> Theorem:
    """The sign of their sum, if they hold."""
    return arithmetic.linear(facts, [(1, logic.assume(facts, literal)) for literal in literals])


def _literal(formula: Formula) -> Literal:
    if not isinstance(formula, Literal):
        raise Refused
    return formula


def _closed(facts: Facts, formula: Formula, restate: bool = True) -> Formula:
    """A formula to assume. With a free index the proof would hold only where its range is not empty."""
    formula = rewrite.restate(facts, formula) if restate else formula
    need(all(name.is_fixed for name in free_names(formula)))
    return formula


def _refreshed(facts: Facts, values: rewrite.Substitution) -> rewrite.Substitution:
    return {name: rewrite.refresh(facts, value) if isinstance(value, Poly) else value for name, value in values.items()}
