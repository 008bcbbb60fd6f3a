"""Gauge integrals. They agree with Lebesgue's and with improper Riemann integrals wherever either exists.

Sources: Bartle, A Modern Theory of Integration, and for the closed forms Olver et al., NIST Handbook of Mathematical
Functions, chapter 5.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import ABS, BETA, EXP, GAMMA, LOG, MAX, MIN, Function
from ..notation.tree import ONE, ZERO
from .axioms import axiom, converges, equal

A, B, a, b, c, d, q, r, s, y, z = map(t.Symbol, "ABabcdqrsyz")
n = t.Symbol("n", integer=True, sign="nonnegative")
f, g, h, F = map(Function, "fghF")
oo, slope = t.INFINITY, t.Derivative(F(z), z)


def integral(low: Expr, high: Expr) -> Callable[[Expr], Expr]:
    return lambda body: t.Integral(body, z, low, high)


def between(low: Expr, high: Expr, statement: Expr, closed: bool = False, variable: t.Symbol = z) -> Expr:
    return t.ForAll(t.Implies(t.Between(variable, low, high, (not closed, not closed)), statement), variable)


finite, unit, half, line = integral(a, b), integral(ZERO, ONE), integral(ZERO, oo), integral(-oo, oo)
on_segment = partial(between, MIN(a, b), MAX(a, b))

# Each of these is stated for a finite range, for the positive reals, and for all reals.
LINEARITY, ADDITIVITY, IMPROPER, DIVERGENCE = [], [], [], []
for where, low, high in (("a finite range", a, b), ("the positive reals", ZERO, oo), ("all reals", -oo, oo)):
    over, ordered = integral(low, high), [a < b] * (high == b)
    each = on_segment if ordered else partial(between, low, high)
    first, last = t.Limit(F(z), z, low, "+-" if low == -oo else "+"), t.Limit(F(z), z, high, "-" if ordered else "+-")
    terms = equal(over(f(z)), A), equal(over(g(z)), B), each(equal(h(z), c * f(z) + d * g(z)))
    LINEARITY.append(axiom(f"linearity of integrals over {where}", *terms, then=equal(over(h(z)), c * A + d * B)))
    pieces = equal(integral(low, c)(f(z)), A), equal(integral(c, high)(f(z)), B)
    ADDITIVITY.append(axiom(f"additivity of integrals over {where}", *pieces, then=equal(over(f(z)), A + B)))
    ends = *ordered, between(low, high, equal(slope, f(z))), equal(first, A), equal(last, B)
    IMPROPER.append(axiom(f"improper integral over {where}", *ends, then=equal(over(f(z)), B - A)))
    primitive, diverges = (*ordered, between(low, high, equal(slope, c * f(z)))), ~converges(over(f(z)))
    names = {f"divergence at the start of {where}": first, f"divergence at the end of {where}": last}
    DIVERGENCE.append([axiom(name, *primitive, equal(end, oo), then=diverges) for name, end in names.items()])

FUNDAMENTAL = axiom(
    "fundamental theorem of calculus", on_segment(equal(slope, f(z)), True), then=equal(finite(f(z)), F(b) - F(a))
)
INTEGRABLE = axiom(
    "a differentiable function is integrable", on_segment(converges(slope), True), then=converges(finite(F(z)))
)
EMPTY = axiom("integral over a point", then=equal(integral(a, a)(f(z)), 0))
REVERSAL = axiom("reversing an integral", equal(integral(b, a)(f(z)), A), then=equal(finite(f(z)), -A))
AFFINE = axiom("affine substitution", equal(unit(f(a + (b - a) * z)), A), then=equal(finite(f(z)), (b - a) * A))
EXPONENTIAL = axiom("exponential substitution", equal(line(f(EXP(z)) * EXP(z)), A), then=equal(half(f(z)), A))
MELLIN = [
    axiom(
        f"differentiating a Mellin transform over {where}",
        *(c < 0, d > 0, between(c, d, equal(over(z**y * f(z)), F(y)), variable=y)),
        then=equal(over(LOG(z) * f(z)), t.At(slope, z, ZERO)),
    )
    for where, over in (("the unit interval", unit), ("the positive reals", half))
]

GAUSSIAN = axiom(
    "Gaussian integral",
    a > 0,
    then=equal(
        line((z - b / (2 * a)) ** n * EXP(b * z - a * z**2)),
        (1 + (-ONE) ** n) / 2 * EXP(b**2 / (4 * a)) * GAMMA((n + 1) / 2) / a ** ((n + 1) / 2),
    ),
)
EULER_GAMMA = axiom(
    "gamma integral",
    *(s / q > 0, b > 0),
    then=equal(half(z ** (s - 1) * EXP(-b * z**q)), GAMMA(s / q) * b ** (-s / q) / ABS(q)),
)
EULER_BETA = axiom("beta integral", s > 0, r > 0, then=equal(unit(z ** (s - 1) * (1 - z) ** (r - 1)), BETA(s, r)))
BETA_PRIME = axiom(
    "beta integral over the positive reals",
    *(s / q > 0, r > s / q, c > 0, d > 0),
    then=equal(
        half(z ** (s - 1) * (c + d * z**q) ** -r), BETA(s / q, r - s / q) * c ** (s / q - r) * d ** (-s / q) / ABS(q)
    ),
)
