"""The oracle: it answers the core's questions about a context with theorems, from the clauses that it keeps."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any, Self

from ..core import arithmetic, logic, matrices, signs
from ..core.cache import EVERYTHING
from ..core.factoring import factor
from ..core.formulas import (
    TRUE,
    And,
    Definite,
    Exists,
    ForAll,
    Formula,
    Implies,
    IsInteger,
    Literal,
    Or,
    conjuncts,
    free_names,
    polys,
)
from ..core.masks import DECIDED, POSITIVE
from ..core.terms import Atom, Monomial, Name, Poly, descend
from ..core.theorem import Theorem
from ..core.work import Refused, current, need
from ..elaborate.axioms import enclosure
from . import analysis, assuming, bounds, definite, equations, equivalents, expectations, functions
from .clauses import Clause, Clauses
from .matching import Values
from .ordering import ordered


class Facts(Clauses):
    def learn(self, outer: Self, hypotheses: list[Theorem], **hints: Any) -> None:
        """The hints are `origin` and `statement`, of a given; `about`, a goal; `subject`; `quick`; and `reformed`."""
        self.clauses, self.rewrites = dict(self.clauses), dict(self.rewrites)
        self.subject = hints.get("subject") or expectations.subject(self, hints.get("statement"))
        self.notes, self.applying, self.building = {}, set(), 0
        for formula in (hints.get("about", TRUE), *(theorem.conclusion for theorem in hypotheses)):
            for clause in functions.identities(self, formula):
                assuming.add(self, clause)
        inverses = [self._cut(own, outer, hypotheses) for own in definite.from_inverses(self, hints.get("statement"))]
        for theorem in (*hypotheses, *inverses):
            assuming.add(self, Clause((), theorem, hints.get("origin", -1)))
        if hints.get("reformed"):
            assuming.restate(self, list(self.clauses))
        elif not hints.get("quick"):
            assuming.revisit(self, outer)

    def find_signs(self, poly: Poly, known: int) -> Iterator[Theorem]:
        with suppress(Refused):
            for method in (_by_value, bounds.stated, _by_factors, _by_equivalent):
                for theorem in method(self, poly, known):
                    if known & ~(own := signs.said_of(theorem.literal, poly)):
                        known &= own
                        yield theorem
                if known in DECIDED:
                    return

    def find_value(self, atom: Atom) -> Theorem | None:
        if expectations.is_chance(atom):
            return expectations.value(self, atom)
        if atom.bound and (theorem := analysis.value(self, atom) or expectations.total(self, atom)):
            return theorem
        return (functions.evaluation(self, atom) if atom.kind == "fn" else None) or equations.rewriting(self, atom)

    def find_conditions(self, formula: Formula) -> list[Formula]:
        return [Literal(own, POSITIVE) for own in analysis.for_convergence(self, formula)]

    def find_order(self, names: tuple[Name, ...], monomial: Monomial) -> tuple[Name, ...]:
        return ordered(self, names, monomial)

    def find_proof(self, formula: Formula) -> Theorem | None:
        match formula:
            case IsInteger(poly):
                return next((own for own in self.about(IsInteger, poly) if own.conclusion == formula), None)
            case Or() if (first := next(polys(formula), None)) is not None:
                return next((own for own in self.about(Or, first) if own.conclusion == formula), None)
            case Exists():
                return analysis.eventually(self, formula)
            case Definite(names, poly, strict):
                for own in self.about(Definite, poly):
                    other: Any = own.conclusion
                    if other.strict >= strict and matrices.same(self, (names, poly), (other.names, other.poly)):
                        return logic.weaken(self, own, formula)
            case ForAll(body=body) if not isinstance(body, Literal):
                with suppress(Refused):
                    return self._stated(formula, (), ())
        return None

    def _stated(self, formula: Formula, names: tuple[Name, ...], guards: tuple[Formula, ...]) -> Theorem:
        """The formula, under the quantifiers and guards so far, from a clause that says so in other names."""
        match formula:
            case ForAll(own, body) if set(own).isdisjoint(names):
                return logic.generalise(self._stated(body, names + own, guards), own)
            case Implies(premise, conclusion):
                inner = self._stated(conclusion, names, guards + conjuncts(premise))
                return logic.tautology(self, formula, inner, given=guards)
            case And(parts):
                return logic.tautology(self, formula, *(self._stated(p, names, guards) for p in parts), given=guards)
        self.cache.dependencies = EVERYTHING
        free = free_names(ForAll(names, And((*guards, formula))))
        for clause in [clause for clause in self.clauses if clause.names and clause.free == free]:
            with suppress(Refused):
                instance = logic.instantiate(self, clause.theorem, _renaming(clause.names, names))
                if instance.conclusion == formula:
                    met = [self._among(guards, wanted) for wanted in instance.hypotheses]
                    current().consulted.add(clause.origin)
                    return logic.tautology(self, formula, instance, *met, given=guards)
        raise Refused

    def _cut(self, theorem: Theorem, outer: Self, known: list[Theorem]) -> Theorem:
        """As an implication, without the hypotheses that are known in other names, or with brackets."""
        for own, wanted in product([self._released(outer, own) for own in known], theorem.hypotheses):
            with suppress(Refused):
                rest = tuple(other for other in theorem.hypotheses if other != wanted)
                theorem = logic.tautology(self, theorem.conclusion, theorem, self._renamed(own, wanted), given=rest)
        return logic.discharge(theorem)

    def _released(self, outer: Self, theorem: Theorem) -> Theorem:
        if not any(atom.kind == "held" for atom in descend(*polys(theorem.conclusion))):
            return theorem
        inner = outer.with_form(released=None)
        plain = logic.export(outer, logic.normalise(inner, logic.assume(inner, theorem.conclusion)))
        return logic.tautology(self, plain.conclusion, plain, theorem)

    def _among(self, guards: tuple[Formula, ...], wanted: Formula) -> Theorem:
        for guard in guards:
            with suppress(Refused):
                return self._renamed(logic.assume(self, guard), wanted)
        raise Refused

    def _renamed(self, theorem: Theorem, wanted: Formula) -> Theorem:
        if theorem.conclusion == wanted:
            return theorem
        if not (isinstance(theorem.conclusion, ForAll) and isinstance(wanted, ForAll)):
            raise Refused
        names, (body,) = logic.eliminate(self, theorem)
        body = logic.instantiate(self, body, _renaming(names, wanted.names))
        return logic.generalise(self._renamed(body, wanted.body), wanted.names)


def _renaming(old: tuple[Name, ...], new: tuple[Name, ...]) -> Values:
    sorts = ([(name.size, name.integer, name.signs) for name in names] for names in (old, new))
    need(next(sorts) == next(sorts))
    return dict(zip(old, new, strict=True))


def _by_value(facts: Clauses, poly: Poly, known: int) -> Iterator[Theorem]:
    for bound in () if poly.free else enclosure(facts, poly):
        yield arithmetic.linear(facts, [(1, bound)], (poly - bound.literal.poly).offset)
    if poly.atom and (theorem := analysis.truth(facts, poly.atom)):
        yield theorem
    if poly.atom and poly.atom.kind == "fn":
        yield from functions.sign(facts, poly.atom)
    if poly.atom and expectations.is_chance(poly.atom):
        yield from expectations.signs_of(facts, poly.atom)


def _by_factors(facts: Clauses, poly: Poly, known: int) -> Iterator[Theorem]:
    if len(poly.terms) > 1 and [k for _, k in factor(poly)[1]] != [1]:
        yield arithmetic.factors(facts, poly)


def _by_equivalent(facts: Clauses, poly: Poly, known: int) -> Iterator[Theorem]:
    if 1 < len(poly.terms) <= equivalents.MAX_TERMS:
        for other, same in equivalents.equivalents(facts, poly):
            if known & ~signs.sign(facts, other):
                theorem = arithmetic.sign(facts, other)
                yield logic.tautology(facts, Literal(poly, theorem.literal.signs), same, theorem)
