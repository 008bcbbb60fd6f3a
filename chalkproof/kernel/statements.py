"""Statements into formulas."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core import matrices, rewrite, sums
from ..core.formulas import TRUE, All, Definite, Either, Formula, Given, Literal, Whole, every, negate
from ..core.masks import DECLARED, NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from ..core.terms import ONE, fresh
from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.meaning import meaning
from ..notation.scope import fresh as fresh_symbol
from ..notation.scope import substitute
from ..notation.shapes import SCALAR, is_infinite, shape
from . import analysis

if TYPE_CHECKING:
    from .lowering import Lowering

SIGNS = {"=": NIL, "!=": NONZERO, "<": NEGATIVE, "<=": NONPOSITIVE, ">": POSITIVE, ">=": NONNEGATIVE}


def lower(scope: Lowering, expr: Expr) -> Formula:
    if (written_out := meaning(expr)) is not None:
        return lower(scope, written_out)
    match expr:
        case t.Relation("=", t.Limit() as limit, end) | t.Relation("=", end, t.Limit() as limit) if is_infinite(end):
            return analysis.diverges(scope, limit, 1 if end == t.INFINITY else -1)
        case t.Relation():
            return _relation(scope, expr)
        case t.Property():
            return _property(scope, expr)
        case t.Not(statement):
            return negate(lower(scope, statement))
        case t.And() | t.Or():
            return _connective(scope, expr)
        case t.Implies(premise, conclusion):
            formula = lower(scope, premise)
            return Given(formula, _supposing(scope, formula, premise, conclusion))
        case t.ForAll():
            return _for_all(scope, expr)
    raise Unsupported(f"{expr} is not a statement that Chalkproof can work with")


def _connective(scope: Lowering, expr: t.And | t.Or) -> Formula:
    """A part matters only where those before it have not settled the answer."""
    joined, parts = All if isinstance(expr, t.And) else Either, expr.statements
    formulas: list[Formula] = []
    for position, part in enumerate(parts):
        before = parts[0] if position == 1 else type(expr)(parts[:position])
        guard: Formula = joined(tuple(formulas))
        if joined is Either:
            before, guard = t.Not(before), negate(guard)
        formula = _supposing(scope, guard, before, part)
        formulas += formula.parts if isinstance(formula, joined) else [formula]
    return formulas[0] if len(formulas) == 1 else joined(tuple(formulas))


def _supposing(scope: Lowering, guard: Formula, condition: Expr, expr: Expr) -> Formula:
    """The formula of a statement that matters only where the guard holds."""
    if guard == TRUE:
        return lower(scope, expr)
    plain = scope.inner()
    formula = lower(plain, expr)
    if all(obligation.kink or obligation.source is None for obligation, _ in plain.obligations):
        scope.merge(plain)
        return formula
    inner = scope.inner(guard=guard)
    formula = lower(inner, expr)
    scope.leave_guard(inner, guard, condition)
    return rewrite.restate(scope.facts, formula)


def _relation(scope: Lowering, expr: t.Relation) -> Formula:
    left, right = scope.term(expr.left), scope.term(expr.right)
    gap = left if not right else scope.sum([left, scope.product(right, -ONE)])
    dimensions = shape(expr.right if expr.left == t.ZERO else expr.left)
    if dimensions != SCALAR:
        axes = tuple(axis for axis in scope.axes(dimensions) if axis)
        scope.kink(sums.total(scope.facts, axes, gap * gap) if scope.moving else gap, expr)
        if expr.op != "!=":
            return every(axes, Literal(gap, SIGNS[expr.op]))
        return Literal(sums.total(scope.facts, axes, gap * gap), POSITIVE)
    scope.kink(gap, t.Relation("!=", expr.left, expr.right))
    formula = Literal(gap, SIGNS[expr.op])
    if expr.op != "=" and not scope.as_written(gap) & ~formula.signs:
        scope.require(formula, expr)  # records it as known
    return formula


def _property(scope: Lowering, expr: t.Property) -> Formula:
    operand, (rows, columns) = expr.operand, shape(expr.operand)
    if not scope.term(operand).free.isdisjoint(scope.moving):
        raise Unsupported(f"the condition {expr} under a derivative")
    match expr.name:
        case "integer":
            return every(tuple(axis for axis in scope.axes((rows, columns)) if axis), Whole(scope.term(operand)))
        case "symmetric":
            return lower(scope, t.Relation("=", operand, operand.T))
        case "invertible":
            return Literal(matrices.determinant(scope.facts, scope.square(operand)), NONZERO)
        case "orthogonal":
            return lower(scope, t.Relation("=", operand.T * operand, t.Identity(rows)))
        case "diagonal":
            (row, column), entry = scope.square(operand)
            return every(
                (row, column), Literal(entry * (1 - matrices.delta(scope.facts, row.value, column.value)), NIL)
            )
        case "full_column_rank":
            return lower(scope, t.Property("positive_definite", operand.T * operand))
        case "full_rank" if rows == columns:
            return lower(scope, t.Property("invertible", operand))
        case "full_rank":
            tall, wide = (t.Property("full_column_rank", matrix) for matrix in (operand, operand.T))
            return lower(scope, t.Implies(rows >= columns, tall) & t.Implies(rows <= columns, wide))
    strict = expr.name == "positive_definite"
    if rows == t.ONE:
        return Literal(scope.term(operand), POSITIVE if strict else NONNEGATIVE)
    return Definite(*scope.square(operand), strict)


def _for_all(scope: Lowering, expr: t.ForAll) -> Formula:
    variable = expr.variable
    if expr.lower is None or expr.upper is None:
        name = fresh(variable.integer, DECLARED[variable.sign], source=variable)
        inner = scope.inner({variable: name})
    elif is_infinite(expr.lower) or is_infinite(expr.upper):
        own = fresh_symbol(t.Symbol(variable.name, integer=True), expr)
        body = t.Implies(t.Between(own, expr.lower, expr.upper), substitute(expr.body, {variable: own}))
        return lower(scope, t.ForAll(body, own))
    else:
        start = scope.integer(expr.lower)
        name = fresh(size=scope.integer(expr.upper) - start + 1, source=variable)
        inner = scope.inner({variable: start + name.value})
    formula = lower(inner, expr.body)
    scope.leave_binder(inner, name, variable, expr.lower, expr.upper)
    formula = every((name,), formula)
    return formula if inner.facts is scope.facts else rewrite.restate(scope.facts, formula)
