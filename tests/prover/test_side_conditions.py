"""For each entry of the definedness table and each proviso, the false proof that it stops. See `guards.py`."""

import pytest
from prover_vocabulary import *

from chalkproof import verifier
from chalkproof.core.formulas import Literal
from chalkproof.core.masks import NONNEGATIVE
from chalkproof.core.work import working
from chalkproof.elaborate.terms import Translator
from chalkproof.notation.functions import ABS, EXP, GAMMA, SIGN, SQRT
from chalkproof.search.facts import Facts

half = one / 2
kinked = D(ABS(a), a)  # the table finds nothing wrong with it, so only a proviso stands in the way
jump = t.Indicator(u[1] > v[1])
R, members = t.Symbol("R", random=True), t.Symbol("R", random=True, slots=1)


def independent(member):
    return t.IndependentFamily(t.Stack(t.Jointly((member,)), i, one, n))


# A term, followed by givens that leave it undefined somewhere.
UNDEFINED = {
    "a quotient": (1 / a,),
    "one factor of a divisor": (1 / (a * b), ne(a, 0)),
    "a power as a divisor": (1 / a**2,),
    "a negative power": (a**-2,),
    "a root": (a**half,),
    "a negative root": (a**-half, a >= 0),
    "a real power of a negative base": (a**b, a < 0, b > 0),
    "an integer power of zero": (a**k,),
    "a matrix's inverse": (tr(A.I),),
    "a negative power of a matrix": (tr(A**-2),),
    "an integer power of a matrix": (tr(A**k), k < 0),
    "an entry before the first": (u[k], k <= n),
    "an entry after the last": (u[k], k >= 1),
    "the maximum of nothing": (total(a, i, 1, count, kind="max"),),
    "a slope at a kink": (kinked,),
    "a slope at the end of a domain": (D(0 * SQRT(a), a), a >= 0),
    "a kink in a sum": (total(kinked),),
    "a kink in a stack": (t.Stack(kinked, i, one, n)[1],),
    "a kink at a point": (at(kinked, a, b),),
    "a kink in a branch": (cases((kinked, b > 0), 0),),
    "a kink in an entry": (t.Elementwise(kinked, a, u)[1],),
    "a root in an integral": (integral(0 * SQRT(z), -1, 1),),
    "an integral that may diverge": (integral(EXP(-a * z), 0, oo),),
    "a kink in a series": (total(kinked * half**i, i, 0, oo),),
    "a series that may diverge": (total(a**i, i, 0, oo),),
    "a root in a limit": (limit(0 * SQRT(z), 0, "-"),),
    "a root in a vector's limit": (t.Limit(0 * SQRT(u[1]), u, v), v[1] >= 0),
    "a jump in a vector's limit": (t.Limit(jump, u, v),),
}

FALSE_OR_UNDEFINED = {
    "a kink beside another case": ((b > 0) | eq(kinked, SIGN(a)),),
    "a kink under a quantifier": (each(eq(kinked, SIGN(a))),),
    "a mean may not exist": (eq(0 * t.Expectation(EXP(R)), 0),),
    "a kink in a mean": (eq(0 * t.Expectation(kinked + R), 0),),
    "a kink in an event": (t.AlmostSurely(eq(0 * (kinked + R), 0)),),
    "a kink in an independent family": (independent(0 * kinked + members[i]), independent(members[i])),
    "gamma has poles": (eq(0 * GAMMA(a), 0),),
}

# Where a proviso asks the same, an entry stops no false proof by itself. It lets a given supply the condition.
SUPPLIED = {
    "a subscript": (has("integer", a), x[a] > 0),
    "a row": (has("integer", a), u[a] > 0),
    "the exponent of a matrix": (has("integer", a), tr(A**a) > 0, a > 0),
    "the end of a sum": (has("integer", a), total(x[i], i, 1, a) > 0),
    "the start of a maximum": (has("integer", a), total(x[i], i, a, n, kind="max") > 0),
    "the end of a maximum": (has("integer", a), total(x[i], i, 1, a, kind="max") > 0),
    "a whole size": (has("integer", r), tr(t.Identity(r)) > b),
    "a size that is not negative": (k >= 0, eq(0 * tr(t.Identity(k)), 0)),
}


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    """Enough for each false proof, once its guard is dropped."""
    monkeypatch.setattr(verifier, "QUICK_BUDGET", 500)
    monkeypatch.setattr(verifier, "GOAL_BUDGET", 500)


@pytest.mark.parametrize("name", UNDEFINED)
def test_an_undefined_term_is_no_multiple_of_zero(name):
    term, *given = UNDEFINED[name]
    assert_is_a_miss(eq(0 * term, 0), *given)


@pytest.mark.parametrize("name", FALSE_OR_UNDEFINED)
def test_is_not_proved(name):
    claim, *given = FALSE_OR_UNDEFINED[name]
    assert not proves(claim, *given)


@pytest.mark.parametrize("name", SUPPLIED)
def test_a_given_is_defined(name):
    assert proves(*SUPPLIED[name])


def test_a_real_power_asks_first_for_a_positive_base():
    assert attempt(eq(0 * a**b, 0), ())[0].conditions == (a > 0,)


def test_the_core_is_given_no_negative_power_of_a_matrix():
    """It would take that to be 0."""
    with working(10_000):
        scope = Translator(Facts())
        scope.term(A**k)
        assert scope.provisos == [(Literal(scope.term(k), NONNEGATIVE),)]
