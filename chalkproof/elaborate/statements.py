"""Statements into formulas. The two agree wherever the statement is defined and the provisos hold."""

from __future__ import annotations

from ..core import matrices, rewrite, sums
from ..core.formulas import TRUE, And, Definite, ForAll, Formula, Implies, IsInteger, Literal, Or, every, negate
from ..core.masks import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from ..core.terms import fresh
from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.meaning import meaning
from ..notation.scope import fresh as fresh_symbol
from ..notation.scope import substitute
from ..notation.shapes import is_infinite, shape
from . import chance, limits
from .scope import Scope

SIGNS = {"=": NIL, "!=": NONZERO, "<": NEGATIVE, "<=": NONPOSITIVE, ">": POSITIVE, ">=": NONNEGATIVE}


def translate(scope: Scope, expr: Expr) -> Formula:
    if isinstance(expr, t.Optimum):
        scope.term(expr.point)  # for its provisos, as the body may never look at the point
    if (written_out := meaning(expr)) is not None:
        return translate(scope, written_out)
    match expr:
        case t.Relation("=", t.Limit() as limit, end) | t.Relation("=", end, t.Limit() as limit) if is_infinite(end):
            return limits.tends_to(scope, limit, end)
        case t.Property("convergent", t.Derivative() as slope):
            scope.term(slope)  # its provisos say that it exists
            return TRUE
        case t.Property("convergent", t.Binder() as operand):
            return limits.converges(scope, operand)
        case t.Relation(op, left, right):
            gap, axes = scope.term(left) - scope.term(right), scope.indices(shape(right if left == t.ZERO else left))
            if axes and op == "!=":
                return Literal(sums.total(scope.facts, axes, gap * gap), POSITIVE)
            return every(axes, Literal(gap, SIGNS[op]))
        case t.Property():
            return _property(scope, expr)
        case t.Not(statement):
            return negate(translate(scope, statement))
        case t.And(parts) | t.Or(parts):
            return _connective(scope, parts, And if isinstance(expr, t.And) else Or)
        case t.Implies(premise, conclusion):
            formula = translate(scope, premise)
            return Implies(formula, _where(scope, formula, conclusion))
        case t.Stochastic():
            return chance.statement(scope, expr)
        case t.ForAll():
            return _for_all(scope, expr)
    raise Unsupported(f"{expr} is not a statement that Chalkproof can work with")


def _connective(scope: Scope, parts: tuple[Expr, ...], joined: type[And | Or]) -> Formula:
    formulas: list[Formula] = []
    for part in parts:
        earlier = joined(tuple(formulas))
        formula = _where(scope, earlier if joined is And else negate(earlier), part)
        formulas += formula.parts if isinstance(formula, joined) else [formula]
    return formulas[0] if len(formulas) == 1 else joined(tuple(formulas))


def _where(scope: Scope, guard: Formula, expr: Expr) -> Formula:
    """A part that matters only where the guard holds, and so needs its provisos only there."""
    if guard == TRUE:
        return translate(scope, expr)
    inner = scope.inner()
    formula = translate(inner, expr)
    if scope.merge(inner):
        return formula
    scope.absorb(inner, lambda proviso: Implies(guard, proviso))
    return rewrite.restate(scope.facts, formula)


def _property(scope: Scope, expr: t.Property) -> Formula:
    operand, (rows, columns) = expr.operand, shape(expr.operand)
    match expr.name:
        case "integer":
            return every(scope.indices((rows, columns)), IsInteger(scope.term(operand)))
        case "symmetric":
            return translate(scope, t.Relation("=", operand, operand.T))
        case "invertible":
            return Literal(scope.term(t.Determinant(operand)), NONZERO)
        case "orthogonal":
            return translate(scope, t.Relation("=", operand.T * operand, t.Identity(rows)))
        case "diagonal":
            (row, column), entry = scope.square(operand)
            off_diagonal = entry * (1 - matrices.delta(scope.facts, row.value, column.value))
            return every((row, column), Literal(off_diagonal, NIL))
        case "full_column_rank":
            return translate(scope, t.Property("positive_definite", operand.T * operand))
        case "full_rank" if rows == columns:
            return translate(scope, t.Property("invertible", operand))
        case "full_rank":
            tall, wide = (t.Property("full_column_rank", matrix) for matrix in (operand, operand.T))
            return translate(scope, t.Implies(rows >= columns, tall) & t.Implies(rows <= columns, wide))
        case "convergent":
            raise Unsupported(f"{operand} is no limit, integral or series")
    strict = expr.name == "positive_definite"
    if rows == t.ONE:
        return Literal(scope.term(operand), POSITIVE if strict else NONNEGATIVE)
    return Definite(*scope.square(operand), strict)


def _for_all(scope: Scope, expr: t.ForAll) -> Formula:
    variable = expr.variable
    if expr.lower is None or expr.upper is None:
        name = scope.quantified(variable)
        inner = scope.inner({variable: name})
    elif is_infinite(expr.lower) or is_infinite(expr.upper):
        least = expr.lower.value if isinstance(expr.lower, t.Number) else -1
        sign: t.Sign | None = "positive" if least > 0 else "nonnegative" if least == 0 else None
        own = fresh_symbol(t.Symbol(variable.name, integer=True, sign=sign), expr)
        body = t.Implies(t.Between(own, expr.lower, expr.upper), substitute(expr.body, {variable: own}))
        return translate(scope, t.ForAll(body, own))
    else:
        start = scope.integer(expr.lower)
        name = fresh(size=scope.integer(expr.upper) - start + 1, source=variable)
        inner = scope.inner({variable: start + name.value})
    formula = every((name,), translate(inner, expr.body))
    scope.absorb(inner, lambda proviso: ForAll((name,), proviso))
    return formula if inner.facts is scope.facts else rewrite.restate(scope.facts, formula)
