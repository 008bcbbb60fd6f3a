"""Decides whether each undefined name is a scalar, a vector, a matrix, a member of a family or an entry."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from ...notation import tree as t
from ...notation.expr import Expr
from ...notation.scope import free_symbols
from ...notation.shapes import SCALAR, Shape, shape, size, subscript
from ..limits import Unreadable
from ..syntax.nodes import Key, Node, plain_name
from ..text.vocabulary import INDEX_LETTERS
from .choices import ALL_SCALAR
from .sizes import Learnt, excess, is_scalar

if TYPE_CHECKING:
    from .translator import Translator

REMOTE = 20  # chains after which a declaration that does not fit may have been forgotten


class Symbols:
    def __init__(self, reader: Translator) -> None:
        self.reader, self.setting, self.sizes = reader, reader.setting, reader.sizes
        self.made: dict[Key, t.Symbol] = {}
        self.guessed: dict[t.Symbol, Key] = {}  # those whose shape was not declared in full
        self.hidden: dict[t.Symbol, frozenset[str]] = {}  # those that stand for a formula, with the letters in it

    def value(self, name: Node) -> Expr:
        has_twin = not name.bold and name.key._replace(bold=True) in self.setting.usage.keys
        if has_twin and self.reader.choices.depart("bold", name.key):
            return self.reader.term(replace(name, bold=True))
        if (entry := self.entry(name)) is not None:
            return entry
        if (line := self.line_of_matrix(name)) is not None:
            return line
        symbol = self.symbol(name.key)
        indices = [self.reader.index(index) for index in name.parts]
        for slot, index in enumerate(indices):
            self.reader.ranges.along(self.sizes.unknown(f"count({symbol.name}{slot or ''})"), index)
        if len(indices) == 1 and (listing := self.setting.knowledge.listings.nearest(name.key, self.setting.chain)):
            self.reader.ranges.listed[f"count({symbol.name})"] = listing.sides
        labels = sorted(letter for letter in name.letters - {name.text} if f"{{{letter}}}" in name.text)
        indices += self.reader.ranges.varying(labels, name)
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
        if not side.letters <= self.reader.lessons.dimensions:
            self.reader.lessons.dimensions |= side.letters
            raise Learnt
        with self.reader.unbound():
            length = self.reader.term(side)
        if not is_scalar(length):
            raise Unreadable(f"{side.plain} cannot be a size")
        return size(length)

    def kind(self, key: Key) -> str:
        depart = self.reader.choices.depart
        if declaration := self.setting.declaration(key):
            if declaration.kind == "vector" and depart("row", key, repair=True):
                return "row"
            if declaration.distance(self.setting.chain) > REMOTE and depart("forgotten", key, repair=True):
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

    def entry(self, name: Node) -> Expr | None:
        """x_i as an entry of the vector x, or a_{ij} of the matrix A, if that is about too."""
        key, used = name.key, self.setting.usage
        if key in self.reader.lessons.families or key in used.arrays:
            return None
        declaration = self.setting.declaration(key)
        vectors = {key._replace(lowered=1, bold=bold) for bold in (False, True)}
        if key.lowered == 2 and vectors & used.keys and self.reader.choices.depart("columns", key):
            name = replace(name, parts=(*name.parts[:-2], name.parts[-1], name.parts[-2]))  # x_{ij} is in x_j
        for parent, count in _parents(name):
            whole_declared = self.setting.declaration(parent.key)
            is_declared = whole_declared and whole_declared.kind == ("vector", "matrix")[count - 1]
            is_declared = is_declared and all(index.kind in ("name", "number") for index in name.parts)
            is_about = is_declared or parent.key in used.bare or parent in self.reader.local
            if not is_about or (declaration and declaration.kind != "scalar"):
                continue
            is_local = parent in self.reader.local
            if key.bold != self.reader.choices.depart("entry", key, repair=not key.bold):
                return None
            whole = self.reader.term(parent)
            if is_scalar(whole) and not is_local and parent.text == name.text and not self.reader.all_scalar:
                self.promote(whole, (t.ZERO, t.ONE if count == 1 else t.ZERO))
            sides = [side for side in shape(whole) if side != t.ONE]
            if len(sides) == count:
                indices = tuple(self.reader.index(index) for index in name.parts[-count:])
                for side, index in zip(sides, indices, strict=True):
                    self.fit_entry(key, side, index)
                return subscript(whole, indices)
        return None

    def line_of_matrix(self, name: Node) -> Expr | None:
        """The vector x_i as a row or a column of X, where the text speaks of its rows or columns."""
        topics, capital = self.setting.topics, name.text.upper()
        wholes = (Node("name", capital, bold=bold) for bold in (True, False))
        whole = next((whole for whole in wholes if whole.key in self.setting.usage.bare), None)
        if len(name.parts) != 1 or whole is None or not topics & {"rows", "columns"} or self.kind(name.key) != "vector":
            return None
        matrix, index = self.reader.term(whole), self.reader.index(name.parts[0])
        if t.ONE in shape(matrix):
            return None
        is_row = "rows" in topics and not ("columns" in topics and self.reader.choices.depart("lines", name.key))
        across, along = shape(matrix) if is_row else reversed(shape(matrix))
        self.reader.ranges.along(across, index, is_entry=True)
        other = replace(self.reader.fresh_symbol("j", t.ONE), integer=True)
        entry = subscript(matrix, (index, other) if is_row else (other, index))
        self.reader.hesitate(f"{name.plain} was taken for a {'row' if is_row else 'column'} of {capital}")
        return t.Stack(entry, other, *self.sizes.range_of(along))

    def fit_entry(self, key: Key, side: Expr, index: Expr) -> None:
        extent = self.reader.ranges.extent(index)
        if extent and not self.sizes.is_unknown(side) and excess(extent[1], side) is None:
            self.reader.lessons.families.add(key)  # x_i runs over something other than the length of x
            raise Learnt
        self.reader.ranges.along(side, index, is_entry=True)

    def phrase(self, node: Node, depends_on: Iterable[str] = ()) -> Expr:
        """Something like p(y | x), of which only this is known: it has one value for each value of its indices."""
        letters = [part.text for part in node.walk() if part.is_letter and part.text in node.letters]
        ranges = self.reader.ranges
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


def _renamed(node: Node, letters: dict[str, str]) -> Node:
    if node.is_letter and node.text in letters:
        return Node("number", letters[node.text])
    return replace(node, parts=tuple(_renamed(part, letters) for part in node.parts))
