"""What authors often take for granted. A step that holds under one of these is not called wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, product
from typing import Any

from ...notation import tree as t
from ...notation.expr import Expr
from ...notation.functions import ABS, LOG, SQRT
from ...notation.scope import substitute
from ...notation.shapes import SCALAR, shape
from ...notation.text import text
from ...notation.traversal import base_of, free_symbols, walk
from ..syntax.chains import Side
from ..translation.readings import Reading

SIZE_LETTERS = frozenset("nmdkNMDKT")
Excuse = tuple[str, Expr, tuple[Expr, ...]]  # what is taken for granted, the claim, and the further givens


def excuses(reading: Reading, unit: Fraction) -> Iterator[Excuse]:
    """`unit` is the `rounding` of the step."""
    claim = reading.claim
    symbols = free_symbols(claim)
    if unit and claim.op == "=":
        size = ABS if shape(claim.left) == SCALAR else t.Norm
        allowance = unit * (1 if size is ABS else 3) + (size(claim.left) + size(claim.right)) / 200
        yield "its numbers are rounded", size(claim.left - claim.right) <= allowance, ()
    for base in (2, 10) if any(map(_is_log, walk(claim))) else ():
        yield f"log is to base {base}", _in_base(claim, base), ()
    scalars = [symbol for symbol in symbols if symbol.shape == SCALAR and not symbol.integer]
    stated = {symbol for given in reading.given for symbol in free_symbols(given)}
    signed = {symbol for given in reading.given if _is_bound(given) for symbol in free_symbols(given)}
    unsigned = [symbol for symbol in scalars if symbol not in signed]
    if unsigned and any(isinstance(part, t.Pow | t.Apply | t.Piecewise | t.Div) for part in walk(claim)):
        yield "its symbols are positive", claim, tuple(_of_members(symbol, lambda x: x > 0) for symbol in unsigned)
    if any(isinstance(part, t.Apply) and part.function in (SQRT, ABS) for part in walk(claim)):
        small = tuple(_of_members(symbol, lambda x: (x > 0) & (x < 1)) for symbol in scalars)
        yield "its symbols lie between 0 and 1", claim, small
    if counts := [symbol for symbol in scalars if symbol.latex in SIZE_LETTERS and not symbol.slots]:
        whole = tuple(t.Between(symbol, t.ONE, t.INFINITY, integer=True) for symbol in counts)
        yield f"{text(counts[0])} is a positive integer", claim, whole
    for unequal in distinct_indices(claim):
        first, second = unequal.left, unequal.right
        yield text(unequal), claim, (unequal,)
        yield f"{text(first)} = {text(second)}", claim, (t.Relation("=", first, second),)
    for unknown, letter in product(symbols, symbols):
        if unknown.integer and not unknown.latex and letter.latex in SIZE_LETTERS and letter.shape == SCALAR:
            yield f"{text(letter)} is {unknown.name}", substitute(claim, {letter: unknown}), ()
    for symbol in scalars[:6]:
        if symbol not in stated and (symbol.name == "y" or "labels" in reading.topics):
            for values in ((t.ZERO, t.ONE), (-t.ONE, t.ONE)):
                words = f"{text(symbol)} is {text(values[0])} or 1"
                yield words, claim, (_of_members(symbol, lambda x, values=values: t.OneOf(x, values)),)
    for total in _totals(claim, stated):
        for value in (t.ONE, t.ZERO) if "centring" in reading.topics else (t.ONE,):
            yield f"{text(total)} = {text(value)}", claim, (t.Relation("=", total, value),)
    for given in (*_in_range(claim), *_rows_of_weights(claim)):
        yield text(given), claim, (given,)
    yield from _of_matrices(reading, [symbol for symbol in symbols if symbol.shape != SCALAR])


def distinct_indices(claim: Expr) -> tuple[t.Relation, ...]:
    return tuple(t.Relation("!=", *pair) for pair in list(combinations(_indices(claim), 2))[:3])


def _indices(claim: Expr) -> list[t.Symbol]:
    return [symbol for symbol in free_symbols(claim) if symbol.integer and not (symbol.sign or symbol.slots)]


def _in_range(claim: Expr) -> list[t.Between]:
    """That a free index is one of those that a sum runs over."""
    sums = (part for part in walk(claim) if isinstance(part, t.Reduce) and part.upper != t.INFINITY)
    givens = (t.Between(index, each.lower, each.upper, integer=True) for each in sums for index in _indices(claim))
    return [given for given in dict.fromkeys(givens) if {*free_symbols(given)} <= {*free_symbols(claim)}][:3]


def _is_log(term: Expr) -> bool:
    return isinstance(term, t.Apply) and term.function is LOG


def _in_base(term: Expr, base: int) -> Expr:
    changed = term.map(lambda part: _in_base(part, base)) if term.children else term
    return changed / LOG(base) if _is_log(term) else changed


def _is_bound(given: Expr) -> bool:
    return isinstance(given, t.Between | t.OneOf) or (isinstance(given, t.Relation) and t.ZERO in given.children)


def _of_members(symbol: t.Symbol, statement: Callable[..., Expr]) -> Expr:
    indices = tuple(t.Symbol(f"i{slot}'", integer=True) for slot in range(symbol.slots))
    result: Expr = statement(t.Indexed(symbol, indices) if indices else symbol)
    for index in indices:
        result = t.ForAll(result, index)
    return result


def _totals(claim: Expr, stated: set[t.Symbol]) -> list[Expr]:
    """The sum of each scalar family that the claim sums over, as of weights, probabilities or centred data."""
    totals: dict[Any, Expr] = {}
    free = set(free_symbols(claim))
    for part in walk(claim):
        if isinstance(part, t.Add) and all(isinstance(term, t.Indexed) for term in part.terms):
            if (
                len({base_of(term) for term in part.terms}) == 1
                and shape(part) == SCALAR
                and set(free_symbols(part)) <= free
            ):
                totals.setdefault(base_of(part.terms[0]), part)
        elif isinstance(part, t.Reduce) and part.kind == "sum":
            for member in walk(part.body):
                if isinstance(member, t.Indexed | t.Entry) and shape(member) == SCALAR:
                    total = t.Reduce(member, part.variable, "sum", part.lower, part.upper)
                    if part.variable in free_symbols(member) and set(free_symbols(total)) <= free:
                        totals.setdefault(base_of(member), total)
    return [total for symbol, total in totals.items() if symbol not in stated or symbol.name[0] in "pqw"][:3]


def _rows_of_weights(claim: Expr) -> Iterator[Expr]:
    """That a family with two indices sums to one over the second, as memberships and transitions do."""
    for part in walk(claim):
        if isinstance(part, t.Reduce) and isinstance(inner := part.body, t.Reduce):
            for member in walk(inner.body):
                is_weight = isinstance(member, t.Indexed) and member.indices == (part.variable, inner.variable)
                if is_weight and shape(member) == SCALAR:
                    total = t.Reduce(member, inner.variable, "sum", inner.lower, inner.upper)
                    yield t.ForAll(t.Relation("=", total, t.ONE), part.variable, part.lower, part.upper)


def _of_matrices(reading: Reading, arrays: list[t.Symbol]) -> Iterator[Excuse]:
    square = [symbol for symbol in arrays if symbol.shape[0] == symbol.shape[1]]
    is_usual = any(symbol.name.startswith(("Sigma", "Lambda", "Omega")) for symbol in square)
    if square and (is_usual or "symmetry" in reading.topics):
        givens = tuple(_of_members(symbol, lambda x: t.Property("symmetric", x)) for symbol in square)
        yield "its square matrices are symmetric", reading.claim, givens
    for symbol in arrays[:4] if "orthogonality" in reading.topics else ():
        identity = t.ONE if symbol.shape[1] == t.ONE else t.Identity(symbol.shape[1])
        given = _of_members(symbol, lambda x, identity=identity: t.Relation("=", t.Transpose(x) * x, identity))
        yield f"{text(symbol)} has orthonormal columns", reading.claim, (given,)


def rounding(left: Side, right: Side) -> Fraction:
    """One unit in the last decimal place of the result, or 0 if the step has no decimals."""
    before, after = (
        max((len(token.text.partition(".")[2]) for token in side.tokens if token.kind == "NUMBER"), default=0)
        for side in (left, right)
    )
    return Fraction(1, 10 ** (after or before)) if before or after else Fraction(0)
