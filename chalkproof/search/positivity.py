"""Inequalities as nonnegative combinations of facts, squares and tangent bounds, by linear programming."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

from ..core import matrices, sums
from ..core.formulas import Literal
from ..core.masks import NEGATIVE, NIL, NONZERO, POSITIVE
from ..core.terms import ZERO, Monomial, Name, Poly, descend, term
from ..core.work import Refused
from . import known, rules
from .embedding import Opened, embeddings, opened
from .facts import Facts
from .known import Known
from .logic import is_in_play
from .matching import guesses
from .moves import Moves, ground_literals
from .relations import Span
from .simplex import Vector, nonnegative_combination
from .squares import binomial_squares, cauchy_schwarz, completed_squares
from .tangents import tangents

MAX_MONOMIALS, MAX_FACTORS = 80, 10
MARGIN = Fraction(1, 10**30)  # how much of a strict inequality a strict goal asks for


class _Cone:
    """Things known to be nonnegative, modulo the equations that simplify them."""

    def __init__(self, facts: Facts, goal: Literal) -> None:
        self.facts, self.goal, self.span = facts, goal, Span(facts)
        self.members: dict[Poly, Known] = {}
        self.visited: dict[Monomial, None] = {}

    def add(self, candidates: Iterable[Known]) -> bool:
        before = len(self.members)
        for member in candidates:
            if member.signs & NONZERO != NONZERO and member.poly:
                member = member * -1 if member.signs & NEGATIVE else member
                if member.poly not in self.members or member.signs == POSITIVE:
                    self.members[member.poly] = member
        return len(self.members) > before

    def frontier(self) -> list[Monomial]:
        polys = [self.span.simplify(poly)[0] for poly in (self.goal.poly, *self.members)]
        monomials = dict.fromkeys(m for poly in (self.goal.poly, *polys) for m in poly.terms if m not in self.visited)
        return list(monomials)[:MAX_MONOMIALS]

    def widen(self) -> bool:
        monomials = self.frontier()
        grown = self.add(member for monomial in monomials for member in _about(self.facts, monomial, self.goal.poly))
        self.visited.update(dict.fromkeys(monomials))
        return grown

    def solve(self) -> Moves:
        self.add(known.evident(self.facts, Poly({monomial: 1})) for monomial in ((), *self.visited, *self.frontier()))
        members = list(self.members.values())
        columns = [self.span.reduce(member.poly)[0].terms for member in members]
        target = self.span.reduce(self.goal.poly)[0].terms
        weights = nonnegative_combination(columns, target)
        if weights is not None and self.goal.signs == POSITIVE:
            weights = _strictly(columns, target, [member.signs == POSITIVE for member in members]) or weights
        if weights is not None:
            used = sum((members[at] * weight for at, weight in weights.items()), known.evident(self.facts, ZERO))
            yield rules.combination, used + self.span.reduce(self.goal.poly - used.poly)[1]


def _strictly(columns: Sequence[Vector], target: Vector, strict: list[bool]) -> dict[int, Fraction] | None:
    """Weights that give some of their sum to the strict columns."""
    marked = [{**column, "strict": 1} if flag else column for column, flag in zip(columns, strict, strict=True)]
    weights = nonnegative_combination([*marked, {"strict": -1}], {**target, "strict": MARGIN})
    return weights and {at: weight for at, weight in weights.items() if at < len(columns)}


def by_facts(facts: Facts, goal: Literal) -> Moves:
    cone = _started(facts, goal)
    yield from cone.solve()
    if (_is_named(goal) or is_in_play(facts)) and cone.widen():
        yield from cone.solve()


def by_squares(facts: Facts, goal: Literal) -> Moves:
    if _is_named(goal):
        return  # tried once the definitions are multiplied out
    cone = _started(facts, goal)
    poly = cone.span.reduce(goal.poly)[0]
    for source in (tangents, completed_squares, binomial_squares, cauchy_schwarz):
        if cone.add(source(facts, poly)) | (source is cauchy_schwarz and cone.add(source(facts, goal.poly))):
            yield from cone.solve()
    if cone.widen():
        yield from cone.solve()


def _is_named(goal: Literal) -> bool:
    return any(atom.kind == "held" and atom.head.source for atom in descend(goal.poly))


def _started(facts: Facts, goal: Literal) -> _Cone:
    """With the facts nearest the goal. There is one for each goal, so that tactics share what it has found."""
    if ("cone", goal) in facts.notes:
        return facts.notes["cone", goal]
    cone = _Cone(facts, goal)
    related = (c for c in ground_literals(facts) if c.literal.signs != NIL and c.free <= goal.poly.free)
    cone.add(known.instance(facts, clause, {}) for clause in related if any(a.kind == "sum" for a in clause.atoms))
    for atom in dict.fromkeys(atom for clause in ground_literals(facts) for atom in clause.atoms if atom.kind == "sum"):
        if atom.is_plain and len(atom.bound) == 1:
            cone.add(_one_term(facts, opened(facts, ((atom, 1),)), goal.poly))
    cone.widen()
    facts.notes["cone", goal] = cone
    return cone


def by_products(facts: Facts, goal: Literal) -> Moves:
    """As `by_facts`, with products of two facts too."""
    cone = _Cone(facts, goal)
    bounds = [clause for clause in ground_literals(facts) if clause.literal.signs not in (NIL, NONZERO)]
    near = [clause for clause in bounds if not _is_about_sizes(clause.literal.poly)]
    factors = [known.instance(facts, clause, {}) for clause in near[-MAX_FACTORS:]]
    for clause in facts.clauses:
        if clause.names and isinstance(clause.fact, Literal) and clause.literal.signs not in (NIL, NONZERO):
            for values in guesses(clause.names, clause.atoms, goal.poly.atoms):
                with suppress(Refused):
                    factors.append(known.instance(facts, clause, values))
    factors += [known.evident(facts, atom.value) for atom in goal.poly.atoms[:MAX_FACTORS]]
    cone.add([*factors, *(a * b for a, b in combinations_with_replacement(factors, 2))])
    cone.add([*completed_squares(facts, goal.poly), *binomial_squares(facts, goal.poly)])
    yield from cone.solve()
    for _ in range(2):
        cone.widen()
        yield from cone.solve()


def _is_about_sizes(poly: Poly) -> bool:
    return all(name.integer for name in poly.free) and len(poly.free) > 1


def _about(facts: Facts, monomial: Monomial, goal: Poly) -> Iterator[Known]:
    """Instances of inequalities that hold the monomial."""
    target = opened(facts, monomial)
    for clause in list(facts.clauses):
        if isinstance(clause.fact, Literal) and clause.literal.signs not in (NIL, NONZERO):
            for pattern in filter(None, clause.literal.poly.terms):
                for found in embeddings(facts, clause.names, pattern, target, loose=False):
                    with suppress(Refused):
                        instance = known.instance(facts, clause, found.values)
                        kept = tuple(index for index in found.indices if index in instance.theorem.indices)
                        weight = sums.total(facts, tuple(i for i in found.indices if i not in kept), found.cofactor)
                        yield from _summed(facts, instance * known.evident(facts, weight), kept, goal)
    for atom, exponent in target.factors.items():
        rest = term({**target.factors, atom: exponent - 1})
        bounds = [atom.value - atom.args[0], atom.value + atom.args[0]] if atom.kind == "abs" else []
        if atom.kind in ("pos", "zero") or (atom.kind == "var" and atom.head.integer and atom.head.signs == POSITIVE):
            bounds.append(atom.value - 1)
        for bound in bounds if exponent >= 1 else ():
            yield from _summed(facts, known.evident(facts, bound) * known.evident(facts, rest), target.indices, goal)
    yield from _one_term(facts, target, goal)


def _one_term(facts: Facts, target: Opened, goal: Poly) -> Iterator[Known]:
    """A sum of terms of one sign outweighs any one of them, or its diagonal."""
    whole = known.evident(facts, term(target.factors))
    if whole.signs & NONZERO != NONZERO:
        yield from _summed(facts, whole, target.indices, goal)
        for a, b in combinations(target.indices, 2):
            if a.size == b.size:
                yield _leaving_out(facts, whole, a, b.value).total(target.indices)


def _summed(facts: Facts, summand: Known, indices: sums.Names, goal: Poly) -> Iterator[Known]:
    """The whole sum, and the sum without each term that stands alone in the goal."""
    yield summand.total(indices)
    for index in indices:
        for values in guesses([index], summand.poly.atoms, goal.atoms):
            yield _leaving_out(facts, summand, index, values[index]).total(indices)


def _leaving_out(facts: Facts, summand: Known, index: Name, place: Poly) -> Known:
    return summand * known.evident(facts, 1 - matrices.delta(facts, index.value, place))
