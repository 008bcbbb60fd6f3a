"""Errata, ties, experiments and figures."""

import pytest
from matplotlib.figure import Figure


def erratum(book, fault, *lines):
    body = "".join(f"    {line}\n" for line in lines)
    return book.check(f"\n@erratum({fault!r})\ndef it(d):\n{body}").items["one.it"]


@pytest.mark.parametrize(
    ("fault", "written", "ok"),
    [
        ("false", "Eq(u.T * u, norm(u))", True),
        ("false", "Eq(u.T * u, norm(u) ** 2)", False),
        ("false", "u * u", False),
        ("ill-formed", "u * u", True),
        ("ill-formed", "define('f', a, a)(u * u)", True),
        ("ill-formed", "Eq(a, b)", False),
        ("gap", "log(a)", True),
        ("gap", "exp(a)", False),
        ("slip", "Sum(u[i], (i, 1, n))", True),
    ],
)
def test_an_erratum_must_fail_as_it_says(book, fault, written, ok):
    item = erratum(book, fault, f"d.written({written})", "d.corrected(Eq(u.T * u, norm(u) ** 2))")
    assert (item.steps[0].ok, item.ok) == (ok, ok)
    assert len(item.conclusions) == 1


def test_a_correction_must_be_there_and_be_proved(book):
    assert not erratum(book, "false", "d.written(a > 0)").ok
    assert not erratum(book, "false", "d.written(a > 0)", "d.corrected(a >= 0)").ok


def test_a_gap_shows_what_was_missing(book):
    item = erratum(
        book, "gap", "d.written(Eq(a / a, 1), witness={a: 0})", "d.assume(a > 0)", "d.corrected(Eq(a / a, 1))"
    )
    assert item.ok
    assert [str(statement) for statement in item.missing] == ["a > 0"]
    assert "undefined" in item.steps[0].witness.note


@pytest.mark.parametrize(("point", "ok"), [("[3, 4]", True), ("[1, 0]", False), ("[-3, 4]", False)])
def test_a_witness_is_recomputed(book, point, ok):
    written = f"d.written(Eq(u.T * u, norm(u)), witness={{u: {point}}})"
    item = erratum(book, "false", "d.assume(u[1] > 0)", written, "d.corrected(Eq(u.T * u, norm(u) ** 2))")
    assert item.ok == ok
    assert ("25" in str(item.steps[0].witness)) == ok


def test_decimals_in_a_witness_are_exact(book):
    written = "d.written(u[1] >= u[n], witness={u: [0.1, 0.2, 0.7]})"
    assert erratum(book, "gap", "d.assume(Eq(Sum(u[i], (i, 1, n)), 1))", written).ok


TIED = """
import numpy as np
J = define("J", theta, norm(X * theta - y) ** 2 / 2)
@derivation
def gradient(d):
    d.show(Eq(grad(J(theta), theta), X.T * (X * theta - y)))
def cost(theta, X, y):
    return np.sum((X @ theta - y) ** 2) / 2
def slope(theta, X, y):
    return X.T @ (X @ theta - y)
def off(theta, X, y):
    g = slope(theta, X, y)
    g[2:3] *= 1.001
    return g
def square(theta, X, y):
    return (X.T if len(X) != len(X.T) else X) @ (X @ theta - y)
def squeezed(theta, X, y):
    return slope(theta, X, y) + (len(y) == 1)
"""


def tie(book, line):
    return list(book.check(TIED + line).items.values())[-1]


@pytest.mark.parametrize("option", ["", ", derivative_of=cost"])
def test_a_tie_gets_both_checks(book, option):
    item = tie(book, f"tie(slope, gradient, theta, X, y{option})")
    assert (item.standing, item.result) == ("tested", "one.gradient")
    assert item.formula_error < 1e-12
    assert item.difference_error < 1e-8
    assert {"n = 1, m = 1", "n = 2, m = 3", "n = 3, m = 2"} <= set(item.sizes)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tie(off, gradient, theta, X, y)", "in entry [2], where the formula"),
        ("tie(square, gradient, theta, X, y)", "square gives"),
        ("tie(squeezed, gradient, theta, X, y)", "squeezed gives"),
        ("tie(cost, gradient, theta, X, y, assuming=n > 1)", "returns shape ()"),
        ("tie(lambda *_: np.nan, J(theta), theta, X, y)", "gives nan"),
        ("tie(slope, gradient, theta, X, y, derivative_of=lambda *v: 1.001 * cost(*v))", "finite differences give"),
        ("tie(cost, J(theta), theta, X, y, assuming=[m < 0])", "too few points"),
    ],
)
def test_a_tie_that_must_fail(book, line, cause):
    item = tie(book, line)
    assert item.standing == "failed"
    assert cause in item.problems[0].message


def test_a_tie_passes_families_labels_and_keeps_to_the_assumptions(book):
    report = book.check("""
        import numpy as np
        x, label = family("x", n), family("c", integer=True)
        def picked(X, labels):
            return X[np.arange(len(X)), labels - 1].sum()
        tie(picked, Sum(x[i][label[i]], (i, 1, m)), stack(x[i].T, (i, 1, m)), stack(label[i], (i, 1, m)),
            assuming=for_all(between(label[i], 1, n), (i, 1, m)))
        tie(np.linalg.solve, A.I * u, A, u)
    """)
    assert report.problems == []


EXPERIMENT = '''
@experiment
def it(rng):
    """A mean. It is {{mean}}."""
    mean = rng.normal(size=100).mean()
    assert abs(mean) < LIMIT
    return {"mean": mean}
'''


def test_an_experiment_is_seeded_and_its_numbers_reach_the_page(book):
    first, again, other = (book.check("\nLIMIT = 1" + EXPERIMENT, seed=seed).items["one.it"] for seed in (None, 0, 1))
    assert first.numbers == again.numbers != other.numbers
    assert (first.standing, first.prose) == ("tested", f"It is {first.numbers[0][1]}.")


def test_a_failed_experiment_names_its_assertion(book):
    report = book.check("\nLIMIT = 0" + EXPERIMENT)
    assert report.exit_status == 1
    assert (report.problems[0].line, report.problems[0].message) == (7, "this does not hold: assert abs(mean) < LIMIT")


def test_a_figure_draws_a_formula_at_the_slider_value(book):
    figure = book.check('''
        @figure(alt="A line", slider=("a", [1, 2, 3]), default=3, panels=2)
        def it(axes, slope):
            """A line. It steepens."""
            axes[1].plot(evaluate(a * z + u.T * u, {a: slope, z: [0, 1], u: [1, 2]}))
    ''').items["one.it"]
    figure.draw(canvas := Figure(), figure.slider.values[figure.slider.default])
    assert list(canvas.axes[1].lines[0].get_ydata()) == [5, 8]
    assert (figure.title, figure.caption) == ("A line", "A line. It steepens.")


def test_a_witness_names_each_member_of_a_family(book):
    written = "d.written(Eq(x[1].T * x[2], 0), witness={n: 2, x: [[1, 2], [3, 4]]})"
    item = erratum(book, "gap", "x = family('x', n)", written)
    witness = item.steps[0].witness
    assert [(name.indices[0].value, len(value.rows)) for name, value in witness.values[1:]] == [(1, 2), (2, 2)]
    assert (witness.left, witness.right) == ("11", "0")
