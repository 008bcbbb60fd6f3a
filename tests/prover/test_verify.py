"""`verify` on plain SymPy: each status, what a verdict reports, and input that it cannot use."""

import os
import subprocess
import sys
from functools import reduce

import pytest
import sympy as sp
from sympy import Derivative, Eq, MatrixSymbol, Ne, Q, Sum, Trace, exp, log, sqrt

from chalkproof import verify
from chalkproof.notation import tree as t
from chalkproof.verdict import Status

a, b, c = sp.symbols("a b c", real=True)
m, n = sp.symbols("m n", integer=True, positive=True)
i, k = sp.symbols("i k", integer=True)
x = sp.IndexedBase("x", real=True)
A, X, v = MatrixSymbol("A", n, n), MatrixSymbol("X", m, n), MatrixSymbol("v", n, 1)
f = sp.Function("f")


def equation(left, right):
    return Eq(left, right, evaluate=False)


def nested(change, times, start=a):
    return reduce(lambda inner, _: change(inner), range(times), start)


STATUSES = [
    (Status.PROVED, equation(Sum((x[i] - a) ** 2, (i, 1, n)), Sum(x[i] ** 2 - 2 * a * x[i], (i, 1, n)) + n * a**2), []),
    (Status.PROVED, a * b < a, [a > 0, b < 1]),
    (Status.CONDITIONAL, equation((a**2 - b**2) / (a - b), a + b), []),
    (Status.REFUTED, equation(sqrt(a**2 * b**2), a * b), []),
    (Status.REFUTED, Sum(x[i], (i, 1, n)) ** 2 <= 6 * Sum(x[i] ** 2, (i, 1, n)), []),
    (Status.TESTED, Ne(n**3 + m**3, (k**2 + 1) ** 3), []),  # Euler's case of Fermat's last theorem
    (Status.UNDECIDED, equation(sp.besselj(0, a) ** 2, sp.besselj(1, a)), []),
    (Status.INVALID, equation(X, A), []),
    (Status.INVALID, equation(sp.Integral(1 / a, (a, 1, sp.oo)), 1), []),
    (Status.INVALID, equation(Sum(v[i, 0] ** 2, (i, 1, n)), Trace(v.T * v)), []),  # SymPy counts from 0
    (Status.REFUTED, equation(sp.Limit(log(1 + exp(a)), a, sp.oo), 0), []),
    (Status.INVALID, a > 5, [a > b, b > c, c > a]),
]


@pytest.mark.parametrize(("status", "claim", "given"), STATUSES)
def test_status(status, claim, given):
    verdict = verify(claim, given)
    assert verdict.status is status, verdict.reason
    assert verdict.reason
    assert (verdict.counterexample is not None) == (status is Status.REFUTED)


@pytest.mark.parametrize(
    "claim",
    [
        equation(1 / a - 1 / b, (b - a) / (a * b)),
        equation(log(a**3 * b), 3 * log(a) + log(b)),
        equation(Sum(log(x[i] ** 3), (i, 1, n)), 3 * Sum(log(x[i]), (i, 1, n))),
        equation(Derivative(Sum(x[i] ** 2, (i, 1, n)) / a, a), -Sum(x[i] ** 2, (i, 1, n)) / a**2),
        equation(Derivative(abs(a - b), a), sp.sign(a - b)),
        equation(Derivative(Sum(abs(x[i] - a), (i, 1, n)), a), Sum(sp.sign(a - x[i]), (i, 1, n))),
        equation(Trace((X.T * X).I * (X.T * X + A)), n + Trace((X.T * X).I * A)),
        equation(Sum(a**i, (i, 1, sp.oo)), a / (1 - a)),
        equation(sp.Integral(exp(-a * b), (b, 0, sp.oo)), 1 / a),
    ],
    ids=str,
)
def test_conditions_give_proved_once_added(claim):
    verdict = verify(claim)
    assert verdict.status is Status.CONDITIONAL, verdict.reason
    assert verify(claim, verdict.conditions).status is Status.PROVED


@pytest.mark.parametrize(
    ("claim", "given", "unused"),
    [
        (a**3 > 0, [a > 0, b > 0], ["b > 0"]),
        (a > 0, [a > b, b > 0], []),
        (equation(log(a**2), 2 * log(a)), [c < 1, a > 0], ["c < 1"]),
        (equation(Trace(A * A.T), Trace(A.T * A)), [sp.Determinant(A) > 0], ["det(A) > 0"]),
    ],
)
def test_unused_givens(claim, given, unused):
    verdict = verify(claim, given)
    assert verdict.status is Status.PROVED
    assert list(map(str, verdict.unused)) == unused


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (equation(sp.Abs((-1) ** (n * (n - 1) / 2), evaluate=False), 1), []),
        (equation(Derivative(abs(a) ** sp.Rational(3, 2), a), 0), [Eq(a**2, 0)]),
        (equation(Trace(Derivative(sp.Determinant(A), A) * A.T), 0), [Eq(sp.Determinant(A), 0)]),
        (equation(sp.Subs(Derivative(sp.Piecewise(((exp(a) - 1) / a, Ne(a, 0)), (1, True)), a), a, 0), sp.S.Half), []),
    ],
)
def test_a_condition_that_is_only_sufficient_makes_nothing_invalid(claim, given):
    assert verify(claim, given).status in (Status.PROVED, Status.TESTED, Status.UNDECIDED)


def test_givens_that_only_size_one_meets_are_remarked_on():
    verdict = verify(equation(Trace(v * v.T), (v.T * v)[0, 0]), [Q.invertible(v * v.T)])
    assert verdict.status is Status.PROVED
    assert "n = 1" in " ".join(verdict.remarks)


WIDE = sum(sp.symbols("a:h", real=True))
TOO_BIG = {
    "a huge power of a sum": lambda: equation(WIDE**500 * (WIDE + 1), WIDE**501 + WIDE**500),
    "a huge exponent": lambda: equation((a + 1) ** 10**12 * (a + 2), (a + 1) ** 10**12 + (a + 1) ** (10**12 + 1)),
    "a tower of numbers": lambda: equation(*[nested(lambda e: sp.Pow(9, e, evaluate=False), 6, 9) + a] * 2),
    "deep nesting": lambda: equation(*[nested(lambda e: sp.sin(e, evaluate=False), 2000)] * 2),
    "nested squares": lambda: equation(*[nested(lambda e: (e + b) ** 2, 30)] * 2),
}


@pytest.mark.parametrize("name", TOO_BIG)
def test_oversized_input_is_undecided(name):
    verdict = verify(TOO_BIG[name]())
    assert verdict.status is Status.UNDECIDED, verdict.reason
    assert verdict.reason


@pytest.mark.parametrize(
    "odd",
    [
        sp.nan,
        sp.zoo,
        sp.I * a,
        sp.oo,
        sp.O(a**2),
        sp.AccumBounds(-1, 1),
        sp.Lambda(a, a),
        sp.Tuple(a, b),
        sp.FiniteSet(a),
        sp.Wild("w"),
        sp.Symbol("q", commutative=False),
        sp.CRootOf(a**5 + a + 3, 0),
        sp.Float("1e100000"),
        sp.Integral(f(a), a),
        sp.Derivative(f(a), (a, n)),
        sp.Sum(x[i], (i, -sp.oo, sp.oo)),
        sp.Sum(x[i], (i, 1, a)),
        sp.Product(x[i], (i, 1, sp.oo)),
        sp.Limit(sp.floor(a), a, 0),
        sp.Subs(f(a, b), (a, b), (b, a)),
        sp.Piecewise((a, sp.Contains(a, sp.S.Rationals))),
        sp.BlockMatrix([[A, A]]),
        sp.ImmutableMatrix(0, 0, []),
        sp.MatPow(A, sp.S.Half),
        sp.Array([[a]]),
        x,
        x[a],
    ],
    ids=lambda odd: type(odd).__name__,
)
def test_odd_objects_get_a_verdict_and_no_proof(odd):
    comparison = sp.Basic.__new__(sp.Equality, odd, sp.S.One)
    assert verify(odd).status is not Status.PROVED
    assert verify(comparison).status is not Status.PROVED
    assert verify(a > b, [comparison]).status is not Status.PROVED


def verdicts():
    return [str(verify(claim, given)) for _, claim, given in STATUSES]


def test_verdicts_do_not_depend_on_the_hash_seed():
    script = "from test_verify import verdicts; print(verdicts())"
    runs = [
        subprocess.run(
            [sys.executable, "-c", script],
            cwd=os.path.dirname(__file__),
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            text=True,
            check=True,
        )
        for seed in ("1", "2")
    ]
    assert runs[0].stdout == runs[1].stdout


@pytest.mark.parametrize("relation", [Eq, Ne, sp.Lt, sp.Gt])
def test_no_verdict_rests_on_a_rounded_float(relation):
    verdict = verify(relation(sqrt(2), 2**0.5, evaluate=False))
    assert verdict.status == "undecided"
    assert "Python has rounded 1.4142135623730951" in verdict.reason


def test_a_verdict_that_the_rounding_cannot_change_stands():
    assert verify(sp.Lt(sp.Rational(7, 5), 2**0.5, evaluate=False)).status == "proved"


def test_convergence_is_a_condition_unless_it_is_known_to_fail():
    unknown, harmonic = sp.Integral(f(a), (a, 0, sp.oo)), Sum(1 / i, (i, 1, sp.oo))
    verdict = verify(equation(unknown * b, b * unknown))
    assert (verdict.status, [str(own) for own in verdict.conditions]) == (
        Status.CONDITIONAL,
        ["∫_{0..∞} f(a) da converges"],
    )
    assert verify(equation(unknown, unknown)).status == Status.CONDITIONAL
    assert verify(equation(harmonic, harmonic)).status == Status.INVALID
    assert verify(equation(harmonic * b, b * harmonic)).status == Status.UNDECIDED


def test_a_block_matrix_is_out_of_reach_and_not_invalid():
    block = t.Symbol("A", shape=(t.Symbol("n", integer=True, sign="positive"),) * 2)
    verdict = verify(t.Trace(t.Grid(((block, block), (block, block)))) >= 0)
    assert verdict.status == "undecided"
    assert "blocks" in verdict.reason
