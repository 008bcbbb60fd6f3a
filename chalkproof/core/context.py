"""A scope with its choice of normal form, and the ways to open another inside it. Its hypotheses never change."""

from __future__ import annotations

from copy import copy
from typing import Any, Self, final

from . import signs
from .cache import EVERYTHING, Cache
from .formulas import FALSE, Formula, free_names
from .terms import Monomial, Name, Poly, closure
from .theorem import Scope, Theorem, derive
from .work import need


class Context(Scope):
    # These choose among equal forms, so no value of them can make one wrong.
    cuts: tuple[Poly, ...] = ()  # subscripts at which every sum is split
    released: frozenset[Name] | None = None  # the definitions that are multiplied out; None for all
    spelled_out = True  # whether the oracle is to replace a function by its meaning
    symmetric: frozenset[Name] = frozenset()  # the arrays whose subscripts the oracle may swap
    rewritten: frozenset[Name] = frozenset()  # it has no value for a rigid term with none of these

    def learn(self, outer: Self, hypotheses: list[Theorem], **hints: Any) -> None:
        """Tells the oracle of a new context, which starts as a shallow copy of the outer one."""

    def find_conditions(self, formula: Formula) -> list[Formula]:
        """Formulas from which it might follow."""
        return []

    def find_order(self, names: tuple[Name, ...], monomial: Monomial) -> tuple[Name, ...]:
        """The order in which to bind the indices of a sum."""
        return names

    @final
    def assume(self, *formulas: Formula, **hints: Any) -> Self:
        inner = self._inner(formulas)
        inner.learn(self, [derive(inner, formula) for formula in formulas], **hints)
        return inner

    @final
    def suppose(self, *formulas: Formula, **hints: Any) -> Self:
        """As `assume`, where the earlier hypotheses are not worth simplifying by the new ones."""
        return self.assume(*formulas, quick=True, **hints)

    @final
    def with_form(self, **settings: Any) -> Self:
        """The same hypotheses with another normal form."""
        need(settings.keys() <= {"cuts", "released", "spelled_out"})
        need(all(name.is_fixed for cut in settings.get("cuts", ()) for name in cut.free))
        inner = self._inner(())
        vars(inner).update(settings)
        inner.cache.invalidate(EVERYTHING)
        inner.learn(self, [], reformed=True)
        return inner

    @final
    def holds(self, formula: Formula) -> bool:
        return signs.holds(self, formula)

    @final
    def refute(self, theorem: Theorem) -> None:
        """Take note of a contradiction, after which everything is evident."""
        need(self.proves(theorem, FALSE))
        self.rely_on(theorem.axioms)
        self.absurd = True

    @final
    def forget(self) -> None:
        self.cache = Cache()

    @final
    def _inner(self, formulas: tuple[Formula, ...]) -> Self:
        names = closure(name for formula in formulas for name in free_names(formula))
        need(not any(name.is_bound for name in names))  # a binder's name is never one value
        inner = copy(self)
        inner.outer, inner.hypotheses = (*self.outer, self), self.hypotheses + formulas
        inner.fixed, inner.cache = self.fixed | names, Cache(self.cache)
        inner.is_leaf, self.is_leaf = True, False
        return inner
