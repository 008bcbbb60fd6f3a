"""The range of each index, whether the document writes it or not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ...notation import tree as t
from ...notation.expr import Expr
from ...notation.shapes import is_infinite, linear
from ...notation.traversal import free_symbols, walk
from ..syntax.nodes import Node
from .sizes import Range, can_be_size
from .state import State

OUTCOME = t.Symbol("outcome", integer=True, latex=r"\omega")


class Ranges:
    """An index with no written range runs along whatever it indexes, and so does a free one."""

    def __init__(self, reader: State) -> None:
        self.reader, self.sizes = reader, reader.sizes
        self.written: dict[Expr, Range | None] = {}  # for each index that a sum binds here
        self.stands_for: dict[Expr, Expr] = {}  # the index of a definition, and that of its use
        self.unwritten: dict[t.Symbol, None] = {}
        self.listed: dict[str, tuple[Node, ...]] = {}  # the ends of a list such as x_1, …, x_n, by the name of its size
        self.implied: dict[Range, None] = {}  # pairs that must be in order for the formula to make sense

    def is_bound(self, letter: str) -> bool:
        index = self.reader.local.get(Node("name", letter))
        return index in self.written or index in self.stands_for

    @contextmanager
    def running(self, indices: dict[Expr, Range | None]) -> Iterator[None]:
        outer, self.written = self.written, self.written | indices
        try:
            yield
        finally:
            self.written = outer

    def varying(self, letters: Iterable[str], node: Node) -> list[Expr]:
        """The extra indices of a symbol that rests on these letters, or that is random."""
        bound = [self.reader.local[Node("name", letter)] for letter in letters if self.is_bound(letter)]
        is_random = any(part.kind == "name" and part.key in self.reader.random for part in node.walk())
        return bound + [OUTCOME] * is_random

    def extent(self, index: Expr) -> Range | None:
        """The written range of an index, if it is finite and does not move with another."""
        found = self.written.get(self._actual(index))
        if not found or is_infinite(found[1]) or not can_be_size(found[1]):
            return None
        return None if set(free_symbols(found[1])) & set(self.written) else found

    def count(self, index: t.Symbol) -> Expr:
        self.unwritten[index] = None
        return self.sizes.unknown(f"range({index.name})")

    def along(self, side: Expr, index: Expr, is_entry: bool = False) -> None:
        index = self._actual(index)
        if extent := self.extent(index):
            self.sizes.offer(side, *extent)
        elif isinstance(index, t.Symbol) and not self.written.get(index) and index.sign is None:
            self.sizes.equate(side, self.count(index))
        elif is_entry and isinstance(index, t.Number):
            self.sizes.offer(side, index, index if index.value > 1 else t.ONE + t.ONE)
            self.imply(index, self.sizes.range_of(side)[1])

    def imply(self, smaller: Expr, larger: Expr) -> None:
        if not {*free_symbols(smaller), *free_symbols(larger)} & {*self.written, *self.stands_for}:
            self.implied[smaller, larger] = None

    def settle(self) -> None:
        self.sizes.settle()
        setting = self.reader.setting
        for index in list(self.unwritten):
            count, letter = self.count(index), index.latex or index.name
            listed = (ends for name, ends in self.listed.items() if self.sizes.unknown(name) == count)
            ends = setting.around.ranges.get(letter) or next(listed, None) or setting.section.ranges.get(letter)
            if not (ends and self.sizes.is_unknown(count) and ends[0].kind == "number" and ends[1].is_letter):
                continue
            if ends[1].key in setting.around.keys and ends[1].text != r"\infty":
                self.sizes.offer(count, self.reader.term(ends[0]), self.reader.dimension(ends[1]))
        self.sizes.settle()

    def of_free_indices(self, claim: Expr) -> Iterator[Expr]:
        present = free_symbols(claim)
        for index in list(self.unwritten):
            count = self.count(index)
            if index in present and set(free_symbols(count)) <= set(present):
                yield t.Between(index, *self.sizes.range_of(count), integer=True)

    def implied_of(self, claim: Expr) -> Iterator[Expr]:
        for smaller, larger in self.implied:
            gap = linear(larger - smaller)
            grows = all(weight > 0 and getattr(part, "sign", None) for part, weight in gap.items() if part != t.ONE)
            is_evident = (grows and sum(gap.values()) >= 0) or set(gap) <= {t.ONE}
            is_about = set(free_symbols(larger - smaller)) <= set(free_symbols(claim))
            if is_about and not (is_evident or is_infinite(larger) or {t.INFINITY} & set(walk(smaller))):
                yield t.Relation("<=", smaller, larger)
        for integral in (part for part in walk(claim) if isinstance(part, t.Integral)):
            width = integral.upper - integral.lower
            if width in walk(integral.body) and set(free_symbols(width)) <= set(free_symbols(claim)):
                yield t.Relation("!=", integral.lower, integral.upper)  # as in a mean over an interval

    def _actual(self, index: Expr) -> Expr:
        while index in self.stands_for:
            index = self.stands_for[index]
        return index
