"""Putting arguments in the place of symbols: what has to fit."""

from __future__ import annotations

from collections.abc import Mapping, Set
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, Unsupported, lift
from ..notation.scope import substitute
from ..notation.shapes import SCALAR, ShapeError, describe, linear, shape, size, subscript
from ..notation.traversal import base_of, free_symbols, walk
from .domains import fits, guarded
from .vocabulary import column, row, variable


def subs(expr: Any, values: Mapping[Any, Any]) -> Expr:
    """The formula with symbols replaced, all at once. Sizes follow the arguments."""
    return replaced(lift(expr), fitted(values))


def fitted(values: Mapping[Any, Any]) -> dict[t.Symbol, Expr]:
    """The substitution, with the sizes that it implies. Raises unless every shape then fits."""
    if not isinstance(values, Mapping):
        raise NotationError("write a substitution as a dictionary, such as {x: 1}")
    pairs = {variable(symbol): lift(value) for symbol, value in values.items()}
    pairs = {symbol: _zero_like(symbol) if value == t.ZERO else value for symbol, value in pairs.items()}
    shapes = {symbol: _member_shape(symbol, value) for symbol, value in pairs.items()}
    for symbol, dimensions in shapes.items():
        for side, length in zip(symbol.shape, dimensions, strict=True):
            if isinstance(side, t.Symbol):
                pairs.setdefault(side, length)
    for symbol, dimensions in shapes.items():
        rows, columns = (size(substitute(side, pairs)) for side in symbol.shape)
        if (rows, columns) != dimensions:
            raise ShapeError(f"{symbol.name} is {describe((rows, columns))} here, not {describe(dimensions)}")
    return {symbol: value for symbol, value in pairs.items() if symbol != value}


def replaced(expr: Expr, values: Mapping[t.Symbol, Expr]) -> Expr:
    """The formula at these values, printing as what it now means."""
    expr = guarded(expr, [symbol for symbol in values if not fits(symbol, values[symbol])])
    held = free_symbols(t.And(tuple(values.values())))
    renamed = (symbol for node in walk(expr) if (symbol := variable_of(node)) is not None and symbol in held)
    return _renumbered(substitute(unfolded(expr, {*values, *renamed}), values))


def variable_of(node: Expr) -> t.Symbol | None:
    """What the node binds, or differentiates by."""
    return base_of(node.variable) if isinstance(node, t.Binder | t.Derivative) else None


def unfolded(node: Expr, changing: Set[t.Symbol]) -> Expr:
    """A definition is written out if its name would hide the change: J(θ) would not show that X is now Y."""
    if isinstance(node, t.Named):
        hidden = set(free_symbols(node.definition.body)) - set(node.definition.parameters)
        if hidden & changing:
            return unfolded(node.value, changing)
    return node if changing.isdisjoint(walk(node)) else node.map(lambda part: unfolded(part, changing))


@lru_cache(maxsize=1 << 12)
def _renumbered(node: Expr) -> Expr:
    """The first entry of θ₀ … θₙ is u₁, once u stands for θ."""
    if isinstance(node, t.Named) and node.definition in (row, column) and _renumbered(node.value) != node.value:
        return _renumbered(node.value)
    if isinstance(node := node.map(_renumbered), t.Entry):
        with suppress(ShapeError, Unsupported):
            own = subscript(node.matrix, (node.row, node.column))
            assert isinstance(own, t.Entry)
            axes = zip((node.row, node.column), node.first, own.first, strict=True)
            down, across = (index if old == new else size(index + (new - old)) for index, old, new in axes)
            return t.Entry(node.matrix, down, across, own.first)
    return node


@lru_cache(maxsize=1 << 12)
def nonempty(expr: Expr) -> tuple[Expr, ...]:
    """A vector of k - 1 entries takes k ≥ 2 for granted. Saying so keeps it with the conclusion."""
    found = []
    for side in dict.fromkeys(side for node in walk(expr) if isinstance(node, t.Symbol) for side in node.shape):
        weights = linear(side)
        if min(weights.values(), default=0) < 0 or any(own.sign != "positive" for own in free_symbols(side)):
            offset = weights.get(t.ONE, 0)
            found.append(size(side - offset) >= 1 - offset)
    return tuple(found)


def _zero_like(symbol: t.Symbol) -> Expr:
    return t.ZERO if symbol.shape == SCALAR else t.Filled(t.ZERO, symbol.shape)


def _member_shape(symbol: t.Symbol, value: Expr) -> tuple[Expr, Expr]:
    if not symbol.slots:
        return shape(value)
    if not isinstance(value, t.Symbol) or value.slots != symbol.slots:
        raise NotationError(f"{symbol.name} is a family: only a family with as many indices can stand for it")
    return size(value.shape[0]), size(value.shape[1])
