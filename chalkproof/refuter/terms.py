"""How to evaluate numbers, names, arithmetic and matrices."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import add, neg
from typing import Any

from flint import arb, fmpq

from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from . import arithmetic
from . import matrices as mx
from . import values as v
from .arithmetic import mul
from .compiler import Compiler, Run, Scope
from .values import OpenBranch, Undefined, Unsure, Value, dimensions, entries, matrix, whole


def _number(machine: Compiler, node: t.Number) -> Run:
    value = v.rational(node.value)
    return lambda scope: value


def _constant(machine: Compiler, node: t.Constant) -> Run:
    if node.name == "oo":
        return machine.refusal("infinity cannot be evaluated")
    return lambda scope: arb.pi() if node.name == "pi" else arb.const_e()


def _symbol(machine: Compiler, node: t.Symbol) -> Run:
    slot = machine.slot(node)
    if node.slots:
        return lambda scope: scope.get(slot) or partial(machine.read, slot)
    return lambda scope: scope[slot] if slot in scope else machine.read(slot, ())


def _indexed(machine: Compiler, node: t.Indexed) -> Run:
    machine.part(node.base)
    slot, indices = machine.slot(node.base), indexer(machine, node)
    return lambda scope: scope[slot](indices(scope)) if slot in scope else machine.read(slot, indices(scope))


def indexer(machine: Compiler, node: t.Indexed) -> Callable[[Scope], tuple[Any, ...]]:
    runs = list(map(machine.subscript, node.indices))
    return lambda scope: tuple([v.index(run(scope)) for run in runs])


def locator(machine: Compiler, node: t.Entry) -> Callable[[Scope, Value], tuple[int, int]]:
    """Where the entry is in a matrix, counting from 0."""
    row, column = _offset(machine, node.row, node.first[0]), _offset(machine, node.column, node.first[1])

    def position(scope: Scope, value: Value) -> tuple[int, int]:
        r, c, (rows, columns) = row(scope), column(scope), dimensions(value)
        if not (0 <= r < rows and 0 <= c < columns):
            raise Undefined("it takes an entry outside a matrix")
        return r, c

    return position


def _offset(machine: Compiler, index: Expr, first: int) -> Callable[[Scope], int]:
    run = machine.subscript(index)
    if isinstance(index, t.Number) and index.value.denominator == 1:
        fixed = int(index.value) - first
        return lambda scope: fixed
    return lambda scope: whole(run(scope)) - first


def _entry(machine: Compiler, node: t.Entry) -> Run:
    whole_matrix, position = machine.part(node.matrix), locator(machine, node)
    return lambda scope: v.entry(value := whole_matrix(scope), *position(scope, value))


def _mul(machine: Compiler, node: t.Mul) -> Run:
    def times(a: Value, b: Value) -> Value:
        if type(a) in v.SCALARS and type(b) in v.SCALARS:
            return a * b
        (rows, inner), columns = dimensions(a), dimensions(b)[1]
        machine.spend(1 + rows * inner * columns // 24)
        return mul(a, b)

    return machine.fold(times, node.factors or (t.ONE,))


def _pow(machine: Compiler, node: t.Pow) -> Run:
    def power(base: Value, exponent: Value) -> Value:
        side = dimensions(base)[0]
        machine.spend((1 + side**3 // 8) * min(exponent.height_bits(), 80) if type(exponent) is fmpq else 4)
        if side == 1:
            return arithmetic.power(base, exponent)
        if type(exponent) is not fmpq or exponent.q != 1:
            raise Unsupported("a matrix can be evaluated only at a whole power")
        return arithmetic.power(base, exponent) if exponent else mx.identity(side)

    return machine.fold(power, (node.base, node.exponent))


def _diag(machine: Compiler, node: t.Diag) -> Run:
    return machine.unary(machine.charged(lambda value: mx.diagonal(entries(value)), 2), node.operand)


def _identity(machine: Compiler, node: t.Identity) -> Run:
    machine.count(node.size)
    return lambda scope: mx.identity(machine.size(node.size, scope))


def _filled(machine: Compiler, node: t.Filled) -> Run:
    value, *_ = machine.part(node.value), *map(machine.count, node.shape)
    return lambda scope: fill(machine, value(scope), node.shape, scope)


def fill(machine: Compiler, value: Value, sides: tuple[Expr, Expr], scope: Scope) -> Value:
    rows, columns = (machine.size(side, scope) for side in sides)
    machine.spend(rows * columns // 4)
    return matrix(rows, columns, [value] * (rows * columns))


def _grid(machine: Compiler, node: t.Grid) -> Run:
    runs = [machine.part(item) for row in node.rows for item in row]
    return lambda scope: matrix(len(node.rows), len(node.rows[0]), [run(scope) for run in runs])


def _piecewise(machine: Compiler, node: t.Piecewise) -> Run:
    branches = [(machine.part(value), machine.part(condition)) for value, condition in node.branches]

    def run(scope: Scope) -> Value:
        for value, condition in branches:
            try:
                holds = v.settled(condition(scope))
            except Unsure as error:
                raise OpenBranch(error) from None
            if holds:
                return value(scope)
        raise Undefined("none of its cases applies")

    return run


RULES: dict[type, Callable[[Compiler, Any], Run]] = {
    t.Number: _number,
    t.Constant: _constant,
    t.Symbol: _symbol,
    t.Indexed: _indexed,
    t.Entry: _entry,
    t.Add: lambda machine, node: machine.fold(add, node.terms or (t.ZERO,)),
    t.Neg: lambda machine, node: machine.unary(neg, node.operand),
    t.Mul: _mul,
    t.Div: lambda machine, node: machine.fold(arithmetic.divide, node.children),
    t.Pow: _pow,
    t.Hadamard: lambda machine, node: machine.fold(machine.charged(mx.hadamard, 2), node.factors),
    t.Transpose: lambda machine, node: machine.unary(mx.transpose, node.operand),
    t.Trace: lambda machine, node: machine.unary(mx.trace, node.operand),
    t.Inverse: lambda machine, node: machine.unary(machine.charged(arithmetic.inverse, 3), node.operand),
    t.Determinant: lambda machine, node: machine.unary(machine.charged(mx.determinant, 3), node.operand),
    t.Diag: _diag,
    t.Identity: _identity,
    t.Filled: _filled,
    t.Grid: _grid,
    t.Piecewise: _piecewise,
}
