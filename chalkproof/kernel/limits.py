"""Limits as a positive variable falls to 0 or, with `far`, grows without bound: by continuity and L'Hôpital's rule."""

from __future__ import annotations

from fractions import Fraction

from ..core import algebra, rewrite, signs, sums
from ..core.context import Context
from ..core.derivative import derivative
from ..core.factoring import over_one_denominator
from ..core.formulas import All, Either, Every, Formula, Literal, mentions
from ..core.masks import ANY, DECIDED, NEGATIVE, NIL, POSITIVE, flipped, of_number, of_power
from ..core.terms import ONE, PI, ZERO, Atom, Name, Poly, Rational, add, collect, fresh, multiply, term
from ..core.theorem import cite
from ..elaborate.smoothness import is_smooth
from ..notation.functions import ATAN, ERF
from . import table

Extended = Poly | int  # 1 and -1 stand for +∞ and -∞
MAX_DEPTH = 4


def limit(facts: Context, poly: Poly, name: Name, far: bool) -> Extended | None:
    """None where no method applies."""
    cite(facts, "algebra of limits")
    found = _Limits(facts, name, far).of(poly, MAX_DEPTH)
    if found is None and far:
        small = fresh(signs=POSITIVE)
        return limit(facts, rewrite.refresh(facts, poly, {name: algebra.reciprocal(facts, small.value)}), small, False)
    return found


def eventually(facts: Context, formula: Formula, name: Name, far: bool) -> bool:
    """Whether the formula evidently holds near the limit, although it may fail further away."""
    match formula:
        case Literal(poly, allowed) if mentions(formula, name):
            return not _Limits(facts, name, far).sign(poly, MAX_DEPTH) & ~allowed
        case All(parts) | Either(parts):
            results = (facts.holds(part) or eventually(facts, part, name, far) for part in parts)
            return all(results) if isinstance(formula, All) else any(results)
        case Every(names, body):
            return all(index.size is not None for index in names) and eventually(facts, body, name, far)
    return False


class _Limits:
    def __init__(self, facts: Context, name: Name, far: bool) -> None:
        self.facts, self.name, self.far = facts, name, far
        self.done: dict[tuple[Poly, int], Extended | None] = {}

    def of(self, poly: Poly, depth: int) -> Extended | None:
        if self.name not in poly.free:
            return poly
        if (poly, depth) not in self.done:
            self.done[poly, depth] = None
            found = self.termwise(poly, depth)
            self.done[poly, depth] = self.indeterminate(poly, depth - 1) if found is None and depth else found
        return self.done[poly, depth]

    def sign(self, poly: Poly, depth: int) -> int:
        """The signs that it can have near the limit."""
        known = signs.sign(self.facts, poly)
        if known in DECIDED or (value := self.of(poly, depth)) is None:
            return known
        if value == ZERO and depth:
            slope = self.sign(self.slope(poly), depth - 1) if self.smooth(poly) else ANY
            return known & (flipped(slope) if self.far else slope) if slope in (NEGATIVE, POSITIVE) else known
        own = of_number(value) if isinstance(value, int) else signs.sign(self.facts, value)
        return known if own & NIL else known & own

    def smooth(self, poly: Poly) -> bool:
        return is_smooth(self.facts, poly, self.name)

    def slope(self, poly: Poly) -> Poly:
        return derivative(self.facts, poly, self.name)

    def termwise(self, poly: Poly, depth: int) -> Extended | None:
        if not self.far and is_smooth(self.facts, poly, self.name, ZERO):
            return rewrite.substitute(self.facts, poly, {self.name: ZERO})
        groups = collect(poly, self.name)
        if len(groups) == 1:
            ((inside, outside),) = groups.items()
            return self.product([outside, *(value for _, value in self.factors(inside, depth))])
        values = [self.of(inside * outside, depth) for inside, outside in groups.items()]
        infinite = {value for value in values if isinstance(value, int)}
        if None in values or len(infinite) > 1:
            return None
        return infinite.pop() if infinite else add(value for value in values if isinstance(value, Poly))

    def factors(self, monomial: Poly, depth: int) -> list[tuple[Poly, Extended | None]]:
        """Each factor with its limit. The exponentials count as one factor."""
        (powers,) = monomial.terms
        growth = {atom: k for atom, k in powers if atom.kind == "exp" and self.name in atom.free}
        found = [(term({atom: k}), self.power(atom, k, depth)) for atom, k in powers if atom not in growth]
        if growth:
            value = self.of(add(atom.args[0] * k for atom, k in growth.items()), depth)
            value = algebra.exp(self.facts, value) if isinstance(value, Poly) else ZERO if value == -1 else value
            found.append((term(growth), value))
        return found

    def product(self, values: list[Extended | None]) -> Extended | None:
        if None in values:
            return None
        finite = multiply(value for value in values if isinstance(value, Poly))
        infinite = [value for value in values if isinstance(value, int)]
        known = signs.sign(self.facts, finite)
        if not infinite or known not in (POSITIVE, NEGATIVE):
            return None if infinite else finite
        return (-1) ** (infinite.count(-1) + (known == NEGATIVE))

    def power(self, atom: Atom, k: Rational, depth: int) -> Extended | None:
        if self.name not in atom.free:
            return term({atom: k})
        inner = atom.args[0] if atom.kind in ("base", "recip") else atom.value
        k = -k if atom.kind == "recip" else k
        value = self.atom(atom, depth) if inner == atom.value else self.of(inner, depth)
        if isinstance(value, int):
            return ZERO if k < 0 else value if k % 2 == 1 else 1
        if value is None or k > 0 or signs.is_nonzero(self.facts, value):
            return None if value is None else algebra.power(self.facts, value, k)
        side = of_power(signs.sign(self.facts, inner), -k)
        return {POSITIVE: 1, NEGATIVE: -1}.get(side) if not value else None

    def atom(self, atom: Atom, depth: int) -> Extended | None:
        facts = self.facts
        if atom.head == self.name:
            return 1 if self.far else ZERO
        if atom.kind == "sum" and all(self.name not in index.extent.free for index in atom.bound):
            names, body = rewrite.opened(facts, atom)
            value = self.of(body, depth)
            if isinstance(value, int):
                return value if all(signs.sign(facts, index.extent) == POSITIVE for index in names) else None
            return value and sums.total(facts, names, value)
        if atom.kind in ("pos", "zero") and (side := self.sign(atom.args[0], depth)) in (NEGATIVE, POSITIVE):
            return ONE if atom.kind == "pos" and side == POSITIVE else ZERO
        if atom.kind == "power" and self.far and self.name not in atom.args[0].free:
            shrinks = self.of(atom.args[1], depth) == 1 and signs.sign(facts, 1 - atom.args[0] ** 2) == POSITIVE
            return ZERO if shrinks else None
        unary = atom.kind in ("log", "abs", "fn") and len(atom.args) == 1
        if not unary or (value := self.of(atom.args[0], depth)) is None:
            return None
        if atom.kind == "abs":
            return 1 if isinstance(value, int) else algebra.magnitude(facts, value)
        if atom.kind == "log":
            if isinstance(value, int) or not value:
                return 1 if value else -1 if signs.is_nonzero(facts, atom.args[0]) else None
            return algebra.log(facts, value) if signs.is_nonzero(facts, value) else None
        row = atom.head.source
        if isinstance(value, Poly):
            inside = row.domain is None or facts.holds(table.statement(facts, row.domain, value))
            return algebra.apply(facts, row, (value,), atom.orders) if inside else None
        end = {ATAN: PI * Fraction(1, 2), ERF: ONE}.get(row)
        return None if end is None or any(atom.orders) else end * value

    def indeterminate(self, poly: Poly, depth: int) -> Extended | None:
        outside, rest = over_one_denominator(poly)
        if len(term(outside).terms) != 1:
            return None
        parts = self.factors(term(outside), depth)
        parts.append((rest, self.of(rest, depth + 1) if outside else None))
        if not outside:
            return self.difference(poly, depth)
        if (found := self.product([value for _, value in parts])) is not None or not self.smooth(poly):
            return found
        if any(value is None for _, value in parts):
            return None
        small = multiply(part for part, value in parts if value == ZERO)
        large = multiply(part for part, value in parts if isinstance(value, int))
        others = [value for _, value in parts if isinstance(value, Poly) and value]
        if ONE in (small, large):
            return None
        orders = [(small, large), (large, small)]
        if any(k < 0 and atom in small.atoms for atom, k in outside.items()):
            orders.reverse()
        for top, bottom in orders:
            if self.smooth(top) and signs.is_nonzero(self.facts, bottom):
                below = self.slope(algebra.reciprocal(self.facts, bottom))
                if not self.sign(below, depth) & NIL:
                    ratio = self.of(self.slope(top) * algebra.reciprocal(self.facts, below), depth)
                    if ratio is not None:
                        cite(self.facts, "L'Hôpital's rule")
                        return self.product([ratio, *others])
        positive = self.sign(small * large, 0) == POSITIVE
        rate = self.of(algebra.log(self.facts, small * large), depth) if positive else None
        return self.product([ZERO if rate < 0 else 1, *others]) if isinstance(rate, int) else None

    def difference(self, poly: Poly, depth: int) -> Extended | None:
        """∞ - ∞: one term may outgrow the rest, or the logarithms may combine."""
        for inside in collect(poly, self.name):
            if isinstance(value := self.of(inside, depth), int) and signs.is_nonzero(self.facts, inside):
                found = self.product([value, self.of(poly * algebra.reciprocal(self.facts, inside), depth)])
                if found is not None:
                    return found
        if any(atom.kind == "log" for atom in poly.atoms):
            value = self.of(algebra.exp(self.facts, poly), depth + 1)
            if isinstance(value, Poly) and signs.is_nonzero(self.facts, value):
                return algebra.log(self.facts, value)
        return None
