"""A line whose ordinary reading is not the one checked gets no verdict, and what a result rests on is shown."""

import json

import pytest
import sympy

from chalkproof import verify
from chalkproof.legibility import confusion
from chalkproof.notation.expr import NotationError
from chalkproof.notation.latex import latex

NAMES = """
from chalkproof import *
m, n = sizes("m n")
i, j, k = indices("i j k")
a, b, x, y = symbols("a b x y")
s, other_s = symbols("s", positive=True), symbols("s")
u, v, t, A = vector("u", n), vector("v", 2), vector("t", 2, first=0), matrix("A", n, n)
w, points = family("w"), family("p", n)
hidden = define("L", log(s))
mean, weighted = define("mean", y, Sum(y, (i, 1, n)) / n), define("M", y, Sum(w[i] * y, (i, 1, n)))
"""


def formula(source):
    names = {}
    exec(NAMES, names)
    return eval(source, names)


@pytest.mark.parametrize(
    "line",
    [
        "hidden > other_s",
        "maximises(7, hidden, other_s)",
        "Eq(diff(define('K', hidden + 1), other_s), 0)",
        "Eq(Integral(hidden, (other_s, 1, 2)), hidden)",
        "Eq(Subs(hidden, other_s, 1), hidden)",
        "define('f', other_s, other_s + hidden)(1) > 0",
        "define('f', x, define('g', x, x)(x))(a) < define('g', x, x + 1)(a)",
        "Eq(diff(family('u')[j], u[j]), 0)",
        "Eq(diff(family('u')[1], u), 0)",
        "Eq(diff(family('A', slots=2)[i, j], A[i, j]), 0)",
        "Eq(diff(Sum(u[i], (i, 1, n)), symbols('u1')), 0)",
        "Eq(diff(w[i], symbols('w_i')), 0)",
        "Eq(diff(t[0], symbols('t_0')), 0)",
        "Eq(diff(A[1, 2], symbols('A12')), 0)",
        "Eq(diff(points[i], family('q', n, latex='p^{(#1)}')[i]), 0)",
        "define('c', i, 1, latex='w_{#1}')[i] > w[i]",
        "symbols('pi') < pi",
        "symbols('π') < define('c', 2 * pi)",
        "symbols('c', latex=r'{\\pi}') < pi",
        "define('pi', 3) < pi",
        "symbols('e') < E",
        "Eq(diff(exp(x), symbols('e')), 0)",
        "Ne(matrix('I', n, n), Identity(n))",
        "family('delta', slots=2)[i, j] > KroneckerDelta(i, j)",
        "function('Gamma')(s) > gamma(s)",
        "define('log', x, x)(s) > log(s)",
        "symbols('c', latex='2') > 2",
        "Eq(A ** sizes('T'), A)",
        "Eq(a * (x + y), function('a')(x + y))",
    ],
)
def test_different_things_that_print_alike_are_refused(line):
    assert "two different things are called" in confusion(formula(line))


@pytest.mark.parametrize(
    "line",
    [
        "mean(w[i] ** 2) > 0",
        "Sum(w[i] - weighted(w[i]), (i, 1, n)) > 0",
        "define('F', y, mean(y) + 1)(i) > 0",
        "subs(mean(y), {y: w[i]}) > 0",
        "Eq(define('c', u, Sum(u, (i, 1, m)))(points[i]), 0)",
        "define('I', y, Integral(y, (x, 0, 1)))(x**2) > 0",
        "define('D', y, diff(y, x))(x**2) > 0",
        "define('l', y, Limit(y, x, 0))(x) > 0",
    ],
)
def test_an_argument_that_holds_the_definition_s_own_variable_is_refused(line):
    assert "two readings" in confusion(formula(line))


@pytest.mark.parametrize(
    "line",
    [
        "mean(w[j]) > hidden",
        "define('N', u, Sum(u[i] ** 2, (i, 1, n)))(points[i]) > 0",
        "define('r', k, Sum(A[k, i], (i, 1, n)))(i) > 0",
        "define('q', k, w[k] / Sum(w[i], (i, 1, n)))(i) > 0",
        "define('f', s, log(s))(other_s) > 0",
        "Sum(w[i], (i, 1, n)) > w[i]",
        "symbols('u_0') + symbols('u_old') > u[1]",
        "symbols('x1') > symbols('x2') + x",
        "family('pi')[k] > pi",
        "symbols('pi') < 1",
        "vector('e', n).T * u > exp(a)",
        "a ** sizes('T') > u.T * u",
        "t[0] > v[1]",
    ],
)
def test_what_reads_in_one_way_is_not_refused(line):
    assert confusion(formula(line)) == ""


@pytest.mark.parametrize(
    "lines",
    [
        ["d.show(Eq((Matrix([a, b]) + 0 * t)[1], b))"],
        ["d.show(Eq((Matrix([[a, 0], [0, b]]) * (0 * t + OneMatrix(2)))[1], b))"],
        ["d.show(Eq((stack(i, (i, j, j + 1)) + 0 * t)[1], j + 1))"],
        ["d.assume(Eq(t, Matrix([a, b])))", "d.show(Eq(t[1] - Matrix([a, b])[1], b - a))"],
        ["d.assume(Eq(t, v))", "d.show(Eq(t[1], v[2]))"],
        ["d.show(Eq(define('f', t, t[1])(v), v[2]))"],
    ],
)
def test_entries_are_not_renumbered_in_silence(book, lines):
    item = book.derive(*lines, before="\nt, v = vector('t', 2, first=0), vector('v', 2)")
    said = item.problems[0].message if item.problems else item.steps[-1].verdict.reason
    assert not item.ok
    assert "number" in said or "counts from" in said


@pytest.mark.parametrize("side", ["widths[i]", "widths[m] + 1", "i + 1"])
def test_the_members_of_a_family_have_one_size(side):
    with pytest.raises(NotationError, match="have one size"):
        formula(f"(lambda widths: family('a', {side}))(family('n', integer=True, positive=True))")


@pytest.mark.parametrize("line", ["Eq(Sum(size, (i, 1, 2)), 2 * size)", "Eq(Subs(size, i, j), size)"])
def test_a_vector_s_size_follows_its_index(book, line):
    before = "\nv = vector('v', family('w', integer=True, positive=True)[i])\nsize = Trace(diag(v)) + norm(v) ** 2"
    assert book.derive(f"d.show({line})", before=before).steps[0].status != "proved"


LAWS = """
k, r, s = indices("k"), symbols("r", positive=True), symbols("s", positive=True)
flat = distribution("p", z, r, 1 / r, over=(0, r))
decay = distribution("q", z, r, r * exp(-r * z), over=(0, oo))
die = distribution("c", k, Rational(1, 6), over=(1, 6))"""


@pytest.mark.parametrize(
    ("line", "holds"),
    [
        ("Eq(Integral(flat(z, 1), (z, 0, 2)), 2)", False),
        ("decreasing(flat(5, r), r)", False),
        ("flat(z, r) > 0", False),
        ("Eq(Sum(die(k), (k, 1, 12)), 2)", False),
        ("Eq(die(k), Rational(1, 6))", False),
        ("Eq(Subs(decay(s, 1), s, -1), E)", False),
        ("Eq(Expectation(die(k + 1), die(k)), Rational(1, 6))", False),
        ("Eq(flat(5, 1), 0)", True),
        ("Eq(Sum(die(k), (k, 1, 12)), 1)", True),
        ("Eq(Integral(flat(z, r), (z, 0, r)), 1)", True),
        ("Eq(Integral(decay(z, r), (z, 0, oo)), 1)", True),
        ("Eq(Expectation(z, flat(z, r)), r / 2)", True),
        ("Eq(Variance(z, decay(z, r)), 1 / r**2)", True),
        ("Eq(Expectation(-log(decay(z, r)), decay(z, r)), 1 - log(r))", True),
        ("Eq(diff(log(decay(s, r)), r), 1 / r - s)", True),
    ],
)
def test_a_density_is_zero_outside_its_support(book, line, holds):
    assert (book.derive(f"d.show({line})", before=LAWS).steps[0].status == "proved") == holds


def test_a_chain_from_a_mass_function_lists_that_its_index_is_an_outcome(book):
    item = book.derive("d.start(die(k))", "d.equals(Rational(1, 6))", before=LAWS)
    assert (item.standing, list(map(str, item.assumptions))) == ("proved", ["k ≥ 1", "k ≤ 6"])
    assert not book.derive("d.assume(k > 5)", "d.start(die(k))", "d.equals(Rational(1, 6))", before=LAWS).ok


def test_a_bare_truth_value_is_not_a_claim(book):
    x, M = sympy.Symbol("x", real=True), sympy.MatrixSymbol("M", 2, 2)
    assert {verify(True).status, verify(False).status, verify(x**2 > 0, [x != 0]).status} == {"invalid"}
    for collapsed in (sympy.Eq(x / x, 1), sympy.Ne(M, 0), sympy.Eq(M, 0)):
        assert "evaluate=False" in str(verify(collapsed))
        assert verify(collapsed).status == "undecided"
    assert book.derive("import sympy", "d.show(sympy.true)").steps[0].status == "invalid"


def test_plain_sympy_has_no_namesakes_either():
    claim = sympy.Eq(sympy.Derivative(sympy.Symbol("x", positive=True), sympy.Symbol("x")), 0, evaluate=False)
    assert str(verify(claim)).startswith("undecided: two different things are called x")


@pytest.mark.parametrize(
    ("line", "declared"),
    [
        ("i**2 >= i", ["i is an integer"]),
        ("n**2 >= n", ["n > 0", "n is an integer"]),
        ("define('c', n**2) >= 1", ["n > 0", "n is an integer"]),
        ("Eq(Sum(family('w')[j], (i, 1, m)), m * family('w')[j])", []),
        ("vector('v', n, nonnegative=True).T * OneMatrix(n) >= 0", ["v ∈ ℝ^{n}", "v[i] ≥ 0"]),
        ("(lambda B: Eq(det(2 * B), 4 * det(B)))(matrix('B', 2, 2))", ["B ∈ ℝ^{2×2}"]),
        ("(lambda B: for_all(Eq(det(-B), det(B)), B))(matrix('B', 2, 2))", ["B ∈ ℝ^{2×2}"]),
        ("(lambda t: Eq(t[1], t.T * Matrix([0, 1])))(vector('t', 2, first=0))", ["t ∈ ℝ^{2} counted from 0"]),
        ("function('F', positive=True)(a) > 0", ["F(t) > 0 for all t"]),
    ],
)
def test_what_was_declared_is_listed(book, line, declared):
    item = book.derive(f"d.show({line})")
    assert item.standing == "proved"
    assert list(map(str, item.shapes + item.declared)) == list(map(str, item.steps[0].declared)) == declared


def test_the_terminal_and_json_list_it(book):
    book.derive("d.show(i**2 >= i)")
    assert "declared  i is an integer" in book.run("check", "-v").output
    data = json.loads(book.run("check", "--json").output)
    assert data["steps"][0]["declared"] == data["items"][0]["assumptions"] == ["i is an integer"]


@pytest.mark.parametrize(
    ("source", "as_text", "as_latex"),
    [
        ("for_all(k**2 >= k, k)", "k² ≥ k for all k ∈ ℤ", r"k^2 \ge k \text{ for all } k \in \mathbb{Z}"),
        ("argmin(n, n)", "argmin_{n ∈ ℤ, n > 0} n", r"\operatorname*{arg\,min}_{n \in \mathbb{Z}, n > 0} n"),
        ("exp(A)", "exp.(A)", r"\exp^{\circ}(A)"),
        ("sqrt(A) ** 2", "(sqrt.(A))²", r"(\operatorname{sqrt}^{\circ}(A))^2"),
        ("Max(0, A)", "max.(0, A)", r"\max^{\circ}(0, A)"),
        ("Abs(u)", "abs.(u)", r"\operatorname{abs}^{\circ}(u)"),
        ("function('f')(A)", "f.(A)", r"f^{\circ}(A)"),
        ("define('g', x, x**2)(A)", "g.(A)", r"g^{\circ}(A)"),
        ("define('g', x, x**2, latex='#1^2')(A)", "g.(A)", r"({\cdot}^2)^{\circ}(A)"),
        ("define('g', A, A**2)(A)", "g(A)", "g(A)"),
        ("Trace(eye(n)) - det(2 * eye(m))", "tr(I[n]) - det(2I[m])", r"\operatorname{tr}(I_n) - \det(2 I_m)"),
        ("Trace(A) ** 2", "(tr(A))²", r"(\operatorname{tr}(A))^2"),
        ("loggamma(x) ** 2", "loggamma(x)²", r"(\log\Gamma(x))^2"),
        ("log((A * u)[j])", "log((Au)[j])", r"\log((A u)_j)"),
        ("stack(w[i], (i, 1, n))", "[w[i]]_{i=1..n}", "(w_i)_{i=1}^{n}"),
        ("define('J', x, x**2, latex='J')(2)", "J(2)", r"\left. J \right|_{x=2}"),
    ],
)
def test_the_print_says_what_is_meant(source, as_text, as_latex):
    assert (str(formula(source)), latex(formula(source))) == (as_text, as_latex)


@pytest.mark.parametrize(
    ("given", "advice"),
    [("A >= 0", "Q.positive_semidefinite(A)"), ("0 < u", "for_all"), ("Q.orthogonal(X)", "Eq(A.T * A, Identity(n))")],
)
def test_an_ill_formed_assumption_is_reported_at_its_line(book, given, advice):
    (problem,) = book.derive(f"d.assume({given})", "d.show(u.T * A * u >= 0)").problems
    assert problem.line == 4
    assert advice in problem.message
