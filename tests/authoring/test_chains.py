import pytest


def statuses(item):
    return [step.status for step in item.steps]


def test_every_step_is_judged_at_its_line(book):
    item = book.derive("d.start((a + b) ** 2)", "d.equals(a**2 + 2*a*b + b**2, 'expand')", "d.at_least(2*a*b)")
    assert [(step.line, step.link, step.status) for step in item.steps] == [(5, "=", "proved"), (6, ">=", "proved")]
    assert item.standing == "proved"
    assert item.conclusions[0].op == ">="


def test_one_wrong_line_is_one_mistake(book):
    item = book.derive("d.start((a + b) ** 2)", "d.equals(a**2 - 2*a*b + b**2)", "d.equals(a*a + 2*a*b + b*b)")
    assert statuses(item) == ["refuted", "proved"]
    assert item.steps[0].verdict.counterexample
    assert "line 4" in item.steps[1].remarks[0]
    assert item.standing == "failed"


def test_a_mistake_that_is_carried_and_then_dropped_is_still_one(book):
    item = book.derive("d.start(2 * (a + b))", "d.equals(2*a + b)", "d.equals(b + 2*a)", "d.equals(2*b + 2*a)")
    assert statuses(item) == ["refuted", "proved", "proved"]


def test_two_wrong_lines_are_two_mistakes(book):
    item = book.derive("d.start(2 * (a + b))", "d.equals(2*a + b)", "d.equals(a + b)")
    assert statuses(item) == ["refuted", "refuted"]


def test_a_shape_error_names_both_shapes_once(book):
    item = book.derive("d.start(X * theta)", "d.equals(theta * X)", "d.equals(1 * X * theta)")
    assert statuses(item) == ["invalid", "proved"]
    assert "n×1 by m×n" in item.steps[0].verdict.reason


def test_an_ill_shaped_first_line_is_reported_there(book):
    item = book.derive("d.start(theta * X)", "d.equals(X * theta)")
    assert [(step.line, step.status) for step in item.steps if not step.ok] == [(4, "invalid")]


def test_a_chain_of_statements(book):
    item = book.derive("d.start(Eq(2 * a, 4))", "d.iff(Eq(a, 2))", "d.implies(a > 0)")
    assert statuses(item) == ["proved", "proved"]
    assert type(item.conclusions[0]).__name__ == "Implies"
    assert statuses(book.derive("d.start(Eq(a, 2))", "d.iff(a > 0)")) == ["refuted"]


def test_what_follows_from_a_shown_statement_is_concluded(book):
    item = book.derive("d.show(a**2 >= 0)", "d.implies(a**2 + 1 > 0)")
    assert item.conclusions == (item.steps[1].expr,)


def test_an_assumption_serves_only_later_steps(book):
    item = book.derive("d.show(Eq(a / a, 1))", "d.assume(a > 0)", "d.show(Eq(a / a, 1))")
    assert statuses(item) == ["conditional", "proved"]
    assert item.steps[0].verdict.conditions


def test_an_assumption_that_no_step_needs_is_noted(book):
    item = book.derive("d.assume(a > 0, b > 0)", "d.show(Eq(a / a, 1))", "d.show(Eq(z, z))")
    assert [str(assumption) for assumption in item.unneeded] == ["b > 0"]
    assert "it does not need to assume b > 0" in book.run("check").stdout


def test_a_line_that_sympy_computed_is_checked_like_any_other(book):
    line = "d.equals({}sympy.diff(to_sympy(a * exp(a)), to_sympy(a)))"
    item = book.derive(
        "import sympy", *(s for sign in ("", "-") for s in ("d.start(diff(a*exp(a), a))", line.format(sign)))
    )
    assert statuses(item) == ["proved", "refuted"]


def test_a_line_may_be_latex(book):
    item = book.derive(r"d.start(r'(a + b)^2')", r"d.equals(r'a^2 + 2ab + b^2')", r"d.equals(r'\frac{a^2}{2}')")
    assert statuses(item) == ["proved", "refuted"]


def test_no_mark_excuses_a_refuted_step(book):
    item = book.derive("d.show(a > 0, tested=True)", "d.show(a > 0, cited='a book')")
    assert [step.ok for step in item.steps] == [False, False]


def test_two_symbols_that_print_alike_are_refused(book):
    item = book.derive("d.show(symbols('a', positive=True) + a - a > 0)")
    assert statuses(item) == ["invalid"]


def test_a_derivation_sees_names_as_they_stood(book):
    report = book.check("""
        a = symbols("a", positive=True)
        @derivation
        def it(d):
            d.show(a > 0)
        a = symbols("a")
    """)
    assert report.ok


def test_an_index_both_free_and_bound_earns_only_a_remark(book):
    item = book.derive("d.assume(between(i, 1, n))", "d.show(exp(u[i]) / Sum(exp(u[i]), (i, 1, n)) > 0)")
    assert item.standing == "proved"
    assert "i is both" in item.steps[0].remarks[0]


@pytest.mark.parametrize(
    ("lines", "hint"),
    [
        (["d.start((a - b) ** 2)", "d.equals(a**2 + 2*a*b + b**2)"], "sign of 2"),
        (["d.start(diff(a**2, a))", "d.equals(a)"], "off by a factor of 2"),
        (["d.start(grad(u.T * A * theta, theta))", "d.equals(A * u)"], "needs a transpose"),
        (["d.start(grad(y.T * X * theta, theta))", "d.equals(X * y)"], "needs a transpose"),
        (["d.start(grad(theta.T * A * theta, theta))", "d.equals(2 * A * theta)"], "holds if A is symmetric"),
        (["d.start(u.T * u)", "d.equals(Sum(u[i] ** 2, (i, 1, n - 1)))"], "holds with"),
        (["d.show(exp(-a**2) < 1)"], "holds with <= for <"),
    ],
)
def test_hints(book, lines, hint):
    assert hint in " ".join(book.derive(*lines).steps[0].hints)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("d.show(Eq(a^2, a*a))", "write **"),
        ("d.show(a == a)", "Eq(a, b)"),
        ("d.show(0 < a < 1)", "(a <= b) & (b <= c)"),
        ("d.show(Eq(Piecewise((1, a == 1), (0, True)), 0))", "Eq(a, b)"),
        ("import numpy; d.show(numpy.exp(a) > 0)", "from chalkproof"),
        ("import math; d.show(math.exp(a) > 0)", "from chalkproof"),
        ("d.show(Eq(sum(u[k] for k in range(n)), 0))", "Sum(f, (i, 1, n))"),
        ("d.show(Eq(Sum(a, i, 1, n), 0))", "(i, 1, m)"),
        ("d.show(a.subs(a, 1) > 0)", "subs(formula"),
        ("d.show(a + b)", "takes a statement"),
        (r"d.show(a >= a, 'for $\theta$')", "put an r before"),
        ("d.equals(a)", "d.start"),
        ("d.start(a)", "nothing follows"),
        ("d.start(a); d.equals(a, a)", "one line, then words"),
        ("d.start(a); d.at_most(a + 1); d.at_least(a)", "one direction"),
        ("d.start(a); d.implies(a)", "join statements"),
        ("d.show(a >= a, because=1)", "no option because"),
        ("d.show(a >= a, by=a > 0)", "by= takes results"),
    ],
)
def test_a_slip_says_what_to_write(book, line, advice):
    (problem,) = book.derive(line).problems
    assert (problem.file, problem.line) == ("derivations/one.py", 4)
    assert advice in problem.message


def test_slips_that_do_what_was_meant(book):
    item = book.derive("d.start(1/2 * X @ theta + 0.5 * X * theta)", "d.equals((1/3 + 2/3) * X * theta)")
    assert item.standing == "proved"


def test_an_empty_derivation_fails(book):
    assert "has no steps" in book.derive("pass").problems[0].message


def test_a_line_too_long_to_write_out_is_refused(book):
    item = book.derive("t = z", "for _ in range(60): t = sin(t) * cos(t)", "d.show(t <= 1)")
    assert "name some of them with define" in item.problems[0].message
