"""What the hunt makes of claims that are true, false or undefined in awkward places."""

import os
import subprocess
import sys
from functools import reduce
from pathlib import Path

import pytest
from refuter_vocabulary import (
    A,
    D,
    I,
    X,
    a,
    b,
    c,
    cases,
    det,
    each,
    eq,
    f,
    has,
    i,
    integral,
    j,
    n,
    ne,
    positive_f,
    r,
    sigmoid,
    square,
    target,
    total,
    tr,
    u,
    w,
    x,
)

from chalkproof.notation import tree as t
from chalkproof.notation.expr import lift
from chalkproof.notation.functions import (
    ABS,
    ATAN,
    BINOMIAL,
    COS,
    DIGAMMA,
    ERF,
    EXP,
    GAMMA,
    LOG,
    MAX,
    MIN,
    SIN,
    SQRT,
    Function,
)
from chalkproof.refuter import hunt, probe

cost = square(X * w - target)
ridge = (square(X) + r * I).I * X.T * target
sinc = cases((SIN(a) / a, ne(a, 0)), (1, t.TRUE))
huber = cases((a**2 / 2, ABS(a) <= r), (r * (ABS(a) - r / 2), t.TRUE))
softplus = Function("softplus", slope=sigmoid, sign="positive")
tiny = lift(1) / 10**30

# name: (a true claim, a false one)
CLAIMS = {
    "tiny gap": (eq(EXP(a + b), EXP(a) * EXP(b)), eq(EXP(a + b), EXP(a) * EXP(b) + tiny)),
    "narrow dip": ((a - 37 / lift(7)) ** 2 + 1 >= 1, EXP((a - 5.3) ** 2) >= 1.000001),
    "dip in two variables": (a**2 + b**2 >= 2 * a * b, (a - 3 * b) ** 2 + 10 * (b - 7) ** 4 + a / 1000 >= 0.0211),
    "touching": (a**2 - 2 * a / 7 + lift(1) / 49 >= 0, a**2 - 2 * a / 7 + lift(1) / 49 > 0),
    "touching in balls": (EXP(a) * EXP(a) > 0, ne(EXP(a), 3)),
    "far out": (LOG(r) < r, LOG(r) < 30),
    "late size": (total(1 / i) <= n, total(1 / i) < 3),
    "named size": (MIN(total(1), 100) <= n, eq(MIN(total(1), 100), n)),
    "narrow branch": (MAX(0, 1 - ABS(a - 777)) <= 1, eq(MAX(0, 1 - ABS(3 * a - 777.7)), 0)),
    "one point": (t.Indicator(eq(a, 3 * b + 17)) <= 1, eq(t.Indicator(eq(a, 3 * b + 17.3)), 0)),
    "slope at a join": (eq(t.At(D(sinc, a), a, t.ZERO), 0), eq(t.At(D(sinc + a, a), a, t.ZERO), 0)),
    "smooth join": (eq(D(huber, a), MAX(-r, MIN(a, r))), eq(D(huber, a), MIN(a, r))),
    "kink squared": (eq(D(a * ABS(a), a), 2 * ABS(a)), eq(D(a * ABS(a), a), 2 * a)),
    "root of a kink": (eq(D(ABS(a) ** 1.5, a) ** 2, 2.25 * ABS(a)), eq(D(ABS(a) ** 1.5, a), 1.5 * SQRT(ABS(a)))),
    "nested slopes": (eq(D(a * D(a + b, b), a), 1), eq(D(a * D(a + b, b), a), 2)),
    "jacobian": (eq(D(X * w, w), X.T), eq(D(A * w, w), A)),
    "singular determinant": (eq(D(det(a * I), a), n * a ** (n - 1)), eq(D(det(a * I), a), a ** (n - 1))),
    "trigamma": (eq(D(DIGAMMA(r + 1) - DIGAMMA(r), r), -1 / r**2), eq(D(D(LOG(GAMMA(r)), r), r), 1 / r)),
    "binomials": (eq(total(BINOMIAL(n, i), lower=0), 2**n), eq(total(BINOMIAL(n, i)), 2**n)),
    "extremes": (total(x[i], kind="max") >= total(x[i]) / n, total(x[i], kind="max") >= total(x[i])),
    "integral": (eq(integral(1 / (1 + c**2), c, 0, a), ATAN(a)), eq(integral(1 / (1 + c**2), c, 0, 1), 0.7853981)),
    "moving bound": (eq(D(integral(COS(a * c), c, 0, 1) * a, a), COS(a)), eq(D(integral(a * c, c, 0, a), a), a**2)),
    "double integral": (
        eq(integral(integral(a, a, 0, b), b, 0, r), r**3 / 6),
        eq(integral(integral(a, a, 0, b), b, 0, 1), 0.5),
    ),
    "integral over a kink": (eq(integral(ABS(a), a, -1, 2), 2.5), eq(integral(ABS(a), a, -1, 2), 1.5)),
    "error function": (eq(D(ERF(a), a) * SQRT(t.PI), 2 * EXP(-(a**2))), eq(D(ERF(a), a), EXP(-(a**2)))),
    "any function": (eq(D(f(a * b), a) * a, D(f(a * b), b) * b), eq(reduce(D, [a] * 5, f(a)), 0)),
    "any positive function": (positive_f(a) > 0, positive_f(a) > 0.01),
    "only a slope": (eq(D(softplus(2 * a), a), 2 * sigmoid(2 * a)), eq(D(softplus(2 * a), a), sigmoid(2 * a))),
    "implication": (t.Implies(eq(a * r, b * r), eq(a, b)), t.Implies(eq(a * c, b * c), eq(a, b))),
    "equivalence": (t.Iff(sigmoid(a) > 0.5, a > 0), t.Iff(eq(a**2, b**2), eq(a, b))),
    "equivalent equations": (
        t.Iff(eq(D(cost, w), 0), eq(square(X) * w, X.T * target)),
        t.Iff(eq(D(cost, w), 0), eq(X * w, target)),
    ),
    "threshold": (t.Iff(2 * a > 14.2, a > 7.1), t.Iff(2 * a >= 14.2, a > 7.1)),
    "guard": ((a <= 0) | (LOG(a) < a), (a <= 0) | (LOG(a) < a - 1)),
    "for all": (each(x[i] ** 2 <= total(x[j] ** 2, j)), each(x[i] <= total(x[j], j))),
    "optimum": (t.Optimum(cost + r * square(w), w, ridge), t.Optimum(cost + 1.01 * r * square(w), w, ridge)),
    "unique optimum": (
        t.Optimum((a - b) ** 2, a, b, unique=True),
        t.Optimum(a**2 * (a - 3) ** 2, a, t.ZERO, unique=True),
    ),
    "constrained optimum": (
        t.Optimum(LOG(a) + LOG(1 - a), a, lift(0.5), "max", where=(a > 0) & (a < 1)),
        t.Optimum(2 * LOG(a) + LOG(1 - a), a, lift(0.66), "max", where=(a > 0) & (a < 1)),
    ),
    "convex": (t.Convex(LOG(1 + EXP(u.T * w)), w), t.Convex(sigmoid(u.T * w), w)),
    "monotone": (t.Monotone(sigmoid(a), a), t.Monotone(a**3 - a / 100, a)),
    "optimisers": (
        eq(t.Optimisers(cost, w), t.Optimisers(-cost / 2, w, "max")),
        eq(t.Optimisers(cost, w), t.Optimisers(cost + square(w), w)),
    ),
    "property": (has("positive_semidefinite", square(X)), has("positive_definite", square(X))),
    "invertible": (has("invertible", square(A) + I), has("invertible", A + 17.3 * I)),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_true_claim_survives(name):
    found = hunt(CLAIMS[name][0], ())
    assert (found.witness, found.counterexample, found.undefined) == (True, None, None)
    assert found.points


@pytest.mark.parametrize("name", CLAIMS)
def test_near_miss_is_refuted(name):
    assert hunt(CLAIMS[name][1], ()).counterexample


@pytest.mark.parametrize(
    "term",
    [
        1 / (3 * a - b - 17.3),
        LOG(r - lift(1) / 1000),
        SQRT(a + 5000),
        D(ABS(a - 7.3), a),
        D(D(a * ABS(a), a), a),
        D(t.Indicator(a > 0), a),
        D(SQRT(a**2), a),
        tr((A + 17.3 * I).I),
        w[n + 1],
        integral(1 / a**2, a, -1, 2),
        integral(EXP(a) / (3 * a - 1), a, 1, 0),
        total(x[i], lower=2, kind="max"),
        cases((1, a > 0), (0, a < 0)),
        total(1 / (x[i] - 7.7)),
    ],
)
def test_undefined_point_is_found_and_is_no_counterexample(term):
    found = hunt(eq(term, term + 0), ())
    assert found.undefined
    assert found.counterexample is None


def test_counterexample_is_small_and_plain():
    found = probe(eq(total(x[i]) ** 2, total(x[i] ** 2)), ()).counterexample
    assert dict(found.values) == {n: lift(2), x[1]: t.ONE, x[2]: t.ONE}
    assert (found.left, found.right) == ("4", "2")


def test_sides_are_printed_until_they_differ():
    found = probe(eq(EXP(1), EXP(1) + tiny), ()).counterexample
    assert found.left != found.right


def test_unknown_function_is_given_a_formula():
    found = probe(eq(D(f(a), a), 0), ()).counterexample
    assert str(found) == "a = 0, f(u) = u; left side 1, right side 0"


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (eq(total(x[i], upper=t.INFINITY), 2), "series in the members of x"),
        (eq(t.Limit(SIN(1 / a), a, t.ZERO), 2), "limit"),
        (eq(total(SIN(i) / i, upper=t.INFINITY), 3), "may diverge"),
        (eq(softplus(a), 0), "pinned down"),
        (eq(total(x[i], upper=10**9), 0), "too large"),
    ],
)
def test_obstacle_is_named(claim, cause):
    found = hunt(claim, ())
    assert (found.witness, found.counterexample, found.undefined, found.points) == (True, None, None, 0)
    assert cause in found.obstacle


@pytest.mark.parametrize(
    "term",
    [
        reduce(lambda tower, _: r**tower, range(12), r),
        reduce(lambda tower, _: EXP(tower), range(12), a),
        reduce(lambda power, _: power**1000, range(8), a),
        reduce(lambda shared, _: shared * shared + shared, range(60), a),
        reduce(lambda shared, _: t.Mul((shared, shared)), range(40), A),
        reduce(lambda body, index: total(body * x[index], index), [t.Symbol(f"i{k}") for k in range(8)], a),
        reduce(D, [a] * 14, sigmoid(a)),
        reduce(lambda inner, _: -inner, range(3000), a),
        GAMMA(GAMMA(GAMMA(r + 50))) * n**n**n**n,
    ],
    ids=range(9),
)
def test_huge_terms_end_without_a_verdict(term):
    found = hunt(eq(term, term + 0 * term), ())
    assert (found.counterexample, found.undefined) == (None, None)


def test_findings_do_not_depend_on_the_hash_seed():
    script = (
        "from test_meeting_givens import *\n"
        "for given, _, claim in list(GIVENS.values())[::4]: print(hunt(claim, given).counterexample)"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=Path(__file__).parent, env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1


def test_a_brief_hunt_makes_few_tries_but_awkward_ones():
    brief, full = (hunt(a * a + b * b + c * c >= 0, (), brief) for brief in (True, False))
    assert 0 < brief.points < full.points / 4
    for claim in (a * a > 0, ne(7 * a, 22)):
        assert hunt(claim, (), brief=True).counterexample and not probe(claim, ()).counterexample
