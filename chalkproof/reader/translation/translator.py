"""Syntax into notation, under one set of choices."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from ...notation import tree as t
from ...notation.expr import Expr, Unsupported
from ...notation.functions import ABS, BINOMIAL, EXP, FACTORIAL, SQRT
from ...notation.shapes import ShapeError, shape, subscript
from ..limits import Unreadable
from ..syntax.nodes import DOTS, INVERSE, TRANSPOSES, TWO, Node, is_index, is_round, is_shape
from ..syntax.usage import derivative_parts
from . import binders, derivatives, products
from .parts import Reader
from .sizes import is_column, is_scalar


@lru_cache(maxsize=1 << 14)
def _shared(term: Expr) -> Expr:
    """One object for equal terms, which makes comparing the passes over a step cheap."""
    return term


class Translator(Reader):
    def statement(self, node: Node) -> Expr:
        if node.kind != "relation":
            raise Unreadable(f"{node} is not a condition")
        pairs = zip(node.text.split(), pairwise(node.parts), strict=True)
        parts = tuple(self.relation(relation, left, right) for relation, (left, right) in pairs)
        return parts[0] if len(parts) == 1 else t.And(parts)

    def relation(self, relation: str, left: Node, right: Node) -> Expr:
        if relation == "in" and right.kind == "bracket":
            element, values = self.term(left), tuple(map(self.term, right.parts[0].entries))
            if right.text == r"\{\}":
                return t.OneOf(element, values)
            if len(values) == 2 and len(right.text) == 2:
                return t.Between(element, *values, open=(right.text[0] != "[", right.text[1] != "]"))
        if relation not in ("=", "!=", "<", "<=", ">", ">="):
            raise Unreadable(f"cannot read the relation between {left} and {right}")
        first, second = self.term(left), self.term(right)
        if t.ZERO not in (first, second):
            self.match("compare", first, second)
        return t.Relation(relation, first, second)  # type: ignore[arg-type]

    def index(self, node: Node) -> Expr:
        outer, self.elements = self.elements, self.local
        try:
            return self.term(node)
        finally:
            self.elements = outer

    def term(self, node: Node) -> Expr:
        self.setting.work.left -= 1
        if self.setting.work.left < 0:
            raise Unsupported("the step is too large once its definitions are written out")
        return _shared(self._term(node))

    def _term(self, node: Node) -> Expr:
        match node.kind:
            case "number":
                if node.text.count(".") > 1:
                    raise Unreadable(f"{node.text} is not a number")
                return t.Number(Fraction(node.text))
            case "name":
                return self.elements[node] if node in self.elements else self.calls.value(node)
            case "run" | "op":
                return self.product(node.items)
            case "sum" | "neg":
                return self.add(node.parts if node.kind == "sum" else (node,))
            case "bracket":
                return self.bracket(node)
            case "sub" | "sup" | "prime" | "bang":
                return self.with_scripts(node)
            case "frac":
                if parts := derivative_parts(node):
                    if not parts[0]:
                        raise Unreadable("a derivative has nothing to act on")
                    return derivatives.derivative(self, parts[0], derivatives.variables_of(node))
                return products.divide(self, *map(self.term, node.parts))
            case "binom":
                if any(part.is_op(r"\prod") for part in node.parts[1].walk()):  # as the dots of x_1 ⋯ x_k have become
                    raise Unreadable("a multinomial coefficient")
                return BINOMIAL(*map(self.term, node.parts))
            case "root":
                radicand, degree = map(self.term, node.parts)
                if not is_scalar(radicand):
                    self.doubt("a root of an array has several meanings")
                return SQRT(radicand) if node.parts[1] == TWO else radicand ** (1 / degree)
            case "table":
                return self.table(node)
        raise Unreadable("a list or a relation stands where a value is needed")

    def product(self, items: Sequence[Node]) -> Expr:
        return products.product(self, items)

    def product_after(self, value: Expr, items: Sequence[Node]) -> Expr:
        return products.product_after(self, value, items)

    def match(self, action: str, first: Expr, second: Expr) -> None:
        for scalar, other in ((first, second), (second, first)):
            if is_scalar(scalar) and not is_scalar(other):
                self.symbols.promote(scalar, shape(other))
        self.sizes.match(action, first, second)

    def add(self, nodes: Sequence[Node]) -> Expr:
        terms = [
            t.Neg(self.term(node.parts[0])) if node.kind == "neg" else self.term(node)
            for node in binders.run_on(self, nodes)
        ]
        if not all(map(is_scalar, terms)):
            terms = [term for term in terms if term not in (t.ZERO, t.Neg(t.ZERO))]
        for term in terms[1:]:
            self.match("add", terms[0], term)
        return terms[0] if len(terms) == 1 else t.Add(tuple(terms))

    def bracket(self, node: Node) -> Expr:
        inside = node.parts[0]
        if is_round(node) and inside.kind == "list":
            if set(inside.text.split()) != {","} or node.text == r"\{\}" or DOTS in inside.parts:
                raise Unreadable("a list or a set stands where a value is needed")
            row = self.grid([inside.parts])
            return t.Transpose(row) if self.choices.depart("column", node) else row
        if is_round(node):
            return self.term(inside)
        if node.text == r"\langle\rangle" and len(inside.entries) == 2:
            first, second = map(self.term, inside.entries)
            self.match("take the inner product of", first, second)
            inner = self.sizes.multiply([t.Transpose(first), second])
            return inner if is_scalar(inner) else t.Trace(inner)
        if node.text == "||" and (inside in self.setting.around.sets or inside.text.startswith(r"\mathcal")):
            return self.cardinality(inside)
        if node.text not in ("||", r"\|\|"):
            raise Unreadable(f"cannot read the brackets {node.text}")
        value = self.term(inside)
        if is_scalar(value):
            if node.text == "||" and any(part.key.is_capital for part in inside.walk() if part.kind == "name"):
                self.hesitate("the bars may be a determinant or the size of a set")
            return ABS(value)
        is_matrix = t.ONE not in shape(value)
        if is_matrix and node.text == "||":
            return t.Determinant(self.sizes.squared(value))
        if is_matrix:
            self.doubt("the norm of a matrix has several meanings")
        return t.Norm(value)

    def with_scripts(self, node: Node) -> Expr:
        core, below = node.core, node.script("sub")
        if core.kind == "op":
            raise Unreadable(f"{core.text} has nothing to act on")
        if (meaning := self.setting.meaning(node)) and self.calls.is_expanded(meaning):
            return self.calls.applied(meaning, node, (), node)
        if core.text == "[]" and below and node.script("sup") not in (None, *TRANSPOSES) and self.setting.around.bound:
            return binders.evaluated(self, node, [core.parts[0]])
        doubts = len(self.doubts)
        value = self.term(core)
        if core.text == r"\|\|" and below is not None and below.text == "F":
            del self.doubts[max(doubts, len(self.doubts) - 1) :]
        return self.scripted(node, value)

    def scripted(self, node: Node, value: Expr) -> Expr:
        """The value with the node's scripts, primes and factorials applied, innermost first."""
        if node.core is node:
            return value
        value = self.scripted(node.parts[0], value)
        if node.kind == "bang":
            return FACTORIAL(value)
        if node.kind == "prime":
            return derivatives.primed(self, value)
        script = node.parts[1]
        if node.kind == "sup":
            is_numbered = node.core.key._replace(raised=1) in self.setting.section.keys  # as x^{(i)} is
            if is_numbered and script.letters and is_index(script) and script not in TRANSPOSES:
                self.doubt("the superscripts may be indices")
            return self.power(value, script)
        if node.core.text == r"\|\|":
            if script.text == "F" or (script == TWO and t.ONE in shape(value.children[0])):
                return value
            raise Unreadable("a norm other than the Euclidean")
        if is_shape(script):
            return value
        if not is_index(script) or is_scalar(value):
            raise Unreadable("cannot read a subscript on a bracket")
        indices = tuple(map(self.index, script.scripts))
        for side, index in zip((side for side in shape(value) if side != t.ONE), indices, strict=False):
            self.ranges.along(side, index, is_entry=True)
        return subscript(value, indices)

    def power(self, base: Expr, script: Node) -> Expr:
        is_count = script.text == "T" and is_scalar(base) and (base == t.E or "T" in self.setting.section.sizes)
        if script in TRANSPOSES and not is_count:
            return t.Transpose(base)
        if script.kind == "neg" and script.parts[0] in TRANSPOSES and not is_scalar(base):
            return t.Transpose(t.Inverse(self.sizes.squared(base)))
        if script == INVERSE and not is_scalar(base):
            return t.Inverse(self.sizes.squared(base))
        exponent = self.term(script)
        if script.text in ("0", "1") and isinstance(base, t.Symbol | t.Indexed | t.Entry):
            self.doubt("the superscripts may be indices")
        if base == t.E and is_scalar(exponent):
            if script == TWO:
                self.hesitate("e may be a variable")
            return EXP(exponent)
        if not is_scalar(exponent):
            raise ShapeError("an exponent must be a scalar")
        if script == TWO and is_column(base) and self.choices.depart("square of a vector", repair=True):
            self.hesitate("the square of a vector has several meanings")
            return t.Pow(t.Norm(base), exponent)
        if not is_scalar(base) and not (script.kind == "number" and script.text.isdigit()):
            raise Unreadable("a power of a matrix other than a whole number")
        return t.Pow(self.sizes.squared(base), exponent)

    def table(self, node: Node) -> Expr:
        rows = [row.parts for row in node.parts]
        is_pair = [len(row) for row in rows] == [1, 1] and all(is_index(row[0]) for row in rows)
        if is_pair and node.text in ("array", "pmatrix") and node.letters:
            self.doubt("the column may be a vector")
            return BINOMIAL(self.term(rows[0][0]), self.term(rows[1][0]))
        if node.text != "cases":
            grid = self.grid(rows)
            return t.Determinant(grid) if node.text == "vmatrix" else grid
        if any(len(row) != 2 for row in rows):
            raise Unreadable("each case needs a value and a condition")
        conditions = [t.TRUE if row[1].text == "otherwise" else self.statement(row[1]) for row in rows]
        return t.Piecewise(tuple(zip((self.term(row[0]) for row in rows), conditions, strict=True)))

    def grid(self, rows: Sequence[Sequence[Node]]) -> Expr:
        if any(DOTS in cell.walk() for row in rows for cell in row):
            raise Unreadable("a matrix with dots")
        cells = tuple(tuple(map(self.term, row)) for row in rows)
        if not all(is_scalar(cell) for row in cells for cell in row):
            raise Unreadable("a matrix of blocks")
        if any(part.kind == "name" and part.key.is_capital for row in rows for cell in row for part in cell.walk()):
            self.doubt("the entries may be blocks")
        return t.Grid(cells)
