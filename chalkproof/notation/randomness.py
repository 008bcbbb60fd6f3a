"""Which expressions involve chance."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from . import tree as t
from .expr import Expr, NotationError
from .traversal import free_symbols


@lru_cache(maxsize=1 << 16)
def has_chance(expr: Expr) -> bool:
    """Whether it has a random variable, an expectation or the like anywhere in it."""
    own = expr.random if isinstance(expr, t.Symbol) else isinstance(expr, t.Stochastic)
    return own or any(map(has_chance, expr.children))


@lru_cache(maxsize=1 << 16)
def is_random(expr: Expr) -> bool:
    """Whether its value, or its truth, may change with the outcome."""
    match expr:
        case t.Symbol():
            return expr.random
        case t.Named(value=value):
            return is_random(value)
        case t.Expectation(given=given) | t.Covariance(given=given) | t.Probability(given=given):
            return any(map(is_random, variables(given)))
    return not isinstance(expr, t.Stochastic) and any(map(is_random, expr.children))


def keep_constant(expr: Expr, values: Mapping[t.Symbol, Expr]) -> None:
    """Refuse a random value for a constant in it. E[cX] is cE[X], so the expectation would capture one for c."""
    for symbol in (own for own in free_symbols(expr) if own in values and is_random(values[own]) and not own.random):
        raise NotationError(
            f"{symbol.name} is a constant in {expr}, so the random {values[symbol]} cannot stand for it"
        )


def events(given: t.Jointly) -> tuple[Expr, ...]:
    return tuple(member for member in given.members if _is_statement(member))


def variables(given: t.Jointly) -> tuple[Expr, ...]:
    return tuple(member for member in given.members if not _is_statement(member))


def _is_statement(expr: Expr) -> bool:
    return _is_statement(expr.value) if isinstance(expr, t.Named) else isinstance(expr, t.Statement)
