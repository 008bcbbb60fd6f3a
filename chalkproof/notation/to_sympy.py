"""Notation as plain SymPy, for SymPy to compute with. Not trusted: what comes back is checked like a typed line.

SymPy reorders and cancels as it builds, so the result has the value of the expression but not its look.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

import sympy
from sympy.tensor.array.array_derivatives import ArrayDerivative

from . import tree as t
from .expr import Expr, Unsupported, lift
from .functions import Function
from .meaning import meaning
from .randomness import has_chance
from .scope import fresh, rebound, substitute
from .shapes import SCALAR, shape
from .sympy_names import Member, Name, Shaped, assumptions, family

_CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "oo": sympy.oo}


def to_sympy(expr: Any) -> Any:
    """Definitions are written out. SymPy has no quantifier, so the variable of a "for all" is left free."""
    if hasattr(expr, "_sympy_") and not isinstance(expr, Expr):
        return expr._sympy_()
    if has_chance(expr := lift(expr)):
        raise Unsupported(f"SymPy would take the random variables of {expr} for constants")
    while isinstance(expr, t.Named):
        expr = expr.value
    return _statement(expr, asserted=True) if isinstance(expr, t.Statement) else _bare(_term(expr))


def _bare(value: Any) -> Any:
    return value.args[0] if isinstance(value, Shaped) else value


def _scalar(expr: Expr) -> Any:
    """Never a 1 by 1 matrix, which SymPy keeps apart from numbers."""
    return _as_scalar(_term(expr))


def _as_scalar(value: Any) -> Any:
    if not value.is_Matrix:
        return value
    return value[0, 0] if isinstance(value, sympy.MatrixBase) else sympy.Trace(value)


def _matrix(expr: Expr) -> Any:
    value = _term(expr)
    return value if value.is_Matrix else sympy.ImmutableMatrix([[value]])


def _sides(expr: Expr) -> list[Any]:
    return [_scalar(side) for side in shape(expr)]


def _alike(*exprs: Expr) -> list[Any]:
    """Terms of one shape, either all as matrices or all as scalars."""
    values = [_term(expr) for expr in exprs]
    return values if all(value.is_Matrix for value in values) else [_as_scalar(value) for value in values]


def _shaped(value: Any, like: Expr) -> Any:
    return value if value.is_Matrix or shape(like) == SCALAR else Shaped(value, *_sides(like))


def _operand(expr: Expr) -> Any:
    return _scalar(expr) if shape(expr) == SCALAR else _bare(_term(expr))


def _symbol(symbol: t.Symbol) -> Any:
    if symbol.slots:
        return family(symbol)
    if symbol.shape != SCALAR:
        is_plain = symbol == t.Symbol(symbol.name, shape=symbol.shape, first=(0, 0))
        return sympy.MatrixSymbol(symbol.name if is_plain else Name(symbol), *_sides(symbol))
    is_plain = symbol == t.Symbol(symbol.name, symbol.integer, symbol.sign)
    return sympy.Symbol(symbol.name if is_plain else Name(symbol), **assumptions(symbol.integer, symbol.sign))


def _term(expr: Expr) -> Any:
    match expr:
        case t.Indicator(t.Relation("=", left, right), True):
            return sympy.KroneckerDelta(_scalar(left), _scalar(right))
        case _ if (written_out := meaning(expr)) is not None:
            return _term(written_out)
        case t.Number(value):
            return sympy.Rational(value.numerator, value.denominator)
        case t.Constant(name):
            return _CONSTANTS[name]
        case t.Symbol():
            return _symbol(expr)
        case t.Indexed(base, indices) if base.shape == SCALAR:
            return family(base)[tuple(map(_scalar, indices))]
        case t.Indexed(base, indices):
            return Member(Name(base), *_sides(expr), *map(_scalar, indices))
        case t.Entry(matrix, row, column, first):
            return _matrix(matrix)[_scalar(row) - first[0], _scalar(column) - first[1]]
        case t.Add(terms):
            values = _alike(*terms)
            return sympy.MatAdd(*values).doit(deep=False) if values[0].is_Matrix else sympy.Add(*values)
        case t.Neg(operand):
            return _times(sympy.S.NegativeOne, _term(operand))
        case t.Mul(factors):
            return reduce(_times, map(_term, factors))
        case t.Div(numerator, denominator):
            return _times(_term(numerator), 1 / _scalar(denominator))
        case t.Pow(base, exponent):
            power = _scalar(exponent)
            return _scalar(base) ** power if shape(base) == SCALAR else sympy.MatPow(_term(base), power)
        case t.Apply(function, arguments):
            return _apply(function, arguments)
        case t.Piecewise(branches):
            pairs = ((_operand(value), _statement(condition)) for value, condition in branches)
            return _shaped(sympy.Piecewise(*pairs), expr)
        case t.Derivative(body, variable):
            inner = _bare(_term(body)) if shape(variable) != SCALAR else _operand(body)
            return _shaped((ArrayDerivative if inner.is_Matrix else sympy.Derivative)(inner, _term(variable)), expr)
        case t.Binder() if not isinstance(expr, t.Statement):
            return _binder(expr)
    return _matrix_term(expr)


def _times(left: Any, right: Any) -> Any:
    """A 1 by 1 factor that the rule for matrix products does not fit is a scalar."""
    if not (left.is_Matrix or right.is_Matrix):
        return left * right
    if left.is_Matrix and right.is_Matrix and (1, 1) in (left.shape, right.shape) and left.cols != right.rows:
        left, right = (_as_scalar(left), right) if left.shape == (1, 1) else (_as_scalar(right), left)
    return sympy.MatMul(left, right).doit(deep=False)  # SymPy's * would work out each derivative inside


def _matrix_term(expr: Expr) -> Any:
    match expr:
        case t.Transpose(operand) | t.Trace(operand) | t.Determinant(operand) | t.Diag(operand) if (
            shape(operand) == SCALAR
        ):
            return _term(operand)
        case t.Transpose(operand):
            return _term(operand).T
        case t.Inverse(operand):
            return 1 / _scalar(operand) if shape(operand) == SCALAR else sympy.Inverse(_term(operand))
        case t.Trace(operand):
            return sympy.Trace(_term(operand))
        case t.Determinant(operand):
            return sympy.Determinant(_term(operand))
        case t.Diag(operand):
            return sympy.DiagMatrix(_term(operand))
        case t.Hadamard(factors):
            values = _alike(*factors)
            return sympy.HadamardProduct(*values) if values[0].is_Matrix else sympy.Mul(*values)
        case t.Identity(side):
            return sympy.Identity(_scalar(side))
        case t.Filled(value):
            return (
                sympy.ZeroMatrix(*_sides(expr)) if value == t.ZERO else _scalar(value) * sympy.OneMatrix(*_sides(expr))
            )
        case t.Grid(rows):
            return sympy.ImmutableMatrix([[_scalar(entry) for entry in row] for row in rows])
    raise Unsupported(f"SymPy has no value like {expr}")


def _apply(function: Function, arguments: tuple[Expr, ...]) -> Any:
    matrices = list(dict.fromkeys(argument for argument in arguments if shape(argument) != SCALAR))
    if len(matrices) == 1:
        entry = fresh(t.Symbol("u"), *arguments)
        body = function(*(entry if argument in matrices else argument for argument in arguments))
        return _term(t.Elementwise(body, entry, matrices[0]))
    if matrices:
        return _table(
            t.Apply(function, arguments),
            lambda i, j: function(*(t.Entry(each, i, j) if each in matrices else each for each in arguments)),
        )
    if function.is_built_in and hasattr(sympy, function.name):
        return getattr(sympy, function.name)(*map(_scalar, arguments))
    if function.meaning is not None:
        return _term(function.meaning(*arguments))
    extra = {} if function == Function(function.name, len(arguments), sign=function.sign) else {"origin": function}
    return sympy.Function(function.name, **assumptions(False, function.sign), **extra)(*map(_scalar, arguments))


def _table(like: Expr, entry: Callable[[Expr, Expr], Expr]) -> Any:
    """The matrix with this entry at each row and column, both counted from 0."""
    indices = [fresh(t.Symbol(name, integer=True), like) for name in "ij"]
    return sympy.FunctionMatrix(*_sides(like), sympy.Lambda(tuple(map(_symbol, indices)), _scalar(entry(*indices))))


def _column(row: Expr, index: Expr) -> Expr:
    return row if shape(row) == SCALAR else t.Entry(row, t.ZERO, index)


def _binder(expr: t.Binder) -> Any:
    if expr.variable.sign and not isinstance(expr, t.At):  # SymPy would believe the sign, whatever the range
        expr = rebound(expr, fresh(replace(expr.variable, sign=None), expr))
    body, variable = expr.body, _symbol(expr.variable)
    match expr:
        case t.Reduce(kind="sum" | "product" as kind, lower=lower, upper=upper, where=where):
            if where is not None:
                skipped = (
                    t.ONE if kind == "product" else t.ZERO if shape(body) == SCALAR else t.Filled(t.ZERO, shape(body))
                )
                body = t.Piecewise(((body, where), (skipped, t.TRUE)))
            build = sympy.Sum if kind == "sum" else sympy.Product
            return _shaped(build(_operand(body), (variable, _scalar(lower), _scalar(upper))), expr)
        case t.Integral(lower=lower, upper=upper):
            return sympy.Integral(_scalar(body), (variable, _scalar(lower), _scalar(upper)))
        case t.Limit(point=point, side=side) if shape(expr.variable) == SCALAR:
            return _shaped(sympy.Limit(_operand(body), variable, _scalar(point), side), expr)
        case t.At(point=point):
            at = _symbol(point) if isinstance(point, t.Symbol) else _operand(point)
            return _shaped(sympy.Subs(_operand(body), variable, at), expr)
        case t.Elementwise(matrix=matrix) if shape(matrix) == SCALAR:
            return _term(substitute(body, {expr.variable: matrix}))
        case t.Elementwise(matrix=matrix):
            return _term(matrix).applyfunc(sympy.Lambda(variable, _scalar(body)))
        case t.Stack(lower=lower):
            index = expr.variable
            return _table(expr, lambda i, j: _column(substitute(body, {index: i + lower}), j))
    raise Unsupported(f"SymPy has no value like {expr}")


def _statement(expr: Expr, asserted: bool = False) -> Any:
    """`asserted` says that the statement is not under a negation or a premise, so a "for all" can be left off."""
    match expr:
        case t.OneOf(element, options):
            return sympy.Contains(_scalar(element), sympy.FiniteSet(*map(_scalar, options)), evaluate=False)
        case t.Iff(left, right):
            return sympy.Equivalent(_statement(left), _statement(right), evaluate=False)
        case t.Relation(_, t.Optimisers()):
            pass
        case _ if (written_out := meaning(expr)) is not None:
            return _statement(written_out, asserted)
        case t.Relation(op, left, right):
            sides = [left, right]
            if (matrix := next((side for side in sides if shape(side) != SCALAR), None)) is not None:
                values = [sympy.ZeroMatrix(*_sides(matrix)) if side == t.ZERO else _operand(side) for side in sides]
            else:
                values = _alike(*sides) if op in ("=", "!=") else [_scalar(side) for side in sides]
            settled = not asserted and all(value.is_Number for value in values)  # Piecewise chokes on an open 1 > 0
            return sympy.Rel(*values, "==" if op == "=" else op, evaluate=settled)
        case t.And(parts) | t.Or(parts):
            return (sympy.And if isinstance(expr, t.And) else sympy.Or)(*(_statement(part, asserted) for part in parts))
        case t.Not(inner):
            return sympy.Not(_statement(inner), evaluate=False)
        case t.Implies(premise, conclusion):
            return sympy.Implies(_statement(premise), _statement(conclusion, asserted), evaluate=False)
        case t.ForAll(body, variable, lower, upper) if asserted:
            if lower is not None and upper is not None:
                index = replace(variable, integer=True, sign=None)
                body = t.Implies(t.Between(index, lower, upper), substitute(body, {variable: index}))
            return _statement(body, asserted)
        case t.Property("positive_semidefinite", matrix) if asserted:
            v = fresh(t.Symbol("v", shape=(shape(matrix)[0], t.ONE)), matrix)
            return _statement(t.Property("symmetric", matrix) & (v.T * matrix * v >= 0))
        case t.Property("full_column_rank", matrix):
            return sympy.Q.invertible(_matrix(matrix.T * matrix))
        case t.Property("integer", value):
            return sympy.Q.integer(_scalar(value))
        case t.Property(name, matrix) if name not in ("positive_semidefinite", "convergent"):
            return getattr(sympy.Q, "fullrank" if name == "full_rank" else name)(_matrix(matrix))
    raise Unsupported(f"SymPy has no statement like {expr}")
