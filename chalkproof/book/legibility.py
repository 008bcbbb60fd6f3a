"""Ways in which a line could mean something other than what a reader sees."""

from __future__ import annotations

from collections.abc import Iterator

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.scope import free_symbols


def namesakes(*statements: Expr) -> str | None:
    """A name that stands for two different free symbols, which would print alike."""
    seen: dict[tuple[str, int, str], t.Symbol] = {}
    for symbol in free_symbols(t.And(statements)):
        if seen.setdefault((symbol.name, symbol.slots, symbol.latex), symbol) != symbol:
            return symbol.name
    return None


def remarks(line: Expr) -> Iterator[str]:
    """An index that is both free and bound is legal, but easy to misread."""
    nodes = list(_as_written(line))
    for index in dict.fromkeys(node.variable for node in nodes if isinstance(node, t.Reduce)):
        if index in free_symbols(line):
            yield f"{index} is both a free index and a summed one here: another letter would be clearer"


def _as_written(expr: Expr) -> Iterator[Expr]:
    """Nodes outside the bodies of definitions."""
    stack = [expr]
    while stack:
        yield (node := stack.pop())
        stack.extend(node.arguments if isinstance(node, t.Named) else node.children)
