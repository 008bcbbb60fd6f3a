"""How to evaluate a function, from its row in the table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

from flint import arb

from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.functions import ABS, BINOMIAL, COS, DIGAMMA, EXP, GAMMA, MAX, MIN, SIN, SQRT, Function
from . import arithmetic
from . import values as v
from .compiler import Code, Compiler, Run, Scope
from .values import Jet, Undefined, Value, dimensions, entries, matrix

# By the method that evaluates the function. They are apart from the prover's axioms, so that each tests the other.
SLOPES: dict[str, Callable[[Expr], Expr]] = {
    "log": lambda x: 1 / x,
    "sin": COS,
    "cos": lambda x: -SIN(x),
    "atan": lambda x: 1 / (1 + x**2),
    "erf": lambda x: 2 * EXP(-(x**2)) / SQRT(t.PI),
    "gamma": lambda x: GAMMA(x) * DIGAMMA(x),
}
DIRECT: dict[Function, Callable[..., Value]] = {
    EXP: arithmetic.exp,
    ABS: arithmetic.absolute,
    MAX: lambda *values: reduce(arithmetic.greater, values),
    MIN: lambda *values: reduce(arithmetic.lesser, values),
}


def _is_no_pole(x: Expr) -> Expr:
    return (x > 0) | ~t.Property("integer", x)


def _binomial(n: Expr, k: Expr) -> Expr:
    """For any n if k is whole, and otherwise by the gamma function."""
    assert BINOMIAL.domain and BINOMIAL.meaning
    j = t.Symbol("#j", integer=True)
    falling = t.Reduce((n + 1 - j) / j, j, "product", t.ONE, k)
    return t.Piecewise(
        (
            (BINOMIAL.meaning(n, k), BINOMIAL.domain(n, k)),
            (t.ZERO, t.Property("integer", k) & (k < 0)),
            (falling, t.Property("integer", k)),
            (t.ZERO, ~_is_no_pole(n - k + 1)),
            (GAMMA(n + 1) / (GAMMA(k + 1) * GAMMA(n - k + 1)), t.TRUE),
        )
    )


# The rows that `extend` beyond the domain on which the prover knows them.
WIDER = {
    GAMMA: replace(GAMMA, domain=_is_no_pole),
    DIGAMMA: replace(DIGAMMA, domain=_is_no_pole),
    BINOMIAL: replace(BINOMIAL, domain=None, meaning=_binomial),
}


def _apply(machine: Compiler, node: t.Apply) -> Run:
    function, arity = node.function, len(node.arguments)
    routine = DIRECT.get(function) or _from_row(
        machine, WIDER.get(function) or machine.stand_in(function, arity), arity
    )
    runs = list(map(machine.part, node.arguments))

    def run(scope: Scope) -> Value:
        arguments = [argument(scope) for argument in runs]
        rows, columns = max(map(dimensions, arguments))
        machine.spend(2 * rows * columns)
        if rows == columns == 1:
            return routine(*arguments)
        spread = [items if len(items) > 1 else items * (rows * columns) for items in map(entries, arguments)]
        return matrix(rows, columns, list(map(routine, *spread)))

    return run


def _from_row(machine: Compiler, row: Function, arity: int) -> Callable[..., Value]:
    """The function on scalars."""
    known_slope = SLOPES.get(row.evaluate, row.slope)
    domain, written, slope = (_formula(machine, part, arity) for part in (row.domain, row.meaning, known_slope))

    def routine(*arguments: Value) -> Value:
        if domain and not v.settled(domain(*arguments)):
            raise Undefined(f"it takes {row.name} outside its domain")
        if written:
            return written(*arguments)
        if not (row.evaluate or slope):
            raise Unsupported(f"{row.name} has no values")
        if type(arguments[0]) is not Jet:
            ball = arb(arguments[0])
            known = row.evaluate and ball.is_finite()
            return v.exact_if_possible(getattr(ball, row.evaluate)()) if known else v.UNKNOWN
        if row is WIDER[DIGAMMA]:
            return arithmetic.polygamma(0, arguments[0])
        if not slope:
            raise Unsupported(f"{row.name} has no known slope")
        return arithmetic.compose(arguments[0], routine, slope)

    return routine


def _formula(machine: Compiler, formula: Callable[..., Expr] | None, arity: int) -> Callable[..., Any] | None:
    """Compiled on first use, since a slope may mention its own function."""
    if formula is None:
        return None
    compiled: list[tuple[Code, list[int]]] = []

    def call(*arguments: Value) -> Any:
        if not compiled:
            parameters = [t.Symbol(f"#{k}") for k in range(arity)]
            compiled.append((machine.compile(formula(*parameters)), list(map(machine.slot, parameters))))
        code, slots = compiled[0]
        machine.spend(code.weight)
        return code.run(dict(zip(slots, arguments, strict=True)))

    return call


RULES: dict[type, Callable[[Compiler, Any], Run]] = {
    t.Apply: _apply,
}
