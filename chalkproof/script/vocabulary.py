"""Formulas under SymPy's names. Each call records what was written, and evaluates nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, Literal

from ..notation import tree as t
from ..notation.definitions import Definition
from ..notation.expr import Expr, NotationError, lift
from ..notation.scope import fresh
from ..notation.shapes import SCALAR, shape, size

__all__ = [
    "Rational", "Piecewise", "indicator", "KroneckerDelta",
    "Sum", "Product", "minimum", "maximum", "Integral", "Limit", "Subs", "diff", "grad", "Derivative", "hessian",
    "Trace", "trace", "Determinant", "det", "Identity", "eye", "Transpose", "Inverse", "norm", "diag",
    "ZeroMatrix", "OneMatrix", "HadamardProduct", "Matrix", "stack", "row", "column",
    "Eq", "Ne", "Lt", "Le", "Gt", "Ge", "Not", "And", "Or", "implies", "Implies", "iff", "Equivalent", "for_all",
    "exists", "FiniteSet", "Range", "Interval", "Contains", "between", "Q",
    "minimises", "minimizes", "maximises", "maximizes", "argmin", "argmax",
    "convex", "concave", "increasing", "decreasing",
]  # fmt: skip

# Numbers and cases


def Rational(numerator: Any, denominator: Any = 1) -> Expr:
    """An exact fraction. Digits in quotes, as in Rational("0.1"), never pass through a float."""
    top, bottom = (lift(Fraction(part) if isinstance(part, str) else part) for part in (numerator, denominator))
    if isinstance(top, t.Number) and isinstance(bottom, t.Number) and bottom.value:
        return t.Number(top.value / bottom.value)
    return top / bottom


def Piecewise(*branches: tuple[Any, Any]) -> Expr:
    """The first (value, condition) whose condition holds. The last condition may be True."""
    *cases, (value, condition) = branches
    last = (lift(value), t.TRUE if condition is True else lift(condition))
    return t.Piecewise((*((lift(value), lift(condition)) for value, condition in cases), last))


def indicator(condition: Any) -> Expr:
    return t.Indicator(lift(condition))


def KroneckerDelta(i: Any, j: Any) -> Expr:
    return t.Indicator(Eq(i, j), delta=True)


# Binders


def variable(value: Any) -> t.Symbol:
    symbol = lift(value)
    if not isinstance(symbol, t.Symbol):
        raise NotationError(f"a symbol is needed here, not {symbol}")
    return symbol


def span(limits: Any) -> tuple[t.Symbol, Expr, Expr]:
    if not isinstance(limits, tuple | list) or len(limits) != 3:
        raise NotationError("write a range as one tuple, such as (i, 1, m)")
    return variable(limits[0]), lift(limits[1]), lift(limits[2])


def _reduce(kind: Literal["sum", "product", "min", "max"], body: Any, *ranges: Any, where: Any = None) -> Expr:
    """As in SymPy, the first range is the innermost. `where` may mention every index."""
    total, where = lift(body), _optional(where)
    for index, lower, upper in map(span, ranges or [None]):
        total, where = t.Reduce(total, index, kind, lower, upper, where), None
    return total


Sum, Product = partial(_reduce, "sum"), partial(_reduce, "product")
minimum, maximum = partial(_reduce, "min"), partial(_reduce, "max")


def Integral(body: Any, *ranges: Any) -> Expr:
    total = lift(body)
    for limits in ranges or [None]:
        total = t.Integral(total, *span(limits))
    return total


def Limit(body: Any, symbol: Any, point: Any, dir: Literal["+", "-", "+-"] = "+-") -> Expr:
    if dir not in ("+", "-", "+-"):
        raise NotationError('the side of a limit is "+", "-" or "+-"')
    return t.Limit(lift(body), variable(symbol), lift(point), dir)


def Subs(body: Any, symbol: Any, point: Any) -> Expr:
    """The body, evaluated at a point after its derivatives are taken."""
    return t.At(lift(body), variable(symbol), lift(point))


def diff(body: Any, first: Any, *more: Any) -> Expr:
    """The derivative by each variable in turn. A count after a variable repeats it."""
    result = t.Derivative(lift(body), lift(first))
    for by in more:
        if isinstance(by, int) and by < 1:
            raise NotationError("the order of a derivative is 1 or more")
        for symbol in [result.variable] * (by - 1) if isinstance(by, int) else [lift(by)]:
            result = t.Derivative(result, symbol)
    return result


def hessian(body: Any, by: Any) -> Expr:
    return diff(body, by, 2)


grad = Derivative = diff

# Matrices


def _of_one(node: Callable[[Expr], Expr]) -> Callable[[Any], Expr]:
    return lambda operand: node(lift(operand))


Trace = trace = _of_one(t.Trace)
Determinant = det = _of_one(t.Determinant)
Identity = eye = _of_one(t.Identity)
Transpose, Inverse, norm, diag = map(_of_one, (t.Transpose, t.Inverse, t.Norm, t.Diag))


def ZeroMatrix(rows: Any, columns: Any = 1) -> Expr:
    return t.Filled(t.ZERO, (lift(rows), lift(columns)))


def OneMatrix(rows: Any, columns: Any = 1) -> Expr:
    return t.Filled(t.ONE, (lift(rows), lift(columns)))


def HadamardProduct(first: Any, *others: Any) -> Expr:
    return t.Hadamard(tuple(map(lift, (first, *others))))


def Matrix(rows: Sequence[Any]) -> Expr:
    """A column from a list of entries, or a matrix from a list of rows."""
    return t.Grid(tuple(tuple(map(lift, row if isinstance(row, list | tuple) else [row])) for row in rows))


def stack(body: Any, limits: Any) -> Expr:
    """The vector of a scalar, or the matrix of a row, as an index runs over its range."""
    return t.Stack(lift(body), *span(limits))


@dataclass(frozen=True)
class _Slice(Definition):
    """A row or a column, which prints by its subscript."""

    def __call__(self, *values: Any) -> t.Named:
        matrix, index = map(lift, values)
        along = int(self.name == "row")
        runner = fresh(t.Symbol("rc"[along], integer=True), matrix, index)
        entry = matrix[(index, runner) if along else (runner, index)]
        assert isinstance(entry, t.Entry)
        first = entry.first[along]
        entries = t.Stack(entry, runner, lift(first), size(shape(matrix)[along] + (first - 1)))
        return t.Named(self, (matrix, index), entries.T if along else entries)


row, column = _Slice("row", (), t.ZERO, "{#1}_{#2,:}"), _Slice("column", (), t.ZERO, "{#1}_{:,#2}")


# Statements


def _relation(op: t.Comparison, left: Any, right: Any) -> Expr:
    return t.Relation(op, lift(left), lift(right))


Eq, Ne = partial(_relation, "="), partial(_relation, "!=")
Lt, Le, Gt, Ge = (partial(_relation, op) for op in ("<", "<=", ">", ">="))
Not = _of_one(t.Not)


def And(*statements: Any) -> Expr:
    return t.And(tuple(map(lift, statements)))


def Or(*statements: Any) -> Expr:
    return t.Or(tuple(map(lift, statements)))


def implies(premise: Any, conclusion: Any) -> Expr:
    return t.Implies(lift(premise), lift(conclusion))


def iff(left: Any, right: Any) -> Expr:
    return t.Iff(lift(left), lift(right))


Implies, Equivalent = implies, iff


def for_all(statement: Any, first: Any, *more: Any) -> Expr:
    """For each integer of a range (i, 1, m), or each value of a symbol. The first is the innermost."""
    result = lift(statement)
    for over in (first, *more):
        result = t.ForAll(result, *span(over)) if isinstance(over, tuple) else t.ForAll(result, variable(over))
    return result


def exists(statement: Any, first: Any, *more: Any) -> Expr:
    """For some integer of a range (i, 1, m), or some value of a symbol. The first is the innermost."""
    result = lift(statement)
    for over in (first, *more):
        result = t.Not(for_all(t.Not(result), over))
    return result


@dataclass(frozen=True)
class _Set:
    """A statement of membership that still lacks its element."""

    membership: t.OneOf | t.Between


def FiniteSet(*values: Any) -> _Set:
    return _Set(t.OneOf(t.ZERO, tuple(map(lift, values))))


def Range(start: Any, stop: Any) -> _Set:
    """The integers from `start` up to, but without, `stop`."""
    end = lift(stop)
    if isinstance(end, t.Add) and end.terms[-1] == t.ONE:
        end = end.terms[0] if len(end.terms) == 2 else t.Add(end.terms[:-1])
    elif end != t.INFINITY:
        end = t.Number(end.value - 1) if isinstance(end, t.Number) else end - 1
    return _Set(t.Between(t.ZERO, lift(start), end, integer=True))


class Interval(_Set):
    def __init__(self, start: Any, end: Any, left_open: bool = False, right_open: bool = False) -> None:
        super().__init__(t.Between(t.ZERO, lift(start), lift(end), (left_open, right_open)))

    open = staticmethod(lambda start, end: Interval(start, end, True, True))
    Lopen = staticmethod(lambda start, end: Interval(start, end, True, False))
    Ropen = staticmethod(lambda start, end: Interval(start, end, False, True))


def Contains(element: Any, members: Any) -> Expr:
    if isinstance(members, set):
        members = FiniteSet(*sorted(members, key=str))
    if not isinstance(members, _Set):
        raise NotationError("Contains takes a FiniteSet, a Range or an Interval, imported from chalkproof")
    return replace(members.membership, element=lift(element))


def between(element: Any, first: Any, last: Any) -> Expr:
    """That the element is one of the integers from `first` to `last`."""
    return t.Between(lift(element), lift(first), lift(last), integer=True)


def _property(name: Any) -> Callable[[Any], Expr]:
    return _of_one(partial(t.Property, name))


class Q:
    """Properties. Definite and semidefinite include symmetric."""

    symmetric, diagonal, orthogonal = map(_property, ("symmetric", "diagonal", "orthogonal"))
    positive_definite, positive_semidefinite = map(_property, ("positive_definite", "positive_semidefinite"))
    invertible, fullrank, full_column_rank = map(_property, ("invertible", "full_rank", "full_column_rank"))
    integer = _property("integer")
    positive, nonnegative, negative, nonpositive, nonzero = (partial(rel, right=0) for rel in (Gt, Ge, Lt, Le, Ne))


# Optimisers, and the shape of a function. `where` constrains the variable.


def _optimum(
    sense: Literal["min", "max"], point: Any, body: Any, over: Any, *, unique: bool = False, where: Any = None
) -> Expr:
    symbol, best = variable(over), lift(point)
    if best == t.ZERO and not symbol.slots and shape(symbol) != SCALAR:
        best = t.Filled(t.ZERO, symbol.shape)
    return t.Optimum(lift(body), symbol, best, sense, unique, _optional(where))


def _optimisers(sense: Literal["min", "max"], body: Any, over: Any, *, where: Any = None) -> Expr:
    return t.Optimisers(lift(body), variable(over), sense, _optional(where))


def _curved(concave: bool, body: Any, over: Any, *, where: Any = None) -> Expr:
    return t.Convex(lift(body), variable(over), concave, _optional(where))


def _monotone(falling: bool, body: Any, over: Any, *, strict: bool = True, where: Any = None) -> Expr:
    return t.Monotone(lift(body), variable(over), falling, strict, _optional(where))


minimises = minimizes = partial(_optimum, "min")
maximises = maximizes = partial(_optimum, "max")
argmin, argmax = partial(_optimisers, "min"), partial(_optimisers, "max")
convex, concave = partial(_curved, False), partial(_curved, True)
increasing, decreasing = partial(_monotone, False), partial(_monotone, True)


def _optional(statement: Any) -> Expr | None:
    return None if statement is None else lift(statement)
