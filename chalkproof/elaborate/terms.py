"""Terms into polynomials in index notation. The two are equal wherever the term is defined and the provisos hold."""

from __future__ import annotations

from functools import reduce
from operator import mul

from ..core import algebra, matrices, rewrite, signs, sums
from ..core.formulas import ForAll, Formula, Literal, every
from ..core.masks import NEGATIVE, NONNEGATIVE
from ..core.terms import ONE, PI, ZERO, Name, Poly, add, constant, fresh, is_natural, standard
from ..core.theorem import cite
from ..core.work import spend
from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.functions import ABS, EXP, LOG
from ..notation.meaning import meaning
from ..notation.moments import is_normal
from ..notation.shapes import SCALAR, Shape, is_infinite, product_shape, shape, size, weighted
from . import calculus, chance, limits, reductions, statements, weights
from .definedness import entrywise, sizes
from .scope import Scope

BRACKET = Name("bracket")


class Translator(Scope):
    def statement(self, expr: Expr) -> Formula:
        return statements.translate(self, expr)

    def term(self, expr: Expr) -> Poly:
        if (value := self.recalled(expr)) is None:
            spend(2)
            if isinstance(expr, t.Moment) and is_normal(weighted(expr).density):
                cite(self.facts, "Isserlis' theorem")  # by which its meaning may be written
            written_out = meaning(expr)
            value = self._term(expr) if written_out is None else self.term(written_out)
            if isinstance(expr, t.Named) and self.holds_names and shape(expr) == SCALAR:
                value = algebra.hold(self.facts, algebra.function_name(expr.definition), value)
            self.done[expr] = value
        return value

    def _term(self, expr: Expr) -> Poly:
        row = column = ZERO
        if (dimensions := shape(expr)) != SCALAR:
            row, column = (ZERO if axis is None else axis.value for axis in self.axes(dimensions))
        for side in sizes(expr):
            self.integer(side)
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
                return self._entry(matrix, *self.position(expr))
            case t.Add(terms):
                return add(map(self.term, terms))
            case t.Neg(operand):
                return -self.term(operand)
            case t.Mul(factors):
                return reduce(self._product, [(self._factor(factor, factors), shape(factor)) for factor in factors])[0]
            case t.Hadamard(factors):
                return reduce(self._times, map(self.term, factors))
            case t.Div(numerator, denominator):
                return self._times(self.term(numerator), self._reciprocal(denominator))
            case t.Pow(base, exponent):
                return self._power(base, exponent) if shape(base) == SCALAR else self._matrix_power(expr, row, column)
            case t.Apply() if dimensions == SCALAR:
                return self._apply(expr)
            case t.Apply() | t.Elementwise():
                return self._entrywise(expr)
            case t.Weight():
                return weights.weight(self, expr)
            case t.Piecewise(((value, _),)):
                return self.term(value)
            case t.Piecewise(((first, test), *rest)):
                return self.choose(test, lambda own: own.term(first), lambda own: own.term(t.Piecewise(tuple(rest))))
            case t.Transpose(operand):
                return self._entry(operand, column, row)
            case t.Inverse(operand):
                return matrices.inverse(self.facts, self.square(operand), row, column)
            case t.Determinant(operand):
                return matrices.determinant(self.facts, self.square(operand))
            case t.Trace(operand) if shape(operand) == SCALAR:
                return self.term(operand)
            case t.Trace(operand):
                return matrices.trace(self.facts, self.square(operand))
            case t.Diag(operand):
                return self._entry(operand, row, row) * matrices.delta(self.facts, row, column)
            case t.Identity():
                return matrices.delta(self.facts, row, column)
            case t.Filled(value):
                return self.term(value)
            case t.Grid(rows):
                return matrices.from_rows(self.facts, [list(map(self.term, cells)) for cells in rows], row, column)
            case t.Stack(body, variable, lower):
                index = fresh(size=self.length(dimensions[0]))
                inner = self.inner({variable: self.integer(lower) + index.value})
                poly = inner.term(body)
                self.absorb(inner, lambda proviso: ForAll((index,), proviso))
                return rewrite.substitute(self.facts, self.adopt(inner, poly), {index: row})
            case t.At(body, variable, point):
                inner = self.inner({variable: self.as_binding(point)})
                poly = inner.term(body)
                self.absorb(inner, lambda proviso: proviso)
                return self.adopt(inner, poly)
            case t.Expectation():
                return chance.mean(self, expr)
            case t.Reduce() if not is_infinite(expr.lower) and not is_infinite(expr.upper):
                return reductions.translate(self, expr)
            case t.Reduce(kind="sum") | t.Integral() | t.Limit() if shape(expr.variable) == SCALAR:
                return limits.value(self, expr)
            case t.Derivative() | t.Limit():
                return calculus.translate(self, expr)
        raise Unsupported(f"{expr} has no finite value that Chalkproof can work with")

    def _variable(self, symbol: t.Symbol, indices: tuple[Poly, ...]) -> Poly:
        args = (*indices, *(axis.value for axis in self.indices((size(symbol.shape[0]), size(symbol.shape[1])))))
        value = self.binding(symbol)
        args = (chance.outcome(self, symbol), *args) if symbol.random else args
        if isinstance(value, Name):
            return algebra.variable(self.facts, value, args)
        return rewrite.refresh(self.facts, value.at(self.facts, args) if isinstance(value, rewrite.Family) else value)

    def _entry(self, matrix: Expr, row: Poly, column: Poly) -> Poly:
        poly, places = self.term(matrix), zip(self.axes(shape(matrix)), (row, column), strict=True)
        return rewrite.substitute(self.facts, poly, {axis: at for axis, at in places if axis and axis.value != at})

    def _factor(self, factor: Expr, factors: tuple[Expr, ...]) -> Poly:
        """A bracket that stands with its own transpose is held at first, so that the quadratic form shows."""
        twin = factor.operand if isinstance(factor, t.Transpose) else factor.T
        paired = self.holds_names and shape(factor) != SCALAR and twin in factors
        return algebra.hold(self.facts, BRACKET, self.term(factor)) if paired else self.term(factor)

    def _closed(self, poly: Poly) -> Poly:
        opens = self.as_written and (len(poly.terms) > 1 or poly.height)
        return algebra.hold(self.facts, algebra.SEALED, poly) if opens else poly

    def _times(self, a: Poly, b: Poly, summed: bool = False) -> Poly:
        """Under a sum, two brackets are held apart at first, as Cauchy–Schwarz and sums of squares need them."""
        indexed = (any(name.size is not None for name in own.free) for own in (a, b))
        if (summed or self.ranges) and self.holds_names and all(indexed):
            a, b = algebra.hold(self.facts, BRACKET, a), algebra.hold(self.facts, BRACKET, b)
        return self._closed(a) * self._closed(b)

    def _product(self, left: tuple[Poly, Shape], right: tuple[Poly, Shape]) -> tuple[Poly, Shape]:
        (a, a_shape), (b, b_shape) = left, right
        link, other, dimensions = self.axes(a_shape)[1], self.axes(b_shape)[0], product_shape(a_shape, b_shape)
        if SCALAR in (a_shape, b_shape) or link is None or other is None:
            return self._times(a, b), dimensions
        index = standard("link", link.size)
        a, b = rewrite.substitute(self.facts, a, {link: index}), rewrite.substitute(self.facts, b, {other: index})
        return sums.total(self.facts, (index,), self._times(a, b, summed=dimensions == SCALAR)), dimensions

    def _reciprocal(self, expr: Expr) -> Poly:
        """Factor by factor, before they are multiplied out."""
        match expr:
            case t.Mul(factors) if all(shape(factor) == SCALAR for factor in factors):
                return reduce(mul, map(self._reciprocal, factors))
            case t.Pow(base, t.Number(k)) if k > 0 and is_natural(k) and not isinstance(base, t.Norm):
                return self._reciprocal(base) ** int(k)
        return algebra.reciprocal(self.facts, self.term(expr))

    def _power(self, base: Expr, exponent: Expr) -> Poly:
        value, k = self.term(base), self.term(exponent)
        if not k.is_constant or k.offset.denominator != 1:
            return algebra.general_power(self.facts, value, k)
        if k.offset < 0:
            return self._reciprocal(base) ** -int(k.offset)
        half = value ** (int(k.offset) // 2)
        return self._times(self._times(half, half), value) if k.offset % 2 else self._times(half, half)

    def _matrix_power(self, expr: t.Pow, row: Poly, column: Poly) -> Poly:
        exponent = self.integer(expr.exponent)
        if signs.sign(self.facts, exponent) == NEGATIVE:
            return matrices.power(self.facts, self.square(expr.base.I), row, column, -exponent)
        self.provide([Literal(exponent, NONNEGATIVE)])
        return matrices.power(self.facts, self.square(expr.base), row, column, exponent)

    def _apply(self, expr: t.Apply) -> Poly:
        function, arguments = expr.function, expr.arguments
        if function.domain and function.extends:
            self.provide([self.statement(function.domain(*arguments))])
        if function.meaning and (self.facts.spelled_out or not function.stays_whole):
            return self.term(function.meaning(*arguments))
        args = tuple(map(self.term, arguments))
        if isinstance(bound := self.bindings.get(function), rewrite.Family):
            return rewrite.refresh(self.facts, bound.at(self.facts, args))
        own = {EXP: algebra.exp, LOG: algebra.log, ABS: algebra.magnitude}.get(function)
        return own(self.facts, *args) if own else algebra.apply(self.facts, function, args)

    def _entrywise(self, expr: t.Apply | t.Elementwise) -> Poly:
        body, holes = entrywise(expr)
        own = {axis: fresh(size=axis.size) for axis in self.indices(shape(expr))}
        inner = self.inner({hole: rewrite.substitute(self.facts, self.term(m), own) for hole, m in holes.items()})
        value = inner.term(body)
        self.absorb(inner, lambda proviso: every(tuple(own.values()), proviso))
        return rewrite.substitute(self.facts, self.adopt(inner, value), {new: old for old, new in own.items()})
