"""The normal form of inverses, determinants and symbolic powers. A matrix is its entry at two indices of one size.

What it builds has the named value for all sizes, and for singular matrices too.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil

from . import algebra, binders, rewrite, signs, sums
from .context import Context
from .factoring import content, divide, primitive
from .formulas import Literal
from .masks import NIL
from .terms import ONE, Atom, Kind, Name, Poly, add, constant, descend, fresh, partition, term

Matrix = tuple[tuple[Name, Name], Poly]
MAX_COFACTORS, MAX_POWER = 4, 12


def of(atom: Atom) -> Matrix:
    return (atom.bound[0], atom.bound[1]), atom.body


def entry(context: Context, matrix: Matrix, row: Poly, column: Poly) -> Poly:
    return rewrite.substitute(context, matrix[1], {matrix[0][0]: row, matrix[0][1]: column})


def delta(context: Context, row: Poly, column: Poly) -> Poly:
    return algebra.indicator(context, Literal(row - column, NIL))


def from_rows(context: Context, rows: list[list[Poly]], row: Poly, column: Poly) -> Poly:
    """An entry of a matrix that is written out."""
    cells = [(constant(r), constant(c), cell) for r, own in enumerate(rows) for c, cell in enumerate(own)]
    return add(delta(context, row, r) * delta(context, column, c) * cell for r, c, cell in cells)


def axes(size: Poly) -> tuple[Name, Name]:
    return fresh(size=size), fresh(size=size)


def same(context: Context, a: Matrix, b: Matrix) -> bool:
    return binders.close(context, *a) == binders.close(context, *b)


def trace(context: Context, matrix: Matrix) -> Poly:
    index = fresh(size=matrix[0][0].extent)
    return sums.total(context, (index,), entry(context, matrix, index.value, index.value))


def determinant(context: Context, matrix: Matrix) -> Poly:
    (row, _), body = matrix
    if (rows := _written_out(context, matrix)) is not None:
        return _laplace(rows)
    if _is_diagonal(matrix):
        return sums.product(context, row, entry(context, matrix, row.value, row.value))
    if (inner := _inverted(matrix)) is not None:
        return algebra.reciprocal(context, determinant(context, of(inner)))
    scale, body = _scaled(matrix)
    if scale != ONE:
        return algebra.general_power(context, scale, sums.count(context, row)) * determinant(context, (matrix[0], body))
    for index, other in (matrix[0], matrix[0][::-1]):
        if common := {atom: k for atom, k in content(body).items() if other not in atom.free}:
            return sums.product(context, index, term(common)) * determinant(context, (matrix[0], divide(body, common)))
    if factors := _square_factors(context, matrix):
        return determinant(context, factors[0]) * determinant(context, factors[1])
    (bound, closed), _, _ = context.cache.recall(matrix, _canonical, context, matrix)
    return algebra.value_of(context, Atom("det", bound=bound, body=closed))


def inverse(context: Context, matrix: Matrix, row: Poly, column: Poly) -> Poly:
    """The entry of the inverse, which is taken as 0 outside the matrix and for a singular one."""
    names, body = matrix
    if (rows := _written_out(context, matrix)) is not None:
        adjugate = [[_cofactor(rows, r, c) for r in range(len(rows))] for c in range(len(rows))]
        return algebra.reciprocal(context, _laplace(rows)) * from_rows(context, adjugate, row, column)
    inside = all(signs.within(context, index, names[0].extent) for index in (row, column))
    if inside and _is_diagonal(matrix) and signs.is_nonzero(context, entry(context, matrix, *[names[0].value] * 2)):
        return delta(context, row, column) * algebra.reciprocal(context, entry(context, matrix, row, row))
    if inside and (inner := _inverted(matrix)) and signs.is_nonzero(context, determinant(context, of(inner))):
        return entry(context, of(inner), *((row, column) if inner.args[0] == names[0].value else (column, row)))
    scale, body = context.cache.recall(matrix, _scaled, matrix)
    if scale != ONE:
        return algebra.reciprocal(context, scale) * inverse(context, (names, body), row, column)
    if factors := _square_factors(context, matrix):
        link = fresh(size=names[0].extent)
        second, first = inverse(context, factors[1], row, link.value), inverse(context, factors[0], link.value, column)
        return sums.total(context, (link,), second * first)
    return _entry_atom(context, "inv", matrix, row, column)


def power(context: Context, matrix: Matrix, row: Poly, column: Poly, exponent: Poly) -> Poly:
    """The entry of a power, which is taken as 0 outside the matrix and for a negative exponent."""
    size = matrix[0][0].extent
    if not exponent.is_constant or not 0 <= exponent.offset <= MAX_POWER:
        return _entry_atom(context, "matpow", matrix, row, column, exponent)
    if not all(signs.within(context, index, size) for index in (row, column)):
        return _entry_atom(context, "matpow", matrix, row, column, exponent)
    if not exponent:
        return delta(context, row, column)
    link = fresh(size=size)
    rest = power(context, matrix, link.value, column, exponent - 1)
    return sums.total(context, (link,), entry(context, matrix, row, link.value) * rest)


def factorisations(context: Context, matrix: Matrix) -> Iterator[tuple[Matrix, Matrix]]:
    """The ways to read a matrix of one term as a product of two, starting with a column times a row."""
    (row, column), body = matrix
    indices, flat = sums.flattened(context, body.monomial, (row, column))
    for link in (fresh(size=ONE), *indices):
        view = sums.total(context, tuple(index for index in indices if index != link), flat) * body.terms[body.monomial]
        if len(view.terms) == 1:
            left, right = partition(view.monomial, (column,))
            if row not in right.free:
                yield ((row, link), left * view.terms[view.monomial]), ((link, column), right)


def _square_factors(context: Context, matrix: Matrix) -> tuple[Matrix, Matrix] | None:
    size = matrix[0][0].size
    if len(matrix[1].terms) != 1 or not any(name.size == size for atom in matrix[1].atoms for name in atom.bound):
        return None
    return context.cache.recall(matrix, _find_square_factors, context, matrix)


def _find_square_factors(context: Context, matrix: Matrix) -> tuple[Matrix, Matrix] | None:
    for left, right in factorisations(context, matrix):
        link = right[0][0]
        if link.size == matrix[0][0].size and link in left[1].free & right[1].free:
            return left, right
    return None


def _entry_atom(context: Context, kind: Kind, matrix: Matrix, row: Poly, column: Poly, *rest: Poly) -> Poly:
    """Inverses and powers commute with transposing, so one of the two orientations serves for both."""
    (bound, closed), turned, symmetric = context.cache.recall(matrix, _canonical, context, matrix)
    if row.key > column.key if symmetric else turned:
        row, column = column, row
    return Atom(kind, (row, column, *rest), orders=(int(symmetric),), bound=bound, body=closed).value


def _canonical(context: Context, matrix: Matrix) -> tuple[tuple[tuple[Name, ...], Poly], bool, bool]:
    straight, turned = (binders.close(context, names, matrix[1]) for names in (matrix[0], matrix[0][::-1]))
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


def _written_out(context: Context, matrix: Matrix) -> list[list[Poly]] | None:
    size = rewrite.refresh(context, matrix[0][0].extent)
    if not size.is_constant or size.offset > MAX_COFACTORS:
        return None
    places = [constant(at) for at in range(ceil(size.offset))]
    return [[entry(context, matrix, row, column) for column in places] for row in places]


def _laplace(rows: list[list[Poly]]) -> Poly:
    return add(value * _cofactor(rows, 0, c) for c, value in enumerate(rows[0])) if rows else ONE


def _cofactor(rows: list[list[Poly]], r: int, c: int) -> Poly:
    return _laplace([row[:c] + row[c + 1 :] for row in rows[:r] + rows[r + 1 :]]) * (-1) ** (r + c)


algebra.BINDERS.update(
    det=lambda context, _, names, body: determinant(context, (names, body)),
    inv=lambda context, _, names, body, *place: inverse(context, (names, body), *place),
    matpow=lambda context, _, names, body, *args: power(context, (names, body), *args),
)
