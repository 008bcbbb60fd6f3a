"""Using the premise of an implication word for word, where it is too large a statement to use by proving it again."""

from __future__ import annotations

from dataclasses import replace

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.scope import free_symbols


def conjuncts(statement: Expr) -> frozenset[Expr]:
    if isinstance(statement, t.And):
        return frozenset().union(*map(conjuncts, statement.statements))
    return frozenset([statement])


def knowing(stated: frozenset[Expr], fact: Expr) -> Expr:
    """The fact without those of its premises that are stated. Where they hold, it says the same."""
    match fact:
        case t.Implies(premise, conclusion) if stated & conjuncts(premise):
            return t.Implies(_without(stated, premise), conclusion)
        case t.ForAll(body, variable):
            outside = frozenset(part for part in stated if variable not in free_symbols(part))
            return replace(fact, body=knowing(outside, body))
    return fact


def _without(stated: frozenset[Expr], premise: Expr) -> Expr:
    if isinstance(premise, t.And):
        return t.And(tuple(_without(stated, part) for part in premise.statements))
    return t.TRUE if premise in stated else premise
