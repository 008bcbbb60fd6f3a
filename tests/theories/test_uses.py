"""The search uses a row only where its premises hold. The refuter is off."""

import pytest

from chalkproof.notation import tree as t
from chalkproof.notation.functions import ABS, ATAN, COS, EXP, GAMMA, SIN, TANH, Function
from chalkproof.theories.axioms import equal
from chalkproof.verifier import attempt

a, r = t.Symbol("a"), t.Symbol("r", sign="positive")
m, n, i = (t.Symbol(name, integer=True, sign=None if name == "i" else "positive") for name in "mni")
A, B, X, Y, x = (
    t.Symbol(name, shape=sides)
    for name, sides in zip("ABXYx", ((n, n), (n, n), (m, n), (n, m), (n, t.ONE)), strict=True)
)
I = t.Identity(n)
growing = Function("E", slope=lambda u: growing(u))
falling = Function("D", slope=lambda u: -growing(u) * SIN(u))
kinked = Function("K", slope=ABS)


def d(body):
    return t.Derivative(body, a)


def total(body):
    return t.Reduce(body, i, "sum", t.ONE, n)


# A claim with its givens, and a near miss.
CASES = {
    "a function that is its own slope": ([equal(d(d(growing(2 * a))), 4 * growing(2 * a))], [equal(d(growing(a)), 1)]),
    "a slope in another stated function": (
        [equal(d(d(falling(a))), -growing(a) * (SIN(a) + COS(a)))],
        [equal(d(d(falling(a))), -growing(a) * COS(a))],
    ),
    "a slope with a kink": ([equal(d(kinked(a)), ABS(a))], [t.Implies(equal(a, 0), equal(d(d(kinked(a))), 0))]),
    "a sign that is kept": ([ATAN(r) * TANH(-r) < 0], [ATAN(a) * TANH(r) > 0]),
    "a sign through an equation": ([a > 0, equal(ATAN(r), a)], [a > 0, equal(ATAN(-r), a)]),
    "gamma on its domain": ([GAMMA(r + 1) > 0], [GAMMA(r - 1) > 0]),
    "an identity under a sum": (
        [equal(total(SIN(x[i]) ** 2 + COS(x[i]) ** 2), n)],
        [equal(total(SIN(x[i]) ** 2 + COS(a) ** 2), n)],
    ),
    "an identity in a given": ([equal(SIN(a) ** 2, 1), equal(COS(a), 0)], [equal(SIN(a), 1), equal(COS(a), 0)]),
    "a constant's sign": ([SIN(t.ONE) > EXP(-t.ONE)], [SIN(t.ONE) > EXP(-t.ONE / 10)]),
    "a one-sided inverse of a sum": (
        [equal(B * (I + A + A * A + A.T), I), equal((I + A + A * A + A.T) * B, I)],
        [equal(Y * X, I), equal(X * Y, t.Identity(m))],
    ),
    "an orthogonal sum": (
        [t.Determinant(2 * A - A.T) ** 2 >= 1, t.Property("orthogonal", 2 * A - A.T)],
        [t.Determinant(2 * A - A.T) >= 1, t.Property("orthogonal", 2 * A - A.T)],
    ),
    "an orthogonal product": (
        [equal(t.Determinant(A * B) ** 2, 1), t.Property("orthogonal", A * B)],
        [equal(t.Determinant(A * B), 1), t.Property("orthogonal", A * B)],
    ),
}


def proves(claim, *given):
    outcome = attempt(claim, given)[0]
    return outcome is not None and outcome.proved and not outcome.conditions


@pytest.mark.parametrize("name", CASES)
def test_is_proved_and_its_near_miss_is_not(name, monkeypatch):
    monkeypatch.setattr("chalkproof.verifier.GOAL_BUDGET", 20_000)
    assert [proves(*each) for each in CASES[name]] == [True, False]
