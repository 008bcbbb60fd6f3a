"""Limits as a positive variable falls to 0: by continuity, the algebra of limits and L'Hôpital's rule.

Values are found first. The rows are instantiated only along the way that succeeds.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce
from typing import Any

from ..core import algebra, logic, rewrite, signs, sums
from ..core.cache import lazy
from ..core.derivative import derivative
from ..core.factoring import over_one_denominator
from ..core.formulas import Exists, ForAll, Literal, free_names, negate, polys
from ..core.masks import DECIDED, NEGATIVE, NONNEGATIVE, POSITIVE
from ..core.rewrite import Family
from ..core.terms import (
    ONE,
    PI,
    ZERO,
    Atom,
    Name,
    Poly,
    Rational,
    add,
    collect,
    constant,
    descend,
    exposed,
    fresh,
    term,
)
from ..core.theorem import Theorem
from ..core.work import Refused
from ..elaborate.limits import LIMIT, asking, closed
from ..elaborate.smoothness import is_smooth
from ..notation.functions import ATAN, COS, SIN
from ..notation.traversal import free_symbols
from ..theories import limits as rows
from ..theories.axioms import Axiom
from .clauses import Clauses
from .deduction import deduce, establish
from .operators import Evaluation, evaluation, subject

Extended = Poly | int  # 1 and -1 stand for +∞ and -∞
Proof = Callable[[], Theorem]
SIDES = {POSITIVE: 1, NEGATIVE: -1}
MAX_DEPTH = 4


class Limit:
    """`prove` shows that something equal to the polynomial near 0 has this limit; or, for -∞, its negation +∞."""

    def __init__(self, within: Neighbourhood, poly: Poly, value: Extended, prove: Proof) -> None:
        self.within, self.poly, self.value, self.prove = within, poly, value, prove
        self.is_infinite = isinstance(value, int)
        self.upright = poly * value if isinstance(value, int) else poly

    @lazy
    def proved(self) -> Evaluation:
        within, theorem = self.within, self.prove()
        wanted = closed(within.facts, LIMIT, (), within.name, self.upright)
        wanted = asking(wanted, "tends to infinity") if self.is_infinite else wanted
        if (actual := subject(theorem, wanted.head.source)) != wanted:
            _, v, b = evaluation(theorem, actual)
            theorem = within.nearby(rows.LOCALITY[self.is_infinite], theorem, u=within.of(self.upright), v=v, b=b)
        return evaluation(theorem, wanted)


def limit(facts: Clauses, poly: Poly, name: Name) -> Limit | None:
    """None where no method applies."""
    within = Neighbourhood(facts, name)
    if not is_smooth(facts, poly, name, ZERO):
        within = within.resolving(poly)
    return within.same(poly, within.limit(rewrite.refresh(within.near, poly), MAX_DEPTH))


def eventually(facts: Clauses, formula: Exists) -> Theorem:
    """That there is a radius within which something holds."""
    if not isinstance(each := formula.body, ForAll):
        raise Refused
    within = Neighbourhood(facts, each.names[0])
    for poly in (poly for poly in polys(each) if poly.free.isdisjoint(formula.names)):
        within = within.resolving(poly)
        within = within.with_sign(rewrite.refresh(within.near, poly), MAX_DEPTH)

    def prove(inner: Clauses, radius: Name, universal: list[Theorem]) -> Theorem:
        (name,), (none,) = logic.eliminate(inner, logic.assume(inner, negate(formula)))
        denial = logic.instantiate(inner, none, {name: radius})
        return logic.tautology(inner, formula, denial, establish(inner, negate(denial.conclusion), universal))

    return within.for_some_radius(prove)


class Neighbourhood:
    """The values of the name near 0. `near` has the signs that hold there, and `reasons` the proofs that they do."""

    def __init__(self, facts: Clauses, name: Name, near: Clauses | None = None, *reasons: Proof) -> None:
        self.facts, self.name, self.near, self.reasons = facts, name, near or facts, reasons
        self.done: dict[tuple[Poly, int], Limit | None] = {}

    def of(self, poly: Poly) -> Family:
        return Family((self.name,), poly)

    # Signs near 0

    def resolving(self, poly: Poly) -> Neighbourhood:
        """With the signs on which the polynomial's normal form depends."""
        within = self
        for atom in sorted(exposed(poly), key=lambda atom: len(list(descend(atom.value)))):
            if atom.kind in ("pos", "zero", "abs", "power", "recip", "log") and self.name in atom.args[0].free:
                inner = rewrite.refresh(within.near, atom.args[0])
                if atom.kind not in ("recip", "log") or not signs.is_nonzero(within.near, inner):
                    within = within.with_sign(inner, MAX_DEPTH)
        return within

    def with_sign(self, poly: Poly, depth: int) -> Neighbourhood:
        """With the sign of the polynomial, if it can be found."""
        if signs.sign(self.near, poly) in DECIDED or self.name not in poly.free or not (own := self.limit(poly, depth)):
            return self
        within, row = self, rows.SIGN
        if isinstance(own.value, int):
            row, weight = rows.SIGN_INFINITE, constant(own.value)
        elif own.value:
            side = self.side(own.value)
            weight = constant(side) if side else own.value if signs.is_nonzero(self.facts, own.value) else ZERO
        elif depth and self.is_smooth(poly):
            within = self.with_sign(slope := self.slope(poly), depth - 1)
            row, weight = rows.SIGN_BY_SLOPE, constant(within.side(slope))
        else:
            return self
        if not weight or not (positive := self.scaled(own, weight)):
            return self
        reason = cache(lambda: within.apply(row, positive))
        near = self.near.assume(Literal(positive.poly, POSITIVE))
        return Neighbourhood(self.facts, self.name, near, *self.reasons, reason)

    def side(self, poly: Poly) -> int:
        return SIDES.get(signs.sign(self.near, poly), 0)

    def is_smooth(self, poly: Poly) -> bool:
        return is_smooth(self.near, poly, self.name)

    def slope(self, poly: Poly) -> Poly:
        return derivative(self.near, poly, self.name)

    # Instances of the rows

    def for_some_radius(self, prove: Callable[[Clauses, Name, list[Theorem]], Theorem]) -> Theorem:
        """What follows once all the signs hold within one radius."""
        facts, radius = self.facts, fresh(signs=POSITIVE)
        if not self.reasons:
            return prove(facts, radius, [])
        reasons = [reason() for reason in self.reasons]
        indices = sorted({name for own in reasons for name in free_names(own.conclusion) if name.size is not None})
        held = [Literal(index.value, NONNEGATIVE) for index in indices]  # so that a radius may depend on them
        chosen = facts.suppose(*held)
        universal = [logic.eliminate(chosen, logic.choose(chosen, own))[1][0] for own in reasons]
        radii = chosen.chosen[len(facts.chosen) :]
        if len(radii) == 1:
            theorem: Theorem | None = prove(chosen, radii[0], universal)
        else:
            inner = chosen.suppose(*(Literal(own.value - radius.value, NONNEGATIVE) for own in radii))
            least = algebra.reciprocal(chosen, add(algebra.reciprocal(chosen, own.value) for own in radii))
            theorem = logic.instance(chosen, logic.export(chosen, prove(inner, radius, universal)), {radius: least})
        if theorem is None:
            raise Refused
        met = [establish(facts, own) for own in held]
        return logic.tautology(facts, theorem.conclusion, logic.export(facts, theorem), *met)

    def nearby(self, row: Axiom, *lemmas: Theorem, **values: Any) -> Theorem:
        return self.for_some_radius(
            lambda inner, radius, universal: deduce(inner, row, *lemmas, universal=universal, delta=radius, **values)
        )

    def apply(self, row: Axiom, *limits: Limit, **values: Any) -> Theorem:
        """The row, about the limits of f, g and v."""
        for own, function, number in zip(limits, "fgv", "abb", strict=False):
            values = {function: own.proved.body, number: own.proved.value, **values}
        lemmas = [own.proved.theorem for own in limits]
        if rows.delta in _symbols(row):
            return self.nearby(row, *lemmas, **values)
        return deduce(self.facts, row, *lemmas, **values)

    def by(self, row: Axiom, poly: Poly, value: Extended, *limits: Limit, **values: Any) -> Limit:
        return Limit(self, poly, value, lambda: self.apply(row, *limits, **values))

    def same(self, poly: Poly, found: Limit | None) -> Limit | None:
        if found is None or found.poly == poly:
            return found
        return Limit(self, poly, found.value, lambda: found.proved.theorem)

    # The algebra of limits

    def constant(self, poly: Poly) -> Limit:
        return self.by(rows.CONSTANT, poly, poly, a=poly)

    def scaled(self, own: Limit, weight: Poly) -> Limit | None:
        if isinstance(own.value, int) and weight == -ONE:
            return Limit(self, -own.poly, -own.value, lambda: own.proved.theorem)
        return self.times(own, self.constant(weight))

    def times(self, a: Limit | None, b: Limit | None) -> Limit | None:
        if a is None or b is None or ONE in (a.poly, b.poly):
            return a and b and (b if a.poly == ONE else a)
        a, b = (b, a) if b.is_infinite else (a, b)
        if isinstance(a.value, Poly):
            return self.by(rows.PRODUCT, a.poly * b.poly, a.value * b.value, a, b)
        if isinstance(b.value, int):
            return self.by(rows.PRODUCT_INFINITE, a.poly * b.poly, a.value * b.value, a, b)
        positive = self.scaled(b, constant(side)) if (side := self.side(b.value)) else None
        return positive and self.by(rows.PRODUCT_ONE_INFINITE, a.poly * b.poly, a.value * side, a, positive)

    def product(self, factors: list[Limit | None]) -> Limit | None:
        return reduce(self.times, [self.constant(ONE), *sorted(factors, key=lambda own: bool(own and own.is_infinite))])

    def plus(self, a: Limit | None, b: Limit | None) -> Limit | None:
        if a is None or b is None:
            return None
        a, b = (b, a) if b.is_infinite else (a, b)
        if isinstance(a.value, Poly):
            return self.by(rows.SUM, a.poly + b.poly, a.value + b.value, a, b)
        if b.is_infinite:
            return self.by(rows.SUM_INFINITE, a.poly + b.poly, a.value, a, b) if a.value == b.value else None
        upright = self.scaled(b, constant(a.value))
        return upright and self.by(rows.SUM_ONE_INFINITE, a.poly + b.poly, a.value, a, upright)

    def composed(self, poly: Poly, inner: Limit | None, outer: Callable[[Poly], Poly]) -> Limit | None:
        """Of a polynomial that is a function of another."""
        if inner is None:
            return None
        facts, y, h = self.facts, fresh(), self.name.value
        g = outer(y.value)
        if isinstance(inner.value, Poly) and is_smooth(facts, g, y, inner.value):
            value = rewrite.refresh(facts, g, {y: inner.value})
            return self.by(rows.CONTINUITY, poly, value, inner, g=Family((y,), g))
        if isinstance(inner.value, int):
            within, row, side, at = self, rows.AT_INFINITY, inner.value, algebra.reciprocal(facts, h)
        else:
            within = self if inner.value else self.with_sign(inner.poly, 1)
            row, side, at = rows.AT_ZERO, 0 if inner.value else within.side(inner.poly), h
        last = side and Neighbourhood(facts, self.name).limit(rewrite.refresh(facts, g, {y: at * side}), 0)
        if not last or not (first := self.scaled(inner, constant(side))):
            return None
        upright = rewrite.refresh(facts, g, {y: y.value * side}) * (last.value if isinstance(last.value, int) else 1)
        return within.by(row[last.is_infinite], poly, last.value, first, last, g=Family((y,), upright))

    # The search

    def limit(self, poly: Poly, depth: int) -> Limit | None:
        if self.name not in poly.free:
            return self.constant(poly)
        if (poly, depth) not in self.done:
            self.done[poly, depth] = None
            found = self.termwise(poly, depth) or (self.indeterminate(poly, depth - 1) if depth else None)
            self.done[poly, depth] = self.same(poly, found)
        return self.done[poly, depth]

    def termwise(self, poly: Poly, depth: int) -> Limit | None:
        h = self.name
        if poly != h.value and is_smooth(self.facts, poly, h, ZERO):
            value = rewrite.refresh(self.facts, poly, {h: ZERO})
            return self.by(rows.CONTINUITY, poly, value, self.own_power(1), g=self.of(poly))
        groups = collect(poly, h)
        if len(groups) > 1:
            return reduce(self.plus, (self.limit(inside * outside, depth) for inside, outside in groups.items()))
        ((inside, outside),) = groups.items()
        found = self.product([self.constant(outside), *self.factors(inside, depth)])
        return found or self.times(self.constant(outside), self.squeezed(inside, depth) or self.summed(inside))

    def factors(self, monomial: Poly, depth: int) -> list[Limit | None]:
        """The exponentials count as one factor."""
        (powers,) = monomial.terms
        growth = {atom: k for atom, k in powers if atom.kind == "exp" and self.name in atom.free}
        found = [self.power(atom, k, depth) for atom, k in powers if atom not in growth]
        if growth:
            poly, exponent = term(growth), add(atom.args[0] * k for atom, k in growth.items())
            if (rate := exponent * self.name.value) in (ONE, -ONE):
                found.append(self.by(rows.EXP_GROWTH, poly, 1) if rate == ONE else self.by(rows.EXP_DECAY, poly, ZERO))
            else:
                found.append(self.composed(poly, self.limit(exponent, depth), lambda y: algebra.exp(self.facts, y)))
        return found

    def own_power(self, k: Rational) -> Limit:
        poly = algebra.power(self.facts, self.name.value, k)
        row, value = (rows.POWER_AT_ZERO, ZERO) if k > 0 else (rows.POWER_AT_INFINITY, 1)
        return self.by(row, poly, value, p=constant(max(k, -k)))

    def power(self, atom: Atom, k: Rational, depth: int) -> Limit | None:
        poly = term({atom: k})
        if self.name not in atom.free or atom.head == self.name:
            return self.own_power(k) if atom.head == self.name else self.constant(poly)
        opens = atom.kind in ("base", "recip", "abs")
        inner = self.limit(atom.args[0], depth) if opens else self.atom(atom, depth)
        if inner is None or (k == 1 and not opens):
            return inner
        k, absolute = -k if atom.kind == "recip" else k, atom.kind == "abs" or k.denominator != 1
        if absolute and k > 0 and isinstance(inner.value, Poly):
            return self.by(rows.POWER, poly, algebra.power(self.facts, inner.value, k, True), inner, p=constant(k))
        return self.composed(poly, inner, lambda y: algebra.power(self.facts, y, k, absolute))

    def atom(self, atom: Atom, depth: int) -> Limit | None:
        facts, poly, far = self.facts, atom.value, algebra.reciprocal(self.facts, self.name.value)
        if atom.kind == "sum":
            return self.summed(poly)
        if atom.kind == "log" and atom.args[0] == self.name.value:
            return self.by(rows.LOG_AT_ZERO, poly, -1)
        if atom.kind == "log":
            return self.composed(poly, self.limit(atom.args[0], depth), lambda y: algebra.log(facts, y))
        if atom.kind == "power" and self.name not in (base := atom.args[0]).free:
            if not facts.holds(Literal(base, NONNEGATIVE)) or not facts.holds(Literal(1 - base, POSITIVE)):
                return None
            if atom.args[1] == far:
                return self.by(rows.GEOMETRIC, poly, ZERO, a=base)
            return self.composed(poly, self.limit(atom.args[1], depth), lambda y: algebra.general_power(facts, base, y))
        if atom.kind != "fn" or len(atom.args) != 1:
            return None
        function, h = atom.head.source, self.name.value
        if atom.args[0] in (far, -far) or (atom.args[0] in (h, -h) and not is_smooth(facts, poly, self.name, ZERO)):
            row = rows.ASYMPTOTES.get(function) if atom.args[0] == far and not any(atom.orders) else None
            return self.by(row, poly, PI * Fraction(1, 2) if function == ATAN else ONE) if row else None
        inner = self.limit(atom.args[0], depth)
        return self.composed(poly, inner, lambda y: algebra.apply(facts, function, (y,), atom.orders))

    def summed(self, monomial: Poly) -> Limit | None:
        """Term by term, if one factor is a finite sum."""
        facts = self.facts
        atom = next((own for own, k in monomial.monomial if own.kind == "sum" and k == 1), None)
        if atom is None or any(self.name in index.extent.free for index in atom.bound):
            return None
        (index, *others), body = rewrite.opened(facts, atom)
        rest = rewrite.refresh(facts, term({own: k for own, k in monomial.monomial if own != atom}))
        body = sums.total(facts, tuple(others), rewrite.refresh(facts, body)) * rest
        if (each := limit(facts, body, self.name)) is None:
            return None
        i = fresh(integer=True)
        f = Family((i, self.name), rewrite.refresh(facts, each.upright, {index: i.value - 1}))
        if isinstance(each.value, int):
            nonempty = facts.holds(Literal(index.extent, POSITIVE))
            return self.by(rows.FINITE_SUM_INFINITE, monomial, each.value, f=f, n=index.extent) if nonempty else None
        g = Family((i,), rewrite.refresh(facts, each.value, {index: i.value - 1}))
        return self.by(rows.FINITE_SUM, monomial, sums.total(facts, (index,), each.value), f=f, g=g, n=index.extent)

    def squeezed(self, monomial: Poly, depth: int) -> Limit | None:
        """Something that vanishes, times a sine or a cosine."""
        for atom, k in monomial.monomial:
            if atom.kind == "fn" and atom.head.source in (SIN, COS) and k >= 1:
                rest = self.limit(term({**dict(monomial.monomial), atom: k - 1}), depth)
                if rest and rest.value == ZERO:
                    return self.by(rows.SQUEEZE, monomial, ZERO, rest, g=self.of(atom.value), b=ONE)
        return None

    def indeterminate(self, poly: Poly, depth: int) -> Limit | None:
        if found := self.by_inverse(poly, depth):
            return found
        outside, rest = over_one_denominator(poly)
        if not outside:
            return self.difference(poly, depth)
        if len(term(outside).terms) != 1:
            return None
        parts = [*self.factors(term(outside), depth), self.limit(rest, depth + 1)]
        if (found := self.product(parts)) or None in parts or not self.is_smooth(poly):
            return found
        small = self.product([own for own in parts if own and own.value == ZERO])
        large = self.product([own for own in parts if own and own.is_infinite])
        if not small or not large or ONE in (small.poly, large.poly):
            return None
        others = [own for own in parts if own and not own.is_infinite and own.value != ZERO]
        for top, bottom in sorted([(small, large), (large, small)], key=lambda pair: _difficulty(pair[1].poly)):
            if found := self.by_slopes(top, bottom, depth):
                return self.product([found, *others])
        both = small.poly * large.poly
        rate = self.limit(algebra.log(self.near, both), depth) if self.side(both) == 1 else None
        found = self.composed(both, rate, lambda y: algebra.exp(self.facts, y)) if rate and rate.is_infinite else None
        return self.product([found, *others])

    def by_slopes(self, top: Limit, bottom: Limit, depth: int) -> Limit | None:
        """Of their product, as the quotient of the first by the reciprocal of the second."""
        if not self.is_smooth(top.poly) or not signs.is_nonzero(self.near, bottom.poly):
            return None
        below = self.slope(divisor := algebra.reciprocal(self.near, bottom.poly))
        within = self if signs.is_nonzero(self.near, below) else self.with_sign(below, depth)
        if not signs.is_nonzero(within.near, below):
            return None
        ratio = within.limit(self.slope(top.poly) * algebra.reciprocal(within.near, below), depth)
        if not ratio or not (g := self.composed(divisor, bottom, lambda y: algebra.reciprocal(self.facts, y))):
            return None
        poly, side = top.poly * bottom.poly, ratio.value if isinstance(ratio.value, int) else 1
        if not (f := self.scaled(top, constant(side * (g.value if isinstance(g.value, int) else 1)))):
            return None
        row = (rows.HOPITAL_INFINITE if g.is_infinite else rows.HOPITAL_ZERO)[ratio.is_infinite]

        def prove() -> Theorem:
            lemmas = [own.proved.theorem for own in ((g, ratio) if g.is_infinite else (f, g, ratio))]
            functions = {"f": f.poly, "g": g.upright, "u": poly * side, "v": ratio.upright}
            values = {letter: self.of(own) for letter, own in functions.items()}
            return within.nearby(row, *lemmas, b=ratio.proved.value, **values)

        return Limit(within, poly, ratio.value, prove)

    def difference(self, poly: Poly, depth: int) -> Limit | None:
        """∞ - ∞: one term may outgrow the rest."""
        for inside in collect(poly, self.name):
            if inside != poly and (first := self.limit(inside, depth)) and first.is_infinite:
                quotient = poly * algebra.reciprocal(self.near, inside)
                if signs.is_nonzero(self.near, inside) and (found := self.times(first, self.limit(quotient, depth))):
                    return found
        return None

    def by_inverse(self, poly: Poly, depth: int) -> Limit | None:
        """Logarithms may combine under the exponential, and the terms of a divisor separate in the reciprocal."""
        if len(poly.terms) > 1 and any(own.atom and own.atom.kind == "log" for own in collect(poly, self.name)):
            whole = self.limit(algebra.exp(self.near, poly), depth + 1)
            if whole and isinstance(whole.value, Poly) and signs.is_nonzero(self.facts, whole.value):
                return self.composed(poly, whole, lambda y: algebra.log(self.facts, y))
        if len(poly.terms) == 1 and signs.is_nonzero(self.near, poly):
            inverse = algebra.reciprocal(self.near, poly)
            whole = self.limit(inverse, 0) if len(inverse.terms) > 1 else None
            return self.composed(poly, whole, lambda y: algebra.reciprocal(self.facts, y))
        return None


def _difficulty(divisor: Poly) -> int:
    """Differentiating removes a logarithm from above, and never an exponential."""
    kinds = {atom.kind for atom in divisor.atoms}
    return 2 if len(divisor.terms) > 1 or kinds & {"log", "fn"} else 0 if "exp" in kinds else 1


@cache
def _symbols(row: Axiom) -> set[object]:
    return {symbol for premise in row.premises for symbol in free_symbols(premise)}
