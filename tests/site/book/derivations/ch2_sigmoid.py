"""The sigmoid. It turns a score into a probability. See also [the gradient](least-squares.md#gradient)."""

import numpy as np
from derivations.ch1_least_squares import J, X, theta, y

from chalkproof import *

z, a, phi = symbols("z a phi")
g = define("g", z, 1 / (1 + exp(-z)), title="The sigmoid")


@derivation(covers="R2")
def slope(d):
    """The slope of $g$. It is a polynomial in $g$ itself."""
    d.start(diff(g(z), z))
    d.equals(exp(-z) / (1 + exp(-z)) ** 2, "the chain rule")
    d.equals(g(z) * (1 - 1 / (1 + exp(-z))), "split the fraction")
    d.equals(g(z) * (1 - g(z)))


@derivation
def squashed_cost(d):
    """A long line, which has to break."""
    d.start(g(z) + 2 * J(theta) + (z + a) ** 3)
    d.equals(
        g(z) + theta.T * X.T * X * theta - 2 * y.T * X * theta + y.T * y + z**3 + 3 * z**2 * a + 3 * z * a**2 + a**3,
        "multiply out both the cost and the cube",
    )


@figure(alt="An S-shaped curve")
def curve(ax):
    """The sigmoid."""
    zs = np.linspace(-6, 6, 100)
    ax.plot(zs, evaluate(g(z), {z: zs}))
    ax.set(xlabel="$z$", ylabel="$g(z)$")


jordan = theorem(sin(a) >= 2 * a / pi, assuming=[a >= 0, a <= pi / 2], title="Jordan's inequality")


@derivation
def doubled(d):
    """Twice the sine."""
    d.assume(*jordan.assumptions)
    d.show(2 * sin(a) >= 4 * a / pi, by=jordan)


@erratum("gap")
def needs_positive(d):
    """The logarithm needs a positive argument."""
    d.written(Eq(exp(log(phi)), phi))
    d.assume(phi > 0)
    d.corrected(Eq(exp(log(phi)), phi))
