"""For each method, a claim that it proves and a near miss that it must not, with the refuter switched off."""

import pytest
from prover_vocabulary import *

from chalkproof import verifier
from chalkproof.notation.functions import *

SEARCH_ON_A_MISS = 15_000  # a search that has to fail would use the whole budget
delta = lambda left, right: t.Indicator(eq(left, right))  # noqa: E731
inside = t.Between(k, one, n)
regular, definite, semidefinite, symmetric = (
    {own: has(name, own) for own in (A, B)}
    for name in ("invertible", "positive_definite", "positive_semidefinite", "symmetric")
)


def slip(claim, wrong, *given):
    """The near miss is another claim under the same givens."""
    return (claim, *given), (wrong, *given)


def value(term, right, wrong, *given):
    """The near miss is another value for the same term."""
    return slip(eq(term, right), eq(term, wrong), *given)


def needs(claim, given, weaker=t.TRUE, *others):
    """The near miss is the same claim under a weaker given."""
    return (claim, given, *others), (claim, weaker, *others)


ALGEBRA = {
    "a multiple in an exponent": value(LOG(1 / (1 + EXP(-15 * a))) - LOG(1 - 1 / (1 + EXP(-15 * a))), 15 * a, 5 * a),
    "expanding": value((a + b) ** 3 - (a - b) ** 3, 6 * a**2 * b + 2 * b**3, 6 * a**2 * b + b**3),
    "cancelling": needs(eq((a**3 - 1) / (a - 1), a**2 + a + 1), ne(a, 1), ne(a, 0)),
    "a pole times zero": needs(eq(0 * (1 / a), 0), ne(a, 0)),
    "root of a square": value(SQRT(a**2 * r), ABS(a) * SQRT(r), a * SQRT(r)),
    "square of a root": needs(eq(SQRT(a) ** 2, a), a >= 0),
    "roots of numbers": value(SQRT(18) * SQRT(6), 6 * SQRT(3), 6 * SQRT(2)),
    "power of a power": needs(eq((a**2) ** (one * 3 / 2), a**3), a >= 0, ne(a, 0)),
    "real exponents": needs(eq(a**b * a**c, a ** (b + c)), a > 0, a >= 0),
    "integer exponents": needs(eq(a**k * a, a ** (k + 1)), k >= 0, k >= -1),
    "powers of zero": value(t.ZERO**count, delta(count, 0), 0),
    "alternating signs": value((-one) ** (2 * k + 1), -1, 1),
    "powers of a negative": value((-r) ** k, (-one) ** k * r**k, -(r**k)),
    "exponential of a logarithm": needs(eq(EXP(3 * LOG(a)), a**3), a > 0, ne(a, 0)),
    "logarithm of a product": needs(eq(LOG(a * b), LOG(a) + LOG(b)), (a > 0) & (b > 0), a * b > 0),
    "logarithm of a square": value(LOG(a**2), 2 * LOG(ABS(a)), 2 * LOG(a), ne(a, 0)),
    "logarithms of numbers": value(LOG(12), 2 * LOG(2) + LOG(3), LOG(2) + 2 * LOG(3)),
    "absolute values": value(ABS(a * b) ** 3, a**2 * b**2 * ABS(a) * ABS(b), a**3 * b**3),
    "maxima": value(MAX(a, b) - MIN(a, b), ABS(a - b), a - b),
    "indicators": value(t.Indicator(a > 0) + t.Indicator(a < 0), t.Indicator(ne(a, 0)), 1),
    "indicators of integers": slip(*(eq(t.Indicator(own > 0), t.Indicator(own >= 1)) for own in (k, a))),
    "a guarded pole": value(a * cases((1 / a, ne(a, 0)), 0), t.Indicator(ne(a, 0)), 1),
    "no branch chosen": needs(eq(t.Piecewise(((a, a > 0),)), a), a > 0, a >= 0),
    "parity": slip(eq(ERF(-a) * COS(-a), -ERF(a) * COS(a)), eq(ERF(-a) * SIN(-a), -ERF(a) * SIN(a))),
    "addition formulas": value(COS(2 * a), 1 - 2 * SIN(a) ** 2, 2 * SIN(a) ** 2 - 1),
    "half angles": value(COS(a / 2) ** 2, (1 + COS(a)) / 2, (1 - COS(a)) / 2),
    "special values": value(SIN(t.PI * 5 / 6) + ATAN(1), one / 2 + t.PI / 4, t.PI / 4 - one / 2),
    "gamma's recurrence": needs(eq(GAMMA(a + 2), (a + 1) * a * GAMMA(a)), a > 0, a >= 0),
    "gamma at a half": value(GAMMA(one * 5 / 2), 3 * SQRT(t.PI) / 4, 3 * SQRT(t.PI) / 2),
    "enclosures": slip(LOG(1 + EXP(-40)) > 0, LOG(1 + EXP(-40)) > EXP(-40)),
}

SUMS = {
    "linearity": value(total(a * x[i] + b), a * total(x[j], j) + n * b, a * total(x[j], j) + b),
    "empty ranges": needs(eq(total(a, i, 1, k), k * a), k >= 0, k >= -1),
    "an empty range hides a pole": needs(eq(total(1 / a, i, 1, k), 0), k <= 0, k <= 1),
    "an empty range says nothing": slip(*(t.Implies(each(a > 0, i, 1, top), a > 0) for top in (n, count))),
    "a range that turns out empty": needs(
        total(x[i], i, k, n) <= total(a, i, k, n), *(each(x[i] <= a, i, own) for own in (k, k + 1))
    ),
    "written out": value(total(x[i], i, 2, 4), x[2] + x[3] + x[4], x[2] + x[3]),
    "shifting": value(total(x[i + 1], i, 0, n - 1), total(x[i]), total(x[i], i, 0, n - 1)),
    "mirroring": value(total(x[n + 1 - i]), total(x[i]), total(x[n - i])),
    "swapping": value(total(total(W[i, j], j, 1, m)), total(total(W[i, j]), j, 1, m), total(total(W[j, i]), j, 1, m)),
    "triangles": value(
        total(total(W[i, j], j, 1, i)), total(total(W[i, j], i, j, n), j), total(total(W[i, j], i, j + 1, n), j)
    ),
    "reused indices": value(total(x[i] * total(y[i])), total(x[i]) * total(y[i]), n * total(x[i] * y[i])),
    "no capture": value(at(total(W[i, j]), j, i), total(W[k, i], k), total(W[i, i])),
    "deltas": needs(eq(total(delta(i, k) * x[i]), x[k]), inside, t.Between(k, t.ZERO, n)),
    "deltas on even places": slip(eq(total(delta(2 * i, 2 * n)), 1), eq(total(delta(2 * i, n + 1)), 1)),
    "labels": needs(eq(total(delta(label[k], i) * x[i]), x[label[k]]), label[k] <= n),
    "deltas on values": value(total(delta(x[i], 2) * x[i]), 2 * total(delta(x[i], 2)), 2 * n),
    "leaving one out": needs(eq(total(x[i], where=ne(i, k)), total(x[i]) - x[k]), inside, k >= 1),
    "cutting": needs(eq(total(x[i], i, 1, k) + total(x[i], i, k + 1, n), total(x[i])), inside, k >= 1),
    "telescoping": value(total(x[i] - x[i - 1]), x[n] - x[0], x[n] - x[1]),
    "power sums": value(total(i**3), total(i) ** 2, total(i**2) * n),
    "normalising": needs(eq(total(x[i] / total(x[j], j)), 1), ne(total(x[j], j), 0), each(ne(x[i], 0))),
    "products": value(product(a * x[i]), a**n * product(x[i]), a * product(x[i])),
    "empty products": slip(*(eq(product(0, i, 1, top), 0) for top in (n, count))),
    "products of negatives": value(product(-p[i]), (-one) ** n * product(p[i]), -product(p[i])),
    "logarithm of a long product": needs(eq(LOG(product(x[i])), total(LOG(x[i]))), each(x[i] > 0), product(x[i]) > 0),
    "products with a condition": value(
        product(x[i], where=x[i] > 0) * product(x[i], where=x[i] <= 0), product(x[i]), product(ABS(x[i]))
    ),
    "the maximum of a constant": value(total(a, kind="max"), a, n * a),
    "a maximum needs terms": slip(*(eq(*[total(x[i], i, 1, top, kind="max")] * 2) for top in (n, count))),
}

MATRICES = {
    "transposes": value((A * B).T, B.T * A.T, A.T * B.T),
    "traces": value(tr(A * B * C), tr(C * A * B), tr(B * A * C)),
    "entries": needs(eq((A * u)[k], total(A[k, j] * u[j], j)), inside, k >= 1),
    "diagonals": value(t.Diag(u) * v, t.Hadamard((u, v)), (u.T * v) * u),
    "entry by entry": value(EXP(u + v), t.Hadamard((EXP(u), EXP(v))), EXP(u) + EXP(v)),
    "each entry is defined": needs(eq(EXP(LOG(u)), u), each(u[i] > 0), u[1] > 0),
    "symmetry": needs(eq(u.T * A * v, v.T * A * u), symmetric[A], symmetric[B]),
    "orthogonality": needs(eq(t.Norm(A.T * u), t.Norm(u)), has("orthogonal", A), eq(det(A), 1)),
    "inverses": needs(eq(A.I * A * u, u), regular[A], ne(A, 0)),
    "inverse of a product": value((A * B).I, B.I * A.I, A.I * B.I, *regular.values()),
    "oblong factors": slip(*(eq(det(left * right), det(right * left)) for left, right in ((A, B), (X.T, Y)))),
    "determinant of a product": value(det(A * B * A.T), det(A) ** 2 * det(B), det(A) * det(B)),
    "a square factor beside oblong ones": needs(
        has("invertible", A.T * X.T * X * A), regular[A], t.TRUE, has("invertible", X.T * X)
    ),
    "powers on an eigenvector": needs(eq(A**count * u, r**count * u), eq(A * u, r * u), eq(A.T * u, r * u)),
    "inverse of a transpose": value(A.T.I, A.I.T, A.I, regular[A]),
    "inverse of an inverse": value(A.I.I, A, A.T, regular[A]),
    "inverse of a multiple": needs(eq((a * A).I, A.I / a), ne(a, 0), t.TRUE, regular[A]),
    "inverse of a diagonal": needs(eq(t.Diag(u).I * u, t.Filled(one, (n, one))), each(ne(u[i], 0)), ne(u, 0)),
    "small inverses": value(t.Grid(((one, a), (t.ZERO, one))).I[1, 2], -a, a),
    "small determinants": value(det(t.Grid(((a, b), (c, z)))), a * z - b * c, a * z + b * c),
    "determinant of a multiple": value(det(-r * A), (-r) ** n * det(A), -(r**n) * det(A)),
    "determinant of a diagonal": value(det(t.Diag(u)), product(u[i]), total(u[i])),
    "determinant of an inverse": value(det(A.I), 1 / det(A), det(A), regular[A]),
    "powers": value(A**count * A**2, A ** (count + 2), A ** (2 * count)),
    "negative powers": needs(eq(A**-1 * A, I), regular[A]),
    "pushing through": value(
        (I + A * B).I * A, A * (I + B * A).I, A * (I + A * B).I, *(has("invertible", I + own) for own in (A * B, B * A))
    ),
    "pushing through between vectors": value(
        u.T * (X.T * X + r * I).I * X.T * Y * v,
        u.T * X.T * (X * X.T + r * t.Identity(m)).I * Y * v,
        u.T * Y.T * (X * X.T + r * t.Identity(m)).I * X * v,
    ),
    "pushing through under a trace": value(
        tr((I + A * B).I * A),
        tr(A * (I + B * A).I),
        tr(B * (I + B * A).I),
        *(has("invertible", I + own) for own in (A * B, B * A)),
    ),
    "rank": needs(has("invertible", X.T * X), m >= n, m <= n, has("full_rank", X)),
    "Gram matrices": slip(has("positive_semidefinite", X.T * X), has("positive_definite", X.T * X)),
    "quadratic forms": needs(u.T * A * u > 0, definite[A], semidefinite[A], ne(u, 0)),
    "a form at zero": needs(u.T * A * u > 0, ne(u, 0), t.TRUE, definite[A]),
}

THEOREMS = {
    "determinant_keeps_order": needs(det(I + A) > 1, definite[A], semidefinite[A]),
    "determinant_of_update": value(
        det(A + u * v.T), det(A) * (1 + v.T * A.I * u), det(A) * (1 + u.T * A.I * v), regular[A]
    ),
    "a left inverse is a right inverse": ((eq(B * A, I), eq(A * B, I)), (eq(X * Y.T, t.Identity(m)), eq(Y.T * X, I))),
    "definite_inverse": needs(u.T * A.I * u >= 0, definite[A], regular[A] & symmetric[A]),
    "inverse_reverses_order": slip(
        *(has("positive_semidefinite", gap) for gap in (B.I - A.I, A.I - B.I)),
        *definite.values(),
        has("positive_semidefinite", A - B),
    ),
    "log_determinant_tangent": needs(LOG(det(A)) <= tr(A) - n, definite[A], det(A) > 0),
    "trace_of_semidefinite_product": needs(tr(A * B) >= 0, semidefinite[B], symmetric[B], semidefinite[A]),
    "cauchy_schwarz": needs((u.T * A * v) ** 2 <= (u.T * A * u) * (v.T * A * v), semidefinite[A], symmetric[A]),
    "maximum_is_attained": needs(total(x[i], kind="max") >= x[k], inside, k >= 1),
}

RULES = {
    "brackets under a sum": slip(
        *(
            total((x[i] - a) * (y[i] + b)) ** 2 <= scale * total((x[i] - a) ** 2) * total((y[i] + b) ** 2)
            for scale in (1, one / 2)
        )
    ),
    "a bracket with its transpose": needs(
        (A.I * u - v).T * B * (A.I * u - v) >= 0, semidefinite[B], symmetric[B], regular[A]
    ),
    "a sum that a fact gives": slip(total(x[i] ** 2) >= 4 / n, total(x[i] ** 2) >= 5 / n, eq(total(x[i]), 2)),
    "one term of a sum that a fact gives": slip(p[k] <= 3, p[k] < 3, eq(total(p[i]), 3), inside),
    "absolute values by Cauchy-Schwarz": slip(
        *(total(ABS(x[i])) ** 2 <= scale * total(x[i] ** 2) for scale in (n, n - one / 2))
    ),
    "linear bounds": needs(a + 2 * b < 5, (a < 1) & (b <= 2), (a <= 1) & (b <= 2)),
    "bounds on integers": slip(*(t.Implies(own > 0, own >= 1) for own in (k, a))),
    "squares": slip(a**2 + 4 * b**2 >= 4 * a * b, a**2 + 4 * b**2 >= 5 * a * b),
    "strict squares": needs(a**2 + b**2 > 2 * a * b, ne(a, b), ne(a, 0)),
    "squares under sums": slip(total(x[i]) ** 2 <= n * total(x[i] ** 2), total(x[i]) ** 2 <= 9 * total(x[i] ** 2)),
    "tangents": slip(LOG(r) <= r - 1, LOG(r) < r - 1),
    "exponentials of an equation": value(EXP(a) * EXP(b), 1, 0, eq(a + b, 0)),
    "units": needs(eq(a * b, 1), eq(b, 1 / a) & ne(a, 0), eq(b, cases((1 / a, ne(a, 0)), 0))),
    "products of bounds": needs(a * c <= b * c, c >= 0, ne(c, 0), a <= b),
    "cases": slip(ABS(a - b) >= ABS(a) - ABS(b), ABS(a - b) >= ABS(a) + ABS(b)),
    "nested kinks": slip(*(ABS(MAX(-r, MIN(a, r)) - MAX(-r, MIN(b, r))) <= ABS(a - b) / own for own in (1, 2))),
    "few values": needs(eq(total(y[i] ** 3), total(y[i])), each(one_of(y[i], -1, 0, 1)), each(one_of(y[i], 0, 1, 2))),
    "kinks under sums": value(total(MAX(x[i], 0) * MIN(x[i], 0)), 0, total(x[i] ** 2)),
    "pointwise": needs(total(ABS(x[i])) <= total(y[i]), each(ABS(x[i]) <= y[i]), each(x[i] <= y[i])),
    "pointwise and strict": slip(*(total(EXP(x[i]) - x[i], i, 1, top) > 0 for top in (n, count))),
    "one term of several": needs(total(x[i] + y[i]) >= x[k] + y[k], each(x[i] + y[i] >= 0), each(x[i] >= 0), inside),
    "one term with a kink": slip(*(total(MAX(0, 1 - x[i])) >= own * MAX(0, 1 - x[k]) for own in (1, 2)), inside),
    "the sign of one factor": needs(
        eq(total(ABS(x[i])) * SIGN(a), total(x[i])), each(a * x[i] > 0), each(a * x[i] >= 0)
    ),
    "term by term": slip(total(SIN(p[i])) <= total(p[i]), total(SIN(x[i])) <= total(x[i])),
    "equal exponents": value(EXP(u.T * A * A.I * v), EXP(u.T * v), EXP(u.T * u), regular[A]),
    "a guard to prove": needs(f(a) > 0, *(t.Implies(a**2 + b**2 >= own * a * b, f(a) > 0) for own in (1, 3))),
    "either sign": needs(ne(a + ATAN(a), 0), ne(a, 0)),
    "the smallest size": needs(eq(total(x[i] - x[i - 1], i, 1, k), x[k] - x[0]), k >= 0, k >= -1),
    "factors": slip(r * SIN(r) <= r**2, r * SIN(r) <= r**2 / 2),
    "convexity along a line": slip(*(t.Convex(side * LOG(total(EXP(w[i]))), w) for side in (1, -1))),
    "centring": needs(t.Optimum(w.T * A * w / 2 - v.T * w, w, A.I * v), definite[A], regular[A] & symmetric[A]),
    "vanishing squares": needs(each(eq(x[i], 0)), eq(total(x[i] ** 2), 0), eq(total(x[i] ** 3), 0)),
    "alternatives": slip(eq(a, 0) | eq(b, 0), eq(a, 0), eq(a * b, 0)),
    "contradiction": needs(ne(a**2 + a * b + b**2, 0), ne(a, 0)),
    "instances": needs(
        f(r) > f(0), t.ForAll(t.Implies(z > 0, f(z) > f(0)), z), t.ForAll(t.Implies(z > 1, f(z) > f(0)), z)
    ),
    "witnesses": needs(~each(x[i] > 0), x[n] <= 0, x[n + 1] <= 0),
    "comparing squares": slip(SQRT(r + s) <= SQRT(r) + SQRT(s), SQRT(r + s) <= SQRT(r) - SQRT(s)),
    "equal squares": needs(eq(a, r), a >= 0, t.TRUE, eq(a**2, r**2)),
    "congruence": needs(eq(f(a**2), f(b**2)), eq(a**2, b**2), eq(f(a), f(b))),
    "change of variable": needs(
        t.Optimum(w.T * A * w - 2 * v.T * w, w, u), semidefinite[A], symmetric[A], eq(A * u, v)
    ),
    "induction": needs((1 + a) ** n >= 1 + n * a, a >= -1, a >= -4),
    "recurrences": value(x[n], 2**n * x[0], 2 ** (n - 1) * x[0], each(eq(x[i + 1], 2 * x[i]), i, 0, oo)),
    "mean value": needs(SIN(a) <= a, a >= 0),
    "no mean value across a pole": needs(eq(ATAN(a) + ATAN(1 / a), t.PI / 2), a > 0, ne(a, 0)),
    "concavity": needs(EXP(a) <= 1 + (t.E - 1) * a, t.Between(a, t.ZERO, one), a >= 0),
    "equivalence": slip(t.Iff(a < b, EXP(a) < EXP(b)), t.Iff(a < b, a**2 < b**2)),
    "a guard comes first": slip((a <= 0) | (LOG(a) < a), (a < 0) | (LOG(a) < a)),
    "a case on a range of integers": needs(eq(cases((a, t.Between(k, one, n, integer=True)), 0), 0), k > n, k >= n),
    "a guard comes last": slip((LOG(a) < a) | (a <= 0), (LOG(a) < a) | (a < 0)),
    "a guard ends a premise": slip(*(t.Implies((LOG(a) > 0) & guard, a > 1) for guard in (a > 0, a >= 0))),
    "two undefined cases do not excuse each other": slip(*(ne(1 / a, 0) | ne(1 / own, 0) for own in (a - 1, 2 * a))),
    "a given supplies what it needs": needs(a > 0, b > LOG(a), (b > LOG(a)) | eq(a, 0)),
    "convexity": slip(t.Convex(LOG(1 + EXP(z)), z), t.Convex(1 / (1 + EXP(z)), z)),
    "monotony": slip(t.Monotone(MAX(z, 0), z, strict=False), t.Monotone(MAX(z, 0), z)),
    "unique optima": needs(t.Optimum(a * (z - b) ** 2, z, b, unique=True), a > 0, a >= 0),
    "shared optimisers": needs(eq(t.Optimisers(a * f(z) + b, z), t.Optimisers(f(z), z)), a > 0, a >= 0),
}

DERIVATIVES = {
    "a function kept whole": value(D(TANH(a * b), a), b / COSH(a * b) ** 2, b / COSH(a * b)),
    "chain rule": value(D(f(a**2), a), 2 * a * at(D(f(z), z), z, a**2), 2 * a * D(f(a), a)),
    "quotients": value(D(SIN(a) / EXP(a), a), (COS(a) - SIN(a)) / EXP(a), (COS(a) + SIN(a)) / EXP(a)),
    "moving exponents": value(D(r**r, r), r**r * (LOG(r) + 1), r * r ** (r - 1)),
    "integer exponents": value(D(a**n, a), n * a ** (n - 1), n * a**n),
    "by a member": needs(eq(D(total(x[i] ** 2), x[k]), 2 * x[k]), inside),
    "members may coincide": needs(eq(D(x[k], x[l]), 0), ne(k, l)),
    "by a member of a product": value(
        D(product(x[i]), x[k]), product(x[i], where=ne(i, k)), product(x[i]) / x[k], inside
    ),
    "gradients": value(D(u.T * A * u, u), (A + A.T) * u, 2 * A * u),
    "Jacobians": value(D(X * u, u), X.T, Y.T),
    "Hessians": value(D(D(t.Norm(X * u) ** 2, u), u), 2 * X.T * X, X.T * X),
    "of determinants": value(D(LOG(det(A)), A), A.I.T, A.I, det(A) > 0),
    "of inverses": value(D(tr(A.I * B), A), -(A.I * B * A.I).T, -A.I * B * A.I, regular[A]),
    "of powers": value(D(tr(A**n), A), n * (A ** (n - 1)).T, n * A ** (n - 1)),
    "givens come after": value(D(a**2, a), 2, 0, eq(a, 1)),
    "symmetry comes after": value(D(tr(A * B), A), B.T, B + B.T - t.Hadamard((I, B)), symmetric[A]),
    "kinks": needs(eq(D(ABS(a), a), SIGN(a)), ne(a, 0)),
    "kinks on the edge of a given": needs(eq(D(MAX(a, 0), a), 1), a > 0, a >= 0),
    "roots at zero": needs(eq(2 * SQRT(a) * D(SQRT(a), a), 1), a > 0, a >= 0),
    "norms at zero": needs(eq(t.Norm(u) * D(t.Norm(u), u), u), ne(u, 0)),
    "healed kinks": slip(eq(D(a * ABS(a), a), 2 * ABS(a)), eq(D(D(a * ABS(a), a), a), 2 * SIGN(a))),
    "joins": slip(*(eq(D(cases((a**2 + jump, a > 0), 0), a), 2 * MAX(a, 0)) for jump in (0, 1))),
    "a branch at one point": needs(eq(D(cases((a, ne(a, 0)), 0), a), t.Indicator(ne(a, 0))), ne(a, 0)),
    "of integrals": value(D(integral(f(z), a, 2 * a), a), 2 * f(2 * a) - f(a), f(2 * a) - f(a)),
}

INTEGRALS = {
    "antiderivatives": value(integral(z * COS(z), 0, a), a * SIN(a) + COS(a) - 1, a * SIN(a) + COS(a)),
    "poles inside": needs(eq(integral(1 / z**2, a, 1), 1 / a - 1), a > 0, ne(a, 0)),
    "poles at an end": slip(eq(integral(1 / SQRT(z), 0, 1), 2), eq(integral(1 / z**2, 0, 1), -1)),
    "kinks": value(integral(ABS(z), -1, a), (1 + a * ABS(a)) / 2, (1 + a**2) / 2),
    "Gaussian": needs(eq(integral(z**2 * EXP(-a * z**2), -oo, oo), SQRT(t.PI / a**3) / 2), a > 0, a >= 0),
    "shifted Gaussian": value(integral(z * EXP(-((z - a) ** 2)), -oo, oo), a * SQRT(t.PI), -a * SQRT(t.PI)),
    "log-normal": value(integral(EXP(-(LOG(z) ** 2)), 0, oo), SQRT(t.PI) * EXP(one / 4), SQRT(t.PI)),
    "gamma": needs(eq(integral(z**a * EXP(-r * z), 0, oo), GAMMA(a + 1) / r ** (a + 1)), a > -1, a >= -1),
    "a rate of either sign": needs(eq(integral(EXP(-a * z), 0, oo), 1 / a), a > 0, ne(a, 0)),
    "gamma with a logarithm": value(integral(LOG(z) * EXP(-z), 0, oo), DIGAMMA(1), -DIGAMMA(1)),
    "beta": value(integral(z ** (r - 1) * (1 - z) ** (s - 1), 0, 1), BETA(r, s), BETA(r + 1, s)),
    "heavy tails": needs(eq(integral((1 + z) ** -a, 0, oo), 1 / (a - 1)), a > 1, (a > 0) & ne(a, 1)),
    "odd tails": slip(eq(integral(z / (1 + z**2) ** 2, -oo, oo), 0), eq(integral(z / (1 + z**2), -oo, oo), 0)),
    "beta on any range": needs(eq(integral((z - a) ** r * (b - z), a, b), (b - a) ** (r + 2) * BETA(r + 1, 2)), a < b),
    "beta with a logarithm": value(integral(LOG(z) * z ** (r - 1), 0, 1), -1 / r**2, 1 / r**2),
    "reversed": value(integral(1 / SQRT(z), 1, 0), -2, 2),
    "in halves": value(integral(EXP(-ABS(z - a)), -oo, oo), 2, 1),
    "nested": needs(eq(integral(integral(z * EXP(-z * b), 0, oo, b), a, 2), 2 - a), a > 0, a < 2),
    "a given converges": slip(*(eq(integral(2 * f(z), low, oo), 2) for low in (0, 1)), eq(integral(f(z), 0, oo), 1)),
    "parts may diverge": slip(*(eq(integral(f(z), 0, top) * 0, 0) for top in (1, oo))),
    "under a derivative": needs(eq(D(integral(z**-a, 1, oo), a), -1 / (a - 1) ** 2), a > 1, (a > 0) & ne(a, 1)),
    "in one alternative": slip(*((test | eq(integral(EXP(-a * z), 0, oo), 1 / a)) for test in (a <= 0, a < -1))),
    "unknown integrands": value(integral(2 * f(z), a, b), -2 * integral(f(z), b, a), 2 * integral(f(z), b, a)),
}

SERIES = {
    "from a later term": value(total(r**i / FACTORIAL(i), i, 2, oo), EXP(r) - 1 - r, EXP(r) - 1),
    "geometric": needs(eq(total(a**i, i, 0, oo), 1 / (1 - a)), ABS(a) < 1, a < 1),
    "geometric moments": value(total(i**2 / 3**i, i, 1, oo), one * 3 / 2, one * 3 / 4),
    "exponential": value(total(i * a**i / FACTORIAL(i), i, 0, oo), a * EXP(a), EXP(a)),
    "negative binomial": needs(
        eq(total(GAMMA(i + r) * s**i / FACTORIAL(i), i, 0, oo), GAMMA(r) * (1 - s) ** -r), s < 1, s <= 1
    ),
    "binomial": value(total(BINOMIAL(n, i) * a**i * b ** (n - i), i, 0, n), (a + b) ** n, (a + b) ** n - b**n),
    "differentiated": needs(eq(D(total(a**i, i, 0, oo), a), 1 / (1 - a) ** 2), ABS(a) < 1, a < 1),
    "binomial moments": value(total(i * BINOMIAL(n, i), i, 0, n), n * 2 ** (n - 1), n * 2**n),
    "binomial from the start": slip(*(eq(total(BINOMIAL(n, i), i, start, n), 2**n) for start in (0, 1))),
}

LIMITS = {
    "through the reciprocal": value(limit(z * (SQRT(z**2 + 4) - z), oo), 2, 4),
    "continuity": value(limit(f(z) * z, a), a * f(a), f(a)),
    "zero over zero": value(limit((1 - COS(z)) / z**2, 0), one / 2, 1),
    "zero times infinity": value(limit(z * LOG(z), 0, "+"), 0, 1),
    "sides": slip(eq(limit(ABS(z) / z, 0, "+"), 1), eq(limit(ABS(z) / z, 0), 1)),
    "sides of a pole": slip(eq(limit(1 / z**2, 0), oo), eq(limit(1 / z, 0), oo)),
    "the sign of a rate": needs(eq(limit(EXP(-a * z), oo), 0), a > 0, a >= 0),
    "exponential beats power": slip(eq(limit(z**2 * EXP(-z), oo), 0), eq(limit(z**2 * EXP(-z), -oo), 0)),
    "one to the infinity": value(limit((1 + a / z) ** z, oo), EXP(a), 1),
    "infinity less infinity": value(limit(LOG(2 * z + 1) - LOG(z), oo), LOG(2), 0),
    "values at infinity": value(limit(ATAN(z), -oo), -t.PI / 2, t.PI / 2),
    "oscillation": slip(eq(limit(SIN(1 / z), oo), 0), eq(limit(SIN(z), oo), 0)),
    "squeezing": slip(eq(limit(z * SIN(1 / z), 0), 0), eq(limit(z * SIN(1 / z), oo), 0)),
    "a dominant term": needs(eq(limit(EXP(a * z) / (EXP(a * z) + EXP(b * z)), oo), 1), a > b, a >= b),
    "two radii": value(limit(LOG(1 - z) / LOG(1 - 2 * z), 0), one / 2, 2),
    "geometric decay": needs(eq(limit(a**z, oo), 0), a < 1, a <= 1, a >= 0),
    "a radius for each term": value(limit(total(LOG(1 + z * x[i])) / z, 0), total(x[i]), 0),
    "jumps": value(limit(t.Indicator(z > 0), 0, "+"), 1, 0),
    "defined nearby": slip(eq(limit(SQRT(z), 0, "+"), 0), eq(limit(SQRT(z), 0, "-"), 0)),
    "of sums": slip(*(eq(limit(total(p[i] * z, i, 1, top), oo), oo) for top in (n, count))),
    "in a matrix": needs(eq(t.Limit(tr(B.I), B, A), tr(A.I)), regular[A]),
}

S = t.Symbol("S", shape=(n, n), slots=1)
points = t.Symbol("x", shape=(n, one), slots=1)
members = each(has("positive_definite", S[j]), j, 1, m)
chosen = t.Between(l, one, m, integer=True)
U, G = t.Symbol("U", shape=(n, m)), t.Symbol("G", shape=(m, m))
capacitance = G.I + X * A.I * U
logit = u.T * points[i]
PHRASING = {
    "clearing an inverse": slip(
        *(t.Implies(eq(A.I * total(points[i] - u, upper=m), 0), eq(u, total(points[i], upper=m) / c)) for c in (m, n)),
        regular[A],
    ),
    "a bracket in a premise": needs(
        t.Implies(eq(total(p[i] * (A * points[i] - A * u)), 0), eq(u, total(p[i] * points[i]) / total(p[i]))),
        regular[A],
    ),
    "cancelling on both sides": needs(t.Implies(eq(A * C * B, 0), eq(C, 0)), regular[A], t.TRUE, regular[B]),
    "a bracket in a sum that vanishes": slip(
        *(t.Implies(eq(total(p[i] * (x[i] - a)), 0), eq(a, total(p[i] * x[i]) / own)) for own in (total(p[i]), n))
    ),
    "clearing on both sides": slip(*(t.Implies(eq(A.I * B * A.I, A.I), eq(A, own)) for own in (B, B.T)), regular[A]),
    "a symmetric member": needs(
        eq(D(u.T * S[l].I * u, S[l]), -S[l].I * u * u.T * S[l].I), members, has("invertible", S[l]), chosen
    ),
    "a definite member": needs(u.T * S[l].I * u >= 0, chosen, l >= 1, members, has("invertible", S[l])),
    "each member is definite": slip(*(total(u.T * S[j] * u, j, 1, top) >= 0 for top in (m, m + 1)), members),
    "an inverse that is known": needs(eq((A * B * A.T).I, A * B.I * A.T), has("orthogonal", A), regular[A], regular[B]),
    "an orthogonal premise": slip(
        *(t.Implies(own, eq(tr(A.T * B * A), tr(B))) for own in (has("orthogonal", A), eq(A * A, I)))
    ),
    "an inverse in a premise": slip(*(t.Implies(eq(own, A * B * C), eq(A.I * own, B * C)) for own in (I, C))),
    "an inverse in the claim": slip(
        *(eq((A + U * G * X).I, A.I + way * A.I * U * capacitance.I * X * A.I) for way in (-1, 1)),
        *(has("invertible", own) for own in (A, G, capacitance)),
    ),
    "a witness by solving": needs(~t.ForAll(~eq(z * a, 1), z), ne(a, 0)),
    "a witness in between": needs(~t.ForAll(~((a < z) & (z < b)), z), a < b, a <= b),
    "some term": needs(~each(~(x[i] > 0)), total(x[i]) > 0, total(x[i]) >= 0),
    "curvature of a sum": slip(
        *(t.Convex(total(y[i] * logit - own * LOG(1 + EXP(logit)), upper=m), u, True) for own in (one, y[i]))
    ),
}

TABLES = {"algebra": ALGEBRA, "sums": SUMS, "matrices": MATRICES, "theorems": THEOREMS, "rules": RULES}
TABLES |= {"derivatives": DERIVATIVES, "integrals": INTEGRALS, "series": SERIES, "limits": LIMITS, "phrasing": PHRASING}
PAIRS = {f"{topic}: {name}": pair for topic, table in TABLES.items() for name, pair in table.items()}

# Of the near misses that the refuter does not expose by itself.
COUNTEREXAMPLES = {
    "rules: instances": "f(z) = z(z - 1) is above f(0) for all z > 1, and below it at r = 1/2",
    "integrals: gamma": eq(a, -1),
    "integrals: nested": "at a = -1 the inner integral diverges for every z < 0",
    "integrals: a given converges": "f(z) = exp(-z) leaves 2/e beyond 1",
    "integrals: under a derivative": "the integral diverges at a = 1/2",
    "series: differentiated": "the series diverges at a = -2",
    "phrasing: a witness by solving": "at a = 0 the product is 0 for every z",
    "phrasing: a witness in between": "nothing lies strictly between a and b = a",
    "limits: oscillation": "sin z is 1 at every π/2 + 2πk",
}

# True, and so far beyond the search. Its near miss counts all the same.
OUT_OF_REACH = {"sums: products with a condition"}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.xfail] * (name in OUT_OF_REACH)) for name in PAIRS]
)
def test_is_proved(name):
    assert proves(*PAIRS[name][0])


@pytest.mark.parametrize("name", PAIRS)
def test_near_miss_is_not(name, monkeypatch):
    twin, miss = PAIRS[name]
    monkeypatch.setattr(verifier, "GOAL_BUDGET", SEARCH_ON_A_MISS)
    if not proves(*twin):  # the miss gets at least the budget that its twin needs
        monkeypatch.undo()
    assert_is_a_miss(*miss, counterexample=COUNTEREXAMPLES.get(name))
