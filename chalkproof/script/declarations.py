"""Declaring symbols."""

from __future__ import annotations

from typing import Any, cast, get_args

from ..notation.expr import Expr, NotationError, lift
from ..notation.shapes import SCALAR, linear
from ..notation.traversal import free_symbols, walk
from ..notation.tree import ONE, Indexed, Sign, Symbol


def symbols(names: str, *, latex: str = "", **kind: bool) -> Any:
    """Real scalars: one symbol for one name, or a tuple for several."""
    made = tuple(Symbol(name, latex=latex, **_kind(kind)) for name in names.replace(",", " ").split())
    if not made or (latex and len(made) > 1):
        raise NotationError("give one name with latex=, or one or more without")
    return made if len(made) > 1 else made[0]


def sizes(names: str, *, latex: str = "") -> Any:
    """Positive integers."""
    return symbols(names, latex=latex, integer=True, positive=True)


def indices(names: str, *, latex: str = "") -> Any:
    """Integers, for sums and subscripts."""
    return symbols(names, latex=latex, integer=True)


def vector(name: str, length: Any, *, first: int = 1, latex: str = "", **kind: bool) -> Symbol:
    """A column whose entries count from `first`."""
    return family(name, length, slots=0, first=first, latex=latex, **kind)


def matrix(
    name: str, rows: Any, columns: Any, *, first: int | tuple[int, int] = 1, latex: str = "", **kind: bool
) -> Symbol:
    """A matrix whose rows and columns count from `first`."""
    return family(name, rows, columns, slots=0, first=first, latex=latex, **kind)


def family(
    name: str, *shape: Any, slots: int = 1, first: int | tuple[int, int] = 1, latex: str = "", **kind: bool
) -> Symbol:
    """A scalar, vector or matrix for every integer index. In `latex`, #1 stands for the index."""
    if len(name.replace(",", " ").split()) != 1 or len(shape) > 2:
        raise NotationError("declare one name at a time, with at most two sizes")
    rows, columns = (*map(_size, shape), ONE, ONE)[:2]
    for side in (rows, columns) if slots else ():
        if any(map(is_index, free_symbols(side))) or any(isinstance(node, Indexed) for node in walk(side)):
            raise NotationError(f"the members of {name} have one size, not {side}: declare each size on its own")
    if isinstance(first, int):
        first = (first, first if len(shape) == 2 else 1)
    return Symbol(name, shape=(rows, columns), slots=slots, first=first, latex=latex, **_kind(kind))


def is_index(symbol: Symbol) -> bool:
    return symbol.integer and not symbol.sign and not symbol.slots and symbol.shape == SCALAR


def sign_of(kind: dict[str, bool]) -> Sign | None:
    """The sign among SymPy's keywords."""
    for word, value in kind.items():
        if word not in ("real", *get_args(Sign)) or (word == "real" and not value):
            raise NotationError(f"{word}={value} cannot be declared: everything is real, and d.assume states the rest")
    signs = [word for word, value in kind.items() if value and word != "real"]
    if len(signs) > 1:
        raise NotationError(f"declare one sign, not {' and '.join(signs)}")
    return cast(Sign, signs[0]) if signs else None


def _kind(kind: dict[str, bool]) -> dict[str, Any]:
    return {"integer": kind.pop("integer", False), "sign": sign_of(kind)} if (kind := dict(kind)) else {}


def _size(value: Any) -> Expr:
    size = lift(value)
    weights = linear(size).values()
    whole = all(symbol.integer for symbol in free_symbols(size)) and all(w.denominator == 1 for w in weights)
    if not whole or not any(weight > 0 for weight in weights):
        raise NotationError(f'{size} cannot be a size: use a positive integer, or declare it with sizes("n")')
    return size
