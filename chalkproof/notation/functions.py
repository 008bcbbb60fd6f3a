"""The table of functions. Supporting a new one is one row here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .expr import Expr, NotationError, lift
from .tree import INFINITY, ONE, PI, TRUE, ZERO, Apply, Piecewise, Property, Relation, Sign


@dataclass(frozen=True)
class Function:
    """A row has either a `meaning` in other functions, or a `slope` and a way to `evaluate`.

    With both, a derivative is first tried without writing it out, which keeps deep networks small.
    With neither it is an unknown smooth function, and a claim is about all such functions of its `sign`.
    """

    name: str
    arity: int | None = 1
    meaning: Callable[..., Expr] | None = None
    slope: Callable[[Expr], Expr] | None = None
    domain: Callable[..., Expr] | None = None  # where it is defined; it is smooth inside
    extends: bool = False  # elsewhere in mathematics it has values outside that domain too
    sign: Sign | None = None
    bounds: Callable[[Expr, Expr], Expr] | None = None  # what holds of an argument and its value
    parity: int = 0  # 1 if even, -1 if odd
    keeps_sign: bool = False  # the value has the sign of the argument
    values: Callable[[], dict[Expr, Expr]] | None = None  # at special points, and its limit at infinity
    addition: Callable[[Expr, Expr], Expr] | None = None  # the value at a sum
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


# The kernel knows the algebra of these four.
EXP: Function = Function("exp", slope=lambda x: EXP(x), sign="positive", evaluate="exp")
LOG = Function("log", slope=lambda x: 1 / x, domain=lambda x: x > 0, evaluate="log")
ABS = Function("Abs", sign="nonnegative", parity=1)
GAMMA: Function = Function(
    "gamma",
    slope=lambda x: GAMMA(x) * DIGAMMA(x),
    domain=lambda x: x > 0,
    extends=True,
    sign="positive",
    evaluate="gamma",
)

DIGAMMA: Function = Function("digamma", domain=lambda x: x > 0, extends=True, evaluate="digamma", latex=r"\psi(#1)")
SQRT = Function("sqrt", meaning=lambda x: x ** (ONE / 2))
SIGN = Function("sign", meaning=lambda x: Piecewise(((ONE, x > 0), (-ONE, x < 0), (ZERO, TRUE))))
MAX = Function("Max", arity=None, meaning=_greatest)
MIN = Function("Min", arity=None, meaning=lambda *xs: -MAX(*(-x for x in xs)))
SINH = Function("sinh", meaning=lambda x: (EXP(x) - EXP(-x)) / 2)
COSH = Function("cosh", meaning=lambda x: (EXP(x) + EXP(-x)) / 2)
TANH: Function = Function(
    "tanh", meaning=lambda x: (EXP(2 * x) - 1) / (EXP(2 * x) + 1), slope=lambda x: 1 - TANH(x) ** 2, keeps_sign=True
)
ATANH = Function("atanh", meaning=lambda x: (LOG(1 + x) - LOG(1 - x)) / 2)
ASINH = Function("asinh", meaning=lambda x: LOG(x + SQRT(x**2 + 1)))
FACTORIAL = Function("factorial", meaning=lambda x: GAMMA(x + 1))
LOGGAMMA = Function("loggamma", meaning=lambda x: LOG(GAMMA(x)))
BETA = Function("beta", arity=2, meaning=lambda a, b: GAMMA(a) * GAMMA(b) / GAMMA(a + b))
BINOMIAL = Function("binomial", arity=2, meaning=_binomial, domain=_counts, extends=True)
SIN: Function = Function(
    "sin",
    slope=lambda x: COS(x),
    bounds=lambda x, y: (y >= -1) & (y <= 1),
    parity=-1,
    values=lambda: {PI / 2: ONE, PI / 3: SQRT(3) / 2, PI / 4: SQRT(2) / 2, PI / 6: ONE / 2},
    addition=lambda a, b: SIN(a) * COS(b) + COS(a) * SIN(b),
    evaluate="sin",
)
COS: Function = Function(
    "cos",
    slope=lambda x: -SIN(x),
    bounds=lambda x, y: (y >= -1) & (y <= 1) & Relation("=", y**2 + SIN(x) ** 2, ONE),
    parity=1,
    values=lambda: {ZERO: ONE, PI / 2: ZERO, PI / 3: ONE / 2, PI / 4: SQRT(2) / 2, PI / 6: SQRT(3) / 2},
    addition=lambda a, b: COS(a) * COS(b) - SIN(a) * SIN(b),
    evaluate="cos",
)
TAN = Function("tan", meaning=lambda x: SIN(x) / COS(x))
ATAN = Function(
    "atan",
    slope=lambda x: 1 / (1 + x**2),
    bounds=lambda x, y: (y > -PI / 2) & (y < PI / 2),
    parity=-1,
    keeps_sign=True,
    values=lambda: {ONE: PI / 4, INFINITY: PI / 2},
    evaluate="atan",
)
ERF = Function(
    "erf",
    slope=lambda x: 2 * EXP(-(x**2)) / SQRT(PI),
    bounds=lambda x, y: (y > -1) & (y < 1),
    parity=-1,
    keeps_sign=True,
    values=lambda: {INFINITY: ONE},
    evaluate="erf",
)
COT = Function("cot", meaning=lambda x: COS(x) / SIN(x))
SEC = Function("sec", meaning=lambda x: 1 / COS(x))
COTH = Function("coth", meaning=lambda x: 1 / TANH(x))
SECH = Function("sech", meaning=lambda x: 1 / COSH(x))
ASIN = Function("asin", meaning=lambda x: 2 * ATAN(x / (1 + SQRT(1 - x**2))))
ACOS = Function("acos", meaning=lambda x: PI / 2 - ASIN(x))
ACOSH = Function("acosh", meaning=lambda x: LOG(x + SQRT(x**2 - 1)))
ERFC = Function("erfc", meaning=lambda x: 1 - ERF(x))

FUNCTIONS = {row.name: row for row in list(globals().values()) if isinstance(row, Function)}
