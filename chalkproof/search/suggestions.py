"""Conditions to offer the author where a proviso cannot be proved, in the author's own notation."""

from __future__ import annotations

from ..core.formulas import Formula, Literal
from ..core.goal import Goal
from ..core.masks import POSITIVE
from ..elaborate.definedness import Table, conditions, domain
from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import ABS
from ..notation.scope import substitute
from ..notation.shapes import SCALAR, is_infinite, is_whole, shape
from ..notation.traversal import base_of, free_symbols
from .analysis import for_convergence, is_analytic
from .clauses import Clauses
from .raising import can_raise, raised


def suggestions(statement: Expr, proviso: Formula) -> list[Expr]:
    found = _usual(statement, _sufficient)
    if isinstance(proviso, Literal) and proviso.signs == POSITIVE and not any(map(is_analytic, proviso.poly.atoms)):
        found += [raised(proviso.poly) > 0] if can_raise(proviso.poly) else []
    return found


def sufficient(goal: Goal) -> list[Expr]:
    assert isinstance(goal.context, Clauses)
    found = for_convergence(goal.context, goal.formula)
    return [raised(own) > 0 for own in found if can_raise(own) and all(name.is_fixed for name in own.free)]


def _usual(expr: Expr, table: Table) -> list[Expr]:
    return [condition.usual for condition in conditions(expr, True, table)]


def _sufficient(node: Expr) -> list[Expr]:
    """What the translation of a node needs beyond its being defined."""
    match node:
        case t.Apply(function, arguments) if function.domain and function.extends:
            return [function.domain(*arguments)]
        case t.Pow(base, exponent) if shape(base) != SCALAR and not isinstance(exponent, t.Number | t.Neg):
            return [exponent >= 0]
        case t.Derivative(body, variable):
            return [own for own in _usual(body, _kinks) if base_of(variable) in free_symbols(own)]
        case t.Limit(body, variable, point) if shape(variable) != SCALAR:
            needs = (own for table in (domain, _sufficient, _kinks) for own in _usual(body, table))
            return [substitute(own, {variable: point}) for own in needs]
        case t.Limit(_, variable, point):
            return _throughout(node, t.TRUE if is_infinite(point) else t.Relation("!=", variable, point))
        case t.Integral(_, variable, lower, upper):
            return _throughout(node, t.Between(variable, lower, upper, (True, True)))
    return []


def _throughout(node: t.Binder, inside: Expr) -> list[Expr]:
    real = t.Symbol(node.variable.name, latex=node.variable.latex)
    return [
        t.ForAll(substitute(own if inside == t.TRUE else t.Implies(inside, own), {node.variable: real}), real)
        if node.variable in free_symbols(own)
        else own
        for table in (domain, _sufficient)
        for own in _usual(node.body, table)
    ]


def _kinks(node: Expr) -> list[Expr]:
    """That a node is not where it may have no slope."""
    match node:
        case t.Apply(function, (t.Add((*left, t.Neg(right))),)) if function == ABS and left:
            return [t.Relation("!=", t.Add(tuple(left)) if left[1:] else left[0], right)]
        case t.Apply(function, (argument,)) if function == ABS:
            return [t.Relation("!=", argument, t.ZERO)]
        case t.Relation(_, left, right):
            return [t.Relation("!=", left, right)]
        case t.Pow(base, exponent) if shape(base) == SCALAR and not is_whole(exponent):
            return [base > 0]
        case t.Determinant(matrix):
            return [t.Property("invertible", matrix)]
    return []
