"""Scopes, and what must hold in them for a claim to be defined.

An obligation is assumed as soon as it is recorded, and is later proved from the givens and the obligations before it.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from ..core import rewrite, signs
from ..core.formulas import FALSE, Every, Formula, Given, Literal
from ..core.masks import ANY, NIL, NONZERO, POSITIVE, of_power, of_product, of_sum
from ..core.terms import Name, Poly, add
from ..core.work import spend
from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.scope import free_symbols

if TYPE_CHECKING:
    from .facts import Facts


@dataclass(frozen=True)
class Obligation:
    formula: Formula
    source: Expr | None  # what the user can assume to meet it; None if it is known to hold
    excuse: Formula | None = None  # meets it too. Neither is assumed, because only one of the two need hold
    exact: bool = True  # it is necessary too, so a given that holds vouches for it
    kink: bool = False  # says nothing, but its signs must stay the same as the variable of a derivative moves

    def mapped(self, formula: Callable[[Formula], Formula], source: Callable[[Expr], Expr]) -> Obligation:
        excuse = self.excuse if self.excuse is None or self.excuse == FALSE else formula(self.excuse)
        own = None if self.source is None else source(self.source)
        return replace(self, formula=formula(self.formula), source=own, excuse=excuse)


class Scope:
    def __init__(self, facts: Facts, bindings: dict[t.Symbol, rewrite.Value] | None = None) -> None:
        self.facts, self.bindings = facts, bindings or {}
        self.obligations: list[tuple[Obligation, Facts]] = []  # each with the facts before it
        self.moving: tuple[Name, ...] = ()  # the variables of the enclosing derivatives
        self.ranges: tuple[tuple[Poly, Poly], ...] = ()  # of the enclosing sums
        self.outer: Scope | None = None
        self.bound: frozenset[t.Symbol] = frozenset()  # by this scope itself
        self.reuses = True  # whether the outer scope's values serve here
        self.done: dict[Expr, Poly] = {}
        self.written: dict[int, tuple[Poly, Callable[[Scope], int]]] = {}  # by id, as equal ones may be written unalike

    def inner(self, bindings: dict[t.Symbol, Any] | None = None, guard: Formula | None = None) -> Self:
        scope = copy(self)
        scope.bindings, scope.obligations, scope.done, scope.written = {**self.bindings, **(bindings or {})}, [], {}, {}
        scope.outer, scope.bound, scope.reuses = self, frozenset(bindings or ()), guard is None
        if guard is not None:
            scope.facts = self.facts.assume(guard)
        return scope

    def lowered(self, expr: Expr) -> Poly | None:
        """Its value, if it has been found here, or in an outer scope where it means the same."""
        if (value := self.done.get(expr)) is not None or not (self.outer and self.reuses):
            return value
        return self.outer.lowered(expr) if self.bound.isdisjoint(free_symbols(expr)) else None

    def require(self, formula: Formula, source: Expr, exact: bool = True) -> None:
        if self.facts.holds(formula):
            return
        if isinstance(formula, Literal) and not (known := self.as_written(formula.poly)) & ~formula.signs:
            self.record(Obligation(Literal(formula.poly, known), None))
        else:
            self.record(Obligation(formula, source, exact=exact))

    def kink(self, poly: Poly, source: Expr) -> None:
        if not poly.free.isdisjoint(self.moving) and signs.sign(self.facts, poly) & self.as_written(poly) & NIL:
            self.record(Obligation(Literal(poly, ANY), source, exact=False, kink=True))

    def record(self, obligation: Obligation) -> None:
        if obligation.kink or not self.facts.holds(obligation.formula):
            self.obligations.append((obligation, self.facts))
            if not obligation.kink and obligation.excuse is None:
                learn = self.facts.suppose if obligation.source is None else self.facts.assume
                self.facts = learn(obligation.formula)

    def absorb(self, inner: Scope, formula: Callable[[Formula], Formula], source: Callable[[Expr], Expr]) -> None:
        """Take over the obligations of an inner scope."""
        for obligation, _ in inner.obligations:
            self.record(obligation.mapped(lambda own: rewrite.restate(self.facts, formula(own)), source))

    def merge(self, inner: Scope) -> None:
        """Go on from an inner scope that binds and assumes nothing of its own."""
        self.facts = inner.facts
        self.done |= inner.done
        self.written |= inner.written
        self.obligations += inner.obligations

    def leave_guard(self, inner: Scope, guard: Formula, condition: Expr) -> None:
        self.absorb(inner, lambda own: Given(guard, own), lambda own: t.Implies(condition, own))

    def leave_binder(self, inner: Scope, name: Name, variable: t.Symbol, *bounds: Expr | None) -> None:
        def for_all(source: Expr) -> Expr:
            return t.ForAll(source, variable, *bounds) if variable in free_symbols(source) else source

        self.absorb(inner, lambda own: Every((name,), own), for_all)

    def adopt(self, inner: Scope, poly: Poly) -> Poly:
        """A polynomial of an inner scope, without what it assumed there."""
        return poly if inner.facts is self.facts else rewrite.refresh(self.facts, poly)

    def note(self, poly: Poly, shown: Callable[[Scope], int]) -> Poly:
        """A copy of the polynomial, for which `as_written` gives these signs here and in the scopes inside."""
        poly = copy(poly)
        self.written[id(poly)] = poly, shown
        return poly

    def as_written(self, poly: Poly) -> int:
        """The signs that show before multiplying out, such as that of a square. For a matrix, of any entry it has."""
        spend(1)
        scope: Scope | None = self
        while scope and id(poly) not in scope.written:
            scope = scope.outer
        return scope.written[id(poly)][1](self) if scope else signs.sign(self.facts, poly)

    def product(self, a: Poly, b: Poly) -> Poly:
        def shown(scope: Scope) -> int:
            first = scope.as_written(a)
            return of_power(first, 2) if a == b else ANY if first == ANY else of_product(first, scope.as_written(b))

        return self.note(a * b, shown)

    def sum(self, parts: list[Poly]) -> Poly:
        def shown(scope: Scope) -> int:
            found = NIL
            for part in parts:
                if (found := of_sum(found, scope.as_written(part))) & NONZERO == NONZERO:
                    return signs.sign(scope.facts, total)
            return found

        return self.note(total := add(parts), shown)

    def total(self, total: Poly, inner: Scope, body: Poly, size: Poly) -> Poly:
        """The sum of a body that belongs to the inner scope, over a range of this size."""

        def shown(scope: Scope) -> int:
            if (each := inner.as_written(body)) & NONZERO == NONZERO:
                return signs.sign(scope.facts, total)
            return each | (0 if signs.sign(scope.facts, size) == POSITIVE else NIL)

        return self.note(total, shown)
