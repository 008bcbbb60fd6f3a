"""Plain SymPy keeps its meaning as notation, or is refused with the cause."""

import random
from fractions import Fraction

import numpy
import pytest
import sympy as sp
from sympy import Derivative, Eq, Q, Sum, exp, log, sqrt

from chalkproof.notation import tree as t
from chalkproof.notation.expr import NotationError, Unsupported
from chalkproof.notation.from_sympy import from_sympy
from chalkproof.notation.functions import GAMMA
from chalkproof.notation.shapes import check, shape
from chalkproof.notation.to_sympy import to_sympy
from chalkproof.notation.traversal import free_symbols

m, n = sp.symbols("m n", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
a, b = sp.symbols("a b", real=True)
u = sp.Symbol("u", positive=True)
x, f = sp.IndexedBase("x", real=True), sp.Function("f", real=True)
A, B, X = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), sp.MatrixSymbol("X", m, n)
v, w = sp.MatrixSymbol("v", n, 1), sp.MatrixSymbol("w", n, 1)


@pytest.mark.parametrize(
    ("term", "reading"),
    [
        (n - 1, "n - 1"),
        (-2 * a / (3 * b**2), "-2a/(3b²)"),
        (1 / sqrt(u), "1/√u"),
        (u**-a, "u^(-a)"),
        (sp.Mul(a, 1 / a, evaluate=False), "a/a"),
        (log(u, 2), "log(u)/log(2)"),
        (sp.Heaviside(a), "{1 if a > 0; 0 if a < 0; 1/2 otherwise}"),
        (sp.Heaviside(a, 1), "𝟙{a ≥ 0}"),
        (Sum(x[i] * x[j], (i, 1, j), (j, 1, n)), "Σ_{j=1..n} Σ_{i=1..j} x[i]·x[j]"),
        (Derivative(f(a, b), (a, 2), b), "∂³/∂b∂a² f(a, b)"),
        (f(a**2).diff(a), "2a·f'(a²)"),
        (Derivative(f(a) ** 2, f(a)), "d/du u²|_{u=f(a)}"),
        (sp.Limit(1 / a, a, 0, "-"), "lim_{a→0⁻} 1/a"),
        (sp.Integral(x[i] ** 2, (x[i], 0, 1)), "∫_{0..1} u² du"),
        (sp.polygamma(0, u), "digamma(u)"),
        (-(X.T * X).I / m, "-(XᵀX)⁻¹/m"),
        (A**-2, "A⁻²"),
        (sqrt(v.T * v), "√(vᵀv)"),
        (sp.DotProduct(v, w), "vᵀw"),
        (v.applyfunc(exp), "exp(v)"),
        (sp.HadamardPower(v, 2), "v^∘2"),
        (sp.DiagonalOf(A), "[A[i, i]]_{i=0..n - 1}"),
        (
            sp.BlockMatrix([[v], [X * w]]),
            "[{v[i] if i < n and 0 < 1; (Xw)[i - n] if i < m + n and 0 < 1}]_{i=0..m + n - 1}",
        ),
        (Derivative(a * b, sp.Matrix([a, b])), "[∂/∂a (a·b), ∂/∂b (a·b)]ᵀ"),
        (sp.Contains(i, sp.Range(1, n + 1)), "i ∈ {1, …, n}"),
        (sp.Contains(a, sp.Interval.Lopen(0, 1)), "a ∈ (0, 1]"),
        (sp.Contains(i, sp.Range(0, 5, 2)), "i ∈ {0, 2, 4}"),
        (sp.Equivalent(a > 0, b < 1), "a > 0 ⇔ b < 1"),
        (Q.invertible(X.T * X), "XᵀX is invertible"),
        (Q.nonzero(a), "a ≠ 0"),
        (Q.real(log(a)), "log(a) = log(a)"),
        (sp.Lt(log(a), sp.oo, evaluate=False), "log(a) = log(a)"),
        (sp.Contains(i, sp.S.Naturals), "i ∈ {1, 2, …}"),
        (sp.true, "true"),
        (sp.false, "false"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_reading(term, reading):
    expr = from_sympy(term)
    (check if isinstance(expr, t.Statement) else shape)(expr)
    assert str(expr) == reading


@pytest.mark.parametrize("typed", ["0.1", "1e-20", "123456.789", "-2.5", "1e22"])
def test_a_float_is_the_decimal_that_was_typed(typed):
    assert from_sympy(sp.Float(float(typed))) == from_sympy(sp.Float(typed)) == t.Number(Fraction(typed))


@pytest.mark.parametrize(
    ("declared", "integer", "sign"),
    [
        ({}, False, None),
        ({"finite": True}, False, None),
        ({"negative": False}, False, "nonnegative"),
        ({"zero": False}, False, "nonzero"),
        ({"nonnegative": True, "nonzero": True}, False, "positive"),
        ({"integer": True, "nonpositive": True}, True, "nonpositive"),
    ],
)
def test_declarations(declared, integer, sign):
    assert from_sympy(sp.Symbol("s", **declared)) == t.Symbol("s", integer, sign)
    assert from_sympy(sp.IndexedBase("s", **declared)[i]).base == t.Symbol("s", integer, sign, slots=1)


@pytest.mark.parametrize("declared", ["even", "prime", "rational", "complex", "imaginary", "infinite", "zero"])
def test_other_declarations_are_refused(declared):
    for name in (sp.Symbol("s", **{declared: True}), sp.IndexedBase("s", **{declared: True})[i]):
        with pytest.raises(Unsupported, match="s can be declared only"):
            from_sympy(name)


def test_a_bound_index_may_declare_anything():
    for index in (sp.Symbol("i", prime=True), sp.Idx("i", (1, n))):
        assert from_sympy(Sum(x[index], (index, 1, n))) == from_sympy(Sum(x[i], (i, 1, n)))
        with pytest.raises(Unsupported):
            from_sympy(x[index] + Sum(x[index], (index, 1, n)))


def test_dummies_stay_distinct():
    first, second = sp.Dummy("a"), sp.Dummy("a")
    namesake = sp.Symbol(from_sympy(first).name)
    assert len(free_symbols(from_sympy(first + second + a + namesake))) == 4
    assert from_sympy(first) == from_sympy(first + 1).terms[0]


def test_a_bound_dummy_captures_nothing():
    dummy = sp.Dummy("i", integer=True)
    assert str(from_sympy(Sum(x[dummy] * x[i], (dummy, 1, n)))) in {
        "Σ_{i'=1..n} x[i']·x[i]",
        "Σ_{i'=1..n} x[i]·x[i']",
    }


def test_a_placeholder_does_not_keep_its_sign():
    for term in (v.applyfunc(sp.Lambda(u, u**3)), sp.Subs(Derivative(f(u), u), u, -1)):
        assert from_sympy(term).variable.sign is None


def test_an_unknown_function_is_not_its_namesake():
    assert from_sympy(sp.Function("gamma")(a)).function != GAMMA


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        (exp(A), "whole matrix"),
        (f(v), "whole matrix"),
        (sp.MatPow(A, sp.Rational(1, 2)), "fractional power"),
        (Derivative(sp.det(A), A) * Derivative(sp.Trace(A * B), B), "forgets where"),
        (sp.I * a, "not a real number"),
        (sp.zoo, "not a real number"),
        (sp.Integral(a, a), "both limits"),
        (sp.Product(x[i] * A, (i, 1, m)), "over matrices"),
        (Sum(x[i], (i, sp.Rational(1, 2), n)), "start at an integer"),
        (Derivative(f(a), (a, n)), "order of a derivative"),
        (Derivative(f(a) * f(a).diff(a), f(a)), "changes inside"),
        (sp.Integral(x[i] * x[j], (x[i], 0, 1)), "cannot be a variable"),
        (sp.Subs(f(a, b), (a, b), (b, a)), "nest two Subs"),
        (sp.Subs(sp.Trace(A), n, 2), "cannot change the size n"),
        (sp.besselj(0, a), "besselj"),
        (type("exp", (sp.Function,), {})(a), "function exp"),
        (sp.Function("g", integer=True)(a), "only real"),
        (sp.Symbol("s", commutative=False), "declared only"),
        (A[-1, 0], "count from 0"),
        (sp.Float("1e100000"), "too large"),
        (Q.finite(sp.Limit(1 / a, a, 0)), "is finite"),
        (Q.prime(i), "Q.prime"),
        (sp.FiniteSet(a), "FiniteSet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(term, cause):
    with pytest.raises(Unsupported, match=cause):
        from_sympy(term)


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        ("a + 1", "without the quotes"),
        (numpy.ones(3), "Matrix"),
        (numpy.exp, "not np.exp"),
        (float("nan"), "not a real number"),
        (True, r"Eq\(a, b\)"),
        ([a, b], "Matrix"),
        (exp, "apply it"),
        (None, "None is not"),
        (x, "give it an index"),
    ],
)
def test_advice_on_what_is_no_formula(value, advice):
    with pytest.raises(NotationError, match=advice):
        from_sympy(value)


def test_long_and_deep():
    assert len(from_sympy(sp.Add(*(k * x[k] ** 2 for k in range(1, 2001)))).terms) == 2000
    deep = a
    for _ in range(2000):
        deep = sp.Basic.__new__(sp.sin, deep)
    with pytest.raises(Unsupported, match="nested too deeply"):
        from_sympy(deep)


M, N, c = sp.MatrixSymbol("M", 3, 3), sp.MatrixSymbol("N", 3, 3), sp.MatrixSymbol("c", 3, 1)
AT = {M: sp.ImmutableMatrix(3, 3, [2, 3, 5, 7, 11, 13, 17, 19, 23]), N: sp.ImmutableMatrix(3, 3, range(1, 10))}
AT[c] = sp.ImmutableMatrix([4, 6, 9])


@pytest.mark.parametrize(
    "matrix",
    [
        sp.FunctionMatrix(2, 3, sp.Lambda((j, i), 10 * j + i)),
        sp.FunctionMatrix(1, 3, sp.Lambda((a, b), a - b)),
        sp.FunctionMatrix(3, 2, sp.Lambda((a, b), a * i + b * j)),
        M[1:, :2],
        M[1, :],
        M[:, 2],
        sp.DiagonalOf(M),
        sp.DiagonalMatrix(M),
        sp.DiagMatrix(c.T),
        sp.HadamardPower(M, 2),
        sp.HadamardPower(2, N),
        sp.HadamardPower(M, N),
        -M * N.T / 3,
    ],
    ids=str,
)
def test_matrices_keep_their_entries(matrix):
    def entries(value):
        return value.as_explicit().xreplace(AT).doit()

    assert entries(to_sympy(from_sympy(matrix))) == entries(matrix)


def random_term(rng, depth):
    if depth == 0:
        return rng.choice([a, b, u, sp.Rational(rng.randint(1, 9), rng.choice([-4, -1, 1, 3])), sp.pi])
    left, right = random_term(rng, depth - 1), random_term(rng, rng.randrange(depth))
    power = sp.Rational(rng.randint(-3, 3), rng.choice([1, 2]))
    return rng.choice(
        [
            lambda: sp.Add(left, right, evaluate=rng.random() < 0.5),
            lambda: sp.Mul(left, right, evaluate=rng.random() < 0.5),
            lambda: left - right,
            lambda: -left / (right**2 + 1),
            lambda: (left**2 + u) ** power * right,
            lambda: sp.tanh(left) * right,
        ]
    )()


def test_random_terms_keep_their_value():
    rng, point = random.Random(0), {a: sp.Rational(-7, 5), b: sp.Rational(3, 11), u: sp.Rational(13, 7)}
    for _ in range(80):
        term = random_term(rng, 3)
        before, after = (value.xreplace(point).evalf(30) for value in (term, to_sympy(from_sympy(term))))
        assert abs(before - after) <= 1e-20 * (1 + abs(before)), term


def test_an_equation_of_statements_is_an_equivalence():
    assert isinstance(from_sympy(Eq(a > 0, b > 0, evaluate=False)), t.Iff)
