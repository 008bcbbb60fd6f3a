"""Text and LaTeX show a line as it was written, and never look the same for two different values."""

import random
from fractions import Fraction

import pytest

from chalkproof.notation import tree as t
from chalkproof.notation.definitions import Definition
from chalkproof.notation.functions import BINOMIAL, EXP, FACTORIAL, GAMMA, LOG, MAX, SQRT, Function
from chalkproof.notation.latex import latex, latex_pieces
from chalkproof.notation.text import text
from chalkproof.render.katex import as_text, typeset

m, n, k = (t.Symbol(name, integer=True, sign="positive") for name in "mnk")
i, j, s = (t.Symbol(name, integer=True) for name in "ijs")
a, b, c, z = map(t.Symbol, "abcz")
X, A, theta = t.Symbol("X", shape=(m, n)), t.Symbol("A", shape=(n, n)), t.Symbol("theta", shape=(n, t.ONE))
v = t.Symbol("v", shape=(n, t.ONE))
x, y = t.Symbol("x", shape=(n, t.ONE), slots=1), t.Symbol("y", slots=1, latex="y^{(#1)}")
phi, W = t.Symbol("phi", slots=1), t.Symbol("W", slots=2)
weights = t.Symbol("theta", shape=(n, t.ONE), slots=1, latex=r"\theta_{#1}")
g, J = Definition("g", (z,), 1 / (1 + EXP(-z))), Definition("J", (theta,), theta.T * theta)
h = Definition("h", (v,), g(theta.T * v), r"h_\theta(#1)")
star = Definition("star", (z,), z, "#1^*")
f, D = Function("f"), t.Derivative


def total(body, index=i, upper=m, where=None):
    return t.Reduce(body, index, "sum", t.ONE, upper, where)


def eq(left, right):
    return t.Relation("=", left, right)


def number(value):
    return t.Number(Fraction(value))


LINES = [
    (2 * (t.ONE / 2) * a, "2(1/2)·a", r"2 \cdot \frac{1}{2} a"),
    (b - (a - c) + -a * 3, "b - (a - c) + (-a·3)", r"b - (a - c) + (-a \cdot 3)"),
    (-(a**2) * (-a) ** 2, "-a²·(-a)²", r"-a^2 (-a)^2"),
    (a / (b * c) / (a / b), "(a/(b·c))/(a/b)", r"\frac{\frac{a}{b c}}{\frac{a}{b}}"),
    ((a**b) ** c + a ** (b**c), "(a^b)^c + a^(b^c)", r"(a^b)^c + a^{b^c}"),
    (number("0.001") + number("1/16"), "0.001 + 1/16", r"0.001 + \frac{1}{16}"),
    ((X.T * X).I * X.T, "(XᵀX)⁻¹Xᵀ", r"(X^T X)^{-1} X^T"),
    (A.I.T * (v.T * v), "(A⁻¹)ᵀ(vᵀv)", r"(A^{-1})^T (v^T v)"),
    (x[i].T * x[i][j] ** 2, "x[i]ᵀx[i][j]²", r"(x^{(i)})^T (x_j^{(i)})^2"),
    (weights[s].T * weights[s][j], "θ[s]ᵀθ[s][j]", r"\theta_s^T (\theta_s)_j"),
    (theta[j] ** 2 + (A * v)[j] + W[i, j] + W[i + 1, 2], "θ[j]² + (Av)[j] + W[i, j] + W[i + 1, 2]",
     r"\theta_j^2 + (A v)_j + W_{ij} + W_{i + 1,2}"),
    (phi[y[i]], "φ[y[i]]", r"\phi_{y^{(i)}}"),
    (h(x[i]) ** y[i], "h(x[i])^y[i]", r"h_\theta(x^{(i)})^{y^{(i)}}"),
    (h(v / 2), "h(v/2)", r"h_\theta\left(\frac{v}{2}\right)"),
    (star(a + b), "star(a + b)", r"(a + b)^*"),
    (EXP(-theta.T * x[i]), "exp(-θᵀx[i])", r"e^{-\theta^T x^{(i)}}"),
    (EXP(-((a - b) ** 2) / (2 * c**2)), "exp(-(a - b)²/(2c²))", r"\exp\left(\frac{-(a - b)^2}{2 c^2}\right)"),
    (EXP(v), "exp(v)", r"\exp(v)"),
    (y[i] * LOG(g(z)) + LOG(a) * b + LOG(a) ** 2, "y[i]·log(g(z)) + log(a)·b + log(a)²",
     r"y^{(i)} \log g(z) + \log(a) \, b + (\log a)^2"),
    (total(phi[i]) * a + a * total(phi[i] + 1), "(Σ_{i=1..m} φ[i])·a + a·Σ_{i=1..m} (φ[i] + 1)",
     r"\left(\sum_{i=1}^{m} \phi_i\right) a + a \sum_{i=1}^{m} (\phi_i + 1)"),
    (total(t.Indicator(eq(y[i], s)), s, k, t.Relation("!=", s, j)), "Σ_{s=1..k, s ≠ j} 𝟙{y[i] = s}",
     r"\sum_{\substack{s=1 \\ s \ne j}}^{k} \mathbb{1}\{y^{(i)} = s\}"),
    (D(J(theta), theta), "∇_θ J(θ)", r"\nabla_{\theta} J(\theta)"),
    (D(D(theta.T * theta, theta), theta), "∇_θ² (θᵀθ)", r"\nabla_{\theta}^2 (\theta^T \theta)"),
    (D(J(theta), theta[j]), "∂/∂θ[j] J(θ)", r"\frac{\partial J(\theta)}{\partial \theta_j}"),
    (D(a * b, a) * D(f(a) * D(g(a), a), a), "(∂/∂a (a·b))(d/da (f(a)·d/da g(a)))",
     r"\left(\frac{\partial}{\partial a} (a b)\right) \left(\frac{d}{da} \left(f(a) \frac{dg(a)}{da}\right)\right)"),
    (t.Norm(v) ** 2 + t.Norm(A) + abs(a), "‖v‖² + ‖A‖_F + |a|",
     r"\lVert v\rVert^2 + \lVert A\rVert_F + \lvert a\rvert"),
    (2 * t.Filled(t.ONE, (n, t.ONE)), "2·ones(n)", r"2 \cdot \mathbf{1}_{n}"),
    (t.Hadamard((A * v, v)), "(Av) ⊙ v", r"(A v) \odot v"),
    (SQRT(2 * t.PI) * FACTORIAL(n - 1) * GAMMA(a) * BINOMIAL(n, k) * MAX(0, a),
     "√(2π)·(n - 1)!·Γ(a)·binomial(n, k)·max(0, a)",
     r"\sqrt{2 \pi} (n - 1)! \, \Gamma(a) \binom{n}{k} \max(0, a)"),
    (Function("gamma")(a), "γ(a)", r"\gamma(a)"),
    (t.Property("invertible", X.T * X), "XᵀX is invertible", r"X^T X \text{ is invertible}"),
    (t.Optimum(J(theta), theta, v, unique=True), "v = argmin_{θ} J(θ)",
     r"v = \operatorname*{arg\,min}_{\theta} J(\theta)"),
    (t.Implies((a > 0) & ((b > 0) | (c > 0)), a >= 0), "a > 0 and (b > 0 or c > 0) ⇒ a ≥ 0",
     r"a > 0 \text{ and } (b > 0 \text{ or } c > 0) \implies a \ge 0"),
    (t.Monotone(LOG(a), a, where=a > 0), "log(a) is strictly increasing in a where a > 0",
     r"\log a \text{ is strictly increasing in } a \text{ where } a > 0"),
]  # fmt: skip

OTHERS = [
    t.Piecewise(((a, a > 0), (b / 2, t.TRUE))) * c,
    t.Grid(((a, b), (c, a))).T,
    t.Stack(x[i].T, i, t.ONE, m).T,
    t.Integral(a * EXP(-a), a, t.ZERO, t.INFINITY) * b,
    t.Limit(g(a), a, t.ZERO, "+"),
    t.At(D(a**2, a), a, b / 2),
    t.Elementwise(z**2, z, v) + t.Elementwise(g(z), z, v) + t.Elementwise(z + 1, z, v),
    t.Diag(v) * t.Trace(A) * t.Determinant(A + t.Identity(n)),
    D(D(f(a) * b, a), b) + D(D(total(phi[i] ** 2), phi[j]), phi[j]),
    t.Reduce(phi[i], i, "max", t.ONE, m) * t.Indicator(eq(i, j), delta=True),
    t.ForAll(t.OneOf(y[i], (t.ZERO, t.ONE)), i, t.ONE, m),
    t.Iff(t.Between(a, t.ZERO, t.INFINITY), ~t.Between(j, t.ONE, k, integer=True)),
    eq(t.Optimisers(g(a), a, "max"), t.Optimisers(-a, a, where=a > 0)),
    t.Convex(J(theta), theta),
    t.Symbol("a'") ** 2 * t.Symbol("x'", slots=1)[i] ** 2 * t.Symbol("w_old", slots=1)[j],
    A + v,
    x,
]


@pytest.mark.parametrize(("expr", "as_unicode", "as_latex"), LINES, ids=range(len(LINES)))
def test_lines(expr, as_unicode, as_latex):
    assert (str(expr), latex(expr)) == (as_unicode, as_latex)


@pytest.mark.parametrize("expr", [line[0] for line in LINES] + OTHERS, ids=range(len(LINES) + len(OTHERS)))
def test_katex_sets_the_whole_and_each_piece(expr):
    pieces = latex_pieces(expr)
    assert " ".join(pieces) == latex(expr)
    assert text(expr)
    for part in (latex(expr), *pieces):
        typeset(part, display=True)


def test_lines_break_only_outside_brackets():
    assert latex_pieces(eq(a * (b + c), a / (b + c) - b)) == ["a", "(b + c)", r"= \frac{a}{b + c}", "- b"]


@pytest.mark.parametrize(
    ("name", "as_unicode", "as_latex"),
    [
        ("lambda", "λ", r"\lambda"),
        ("σ", "σ", r"\sigma"),
        ("theta_0", "θ_0", r"\theta_0"),
        ("x12", "x12", "x_{12}"),
        ("y_hat", "y\u0302", r"\hat{y}"),
        ("w_old", "w_old", r"w_{\mathrm{old}}"),
        ("loss", "loss", r"\mathrm{loss}"),
    ],
)
def test_names(name, as_unicode, as_latex):
    assert (text(t.Symbol(name)), latex(t.Symbol(name))) == (as_unicode, as_latex)


@pytest.mark.parametrize("name", ["学习率", "a%b", "$x$", "#1", "a^b", r"\input{x}", "}{", "_x", "a__", "p--q", "a\\"])
def test_odd_names_appear_as_typed(name):
    for expr in (t.Symbol(name), t.Symbol(name, slots=1)[i] ** 2, Function(name)(a), Definition(name, (), a)()):
        assert name in text(expr)
        assert name in as_text(latex(expr))


def random_term(rng, depth):
    if depth == 0:
        return rng.choice([a, b, number(2), number(-3), number("1/2"), phi[i]])
    left, right = random_term(rng, depth - 1), random_term(rng, rng.randrange(depth))
    left, right = (left, right) if rng.random() < 0.5 else (right, left)
    choices = [left + right, left - right, t.Mul((left, right)), left / right, left**right, -left]
    return rng.choice([*choices, LOG(left), EXP(left), SQRT(left), total(left, upper=number(2))])


def evaluate(expr, index=7):
    """In complex numbers, with any old function for log, exp and sqrt: only the grouping matters."""
    parts = [] if isinstance(expr, t.Reduce | t.Symbol | t.Indexed) else [evaluate(c, index) for c in expr.children]
    match expr:
        case t.Number(value):
            return complex(value)
        case t.Symbol() | t.Indexed():
            return {a: 0.37 + 0.2j, b: 1.13 - 0.4j, phi[i]: 0.1j + index / 9}[expr]
        case t.Reduce():
            return evaluate(expr.body, 1) + evaluate(expr.body, 2)
        case t.Apply(function):
            return parts[0] ** 2 / 5 + ord(function.name[0]) / 100
        case t.Add():
            return sum(parts)
        case t.Neg():
            return -parts[0]
        case t.Pow():
            return parts[0] / 3 + parts[0] * parts[1] ** 2
    return parts[0] / parts[1] if isinstance(expr, t.Div) else parts[0] * parts[1]


@pytest.mark.parametrize("printer", [text, latex])
def test_what_looks_the_same_has_the_same_value(printer):
    rng, seen = random.Random(1), {}
    for _ in range(4000):
        expr = random_term(rng, rng.choice([2, 3]))
        try:
            value = evaluate(expr)
        except ZeroDivisionError:
            continue
        earlier, its_value = seen.setdefault(printer(expr), (expr, value))
        assert value == pytest.approx(its_value), (printer(expr), repr(earlier), repr(expr))


def test_nesting_does_not_multiply_the_work():
    nested = a
    for _ in range(30):
        nested = star(EXP(nested))
    assert latex(nested).count("*") == text(nested).count("star") == 30


def test_a_notebook_shows_the_formula():
    assert (a**2)._repr_latex_() == r"$\displaystyle a^2$"


def test_the_order_of_two_quantifiers_is_shown():
    p, q = t.Symbol("p"), t.Symbol("q")
    assert str(~t.ForAll(~t.ForAll(p < q, p), q)) == "(p < q for all p) for some q"
    assert str(t.ForAll(~t.ForAll(~(p < q), q), p)) == "(p < q for some q) for all p"
    assert str(t.ForAll(t.ForAll(p < q, q), p)) == "p < q for all q for all p"
