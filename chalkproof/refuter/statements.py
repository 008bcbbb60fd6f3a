"""How to evaluate statements. True and False are certain; None means that balls leave a defined statement open."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.shapes import is_infinite
from . import matrices as mx
from . import values as v
from .analysis import direction, is_limiting
from .binders import ranging
from .compiler import Compiler, Run, Scope
from .limits import Divergent, Infinite
from .symmetry import is_symmetric_in_form
from .values import FAILURES, Undefined, Unsure, Value


def _relation(machine: Compiler, node: t.Relation) -> Run:
    if _unnamed(node.left) == _unnamed(node.right):
        return machine.unary(lambda value: node.op in ("=", "<=", ">="), node.left)
    left, right = (extended(node, side, machine.part(side)) for side in node.children)
    return lambda scope: v.compare(node.op, left(scope), right(scope))


def extended(relation: t.Relation, side: Expr, run: Run) -> Run:
    """A side of a relation, which may be infinite if it is a limit, or is compared with infinity."""
    if is_infinite(side):
        return lambda scope: direction(side) * v.INFINITY
    term, expected = _unnamed(side), any(map(is_infinite, relation.children))
    if not (expected or isinstance(term, t.Limit)):
        return run

    def value(scope: Scope) -> Value:
        try:
            return run(scope)
        except Infinite as infinite:
            if isinstance(term, t.Limit):
                return infinite.direction * v.INFINITY
            raise
        except Divergent as divergent:
            if not (expected and divergent.direction):
                raise
            if is_limiting(term):
                return divergent.direction * v.INFINITY
            raise Unsure("infinity is a part of a side") from None

    return value


def _unnamed(expr: Expr) -> Expr:
    return _unnamed(expr.value) if isinstance(expr, t.Named) else expr


def _property(machine: Compiler, node: t.Property) -> Run:
    if node.name == "convergent":
        return partial(_has_a_value, machine.part(node.operand))
    test = partial(mx.has_property, node.name, known_symmetric=is_symmetric_in_form(node.operand))
    return machine.unary(machine.charged(test, 3), node.operand)


def _has_a_value(term: Run, scope: Scope) -> bool:
    try:
        term(scope)
    except (Divergent, Infinite):
        return False
    return True


def _connective(decisive: bool, parts: Iterable[Callable[[], bool | None]]) -> bool | None:
    """Kleene's strong Or, or with `decisive` False his And: one decisive part settles it, whatever the others are."""
    result: bool | None = not decisive
    undefined = doubt = None
    for part in parts:
        try:
            truth = part()
        except Undefined as error:
            undefined = undefined or error
        except (*FAILURES, Unsupported) as error:
            doubt = doubt or error
        else:
            if truth is decisive:
                return decisive
            result = None if truth is None else result
    if doubt:
        raise doubt
    if undefined:
        raise Unsure("a part is undefined, and another could not be settled") if result is None else undefined
    return result


def _joined(machine: Compiler, decisive: bool, statements: tuple[Expr, ...]) -> Run:
    runs = list(map(machine.part, statements))
    return lambda scope: _connective(decisive, (partial(run, scope) for run in runs))


def _forall(machine: Compiler, node: t.ForAll) -> Run:
    if node.lower is None or node.upper is None or is_infinite(node.lower) or is_infinite(node.upper):
        return machine.refusal(f"a statement about every {node.variable.name} cannot be evaluated")
    body, scopes = ranging(machine, node, node.lower, node.upper)
    return lambda scope: _connective(False, (partial(body, inner) for inner in scopes(scope)))


RULES: dict[type, Callable[[Compiler, Any], Run]] = {
    t.Relation: _relation,
    t.Property: _property,
    t.Not: lambda machine, node: machine.unary(lambda truth: None if truth is None else not truth, node.statement),
    t.And: lambda machine, node: _joined(machine, False, node.statements),
    t.Or: lambda machine, node: _joined(machine, True, node.statements),
    t.Implies: lambda machine, node: _joined(machine, True, (~node.premise, node.conclusion)),
    t.ForAll: _forall,
}
