"""Relations, connectives, predicates and membership."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from typing import Any

import sympy
from sympy.logic.boolalg import BooleanAtom

from .. import tree as t
from ..expr import Expr, Unsupported
from ..shapes import is_infinite, shape, size
from ..traversal import walk
from .reader import COLUMN, ROW, Reader, rule, unused

rule(BooleanAtom)(lambda term, read: t.TRUE if term else t.FALSE)
rule(sympy.And)(lambda term, read: t.And(read.each(term.args)))
rule(sympy.Or)(lambda term, read: t.Or(read.each(term.args)))
rule(sympy.Not)(lambda term, read: t.Not(*read.each(term.args)))
rule(sympy.Implies)(lambda term, read: t.Implies(*read.each(term.args)))
rule(sympy.Xor)(lambda term, read: reduce(lambda a, b: t.Not(t.Iff(a, b)), read.each(term.args)))


def _all(statements: list[Expr]) -> Expr:
    return statements[0] if len(statements) == 1 else t.And(tuple(statements))


@rule(sympy.Equivalent)
def _equivalent(term: Any, read: Reader) -> Expr:
    return _all([t.Iff(left, right) for left, right in pairwise(read.each(term.args))])


@rule(sympy.ITE)
def _if_then_else(term: Any, read: Reader) -> Expr:
    condition, then, otherwise = read.each(term.args)
    return (condition & then) | (~condition & otherwise)


@rule(sympy.Rel)
def _relation(term: Any, read: Reader) -> Expr:
    left, right = read.each(term.args)
    if isinstance(left, t.Statement) and isinstance(right, t.Statement):
        return t.Iff(left, right) if term.rel_op == "==" else t.Not(t.Iff(left, right))
    if term.rel_op in ("<", ">") and (term.gts is sympy.oo) != (term.lts is sympy.S.NegativeInfinity):
        return _defined(read(term.lts if term.gts is sympy.oo else term.gts))  # as in solve's 1 < x < oo
    return t.Relation("=" if term.rel_op == "==" else term.rel_op, left, right)


def _defined(value: Expr) -> Expr:
    """That the value is a real number."""
    if is_infinite(value) or any(isinstance(node, t.Limit) for node in walk(value)):  # an equation allows oo = oo
        raise Unsupported(f"whether {value} is finite is not supported: state its value")
    return t.Relation("=", value, value)


def _triangular(matrix: Expr) -> Expr:
    """That every entry above the diagonal is zero."""
    row, column, (rows, columns) = unused(ROW, matrix), unused(COLUMN, matrix), shape(matrix)
    zero = t.Relation("=", t.Entry(matrix, row, column), t.ZERO)
    return t.ForAll(t.ForAll(zero, column, row + 1, size(columns - 1)), row, t.ZERO, size(rows - 1))


_PREDICATES: dict[str, Callable[..., Expr]] = {
    "is_true": lambda statement: statement,
    "eq": lambda a, b: t.Relation("=", a, b),
    "ne": lambda a, b: t.Relation("!=", a, b),
    "lt": Expr.__lt__,
    "le": Expr.__le__,
    "gt": Expr.__gt__,
    "ge": Expr.__ge__,
    "positive": lambda x: x > 0,
    "negative": lambda x: x < 0,
    "nonnegative": lambda x: x >= 0,
    "nonpositive": lambda x: x <= 0,
    "zero": lambda x: t.Relation("=", x, t.ZERO),
    "nonzero": lambda x: t.Relation("!=", x, t.ZERO),
    "real": _defined,
    "finite": _defined,
    "real_elements": _defined,
    "integer": lambda x: t.Property("integer", x),
    "even": lambda x: t.Property("integer", x / 2),
    "odd": lambda x: t.Property("integer", (x + 1) / 2),
    "symmetric": lambda a: t.Property("symmetric", a),
    "hermitian": lambda a: t.Property("symmetric", a),
    "orthogonal": lambda a: t.Property("orthogonal", a),
    "unitary": lambda a: t.Property("orthogonal", a),
    "invertible": lambda a: t.Property("invertible", a),
    "singular": lambda a: ~t.Property("invertible", a),
    "positive_definite": lambda a: t.Property("positive_definite", a),
    "fullrank": lambda a: t.Property("full_rank", a),
    "diagonal": lambda a: t.Property("diagonal", a),
    "normal": lambda a: t.Relation("=", a.T * a, t.Mul((a, a.T))),
    "lower_triangular": _triangular,
    "upper_triangular": lambda a: _triangular(a.T),
}


@rule(sympy.AppliedPredicate)
def _predicate(term: Any, read: Reader) -> Expr:
    name = str(term.function.name)
    if name not in _PREDICATES or term.function != getattr(sympy.Q, name):
        raise Unsupported(f"Q.{name} is not supported")
    return _PREDICATES[name](*read.each(term.arguments))


@rule(sympy.Contains)
def _contains(term: Any, read: Reader) -> Expr:
    return _member(read(term.args[0]), term.args[1], read)


def _member(element: Expr, of: Any, read: Reader) -> Expr:
    if isinstance(of, sympy.FiniteSet):
        return t.OneOf(element, read.each(of.args))
    if isinstance(of, sympy.Interval):
        lower, upper = read(of.start), read(of.end)
        if is_infinite(lower) and is_infinite(upper):
            return _defined(element)
        return t.Between(element, lower, upper, (bool(of.left_open), bool(of.right_open)))
    if isinstance(of, sympy.Range) and of.step == 1:
        upper = read(of.stop)
        return t.Between(element, read(of.start), upper if is_infinite(upper) else size(upper - 1), integer=True)
    if isinstance(of, sympy.Range) and of.args[0].is_Integer and of.args[1].is_Integer and of.size <= 100:
        return t.OneOf(element, read.each(of))
    if of is sympy.S.Integers:
        return t.Property("integer", element)
    if of is sympy.S.Naturals or of is sympy.S.Naturals0:
        return t.Between(element, read(of.inf), t.INFINITY, (False, True), integer=True)
    if isinstance(of, sympy.Union | sympy.Intersection):
        return (t.Or if of.is_Union else t.And)(tuple(_member(element, part, read) for part in of.args))
    if isinstance(of, sympy.Complement):
        return _member(element, of.args[0], read) & ~_member(element, of.args[1], read)
    raise Unsupported(f"membership of {of} is not supported")
