"""The normal form of inverses, determinants and symbolic powers. A matrix is its entry at two indices of one size."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..kernel import equations
from . import algebra, binders, rewrite, signs, sums
from .factoring import content, divide, primitive
from .formulas import Every, Formula, Literal
from .masks import NIL, NONNEGATIVE, POSITIVE
from .terms import ONE, Atom, Kind, Name, Poly, add, constant, descend, fresh, partition, term

if TYPE_CHECKING:
    from ..kernel.facts import Facts

Matrix = tuple[tuple[Name, Name], Poly]
MAX_COFACTORS, MAX_POWER = 4, 12


def of(atom: Atom) -> Matrix:
    return (atom.bound[0], atom.bound[1]), atom.body


def entry(facts: Facts, matrix: Matrix, row: Poly, column: Poly) -> Poly:
    return rewrite.substitute(facts, matrix[1], {matrix[0][0]: row, matrix[0][1]: column})


def delta(facts: Facts, row: Poly, column: Poly) -> Poly:
    return algebra.indicator(facts, Literal(row - column, NIL))


def from_rows(facts: Facts, rows: list[list[Poly]], row: Poly, column: Poly) -> Poly:
    """An entry of a matrix that is written out."""
    cells = [(constant(r), constant(c), cell) for r, own in enumerate(rows) for c, cell in enumerate(own)]
    return add(delta(facts, row, r) * delta(facts, column, c) * cell for r, c, cell in cells)


def axes(size: Poly) -> tuple[Name, Name]:
    return fresh(size=size), fresh(size=size)


def same(facts: Facts, a: Matrix, b: Matrix) -> bool:
    return binders.close(facts, *a) == binders.close(facts, *b)


def trace(facts: Facts, matrix: Matrix) -> Poly:
    index = fresh(size=matrix[0][0].extent)
    return sums.total(facts, (index,), entry(facts, matrix, index.value, index.value))


def consequences(facts: Facts, names: tuple[Name, Name], poly: Poly, strict: bool) -> list[Formula]:
    """Of a matrix being definite or semidefinite."""
    matrix, (row, column), allowed = (names, poly), axes(names[0].extent), POSITIVE if strict else NONNEGATIVE
    gap = entry(facts, matrix, row.value, column.value) - entry(facts, matrix, column.value, row.value)
    return [
        Every((row, column), Literal(gap, NIL)),
        Every((row,), Literal(entry(facts, matrix, row.value, row.value), allowed)),
        Literal(determinant(facts, matrix), allowed),
    ]


def determinant(facts: Facts, matrix: Matrix) -> Poly:
    (row, _), body = matrix
    if (rows := _written_out(facts, matrix)) is not None:
        return _laplace(rows)
    if _is_diagonal(matrix):
        return sums.product(facts, row, entry(facts, matrix, row.value, row.value))
    if (inner := _inverted(matrix)) is not None:
        return algebra.reciprocal(facts, determinant(facts, of(inner)))
    scale, body = _scaled(matrix)
    if scale != ONE:
        return algebra.general_power(facts, scale, sums.count(facts, row)) * determinant(facts, (matrix[0], body))
    for index, other in (matrix[0], matrix[0][::-1]):
        if common := {atom: k for atom, k in content(body).items() if other not in atom.free}:
            return sums.product(facts, index, term(common)) * determinant(facts, (matrix[0], divide(body, common)))
    if factors := _square_factors(facts, matrix):
        return determinant(facts, factors[0]) * determinant(facts, factors[1])
    (bound, closed), _, _ = _canonical(facts, matrix)
    return equations.value_of(facts, Atom("det", bound=bound, body=closed))


def inverse(facts: Facts, matrix: Matrix, row: Poly, column: Poly) -> Poly:
    """The entry of the inverse, which is taken as 0 outside the matrix and for a singular one."""
    names, body = matrix
    if (rows := _written_out(facts, matrix)) is not None:
        adjugate = [[_cofactor(rows, r, c) for r in range(len(rows))] for c in range(len(rows))]
        return algebra.reciprocal(facts, _laplace(rows)) * from_rows(facts, adjugate, row, column)
    inside = all(signs.within(facts, index, names[0].extent) for index in (row, column))
    if inside and _is_diagonal(matrix) and signs.is_nonzero(facts, entry(facts, matrix, *[names[0].value] * 2)):
        return delta(facts, row, column) * algebra.reciprocal(facts, entry(facts, matrix, row, row))
    if inside and (inner := _inverted(matrix)) and signs.is_nonzero(facts, determinant(facts, of(inner))):
        return entry(facts, of(inner), *((row, column) if inner.args[0] == names[0].value else (column, row)))
    scale, body = facts.memory.recall(("scaled", matrix), lambda: _scaled(matrix))
    if scale != ONE:
        return algebra.reciprocal(facts, scale) * inverse(facts, (names, body), row, column)
    if factors := _square_factors(facts, matrix):
        link = fresh(size=names[0].extent)
        second, first = inverse(facts, factors[1], row, link.value), inverse(facts, factors[0], link.value, column)
        return sums.total(facts, (link,), second * first)
    return _entry_atom(facts, "inv", matrix, row, column)


def power(facts: Facts, matrix: Matrix, row: Poly, column: Poly, exponent: Poly) -> Poly:
    """The entry of a power, which is taken as 0 outside the matrix and for a negative exponent."""
    size = matrix[0][0].extent
    if not exponent.is_constant or not 0 <= exponent.offset <= MAX_POWER:
        return _entry_atom(facts, "matpow", matrix, row, column, exponent)
    if not all(signs.within(facts, index, size) for index in (row, column)):
        return _entry_atom(facts, "matpow", matrix, row, column, exponent)
    if not exponent:
        return delta(facts, row, column)
    link = fresh(size=size)
    rest = power(facts, matrix, link.value, column, exponent - 1)
    return sums.total(facts, (link,), entry(facts, matrix, row, link.value) * rest)


def factorisations(facts: Facts, matrix: Matrix) -> Iterator[tuple[Matrix, Matrix]]:
    """The ways to read a matrix of one term as a product of two, starting with a column times a row."""
    (row, column), body = matrix
    indices, flat = sums.flattened(facts, body.monomial, (row, column))
    for link in (fresh(size=ONE), *indices):
        view = sums.total(facts, tuple(index for index in indices if index != link), flat) * body.terms[body.monomial]
        if len(view.terms) == 1:
            left, right = partition(view.monomial, (column,))
            if row not in right.free:
                yield ((row, link), left * view.terms[view.monomial]), ((link, column), right)


def _square_factors(facts: Facts, matrix: Matrix) -> tuple[Matrix, Matrix] | None:
    def find() -> tuple[Matrix, Matrix] | None:
        for left, right in factorisations(facts, matrix):
            link = right[0][0]
            if link.size == size and link in left[1].free & right[1].free:
                return left, right
        return None

    size = matrix[0][0].size
    if len(matrix[1].terms) != 1 or not any(name.size == size for atom in matrix[1].atoms for name in atom.bound):
        return None
    return facts.memory.recall(("square factors", matrix), find)


def _entry_atom(facts: Facts, kind: Kind, matrix: Matrix, row: Poly, column: Poly, *rest: Poly) -> Poly:
    """Inverses and powers commute with transposing, so one of the two orientations serves for both."""
    (bound, closed), turned, symmetric = _canonical(facts, matrix)
    if row.key > column.key if symmetric else turned:
        row, column = column, row
    return Atom(kind, (row, column, *rest), orders=(int(symmetric),), bound=bound, body=closed).value


def _canonical(facts: Facts, matrix: Matrix) -> tuple[tuple[tuple[Name, ...], Poly], bool, bool]:
    straight, turned = facts.memory.recall(
        ("both ways", matrix),
        lambda: [binders.close(facts, names, matrix[1]) for names in (matrix[0], matrix[0][::-1])],
    )
    return min(straight, turned, key=lambda pair: pair[1].key), turned[1].key < straight[1].key, straight == turned


def _scaled(matrix: Matrix) -> tuple[Poly, Poly]:
    """A scalar and a matrix whose product is this one. The simplest term of the matrix comes out positive."""
    names, body = matrix
    common = {atom: k for atom, k in content(body).items() if atom.free.isdisjoint(names)}
    scale, rest = primitive(divide(body, common) if common else body)
    sizes = {monomial: len(list(descend(Poly({monomial: 1})))) for monomial in rest.terms}
    negative = sum((1 if weight < 0 else -1) / 8 ** sizes[monomial] for monomial, weight in rest.terms.items()) > 1e-300
    return (term(common) * -scale, -rest) if negative else (term(common) * scale, rest)


def _is_diagonal(matrix: Matrix) -> bool:
    (row, column), body = matrix
    gaps = ((row.value - column.value,), (column.value - row.value,))
    return all(any(atom.kind == "zero" and atom.args in gaps for atom, _ in monomial) for monomial in body.terms)


def _inverted(matrix: Matrix) -> Atom | None:
    """The atom, if the matrix is itself a whole inverse or its transpose."""
    names, body = matrix
    atom = body.atom
    if atom is None or atom.kind != "inv" or set(atom.args) != {name.value for name in names}:
        return None
    whole = atom.bound[0].size == names[0].size and atom.body.free.difference(atom.bound).isdisjoint(names)
    return atom if whole else None


def _written_out(facts: Facts, matrix: Matrix) -> list[list[Poly]] | None:
    size = rewrite.refresh(facts, matrix[0][0].extent)
    if not size.is_constant or size.offset > MAX_COFACTORS:
        return None
    places = [constant(at) for at in range(int(size.offset))]
    return [[entry(facts, matrix, row, column) for column in places] for row in places]


def _laplace(rows: list[list[Poly]]) -> Poly:
    return add(value * _cofactor(rows, 0, c) for c, value in enumerate(rows[0])) if rows else ONE


def _cofactor(rows: list[list[Poly]], r: int, c: int) -> Poly:
    return _laplace([row[:c] + row[c + 1 :] for row in rows[:r] + rows[r + 1 :]]) * (-1) ** (r + c)
