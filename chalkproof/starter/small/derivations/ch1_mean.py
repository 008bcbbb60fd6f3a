"""The mean. Of all numbers, it is the closest to the data in squared distance."""

import numpy as np

from chalkproof import *

n, i, c = sizes("n"), indices("i"), symbols("c")
x = vector("x", n)

mean = define("mean", Sum(x[i], (i, 1, n)) / n, latex=r"\bar{x}", title="The mean")
S = define("S", c, Sum((x[i] - c) ** 2, (i, 1, n)), title="The squared distance")


@derivation
def slope(d):
    """The slope. It vanishes at the mean. Change a sign below, and see what `chalkproof check` says."""
    d.start(diff(S(c), c))
    d.equals(Sum(2 * (c - x[i]), (i, 1, n)), "differentiate each term")
    d.equals(2 * n * (c - mean), "split the sum")


@derivation
def closest(d):
    """The mean is closest."""
    d.start(S(c))
    d.equals(S(mean) + n * (c - mean) ** 2, "the cross terms cancel")
    d.at_least(S(mean), "a square is not negative")


def distance(c, x):
    return np.sum((x - c) ** 2)


def distance_slope(c, x):
    return 2 * len(x) * (c - x.mean())


tie(distance, S(c), c, x)
tie(distance_slope, slope, c, x, derivative_of=distance)


@figure(alt="A parabola whose lowest point is at the mean")
def parabola(ax):
    """The squared distance from the data 1, 2 and 6 is least at their mean."""
    data, centres = np.array([1, 2, 6]), np.linspace(0, 6, 61)
    ax.plot(centres, evaluate(S(c), {x: data, c: centres}))
    ax.axvline(data.mean(), color="gray", linestyle="--")
    ax.set(xlabel="$c$", ylabel="$S(c)$")
