"""General theorems, as axioms about any terms that the search chooses. Each checks what it needs of them."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

from ..core import algebra, matrices, rewrite, signs, sums
from ..core.context import Context
from ..core.derivative import derivative
from ..core.formulas import TRUE, All, Definite, Every, Formula, Given, Literal, Some
from ..core.masks import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from ..core.matrices import Matrix, axes, delta, determinant, entry, inverse
from ..core.terms import Atom, Name, Poly, fresh
from ..core.theorem import Theorem, axiom
from ..core.work import Refused, need
from ..elaborate.smoothness import is_smooth

Implication = tuple[Formula, Formula]
DEFINITE = "definition of a positive definite matrix"


def _implication(name: str) -> Callable[[Callable[..., Implication]], Callable[..., Theorem]]:
    """A row that gives a premise and a conclusion."""

    def row(parts: Callable[..., Implication]) -> Callable[..., Theorem]:
        @wraps(parts)
        def instance(facts: Context, *terms: Any) -> Theorem:
            return axiom(facts, name, Given(*parts(facts, *terms)))

        return instance

    return row


@_implication("matrix determinant lemma")
def determinant_of_update(facts: Context, a: Matrix, u: Matrix, v: Matrix) -> Implication:
    """det(A + UV) = det A · det(I + V A⁻¹ U)."""
    (a,), u, v = _square(facts, a), _checked(facts, u), _checked(facts, v)
    need(u[0][0].size == a[0][0].size == v[0][1].size and u[0][1].size == v[0][0].size)
    (row, column), update = _times(facts, u, v)
    (first, second), small = _times(facts, _times(facts, v, _inverse(facts, a)), u)
    left = determinant(facts, ((row, column), entry(facts, a, row.value, column.value) + update))
    right = determinant(facts, ((first, second), small + delta(facts, first.value, second.value)))
    return Literal(determinant(facts, a), NONZERO), Literal(left - determinant(facts, a) * right, NIL)


@_implication("the inverse of a positive definite matrix is positive definite")
def definite_inverse(facts: Context, a: Matrix) -> Implication:
    (a,) = _square(facts, a)
    premise = All((Definite(*a, False), Literal(determinant(facts, a), NONZERO)))
    return premise, All((Definite(*a, True), Definite(*_inverse(facts, a), True)))


@_implication("inversion reverses the Loewner order")
def inverse_reverses_order(facts: Context, a: Matrix, b: Matrix) -> Implication:
    a, b = _square(facts, a, b)
    premise = All((Definite(*b, True), Definite(*_minus(facts, a, b), False)))
    return premise, Definite(*_minus(facts, _inverse(facts, b), _inverse(facts, a)), False)


@_implication("the determinant is monotone in the Loewner order")
def determinant_keeps_order(facts: Context, a: Matrix, b: Matrix, strict: bool) -> Implication:
    a, b = _square(facts, a, b)
    order = Definite(*b, False), Definite(*_minus(facts, a, b), strict), Literal(a[0][0].extent, POSITIVE)
    return All(order), Literal(determinant(facts, a) - determinant(facts, b), POSITIVE if strict else NONNEGATIVE)


@_implication("concavity of the log-determinant")
def log_determinant_tangent(facts: Context, a: Matrix, b: Matrix) -> Implication:
    """log det A - log det B ≤ tr(B⁻¹A) - n."""
    a, b = _square(facts, a, b)
    logs = algebra.log(facts, determinant(facts, a)) - algebra.log(facts, determinant(facts, b))
    bound = matrices.trace(facts, _times(facts, _inverse(facts, b), a)) - sums.count(facts, a[0][0])
    return All((Definite(*a, True), Definite(*b, True))), Literal(bound - logs, NONNEGATIVE)


@_implication("the trace of a product of semidefinite matrices is nonnegative")
def trace_of_semidefinite_product(facts: Context, a: Matrix, b: Matrix) -> Implication:
    a, b = _square(facts, a, b)
    trace = matrices.trace(facts, _times(facts, a, b))
    return All((Definite(*a, False), Definite(*b, False))), Literal(trace, NONNEGATIVE)


@_implication("Cauchy–Schwarz inequality")
def cauchy_schwarz(facts: Context, a: Matrix, index: Name, u: Poly, v: Poly) -> Implication:
    """(uᵀAv)² ≤ uᵀAu · vᵀAv."""
    (a,) = _square(facts, a)
    need(index.size == a[0][0].size and _are_closed(u.free - {index}, v.free - {index}))
    row, column = axes(index.extent)

    def inner(left: Poly, right: Poly) -> Poly:
        left, right = rewrite.refresh(facts, left, {index: row}), rewrite.refresh(facts, right, {index: column})
        return sums.total(facts, (row, column), left * entry(facts, a, row.value, column.value) * right)

    return Definite(*a, False), Literal(inner(u, u) * inner(v, v) - inner(u, v) ** 2, NONNEGATIVE)


@_implication("a finite maximum is attained")
def maximum_is_attained(facts: Context, atom: Atom) -> Implication:
    need(atom.kind == "max" and _are_closed(atom.free))
    gap = atom.value - atom.body
    attained = Some(atom.bound, Literal(gap, NIL))
    return Literal(atom.bound[0].extent, POSITIVE), All((Every(atom.bound, Literal(gap, NONNEGATIVE)), attained))


@_implication(DEFINITE)
def definite_by_definition(facts: Context, formula: Definite) -> Implication:
    ((row, column), poly), vector = _square(facts, (formula.names, formula.poly))[0], fresh()
    left, right = (Atom("var", (index.value,), vector).value for index in (row, column))
    nonzero = (Literal(sums.total(facts, (row,), left * left), POSITIVE),) if formula.strict else ()
    form = Literal(sums.total(facts, (row, column), left * poly * right), POSITIVE if formula.strict else NONNEGATIVE)
    gap = poly - entry(facts, ((row, column), poly), column.value, row.value)
    return All((Every((row, column), Literal(gap, NIL)), Every((vector,), Given(All(nonzero), form)))), formula


@_implication("mean value theorem")
def mean_value(facts: Context, goal: Literal, curve: Poly, name: Name, start: Poly, end: Poly) -> Implication:
    """The goal's polynomial is the curve's value at `end`; follow the curve there from `start`."""
    need(goal.signs in (NIL, NONNEGATIVE, POSITIVE))
    along, curve, own, (first, last) = _segment(facts, curve, name, start, end)
    direction = signs.sign(facts, last - first)
    slope = derivative(along, curve, own) * (-1 if direction & NEGATIVE else 1)
    origin = rewrite.refresh(facts, curve, {own: first})
    climbs = goal.signs == POSITIVE and not direction & NIL and not facts.holds(Literal(origin, POSITIVE))
    inside = (*along.hypotheses[-2:], *(Literal(own.value - at, NONZERO) for at in (first, last) if climbs))
    weak = NIL if goal.signs == NIL else NONNEGATIVE
    premises = (
        Literal(rewrite.refresh(facts, curve, {own: last}) - goal.poly, NIL),
        Literal(origin, weak if climbs else goal.signs),
        Every((own,), Given(All(inside), Literal(slope, POSITIVE if climbs else weak))),
    )
    return All(premises), goal


@_implication("second derivative test for concavity")
def concavity(facts: Context, goal: Literal, curve: Poly, name: Name, start: Poly, at: Poly, end: Poly) -> Implication:
    """The goal's polynomial is the value at `at` of a concave curve, so it is at least the lower of its ends."""
    need(goal.signs in (NONNEGATIVE, POSITIVE) and _are_closed(at.free))
    along, curve, own, (first, last) = _segment(facts, curve, name, start, end)
    at, bend = rewrite.refresh(facts, at), derivative(along, derivative(along, curve, own), own)
    premises: tuple[Formula, ...] = (
        All((Literal(at - first, NONNEGATIVE), Literal(last - at, NONNEGATIVE))),
        Literal(rewrite.refresh(facts, curve, {own: at}) - goal.poly, NIL),
        *(Literal(rewrite.refresh(facts, curve, {own: point}), goal.signs) for point in (first, last)),
        Every((own,), Given(All(along.hypotheses[-2:]), Literal(bend, NONPOSITIVE))),
    )
    return All(premises), goal


def same_definite(facts: Context, known: Theorem, wanted: Definite) -> Theorem:
    """The same matrix in other names; and one that is definite is semidefinite."""
    matrix, strict = _definite(facts, known)
    need(strict >= wanted.strict and matrices.same(facts, matrix, (wanted.names, wanted.poly)))
    return known if known.conclusion == wanted else axiom(facts, DEFINITE, wanted, known)


def definite_consequences(facts: Context, known: Theorem) -> list[Theorem]:
    matrix, strict = _definite(facts, known)
    (row, column), allowed = axes(matrix[0][0].extent), POSITIVE if strict else NONNEGATIVE
    gap = entry(facts, matrix, row.value, column.value) - entry(facts, matrix, column.value, row.value)
    return [
        axiom(facts, DEFINITE, Every((row, column), Literal(gap, NIL)), known),
        axiom(facts, DEFINITE, Every((row,), Literal(entry(facts, matrix, row.value, row.value), allowed)), known),
        axiom(facts, "sign of a definite matrix's determinant", Literal(determinant(facts, matrix), allowed), known),
    ]


def quadratic_form(facts: Context, known: Theorem, index: Name, vector: Poly) -> Theorem:
    """The sign of uᵀMu, and what follows if it is zero."""
    matrix, strict = _definite(facts, known)
    need(matrix[0][0].size == index.size and index not in facts.fixed)
    about, vector, (row, column) = vector.free - {index}, rewrite.refresh(facts, vector), axes(index.extent)
    left, right = (rewrite.substitute(facts, vector, {index: own}) for own in (row, column))
    value = sums.total(facts, (row, column), left * entry(facts, matrix, row.value, column.value) * right)
    positive = strict and signs.sign(facts, sums.total(facts, (index,), vector * vector)) == POSITIVE
    if_zero = Given(Literal(value, NIL), Every((index,), Literal(vector, NIL)) if strict else TRUE)
    both = All((Literal(value, POSITIVE if positive else NONNEGATIVE), if_zero))
    return axiom(facts, DEFINITE, both, known, about=about)


def exponential_tangent(facts: Context, poly: Poly) -> Theorem:
    """exp(u) ≥ 1 + u, with equality only at 0."""
    about, poly = poly.free, rewrite.refresh(facts, poly)
    gap, allowed = algebra.exp(facts, poly) - 1 - poly, POSITIVE if signs.is_nonzero(facts, poly) else NONNEGATIVE
    both = All((Literal(gap, allowed), Given(Literal(gap, NIL), Literal(poly, NIL))))
    return axiom(facts, "convexity of the exponential", both, about=about)


def inverse_cancels(facts: Context, matrix: Matrix, row: Poly, column: Poly, on_left: bool) -> Theorem:
    """An entry of M⁻¹M - I, or of MM⁻¹ - I, is zero."""
    matrix, link, row, column, about = _place(facts, matrix, row, column)
    need(signs.is_nonzero(facts, determinant(facts, matrix)))
    first, second = (inverse, entry) if on_left else (entry, inverse)
    both = first(facts, matrix, row, link.value) * second(facts, matrix, link.value, column)
    gap = sums.total(facts, (link,), both) - delta(facts, row, column)
    return axiom(facts, "definition of the inverse of a matrix", Literal(gap, NIL), about=about)


def powers_add(facts: Context, matrix: Matrix, row: Poly, column: Poly, a: Poly, b: Poly) -> Theorem:
    """An entry of MᵃMᵇ - Mᵃ⁺ᵇ is zero."""
    matrix, link, row, column, about = _place(facts, matrix, row, column)
    a, b = rewrite.refresh(facts, a), rewrite.refresh(facts, b)
    need(all(signs.is_integer(facts, k) and facts.holds(Literal(k, NONNEGATIVE)) for k in (a, b)))
    both = matrices.power(facts, matrix, row, link.value, a) * matrices.power(facts, matrix, link.value, column, b)
    gap = sums.total(facts, (link,), both) - matrices.power(facts, matrix, row, column, a + b)
    return axiom(facts, "exponents of a matrix add", Literal(gap, NIL), about=about | a.free | b.free)


def _definite(facts: Context, known: Theorem) -> tuple[Matrix, bool]:
    if not isinstance(formula := known.conclusion, Definite):
        raise Refused
    return (formula.names, rewrite.safely(facts, formula.poly)), formula.strict


def _segment(facts: Context, curve: Poly, name: Name, start: Poly, end: Poly) -> tuple[Context, Poly, Name, list[Poly]]:
    """A context with a new point of a closed segment, and the curve at that point, which must be smooth there."""
    need(_are_closed(curve.free, start.free, end.free))
    ends = [rewrite.refresh(facts, point) for point in (start, end)]
    direction = signs.sign(facts, ends[1] - ends[0])
    need(direction & NONZERO != NONZERO)
    low, high = ends[::-1] if direction & NEGATIVE else ends
    own = fresh()
    along = facts.assume(Literal(own.value - low, NONNEGATIVE), Literal(high - own.value, NONNEGATIVE))
    curve = rewrite.refresh(along, curve, {name: own})
    need(is_smooth(along, curve, own) and along.chosen == facts.chosen)
    facts.rely_on(along.axioms)
    return along, curve, own, ends


def _place(facts: Context, matrix: Matrix, row: Poly, column: Poly) -> tuple[Matrix, Name, Poly, Poly, frozenset[Name]]:
    """A square matrix, a new index of its size, a position in it, and the names in all of these."""
    size, about = matrix[0][0].extent, row.free | column.free | matrix[1].free.difference(matrix[0])
    row, column = rewrite.refresh(facts, row), rewrite.refresh(facts, column)
    need(matrix[0][1].size == size and all(signs.within(facts, at, size) for at in (row, column)))
    return _checked(facts, matrix, closed=False), fresh(size=size), row, column, about | size.free


def _are_closed(*groups: frozenset[Name]) -> bool:
    return all(name.is_fixed for names in groups for name in names)


def _checked(facts: Context, matrix: Matrix, closed: bool = True) -> Matrix:
    names, body = matrix
    need(names[0] != names[1] and facts.fixed.isdisjoint(names))
    need(all(own.size is not None and signs.is_integer(facts, own.size) for own in names))
    need(all(own.extent.free.isdisjoint(names) for own in names))
    need(not closed or _are_closed(body.free.difference(names), *(own.extent.free for own in names)))
    return names, rewrite.refresh(facts, body)


def _square(facts: Context, *given: Matrix) -> list[Matrix]:
    need(len({name.size for names, _ in given for name in names}) == 1)
    return [_checked(facts, matrix) for matrix in given]


def _times(facts: Context, a: Matrix, b: Matrix) -> Matrix:
    row, link, column = (fresh(size=name.size) for name in (*a[0], b[0][1]))
    body = entry(facts, a, row.value, link.value) * entry(facts, b, link.value, column.value)
    return (row, column), sums.total(facts, (link,), body)


def _minus(facts: Context, a: Matrix, b: Matrix) -> Matrix:
    return a[0], a[1] - entry(facts, b, a[0][0].value, a[0][1].value)


def _inverse(facts: Context, a: Matrix) -> Matrix:
    row, column = axes(a[0][0].extent)
    return (row, column), inverse(facts, a, row.value, column.value)
