"""Small terms and statements that are dense in poles, kinks, jumps, calculus and reused names.

This is swarm testing: each seed has only a few symbols and a few of the constructors, so that they meet each other.
The numbers are few too, so that an edge is likely to lie on a point that is evaluated.
"""

from dataclasses import replace

from generator import COMPARISONS, Terms, half
from prover_vocabulary import *

from chalkproof.notation import functions as fn
from chalkproof.notation.functions import ABS, EXP, LOG, MAX, MIN, SQRT
from chalkproof.notation.scope import substitute
from chalkproof.notation.shapes import SCALAR, shape
from chalkproof.notation.traversal import free_symbols
from chalkproof.refuter.cases import edges

# Names that Chalkproof gives to variables of its own, and a namesake of another kind.
TEMPTING = (*map(t.Symbol, ("t", "u", "a'", "x0", "i")), replace(a, sign="positive"))
ALGEBRA = ("sum", "product", "quotient", "power", "general_power", "smooth", "partial", "kink", "jump", "cancelling")
EDGED = ("quotient", "partial", "kink", "jump", "cancelling")
ARRAYS = ("reduced", "stacked", "of_matrix")
CALCULUS = ("slope", "limit", "vector_limit", "integral", "series", "substituted")


def scalars_in(expr):
    return [own for own in free_symbols(expr) if own.shape == SCALAR and not own.slots]


class Boundaries(Terms):
    def __init__(self, seed, kinds=ALGEBRA + ARRAYS + CALCULUS):
        super().__init__(seed)
        main = a if self.random() < 0.8 else self.choice(TEMPTING)
        self.symbols = [main] * 3 + self.sample((b, b, b, r, k, k, count, x[1], f(main)), self.choice((0, 1, 1, 2)))
        self.kinds = [*self.sample(kinds, 3), self.choice(EDGED)]

    @property
    def main(self):
        return self.symbols[0]

    def number(self):
        return lift(self.choice((0, 0, 0, 1, 1, -1, 2)))

    def leaf(self, scope):
        """`scope` is what the binders around a term move."""
        if scope and self.random() < 0.55:
            return self.choice(scope)
        return self.number() if self.random() < 0.15 else self.choice(self.symbols)

    def scalar(self, depth, scope=()):
        if depth <= 0 or self.random() < 0.1:
            return self.leaf(scope)
        return self.made(self.choice(self.kinds), depth, scope)

    def made(self, kind, depth, scope=()):
        def sub(*bound):
            return self.scalar(depth - 1, (*scope, *bound))

        return getattr(self, f"_{kind}")(sub, scope)

    def variable(self):
        """To bind: often a symbol that is free elsewhere, or one that declares what its range may not keep."""
        return self.choice((z, z, z, self.main, self.main, r, k, self.choice(TEMPTING)))

    def whole(self, sub, scope):
        """A term that is usually an integer."""
        return self.one_of(
            lambda: self.choice((k, count, count, n)),
            lambda: lift(self.choice((0, 1, 2, 2))),
            lambda: t.Indicator(self.condition(scope)),
            lambda: self.choice((n, lift(2))) + 0 * self._quotient(sub, scope),
        )

    def point(self, scope):
        return self.one_of(self.number, self.number, lambda: self.leaf(scope))

    def _sum(self, sub, scope):
        return sub() + sub() if self.random() < 0.5 else sub() - self.choice((one, sub()))

    def _product(self, sub, scope):
        return sub() * sub()

    def _quotient(self, sub, scope):
        return self.choice((one, self.leaf(scope), sub())) / sub()

    def _power(self, sub, scope):
        return sub() ** self.choice((2, 2, 3, 0, -1, half, 3 * half, -half))

    def _general_power(self, sub, scope):
        return sub() ** self.choice((self.leaf(scope), b, k, r))

    def _smooth(self, sub, scope):
        return self.choice((EXP, EXP, fn.SIN, fn.COS, fn.ATAN, f))(sub())

    def _partial(self, sub, scope):
        return self.choice((LOG, LOG, SQRT, SQRT, SQRT, fn.GAMMA, fn.ASIN))(sub())

    def _kink(self, sub, scope):
        return ABS(sub()) if self.random() < 0.5 else self.choice((MAX, MIN))(self.point(scope), sub())

    def _jump(self, sub, scope):
        test = self.condition(scope)
        return self.one_of(lambda: t.Indicator(test), lambda: cases((sub(), test), self.point(scope)))

    def _cancelling(self, sub, scope):
        own = self.made(self.choice(("quotient", "partial")), self.choice((1, 2)), scope)
        return self.choice((0 * own, own - own, own / own, sub() + 0 * own))

    def _reduced(self, sub, scope):
        index, kind = self.choice((i, i, k)), self.choice(("sum", "sum", "sum", "product", "max"))
        body = sub(index) if self.random() < 0.5 else sub()
        return total(body, index, self.choice((1, 1, 0)), self.whole(sub, scope), kind=kind)

    def _stacked(self, sub, scope):
        length = self.whole(sub, scope)
        stack = t.Stack(sub(i), i, one, length)
        return self.choice((t.Norm(stack) ** 2, t.Entry(stack, one, one, (1, 1)), tr(t.Identity(length))))

    def _of_matrix(self, sub, scope):
        matrix = self.choice((A, A, A + sub() * I, sub() * I))
        matrix = self.choice((matrix, matrix, matrix.I, matrix ** self.choice((k, self.whole(sub, scope)))))
        return self.choice((tr, det))(matrix)

    def _slope(self, sub, scope):
        variable = self.choice([own for own in (*scope, self.main) if isinstance(own, t.Symbol) and not own.integer])
        return D(sub(variable), variable)

    def _limit(self, sub, scope):
        variable, point = self.variable(), self.choice((self.point(scope),) * 4 + (oo, -oo))
        return limit(sub(variable), point, self.choice(("+", "-", "+-")), variable)

    def _vector_limit(self, sub, scope):
        return t.Limit(sub(u[1], u[1] - v[1], u.T * u), u, self.choice((v, 0 * v)))

    def _integral(self, sub, scope):
        variable = self.variable()
        lower, upper = self.point(scope), self.choice((self.leaf(scope), self.leaf(scope), 2 * self.leaf(scope), oo))
        return integral(sub(variable) * self.choice((one, EXP(-variable))), lower, upper, variable)

    def _series(self, sub, scope):
        rate = self.choice((sub() ** i, sub() ** i, sub() ** i / fn.FACTORIAL(i), sub(i)))
        return total(self.choice((rate, self.leaf(scope) * rate)), i, self.choice((0, 0, 1)), oo)

    def _substituted(self, sub, scope):
        body = self.one_of(sub, sub, lambda: self.made(self.choice(ARRAYS), 1, scope))
        return at(body, self.choice(scalars_in(body) or [z]), self.point(scope))

    def comparison(self, left, right):
        return t.Relation(self.choice(COMPARISONS), left, right)

    def condition(self, scope, depth=0):
        return self.comparison(self.leaf(scope), self.choice((t.ZERO, t.ZERO, self.point(scope))))

    def statement(self, depth, scope=()):
        def sub(*bound):
            return self.statement(depth - 1, (*scope, *bound))

        def term(*bound):
            return self.scalar(self.choice((1, 1, 2)), (*scope, *bound))

        def end():
            return self.choice((self.point(scope), self.point(scope), oo, -oo))

        if depth <= 0 or self.random() < 0.25:
            return self.one_of(
                *[lambda: self.condition(scope), lambda: self.comparison(term(), self.point(scope))] * 4,
                *[lambda: eq(c, term())] * 4,
                lambda: has("integer", term()),
                lambda: t.Between(term(), end(), end(), (self.random() < 0.5, self.random() < 0.5)),
            )
        variable = self.variable()
        return self.one_of(
            *[lambda: sub() & sub(), lambda: sub() | sub(), lambda: t.Implies(sub(), sub())] * 3,
            lambda: ~sub(),
            lambda: t.Iff(sub(), sub()),
            lambda: t.ForAll(sub(variable), variable),
            lambda: each(sub(variable), variable, self.choice((1, 0, -1)), self.whole(term, scope)),
            lambda: self.about_a_function(variable, scope),
        )

    def about_a_function(self, variable, scope=()):
        body, flip = self.scalar(self.choice((1, 1, 2)), (*scope, variable, variable)), self.random() < 0.5
        where = self.comparison(variable, lift(self.choice((0, 1, -1, 2)))) if self.random() < 0.8 else None
        return self.one_of(
            lambda: t.Convex(body, variable, flip, where),
            lambda: t.Monotone(body, variable, flip, self.random() < 0.5, where),
            lambda: t.Optimum(body, variable, self.point(scope), "max" if flip else "min", where=where),
        )

    def placing(self, *exprs):
        """Givens that put the symbols on, or to one side of, an edge: of these expressions, if they have any."""
        known = set(free_symbols(t.And(exprs)))
        sides = [(own, t.ZERO) for _, own in edges(*exprs) if shape(own) == SCALAR and known >= set(free_symbols(own))]
        sides.append((self.leaf(()), self.number()))
        return tuple(self.comparison(*self.choice(sides)) for _ in range(self.choice((0, 1, 1, 1, 2))))

    def partial(self, depth, scope=()):
        """A term of which every constructor has a domain, a branch or a range."""
        if depth <= 0:
            return self.leaf(scope)

        def sub(*bound):
            return self.partial(depth - 1, (*scope, *bound))

        kind = self.choice(("quotient", "partial", "jump") * 2 + ARRAYS)
        return getattr(self, f"_{kind}")(sub, scope)

    def vanishing(self):
        """Zero wherever it is defined, so that nothing but side conditions can stop a proof of that."""

        def sub(*bound):
            return 0 * self.partial(self.choice((2, 2, 3)), bound)

        kind = self.choice(("slope", "slope", "slope", "slope", "limit", "vector_limit", "integral", "sum", "sum"))
        return getattr(self, f"_{kind}")(sub, ()) if kind != "sum" else sub()

    def reordered(self, statement):
        """The same statement in Kleene's logic, with its parts in another order."""
        if not isinstance(statement, t.Statement):
            return statement
        match statement := statement.map(self.reordered):
            case t.And(parts) | t.Or(parts):
                return type(statement)(tuple(self.sample(parts, len(parts))))
            case t.Implies(premise, conclusion):
                return self.choice((statement, conclusion | ~premise, t.Implies(~conclusion, ~premise)))
        return statement

    def inference(self):
        """A claim and its givens. It would follow if every term were defined, and every symbol of one kind."""
        own, other, variable = self.statement(self.choice((0, 1, 1, 2))), self.statement(0), self.main
        same, instance = self.reordered(own), substitute(own, {variable: self.scalar(1)})
        return self.choice(
            [
                (own | ~same, ()),
                (t.Iff(own, same), ()),
                (self.reordered(own | other), (own,)),
                (other, (own | other, ~same)),
                (other, (t.Implies(own, other), same)),
                (instance, (t.ForAll(own, variable),)),
                (instance, (each(own, variable, 0, count),)),
                (t.ForAll(own, variable), (same,)),
                (own, self.placing(own)),
                *[(self.about_a_function(self.choice((variable, *TEMPTING))), ())] * 3,
            ]
        )
