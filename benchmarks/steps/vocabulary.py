"""The symbols and shorthands that the batches share. They import all of it."""

# ruff: noqa: F401, I001

from functools import partial
from typing import Any

from sympy import (
    Abs, And, Contains, Derivative, Determinant, DiagMatrix, Eq, Equivalent, FiniteSet, Function, HadamardPower,
    HadamardProduct, Heaviside, Identity, Implies, IndexedBase, Integral, Interval, Inverse, KroneckerDelta, Le, Limit,
    Lt, Matrix, MatrixSymbol, Max, Min, Ne, OneMatrix, Or, Piecewise, Product, Q, Range, Rational, Sum, Trace,
    ZeroMatrix, atan, binomial, cos, cosh, digamma, erf, exp, factorial, gamma, log, oo, pi, sign, sin, sqrt, symbols,
    tanh,
)  # fmt: skip

from benchmarks.cases import Case

m, n, k = symbols("m n k", integer=True, positive=True)  # samples, features or steps, classes
count = symbols("count", integer=True, nonnegative=True)
i, r, d, l, s, c = symbols("i r d l s c", integer=True)  # bound, or running in a given
j, o = symbols("j o", integer=True)  # fixed by the givens
a, b, h, t, mu, nu, theta = symbols("a b h t mu nu theta", real=True)
alpha, beta, lam, sigma, tau, rho, eps = symbols("alpha beta lambda sigma tau rho epsilon", positive=True)
x, y, z, u, v, M, E = (IndexedBase(name, real=True) for name in "xyzuvME")
p, q, w, P, R = (IndexedBase(name, positive=True) for name in "pqwPR")
label = IndexedBase("label", integer=True)
f, g, F = (Function(name, real=True) for name in "fgF")
density = Function("density", positive=True)

A, B, C, S, U = (MatrixSymbol(name, n, n) for name in "ABCSU")
X, Y, G = MatrixSymbol("X", m, n), MatrixSymbol("Y", m, k), MatrixSymbol("G", m, m)
W, V = MatrixSymbol("W", n, k), MatrixSymbol("V", n, k)
va, vb, vx, vw, vmu = (MatrixSymbol(name, n, 1) for name in ("va", "vb", "vx", "vw", "vmu"))
vy, vz = MatrixSymbol("vy", m, 1), MatrixSymbol("vz", k, 1)
In, Im, Ik, ones, zeros = Identity(n), Identity(m), Identity(k), OneMatrix(n, 1), ZeroMatrix(n, 1)

D, delta, tr, det, diag, had = Derivative, KroneckerDelta, Trace, Determinant, DiagMatrix, HadamardProduct
symmetric, definite, invertible, orthogonal = Q.symmetric, Q.positive_definite, Q.invertible, Q.orthogonal
eq, le, lt = (partial(relation, evaluate=False) for relation in (Eq, Le, Lt))
half = Rational(1, 2)


def true(name: str, claim: Any, *given: Any) -> Case:
    return Case(name, "true", claim, given)


def false(name: str, claim: Any, *given: Any) -> Case:
    return Case(name, "false", claim, given)


def unsafe(name: str, claim: Any, *given: Any) -> Case:
    return Case(name, "unsafe", claim, given)


def over(index: Any, last: Any) -> Any:
    return lambda term: Sum(term, (index, 1, last))


sum_i, sum_r, sum_l, sum_s, sum_c = over(i, m), over(r, m), over(l, n), over(s, k), over(c, k)


def within(index: Any, last: Any, first: Any = 1) -> tuple[Any, Any]:
    return index >= first, index <= last


def mean(family: Any) -> Any:
    return Sum(family[d], (d, 1, m)) / m


def simplex(family: Any) -> Any:
    return Eq(sum_s(family[s]), 1)


def bit(value: Any) -> Any:
    return Contains(value, FiniteSet(0, 1))


def spin(value: Any) -> Any:
    return Contains(value, FiniteSet(-1, 1))


def unit(value: Any) -> Any:
    return Contains(value, Interval(0, 1))


labelled = Contains(label[i], Range(1, k + 1))


def indicator(condition: Any) -> Any:
    return Piecewise((1, condition), (0, True))


def dot(left: Any, right: Any) -> Any:
    return tr(left.T * right)


def sq(matrix: Any) -> Any:
    return dot(matrix, matrix)


def quad(vector: Any, matrix: Any) -> Any:
    return tr(vector.T * matrix * vector)


def sigmoid(value: Any) -> Any:
    return 1 / (1 + exp(-value))


def normal(value: Any, centre: Any, scale: Any) -> Any:
    return exp(-((value - centre) ** 2) / (2 * scale**2)) / (sqrt(2 * pi) * scale)


def on_line(integrand: Any) -> Any:
    return Integral(integrand, (a, -oo, oo))


def on_ray(integrand: Any) -> Any:
    return Integral(integrand, (a, 0, oo))
