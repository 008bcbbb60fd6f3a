"""The search is not trusted: with any hints, a rule refuses or leaves a goal that cannot be proved."""

from fractions import Fraction

import pytest
from prover_vocabulary import *

from chalkproof.core.formulas import TRUE, Literal
from chalkproof.core.goal import Goal
from chalkproof.core.masks import NEGATIVE, NIL, NONNEGATIVE, POSITIVE
from chalkproof.core.rewrite import Family
from chalkproof.core.terms import ONE, ZERO, Atom, Poly, fresh
from chalkproof.core.work import Refused, working
from chalkproof.elaborate.claims import assumed
from chalkproof.elaborate.scope import name_of
from chalkproof.elaborate.terms import Translator
from chalkproof.notation.functions import ABS, EXP
from chalkproof.search import known, rules
from chalkproof.search.facts import Facts
from chalkproof.search.prover import Prover
from chalkproof.theories import matrices as rows


@pytest.fixture(autouse=True)
def work():
    with working(10**6):
        yield


def goal_of(claim, *given):
    facts = assumed(Facts(), claim, given)
    return Goal(facts, Translator(facts).statement(claim))


def poly(term):
    return Translator(Facts()).term(lift(term))


def index(size):
    return fresh(size=poly(size))


def member(family, *places):
    return Atom("var", tuple(place.value for place in places), name_of(family)).value


def matrix(symbol):
    names = index(symbol.shape[0]), index(symbol.shape[1])
    return names, member(symbol, *names)


def quantified(facts):
    return next(clause for clause in facts.clauses if clause.names)


def instance_at(goal, value):
    clause = quantified(goal.context)
    return clause, {clause.names[0]: poly(value)}


def forged_reciprocal(term):
    """A negative exponent on something that may be zero."""
    return Poly({((poly(term).atom, -1),): 1})


def follows(goal, rule, *hints):
    """Whether the goal is proved by this step and a search on what the step leaves."""
    reduction = rule(goal.context, goal.formula, *hints)
    if all(Prover(part).run(10_000) for part in reduction.goals):
        goal.solve(reduction.conclude())
    return goal.is_proved


# Each is a false claim with its givens, and the step that a faulty search might offer for it.
REFUSED = {
    "a theorem of something else": ([a > 0], lambda goal: [lambda facts, _: rules.unfold(facts, TRUE)]),
    "unfolding a comparison": ([a > 0], lambda goal: [rules.unfold]),
    "cases on a free index": ([count > 0], lambda goal: [rules.cases, Literal(index(count).value, NONNEGATIVE)]),
    "a lemma on a free index": ([count > 0], lambda goal: [rules.lemma, Literal(index(count).value, NONNEGATIVE)]),
    "pointwise, for an inequation": ([ne(total(p[i] - q[i]), 0)], lambda goal: [rules.pointwise, {}]),
    "pointwise, over an index twice": ([a > 0], lambda goal: [rules.pointwise, {(index(n),) * 2: ONE}]),
    "an alternative of a conjunction": ([(r > 0) & (a > 0)], lambda goal: [rules.alternative, 0]),
    "a refutation with an open index": (
        [t.FALSE, each(x[i] > 0, i, 1, count)],
        lambda goal: [rules.refutation, known.evident(goal.context, index(count).value)],
    ),
    "an instance of another goal's fact": (
        [x[1] > 0],
        lambda goal: [rules.instances, [instance_at(goal_of(t.TRUE, each(x[i] > 0)), 0)]],
    ),
    "a witness for no quantifier": ([a > 0], lambda goal: [rules.witness, {}]),
    "what is known under other facts": (
        [a > 0],
        lambda goal: [rules.combination, known.evident(goal_of(t.TRUE, a > 0).context, poly(a))],
    ),
    "subtracting what may be negative": (
        [a >= 0],
        lambda goal: [rules.combination, known.anything(goal.context, poly(a))],
    ),
    "subtracting a bound from an equation": (
        [eq(a**2, 0)],
        lambda goal: [rules.combination, known.square(goal.context, poly(a))],
    ),
    "an index that cancels": (
        [count > 0],
        lambda goal: [
            rules.combination,
            known.evident(goal.context, poly(count) - (own := index(count)).value)
            + known.evident(goal.context, own.value),
        ],
    ),
    "restating more weakly": ([a**2 > 0], lambda goal: [rules.restated, Literal(poly(a**2), NONNEGATIVE)]),
    "restating as something else": ([a > 0], lambda goal: [rules.restated, Literal(poly(r), POSITIVE)]),
    "restating without a factor": ([a * r > 0], lambda goal: [rules.restated, Literal(ONE, POSITIVE)]),
    "squaring an inequation": ([ne(a, 0)], lambda goal: [rules.squares, poly(a)]),
    "congruence with too few parts": ([eq(f(a), 0)], lambda goal: [rules.congruence, poly(f(a)).atom, ()]),
    "a cut at a free index": ([count > 0], lambda goal: [rules.split_ranges, (index(count).value,)]),
    "a centre that moves": ([a > 0], lambda goal: [rules.change_of_variable, name_of(a), Family((), poly(a + 1))]),
    "induction on a real": ([r >= 1], lambda goal: [rules.induction, name_of(r), 1]),
    "induction on a family": ([eq(label[1], label[2])], lambda goal: [rules.induction, name_of(label), 1]),
    "a mean value in no known direction": (
        [a >= 0],
        lambda goal: [rules.mean_value, poly(z), name_of(z), ZERO, poly(a)],
    ),
    "an instance out of range": (
        [x[n + 1] > 0, each(x[i] > 0)],
        lambda goal: [known.instance(goal.context, *instance_at(goal, n))],
    ),
    "an instance in an empty range": (
        [x[1] > 0, each(x[i] > 0, i, 1, count)],
        lambda goal: [known.instance(goal.context, *instance_at(goal, 0))],
    ),
    "a form that is not definite": (
        [a > 0, each(x[i] > 0)],
        lambda goal: [known.form(goal.context, quantified(goal.context), index(n), ONE)],
    ),
    "the exponential of a bound": (
        [eq(EXP(r), 1)],
        lambda goal: [known.exponential(known.evident(goal.context, poly(r)))],
    ),
    "cases with one left out": (
        [a > 0],
        lambda goal: [known.by_cases(goal.context, ONE, (Literal(poly(a), POSITIVE), Literal(poly(a), NEGATIVE)))],
    ),
    "values with one left out": (
        [eq(a**2, a), one_of(a, 0, 1, 2)],
        lambda goal: [known.by_cases(goal.context, poly(a**2), (Literal(poly(a), NIL), Literal(poly(a - 1), NIL)))],
    ),
    "a total over a real": ([a > 0], lambda goal: [known.square(goal.context, poly(a)).total((name_of(a),))]),
    "an inverse of what may be singular": (
        [a > 0],
        lambda goal: [known.inverse(goal.context, matrix(A), ZERO, ZERO, True)],
    ),
    "an inverse outside the matrix": (
        [a > 0, has("invertible", A)],
        lambda goal: [known.inverse(goal.context, matrix(A), ONE, ONE, True)],
    ),
    "powers that may be negative": (
        [a > 0],
        lambda goal: [known.powers(goal.context, matrix(A), ZERO, ZERO, poly(k), ONE)],
    ),
    "a theorem of square matrices": (
        [a > 0],
        lambda goal: [rules.theorem, rows.TRACE, {"A": matrix(X), "B": matrix(X)}],
    ),
    "a range whose size is not whole": (
        [r * (r - 1) / 2 >= 0],
        lambda goal: [rules.pointwise, {(own := index(r),): own.value}],
    ),
    "an integral's variable as a constant": (
        [integral(f(z), 0, 1) >= 0],
        lambda goal: [rules.change_of_variable, goal.formula.poly.atoms[0].bound[0], Family((), ZERO)],
    ),
    "induction from a half": ([eq(2 * n, 1) | (n >= 2)], lambda goal: [rules.induction, name_of(n), Fraction(1, 2)]),
}

LEFT_OPEN = {
    "cases that miss zero": (
        [a**2 > 0],
        lambda goal: [rules.cases, Literal(poly(a), POSITIVE), Literal(poly(a), NEGATIVE)],
    ),
    "a lemma that is the claim": ([a > 0], lambda goal: [rules.lemma, goal.formula]),
    "contradiction": ([a > 0], lambda goal: [rules.contradiction]),
    "pointwise, of another sum": ([total(x[i]) >= 0], lambda goal: [rules.pointwise, {(index(n),): ONE}]),
    "pointwise, over an empty range": ([count > 0], lambda goal: [rules.pointwise, {(index(count),): ONE}]),
    "a refutation of what is true": ([a > 0], lambda goal: [rules.refutation, known.square(goal.context, poly(a))]),
    "an instance out of range": (
        [x[n + 1] > 0, each(x[i] > 0)],
        lambda goal: [rules.instances, [instance_at(goal, n)]],
    ),
    "a witness out of range": (
        [~each(x[i] > 0), x[n + 1] < 0],
        lambda goal: [rules.witness, {goal.formula.names[0]: poly(n)}],
    ),
    "a square that may vanish": ([a**2 > 0], lambda goal: [rules.combination, known.square(goal.context, poly(a))]),
    "a tangent that may touch": (
        [EXP(a) > 1 + a],
        lambda goal: [rules.combination, known.tangent(goal.context, poly(a))],
    ),
    "a forged reciprocal": (
        [ne(a, 0)],
        lambda goal: [
            rules.lemma,
            Literal(
                (known.anything(goal.context, forged_reciprocal(a)) * known.anything(goal.context, poly(a))).poly,
                POSITIVE,
            ),
        ],
    ),
    "the square of a negative side": ([-r >= 0], lambda goal: [rules.squares, poly(-r)]),
    "equal squares of opposite sides": ([eq(2 * r, 0)], lambda goal: [rules.squares, poly(r)]),
    "congruence of unequal parts": ([eq(f(a), f(b))], lambda goal: [rules.congruence, poly(f(a)).atom, (poly(b),)]),
    "induction from too late a start": ([n >= 2], lambda goal: [rules.induction, name_of(n), 2]),
    "induction with no base": ([eq(n, 0)], lambda goal: [rules.induction, name_of(n), 1]),
    "a mean value of another curve": ([r >= 1], lambda goal: [rules.mean_value, poly(z), name_of(z), ZERO, poly(r)]),
    "a mean value backwards": ([-r >= 0], lambda goal: [rules.mean_value, poly(z), name_of(z), ZERO, poly(-r)]),
    "a mean value across a kink": (
        [ABS(r - 1) >= 1],
        lambda goal: [rules.mean_value, poly(ABS(z - 1) - 1), name_of(z), ZERO, poly(r)],
    ),
    "concavity across a kink": (
        [ABS(a) >= 1, t.Between(a, -one, one)],
        lambda goal: [rules.concavity, poly(ABS(z) - 1), name_of(z), -ONE, poly(a), ONE],
    ),
    "concavity of a convex curve": (
        [a**2 >= 1, t.Between(a, -one, one)],
        lambda goal: [rules.concavity, poly(z**2 - 1), name_of(z), -ONE, poly(a), ONE],
    ),
    "concavity beyond the ends": (
        [1 - a**2 >= 0],
        lambda goal: [rules.concavity, poly(1 - z**2), name_of(z), -ONE, poly(a), ONE],
    ),
    "the maximum of nothing": (
        [count > 0],
        lambda goal: [rules.theorem, rows.MAXIMUM, {"v": ((index(count),), ONE)}],
    ),
    "a theorem without its premise": (
        [tr(A * A) >= 0],
        lambda goal: [rules.theorem, rows.TRACE, {"A": matrix(A), "B": matrix(A)}],
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_is_refused(name):
    statements, step = REFUSED[name]
    goal = goal_of(*statements)
    with pytest.raises(Refused):
        rule, *hints = step(goal)
        assert callable(rule), "a `Known` was made from bad hints"
        follows(goal, rule, *hints)


@pytest.mark.parametrize("name", LEFT_OPEN)
def test_leaves_a_goal_open(name):
    statements, step = LEFT_OPEN[name]
    goal = goal_of(*statements)
    assert not follows(goal, *step(goal))


def test_a_good_hint_closes_the_goal():
    goal = goal_of(EXP(a) >= 1 + a)
    assert follows(goal, rules.combination, known.tangent(goal.context, poly(a)))
