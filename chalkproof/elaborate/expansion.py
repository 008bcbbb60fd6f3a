"""Putting a definition in place of its name. That replaces equals by equals: calculus has been read before."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from ..notation import tree as t
from ..notation.definitions import Definition
from ..notation.expr import Expr
from ..notation.meaning import declared
from ..notation.names import symbol_template
from ..notation.scope import fresh, rebound, substitute
from ..notation.shapes import SCALAR, is_whole, shape
from ..notation.traversal import base_of, free_symbols
from .equations import Name, names_in, reference

Indices = tuple[t.Symbol, ...]


@dataclass(frozen=True, eq=False)
class Defining:
    """A given that reads as `name(parameters) := value`. `left` is the name at those parameters."""

    name: Name
    parameters: Indices
    left: Expr
    value: Expr


def expander(defining: Defining) -> Callable[[Expr], Expr]:
    name, parameters, value = defining.name, defining.parameters, defining.value
    template = symbol_template(name) if isinstance(name, t.Symbol) else name.latex
    definition = Definition(name.name, parameters, value, template)
    if isinstance(name, t.Symbol) and not name.slots:
        return lambda expr: substitute(expr, {name: definition()})
    outer = [symbol for symbol in free_symbols(value) if symbol not in parameters]

    def use(*arguments: Expr) -> Expr:
        """Only where the arguments are what the parameters declare, since SymPy simplified the value by that."""
        if len(arguments) == 1 and shape(arguments[0]) != SCALAR:
            entry = fresh(t.Symbol("u"), value)
            return t.Elementwise(use(entry), entry, arguments[0])
        named, pairs = definition(*arguments), zip(parameters, arguments, strict=True)
        kinds = (declared(replace(own, integer=own.integer and not is_whole(at)), at) for own, at in pairs)
        if not (needs := tuple(need for kind in kinds for need in kind.children)):
            return named
        free = t.Indexed(name, arguments) if isinstance(name, t.Symbol) else name(*arguments)
        return replace(named, value=t.Piecewise(((named.value, t.And(needs)), (free, t.TRUE))))

    @cache
    def visit(node: Expr) -> Expr:
        if name not in names_in(node):
            return node
        match node:
            case t.Indexed(_, arguments) | t.Apply(_, arguments) if reference(node)[0] == name:
                return use(*map(visit, arguments))
            case t.Derivative(_, variable) if (base := base_of(variable)) is not None and base in (name, *outer):
                copy = fresh(base, node, *outer)
                return t.At(visit(substitute(node, {base: copy})), copy, base)
            case t.Integral(_, variable) | t.Limit(_, variable) | t.At(_, variable) if variable.integer:
                return visit(rebound(node, fresh(replace(variable, integer=False), node, *outer)))  # it is not whole
            case t.Binder(_, variable) if variable in (name, *outer):
                return rebound(node, fresh(variable, node, *outer)).map(visit)
        return node.map(visit)

    return visit
