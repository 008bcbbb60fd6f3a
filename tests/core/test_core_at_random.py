"""The rules, applied to anything at all: each theorem that comes out is true, by exact evaluation."""

from contextlib import suppress
from fractions import Fraction
from math import ceil, prod
from random import Random
from unittest.mock import patch

import pytest
from core_vocabulary import *

from chalkproof.core import algebra, arithmetic, logic, signs, sums
from chalkproof.core.formulas import And, Exists, ForAll, Implies, IsInteger, Or
from chalkproof.core.masks import of_number
from chalkproof.core.terms import Name, constant
from chalkproof.core.work import OutOfBudget, Refused, working
from chalkproof.search.facts import Facts

K = Name("k#-8", size=r)  # its size need not be whole
UNARY = {
    "base": lambda u: u,
    "recip": lambda u: u and 1 / u,
    "abs": abs,
    "pos": lambda u: u > 0,
    "zero": lambda u: u == 0,
}


def points(names, point):
    if not names:
        yield point
        return
    for at in range(max(0, ceil(value(names[0].extent, point)))):
        yield from points(names[1:], {**point, names[0]: at})


def value(poly, point):
    def of(atom):
        if atom.kind == "sum":
            return sum(value(atom.body, own) for own in points(atom.bound, point))
        args = [value(arg, point) for arg in atom.args]
        return UNARY[atom.kind](*args) if atom.kind != "var" else point[X](*args) if args else point[atom.head]

    terms = poly.terms.items()
    return sum((w * prod((u := Fraction(of(atom))) and u**k for atom, k in m) for m, w in terms), Fraction(0))


def is_true(formula, point):
    match formula:
        case Literal(poly, allowed):
            return bool(of_number(value(poly, point)) & allowed)
        case IsInteger(poly):
            return value(poly, point).denominator == 1
        case And(parts) | Or(parts):
            return (all if isinstance(formula, And) else any)(is_true(part, point) for part in parts)
        case Implies(premise, conclusion):
            return not is_true(premise, point) or is_true(conclusion, point)
    return (all if isinstance(formula, ForAll) else any)(
        is_true(formula.body, own) for own in points(formula.names, point)
    )


class Prover(Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.contexts, self.theorems = [Facts()], []

    def term(self, depth=2):
        if not depth or self.random() < 0.3:
            return self.choice([a, a, b, r, n, i, j, x(i), x(j), constant(self.randint(-1, 2)), forged_reciprocal(a)])
        context, u, v = self.choice(self.contexts), self.term(depth - 1), self.term(depth - 1)
        return self.choice(
            [
                lambda: u + v,
                lambda: u - v,
                lambda: u * v,
                lambda: algebra.reciprocal(context, u),
                lambda: algebra.magnitude(context, u),
                lambda: algebra.indicator(context, Literal(u, self.randint(1, 6))),
                lambda: sums.total(context, (self.choice((I, J)),), u),
                lambda: sums.total(context, (K,), self.choice((b, K.value, x(K.value), x(n - K.value)))),
            ]
        )()

    def formula(self, depth=1):
        if not depth or self.random() < 0.6:
            return Literal(self.term(self.randint(0, 2)), self.randint(1, 6))
        p, q = self.formula(depth - 1), self.formula(depth - 1)
        return self.choice([And((p, q)), Or((p, q)), Implies(p, q), ForAll((I,), p), Exists((J,), p)])

    def step(self):
        context = self.choice(self.contexts)
        own = [theorem for theorem in self.theorems if context.is_within(theorem.scope)][-12:]
        p, q = self.choices([*own, logic.assume(context, self.formula())], k=2)
        u, v, name = self.term(), self.term(1), self.choice((A, B, R, N, I, J))
        return self.choice(
            [
                lambda: self.contexts.append(context.assume(Literal(v, self.randint(1, 6)))),
                lambda: self.contexts.append(context.assume(ForAll((I,), self.formula(0)))),
                lambda: logic.export(self.choice((*context.outer, context)), p),
                lambda: logic.tautology(context, self.choice((self.formula(), q.conclusion)), p, given=q.hypotheses),
                lambda: logic.evident(context, self.formula()),
                lambda: self.choice(logic.eliminate(context, p)[1] or [None]),
                lambda: logic.discharge(p),
                lambda: logic.generalise(p, (self.choice((I, J)),)),
                lambda: logic.instantiate(context, p, {name: v}),
                lambda: logic.instance(context, p, {name: v}),
                lambda: logic.normalise(context, p),
                lambda: logic.normal_form(context, u),
                lambda: u.atoms and logic.congruence(context, u, u.atoms[0], (v,) * len(u.atoms[0].parts)),
                lambda: arithmetic.sign(context, u),
                lambda: arithmetic.sign(context, u),
                lambda: arithmetic.linear(context, [(self.randint(-1, 2), p), (1, q)], self.randint(-1, 1)),
                lambda: arithmetic.multiply(context, p, q),
                lambda: arithmetic.factors(context, u * v, p),
                lambda: arithmetic.total(context, p, (self.choice((I, J)),)),
                lambda: arithmetic.rounding(context, p),
                lambda: arithmetic.cancel(context, u),
                lambda: arithmetic.monotone(context, "square", u, v, r),
                lambda: arithmetic.indicator(context, self.formula(0)),
                lambda: arithmetic.reciprocal(context, u),
                lambda: self.choice(arithmetic.bounds(context, next(iter(u.terms), ())) or [None]),
            ]
        )()

    def point(self, theorem):
        """With values for all names, or None if the range of an index that is assumed is empty."""
        numbers, shift = (-2, -1, 0, 0, Fraction(1, 2), 1, 2), self.randint(0, 6)
        point = {A: self.choice(numbers), B: self.choice(numbers), R: self.choice(numbers[4:]), N: self.randint(0, 3)}
        point[X] = lambda at: numbers[(hash(at) * 3 + shift) % 7]
        assumed = theorem.indices | theorem.scope.fixed
        for name in sorted(assumed | theorem.free, key=lambda name: len(name.dependencies)):
            if name not in point:
                size = ceil(value(name.extent, point)) if name in assumed else 4
                if size <= 0:
                    return None
                point[name] = self.randrange(size)
        return point


def false_theorems(seeds):
    """And how many theorems were evaluated where their hypotheses hold."""
    found, evaluated = [], 0
    for seed in seeds:
        prover = Prover(seed)
        with working(200_000), suppress(OutOfBudget):
            for _ in range(80):
                with suppress(Refused):
                    prover.theorems += filter(None, [prover.step()])
        for theorem in prover.theorems:
            hypotheses = And(theorem.scope.hypotheses + theorem.hypotheses)
            met = [own for _ in range(8) if (own := prover.point(theorem)) and is_true(hypotheses, own)]
            evaluated += bool(met)
            found += [(seed, theorem.hypotheses, theorem.conclusion)] * any(
                not is_true(theorem.conclusion, own) for own in met
            )
    return found, evaluated


def test_every_theorem_is_true():
    found, evaluated = false_theorems(range(40))
    assert found == []
    assert evaluated > 1000


@pytest.mark.parametrize(
    ("module", "name", "fault"),
    [(signs, "is_well_formed", lambda *_: True), (logic, "need", bool), (arithmetic, "need", bool)],
)
def test_a_check_that_is_left_out_is_caught(module, name, fault):
    with patch.object(module, name, fault):
        assert any(false_theorems([seed])[0] for seed in range(40))
