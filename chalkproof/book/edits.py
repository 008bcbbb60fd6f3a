"""Small edits of a line as written: the slips that people make, and so also the ways to mend them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from ..notation import shapes
from ..notation import tree as t
from ..notation.definitions import Definition
from ..notation.expr import Expr, NotationError, Unsupported
from ..notation.shapes import SCALAR, is_infinite, shape
from ..notation.traversal import free_symbols
from ..script.declarations import is_index
from ..script.domains import is_statement

Kind = Literal["sign", "factor", "transpose", "order", "power", "index", "relation"]
Change = tuple[Kind, Expr, Expr]  # what kind of edit, the part that it changes, and what that becomes
RELATIONS: dict[str, tuple[t.Comparison, ...]] = {"<": ("<=", ">"), "<=": (">=",), ">": (">=", "<"), ">=": ("<=",)}


@dataclass(frozen=True)
class Edit:
    kind: Kind
    old: Expr
    new: Expr
    line: Expr  # the whole line afterwards. It may be ill-shaped, or have the same value as before


def edits(line: Expr) -> Iterator[Edit]:
    """Every edit in one place, outermost first. The body of a definition is left alone."""
    indices = tuple(symbol for symbol in free_symbols(line) if is_index(symbol))
    level: list[tuple[Expr, Callable[[Expr], Expr], tuple[t.Symbol, ...], bool]] = [
        (line, lambda new: new, indices, True)
    ]
    for node, rebuild, scope, is_term in level:
        with suppress(NotationError, Unsupported):
            for kind, old, new in _changes(node, scope, is_term):
                with suppress(NotationError, Unsupported):
                    yield Edit(kind, old, new, rebuild(new))
        inner = (*scope, node.variable) if isinstance(node, t.Reduce | t.Stack | t.ForAll) else scope
        for place, child in _parts(node):
            whole = isinstance(node, t.Add | t.Relation | t.Apply | t.Reduce | t.Integral | t.Named | t.Derivative)
            level.append((child, _placing(node, place, rebuild), inner, whole))


def _parts(node: Expr) -> list[tuple[int, Expr]]:
    """The children that may be edited, each with its place among them all."""
    children = list(enumerate(node.children))
    match node:
        case t.Symbol() | t.Identity() | t.Filled() | t.Marginal() | t.Indexed() | t.Entry(t.Symbol() | t.Indexed()):
            return []
        case t.Weighted():
            return children[1:]
        case t.Named():
            return children[:-1]
        case t.Binder() | t.Derivative() | t.Entry():
            return children[:1]
    return children


def _placing(parent: Expr, place: int, rebuild: Callable[[Expr], Expr]) -> Callable[[Expr], Expr]:
    return lambda new: rebuild(_with_child(parent, place, new))


def _with_child(parent: Expr, place: int, new: Expr) -> Expr:
    node = parent.with_child(place, new)
    if isinstance(node, t.Named) and isinstance(node.definition, Definition):
        return node.definition(*node.arguments)
    return node


def _changes(node: Expr, scope: tuple[t.Symbol, ...], is_term: bool) -> Iterator[Change]:
    if is_statement(node) or not shapes.is_term(node):
        if isinstance(node, t.Relation):
            yield from (("relation", node, replace(node, op=op)) for op in RELATIONS.get(node.op, ()))
        return
    if is_term and node != t.ZERO and not is_infinite(node) and node not in scope:
        yield "sign", node, node.operand if isinstance(node, t.Neg) else t.Neg(node)
        scaled = node.operand if isinstance(node, t.Neg) else node  # 2λu reads better than 2(-λu)
        for new in (t.Mul((t.Number(Fraction(2)), scaled)), scaled / 2):
            yield "factor", node, new if scaled is node else t.Neg(new)
    yield from (("index", node, new) for new in _reindexed(node, scope))
    match node:
        case t.Transpose(operand) | t.Inverse(operand):
            yield "transpose" if isinstance(node, t.Transpose) else "power", node, operand
        case t.Pow(base, t.Number(power)):
            yield from (("power", node, base if to == 1 else base**to) for to in (power - 1, power + 1) if to)
        case t.Mul(factors):
            for at in range(len(factors) - 1):
                first, second = factors[at : at + 2]
                if first != second and SCALAR not in (shape(first), shape(second)):
                    yield "order", node, t.Mul((*factors[:at], second, first, *factors[at + 2 :]))
        case t.Norm() | t.Symbol(integer=False, shape=(t.ONE, t.ONE)):
            yield "power", node, node**2
    if not isinstance(node, t.Transpose | t.Identity | t.Neg) and shape(node) != SCALAR:
        yield "transpose", node, node.T


def _reindexed(node: Expr, scope: tuple[t.Symbol, ...]) -> Iterator[Expr]:
    """Another index in the place of one, two indices exchanged, or a bound moved by one."""
    match node:
        case t.Symbol() if node in scope:
            yield from (other for other in scope if other != node)
        case t.Indexed() | t.Entry():
            for place, child in list(enumerate(node.children))[1:]:
                if child in scope:
                    yield from (_with_child(node, place, other) for other in scope if other != child)
            if isinstance(node, t.Entry) and isinstance(node.matrix, t.Indexed):
                yield from (replace(node, matrix=member) for member in _reindexed(node.matrix, scope))
            if isinstance(node, t.Entry) and t.ONE not in shape(node.matrix) and node.row != node.column:
                yield replace(node, row=node.column, column=node.row)
        case t.Reduce(lower=lower, upper=upper):
            for by in (1, -1):
                yield from () if is_infinite(lower) else [replace(node, lower=_moved(lower, by))]
                yield from () if is_infinite(upper) else [replace(node, upper=_moved(upper, by))]


def _moved(bound: Expr, by: int) -> Expr:
    if isinstance(bound, t.Number):
        return t.Number(bound.value + by)
    if isinstance(bound, t.Add) and len(bound.terms) == 2 and bound.terms[1] == (-t.ONE if by > 0 else t.ONE):
        return bound.terms[0]
    return bound + 1 if by > 0 else bound - 1
