"""Decides whether each undefined name is a scalar, a vector or a matrix, and whether it is one of a family."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from ...notation import tree as t
from ...notation.expr import Expr
from ...notation.shapes import SCALAR, Shape, size
from ...notation.traversal import free_symbols
from ..limits import Unreadable
from ..syntax.nodes import Key, Node, plain_name
from ..text.vocabulary import INDEX_LETTERS
from . import entries
from .choices import ALL_SCALAR
from .ranges import Ranges
from .sizes import Learnt, can_be_size
from .state import State


class Symbols:
    def __init__(self, reader: State, ranges: Ranges) -> None:
        self.ranges = ranges
        self.reader, self.setting, self.sizes = reader, reader.setting, reader.sizes
        self.made: dict[Key, t.Symbol] = {}
        self.guessed: dict[t.Symbol, Key] = {}  # those whose shape was not declared in full
        self.hidden: dict[t.Symbol, frozenset[str]] = {}  # those that stand for a formula, with the letters in it

    def value(self, name: Node) -> Expr:
        has_twin = not name.bold and name.key._replace(bold=True) in self.setting.usage.keys
        if has_twin and self.reader.choices.depart("bold", name.key):
            return self.reader.term(replace(name, bold=True))
        for read in (entries.entry, entries.line_of_matrix) if name.parts else ():
            if (part := read(self, name)) is not None:
                return part
        symbol = self.symbol(name.key)
        indices = [self.reader.index(index) for index in name.parts]
        for slot, index in enumerate(indices):
            self.ranges.along(self.sizes.unknown(f"count({symbol.name}{slot or ''})"), index)
        if len(indices) == 1 and (listing := self.setting.knowledge.listings.nearest(name.key, self.setting.chain)):
            self.ranges.listed[f"count({symbol.name})"] = listing.sides
        labels = sorted(letter for letter in name.letters - {name.text} if f"{{{letter}}}" in name.text)
        indices += self.ranges.varying(labels, name)
        if set(labels) & self.setting.usage.variables:
            self.reader.doubt(f"{symbol.name} may depend on the variable in its subscript")
        return t.Indexed(_family(symbol, len(indices)), tuple(indices)) if indices else symbol

    def symbol(self, key: Key) -> t.Symbol:
        if key not in self.made:
            self.made[key] = t.Symbol(plain_name(key.text))  # for a size that is declared in terms of itself
            used, is_letter = self.setting.around, key == Key(key.text)
            section = self.setting.section
            is_last = key.text in used.indices and key.text in section.sizes - section.bound
            is_size = is_letter and (is_last or key.text in used.sizes or key.text in self.reader.lessons.dimensions)
            rows, columns = SCALAR if is_size else self.shape(key)
            self.made[key] = t.Symbol(
                plain_name(key.text),
                integer=is_size or (key.text in used.indices if is_letter else key in used.member_indices),
                sign="positive" if is_size else None,
                shape=(rows, columns),
                first=(self.sizes.start(rows), self.sizes.start(columns)),
                latex=key.template(),
            )
            declaration = self.setting.declaration(key)
            if not is_size and not (declaration and (declaration.sides or declaration.kind == "scalar")):
                self.guessed[self.made[key]] = key
        return self.made[key]

    def shape(self, key: Key) -> Shape:
        kind, declaration = self.kind(key), self.setting.declaration(key)
        if kind == "scalar":
            return SCALAR
        name = plain_name(key.text) + "_" * (key.raised + key.lowered)
        if declaration and declaration.kind != kind and kind != "row":
            declaration = None
        if declaration and declaration.sides:
            sides = [self.dimension(side) for side in declaration.sides]
        elif kind == "matrix":
            sides = [self.sizes.unknown(f"{side}({name})") for side in ("rows", "columns")]
        else:
            sides = [self.sizes.unknown(f"length({name})")]
        rows, columns = (*sides, t.ONE)[:2]
        if declaration and declaration.sides and (rows, columns) == SCALAR:
            return SCALAR
        return self.sizes.array(columns, rows) if kind == "row" else self.sizes.array(rows, columns)

    def dimension(self, side: Node) -> Expr:
        new = side.letters - self.reader.lessons.dimensions
        self.reader.lessons.dimensions |= new
        if any(letter == "I" or Key(letter) in self.made for letter in new):  # it was read as something else
            raise Learnt
        with self.reader.unbound():
            length = self.reader.term(side)
        if not can_be_size(length):
            raise Unreadable(f"{side.plain} cannot be a size")
        return size(length)

    def kind(self, key: Key) -> str:
        depart = self.reader.choices.depart
        if declaration := self.setting.declaration(key):
            if declaration.kind == "vector" and depart("row", key, repair=True):
                return "row"
            if self.reader.forgets(declaration, key):
                return self.guessed_kind(key)
            return "scalar" if self.reader.all_scalar else declaration.kind
        return self.guessed_kind(key)

    def guessed_kind(self, key: Key) -> str:
        depart, name = self.reader.choices.depart, plain_name(key.text)
        if not self.looks_like_array(key):
            if key in self.reader.lessons.kinds:
                return "scalar" if self.reader.all_scalar else self.reader.lessons.kinds[key]
            return "vector" if depart("array", key, repair=True) else "scalar"
        is_evident = key.bold or key in self.setting.usage.arrays
        declared = (self.setting.declaration(other) for other in self.setting.usage.keys)
        if key.is_capital or not any(found and found.kind != "scalar" for found in declared):
            self.reader.choices.offered[ALL_SCALAR] = None
        if self.reader.all_scalar or depart("scalar", key, repair=True, excuse=f"{name} is a scalar" * is_evident):
            return "scalar"
        if key.is_capital == depart("other kind", key, repair=True):
            return "row" if depart("row", key, repair=True) else "vector"
        return "matrix"

    def looks_like_array(self, key: Key) -> bool:
        used, section = self.setting.around, self.setting.section
        if key.bold or key in used.arrays:
            return True
        if key in used.scalars or key.text in section.sizes or key.text in used.indices:
            return False
        if key.is_capital:
            is_plain = not key.lowered and not self.setting.meaning(Node("name", key.text))
            return key in section.arrays or (
                "matrices" in self.setting.topics and is_plain and key not in section.scalars
            )
        before = (first for first, second in used.neighbours if second == key and first.is_capital)
        return key.text not in INDEX_LETTERS and any(
            self.looks_like_array(first) or self.is_matrix(first) for first in sorted(before)
        )

    def is_matrix(self, key: Key) -> bool:
        declaration = self.setting.declaration(key)
        return declaration is not None and declaration.kind == "matrix"

    def promote(self, term: Expr, wanted: Shape) -> None:
        """Learn that a symbol which was taken for a scalar has the shape of what it is added to."""
        for symbol in self._last_factors(term):
            key = self.guessed.get(replace(symbol, slots=0))
            is_open = key and not symbol.integer and key not in self.setting.around.scalars
            if key and is_open and key not in self.reader.lessons.kinds and not self.looks_like_array(key):
                kind = "vector" if wanted[1] == t.ONE else "row" if wanted[0] == t.ONE else "matrix"
                self.reader.lessons.kinds[key] = kind
                raise Learnt

    def _last_factors(self, term: Expr) -> Iterator[t.Symbol]:
        match term:
            case (t.Symbol() as symbol) | t.Indexed(symbol):
                yield symbol
            case t.Neg(inner) | t.Div(inner) | t.Named(value=inner) | t.Mul((*_, inner)) | t.Add((inner, *_)):
                yield from self._last_factors(inner)

    def phrase(self, node: Node, depends_on: Iterable[str] = ()) -> Expr:
        """Something like p(y | x), of which only this is known: it has one value for each value of its indices."""
        letters = [part.text for part in node.walk() if part.is_letter and part.text in node.letters]
        ranges = self.ranges
        free = INDEX_LETTERS & self.setting.around.indices
        slots = [letter for letter in dict.fromkeys(letters) if letter in free or ranges.is_bound(letter)]
        template = str(_renamed(node, {letter: f"#{number}" for number, letter in enumerate(slots, 1)}))
        indices = [self.reader.index(Node("name", letter)) for letter in slots]
        indices += ranges.varying(sorted(set(depends_on) - set(slots)), node)
        name = plain_name(re.sub(r"#\d", "·", template))
        symbol = t.Symbol(name, slots=len(indices), latex=template)
        self.hidden[symbol] = (node.letters | set(depends_on)) - set(slots)
        return t.Indexed(symbol, tuple(indices)) if indices else symbol

    def hides(self, term: Expr, letters: Iterable[str]) -> str:
        """The name of a symbol in the term that depends on one of the letters without showing how."""
        wanted = set(letters)
        return next((symbol.name for symbol in free_symbols(term) if self.hidden.get(symbol, set()) & wanted), "")


@lru_cache(maxsize=1 << 10)
def _family(member: t.Symbol, slots: int) -> t.Symbol:
    return replace(member, slots=slots)


def _renamed(node: Node, letters: dict[str, str]) -> Node:
    if node.is_letter and node.text in letters:
        return Node("number", letters[node.text])
    return replace(node, parts=tuple(_renamed(part, letters) for part in node.parts))
