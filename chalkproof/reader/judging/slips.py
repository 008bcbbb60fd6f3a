"""Looks for one small change that makes a false equation true.

An equation that is to be solved, or that defines something, is false in general too. But it is not one sign, one
factor or one index away from an identity, and a slip is.

These changes are only evidence, and are never shown. They are coarser than the edits that `book.edits` offers as hints:
they also drop terms and exchange symbols, and they leave a definition's arguments alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from math import isclose
from typing import Any

from ...notation import tree as t
from ...notation.expr import Expr, NotationError, Unsupported
from ...notation.shapes import SCALAR, check, shape
from ...notation.traversal import free_symbols, walk
from ...refuter import EvaluationError, SamplingError, evaluate, hunt, probe, sample

CHANGES = 800  # tried on each side
PROBES = 120  # for the changes that one point does not rule out
HUNTS = 20
SEEDS = 6
Point = dict[t.Symbol, Any]


def is_slip(claim: t.Relation, given: tuple[Expr, ...], may_drop: bool) -> bool:
    """Without `may_drop`, a term or factor that is missing on one side does not count: it may be known to vanish."""
    changes = _Changes(claim, given, may_drop)
    right = _anywhere(claim.right, partial(changes.of, factors=changes.factors))
    return _is_mended(claim, given, right, _anywhere(claim.left, changes.of))


def is_sign_slip(claim: t.Relation, given: tuple[Expr, ...]) -> bool:
    left, right = (_anywhere(side, lambda term: [-term] * _is_value(term)) for side in claim.children)
    return claim.op == "=" and not _new_symbols(claim, given) and _is_mended(claim, given, right, left)


def _is_mended(claim: t.Relation, given: tuple[Expr, ...], rights: Iterator[Expr], lefts: Iterator[Expr]) -> bool:
    """Whether the claim holds with one of these for its right side, or one of those for its left."""
    point, left, right = _point(claim, given)
    candidates = chain(
        (replace(claim, right=side) for side in islice(rights, CHANGES) if _may_equal(side, point, left)),
        (replace(claim, left=side) for side in islice(lefts, CHANGES) if _may_equal(side, point, right)),
    )
    survivors = (
        each for each in islice(filter(_is_a_claim, candidates), PROBES) if not probe(each, given).counterexample
    )
    findings = (hunt(each, given) for each in islice(survivors, HUNTS))
    return any(found.points and not found.counterexample for found in findings)


def _point(claim: t.Relation, given: tuple[Expr, ...]) -> tuple[Point | None, Any, Any]:
    """Values at which the claim is defined, and its two sides there, for ruling out most changes cheaply."""
    if any(isinstance(part, t.Integral) for part in walk(claim)):
        return None, None, None  # its value to full precision costs more than a probe does
    with suppress(SamplingError):
        for seed in range(SEEDS):
            with suppress(EvaluationError):
                point = sample(free_symbols(claim), given, {}, seed)
                return point, evaluate(claim.left, point), evaluate(claim.right, point)
    return None, None, None


def _may_equal(side: Expr, point: Point | None, value: Any) -> bool:
    try:
        return point is None or _agree(evaluate(side, point), value)
    except EvaluationError:
        return False


def _is_a_claim(claim: t.Relation) -> bool:
    try:
        check(claim)
    except (NotationError, Unsupported):
        return False
    return claim.left != claim.right


def _agree(left: Any, right: Any) -> bool:
    if isinstance(left, list) and isinstance(right, list):
        return all(map(_agree, left, right))
    return isinstance(left, float) and isinstance(right, float) and isclose(left, right, rel_tol=1e-7, abs_tol=1e-12)


class _Changes:
    def __init__(self, claim: t.Relation, given: tuple[Expr, ...], may_drop: bool) -> None:
        self.may_drop = may_drop
        left, right = free_symbols(claim.left), free_symbols(claim.right)
        new = _new_symbols(claim, given)
        self.lost_arrays = {symbol for symbol in left if symbol not in right and symbol.shape != SCALAR}  # as in Av = v
        self.only_symbols = bool(new)
        # A symbol that gives way to a new one is a substitution, not a slip; an index is never substituted.
        is_renamed = any(not symbol.integer for symbol in new)
        symbols = (part for part in walk(claim) if isinstance(part, t.Symbol) and part.latex)
        self.symbols = [symbol for symbol in symbols if not is_renamed or symbol in right or symbol.integer]
        scalars = (symbol for symbol in (*left, *right) if symbol.shape == SCALAR and not symbol.slots and symbol.latex)
        self.factors = sorted(dict.fromkeys(scalars), key=lambda symbol: symbol in right)[:4]

    def of(self, term: Expr, factors: Sequence[t.Symbol] = ()) -> Iterator[Expr]:
        """What the term may have been meant to be, perhaps with one of the `factors` that it lost."""
        if isinstance(term, t.Symbol):
            yield from (other for other in self.symbols if other != term and _kind(other) == _kind(term))
        if self.only_symbols or not _is_value(term):
            return
        yield from (-term, 2 * term, term / 2)
        match term:
            case t.Symbol(integer=True):
                yield from (term + 1, term - 1, t.ONE, t.ZERO)
            case t.Number(value):
                yield from (t.Number(other) for other in (value + 1, value - 1, value * value) if other != value)
            case t.Add(parts) | t.Mul(parts) if self.may_drop:
                rests = (
                    (*parts[:place], *parts[place + 1 :])
                    for place, part in enumerate(parts)
                    if not self.lost_arrays.intersection(free_symbols(part))
                )
                yield from (rest[0] if len(rest) == 1 else type(term)(rest) for rest in rests)
            case t.Div(above, below):
                yield from (t.Div(below, above), above)
            case t.Pow(base) | t.Transpose(base) | t.Inverse(base) | t.Apply(_, (base,)):
                yield base
            case t.Indexed(indices=(first, second)):
                yield replace(term, indices=(second, first))
            case t.Grid(((a, b), (c, d))):
                yield from (t.Grid(((d, b), (c, a))), t.Grid(((a, c), (b, d))))
            case t.Entry(row=row, column=column):
                yield replace(term, row=column, column=row)
        if isinstance(term, t.Symbol | t.Indexed | t.Entry | t.Add | t.Named | t.Norm | t.Apply):
            yield from (term**2, 1 - term) if shape(term) == SCALAR else (t.Transpose(term),)
        if isinstance(term, t.Add | t.Mul | t.Div | t.Symbol | t.Named):
            yield from (change for symbol in factors for change in (term * symbol, term / symbol, term + symbol))


def _anywhere(term: Expr, changes: Callable[[Expr], Iterable[Expr]]) -> Iterator[Expr]:
    """Copies of the term with one change each, from the outside in. Definitions and expectations stay whole."""
    yield from changes(term)
    for place, part in enumerate(() if isinstance(term, t.Named | t.Symbol) else term.children):
        if place != 1 or not isinstance(term, t.Binder | t.Derivative):  # not the variable
            yield from (term.with_child(place, changed) for changed in _anywhere(part, changes))


def _new_symbols(claim: t.Relation, given: tuple[Expr, ...]) -> list[t.Symbol]:
    """Those on the right that neither the left side nor a given equation has."""
    equations = (each for each in given if isinstance(each, t.Relation) and each.op == "=")
    known = free_symbols(t.And((claim.left, *equations)))
    return [symbol for symbol in free_symbols(claim.right) if symbol not in known]


def _is_value(term: Expr) -> bool:
    return not (isinstance(term, t.Statement) or (isinstance(term, t.Symbol) and term.slots))


def _kind(symbol: t.Symbol) -> tuple[Any, ...]:
    return symbol.integer, symbol.shape, symbol.slots
