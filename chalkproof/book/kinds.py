"""What the declarations of symbols and functions assume, as statements to show beside a result."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.joints import joints
from ..notation.meaning import declared
from ..notation.shapes import SCALAR, linear
from ..notation.traversal import base_of, free_symbols, walk
from ..script.definitions import AssumptionEntry
from .uses import own_functions


def kinds(formulas: Iterable[Expr]) -> tuple[Expr, ...]:
    """Signs and integrality, except what the formulas show: an index is an integer, and a size is positive too."""
    whole = t.And(tuple(formulas))
    places = list(_integer_places(whole))
    sizes = {place for place, is_size in places if is_size}
    integers = {term for place, _ in places for term, weight in linear(place).items() if abs(weight) == 1}
    found: list[Expr] = []
    densities = joints(whole)
    for symbol in (symbol for symbol in free_symbols(whole) if all(symbol != own.table for own in densities)):
        found += [t.Integrable(_typical(symbol, symbol.slots), every_power=True)] if symbol.random else []
        if not (symbol in sizes and symbol.sign == "positive"):
            unseen = replace(symbol, integer=symbol.integer and symbol not in integers)
            found += declared(unseen, _typical(symbol, symbol.slots + 2 - symbol.shape.count(t.ONE))).children
    found += (fact for joint in densities for fact in _of_a_density(joint))
    for entry in own_functions([whole]):
        assert isinstance(entry, AssumptionEntry)
        found += (t.ForAll(fact, t.Symbol("t")) for fact in entry.statements())
    return tuple(found)


def _of_a_density(joint: t.Marginal) -> tuple[Expr, Expr]:
    total: Expr = joint
    for slot, ends in reversed(list(zip(joint.slots, joint.ranges, strict=False))):
        line = t.Integral(total, slot.symbol, -t.INFINITY, t.INFINITY)
        total = t.Reduce(total, slot.symbol, "sum", *ends) if ends else line
    return joint > 0, t.Relation("=", total, t.ONE)


def shapes(formulas: Iterable[Expr]) -> tuple[Expr, ...]:
    """The shape of each array, bound ones included, and how its entries are numbered where any are taken."""
    whole = t.And(tuple(formulas))
    nodes = list(walk(whole))
    unseen = {node.form for node in nodes if isinstance(node, t.Moment) and node.kind in ("entropy", "KL")}
    bound = (node.variable for node in nodes if isinstance(node, t.Binder) and node not in unseen)
    numbered = {base_of(node) for node in nodes if isinstance(node, t.Entry)}
    return tuple(
        t.HasShape(_typical(symbol, symbol.slots), symbol.shape, symbol.first if symbol in numbered else (1, 1))
        for symbol in dict.fromkeys((*free_symbols(whole), *bound))
        if symbol.shape != SCALAR
    )


def _integer_places(whole: Expr) -> Iterator[tuple[Expr, bool]]:
    """Each term that stands where only an integer can, and whether it is a size there."""
    for node in walk(whole):
        match node:
            case t.Symbol(shape=sides):
                yield from ((side, True) for side in sides)
            case t.Indexed(_, indices):
                yield from ((index, False) for index in indices)
            case t.Entry(_, row, column):
                yield from ((row, False), (column, False))
            case t.Reduce() | t.Stack() | t.ForAll() if node.lower is not None and node.upper is not None:
                yield from ((node.lower, False), (node.upper, node.lower == t.ONE))
            case t.Marginal(ranges=ranges):
                yield from ((ends[1], ends[0] == t.ONE) for ends in ranges if ends)
            case t.Between(element, integer=True):
                yield element, False


def _typical(symbol: t.Symbol, count: int) -> Expr:
    """A member or an entry of the symbol."""
    return symbol[tuple(t.Symbol(letter, integer=True) for letter in "ijklmnpqrs"[:count])] if count else symbol
