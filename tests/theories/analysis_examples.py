"""Written points and counterexamples for the rows about limits, integrals and series."""

from fractions import Fraction

from chalkproof.notation import tree as t
from chalkproof.notation.functions import EXP, GAMMA, LOG, MAX, SQRT

HALF = t.ONE / 2
NARROW = Fraction(1, 100)
RADII = [Fraction(k, 4) for k in range(1, 7)]


def varied(instances, *changes, **spread):
    """Each instance at each value of one variable, and then the first with each change, which breaks one premise."""
    ((name, values),) = spread.items()
    first = instances[0] | {name: values[-1]}
    return [*(first | change for change in changes), *(own | {name: value} for own in instances for value in values)]


def zero(x):
    return t.ZERO


def same(x):
    return x


def pole(x):
    return 1 / x


def linear(f, total):
    right = {"f": f, "A": total, "g": f, "B": total, "c": 1, "d": 2, "h": lambda z: 3 * f(z)}
    return [right | change for change in ({}, {"A": 0}, {"B": 0}, {"h": zero})]


def ratio(f, g, u, v, b=0):
    return {"f": f, "g": g, "u": u, "v": v, "b": b}


def constant(value):
    return lambda x: t.ONE * value


POINTS = {
    "linearity of series": [
        {"f": zero, "A": 0, "g": lambda k: HALF**k, "B": 1, "c": 1, "d": 1, "h": lambda k: HALF**k},
    ],
    "sum of an infinite and a finite limit": [{"f": pole, "g": lambda x: -1 / x, "b": 0}],
    "sum of infinite limits": [{"f": pole, "g": lambda x: -1 / x}, {"f": lambda x: -1 / x, "g": pole}],
    "an infinite limit depends only on nearby values": varied(
        [{"u": pole, "v": pole}, {"u": lambda x: -LOG(x), "v": lambda x: LOG(1 / x)}], delta=RADII
    ),
    "L'Hôpital's rule for 0/0, with a finite limit": varied(
        [
            ratio(same, same, constant(1), constant(1), 1),
            ratio(lambda x: x**2, same, same, lambda x: 2 * x),
            ratio(lambda x: EXP(x) - 1, same, lambda x: (EXP(x) - 1) / x, EXP, 1),
        ],
        {"f": lambda x: x + 1, "u": lambda x: (x + 1) / x},
        {"g": lambda x: x + 1, "u": lambda x: x / (x + 1)},
        {"u": zero},
        {"f": zero, "g": zero, "u": zero},
        {"b": 2},
        delta=RADII,
    ),
    "L'Hôpital's rule for 0/0, with an infinite limit": varied(
        [
            ratio(same, lambda x: x**2, pole, lambda x: 1 / (2 * x)),
            ratio(same, lambda x: x**3, lambda x: x**-2, lambda x: x**-2 / 3),
        ],
        {"f": lambda x: x - 1, "u": lambda x: (x - 1) / x**2},
        {"g": lambda x: x**2 + 1, "u": lambda x: x / (x**2 + 1)},
        {"u": zero},
        {"f": zero, "g": zero, "u": zero},
        {"g": same, "u": constant(1), "v": constant(1)},
        delta=RADII,
    ),
    "L'Hôpital's rule for ∞/∞, with a finite limit": varied(
        [
            ratio(lambda x: 1 + 1 / x, pole, lambda x: x + 1, constant(1), 1),
            ratio(LOG, pole, lambda x: x * LOG(x), lambda x: -x),
        ],
        {"f": lambda x: x + 1, "g": same, "u": lambda x: (x + 1) / x},
        {"u": zero},
        {"b": 2},
        delta=RADII,
    ),
    "L'Hôpital's rule for ∞/∞, with an infinite limit": varied(
        [
            ratio(lambda x: x**-2, pole, pole, lambda x: 2 / x),
            ratio(pole, lambda x: -LOG(x / 2), lambda x: -1 / (x * LOG(x / 2)), pole),
        ],
        {"f": SQRT, "g": lambda x: x + 1, "u": lambda x: SQRT(x) / (x + 1), "v": lambda x: 1 / (2 * SQRT(x))},
        {"u": zero},
        {"f": pole, "u": constant(1), "v": constant(1)},
        delta=RADII,
    ),
    "linearity of integrals over the positive reals": linear(lambda z: (1 + z) ** -2, 1),
    "linearity of integrals over all reals": linear(lambda z: MAX(1 - z**2, 0) * 3 / 4, 1),
    "a differentiable function is integrable": [{"F": lambda z: 1 / z**2, "a": 0, "b": 1}],
    "exponential substitution": [{"f": lambda z: EXP(-z), "A": 1}, {"f": lambda z: (1 + z) ** -2, "A": 1}],
    "differentiating a Mellin transform over the unit interval": [
        {"f": lambda z: z**9, "F": lambda y: 1 / (y + 10), "c": -NARROW, "d": NARROW}
    ],
    "differentiating a Mellin transform over the positive reals": [
        {"f": lambda z: z**9 * EXP(-z) / 10**5, "F": lambda y: GAMMA(y + 10) / 10**5, "c": -NARROW, "d": NARROW}
    ],
    "improper integral over all reals": [
        {"F": lambda z: z / SQRT(1 + z**2), "f": lambda z: (1 + z**2) ** (-3 * HALF), "A": -1, "B": 1} | change
        for change in ({}, {"f": zero}, {"A": 0}, {"B": 0})
    ],
    "divergence at the start of a finite range": varied(
        [{"a": 0, "c": -1, "F": pole, "f": lambda z: z**-2}, {"a": 0, "c": -1, "F": lambda z: -LOG(z), "f": pole}],
        {"b": 0},
        {"f": zero},
        {"F": zero, "f": zero},
        b=RADII,
    ),
    "divergence at the end of a finite range": varied(
        [
            {"b": 0, "c": 1, "F": lambda z: -1 / z, "f": lambda z: z**-2},
            {"b": 0, "c": -1, "F": lambda z: -LOG(-z), "f": pole},
        ],
        {"a": 0},
        {"f": zero},
        {"F": zero, "f": zero},
        a=[-own for own in RADII],
    ),
    "divergence at the start of the positive reals": [
        {"c": -1, "F": pole, "f": lambda z: z**-2},
        {"c": -1, "F": lambda z: -LOG(z), "f": pole},
    ],
}

_OSCILLATING = "Let g rise and fall by turns as it grows, with v larger where it falls: then f/g is left behind."
COUNTEREXAMPLES = {
    "geometric series": {1: "At x = -1 the partial sums of 1 - 1 + 1 - … have no limit."},
    "binomial series": {1: "At x = -1 and s = 1 the partial sums of 1 - 1 + 1 - … have no limit."},
    "L'Hôpital's rule for ∞/∞, with a finite limit": {
        2: "Stolz's: with y = 1/x, f = y + sin y cos y and g = f exp(sin y). A factor cos y cancels from f′/g′."
    },
    "L'Hôpital's rule for ∞/∞, with an infinite limit": {2: _OSCILLATING},
}
