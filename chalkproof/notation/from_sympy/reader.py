"""The walk over a SymPy term, and the variables that it binds on the way."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, reduce, singledispatch
from typing import Any

import sympy

from .. import tree as t
from ..expr import Expr, Unsupported
from ..scope import fresh, substitute
from ..shapes import SCALAR, is_whole, linear, shape
from ..traversal import base_of, free_symbols, walk

ROW, COLUMN, VALUE = t.Symbol("i", integer=True), t.Symbol("j", integer=True), t.Symbol("u")


class Reader:
    """Converts each shared subterm once."""

    def __init__(self) -> None:
        self.done: dict[int, tuple[Any, Expr]] = {}  # holds the term too, so that its id is not reused
        self.refusals: dict[t.Symbol, str] = {}  # symbols that may stand only where they are bound
        self.has_gradient = False

    def __call__(self, term: Any) -> Expr:
        if (pair := self.done.get(id(term))) is None:
            pair = self.done[id(term)] = term, _convert.dispatch(type(term))(term, self)
        return pair[1]

    def each(self, terms: Any) -> tuple[Expr, ...]:
        return tuple(map(self, terms))

    def refuse_if_free(self, name: str, reason: str) -> t.Symbol:
        symbol = t.Symbol(name, latex=f"refused {len(self.refusals)}")
        self.refusals[symbol] = reason
        return symbol

    def bind(self, variable: Any, body: Expr, integer: bool = False, plain: bool = False) -> tuple[Expr, t.Symbol]:
        """The body and the symbol for a binder. With `plain`, the symbol declares nothing but `integer`."""
        old = self(variable)
        if not isinstance(old, t.Symbol):
            return abstract(body, old)
        temporary = isinstance(variable, sympy.Dummy) or old in self.refusals
        if not (temporary or (plain and (old.sign or old.integer != integer))):
            return body, old
        new = replace(old, integer=integer, sign=None)
        if temporary:
            new = replace(new, name=str(variable.name).lstrip("_") or "u", latex="")
        if any(other.name == new.name and other != old for other in walk(body) if isinstance(other, t.Symbol)):
            new = fresh(new, body)
        return substitute(body, {old: new}), new


@singledispatch
def _convert(term: Any, read: Reader) -> Expr:
    raise Unsupported(f"SymPy's {type(term).__name__} is not supported")


def rule(*classes: type) -> Callable[[Callable[..., Expr]], Callable[..., Expr]]:
    """Registers the way to read these classes."""
    return lambda convert: reduce(lambda same, cls: _convert.register(cls, same), classes, convert)


def is_matrix(expr: Expr) -> bool:
    return shape(expr) != SCALAR


def unused(symbol: t.Symbol, *exprs: Expr) -> t.Symbol:
    """The symbol, primed only if its name is taken."""
    taken = any(isinstance(node, t.Symbol) and node.name == symbol.name for expr in exprs for node in walk(expr))
    return fresh(symbol, *exprs) if taken else symbol


def abstract(body: Expr, part: Expr) -> tuple[Expr, t.Symbol]:
    """The body with a new symbol in place of an entry or a call, which SymPy lets stand as a variable."""
    whole = part.function if isinstance(part, t.Apply) else base_of(part)
    symbol, inside = replace(unused(VALUE, body, part), part_of="" if whole is None else whole.name), free_symbols(part)

    @cache
    def visit(node: Expr) -> Expr:
        if node == part:
            return symbol
        changed = node.map(visit)
        if isinstance(node, t.Apply) and isinstance(part, t.Apply) and node.function == whole and changed == node:
            changed = _maybe_the_same(node, part, symbol)
        varies = isinstance(node, t.Binder | t.Derivative) and base_of(node.variable) in inside
        if varies and changed != node:
            raise Unsupported(f"{part} cannot be a variable here, since it changes inside the expression")
        return changed

    result = visit(body)
    if not isinstance(part, t.Indexed | t.Entry | t.Apply) or base_of(part) in free_symbols(result):
        raise Unsupported(f"{part} cannot be a variable here: use a symbol")
    if symbol not in free_symbols(result) and any(own in inside and not own.integer for own in free_symbols(result)):
        raise Unsupported(f"{body} moves with {part} only through its argument: take the argument as the variable")
    return result, symbol


def _maybe_the_same(call: t.Apply, variable: t.Apply, symbol: t.Symbol) -> Expr:
    """f(i) is the variable f(j) where i = j."""
    pairs = list(zip(call.arguments, variable.arguments, strict=False))
    if any(linear(a - b).keys() == {t.ONE} for a, b in pairs):
        return call
    if not all(map(is_whole, (*call.arguments, *variable.arguments))):
        raise Unsupported(f"{variable} cannot be a variable here, since {call} may be the same value: use a symbol")
    return t.Piecewise(((symbol, t.And(tuple(t.Relation("=", a, b) for a, b in pairs))), (call, t.TRUE)))
