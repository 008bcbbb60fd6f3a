"""False lines that no finite sample space refutes."""

import pytest
from chance_vocabulary import *

from chalkproof.elaborate.lemmas import Lemma
from chalkproof.search.citations import Citation

f = function("f")
K = random_variable("K", integer=True, positive=True)
normal, heavy = distributed(X, Normal(0, 1)), Mean(exp(X**2)) > 0


@pytest.mark.parametrize(
    "each_value",
    [
        for_all(almost_surely(Ne(X, f(a))), a),
        almost_surely(for_all(almost_surely(Ne(X, f(a))), a)),
        for_all(Mean(log(Abs(X - f(a)))) > -5, a),
    ],
)
def test_what_holds_almost_surely_at_each_value_need_not_hold_at_a_random_one(each_value):
    """A continuous X meets each of these, and may still be f(Y)."""
    assert prover_says(Ne(X, f(Y)), [each_value]) is None
    assert verify(implies(each_value, Ne(X, f(Y)))).status != "proved"


def test_nor_need_the_support_of_a_law():
    g = function("g")
    each_direction = for_all(distributed((f(a) * X + g(a) * Y) ** 2, Gamma(Rational(1, 2), Rational(1, 2))), a)
    assert prover_says((f(Z) * X + g(Z) * Y) ** 2 > 0, [each_direction]) is None


def test_one_null_set_serves_for_all_values():
    assert prover_says(Ne(X, f(Y)), [almost_surely(for_all(Ne(X, f(a)), a))]) == ()
    assert prover_says(for_all(almost_surely(X**2 + a**2 >= 0), a)) == ()


@pytest.mark.parametrize(
    "claim, given",
    [
        (Mean(Sum(2**i, (i, 1, K))) >= 0, [distributed(K, Geometric(Rational(1, 2)))]),
        (Mean(alpha[K]) >= 0, [distributed(K, Geometric(Rational(1, 2))), for_all(Eq(alpha[i], 4**i), i)]),
        (Mean(f(X) ** 2) >= 0, [normal, for_all(f(a) >= exp(a**2), a)]),
        (Or(~normal, heavy), []),
    ],
)
def test_the_usual_regularity_grants_nothing_that_a_law_makes_infinite(claim, given):
    assert prover_says(claim, [*given, usual_regularity]) != ()


def test_it_grants_what_an_unknown_function_leaves_open():
    assert prover_says(Mean(f(X) ** 2) + Mean(f(X) ** 4) >= 0, [normal, usual_regularity]) == ()


@pytest.mark.parametrize("law, is_used", [((), True), ((normal,), False)])
def test_nor_does_it_through_an_earlier_result(law, is_used):
    earlier = Citation((Lemma((usual_regularity,), heavy),))
    outcome = verifier.attempt(integrable(exp(X**2)), (usual_regularity, *law), by=(earlier,))[0]
    assert outcome.proved == is_used
