"""Joint densities at a point: a table of weights or, where a real number is involved, a formula for them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

from ..notation import tree as t
from ..notation.expr import Expr, lift
from ..notation.functions import Function
from ..notation.joints import Factorisation, in_full, joints
from ..notation.scope import fresh
from ..notation.shapes import SCALAR, shape
from ..notation.traversal import free_symbols, walk
from .compiler import Compiler, Run
from .values import Value, whole


def model(node: t.Weight) -> Expr:
    """Each real variable is normal, so to integrate it out is to leave it out. Two are tied by a mixture."""
    reals = [place for place, is_real in enumerate(node.integrated) if is_real]
    others = [_scalar(value) for place, value in enumerate(node.values) if value is not None and place not in reals]

    def component(*arguments: Expr) -> Expr:
        factors = [Function(node.name + "\u0303", None, sign="positive")(*arguments)]
        for place in reals:
            if (value := node.values[place]) is not None:
                mean = Function(f"mean{place + 1}_{node.name}", None)(*arguments)
                rows = shape(value)[0]
                parameters = (mean, t.ONE) if rows == t.ONE else (t.Filled(mean, shape(value)), t.Identity(rows))
                factors.append(t.Density(t.Law("Normal", parameters), value))
        return t.Mul(tuple(factors))

    if len(reals) == 1 and not others:
        return component(t.ZERO)
    return component(t.ZERO, *others) + component(t.ONE, *others) if reals[1:] else component(*others)


def _scalar(value: Expr) -> Expr:
    """An array counts by a weighted sum of its entries."""
    if shape(value) == SCALAR:
        return value
    (rows, columns), (i, j) = shape(value), (fresh(t.Symbol(name, integer=True), value) for name in "ij")
    if columns == t.ONE:
        return t.Reduce(i * t.Entry(value, i, t.ONE, (1, 1)), i, "sum", t.ONE, rows)
    return t.Reduce(t.Reduce(i * j**2 * t.Entry(value, i, j, (1, 1)), i, "sum", t.ONE, rows), j, "sum", t.ONE, columns)


def fully_independent(claim: Expr, given: tuple[Expr, ...]) -> tuple[Expr, tuple[Expr, ...]] | None:
    """A factorisation at infinitely many values cannot be solved for. It holds of a product of separate densities."""
    stated = [own for own in given if isinstance(own, t.Named) and isinstance(own.definition, Factorisation)]
    endless = (own for own in stated if any(isinstance(node, t.ForAll) and node.lower is None for node in walk(own)))
    if not (chosen := joints(*endless)):
        return None

    @cache
    def visit(node: Expr) -> Expr:
        if not isinstance(node := node.map(visit), t.Marginal) or in_full(node) not in chosen:
            return node
        places = [place for place in range(len(node.ranges)) if node.values[place] is not None]
        above, below = ([_alone(node, place) for place in own] for own in (places, set(places) & set(node.given)))
        return t.Mul(tuple(above)) / t.Mul((t.ONE, *below))

    rest = (own for own in given if own not in stated or joints(own)[0] not in chosen)
    return visit(claim), tuple(map(visit, rest))


def _alone(joint: t.Marginal, place: int) -> t.Marginal:
    """The density of one variable, with the joint's conditions and parameters."""
    count, name = len(joint.ranges), f"{joint.name}_{joint.slots[place].symbol.name}"
    slots, values = (joint.slots[place], *joint.slots[count:]), (joint.values[place], *joint.values[count:])
    conditions = tuple(at - count + 1 for at in joint.given if at >= count)
    return t.Marginal(name, "", slots, (joint.ranges[place],), values, conditions, None)


def probabilities(
    joint: t.Marginal, cells: list[tuple[int, tuple[Any, ...]]], machine: Compiler
) -> Iterator[tuple[Expr, Value]]:
    """The whole table, for each value of its conditions at which the cells hold a weight."""
    assert joint.table is not None
    count, slot = len(joint.ranges), machine.slot(joint.table)
    ends = [[whole(machine.peek(end, {})) for end in pair] for pair in joint.ranges if pair]
    for rest in dict.fromkeys(indices[count:] for own, indices in cells if own == slot):
        for place in product(*(range(low, high + 1) for low, high in ends)):
            entry = replace(joint, values=tuple(map(lift, (*place, *rest))))
            yield entry, machine.peek(entry, {})


def has_fixed_table(joint: t.Marginal, symbols: list[t.Symbol]) -> bool:
    """Not if a sum or a quantifier moves the end of a range."""
    ends = (end for pair in joint.ranges for end in pair or ())
    return joint.table in symbols and all(symbol in symbols for end in ends for symbol in free_symbols(end))


RULES: dict[type, Callable[[Compiler, Any], Run]] = {t.Weight: lambda machine, node: machine.part(model(node))}
