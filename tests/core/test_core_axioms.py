"""A verdict names the axioms that its proof rests on, however they came in."""

import pytest
import sympy as sp
from sympy import Eq, Integral, Limit, Q, Sum, exp, oo, sin

from chalkproof import verify

a, b = sp.symbols("a b", real=True)
k, n = sp.symbols("k n", integer=True, positive=True)
A = sp.MatrixSymbol("A", n, n)

CASES = {
    "a rule of the search": (exp(a) >= 1 + a, [], "convexity of exp"),
    "a sign": (sin(a) + 2 > 0, [], "sin"),
    "a side condition": (Eq((sin(a) + 2) ** -2 * (2 * sin(a) + 4), 2 / (sin(a) + 2), evaluate=False), [], "sin"),
    "a given's consequence": (sp.det(A) > 0, [Q.positive_definite(A)], "determinant"),
    "a series": (Eq(Sum(sp.Rational(1, 2) ** k, (k, 0, oo)), 2, evaluate=False), [], "geometric"),
    "an integral": (Eq(Integral(exp(-(a**2)), (a, -oo, oo)), sp.sqrt(sp.pi), evaluate=False), [], "Gaussian"),
    "a limit": (Eq(Limit(sin(a) / a, a, 0), 1, evaluate=False), [], "Hôpital"),
}


@pytest.mark.parametrize("name", CASES)
def test_is_named(name):
    claim, given, word = CASES[name]
    verdict = verify(claim, given)
    assert verdict.status == "proved"
    assert any(word in axiom for axiom in verdict.axioms)


@pytest.mark.parametrize("claim", [a**2 + b**2 >= 2 * a * b, abs(a + b) <= abs(a) + abs(b)])
def test_algebra_needs_none(claim):
    verdict = verify(claim)
    assert (verdict.status, verdict.axioms) == ("proved", ())
