"""Which theorems about definiteness, determinants and maxima to bring in."""

from __future__ import annotations

from itertools import combinations, permutations

from ..core import matrices, rewrite, sums
from ..core.formulas import Definite, Literal, polys
from ..core.masks import NONZERO, POSITIVE
from ..core.matrices import Matrix
from ..core.terms import Atom, Poly, descend, fresh, partition, term
from ..theories import matrices as rows
from . import rules
from .embedding import embeddings, opened
from .facts import Facts
from .moves import Moves, bulk, ground_atoms, ground_literals, metrics


def by_definiteness(facts: Facts, goal: Literal) -> Moves:
    """A determinant is positive, and an inverse is definite, if the matrix is."""
    for matrix in _matrices(goal.poly, "inv", "det"):
        inverse = _inverse(facts, matrix)
        if not matrices.same(facts, matrix, (matrix[0][::-1], matrix[1])) or facts.holds(Definite(*inverse, True)):
            continue
        if facts.holds(Literal(matrices.determinant(facts, matrix), NONZERO)):
            yield rules.theorem, rows.DEFINITE_INVERSE, {"A": matrix}
        elif not facts.holds(Definite(*matrix, True)):
            yield rules.lemma, Definite(*matrix, True)
        else:
            continue
        return


def by_determinants(facts: Facts, goal: Literal) -> Moves:
    """Split the determinant of a matrix plus a product."""
    for names, body in _matrices(goal.poly, "det"):
        for part in [Poly({monomial: weight}) for monomial, weight in body.terms.items() if len(body.terms) > 1]:
            pairs = matrices.factorisations(facts, (names, part))
            if pair := min(pairs, key=lambda pair: pair[0][0][1].size == names[0].size, default=None):
                yield rules.theorem, rows.DETERMINANT_LEMMA, {"A": (names, body - part), "U": pair[0], "V": pair[1]}


def by_matrix_bounds(facts: Facts, goal: Literal) -> Moves:
    inverses, logs = _matrices(goal.poly, "inv"), _matrices(goal.poly, "det")
    if any(atom.kind == "log" for atom in goal.poly.atoms):
        for a, b in permutations([*logs, *(_identity(facts, matrix) for matrix in logs[:1])], 2):
            yield rules.theorem, rows.LOG_DETERMINANT, {"A": a, "B": b}
    for a, b in permutations([*logs, *(_identity(facts, matrix) for matrix in logs[:1])], 2):
        if len(a[1].terms) > len(b[1].terms):
            yield rules.theorem, rows.DETERMINANT_ORDER[goal.signs == POSITIVE], {"A": a, "B": b}
    for a, b in permutations(inverses, 2):
        if len(a[1].terms) >= len(b[1].terms):
            yield rules.theorem, rows.INVERSE_ORDER, {"A": a, "B": b}
    definite = [own.fact for own in metrics(facts, goal.poly) if isinstance(own.fact, Definite)]
    for monomial, weight in goal.poly.terms.items():
        for atom, k in (factor for factor in monomial if factor[0].kind == "sum"):
            for metric in definite if k == 2 and weight < 0 else ():
                yield from _cauchy_schwarz(facts, metric, atom)
    if any(atom.kind == "sum" and len(atom.bound) >= 2 for atom in goal.poly.atoms):
        used = [m for m in definite if m.poly.free.difference(m.names) <= goal.poly.free]
        for first, second in list(combinations(used, 2))[:3]:
            yield rules.theorem, rows.TRACE, {"A": (first.names, first.poly), "B": (second.names, second.poly)}


def by_extrema(facts: Facts, goal: Literal) -> Moves:
    stated = [poly for clause in ground_literals(facts) for poly in polys(clause.fact)]
    for atom in dict.fromkeys(atom for poly in (goal.poly, *stated) for atom in ground_atoms(poly, "max")):
        if not any(own.names and own.names[0].source is rows.i and atom in own.atoms for own in facts.clauses):
            yield rules.theorem, rows.MAXIMUM, {"v": (atom.bound, atom.body)}
            return


def _cauchy_schwarz(facts: Facts, metric: Definite, atom: Atom) -> Moves:
    """For a sum that is uᵀMv or, if it is just uᵀw, with v = M⁻¹w."""
    target, matrix = opened(facts, ((atom, 1),)), (metric.names, metric.poly)
    for found in embeddings(facts, metric.names, max(metric.poly.terms, key=bulk, default=()), target, loose=False):
        pair = [index for name in metric.names for index in found.indices if index.value == found.values[name]]
        view = sums.total(facts, tuple(index for index in found.indices if index not in pair), found.cofactor)
        if len(set(pair)) == 2 and len(view.terms) == 1:
            v, u = partition(view.monomial, pair[:1])
            v = rewrite.substitute(facts, v, {pair[1]: pair[0]})
            yield rules.theorem, rows.CAUCHY_SCHWARZ, {"A": matrix, "u": ((pair[0],), u), "v": ((pair[0],), v)}
            return
    if len(target.indices) == 1 and target.indices[0].size == metric.names[0].size and metric.strict:
        (index,), other = target.indices, fresh(size=metric.names[0].size)
        for factor, k in target.factors.items():
            w = rewrite.substitute(facts, term({**target.factors, factor: k - 1}), {index: other})
            v = sums.total(facts, (other,), matrices.inverse(facts, matrix, index.value, other.value) * w)
            yield rules.theorem, rows.CAUCHY_SCHWARZ, {"A": matrix, "u": ((index,), factor.value), "v": ((index,), v)}


def _matrices(poly: Poly, *kinds: str) -> list[Matrix]:
    """Innermost first."""
    found = [matrices.of(atom) for atom in descend(poly) if atom.kind in kinds]
    closed = [(names, body) for names, body in found if all(n.size is None for n in body.free.difference(names))]
    return sorted(dict.fromkeys(closed), key=lambda matrix: matrix[1].height)


def _inverse(facts: Facts, matrix: Matrix) -> Matrix:
    row, column = matrices.axes(matrix[0][0].extent)
    return (row, column), matrices.inverse(facts, matrix, row.value, column.value)


def _identity(facts: Facts, like: Matrix) -> Matrix:
    return like[0], matrices.delta(facts, like[0][0].value, like[0][1].value)
