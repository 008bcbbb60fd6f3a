from chalkproof import *
from chalkproof import verifier
from chalkproof.notation.almost_sure import explicit

X, Y, Z = map(random_variable, "XYZ")
U, N = random_variable("U", positive=True), random_variable("N", nonnegative=True)
a, b, c, mu = symbols("a b c mu")
s, t = symbols("s t", positive=True)
m, n = sizes("m n")
i, j = indices("i j")
x, v, alpha = random_family("x"), random_family("v", n), family("alpha")
u, w, W = random_variable("u", n), random_variable("w", n), random_variable("W", n, n)
A, B, S, theta = matrix("A", m, n), matrix("B", n, n), matrix("S", n, n), vector("theta", n)
Mean, Var, Cov, P = Expectation, Variance, Covariance, Probability
each, other = (i, 1, m), (j, 1, m)
xbar = Sum(x[i], each) / m
moments = [for_all(Eq(Mean(x[i]), mu), each), for_all(Eq(Var(x[i]), s**2), each)]


def prover_says(claim, given=()):
    """The conditions of a proof that the refuter had no part in, or None if there is no proof."""
    outcome = verifier.attempt(explicit(claim), tuple(given))[0]
    return outcome.conditions if outcome and outcome.proved else None
