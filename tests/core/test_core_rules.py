"""Each rule of the core makes the theorem that it should, and refuses a near miss."""

from dataclasses import dataclass
from fractions import Fraction

import pytest
from core_vocabulary import *

from chalkproof.core import algebra, arithmetic, binders, logic, rewrite, sums
from chalkproof.core.context import Context
from chalkproof.core.derivative import derivative
from chalkproof.core.formulas import FALSE, TRUE, And, Exists, ForAll, Implies, IsInteger, Literal, Or, negate
from chalkproof.core.goal import Goal, fix, induction
from chalkproof.core.masks import ANY, NONPOSITIVE
from chalkproof.core.rewrite import Family
from chalkproof.core.terms import ONE, ZERO, fresh
from chalkproof.core.theorem import axiom
from chalkproof.core.work import Refused, Unsupported, working
from chalkproof.search.facts import Facts


@pytest.fixture
def root():
    return Facts()


def refused(rule, *arguments, **options):
    try:
        rule(*arguments, **options)
    except Refused:
        return True
    return False


def follows(context, formula, *premises, given=()):
    return not refused(logic.tautology, context, formula, *premises, given=given)


def test_an_assumption_is_no_proof(root):
    assumed = logic.assume(root, positive(a))
    assert not root.proves(assumed, positive(a))
    assert root.proves(logic.discharge(assumed), Implies(And((positive(a),)), positive(a)))


def test_a_theorem_leaves_its_context_only_with_its_hypotheses(root):
    inner, sibling = root.assume(positive(a)), root.assume(negative(a))
    theorem = logic.evident(inner, positive(a + 1))
    assert inner.assume(positive(b)).proves(theorem, positive(a + 1))
    assert not root.proves(theorem, positive(a + 1))
    assert refused(logic.normalise, sibling, theorem)
    assert refused(logic.export, sibling, theorem)
    assert logic.export(root, theorem).hypotheses == (positive(a),)


def test_tautology(root):
    implication = logic.assume(root, rule := Implies(positive(a), positive(b)))
    assert follows(root, negative(b * -2), implication, given=(rule, positive(a)))
    assert not follows(root, positive(b), implication, given=(positive(a),))
    assert not follows(root, positive(a), implication, given=(rule, positive(b)))
    assert follows(root, Or((positive(a), zero(a), negative(a))))
    assert not follows(root, Or((positive(a), negative(a))))
    each = ForAll((I,), Implies(IsInteger(x(i)), positive(x(i))))
    assert follows(root, Or((each, negate(each))))
    assert not follows(root, Exists((I,), each.body), given=(each,))


def test_idle_hypotheses_cost_a_tautology_nothing(root):
    guard = And(tuple(Or((positive(a + k), positive(b + k))) for k in range(60)))
    premise = logic.eliminate(root, axiom(root, "test", Implies(guard, nonnegative(a * r))))[1][0]
    with working(100):
        assert follows(root, nonnegative(a), premise, arithmetic.cancel(root, a * r), given=premise.hypotheses)


def test_evident(root):
    assert logic.evident(root, positive(r + a * a))
    assert not logic.evident(root, positive(a * a))
    assert not logic.evident(root, nonzero(forged_reciprocal(a)))
    inner = root.assume(positive(a))
    assert logic.evident(inner, nonzero(forged_reciprocal(a)))
    assert not logic.evident(inner, ForAll((A,), positive(a)))


def test_eliminate(root):
    def parts(context, formula):
        return logic.eliminate(context, axiom(context, "test", formula))

    assert [own.conclusion for own in parts(root, And((zero(a), zero(b))))[1]] == [zero(a), zero(b)]
    assert parts(root, Implies(And((positive(r), positive(a))), zero(b)))[1][0].hypotheses == (positive(a),)
    assert parts(root, ForAll((I,), FALSE))[1][0].indices == {I}
    assert parts(root.assume(positive(a)), ForAll((A,), zero(a * b)))[0] != (A,)
    assert refused(parts, root, Or((zero(a), zero(b))))
    assert refused(parts, root, Exists((A,), zero(a)))


def test_generalise(root):
    assert logic.generalise(logic.evident(root, nonnegative(a * a)), (A,)).conclusion == ForAll(
        (A,), nonnegative(a * a)
    )
    assert refused(logic.generalise, logic.assume(root, positive(a)), (A,))
    assert refused(logic.generalise, logic.evident(root.assume(positive(a)), positive(a)), (A,))
    in_range = logic.evident(root, positive(n - i))
    assert not logic.generalise(in_range, (N, I)).indices
    assert refused(logic.generalise, in_range, (N,))
    assert refused(logic.generalise, in_range, (I, N))
    assert refused(logic.generalise, logic.evident(root.assume(positive(x(i))), positive(n - i)), (N,))


def test_an_index_that_cancels_is_still_assumed(root):
    parts = [(1, logic.evident(root, own)) for own in (positive(n - i), nonnegative(i))]
    nonempty = arithmetic.linear(root, parts)
    assert nonempty.conclusion == positive(n)
    assert not root.proves(nonempty, positive(n))
    inner = root.assume(positive(x(i)))
    assert logic.export(root, logic.evident(inner, TRUE)).indices == {I}


def test_instantiate_asks_for_the_sort(root):
    assert logic.instantiate(root, logic.evident(root, positive(r)), {R: a}).hypotheses == (positive(a),)
    in_range = logic.evident(root, positive(n - i))
    assert logic.instantiate(root, in_range, {I: a}).hypotheses == (IsInteger(a), nonnegative(a), positive(n - a))
    assert logic.instance(root, in_range, {I: j}).indices == {J}
    assert logic.instance(root, in_range, {I: ZERO}) is None
    assert refused(logic.instantiate, root, in_range, {N: ONE})
    assert refused(logic.instantiate, root, logic.evident(root, positive(r)), {R: A})
    assert refused(logic.instantiate, root, logic.evident(root, positive(r)), {R: Family((), a)})
    inner = root.assume(positive(a))
    assert refused(logic.instantiate, inner, logic.evident(inner, positive(a)), {A: b})


def test_instantiate_a_function_variable(root):
    theorem = logic.evident(root, nonnegative(x(a) * x(a)))
    assert logic.instance(root, theorem, {X: Family((B,), b + 1)}).conclusion == nonnegative((a + 1) ** 2)
    assert refused(logic.instance, root, theorem, {X: Family((A, B), b)})


def test_instantiate_captures_nothing(root):
    theorem = axiom(root, "test", Exists((A,), positive(a - b)))
    instance = logic.instance(root, theorem, {B: a}).conclusion
    assert instance.body == positive(instance.names[0].value - a)
    assert instance.names != (A,)


def test_rewriting(root):
    equation = axiom(root, "test", zero(x(i) - i * 2), about=[I])
    assert logic.rewriting(root, equation, x(i).atom, {I: j}).conclusion == zero(x(j) - j * 2)
    assert logic.rewriting(root, equation, x(i).atom, {I: n}) is None
    assert refused(logic.rewriting, root, axiom(root, "test", positive(a)), a.atom, {})


def test_a_witness_stays_in_its_context(root):
    exists = Exists((A,), positive(a - b))
    inner = root.assume(TRUE)
    witnessed = logic.choose(inner, axiom(inner, "test", exists))
    assert refused(logic.generalise, witnessed, inner.chosen)
    assert refused(logic.generalise, witnessed, (B,))
    assert refused(logic.export, root, witnessed)
    assert refused(logic.choose, inner, logic.assume(inner, exists))
    assert refused(logic.choose, inner, axiom(inner, "test", Exists((A,), zero(a - x(i)))))
    assert refused(logic.choose, root, axiom(root, "test", exists))  # a context inside it takes b to be arbitrary


def test_a_witness_enters_no_term(root):
    inner = root.assume(Exists((N,), zero(a - n * 2)))
    assert inner.chosen
    assert rewrite.refresh(inner, a) == a


def test_normal_forms_use_only_their_context(root):
    size, inner = algebra.magnitude(root, a), root.assume(negative(a))
    assert logic.normalise(inner, logic.evident(root, nonnegative(size))).conclusion == nonnegative(-a)
    assert logic.normal_form(inner, size).conclusion == zero(size + a)
    assert logic.normal_form(root, size).conclusion == zero(ZERO)
    assert rewrite.restate(inner, ForAll((A,), zero(size + a))).body.poly


def test_congruence(root):
    theorem = logic.congruence(root, x(a) + a, x(a).atom, (b,))
    assert (theorem.hypotheses, theorem.conclusion) == ((zero(a - b),), zero(x(a) - x(b)))
    assert refused(logic.congruence, root, x(a), x(a).atom, ())


def test_a_goal_takes_only_its_own_theorem(root):
    goal = Goal(root, nonnegative(algebra.magnitude(root, a)))
    assert refused(goal.solve, logic.assume(root, goal.formula))
    assert refused(goal.solve, logic.evident(root, TRUE))
    assert not goal.is_proved
    goal.solve(logic.evident(root, goal.formula))
    assert goal.is_proved


def concluded(reduction):
    for goal in reduction.goals:
        if theorem := logic.evident(goal.context, goal.formula):
            goal.solve(theorem)
    return reduction.conclude()


def test_fix(root):
    each = ForAll((I,), positive(n))
    assert root.proves(concluded(fix(root, each)), each)
    assert refused(concluded, fix(root.assume(positive(a)), ForAll((A,), positive(a))))
    assert refused(fix, root, Exists((I,), TRUE))


def test_induction(root):
    rising = ForAll((I,), nonnegative(x(i + 1) - x(i)))
    inner = root.assume(rising, positive(x(ZERO)))
    assert inner.proves(concluded(induction(inner, positive(x(n)), N, 0)), positive(x(n)))
    assert refused(concluded, induction(root.assume(rising), positive(x(n)), N, 0))
    assert refused(concluded, induction(inner, positive(x(n + 1) - x(n)), N, 0))
    assert refused(concluded, induction(root, positive(n), N, 1))
    assert refused(induction, root, positive(r), R, 1)


def test_linear(root):
    both = [logic.assume(root, own) for own in (positive(a), nonnegative(b))]
    assert arithmetic.linear(root, zip((2, 3), both, strict=True)).conclusion == positive(a * 2 + b * 3)
    assert arithmetic.linear(root, zip((0, 3), both, strict=True)).conclusion == nonnegative(b * 3)
    assert arithmetic.linear(root, zip((2, -3), both, strict=True)).literal.signs == ANY
    assert arithmetic.linear(root, [(1, both[0])], -1).literal.signs == ANY


def test_multiply(root):
    def product(first, second):
        return arithmetic.multiply(root, logic.assume(root, first), logic.assume(root, second)).conclusion

    assert product(negative(a), nonnegative(b)) == Literal(a * b, NONPOSITIVE)
    assert product(Literal(a, ANY), Literal(a, ANY)) == nonnegative(a * a)
    assert product(Literal(a, ANY), Literal(forged_reciprocal(a), ANY)).poly != ONE


def test_factors(root):
    assert arithmetic.factors(root, a * a - b * b, logic.assume(root, zero(a + b))).literal.signs == NIL
    assert arithmetic.factors(root, a * a + b * b, logic.assume(root, zero(a + b))).literal.signs != NIL


def test_total(root):
    term, value = logic.evident(root, positive(x(i) ** 2 + 1)), sums.total(root, (I,), x(i) ** 2 + 1)
    theorem = arithmetic.total(root, term, (I,))
    assert root.is_valid(theorem)
    assert follows(root, nonnegative(value), theorem)
    assert follows(root, positive(value), theorem, given=(positive(n),))
    assert not follows(root, positive(value), theorem)
    assert refused(arithmetic.total, root, logic.assume(root, positive(x(i))), (I,))
    assert refused(arithmetic.total, root, term, (fresh(size=r),))
    mixed = arithmetic.total(root, logic.evident(root, Literal(x(i), ANY)), (I,))
    assert not follows(root, ForAll((I,), zero(x(i))), mixed, given=(zero(sums.total(root, (I,), x(i))),))


def test_integers(root):
    assert arithmetic.rounding(root, logic.assume(root, positive(n))).conclusion == nonnegative(n - 1)
    assert refused(arithmetic.rounding, root, logic.assume(root, positive(r)))
    assert refused(arithmetic.rounding, root, logic.assume(root, nonnegative(n)))
    assert arithmetic.whole(root, logic.assume(root, zero(a - 2)), 2).conclusion == IsInteger(a)
    assert refused(arithmetic.whole, root, logic.assume(root, positive(a)), 0)


def test_same_signs(root):
    assert follows(root, positive(a), arithmetic.cancel(root, a * r), given=(positive(a * r),))
    assert not follows(root, positive(a), arithmetic.cancel(root, a * b), given=(positive(a * b),))
    assert follows(root, positive(r - n), arithmetic.monotone(root, "square", r, n), given=(positive(r * r - n * n),))
    assert refused(arithmetic.monotone, root, "square", r, a)
    assert refused(arithmetic.monotone, root, "log", r, n)
    assert refused(arithmetic.monotone, root, "exp", a, b, n)


def test_definitions(root):
    step, size = algebra.indicator(root, positive(a)), algebra.magnitude(root, a)
    assert follows(root, zero(step), arithmetic.indicator(root, positive(a)), given=(zero(a),))
    assert not follows(root, zero(step), arithmetic.indicator(root, positive(a)), given=(nonzero(a),))
    assert follows(root, nonnegative(size + a), *arithmetic.bounds(root, size.monomial))
    assert not arithmetic.bounds(root, (step * a).monomial)
    one_less_spike = 1 - algebra.indicator(root, zero(a))
    assert arithmetic.reciprocal(root, a).conclusion == zero(a * algebra.reciprocal(root, a) - one_less_spike)


@dataclass(frozen=True)
class Operator:
    name: str


def test_an_operator_knows_only_renaming_and_substitution(root):
    def limit(name, body, point):
        return binders.operator(root, Operator("limit"), (point,), (name,), body)

    assert limit(A, a * r, ONE) == limit(B, b * r, ONE) != limit(A, a * r, ZERO)
    assert limit(A, a, ONE) != limit(R, r, ONE)
    assert limit(A, a * 2, ONE) != limit(A, a, ONE) * 2
    assert rewrite.substitute(root, limit(A, a * b, b), {B: a}) == limit(B, b * a, a)
    with pytest.raises(Unsupported):
        derivative(root, limit(A, a * b, ONE), B)


def lying(**hooks):
    return type("Lying", (Context,), hooks)()


LIES = {
    "an assumption": lambda context, formula: logic.assume(context, formula),
    "another context's theorem": lambda context, formula: axiom(Context(), "test", formula),
    "what needs a range that may be empty": lambda context, formula: axiom(context, "test", formula, about=[I]),
    "another formula": lambda context, formula: logic.tautology(context, Literal(b, ANY)),
}


@pytest.mark.parametrize("lie", LIES.values(), ids=LIES)
def test_the_oracle_is_not_believed(lie):
    assert not lying(find_signs=lambda self, poly, _: [lie(self, positive(poly))]).holds(positive(a))
    assert not lying(find_proof=lie).holds(IsInteger(a))
    assert algebra.variable(lying(find_value=lambda self, atom: lie(self, zero(atom.value))), A) == a


def test_nor_its_order_nor_its_contradiction(root):
    assert refused(sums.total, lying(find_order=lambda self, names, _: names[:1]), (I, J), x(i + j))
    assert refused(root.refute, logic.assume(root, FALSE))
    assert not root.absurd


def test_an_axiom_reaches_a_theorem_through_the_cache():
    def oracle(self, poly, _):
        asked.append(poly)
        return [axiom(self, "a is positive", positive(a))]

    asked, root = [], lying(find_signs=oracle)
    assert not logic.evident(root, positive(r)).axioms
    assert algebra.magnitude(root, a) == a
    inner = root.assume(TRUE)
    assert logic.export(root, logic.evident(inner, positive(a))).axioms == {"a is positive"}
    assert asked == [a]


def test_a_size_need_not_be_whole(root):
    index = fresh(size=r)
    ones = sums.total(root, (index,), ONE)
    assert ones != r
    assert rewrite.substitute(root, ones, {R: ONE * Fraction(3, 2)}) == ONE * 2
    assert rewrite.refresh(root.assume(IsInteger(r)), ones) == r
    assert sums.total(root, (index,), x(-index.value)) != sums.total(root, (index,), x(index.value + 1 - r))
