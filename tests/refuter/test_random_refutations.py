"""On random terms and givens: identities are never refuted, and what is reported can be recomputed."""

from random import Random

import pytest
from refuter_vocabulary import (
    A,
    B,
    D,
    I,
    a,
    b,
    cases,
    det,
    each,
    eq,
    every,
    has,
    i,
    n,
    p,
    r,
    total,
    tr,
    u,
    w,
    x,
)

from chalkproof.notation import tree as t
from chalkproof.notation.expr import lift
from chalkproof.notation.functions import ABS, EXP, GAMMA, LOG, MAX, MIN, SIGN, SIN, SQRT, TANH
from chalkproof.refuter import EvaluationError, evaluate, hunt, probe

PROPERTIES = ("symmetric", "invertible", "orthogonal", "positive_definite", "positive_semidefinite", "diagonal")


class Terms:
    def __init__(self, seed):
        self.rng = Random(seed)

    def pick(self, depth, leaves, builders):
        return self.rng.choice(leaves) if depth <= 0 or self.rng.random() < 0.15 else self.rng.choice(builders)()

    def scalar(self, depth):
        def S():
            return self.scalar(depth - 1)

        return self.pick(
            depth,
            [a, a, a, b, r, x[i], x[i + 1], p[i], x[1], w[1], n, lift(0), lift(1), lift(-2), lift(0.5)],
            [
                lambda: S() + S(),
                lambda: S() - S(),
                lambda: S() * S(),
                lambda: S() / S(),
                lambda: S() ** self.rng.choice([2, 3, -1, 1.5, n, b]),
                lambda: self.rng.choice([ABS, ABS, EXP, LOG, SQRT, SIN, TANH, SIGN, GAMMA])(S()),
                lambda: self.rng.choice([MAX, MIN])(S(), S()),
                lambda: cases((S(), self.relation(depth - 2)), (S(), t.TRUE)),
                lambda: total(S(), kind=self.rng.choice(["sum", "sum", "product", "max"])),
                lambda: D(S(), self.rng.choice([a, x[1], w[1]])),
                lambda: self.rng.choice([tr, det])(self.matrix(depth - 1)),
                lambda: self.vector(depth - 1).T * self.vector(depth - 1),
            ],
        )

    def vector(self, depth):
        return self.pick(
            depth,
            [u, w],
            [
                lambda: self.matrix(depth - 1) * self.vector(depth - 1),
                lambda: self.vector(depth - 1) - self.scalar(depth - 1) * u,
                lambda: self.rng.choice([ABS, EXP])(self.vector(depth - 1)),
                lambda: D(self.scalar(depth - 1), w),
            ],
        )

    def matrix(self, depth):
        return self.pick(
            depth,
            [A, A, B, I],
            [
                lambda: self.matrix(depth - 1) * self.matrix(depth - 1),
                lambda: self.matrix(depth - 1) + self.scalar(depth - 1) * self.matrix(depth - 1).T,
                lambda: self.matrix(depth - 1).I,
                lambda: t.Diag(self.vector(depth - 1)),
                lambda: self.vector(depth - 1) * w.T,
            ],
        )

    def relation(self, depth):
        return t.Relation(self.rng.choice(["=", "=", "!=", "<", "<=", ">"]), self.scalar(depth), self.scalar(depth - 1))

    def given(self):
        return self.rng.choice(
            [
                lambda: self.relation(2),
                lambda: each(self.relation(1)),
                lambda: self.relation(1) | self.relation(1),
                lambda: has(self.rng.choice(PROPERTIES), self.matrix(1)),
                lambda: eq(self.vector(1), self.vector(1)),
            ]
        )()

    def identity(self):
        g, h = self.scalar(2), self.scalar(2)
        return self.rng.choice(
            [
                eq(D(g * h, a), D(g, a) * h + g * D(h, a)),
                eq(D(EXP(g), w), EXP(g) * D(g, w)),
                eq(D(MAX(g, h) + MIN(g, h), a), D(g + h, a)),
                eq(D(ABS(g) ** 2, a), D(g * g, a)),
                eq(D(D(ABS(g) ** 3, a), a), D(3 * g * ABS(g) * D(g, a), a)),
                eq(D(cases((g, h > 0), (g, t.TRUE)), a), D(g + 0 * h, a)),
                eq(total(g + h), total(g) + total(h)),
                g * h <= (g**2 + h**2) / 2,
                t.Implies(eq(g, h), eq(EXP(g), EXP(h))),
                t.Iff(g < h, EXP(g) < EXP(h)),
            ]
        )


def values_of(point):
    values = {}
    for name, value in point.values:
        number = [[entry.value for entry in line] for line in value.rows] if isinstance(value, t.Grid) else value.value
        if isinstance(name, t.Indexed):
            values.setdefault(name.base, {})[tuple(int(at.value) for at in name.indices)] = number
        else:
            values[name] = number
    return values


@pytest.mark.parametrize("seed", range(40))
def test_identity_is_not_refuted(seed):
    terms = Terms(seed)
    given = tuple(terms.given() if k else every(terms.relation(1)) for k in range(seed % 3))
    assert hunt(terms.identity(), given).counterexample is None


def recomputes(seed):
    """Whether a report was checked."""
    terms = Terms(seed)
    claim, given = terms.relation(3), tuple(terms.given() for _ in range(seed % 3))
    found = probe(claim, given)
    point = found.counterexample or found.undefined
    if point is None or "rounded" in point.note:
        return False
    values = values_of(point)
    try:
        assert all(evaluate(fact, values) for fact in given)
        assert evaluate(claim, values) is False and found.counterexample
    except EvaluationError as error:
        assert "pinned down" in str(error) or ("undefined" in str(error) and not found.counterexample)
    return True


def test_reports_can_be_recomputed():
    assert sum(map(recomputes, range(150))) > 60
