"""Calculus never holds constant what an equation ties to its variable, and no given says more than was meant."""

import pytest
import sympy as sp
from sympy import And, Eq, Implies, Integral, Limit, Ne, Or, Q, Subs, Sum, Trace, cos, exp, log, sin, sqrt
from sympy import Derivative as D

from chalkproof import verify
from chalkproof.elaborate.conventions import make_explicit
from chalkproof.notation.from_sympy import from_sympy
from chalkproof.verifier import attempt, status_of

m, n = sp.symbols("m n", integer=True, positive=True)
i, j, k = sp.symbols("i j k", integer=True)
a, b, c, w, x, y, z, lam = sp.symbols("a b c w x y z lambda", real=True)
r = sp.Symbol("r", positive=True)
f, g = sp.Function("f"), sp.Function("g")
h, p, s = (sp.IndexedBase(name, real=True) for name in "hps")
A, X, Y = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("X", m, n), sp.MatrixSymbol("Y", m, 1)
u, v, q = (sp.MatrixSymbol(name, n, 1) for name in "uvq")
Z = sp.MatrixSymbol("Z", m, 1)

circle = Eq(x**2 + y**2, 1), y > 0
softmax = Eq(p[i], exp(s[i]) / Sum(exp(s[k]), (k, 1, n)))
layers = Eq(s[k], p[k] * h[k - 1]), Eq(h[k], sin(s[k]))
normal, squares = Eq(X.T * X * v, X.T * Y), Trace((X * v - Y).T * (X * v - Y))
bowl = Trace(v.T * A * v) / 2 - Trace(q.T * v)


def eq(left, right):
    return Eq(left, right, evaluate=False)


# A term, its value, the value that a misreading gives it, and the givens.
FOLLOWED = {
    "left": (D(z**2, w), 2 * z * x, 0, Eq(z, w * x)),
    "right": (D(z**2, w), 2 * z * x, 0, Eq(w * x, z)),
    "beside the variable": (D(z**2 + w**2, w), 2 * z * x + 2 * w, 2 * w, Eq(z, w * x)),
    "after a value": (D(y, x), 2 * x, 0, Eq(y, 4), Eq(y, x**2)),
    "a chain": (D(a**2, w), 2 * a * cos(z) * x, 0, Eq(sin(z), a), Eq(z, w * x)),
    "an alias": (D(y, x), 2 * x, 0, Eq(z, y), Eq(z, x**2)),
    "the variable's alias": (D(y**2, x), 2 * x, 0, Eq(x, y)),
    "beside its inverse": (D(y, x), 2, 0, Eq(y, 2 * x), Eq(x, y / 2)),
    "in a conjunction": (D(y, x), 2 * x, 0, And(Eq(y, x**2), a > 0)),
    "under a condition that holds": (D(y, x), a, 0, Implies(b > 0, Eq(y, a * x)), b > 1),
    "second order": (D(y, x, 2), 6 * x, 0, Eq(x**3, y)),
    "mixed": (D(z**2, z, w), 2 * x, 0, Eq(z, w * x)),
    "a defined slope": (D(z, x), 6 * x, 0, Eq(z, D(y, x)), Eq(y, x**3)),
    "implicit": (D(y, x), -x / y, 0, *circle),
    "inverse": (D(x, y), 1 / y, 0, Eq(y, exp(x))),
    "in terms of itself": (D(y, x), 2, 0, Eq(y, x + y / 2)),
    "in a case": (sp.Piecewise((D(y, x), Eq(y, 2 * x)), (2, True)), 2, sp.Piecewise((0, Eq(y, 2 * x)), (2, True))),
    "substitution": (Subs(y, x, 3), 9, y, Eq(y, x**2)),
    "substitution for a positive symbol": (Subs(y, r, 3), 9, y, Eq(y, r**2)),
    "substitution for an integer": (Subs(y, k, 3), 9, y, Eq(y, k**2)),
    "integral of what is flat on the curve": (Integral((y - x**2) ** 2, (x, 0, 1)), 0, (y - 1) * y, Eq(y, x**2)),
    "a gap with no multiplier": (D((z - w * x) * w * z, w), 0, -w * x * z, Eq(z, w * x)),
    "beside a constraint": (D(lam * x + lam * y - lam * c + z, x), lam + 2 * x, lam, Eq(x + y, c), Eq(z, x**2)),
    "a slope at a point": (Subs(D(y, x), x, 3), 6, 0, Eq(y, x**2)),
    "integral": (Integral(y, (x, 0, 3)), 9, 3 * y, Eq(x**2, y)),
    "integral of a slope": (Integral(D(y, x), (x, 0, 1)), 1, 0, Eq(y, z**2), Eq(z, x)),
    "limit": (Limit(y, x, 2), 4, y, Eq(y, x**2)),
    "family": (D(Sum(h[i], (i, 1, n)), w), Sum(s[i], (i, 1, n)), 0, Eq(w * s[i], h[i])),
    "one member": (D(h[j], w), s[j], 0, Eq(h[j], w * s[j])),
    "shifted": (D(h[2], w), s[1], 0, Eq(h[i + 1], w * s[i])),
    "one of two members": (D(h[2], w), 1, 0, Eq(h[1], b), Eq(h[2], w)),
    "a member under a condition": (D(h[2], w), 1, 0, Implies(i > 0, Eq(h[i], w))),
    "by a defined member": (D(h[1] ** 2 * h[2], h[1]), 2 * w**2 * s[1] * s[2], 0, Eq(h[i], w * s[i])),
    "softmax": (D(p[2], s[1]), -p[1] * p[2], 0, softmax, n >= 2),
    "recurrence": (D(h[j + 2], h[j]), w**2, 0, Eq(h[k + 1], w * h[k])),
    "through a layer": (D(s[j + 1], s[j]), p[j + 1] * cos(s[j]), 0, *layers),
    "a layer's weight": (D(h[j], p[j]), cos(s[j]) * h[j - 1], 0, *layers),
    "vector": (D(Trace(Z.T * Z), v), 2 * X.T * Z, sp.ZeroMatrix(n, 1), Eq(X * v, Z)),
    "entry": (D(u[0, 0], w), 2 * w, 0, Eq(u[0, 0], w**2)),
    "entry by entry": (D(Trace(q.T * u), w), Trace(q.T * v), 0, Eq(u[i, 0], w * v[i, 0])),
    "function": (D(f(2), w), 2, 0, Eq(w * x, f(x))),
    "function under a substitution": (Subs(D(f(b), a), a, 0), b, 0, Eq(f(b), a * b)),
    "one value of a function": (D(f(1), w), 2 * w, 0, Eq(f(1), w**2)),
    "by a value of a function": (D(Sum(f(i) ** 2, (i, 1, 3)), f(1)), 2 * f(1), 0),
}

# A term, its value with all else constant, another value, and givens that only locate the point.
LOCATED = {
    "a number": (D(a * x**2, x), 6 * a, 0, Eq(x, 3)),
    "normal equation": (D(squares, v), sp.ZeroMatrix(n, 1), v, normal),
    "normal equation, by way of a name": (
        D(Trace((Z - Y).T * (Z - Y)), v),
        sp.ZeroMatrix(n, 1),
        v,
        normal,
        Eq(Z, X * v),
    ),
    "linear system": (D(bowl, v), A * v - q, v, Eq(A * v, q), Q.symmetric(A)),
    "curvature at the minimum": (D(a * x**2 / 2 - b * x, x, 2), a, -a, Eq(a * x, b)),
    "mean": (D(Sum((s[i] - x) ** 2, (i, 1, n)), x), 0, 1, Eq(x, Sum(s[i], (i, 1, n)) / n)),
    "natural parameter": (D(exp(x) - r * x, x), 0, 1, Eq(x, log(r))),
    "Lagrangian": (D(x * y + lam * (1 - x - y), x), y - lam, y - x, Eq(x + y, 1)),
    "Lagrangian with a named budget": (D(x * y + lam * (x + y - c), x), y + lam, y, Eq(x + y, c)),
    "Lagrangian multiplied out": (D(x * y + lam * x + lam * y - lam * c, x), y + lam, y, Eq(x + y, c)),
    "Lagrangian of vectors": (D(Trace(Z.T * (X * v - Y)), v), X.T * Z, v, Eq(X * v, Y)),
    "Lagrangian on the simplex": (
        D(Sum(s[i] * p[i], (i, 1, n)) + lam * (Sum(p[i], (i, 1, n)) - 1), p[1]),
        s[1] + lam,
        0,
        Eq(Sum(p[i], (i, 1, n)), 1),
    ),
    "eigenvector": (D(Trace(v.T * A * v) - lam * Trace(v.T * v), v), 0 * v, v, Eq(A * v, lam * v), Q.symmetric(A)),
    "Lagrangian with a level set": (D(x * y + lam * f(x, y), x), y + lam * D(f(x, y), x), y, Eq(f(x, y), 0)),
    "two normal equations": (
        D(Sum((s[i] - a * h[i] - b) ** 2, (i, 1, n)), a),
        0,
        1,
        Eq(Sum((s[i] - a * h[i] - b) * h[i], (i, 1, n)), 0),
        Eq(Sum(s[i] - a * h[i] - b, (i, 1, n)), 0),
    ),
    "a hidden unit": (D(w * z, z), w, 0, Eq(z, w * x + b)),
    "a sum beside one of its members": (Sum(w * s[i], (i, 1, 2)), w * s[1] + w * s[2], 2, Eq(w * s[i], 1), i > 0),
}

# A term, the value that holding everything constant gives it, and the givens.
UNCLEAR = {
    "another index": (D(p[j], s[i]), 0, softmax, i >= 1, i <= n, j >= 1, j <= n, Ne(i, j)),
    "a product on a circle": (D(x * y, x), y, *circle),
    "a circle of any radius": (D(y, x), 0, Eq(x**2 + y**2, r**2)),
    "a named total": (D(y, x), 0, Eq(x + y, c)),
    "an inverse beside the variable": (D(x * y, y), x, Eq(y, exp(x))),
    "an inverse of two steps": (D(x, z), 0, Eq(y, exp(x)), Eq(z, 2 * y)),
    "a common parameter": (D(y, x), 0, Eq(x, cos(a)), Eq(y, sin(a))),
    "the variable's alias beside it": (D(x * y, x), y, Eq(x, y)),
    "all on one side": (D(z * w, w), z, Eq(z - w * x, 0)),
    "two definitions": (D(y, x), 0, Eq(y, x**2), Eq(y, 2 * x)),
    "either of two": (D(y, x), 0, Or(Eq(y, x), Eq(y, -x))),
    "under a condition that moves": (D(y, x), 0, Implies(x >= 0, Eq(y, x**2)), x >= 0),
    "a linear system's solution": (D(Trace(u.T * v), q), sp.ZeroMatrix(n, 1), Eq(A * v, q)),
    "members that add up": (D(p[2], p[1]), 0, Eq(p[1] + p[2], 1)),
    "any number of steps": (D(h[n], h[0]), 0, Eq(h[k + 1], w * h[k])),
    "a shared weight": (D(h[j], w), h[j - 1], Eq(h[k], w * h[k - 1])),
    "backwards in time": (D(h[j], h[j + 1]), 0, Eq(h[k + 1], w * h[k])),
    "a sum over a fixed member": (D(Sum(h[j], (j, 1, 2)), w), 0, Eq(h[j], w * s[j]), j > 0),
    "a sum over an index's alias": (Sum(h[j], (i, 1, 2)), 2 * h[j], Eq(j, i)),
    "one entry of a matrix": (D(w * Trace(A), w), Trace(A), Eq(A[0, 0], w)),
    "a vector, all on one side": (D(Trace(u.T * A * v), v), A.T * u, Eq(u - A * v, sp.ZeroMatrix(n, 1))),
    "members that add up, side by side": (D(p[1] * p[2], p[1]), p[2], Eq(p[1] + p[2], 1)),
    "a sum of a member's name": (Sum(a, (k, 1, n)), n * a, Eq(a, s[k])),
    "a sum": (Sum(a, (k, 1, n)), n * a, Eq(a, k)),
    "a sum of a residual": (Sum(a * s[k], (k, 1, n)), a * Sum(s[k], (k, 1, n)), Eq(h[k] - s[k], a), k > 0),
    "a product": (sp.Product(a, (k, 1, 2)), a**2, Eq(2 * a, k)),
    "an integral on a circle": (Integral(y, (x, 0, 1)), y, *circle),
    "an integral over a member": (Integral(y * s[1], (s[1], 0, 2)), 2 * y, Eq(y, s[1] ** 2)),
    "by a call": (D(y * f(x), f(x)), y, Eq(y, f(x) ** 2)),
    "a function at one point": (D(f(x), x), 0, Eq(f(x) ** 2 + x**2, 1)),
    "a level set": (D(y, x), 0, Eq(f(x, y), 0)),
    "flat only with a second equation": (D(w * z, w), z, Eq(z, w - a), Eq(w, a)),
    "a change of variables": (Integral(z * x, (x, 0, 1)), z / 2, Eq(x, a + r * z)),
    "a limit in other coordinates": (Limit(z + x, x, 0), z, Eq(x, a + r * z)),
    "a multiple of a slope": (D(x * y, x), y, Eq(2 * y, D(x**3, x))),
    "a named trace": (D(x * Trace(A), x), Trace(A), Eq(Trace(A), x)),
    "a scaled norm": (D(Trace(v.T * q) * a / r, v), a * q / r, Eq(r**2, a * Trace(v.T * v))),
    "a given slope": (x, 0, Eq(D(y, x), 2 * x)),
}


def prover_proves(claim, given):
    reading = make_explicit(from_sympy(claim), tuple(map(from_sympy, given)), status_of)
    outcome = attempt(reading.claim, reading.given, lambda *_: True)[0]
    return outcome is not None and outcome.proved


@pytest.mark.parametrize("case", [*FOLLOWED.values(), *LOCATED.values()], ids=[*FOLLOWED, *LOCATED])
def test_the_right_value_is_proved_and_the_wrong_one_refuted(case):
    term, right, wrong, *given = case
    assert (verdict := verify(eq(term, right), given)).status == "proved", verdict
    assert (verdict := verify(eq(term, wrong), given)).status == "refuted", verdict
    assert not prover_proves(eq(term, wrong), given)


@pytest.mark.parametrize("name", UNCLEAR)
def test_an_unclear_tie_is_named(name):
    term, held, *given = UNCLEAR[name]
    verdict = verify(eq(term, held), given)
    assert verdict.status == "undecided" and " ties " in verdict.reason, verdict


@pytest.mark.parametrize(
    "within",
    [
        Implies,
        lambda tie, line: Implies(And(tie, a > 0), line),
        lambda tie, line: Implies(a > 0, Implies(tie, line)),
        lambda tie, line: Or(sp.Not(tie), line),
        lambda tie, line: Implies(sp.Not(line), sp.Not(tie)),
        lambda tie, line: sp.Not(And(tie, sp.Not(line))),
    ],
)
def test_a_premise_ties_as_a_given_does(within):
    assert verify(within(Eq(y, x**2), eq(D(y, x), 2 * x))).status == "proved"
    assert verify(within(Eq(y, x**2), eq(D(y, x), 0))).status == "refuted"


def test_the_verdict_states_what_was_inferred():
    assert verify(eq(D(z, w), x), [Eq(z, w * x)]).remarks == ("z moves with w, by z = w·x",)
    assert "only locates the point" in verify(eq(D(w * z, z), w), [Eq(z, w * x)]).remarks[0]
    assert verify(s[1] > 0, [s[i] > 0]).remarks == ("s[i] > 0 is read as holding for all i",)
    assert "for all x" in verify(eq(f(2), 4), [Eq(f(x), x**2)]).remarks[0]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (eq(sqrt(x**2), x), [Eq(f(x), sqrt(x))]),
        (x > 0, [Eq(log(x), f(x))]),
        (x > 0, [Eq(log(x), y)]),
        (x > 0, [Eq(y, log(x)), Eq(z, 2 * y)]),
        (s[1] > 0, [Eq(h[i], log(s[i]))]),
        (x > 0, [And(Eq(y, log(x)), a > 0)]),
        (n <= m, [Eq(v[i, 0], Y[i, 0])]),
        (eq(f(5), g(5)), [Eq(f(a), g(a))]),
        (m <= n, [Eq(X[i, i], 1)]),
        (m <= n, [Y[i, 0] <= v[i, 0]]),
        (eq(f(5), 10), [Eq(f(a), 2 * a), Eq(f(b), 3 * b)]),
        (eq(D(x, f(x)), 0), [Eq(f(x), exp(x))]),
        (eq(f(5), 5), [Eq(f(a), a)]),
        (eq(D(f(a), a), 1), [Eq(f(a), a)]),
        (eq(f(3), 0), [Eq(b, a**2), Eq(f(a), D(b, a))]),
        (eq(f(5), 25), [Eq(f(a), a**2), a < 1]),
        (eq(Integral(f(a), (a, 0, 3)), 9), [Eq(f(a), a**2), a < 1]),
    ],
    ids=str,
)
def test_a_given_is_neither_narrowed_nor_widened(claim, given):
    assert verify(claim, given).status not in ("proved", "invalid")


def test_a_running_index_stays_within_every_matrix():
    assert verify(v[0, 0] <= v[1, 0], [v[i, 0] <= v[i + 1, 0], n >= 2]).status == "proved"
    assert verify(v[1, 0] > 0, [v[i + 1, 0] > 0, n >= 2]).status == "proved"
    assert verify(v[1, 0] <= v[0, 0], [v[i - 1, 0] <= v[i, 0], n >= 2]).status == "refuted"


def test_a_function_is_followed_at_the_point_that_the_givens_describe():
    assert verify(eq(D(f(x), x), 1 / x), [Eq(f(x), log(x)), x > 0]).status == "proved"
    assert verify(eq(g(1), 2), [Eq(f(x), x**2), Eq(g(x), f(x) + 1)]).status == "proved"
    assert verify(eq(f(f(a)), a), [Eq(f(a), a)]).status == "proved"
