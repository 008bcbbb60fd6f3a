"""Series from k = 0, which converge if their partial sums do.

The standard series are stated by the ratio of their terms, and weighted by k(k - 1)…(k - q + 1), which is what
differentiating them q times gives. Source: Graham, Knuth and Patashnik, Concrete Mathematics, chapters 2 and 5.
"""

from __future__ import annotations

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import BINOMIAL, EXP, MAX, Function
from .axioms import axiom, equal

A, B, b, c, d, s, x = map(t.Symbol, "ABbcdsx")
j, k, n, q = (t.Symbol(name, integer=True, sign="nonnegative") for name in "jknq")
f, g, h = map(Function, "fgh")


def series(term: Expr) -> Expr:
    return t.Reduce(term, k, "sum", t.ZERO, t.INFINITY)


def always(left: Expr, right: Expr) -> Expr:
    return t.ForAll(equal(left, right), k)


def falling(top: Expr) -> Expr:
    return t.Reduce(top - j, j, "product", t.ZERO, q - 1)


LINEARITY = axiom(
    "linearity of series",
    *(equal(series(f(k)), A), equal(series(g(k)), B), always(h(k), c * f(k) + d * g(k))),
    then=equal(series(h(k)), c * A + d * B),
)
SHIFT = axiom("shifting the index of a series", equal(series(f(k)), A), then=equal(series(f(k + 1)), A - f(0)))
EXPONENTIAL = axiom(
    "exponential series",
    always((k + 1) * f(k + 1), x * f(k)),
    then=equal(series(falling(k) * f(k)), f(0) * x**q * EXP(x)),
)
GEOMETRIC = axiom(
    "geometric series",
    *(always(f(k + 1), x * f(k)), x > -1, x < 1),
    then=equal(series(falling(k) * f(k)), f(0) * falling(q) * x**q / (1 - x) ** (q + 1)),
)
BINOMIAL_SERIES = axiom(
    "binomial series",
    *(always((k + 1) * f(k + 1), (k + s) * x * f(k)), x > -1, x < 1),
    then=equal(series(falling(k) * f(k)), f(0) * falling(s + q - 1) * x**q * (1 - x) ** (-s - q)),
)
BINOMIAL_THEOREM = axiom(
    "binomial theorem",
    always(f(k + 1), x * f(k)),
    then=equal(
        t.Reduce(falling(k) * BINOMIAL(n, k) * f(k) * b ** (n - k), k, "sum", t.ZERO, n),
        f(0) * falling(n) * x**q * (x + b) ** MAX(n - q, 0),
    ),
)
