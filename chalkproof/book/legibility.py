"""Ways in which a line could mean something other than what a reader sees."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.names import name_latex
from ..notation.scope import free_symbols
from ..script.definitions import Defined, OwnFunction


def confusion(*statements: Expr) -> str:
    """Why statements that are shown together would be misread, if they would."""
    name = namesakes(*statements) or lookalikes(t.And(statements))
    return f"two different things are called {name}: declare it once, or give one its own latex=" if name else ""


def namesakes(*statements: Expr) -> str | None:
    """A name that stands for two different free symbols, which would print alike."""
    seen: dict[tuple[str, int], t.Symbol] = {}
    for symbol in free_symbols(t.And(statements)):
        if seen.setdefault(_look(symbol), symbol) != symbol:
            return symbol.name
    return None


@lru_cache(maxsize=1 << 12)
def lookalikes(claim: Expr) -> str | None:
    """A name that two definitions or functions share, or one of those and a symbol, or a bound and a free symbol."""
    nodes = list(_as_written(claim))
    free = [symbol for symbol in free_symbols(claim) if symbol in nodes]
    seen: dict[tuple[str, int], object] = {_look(symbol): symbol for symbol in free}
    for node in nodes:
        match node:
            case t.Named(Defined() as own, uses) | t.Apply(OwnFunction() as own, uses):
                if seen.setdefault((own.latex or name_latex(own.name), -len(uses)), own) != own:
                    return own.name
            case t.Binder(body, variable):
                inside = set(_as_written(body)).intersection(free_symbols(body)) - {variable}
                if any(isinstance(other, t.Symbol) and _look(other) == _look(variable) for other in inside):
                    return variable.name
    return None


def _look(symbol: t.Symbol) -> tuple[str, int]:
    return symbol.latex or name_latex(symbol.name), symbol.slots


@lru_cache(maxsize=1 << 12)
def remarks(line: Expr) -> tuple[str, ...]:
    """An index that is both free and bound is legal, but easy to misread."""
    summed = dict.fromkeys(node.variable for node in _as_written(line) if isinstance(node, t.Reduce))
    both = (index for index in summed if index in free_symbols(line))
    return tuple(
        f"{index} is both a free index and a summed one here: another letter would be clearer" for index in both
    )


def _as_written(expr: Expr) -> Iterator[Expr]:
    """Nodes outside the bodies of definitions."""
    stack, seen = [expr], set()
    while stack:
        if (node := stack.pop()) not in seen:
            seen.add(node)
            yield node
            stack.extend(node.arguments if isinstance(node, t.Named) else node.children)
