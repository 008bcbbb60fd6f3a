"""Givens that have nothing in common but sizes and indices. A wrong grouping can only waste work."""

from __future__ import annotations

from collections.abc import Iterable

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.shapes import SCALAR
from ..notation.traversal import free_symbols, walk

Group = tuple[Expr, ...]


def unrelated(statements: Iterable[Expr], claim: Expr) -> list[Group]:
    """The groups that no chain of shared unknowns connects with the claim, or with one another."""
    groups: list[tuple[set[object], Group]] = []
    for statement in statements:
        if unknowns := _unknowns(statement):
            linked = [group for group in groups if group[0] & unknowns]
            members = (*(member for _, own in linked for member in own), statement)
            groups = [group for group in groups if not group[0] & unknowns]
            groups.append((unknowns.union(*(own for own, _ in linked)), members))
    wanted = _unknowns(claim) if groups else set()
    return [members for unknowns, members in groups if not unknowns & wanted]


def is_whole_number(symbol: t.Symbol) -> bool:
    return symbol.integer and not symbol.slots and symbol.shape == SCALAR


def _unknowns(expr: Expr) -> set[object]:
    functions = (node.function for node in walk(expr) if isinstance(node, t.Apply) and node.function.is_unknown)
    return {*functions, *(symbol for symbol in free_symbols(expr) if not is_whole_number(symbol))}
