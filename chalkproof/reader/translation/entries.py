"""Reads a name with subscripts as a part of an array that is about too: x_i of x, or a_{ij} of A."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Protocol

from ...notation import tree as t
from ...notation.expr import Expr
from ...notation.shapes import Shape, shape, subscript
from ..syntax.nodes import Key, Node
from .ranges import Ranges
from .sizes import Learnt, excess, is_scalar
from .state import State


class Symbols(Protocol):
    reader: State
    ranges: Ranges

    def kind(self, key: Key) -> str: ...

    def promote(self, term: Expr, like: Shape, /) -> None: ...


def entry(symbols: Symbols, name: Node) -> Expr | None:
    reader, key, used = symbols.reader, name.key, symbols.reader.setting.usage
    if key in reader.lessons.families or key in used.arrays:
        return None
    declaration = reader.setting.declaration(key)
    vectors = {key._replace(lowered=1, bold=bold) for bold in (False, True)}
    if key.lowered == 2 and vectors & used.keys and reader.choices.depart("columns", key):
        name = replace(name, parts=(*name.parts[:-2], name.parts[-1], name.parts[-2]))  # x_{ij} is in x_j
    for parent, count in _parents(name):
        whole_declared = reader.setting.declaration(parent.key)
        is_declared = whole_declared and whole_declared.kind == ("vector", "matrix")[count - 1]
        is_declared = is_declared and all(index.kind in ("name", "number") for index in name.parts)
        is_local = parent in reader.local
        is_about = is_declared or is_local or parent.key in used.bare
        if not is_about or (declaration and declaration.kind != "scalar"):
            continue
        if key.bold != reader.choices.depart("entry", key, repair=not key.bold):
            return None
        whole = reader.term(parent)
        if is_scalar(whole) and not is_local and parent.text == name.text and not reader.all_scalar:
            symbols.promote(whole, (t.ZERO, t.ONE if count == 1 else t.ZERO))
        sides = [side for side in shape(whole) if side != t.ONE]
        if len(sides) == count:
            indices = tuple(reader.index(index) for index in name.parts[-count:])
            for side, index in zip(sides, indices, strict=True):
                _fit(symbols, key, side, index)
            return subscript(whole, indices)
    return None


def line_of_matrix(symbols: Symbols, name: Node) -> Expr | None:
    """The vector x_i as a row or a column of X, where the text speaks of its rows or columns."""
    reader, topics, capital = symbols.reader, symbols.reader.setting.topics, name.text.upper()
    wholes = (Node("name", capital, bold=bold) for bold in (True, False))
    whole = next((whole for whole in wholes if whole.key in reader.setting.usage.bare), None)
    is_spoken_of = len(name.parts) == 1 and topics & {"rows", "columns"}
    if whole is None or not is_spoken_of or symbols.kind(name.key) != "vector":
        return None
    matrix, index = reader.term(whole), reader.index(name.parts[0])
    if t.ONE in shape(matrix):
        return None
    is_row = "rows" in topics and not ("columns" in topics and reader.choices.depart("lines", name.key))
    across, along = shape(matrix) if is_row else reversed(shape(matrix))
    symbols.ranges.along(across, index, is_entry=True)
    other = replace(reader.fresh_symbol("j", t.ONE), integer=True)
    entry = subscript(matrix, (index, other) if is_row else (other, index))
    reader.hesitate(f"{name.plain} was taken for a {'row' if is_row else 'column'} of {capital}")
    return t.Stack(entry, other, *reader.sizes.range_of(along))


def _fit(symbols: Symbols, key: Key, side: Expr, index: Expr) -> None:
    reader, extent = symbols.reader, symbols.ranges.extent(index)
    if extent and not reader.sizes.is_unknown(side) and excess(extent[1], side) is None:
        reader.lessons.families.add(key)  # x_i runs over something other than the length of x
        raise Learnt
    symbols.ranges.along(side, index, is_entry=True)


@lru_cache(maxsize=1 << 10)
def _parents(name: Node) -> list[tuple[Node, int]]:
    """The names that this could be an entry of, each with the number of indices that would pick it."""
    capital = name.text.capitalize() if len(name.text) == 1 else "\\" + name.text[1:].capitalize()
    return [
        (replace(name, text=text, parts=name.parts[:-count], bold=bold), count)
        for count in range(1, min(name.key.lowered, 2) + 1)
        for text in (name.text, capital)[:count]
        for bold in (name.bold, not name.bold)
    ]
