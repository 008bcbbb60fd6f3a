"""What is known at a point of a proof, and what evidently follows from it."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from typing import Any

from ..core import matrices, rewrite, signs
from ..core.formulas import (
    All,
    Definite,
    Either,
    Every,
    Formula,
    Given,
    Literal,
    Whole,
    conjuncts,
    free_names,
    negate,
    polys,
)
from ..core.masks import ANY
from ..core.memory import EVERYTHING, Memory
from ..core.terms import Atom, Name, Poly
from ..core.work import current, spend
from . import assuming
from .clauses import Clause
from .matching import Values, guesses, topics_of

MAX_INSTANCE = 3  # terms


class Facts:
    """Not changed once made, apart from `memory` and `notes`."""

    def __init__(self) -> None:
        self.clauses: dict[Clause, None] = {}
        self.rules: dict[bytes, tuple[tuple[Atom, Poly, Clause], ...]] = {}  # equations, as rewrites
        self.ruled: frozenset[Name] = frozenset()  # no rule applies to an atom with none of these
        self.symmetric: frozenset[Name] = frozenset()
        self.cuts: tuple[Poly, ...] = ()  # subscripts at which every sum is split
        self.released: frozenset[Name] | None = None  # the definitions that are multiplied out; None for all
        self.spelled_out = True  # whether a function with both a meaning and a slope is replaced by its meaning
        self.subject: Name | None = None  # what a new equation is solved for, if it can be
        self.absurd = False
        self.memory = Memory()
        self.notes: dict[Any, Any] = {}  # the search's own

    def assume(self, *formulas: Formula, origin: int = -1, subject: Name | None = None) -> Facts:
        """With more facts, and the earlier ones simplified by them. `origin` is the position of a given."""
        new = self.suppose(*formulas, origin=origin, subject=subject)
        assuming.revisit(new, self)
        return new

    def suppose(self, *formulas: Formula, origin: int = -1, subject: Name | None = None) -> Facts:
        """As `assume`, but quick, as the earlier facts stay as they are."""
        new = copy(self)
        new.clauses, new.rules, new.subject = dict(self.clauses), dict(self.rules), subject
        new.memory, new.notes = Memory(self.memory), {}
        for formula in formulas:
            assuming.add(new, Clause((), (), formula, origin))
        return new

    def with_form(self, **settings: Any) -> Facts:
        """The same facts in another normal form, chosen by `cuts`, `released` and `spelled_out`."""
        new = self.suppose()
        vars(new).update(settings)
        new.memory.hear(EVERYTHING)
        assuming.restate(new, list(new.clauses))
        return new

    def holds(self, formula: Formula) -> bool:
        """True only if it does, for all values of the indices in it. False means "not evidently"."""
        match formula:
            case _ if self.absurd:
                return True
            case Literal(poly, allowed):
                return allowed == ANY or not signs.sign(self, poly) & ~allowed
            case Whole(poly):
                return signs.is_integer(self, poly)
            case All(parts):
                return all(map(self.holds, parts))
            case Either(parts) if any(map(self.holds, _merged(parts))):
                return True
            case Given(premise, conclusion):
                return self.holds(conclusion) or (isinstance(premise, Literal) and self.holds(negate(premise)))
            case Every(body=body):
                return self.holds(body) or (not isinstance(body, Literal) and self._is_stated(Clause((), (), formula)))
            case Definite(names, poly, strict):
                return any(
                    other.strict >= strict and matrices.same(self, (names, poly), (other.names, other.poly))
                    for other in self.about(Definite, poly)
                )
        return any(other == formula for poly in list(polys(formula))[:1] for other in self.about(Either, poly))

    def _is_stated(self, wanted: Clause) -> bool:
        """Whether a clause says the same, or more, in other names."""
        match wanted.fact:
            case Every(names, body) if set(names).isdisjoint(wanted.names):
                return self._is_stated(replace(wanted, names=wanted.names + names, fact=body))
            case Given(premise, conclusion):
                return self._is_stated(replace(wanted, guards=wanted.guards + conjuncts(premise), fact=conclusion))
            case All(parts):
                return all(self._is_stated(replace(wanted, fact=part)) for part in parts)
        self.memory.looked_at = EVERYTHING
        for clause in [clause for clause in self.clauses if clause.names and clause.free == wanted.free]:
            values = _renaming(clause.names, wanted.names)
            if values is not None and self._at(clause.fact, values) == wanted.fact:
                guards = [self._at(guard, values) for guard in clause.guards]
                if all(any(self._alike(guard, other) for other in wanted.guards) for guard in guards):
                    current().consulted.add(clause.origin)
                    return True
        return False

    def _alike(self, a: Formula, b: Formula) -> bool:
        if isinstance(a, Every) and isinstance(b, Every) and (values := _renaming(a.names, b.names)) is not None:
            return free_names(a).isdisjoint(b.names) and self._alike(self._at(a.body, values), b.body)
        return a == b

    def instance(self, clause: Clause, values: Values) -> Formula | None:
        """The clause's fact at these values, if they are evidently ones that it speaks of."""
        if not clause.names and not clause.guards:
            current().consulted.add(clause.origin)
            return clause.fact
        return self.memory.recall((clause, *[values[name] for name in clause.names]), self._instance, clause, values)

    def _instance(self, clause: Clause, values: Values) -> Formula | None:
        self.memory.instances += not clause.is_plain
        try:
            return self._at(clause.fact, values) if self.admits(clause, values) else None
        finally:
            self.memory.instances -= not clause.is_plain

    def _at(self, fact: Formula, values: Values) -> Formula:
        if isinstance(fact, Literal):
            return Literal(rewrite.substitute(self, fact.poly, values), fact.signs)
        return rewrite.restate(self, fact, values)

    def admits(self, clause: Clause, values: Values) -> bool:
        spend(3)
        for name in clause.names:
            value = values[name]
            if isinstance(value, Name):
                if name.size is not None or value.integer < name.integer or value.signs & ~name.signs:
                    return False
            elif name.size is not None:
                if not signs.within(self, value, rewrite.substitute(self, name.size, values)):
                    return False
            elif not self.holds(Literal(value, name.signs)) or (name.integer and not signs.is_integer(self, value)):
                return False
        if not all(self.holds(self._at(guard, values)) for guard in clause.guards):
            return False
        current().consulted.add(clause.origin)
        return True

    def about(self, kind: type, poly: Poly) -> Iterator[Any]:
        """Facts of one kind that may have a term in common with the polynomial."""
        topics = topics_of(poly.terms)
        self.memory.looked_at |= topics
        for clause in [own for own in self.clauses if own.topics & topics and isinstance(own.fact, kind)]:
            if self._is_cheap(clause):
                for values in guesses(clause.names, clause.atoms, poly.atoms):
                    if (fact := self.instance(clause, values)) is not None:
                        yield fact

    def _is_cheap(self, clause: Clause) -> bool:
        """Building an instance asks for signs, which would ask for more instances: allow that only one level deep."""
        if clause.is_plain or not (clause.names or clause.guards):
            return True
        small = all(len(poly.terms) <= MAX_INSTANCE for poly in polys(clause.fact))
        self.memory.stalls += small and self.memory.instances > 0
        return small and not self.memory.instances


def _renaming(old: tuple[Name, ...], new: tuple[Name, ...]) -> Values | None:
    kinds = ([(name.size, name.integer, name.signs) for name in names] for names in (old, new))
    return dict(zip(old, new, strict=True)) if next(kinds) == next(kinds) else None


def _merged(parts: tuple[Formula, ...]) -> list[Formula]:
    """Alternatives, with those about one polynomial made into one."""
    allowed: dict[Poly, int] = {}
    for part in parts:
        if isinstance(part, Literal):
            allowed[part.poly] = allowed.get(part.poly, 0) | part.signs
    return [*(Literal(*pair) for pair in allowed.items()), *(part for part in parts if not isinstance(part, Literal))]
