r"""Least squares.

We fit $\theta$ so that $X\theta$ comes as near to $y$ as it can, and find where the cost stops falling.
"""

import numpy as np
from models import linear

from chalkproof import *

m, n = sizes("m n")
i = indices("i")
X, y, theta, u = matrix("X", m, n), vector("y", m), vector("theta", n), vector("u", n)
J = define("J", theta, (X * theta - y).T * (X * theta - y) / 2, title="The cost", covers="R3")

cite("Many small effects add up to noise that is nearly normal.", title="Why squares", covers="R5")


@derivation(covers="R1")
def gradient(d):
    """The gradient of the cost. Multiply out, then differentiate term by term."""
    d.start(grad(J(theta), theta))
    d.equals(grad((theta.T * X.T - y.T) * (X * theta - y) / 2, theta), "transpose the first factor")
    d.equals(
        grad(theta.T * X.T * X * theta - theta.T * X.T * y - y.T * X * theta + y.T * y, theta) / 2,
        "multiply out",
    )
    d.equals(X.T * X * theta - X.T * y, r"differentiate by $\theta$ and collect")


tie(linear.gradient, gradient, theta, X, y, derivative_of=linear.cost)


@derivation
def normal_equation(d):
    """The normal equation. The gradient vanishes where this holds."""
    d.assume(Eq(X.T * X * theta, X.T * y))
    d.show(Eq(grad(J(theta), theta), 0), by=gradient)


@erratum("false", covers="E1")
def norm_squared(d):
    """The square is missing. The two sides agree only at lengths 0 and 1."""
    d.written(Eq(theta.T * theta, norm(theta)))
    d.corrected(Eq(theta.T * theta, norm(theta) ** 2))


typo(r"$\alpha(\eta)$", r"$a(\eta)$", title="The wrong letter")

prose("## A penalty\n\nAdding a multiple of the identity shrinks the fit.")


@figure(alt="A line through points, which flattens as lambda grows", slider=(r"$\lambda$", [0, 10, 100]), covers="F1")
def ridge(ax, lam):
    r"""A line fitted with a penalty. It flattens as $\lambda$ grows."""
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, 30)
    targets = 2 * x + rng.normal(size=30)
    ax.plot(x, targets, "o", label="data")
    ax.plot([-2, 2], np.array([-2, 2]) * linear.fit(x[:, None], targets, lam), label="fit")
    ax.axhline(0, color="black", linewidth=0.6)
    ax.set(xlabel="$x$", ylabel="$y$", ylim=(-6, 6))
    ax.legend()


@experiment(covers="R4")
def shrinkage(rng):
    """A penalty shrinks the fit. Its length falls to {{penalised}}."""
    inputs, targets = rng.normal(size=(20, 3)), rng.normal(size=20)
    free, penalised = (np.linalg.norm(linear.fit(inputs, targets, lam)) for lam in (0, 10))
    assert penalised < free
    return {"free": free, "penalised": penalised}
