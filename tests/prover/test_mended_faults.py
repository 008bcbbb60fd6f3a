"""Claims that are false or undefined somewhere, and that a plausible shortcut in the prover would prove."""

import pytest
from prover_vocabulary import *

from chalkproof.elaborate.conventions import make_explicit
from chalkproof.notation.expr import Unsupported
from chalkproof.notation.functions import ABS, BINOMIAL, EXP, GAMMA, LOG, SIGN, SQRT
from chalkproof.verifier import status_of

positive_v, integer_v = t.Symbol("v", sign="positive", shape=(n, one)), t.Symbol("v", integer=True, shape=(n, one))


def nonnegative_up_to_one(point):
    return (1 - point) * (a + b) ** 2 + (1 - point) * (f(point) + c) ** 2 + (f(point) - a) ** 2


def first_power(base):
    return t.Stack(base**i, i, t.ZERO, lift(3))[1]


is_zero, step = t.Indicator(eq(x[i], 0)), t.Indicator(a > 0)
cancelling = t.Stack(count - i + x[j] ** 2, i, one, count) + t.Stack(i, i, one, count)
time = t.Symbol("t")
joined = t.ForAll(eq(f(z), cases(((EXP(z) - 1) / z, ne(z, 0)), 1)), z)  # smooth, with the slope 1/2 at 0

# Each is a claim, followed by its givens.
UNSOUND = {
    "a member of the whole line may be undefined": (t.Between(SQRT(a), -oo, oo),),
    "so may what is outside an empty set": (~one_of(1 / a),),
    "so may what is outside an empty interval": (~t.Between(LOG(a), oo, oo),),
    "a real power may have a negative base": (a > 0, a**b > 1),
    "so may one in a definition": (c > 0, eq(c, a**b)),
    "so may a positive power": (a >= 0, a**r > 1),
    "a matrix power may be negative": (k >= 0, eq(tr(A**k), 1)),
    "a root may stay at zero": (ne(b, 0), eq(D(SQRT(b * a), a), 0)),
    "a series of zeros converges": (a < 1, eq(total(b * a**i, i, 0, oo), 0)),
    "an integral of zero converges": (a > 0, eq(integral(b * EXP(-a * z), 0, oo), 0)),
    "a given slope may lie on a join": (ne(a, 0), eq(D(cases((a, ne(a, 0)), 0), a), 1)),
    "a singular determinant has slopes": (ne(det(A), 0), eq(D(det(A), A[1, 1]), 1)),
    "an integral's ends may tend to a pole": (eq(limit(integral(EXP(-z) / z, c, 2 * c), 0, "+", c), 0),),
    "an integral is not followed from a pole": (integral(EXP(-z) / z, r, 2 * r) <= 0,),
    "a positive vector is more than nonzero": (
        t.Optimum((positive_v + u).T * (positive_v + u), positive_v, -u),
        ne(u, 0),
    ),
    "an integer vector has integer entries": (t.Optimum((integer_v + u).T * (integer_v + u), integer_v, -u),),
    "what holds near a limit stays there": (
        (limit(0 * SQRT(1 - z) + 0 * SQRT(nonnegative_up_to_one(z)), 0, "+") >= 0)
        & (nonnegative_up_to_one(5 * one) >= 0),
    ),
    "what holds in an integral's range stays there": (
        eq(integral(0 * LOG(f(z)) + ABS(f(2)), 0, 1), f(2)),
        t.ForAll(t.Implies((z > 0) & (z < 1), f(z) >= EXP(z) - z), z),
    ),
    "a square under a sum stays there": (
        (total(SQRT(a) ** 2, i, 1, count) >= 0) & (a >= 0),
        t.Implies(count > 0, a >= 0),
    ),
    "a square under a premise stays there": (t.Implies(a >= 0, total(SQRT(a) ** 2) >= 0) & (a >= 0),),
    "a limit is defined nearby, not only at its point": (eq(t.Limit(0 / t.Indicator(eq(u[1], v[1])), u, v), 0),),
    "an identity has a whole size": (eq(tr(t.Identity(r)), r),),
    "a filled matrix has a whole size": (eq(t.Norm(t.Filled(one, (r, one))) ** 2, r),),
    "a stack has a whole size": (eq(t.Norm(t.Stack(one, i, one, r)) ** 2, r),),
    "a matrix keeps its size": (eq(at(det(A), n, 1), A[1, 1]),),
    "so does one that a limit binds": (eq(t.Limit(at(u.T * u, n, 1), u, v), v[1] ** 2),),
    "so does one that is a point": (eq(at(at(w.T * w, w, u), n, 1), u[1] ** 2),),
    "a delta does not reach into another sum": (
        eq(c, total(is_zero)),
        eq(c, total(is_zero * EXP(y[i] * b))),
        eq(b, total(x[j], j)),
    ),
    "a kink under a matrix equation": (eq(D(cases((ABS(a), eq(A, B)), 0), a), SIGN(a)), eq(A, B)),
    "a jump under an implication": (eq(D(cases((step, t.Implies(b > 0, c > 0)), 0), a), 0),),
    "a singular point under a property": (eq(D(cases((det(A), has("integer", k)), 0), A[1, 1]), 0), eq(det(A), 0)),
    "a kink in a range that moves": (eq(D(total(ABS(a - 1), i, 1, step), a), SIGN(a - 1)), a > 0),
    "a pole in a range that moves": (eq(D(total(0 / b, i, 1, step), a), 0), a <= 0),
    "a limit's range may move too": (eq(t.Limit(total(0 / b, i, 1, t.Indicator(u[1] > v[1])), u, v), 0),),
    "minimisers over two different sets": (eq(t.Optimisers(0 * r, r), t.Optimisers(0 * a, a)),),
    "an index that cancels has a range still": (
        total(0 * (t.Filled(x[j], (one, count)) * cancelling) + 0 / (count + x[j] ** 2), j) >= 0,
    ),
    "a square inside an atom stays under its premise": (
        t.Implies(a >= 0, first_power(SQRT(a) ** 2) >= 0) & (first_power(a) >= 0),
    ),
    "a pole in a size": (eq(tr(t.Identity(n + 0 * (1 / a))), n),),
    "a pole in a stack's end": (eq(t.Norm(t.Stack(one, i, one, 2 + 1 / a - 1 / a)) ** 2, 2),),
    "an interval from infinity is empty": (t.Between(a, oo, oo),),
    "so is a range down to minus infinity": (f(2) > 0, each(f(i) > 0, i, 1, -oo)),
    "a chord's end is not its share": (t.Convex(-(time**2), time, where=time >= 2),),
    "a given may bring in a join": (eq(at(D(f(a), a), a, 0), 0), joined),
    "a jump in what a limit needs": (eq(D(limit(z / t.Indicator(a >= 0), 0), a), 0), a >= 0),
    "a pole in what a branch needs": (eq(D(cases((0 * SQRT(1 + LOG(a)), a > 0), 0), a), 0), eq(a, 0)),
    "the last case of a given may be the true one": (ne(a, 0), eq(b, 1 / a) | eq(a, 0)),
    "a premise may be undefined where the conclusion holds": (a > 0, t.Implies(LOG(a) > 1, b > 0)),
    "each index has a witness of its own": (
        t.Implies(each(t.ForAll(ne(x[i], EXP(z)), z) | eq(y[i], LOG(x[i])), i, 1, 2), eq(y[1], y[2])),
        eq(x[1], EXP(a)),
        eq(x[2], EXP(b)),
    ),
    "gamma has values below zero": (a > 0, GAMMA(a) > 1),
    "so has a binomial coefficient": (k >= 0, eq(BINOMIAL(k, 2), 1)),
}

# Of those that the refuter does not expose by itself.
COUNTEREXAMPLES = {
    "so may what is outside an empty set": "at a = 0 it divides by zero",
    "so may what is outside an empty interval": "at a = 0 there is no logarithm",
    "a root may stay at zero": "at b = 0 the root is 0 for every a, and so is its slope",
    "each index has a witness of its own": "at a = 0, b = 1 and y = (0, 1), the premise holds and the entries differ",
    "an integral of zero converges": "at b = 0 the integral is 0 for every a",
    "an integral's ends may tend to a pole": "the integral of 1/z from c to 2c is log 2, and so is the limit",
    "a positive vector is more than nonzero": "at u = (1), the point -u is not positive",
    "an integer vector has integer entries": "at u = (1/2), the point -u is not whole",
    "what holds in an integral's range stays there": "f(z) = 3(2 - z) - 1 meets the given, and |f(2)| is 1, not -1",
    "an identity has a whole size": "no matrix has r = 1/2 rows",
    "a filled matrix has a whole size": "no matrix has r = 1/2 rows",
    "a stack has a whole size": "no matrix has r = 1/2 rows",
    "an index that cancels has a range still": "at N = 0 the stack has no rows, and with x = 0 it divides by zero",
    "so is a range down to minus infinity": "the range is empty, so f = 0 meets the given",
    "a given may bring in a join": "the slope of (exp z - 1)/z at 0 is 1/2",
    "a jump in what a limit needs": "at a = 0 there is no slope, since any a below 0 divides by zero",
    "a pole in what a branch needs": "just above a = 0 it takes the root of 1 + log a, which is negative",
}


@pytest.mark.parametrize("name", UNSOUND)
def test_is_not_proved(name):
    assert_is_a_miss(*UNSOUND[name], counterexample=COUNTEREXAMPLES.get(name))


def test_a_definition_on_the_integers_says_nothing_between_them():
    reading = make_explicit(eq(integral(f(k), 0, 1, k), one / 2), (eq(f(k), k),), status_of)
    assert not proves(reading.claim, *reading.given)


def test_a_symbol_does_not_inherit_the_sign_of_an_earlier_namesake():
    given = t.ForAll(t.Implies(z > 0, f(z) > 0), z)
    assert proves(f(t.Symbol("a", sign="positive")) > 0, given)
    assert not proves(f(a) > 0, given)


def test_a_semidefinite_zero_matrix_does_not_stop_the_search():
    given = has("positive_semidefinite", C.I), has("positive_semidefinite", D(w, u))
    assert not proves(tr(B.I * D(w, u)) >= 0, *given)  # B may be singular


def test_a_bound_size_does_not_leave_its_binder():
    with pytest.raises(Unsupported, match="size changes with n"):
        proves(eq(tr(at(I, n, 1)), n))


def test_a_partly_divergent_given_does_not_make_the_claim_diverge():
    given = eq(integral(z ** (a - 1) - 1 / z, 0, 1), 0)
    assert attempt(eq(integral(z, 0, 1), one / 2), (given,))[0].proved


def test_a_number_may_have_thousands_of_digits():
    assert proves(eq(f(lift(10) ** 5000), f(lift(100) ** 2500)))


@pytest.mark.parametrize(("point", "value"), [(oo, 0), (oo, oo), (-oo, a)])
def test_the_limit_of_a_sequence_follows_from_that_along_the_reals_and_not_the_reverse(point, value):
    """sin(πk) tends to 0, and k cos(2πk) to ∞."""
    sequence, function = (eq(limit(f(own), point, variable=own), value) for own in (k, z))
    assert proves(sequence, function)
    assert not proves(function, sequence)


@pytest.mark.parametrize("body", [b, cases((z**2, b > 0), 0)])
def test_an_optimum_is_defined_even_where_the_body_ignores_it(body):
    assert proves(t.Optimum(body, z, 1 / a), b < 0, a > 0)
    assert not proves(t.Optimum(body, z, 1 / a), b < 0)


def test_a_defined_term_is_on_the_whole_line():
    assert proves(t.Between(SQRT(a), -oo, oo), a >= 0)
    assert not proves(t.Between(D(ABS(a), a), -oo, oo))


def test_a_slope_that_is_an_optimum_exists_even_where_the_body_ignores_it():
    claim = t.Optimum(b, z, D(ABS(a), a))
    assert proves(claim, a > 0)
    assert not proves(claim)
