"""Inverses, determinants and definite matrices.

Source: Horn and Johnson, Matrix Analysis, second edition, chapters 0 and 7.
"""

from __future__ import annotations

from functools import partial

from ..notation import tree as t
from ..notation.functions import LOG
from .axioms import axiom, equal

n, k, p, q = (t.Symbol(name, integer=True, sign="nonnegative") for name in "nkpq")
i = t.Symbol("i", integer=True)
A, B, U, V = (t.Symbol(name, shape=sides) for name, sides in zip("ABUV", ((n, n), (n, n), (n, k), (k, n)), strict=True))
u, v = (t.Symbol(name, shape=(n, t.ONE)) for name in "uv")
I, det = t.Identity(n), t.Determinant
symmetric, invertible = partial(t.Property, "symmetric"), partial(t.Property, "invertible")
definite, semidefinite = partial(t.Property, "positive_definite"), partial(t.Property, "positive_semidefinite")

INVERSE = axiom("definition of the inverse", invertible(A), then=equal(A.I * A, I) & equal(A * A.I, I))
ONE_SIDED_INVERSE = axiom(
    "a one-sided inverse is two-sided", equal(A * B, I), then=equal(B * A, I) & equal(det(A) * det(B), 1)
)
POWERS = axiom("law of exponents for matrices", then=equal(A**p * A**q, A ** (p + q)))
DETERMINANT_LEMMA = axiom(
    "matrix determinant lemma", invertible(A), then=equal(det(A + U * V), det(A) * det(t.Identity(k) + V * A.I * U))
)
_largest = t.Reduce(v[i], i, "max", t.ONE, n)
MAXIMUM = axiom(
    "definition of the maximum",
    n >= 1,
    then=t.ForAll(_largest >= v[i], i, t.ONE, n) & ~t.ForAll(~equal(_largest, v[i]), i, t.ONE, n),
)

_positive = t.Implies(t.Relation("!=", v, t.ZERO), v.T * A * v > 0)
# Each pair is for semidefinite matrices and then for definite ones.
BY_DEFINITION = (
    axiom("definition of semidefiniteness", symmetric(A), t.ForAll(v.T * A * v >= 0, v), then=semidefinite(A)),
    axiom("definition of definiteness", symmetric(A), t.ForAll(_positive, v), then=definite(A)),
)
FORM = (
    axiom("quadratic form of a semidefinite matrix", semidefinite(A), then=v.T * A * v >= 0),
    axiom(
        "quadratic form of a definite matrix",
        definite(A),
        then=_positive & t.Implies(equal(v.T * A * v, 0), equal(v, 0)),
    ),
)
SYMMETRY = axiom("symmetry of a semidefinite matrix", semidefinite(A), then=symmetric(A))
DIAGONAL = (
    axiom("diagonal of a semidefinite matrix", semidefinite(A), then=t.ForAll(A[i, i] >= 0, i, t.ONE, n)),
    axiom("diagonal of a definite matrix", definite(A), then=t.ForAll(A[i, i] > 0, i, t.ONE, n)),
)
DETERMINANT = (
    axiom("determinant of a semidefinite matrix", semidefinite(A), then=det(A) >= 0),
    axiom("determinant of a definite matrix", definite(A), then=det(A) > 0),
)
DETERMINANT_ORDER = (
    axiom("monotonicity of the determinant", semidefinite(B), semidefinite(A - B), then=det(A) >= det(B)),
    axiom("strict monotonicity of the determinant", n >= 1, semidefinite(B), definite(A - B), then=det(A) > det(B)),
)
DEFINITE_INVERSE = axiom(
    "inverse of a semidefinite matrix", semidefinite(A), invertible(A), then=definite(A) & definite(A.I)
)
INVERSE_ORDER = axiom(
    "inversion reverses the Loewner order", definite(B), semidefinite(A - B), then=semidefinite(B.I - A.I)
)
LOG_DETERMINANT = axiom(
    "concavity of the log-determinant", definite(A), definite(B), then=t.Trace(B.I * A) - n >= LOG(det(A)) - LOG(det(B))
)
TRACE = axiom("Fejér's trace theorem", semidefinite(A), semidefinite(B), then=t.Trace(A * B) >= 0)
CAUCHY_SCHWARZ = axiom(
    "Cauchy–Schwarz inequality", semidefinite(A), then=t.Mul((u.T * A * u, v.T * A * v)) >= (u.T * A * v) ** 2
)
