"""Random variables, and what can be said of them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, lift
from . import densities
from .declarations import family
from .entries import listed
from .vocabulary import span

__all__ = [
    "random_variable", "random_family", "Expectation", "Variance", "Covariance", "Probability",
    "independent", "iid", "distributed", "integrable", "almost_surely", "usual_regularity",
]  # fmt: skip

usual_regularity = t.Regularity()


def random_variable(name: str, *shape: Any, **options: Any) -> t.Symbol:
    """A scalar, vector or matrix, with finite moments of every order."""
    return random_family(name, *shape, slots=0, **options)


def random_family(name: str, *shape: Any, **options: Any) -> t.Symbol:
    """One for every integer index."""
    return replace(family(name, *shape, **options), random=True)


def Expectation(value: Any, *under: Any, given: Any = (), **options: Any) -> Expr:
    """Of random variables; or, with a distribution after it, of a formula under that."""
    if _is_under(under, given, options):
        return densities.Expectation(value, *under, **options)
    return t.Expectation(lift(value), _jointly(given))


def Variance(value: Any, *under: Any, given: Any = (), **options: Any) -> Expr:
    """Of a vector, it is the covariance matrix."""
    if _is_under(under, given, options):
        return densities.Variance(value, *under, **options)
    return t.Covariance((lift(value),), _jointly(given))


def Probability(event: Any, *under: Any, given: Any = (), **options: Any) -> Expr:
    if _is_under(under, given, options):
        return densities.Probability(event, *under, **options)
    return t.Probability(lift(event), _jointly(given))


def Covariance(first: Any, second: Any, *under: Any, given: Any = (), **options: Any) -> Expr:
    if _is_under(under, given, options):
        return densities.Covariance(first, second, *under, **options)
    return t.Covariance((lift(first), lift(second)), _jointly(given))


def independent(*groups: Any, given: Any = ()) -> Expr:
    """Mutually independent: `independent(X, [Y, Z])`, or `independent(x[i], (i, 1, m))` of a family's members."""
    if len(groups) == 2 and isinstance(groups[1], tuple):
        return t.IndependentFamily(_members(*groups), _jointly(given))
    if len(groups) < 2 or any(isinstance(group, tuple) for group in groups):
        raise NotationError("write independent(X, Y), independent(X, [Y, Z]) or independent(x[i], (i, 1, m))")
    return t.Independent(tuple(map(_jointly, groups)), _jointly(given))


def iid(member: Any, limits: Any, *, given: Any = ()) -> Expr:
    """Independent and identically distributed."""
    return t.IndependentFamily(_members(member, limits), _jointly(given), identical=True)


def distributed(value: Any, law: Any, *, given: Any = ()) -> Expr:
    """That it has the law, whose parameters may depend on what is given."""
    if not isinstance(law, t.Law):
        raise NotationError("write distributed(X, law), with a law such as Normal(0, 1)")
    return t.Distributed(lift(value), law, _jointly(given))


def integrable(value: Any) -> Expr:
    """That its expectation exists."""
    return t.Integrable(lift(value))


def almost_surely(event: Any) -> Expr:
    """That the event as a whole has probability 1, as in `almost_surely((X > 0) | (Y > 0))`."""
    return t.AlmostSurely(lift(event))


def _is_under(under: tuple[Any, ...], given: Any, options: dict[str, Any]) -> bool:
    if under and listed(given):
        raise NotationError("given= is for random variables, and does not go with a distribution")
    if options and not under:
        raise NotationError(f"{min(options)}= goes with a distribution: to name an expectation, use define")
    return bool(under)


def _jointly(members: Any) -> t.Jointly:
    return t.Jointly(tuple(map(lift, listed(members))))


def _members(member: Any, limits: Any) -> t.Stack:
    return t.Stack(_jointly(member), *span(limits))
