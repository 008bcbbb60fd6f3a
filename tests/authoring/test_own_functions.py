"""From a function that does not exist, anything follows."""

import pytest

import chalkproof
from chalkproof.script.existence import impossibility


def cause(derivative, options):
    names = dict(vars(chalkproof))
    exec(f"from chalkproof import *\nF = function('F', derivative=lambda t: {derivative}, {options})", names)
    return impossibility(names["F"])


@pytest.mark.parametrize(
    ("derivative", "options"),
    [
        ("1", "positive=True"),
        ("-1e-9", "nonpositive=True"),
        ("2", "nonzero=True"),
        ("2 + sin(t)", "negative=True"),
        ("1000 - t", "positive=True"),
        ("exp(t)", "negative=True"),
        ("1 / (1 + exp(-t))", "negative=True"),
        ("1 / sqrt(1 + t**2)", "positive=True"),
        ("-1 - F(t) ** 2", "nonnegative=True"),
        ("1 + F(t)", "positive=True"),
        ("1 + F(t) ** 2", ""),
        ("t**2 + F(t) ** 2", ""),
        ("F(t) ** 2", "positive=True"),
        ("-F(t) ** 3", "positive=True"),
        ("exp(F(t))", ""),
        ("1 / F(t)", "positive=True"),
        ("sqrt(F(t))", "positive=True"),
        ("1 + sqrt(1 - F(t) ** 2)", ""),
        ("1 / t", "positive=True, domain=lambda t: t > 0"),
        ("-1", "positive=True, domain=lambda t: t > 3"),
        ("1 / (t - 1)", "positive=True, domain=lambda t: (t > 0) & (t < 1)"),
        ("1 / t", ""),
        ("log(t)", "domain=lambda t: t > -1"),
        ("sign(t)", ""),
        ("Piecewise((1, t > 2), (0, True))", ""),
    ],
)
def test_a_function_that_cannot_exist_is_refused(derivative, options):
    assert cause(derivative, options)


@pytest.mark.parametrize(
    ("derivative", "options"),
    [
        ("1", ""),
        ("0", "positive=True"),
        ("t", "positive=True"),
        ("cos(t)", "positive=True"),
        ("exp(-(t**2) / 2)", "positive=True"),
        ("1 / (1 + t**2)", "negative=True"),
        ("1 / (1 + exp(-t))", "positive=True"),
        ("F(t)", "positive=True"),
        ("1 + F(t)", "negative=True"),
        ("F(t) ** 2", "nonnegative=True"),
        ("F(t) * (1 - F(t))", "positive=True"),
        ("1 - F(t) ** 2", ""),
        ("1 + F(t) ** 2", "domain=lambda t: (t > -1) & (t < 1)"),
        ("1", "positive=True, domain=lambda t: t > 0"),
        ("1 / t", "domain=lambda t: t > 0"),
        ("1 / t", "positive=True, domain=lambda t: t > 1"),
        ("sign(t)", "domain=lambda t: Ne(t, 0)"),
        ("Piecewise((t, t > 0), (0, True))", "nonnegative=True"),
    ],
)
def test_a_function_that_exists_is_accepted(derivative, options):
    assert not cause(derivative, options)


def test_nothing_rests_on_a_function_that_cannot_exist(book):
    before = "\nF = function('F', derivative=lambda t: 1, positive=True)\nG = define('G', z, F(z))"
    item = book.derive("d.show(G(z) > 0)", before=before)
    assert item.standing == "failed"
    assert "there is no such function as F" in item.problems[0].message
    assert book.check().items["one.F"].problems[0].line == 2
