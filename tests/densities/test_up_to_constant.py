"""Equality up to a constant term or factor."""

import pytest
from density_vocabulary import *

from chalkproof.notation.latex import latex

same, scaled = equal_up_to_constant, proportional
X = random_variable("X")
total = Sum(exp(u[i]), (i, 1, n))

TRUE = {
    "a square is expanded": (same((w - a) ** 2, w**2 - 2 * a * w, w),),
    "only where both sides are defined": (same(log(2 * w), log(w), w),),
    "only where the assumptions allow": (same(abs(w), w, w), w > 0),
    "or a premise": (implies(w > 0, same(abs(w), w, w)),),
    "a mean squared error": (same(Expectation((X - w) ** 2), (w - Expectation(X)) ** 2, w),),
    "of vectors": (same(u + v, u, u),),
    "on a simplex": (same(Sum(u[i], (i, 1, n)) + w, w, [u, w]), Eq(Sum(u[i], (i, 1, n)), 1)),
    "a factor is dropped": (scaled(exp(-((w - a) ** 2)), exp(2 * a * w - w**2), w),),
    "with a zero": (scaled(s * w, w, w),),
    "over an index": (scaled(exp(u[k]) / total, exp(u[k]), k),),
    "a posterior": (scaled(r**k * density(Beta(s, s), r), density(Beta(s + k, s), r), r), r < 1, k >= 0),
}
FALSE = {
    "the constant depends on the variable": (same((w - a) ** 2, w**2, w),),
    "or on one of several": (same((w - a) ** 2, w**2 - 2 * a * w, [w, a]),),
    "beyond the assumed range": (same(abs(w), w, w), w > -1),
    "on two pieces": (same(abs(w) / w, 0, w),),
    "a negative factor": (scaled(-w, w, w),),
    "a factor of either sign": (scaled(a * w, w, w),),
    "a factor of 0": (scaled(0 * w, w, w),),
    "a factor that varies": (scaled(exp(u[k]) / total, exp(u[k]), u), between(k, 1, n)),
}
NO_ROOM = {
    "one value": (same(w, 0, w), Eq(w, 1)),
    "one value for each of another symbol": (same(w, 0, w), w >= a, w <= a),
    "one of several has one value": (same(w + a, w, [w, a]), Eq(a, 2)),
    "one index": (scaled(exp(u[k]), 1, k), between(k, 1, 1)),
    "nowhere both defined": (same(log(w), log(-w), w),),
    "the constant is tied to the variable": (same(a, 0, w), Eq(a, w**2)),
    "through another": (same(a, 0, w), Eq(a, 2 * b), Eq(b, w**2)),
    "a quantifier hides the variable": (for_all(same(abs(w), w, w), w), w > 0),
    "a random range": (same(abs(w), w, w), Not(w > X)),
    "a size": (same(norm(u), 0, n),),
}


@pytest.mark.parametrize("case", TRUE.values(), ids=TRUE)
def test_proved(case):
    assert verdict(*case).status == Status.PROVED


@pytest.mark.parametrize("case", FALSE.values(), ids=FALSE)
def test_refuted(case, monkeypatch):
    assert verdict(*case).status == Status.REFUTED
    assert not prover_alone_accepts(monkeypatch, *case)


@pytest.mark.parametrize("case", NO_ROOM.values(), ids=NO_ROOM)
def test_no_verdict_without_room_to_vary(case):
    assert verdict(*case).status == Status.UNDECIDED


def test_the_constant_has_to_exist():
    assert verdict(same(w + 1 / a, w, w)).conditions == (Ne(a, 0),)


def test_printing():
    assert str(same(w + a, w, [w, b])) == "w + a = w + const in w, b"
    assert latex(scaled(s * w, w, w)) == r"s w \propto w \text{ in } w"


@pytest.mark.parametrize("term, variable", [(w**2, w), (x.T * x, x)])
def test_naming_a_term_does_not_make_it_constant(term, variable):
    assert verdict(equal_up_to_constant(term, 0, variable), Eq(c, term)).status == "undecided"
