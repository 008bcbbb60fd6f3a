"""Unknown joint densities.

Each is an unknown positive weight divided by its total. Every positive density is of that form, so nothing has to be
assumed of it, and the sum and product rules are definitions.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

from . import tree as t
from .definitions import Definition
from .expr import Expr
from .laws import only_if
from .scope import fresh
from .traversal import walk


@dataclass(frozen=True)
class Factorisation(Definition):
    """Names the statement that some variables of a joint density are independent, perhaps given others."""


def marginal(node: t.Marginal) -> Expr:
    taken = {place: value for place, value in enumerate(node.values[: len(node.ranges)]) if value is not None}
    inside = (t.Between(value, *ends, integer=True) for place, value in taken.items() if (ends := node.ranges[place]))
    return only_if(t.And(tuple(inside)), _total(node, taken) / _total(node, node.given))


def joints(*exprs: Expr) -> list[t.Marginal]:
    """Each joint density in them, at all its own variables."""
    uses = (node for expr in exprs for node in walk(expr) if isinstance(node, t.Marginal))
    return list(dict.fromkeys(map(in_full, uses)))


def in_full(use: t.Marginal) -> t.Marginal:
    conditions = tuple(place for place in use.given if place >= len(use.ranges))
    return replace(use, values=tuple(slot.symbol for slot in use.slots), given=conditions)


def weight(node: t.Marginal, values: tuple[Expr | None, ...]) -> Expr:
    if node.table is not None:
        return t.Indexed(node.table, tuple(value for value in values if value is not None))
    return t.Weight(node.name, values, tuple(ends is None for ends in node.ranges))


def _total(node: t.Marginal, kept: Collection[int]) -> Expr:
    """The weight, summed or integrated over the other slots."""
    values = [value if place in kept or place >= len(node.ranges) else None for place, value in enumerate(node.values)]
    sums: dict[t.Symbol, tuple[Expr, Expr]] = {}
    for place, ends in enumerate(node.ranges):
        if ends and place not in kept:
            values[place] = index = fresh(t.Symbol(node.slots[place].symbol.name, integer=True), node, *sums)
            sums[index] = ends
    total = weight(node, tuple(values))
    for index, ends in sums.items():
        total = t.Reduce(total, index, "sum", *ends)
    return total
