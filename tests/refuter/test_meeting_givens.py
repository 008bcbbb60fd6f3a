"""Under each set of givens a true claim survives, and its near miss is refuted."""

import pytest
from refuter_vocabulary import (
    A,
    B,
    D,
    I,
    S,
    U,
    W,
    X,
    a,
    alpha,
    b,
    c,
    det,
    each,
    eq,
    every,
    f,
    has,
    i,
    integral,
    j,
    k,
    l,
    label,
    lam,
    m,
    n,
    ne,
    one_of,
    p,
    r,
    row,
    sigmoid,
    square,
    target,
    total,
    tr,
    u,
    v,
    w,
    x,
    y,
    z,
)

from chalkproof.notation import tree as t
from chalkproof.notation.expr import lift
from chalkproof.notation.functions import ABS, EXP, FACTORIAL, LOG, MAX, SIN, SQRT, TANH
from chalkproof.refuter import hunt, probe

definite, semidefinite = (
    lambda matrix, name=name: has(name, matrix) for name in ("positive_definite", "positive_semidefinite")
)
step = t.Symbol("t", integer=True, sign="nonnegative")
cost = square(X * w - target)
signs = every(one_of(y[i], -1, 1))
within = (j >= 1, j <= n)
weights = t.Diag(EXP(X * w))

# name: (givens, a true claim, a false one)
GIVENS = {
    "narrow interval": ((a > lift(0.99), a < 1), a**2 < 1, a < 0.999),
    "tiny interval": ((r < lift(1) / 10**20,), r < 1, r < lift(1) / 10**30),
    "chain of bounds": ((a > 100, b > a, c > b, c < 101), c - a < 1, c - a < 0.001),
    "index bounds": ((i >= 3, i < j, j <= n - 2), n >= 6, n >= 7),
    "large size": ((n >= 12,), total(1) >= 12, eq(total(x[i]), total(x[i], upper=12))),
    "even size": ((has("integer", n / 2),), n >= 2, eq(n, 2)),
    "defined size": ((eq(m, 2 * n + 1),), m >= 3, eq(m, 3)),
    "labels": ((every(t.Between(label[i], t.ONE, k, integer=True)),), label[j] <= k, eq(label[j], label[1])),
    "simplex": ((eq(total(p[i]), 1),), total(p[i] ** 2) <= 1, eq(total(p[i] ** 2), 1)),
    "signed simplex": ((every(x[i] >= 0), eq(total(x[i]), 1)), x[1] <= 1, x[1] > 0),
    "one hot": ((every(one_of(y[i], 0, 1)), eq(total(y[i]), 1)), eq(total(y[i] ** 2), 1), eq(y[1], 1)),
    "mean and variance": (
        (eq(total(x[i]), 0), eq(total(x[i] ** 2), n), n >= 2),
        eq(total((x[i] - 1) ** 2), 2 * n),
        eq(total(x[i] ** 3), 0),
    ),
    "two moments": (
        (eq(total(p[i]), 1), eq(total(p[i] * x[i]), 0), eq(total(p[i] * x[i] ** 2), 1)),
        eq(total(p[i] * (x[i] + 1) ** 2), 2),
        eq(total(p[i] * x[i] ** 4), 1),
    ),
    "dual feasible": (
        (signs, each((alpha[i] > 0) & (alpha[i] <= r)), eq(total(alpha[i] * y[i]), 0)),
        eq(total(alpha[i] * y[i] * (x[i] + b)), total(alpha[i] * y[i] * x[i])),
        eq(alpha[1], alpha[2]),
    ),
    "slackness": (
        (each(alpha[i] >= 0), each(x[i] <= 0), each(eq(alpha[i] * x[i], 0))),
        eq(total(alpha[i] * x[i]), 0),
        eq(total(alpha[i]) * total(x[i]), 0),
    ),
    "margins": (
        (signs, every(y[i] * w.T * row[i] >= 1)),
        total(y[i] * w.T * row[i], upper=m) >= m,
        total(w.T * row[i], upper=m) >= 0,
    ),
    "stochastic rows": (
        (every(W[i, j] >= 0, i, j), every(eq(total(W[i, j], j), 1))),
        eq(total(total(W[i, j], j), upper=m), m),
        eq(total(W[i, 1]), 1),
    ),
    "doubly stochastic": (
        (each(each(W[i, j] > 0), j), each(eq(total(W[i, j], j), 1)), each(eq(total(W[j, i], j), 1))),
        eq(total(total(W[i, j] * x[j], j)), total(x[i])),
        eq(total(W[1, i] * x[i]), total(W[i, 1] * x[i])),
    ),
    "symmetric family": ((every(eq(W[i, j], W[j, i]), i, j),), eq(W[1, n], W[n, 1]), eq(W[1, n], W[n, n])),
    "off the diagonal": (
        (every(t.Implies(ne(i, j), eq(W[i, j], 0)), i, j),),
        eq(total(total(W[i, j], j)), total(W[i, i])),
        eq(W[1, 1], 0),
    ),
    "guarded": ((every(t.Implies((i >= 1) & (i <= n), x[i] > 2)),), total(x[i]) > 2 * n, x[0] > 2),
    "sorted": ((every(x[i] <= x[i + 1]),), x[1] <= x[n], eq(x[1], x[n])),
    "formula for members": ((every(eq(x[i], i**2 + a)),), eq(x[n + 1] - x[n], 2 * n + 1), eq(x[n], n + a)),
    "partial sums": ((every(eq(z[j], total(x[i], upper=j)), j),), eq(z[n] - z[n - 1], x[n]), eq(z[n], x[n])),
    "poisson": (
        (every(eq(p[step], r**step * EXP(-r) / FACTORIAL(step)), step),),
        eq(p[n] * n, p[n - 1] * r),
        eq(p[n], p[n - 1] * r),
    ),
    "recurrence": ((every(eq(x[step + 1], a * x[step]), step),), eq(x[n], a**n * x[0]), eq(x[n], a * x[0])),
    "recurrence both ways": (
        (every(eq(x[i], a * x[i - 1] + (1 - a) * z[i])),),
        eq(x[1] - a**2 * x[-1], (1 - a) * (z[1] + a * z[0])),
        eq(x[2], a**2 * x[0] + (1 - a) * (z[2] + z[1])),
    ),
    "returns": (
        (every(eq(x[i], z[i] + r * x[i + 1])),),
        eq(x[0], z[0] + r * z[1] + r**2 * x[2]),
        eq(x[0], z[0] + r * z[1] + r * x[2]),
    ),
    "definitions out of order": ((eq(c, EXP(b)), eq(b, LOG(r) + a)), eq(c, r * EXP(a)), eq(c, r + EXP(a))),
    "irrational root": ((eq(a**2, 2),), eq(a**4, 4), a > 0),
    "transcendental root": ((eq(sigmoid(a), r), eq(TANH(b), a)), r < 0.75, r < 0.5),
    "normalised exponentials": ((eq(total(EXP(x[i])), 1),), x[1] <= 0, eq(x[1], -LOG(n))),
    "unit vector": ((eq(square(w), 1),), eq(w * w.T * w * w.T, w * w.T), eq(w * w.T, I)),
    "orthonormal pair": (
        (eq(square(u), 1), eq(square(v), 1), eq(u.T * v, 0)),
        eq(square(u + v), 2),
        eq(u * u.T + v * v.T, I),
    ),
    "orthonormal family": (
        (each(each(eq(row[i].T * row[j], t.Indicator(eq(i, j)))), j),),
        eq(total(row[i] * row[i].T), I),
        eq(total(row[i]), t.Filled(t.ONE, w.shape)),
    ),
    "eigenvector": ((eq(A * v, lam * v), ne(v, 0)), eq(A * A * v, lam**2 * v), eq(A.T * v, lam * v)),
    "two eigenvectors": (
        (has("symmetric", A), eq(A * u, a * u), eq(A * v, b * v), ne(a, b), ne(u, 0), ne(v, 0)),
        eq(u.T * v, 0),
        eq(tr(A), a + b),
    ),
    "principal direction": ((definite(S), eq(square(w), 1), eq(S * w, lam * w)), eq(w.T * S * w, lam), eq(tr(S), lam)),
    "orthonormal columns": ((eq(square(X), I),), eq(square(X * w), square(w)), eq(X * X.T, t.Identity(m))),
    "normal equations": (
        (eq(X.T * (target - X * w), 0),),
        eq(cost, square(target) - square(X * w)),
        eq(X * w, target),
    ),
    "stationary": ((eq(D(cost + r * square(w), w), 0),), eq((square(X) + r * I) * w, X.T * target), eq(w, 0)),
    "stationary in balls": (
        (eq(D(total(LOG(1 + EXP(a * x[i]))) + a**2, a), 0),),
        eq(2 * a, -total(x[i] * sigmoid(a * x[i]))),
        eq(a, -total(x[i] * sigmoid(a * x[i]))),
    ),
    "reflections too": ((has("orthogonal", U),), eq(det(U) ** 2, 1), eq(det(U), 1)),
    "rotations": ((has("orthogonal", U), eq(det(U), 1)), eq(U.T, U.I), eq(U, U.T)),
    "projection": ((eq(A * A, A), has("symmetric", A)), w.T * A * w >= 0, eq(A, 0) | eq(A, I)),
    "oblique projection": ((eq(A * A, A),), eq((I - A) * A, 0), eq(A, A.T)),
    "involution": ((eq(A * A, I),), eq(A.I, A), eq(A, A.T)),
    "hidden state": ((every(eq(x[i], TANH(a * x[i - 1] + z[i]))),), x[2] < 1, x[2] <= x[1]),
    "skew": ((eq(A.T, -A),), eq(w.T * A * w, 0), eq(A, 0)),
    "commuting": ((eq(A * B, B * A),), eq((A + B) * (A - B), A * A - B * B), eq(A * B.T, B.T * A)),
    "unit trace": ((definite(S), eq(tr(S), 1)), tr(S * S) <= 1, eq(tr(S * S), 1)),
    "unit determinant": ((eq(det(A), 1),), eq(det(A * A), 1), eq(A.T * A, I)),
    "singular": ((~has("invertible", A),), eq(det(A * B), 0), eq(A, 0)),
    "semidefinite": ((semidefinite(S),), det(S) >= 0, det(S) > 0),
    "ordered": ((definite(A), definite(B), definite(A - B)), tr(A.I) < tr(B.I), tr(A) > 2 * tr(B)),
    "contraction": ((definite(A), definite(I - r * A)), r * tr(A) < n, r * tr(A) < 1),
    "definite in balls": ((definite(X.T * weights * X),), m >= n, eq(m, n)),
    "symmetric product": ((has("symmetric", A * B),), eq(A * B, B.T * A.T), eq(A * B, B * A)),
    "diagonalised": (
        (has("orthogonal", U), has("diagonal", U.T * A * U)),
        eq(A, A.T),
        has("diagonal", A),
    ),
    "square root": ((definite(S), eq(A * A.T, S)), eq(det(A) ** 2, det(S)), eq(A.T * A, S)),
    "full rank": ((has("full_rank", X),), tr(square(X)) > 0, has("invertible", square(X))),
    "small norm": ((t.Norm(w - u) < lift(0.01), t.Norm(u) > 50), t.Norm(w) > 49, eq(w, u)),
    "entries": ((eq(A[1, 1], 0), each(eq(A[i, n], 1)), n > 1), eq(total(A[i, n]), n), eq(tr(A), 1)),
    "at a kink": ((eq(MAX(a, b), ABS(c)),), a <= ABS(c), eq(a, ABS(c))),
    "function with a root": ((eq(f(a), 0), eq(D(f(a), a), 1)), eq(D(f(a) * SIN(a), a), SIN(a)), eq(f(a + 1), 1)),
    "function above one": ((every(f(a) > 1, a),), f(b) > 0, f(b) > 2),
    "positive everywhere": ((every(EXP(a) + r > 0, a),), r > 0, r > 1),
    "quadratic form": ((every(w.T * A * w >= 0, w),), tr(A) >= 0, eq(A, A.T)),
    "least squares": ((t.Optimum(cost, w, u),), eq(square(X) * u, X.T * target), eq(X * u, target)),
    "convex function": ((t.Convex(f(a), a),), 2 * f(b) <= f(b - 1) + f(b + 1), f(b) <= f(b + 1)),
    "density": ((eq(integral(c * a**2, a, 0, r), 1),), eq(c * r**3, 3), eq(c * r**2, 2)),
    "root of a sum": ((eq(r, SQRT(total(x[i] ** 2))),), ABS(x[1]) <= r, eq(ABS(x[1]), r)),
}


@pytest.mark.parametrize("name", GIVENS)
def test_true_claim_has_a_witness_and_survives(name):
    given, claim, _ = GIVENS[name]
    first, found = probe(claim, given), hunt(claim, given)
    assert (first.witness, first.special_sizes, first.obstacle) == (True, "", "")
    assert (found.counterexample, found.undefined) == (None, None)


@pytest.mark.parametrize("name", GIVENS)
def test_near_miss_is_refuted(name):
    given, _, claim = GIVENS[name]
    assert hunt(claim, given).counterexample


@pytest.mark.parametrize(
    "given",
    [
        (a > 1, a < 0),
        (eq(a**2, -1),),
        (eq(EXP(a), 0),),
        (eq(EXP(a), b), eq(EXP(a), b + lift(1) / 10**80)),
        (eq(r, -EXP(a)),),
        (eq(2 * i, 1),),
        (1 / (a - a) > 0,),
        (definite(A), definite(-A)),
        (every(x[i] > 0), x[1000] < 0),
        (every(x[i] >= x[i + 1] + 1), every(x[i] > 0)),
        (every(i < 1000),),
        (every(eq(p[i], i + 1000)),),
        (every(eq(x[i], 1 / (i - 1000))),),
        (every(eq(x[i], i)), every(x[i] < 1000)),
        (every(t.Implies(i > 1000, x[i] < 0)), every(x[i] > 0)),
        (every(eq(x[i + 1], 0 * x[i] + i)), x[-5] > 0),
        (every(eq(row[i].T * row[j], t.Indicator(eq(i, j))), i, j),),
        (every(eq(D(total(x[l], l), x[i]), 1)),),
        (every(a**2 < 10**9, a),),
        (every(LOG(a) < a, a),),
        (t.Optimum(a**3, a, b),),
        (t.Optimum(-(a**2), a, b),),
    ],
)
def test_impossible_givens_have_no_witness(given):
    found = hunt(eq(a, a + 1), given)
    assert (found.witness, found.counterexample) == (False, None)
    assert found.obstacle


@pytest.mark.parametrize(
    ("given", "special"),
    [
        ((has("invertible", v * v.T),), "n = 1"),
        ((has("invertible", square(X)), has("invertible", X * X.T)), "m = n"),
        ((has("invertible", square(X)),), ""),
        ((has("invertible", v * v.T), eq(n, 1)), ""),
        ((has("invertible", X * X.T), m >= n), "m = n"),
    ],
)
def test_special_sizes(given, special):
    found = probe(eq(a, a), given)
    assert (found.witness, found.special_sizes) == (True, special)
