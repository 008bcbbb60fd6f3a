"""What is asked of the verifier and the refuter. Readings repeat one another, so answers are kept."""

from __future__ import annotations

from ...memo import memoised
from ...notation import tree as t
from ...notation.expr import Expr
from ...notation.traversal import walk
from ...refuter import hunt, probe
from ...verdict import Status, Verdict
from ...verifier import as_written, judge, read


@memoised
def verdict_on(claim: Expr, given: tuple[Expr, ...]) -> Verdict:
    """Most readings are false, so no proof is sought until the claim has held at some point, or survived a look."""
    if isinstance(reading := read(claim, given), Verdict):
        return reading
    claim, facts = reading.claim, reading.given
    found = probe(claim, facts)
    if point := found.counterexample or (None if found.points else hunt(claim, facts, brief=True).counterexample):
        return as_written(Verdict(Status.REFUTED, f"false at {point}", point), reading, given)
    return as_written(judge(claim, facts), reading, given)


def cheap_givens(given: tuple[Expr, ...]) -> tuple[Expr, ...]:
    """The bounds and properties, unless they clash."""
    cheap = tuple(each for each in given if not _is_dear(each))
    return cheap if can_be_met(cheap) else ()


@memoised
def can_be_met(given: tuple[Expr, ...]) -> bool:
    return not given or probe(t.TRUE, given).witness


@memoised
def survives(claim: Expr, given: tuple[Expr, ...]) -> bool:
    """Whether the givens can be met, and a hard search finds no counterexample."""
    if not can_be_met(given) or isinstance(reading := read(claim, given), Verdict):
        return False
    found = hunt(reading.claim, reading.given)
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
