"""Notation into index form. A matrix becomes its entry at the two indices that `axes` gives for its shape."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from ..core import algebra, matrices, rewrite, signs, sums
from ..core.formulas import Either, Formula, Literal, Whole
from ..core.masks import ANY, DECLARED, NEGATIVE, NIL, NONNEGATIVE, NONZERO, POSITIVE
from ..core.terms import ONE, PI, ZERO, Name, Poly, constant, fresh, is_natural, standard
from ..core.work import current, spend
from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.functions import ABS, EXP, LOG
from ..notation.meaning import meaning
from ..notation.scope import free_symbols, substitute
from ..notation.shapes import SCALAR, Shape, is_infinite, product_shape, shape, size
from . import analysis, entrywise, reductions, statements, table
from .facts import Facts
from .obligations import Obligation, Scope

BRACKET = Name("bracket")
Axes = tuple[Name | None, Name | None]


class Lowering(Scope):
    with_bounds = True  # whether to record what the function table says of each value
    holds_names = True  # false under calculus, which has to see inside

    def statement(self, expr: Expr) -> Formula:
        return statements.lower(self, expr)

    def term(self, expr: Expr) -> Poly:
        if (value := self.lowered(expr)) is None:
            spend(2)
            written_out = meaning(expr)
            value = self._term(expr) if written_out is None else self.term(written_out)
            if isinstance(expr, t.Named) and self.holds_names and shape(expr) == SCALAR:
                value = self._held(expr, value)
            self.done[expr] = value
        return value

    def binding(self, symbol: t.Symbol) -> rewrite.Value:
        return self.bindings[symbol] if symbol in self.bindings else name_of(symbol)

    def axes(self, dimensions: Shape) -> Axes:
        """The indices of the rows and of the columns. An axis of length 1 has none."""
        rows, columns = (None if side == t.ONE else self._length(side) for side in dimensions)
        row = None if rows is None else standard("row", rows)
        return row, None if columns is None else standard("column", columns)

    def entry(self, poly: Poly, dimensions: Shape, row: Poly, column: Poly) -> Poly:
        places = zip(self.axes(dimensions), (row, column), strict=True)
        return rewrite.substitute(self.facts, poly, {axis: at for axis, at in places if axis and axis.value != at})

    def square(self, expr: Expr) -> matrices.Matrix:
        row, column = self.axes(shape(expr))
        return (row, column) if row and column else matrices.axes(ONE), self.term(expr)

    def integer(self, expr: Expr) -> Poly:
        value = self.term(expr)
        self.require(Whole(value), t.Property("integer", expr))
        return value

    def position(self, expr: t.Entry) -> tuple[Poly, Poly]:
        """The row and column of an entry, from 0."""
        found = []
        for index, first, length in zip((expr.row, expr.column), expr.first, shape(expr.matrix), strict=True):
            at, last = self.integer(index) - first, size(length + (first - 1))
            self.require(Literal(at, NONNEGATIVE), index >= first)
            self.require(Literal(self.term(length) - at, POSITIVE), index <= last)
            found.append(at)
        return found[0], found[1]

    def guarded(self, condition: Expr, lower: Callable[[Lowering], Poly]) -> Poly:
        """A value where the condition holds, and 0 elsewhere."""
        guard = self.statement(condition)
        inner = self.inner(guard=guard)
        if inner.facts.absurd:
            return ZERO
        value = lower(inner)
        self.leave_guard(inner, guard, condition)
        switched = algebra.indicator(self.facts, guard) * self.adopt(inner, value)
        return self.note(switched, lambda _: inner.as_written(value) | NIL)

    def _length(self, side: Expr) -> Poly:
        """A size without the help of facts, so that one shape has the same axes in every scope."""
        key = side, *[self.bindings.get(symbol) for symbol in free_symbols(side)]
        lengths = current().table
        if key not in lengths:
            lengths[key] = Lowering(Facts(), self.bindings).term(side)
        return lengths[key]

    def _term(self, expr: Expr) -> Poly:
        row = column = ZERO
        if (dimensions := shape(expr)) != SCALAR:
            row, column = (ZERO if axis is None else axis.value for axis in self.axes(dimensions))
        for side in _written_sides(expr):
            self.require(Literal(self.integer(side), NONNEGATIVE), size(side) >= 0)
        match expr:
            case t.Number(value):
                return constant(value)
            case t.Constant("pi" | "e" as name):
                return PI if name == "pi" else algebra.exp(self.facts, ONE)
            case t.Symbol():
                return self._variable(expr, ())
            case t.Indexed(base, indices):
                return self._variable(base, tuple(map(self.integer, indices)))
            case t.Entry(matrix):
                return self.entry(self.term(matrix), shape(matrix), *self.position(expr))
            case t.Add(terms):
                return self.sum([self.term(part) for part in terms])
            case t.Neg(operand):
                return self._times(-ONE, self.term(operand))
            case t.Mul(factors):
                return reduce(self._product, [(self._factor(factor, factors), shape(factor)) for factor in factors])[0]
            case t.Hadamard(factors):
                return reduce(self._times, map(self.term, factors))
            case t.Div(numerator, denominator):
                return self._times(self.term(numerator), self._reciprocal(denominator))
            case t.Pow(base, exponent):
                return self._power(base, exponent) if shape(base) == SCALAR else self._matrix_power(expr, row, column)
            case t.Apply() if shape(expr) == SCALAR:
                return self._apply(expr)
            case t.Apply() | t.Elementwise():
                return entrywise.lower(self, expr)
            case t.Piecewise(branches):
                return self._piecewise(branches)
            case t.Transpose(operand):
                return self.entry(self.term(operand), shape(operand), column, row)
            case t.Inverse(operand) | t.Determinant(operand):
                square, invertible = self.square(operand), t.Property("invertible", operand)
                determinant = matrices.determinant(self.facts, square)
                if isinstance(expr, t.Determinant):
                    self.kink(determinant, invertible)  # its slope is written with the inverse
                    return determinant
                self.require(Literal(determinant, NONZERO), invertible)
                return matrices.inverse(self.facts, square, row, column)
            case t.Trace(operand) if shape(operand) == SCALAR:
                return self.term(operand)
            case t.Trace(operand):
                return matrices.trace(self.facts, self.square(operand))
            case t.Diag(operand):
                diagonal = self.entry(self.term(operand), shape(operand), row, row)
                return diagonal * matrices.delta(self.facts, row, column)
            case t.Identity():
                return matrices.delta(self.facts, row, column)
            case t.Filled(value):
                return self.term(value)
            case t.Grid(rows):
                return matrices.from_rows(self.facts, [list(map(self.term, cells)) for cells in rows], row, column)
            case t.Stack(body, variable, lower, upper):
                index, start = fresh(size=self._length(shape(expr)[0])), self.integer(lower)
                inner = self.inner({variable: start + index.value})
                poly = inner.term(body)
                self.leave_binder(inner, index, variable, lower, upper)
                return rewrite.substitute(self.facts, self.adopt(inner, poly), {index: row})
            case t.At(body, variable, point):
                inner = self.inner({variable: self.as_binding(point)})
                poly = inner.term(body)
                self.absorb(inner, lambda own: own, lambda own: substitute(own, {variable: point}))
                return self.note(self.adopt(inner, poly), lambda _: inner.as_written(poly))
            case t.Reduce() if not is_infinite(expr.lower) and not is_infinite(expr.upper):
                return reductions.lower(self, expr)
            case t.Derivative() | t.Reduce(kind="sum") | t.Integral() | t.Limit():
                return analysis.lower(self, expr)
        raise Unsupported(f"{expr} has no finite value that Chalkproof can work with")

    def _variable(self, symbol: t.Symbol, indices: tuple[Poly, ...]) -> Poly:
        if symbol not in self.bindings and any(own in self.bindings for own in free_symbols(symbol)):
            raise Unsupported(f"the size of {symbol.name} is bound, but {symbol.name} is not")
        args = (*indices, *(axis.value for axis in self.axes((size(symbol.shape[0]), size(symbol.shape[1]))) if axis))
        value = self.binding(symbol)
        if isinstance(value, Name):
            return algebra.variable(self.facts, value, args)
        return rewrite.refresh(self.facts, value.at(self.facts, args) if isinstance(value, rewrite.Family) else value)

    def as_binding(self, expr: Expr) -> rewrite.Value:
        if isinstance(expr, t.Symbol):
            return self.binding(expr)
        axes = tuple(axis for axis in self.axes(shape(expr)) if axis)
        return rewrite.Family(axes, self.term(expr)) if axes else self.term(expr)

    def _held(self, expr: t.Named, poly: Poly) -> Poly:
        """The value of a scalar definition in one piece, with the sign that showed in it."""
        held = algebra.hold(self.facts, algebra.function_name(expr.definition), poly)
        if held is not poly and (known := self.as_written(poly)) != ANY:
            self.record(Obligation(Literal(held, known), None))
        return held

    def _factor(self, factor: Expr, factors: tuple[Expr, ...]) -> Poly:
        """A bracket that stands with its own transpose is held at first, so that the quadratic form shows."""
        twin = factor.operand if isinstance(factor, t.Transpose) else factor.T
        paired = self.holds_names and shape(factor) != SCALAR and twin in factors
        return algebra.hold(self.facts, BRACKET, self.term(factor)) if paired else self.term(factor)

    def _times(self, a: Poly, b: Poly, summed: bool = False) -> Poly:
        """Under a sum, two brackets are held apart at first, as Cauchy–Schwarz and sums of squares need them."""
        indexed = (any(name.size is not None for name in own.free) for own in (a, b))
        if (summed or self.ranges) and self.holds_names and all(indexed):
            a, b = algebra.hold(self.facts, BRACKET, a), algebra.hold(self.facts, BRACKET, b)
        return self.product(a, b)

    def _product(self, left: tuple[Poly, Shape], right: tuple[Poly, Shape]) -> tuple[Poly, Shape]:
        (a, a_shape), (b, b_shape) = left, right
        link, other, dimensions = self.axes(a_shape)[1], self.axes(b_shape)[0], product_shape(a_shape, b_shape)
        if SCALAR in (a_shape, b_shape) or link is None or other is None:
            return self._times(a, b), dimensions
        index = standard("link", link.size)
        a, b = rewrite.substitute(self.facts, a, {link: index}), rewrite.substitute(self.facts, b, {other: index})
        body = self._times(a, b, summed=dimensions == SCALAR)
        return self.total(sums.total(self.facts, (index,), body), self, body, index.extent), dimensions

    def _reciprocal(self, expr: Expr) -> Poly:
        match expr:
            case t.Mul(factors) if all(shape(factor) == SCALAR for factor in factors):
                return reduce(self._times, map(self._reciprocal, factors))
            case t.Pow(base, t.Number(k)) if k > 0 and is_natural(k) and not isinstance(base, t.Norm):
                return self._reciprocal(base) ** int(k)
        value = self.term(expr)
        self.require(Literal(value, NONZERO), t.Relation("!=", expr, t.ZERO))
        return algebra.reciprocal(self.facts, value)

    def _power(self, base: Expr, exponent: Expr) -> Poly:
        value, k = self.term(base), self.term(exponent)
        nonzero = t.Relation("!=", base, t.ZERO)
        if k.is_constant and is_natural(k.offset):
            half = value if k.offset in (2, 3) else value ** (int(k.offset) // 2)
            return self._times(self._times(half, half), value ** (int(k.offset) % 2))
        if k.is_constant and k.offset.denominator == 1:
            return self._reciprocal(base) ** -int(k.offset)
        if signs.is_integer(self.facts, k):
            self.require(Either((Literal(k, NONNEGATIVE), Literal(value, NONZERO))), nonzero)
        elif self.facts.holds(Literal(k, NONNEGATIVE)) and k.free.isdisjoint(self.moving):
            self.kink(value, base > 0)
            self.require(Literal(value, NONNEGATIVE), base >= 0, exact=k.is_constant)
        else:
            self.require(Literal(value, POSITIVE), base > 0, exact=k.is_constant)
        return algebra.general_power(self.facts, value, k)

    def _matrix_power(self, expr: t.Pow, row: Poly, column: Poly) -> Poly:
        exponent = self.integer(expr.exponent)
        if signs.sign(self.facts, exponent) == NEGATIVE:
            return matrices.power(self.facts, self.square(expr.base.I), row, column, -exponent)
        self.require(Literal(exponent, NONNEGATIVE), expr.exponent >= 0, exact=False)
        return matrices.power(self.facts, self.square(expr.base), row, column, exponent)

    def _apply(self, expr: t.Apply) -> Poly:
        function, arguments = expr.function, expr.arguments
        args = tuple(map(self.term, arguments))
        if function.domain:
            inside = function.domain(*arguments)
            self.require(self.statement(inside), inside, exact=not function.extends)
        if function.meaning and (self.facts.spelled_out or not function.slope):
            return self.term(function.meaning(*arguments))
        if function == ABS:
            self.kink(args[0], _is_not_zero(arguments[0]))
        if own := {EXP: algebra.exp, LOG: algebra.log, ABS: algebra.magnitude}.get(function):
            return own(self.facts, *args)
        value = algebra.apply(self.facts, function, args)
        for atom in value.atoms if self.with_bounds else ():
            if atom.kind == "fn" and (bounds := atom.head.source.bounds):
                self.record(Obligation(table.statement(self.facts, bounds, *atom.args, atom.value), None))
        return value

    def _piecewise(self, branches: tuple[tuple[Expr, Expr], ...]) -> Poly:
        (value, condition), rest = branches[0], branches[1:]
        if not rest:
            self.require(self.statement(condition), condition)
            return self.term(value)
        chosen = self.guarded(condition, lambda inner: inner.term(value))
        return chosen + self.guarded(t.Not(condition), lambda inner: inner._piecewise(rest))


def name_of(symbol: t.Symbol) -> Name:
    names = current().table
    if symbol not in names:
        names[symbol] = fresh(symbol.integer, DECLARED[symbol.sign], source=symbol)
    return names[symbol]


def _written_sides(expr: Expr) -> list[Expr]:
    """The sizes that a term brings in, before anything in them has cancelled."""
    match expr:
        case t.Symbol(shape=sides) | t.Indexed(t.Symbol(shape=sides)) | t.Filled(shape=sides):
            return [side for side in sides if side != t.ONE]
        case t.Identity(side):
            return [side]
        case t.Stack(lower=lower, upper=upper):
            return [upper - lower + 1]
    return []


def _is_not_zero(expr: Expr) -> Expr:
    match expr:
        case t.Add((*left, t.Neg(right))) if left:
            return t.Relation("!=", t.Add(tuple(left)) if left[1:] else left[0], right)
    return t.Relation("!=", expr, t.ZERO)
