"""Each law of expectation proves what it should, and neither it nor the search proves its near miss."""

import pytest
from chance_vocabulary import *

from chalkproof import verifier
from chalkproof.notation.latex import latex
from chalkproof.theories.axioms import AXIOMS, METHODS

g = function("g")
pairwise = [independent(X, Y), independent(X, Z), independent(Y, Z)]
both_possible = [P(X > 0) > 0, P(Y > 0) > 0]
in_range = [between(i, 1, m), between(j, 1, m)]
K = random_variable("K", integer=True)
cases = Sum(Mean(X * indicator(Eq(K, j))), other)
recurrence = [Eq(x[i + 1], a * x[i] + X), independent(x[i], X), Eq(Var(X), s)]

TRUE = {
    "linearity": (Eq(Mean(a * X + b * Y + c), a * Mean(X) + b * Mean(Y) + c),),
    "through a sum": (Eq(Mean(Sum(alpha[i] * x[i], each)), Sum(alpha[i] * Mean(x[i]), each)),),
    "through a trace": (Eq(Mean(trace(B * W)), trace(B * Mean(W))),),
    "a linear map": (Eq(Var(A * u), A * S * A.T), Eq(Var(u), S)),
    "a quadratic form": (Eq(Mean(u.T * B * u), trace(B * S) + theta.T * B * theta), Eq(Mean(u), theta), Eq(Var(u), S)),
    "white noise": (Eq(Mean(norm(u) ** 2), n * s**2), Eq(Mean(u), 0), Eq(Var(u), s**2 * Identity(n))),
    "a standard deviation": (Eq(sqrt(Var(2 * X)), 2 * sqrt(Var(X))),),
    "a covariance is semidefinite": (Q.positive_semidefinite(Var(u)),),
    "monotonicity": (Mean(X) <= Mean(Y), X <= Y),
    "strict monotonicity": (Mean(U) > 0,),
    "a square of independent variables": (Mean((X - Y) ** 2) >= 0, independent(X, Y)),
    "a two-valued variable": (Eq(Var(X), Mean(X) * (1 - Mean(X))), Contains(X, FiniteSet(0, 1))),
    "total expectation": (Eq(cases, Mean(X)), between(K, 1, m)),
    "total probability": (Eq(P(Eq(K, 0)) + P(Eq(K, 2)), 1), Contains(K, FiniteSet(0, 2))),
    "functions of a list": (Eq(Mean(sin(X) * Y**2 * Z), Mean(sin(X) * Z) * Mean(Y**2)), independent([X, Z], Y)),
    "independent vectors": (Eq(Mean(u.T * w), Mean(u).T * Mean(w)), independent(u, w)),
    "independent formulas": (Eq(Mean((X + Y) * Z), Mean(X + Y) * Mean(Z)), independent(X + Y, Z)),
    "independent functions": (independent(X**2, exp(Y) + Z), independent(X, Y, Z)),
    "i.i.d. functions": (iid(x[i] ** 2 + a, each), iid(x[i], each)),
    "a sample mean": (Eq(Var(xbar), s**2 / m), independent(x[i], each), *moments),
    "a mean of vectors": (Eq(Var(Sum(v[i], each) / m), Var(v[1]) / m), iid(v[i], each)),
    "uncorrelated terms": (
        Eq(Var(xbar), s**2 / m),
        for_all(implies(Ne(i, j), Eq(Cov(x[i], x[j]), 0)), each, other),
        *moments,
    ),
    "Bessel's correction": (Eq(Mean(Sum((x[j] - xbar) ** 2, other)), (m - 1) * s**2), iid(x[i], each), *moments),
    "two members": (
        Eq(Mean(x[i] * x[j]), mu**2 + s**2 * KroneckerDelta(i, j)),
        independent(x[i], each),
        *moments,
        *in_range,
    ),
    "a third moment": (Eq(Mean(Sum(x[i], each) ** 3), m * Mean(x[1] ** 3)), iid(x[i], each), Eq(Mean(x[1]), 0)),
    "a generating function": (
        Eq(Mean(exp(a * Sum(x[i], each))), Mean(exp(a * x[1])) ** m),
        iid(x[i], each),
        integrable(exp(a * x[1])),
    ),
    "a product": (Eq(Mean(Product(x[i], each)), Mean(x[1]) ** m), iid(x[i], each)),
    "the tower rule": (Eq(Mean(Mean(X, given=[Y, Z]), given=Y), Mean(X, given=Y)),),
    "what is known": (Eq(Mean(Y**2 * X, given=Y), Y**2 * Mean(X, given=Y)),),
    "total covariance": (Eq(Cov(X, Z), Mean(Cov(X, Z, given=Y)) + Cov(Mean(X, given=Y), Mean(Z, given=Y))),),
    "Rao-Blackwell": (Var(Mean(X, given=Y)) <= Var(X),),
    "the best predictor": (Mean((X - Mean(X, given=Y)) ** 2) <= Mean((X - g(Y)) ** 2), integrable((X - g(Y)) ** 2)),
    "exogeneity": (Eq(Mean(X * Y), 0), Eq(Mean(X, given=Y), 0)),
    "a Markov property": (Eq(Mean(X, given=[Y, Z]), Mean(X, given=Z)), independent(X, Y, given=Z)),
    "a step of a Markov chain": (Eq(Mean(X, given=Y), Mean(Mean(X, given=Z), given=Y)), independent(X, Y, given=Z)),
    "a mean by cases": (
        Eq(Mean(X), Sum(P(Eq(K, j)) * Mean(X, given=Eq(K, j)), other)),
        between(K, 1, m),
        for_all(P(Eq(K, j)) > 0, other),
    ),
    "an autoregression": (Eq(Var(x[i + 1]), a**2 * Var(x[i]) + s), *recurrence),
    "a regression": (Eq(Mean(Y, given=X), a * X), Eq(Y, a * X + Z), independent(X, Z), Eq(Mean(Z), 0)),
    "Bayes' rule": (Eq(P(X > 0, given=Y > 0), P(Y > 0, given=X > 0) * P(X > 0) / P(Y > 0)), *both_possible),
    "Jensen for log": (Mean(log(U)) <= log(Mean(U)), integrable(log(U))),
    "Jensen for a root": (Mean(sqrt(N)) <= sqrt(Mean(N)),),
    "Jensen for any function": (g(Mean(X)) <= Mean(g(X)), convex(g(c), c), integrable(g(X))),
    "Markov": (P(t <= N) <= Mean(N) / t,),
    "Chebyshev": (P(Abs(X - mu) >= t) <= s**2 / t**2, Eq(Mean(X), mu), Eq(Var(X), s**2)),
    "Cauchy-Schwarz": (Cov(X, Y) ** 2 <= Var(X) * Var(Y),),
    "a bounded exponent": (Mean(exp(a * X)) > 0, b <= X, c >= X),
    "a bound away from zero": (Mean(log(U) / U) >= 0, U >= 1),
    "a logistic function": (Mean(log(1 + exp(X)) + 1 / (1 + exp(-X))) > 0,),
    "a derivative": (Eq(diff(Mean((Y - a * X) ** 2), a), -2 * Mean(X * (Y - a * X))),),
    "a minimiser": (minimises(Mean(X), Mean((X - c) ** 2), c),),
    "a premise holds almost surely": (implies(X > 0, Mean(X) > 0),),
    "an event as a whole": (almost_surely((X >= 0) | (X <= 0)),),
}
FALSE = {
    "a square of a mean": (Eq(Mean(X**2), Mean(X) ** 2),),
    "a reciprocal": (Eq(Mean(1 / U), 1 / Mean(U)),),
    "an unsquared factor": (Eq(Var(x[i + 1]), a * Var(x[i]) + s), *recurrence),
    "a constant": (Eq(X, Mean(X)),),
    "a transposed map": (Eq(Var(B * u), B.T * Var(u) * B),),
    "equal variances for white noise": (Eq(Var(u), s**2 * Identity(n)), for_all(Eq(Var(u[i]), s**2), (i, 1, n))),
    "a missing size": (Eq(Mean(norm(u) ** 2), s**2), Eq(Mean(u), 0), Eq(Var(u), s**2 * Identity(n))),
    "a case split": ((X >= 0) | (X <= 0),),
    "a zero product": (Eq(X, 0) | Eq(Y, 0), Eq(X * Y, 0)),
    "not zero for nonzero": (Ne(X, 0), ~Eq(X, 0)),
    "a negation": (X <= 0, ~(X > 0)),
    "a contrapositive": (implies(Y <= 0, X <= 0), implies(X > 0, Y > 0)),
    "an implication under a mean": (P(X > 0) <= P(Y > 0), implies(X > 0, Y > 0)),
    "a case left out": (Eq(cases, Mean(X)), between(K, 0, m)),
    "uncorrelated for independent": (Eq(Mean(X**2 * Y), Mean(X**2) * Mean(Y)), Eq(Cov(X, Y), 0)),
    "pairwise for mutual": (independent(X, Y, Z), *pairwise),
    "a pairwise product": (Eq(Mean(X * Y * Z), Mean(X) * Mean(Y) * Mean(Z)), *pairwise),
    "within one list": (Eq(Mean(X * Z), Mean(X) * Mean(Z)), independent([X, Z], Y)),
    "a shared variable": (independent(X + Y, Y + Z), independent(X, Y, Z)),
    "dependent terms": (Eq(Var(xbar), s**2 / m), *moments),
    "a biased variance": (Eq(Mean(Sum((x[j] - xbar) ** 2, other)), m * s**2), iid(x[i], each), *moments),
    "independent for identical": (Eq(Mean(x[i]), Mean(x[1])), independent(x[i], each), between(i, 1, m)),
    "a member past the end": (Eq(Mean(x[m + 1]), Mean(x[1])), iid(x[i], each)),
    "equal indices": (Eq(Mean(x[i] * x[j]), Mean(x[i]) * Mean(x[j])), independent(x[i], each), *in_range),
    "a function that changes": (iid(alpha[i] * x[i], each), iid(x[i], each)),
    "an index in the function": (Eq(P(x[i] > i), P(x[1] > 1)), iid(x[i], each), between(i, 1, m)),
    "constants are not alike": (iid(alpha[i], each),),
    "a common factor": (Eq(Mean(Product(x[i] + X, each)), Product(Mean(x[i] + X), each)), independent(x[i], each)),
    "taking out what is unknown": (Eq(Mean(X * Z, given=Y), Z * Mean(X, given=Y)),),
    "a sum tells neither term": (Eq(Mean(X, given=X + Y), X),),
    "a tower that is not nested": (Eq(Mean(Mean(X, given=Y), given=Z), Mean(X, given=Z)),),
    "conditional for plain": (Eq(Mean(X * Y), Mean(X) * Mean(Y)), independent(X, Y, given=Z)),
    "plain for conditional": (Eq(Mean(X * Y, given=Z), Mean(X, given=Z) * Mean(Y, given=Z)), independent(X, Y)),
    "a transposed conditional": (Eq(P(X > 0, given=Y > 0), P(Y > 0, given=X > 0)), *both_possible),
    "Jensen the wrong way": (Mean(log(U)) >= log(Mean(U)),),
    "Markov with a sign": (P(t <= X) <= Mean(X) / t,),
}
# Each holds on every finite space. With the law that is named, the expectation does not exist.
HEAVY_TAILED = {
    "a log-normal X": (Mean(exp(X)) > 0,),
    "a uniform U": (Mean(1 / U) >= 1 / Mean(U),),
    "U = exp(-1/V), V uniform": (Mean(log(U)) <= log(Mean(U)),),
    "X = Y, exponential at rate 2": (Mean(exp(X) * exp(Y)) > 0, integrable(exp(X)), integrable(exp(Y))),
    "exp(X) with a tail of 1/(x log² x)": (Mean(X**2 * exp(X)) >= 0, integrable(exp(X))),
    "a log-normal Y, in a tower": (Eq(Mean(Mean(X * exp(Y), given=Y)), Mean(X * exp(Y))),),
    "a log-normal Y, independent": (Eq(Mean(X * exp(Y)), Mean(X) * Mean(exp(Y))), independent(X, Y)),
    "log-normal members": (Eq(Mean(exp(x[m])), Mean(exp(x[1]))), iid(x[i], each)),
    "a product of log-normal members": (Mean(exp(Sum(x[i], each))) > 0, iid(x[i], each)),
    "one bound only": (Mean(exp(X)) > 0, X >= 0),
    "the other sign": (Mean(exp(-X)) > 0, integrable(exp(X))),
    "a zero multiple": (Mean(exp(X)) > 0, integrable(a * exp(X))),
    "a difference": (Mean(exp(X)) > 0, integrable(exp(X) - exp(Y))),
    "g = exp of a square": (g(Mean(X)) <= Mean(g(X)), convex(g(c), c)),
    "a geometric K, and alpha[k] = 3^k": (Eq(Mean(alpha[K]), Mean(alpha[K])),),
    "a normal determinant": (Eq(Mean(W.I), Mean(W.I)), Q.invertible(W)),
}


@pytest.mark.parametrize("name", TRUE)
def test_proved(name):
    claim, *given = TRUE[name]
    verdict = verify(claim, given)
    assert verdict.status == "proved", verdict
    assert set(verdict.axioms) <= {*AXIOMS, *METHODS}


@pytest.mark.parametrize("name", FALSE)
def test_refuted_and_not_proved_without_the_refuter(name, monkeypatch):
    claim, *given = FALSE[name]
    assert verify(claim, given).status == "refuted"
    monkeypatch.setattr(verifier, "GOAL_BUDGET", 12_000)
    assert prover_says(claim, given) is None


@pytest.mark.parametrize("name", HEAVY_TAILED)
def test_an_expectation_has_to_exist(name, monkeypatch):
    monkeypatch.setattr(verifier, "GOAL_BUDGET", 12_000)
    claim, *given = HEAVY_TAILED[name]
    conditions = prover_says(claim, given)
    assert conditions and all("is integrable" in str(own) for own in conditions)
    assert prover_says(claim, [*given, *conditions]) == ()


def test_the_usual_regularity_grants_existence_and_says_so():
    verdict = verify(Mean(exp(X)) >= exp(Mean(X)), [usual_regularity])
    assert (verdict.status, verdict.remarks) == ("proved", ("the usual regularity grants that exp(X) is integrable",))


@pytest.mark.parametrize(
    "claim, given",
    [
        (Eq(Mean(X / X), 1), [usual_regularity]),
        (integrable(exp(X)), [usual_regularity]),
        (Mean(exp(X)) > 0, [usual_regularity, ~integrable(exp(X))]),
        (usual_regularity, []),
    ],
)
def test_the_usual_regularity_grants_nothing_else(claim, given):
    assert verify(claim, given).status not in ("proved", "tested")


@pytest.mark.parametrize(
    "claim, given",
    [
        (Eq(diff(X**2, X), 2 * X), []),
        (for_all(X**2 >= 0, X), []),
        (Eq(Subs(Mean(c * X), c, Y), Y * Mean(X)), []),
        (Eq(Var(Subs(c, c, X)), 0), []),
        (Eq(diff(Mean(X), mu), 0), [Eq(Mean(X), mu)]),
        (Eq(diff(Mean(Y), a), 0), [Eq(Y, a * X)]),
        (Eq(diff(Mean(Y), a), 0), [almost_surely(Eq(Y, a * X))]),
        (Eq(diff(P(a < X), a), 0), []),
        (Eq(Limit(P(a < X), a, 0), P(X > 0)), []),
        (Eq(Mean(trace(Identity(K))), K), [K >= 1]),
        (Eq(Mean(X), 1), [for_all(Ne(X, c), c)]),
        (Eq(Var(Y), 0), [Eq(Y, Mean(X, given=Z))]),
    ],
)
def test_a_random_variable_is_never_a_constant(claim, given):
    assert verify(claim, given).status not in ("proved", "conditional")


def test_a_counterexample_is_a_table_that_meets_the_givens():
    found = verify(independent(X, Y), [Eq(Cov(X, Y), 0)]).counterexample
    p, xs, ys = ([entry.value for entry in row.rows[0]] for _, row in found.values)
    assert [str(name) for name, _ in found.values] == ["P(ω)", "X(ω)", "Y(ω)"]

    def mean(values):
        return sum(share * value for share, value in zip(p, values, strict=True))

    assert sum(p) == 1 and mean(a * b for a, b in zip(xs, ys, strict=True)) == mean(xs) * mean(ys)
    assert len(set(xs)) > 1 < len(set(ys))


def test_a_counterexample_shows_why_a_premise_among_the_givens_fails():
    table = dict(verify(implies(Y <= 0, X <= 0), [implies(X > 0, Y > 0)]).counterexample.values)
    (xs,) = (row.rows[0] for name, row in table.items() if str(name) == "X(ω)")
    assert min(own.value for own in xs) <= 0 < max(own.value for own in xs)


@pytest.mark.parametrize(
    "line, text, typeset",
    [
        (Mean(X, given=[Y, Z]) ** 2, "(E[X | Y, Z])²", r"(\mathbb{E}[X \mid Y, Z])^2"),
        (Var(X) + Cov(X, Y), "Var(X) + Cov(X, Y)", r"\operatorname{Var}(X) + \operatorname{Cov}(X, Y)"),
        (P((X > 0) | (Y > 0)), "P(X > 0 or Y > 0)", r"\mathbb{P}(X > 0 \text{ or } Y > 0)"),
        (independent(X, [Y, Z], given=U), "X ⊥ (Y, Z) | U", r"X \perp (Y, Z) \mid U"),
        (~(X > 0), "not (X > 0 a.s.)", r"\text{not }(X > 0 \text{ a.s.})"),
    ],
)
def test_printing(line, text, typeset):
    assert (str(line), latex(line)) == (text, typeset)
