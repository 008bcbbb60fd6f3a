"""The table of functions: what each one is. What is assumed of it is in `theories/functions.py`."""

from __future__ import annotations

from .expr import Expr
from .tree import FUNCTIONS as FUNCTIONS
from .tree import ONE, PI, TRUE, ZERO, Piecewise, Property
from .tree import Function as Function


def _greatest(first: Expr, *rest: Expr) -> Expr:
    if not rest:
        return first
    other = MAX(*rest) if rest[1:] else rest[0]
    return (first + other + ABS(other - first)) / 2


def _binomial(n: Expr, k: Expr) -> Expr:
    return Piecewise(((FACTORIAL(n) / (FACTORIAL(k) * FACTORIAL(n - k)), (k >= 0) & (k <= n)), (ZERO, TRUE)))


def _counts(n: Expr, k: Expr) -> Expr:
    return Property("integer", n) & Property("integer", k) & (n >= 0)


# The core knows the algebra of these three.
EXP = Function("exp", evaluate="exp")
LOG = Function("log", domain=lambda x: x > 0, evaluate="log")
ABS = Function("Abs")

GAMMA = Function("gamma", domain=lambda x: x > 0, extends=True, evaluate="gamma")
DIGAMMA = Function("digamma", domain=lambda x: x > 0, extends=True, evaluate="digamma", latex=r"\psi(#1)")
SQRT = Function("sqrt", meaning=lambda x: x ** (ONE / 2))
SIGN = Function("sign", meaning=lambda x: Piecewise(((ONE, x > 0), (-ONE, x < 0), (ZERO, TRUE))))
MAX = Function("Max", arity=None, meaning=_greatest)
MIN = Function("Min", arity=None, meaning=lambda *xs: -MAX(*(-x for x in xs)))
SINH = Function("sinh", meaning=lambda x: (EXP(x) - EXP(-x)) / 2)
COSH = Function("cosh", meaning=lambda x: (EXP(x) + EXP(-x)) / 2)
TANH = Function("tanh", meaning=lambda x: (EXP(2 * x) - 1) / (EXP(2 * x) + 1), stays_whole=True)
ATANH = Function("atanh", meaning=lambda x: (LOG(1 + x) - LOG(1 - x)) / 2)
ASINH = Function("asinh", meaning=lambda x: LOG(x + SQRT(x**2 + 1)))
FACTORIAL = Function("factorial", meaning=lambda x: GAMMA(x + 1))
LOGGAMMA = Function("loggamma", meaning=lambda x: LOG(GAMMA(x)))
BETA = Function("beta", arity=2, meaning=lambda a, b: GAMMA(a) * GAMMA(b) / GAMMA(a + b))
BINOMIAL = Function("binomial", arity=2, meaning=_binomial, domain=_counts, extends=True)
SIN = Function("sin", evaluate="sin")
COS = Function("cos", evaluate="cos")
TAN = Function("tan", meaning=lambda x: SIN(x) / COS(x))
ATAN = Function("atan", evaluate="atan")
ERF = Function("erf", evaluate="erf")
COT = Function("cot", meaning=lambda x: COS(x) / SIN(x))
SEC = Function("sec", meaning=lambda x: 1 / COS(x))
COTH = Function("coth", meaning=lambda x: 1 / TANH(x))
SECH = Function("sech", meaning=lambda x: 1 / COSH(x))
ASIN = Function("asin", meaning=lambda x: 2 * ATAN(x / (1 + SQRT(1 - x**2))))
ACOS = Function("acos", meaning=lambda x: PI / 2 - ASIN(x))
ACOSH = Function("acosh", meaning=lambda x: LOG(x + SQRT(x**2 - 1)))
ERFC = Function("erfc", meaning=lambda x: 1 - ERF(x))

FUNCTIONS.update({row.name: row for row in list(globals().values()) if isinstance(row, Function)})
