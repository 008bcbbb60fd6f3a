"""Definite integrals: by the Gaussian, gamma and beta integrals, or by an antiderivative.

An integral is split into terms only where each one converges.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from math import comb

from ..core import algebra, rewrite, signs
from ..core.binders import INTEGRAL, Operator
from ..core.cache import lazy
from ..core.formulas import Literal
from ..core.masks import NEGATIVE, NIL, NONNEGATIVE, POSITIVE
from ..core.rewrite import Family
from ..core.terms import (
    ONE,
    SWITCHES,
    ZERO,
    Name,
    Poly,
    coefficient,
    collect,
    constant,
    descend,
    exposed,
    fresh,
    is_natural,
    term,
)
from ..core.theorem import Theorem
from ..core.work import Refused, need
from ..elaborate.limits import HALF_LINE, LINE
from ..elaborate.smoothness import is_smooth
from ..theories import integrals as rows
from ..theories.axioms import Axiom
from .antiderivatives import antiderivative
from .clauses import Clauses
from .deduction import with_operators
from .limits import limit
from .operators import Evaluation, Linear, Missing, Terms, evaluation, require

RANGES = INTEGRAL, HALF_LINE, LINE  # in the order of the rows
HALF = Fraction(1, 2)


class Divergent(Refused):
    def __init__(self, theorem: Theorem) -> None:
        self.theorem = theorem


class Undecided(Exception):
    """How to go on depends on whether this is positive."""

    def __init__(self, poly: Poly) -> None:
        self.poly = poly


class Range(Linear):
    def __init__(self, facts: Clauses, operator: Operator, *ends: Poly) -> None:
        self.kind = RANGES.index(operator)
        name = fresh(signs=POSITIVE) if operator == HALF_LINE else fresh()
        super().__init__(facts, operator, ends, name, rows.LINEARITY[self.kind])
        self.order = signs.sign(facts, ends[1] - ends[0]) if ends else POSITIVE

    def _within(self, allowed: int) -> Clauses:
        if not self.ends or self.order != POSITIVE:
            return self.facts
        z = self.name.value
        return self.facts.assume(Literal(z - self.ends[0], allowed), Literal(self.ends[1] - z, allowed))

    @lazy
    def inside(self) -> Clauses:
        return self._within(POSITIVE)

    @lazy
    def closed(self) -> Clauses:
        return self._within(NONNEGATIVE)

    def at(self, body: Poly, name: Name, point: Poly | None = None) -> Poly:
        """A body in another name, as one in this range's."""
        return rewrite.refresh(self.facts, body, {name: self.name.value if point is None else point})

    def integrate(self, body: Poly) -> Evaluation:
        if self.order == NIL:
            return self.by(rows.EMPTY, f=self.of(body))
        if self.order == NEGATIVE:
            other = Range(self.facts, INTEGRAL, *self.ends[::-1])
            return self.reversed(other.part(other.at(body, self.name)))
        if self.order != POSITIVE and not is_smooth(self.facts, body, self.name):
            raise Undecided((self.ends[1] - self.ends[0]) * (1 if self.order & POSITIVE else -1))
        nested = any(atom.kind == "op" for atom in descend(body))
        plain = rewrite.refresh(with_operators(self.inside, opaque=False) if nested else self.inside, body)
        for atom in exposed(plain):
            if atom.kind in SWITCHES and self.name in atom.free and (edge := self.root(atom.args[0])) is not None:
                return self.split(body, edge)
        terms: Terms = []
        rest, missing = ZERO, None
        for monomial, weight in collect(plain, self.name).items():
            try:
                terms += [(weight * share, own) for share, own in self.standard(monomial)]
            except Refused as error:
                rest, missing = rest + monomial * weight, error if isinstance(error, Missing) else missing
        try:
            terms += self.otherwise(rest) if rest or not terms else []
        except Refused as error:
            raise (missing or Refused() if terms or not isinstance(error, Divergent) else error) from None
        return self.combined(body, terms)

    def part(self, body: Poly) -> Evaluation:
        """As `integrate`, for a caller that cannot use a proof of divergence."""
        try:
            return self.integrate(body)
        except Divergent:
            raise Refused from None

    def reversed(self, other: Evaluation) -> Evaluation:
        theorem = self.deduce(rows.REVERSAL, other.theorem, f=other.body, A=other.value)
        return evaluation(theorem, self.atom(self.body_of(other)).atoms[0])

    def root(self, poly: Poly) -> Poly | None:
        parts = collect(poly, self.name)
        if parts.keys() <= {ONE, self.name.value} and signs.is_nonzero(self.facts, parts[self.name.value]):
            return -parts.get(ONE, ZERO) * algebra.reciprocal(self.facts, parts[self.name.value])
        return None

    def split(self, body: Poly, edge: Poly) -> Evaluation:
        facts, bounds = self.facts, self.ends or (ZERO,) * (self.operator == HALF_LINE)
        pieces = []
        for position, side in enumerate((-1, 1)):
            if position < len(bounds):
                if not facts.holds(Literal(gap := (bounds[position] - edge) * side, POSITIVE)):
                    need(signs.sign(facts, gap) & POSITIVE)
                    raise Undecided(gap)
                piece = Range(facts, INTEGRAL, *(edge, bounds[position])[::side])
                pieces.append((piece, piece.at(body, self.name)))
            else:
                piece = Range(facts, HALF_LINE)
                pieces.append((piece, piece.at(body, self.name, edge + piece.name.value * side)))
        a, b = (piece.part(own) for piece, own in pieces)
        return self.by(rows.ADDITIVITY[self.kind], a.theorem, b.theorem, f=self.of(body), c=edge, A=a.value, B=b.value)

    def otherwise(self, rest: Poly) -> Terms:
        """By an antiderivative, or as the integrals of its terms, left standing."""
        primitive = antiderivative(self.inside, rest, self.name) if rest else ZERO
        if primitive is not None and (found := self.by_antiderivative(rewrite.refresh(self.inside, primitive), rest)):
            return [(ONE, found)]
        if self.operator == LINE:
            with suppress(Refused):
                return [(weight, self.as_given(own)) for own, weight in collect(rest, self.name).items()]
            return [(ONE, self.split(rest, ZERO))]
        terms = collect(rewrite.refresh(self.facts, rest), self.name)
        return [(weight, self.standing(own)) for own, weight in terms.items()]

    def by_antiderivative(self, primitive: Poly, body: Poly) -> Evaluation | None:
        facts, F, f = self.facts, self.of(primitive), self.of(body)
        if self.ends and is_smooth(self.closed, rewrite.refresh(self.closed, primitive), self.name):
            return self.by(rows.FUNDAMENTAL, F=F, f=f)
        if self.order != POSITIVE or not is_smooth(self.inside, primitive, self.name):
            return None
        h = fresh(signs=POSITIVE)
        far = algebra.reciprocal(facts, h.value)
        points = (self.ends[0] + h.value, self.ends[1] - h.value) if self.ends else (h.value, far)
        first, last = ends = [
            limit(facts, rewrite.refresh(facts, primitive, {self.name: point}), h)
            for point in ((-far, far) if self.operator == LINE else points)
        ]
        for row, end in zip(rows.DIVERGENCE[self.kind], ends, strict=True):
            if end and isinstance(side := end.value, int):
                raise Divergent(self.deduce(row, end.proved.theorem, F=self.of(primitive * side), f=f, c=ONE * side))
        if not first or not last:
            return None
        a, b = first.proved, last.proved
        return self.by(rows.IMPROPER[self.kind], a.theorem, b.theorem, F=F, f=f, A=a.value, B=b.value)

    def standing(self, monomial: Poly) -> Evaluation:
        """An integral that converges stands for itself, with its ends in a fixed order."""
        if self.ends and self.ends[0].key > self.ends[1].key:
            other = Range(self.facts, INTEGRAL, *self.ends[::-1])
            return self.reversed(other.standing(other.at(monomial, self.name)))
        with suppress(Refused):
            return self.as_given(monomial)
        need(self.ends)
        return Evaluation(self.deduce(rows.INTEGRABLE, F=self.of(monomial)), self.of(monomial), self.atom(monomial))

    # The standard integrals

    def standard(self, monomial: Poly) -> Terms:
        need(monomial != ONE and self.order == POSITIVE)
        if self.operator == LINE:
            return self.gaussian(monomial)
        if self.ends:
            need(not is_smooth(self.facts, rewrite.refresh(self.facts, monomial), self.name))  # an antiderivative does
            if self.ends == (ZERO, ONE):
                return self.euler(monomial)
            other, row = Range(self.facts, INTEGRAL, ZERO, ONE), rows.AFFINE
            moved = other.at(monomial, self.name, self.ends[0] + (self.ends[1] - self.ends[0]) * other.name.value)
        else:
            try:
                return self.euler(monomial)
            except Missing:
                raise
            except Refused:
                other, row = Range(self.facts, LINE), rows.EXPONENTIAL
                moved = other.at(monomial * self.name.value, self.name, algebra.exp(self.facts, other.name.value))
        parts = collect(rewrite.refresh(other.inside, moved), other.name).items()
        found = other.combined(moved, [(w * share, own) for part, w in parts for share, own in other.standard(part)])
        return [(ONE, self.by(row, found.theorem, f=self.of(monomial), A=found.value))]

    def exponent(self, monomial: Poly, plain: Poly) -> tuple[int, Poly, dict[Poly, Poly]]:
        """p, c and the terms of L, where the monomial is c times `plain` to the natural power p, times exp(L)."""
        powers = dict(monomial.monomial)
        degree = int(powers.pop(plain.atoms[0], 0)) if is_natural(powers.get(plain.atoms[0], 0)) else 0
        need(signs.sign(self.inside, term(powers)) == POSITIVE)
        parts = collect(algebra.log(self.inside, term(powers)), self.name)
        return degree, algebra.exp(self.facts, parts.pop(ONE, ZERO)), parts

    def gaussian(self, monomial: Poly) -> Terms:
        """zᵖ exp(b z - a z²), with zᵖ written in powers of z less the mean."""
        z = self.name.value
        degree, scale, parts = self.exponent(monomial, z)
        need({z**2} <= parts.keys() <= {z, z**2})
        a, b = -parts[z**2], parts.get(z, ZERO)
        require(self.facts, a)
        mean = b * algebra.reciprocal(self.facts, a) * HALF
        weights = {n: scale * mean ** (degree - n) * comb(degree, n) for n in range(degree + 1)}
        return [(own, self.by(rows.GAUSSIAN, a=a, b=b, n=constant(n))) for n, own in weights.items() if own]

    def euler(self, monomial: Poly) -> Terms:
        """zˢ⁻¹ (log z)ᵖ times (1 - z)ʳ⁻¹ on (0, 1), or times exp(-b z^q) or (c + d z^q)⁻ʳ on (0, ∞)."""
        facts, log = self.facts, algebra.log(self.inside, self.name.value)
        degree, scale, parts = self.exponent(monomial, log)
        s, y = parts.pop(log, ZERO) + 1, fresh()
        row, values, wanted = self.kernel(s + y.value, parts)
        require(facts, *(margins := [rewrite.substitute(facts, own, {y: ZERO}) for own in wanted]))
        if not degree:
            return [(scale, self.by(row, s=s, **values))]
        # A logarithm comes from the slope of the integral of zʸ f(z) at y = 0.
        slopes = [Fraction(coefficient(own, y) or 0) for own in wanted]
        edges = {slope > 0: own * (-1 / slope) for own, slope in zip(margins, slopes, strict=True) if slope}
        c, d = edges.get(True, -ONE), edges.get(False, ONE)
        f = term({**dict(monomial.monomial), log.atoms[0]: degree - 1})
        strip = facts.assume(Literal(y.value - c, POSITIVE), Literal(d - y.value, POSITIVE))
        other = Range(strip, self.operator, *self.ends)
        value = other.part(other.at(f * algebra.exp(self.inside, y.value * log), self.name)).value
        return [(ONE, self.by(rows.MELLIN[not self.ends], f=self.of(f), F=Family((y,), value), c=c, d=d))]

    def kernel(self, s: Poly, parts: dict[Poly, Poly]) -> tuple[Axiom, dict[str, Poly], list[Poly]]:
        """The row for zˢ⁻¹ times the exponential of these terms, with its values and what has to be positive."""
        z = self.name.value
        if self.ends:
            r = parts.pop(algebra.log(self.inside, 1 - z), ZERO) + 1
            need(not parts)
            return rows.EULER_BETA, {"r": r}, [s, r]
        need(len(parts) == 1)
        ((other, weight),) = parts.items()
        logarithmic = other.atom is not None and other.atom.kind == "log"
        inner = other.atoms[0].args[0] if logarithmic else -other * weight
        inner = -inner if logarithmic and signs.sign(self.facts, inner) == NEGATIVE else inner
        terms = collect(inner, self.name)
        fixed = terms.pop(ONE, ZERO)
        need(len(terms) == 1 and next(iter(terms)).atoms == z.atoms)
        ((power, rate),) = terms.items()
        q = Fraction(power.monomial[0][1])
        if not logarithmic:
            return rows.EULER_GAMMA, {"b": rate, "q": constant(q)}, [s * (1 / q), rate]
        values = {"r": -weight, "c": fixed, "d": rate, "q": constant(q)}
        return rows.BETA_PRIME, values, [s * (1 / q), -weight - s * (1 / q), fixed, rate]
