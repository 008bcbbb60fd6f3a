"""A smooth stand-in for each unknown function. Its coefficients are drawn and solved for like any other symbol."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from operator import mul

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import Function
from ..notation.traversal import walk

MAX_TERMS = 40


@dataclass(frozen=True)
class StandIn:
    """A polynomial p, or c·p² or c·(1 + p²) if the function declares a sign."""

    function: Function
    arity: int
    degree: int

    @property
    def coefficients(self) -> t.Symbol:
        return t.Symbol(f"#{self.function.name}/{self.arity}", slots=1)

    @property
    def scale(self) -> t.Symbol:
        return t.Symbol(f"#{self.function.name}/{self.arity} scale", sign=self.function.sign)

    def formula(self, arguments: tuple[Expr, ...], value: Callable[[Expr], Expr] = lambda name: name) -> Expr:
        """With `value` of each coefficient in its place."""
        sign = self.function.sign
        top = self.degree if not sign else 1 if self.degree < 3 else self.degree - 1
        orders = range(top + 1)
        monomials = [factors for order in orders for factors in combinations_with_replacement(arguments, order)]
        terms = [
            _product(weight, factors)
            for k, factors in enumerate(monomials[:MAX_TERMS])
            if (weight := value(self.coefficients[k])) != t.ZERO
        ]
        polynomial = t.Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else t.ZERO
        if not sign:
            return polynomial
        if sign in ("nonnegative", "nonpositive"):
            return _product(value(self.scale), [polynomial**2])
        return _product(value(self.scale), [1 + polynomial**2] if terms else [])


def _product(weight: Expr, factors: Iterable[Expr]) -> Expr:
    listed = list(factors)
    powers = [
        factor ** listed.count(factor) if listed.count(factor) > 1 else factor for factor in dict.fromkeys(listed)
    ]
    if powers and weight == t.Number(Fraction(-1)):
        return -reduce(mul, powers)
    return reduce(mul, powers if powers and weight == t.ONE else [weight, *powers])


class StandIns:
    """Called with a function and its number of arguments, gives a row that can be evaluated."""

    def __init__(self, *exprs: Expr) -> None:
        self._exprs = exprs
        self._rows: dict[tuple[Function, int], Function] = {}
        self.used: list[StandIn] = []

    def __call__(self, function: Function, arity: int) -> Function:
        if not function.is_unknown:
            return function
        if (function, arity) not in self._rows:
            stand_in = StandIn(function, arity, self._degree())
            self.used.append(stand_in)
            self._rows[function, arity] = replace(function, meaning=lambda *arguments: stand_in.formula(arguments))
        return self._rows[function, arity]

    def _degree(self) -> int:
        """High enough to outlast the derivatives taken, unless something must be shown of all its arguments."""
        nodes = [node for expr in self._exprs for node in walk(expr)]
        for node in nodes:
            if isinstance(node, t.Optimum | t.Convex | t.Monotone | t.Optimisers):
                return 2
            if isinstance(node, t.ForAll) and node.lower is None and _feeds_unknown(node):
                return 2
        return max([3, *map(_order, nodes)])


def _feeds_unknown(node: t.Binder) -> bool:
    calls = (call for call in walk(node.body) if isinstance(call, t.Apply) and call.function.is_unknown)
    return any(node.variable in call.arguments for call in calls)


def _order(node: Expr) -> int:
    return 1 + _order(node.body) if isinstance(node, t.Derivative) else 0
