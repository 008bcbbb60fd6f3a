"""Elementary and special functions.

Source: Olver et al., NIST Handbook of Mathematical Functions, chapters 4, 5 and 7.
"""

from __future__ import annotations

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import ATAN, COS, DIGAMMA, ERF, EXP, GAMMA, SIN, SQRT, TANH, Function
from ..notation.traversal import free_symbols
from ..notation.tree import ONE, PI, ZERO
from .axioms import axiom, equal

x, y = t.Symbol("x"), t.Symbol("y")


def _values(f: Function, *pairs: tuple[Expr, Expr | int]) -> Expr:
    return t.And(tuple(equal(f(point), value) for point, value in pairs))


def _keeps_sign(f: Function) -> Expr:
    return t.And(tuple(t.Implies(t.Relation(op, x, ZERO), t.Relation(op, f(x), ZERO)) for op in ("<", "=", ">")))


TABLE: dict[Function, dict[str, Expr]] = {
    EXP: {"convexity of": (EXP(x) >= 1 + x) & t.Implies(equal(EXP(x), 1 + x), equal(x, 0))},
    TANH: {
        "definition of": equal(TANH(x), (EXP(2 * x) - 1) / (EXP(2 * x) + 1)),
        "derivative of": equal(t.Derivative(TANH(x), x), 1 - TANH(x) ** 2),
        "sign of": _keeps_sign(TANH),
    },
    SIN: {
        "derivative of": equal(t.Derivative(SIN(x), x), COS(x)),
        "parity of": equal(SIN(-x), -SIN(x)),
        "range of": t.Between(SIN(x), -ONE, ONE),
        "special values of": _values(
            SIN, (ZERO, 0), (PI / 6, ONE / 2), (PI / 4, SQRT(2) / 2), (PI / 3, SQRT(3) / 2), (PI / 2, 1)
        ),
        "addition formula for": equal(SIN(x + y), SIN(x) * COS(y) + COS(x) * SIN(y)),
    },
    COS: {
        "derivative of": equal(t.Derivative(COS(x), x), -SIN(x)),
        "parity of": equal(COS(-x), COS(x)),
        "range of": t.Between(COS(x), -ONE, ONE),
        "Pythagorean identity for": equal(COS(x) ** 2 + SIN(x) ** 2, 1),
        "special values of": _values(
            COS, (ZERO, 1), (PI / 6, SQRT(3) / 2), (PI / 4, SQRT(2) / 2), (PI / 3, ONE / 2), (PI / 2, 0)
        ),
        "addition formula for": equal(COS(x + y), COS(x) * COS(y) - SIN(x) * SIN(y)),
    },
    ATAN: {
        "derivative of": equal(t.Derivative(ATAN(x), x), 1 / (1 + x**2)),
        "parity of": equal(ATAN(-x), -ATAN(x)),
        "range of": t.Between(ATAN(x), -PI / 2, PI / 2, (True, True)),
        "sign of": _keeps_sign(ATAN),
        "special values of": _values(ATAN, (ZERO, 0), (ONE, PI / 4)),
    },
    ERF: {
        "derivative of": equal(t.Derivative(ERF(x), x), 2 * EXP(-(x**2)) / SQRT(PI)),
        "parity of": equal(ERF(-x), -ERF(x)),
        "range of": t.Between(ERF(x), -ONE, ONE, (True, True)),
        "sign of": _keeps_sign(ERF),
        "special values of": _values(ERF, (ZERO, 0)),
    },
    GAMMA: {
        "derivative of": equal(t.Derivative(GAMMA(x), x), GAMMA(x) * DIGAMMA(x)),
        "range of": GAMMA(x) > 0,
        "special values of": _values(GAMMA, (ONE / 2, SQRT(PI)), (ONE, 1)),
        "recurrence of": equal(GAMMA(x + 1), x * GAMMA(x)),
    },
    DIGAMMA: {"recurrence of": equal(DIGAMMA(x + 1), DIGAMMA(x) + 1 / x)},
}
ROWS = {
    (kind, f): axiom(f"{kind} {f.name}", *([f.domain(x)] if f.domain and free_symbols(fact) else []), then=fact)
    for f, facts in TABLE.items()
    for kind, fact in facts.items()
}
