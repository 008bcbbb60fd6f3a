"""What a statement about random variables says, when it is no event but a claim or a given.

Each relation holds almost surely, by itself, and connectives join those facts. So "X ≥ 0 or X ≤ 0" is false of a coin
that shows ±1, and X ≠ 0 says more than "not X = 0". The prover and the refuter share this definition.
"""

from __future__ import annotations

from dataclasses import replace

from . import tree as t
from .expr import Expr, Unsupported
from .randomness import has_chance, is_random
from .traversal import free_symbols, walk


def explicit(statement: Expr, assumed: bool = False) -> Expr:
    """The statement with each "almost surely" written out. If it is `assumed`, it is to be used, and not shown."""
    if not is_random(statement) and not has_many_null_sets(statement):
        return statement
    match statement:
        case t.And() | t.Or():
            return statement.map(lambda part: explicit(part, assumed))
        case t.Not(inner):
            return t.Not(explicit(inner, not assumed))
        case t.Implies(premise, conclusion):
            return t.Implies(explicit(premise, not assumed), explicit(conclusion, assumed))
        case t.Iff():
            left, right = statement.children
            return explicit(t.Implies(left, right) & t.Implies(right, left), assumed)
        case t.Named(definition, value=value) if has_chance(definition.body):
            return explicit(value, assumed)
        case t.ForAll(body, variable, lower, upper):
            if any(is_random(end) for end in (lower, upper) if end is not None):
                raise Unsupported(f"the range of {variable} is random: put almost_surely around the whole statement")
            if assumed and _is_uncountable(statement):
                # X ≠ t holds almost surely for each t, if X is continuous, and for all t at no outcome.
                raise Unsupported(
                    f"for each {variable}, {body} may fail on another set of probability 0: "
                    "put almost_surely around the whole statement"
                )
            return replace(statement, body=explicit(body, assumed))
        case t.AlmostSurely():
            raise Unsupported(f"{statement} has one set of probability 0 for each real value: write almost_surely once")
    return t.AlmostSurely(statement) if is_random(statement) else statement


def has_many_null_sets(statement: Expr) -> bool:
    """Whether it says that something holds almost surely for each of uncountably many values."""
    if not has_chance(statement):
        return False
    rules = (node for node in walk(statement) if isinstance(node, t.ForAll) and _is_uncountable(node))
    return any(
        _has_null_set(node) and rule.variable in free_symbols(node) for rule in rules for node in walk(rule.body)
    )


def _has_null_set(node: Expr) -> bool:
    """A law keeps its variable almost surely in the support, which for the normal law leaves nothing out."""
    return isinstance(node, t.AlmostSurely) or isinstance(node, t.Distributed) and node.law.name != "Normal"


def _is_uncountable(rule: t.ForAll) -> bool:
    return rule.lower is None and bool(rule.variable.slots or not rule.variable.integer)


def as_shown(expr: Expr) -> Expr:
    """With "almost surely" written out where a reader might otherwise join relations outcome by outcome."""
    match expr:
        case _ if not is_random(expr):
            return expr
        case t.And() | t.ForAll():
            return expr.map(as_shown)
        case t.Or() | t.Not() | t.Implies() | t.Iff():
            return _marked(expr)
    return expr


def _marked(expr: Expr) -> Expr:
    if not is_random(expr):
        return expr
    if isinstance(expr, t.ForAll):
        return replace(expr, body=_marked(expr.body))
    return expr.map(_marked) if isinstance(expr, t.And | t.Or | t.Not | t.Implies | t.Iff) else t.AlmostSurely(expr)
