"""Printing a line and reading it back gives the same term, up to the grouping of sums and products."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest

import chalkproof as c
from chalkproof.notation import tree as t
from chalkproof.notation.definitions import Definition
from chalkproof.notation.expr import NotationError
from chalkproof.notation.functions import FUNCTIONS, Function
from chalkproof.notation.latex import latex
from chalkproof.notation.shapes import SCALAR, shape
from chalkproof.notation.traversal import base_of, free_symbols, walk
from chalkproof.reader import read_line

m, n = c.sizes("m n")
i, j, k = c.indices("i j k")
a, b, z = c.symbols("a b z")
u, v, A, C = c.vector("u", n), c.vector("v", n), c.matrix("A", n, n), c.matrix("C", n, n)
w, x = c.family("w"), c.family("x", n)
f, g, h = Function("f"), Definition("g", (z,), z**2 + 1), Definition("h", (v, z), z * v.T * v, "h_{#2}(#1)")
NAMES = dict(globals())
UNARY = [row for row in FUNCTIONS.values() if row.arity == 1]


class Lines:
    """Each maker takes a depth, and gives a random tree of one sort."""

    def __init__(self, seed):
        self.rng = random.Random(seed)

    def pick(self, depth, leaves, *makers):
        return c.Eq(0, self.rng.choice(leaves)).right if depth <= 0 else self.rng.choice(makers)()

    def parts(self, depth):
        sorts = (self.scalar, self.vector, self.matrix, self.statement)
        return (lambda make=make: make(self.rng.randrange(depth)) for make in sorts)

    def slope(self, make, *variables):
        """Of something that holds the variables: the reader refuses any other derivative."""
        body = make()
        for by in variables:
            if base_of(by) not in free_symbols(body):
                body = t.Mul((by if shape(by) == SCALAR else c.norm(by), body))
        return c.diff(body, *variables)

    def scalar(self, depth):
        S, V, M, P = self.parts(depth)
        one = self.rng.choice
        return self.pick(
            depth,
            [a, b, z, 2, -3, 0.25, Fraction(1, 3), c.pi, c.E, w[i], w[j + 1], u[j], A[i, j], x[i][j]],
            lambda: S() + S(), lambda: S() - S(), lambda: -S(), lambda: S() / S(), lambda: S() ** S(),
            lambda: t.Mul((S(), S())), lambda: t.Mul((S(), S(), S())),
            lambda: one(UNARY)(S()), lambda: one([c.exp, c.log, c.sqrt, c.Abs, c.factorial, f, g])(S()),
            lambda: one([c.Max, c.Min, c.binomial, c.beta])(S(), S()), lambda: h(V(), S()),
            lambda: one([c.Sum, c.Product, c.minimum, c.maximum])(w[k] * S(), (k, one([0, 1]), m)),
            lambda: c.Sum(w[k] + S(), (k, 1, one([m, c.oo])), where=one([None, c.Ne(k, j)])),
            lambda: c.Integral(S(), (z, S(), one([b, c.oo]))),
            lambda: c.Limit(S(), z, one([0, a + 1]), one(["+", "-", "+-"])),
            lambda: c.Subs(S(), z, S()),
            lambda: self.slope(S, one([a, w[i], u[j]])), lambda: self.slope(S, a, one([a, b])),
            lambda: t.Mul((V().T, V())), lambda: V()[j], lambda: M()[i, j],
            lambda: one([c.Trace, c.det, c.norm])(M()), lambda: c.norm(V()),
            lambda: c.Piecewise((S(), S() > S()), (S(), True)), lambda: c.indicator(S() <= S()),
            lambda: c.KroneckerDelta(i, j), lambda: c.det(c.Matrix([[S(), S()], [S(), S()]])),
        )  # fmt: skip

    def vector(self, depth):
        S, V, M, P = self.parts(depth)
        return self.pick(
            depth,
            [u, v, x[i]],
            lambda: V() + V(), lambda: V() - V(), lambda: -V(), lambda: V() / S(),
            lambda: t.Mul((S(), V())), lambda: t.Mul((M(), V())), lambda: c.HadamardProduct(V(), V()),
            lambda: self.rng.choice([c.exp, c.log, c.Abs, f])(V()), lambda: self.slope(S, u),
            lambda: c.Sum(x[k] + V(), (k, 1, m)), lambda: c.OneMatrix(n), lambda: V() + c.ZeroMatrix(n),
            lambda: c.stack(w[k] * S(), (k, 1, n)), lambda: c.column(M(), j), lambda: c.row(M(), i).T,
        )  # fmt: skip

    def matrix(self, depth):
        S, V, M, P = self.parts(depth)
        return self.pick(
            depth,
            [A, C],
            lambda: M() + M(), lambda: M() - c.eye(n), lambda: -M(), lambda: M().T, lambda: M().I, lambda: M() ** 2,
            lambda: t.Mul((M(), M())), lambda: t.Mul((S(), M())), lambda: t.Mul((V(), V().T)), lambda: c.diag(V()),
            lambda: c.HadamardProduct(M(), M()), lambda: self.rng.choice([c.exp, c.sqrt, c.Abs, f])(M()),
            lambda: self.slope(V, u), lambda: self.slope(S, u, u), lambda: self.slope(S, A), lambda: c.OneMatrix(n, n),
        )  # fmt: skip

    def statement(self, depth):
        S, V, M, P = self.parts(depth + 1)
        one = self.rng.choice
        return one([
            lambda: one([c.Eq, c.Ne, c.Lt, c.Le, c.Gt, c.Ge])(S(), S()), lambda: c.Eq(V(), V()), lambda: c.Eq(M(), M()),
            lambda: c.Contains(S(), c.Interval(S(), S(), one([True, False]), one([True, False]))),
            lambda: c.Contains(S(), c.FiniteSet(S(), S())),
        ])()  # fmt: skip


def plain(node):
    """Without what print does not show: how sums and products are grouped, where a sign stands, how 1/3 is stored."""
    if isinstance(node, t.Number):
        top, bottom = (t.Number(Fraction(part)) for part in abs(node.value).as_integer_ratio())
        size = top if bottom == t.ONE else top / bottom
        return -size if node.value < 0 else size
    if isinstance(node, t.Symbol):
        return node
    if isinstance(node, t.Named):
        return t.Named(node.definition, tuple(map(plain, node.arguments)), t.ZERO)
    match node := node.map(plain):
        case t.Add(terms):
            return t.Add(tuple(part for term in terms for part in (term.terms if isinstance(term, t.Add) else [term])))
        case t.And(parts) | t.Or(parts):
            return type(node)(tuple(p for own in parts for p in (own.statements if type(own) is type(node) else [own])))
        case t.Neg(t.Neg(operand)):
            return operand
        case t.Mul() | t.Div() if signed := [k for k, part in enumerate(node.children) if isinstance(part, t.Neg)]:
            return plain(-node.with_child(signed[0], node.children[signed[0]].operand))
        case t.Apply(function, arguments) if function.name in ("cot", "sec", "loggamma"):
            return plain(function.meaning(*arguments))
        case t.Mul(factors):
            return t.Mul(tuple(part for own in factors for part in (own.factors if isinstance(own, t.Mul) else [own])))
        case t.Pow(t.E, exponent):
            return c.exp(exponent)
    return node


def lines(count, deepest):
    for seed in range(count):
        maker = Lines(seed)
        sort = maker.rng.choice([maker.scalar] * 3 + [maker.vector, maker.matrix, maker.statement])
        yield sort(maker.rng.randint(1, deepest))


def test_a_printed_line_reads_back_as_itself():
    """The reader may refuse what it has no syntax for, such as a row or a maximum. It may not read another term."""
    read = []
    for line in lines(600, 3):
        with suppress(NotationError):
            assert plain(read_line(latex(line), NAMES)) == plain(line), latex(line)
            read.append(line)
    assert len(read) > 480
    assert {type(node) for line in lines(600, 3) for node in walk(line)} - {t.Stack} <= {
        type(node) for line in read for node in walk(line)
    }


def in_words(rng, depth):
    """A statement of the kinds that the reader has no words for."""
    if depth == 0:
        return rng.choice([a > 0, k > a, c.between(k, 1, n), c.Q.integer(a), c.Q.symmetric(A)])
    p, q = (in_words(rng, rng.randrange(depth)) for _ in "pq")
    over, where = rng.choice([k, c.symbols("k"), c.sizes("k")]), rng.choice([None, q])
    return rng.choice([
        p & q, p | q, ~p, c.implies(p, q), c.iff(p, q), c.for_all(p, over), c.for_all(p, (k, 1, n)),
        rng.choice([c.convex, c.concave, c.increasing, c.decreasing])(a, over, where=where),
        rng.choice([c.minimises, c.maximises])(b, a, over, unique=rng.random() < 0.5, where=where),
        c.Eq(c.argmin(a, over, where=where), c.argmax(a, over)),
    ])  # fmt: skip


@pytest.mark.parametrize("printer", [latex, str])
def test_different_lines_print_differently(printer):
    rng, seen = random.Random(0), {}
    for line in (*lines(800, 2), *(in_words(rng, 3) for _ in range(800))):
        seen_as = printer(line).replace(r"\left.", "").replace(r"\left", "").replace(r"\right", "").replace(" ", "")
        assert plain(seen.setdefault(seen_as, line)) == plain(line), seen_as
