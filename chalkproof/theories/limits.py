"""Limits as x falls to 0. Every other limit is one of these: x → ∞ is 1/x → 0, and z → a from below is a - x.

Source: Rudin, Principles of Mathematical Analysis, chapters 3 to 5 and 8.
"""

from __future__ import annotations

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import ABS, ATAN, ERF, EXP, LOG, Function
from .axioms import axiom, converges, equal

a, b, p = map(t.Symbol, "abp")
x, delta = t.Symbol("x", sign="positive"), t.Symbol("delta", sign="positive")
i, n = t.Symbol("i", integer=True), t.Symbol("n", integer=True)
f, g, u, v = map(Function, "fguv")
term, oo, df, dg = Function("f", arity=2), t.INFINITY, t.Derivative(f(x), x), t.Derivative(g(x), x)


def falls(body: Expr, value: Expr | int) -> Expr:
    return equal(t.Limit(body, x, t.ZERO, "+"), value)


def grows(body: Expr, value: Expr | int) -> Expr:
    return equal(t.Limit(body, x, oo), value)


def near(statement: Expr) -> Expr:
    return t.ForAll(t.Implies(x < delta, statement), x)


F, F_0, F_OO, G, G_0, G_OO = (falls(own(x), to) for own, c in ((f, a), (g, b)) for to in (c, t.ZERO, oo))
STAYS_POSITIVE = ~t.ForAll(~near(f(x) > 0), delta)  # for some delta

CONSTANT = axiom("limit of a constant", then=falls(a, a))
SUM = axiom("sum rule for limits", F, G, then=falls(f(x) + g(x), a + b))
SUM_ONE_INFINITE = axiom("sum of an infinite and a finite limit", F_OO, G, then=falls(f(x) + g(x), oo))
SUM_INFINITE = axiom("sum of infinite limits", F_OO, G_OO, then=falls(f(x) + g(x), oo))
PRODUCT = axiom("product rule for limits", F, G, then=falls(f(x) * g(x), a * b))
PRODUCT_ONE_INFINITE = axiom("product of an infinite and a positive limit", F_OO, G, b > 0, then=falls(f(x) * g(x), oo))
PRODUCT_INFINITE = axiom("product of infinite limits", F_OO, G_OO, then=falls(f(x) * g(x), oo))
POWER = axiom("power rule for limits", F, p > 0, then=falls(ABS(f(x)) ** p, ABS(a) ** p))
CONTINUITY = axiom(
    "a differentiable function is continuous", F, converges(t.Derivative(g(a), a)), then=falls(g(f(x)), g(a))
)
SQUEEZE = axiom("squeeze theorem", F_0, t.ForAll(t.Between(g(x), -b, b), x), then=falls(f(x) * g(x), 0))

SIGN = axiom("a positive limit is approached through positive values", F, a > 0, then=STAYS_POSITIVE)
SIGN_INFINITE = axiom("an infinite limit is approached through positive values", F_OO, then=STAYS_POSITIVE)
SIGN_BY_SLOPE = axiom("a function that rises from 0 is positive", F_0, near(df > 0), then=STAYS_POSITIVE)

_total, _terms = t.Reduce(term(i, x), i, "sum", t.ONE, n), lambda to: t.ForAll(falls(term(i, x), to), i, t.ONE, n)
FINITE_SUM = axiom("limit of a finite sum", _terms(g(i)), then=falls(_total, t.Reduce(g(i), i, "sum", t.ONE, n)))
FINITE_SUM_INFINITE = axiom("infinite limit of a finite sum", _terms(oo), n > 0, then=falls(_total, oo))

# Each of these is stated for a finite limit, and then for an infinite one.
LOCALITY, AT_INFINITY, AT_ZERO, HOPITAL_ZERO, HOPITAL_INFINITE = [], [], [], [], []
_ratios = near(equal(f(x), u(x) * g(x)) & equal(df, v(x) * dg)), near(t.Relation("!=", dg, t.ZERO))
for c, kind in ((b, "a finite limit"), (oo, "an infinite limit")):
    U, V, G_C, COMPOSED = (falls(own, c) for own in (u(x), v(x), g(x), g(f(x))))
    LOCALITY.append(axiom(f"{kind} depends only on nearby values", near(equal(u(x), v(x))), V, then=U))
    AT_INFINITY.append(axiom(f"composition with {kind} at infinity", F_OO, grows(g(x), c), then=COMPOSED))
    AT_ZERO.append(axiom(f"composition with {kind} at 0", F_0, near(f(x) > 0), G_C, then=COMPOSED))
    HOPITAL_ZERO.append(axiom(f"L'Hôpital's rule for 0/0, with {kind}", F_0, G_0, *_ratios, V, then=U))
    HOPITAL_INFINITE.append(axiom(f"L'Hôpital's rule for ∞/∞, with {kind}", G_OO, *_ratios, V, then=U))

POWER_AT_ZERO = axiom("limit of a power at 0", p > 0, then=falls(x**p, 0))
POWER_AT_INFINITY = axiom("limit of a power at infinity", p > 0, then=grows(x**p, oo))
GEOMETRIC = axiom("geometric decay", a >= 0, a < 1, then=grows(a**x, 0))
EXP_GROWTH = axiom("limit of exp at infinity", then=grows(EXP(x), oo))
EXP_DECAY = axiom("limit of exp at minus infinity", then=grows(EXP(-x), 0))
LOG_AT_ZERO = axiom("limit of log at 0", then=falls(LOG(x), -oo))
ASYMPTOTES = {
    ATAN: axiom("limit of atan at infinity", then=grows(ATAN(x), t.PI / 2)),
    ERF: axiom("limit of erf at infinity", then=grows(ERF(x), 1)),
}
