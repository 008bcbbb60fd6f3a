"""Symbols and short builders for the refuter's tests."""

from chalkproof.notation import tree as t
from chalkproof.notation.expr import lift
from chalkproof.notation.functions import EXP, Function

m, n, k = (t.Symbol(name, integer=True, sign="positive") for name in "mnk")
i, j, l = (t.Symbol(name, integer=True) for name in "ijl")
a, b, c, lam = (t.Symbol(name) for name in ("a", "b", "c", "lambda"))
r, s = (t.Symbol(name, sign="positive") for name in "rs")
x, y, z, alpha = (t.Symbol(name, slots=1) for name in ("x", "y", "z", "alpha"))
p, q = (t.Symbol(name, sign="positive", slots=1) for name in "pq")
label = t.Symbol("label", integer=True, slots=1)
W = t.Symbol("W", slots=2)
A, B, S, U = (t.Symbol(name, shape=(n, n)) for name in "ABSU")
u, v, w = (t.Symbol(name, shape=(n, t.ONE)) for name in "uvw")
X, target = t.Symbol("X", shape=(m, n)), t.Symbol("t", shape=(m, t.ONE))
row = t.Symbol("e", shape=(n, t.ONE), slots=1)
I = t.Identity(n)
f, positive_f = Function("f"), Function("P", sign="positive")
D, tr, det = t.Derivative, t.Trace, t.Determinant


def eq(left, right):
    return t.Relation("=", lift(left), lift(right))


def ne(left, right):
    return t.Relation("!=", lift(left), lift(right))


def total(body, index=i, upper=n, lower=1, kind="sum"):
    return t.Reduce(lift(body), index, kind, lift(lower), lift(upper))


def each(body, index=i, upper=n, lower=1):
    return t.ForAll(body, index, lift(lower), lift(upper))


def every(body, *variables):
    for variable in variables or (i,):
        body = t.ForAll(body, variable)
    return body


def one_of(element, *values):
    return t.OneOf(element, tuple(map(lift, values)))


def integral(body, variable, lower, upper):
    return t.Integral(lift(body), variable, lift(lower), lift(upper))


def cases(*branches):
    return t.Piecewise(tuple((lift(value), condition) for value, condition in branches))


def sigmoid(value):
    return 1 / (1 + EXP(-value))


def has(name, operand):
    return t.Property(name, operand)


def square(vector):
    return vector.T * vector
