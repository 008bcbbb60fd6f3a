"""Linear algebra on values, and the properties that a matrix may have. True and False are certain."""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq, fmpq_mat

from . import values as v
from .arithmetic import mul
from .values import MATRICES, ONE, ZERO, Jet, Unsure, Value, compare, dimensions, entries, entry, matrix

SYMMETRIC = ("symmetric", "positive_definite", "positive_semidefinite")
EQUATIONS = ("symmetric", "diagonal", "orthogonal")  # the properties that say no more than their `defects`


def diagonal(items: list[Value]) -> Value:
    size = len(items)
    return matrix(size, size, [items[r] if r == c else ZERO for r in range(size) for c in range(size)])


def identity(size: int) -> Value:
    return diagonal([ONE] * size)


def transpose(value: Value) -> Value:
    if type(value) is Jet:
        return value.like([transpose(term) for term in value.terms])
    return value.transpose() if type(value) in MATRICES else value


def top_left(value: Value, rows: int, columns: int) -> Value:
    return matrix(rows, columns, [entry(value, r, c) for r in range(rows) for c in range(columns)])


def trace(value: Value) -> Value:
    if type(value) is Jet:
        return value.like([trace(term) for term in value.terms])
    return sum((entry(value, k, k) for k in range(dimensions(value)[0])), ZERO)


def hadamard(a: Value, b: Value) -> Value:
    return matrix(*dimensions(a), list(map(mul, entries(a), entries(b))))


def linear_part(function: Callable[[Value], Value], rows: int, columns: int) -> tuple[Value, Value]:
    """For an affine map between matrices of one shape: its value at zero, and its action on their entries."""
    offset, count = function(v.zeros(rows, columns)), rows * columns
    images = (function(v.unit(rows, columns, place)) - offset for place in range(count))
    return offset, transpose(matrix(count, count, [item for image in images for item in entries(image)]))


def determinant(value: Value) -> Value:
    if type(value) is Jet:
        return _principal_minor_sums(value)[-1]
    return value.det() if type(value) in MATRICES else value


def _principal_minor_sums(value: Value) -> list[Value]:
    """From the trace to the determinant. For jets it is by Faddeev–LeVerrier, which needs no inverse."""
    size = dimensions(value)[0]
    if type(value) is fmpq_mat:
        return (-value).charpoly().coeffs()[-2::-1]
    sums, product = [trace(value)], value
    for order in range(2, size + 1):
        product = mul(value, mul(sums[-1], identity(size)) - product)
        sums.append(mul(fmpq(1, order), trace(product)))
    return sums


def defects(name: str, value: Value) -> list[Value]:
    """Scalars that the property needs to be zero."""
    size = dimensions(value)[0]
    pairs = [(r, c) for r in range(size) for c in range(size)]
    if name == "diagonal":
        return [entry(value, r, c) for r, c in pairs if r != c]
    if name == "orthogonal":
        gap = mul(transpose(value), value) - identity(size)
        return [entry(gap, r, c) for r, c in pairs if r <= c]
    return [entry(value, r, c) - entry(value, c, r) for r, c in pairs if r < c] if name in SYMMETRIC else []


def has_property(name: str, value: Value, known_symmetric: bool = False) -> bool | None:
    """None if the balls leave it open."""
    if name == "integer":
        return _is_integer(value)
    checks = [] if known_symmetric and name in SYMMETRIC else [("=", defect) for defect in defects(name, value)]
    rows, columns = dimensions(value)
    if name.startswith("positive"):
        checks += [(">=" if "semi" in name else ">", total) for total in _principal_minor_sums(value)]
    elif name == "full_column_rank" and rows < columns:
        return False
    elif name not in EQUATIONS:
        tall = value if rows >= columns else transpose(value)
        if type(tall) is fmpq_mat:
            return tall.rank() == tall.ncols()
        checks.append(("!=", determinant(tall if rows == columns else mul(transpose(tall), tall))))
    results = [compare(op, scalar, ZERO) for op, scalar in checks]
    return False if False in results else None if None in results else True


def _is_integer(value: Value) -> bool | None:
    if type(value) is Jet:
        if _is_integer(v.centre(value)) is False:
            return False
        raise Unsure("a quantity that varies is asked to be whole")
    if type(value) is fmpq:
        return value.q == 1
    if type(value) is v.Tail:
        return True
    return False if value.is_finite() and not value.contains_integer() else None
