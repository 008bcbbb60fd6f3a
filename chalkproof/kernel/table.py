"""The rows of the function table, applied to polynomials."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ..core import rewrite
from ..core.formulas import Formula, every, free_names, polys
from ..core.terms import PI, Poly, descend
from ..notation.expr import Expr
from ..notation.functions import Function
from ..notation.tree import INFINITY, Symbol

if TYPE_CHECKING:
    from .facts import Facts

MAX_MULTIPLE = 8


def value(facts: Facts, row: Callable[..., Expr], *args: Poly) -> Poly:
    scope, symbols = _scope(facts, args)
    return rewrite.refresh(facts, scope.term(row(*symbols)))


def statement(facts: Facts, row: Callable[..., Expr], *args: Poly) -> Formula:
    scope, symbols = _scope(facts, args)
    return rewrite.restate(facts, scope.statement(row(*symbols)))


def bounds(facts: Facts, formula: Formula) -> list[Formula]:
    """What the table says of each value of a function in the formula."""
    found, fixed = [], free_names(formula)
    for atom in descend(*polys(formula)):
        if atom.kind == "fn" and atom.head.source.bounds and not any(atom.orders):
            names = sorted(atom.free - fixed)
            own = statement(facts, atom.head.source.bounds, *atom.args, atom.value)
            if not facts.holds(own) and all(name.size is None or name.size.free <= fixed for name in names):
                found.append(every(tuple(names), own))
    return found


def simplified(facts: Facts, function: Function, arg: Poly) -> Poly | None:
    """The function at a special point, or at a sum or a small multiple."""
    for point, result in function.values().items() if function.values and not arg.free else ():
        if point != INFINITY and value(facts, lambda point=point: point) == arg:
            return value(facts, lambda result=result: result)
    if function.addition is None or not arg:
        return None
    monomial = min(arg.terms)
    step, weight = Poly({monomial: 1}), arg.terms[monomial]
    if len(arg.terms) > 1:
        return value(facts, function.addition, step * weight, arg - step * weight)
    if step == PI and Fraction(1, 2) < weight <= MAX_MULTIPLE:
        step *= Fraction(1, 2)
    elif not monomial or weight.denominator != 1 or not 1 < weight <= MAX_MULTIPLE:
        return None
    return value(facts, function.addition, step, arg - step)


def _scope(facts: Facts, args: tuple[Poly, ...]) -> tuple[Any, list[Symbol]]:
    from ..elaborate.terms import Translator  # which itself builds its terms with these rows

    symbols = [Symbol(f"argument {position}") for position in range(len(args))]
    return Translator(facts, dict(zip(symbols, args, strict=True))), symbols
