"""How to evaluate statements. True and False are certain; None means that balls leave a defined statement open."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from ..notation import tree as t
from ..notation.expr import Expr
from . import matrices as mx
from . import values as v
from .binders import each
from .symmetry import is_symmetric_in_form
from .values import Undefined, Unsure

if TYPE_CHECKING:
    from .machine import Machine, Run, Scope


def _relation(machine: Machine, node: t.Relation) -> Run:
    if _unnamed(node.left) == _unnamed(node.right):
        return machine.unary(lambda value: node.op in ("=", "<=", ">="), node.left)
    return machine.fold(partial(v.compare, node.op), (node.left, node.right))


def _unnamed(expr: Expr) -> Expr:
    return _unnamed(expr.value) if isinstance(expr, t.Named) else expr


def _property(machine: Machine, node: t.Property) -> Run:
    test = partial(mx.has_property, node.name, known_symmetric=is_symmetric_in_form(node.operand))
    return machine.unary(machine.charged(test, 3), node.operand)


def _until(machine: Machine, decisive: bool, statements: tuple[Expr, ...]) -> Run:
    runs = list(map(machine.part, statements))

    def run(scope: Scope) -> bool | None:
        result: bool | None = not decisive
        for part in runs:
            try:
                truth = part(scope)
            except Undefined:
                if result is None:
                    raise Unsure("a part may or may not be reached") from None
                raise
            if truth is decisive:
                return decisive
            result = None if truth is None else result
        return result

    return run


def _forall(machine: Machine, node: t.ForAll) -> Run:
    if node.lower is None or node.upper is None:
        return machine.refusal(f"a statement about every {node.variable.name} cannot be evaluated")
    instances = each(machine, node, node.lower, node.upper)
    return lambda scope: False if False in (found := instances(scope)) else None if None in found else True


RULES: dict[type, Callable[[Machine, Any], Run]] = {
    t.Relation: _relation,
    t.Property: _property,
    t.Not: lambda machine, node: machine.unary(lambda truth: None if truth is None else not truth, node.statement),
    t.And: lambda machine, node: _until(machine, False, node.statements),
    t.Or: lambda machine, node: _until(machine, True, node.statements),
    t.Implies: lambda machine, node: _until(machine, True, (~node.premise, node.conclusion)),
    t.ForAll: _forall,
}
