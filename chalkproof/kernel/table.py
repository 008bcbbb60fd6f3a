"""The rows of the function table, applied to polynomials."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from ..core import algebra, rewrite
from ..core.context import Context
from ..core.factoring import oriented
from ..core.formulas import Formula, Literal, conjuncts, every, free_names, polys
from ..core.masks import NIL, POSITIVE
from ..core.signs import sign
from ..core.terms import ONE, PI, ZERO, Atom, Poly, constant, descend
from ..core.theorem import Theorem, axiom, cite
from ..core.work import Refused
from ..notation.expr import Expr
from ..notation.functions import DIGAMMA, GAMMA, Function
from ..notation.tree import INFINITY, Symbol

MAX_MULTIPLE, MAX_SHIFT, MAX_FACTORIAL = 8, 3, 200


def value(facts: Context, row: Callable[..., Expr], *args: Poly) -> Poly:
    scope, symbols = _scope(facts, args)
    return rewrite.refresh(facts, scope.term(row(*symbols)))


def statement(facts: Context, row: Callable[..., Expr], *args: Poly) -> Formula:
    scope, symbols = _scope(facts, args)
    return rewrite.restate(facts, scope.statement(row(*symbols)))


def bounds(facts: Context, formula: Formula) -> list[Formula]:
    """What the table says of each value of a function in the formula."""
    found, fixed = [], free_names(formula)
    for atom in descend(*polys(formula)):
        if atom.kind == "fn" and atom.head.source.bounds and not any(atom.orders):
            names = sorted(atom.free - fixed)
            own = statement(facts, atom.head.source.bounds, *atom.args, atom.value)
            if not facts.holds(own) and all(name.size is None or name.size.free <= fixed for name in names):
                cite(facts, f"range of {atom.head.source.name}")
                found.append(every(tuple(names), own))
    return found


def ranges(facts: Context, atom: Atom) -> list[Theorem]:
    """The bounds on one value of a function."""
    row = atom.head.source
    parts = (
        conjuncts(statement(facts, row.bounds, *atom.args, atom.value)) if row.bounds and not any(atom.orders) else ()
    )
    return [axiom(facts, f"range of {row.name}", part, about=atom.free) for part in parts]


def signs(facts: Context, atom: Atom) -> list[Theorem]:
    """The sign of a function that keeps that of its argument."""
    if not atom.head.source.keeps_sign or any(atom.orders):
        return []
    own = sign(facts, rewrite.safely(facts, atom.args[0]))
    return [axiom(facts, f"sign of {atom.head.source.name}", Literal(atom.value, own))]


def doubled(facts: Context, function: Function, poly: Poly) -> Theorem:
    """f(u + u), by the function's addition formula."""
    if function.addition is None:
        raise Refused
    own = rewrite.refresh(facts, poly)
    gap = value(facts, function.addition, own, own) - algebra.apply(facts, function, (own * 2,))
    return axiom(facts, f"addition formula for {function.name}", Literal(gap, NIL), about=poly.free)


def evaluation(facts: Context, atom: Atom) -> Theorem | None:
    """That a value of a function, less a simpler form of it, is zero."""
    if atom.head.source.is_unknown or not (found := _simplified(facts, atom.head.source, atom)):
        return None
    return axiom(facts, f"{found[0]} {atom.head.source.name}", Literal(atom.value - found[1], NIL))


def _simplified(facts: Context, function: Function, atom: Atom) -> tuple[str, Poly] | None:
    args = tuple(rewrite.safely(facts, arg) for arg in atom.args)
    if any(atom.orders):
        return (
            ("derivative of", value(facts, function.slope, *args)) if function.slope and atom.orders == (1,) else None
        )
    if function.meaning and facts.spelled_out:
        return "definition of", value(facts, function.meaning, *args)
    if function.parity < 0 and not args[0]:
        return "parity of", ZERO
    if function.parity and oriented(args[0])[0] < 0:
        return "parity of", algebra.apply(facts, function, (-args[0],)) * function.parity
    for point, result in function.values().items() if function.values and not atom.free else ():
        if point != INFINITY and value(facts, lambda point=point: point) == args[0]:
            return "special values of", value(facts, lambda result=result: result)
    if function.addition and (step := _first_summand(args[0])):
        return "addition formula for", value(facts, function.addition, step, args[0] - step)
    if function == GAMMA and args[0] in (ONE, constant(Fraction(1, 2))):
        return "special values of", algebra.power(facts, PI, 1 - args[0].offset)
    lower = args[0] - 1
    if function in (GAMMA, DIGAMMA) and -MAX_SHIFT < lower.offset < MAX_FACTORIAL and sign(facts, lower) == POSITIVE:
        below = algebra.apply(facts, function, (lower,))
        return "recurrence of", below * lower if function == GAMMA else below + algebra.reciprocal(facts, lower)
    return None


def _first_summand(arg: Poly) -> Poly:
    """Of a sum or a small multiple, and otherwise zero."""
    if not arg:
        return ZERO
    monomial = min(arg.terms)
    step, weight = Poly({monomial: 1}), arg.terms[monomial]
    if len(arg.terms) > 1:
        return step * weight
    if step == PI and Fraction(1, 2) < weight <= MAX_MULTIPLE:
        return step * Fraction(1, 2)
    return step if monomial and weight.denominator == 1 and 1 < weight <= MAX_MULTIPLE else ZERO


def _scope(facts: Context, args: tuple[Poly, ...]) -> tuple[Any, list[Symbol]]:
    from ..elaborate.terms import Translator  # which itself builds its terms with these rows

    symbols = [Symbol(f"argument {position}") for position in range(len(args))]
    return Translator(facts, dict(zip(symbols, args, strict=True))), symbols
