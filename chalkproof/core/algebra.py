"""The normal form of powers, logarithms, absolute values, indicators and functions."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from flint import fmpz

from ..kernel import equations, table
from ..notation.definitions import Definition
from ..notation.expr import Unsupported
from ..notation.functions import DIGAMMA, GAMMA, Function
from . import signs, sums
from .factoring import content, divide, factor, oriented, primitive
from .formulas import All, Either, Formula, Given, Literal, negate
from .masks import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from .terms import (
    ONE,
    PI,
    ZERO,
    Atom,
    Name,
    Poly,
    Rational,
    add,
    constant,
    exact,
    fresh,
    is_natural,
    multiply,
    raised,
    term,
    whole,
)
from .work import current

if TYPE_CHECKING:
    from ..kernel.facts import Facts

MAX_SHIFT = 3  # how large a constant is worked out of an exponent, a comparison of integers or an argument of gamma
MAX_FACTORIAL = 200


def variable(facts: Facts, name: Name, args: tuple[Poly, ...] = ()) -> Poly:
    return equations.value_of(facts, Atom("var", args, name) if args else name.value.atoms[0])


def power(facts: Facts, poly: Poly, exponent: Rational, absolute: bool = False) -> Poly:
    """To a rational exponent. Under a fractional one, or with `absolute`, the base is |poly|."""
    absolute |= exponent.denominator != 1
    if is_natural(exponent) and not absolute:
        return poly ** int(exponent)
    scale, factors = factor(poly)
    if not scale:
        return ZERO
    result = _number_power(max(scale, -scale) if absolute else scale, exponent)
    atoms: dict[Atom, Rational] = {}
    for part, k in factors:
        k *= exponent
        if part.is_constant:
            result *= _number_power(part.offset, k)
            continue
        if part.atom and part.atom.kind == "recip" and k < 0:
            result *= power(facts, part.atom.args[0], -k, absolute)
            continue
        known, flip = signs.sign(facts, part), False
        if known & NONZERO == NEGATIVE:
            flip = absolute or k.denominator != 1 or part.atom is None
        elif known & NONZERO == NONZERO:
            flip = k.denominator == 1 and oriented(part)[0] < 0
        if flip:
            part, result = -part, result if absolute or k % 2 == 0 else -result
        atom = Atom("abs", (oriented(part)[1],)) if absolute and known & NONZERO == NONZERO else whole(part)
        if k < 0 and known & NIL:
            atom, k = Atom("recip", (atom.args[0] if atom.kind == "base" else atom.value,)), -k
        atoms[atom] = atoms.get(atom, 0) + k
    return result * term(atoms)


def reciprocal(facts: Facts, poly: Poly) -> Poly:
    return power(facts, poly, -1)


def magnitude(facts: Facts, poly: Poly) -> Poly:
    known = signs.sign(facts, poly)
    return poly if not known & NEGATIVE else -poly if not known & POSITIVE else power(facts, poly, 1, absolute=True)


def general_power(facts: Facts, base: Poly, exponent: Poly) -> Poly:
    """With 0⁰ = 1. A negative base counts as its absolute value, unless the exponent is an integer."""
    if exponent.is_constant:
        return power(facts, base, exponent.offset)
    known = signs.sign(facts, base)
    if known == NIL:
        return indicator(facts, Literal(exponent, NIL))
    if known == POSITIVE:
        return exp(facts, exponent * log(facts, base))
    if known == NEGATIVE and signs.is_integer(facts, exponent):
        odd = {Atom("alt", (Poly({m: 1}),)): w for m, w in exponent.terms.items() if m}
        return term(odd) * (-1 if exponent.offset % 2 else 1) * exp(facts, exponent * log(facts, base))
    if signs.is_integer(facts, exponent) and exponent.offset > -MAX_SHIFT and facts.holds(Literal(exponent, POSITIVE)):
        return base * general_power(facts, base, exponent - 1)
    return Atom("power", (base, exponent)).value


def exp(facts: Facts, poly: Poly) -> Poly:
    atoms: dict[Atom, Rational] = {}
    powers = []
    for monomial, weight in poly.terms.items():
        inner = Poly({monomial: 1})
        if inner.atom and inner.atom.kind == "log" and signs.is_nonzero(facts, inner.atom.args[0]):
            powers.append(power(facts, inner.atom.args[0], weight, absolute=True))
        else:
            atoms[Atom("exp", (inner,))] = weight
    return multiply([term(atoms), *powers])


def log(facts: Facts, poly: Poly) -> Poly:
    """log |poly|."""
    scale, factors = factor(poly)
    if not scale:
        return ZERO
    if not all(signs.is_nonzero(facts, part) for part, _ in factors):
        return Atom("log", (poly if oriented(poly)[0] > 0 else -poly,)).value
    logs = [Atom("log", (constant(prime),)).value * k for prime, k in _primes(max(scale, -scale))]
    for part, k in factors:
        atom = part.atom
        if atom and atom.kind == "exp":
            logs.append(atom.args[0] * k)
        elif atom and atom.kind in ("abs", "alt"):
            logs.append(log(facts, atom.args[0]) * k if atom.kind == "abs" else ZERO)
        elif atom and atom.kind == "power" and signs.is_nonzero(facts, atom.args[0]):
            logs.append(atom.args[1] * log(facts, atom.args[0]) * k)
        elif atom and atom.kind == "prod" and signs.is_nonzero(facts, atom.body):
            logs.append(sums.total(facts, atom.bound, log(facts, atom.body)) * k)
        else:
            logs.append(Atom("log", (part if oriented(part)[0] > 0 else -part,)).value * k)
    return add(logs)


def indicator(facts: Facts, formula: Formula) -> Poly:
    match formula:
        case All(parts):
            return multiply(indicator(facts, part) for part in parts)
        case Either(parts):
            return 1 - multiply(1 - indicator(facts, part) for part in parts)
        case Given(premise, conclusion):
            return indicator(facts, Either((negate(premise), conclusion)))
        case Literal(poly, allowed):
            known = signs.sign(facts, poly)
            if not known & ~allowed or not known & allowed:
                return ZERO if known & ~allowed else ONE
            unit = primitive(signs.without_signed_factors(facts, poly))[1]
            if known & allowed == NIL:
                return Atom("zero", (oriented(unit)[1],)).value
            if known & ~allowed == NIL or allowed & NIL:
                return 1 - indicator(facts, negate(formula))
            return _positive(facts, unit if allowed & POSITIVE else -unit)
    if facts.holds(formula):
        return ONE
    raise Unsupported("a condition inside a term must be made of comparisons of scalars")


def hold(facts: Facts, head: Name, poly: Poly) -> Poly:
    """Keep the value of a definition in one piece, so that algebra in such values stays small."""
    if facts.released is None or head in facts.released or len(poly.terms) < 2:
        return poly
    scale, rest = primitive(poly) if head.source else oriented(poly)
    common = {atom: k for atom, k in content(rest).items() if atom.kind != "held"}
    return term(common) * scale * Atom("held", (divide(rest, common),), head).value


def function_name(function: Function | Definition) -> Name:
    names = current().table
    if function not in names:
        names[function] = fresh(source=function)
    return names[function]


def apply(facts: Facts, function: Function, args: tuple[Poly, ...], orders: tuple[int, ...] = ()) -> Poly:
    orders = orders or (0,) * len(args)
    if function.meaning and facts.spelled_out:
        return table.value(facts, function.meaning, *args)
    if function.parity and not any(orders):
        if not args[0] and function.parity < 0:
            return ZERO
        if oriented(args[0])[0] < 0:
            return apply(facts, function, (-args[0],)) * function.parity
    tabled = (function.values or function.addition) and not any(orders)
    if tabled and (known := table.simplified(facts, function, args[0])) is not None:
        return known
    if function in (GAMMA, DIGAMMA) and not any(orders):
        lower = args[0] - 1
        if function == GAMMA and args[0] in (ONE, constant(Fraction(1, 2))):
            return power(facts, PI, 1 - args[0].offset)
        if -MAX_SHIFT < lower.offset < MAX_FACTORIAL and signs.sign(facts, lower) == POSITIVE:
            below = apply(facts, function, (lower,))
            return below * lower if function == GAMMA else below + reciprocal(facts, lower)
    return equations.value_of(facts, Atom("fn", args, function_name(function), orders))


def _positive(facts: Facts, unit: Poly) -> Poly:
    """The indicator of unit > 0. Between integers it is written without a small constant."""
    if signs.is_integer(facts, unit):
        if facts.holds(Literal(unit - 1, NONPOSITIVE)):
            return indicator(facts, Literal(unit - 1, NIL))
        if 0 < unit.offset <= MAX_SHIFT:
            return indicator(facts, Literal(unit - 1, POSITIVE)) + indicator(facts, Literal(unit - 1, NIL))
        if 0 < -unit.offset <= MAX_SHIFT and not facts.holds(Literal(unit + 1, NONNEGATIVE)):
            return indicator(facts, Literal(unit + 1, POSITIVE)) - indicator(facts, Literal(unit, NIL))
    return Atom("pos", (unit,)).value


def _primes(value: Rational) -> list[tuple[int, int]]:
    """A factorisation; a part that is hard to factor stays whole."""
    sides = ((value.numerator, 1), (value.denominator, -1))
    return [(int(p), int(k) * side) for number, side in sides for p, k in fmpz(number).factor(trial_limit=1000)]


def _number_power(value: Rational, exponent: Rational) -> Poly:
    if exponent.denominator == 1:
        return constant(raised(value, int(exponent)))
    return term({Atom("base", (constant(prime),)): exact(k * exponent) for prime, k in _primes(value)})
