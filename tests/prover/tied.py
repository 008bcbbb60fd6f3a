"""Calculus beside equations, with the equations written out to say what a reader would take it to mean."""

from dataclasses import dataclass

from boundaries import ALGEBRA, Boundaries
from prover_vocabulary import *

from chalkproof.notation.meaning import declared
from chalkproof.notation.scope import substitute
from chalkproof.notation.traversal import free_symbols

HIDDEN, OUTPUT = t.Symbol("h"), t.Symbol("o")


@dataclass(frozen=True)
class Tie:
    """`name` is `value`. With a `parameter`, it is a function or a family, and is so at each value of that."""

    name: object
    value: object
    parameter: object = None

    def at(self, argument):
        return self.name[argument] if isinstance(self.name, t.Symbol) else self.name(argument)

    @property
    def left(self):
        return self.name if self.parameter is None else self.at(self.parameter)

    def written_out(self, expr, kinds=True):
        """In every scope: a binder of x moves the y of y = x². With `kinds`, only where the parameter may go."""
        if self.parameter is None and expr == self.name:
            return self.value
        expr = expr.map(lambda part: self.written_out(part, kinds))
        if self.parameter is None or not expr.children or expr != self.at(argument := expr.children[-1]):
            return expr
        value, kind = substitute(self.value, {self.parameter: argument}), declared(self.parameter, argument)
        return cases((value, kind), expr) if kinds and kind.children else value


class Tied(Boundaries):
    def __init__(self, seed):
        super().__init__(seed, ALGEBRA)
        self.symbols = [a, a, b]
        self.kinds += ["sum", "product", "power"]

    def of(self, *moving):
        """A term that has the first of these in it, and is more than a name."""
        term = self.scalar(self.choice((1, 1, 2)), moving)
        moves = set(free_symbols(moving[0])) <= set(free_symbols(term))
        return term if moves and term.children and term != moving[0] else 2 * moving[0] + term

    def operator(self, body):
        return self.one_of(
            *[lambda: D(body, a)] * 3,
            lambda: D(D(body, a), a),
            lambda: at(body, a, self.point(())),
            lambda: at(D(body, a), a, self.point(())),
            lambda: integral(body, self.number(), self.choice((one, b)), a),
            lambda: limit(body, self.number(), "+", a),
            lambda: body,
        )

    def network(self):
        """A term, and the ties that it has to be read through, outermost first."""

        def scalars():
            first, second = Tie(HIDDEN, self.of(a)), Tie(OUTPUT, self.of(HIDDEN, a))
            ties = self.choice(([first], [first], [second, first]))
            return self.operator(self.choice((ties[0].name, self.of(ties[0].name, a)))), ties

        def members():
            tie = Tie(y, self.of(x[i]) * self.choice((one, a)), i)
            body = self.choice((y[1], total(self.of(y[j]), j, 1, 2)))
            return self.choice((D(body, x[1]), self.operator(body))), [tie]

        def function():
            parameter = self.choice((z, r, k))
            variable = self.choice((parameter, self.variable()))
            self.symbols = [b]
            tie = Tie(g, self.of(parameter), parameter)
            self.symbols = [a, a, b]
            uses = [integral(g(variable), self.number(), one, variable), at(g(variable), variable, self.point(()))]
            if parameter == z:  # otherwise g is written out by cases, which are not smooth as g is
                uses += [self.operator(g(self.of(a))), limit(g(variable), self.number(), "-", variable)]
            return self.choice(uses), [tie]

        return self.one_of(scalars, scalars, scalars, members, function, function)

    def equation(self, tie):
        """One way to write it, and whether that way has the name alone on a side."""
        left, value = tie.left, tie.value
        return self.choice([(eq(left, value), True)] * 3 + [(eq(value, left), True), (eq(left - value, 0), False)])

    def under(self, equations, claim):
        """One way to make them premises."""
        premise = t.And(tuple(equations)) if equations[1:] else equations[0]
        return self.choice((t.Implies(premise, claim), self.reordered(t.Implies(premise, claim))))
