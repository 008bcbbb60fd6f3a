"""Squares that might add up to a polynomial, under sums and under the weight of a semidefinite matrix."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice, permutations, product
from typing import Any

from ..core import algebra, rewrite, signs, sums
from ..core.formulas import Definite
from ..core.masks import NEGATIVE, NIL, POSITIVE
from ..core.sums import Names
from ..core.terms import Atom, Monomial, Name, Poly, Rational, fresh, partition, term
from ..core.work import Refused
from . import known
from .clauses import Clause
from .embedding import Opened, embeddings, opened
from .facts import Facts
from .known import Known
from .moves import bulk, ground_literals, metrics

MAX_OUTER, MAX_DIAGONALS, MAX_ROUNDS = 2, 12, 6
Pair = tuple[Any, Any]  # the two indices of a metric, or None twice


@dataclass(frozen=True)
class _Diagonal:
    """Σ weight · root², over the outer indices; with a metric M, Σ weight · rootᵀ M root."""

    outer: Names
    weight: Poly
    root: Poly
    metric: Clause | None = None
    index: Name | None = None  # of the root, as a vector

    def square(self, facts: Facts, base: Poly) -> Known:
        if (self, base) not in facts.notes:
            facts.notes[self, base] = self._square(facts, base)
        return facts.notes[self, base]

    def _square(self, facts: Facts, base: Poly) -> Known:
        if self.metric and self.index:
            inner = known.form(facts, self.metric, self.index, base)
        else:
            inner = known.square(facts, base)
        return (inner * known.evident(facts, self.weight)).total(self.outer)

    def partners(self, facts: Facts, monomial: Monomial) -> list[Poly]:
        """Each R for which the monomial is Σ weight · root · R."""
        found = []
        for outer, (left, right), view in _views(facts, monomial, self.metric, len(self.outer)):
            for order in permutations(outer):
                if [index.size for index in order] == [index.size for index in self.outer]:
                    own = {**dict(zip(self.outer, order, strict=True)), **({self.index: left} if self.index else {})}
                    rest = _quotient(facts, view, rewrite.substitute(facts, self.weight * self.root, own))
                    if rest is not None and left not in rest.free:
                        back = {
                            **dict(zip(order, self.outer, strict=True)),
                            **({right: self.index} if self.index else {}),
                        }
                        found.append(rewrite.substitute(facts, rest, back))
        return list(dict.fromkeys(found))


def completed_squares(facts: Facts, poly: Poly) -> Iterator[Known]:
    """The squares that completing one after another gives, from each of a few starts."""
    for start in islice(_diagonals(facts, poly), 3):
        rest, choice = poly, start
        for _ in range(MAX_ROUNDS):
            yield (completed := _completed(facts, *choice, rest))
            rest -= completed.poly
            if signs.sign(facts, rest) in (NIL, POSITIVE):
                return
            if (following := next(_diagonals(facts, rest), None)) is None:
                break
            choice = following


def binomial_squares(facts: Facts, poly: Poly) -> Iterator[Known]:
    for diagonal, scale in islice(_diagonals(facts, poly), MAX_DIAGONALS):
        yield diagonal.square(facts, diagonal.root)
        for partner, weight in _crosses(facts, diagonal, scale, poly) if len(poly.terms) <= 12 else ():
            for share in dict.fromkeys([weight / 2, weight, Fraction(1 if weight > 0 else -1)]):
                yield diagonal.square(facts, diagonal.root + partner * share)


def cauchy_schwarz(facts: Facts, poly: Poly) -> Iterator[Known]:
    """Σ w f² · Σ w g² - (Σ w f g)², for each squared sum that is subtracted, and each sum that a fact speaks of."""
    for monomial, weight in poly.terms.items():
        for atom, k in monomial if weight < 0 else ():
            if atom.kind == "sum" and k >= 2:
                cofactor = known.evident(facts, term({**dict(monomial), atom: k - 2}))
                yield from (gap * cofactor for gap, _ in _lagrange(facts, atom))
    stated = dict.fromkeys(atom for clause in ground_literals(facts) for atom in clause.atoms if atom.kind == "sum")
    near = [atom for atom in stated if len(atom.bound) == 1 and atom.is_plain and not atom.free.isdisjoint(poly.free)]
    for atom in near[:3]:
        for gap, lengths in _lagrange(facts, atom):
            yield gap
            yield from (
                gap * known.evident(facts, algebra.reciprocal(facts, own))
                for own in lengths
                if signs.is_nonzero(facts, own)
            )


def _lagrange(facts: Facts, atom: Atom) -> Iterator[tuple[Known, list[Poly]]]:
    """The gap in Cauchy–Schwarz as a sum of squares, with Σ w f² and Σ w g², for each reading of the sum."""
    names, body = rewrite.opened(facts, atom)
    for shared in islice(_subsets(names), 1, None):
        view = sums.total(facts, tuple(name for name in names if name not in shared), body)
        twins = {name: fresh(size=name.size) for name in shared}
        for w, f, g in islice(_splits(facts, view), 14):
            w2, f2, g2 = (rewrite.substitute(facts, part, twins) for part in (w, f, g))
            gap = known.square(facts, f * g2 - f2 * g) * known.evident(facts, w * w2)
            yield gap.total((*shared, *twins.values())), [sums.total(facts, shared, w * own * own) for own in (f, g)]


def _completed(facts: Facts, diagonal: _Diagonal, scale: Rational, poly: Poly) -> Known:
    base = sum((partner * (weight / 2) for partner, weight in _crosses(facts, diagonal, scale, poly)), diagonal.root)
    return diagonal.square(facts, base) * scale


def _crosses(facts: Facts, diagonal: _Diagonal, scale: Rational, poly: Poly) -> list[tuple[Poly, Fraction]]:
    found = []
    for monomial, weight in poly.terms.items():
        partners = [p for p in diagonal.partners(facts, monomial) if _quotient(facts, p, diagonal.root, True) is None]
        found += [(partner, Fraction(weight) / scale / len(partners)) for partner in partners]
    return found


def _diagonals(facts: Facts, poly: Poly) -> Iterator[tuple[_Diagonal, Rational]]:
    """The terms with a positive coefficient that are squares, bulkiest first."""
    definite = metrics(facts, poly)
    for monomial in sorted(poly.terms, key=bulk, reverse=True):
        for metric, count in product([*definite, *[None] * (poly.terms[monomial] > 0)], range(MAX_OUTER + 1)):
            for outer, (left, right), view in _views(facts, monomial, metric, count):
                for weight, root in _roots(facts, view) if metric is None else _halves(facts, view, left, right):
                    with suppress(Refused):
                        diagonal = _Diagonal(outer, weight, root, metric, left)
                        scale = diagonal.square(facts, root).poly.terms.get(monomial, 0)
                        if scale * poly.terms[monomial] > 0:
                            yield diagonal, Fraction(poly.terms[monomial]) / scale


def _views(facts: Facts, monomial: Monomial, metric: Clause | None, count: int) -> list[tuple[Names, Pair, Poly]]:
    """The monomial as a sum over `count` outer indices, and over the two indices of the metric, which is taken out."""
    key = "views", monomial, metric, count
    if key not in facts.notes:
        views = [
            (outer, pair, sums.total(facts, tuple(index for index in indices if index not in outer), body))
            for pair, body, indices in _without(facts, opened(facts, monomial), metric)
            for outer in islice(combinations(indices, count), 15)
        ]
        facts.notes[key] = [view for view in views if len(view[2].terms) == 1]
    return facts.notes[key]


def _without(facts: Facts, target: Opened, metric: Clause | None) -> Iterator[tuple[Pair, Poly, Names]]:
    """Each way to take the metric out: its two indices, the rest of the summand, and the other indices."""
    if metric is None or not isinstance(matrix := metric.fact, Definite):
        yield (None, None), term(target.factors), target.indices
        return
    summed = {index.value: index for index in target.indices if index.size == matrix.names[0].size}
    for found in embeddings(facts, matrix.names, max(matrix.poly.terms, key=bulk, default=()), target, loose=False):
        left, right = (summed.get(found.values[name]) for name in matrix.names)
        if left and right and left != right:
            yield (left, right), found.cofactor, tuple(index for index in found.indices if index not in (left, right))


def _roots(facts: Facts, view: Poly) -> Iterator[tuple[Poly, Poly]]:
    """(w, r) with view = w r² and w ≥ 0. Factors that are nonnegative themselves can go to either."""
    ((monomial, _),) = view.terms.items()
    free = {atom: k for atom, k in monomial if signs.sign(facts, atom.value) & NEGATIVE}
    if any(k % 2 for k in free.values()):
        return
    signed = {atom: k for atom, k in monomial if atom not in free}
    root = {atom: Fraction(k) / 2 for atom, k in free.items()}
    even = {atom: Fraction(k) / 2 for atom, k in signed.items() if k % 2 == 0 and k > 0}
    options = [root, {**root, **even}] if root else [even, {atom: Fraction(k) / 2 for atom, k in signed.items()}]
    for option in dict.fromkeys(tuple(option.items()) for option in options if option):
        half = dict(option)
        yield term({atom: k - 2 * half.get(atom, 0) for atom, k in monomial}), term(half)


def _halves(facts: Facts, view: Poly, left: Name, right: Name) -> Iterator[tuple[Poly, Poly]]:
    rest, root = partition(view.monomial, (left,))
    weight, twin = partition(rest.monomial, (right,))
    if right not in root.free and rewrite.substitute(facts, twin, {right: left}) == root:
        yield from ((w, r * root) for w, r in _roots(facts, weight) if signs.sign(facts, weight) & NEGATIVE)
        if not signs.sign(facts, weight) & NEGATIVE:
            yield weight, root


def _quotient(facts: Facts, view: Poly, divisor: Poly, exact: bool = False) -> Poly | None:
    """The monomial quotient. Unless `exact`, a factor that is known to be nonzero may end up below the line."""
    if len(view.terms) != 1 or len(divisor.terms) != 1:
        return None
    ((above, a),), ((below, b),) = view.terms.items(), divisor.terms.items()
    factors = dict(above)
    for atom, k in below:
        factors[atom] = factors.get(atom, 0) - k
        if factors[atom] < 0 < k and (exact or not signs.is_nonzero(facts, atom.value)):
            return None
    return term(factors) * (Fraction(a) / b)


def _splits(facts: Facts, view: Poly) -> Iterator[tuple[Poly, Poly, Poly]]:
    """(w, f, g) with view = w f g and w ≥ 0."""
    if len(view.terms) != 1:
        return
    factors = [{atom: k} for atom, k in view.monomial]
    places = [(1, 2) if signs.sign(facts, term(factor)) & NEGATIVE else (0, 1, 2) for factor in factors]
    seen = set()
    for choice in product(*places):
        w, f, g = (
            term({a: k for own, at in zip(factors, choice, strict=True) if at == side for a, k in own.items()})
            for side in range(3)
        )
        if f != g and (w, g, f) not in seen:
            seen.add((w, f, g))
            yield w, f, g


def _subsets(names: Names) -> Iterator[Names]:
    return (subset for count in range(MAX_OUTER + 1) for subset in combinations(names, count))
