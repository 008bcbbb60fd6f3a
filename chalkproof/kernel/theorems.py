"""General theorems, each as a premise and a conclusion about any terms that the search chooses."""

from __future__ import annotations

from collections.abc import Callable

from ..core import algebra, matrices, rewrite, sums
from ..core.formulas import All, Definite, Every, Formula, Literal, Some
from ..core.masks import NIL, NONNEGATIVE, NONZERO, POSITIVE
from ..core.matrices import Matrix, axes, delta, determinant, entry, inverse
from ..core.terms import Atom, Name, Poly, fresh
from .facts import Facts
from .known import need, need_indices

Theorem = tuple[Formula, Formula]
THEOREMS: list[Callable[..., Theorem]] = []


def theorem(function: Callable[..., Theorem]) -> Callable[..., Theorem]:
    THEOREMS.append(function)
    return function


@theorem
def determinant_of_update(facts: Facts, a: Matrix, u: Matrix, v: Matrix) -> Theorem:
    """det(A + UV) = det A · det(I + V A⁻¹ U)."""
    (a,), u, v = _square(facts, a), _checked(facts, u), _checked(facts, v)
    need(u[0][0].size == a[0][0].size == v[0][1].size and u[0][1].size == v[0][0].size)
    (row, column), update = _times(facts, u, v)
    (first, second), small = _times(facts, _times(facts, v, _inverse(facts, a)), u)
    left = determinant(facts, ((row, column), entry(facts, a, row.value, column.value) + update))
    right = determinant(facts, ((first, second), small + delta(facts, first.value, second.value)))
    return Literal(determinant(facts, a), NONZERO), Literal(left - determinant(facts, a) * right, NIL)


@theorem
def definite_inverse(facts: Facts, a: Matrix) -> Theorem:
    (a,) = _square(facts, a)
    premise = All((Definite(*a, False), Literal(determinant(facts, a), NONZERO)))
    return premise, All((Definite(*a, True), Definite(*_inverse(facts, a), True)))


@theorem
def inverse_reverses_order(facts: Facts, a: Matrix, b: Matrix) -> Theorem:
    a, b = _square(facts, a, b)
    premise = All((Definite(*b, True), Definite(*_minus(facts, a, b), False)))
    return premise, Definite(*_minus(facts, _inverse(facts, b), _inverse(facts, a)), False)


@theorem
def determinant_keeps_order(facts: Facts, a: Matrix, b: Matrix, strict: bool) -> Theorem:
    a, b = _square(facts, a, b)
    order = Definite(*b, False), Definite(*_minus(facts, a, b), strict), Literal(a[0][0].extent, POSITIVE)
    return All(order), Literal(determinant(facts, a) - determinant(facts, b), POSITIVE if strict else NONNEGATIVE)


@theorem
def log_determinant_tangent(facts: Facts, a: Matrix, b: Matrix) -> Theorem:
    """log det A - log det B ≤ tr(B⁻¹A) - n."""
    a, b = _square(facts, a, b)
    logs = algebra.log(facts, determinant(facts, a)) - algebra.log(facts, determinant(facts, b))
    bound = matrices.trace(facts, _times(facts, _inverse(facts, b), a)) - sums.count(facts, a[0][0])
    return All((Definite(*a, True), Definite(*b, True))), Literal(bound - logs, NONNEGATIVE)


@theorem
def trace_of_semidefinite_product(facts: Facts, a: Matrix, b: Matrix) -> Theorem:
    a, b = _square(facts, a, b)
    trace = matrices.trace(facts, _times(facts, a, b))
    return All((Definite(*a, False), Definite(*b, False))), Literal(trace, NONNEGATIVE)


@theorem
def cauchy_schwarz(facts: Facts, a: Matrix, index: Name, u: Poly, v: Poly) -> Theorem:
    """(uᵀAv)² ≤ uᵀAu · vᵀAv."""
    (a,) = _square(facts, a)
    need(index.size == a[0][0].size)
    row, column = axes(index.extent)

    def inner(left: Poly, right: Poly) -> Poly:
        left, right = rewrite.refresh(facts, left, {index: row}), rewrite.refresh(facts, right, {index: column})
        return sums.total(facts, (row, column), left * entry(facts, a, row.value, column.value) * right)

    return Definite(*a, False), Literal(inner(u, u) * inner(v, v) - inner(u, v) ** 2, NONNEGATIVE)


@theorem
def maximum_is_attained(facts: Facts, atom: Atom) -> Theorem:
    need(atom.kind == "max")
    gap = atom.value - atom.body
    attained = Some(atom.bound, Literal(gap, NIL))
    return Literal(atom.bound[0].extent, POSITIVE), All((Every(atom.bound, Literal(gap, NONNEGATIVE)), attained))


def _checked(facts: Facts, matrix: Matrix) -> Matrix:
    names, body = matrix
    need_indices(facts, names)
    need(all(name.extent.free.isdisjoint(names) for name in names))
    return names, rewrite.refresh(facts, body)


def _square(facts: Facts, *given: Matrix) -> list[Matrix]:
    need(len({name.size for names, _ in given for name in names}) == 1)
    return [_checked(facts, matrix) for matrix in given]


def _times(facts: Facts, a: Matrix, b: Matrix) -> Matrix:
    row, link, column = (fresh(size=name.size) for name in (*a[0], b[0][1]))
    body = entry(facts, a, row.value, link.value) * entry(facts, b, link.value, column.value)
    return (row, column), sums.total(facts, (link,), body)


def _minus(facts: Facts, a: Matrix, b: Matrix) -> Matrix:
    return a[0], a[1] - entry(facts, b, a[0][0].value, a[0][1].value)


def _inverse(facts: Facts, a: Matrix) -> Matrix:
    row, column = axes(a[0][0].extent)
    return (row, column), inverse(facts, a, row.value, column.value)
