"""The named laws: their densities, and what is worked out from them."""

from itertools import product

import numpy as np
import pytest
from density_vocabulary import *
from sympy import stats

from chalkproof.legibility import confusion
from chalkproof.notation.expr import NotationError
from chalkproof.notation.laws import LAWS

proper = (p > 0, p < 1)
shares = Eq(Sum(phi[i], (i, 1, K)), 1)
definite = Q.positive_definite(A), Q.positive_definite(B)
coin = -p * log(p) - (1 - p) * log(1 - p)
f = function("f")
half = Rational(1, 2)

# The law, an outcome, its mean, variance and entropy, and the givens.
TABLE = [
    (Normal(a, s), z, a, s, log(2 * pi * E * s) / 2, ()),
    (Bernoulli(p), k, p, p * (1 - p), coin, proper),
    (Binomial(m, p), k, m * p, m * p * (1 - p), None, proper),
    (Categorical(phi), k, Sum(i * phi[i], (i, 1, K)), None, -Sum(phi[i] * log(phi[i]), (i, 1, K)), (shares,)),
    (Poisson(s), k, s, s, None, ()),
    (Geometric(p), k, 1 / p, (1 - p) / p**2, coin / p, proper),
    (Uniform(a, b), z, (a + b) / 2, (b - a) ** 2 / 12, log(b - a), (a < b,)),
    (Exponential(s), z, 1 / s, 1 / s**2, 1 - log(s), ()),
    (Laplace(a, s), z, a, 2 * s**2, 1 + log(2 * s), ()),
    (Gamma(r, s), z, r / s, r / s**2, r - log(s) + loggamma(r) + (1 - r) * digamma(r), ()),
    (Beta(r, s), z, r / (r + s), r * s / ((r + s) ** 2 * (r + s + 1)), None, ()),
    (Normal(u, A), x, u, A, (n * (1 + log(2 * pi)) + log(det(A))) / 2, definite[:1]),
]
TRUE = {
    "KL of normals": (Eq(KL(Normal(a, s), Normal(b, r)), (log(r / s) + (s + (a - b) ** 2) / r - 1) / 2),),
    "KL of counts": (Eq(KL(Poisson(s), Poisson(r)), s * log(s / r) + r - s),),
    "KL of nested supports": (Eq(KL(Uniform(0, s), Uniform(0, r)), log(r / s)), s < r),
    "KL of normal vectors": (
        Eq(2 * KL(Normal(u, A), Normal(v, B)), log(det(B) / det(A)) - n + trace(B.I * A) + (v - u).T * B.I * (v - u)),
        *definite,
    ),
    "moments by the integral": (
        Eq(Expectation(z**5, z, Normal(a, s)), Integral(z**5 * density(Normal(a, s), z), (z, -oo, oo))),
    ),
    "a gradient by the covariance": (Eq(grad(entropy(Normal(u, A)), A), A.I / 2), definite[0]),
    "0 log 0": (Eq(entropy(Bernoulli(0)), 0),),
    "a tail": (Eq(Probability(z > r, z, Exponential(s)), exp(-r * s)),),
    "a generating function": (Eq(Expectation(exp(v.T * x), x, Normal(u, A)), exp(v.T * (u + A * v / 2))), definite[0]),
    "a fourth moment": (Eq(Expectation(norm(x) ** 4, x, Normal(0, eye(n))), n**2 + 2 * n),),
    "an affine map": (Eq(Covariance(B * x, x, x, Normal(u, A)), B * A), definite[0]),
    "outside the support": (Eq(density(Exponential(s), -r) + density(Poisson(s), half) + density(Gamma(1, s), 0), 0),),
    "on its ends": (Eq(density(Exponential(s), 0) + density(Uniform(0, r), r), s + 1 / r),),
}
FALSE = {
    "the variance for the deviation": (Eq(Variance(z, z, Normal(a, s)), s**2),),
    "failures for trials": (Eq(Expectation(k, k, Geometric(p)), (1 - p) / p), *proper),
    "KL is symmetric": (Eq(KL(Normal(u, A), Normal(v, B)), KL(Normal(v, B), Normal(u, A))), *definite),
    "KL of scalars is": (Eq(KL(Normal(a, s), Normal(b, r)), KL(Normal(b, r), Normal(a, s))),),
    "noise scaled by the variance": (
        Eq(Expectation(f(z), z, Normal(a, s**2)), Expectation(f(a + s**2 * z), z, Normal(0, 1))),
    ),
    "the support is forgotten": (Eq(density(Exponential(s), z), s * exp(-s * z)),),
    "the covariance is forgotten": (Eq(Expectation(x.T * x, x, Normal(u, A)), u.T * u), definite[0]),
}
UNDEFINED = {
    "a variance of any sign": (Eq(Expectation(z, z, Normal(a, b)), a),),
    "a covariance that is only symmetric": (Eq(Expectation(x, x, Normal(u, A)), u), Q.symmetric(A)),
    "a gradient at such a covariance": (Eq(grad(entropy(Normal(u, A)), A), A.I / 2), Q.symmetric(A), det(A) > 0),
    "shares with any total": (Eq(density(Categorical(phi), 1), phi[1]),),
    "a probability above 1": (Eq(Expectation(k, k, Bernoulli(s)), s),),
    "a reversed range": (Eq(Expectation(z, z, Uniform(a, b)), (a + b) / 2), Ne(a, b)),
    "KL to a smaller support": (Eq(KL(Uniform(0, 2), Uniform(0, 1)), -log(2)),),
    "an unknown function": (Eq(Expectation(f(z) - f(-z), z, Normal(0, 1)), 0),),
    "a pole": (Eq(Expectation(1 / z, z, Normal(0, 1)), 0),),
    "a pole in a vector": (Eq(Expectation(x[1] / x[1], x, Normal(u, eye(n))), 1), Ne(u[1], 0)),
    "a series that needs its order": (Eq(Expectation((-2) ** k / k, k, Geometric(half)), -log(2)),),
}


@pytest.mark.parametrize(
    ("law", "outcome", "mean", "variance", "nats", "given"), TABLE, ids=[str(row[0]) for row in TABLE]
)
def test_moments(law, outcome, mean, variance, nats, given):
    terms = (
        Expectation(1, outcome, law),
        Expectation(outcome, outcome, law),
        Variance(outcome, outcome, law),
        entropy(law),
    )
    for term, value in zip(terms, (1, mean, variance, nats), strict=True):
        assert value is None or verdict(Eq(term, value), *given).status == Status.PROVED, term


def test_the_table_has_every_law():
    assert {row[0].name for row in TABLE} == LAWS.keys()


@pytest.mark.parametrize(
    ("law", "theirs", "value"),
    [
        (Normal(1, 4), stats.Normal("X", 1, 2), 2),
        (Binomial(5, Rational(1, 4)), stats.Binomial("X", 5, 0.25), 2),
        (Poisson(3), stats.Poisson("X", 3), 2),
        (Geometric(Rational(1, 4)), stats.Geometric("X", 0.25), 3),
        (Laplace(1, 3), stats.Laplace("X", 1, 3), -1),
        (Gamma(3, 4), stats.Gamma("X", 3, 0.25), 2),
        (Beta(2, 5), stats.Beta("X", 2, 5), 0.25),
    ],
)
def test_densities_agree_with_sympy(law, theirs, value):
    assert evaluate(density(law, value), {}) == pytest.approx(float(stats.density(theirs)(value)))


def test_gaussian_moments_agree_with_quadrature():
    """The prover and the refuter share this formula, so here it meets Gauss–Hermite's rule."""
    mean, root = np.array([0.5, -1.0]), np.array([[1.0, 0.0], [0.5, 2.0]])
    rule = list(zip(*np.polynomial.hermite_e.hermegauss(4), strict=True))
    points = [(mean + root @ [s, t], g * h / (2 * np.pi)) for (s, g), (t, h) in product(rule, rule)]
    ours = Expectation(x[1] ** 3 * x[2] ** 2 + x[2] ** 4, x, Normal(u, A))
    theirs = sum(weight * (y[0] ** 3 * y[1] ** 2 + y[1] ** 4) for y, weight in points)
    assert evaluate(ours, {u: mean, A: root @ root.T}) == pytest.approx(theirs)


@pytest.mark.parametrize("case", TRUE.values(), ids=TRUE)
def test_proved(case):
    assert verdict(*case).status == Status.PROVED


@pytest.mark.parametrize("case", FALSE.values(), ids=FALSE)
def test_refuted(case, monkeypatch):
    assert verdict(*case).status == Status.REFUTED
    assert not prover_alone_accepts(monkeypatch, *case)


@pytest.mark.parametrize("case", UNDEFINED.values(), ids=UNDEFINED)
def test_not_proved_where_undefined(case, monkeypatch):
    assert not prover_alone_accepts(monkeypatch, *case)


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda: Normal(u, s), "must be n×n"),
        (lambda: Poisson(u), "must be a scalar"),
        (lambda: Categorical(vector("c", n, first=0)), "count from 0"),
        (lambda: Expectation(z, z, Normal(z, 1)), "cannot be in the other arguments"),
        (lambda: Expectation(1, random_variable("X"), Normal(0, 1)), "binds an ordinary symbol"),
        (lambda: Expectation(k, k, Normal(0, 1)), "is an integer"),
        (lambda: Expectation(z, Normal(0, 1)), "a symbol and a law"),
        (lambda: KL(Poisson(s), Exponential(s)), "both discrete or both continuous"),
    ],
)
def test_misuse(write, words):
    with pytest.raises(NotationError, match=words):
        write()


def test_a_substitution_captures_nothing():
    moved = subs(Expectation(z * a, z, Normal(a, 1)), {a: z})
    assert str(moved) == "E_{z' ∼ 𝒩(z, 1)}[z'·z]"
    assert verdict(Eq(moved, z**2)).status == Status.PROVED


def test_an_expectation_shows_its_distribution():
    flip = distribution("flip", k, p, p**k * (1 - p) ** (1 - k), over=(0, 1))
    claim = Expectation(k, flip(k, Rational(1, 3))) < Expectation(k, flip(k, half))
    assert (str(claim), confusion(claim)) == ("E_{flip(k, 1/3)}[k] < E_{flip(k, 1/2)}[k]", "")


def test_an_entropy_shows_the_size_on_which_it_depends():
    assert str(entropy(Normal(0, eye(n)))) != str(entropy(Normal(0, eye(m))))


def test_a_normal_moment_lists_the_theorem_that_gives_it():
    assert "Isserlis' theorem" in verify(Eq(Expectation(z**4, z, Normal(0, s)), 3 * s**2)).axioms
