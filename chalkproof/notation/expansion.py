"""Putting a definition that was read from the givens in place of its name, capturing nothing. This is trusted."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from . import tree as t
from .definitions import Definition
from .expr import Expr
from .functions import Function
from .meaning import declared
from .names import symbol_template
from .scope import base_of, free_symbols, fresh, rebound, substitute, walk
from .shapes import SCALAR, is_whole, shape

Name = t.Symbol | Function
Indices = tuple[t.Symbol, ...]


@dataclass(frozen=True, eq=False)
class Defining:
    """A given that reads as `name(parameters) := value`. `left` is the name at those parameters."""

    name: Name
    parameters: Indices
    left: Expr
    value: Expr

    @property
    def is_one_member(self) -> bool:
        return isinstance(self.left, t.Indexed) and not self.parameters


def names_in(expr: Expr) -> set[Name]:
    return {*free_symbols(expr), *(node.function for node in walk(expr) if isinstance(node, t.Apply))}


def expander(defining: Defining) -> Callable[[Expr], Expr]:
    """A function that puts the definition in place of its name, also under derivatives."""
    name, parameters, value = defining.name, defining.parameters, defining.value
    template = symbol_template(name) if isinstance(name, t.Symbol) else name.latex
    definition = Definition(name.name, parameters, value, template)
    if isinstance(name, t.Symbol) and not name.slots:
        return lambda expr: substitute(expr, {name: definition()}, through_derivatives=True)
    outer = [symbol for part in (value, defining.left) for symbol in free_symbols(part) if symbol not in parameters]
    if defining.is_one_member:
        return lambda expr: _expand(expr, name, partial(_one_member, defining.left, value), outer)

    def use(*arguments: Expr) -> Expr:
        """Only where the arguments are what the parameters declare, since SymPy simplified the value by that."""
        named, pairs = definition(*arguments), zip(parameters, arguments, strict=True)
        kinds = (declared(replace(own, integer=own.integer and not is_whole(at)), at) for own, at in pairs)
        if not (needs := tuple(need for kind in kinds for need in kind.children)):
            return named
        free = t.Indexed(name, arguments) if isinstance(name, t.Symbol) else name(*arguments)
        return replace(named, value=t.Piecewise(((named.value, t.And(needs)), (free, t.TRUE))))

    return lambda expr: _expand(expr, name, use, outer)


def _one_member(member: Expr, value: Expr, *indices: Expr) -> Expr:
    """The family at these indices, where only `member` has a `value`."""
    assert isinstance(member, t.Indexed)
    same = tuple(t.Relation("=", a, b) for a, b in zip(indices, member.indices, strict=True) if a != b)
    return t.Piecewise(((value, t.And(same)), (t.Indexed(member.base, indices), t.TRUE))) if same else value


def _expand(expr: Expr, name: Name, use: Callable[..., Expr], outer: list[t.Symbol]) -> Expr:
    """Replace each member of a family, or call of a function, by `use`, whose other free symbols are `outer`."""
    done: dict[Expr, Expr] = {}

    def visit(node: Expr) -> Expr:
        if node not in done:
            done[node] = rebuild(node)
        return done[node]

    def rebuild(node: Expr) -> Expr:
        match node:
            case t.Indexed(head, arguments) | t.Apply(head, arguments) if head == name:
                return _call(use, tuple(map(visit, arguments)))
            case t.Derivative(body, variable) if base_of(variable) == name:
                return slope(body, variable)
            case t.Integral(_, variable) | t.Limit(_, variable) | t.At(_, variable) if variable.integer:
                real = fresh(replace(variable, integer=False), node, *outer)  # so that it does not pass for whole
                return visit(rebound(node, real)) if name in names_in(node) else node
            case t.Binder(_, variable) if variable == name or (variable in outer and name in names_in(node)):
                return rebound(node, fresh(variable, node, *outer)).map(visit)
        return node.map(visit)

    def slope(body: Expr, variable: Expr) -> Expr:
        """By one member of the family: move that member a step away from its value, and take the slope at 0."""
        member = variable.matrix if isinstance(variable, t.Entry) else variable
        assert isinstance(member, t.Indexed)
        at = tuple(map(visit, member.indices))
        step = fresh(t.Symbol("epsilon", shape=member.base.shape), body, variable, *outer)

        def moved(*indices: Expr) -> Expr:
            same = [t.Indicator(t.Relation("=", a, b), delta=True) for a, b in zip(indices, at, strict=True)]
            return use(*indices) + t.Mul((*same, step))

        inner = _expand(body, name, moved, [*outer, step, *(symbol for index in at for symbol in free_symbols(index))])
        by = replace(variable, matrix=step).map(visit) if isinstance(variable, t.Entry) else step
        return t.At(t.Derivative(inner, by), step, t.ZERO if step.shape == SCALAR else t.Filled(t.ZERO, step.shape))

    return visit(expr)


def _call(use: Callable[..., Expr], arguments: tuple[Expr, ...]) -> Expr:
    """A function of one scalar acts on a matrix entry by entry."""
    if len(arguments) == 1 and shape(arguments[0]) != SCALAR:
        entry = fresh(t.Symbol("u"), use(t.ZERO))
        return t.Elementwise(use(entry), entry, arguments[0])
    return use(*arguments)
