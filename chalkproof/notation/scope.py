"""Substitution that captures nothing."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from .expr import Expr, NotationError, Unsupported
from .randomness import keep_constant
from .shapes import shape, size
from .traversal import SCOPED, base_of, free_symbols, walk
from .tree import At, Binder, Derivative, Stochastic, Symbol

AnyBinder = TypeVar("AnyBinder", bound=Binder)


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
        if isinstance(node, Stochastic):
            keep_constant(node, live)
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
    with suppress(NotationError, Unsupported):  # the verifier says so
        sides = tuple(size(substitute(side, values)) for side in shape(old))
        if sides != shape(new) == sides[::-1]:
            return new.T
    return new


def _is_renaming(node: Derivative, base: Symbol, live: dict[Symbol, Expr]) -> bool:
    """Whether the variable becomes a symbol that the derivative would hold in no other way."""
    new, others = live[base], [value for symbol, value in live.items() if symbol != base]
    return isinstance(new, Symbol) and not _mentions([node, *others], new)
