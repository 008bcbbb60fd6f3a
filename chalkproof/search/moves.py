"""What every tactic has in common."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from ..core.formulas import Definite, Literal
from ..core.terms import Atom, Monomial, Name, Poly, Rational, descend, exposed
from ..notation.tree import ONE
from .clauses import Clause
from .facts import Facts
from .matching import guesses, layout

Moves = Iterator[tuple[Any, ...]]  # each is one of the `rules`, followed by its hints
Tactic = Callable[[Facts, Any], Moves]


def ground_atoms(poly: Poly, *kinds: str) -> list[Atom]:
    """The atoms of these kinds, at any depth, that mention no index."""
    return [atom for atom in exposed(poly) if atom.kind in kinds and all(name.size is None for name in atom.free)]


def has_held(poly: Poly) -> bool:
    return any(atom.kind == "held" for atom in descend(poly))


def is_vector(name: Name) -> bool:
    """Whether it stands for a row or a column, or for a family of those or of scalars."""
    return layout(name) is not None and ONE in name.source.shape


def ground_literals(facts: Facts) -> list[Clause]:
    return [c for c in facts.clauses if isinstance(c.fact, Literal) and not c.names and not c.guards]


def metrics(facts: Facts, poly: Poly) -> list[Clause]:
    """That matrices are definite or semidefinite. Of a family, it is the members that the polynomial names."""
    found = []
    for clause in [own for own in facts.clauses if isinstance(own.fact, Definite)]:
        if not clause.names:
            found.append(clause)
            continue
        for values in guesses(clause.names, clause.atoms, poly.atoms):
            is_member = all(isinstance(own, Poly) and all(n.size is None for n in own.free) for own in values.values())
            if is_member and (theorem := facts.instance(clause, values)):
                found.append(Clause((), theorem, clause.origin))
    return found


@lru_cache(maxsize=1 << 14)
def bulk(monomial: Monomial) -> Rational:
    """How complicated a monomial is. Simplifying means lowering this."""
    return sum(max(exponent, -exponent) * _bulk(atom) for atom, exponent in monomial)


def _bulk(atom: Atom) -> Rational:
    if atom.kind == "sum":
        return 1 + bulk(atom.body.monomial)
    return {"zero": 1, "abs": 8, "pos": 4}.get(atom.kind, 2)
