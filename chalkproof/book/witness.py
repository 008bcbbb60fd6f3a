"""Recomputing an erratum's line at a point that the author chose."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, lift
from ..notation.meaning import declared
from ..script.entries import listed
from ..script.values import UndefinedHere, brief, value_at
from ..script.vocabulary import variable
from ..verdict import Counterexample


def witness(claim: Expr, given: tuple[Expr, ...], values: Mapping[Any, Any]) -> Counterexample:
    """The point, and how the claim fails there. Raises if it does not, or if the point breaks an assumption."""
    point = {variable(symbol): _number(value) for symbol, value in values.items()}
    place = ", ".join(f"{symbol} = {brief(value)}" for symbol, value in values.items())
    for symbol, value in point.items():
        for entry in _entries(value) if symbol.sign or symbol.integer else ():
            if not value_at(declared(symbol, t.Symbol("")), {t.Symbol(""): entry}):
                raise NotationError(f"{symbol} is declared {symbol.sign or 'an integer'}")
    for assumption in given:
        if not value_at(assumption, point):
            raise NotationError(f"{assumption} does not hold at {place}")
    shown = tuple(pair for symbol, value in values.items() for pair in _members(variable(symbol), value))
    try:
        if value_at(claim, point):
            raise NotationError(f"the line holds at {place}")
    except UndefinedHere:
        return Counterexample(shown, note="the line is undefined there")
    if not isinstance(claim, t.Relation):
        return Counterexample(shown, note="the line is false there")
    return Counterexample(shown, brief(value_at(claim.left, point)), brief(value_at(claim.right, point)))


def _members(symbol: t.Symbol, value: Any, indices: tuple[int, ...] = ()) -> Iterator[tuple[Expr, Expr]]:
    """The symbol, or each member of a family, with its value as notation."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if len(indices) < symbol.slots:
        for at, member in value.items() if isinstance(value, Mapping) else enumerate(value, 1):
            yield from _members(symbol, member, (*indices, *listed(at)))
        return
    rows = tuple(tuple(map(lift, listed(row))) for row in listed(value))
    rows = (sum(rows, ()),) if symbol.shape[0] == t.ONE else rows
    name = t.Indexed(symbol, tuple(map(lift, indices))) if indices else symbol
    yield name, t.Grid(rows) if len(rows) > 1 or len(rows[0]) > 1 else rows[0][0]


def _number(value: Any) -> Any:
    """Decimals are exact, as in a line. A formula such as log(2) is rounded."""
    if isinstance(value, float):
        value = lift(value)
    if isinstance(value, list | tuple):
        return list(map(_number, value))
    if isinstance(value, t.Number):
        return value.value
    return value_at(value, {}) if isinstance(value, Expr) else value


def _entries(value: Any) -> list[Any]:
    parts = value.values() if isinstance(value, Mapping) else value.tolist() if hasattr(value, "tolist") else value
    return [entry for part in parts for entry in _entries(part)] if hasattr(parts, "__iter__") else [parts]
