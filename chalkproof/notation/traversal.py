"""The nodes of a tree, and its free symbols."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from .expr import Expr
from .tree import And, Binder, Entry, Indexed, Symbol

SCOPED = ("body", "where")  # the parts of a binder in which its variable is bound


def walk(expr: Expr) -> Iterator[Expr]:
    """Each distinct node once, parents first and from the left."""
    seen, stack = set(), [expr]
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            yield node
            stack.extend(reversed(node.children))


@lru_cache(maxsize=1 << 16)
def free_symbols(expr: Expr) -> tuple[Symbol, ...]:
    """In order of appearance, and with the sizes of matrices."""
    found: dict[Symbol, None] = {expr: None} if isinstance(expr, Symbol) else {}
    if not isinstance(expr, Binder):
        for child in expr.children:
            found.update(dict.fromkeys(free_symbols(child)))
        return tuple(found)
    for name, part in zip(expr.__match_args__, expr.parts, strict=True):
        if isinstance(part, Expr):
            hidden = expr.variable if name in (*SCOPED, "variable") else None
            found.update(dict.fromkeys(symbol for symbol in free_symbols(part) if symbol != hidden))
    return tuple(found)


def conjuncts(fact: Expr) -> list[Expr]:
    return [part for each in fact.statements for part in conjuncts(each)] if isinstance(fact, And) else [fact]


def base_of(variable: Expr) -> Symbol | None:
    """The symbol that a derivative's variable is, or is a part of."""
    if isinstance(variable, Entry):
        return base_of(variable.matrix)
    return variable.base if isinstance(variable, Indexed) else variable if isinstance(variable, Symbol) else None
