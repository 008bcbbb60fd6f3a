"""Variables with named laws: what follows from a law, what shows one, and the near misses of both."""

import pytest
from chance_vocabulary import *

from chalkproof import verifier
from chalkproof.notation.latex import latex
from chalkproof.theories.axioms import AXIOMS, METHODS

p, K = symbols("p"), random_variable("K", integer=True)
phi = vector("phi", m, positive=True)
proper, white = [p > 0, p < 1], distributed(u, Normal(0, Identity(n)))
standard = [distributed(X, Normal(0, 1)), distributed(Y, Normal(0, 1))]
normal_members = for_all(distributed(x[i], Normal(mu, s)), each)
waits = [distributed(X, Exponential(s)), distributed(Y, Exponential(s))]

TRUE = {
    "a fourth moment": (Eq(Mean(X**4), 3 * s**2), distributed(X, Normal(0, s))),
    "a generating function": (Eq(Mean(exp(a * X)), exp(a * mu + a**2 * s / 2)), distributed(X, Normal(mu, s))),
    "a squared length": (Eq(Mean(u.T * u), n), white),
    "two normal vectors": (
        Eq(Var(u + 2 * w), 5 * Identity(n)),
        white,
        distributed(w, Normal(theta, Identity(n))),
        independent(u, w),
    ),
    "a hierarchy": (Eq(Var(Y), s + t), distributed(X, Normal(mu, s)), distributed(Y, Normal(X, t), given=X)),
    "coins": (Eq(Var(xbar), p * (1 - p) / m), iid(x[i], each), distributed(x[1], Bernoulli(p))),
    "Poisson": (Eq(Var(K), s), distributed(K, Poisson(s))),
    "categorical": (Eq(Mean(K), Sum(i * phi[i], each)), distributed(K, Categorical(phi))),
    "Laplace": (Eq(Var(X), 2 * s**2), distributed(X, Laplace(mu, s))),
    "beta": (Eq(Mean(X), s / (s + t)), distributed(X, Beta(s, t))),
    "a support": (X >= 0, waits[0]),
    "a tail": (Eq(P(1 + t < X, given=X > 1), exp(-s * t)), waits[0]),
    "a law settles existence": (Eq(Mean(exp(a * X)), s / (s - a)), waits[0], a < s),
    "a normal difference": (distributed(2 * X - Y + b, Normal(b, 5)), *standard, independent(X, Y)),
    "a normal mean": (distributed(xbar, Normal(mu, s / m)), normal_members, independent(x[i], each)),
    "a normal vector": (distributed(theta + s * u, Normal(theta, s**2 * Identity(n))), white),
    "normal noise": (distributed(Y, Normal(a * Z, 1), given=Z), Eq(Y, a * Z + X), standard[0], independent(X, Z)),
    "a sum of waits": (distributed(X + Y, Gamma(2, s)), *waits, independent(X, Y)),
    "an inverse transform": (distributed(-log(U) / s, Exponential(s)), distributed(U, Uniform(0, 1))),
}
FALSE = {
    "a rate for a mean": (Eq(Mean(X), s), waits[0]),
    "a deviation for a variance": (distributed(2 * X, Normal(0, 2)), standard[0]),
    "dependent terms": (distributed(X + Y, Normal(0, 2)), *standard),
    "dependent members": (distributed(xbar, Normal(mu, s / m)), normal_members),
    "a square": (distributed(X**2, Normal(1, 2)), standard[0]),
    "two moments for a law": (distributed(X, Normal(0, 1)), Eq(Mean(X), 0), Eq(Var(X), 1)),
    "a transposed map": (Eq(Var(B * u), B.T * B), white),
    "a multiple of a wait": (distributed(2 * X, Gamma(2, s)), waits[0]),
}
# Each has the right mean and variance, and is not normal.
UNPROVED = {
    "a product": (distributed(X * Y, Normal(0, 1)), *standard, independent(X, Y)),
    "Y = ±X at random": (distributed(X + Y, Normal(0, 2)), *standard, Eq(Cov(X, Y), 0)),
    "a mixture": (distributed(Z * X, Normal(0, 1)), standard[0], independent(X, Z), Eq(Mean(Z**2), 1)),
    "one list": (distributed(X + Y, Normal(0, 2)), *standard, independent([X, Y], Z), Eq(Cov(X, Y), 0)),
    "given what depends on it": (
        distributed(X, Normal(0, 1), given=Y),
        standard[0],
        Eq(Mean(X, given=Y), 0),
        Eq(Mean(X**2, given=Y), 1),
    ),
}


@pytest.mark.parametrize("name", TRUE)
def test_proved(name):
    claim, *given = TRUE[name]
    verdict = verify(claim, given)
    assert verdict.status == "proved", verdict
    assert set(verdict.axioms) <= {*AXIOMS, *METHODS}


@pytest.mark.parametrize("name", FALSE)
def test_refuted(name):
    claim, *given = FALSE[name]
    assert verify(claim, given).status == "refuted"


@pytest.mark.parametrize("claim", [*FALSE.values(), *UNPROVED.values()], ids=[*FALSE, *UNPROVED])
def test_not_proved_without_the_refuter(claim, monkeypatch):
    monkeypatch.setattr(verifier, "GOAL_BUDGET", 12_000)
    assert prover_says(claim[0], claim[1:]) is None


@pytest.mark.parametrize(
    "claim, given, words",
    [
        (Mean(exp(a * X)) > 0, waits[:1], "is integrable"),
        (Mean(1 / U) > 0, [distributed(U, Uniform(0, 1)), usual_regularity], "is integrable"),
        (Mean(exp(X**2)) > 0, [standard[0], usual_regularity], "is integrable"),
        (distributed(a * X, Normal(0, a**2)), standard[:1], "> 0"),
    ],
)
def test_a_side_condition_stays(claim, given, words, monkeypatch):
    monkeypatch.setattr(verifier, "GOAL_BUDGET", 12_000)
    assert words in str(prover_says(claim, given)[-1])


@pytest.mark.parametrize(
    "claim, given",
    [
        (Eq(diff(Mean(X), mu), 0), [distributed(X, Normal(mu, s))]),
        (Eq(diff(Mean(X), a), 0), [distributed(X, Normal(mu, s)), Eq(mu, 2 * a)]),
        (Eq(grad(Mean(u.T * theta), theta), theta), [distributed(u, Normal(theta, Identity(n)))]),
    ],
)
def test_a_variable_is_not_held_while_its_law_moves(claim, given):
    verdict = verify(claim, given)
    assert verdict.status == "undecided" and "unclear" in verdict.reason


@pytest.mark.parametrize(
    "given",
    [
        [distributed(U, Normal(0, 1))],
        [distributed(K, Uniform(0, 1))],
        [standard[0], distributed(X, Normal(1, 1))],
        [standard[0], X > 0],
        [standard[0], independent(X, X)],
    ],
)
def test_givens_that_cannot_hold_prove_nothing(given):
    assert verify(Mean(Z**2) >= 0, given).status in ("undecided", "invalid")


def test_a_parameter_is_random_only_if_it_is_given():
    assert "name what they depend on" in verify(distributed(Y, Normal(X, 1))).reason


def test_printing():
    assert latex(distributed(Y, Normal(X, 1), given=X)) == r"Y \mid X \sim \mathcal{N}(X, 1)"
