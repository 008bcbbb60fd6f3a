"""What is evident in a scope, from the structure of a term and from the oracle's theorems.

A sign that is left out is impossible; one that is left in may be too. Each "yes" holds wherever the hypotheses do and
the indices in the question are in range. Each "no" means only "not evidently".
"""

from __future__ import annotations

from fractions import Fraction

from .factoring import factor, oriented
from .formulas import And, ForAll, Formula, Implies, IsInteger, Literal, Or, free_names, negate
from .masks import (
    ANY,
    DECIDED,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    flipped,
    of_number,
    of_power,
    of_product,
    of_sum,
)
from .terms import ONE, Atom, Monomial, Poly, Rational, closure, is_natural, multiply
from .theorem import Scope
from .work import spend


def holds(scope: Scope, formula: Formula) -> bool:
    match formula:
        case _ if scope.absurd:
            return True
        case Literal(poly, allowed):
            return allowed == ANY or not sign(scope, poly) & ~allowed
        case IsInteger(poly):
            return is_integer(scope, poly)
        case And(parts):
            return all(holds(scope, part) for part in parts)
        case Or(parts) if any(holds(scope, part) for part in _merged(parts)):
            return True
        case Implies(premise, conclusion):
            return holds(scope, conclusion) or (isinstance(premise, Literal) and holds(scope, negate(premise)))
        case ForAll(names, body) if holds(scope, body) and scope.fixed.isdisjoint(names):
            return closure(free_names(formula)).isdisjoint(names)
    return _is_proved(scope, formula)


def sign(scope: Scope, poly: Poly) -> int:
    if poly.is_constant:
        return of_number(poly.offset)
    return scope.cache.recall(poly.contents, _sign, scope, poly, unknown=ANY, final=(NEGATIVE, NIL, POSITIVE))


def is_nonzero(scope: Scope, poly: Poly) -> bool:
    return not sign(scope, poly) & NIL


def is_integer(scope: Scope, poly: Poly) -> bool:
    def integral(atom: Atom) -> bool:
        if atom.kind in ("pos", "zero", "alt") or (atom.kind == "var" and atom.head.integer):
            return True
        if atom.kind in ("sum", "prod", "max", "abs", "held") and is_integer(scope, atom.parts[0]):
            return True
        return scope.cache.recall(atom, _is_proved, scope, IsInteger(atom.value), unknown=False, final=(True,))

    return all(
        weight.denominator == 1 and all(is_natural(e) and integral(atom) for atom, e in monomial)
        for monomial, weight in poly.terms.items()
    )


def within(scope: Scope, value: Poly, size: Poly) -> bool:
    """Whether the value is one of 0 … size - 1."""
    if value.atom and value.atom.kind == "var" and value.atom.head.size == size:
        return True
    natural = is_integer(scope, value) and holds(scope, Literal(value, NONNEGATIVE))
    return natural and not sign(scope, size - value) & ~POSITIVE


def is_well_formed(scope: Scope, poly: Poly) -> bool:
    """Whether every exponent in it is allowed here, so that it may be multiplied."""
    return all(not sign(scope, base) & excluded for base, excluded in poly.restrictions)


def termwise(scope: Scope, poly: Poly) -> int:
    """Its signs from those of its parts."""
    if poly.atom:
        return _of_atom(scope, poly.atom)
    signs = NIL
    for monomial, weight in poly.terms.items():
        if (signs := of_sum(signs, of_term(scope, monomial, weight))) == ANY:
            break
    return signs


def of_term(scope: Scope, monomial: Monomial, weight: Rational) -> int:
    signs = of_number(weight)
    for atom, exponent in monomial:
        if (signs := of_product(signs, of_power(sign(scope, atom.value), exponent))) == ANY:
            break
    return signs


def said_of(literal: Literal, poly: Poly) -> int:
    """The signs that the literal leaves to a polynomial, which are all unless it is about a multiple of it."""
    if literal.poly == poly:
        return literal.signs
    if literal.poly.terms.keys() != poly.terms.keys() or oriented(literal.poly)[1] != oriented(poly)[1]:
        return ANY
    return literal.signs if oriented(literal.poly)[0] * oriented(poly)[0] > 0 else flipped(literal.signs)


def without_signed_factors(scope: Scope, poly: Poly) -> Poly:
    """A polynomial with the same sign at every point."""
    scale, factors = factor(poly)
    kept = [ONE * ((scale > 0) - (scale < 0))]
    for part, k in factors:
        signs = ANY if k == 1 and len(factors) == 1 else of_power(sign(scope, part), k)
        if signs in (POSITIVE, NEGATIVE):
            kept.append(ONE if signs == POSITIVE else -ONE)
        else:
            kept.append(part * part if k % 2 == 0 and sign(scope, part) & NEGATIVE else part)
    return multiply(kept)


def _sign(scope: Scope, poly: Poly) -> int:
    spend(10 + 2 * len(poly.terms))
    signs = termwise(scope, poly)
    for theorem in () if signs in DECIDED else scope.find_signs(poly, signs):
        if scope.is_valid(theorem, poly.free):
            scope.rely_on(theorem.axioms)
            signs &= said_of(theorem.literal, poly)
    return signs


def _is_proved(scope: Scope, formula: Formula) -> bool:
    if (theorem := scope.find_proof(formula)) is None or not scope.proves(theorem, formula):
        return False
    scope.rely_on(theorem.axioms)
    return True


def _of_atom(scope: Scope, atom: Atom) -> int:
    match atom.kind:
        case "var" | "fn" if not any(atom.orders):
            return atom.head.signs
        case "pi" | "exp":
            return POSITIVE
        case "pos" | "zero":
            return NONNEGATIVE
        case "alt":
            return NONZERO
        case "base" | "held" | "recip":
            return sign(scope, atom.args[0])
        case "abs":
            return of_power(sign(scope, atom.args[0]), 2)
        case "log":
            inner = sign(scope, atom.args[0])
            size = atom.args[0] if inner == POSITIVE else -atom.args[0]
            return sign(scope, size - 1) if inner in (NEGATIVE, POSITIVE) else ANY
        case "power":
            inner = sign(scope, atom.args[0])
            even = is_integer(scope, atom.args[1] * Fraction(1, 2))
            return (NONNEGATIVE if even or not inner & NEGATIVE else ANY) & (ANY if inner & NIL else NONZERO)
        case "sum" | "max":
            inner = sign(scope, atom.body)
            nonempty = all(sign(scope, name.extent) == POSITIVE for name in atom.bound)
            return of_sum(inner, inner) | (0 if nonempty else NIL)
        case "prod":
            return sign(scope, atom.body) | POSITIVE
    return ANY


def _merged(parts: tuple[Formula, ...]) -> list[Formula]:
    """Alternatives, with those about one polynomial made into one."""
    allowed: dict[Poly, int] = {}
    for part in parts:
        if isinstance(part, Literal):
            allowed[part.poly] = allowed.get(part.poly, 0) | part.signs
    return [*(Literal(*pair) for pair in allowed.items()), *(part for part in parts if not isinstance(part, Literal))]
