"""Matrices, their entries and their operations."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import sympy
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from .. import tree as t
from ..expr import Expr, Unsupported
from ..scope import substitute
from ..shapes import shape, size
from ..sympy_names import Name
from ..traversal import base_of, free_symbols
from .reader import COLUMN, ROW, VALUE, Reader, is_matrix, rule, unused


def _shape(term: Any, read: Reader) -> tuple[Expr, Expr]:
    rows, columns = read.each(term.shape)
    if t.ZERO in (rows, columns):
        raise Unsupported("a matrix with no entries is not supported")
    return rows, columns


@rule(sympy.MatrixSymbol)
def _matrix_symbol(term: Any, read: Reader) -> Expr:
    sides = _shape(term, read)
    if not isinstance(term.name, Name):
        return t.Symbol(term.name, shape=sides, first=(0, 0))
    origin = term.name.origin
    symbol = origin if tuple(map(size, sides)) == tuple(map(size, origin.shape)) else replace(origin, shape=sides)
    return t.Indexed(symbol, read.each(term.indices)) if symbol.slots else symbol


@rule(MatrixElement)
def _element(term: Any, read: Reader) -> Expr:
    parent, row, column = term.args
    if any(index.is_Integer and index < 0 for index in (row, column)):
        raise Unsupported("entries count from 0: write n - 1 for the last, not -1")
    matrix = read(parent)
    first = (0, 0) if (base := base_of(matrix)) is None else base.first
    return t.Entry(
        matrix, read(row + first[0] if first[0] else row), read(column + first[1] if first[1] else column), first
    )


@rule(sympy.MatrixBase, sympy.ImmutableDenseMatrix, sympy.ImmutableSparseMatrix)
def _grid(term: Any, read: Reader) -> Expr:
    if 0 in term.shape:
        raise Unsupported("a matrix with no entries is not supported")
    return t.Grid(tuple(map(read.each, term.tolist())))


rule(sympy.Transpose, sympy.Adjoint)(lambda term, read: t.Transpose(read(term.arg)))
rule(sympy.Trace)(lambda term, read: t.Trace(read(term.arg)))
rule(sympy.Determinant)(lambda term, read: t.Determinant(read(term.arg)))
rule(sympy.DiagMatrix)(lambda term, read: t.Diag(read(term.args[0])))
rule(sympy.HadamardProduct)(lambda term, read: t.Hadamard(read.each(term.args)))
rule(sympy.Identity)(lambda term, read: t.Identity(_shape(term, read)[0]))
rule(sympy.ZeroMatrix)(lambda term, read: t.Filled(t.ZERO, _shape(term, read)))
rule(sympy.OneMatrix)(lambda term, read: t.Filled(t.ONE, _shape(term, read)))


@rule(sympy.DotProduct)
def _dot(term: Any, read: Reader) -> Expr:
    left, right = read.each(term.args)
    return t.Mul((left.T if shape(left)[1] == t.ONE else left, right if shape(right)[1] == t.ONE else right.T))


@rule(ElementwiseApplyFunction)
def _applyfunc(term: Any, read: Reader) -> Expr:
    (variable,) = term.function.variables
    body, symbol = read.bind(variable, read(term.function.expr), plain=True)
    if isinstance(body, t.Apply) and body.arguments == (symbol,):
        return t.Apply(body.function, (read(term.expr),))
    return t.Elementwise(body, symbol, read(term.expr))


def _table(sides: tuple[Expr, Expr], entry: Callable[[Expr, Expr], Expr], *avoiding: Expr) -> Expr:
    """The matrix with this entry at each row and column, both counted from 0."""
    (rows, columns), row, column = sides, unused(ROW, *sides, *avoiding), unused(COLUMN, *sides, *avoiding)
    at = t.ZERO if rows == t.ONE else row
    across = t.Stack(entry(at, column), column, t.ZERO, size(columns - 1)).T
    line = entry(at, t.ZERO) if columns == t.ONE else across
    return line if rows == t.ONE else t.Stack(line, row, t.ZERO, size(rows - 1))


@rule(sympy.FunctionMatrix)
def _function_matrix(term: Any, read: Reader) -> Expr:
    body, (row, column) = read(term.lamda.expr), read.each(term.lamda.variables)
    assert isinstance(row, t.Symbol) and isinstance(column, t.Symbol)
    others = [symbol for symbol in free_symbols(body) if symbol not in (row, column)]
    return _table(_shape(term, read), lambda i, j: substitute(body, {row: i, column: j}), *others)


@rule(sympy.HadamardPower)
def _hadamard_power(term: Any, read: Reader) -> Expr:
    base, exponent = read.each(term.args)
    value = unused(VALUE, base, exponent)
    if not is_matrix(exponent):
        return t.Elementwise(value**exponent, value, base)
    if not is_matrix(base):
        return t.Elementwise(base**value, value, exponent)
    return _table(shape(base), lambda i, j: t.Entry(base, i, j) ** t.Entry(exponent, i, j), base, exponent)


@rule(sympy.DiagonalOf, sympy.DiagonalMatrix)
def _diagonal(term: Any, read: Reader) -> Expr:
    matrix = read(term.arg)
    rows, columns = shape(matrix)
    if rows != columns:
        raise Unsupported("the diagonal of a matrix that is not square is not supported")
    if isinstance(term, sympy.DiagonalMatrix):
        return t.Hadamard((t.Identity(rows), matrix))
    return _table((rows, t.ONE), lambda i, _: t.Entry(matrix, i, i), matrix)


@rule(sympy.MatrixSlice)
def _slice(term: Any, read: Reader) -> Expr:
    (top, bottom, down), (left, right, across) = read.each(term.rowslice), read.each(term.colslice)
    if (down, across) != (t.ONE, t.ONE):
        raise Unsupported("a slice with a step is not supported")
    matrix, sides = read(term.parent), (size(bottom - top), size(right - left))
    return _table(sides, lambda i, j: t.Entry(matrix, size(top + i), size(left + j)), matrix, top, bottom, left, right)


@rule(sympy.BlockMatrix)
def _blocks(term: Any, read: Reader) -> Expr:
    blocks = [read.each(row) for row in term.blocks.tolist()]
    heights, widths = [shape(row[0])[0] for row in blocks], [shape(block)[1] for block in blocks[0]]
    tops, lefts = ([size(sum(sides[:end], t.ZERO)) for end in range(len(sides) + 1)] for sides in (heights, widths))

    def entry(i: Expr, j: Expr) -> Expr:
        return t.Piecewise(
            tuple(
                (t.Entry(block, size(i - top), size(j - left)), (i < bottom) & (j < right))
                for row, (top, bottom) in zip(blocks, pairwise(tops), strict=True)
                for block, (left, right) in zip(row, pairwise(lefts), strict=True)
            )
        )

    return _table((tops[-1], lefts[-1]), entry, *(block for row in blocks for block in row))
