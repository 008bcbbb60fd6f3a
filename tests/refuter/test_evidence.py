"""What evaluation adds to a verdict: points that confirm a proof, and enough of them for `tested`."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy
from flint import ctx
from refuter_vocabulary import A, X, a, b, cases, eq, has, i, j, n, one_of, total, tr, u, x

from chalkproof import verifier, verify
from chalkproof.notation import tree as t
from chalkproof.notation.functions import ABS, BINOMIAL, DIGAMMA, EXP, FACTORIAL, GAMMA, SIN, SQRT
from chalkproof.refuter import hunt, probe
from chalkproof.verdict import Status
from chalkproof.verifier import OWN_FAULT, judge

half = t.ONE / 2


def test_a_proof_says_at_how_many_points_it_was_confirmed():
    verdict = judge(eq(total(a * x[i]), a * total(x[i])))
    assert verdict.status == Status.PROVED
    assert verdict.points >= 8
    assert verdict.confirmation == f"by evaluation at {verdict.points} points"


def test_a_point_is_counted_once():
    assert judge(eq(EXP(1) * EXP(1), EXP(2))).points == 1
    assert judge(eq(a * a, a), (one_of(a, 0, 1),)).points == 2


@pytest.mark.parametrize(
    "claim",
    [
        ABS(a) > 0,
        eq(a / a, 1),
        total(1) >= 2,
        eq(total(i, upper=j), j * (j + 1) / 2),
        eq(t.Indicator(a > 7.7) + t.Indicator(a < 7.7), 1),
    ],
    ids=["at zero", "at a pole", "at size 1", "on a reversed range", "on a boundary"],
)
def test_a_false_proof_is_caught(claim, monkeypatch):
    found = probe(claim, ())
    assert not (found.counterexample or found.undefined)  # the first points miss it
    sound = verifier.attempt(eq(a, a), ())
    monkeypatch.setattr(verifier, "attempt", lambda statement, *_: (None, "", ()) if statement == t.FALSE else sound)
    assert judge(claim).status != Status.PROVED


@pytest.mark.parametrize(
    "claim",
    [
        eq(tr(A**half) ** 2, tr(A)),
        eq(cases((total(x[i], upper=t.INFINITY), a > 1), (0, t.TRUE)), 0),
        eq(cases((t.Limit(SIN(1 / b), b, t.ZERO), a > 0), (0, t.TRUE)), 0),
        eq(total(x[i], upper=n**40), x[1]),
        has("positive_semidefinite", A.T * A + t.Limit(SIN(1 / b), b, t.ZERO) * A),
    ],
    ids=["a root of a matrix", "a branch with no value", "a branch that does not settle", "size 1 alone", "a property"],
)
def test_what_was_evaluated_only_in_part_is_not_tested(claim):
    assert hunt(claim, (tr(A) > 0,)).untested
    assert judge(claim, (tr(A) > 0,)).status == Status.UNDECIDED


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (GAMMA(-half), -2 * SQRT(t.PI)),
        (FACTORIAL(-5 * half), 4 * SQRT(t.PI) / 3),
        (DIGAMMA(-half) - DIGAMMA(half), 2),
        (BINOMIAL(half, 3), half**4),
        (BINOMIAL(-1, n), (-t.ONE) ** n),
        (BINOMIAL(half, -1), 0),
        (BINOMIAL(1, half), 4 / t.PI),
        (BINOMIAL(half, 3 * half), 0),
    ],
    ids=str,
)
def test_a_function_has_its_values_beyond_the_provers_domain(term, value):
    found = hunt(eq(term, value), (), brief=True)
    assert found.points and not (found.counterexample or found.undefined)
    assert probe(eq(term, value + 1), ()).counterexample


@pytest.mark.parametrize("term", [GAMMA(-2), DIGAMMA(0), FACTORIAL(-1), BINOMIAL(-1, half)], ids=str)
def test_its_poles_stay_undefined(term):
    assert probe(eq(term, 1), ()).undefined


@pytest.mark.parametrize(
    "given", [A >= 0, u < A, has("orthogonal", X), ~has("symmetric", X), has("integer", u), eq(X, A), one_of(u, 0, 1)]
)
def test_a_given_of_the_wrong_shape_is_no_fault_of_the_program(given):
    assert OWN_FAULT not in judge(tr(A) >= 0, (given,)).reason


def test_threads_leave_the_precision_alone():
    z, before, interval = sympy.Symbol("z", real=True), ctx.prec, sys.getswitchinterval()
    claims = [sympy.Eq(sympy.exp(z) + k, sympy.sin(k) * z) for k in range(1, 13)]
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            verdicts = list(pool.map(verify, claims))
    finally:
        sys.setswitchinterval(interval)
    assert ctx.prec == before
    assert {verdict.status for verdict in verdicts} == {Status.REFUTED}


VANISHING = t.Limit(1 / b, b, t.INFINITY)


@pytest.mark.parametrize(
    "claim", [VANISHING > 0, ~(VANISHING <= 0), ~eq(a + VANISHING, a), has("invertible", VANISHING * A)]
)
def test_a_strict_claim_is_not_tested_by_an_estimate_that_encloses_equality(claim):
    found = hunt(claim, (), brief=True)
    assert found.witness
    assert not found.points
