"""One fact, with its quantifiers and guards in front."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..core.formulas import All, Either, Every, Formula, Given, Literal, free_names, polys
from ..core.memory import Topics
from ..core.terms import Atom, Name, descend
from ..notation.expr import lazy
from .matching import topics_of

UNSETTLED = {"abs", "pos", "zero", "recip", "power", "prod"}  # the kinds that a new sign can simplify


@dataclass(frozen=True)
class Clause:
    """For all values of the names at which the guards hold, the fact holds."""

    names: tuple[Name, ...]
    guards: tuple[Formula, ...]
    fact: Formula
    origin: int = field(default=-1, compare=False)  # the position of the given that it came from

    @property
    def literal(self) -> Literal:
        assert isinstance(self.fact, Literal)
        return self.fact

    @lazy
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(atom for poly in polys(self.fact) for atom in poly.atoms)

    @lazy
    def free(self) -> frozenset[Name]:
        return free_names(self.formula)

    @lazy
    def _hash(self) -> int:
        return hash((self.names, self.guards, self.fact))

    def __hash__(self) -> int:
        return self._hash

    @lazy
    def topics(self) -> Topics:
        """Of the terms that an instance could have."""
        exactly = all(name.integer and not name.layout for name in self.names)
        return topics_of([m for poly in polys(self.fact) for m in poly.terms if m], exactly, not exactly)

    @lazy
    def is_plain(self) -> bool:
        return all(atom.is_plain for poly in polys(self.formula) for atom in poly.atoms)

    @lazy
    def is_product(self) -> bool:
        """Whether it gives the sign of one term of several factors."""
        return isinstance(self.fact, Literal) and len(self.fact.poly.terms) == 1 < len(self.fact.poly.atoms)

    @lazy
    def unsettled(self) -> bool:
        """Whether a new sign could simplify it."""
        kinds = {atom.kind for atom in descend(*polys(self.fact))}
        return bool(self.guards or kinds & UNSETTLED) or isinstance(self.fact, Either) or self.is_product

    @lazy
    def formula(self) -> Formula:
        body = Given(All(self.guards), self.fact) if self.guards else self.fact
        return Every(self.names, body) if self.names else body
