"""Limits, series and integrals, evaluated with no closed form: the right value survives and a near one does not."""

import pytest
from refuter_vocabulary import A, D, a, b, c, cases, eq, f, i, integral, r, s, total, tr, x

from chalkproof.notation import tree as t
from chalkproof.notation.expr import lift
from chalkproof.notation.functions import ABS, ATAN, BETA, COS, DIGAMMA, EXP, FACTORIAL, GAMMA, LOG, MAX, MIN, SIN, SQRT
from chalkproof.refuter import hunt, probe

oo, one, pi = t.INFINITY, t.ONE, t.PI


def over(body, lower=0, upper=oo):
    return integral(body, c, lower, upper)


def series(body, lower=1, upper=oo):
    return total(body, i, upper, lower)


def limit(body, point, side="+-"):
    return t.Limit(lift(body), c, lift(point), side)


def normal(mean, deviation):
    return EXP(-((c - mean) ** 2) / (2 * lift(deviation) ** 2)) / (deviation * SQRT(2 * pi))


def poisson(rate):
    return EXP(-rate) * lift(rate) ** i / FACTORIAL(i)


VALUES = {
    "Gaussian moment": (over(c**2 * normal(a, r), -oo), a**2 + r**2),
    "divergence of Gaussians": (over(normal(a, 1) * LOG(normal(a, 1) / normal(0, 1)), -oo), a**2 / 2),
    "gamma": (over(c ** (r - 1) * EXP(-s * c)), GAMMA(r) / s**r),
    "beta": (over(c ** (r - 1) * (1 - c) ** (s - 1), 0, 1), BETA(r, s)),
    "logarithm at an end": (over(LOG(c) * EXP(-c)), DIGAMMA(1)),
    "heavy tail": (over((1 + c) ** -1.25), 4),
    "Cauchy": (over(r / (r**2 + (c - a) ** 2), -oo), pi),
    "kink": (over(EXP(-ABS(c - a) / r), -oo), 2 * r),
    "jump": (over(t.Indicator(c > r) * EXP(-c)), EXP(-r)),
    "bump": (over(MAX(0, 1 - (c - a) ** 2), -oo), one * 4 / 3),
    "reversed": (over(EXP(c), a, -oo), -EXP(a)),
    "singular inside": (over(1 / SQRT(ABS(c)), -1, 4), 6),
    "damped wave": (over(COS(c) * EXP(-c)), one / 2),
    "slope of an integral": (D(over(EXP(-r * c)), r), -1 / r**2),
    "geometric": (series((r / (1 + r)) ** i, 0), 1 + r),
    "Poisson mean": (series(i * poisson(r), 0), r),
    "Basel": (series(1 / i**2), pi**2 / 6),
    "telescoping roots": (series(1 / SQRT(i) - 1 / SQRT(i + 1)), 1),
    "alternating": (series((-one) ** i / i), -LOG(2)),
    "both ways": (series(2 ** -ABS(i), -oo), 3),
    "even terms": (t.Reduce(2**-i, i, "sum", t.ZERO, oo, t.Property("integer", i / 2)), one * 4 / 3),
    "slope of a series": (D(series(a**i / FACTORIAL(i), 0), a), EXP(a)),
    "zero over zero": (limit((1 - COS(a * c)) / c**2, 0), a**2 / 2),
    "compound interest": (limit((1 + a / c) ** c, oo), EXP(a)),
    "a sequence": (limit(3 + (-one / 2) ** c, oo), 3),
    "slowly": (limit(1 + 1 / LOG(c), oo), 1),
    "one side": (limit(ATAN(1 / (c - a)), a, "-"), -pi / 2),
    "difference quotient": (limit((f(a + c) - f(a)) / c, 0), D(f(a), a)),
    "in a matrix": (t.Limit(tr(A * A), A, t.Identity(A.shape[0])), A.shape[0]),
}

# True, and a plain numerical method would get each wrong.
TRAPS = {
    "a far peak": eq(over(normal(1000, 1), -oo), 1),
    "a narrow peak beside a wide one": eq(over(normal(0, 1) + normal(37, 0.01), -oo), 2),
    "a narrow peak on a wide one": eq(over(EXP(-c) + normal(1.3, 0.0001)), 2),
    "a peak beyond all reach": eq(over(EXP(-((LOG(c) - 1000) ** 2)) / c), SQRT(pi)),
    "the same under a root": eq(over(SQRT((normal(0, 1) + normal(37, 0.01)) ** 2), -oo), 2),
    "a narrow window": eq(over(t.Indicator((LOG(c) > 5) & (LOG(c) < 5.001)) / c), 0.001),
    "a slow tail": eq(over(1 / (c * LOG(c) ** 2), t.E), 1),
    "a barely convergent tail": eq(over(LOG(c) / c**1.001, 1), 10**6),
    "Dirichlet": eq(over(SIN(c) / c), pi / 2),
    "Fresnel": eq(over(SIN(c**2)), SQRT(pi / 8)),
    "a second hump": eq(series(poisson(1) + poisson(700), 0), 2),
    "a hump beyond all reach": eq(series(poisson(1) + poisson(10**7), 0), 2),
    "a hump under a slow tail": eq(series(1 / (i * (i + 1)) + poisson(lift(3) ** 7)), 2 - EXP(-(3**7))),
    "a rate all but 1": eq(series((1 - one / 10**100) ** i, 0), 10**100),
    "a series at the edge of convergence": eq(limit((1 - c) * series(c**i, 0), 1, "-"), 1),
    "a late start": eq(series(t.Indicator(i >= 1000) / (i * (i + 1))), 0.001),
    "a later start": eq(series(t.Indicator(LOG(i) > 10) / (i * (i + 1))), one / 22027),
    "a late end": eq(series(cases((1 / (i * (i + 1)), i < 1000), (0, t.TRUE))), 0.999),
    "a huge rate": eq(series(poisson(10**15), 0), 1),
    "a sawtooth": eq(series(SIN(i) / i), (pi - 1) / 2),
    "a barely convergent series": series(LOG(i) / i**1.001) > 1000,
    "a slope that cannot be taken inside": eq(t.At(D(series(a**3 / (1 + a**2) ** i, 0), a), a, t.ZERO), 1),
    "nor inside an integral": eq(t.At(D(over(a**3 * EXP(-(a**2) * c)), a), a, t.ZERO), 1),
    "a late turn": eq(limit(LOG(c) / c ** (one / 10**6), oo), 0),
    "a tiny power": eq(limit((c - 1) ** (one / 10**15), 1, "+"), 0),
    "a late cap": eq(limit(MIN(c, 10**100), oo), 10**100),
    "a slow rise": eq(limit(LOG(LOG(c)), oo), oo),
    "a harmonic series is infinite": eq(series(1 / i), oo),
    "so is twice one": eq(2 * series(1 / i), oo),
}


@pytest.mark.parametrize("name", VALUES)
def test_the_right_value_holds(name):
    found = hunt(eq(*VALUES[name]), (), brief=True)
    assert (found.counterexample, found.undefined) == (None, None)
    assert found.points


@pytest.mark.parametrize("name", VALUES)
def test_a_value_that_is_slightly_off_is_refuted(name):
    term, value = VALUES[name]
    assert probe(eq(term, value + one / 1000), ()).counterexample


@pytest.mark.parametrize("name", TRAPS)
def test_a_true_line_is_not_called_wrong(name):
    found = probe(TRAPS[name], ())
    assert (found.counterexample, found.undefined) == (None, None)


@pytest.mark.parametrize(
    "term",
    [
        series(1 / i),
        series(2**i, 0),
        series((-one) ** i),
        series(1 / (i - 3) ** 2),
        over(1 / c, 1),
        over(c / (1 + c**2), -oo),
        over(1 / c**2, -1, 1),
        over(EXP(-c) / (c**2 - 4)),
        over(LOG(1 - c) * EXP(-c)),
        limit(ABS(c) / c, 0),
        limit(1 / c, 0),
        limit((-one) ** c, oo),
        limit(LOG(1 - c), oo),
        limit(SQRT(c), 0, "-"),
    ],
    ids=str,
)
def test_what_has_no_value_is_undefined(term):
    found = probe(eq(term, -1), ())
    assert found.undefined and not found.counterexample


@pytest.mark.parametrize(
    "term", [limit(SIN(c), oo), limit(SIN(2 * pi * c), oo), limit(c * SIN(c), oo), over(SIN(c)), series(x[i])], ids=str
)
def test_what_does_not_settle_has_no_value(term):
    for value in (0, oo):
        found = probe(eq(term, value), ())
        assert (found.points, found.counterexample) == (0, None)


@pytest.mark.parametrize(
    ("term", "value", "sides"),
    [
        (limit(1 / c**2, 0), 7, ("oo", "7")),
        (limit(LOG(c), 0, "+"), oo, ("-oo", "oo")),
        (series(2**-i), oo, ("1", "oo")),
    ],
)
def test_a_side_may_be_infinite(term, value, sides):
    found = probe(eq(term, value), ()).counterexample
    assert (found.left, found.right) == sides
    assert "numerically" in found.note


def test_a_given_is_not_met_by_a_quick_estimate_alone():
    assert not probe(eq(b, 0), (over(normal(0, 1) + normal(37, 0.01), -oo) < 1.5,)).counterexample
