"""Random variables in scripts: definitions, and the reuse of results, never take one for a constant."""

import pytest

from chalkproof.book.terminal import failures

BEFORE = """
X, Y, N = random_variable("V"), random_variable("Y"), random_variable("N", nonnegative=True)
x, r, s = random_family("x"), random_variable("r", n), random_variable("s", n)
t = symbols("t", positive=True)

@derivation
def markov(d):
    d.show(Probability(N >= t) <= Expectation(N) / t)

@derivation
def scaling(d):
    d.show(Eq(Expectation(a * X), a * Expectation(X)))

@derivation
def sign(d):
    d.show(Or(a >= 0, a <= 0))

@derivation
def square(d):
    d.show(Expectation(X**2) >= 0)

outside = theorem(cos(a) ** 7 + a**8 + 1 > sin(a) ** 3 * a / 9, title="A bound")
skewed = theorem(Expectation(X**3) ** 4 <= Expectation(X**4) ** 3, title="Lyapunov's inequality")
lengths = theorem(Expectation(r.T * r) ** 3 <= Expectation((r.T * r) ** 3), title="Its cube")
"""


def derive(book, *lines):
    return book.derive(*lines, before=BEFORE)


def statuses(item):
    return [step.status for chain in item.chains for step in chain.lines if step.verdict]


@pytest.mark.parametrize(
    "line",
    [
        "d.show(Probability(Y**2 >= t) <= Expectation(Y**2) / t, by=markov.at({N: Y**2}))",
        "d.show(Expectation(x[i] ** 6) ** 4 <= Expectation(x[i] ** 8) ** 3, by=skewed.at({X: x[i] ** 2}))",
        "d.show(Expectation(norm(A * s) ** 2) ** 3 <= Expectation(norm(A * s) ** 6), by=lengths.at({r: A * s}))",
        "d.show(Expectation(cos(Y) ** 7 + Y**8 + 1) > Expectation(sin(Y) ** 3 * Y) / 9, by=outside.at({a: Y}))",
        "d.show(cos(Y) ** 7 + Y**8 + 1 > sin(Y) ** 3 * Y / 9, by=outside.for_all(a).instance(Y))",
        "d.show(Eq(define('g', a, a**2)(Y), Y**2))",
        "d.show(Eq(define('v', X, Variance(X))(2 * Y), 4 * Variance(Y)))",
    ],
)
def test_reused(book, line):
    assert statuses(derive(book, line)) == ["proved"]


@pytest.mark.parametrize(
    "line, status",
    [
        ("d.show(Or(Y >= 0, Y <= 0), by=sign.at({a: Y}))", "refuted"),
        ("d.show(Probability(Y >= t) <= Expectation(Y) / t, by=markov.at({N: Y}))", "refuted"),
        ("d.show(Expectation(exp(Y) ** 2) >= 0, by=square.at({X: exp(Y)}))", "conditional"),
    ],
)
def test_not_reused(book, line, status):
    assert statuses(derive(book, line)) == [status]


@pytest.mark.parametrize(
    "line, words",
    [
        ("d.show(Eq(Expectation(Y * X), Y * Expectation(X)), by=scaling.at({a: Y}))", "a is a constant in"),
        ("d.show(Eq(Expectation(Y * X), Y * Expectation(X)), by=scaling.for_all(a).instance(Y))", "a is a constant in"),
        ("d.start(define('g', a, Expectation(a * X))(Y))", "a is a constant in"),
        ("d.start(subs(Expectation(a * X), {a: Y}))", "a is a constant in"),
        ("d.show(Y**2 >= 0, by=square.for_all(X))", "V is random"),
        ("d.show(Y**2 >= 0, by=d.assume(Ne(Y, a)).for_all(a))", "another set of probability 0"),
        ("d.assume(independent(X > 0, Y))", "write its indicator"),
        ("d.assume(independent(X))", "write independent(X, Y)"),
        ("d.start(Variance(r * r.T))", "of scalars or columns"),
    ],
)
def test_refused(book, line, words):
    book.derive(line, before=BEFORE)
    assert words in failures(book.check())


def test_the_usual_regularity_is_an_assumption_of_the_result(book):
    before = (
        BEFORE + "\n@derivation\ndef exists(d):\n    d.assume(usual_regularity)\n    d.show(Expectation(exp(X)) > 0)\n"
    )
    assert statuses(book.derive("d.show(Expectation(exp(X)) > 0, by=exists)", before=before)) == ["conditional"]
