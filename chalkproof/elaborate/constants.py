"""What the variables of "up to a constant" range over: all that the givens allow, where both sides are defined."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from ..notation import tree as t
from ..notation.constants import Comparison
from ..notation.expr import Expr, Unsupported
from ..notation.randomness import is_random
from ..notation.scope import fresh, substitute
from ..notation.traversal import base_of, conjuncts, free_symbols, walk
from ..verdict import Status
from .definedness import conditions
from .equations import Judge, Statements, is_integer, linked, names_in, ties


def with_ranges(claim: Expr, given: Statements, judge: Judge) -> tuple[Expr, Statements]:
    """Raises `Unsupported` where such a statement would hold for want of room to vary."""

    def visit(node: Expr, facts: Statements, bound: frozenset[t.Symbol]) -> Expr:
        if not _has_comparison(node):
            return node
        match node:
            case t.UpToConstant():
                plain = (part for part in conjuncts(t.And(facts)) if not _has_comparison(part))
                return _ranged(Comparison.of(node), tuple(plain), bound, judge).statement
            case t.Implies(premise):
                facts = (*facts, premise)
            case t.Binder(_, variable):
                bound |= {variable}
        return node.map(lambda part: visit(part, facts, bound))

    return visit(claim, given, frozenset()), tuple(visit(own, given, frozenset()) for own in given)


def sets_range(given: Expr, claim: Expr) -> bool:
    """Whether the given is part of what the claim says, and so is needed whatever the proof."""
    comparisons = (node for node in walk(claim) if isinstance(node, t.UpToConstant)) if _has_comparison(claim) else ()
    return any(symbol in free_symbols(given) for own in comparisons for symbol in Comparison.of(own).variables)


@lru_cache(maxsize=1 << 16)
def _has_comparison(expr: Expr) -> bool:
    return isinstance(expr, t.UpToConstant) or any(map(_has_comparison, expr.children))


def _ranged(own: Comparison, facts: Statements, bound: frozenset[t.Symbol], judge: Judge) -> Comparison:
    def restricts(statement: Expr) -> bool:
        return not set(own.variables).isdisjoint(free_symbols(statement))

    allowed = tuple(filter(restricts, facts))
    if clash := sorted(symbol.name for symbol in bound.intersection(free_symbols(t.And((*own.variables, *allowed))))):
        raise Unsupported(f"{clash[0]} is bound around {own.statement}, so the range of its variable is unclear")
    for fact in filter(is_random, allowed):
        raise Unsupported(f"{fact} makes the range of {own.statement} random")
    sides = t.Relation("=", own.left, own.right)
    _refuse_ties(own.variables, sides, facts)
    # One that the givens imply would only be in the way.
    needs = (part for condition in conditions(sides) for part in conjuncts(condition.exact) if restricts(part))
    domain = (need for need in needs if bound or judge(need, facts) != Status.PROVED)
    own = replace(own, where=t.And(tuple(dict.fromkeys((*conjuncts(own.where), *allowed, *domain)))))
    for variable in own.variables if own.where != t.TRUE else ():
        if not _can_vary(variable, own, facts, judge):
            raise Unsupported(f"no two values of {variable} were found with {own.where}, so anything is constant in it")
    return own


def _refuse_ties(variables: tuple[t.Symbol, ...], sides: Expr, facts: Statements) -> None:
    """With y = Xw given, y would pass for a constant, and w would range only over what keeps it so."""
    equations = [equation for fact in facts for equation in ties(fact)]
    for equation in linked(variables, equations, integers=False):
        named = names_in(t.And(tuple(own for own, _ in equation.solved if base_of(own) is not None)))
        held = equation.names.intersection(names_in(sides) | named).difference(variables)
        if tied := sorted(name.name for name in held if not is_integer(name) or any(map(is_integer, variables))):
            raise Unsupported(f"{equation} ties {tied[0]} to what varies, so it is no constant: use define")
    for symbol in free_symbols(sides):
        if not set(variables).isdisjoint(free_symbols(symbol)[1:]):
            raise Unsupported(f"the size of {symbol.name} cannot vary while {symbol.name} is held constant")


def _can_vary(variable: t.Symbol, own: Comparison, facts: Statements, judge: Judge) -> bool:
    """Whether two values are certainly allowed together, at some values of the other symbols."""
    twins: dict[t.Symbol, Expr] = {}
    for symbol in own.variables:
        twins[symbol] = fresh(symbol, own.statement, *facts, *twins.values())
    place = tuple(t.Symbol(f"index {k}", integer=True) for k in range(variable.slots))
    one, other = (symbol[place] if place else symbol for symbol in (variable, twins[variable]))
    return judge(t.Relation("=", one, other), (*facts, own.where, substitute(own.where, twins))) == Status.REFUTED
