"""Free symbols, and substitution that captures nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from .expr import Expr, NotationError, Unsupported
from .tree import And, At, Binder, Derivative, Entry, Indexed, Symbol

AnyBinder = TypeVar("AnyBinder", bound=Binder)
SCOPED = ("body", "where")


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


def fresh(symbol: Symbol, *avoiding: Expr) -> Symbol:
    """A primed copy of the symbol that occurs in none of the expressions."""
    taken = {other.name for expr in (symbol, *avoiding) for other in walk(expr) if isinstance(other, Symbol)}
    while symbol.name in taken:
        symbol = replace(symbol, name=symbol.name + "'", latex=symbol.latex and "{" + symbol.latex + "}'")
    return symbol


def rebound(binder: AnyBinder, variable: Symbol) -> AnyBinder:
    """The binder with another variable, which must not be free in it."""
    scoped = ((name, getattr(binder, name, None)) for name in SCOPED)
    renamed: dict[str, Any] = {
        name: substitute(part, {binder.variable: variable}) for name, part in scoped if part is not None
    }
    return replace(binder, variable=variable, **renamed)


def substitute(expr: Expr, values: Mapping[Symbol, Expr]) -> Expr:
    """Replace free symbols, all at once. A family can be replaced only by another family.

    A derivative is taken before anything in it is replaced.
    """
    done: dict[Expr, Expr] = {}

    def visit(node: Expr) -> Expr:
        if node not in done:
            live = {symbol: values[symbol] for symbol in free_symbols(node) if symbol in values}
            done[node] = rebuild(node, live) if live else node
        return done[node]

    def rebuild(node: Expr, live: dict[Symbol, Expr]) -> Expr:
        if isinstance(node, Symbol) and node in live:
            return live[node]
        if isinstance(node, Binder):
            return under_binder(node, live)
        if isinstance(node, Derivative) and (base := base_of(node.variable)) is not None:
            moved = visit(base)
            held = _mentions(live.values(), base) or (base not in live and _mentions(live.values(), moved))
            clash = held or _merges(node, base, moved, live)
            if clash or (base in live and not _is_renaming(node, base, live)):
                own = fresh(base, node, *live.values())
                return under_binder(At(substitute(node, {base: own}), own, base), live)
            return _oriented(node, node.map(visit), live)
        return node.map(visit)

    def under_binder(node: Binder, live: dict[Symbol, Expr]) -> Expr:
        inner = {symbol: value for symbol, value in live.items() if symbol != node.variable}
        variable = substitute(node.variable, inner)
        assert isinstance(variable, Symbol)
        if _mentions(inner.values(), variable) or _merges(node, node.variable, variable, inner):
            variable = fresh(variable, node, *live.values())
        if variable != node.variable:
            inner[node.variable] = variable
        changes = {
            name: substitute(part, inner) if name in SCOPED else visit(part)
            for name, part in zip(node.__match_args__, node.parts, strict=True)
            if isinstance(part, Expr) and name != "variable"
        }
        return replace(node, variable=variable, **changes)

    return visit(expr)


def _mentions(exprs: Collection[Expr], symbol: Expr) -> bool:
    return any(symbol in free_symbols(expr) for expr in exprs)


def _merges(node: Expr, old: Symbol, new: Expr, values: Mapping[Symbol, Expr]) -> bool:
    """Whether new sizes make another symbol the same as the variable, which goes from `old` to `new`."""
    others = (other for other in free_symbols(node) if other != old and other not in values)
    return isinstance(new, Symbol) and any(
        other.name == new.name and substitute(other, values) == new for other in others
    )


def _oriented(old: Derivative, new: Expr, values: Mapping[Symbol, Expr]) -> Expr:
    """A Jacobian stays n by m at n = 1, though a derivative by a scalar has the shape of its function."""
    from .shapes import shape, size

    with suppress(NotationError, Unsupported):  # the verifier says so
        sides = tuple(size(substitute(side, values)) for side in shape(old))
        if sides != shape(new) == sides[::-1]:
            return new.T
    return new


def _is_renaming(node: Derivative, base: Symbol, live: dict[Symbol, Expr]) -> bool:
    """Whether the variable becomes a symbol that the derivative would hold in no other way."""
    new, others = live[base], [value for symbol, value in live.items() if symbol != base]
    return isinstance(new, Symbol) and not _mentions([node, *others], new)
