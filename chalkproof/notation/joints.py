"""Unknown joint densities over finite ranges.

Each is an unknown positive weight divided by its total. Every positive density is of that form, so nothing has to be
assumed of it, and the sum and product rules are definitions.
"""

from __future__ import annotations

from collections.abc import Collection

from . import tree as t
from .expr import Expr
from .functions import Function
from .laws import only_if
from .scope import fresh, walk


def marginal(node: t.Marginal) -> Expr:
    taken = {place: value for place, value in enumerate(node.values[: len(node.ranges)]) if value is not None}
    inside = (t.Between(value, *node.ranges[place], integer=True) for place, value in taken.items())
    return only_if(t.And(tuple(inside)), _total(node, taken) / _total(node, node.given))


def weight(node: t.Marginal) -> t.Symbol | Function:
    """A table or, where a real number is among its arguments, a smooth function."""
    return node.table if node.table is not None else Function(node.name + "\u0303", None, sign="positive")


def joints(*exprs: Expr) -> list[t.Marginal]:
    """One use of each joint density in them."""
    uses = (node for expr in exprs for node in walk(expr) if isinstance(node, t.Marginal))
    return list({(use.name, use.slots, use.ranges): use for use in uses}.values())


def _total(node: t.Marginal, kept: Collection[int]) -> Expr:
    """The weight, summed over the other slots."""
    arguments: list[Expr] = []
    sums = []
    for place, value in enumerate(node.values):
        if value is None or (place < len(node.ranges) and place not in kept):
            value = fresh(t.Symbol(node.slots[place].name, integer=True), node, *arguments)
            sums.append((value, node.ranges[place]))
        arguments.append(value)
    own = weight(node)
    total: Expr = t.Apply(own, tuple(arguments)) if isinstance(own, Function) else t.Indexed(own, tuple(arguments))
    for index, ends in sums:
        total = t.Reduce(total, index, "sum", *ends)
    return total
