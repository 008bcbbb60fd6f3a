"""A float means what was typed, and a verdict never rests on its rounding error."""

import math
import random
from fractions import Fraction

import pytest

from chalkproof import evaluate, symbols
from chalkproof.notation.floats import plain_reading


@pytest.mark.parametrize(
    ("value", "meant"),
    [
        (0.0, "0"),
        (1e23, "1e23"),
        (-6.02214076e23, "-6.02214076e23"),
        (8.8541878128e-12, "8.8541878128e-12"),
        (5e-324, "5e-324"),
        (0.333333333333, "0.333333333333"),
        (1 / 60000, "1/60000"),
        (1 / 1281167, "1/1281167"),
        (355 / 113, "355/113"),
        (1 / 3 - 1, "-2/3"),
        (0.1 + 0.2, "0.3"),
        (1 - 0.95, "0.05"),
        (1 - 0.999, "0.001"),
        (0.9**10, "0.3486784401"),
        (1e-20 / 3, f"1/{3 * 10**20}"),
        (2**-20, f"1/{2**20}"),
    ],
)
def test_a_float_means_what_was_typed(value, meant):
    assert plain_reading(value) == Fraction(meant)


@pytest.mark.parametrize(
    "value", [math.pi, math.sqrt(5), 0.1 + 0.2 - 0.3, 1 + 1e-15, 1 - 0.99999, 2.0**100, 1.7976931348623157e308]
)
def test_some_floats_have_no_plain_reading(value):
    assert plain_reading(value) is None


def test_typed_numbers_come_back_and_irrational_ones_do_not():
    rng = random.Random(0)
    for _ in range(300):
        top, bottom = rng.randint(-9999, 9999), rng.randint(1, 99999)
        assert plain_reading(top / bottom) == Fraction(top, bottom)
        typed = f"{rng.randint(1, 10 ** rng.randint(1, 12))}e{rng.randint(-40, 40)}"
        assert plain_reading(float(typed)) == Fraction(typed)
        assert plain_reading(math.exp(rng.uniform(-30, 30))) is None


def test_verdicts_on_floats(book):
    lines = {
        "Lt(1e23, 10**23)": "refuted",
        "Eq(diff(w ** (1 / 3), w), 1 / 3 * w ** (1 / 3 - 1))": "proved",
        "Lt(math.pi, pi)": "undecided",
        "Eq(math.sqrt(2), sqrt(2))": "undecided",
        "Ne(root**2, 2)": "undecided",
        "Gt(0.1 + 0.2 - 0.3, 0)": "undecided",
        "Eq(diff(-math.pi * w, w), -math.pi)": "proved",
        "Gt(math.pi, 3)": "proved",
        "Lt(Rational('3.141592653589793'), pi)": "proved",
    }
    before = "\nimport math\nw = symbols('w', positive=True)\nroot = define('r', math.sqrt(2))"
    steps = book.derive(*(f"d.show({line})" for line in lines), before=before).steps
    assert dict(zip(lines, (step.status for step in steps), strict=True)) == lines
    assert "Python has rounded 3.141592653589793" in steps[2].verdict.reason


def test_a_rounded_float_can_be_evaluated():
    x = symbols("x")
    assert evaluate(-math.pi * x, {x: 2}) == -2 * math.pi


def test_a_large_whole_float_is_not_rounded_to_its_neighbour(book):
    assert not book.derive("d.show(Eq(a * 1000000000000001.0, a * 10**15))").ok
