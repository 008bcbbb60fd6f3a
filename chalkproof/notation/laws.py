"""The table of named laws. Supporting a new one is one row here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, reduce

from . import tree as t
from .expr import Expr
from .functions import ABS, BETA, BINOMIAL, EXP, FACTORIAL, GAMMA, SQRT
from .scope import fresh, substitute
from .shapes import SCALAR, is_whole, shape
from .traversal import base_of, conjuncts, free_symbols
from .tree import INFINITY, ONE, PI, ZERO


@dataclass(frozen=True)
class Row:
    """Each part is a function of the parameters, and `formula` of an outcome before them."""

    formula: Callable[..., Expr]
    valid: Callable[..., Expr]
    ends: Callable[..., tuple[Expr, Expr]] = lambda *_: (-INFINITY, INFINITY)
    discrete: bool = False
    open: bool = False  # the ends are no outcomes
    may_vanish: bool = False  # between the ends, for some parameters


def _normal(x: Expr, mean: Expr, variance: Expr, *_: Expr) -> Expr:
    if shape(mean) == SCALAR:
        return EXP(-((x - mean) ** 2) / (2 * variance)) / SQRT(2 * PI * variance)
    scale = (2 * PI) ** (shape(mean)[0] / 2) * SQRT(t.Determinant(variance))
    return EXP(-((x - mean).T * variance.I * (x - mean)) / 2) / scale


def _is_spread(variance: Expr) -> Expr:
    return variance > 0 if shape(variance) == SCALAR else t.Property("positive_definite", variance)


def _share(k: Expr, shares: Expr) -> Expr:
    return t.Entry(shares, k, ONE, (1, 1))


def _are_shares(shares: Expr) -> Expr:
    k, last = fresh(t.Symbol("k", integer=True), shares), shape(shares)[0]
    total = t.Reduce(_share(k, shares), k, "sum", ONE, last)
    return t.ForAll(_share(k, shares) >= 0, k, ONE, last) & t.Relation("=", total, ONE)


LAWS = {
    "Normal": Row(_normal, lambda *parameters: _is_spread(parameters[-1])),
    "Bernoulli": Row(
        lambda k, p: p**k * (1 - p) ** (1 - k),
        lambda p: (p >= 0) & (p <= 1),
        lambda p: (ZERO, ONE),
        discrete=True,
        may_vanish=True,
    ),
    "Binomial": Row(
        lambda k, n, p: BINOMIAL(n, k) * p**k * (1 - p) ** (n - k),
        lambda n, p: t.And((t.Property("integer", n), n >= 0, p >= 0, p <= 1)),
        lambda n, p: (ZERO, n),
        discrete=True,
        may_vanish=True,
    ),
    "Categorical": Row(_share, _are_shares, lambda shares: (ONE, shape(shares)[0]), discrete=True, may_vanish=True),
    "Poisson": Row(
        lambda k, rate: rate**k * EXP(-rate) / FACTORIAL(k),
        lambda rate: rate > 0,
        lambda rate: (ZERO, INFINITY),
        discrete=True,
    ),
    "Geometric": Row(
        lambda k, p: (1 - p) ** (k - 1) * p,
        lambda p: (p > 0) & (p <= 1),
        lambda p: (ONE, INFINITY),
        discrete=True,
        may_vanish=True,
    ),
    "Uniform": Row(lambda x, a, b: 1 / (b - a), lambda a, b: a < b, lambda a, b: (a, b)),
    "Exponential": Row(lambda x, rate: rate * EXP(-rate * x), lambda rate: rate > 0, lambda rate: (ZERO, INFINITY)),
    "Laplace": Row(lambda x, mean, scale: EXP(-ABS(x - mean) / scale) / (2 * scale), lambda mean, scale: scale > 0),
    "Gamma": Row(
        lambda x, a, rate: rate**a * x ** (a - 1) * EXP(-rate * x) / GAMMA(a),
        lambda a, rate: (a > 0) & (rate > 0),
        lambda a, rate: (ZERO, INFINITY),
        open=True,
    ),
    "Beta": Row(
        lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / BETA(a, b),
        lambda a, b: (a > 0) & (b > 0),
        lambda a, b: (ZERO, ONE),
        open=True,
    ),
}


def valid(law: t.Law) -> Expr:
    return LAWS[law.name].valid(*law.parameters)


def ends(law: t.Law) -> tuple[Expr, Expr]:
    return LAWS[law.name].ends(*law.parameters)


def is_discrete(law: t.Law) -> bool:
    return LAWS[law.name].discrete


def support(law: t.Law, value: Expr) -> Expr:
    if ends(law) == (-INFINITY, INFINITY):
        return t.TRUE
    if is_discrete(law) and isinstance(value, t.Number) and not is_whole(value):
        return t.FALSE
    return t.Between(value, *ends(law), (LAWS[law.name].open,) * 2, is_discrete(law))


def formula(law: t.Law, value: Expr) -> Expr:
    """The density inside the support."""
    return LAWS[law.name].formula(value, *law.parameters)


def density(law: t.Law, value: Expr) -> Expr:
    inside, where = formula(law, value), support(law, value)
    return only_if(valid(law), inside if where == t.TRUE else t.Piecewise(((inside, where), (ZERO, t.TRUE))))


@lru_cache(maxsize=1 << 12)
def by_covariance(slope: t.Derivative) -> Expr | None:
    """The entries of a matrix vary independently, so a covariance has to be valid only at the point itself.

    Its value there becomes a third parameter of the law, which the derivative does not move.
    """
    moving = base_of(slope.variable)
    if moving is None or t.ONE in moving.shape:
        return None
    start = fresh(moving, slope)

    @cache
    def visit(node: Expr) -> Expr:
        match node:
            case t.Law("Normal", (mean, covariance)) if moving in free_symbols(covariance):
                return t.Law("Normal", (mean, covariance, substitute(covariance, {moving: start})))
            case t.Binder(_, variable) if variable == moving:
                return node
        return node.map(visit) if moving in free_symbols(node) else node

    body = visit(slope.body)
    return None if body == slope.body else t.At(t.Derivative(body, slope.variable), start, moving)


def only_if(needs: Expr, value: Expr) -> Expr:
    """The value, with each of the needs as a side condition of its own."""
    return reduce(lambda inner, need: t.Piecewise(((inner, need),)), reversed(conjuncts(needs)), value)
