"""Signs that have been established, and the ways to establish more. Only this module makes a `Known`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..core import algebra, matrices, rewrite, signs, sums
from ..core.formulas import Definite, Either, Formula, Literal, every
from ..core.masks import ANY, NEGATIVE, NIL, NONNEGATIVE, NONZERO, POSITIVE, of_number, of_product, of_sum
from ..core.terms import ZERO, Name, Poly, Rational, add, fresh, multiply
from ..notation.functions import Function
from . import table
from .matching import Values

if TYPE_CHECKING:
    from .clauses import Clause
    from .facts import Facts


class Refused(Exception):
    """The search asked for a step whose conditions do not hold."""


def need(condition: object) -> None:
    if not condition:
        raise Refused


def need_indices(facts: Facts, names: tuple[Name, ...]) -> None:
    """That they are distinct indices, each with a whole number for its size."""
    need(len(set(names)) == len(names))
    need(all(name.size is not None and signs.is_integer(facts, name.size) for name in names))


@dataclass(frozen=True, eq=False)
class Known:
    """Under the facts, for all values of the open indices, the polynomial has one of the signs."""

    facts: Facts
    poly: Poly
    signs: int
    open: frozenset[Name]  # kept even when they cancel from the polynomial, because their range may be empty
    vanishing: tuple[Formula, ...] = ()  # what follows if a nonnegative polynomial is zero

    def __add__(self, other: Known) -> Known:
        need(self.facts is other.facts)
        joint = self.vanishing + other.vanishing if not (self.signs | other.signs) & NEGATIVE else ()
        return Known(self.facts, self.poly + other.poly, of_sum(self.signs, other.signs), self.open | other.open, joint)

    def __mul__(self, other: Known | Rational) -> Known:
        if not isinstance(other, Known):
            other = Known(self.facts, ZERO + other, of_number(other), frozenset())
        need(self.facts is other.facts)
        kept = self.vanishing if other.signs == POSITIVE else other.vanishing if self.signs == POSITIVE else ()
        return Known(
            self.facts, self.poly * other.poly, of_product(self.signs, other.signs), self.open | other.open, kept
        )

    def total(self, names: tuple[Name, ...]) -> Known:
        rest = self.open.difference(names)
        need_indices(self.facts, names)
        need(all(name.extent.free.isdisjoint(names) for name in (*rest, *names)))
        if not names:
            return self
        rest |= _indices(*(name.extent for name in names))
        filled = all(signs.sign(self.facts, name.extent) == POSITIVE for name in names)
        allowed = of_sum(self.signs, self.signs) | (0 if filled else NIL)
        each = tuple(every(names, formula) for formula in self.vanishing) if not self.signs & NEGATIVE else ()
        return Known(self.facts, sums.total(self.facts, names, self.poly), allowed, rest, each)


def anything(facts: Facts, poly: Poly) -> Known:
    return _made(facts, rewrite.refresh(facts, poly), ANY, poly)


def evident(facts: Facts, poly: Poly) -> Known:
    poly = rewrite.refresh(facts, poly)
    return _made(facts, poly, signs.sign(facts, poly), poly)


def square(facts: Facts, poly: Poly) -> Known:
    poly = rewrite.refresh(facts, poly)
    allowed = POSITIVE if signs.is_nonzero(facts, poly) else NONNEGATIVE
    return Known(facts, poly * poly, allowed, _indices(poly), (Literal(poly, NIL),))


def instance(facts: Facts, clause: Clause, values: Values) -> Known:
    values = {
        name: value if isinstance(value, Name) else rewrite.refresh(facts, value) for name, value in values.items()
    }
    fact = facts.instance(clause, values) if clause in facts.clauses else None
    if not isinstance(fact, Literal):
        raise Refused
    return _made(facts, fact.poly, fact.signs, *(value for value in values.values() if isinstance(value, Poly)))


def form(facts: Facts, clause: Clause, index: Name, vector: Poly) -> Known:
    """uᵀ M u, for a matrix that is known to be definite or semidefinite."""
    matrix = facts.instance(clause, {}) if clause in facts.clauses and not clause.names else None
    if not isinstance(matrix, Definite) or matrix.names[0].size != index.size:
        raise Refused
    vector, (row, column) = rewrite.refresh(facts, vector), matrices.axes(index.extent)
    left, right = (rewrite.substitute(facts, vector, {index: own}) for own in (row, column))
    value = sums.total(
        facts, (row, column), left * matrices.entry(facts, (matrix.names, matrix.poly), row.value, column.value) * right
    )
    strict = matrix.strict and signs.sign(facts, sums.total(facts, (index,), vector * vector)) == POSITIVE
    vanishing = (every((index,), Literal(vector, NIL)),) if matrix.strict else ()
    return Known(facts, value, POSITIVE if strict else NONNEGATIVE, _indices(vector, index.extent) - {index}, vanishing)


def tangent(facts: Facts, poly: Poly) -> Known:
    """exp(u) ≥ 1 + u. At u = log x it bounds the logarithm."""
    poly = rewrite.refresh(facts, poly)
    allowed = POSITIVE if signs.is_nonzero(facts, poly) else NONNEGATIVE
    return Known(facts, algebra.exp(facts, poly) - 1 - poly, allowed, _indices(poly), (Literal(poly, NIL),))


def exponential(zero: Known) -> Known:
    """exp(u) = 1, from u = 0."""
    need(zero.signs == NIL)
    return Known(zero.facts, algebra.exp(zero.facts, zero.poly) - 1, NIL, zero.open)


def doubled(facts: Facts, function: Function, poly: Poly) -> Known:
    """f(u + u), by the function's addition formula."""
    if function.addition is None:
        raise Refused
    poly = rewrite.refresh(facts, poly)
    value = table.value(facts, function.addition, poly, poly) - algebra.apply(facts, function, (poly * 2,))
    return _made(facts, value, NIL, poly)


def unit(facts: Facts, poly: Poly) -> Known:
    """u · (1/u) = [u ≠ 0]."""
    poly = rewrite.refresh(facts, poly)
    value = poly * algebra.reciprocal(facts, poly) - algebra.indicator(facts, Literal(poly, NONZERO))
    return _made(facts, value, NIL, poly)


def by_cases(facts: Facts, poly: Poly, cases: tuple[Formula, ...]) -> Known:
    """f = Σ [case] · (f in that case), for cases of which exactly one evidently holds."""
    poly, cases = rewrite.refresh(facts, poly), tuple(rewrite.restate(facts, case) for case in cases)
    literals = [case for case in cases if isinstance(case, Literal)]
    need(len(literals) == len(cases) and all((case.poly - literals[0].poly).is_constant for case in literals))
    need(not any(name.is_bound for name in literals[0].poly.free))  # a binder's name is not one value
    if all(case.poly == literals[0].poly for case in literals):
        need(sorted(case.signs for case in literals) == [NEGATIVE, NIL, POSITIVE])
        weights = [algebra.indicator(facts, case) for case in literals]
    else:
        # Between a few numbers the indicators are Lagrange's polynomials.
        need(all(case.signs == NIL for case in literals) and len(set(literals)) == len(literals))
        need(facts.holds(Either(cases)))
        weights = [
            multiply(
                other.poly * algebra.reciprocal(facts, other.poly - case.poly) for other in literals if other != case
            )
            for case in literals
        ]
    values = [rewrite.refresh(facts, rewrite.refresh(facts.suppose(case), poly)) for case in cases]
    return _made(
        facts, poly - add(w * value for w, value in zip(weights, values, strict=True)), NIL, poly, literals[0].poly
    )


def inverse(facts: Facts, matrix: matrices.Matrix, row: Poly, column: Poly, on_left: bool) -> Known:
    """An entry of M⁻¹M - I, or of MM⁻¹ - I."""
    matrix, size, row, column = _place(facts, matrix, row, column)
    need(signs.is_nonzero(facts, matrices.determinant(facts, matrix)))
    link = fresh(size=size)
    first, second = (matrices.inverse, matrices.entry) if on_left else (matrices.entry, matrices.inverse)
    value = sums.total(
        facts, (link,), first(facts, matrix, row, link.value) * second(facts, matrix, link.value, column)
    )
    own = _indices(matrix[1], size).difference(matrix[0])
    return Known(facts, value - matrices.delta(facts, row, column), NIL, own | _indices(row, column))


def powers(facts: Facts, matrix: matrices.Matrix, row: Poly, column: Poly, a: Poly, b: Poly) -> Known:
    """An entry of MᵃMᵇ - Mᵃ⁺ᵇ."""
    matrix, size, row, column = _place(facts, matrix, row, column)
    a, b = rewrite.refresh(facts, a), rewrite.refresh(facts, b)
    need(all(signs.is_integer(facts, k) and facts.holds(Literal(k, NONNEGATIVE)) for k in (a, b)))
    link = fresh(size=size)
    both = matrices.power(facts, matrix, row, link.value, a) * matrices.power(facts, matrix, link.value, column, b)
    value = sums.total(facts, (link,), both) - matrices.power(facts, matrix, row, column, a + b)
    return Known(facts, value, NIL, _indices(matrix[1], size).difference(matrix[0]) | _indices(row, column, a, b))


def _place(facts: Facts, matrix: matrices.Matrix, row: Poly, column: Poly) -> tuple[matrices.Matrix, Poly, Poly, Poly]:
    """A square matrix, its size, and a position in it."""
    (names, body), size = matrix, matrix[0][0].extent
    row, column = rewrite.refresh(facts, row), rewrite.refresh(facts, column)
    need_indices(facts, names)
    need(names[1].size == size and all(signs.within(facts, at, size) for at in (row, column)))
    return (names, rewrite.refresh(facts, body)), size, row, column


def _made(facts: Facts, poly: Poly, allowed: int, *inputs: Poly) -> Known:
    return Known(facts, poly, allowed, _indices(poly, *inputs), (Literal(poly, NIL),) if allowed == NONNEGATIVE else ())


def _indices(*polys: Poly) -> frozenset[Name]:
    return frozenset(name for poly in polys for name in poly.free if name.size is not None)
