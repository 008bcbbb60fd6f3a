"""What every tactic has in common."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from ..core.formulas import Literal
from ..core.terms import Atom, Monomial, Name, Poly, Rational, descend, exposed
from ..notation.tree import ONE
from .clauses import Clause
from .facts import Facts
from .matching import layout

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


@lru_cache(maxsize=1 << 14)
def bulk(monomial: Monomial) -> Rational:
    """How complicated a monomial is. Simplifying means lowering this."""
    return sum(max(exponent, -exponent) * _bulk(atom) for atom, exponent in monomial)


def _bulk(atom: Atom) -> Rational:
    if atom.kind == "sum":
        return 1 + bulk(atom.body.monomial)
    return {"zero": 1, "abs": 8, "pos": 4}.get(atom.kind, 2)
