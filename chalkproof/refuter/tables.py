"""A joint density in a counterexample: its probabilities, in place of the weights that were drawn."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from ..notation import tree as t
from ..notation.expr import Expr, lift
from ..notation.scope import free_symbols
from .machine import Machine
from .point import Cell
from .values import Value, whole


def probabilities(joint: t.Marginal, cells: list[Cell], machine: Machine) -> Iterator[tuple[Expr, Value]]:
    """The whole table, for each value of its conditions at which the cells hold a weight."""
    assert joint.table is not None
    count, slot = len(joint.ranges), machine.slot(joint.table)
    ends = [[whole(machine.peek(end, {})) for end in pair] for pair in joint.ranges]
    for rest in dict.fromkeys(indices[count:] for own, indices in cells if own == slot):
        for place in product(*(range(low, high + 1) for low, high in ends)):
            given = tuple(at for at in joint.given if at >= count)
            entry = replace(joint, values=tuple(map(lift, (*place, *rest))), given=given)
            yield entry, machine.peek(entry, {})


def has_fixed_table(joint: t.Marginal, symbols: list[t.Symbol]) -> bool:
    """Not if a sum or a quantifier moves the end of a range."""
    ends = (end for pair in joint.ranges for end in pair)
    return joint.table in symbols and all(symbol in symbols for end in ends for symbol in free_symbols(end))
