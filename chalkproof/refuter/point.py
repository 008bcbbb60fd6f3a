"""A value for every symbol and every member of a family, drawn when it is first read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import Any

from flint import arb, fmpq

from ..notation import tree as t
from ..notation.shapes import SCALAR
from .draws import GENERIC, MODERATE, PLAIN, SHARES, Palette, Style, structured
from .machine import Machine
from .matrices import SYMMETRIC, top_left
from .values import ONE, ZERO, Tail, Unsure, Value, compare, dimensions, entries, integer, matrix

Cell = tuple[int, tuple[Any, ...]]  # a symbol's slot, and the indices of a member
Coordinate = tuple[Cell, int]  # one entry of a cell
Rule = Callable[["Point", tuple[Any, ...]], Value | None]


class Point:
    """A ball stands for one particular real number for as long as its cell holds the same object.

    A family is constant beyond the `window` along each of its `clamped` axes. That makes a statement about all
    integers a matter of finitely many cases.
    """

    def __init__(self, machine: Machine, rng: Random, style: Style, sizes: Mapping[int, int]) -> None:
        self.machine, self.rng, self.style, self.sizes = machine, rng, style, dict(sizes)
        self.values: dict[Cell, Value] = {(slot, ()): integer(size) for slot, size in sizes.items()}
        self.hints: Mapping[Cell, Value] = {}  # earlier values, to be cut down to the present sizes
        self.reads: dict[Cell, Value] = {}
        self.kinds: dict[Cell, tuple[str, ...]] = {}
        self.options: dict[Cell, list[Value]] = {}
        self.clamped: Mapping[int, set[int]] = {}
        self.rules: Mapping[int, Rule] = {}
        self.window = (1, 1)
        self.pinned: set[Coordinate] = set()  # entries to change only as a last resort
        self._palettes: dict[int, Palette] = {}
        machine.read = self.read

    def cell(self, slot: int, indices: tuple[Any, ...]) -> Cell:
        if slot in self.clamped:
            axes = self.clamped[slot]
            indices = tuple([self._clamp(at) if axis in axes else at for axis, at in enumerate(indices)])
        if Tail in map(type, indices):
            raise Unsure("a family is read at an index that is not fixed")
        return slot, indices

    def _clamp(self, at: int | Tail) -> int | Tail:
        low, high = self.window[0] - 1, self.window[1] + 1
        if not isinstance(at, Tail):
            return low if at < low else high if at > high else at
        return high if at.direction > 0 and at.start >= high else low if at.direction < 0 and at.start <= low else at

    def read(self, slot: int, indices: tuple[Any, ...]) -> Value:
        if indices and slot in self.rules and (value := self.rules[slot](self, indices)) is not None:
            return value
        return self.stored(slot, indices)

    def stored(self, slot: int, indices: tuple[Any, ...]) -> Value:
        cell = self.cell(slot, indices) if indices else (slot, indices)
        value = self.values.get(cell)
        if value is None:
            value = self.values[cell] = self._recall(cell) if cell in self.hints else self.draw(cell)
        self.reads[cell] = value
        return value

    def symbol(self, cell: Cell) -> t.Symbol:
        return self.machine.symbols[cell[0]]

    def is_whole(self, cell: Cell) -> bool:
        return self.symbol(cell).integer or cell[0] in self.machine.subscripts or cell[0] in self.sizes

    def number(self, slot: int) -> fmpq:
        if slot not in self._palettes:
            self._palettes[slot] = self.style.palette(self.rng)
        return self.rng.choice(self._palettes[slot])

    def loosen(self, slot: int) -> None:
        """Stop keeping a symbol to numbers that will not do."""
        self._palettes[slot] = self.rng.choice((MODERATE, PLAIN, SHARES))

    @contextmanager
    def trying(self, changes: Mapping[Cell, Value]) -> Iterator[None]:
        saved = {cell: self.values[cell] for cell in changes}
        self.values.update(changes)
        try:
            yield
        finally:
            self.values.update(saved)

    def _dimensions(self, symbol: t.Symbol) -> tuple[int, int]:
        if symbol.shape == SCALAR:
            return 1, 1
        return self.machine.size(symbol.shape[0], {}), self.machine.size(symbol.shape[1], {})

    def draw(self, cell: Cell) -> Value:
        """A new value that is of the kind declared, and usually of any kind that the givens have asked for."""
        symbol = self.symbol(cell)
        rows, columns = self._dimensions(symbol)
        self.machine.spend(2 + rows * columns)
        whole = self.is_whole(cell)

        def number() -> fmpq:
            return _signed(symbol.sign, self._integer(cell[0]) if whole else self.number(cell[0]))

        if cell in self.options and self.allows(cell, value := self.rng.choice(self.options[cell])):
            return value
        if cell in self.kinds and self.allows(cell, value := structured(self.kinds[cell], rows, number, self.rng)):
            return value
        return matrix(rows, columns, [number() for _ in range(rows * columns)])

    def _integer(self, slot: int) -> fmpq:
        if self.style is not GENERIC and slot not in self.machine.subscripts and self.rng.random() < 0.5:
            return fmpq(self.number(slot).floor())
        top, reach = self.rng.choice([*self.sizes.values()] or [4]), self.style.reach
        return integer(self.rng.randint(1 - reach, top + reach))

    def _recall(self, cell: Cell) -> Value:
        old, (rows, columns) = self.hints[cell], self._dimensions(self.symbol(cell))
        old_rows, old_columns = dimensions(old)
        if rows > old_rows or columns > old_columns:
            return self.draw(cell)
        return top_left(old, rows, columns)

    def allows(self, cell: Cell, value: Value) -> bool:
        """Whether the value is certainly of the kind that the symbol declares."""
        symbol = self.symbol(cell)
        if dimensions(value) != self._dimensions(symbol):
            return False
        for item in entries(value):
            if type(item) is not fmpq and (symbol.integer or not arb(item).is_finite()):
                return False
            if symbol.integer and item.q != 1 or symbol.sign and not compare(t.SIGN_TESTS[symbol.sign], item, ZERO):
                return False
        return True

    def coordinates(self, cell: Cell) -> list[Coordinate]:
        rows, columns = dimensions(self.values[cell])
        return [(cell, at) for at in range(rows * columns)]

    def at(self, coordinate: Coordinate) -> Value:
        return entries(self.values[coordinate[0]])[coordinate[1]]

    def moved(self, numbers: Mapping[Coordinate, Value], mirror: bool = False) -> dict[Cell, Value]:
        """The cells as they would be with these entries. With `mirror`, a symmetric matrix stays so."""
        items: dict[Cell, list[Value]] = {}
        for (cell, at), number in numbers.items():
            if cell not in items:
                items[cell] = entries(self.values[cell])
            items[cell][at] = number
            if mirror and any(kind in SYMMETRIC for kind in self.kinds.get(cell, ())):
                side = dimensions(self.values[cell])[0]
                items[cell][at % side * side + at // side] = number
        return {cell: matrix(*dimensions(self.values[cell]), numbers) for cell, numbers in items.items()}


def by_symbol(cells: Iterable[Cell]) -> dict[int, list[Cell]]:
    blocks: dict[int, list[Cell]] = {}
    for cell in cells:
        blocks.setdefault(cell[0], []).append(cell)
    return blocks


def _signed(sign: t.Sign | None, number: fmpq) -> fmpq:
    if sign is None:
        return number
    if not number and sign not in ("nonnegative", "nonpositive"):
        number = ONE
    return number if sign == "nonzero" else abs(number) if sign in ("positive", "nonnegative") else -abs(number)
