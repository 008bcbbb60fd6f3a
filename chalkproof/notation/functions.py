"""The table of functions: what each one is. What is assumed of it is in `theories/functions.py`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .expr import Expr, NotationError, lift
from .tree import ONE, PI, TRUE, ZERO, Apply, Piecewise, Property, Sign


@dataclass(frozen=True)
class Function:
    """A built-in function has a `meaning` in other functions, or a way to `evaluate` it and axioms in `theories`.

    Any other is smooth, and a claim is about all such functions that have its `slope` and its `sign`.
    """

    name: str
    arity: int | None = 1
    meaning: Callable[..., Expr] | None = None
    stays_whole: bool = False  # a derivative is first tried without its meaning, which keeps deep networks small
    domain: Callable[..., Expr] | None = None  # where it is defined; it is smooth inside
    extends: bool = False  # elsewhere in mathematics it has values outside that domain too
    slope: Callable[[Expr], Expr] | None = None
    sign: Sign | None = None
    evaluate: str = ""  # the method of python-flint's balls
    latex: str = ""  # #1, #2… stand for the arguments

    def __call__(self, *arguments: Any) -> Expr:
        if self.arity not in (None, len(arguments)):
            raise NotationError(f"{self.name} takes {self.arity} arguments, not {len(arguments)}")
        return Apply(self, tuple(map(lift, arguments)))

    @property
    def is_built_in(self) -> bool:
        """A user's own function may be called gamma too."""
        return FUNCTIONS.get(self.name) == self

    @property
    def is_unknown(self) -> bool:
        return not (self.meaning or self.slope or self.evaluate or self.is_built_in)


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

FUNCTIONS = {row.name: row for row in list(globals().values()) if isinstance(row, Function)}
