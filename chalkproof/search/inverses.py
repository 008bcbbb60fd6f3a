"""Solving equations between matrices: clearing the inverses from one, and reading an inverse off one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, product

from ..core import logic, matrices
from ..core.formulas import Literal
from ..core.goal import Goal
from ..core.matrices import Matrix
from ..core.terms import ZERO, Atom, Name, Poly, fresh, term
from ..core.theorem import Theorem
from ..core.work import Refused
from ..elaborate.terms import Translator
from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.shapes import shape
from ..notation.traversal import conjuncts, walk
from ..theories import matrices as rows
from . import definite, known, rules
from .clauses import Clause
from .embedding import embeddings, opened
from .facts import Facts
from .moves import Moves, bulk
from .relations import Span, invertible_in, stated_equations


def by_clearing(facts: Facts, goal: Literal) -> Moves:
    """Multiply a known equation by the matrices whose inverses stand at its ends, or the other way round."""
    for clause in _between_arrays(facts, goal.poly):
        cleared = clause
        while simpler := next(chain(_with_fewer_inverses(facts, cleared), _with_fewer_factors(facts, cleared)), None):
            cleared = simpler
        if cleared is not clause and Span(facts).simplify(cleared.literal.poly)[0]:
            yield rules.implication, logic.generalise(cleared.theorem, cleared.names)


def by_substituting(facts: Facts, goal: Literal) -> Moves:
    """Put B for A⁻¹, where AB = I is known."""
    for atom in {atom.body: atom for atom in _inverses(facts, goal.poly)}.values():
        for equation, pattern in _values(facts, atom):
            taken = known.evident(facts, ZERO)
            for monomial, weight in goal.poly.terms.items():
                target = opened(facts, monomial)
                for found in embeddings(facts, equation.names, pattern.monomial, target, loose=False):
                    instance = known.instance(facts, equation, found.values) * known.anything(facts, found.cofactor)
                    row = instance.total(found.indices)
                    if monomial in row.poly.terms:
                        taken += row * (Fraction(weight) / row.poly.terms[monomial])
                        break
            if taken.poly:
                yield rules.combination, taken
                return


def from_premises(facts: Facts, claim: Expr) -> list[Theorem]:
    """What a premise says of inverses, as it would among the givens."""
    found = []
    while isinstance(claim := _unnamed(claim), t.Implies):
        for theorem in (own for part in conjuncts(claim.premise) for own in definite.from_inverses(facts, part)):
            met = [logic.evident(facts, own) for own in theorem.hypotheses]
            if all(met):
                found.append(logic.tautology(facts, theorem.conclusion, theorem, *filter(None, met)))
        claim = claim.conclusion
    return found


def remember(goal: Goal, statement: Expr, stated: tuple[Expr, ...]) -> None:
    """If a matrix is to be shown invertible, note what is said to be its inverse. The normal form loses that."""
    while isinstance(statement, t.Implies):
        statement = statement.conclusion
    if isinstance(statement, t.Property) and statement.name == "invertible" and isinstance(goal.context, Facts):
        matrix = _unnamed(statement.operand)
        pairs = (pair for node in walk(t.And(stated)) for pair in _said_to_be_inverse(node))
        goal.context.notes["exhibited", goal.formula] = [pair for pair in dict.fromkeys(pairs) if matrix in pair]


def by_exhibiting(facts: Facts, goal: Literal) -> Moves:
    """A matrix is invertible if its product with another is the identity."""
    for a, b in facts.notes.get(("exhibited", goal), ()):
        scope = Translator(facts)
        scope.holds_names = False
        yield rules.theorem, rows.ONE_SIDED_INVERSE, {"A": scope.square(a), "B": scope.square(b)}


def _said_to_be_inverse(node: Expr) -> Iterator[tuple[Expr, Expr]]:
    sides = tuple(map(_unnamed, node.children)) if isinstance(node, t.Relation) and node.op == "=" else ()
    for pair in (sides, sides[::-1]):
        match pair:
            case t.Inverse(matrix), other if shape(matrix) == shape(other):
                yield _unnamed(matrix), other
            case t.Mul(factors), t.Identity() as one:
                for cut in range(1, len(factors)):
                    a, b = (t.Mul(own) if own[1:] else _unnamed(own[0]) for own in (factors[:cut], factors[cut:]))
                    if shape(a) == shape(b) == shape(one):
                        yield a, b


def _unnamed(expr: Expr) -> Expr:
    return _unnamed(expr.value) if isinstance(expr, t.Named) else expr


def _between_arrays(facts: Facts, about: Poly) -> list[Clause]:
    """The known equations between vectors or matrices that share a real variable with the polynomial."""
    return [
        clause
        for clause in stated_equations(facts)
        if clause.names and all(name.size is not None for name in clause.names) and not clause.guards
        if not all(name.integer for name in clause.free & about.free)
    ]


def _inverses(facts: Facts, poly: Poly) -> list[Atom]:
    """The factors that are entries of the inverse of one fixed matrix, once for each term that has them."""
    factors = (atom for monomial in poly.terms for atom in opened(facts, monomial).factors if atom.kind == "inv")
    return [atom for atom in factors if all(name.size is None for name in atom.body.free.difference(atom.bound))]


def _with_fewer_inverses(facts: Facts, clause: Clause) -> Iterator[Clause]:
    inverses = _inverses(facts, clause.literal.poly)
    ends = (
        (name, (atom.bound[::way], atom.body))
        for atom in inverses
        for name in clause.names
        for end, way in zip(atom.args, (1, -1), strict=True)
        if end == name.value and name.size == atom.bound[0].size
    )
    for name, ((row, column), body) in dict.fromkeys(ends):
        with suppress(Refused):
            image = _multiplied(facts, clause, name, ((row, column), body))
            if image.literal.poly and len(_inverses(facts, image.literal.poly)) < len(inverses):
                yield image


def _with_fewer_factors(facts: Facts, clause: Clause) -> Iterator[Clause]:
    """Without an invertible matrix that every term has at one end."""
    poly = clause.literal.poly
    common = frozenset.intersection(*(term(dict(monomial)).free for monomial in poly.terms))
    for atom, name in product(invertible_in(facts, ZERO), clause.names):
        if name.size == atom.bound[0].size and atom.free <= common:
            row, column = matrices.axes(name.extent)
            entry = matrices.inverse(facts, matrices.of(atom), row.value, column.value)
            for axes in ((row, column), (column, row)):
                left = (image := _multiplied(facts, clause, name, (axes, entry))).literal.poly
                is_shorter = 0 < sum(map(bulk, left.terms)) < sum(map(bulk, poly.terms))
                if is_shorter and len(_inverses(facts, left)) <= len(_inverses(facts, poly)):
                    yield image


def _values(facts: Facts, inverse: Atom) -> Iterator[tuple[Clause, Poly]]:
    """Equations that give each entry of the inverse with no inverse, and their terms that are that entry."""
    row, column = matrices.axes(size := inverse.bound[0].extent)
    for clause in _between_arrays(facts, inverse.body):
        poly = clause.literal.poly
        has_identity = any(atom.kind == "zero" for atom in poly.atoms)
        if not has_identity or [name.size for name in clause.names] != [size, size] or _inverses(facts, poly):
            continue
        entry = matrices.inverse(facts, matrices.of(inverse), row.value, column.value)
        for name, axes in product(clause.names, ((row, column), (column, row))):
            image = _multiplied(facts, clause, name, (axes, entry))
            left = _inverses(facts, image.literal.poly)
            if len(left) == 1 and left[0].value.monomial in image.literal.poly.terms:
                yield image, left[0].value


def _multiplied(facts: Facts, clause: Clause, name: Name, matrix: Matrix) -> Clause:
    """The equation times a matrix, at one of its subscripts, with inverses cancelled."""
    names, link = {own: fresh(size=own.size) for own in clause.names}, fresh(size=name.size)
    equation = known.instance(facts, clause, {own: (link if own == name else new).value for own, new in names.items()})
    weight = known.anything(facts, matrices.entry(facts, matrix, names[name].value, link.value))
    image = (equation * weight).total((link,))
    cancelled = Span(facts, stated=False).simplify(image.poly)[1]
    return Clause(tuple(names.values()), (image + cancelled * -1).theorem, clause.origin)
