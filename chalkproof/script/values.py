"""A formula as numbers, and as plain SymPy."""

from __future__ import annotations

from collections.abc import Mapping, Sized
from typing import Any

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, lift
from ..notation.shapes import SCALAR, shape
from ..notation.traversal import free_symbols, walk
from .vocabulary import variable


class UndefinedHere(NotationError):
    """A formula has no value at the numbers given."""


def to_sympy(value: Any) -> Any:
    """A formula, or the last conclusion of a result, as plain SymPy."""
    from ..notation.to_sympy import to_sympy as convert

    return convert(lift(getattr(value, "statement", value)))


def evaluate(formula: Any, values: Mapping[Any, Any]) -> Any:
    """The formula's value. Scalars may be given arrays of values, which broadcast; sizes follow from the data."""
    import numpy as np

    expr, point = lift(formula), {variable(symbol): value for symbol, value in values.items()}
    point = _counts(expr, point) | point
    grids = [symbol for symbol in point if not symbol.slots and shape(symbol) == SCALAR and np.ndim(point[symbol])]
    if not grids:
        return value_at(expr, point)

    def cell(*numbers: Any) -> Any:
        try:
            return value_at(expr, point | dict(zip(grids, numbers, strict=True)))
        except UndefinedHere:
            return np.nan  # a gap in a plot

    grid = np.broadcast(*(point[symbol] for symbol in grids))
    cells = [cell(*numbers) for numbers in grid]
    each = max(map(np.shape, cells), default=())
    found = np.array([np.broadcast_to(value, each) for value in cells])
    return found.reshape(grid.shape + found.shape[1:])


def _counts(expr: Expr, point: Mapping[t.Symbol, Any]) -> dict[t.Symbol, int]:
    """The m of a sum of x[i] from 1 to m is the length of the list given for x, if all such lists agree."""
    lengths: dict[t.Symbol, set[int]] = {}
    shaping = {size for symbol in point for size in free_symbols(symbol)}
    for node in walk(expr):
        if isinstance(node, t.Reduce | t.Stack) and node.lower == t.ONE and isinstance(node.upper, t.Symbol):
            for member in walk(node.body):
                if isinstance(member, t.Indexed) and member.indices[0] == node.variable and node.upper not in shaping:
                    given = point.get(member.base)
                    if isinstance(given, Sized) and not isinstance(given, Mapping):
                        lengths.setdefault(node.upper, set()).add(len(given))
    return {size: min(found) for size, found in lengths.items() if len(found) == 1}


def value_at(expr: Expr, point: Mapping[t.Symbol, Any]) -> Any:
    from .. import refuter

    try:
        found = refuter.evaluate(expr.value if isinstance(expr, t.Named) else expr, point)
    except refuter.EvaluationError as error:
        if str(error).endswith("has no value"):
            raise NotationError(f"{error}: add it to the values given") from None
        raise (UndefinedHere if "is undefined" in str(error) else NotationError)(str(error)) from None
    return in_numpy(expr, found)


def in_numpy(expr: Expr, found: Any) -> Any:
    """A scalar as a number, a vector as a 1-D array, and a matrix as a 2-D one, even where a size is 1."""
    import numpy as np

    if isinstance(found, bool):
        return found
    value = np.asarray(found, dtype=float)
    if all(symbol.integer for symbol in free_symbols(expr)) and free_symbols(expr) and (value % 1 == 0).all():
        value = value.astype(int)  # labels and indices
    sides = shape(expr)
    if sides == SCALAR:
        return value.item()
    return value.ravel() if t.ONE in sides else value


def brief(value: Any) -> str:
    """A number or nested lists of them, to six digits."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(brief, value))}]"
    return f"{value:.6g}" if isinstance(value, float) else str(value)
