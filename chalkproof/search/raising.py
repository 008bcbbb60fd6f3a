"""Polynomials back into notation, for conditions, leftovers and closed forms. No proof depends on it."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import Any

from ..core.binders import Operator
from ..core.terms import Atom, Monomial, Name, Poly, Rational, add, descend
from ..elaborate.chance import MEAN, Chance
from ..elaborate.limits import LIMIT, LINE, SERIES
from ..elaborate.weights import Opaque
from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import ABS, EXP, LOG, SQRT
from ..notation.shapes import size

LETTERS = "ijlrspq"
REDUCTIONS: dict[str, Any] = {"sum": "sum", "prod": "product", "max": "max"}


def can_raise(poly: Poly) -> bool:
    return not any(isinstance(atom.head.source, Opaque) for atom in descend(poly))


def raised(poly: Poly) -> Expr:
    taken = {atom.head.source.name for atom in descend(poly) if atom.head.source is not None}
    return _Raising(taken).poly(poly)


class _Raising:
    def __init__(self, taken: set[str]) -> None:
        self.taken = taken
        self.symbols: dict[Name, t.Symbol] = {}

    def symbol(self, name: Name) -> t.Symbol:
        if name not in self.symbols:
            letters = (letter + "'" * primes for primes in range(99) for letter in LETTERS)
            unused = t.Symbol(next(letter for letter in letters if letter not in self.taken), name.integer)
            own = unused if name.source is None else name.source
            while any(own == other for other in self.symbols.values()):
                own = replace(own, name=own.name + "'", latex="")
            self.taken.add(own.name)
            self.symbols[name] = own
        return self.symbols[name]

    def poly(self, poly: Poly) -> Expr:
        rows = sorted(poly.terms.items(), key=lambda row: (row[1] < 0, not row[0]))
        terms = [self.term(m, weight) if weight > 0 else -self.term(m, -weight) for m, weight in rows]
        return t.Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else t.ZERO

    def term(self, monomial: Monomial, weight: Rational) -> Expr:
        above, below = ([t.Number(Fraction(part))] * (part != 1) for part in (weight.numerator, weight.denominator))
        sides: tuple[list[Expr], list[Expr]] = [*above], [*below]
        for atom, k in (factor for factor in monomial if factor[0].kind != "exp"):
            value = self.atom(atom)
            power = value if abs(k) == 1 else SQRT(value) if abs(k) == Fraction(1, 2) else value ** abs(k)
            sides[k < 0].append(power)
        if exponent := add(atom.args[0] * k for atom, k in monomial if atom.kind == "exp"):
            sides[0].append(EXP(self.poly(exponent)))
        top, bottom = (t.Mul(tuple(side)) if len(side) > 1 else side[0] if side else t.ONE for side in sides)
        return top if bottom == t.ONE else top / bottom

    def atom(self, atom: Atom) -> Expr:
        if atom.kind == "var":
            return self.variable(atom)
        if isinstance(atom.head.source, Chance):
            return self.chance(atom)
        args = [self.poly(arg) for arg in atom.args]
        match atom.kind:
            case "fn":
                holes = [t.Symbol(f"u{k}") for k in range(len(args))] if any(atom.orders) else []
                value: Expr = t.Apply(atom.head.source, tuple(holes or args))
                for hole, order in zip(holes, atom.orders, strict=False):
                    for _ in range(order):
                        value = t.Derivative(value, hole)
                for hole, arg in zip(holes, args, strict=False):
                    value = t.At(value, hole, arg)
                return value
            case "pi":
                return t.PI
            case "log":
                return LOG(args[0] if atom.args[0].is_constant else ABS(args[0]))
            case "base" | "held":
                return args[0]
            case "recip":
                return t.Piecewise(((1 / args[0], t.Relation("!=", args[0], t.ZERO)), (t.ZERO, t.TRUE)))
            case "abs":
                return ABS(args[0])
            case "pos" | "zero":
                return t.Indicator(t.Relation(">" if atom.kind == "pos" else "=", args[0], t.ZERO))
            case "power" | "alt":
                return t.Pow(args[0] if atom.kind == "power" else -t.ONE, args[-1])
            case "op" if isinstance(atom.head.source, Operator):
                return self.operator(atom, *args)
        body, ranges = self.poly(atom.body), [(self.symbol(name), self.poly(name.extent - 1)) for name in atom.bound]
        if atom.kind in REDUCTIONS:
            for index, last in reversed(ranges):
                body = t.Reduce(body, index, REDUCTIONS[atom.kind], t.ZERO, last)
            return body
        matrix = t.Stack(t.Stack(body, ranges[1][0], t.ZERO, ranges[1][1]).T, ranges[0][0], t.ZERO, ranges[0][1])
        if atom.kind == "det":
            return t.Determinant(matrix)
        return t.Entry(matrix.I if atom.kind == "inv" else matrix ** args[2], args[0], args[1])

    def operator(self, atom: Atom, *ends: Expr) -> Expr:
        body, variable = self.poly(atom.body), self.symbol(atom.bound[0])
        operator, asks = atom.head.source._replace(asks="value"), atom.head.source.asks
        if operator == LIMIT:
            value: Expr = t.Limit(body, variable, t.ZERO, "+")
        elif operator == SERIES:
            value = t.Reduce(body, variable, "sum", t.ZERO, t.INFINITY)
        else:
            value = t.Integral(body, variable, *ends or (-t.INFINITY if operator == LINE else t.ZERO, t.INFINITY))
        statement = t.Property("convergent", value) if asks == "converges" else t.Relation("=", value, t.INFINITY)
        return value if asks == "value" else t.Indicator(statement)

    def chance(self, atom: Atom) -> Expr:
        """Of the operators, only a mean is worth showing."""
        if not MEAN.heads(atom):
            return t.Symbol(atom.head.source.name)
        given = (self.poly(member.body) for known in atom.args[1:] for member in known.atoms)
        return t.Expectation(self.poly(atom.body), t.Jointly(tuple(given)))

    def variable(self, atom: Atom) -> Expr:
        symbol = self.symbol(atom.head)
        args = atom.args[symbol.random :]  # the outcome is not shown
        member = t.Indexed(symbol, tuple(map(self.poly, args[: symbol.slots]))) if symbol.slots else symbol
        places = list(args[symbol.slots :])
        if not places:
            return member
        row, column = (
            self.poly((Poly({}) if size(side) == t.ONE else places.pop(0)) + first)
            for side, first in zip(symbol.shape, symbol.first, strict=True)
        )
        return t.Entry(member, row, column, symbol.first)
