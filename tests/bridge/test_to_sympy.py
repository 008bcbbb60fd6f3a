"""SymPy computes with a script's expressions, and its answers come back in the script's own symbols."""

import pickle

import pytest
import sympy

from chalkproof.notation import tree as t
from chalkproof.notation.definitions import Definition
from chalkproof.notation.expr import Unsupported
from chalkproof.notation.from_sympy import from_sympy
from chalkproof.notation.functions import EXP, FUNCTIONS, LOG, MAX, Function
from chalkproof.notation.shapes import check, shape
from chalkproof.notation.to_sympy import to_sympy
from chalkproof.notation.traversal import free_symbols

m, n = (t.Symbol(name, integer=True, sign="positive") for name in "mn")
i, j = (t.Symbol(name, integer=True) for name in "ij")
a, b = t.Symbol("a"), t.Symbol("b", latex=r"\beta^*")
rate = t.Symbol("rate", sign="positive", latex=r"\lambda")
X, A = t.Symbol("X", shape=(m, n)), t.Symbol("A", shape=(n, n))
y, theta = t.Symbol("y", shape=(m, t.ONE)), t.Symbol("theta", shape=(n, t.ONE), first=(0, 1))
x = t.Symbol("x", shape=(n, t.ONE), slots=1, first=(0, 1))
label = t.Symbol("label", integer=True, slots=1, latex="y^{(#1)}")
f = Function("f", arity=None, sign="positive", latex=r"f_\star(#1)")


def total(body, index=i, lower=t.ONE, upper=m, where=None):
    return t.Reduce(body, index, "sum", lower, upper, where)


def round_trip(expr):
    return from_sympy(to_sympy(expr))


@pytest.mark.parametrize(
    "expr",
    [a, b, rate, X, theta, x[i], x[i][j], label[i], theta[j], X[i, j], y[i + 1], f(a, b), Function("g")(a),
     t.Symbol("w", shape=(n, t.ONE), sign="positive"), total(label[i]), t.Derivative(f(a), a)],
    ids=str,
)  # fmt: skip
def test_names_come_back_as_they_were(expr):
    assert round_trip(expr) == expr


def test_a_symbol_with_nothing_extra_is_sympys_own():
    assert to_sympy(a * m) == sympy.Symbol("a", real=True) * sympy.Symbol("m", integer=True, positive=True)


def test_namesakes_stay_apart():
    difference = to_sympy(b - t.Symbol("b"))
    assert set(free_symbols(from_sympy(difference))) == {b, t.Symbol("b")}
    assert pickle.loads(pickle.dumps(difference)) == difference


def test_a_dummy_copy_is_not_the_original():
    assert from_sympy(to_sympy(b).as_dummy()) != b


def test_diff_solve_limit_and_integrate():
    assert from_sympy(sympy.diff(to_sympy(b**3), to_sympy(b))) == 3 * b**2
    assert [from_sympy(root) for root in sympy.solve(to_sympy(t.Relation("=", rate * a, b)), to_sympy(a))] == [b / rate]
    assert from_sympy(sympy.limit(to_sympy((EXP(rate * b) - 1) / b), to_sympy(b), 0)) == rate
    assert from_sympy(sympy.integrate(to_sympy(EXP(-rate * b)), (to_sympy(b), 0, sympy.oo))) == 1 / rate


def test_sympy_functions_accept_notation():
    assert from_sympy(sympy.diff(LOG(rate), rate)) == 1 / rate


def test_a_mixed_line_is_still_recorded():
    assert sympy.Symbol("a", real=True) / a == t.Div(a, a)


def test_matrix_gradient():
    cost = Definition("J", (theta,), (X * theta - y).T * (X * theta - y) / 2)
    gradient = from_sympy(sympy.diff(to_sympy(cost(theta)), to_sympy(theta)).expand())
    assert gradient == X.T * X * theta - X.T * y


def test_a_derivative_in_a_product_is_left_for_doit():
    slope = to_sympy(2 * t.Derivative(theta.T * A * theta, theta))
    assert slope.has(sympy.Derivative)
    assert from_sympy(slope.doit().expand()) == from_sympy(to_sympy(2 * A * theta + 2 * A.T * theta))


def test_slope_by_an_entry_of_a_member():
    slope = from_sympy(sympy.diff(to_sympy(x[i][j] ** 2), to_sympy(x[i][j])))
    assert slope == 2 * x[i][j]


@pytest.mark.parametrize(
    "expr",
    [
        EXP(theta.T * x[i]) + 1,
        theta.T * theta + a,
        (theta.T * theta) * A,
        A * (theta.T * theta),
        total((label[i] - theta.T * x[i]) * x[i]) + theta,
        A * total(x[i] * x[i].T),
        total(x[i], where=t.Relation("!=", i, j)),
        theta.T * t.Derivative(theta.T * A * theta, theta),
        t.Derivative(t.Derivative(theta.T * A * theta, theta), theta),
        t.At(t.Derivative(theta.T * theta, theta), theta, A * theta),
        t.Stack(x[i].T, i, t.ONE, m),
        t.Stack(label[i], i, t.ONE, m),
        EXP(X * theta),
        MAX(0, y),
        MAX(X * theta, y),
        t.Norm(theta) + t.Norm(X) ** 2,
        t.Diag(y) * t.Hadamard((X, X)) * (X.T * X + rate * t.Identity(n)).I,
        t.Indicator(a > 0) * t.Filled(b, (m, n)),
        t.Limit(t.Integral(EXP(-rate), rate, t.ZERO, a), a, t.INFINITY),
        t.Grid(((a, b), (b, a))) ** 2,
    ],
    ids=str,
)
def test_shape_and_symbols_survive(expr):
    back = round_trip(expr)
    assert (shape(back), set(free_symbols(back))) == (shape(expr), set(free_symbols(expr)))


@pytest.mark.parametrize(
    "statement",
    [
        t.Relation("=", X.T * (X * theta - y), t.ZERO),
        t.Relation("=", theta.T * theta, t.ONE),
        t.Relation("=", t.Derivative(theta.T * theta, theta), 2 * theta),
        theta.T * A * theta >= 0,
        t.Iff(t.OneOf(a, (t.ZERO, t.ONE)), t.Relation("=", a**2, a)),
        t.Implies(t.Property("full_column_rank", X), t.Property("positive_semidefinite", X.T * X)),
        t.ForAll(t.Between(label[i], t.ONE, n, integer=True), i, t.ONE, m),
        t.Optimum(t.Norm(X * theta - y) ** 2, theta, (X.T * X).I * X.T * y),
        t.Convex(EXP(a), a),
    ],
    ids=str,
)
def test_statements_stay_open(statement):
    back = round_trip(statement)
    check(back)
    assert set(free_symbols(back)) >= set(free_symbols(statement))


def test_a_quantifier_in_a_premise_is_refused():
    with pytest.raises(Unsupported, match="no statement like"):
        to_sympy(t.Implies(t.ForAll(label[i] > 0, i), a > 0))


def test_a_bound_symbol_loses_its_sign():
    assert to_sympy(total(abs(m), m, -t.ONE, t.ONE)).doit() == 2


@pytest.mark.parametrize("row", [row for row in FUNCTIONS.values() if row.meaning], ids=lambda row: row.name)
def test_each_meaning_agrees_with_sympy(row):
    point = (5, 2) if row.arity != 1 else (t.ONE * 3 / 2,) if row.name == "acosh" else (t.ONE / 3,)
    applied = row(*point)
    assert abs(to_sympy(applied) - to_sympy(row.meaning(*applied.arguments))).evalf(30) < 1e-25
