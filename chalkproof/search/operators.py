"""What the tactics for limits, integrals and series have in common."""

from __future__ import annotations

from typing import Any, NamedTuple

from ..core import logic, rewrite, signs
from ..core.binders import Operator
from ..core.formulas import Literal, conjuncts, polys
from ..core.masks import POSITIVE
from ..core.rewrite import Family
from ..core.terms import ONE, ZERO, Atom, Name, Poly
from ..core.theorem import Theorem
from ..core.work import Refused, need
from ..elaborate.limits import asking, closed
from ..theories.axioms import Axiom
from .clauses import Clauses
from .deduction import deduce


class Missing(Refused):
    """A closed form needs these to be positive, and they may be."""

    def __init__(self, *wanted: Poly) -> None:
        self.wanted = wanted


class Evaluation(NamedTuple):
    """A theorem that the operator converges on this body, to this value."""

    theorem: Theorem
    body: Family
    value: Poly


Terms = list[tuple[Poly, Evaluation]]  # each with its weight


def require(facts: Clauses, *wanted: Poly) -> None:
    need(all(signs.sign(facts, own) & POSITIVE for own in wanted))
    if unmet := [own for own in wanted if not facts.holds(Literal(own, POSITIVE))]:
        raise Missing(*unmet)


def subject(theorem: Theorem, operator: Operator) -> Atom:
    """The atom that a row's conclusion is about. Any other of its kind comes from a parameter, and so lies inside."""
    (poly,) = polys(conjuncts(theorem.conclusion)[-1])
    atoms = [atom for atom in poly.atoms if atom.kind == "op" and atom.head.source == operator]
    need(atoms)
    return max(atoms, key=lambda atom: (poly.terms.get(((atom, 1),)) == 1, atom.height))


def evaluation(theorem: Theorem, atom: Atom) -> Evaluation:
    (gap,) = polys(conjuncts(theorem.conclusion)[-1])
    return Evaluation(theorem, Family(atom.bound, atom.body), atom.value - gap)


class Linear:
    """A series or an integral, for any body in `name`. The context leaves operators standing."""

    def __init__(self, facts: Clauses, operator: Operator, ends: tuple[Poly, ...], name: Name, row: Axiom) -> None:
        self.facts, self.operator, self.ends, self.name, self.linearity = facts, operator, ends, name, row

    def of(self, body: Poly) -> Family:
        return Family((self.name,), body)

    def atom(self, body: Poly, asks: str = "value") -> Poly:
        return asking(closed(self.facts, self.operator, self.ends, self.name, body), asks).value

    def deduce(self, row: Axiom, *lemmas: Theorem, **values: rewrite.Value) -> Theorem:
        named: dict[str, Any] = {**dict(zip("ab", self.ends, strict=False)), **values}
        return deduce(self.facts, row, *lemmas, **named)

    def by(self, row: Axiom, *lemmas: Theorem, **values: rewrite.Value) -> Evaluation:
        theorem = self.deduce(row, *lemmas, **values)
        return evaluation(theorem, subject(theorem, self.operator))

    def as_given(self, body: Poly) -> Evaluation:
        """One that is known to converge stands for itself."""
        if (theorem := logic.evident(self.facts, Literal(self.atom(body, "converges"), POSITIVE))) is None:
            raise Refused
        return Evaluation(theorem, self.of(body), self.atom(body))

    def combined(self, body: Poly, terms: Terms) -> Evaluation:
        """Of a body that is the weighted sum of these throughout the range."""
        (weight, first), *rest = terms
        if not rest and weight == ONE and self.atom(body) == self.atom(self.body_of(first)):
            return first
        rest = rest or [(ZERO, first)]
        for position, (share, second) in enumerate(rest, 1):
            h = body if position == len(rest) else weight * self.body_of(first) + share * self.body_of(second)
            values = {"f": first.body, "A": first.value, "c": weight, "g": second.body, "B": second.value, "d": share}
            theorem = self.deduce(self.linearity, first.theorem, second.theorem, h=self.of(h), **values)  # type: ignore[arg-type]
            weight, first = ONE, evaluation(theorem, self.atom(h).atoms[0])
        return first

    def body_of(self, found: Evaluation) -> Poly:
        return rewrite.refresh(self.facts, found.body.body, {found.body.parameters[0]: self.name.value})
