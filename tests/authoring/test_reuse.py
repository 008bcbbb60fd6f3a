"""Naming an earlier result must never let a false step through."""

import pytest

RESULTS = """
p = symbols("p", positive=True)
k = indices("k")
w = vector("w", n, positive=True)
@derivation
def quadratic(d):
    d.assume(Q.symmetric(A))
    d.show(Eq(grad(theta.T * A * theta, theta), 2 * A * theta))
@derivation
def root(d):
    d.show(Eq(sqrt(p**2), p))
@derivation
def constant(d):
    d.show(Eq(Sum(a, (i, 1, n)), n * a))
@derivation
def linear(d):
    d.show(Eq(diff(a * z, z), a))
@derivation
def cancel(d):
    d.show(Eq(a - a, 0))
@derivation
def whole(d):
    d.show(Q.integer(k + 1))
@derivation
def total(d):
    d.show(Sum(w[i], (i, 1, n)) > 0)
@derivation
def wrong(d):
    d.show(Eq(exp(a), 1 + a))
outside = theorem(sin(a) >= 2 * a / pi, assuming=[a >= 0, a <= pi / 2], title="Jordan")
"""
EVERY = "\nbound = theorem(convex(exp(a), a) & (sin(1) >= 2 / pi), title='Two facts')"


def test_a_result_at_other_arguments(book):
    line = "d.show(Eq(grad(theta.T * X.T * X * theta, theta), 2 * X.T * X * theta), by=quadratic.at({A: X.T * X}))"
    item = book.derive(line, before=RESULTS)
    assert (item.standing, item.uses) == ("proved", ("one.quadratic",))


def test_sizes_follow_the_arguments(book):
    item = book.derive("fact = quadratic.at({A: X * X.T, theta: y})", "d.show(fact.statement, by=fact)", before=RESULTS)
    assert item.standing == "proved"


@pytest.mark.parametrize(
    "fact",
    [
        "quadratic.fact",
        "quadratic.at({A: matrix('B', n, n)})",
        "root.at({p: a})",
        "root.for_all((p, -2, 2))",
        "cancel.at({a: log(b)})",
        "whole.at({k: a})",
        "total.at({w: u})",
        "constant.at({n: m - 2})",
        "outside.at({a: b})",
        "outside.for_all(a)",
    ],
)
def test_what_a_result_needs_is_checked_where_it_is_used(book, fact):
    item = book.derive(f"fact = {fact}", "d.show(fact.statement, by=fact)", before=RESULTS)
    assert not item.problems
    assert item.standing == "failed"
    assert item.steps[0].status != "proved"


def test_a_true_step_cannot_name_a_result_out_of_its_range(book):
    item = book.derive("d.show(a**2 >= 0, by=root.at({p: a}), cited='anyone')", before=RESULTS)
    assert not item.steps[0].ok
    assert [str(need) for need in item.steps[0].verdict.conditions] == ["a > 0"]


@pytest.mark.parametrize(
    ("fact", "cause"),
    [
        ("constant.at({a: u[i]})", "holds i, which constant binds"),
        ("linear.at({a: z})", "holds z, which linear differentiates by"),
        ("linear.at({z: 2 * z})", "differentiates by"),
        ("quadratic.at({A: theta * theta.T})", "differentiates by"),
        ("quadratic.at({A: X})", "not m×n"),
        ("linear.at({b: 1})", "no free b"),
        ("constant.at({i: 1})", "no free i"),
        ("quadratic.for_all(n)", "is a size of"),
    ],
)
def test_arguments_that_are_refused(book, fact, cause):
    assert cause in book.derive(f"d.show(a >= a, by={fact})", before=RESULTS).problems[0].message


def test_an_empty_range_proves_nothing(book):
    before = "\n@derivation\ndef above(d):\n    d.assume(a > i**2)\n    d.show(a > 0)"
    assert book.derive("d.show(a > 0, by=above.for_all((i, 1, 0)))", before=before).steps[0].status == "refuted"


def test_a_size_that_must_be_positive_is_an_assumption(book):
    before = "\nv = vector('v', n - 1)\n@derivation\ndef short(d):\n    d.show(v.T * v >= 0)"
    assert book.derive("d.show(n >= 2, by=short)", before=before).steps[0].status == "refuted"
    assert [str(each) for each in book.check().items["one.short"].assumptions] == ["n ≥ 2"]


def test_a_result_about_a_namesake_says_nothing_of_this_symbol(book):
    before = "\n@derivation\ndef other(d):\n    d.show(symbols('a', positive=True) > 0)"
    (step,) = book.derive("d.show(a > 0, by=other)", before=before).steps
    assert step.status == "refuted"
    assert "another a" in step.remarks[0]


def test_a_local_assumption_is_not_generalised(book):
    item = book.derive("d.assume(a > 0)", "fact = d.show(a + 1 > 1)", "d.show(b + 1 > 1, by=fact.at({a: b}))")
    assert [step.status for step in item.steps] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("rule", "value", "ok"),
    [
        ("for_all(u[i] > 0, (i, 1, n))", "n", True),
        ("for_all(u[i] > 0, (i, 1, n - 1))", "n", False),
        ("for_all(a * p > 0, p)", "exp(b)", True),
        ("for_all(a * p > 0, p)", "b", False),
        ("for_all(a * z**2 >= 0, z)", "log(b)", False),
        ("for_all(Sum(z, (i, 1, n)) * a >= -z**2, z)", "i", True),
        ("minimises(a, (z - b) ** 2, z)", "b", True),
    ],
)
def test_an_instance_must_be_in_the_range_of_its_rule(book, rule, value, ok):
    item = book.derive(f"fact = d.assume({rule}).instance({value})", "d.show(fact.statement, by=fact)", before=RESULTS)
    assert (item.problems, item.ok) == ((), ok)


def test_resting_on_a_failing_result_is_not_proved(book):
    item = book.derive("d.show(Eq(exp(a) - 1, a), by=wrong)", before=RESULTS)
    assert item.standing in ("blocked", "failed")
    assert item.steps[0].status != "proved"


def test_resting_on_a_failing_step_is_not_proved(book):
    item = book.derive("first = d.show(a > 1)", "d.show(a > 0, by=first)")
    assert [(step.status, step.standing) for step in item.steps] == [("refuted", "failed"), ("undecided", "blocked")]


def test_an_outside_theorem_shows_in_all_that_rests_on_it(book):
    middle = "@derivation\ndef middle(d):\n    d.show(sin(1) >= 2 / pi, by=outside.at({a: 1}))"
    item = book.derive("d.show(2 * sin(1) >= 4 / pi, by=middle)", before=RESULTS + middle)
    assert (item.standing, item.inherited, item.ok) == ("cited", ("one.jordan",), True)


def test_a_false_outside_theorem_fails(book):
    assert book.check("\ntheorem(a**2 > 0, title='Squares')").items["one.squares"].standing == "failed"


def test_circular_use_is_an_error(book):
    report = book.check("""
        @derivation
        def first(d):
            d.show(a > 0, by=second)
        @derivation
        def second(d):
            d.show(a > 0, by=first)
    """)
    assert "circular use" in " ".join(problem.message for problem in report.problems)
    assert [item.standing for item in report.items.values()] == ["failed", "failed"]


def test_a_definition_is_differentiated_through_and_is_an_edge(book):
    before = "\nr = define('r', a * z)\nf = define('f', z, r**2)"
    item = book.derive("d.show(Eq(diff(f(z), z), 2 * a * a * z))", before=before)
    assert (item.standing, item.uses) == ("proved", ("one.f",))
    report = book.check()
    assert [user.id for user in report.used_by(report.items["one.r"])] == ["one.f"]


def test_a_statement_can_be_defined(book):
    before = "\nupper = define('upper', u, for_all(u[i] > 0, (i, 1, n)))"
    assert book.derive("d.assume(upper(theta))", "d.show(theta[1] > 0)", before=before).standing == "proved"


def test_a_fact_about_every_value_can_be_named(book):
    item = book.derive("d.show(sin(1) >= 2 / pi, by=bound)", "d.show(sin(1) >= 1, by=bound)", before=EVERY)
    assert [step.status for step in item.steps] == ["proved", "refuted"]


def test_a_definition_has_no_free_index(book):
    (problem,) = book.check("\ndefine('r', a, a - u[i])").problems
    assert "index i is free" in problem.message


def test_a_definition_holds_only_for_the_arguments_that_it_declares(book):
    before = "\np = symbols('p', positive=True)\nf = define('f', p, p + 1)"
    item = book.derive("d.show(f(exp(a)) > 1)", "d.show(Eq(f(a), a + 1))", "d.show(f(-1) > -1)", before=before)
    assert [step.status for step in item.steps] == ["proved", "conditional"]
    assert "not defined here" in item.problems[0].message


def test_a_substitution_does_not_hide_behind_a_name(book):
    item = book.derive("d.show(Eq(subs(f(z), {a: 2}), 2 * z))", before="\nf = define('f', z, a * z)")
    assert item.standing == "proved"
    assert "f" not in str(item.steps[0].expr)


def test_an_own_function_is_listed_as_assumed(book):
    before = "\nF = function('F', derivative=lambda t: exp(-t**2))\nG = define('G', z, F(2 * z))"
    item = book.derive("d.show(Eq(diff(G(z), z), 2 * exp(-4 * z**2)))", before=before)
    assert (item.standing, item.inherited) == ("proved", ("one.F",))
    assert book.derive("d.show(Eq(diff(G(z), z), exp(-4 * z**2)))", before=before).standing == "failed"


def test_an_own_function_has_no_hidden_parameter(book):
    report = book.check("\nF = function('F', derivative=lambda t: a * t)")
    assert "argument alone" in report.problems[0].message


def test_a_mean_binds_its_variable(book):
    before = "\nk = indices('k')\np = distribution('p', k, a, a**k * (1 - a) ** (1 - k), over=(0, 1))"
    lines = [
        "d.assume(a > 0, a < 1)",
        *(f"d.show(Eq(Expectation(k, p(k, a)), {mean}))" for mean in ("a", "k", "1 - a")),
    ]
    item = book.derive(*lines, before=before)
    assert [step.status for step in item.steps] == ["proved", "refuted", "refuted"]
    assert item.uses == ("one.p",)


def test_a_premise_can_meet_what_a_result_assumes(book):
    line = "d.show(implies({}, Eq(sqrt(a**2), a)), by=root.at({{p: a}}))"
    assert book.derive(line.format("a > 1"), before=RESULTS).ok
    assert not book.derive(line.format("a > -1"), before=RESULTS).ok
    assert not book.derive(line.format("b > 1"), before=RESULTS).ok


LOWEST = """
cost = define("cost", theta, Sum(Abs(theta[j] - a), (j, 1, n)))
v = vector("v", n)
@derivation
def promise(d):
    d.show(implies(minimises(u, cost(theta), theta), cost(u) <= cost(v)))
"""


def test_a_premise_about_every_value_is_met_word_for_word(book):
    line = "d.show(implies({}(u, cost(theta), theta), cost(u) <= cost(b * u)), by=promise.at({{v: b * u}}))"
    assert book.derive(line.format("minimises"), before=LOWEST).ok
    assert not book.derive(line.format("maximises"), before=LOWEST).ok


def test_a_premise_says_nothing_of_a_bound_namesake(book):
    fact = "\nfact = theorem(for_all(implies(a > 0, Eq(Abs(a), a)), a), title='A fact')"
    assert not book.derive("d.show(implies(a > 0, Eq(Abs(b), b)), by=fact)", before=fact).ok


@pytest.mark.parametrize(
    ("line", "fact"),
    [
        ("Ne(b, 0)", "cancel.for_all((a, 1, 1 / b))"),
        ("n >= 2", "cancel.at({a: norm(vector('v', n - 1))})"),
        ("j >= 1", "sized.fact"),
    ],
)
def test_a_fact_smuggles_nothing_in(book, line, fact):
    sized = "v = vector('v', j)\n@derivation\ndef sized(d):\n    d.show(Eq(v, v) & (j >= 1))"
    (step,) = book.derive(f"d.show({line}, by={fact})", before=RESULTS + sized).steps
    assert step.status == "refuted"
    assert "cannot be used here" in step.remarks[0]


def test_an_instance_is_a_family_of_the_same_size(book):
    every = "every = d.assume(for_all(Eq(Sum(x[1][j] ** 2, (j, 1, n)), x[1].T * x[1]), x))"
    before = "\nx = family('x', n)"
    assert not book.derive(every, "d.show(a >= a, by=every.instance(family('w', n)))", before=before).problems
    item = book.derive(every, "d.show(a >= a, by=every.instance(family('w', m)))", before=before)
    assert "says nothing" in item.problems[0].message


@pytest.mark.parametrize("line", ["Eq(b, 2)", "implies(b > 0, Eq(b, 2))"])
def test_a_false_theorem_that_escapes_the_search_excuses_no_refuted_step(book, line):
    before = "\nnever = theorem(Ne(a**3 + a, 1234567**3 + 1234567), assuming=[b > 0], title='Never')"
    assumed = "pass" if "implies" in line else "d.assume(b > 0)"
    item = book.derive(assumed, f"d.show({line}, by=never.at({{a: 1234567}}))", before=before)
    assert (item.steps[0].status, item.ok) == ("refuted", False)


@pytest.mark.parametrize(
    "line",
    [
        "Eq(define('f', a, a + 1)(a), define('f', a, a)(a) + 1)",
        "define('a', a + 1) > a",
        "Eq(Sum(symbols('i'), (i, 1, n)), n * symbols('i'))",
        "Eq(diff(function('F', derivative=lambda t: 2)(a), a), 2 * diff(function('F', derivative=lambda t: 1)(a), a))",
    ],
)
def test_a_line_that_would_read_as_false_is_refused(book, line):
    (step,) = book.derive(f"d.show({line})").steps
    assert step.status == "invalid"
    assert "two different things are called" in step.verdict.reason


def test_a_function_in_the_derivative_of_another_is_listed(book):
    before = "\nG = function('G', positive=True)\nF = function('F', derivative=G)"
    assert book.derive("d.show(diff(F(a), a) > 0)", before=before).inherited == ("one.F", "one.G")


def test_a_function_that_only_a_named_result_holds_is_listed(book):
    before = RESULTS + "F = function('F', derivative=lambda t: t, positive=True)"
    assert book.derive("d.show(exp(a) > 0, by=root.at({p: F(a)}))", before=before).inherited == ("one.F",)


def test_using_a_result_does_not_discharge_a_function_that_it_assumes(book):
    before = (
        "\nF = function('F', positive=True)\n@derivation\ndef own(d):\n    d.assume(F.entry)\n    d.show(exp(a) > 0)"
    )
    assert book.derive("d.show(exp(a) > 0, by=own)", before=before).inherited == ("one.F",)


DOMAINS = """
p, q, k = symbols("p", positive=True), symbols("q", positive=True), indices("k")
f, w = define("f", p, p**2), define("w", k, k)
g = define("g", a, a * f(p))
"""


@pytest.mark.parametrize(
    ("outside", "inside"),
    [
        ("Eq(Sum(f(p), (p, 0, 1)), 1)", "Eq(Sum(f(p), (p, 1, 2)), 5)"),
        ("Eq(Sum(f(p + 1), (p, -2, -2)), 1)", "Eq(Sum(f(p + 1), (p, 0, 0)), 1)"),
        ("Eq(Sum(g(1), (p, -1, 1)), 2)", "Eq(Sum(g(1), (p, 1, 2)), 5)"),
        ("Eq(Sum(f(n), (n, m, 2), (m, 0, 0)), 5)", "Eq(Sum(f(n), (n, m, 2), (m, 1, 1)), 5)"),
        ("for_all(f(p) >= 0, (p, -1, 1))", "for_all(f(p) >= 0, (p, 1, m))"),
        ("Eq(Integral(f(p), (p, -3, 0)), 9)", "Eq(Integral(f(p), (p, 0, 3)), 9)"),
        ("Eq(Integral(w(k), (k, 0, 2)), 2)", "Eq(Sum(w(k), (k, 0, 2)), 3)"),
        ("Eq(Limit(f(p), p, 0), 0)", "Eq(Limit(f(p), p, 0, '+'), 0)"),
        ("Eq(Limit(1 / f(p), p, -oo), 0)", "Eq(Limit(1 / f(p), p, oo), 0)"),
        ("Eq(Subs(f(p), p, -1), 1)", "Eq(Subs(f(p), p, 1), 1)"),
        ("Eq(subs(f(p), {p: a}), a**2)", "Eq(subs(f(p), {p: 2 * q}), 4 * q**2)"),
        (r"r'\sum_{p=-1}^{1} f(p) = 2'", r"r'\sum_{p=1}^{2} f(p) = 5'"),
    ],
)
def test_a_range_does_not_take_a_definition_beyond_what_it_declares(book, outside, inside):
    steps = book.derive(f"d.show({outside})", f"d.show({inside})", before=DOMAINS).steps
    assert [step.status == "proved" for step in steps] == [False, True]
