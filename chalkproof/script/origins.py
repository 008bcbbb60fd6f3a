"""Which steps a fact comes from. Only these are ever lemmas, and what cites them stands no better than they do."""

from __future__ import annotations

from dataclasses import dataclass

from ..elaborate.dependence import Reading
from ..elaborate.lemmas import Lemma
from ..notation.expr import Expr
from ..verifier import read
from .entries import Entry


@dataclass(frozen=True)
class Origin:
    shown: tuple[tuple[Expr, tuple[Expr, ...]], ...]  # statements, each with the assumptions that it is checked under
    source: Entry
    reach: tuple[int, int] | None = None  # of one step: which chain, and how many of its lines

    @property
    def readings(self) -> tuple[Reading, ...]:
        """A derivative is read beside the equations around it. A statement that has no reading says nothing."""
        return tuple(own for pair in self.shown if isinstance(own := read(*pair), Reading))

    @property
    def lemmas(self) -> tuple[Lemma, ...]:
        return tuple(map(Lemma.of, self.readings))
