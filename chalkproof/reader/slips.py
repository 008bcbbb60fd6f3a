"""Looks for one small change that makes a false equation true.

An equation that is to be solved, or that defines something, is false in general too. But it is not one sign or one
factor away from an identity, and a slip is.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, Unsupported
from ..notation.scope import free_symbols
from ..notation.shapes import SCALAR, check, shape
from ..refuter import probe

CHANGES = 250


def is_slip(claim: t.Relation, given: tuple[Expr, ...]) -> bool:
    left, right = ({symbol for symbol in free_symbols(side) if not symbol.slots} for side in (claim.left, claim.right))
    lost = [symbol for symbol in free_symbols(claim) if symbol in left - right and symbol.shape == SCALAR]
    changed = (
        *(replace(claim, right=side) for side in islice(_changes(claim.right, lost), CHANGES)),
        *(replace(claim, left=side) for side in islice(_changes(claim.left, []), CHANGES // 2)),
    )
    return any(_holds(candidate, given) for candidate in changed if candidate.left != candidate.right)


def _holds(claim: Expr, given: tuple[Expr, ...]) -> bool:
    try:
        check(claim)
    except (NotationError, Unsupported):
        return False
    findings = probe(claim, given)
    return findings.points > 0 and findings.counterexample is None


def _changes(term: Expr, lost: Sequence[t.Symbol]) -> Iterator[Expr]:
    """Copies of the term with one change each, from the outside in."""
    yield from _own_changes(term, lost)
    if isinstance(term, t.Named | t.Symbol | t.Statement | t.Indexed | t.Entry):
        return
    parts = [term.body] if isinstance(term, t.Binder | t.Derivative) else term.children
    for part in dict.fromkeys(parts):
        for changed in _changes(part, lost):
            for occurrence in range(term.children.count(part)):
                yield _with_child(term, part, occurrence, changed)


def _with_child(term: Expr, old: Expr, occurrence: int, new: Expr) -> Expr:
    turns = iter(range(len(term.children)))
    return term.map(lambda child: new if child == old and next(turns) == occurrence else child)


def _own_changes(term: Expr, lost: Sequence[t.Symbol]) -> Iterator[Expr]:
    if isinstance(term, t.Statement):
        return
    yield from (-term, 2 * term, term / 2)
    match term:
        case t.Number(value):
            yield from (
                t.Number(other) for other in (value + 1, value - 1, value * value, Fraction(1)) if other != value
            )
        case t.Add(terms):
            yield from (t.Add((*terms[:place], *terms[place + 1 :])) for place in range(len(terms)))
        case t.Mul(factors):
            yield from (t.Mul((*factors[:place], *factors[place + 1 :])) for place in range(len(factors)))
        case t.Div(above, below):
            yield from (t.Div(below, above), above)
        case t.Pow(base, exponent):
            yield from (base, t.Pow(base, exponent + 1), t.Pow(base, exponent - 1))
        case t.Transpose(operand) | t.Inverse(operand):
            yield operand
        case t.Reduce(lower=lower, upper=upper):
            yield from (replace(term, upper=upper + step) for step in (1, -1) if upper != t.INFINITY)
            yield from (replace(term, lower=lower + step) for step in (1, -1))
    if isinstance(term, t.Symbol | t.Indexed | t.Add | t.Named | t.Norm):
        yield term**2 if shape(term) == SCALAR else t.Transpose(term)
    if isinstance(term, t.Symbol):
        yield from (symbol for symbol in lost[:2] if symbol.integer == term.integer)
    if isinstance(term, t.Add | t.Mul | t.Div | t.Symbol):
        yield from (change for symbol in lost[:2] for change in (term * symbol, term / symbol))
