"""Equations as linear combinations of instances of known ones, by Gaussian elimination."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain, combinations, product

from ..core import algebra, matrices, rewrite, signs
from ..core.factoring import primitive
from ..core.formulas import Formula, Literal, Or, polys
from ..core.masks import NEGATIVE, NIL, POSITIVE
from ..core.sums import Names
from ..core.terms import ONE, ZERO, Atom, Monomial, Name, Poly, descend, exposed, fresh, term
from ..core.work import Refused
from . import equations, known, rules
from .clauses import Clause
from .embedding import Opened, embeddings, opened
from .facts import Facts
from .functions import WITH_ADDITION
from .known import Known
from .matching import Values, guesses
from .moves import Moves, bulk

# Instances come in tiers: those that simplify a monomial, those that only touch it, and those that enlarge it.
SIMPLIFYING, TOUCHING, ENLARGING = range(3)
Relation = tuple[Names, Poly, Callable[[Values], Known]]


class Span:
    """Equations in echelon form, each under its bulkiest monomial."""

    def __init__(self, facts: Facts, stated: bool = True) -> None:
        self.facts = facts
        self.stated = stated  # whether the equations among the facts are used, or only identities
        self.rows: dict[Monomial, Known] = {}
        self.expanded: set[tuple[Monomial, int]] = set()
        self.met: dict[Monomial, None] = {}
        self.invertible: list[Atom] = []
        self.count = 0

    def reduce(self, poly: Poly) -> tuple[Poly, Known]:
        """What is left of the polynomial, and the equation that was taken from it."""
        taken = known.evident(self.facts, ZERO)
        while pivots := [monomial for monomial in poly.terms if monomial in self.rows]:
            pivot = max(pivots, key=_rank)
            row = self.rows[pivot] * poly.terms[pivot]
            poly, taken = poly - row.poly, taken + row
        return poly, taken

    def simplify(self, poly: Poly, last_tier: int = SIMPLIFYING, limit: int = 60) -> tuple[Poly, Known]:
        """Add instances, for the monomials that remain first, until nothing remains."""
        rest, limit = self.reduce(poly)[0], self.count + limit
        while rest and self.count < limit and (task := self._next(poly, rest, last_tier)):
            for instance in self._instances(*task):
                self._add(instance)
            self.expanded.add(task)
            rest = self.reduce(rest)[0]
        return self.reduce(poly)

    def _next(self, poly: Poly, rest: Poly, last_tier: int) -> tuple[Monomial, int] | None:
        remaining = sorted(rest.terms, key=_rank, reverse=True)
        plan: list[tuple[Iterable[Monomial], int]] = [(remaining, SIMPLIFYING)]
        if last_tier >= TOUCHING:
            plan += [(self.met, SIMPLIFYING), (remaining, TOUCHING), (poly.terms, TOUCHING)]
        if last_tier >= ENLARGING:
            plan += [(remaining, ENLARGING), (self.met, TOUCHING)]
        return next(((m, tier) for group, tier in plan for m in group if (m, tier) not in self.expanded), None)

    def _add(self, row: Known) -> None:
        rest, taken = self.reduce(row.poly)
        if rest:
            self.count += 1
            self.met.update(dict.fromkeys(row.poly.terms))
            pivot = max(rest.terms, key=_rank)
            self.rows[pivot] = (row + taken * -1) * (1 / Fraction(rest.terms[pivot]))

    def _instances(self, monomial: Monomial, tier: int) -> Iterator[Known]:
        facts, target = self.facts, opened(self.facts, monomial)
        if tier == ENLARGING:
            yield from _identities_inserted(facts, target, self.invertible)
            return
        if tier == SIMPLIFYING:
            yield from _by_cases(facts, target)
            yield from _powers_merged(facts, target)
        kinds = {(atom.kind, atom.head) for atom in target.factors}
        for names, poly, make in chain(_stated(facts) if self.stated else (), _identities(facts, target)):
            lead = max(map(bulk, poly.terms), default=0)
            for pattern in poly.terms:
                if not pattern or (bulk(pattern) < lead and tier == SIMPLIFYING):
                    continue
                if all((atom.kind, atom.head) not in kinds for atom in opened(facts, pattern, "pattern").factors):
                    continue
                for found in embeddings(facts, names, pattern, target, loose=tier == TOUCHING):
                    with suppress(Refused):
                        yield (make(found.values) * known.anything(facts, found.cofactor)).total(found.indices)


def span_of(facts: Facts) -> Span:
    """One for each set of facts, so that tactics share what it has found."""
    if "span" not in facts.notes:
        facts.notes["span"] = Span(facts)
    return facts.notes["span"]


def by_relations(facts: Facts, goal: Literal) -> Moves:
    rest, taken = span_of(facts).simplify(goal.poly, TOUCHING)
    if not rest:
        yield rules.combination, taken


def by_inserting_identities(facts: Facts, goal: Literal) -> Moves:
    span = Span(facts)
    span.invertible = invertible_in(facts, goal.poly)
    rest, taken = span.simplify(goal.poly, ENLARGING, limit=300)
    if not rest:
        yield rules.combination, taken


def by_multiplying(facts: Facts, goal: Literal) -> Moves:
    """G = 0 because MG = 0, for an invertible M."""
    for atom in invertible_in(facts, goal.poly):
        size = atom.bound[0].extent
        for name, matrix in product(_fixed_indices(facts, goal.poly, size), _orientations(atom)):
            row, link = matrices.axes(size)
            column = known.anything(facts, rewrite.substitute(facts, goal.poly, {name: link}))
            image = (column * known.anything(facts, matrices.entry(facts, matrix, row.value, link.value))).total(
                (link,)
            )
            rest, taken = Span(facts).simplify(image.poly, TOUCHING)
            if not rest:
                back = taken * known.anything(facts, matrices.inverse(facts, matrix, name.value, row.value))
                undone = known.inverse(facts, matrix, name.value, link.value, on_left=True) * column
                yield rules.combination, back.total((row,)) + undone.total((link,)) * -1


def by_exponents(facts: Facts, goal: Literal) -> Moves:
    """Merge the terms whose exponentials have equal exponents."""
    groups: dict[Poly, Poly] = {ZERO: ZERO}
    for monomial, weight in goal.poly.terms.items():
        exponent = algebra.log(facts, Poly({tuple(f for f in monomial if f[0].kind == "exp"): 1}))
        groups[exponent] = groups.get(exponent, ZERO) + Poly({monomial: weight})
    for kept, merged in combinations(list(groups)[:6], 2):
        gap = known.evident(facts, kept - merged)
        if gap.signs != NIL:
            rest, gap = span_of(facts).simplify(kept - merged, TOUCHING)
            if (tail := known.evident(facts, rest)).signs != NIL:
                continue
            gap += tail
        yield rules.combination, known.exponential(gap) * known.anything(facts, -groups[merged])
        return


def _rank(monomial: Monomial) -> tuple[object, ...]:
    return bulk(monomial), monomial


def stated_equations(facts: Facts) -> Iterator[Clause]:
    """Those that the normal form does not apply by itself."""
    for clause in facts.clauses:
        equation = isinstance(clause.fact, Literal) and clause.fact.signs == NIL
        if equation and (clause.guards or not equations.is_rewrite(facts, clause)):
            yield clause


def _stated(facts: Facts) -> Iterator[Relation]:
    return ((own.names, own.literal.poly, partial(known.instance, facts, own)) for own in stated_equations(facts))


def _identities(facts: Facts, target: Opened) -> Iterator[Relation]:
    for atom, exponent in target.factors.items():
        if atom.kind == "recip" or (atom.kind == "base" and exponent < 0):
            yield _ground(known.unit(facts, atom.args[0]))
        elif atom.head.source in WITH_ADDITION and primitive(atom.args[0])[0].denominator % 2 == 0:
            yield from (_ground(known.doubled(facts, row, atom.args[0])) for row in WITH_ADDITION)
    for matrix in dict.fromkeys(matrices.of(atom) for atom in target.factors if atom.kind == "inv"):
        key = "inverse", matrix
        if key not in facts.notes:
            facts.notes[key] = list(_inverse_relations(facts, matrix))
        yield from facts.notes[key]


def _ground(equation: Known) -> Relation:
    return (), equation.poly, lambda _: equation


def _inverse_relations(facts: Facts, matrix: matrices.Matrix) -> Iterator[Relation]:
    row, column = matrices.axes(matrix[0][0].extent)
    symmetric = matrices.same(facts, matrix, (matrix[0][::-1], matrix[1]))
    for on_left in (True,) if symmetric else (True, False):

        def make(values: Values, on_left: bool = on_left) -> Known:
            return known.inverse(facts, matrix, values[row], values[column], on_left)

        with suppress(Refused):
            yield (row, column), make({row: row.value, column: column.value}).poly, make


def _by_cases(facts: Facts, target: Opened) -> Iterator[Known]:
    """Split a summand on the sign of one of its kinks, or on the few values of one of its variables."""
    body = term(target.factors)
    splits: list[tuple[Poly, tuple[Formula, ...]]] = [
        (
            term({**target.factors, atom: 0}) if atom.kind == "pos" else body,
            tuple(Literal(atom.args[0], side) for side in (NEGATIVE, NIL, POSITIVE)),
        )
        for atom in exposed(body)
        if atom.kind in ("abs", "pos") and not atom.free.isdisjoint(target.indices)
    ]
    for choice in alternatives(facts, body):
        subject = [atom for poly in polys(choice) for atom in poly.atoms]
        if any(
            exponent != 1 if atom in subject else subject[0] in descend(atom.value)
            for atom, exponent in target.factors.items()
        ):
            splits.append((body, choice.parts))
    for summand, cases in splits[:2]:
        with suppress(Refused):
            yield known.by_cases(facts, summand, cases).total(target.indices)


def alternatives(facts: Facts, poly: Poly) -> list[Or]:
    """The known disjunctions about what the polynomial mentions."""
    clauses = [clause for clause in facts.clauses if isinstance(clause.fact, Or) and clause.fact.parts]
    atoms = exposed(poly) if clauses else []
    found = (
        facts.instance(clause, values) for clause in clauses for values in guesses(clause.names, clause.atoms, atoms)
    )
    return [
        choice
        for choice in dict.fromkeys(theorem.conclusion for theorem in found if theorem)
        if isinstance(choice, Or) and not any(map(facts.holds, choice.parts))
        if any(
            atom in atoms
            for own in polys(choice)
            for atom in exposed(own)
            if not atom.head.integer or atom.args or atom in own.atoms
        )
    ]


def _powers_merged(facts: Facts, target: Opened) -> Iterator[Known]:
    """MᵃMᵇ = Mᵃ⁺ᵇ, where b may also be 1. A power on its own gives up one factor."""
    powers = [atom for atom in target.factors if atom.kind == "matpow"]
    for atom in powers:
        matrix, exponent = matrices.of(atom), atom.args[2]
        row, column = matrices.axes(atom.bound[0].extent)
        pairs = [(exponent, own.args[2]) for own in powers if own.body == atom.body] + [(exponent, ONE)]
        pairs += [(exponent - 1, ONE)] * (exponent.offset > 0)
        for a, b in dict.fromkeys(order for pair in pairs for order in (pair, pair[::-1])):
            with suppress(Refused):
                for pattern in known.powers(facts, matrix, row.value, column.value, a, b).poly.terms:
                    for found in embeddings(facts, (row, column), pattern, target, loose=False):
                        instance = known.powers(facts, matrix, found.values[row], found.values[column], a, b)
                        yield (instance * known.anything(facts, found.cofactor)).total(found.indices)


def invertible_in(facts: Facts, poly: Poly) -> list[Atom]:
    """One atom for each invertible matrix: those whose inverses the polynomial has, and then the others."""
    determinants = [atom for clause in facts.clauses if not clause.names for atom in clause.atoms if atom.kind == "det"]
    inverses = [atom for atom in descend(poly) if atom.kind == "inv"]
    found = {atom.body: atom for atom in sorted(inverses, key=lambda atom: -len(atom.body.terms)) + determinants}
    closed = [
        atom for atom in found.values() if all(name.size is None for name in atom.body.free.difference(atom.bound))
    ]
    return [atom for atom in closed if signs.is_nonzero(facts, matrices.determinant(facts, matrices.of(atom)))]


def _orientations(atom: Atom) -> list[matrices.Matrix]:
    names, body = matrices.of(atom)
    return [(names, body)] if atom.orders == (1,) else [(names, body), (names[::-1], body)]


def _fixed_indices(facts: Facts, poly: Poly, size: Poly) -> list[Name]:
    names = [name for name in sorted(poly.free) if name.integer and name.signs != POSITIVE]
    return [name for name in names if signs.within(facts, name.value, size)]


def _identities_inserted(facts: Facts, target: Opened, invertible: list[Atom]) -> Iterator[Known]:
    """MM⁻¹ or M⁻¹M, put in at one subscript of one factor."""
    present = [atom.body for atom in target.factors if atom.kind == "inv"]
    for atom in (atom for atom in invertible if atom.body not in present):
        size = atom.bound[0].extent
        for factor in (factor for factor in target.factors if factor.kind in ("var", "inv")):
            rest = term({**target.factors, factor: target.factors[factor] - 1})
            # A summed index joins two factors, and one of them is enough.
            joins = [index for index in target.indices if index.size == size and index in factor.free]
            joins = [index for index in joins if factor == min(own for own in target.factors if index in own.free)]
            places = dict.fromkeys(
                [*(name for name in _fixed_indices(facts, factor.value, size) if name.size is None), *joins]
            )
            for name, matrix, on_left in product(places, _orientations(atom), (True, False)):
                link = fresh(size=size)
                cofactor = known.anything(facts, rest * rewrite.substitute(facts, factor.value, {name: link}))
                identity = known.inverse(facts, matrix, name.value, link.value, on_left)
                yield (identity * cofactor).total((*target.indices, link))
