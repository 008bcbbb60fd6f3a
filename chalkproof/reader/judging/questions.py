"""What is asked of the verifier and the refuter. Readings repeat one another, so answers are kept."""

from __future__ import annotations

from functools import lru_cache

from ...notation import tree as t
from ...notation.expr import Expr
from ...notation.scope import walk
from ...refuter import hunt, probe
from ...verdict import Status
from ...verifier import judge

verdict_on = lru_cache(maxsize=256)(judge)


def without_equations(given: tuple[Expr, ...]) -> tuple[Expr, ...]:
    return tuple(each for each in given if not _is_dear(each))


def can_be_met(given: tuple[Expr, ...]) -> bool:
    return _has_witness(tuple(filter(_is_dear, given)))


def survives(claim: Expr, given: tuple[Expr, ...]) -> bool:
    """Whether the givens can be met, and a hard search finds no counterexample."""
    if not can_be_met(given):
        return False
    found = hunt(claim, given)
    if found.counterexample or not found.witness:
        return False
    return bool(found.points) or verdict_on(claim, given).status != Status.REFUTED


def _is_dear(given: Expr) -> bool:
    """An equation, or an inequality too long to be a mere bound."""
    if isinstance(given, t.ForAll):
        return _is_dear(given.body)
    return isinstance(given, t.Relation) and (given.op == "=" or length(given) > 12)


def length(term: Expr) -> int:
    return sum(1 for _ in walk(term))


@lru_cache(maxsize=256)
def _has_witness(given: tuple[Expr, ...]) -> bool:
    return probe(t.TRUE, given).witness
