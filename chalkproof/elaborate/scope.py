"""The state of a translation: what is bound, what is known, and the provisos so far.

A *proviso* is a condition under which the translation says what the notation does, as a formal derivative does where
the function is smooth. It is only sufficient: a claim has to prove its provisos, and a given holds subject to them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from typing import Any, Self

from ..core import algebra, matrices, rewrite
from ..core.context import Context
from ..core.formulas import And, Formula, Implies, IsInteger, Or, negate
from ..core.masks import DECLARED
from ..core.terms import ONE, ZERO, Name, Poly, fresh, standard
from ..core.work import current
from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.randomness import is_random
from ..notation.scope import substitute
from ..notation.shapes import Shape, shape
from ..notation.traversal import free_symbols
from .definedness import conditions

Axes = tuple[Name | None, Name | None]
Bindings = Mapping[Any, rewrite.Value]  # of symbols, and of the unknown functions in an axiom
Proviso = tuple[Formula, ...]  # any one will do. With no alternative, it is assumed in what is translated after it


class Scope(ABC):
    holds_names = True  # whether definitions stay in one piece. Calculus has to see inside them
    as_written = False  # whether brackets stay closed, so that a sum of squares still looks like one
    sizes: Mapping[t.Symbol, Expr] = {}  # what those of a lemma are called where it is used: a hint for the search

    def __init__(self, facts: Context, bindings: Bindings | None = None) -> None:
        self.facts, self.bindings = facts, bindings or {}
        self.provisos: list[Proviso] = []
        self.ranges: tuple[tuple[Poly, Poly], ...] = ()  # of the enclosing sums
        self.outer: Scope | None = None  # if its values serve here
        self.bound: frozenset[t.Symbol] = frozenset()  # by this scope itself
        self.done: dict[Expr, Poly] = {}

    @abstractmethod
    def term(self, expr: Expr) -> Poly:
        """A matrix becomes its entry at the indices that `axes` gives for its shape."""

    @abstractmethod
    def statement(self, expr: Expr) -> Formula: ...

    def inner(self, bindings: Bindings | None = None, guard: Formula | None = None) -> Self:
        scope = copy(self)
        scope.bindings, scope.provisos, scope.done = {**self.bindings, **(bindings or {})}, [], {}
        scope.outer, scope.bound = self if guard is None else None, frozenset(bindings or ())
        for symbol in self.bindings.keys() - scope.bound if bindings else ():
            if isinstance(symbol, t.Symbol) and not scope.bound.isdisjoint(free_symbols(symbol)):
                del scope.bindings[symbol]  # its value has the old size
        scope.facts = self.facts if guard is None else self.facts.assume(guard)
        return scope

    def recalled(self, expr: Expr) -> Poly | None:
        """Its value, if it has been found here, or in an outer scope where it means the same."""
        if (value := self.done.get(expr)) is not None or self.outer is None:
            return value
        return self.outer.recalled(expr) if self.bound.isdisjoint(free_symbols(expr)) else None

    @property
    def proviso(self) -> Formula:
        """That all of them are met."""
        return And(tuple(Or(own) if own[1:] else own[0] for own in self.provisos))

    def provide(self, alternatives: Iterable[Formula]) -> None:
        proviso = []
        for formula in alternatives:
            if self.facts.holds(formula):
                return
            proviso.append(formula)
        self.provisos.append(tuple(proviso))
        if len(proviso) == 1:
            self.facts = self.facts.assume(*proviso)

    def provide_defined(self, expr: Expr) -> None:
        for condition in conditions(expr):
            if not any(map(self.is_evident, condition.sufficient)) and not self.sees_as_written(condition.usual):
                formula = self.statement(condition.usual)
                for own in (*self.facts.find_conditions(formula), formula):  # one proviso more is never wrong
                    self.provide([own])

    def is_evident(self, statement: Expr) -> bool:
        inner = self.inner()
        formula = inner.statement(statement)
        return self.merge(inner) and self.facts.holds(formula)

    def sees_as_written(self, statement: Expr) -> bool:
        """Whether it is evident with its brackets closed. It is a fact from then on."""
        inner = self.inner()
        inner.as_written, inner.outer = True, None
        if seen := self.facts.holds(inner.statement(statement)) and not inner.provisos:
            formula = self.statement(statement)
            self.facts = self.facts.assume(formula)
        return seen

    def merge(self, inner: Scope) -> bool:
        """Keep the values of an inner scope that binds nothing, if they rest on nothing of its own."""
        if plain := inner.facts is self.facts and not inner.provisos:
            self.done |= inner.done
        return plain

    def absorb(self, inner: Scope, wrap: Callable[[Formula], Formula]) -> None:
        """Take over the provisos of an inner scope."""
        for proviso in inner.provisos:
            self.provide(rewrite.restate(self.facts, wrap(formula)) for formula in proviso)

    def adopt(self, inner: Scope, poly: Poly) -> Poly:
        """A polynomial of an inner scope, without what it assumed there."""
        return poly if inner.facts is self.facts else rewrite.refresh(self.facts, poly)

    def choose(self, test: Expr, *branches: Callable[[Self], Poly]) -> Poly:
        """The first branch where the test holds, and elsewhere the second, or 0."""
        formula, value = self.statement(test), ZERO
        weight = algebra.indicator(self.facts, formula)
        for guard, share, branch in zip((formula, negate(formula)), (weight, 1 - weight), branches, strict=False):
            inner = self.inner(guard=None if share in (ZERO, ONE) else guard)
            if share and not inner.facts.absurd:
                own = branch(inner)
                self.absorb(inner, lambda proviso, guard=guard: Implies(guard, proviso))  # type: ignore[misc]
                value += share * self.adopt(inner, own)
        return value

    def binding(self, symbol: t.Symbol) -> rewrite.Value:
        if symbol in self.bindings:
            return self.bindings[symbol]
        if any(own in self.bindings for own in free_symbols(symbol)):
            raise Unsupported(f"the size of {symbol.name} is bound, but {symbol.name} is not")
        return name_of(symbol)

    def quantified(self, variable: t.Symbol) -> Name:
        """A new name for every value of a variable."""
        source = variable if variable in self.sizes else substitute(variable, self.sizes)
        return fresh(variable.integer, DECLARED[variable.sign], source=source)

    def as_binding(self, expr: Expr) -> rewrite.Value:
        if isinstance(expr, t.Symbol) and not expr.random:
            return self.binding(expr)
        return rewrite.Family(axes, self.term(expr)) if (axes := self.indices(shape(expr))) else self.term(expr)

    def integer(self, expr: Expr) -> Poly:
        """An index or a size. The core is given no other kind, even in a part that is undefined."""
        self.provide([IsInteger(value := self.term(expr))])
        return value

    def length(self, side: Expr) -> Poly:
        """A size without the help of facts, so that one shape has the same axes in every scope."""
        key = side, *[self.bindings.get(symbol) for symbol in free_symbols(side)]
        lengths = current().table
        if key not in lengths:
            if is_random(side):
                raise Unsupported(f"the size {side} is random")
            lengths[key] = type(self)(type(self.facts)(), self.bindings).term(side)
        return lengths[key]

    def axes(self, dimensions: Shape) -> Axes:
        """The indices of the rows and of the columns. An axis of length 1 has none."""
        rows, columns = (None if side == t.ONE else self.length(side) for side in dimensions)
        row = None if rows is None else standard("row", rows)
        return row, None if columns is None else standard("column", columns)

    def indices(self, dimensions: Shape) -> tuple[Name, ...]:
        return tuple(axis for axis in self.axes(dimensions) if axis)

    def position(self, expr: t.Entry) -> tuple[Poly, Poly]:
        """The row and column of an entry, from 0."""
        return self.integer(expr.row) - expr.first[0], self.integer(expr.column) - expr.first[1]

    def square(self, expr: Expr) -> matrices.Matrix:
        row, column = self.axes(shape(expr))
        return (row, column) if row and column else matrices.axes(ONE), self.term(expr)


def name_of(symbol: t.Symbol) -> Name:
    names = current().table
    if symbol not in names:
        names[symbol] = fresh(symbol.integer, DECLARED[symbol.sign], source=symbol)
    return names[symbol]
