"""What follows at once from a matrix being definite, or from a product being the identity."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..core import logic
from ..core.formulas import Definite
from ..core.theorem import Theorem
from ..core.work import Refused
from ..elaborate.terms import Translator
from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.shapes import SCALAR, shape
from ..theories import matrices as rows
from ..theories.axioms import Axiom
from . import axioms
from .clauses import Clauses


def consequences(facts: Clauses, known: Theorem) -> Iterator[Theorem]:
    formula: Any = known.conclusion
    for row in (rows.SYMMETRY, rows.DIAGONAL[formula.strict], rows.DETERMINANT[formula.strict]):
        with suppress(Refused):
            yield given(facts, row, known)


def given(facts: Clauses, row: Axiom, known: Theorem, **terms: axioms.Array) -> Theorem:
    """The conclusion of a row whose one premise is that A is definite or semidefinite, under the same hypotheses."""
    normal = logic.normalise(facts, known)
    if not isinstance(formula := normal.conclusion, Definite):
        raise Refused
    theorem = axioms.applied(facts, row, {"A": (formula.names, formula.poly), **terms})
    met = (
        logic.weaken(facts, normal, own) if isinstance(own, Definite) else logic.evident(facts, own)
        for own in theorem.hypotheses
    )
    return logic.tautology(facts, theorem.conclusion, theorem, *filter(None, met), given=known.hypotheses)


def from_inverses(facts: Clauses, statement: Expr | None) -> Iterator[Theorem]:
    """With AB = I as a hypothesis, if the statement says so. The normal form does not keep its factors apart."""
    match statement:
        case t.Property("orthogonal", b):
            a = b.T
        case t.Relation("=", t.Mul((a, b)), t.Identity() as one) | t.Relation("=", t.Identity() as one, t.Mul((a, b))):
            if not shape(a) == shape(b) == shape(one):
                return
        case _:
            return
    scope = Translator(facts)
    scope.holds_names = False
    with suppress(Refused, Unsupported):
        if shape(a) != SCALAR:
            yield axioms.applied(facts, rows.ONE_SIDED_INVERSE, {"A": scope.square(a), "B": scope.square(b)})
