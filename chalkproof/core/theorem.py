"""Theorems, and the scopes in which they hold. `derive` alone makes one, and only the core calls it.

A theorem says: for all values of the names, each in its sort, at which the hypotheses of its scope and its own hold,
the conclusion holds. It holds in every scope inside its own too.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import final

from .cache import Cache, lazy
from .formulas import Formula, Literal, free_names
from .terms import Atom, Name, Poly, closure
from .work import Refused, current, need


@final
@dataclass(frozen=True, init=False, eq=False)
class Theorem:
    scope: Scope
    hypotheses: tuple[Formula, ...]
    conclusion: Formula
    indices: frozenset[Name]  # it takes these to be in range, even where they have cancelled: a range may be empty
    axioms: frozenset[str]

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("only the rules of the core make a theorem")

    @lazy
    def free(self) -> frozenset[Name]:
        return free_names(self.conclusion).union(*map(free_names, self.hypotheses))

    @lazy
    def literal(self) -> Literal:
        if not isinstance(self.conclusion, Literal):
            raise Refused
        return self.conclusion


class Scope:
    """Hypotheses, with an oracle for what follows from them. A subclass supplies it; every answer is checked."""

    def __init__(self) -> None:
        self.outer: tuple[Scope, ...] = ()  # outermost first
        self.hypotheses: tuple[Formula, ...] = ()  # those of the outer scopes first
        self.fixed: frozenset[Name] = frozenset()  # the names that it speaks of. Its indices are in range
        self.chosen: tuple[Name, ...] = ()  # those of them that stand for witnesses
        self.axioms: frozenset[str] = frozenset()  # on which its signs and normal forms rest
        self.absurd = False  # whether the hypotheses are known to contradict each other
        self.is_leaf = True
        self.cache = Cache()

    def find_signs(self, poly: Poly, signs: int) -> Iterable[Theorem]:
        """Literals about multiples of the polynomial, which exclude some of these signs."""
        return ()

    def find_value(self, atom: Atom) -> Theorem | None:
        """That the atom less something simpler is zero."""
        return None

    def find_proof(self, formula: Formula) -> Theorem | None:
        """The formula, if it takes no search."""
        return None

    @final
    def is_within(self, other: Scope) -> bool:
        depth = len(other.outer)
        return self is other or (depth < len(self.outer) and self.outer[depth] is other)

    @final
    def is_valid(self, theorem: Theorem, names: Iterable[Name] = ()) -> bool:
        """Whether its conclusion holds here outright, given that the indices among the names are in range."""
        if theorem.hypotheses or not self.is_within(theorem.scope):
            return False
        return theorem.indices <= self.fixed or theorem.indices <= self.fixed | closure(names)

    @final
    def proves(self, theorem: Theorem | None, formula: Formula) -> bool:
        return theorem is not None and theorem.conclusion == formula and self.is_valid(theorem, free_names(formula))

    @final
    def rely_on(self, axioms: frozenset[str]) -> None:
        """Record them for every later theorem of this scope, since a cached answer may rest on them."""
        if axioms:
            self.axioms |= axioms
            current().axioms |= axioms


def derive(
    scope: Scope,
    conclusion: Formula,
    *premises: Theorem,
    hypotheses: tuple[Formula, ...] | None = None,
    about: Iterable[Name] = (),
    closing: Iterable[Name] = (),
    axioms: frozenset[str] = frozenset(),
) -> Theorem:
    """A theorem that inherits its premises' axioms and indices and, unless others are stated, their hypotheses.

    The indices among `about` are taken to be in range too, and those in `closing` no longer are.
    """
    inherited: tuple[Formula, ...] = ()
    indices: frozenset[Name] = frozenset()
    for premise in premises:
        need(premise.scope is scope or scope.is_within(premise.scope))
        axioms, indices = axioms | premise.axioms, indices | premise.indices
        if premise.hypotheses and hypotheses is None:
            inherited += tuple(own for own in premise.hypotheses if own not in inherited)
    if closing:
        indices = indices.difference(closing)
    if about and (new := [name for name in about if name.size is not None]):
        indices = indices.union(*[name.indices for name in new])
    theorem = object.__new__(Theorem)
    own = inherited if hypotheses is None else hypotheses
    vars(theorem).update(
        scope=scope, hypotheses=own, conclusion=conclusion, indices=indices, axioms=axioms | scope.axioms
    )
    return theorem


def axiom(scope: Scope, name: str, formula: Formula, *premises: Theorem, about: Iterable[Name] = ()) -> Theorem:
    """The one door for mathematics that is not in the core. The caller is trusted: it follows from the premises."""
    names = free_names(formula).union(about, *[premise.free for premise in premises])
    return derive(scope, formula, *premises, about=names, axioms=frozenset([name]))


def cite(scope: Scope, name: str) -> None:
    """The same door, for a trusted caller that works out a value, such as that of a limit, by a named result."""
    scope.rely_on(frozenset([name]))
