"""The normal form of powers, logarithms, absolute values, indicators and functions.

From well-formed terms each function builds a well-formed one, which has the named value throughout the context.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable

from flint import fmpz

from . import signs
from .context import Context
from .factoring import content, divide, factor, oriented, primitive
from .formulas import And, Formula, Implies, Literal, Or, negate
from .masks import DECLARED, NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from .terms import (
    ONE,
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
from .work import Unsupported, current

MAX_SHIFT = 3  # how large a constant is worked out of an exponent or a comparison of integers
SEALED = Name("sealed")  # the head of a bracket that is never multiplied out

# How to build an atom that binds names from new parts: (context, like, names, body, *args). Building one substitutes,
# and substituting builds, so the modules of these kinds enter them here.
BINDERS: dict[str, Callable[..., Poly]] = {}


def value_of(context: Context, atom: Atom) -> Poly:
    """The atom, or what the oracle proves it equal to."""
    theorem = context.find_value(atom)
    if theorem is None or theorem.literal.signs != NIL or not context.is_valid(theorem, atom.free):
        return atom.value
    value = atom.value - theorem.literal.poly
    brings_witness = any(name in value.free and name not in atom.free for name in context.chosen)
    if brings_witness or not signs.is_well_formed(context, value):  # a term may be taken out of the context
        return atom.value
    context.rely_on(theorem.axioms)
    return value


def variable(context: Context, name: Name, args: tuple[Poly, ...] = ()) -> Poly:
    return value_of(context, Atom("var", args, name) if args else name.value.atoms[0])


def power(context: Context, poly: Poly, exponent: Rational, absolute: bool = False) -> Poly:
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
            result *= power(context, part.atom.args[0], -k, absolute)
            continue
        known, flip = signs.sign(context, part), False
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


def reciprocal(context: Context, poly: Poly) -> Poly:
    return power(context, poly, -1)


def magnitude(context: Context, poly: Poly) -> Poly:
    known = signs.sign(context, poly)
    return poly if not known & NEGATIVE else -poly if not known & POSITIVE else power(context, poly, 1, absolute=True)


def general_power(context: Context, base: Poly, exponent: Poly) -> Poly:
    """With 0⁰ = 1. A negative base counts as its absolute value, unless the exponent is an integer."""
    if exponent.is_constant:
        return power(context, base, exponent.offset)
    known = signs.sign(context, base)
    if known == NIL:
        return indicator(context, Literal(exponent, NIL))
    if known == POSITIVE:
        return exp(context, exponent * log(context, base))
    if known == NEGATIVE and signs.is_integer(context, exponent):
        odd = {Atom("alt", (Poly({m: 1}),)): w for m, w in exponent.terms.items() if m}
        return term(odd) * (-1 if exponent.offset % 2 else 1) * exp(context, exponent * log(context, base))
    if (
        signs.is_integer(context, exponent)
        and exponent.offset > -MAX_SHIFT
        and context.holds(Literal(exponent, POSITIVE))
    ):
        return base * general_power(context, base, exponent - 1)
    return Atom("power", (base, exponent)).value


def exp(context: Context, poly: Poly) -> Poly:
    atoms: dict[Atom, Rational] = {}
    powers = []
    for monomial, weight in poly.terms.items():
        inner = Poly({monomial: 1})
        if inner.atom and inner.atom.kind == "log" and signs.is_nonzero(context, inner.atom.args[0]):
            powers.append(power(context, inner.atom.args[0], weight, absolute=True))
        else:
            atoms[Atom("exp", (inner,))] = weight
    return multiply([term(atoms), *powers])


def log(context: Context, poly: Poly) -> Poly:
    """log |poly|."""
    scale, factors = factor(poly)
    if not scale:
        return ZERO
    if not all(signs.is_nonzero(context, part) for part, _ in factors):
        return Atom("log", (poly if oriented(poly)[0] > 0 else -poly,)).value
    logs = [Atom("log", (constant(prime),)).value * k for prime, k in _primes(max(scale, -scale))]
    for part, k in factors:
        atom = part.atom
        if atom and atom.kind == "exp":
            logs.append(atom.args[0] * k)
        elif atom and atom.kind in ("abs", "alt"):
            logs.append(log(context, atom.args[0]) * k if atom.kind == "abs" else ZERO)
        elif atom and atom.kind == "power" and signs.is_nonzero(context, atom.args[0]):
            logs.append(atom.args[1] * log(context, atom.args[0]) * k)
        elif atom and atom.kind == "prod" and signs.is_nonzero(context, atom.body):
            logs.append(BINDERS["sum"](context, None, atom.bound, log(context, atom.body)) * k)
        else:
            logs.append(Atom("log", (part if oriented(part)[0] > 0 else -part,)).value * k)
    return add(logs)


def indicator(context: Context, formula: Formula) -> Poly:
    match formula:
        case And(parts):
            return multiply(indicator(context, part) for part in parts)
        case Or(parts):
            return 1 - multiply(1 - indicator(context, part) for part in parts)
        case Implies(premise, conclusion):
            return 1 - indicator(context, premise) * (1 - indicator(context, conclusion))
        case Literal(poly, allowed):
            known = signs.sign(context, poly)
            if not known & ~allowed or not known & allowed:
                return ZERO if known & ~allowed else ONE
            unit = primitive(signs.without_signed_factors(context, poly))[1]
            if known & allowed == NIL:
                return Atom("zero", (oriented(unit)[1],)).value
            if known & ~allowed == NIL or allowed & NIL:
                return 1 - indicator(context, negate(formula))
            return _positive(context, unit if allowed & POSITIVE else -unit)
    if context.holds(formula):
        return ONE
    raise Unsupported("a condition inside a term must be made of comparisons of scalars")


def hold(context: Context, head: Name, poly: Poly) -> Poly:
    """Keep the value of a definition in one piece, so that algebra in such values stays small."""
    if head == SEALED:
        return Atom("held", (poly,), head).value
    if context.released is None or head in context.released or len(poly.terms) < 2:
        return poly
    scale, rest = primitive(poly) if head.source else oriented(poly)
    common = {atom: k for atom, k in content(rest).items() if atom.kind != "held"}
    return term(common) * scale * Atom("held", (divide(rest, common),), head).value


def function_name(source: Hashable) -> Name:
    """The constant that stands for a function, an operator or a definition. The source may declare a `sign`."""
    names = current().table
    if source not in names:
        names[source] = fresh(signs=DECLARED[getattr(source, "sign", None)], source=source)
    return names[source]


def apply(context: Context, function: Hashable, args: tuple[Poly, ...], orders: tuple[int, ...] = ()) -> Poly:
    """A function, or one of its partial derivatives. What is known of it comes from the oracle."""
    return value_of(context, Atom("fn", args, function_name(function), orders or (0,) * len(args)))


def _positive(context: Context, unit: Poly) -> Poly:
    """The indicator of unit > 0. Between integers it is written without a small constant."""
    if signs.is_integer(context, unit):
        if context.holds(Literal(unit - 1, NONPOSITIVE)):
            return indicator(context, Literal(unit - 1, NIL))
        if 0 < unit.offset <= MAX_SHIFT:
            return indicator(context, Literal(unit - 1, POSITIVE)) + indicator(context, Literal(unit - 1, NIL))
        if 0 < -unit.offset <= MAX_SHIFT and not context.holds(Literal(unit + 1, NONNEGATIVE)):
            return indicator(context, Literal(unit + 1, POSITIVE)) - indicator(context, Literal(unit, NIL))
    return Atom("pos", (unit,)).value


def _primes(value: Rational) -> list[tuple[int, int]]:
    """A factorisation; a part that is hard to factor stays whole."""
    sides = ((value.numerator, 1), (value.denominator, -1))
    return [(int(p), int(k) * side) for number, side in sides for p, k in fmpz(number).factor(trial_limit=1000)]


def _number_power(value: Rational, exponent: Rational) -> Poly:
    if exponent.denominator == 1:
        return constant(raised(value, int(exponent)))
    return term({Atom("base", (constant(prime),)): exact(k * exponent) for prime, k in _primes(value)})
