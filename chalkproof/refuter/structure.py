"""What can be read off the form of a term, for all values of some of its symbols at once.

Each answer is safe but may be loose: a degree too high, a sign too many, a False for what does hold.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, reduce
from math import inf

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import ABS, EXP, GAMMA, Function
from ..notation.meaning import meaning
from ..notation.shapes import SCALAR, is_whole, shape
from ..notation.traversal import free_symbols
from .compiler import Scope
from .machine import Machine
from .values import Unsure, sign

Signs = frozenset[int]
ANY, POSITIVE, NONNEGATIVE = frozenset((-1, 0, 1)), frozenset((1,)), frozenset((0, 1))
SIGNS: dict[str | None, Signs] = {
    None: ANY,
    "positive": POSITIVE,
    "nonnegative": NONNEGATIVE,
    "negative": frozenset((-1,)),
    "nonpositive": frozenset((-1, 0)),
    "nonzero": frozenset((-1, 1)),
}
GAPS = {op: SIGNS[name] for name, op in t.SIGN_TESTS.items()}
LINEAR = (t.Add, t.Neg, t.Transpose, t.Trace, t.Diag, t.Grid)


def degree(expr: Expr, symbol: t.Symbol, stand_in: Callable[[Function, int], Function]) -> float:
    """At least the degree as a polynomial in the symbol's entries; infinite for anything but a polynomial."""

    @cache
    def of(node: Expr, symbol: t.Symbol = symbol) -> float:
        def fixed(*parts: Expr | None) -> bool:
            return all(part is None or symbol not in free_symbols(part) for part in parts)

        if isinstance(node, t.Apply) and (row := stand_in(node.function, len(node.arguments))).meaning:
            entrywise = row.domain is None and all(shape(argument) == SCALAR for argument in node.arguments)
            return of(row.meaning(*node.arguments), symbol) if entrywise else 0 if fixed(node) else inf
        if fixed(node) and not symbol.name.startswith("#"):  # a stand-in's coefficients hide in its calls
            return 0
        if (written := meaning(node)) is not None:
            return of(written, symbol)
        match node:
            case t.Symbol():
                return node == symbol
            case t.Indexed(base, indices) if fixed(*indices):
                return base == symbol
            case t.Mul(factors) | t.Hadamard(factors):
                return sum(of(factor, symbol) for factor in factors)
            case t.Pow(base, t.Number(power)) if power.denominator == 1 and power > 0:
                return of(base, symbol) * int(power)
            case t.Div(part, other) if fixed(other):
                return of(part, symbol)
            case t.Entry(part, row_index, column_index) if fixed(row_index, column_index):
                return of(part, symbol)
            case t.Piecewise(branches) if fixed(*(condition for _, condition in branches)):
                return max(of(value, symbol) for value, _ in branches)
            case t.Reduce(body, _, "sum", lower, upper, where) if fixed(lower, upper, where):
                return of(body, symbol)
            case t.Stack(body, _, lower, upper) if fixed(lower, upper):
                return of(body, symbol)
            case t.Derivative(body, variable) if variable == symbol or fixed(variable):
                return max(of(body, symbol) - (variable == symbol), 0)
            case t.Derivative(body, t.Indexed(_, indices)) if fixed(*indices):
                return max(of(body, symbol) - 1, 0)
            case t.At(body, variable, point):
                inner = of(point, symbol) and of(point, symbol) * max(of(body, variable), 1)
                return (0 if variable == symbol else of(body, symbol)) + inner
            case _ if isinstance(node, LINEAR):
                return max(of(child, symbol) for child in node.children)
        return 0 if fixed(node) else inf

    return of(expr)


def signs(expr: Expr, varying: Mapping[t.Symbol, Signs], machine: Machine, scope: Scope) -> Signs:
    """The signs that a term can take as some symbols vary. Raises `Unsure` unless it stays defined."""

    def of(node: Expr, within: Mapping[t.Symbol, Signs] = varying) -> Signs:
        return signs(node, within, machine, scope)

    machine.spend(4)
    if not any(symbol in varying for symbol in free_symbols(expr)):
        value = machine.peek(expr, scope)
        return frozenset((sign(value),)) if shape(expr) == SCALAR else ANY
    if (written := meaning(expr)) is not None:
        return of(written)
    match expr:
        case t.Symbol():
            return varying[expr] if expr.shape == SCALAR else ANY
        case t.Indexed(base, indices) if all(is_whole(index) for index in indices):
            return SIGNS[base.sign] if base.shape == SCALAR else ANY
        case t.Neg(operand):
            return _times(of(operand), SIGNS["negative"])
        case t.Add(terms):
            return reduce(_plus, map(of, terms))
        case t.Mul(factors):
            return reduce(_times, map(of, factors))
        case t.Div(numerator, denominator) if 0 not in of(denominator):
            return _times(of(numerator), of(denominator))
        case t.Pow(base, exponent) if shape(base) == SCALAR:
            return _power(of(base), of(exponent), exponent)
        case t.Apply(function, arguments) if all(shape(argument) == SCALAR for argument in arguments):
            row, found = machine.stand_in(function, len(arguments)), list(map(of, arguments))
            if row.domain is None or always(row.domain(*arguments), varying, machine, scope):
                if row is ABS:
                    return frozenset(map(abs, found[0]))
                return (
                    of(row.meaning(*arguments)) if row.meaning else POSITIVE if row in (EXP, GAMMA) else SIGNS[row.sign]
                )
        case t.Piecewise(branches) if branches[-1][1] == t.TRUE:
            for _, condition in branches:
                always(condition, varying, machine, scope)
            return frozenset().union(*(of(value, within=narrowed(varying, when)) for value, when in branches))
        case t.Reduce(body, variable, "sum" | "product" as kind, lower, upper, None):
            if is_whole(lower) and is_whole(upper):
                term = of(body, within={**varying, variable: _plus(of(lower), NONNEGATIVE)})
                return _plus(term, term) | {0} if kind == "sum" else _times(term, term) | term | {1}
        case t.Transpose() | t.Trace() | t.Determinant() | t.Diag() | t.Hadamard() | t.Grid():
            return ANY.union(*map(of, expr.children))
    raise Unsure("a term may not be defined throughout")


def always(statement: Expr, varying: Mapping[t.Symbol, Signs], machine: Machine, scope: Scope) -> bool:
    """True if signs alone show that it holds throughout. Raises `Unsure` unless it stays defined."""
    match statement:
        case t.And(parts):
            return all([always(part, varying, machine, scope) for part in parts])  # noqa: C419  (each must be defined)
        case t.Implies(premise, conclusion):
            always(premise, varying, machine, scope)
            return always(conclusion, narrowed(varying, premise), machine, scope)
        case t.Relation(op, left, right):
            gap = signs(left - right if right != t.ZERO else left, varying, machine, scope)
            return left == right if op == "=" else gap <= GAPS[op]
        case t.Property("integer", operand):
            signs(operand, varying, machine, scope)
            return is_whole(operand)
    if isinstance(statement, t.Between | t.Named) and (written := meaning(statement)) is not None:
        return always(written, varying, machine, scope)
    raise Unsure("a statement may not be defined throughout")


def narrowed(varying: Mapping[t.Symbol, Signs], premise: Expr) -> Mapping[t.Symbol, Signs]:
    """What is left of each symbol's signs where the premise holds."""
    match meaning(premise) if isinstance(premise, t.Between) else premise:
        case t.And(parts):
            return reduce(narrowed, parts, varying)
        case t.Relation(">" | ">=" as op, t.Symbol() as symbol, t.Number(bound)) if symbol in varying and bound >= 0:
            return {**varying, symbol: varying[symbol] & (POSITIVE if bound or op == ">" else NONNEGATIVE)}
    return varying


def _plus(a: Signs, b: Signs) -> Signs:
    return frozenset(total for x in a for y in b for total in (ANY if x * y < 0 else (x or y,)))


def _times(a: Signs, b: Signs) -> Signs:
    return frozenset(x * y for x in a for y in b)


def _power(base: Signs, sides: Signs, exponent: Expr) -> Signs:
    if (0 in base and -1 in sides) or (-1 in base and not is_whole(exponent)):
        raise Unsure("a power may not be defined throughout")
    even = isinstance(exponent, t.Number) and exponent.value % 2 == 0
    return (base - {-1} if even else base) | POSITIVE
