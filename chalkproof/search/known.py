"""Theorems about the sign of a polynomial, as the tactics add, multiply and sum them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..core import algebra, arithmetic, logic, matrices, rewrite, signs
from ..core.formulas import Definite, Formula, Implies, Literal, Or, conjuncts, every
from ..core.masks import ANY, NEGATIVE, NIL, NONNEGATIVE, NONZERO, POSITIVE
from ..core.terms import ZERO, Name, Poly, Rational, add, multiply
from ..core.theorem import Theorem
from ..core.work import Refused, need
from ..notation.functions import EXP, Function
from ..theories import matrices as rows
from ..theories.functions import ROWS
from . import axioms, definite, functions
from .clauses import Clause
from .facts import Facts
from .matching import Values

Lemmas = Callable[[], list[Theorem]]  # made only if the final proof needs them


class Known:
    """`vanishing` is what follows if a nonnegative polynomial is zero, and `why` gives that propositionally."""

    def __init__(self, facts: Facts, theorem: Theorem, vanishing: tuple[Formula, ...] = (), why: Lemmas = list) -> None:
        self.facts, self.theorem, self.vanishing, self.why = facts, theorem, vanishing, why
        self.poly, self.signs = theorem.literal.poly, theorem.literal.signs

    def __add__(self, other: Known) -> Known:
        facts = self.facts
        theorem = arithmetic.linear(facts, [(1, self.theorem), (1, other.theorem)])
        if (self.signs | other.signs) & NEGATIVE or not (self.vanishing or other.vanishing):
            return Known(facts, theorem)

        def why() -> list[Theorem]:
            zero = logic.assume(facts, Literal(theorem.literal.poly, NIL))
            parts = [arithmetic.linear(facts, [(1, zero), (-1, own.theorem)]) for own in (self, other)]
            return [*parts, self.theorem, other.theorem, *self.why(), *other.why()]

        return Known(facts, theorem, self.vanishing + other.vanishing, why)

    def __mul__(self, other: Known | Rational) -> Known:
        facts = self.facts
        if not isinstance(other, Known):
            theorem = arithmetic.linear(facts, [(other, self.theorem)])
            return Known(facts, theorem, self.vanishing, self.why) if other > 0 else Known(facts, theorem)
        theorem = arithmetic.multiply(facts, self.theorem, other.theorem)
        if POSITIVE not in (self.signs, other.signs):
            return Known(facts, theorem)
        kept, weight = (self, other) if other.signs == POSITIVE else (other, self)

        def why() -> list[Theorem]:
            nonzero = logic.assume(facts, Literal(kept.poly, NONZERO))
            return [arithmetic.multiply(facts, nonzero, weight.theorem), *kept.why()]

        return Known(facts, theorem, kept.vanishing, why)

    def total(self, names: tuple[Name, ...]) -> Known:
        if not names:
            return self
        facts = self.facts
        theorem, _, if_zero = logic.eliminate(facts, arithmetic.total(facts, self.theorem, names))[1]
        if self.signs & NEGATIVE or not self.vanishing:
            return Known(facts, theorem)

        def why() -> list[Theorem]:
            zero, each = (Literal(theorem.literal.poly, NIL),), every(names, Literal(self.poly, NIL))
            (term,), lemmas = logic.eliminate(facts, logic.tautology(facts, each, if_zero, given=zero))[1], self.why()
            found = (logic.tautology(facts, formula, term, *lemmas, given=zero) for formula in self.vanishing)
            return [logic.generalise(own, names) for own in found]

        return Known(facts, theorem, tuple(every(names, formula) for formula in self.vanishing), why)


def anything(facts: Facts, poly: Poly) -> Known:
    return Known(facts, _unsigned(facts, rewrite.refresh(facts, poly)))


def evident(facts: Facts, poly: Poly) -> Known:
    return _made(facts, arithmetic.sign(facts, rewrite.refresh(facts, poly)))


def square(facts: Facts, poly: Poly) -> Known:
    poly = rewrite.refresh(facts, poly)
    base = arithmetic.sign(facts, poly) if signs.is_nonzero(facts, poly) else _unsigned(facts, poly)

    def why() -> list[Theorem]:
        nonzero = logic.assume(facts, Literal(poly, NONZERO))
        return [arithmetic.multiply(facts, nonzero, nonzero)]

    return Known(facts, arithmetic.multiply(facts, base, base), (Literal(poly, NIL),), why)


def instance(facts: Facts, clause: Clause, values: Values) -> Known:
    values = {name: rewrite.refresh(facts, own) if isinstance(own, Poly) else own for name, own in values.items()}
    if (theorem := facts.instance(clause, values)) is None:
        raise Refused
    return _made(facts, theorem)


def form(facts: Facts, clause: Clause, index: Name, vector: Poly) -> Known:
    """uᵀ M u, for a matrix that is known to be definite or semidefinite."""
    if clause.names or (known := facts.instance(clause, {})) is None:
        raise Refused
    semidefinite = definite.given(facts, rows.FORM[False], known, v=((index,), vector))
    if not (isinstance(clause.fact, Definite) and clause.fact.strict):
        return Known(facts, semidefinite)
    if_nonzero, if_zero = axioms.split(definite.given(facts, rows.FORM[True], known, v=((index,), vector)))
    positive = logic.eliminate(facts, if_nonzero)[1][0]
    return _with_equality_case(facts, semidefinite if positive.hypotheses else positive, if_zero)


def tangent(facts: Facts, poly: Poly) -> Known:
    """exp(u) ≥ 1 + u. At u = log x it bounds the logarithm."""
    bound, if_zero = axioms.split(axioms.applied(facts, ROWS["convexity of", EXP], {"x": poly}))
    if nonzero := logic.evident(facts, Literal(rewrite.refresh(facts, poly), NONZERO)):
        bound = logic.tautology(facts, Literal(bound.literal.poly, POSITIVE), bound, if_zero, nonzero)
    return _with_equality_case(facts, bound, if_zero)


def exponential(zero: Known) -> Known:
    """exp(u) = 1, from u = 0."""
    facts = zero.facts
    same: Any = arithmetic.monotone(facts, "exp", zero.poly, ZERO)
    return Known(facts, logic.tautology(facts, same.conclusion.parts[1].parts[1], same, zero.theorem))


def doubled(facts: Facts, function: Function, poly: Poly) -> Known:
    return Known(facts, functions.doubled(facts, function, poly))


def unit(facts: Facts, poly: Poly) -> Known:
    """u · (1/u) = [u ≠ 0]."""
    return Known(facts, arithmetic.reciprocal(facts, rewrite.refresh(facts, poly)))


def inverse(facts: Facts, matrix: matrices.Matrix, row: Poly, column: Poly, on_left: bool) -> Known:
    return Known(facts, axioms.entry(facts, rows.INVERSE, {"A": matrix}, (row, column), -2 if on_left else -1))


def powers(facts: Facts, matrix: matrices.Matrix, row: Poly, column: Poly, a: Poly, b: Poly) -> Known:
    return Known(facts, axioms.entry(facts, rows.POWERS, {"A": matrix, "p": a, "q": b}, (row, column)))


def by_cases(facts: Facts, poly: Poly, cases: tuple[Formula, ...]) -> Known:
    """f = Σ [case] · (f in that case), for cases of which exactly one evidently holds."""
    poly, cases = rewrite.refresh(facts, poly), tuple(rewrite.restate(facts, case) for case in cases)
    literals = [case for case in cases if isinstance(case, Literal)]
    need(len(literals) == len(cases) and all((case.poly - literals[0].poly).is_constant for case in literals))
    weigh = _indicators if all(case.poly == literals[0].poly for case in literals) else _lagrange_polynomials
    weights, lemmas = weigh(facts, literals)
    parts = [_vanishing_product(facts, poly, 1 - add(weights), lemmas)]
    for case, weight in zip(literals, weights, strict=True):
        there = logic.export(facts, logic.normal_form(facts.suppose(case), poly))
        gap = arithmetic.linear(facts, [(1, there), (1, logic.normal_form(facts, poly - there.literal.poly))])
        parts.append(_vanishing_product(facts, gap.literal.poly, weight, [gap, *lemmas]))
    return Known(facts, arithmetic.linear(facts, [(1, part) for part in parts]))


def _indicators(facts: Facts, cases: list[Literal]) -> tuple[list[Poly], list[Theorem]]:
    """Weights, with lemmas by which each is zero outside its case, and they add up to 1."""
    lemmas: list[Any] = [arithmetic.indicator(facts, case) for case in cases]
    values = [[case.parts[1] for case in own.conclusion.parts] for own in lemmas]  # that each is 1, and that it is 0
    for chosen in range(len(cases)):
        assumed = [logic.assume(facts, pair[at != chosen]) for at, pair in enumerate(values)]
        lemmas.append(arithmetic.linear(facts, [(1, own) for own in assumed]))
    return [zero.poly for _, zero in values], lemmas


def _lagrange_polynomials(facts: Facts, cases: list[Literal]) -> tuple[list[Poly], list[Theorem]]:
    """As `_indicators`, between a few numbers."""
    if (one_of := logic.evident(facts, Or(tuple(cases)))) is None:
        raise Refused
    weights, lemmas = [], [one_of]
    for case in cases:
        factors = {own: own.poly * algebra.reciprocal(facts, own.poly - case.poly) for own in cases if own != case}
        weights.append(multiply(factors.values()))
        for other in factors:
            rest = multiply(value for own, value in factors.items() if own != other)
            rest *= algebra.reciprocal(facts, other.poly - case.poly)
            lemmas.append(arithmetic.multiply(facts, logic.assume(facts, other), _unsigned(facts, rest)))
    return weights, lemmas


def _vanishing_product(facts: Facts, a: Poly, b: Poly, lemmas: list[Theorem]) -> Theorem:
    """ab = 0, where by the lemmas one of the two always is."""
    products = [
        arithmetic.multiply(facts, logic.assume(facts, Literal(zero, NIL)), _unsigned(facts, other))
        for zero, other in ((a, b), (b, a))
    ]
    return logic.tautology(facts, products[0].conclusion, *products, *lemmas)


def _unsigned(facts: Facts, poly: Poly) -> Theorem:
    return logic.evident(facts, Literal(poly, ANY)) or logic.tautology(facts, Literal(poly, ANY))


def _with_equality_case(facts: Facts, bound: Theorem, if_zero: Theorem) -> Known:
    assert isinstance(if_zero.conclusion, Implies)
    return Known(facts, bound, conjuncts(if_zero.conclusion.conclusion), lambda: [if_zero])


def _made(facts: Facts, theorem: Theorem) -> Known:
    literal = theorem.literal
    return Known(facts, theorem, (Literal(literal.poly, NIL),) if literal.signs == NONNEGATIVE else ())
