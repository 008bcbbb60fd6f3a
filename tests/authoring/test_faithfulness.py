"""What a script shows as proved must be true as it is shown."""

import pytest

RESULTS = """
p, k = symbols("p", positive=True), indices("k")
rare = b**3 + b - 1234567**3 - 1234567  # 0 only where a brief search does not look
W, first = matrix("W", 2, n), vector("t", n, first=0)
f, other_f = define("f", a, a + 1), define("f", a, a)
square, r, one = define("s", p, p**2), define("r", z**2), define("one", z, 1)
coin = distribution("c", k, a, a**k * (1 - a) ** (1 - k), over=(0, 1))
@derivation
def jacobian(d):
    slope = diff(W * theta, theta)
    d.show(implies(Eq(rare, 0), Eq((slope.T * slope)[1, 1], (W * W.T)[1, 1])))
@derivation
def constant(d):
    d.show(implies(Eq(rare, 0), Eq(diff(vector("u", m)[1], theta[1]), 0)))
@derivation
def squared(d):
    d.show(Eq(square(p), p**2))
"""


def test_a_jacobian_is_not_transposed_by_a_size_of_one(book):
    item = book.derive("d.show(Ne(rare, 0), by=jacobian.at({W: Matrix([0, 1])}))", before=RESULTS)
    assert (item.problems, item.ok) == ((), False)
    assert book.derive("d.show(Eq(subs(diff(W * theta, theta), {n: 1}), subs(W.T, {n: 1})))", before=RESULTS).ok


def test_nor_by_a_size_that_is_a_parameter(book):
    before = """
        slope = diff(Matrix([0, theta[1]]), theta)
        c = define("c", n, Subs((slope.T * slope)[1, 1], theta, OneMatrix(n)))"""
    item = book.derive("d.show(Eq(c(n), 0))", "d.show(Eq(c(1), 0))", "d.show(Eq(c(1), 1))", before=before)
    assert [step.status for step in item.steps] == ["proved", "proved", "refuted"]


@pytest.mark.parametrize("sizes", ["{n: m}", "{m: n}", "{m: 2, n: 2}"])
def test_new_sizes_do_not_make_a_constant_the_variable(book, sizes):
    item = book.derive(f"d.show(Ne(rare, 0), by=constant.at({{theta: u}}).at({sizes}))", before=RESULTS)
    assert (item.problems, item.ok) == ((), False)


@pytest.mark.parametrize(
    "line",
    [
        "Eq(subs(Subs(vector('u', m)[1], u, 0 * u), {n: m}), 0)",
        "Eq(subs(one(u.T * y), {y: u}), u.T * u + 1)",
        "Eq(squared.at({p: -1}).left, 1)",
        "squared.for_all(p).instance(-1).statement",
        "convex(define('w', k, k**2)(k), k)",
        "Expectation(k, coin(k, 1 / 3), latex='E[k]') < Expectation(k, coin(k, 1 / 2), latex='E[k]')",
        "symbols('α', negative=True) < symbols('alpha', positive=True)",
        "symbols('c', latex='p', negative=True) < p",
    ],
)
def test_a_line_that_is_false_or_undefined_as_shown_fails(book, line):
    item = book.derive(f"d.show({line})", before=RESULTS)
    assert (item.problems, item.ok) == ((), False)


@pytest.mark.parametrize(
    "lines",
    [
        "d.start(u - u); d.equals(0); d.less_than(1)",
        "d.start(f(a)); d.equals(a + 1); d.equals(other_f(a) + 1)",
        "d.start(p); d.greater_than(0); d.greater_than(symbols('p', negative=True))",
    ],
)
def test_the_ends_of_a_chain_must_go_together(book, lines):
    assert "this chain concludes" in book.derive(lines, before=RESULTS).problems[0].message


def test_an_assumption_is_not_about_a_lookalike(book):
    item = book.derive("d.assume(Eq(f(a), 2))", "d.show(Eq(other_f(a), 1))", before=RESULTS)
    assert item.steps[0].status == "invalid"


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("d.assume(minimises(a, r, z, unique=True)).instance(b).statement", "true ⇒ (b ≠ a ⇒ a² < b²)"),
        ("Eq(subs(Sum(r + b, (z, 1, 2)), {b: z}), 5 + 2 * z)", "Σ_{z'=1..2} (z'² + z) = 5 + 2z"),
        ("Eq(subs(first[0], {first: u}), u[1])", "u[1] = u[1]"),
        ("Eq(subs(row(first, 0), {first: u}), u[1])", "([u[1, c']]_{c'=1..1})ᵀ = u[1]"),
        ("for_all(p**3 > 0, p)", "p³ > 0 for all p > 0"),
        ("convex(p**3, p)", "p³ is convex in p > 0"),
        ("minimises(1, p + 1 / p, p)", "1 ∈ argmin_{p > 0} (p + 1/p)"),
    ],
)
def test_a_line_is_shown_as_it_was_checked(book, line, shown):
    (step,) = book.derive(f"d.show({line})", before=RESULTS).steps
    assert str(step.claim) == shown


def test_a_refused_step_leaves_no_link_behind(book):
    lines = ["d.start(a)", "with suppress(Exception): d.less_than(a + 1, by=3)", "d.equals(a)"]
    item = book.derive(*lines, before="\nfrom contextlib import suppress")
    assert str(item.conclusions[0]) == "a = a"


def test_the_sign_of_an_integer_is_listed(book):
    item = book.derive("d.show(symbols('c', integer=True, negative=True) <= -1)")
    assert [str(each) for each in item.declared] == ["c < 0", "c is an integer"]


def test_a_function_in_the_domain_of_another_is_listed(book):
    before = "\nG = function('G', positive=True)\nF = function('F', domain=lambda t: G(t) > 0)"
    assert book.derive("d.show(Eq(F(a), F(a)))", before=before).inherited == ("one.F", "one.G")


def test_a_negation_is_a_statement(book):
    assert book.derive("d.assume(Not(a > 0))", "d.show(Not(a > 1))").standing == "proved"


def test_a_defined_statement_is_not_false_outside_its_domain(book):
    before = "\nr = symbols('r', positive=True); big = define('big', r, r > 1)"
    lines = "d.show(Not(big(-(a**2) - 1)))", "d.assume(a > 2, b > 0, b < 1)", "d.show(big(a) & Not(big(b)))"
    outside, inside = (chain.lines[-1].status for chain in book.derive(*lines, before=before).chains)
    assert outside != "proved" == inside
