"""Symbols, short builders, and the prover with the refuter switched off."""

from chalkproof.notation import tree as t
from chalkproof.notation.expr import lift
from chalkproof.notation.functions import Function
from chalkproof.notation.shapes import check
from chalkproof.refuter import hunt
from chalkproof.verifier import TOO_BIG, TOO_DEEP, attempt

m, n = (t.Symbol(name, integer=True, sign="positive") for name in "mn")
count = t.Symbol("N", integer=True, sign="nonnegative")
i, j, k, l = (t.Symbol(name, integer=True) for name in "ijkl")
a, b, c, z = (t.Symbol(name) for name in "abcz")
r, s = (t.Symbol(name, sign="positive") for name in "rs")
x, y = (t.Symbol(name, slots=1) for name in "xy")
p, q = (t.Symbol(name, sign="positive", slots=1) for name in "pq")
label = t.Symbol("label", integer=True, sign="positive", slots=1)
W = t.Symbol("W", slots=2)
A, B, C = (t.Symbol(name, shape=(n, n)) for name in "ABC")
u, v, w = (t.Symbol(name, shape=(n, t.ONE)) for name in "uvw")
X, Y = (t.Symbol(name, shape=(m, n)) for name in "XY")
I, oo, one = t.Identity(n), t.INFINITY, t.ONE
f, g = Function("f"), Function("g")
D, tr, det = t.Derivative, t.Trace, t.Determinant


def eq(left, right):
    return t.Relation("=", lift(left), lift(right))


def ne(left, right):
    return t.Relation("!=", lift(left), lift(right))


def total(body, index=i, lower=1, upper=n, where=None, kind="sum"):
    return t.Reduce(lift(body), index, kind, lift(lower), lift(upper), where)


def product(body, index=i, lower=1, upper=n, where=None):
    return total(body, index, lower, upper, where, "product")


def each(body, index=i, lower=1, upper=n):
    return t.ForAll(body, index, lift(lower), lift(upper))


def one_of(element, *values):
    return t.OneOf(element, tuple(map(lift, values)))


def integral(body, lower, upper, variable=z):
    return t.Integral(lift(body), variable, lift(lower), lift(upper))


def limit(body, point, side="+-", variable=z):
    return t.Limit(lift(body), variable, lift(point), side)


def at(body, variable, point):
    return t.At(body, variable, lift(point))


def cases(*branches):
    """The last value needs no condition."""
    *guarded, otherwise = branches
    return t.Piecewise(tuple((lift(value), condition) for value, condition in (*guarded, (otherwise, t.TRUE))))


def has(name, operand):
    return t.Property(name, operand)


def _attempt(claim, given):
    for statement in (claim, *given):
        check(statement)
    outcome, obstacle, _ = attempt(claim, given)
    return outcome is not None and outcome.proved and not outcome.conditions, obstacle


def proves(claim, *given):
    """Whether the prover alone shows the claim to be defined and true."""
    return _attempt(claim, given)[0]


def assert_is_a_miss(claim, *given, counterexample=None):
    """The prover gets to the end of the claim without proving it, and the claim really is false or undefined.

    Where the refuter needs help, `counterexample` is a statement that picks the point, or failing that an argument.
    """
    proved, obstacle = _attempt(claim, given)
    assert not proved
    assert obstacle not in (TOO_BIG, TOO_DEEP)
    if not isinstance(counterexample, str):
        given += () if counterexample is None else (counterexample,)
        findings = (hunt(claim, given, brief) for brief in (True, False))
        assert any(found.counterexample or found.undefined for found in findings), "it may be true"
