"""The signs that a polynomial can have. A sign that is left out is impossible; one that is left in may be too."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from ..kernel import bounds
from . import algebra
from .enclosure import enclose
from .factoring import factor, oriented, primitive
from .formulas import Literal, Whole
from .masks import (
    ANY,
    DECIDED,
    DECLARED,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    of_number,
    of_power,
    of_product,
    of_sum,
)
from .terms import ONE, Atom, Monomial, Poly, Rational, is_natural, multiply
from .work import spend

if TYPE_CHECKING:
    from ..kernel.facts import Facts

MAX_TERMS = 6


def sign(facts: Facts, poly: Poly) -> int:
    if poly.is_constant:
        return of_number(poly.offset)
    return facts.memory.recall(poly.contents, _sign, facts, poly, unknown=ANY, final=(NEGATIVE, NIL, POSITIVE))


def is_nonzero(facts: Facts, poly: Poly) -> bool:
    return not sign(facts, poly) & NIL


def is_integer(facts: Facts, poly: Poly) -> bool:
    def integral(atom: Atom) -> bool:
        if atom.kind in ("pos", "zero", "alt") or (atom.kind == "var" and atom.head.integer):
            return True
        if atom.kind in ("sum", "prod", "max", "abs", "held") and is_integer(facts, atom.parts[0]):
            return True
        return facts.memory.recall(("whole", atom), _is_said_whole, facts, atom.value, unknown=False, final=(True,))

    return all(
        weight.denominator == 1 and all(is_natural(e) and integral(atom) for atom, e in monomial)
        for monomial, weight in poly.terms.items()
    )


def within(facts: Facts, value: Poly, size: Poly) -> bool:
    """Whether the value is one of 0 … size - 1."""
    if value.atom and value.atom.kind == "var" and value.atom.head.size == size:
        return True
    return (
        is_integer(facts, value)
        and facts.holds(Literal(value, NONNEGATIVE))
        and sign(facts, size - value) in (0, POSITIVE)
    )


def intrinsic(facts: Facts, atom: Atom) -> int:
    """The signs of an atom, from what it is made of."""
    match atom.kind:
        case "var":
            return atom.head.signs
        case "fn" if not any(atom.orders):
            row = atom.head.source
            return sign(facts, atom.args[0]) if row.keeps_sign else DECLARED[row.sign]
        case "pi" | "exp":
            return POSITIVE
        case "pos" | "zero":
            return NONNEGATIVE
        case "alt":
            return NONZERO
        case "base" | "held" | "recip":
            return sign(facts, atom.args[0])
        case "abs":
            return of_power(sign(facts, atom.args[0]), 2)
        case "log":
            inner = sign(facts, atom.args[0])
            size = atom.args[0] if inner == POSITIVE else -atom.args[0]
            return sign(facts, size - 1) if inner in (NEGATIVE, POSITIVE) else ANY
        case "power":
            inner = sign(facts, atom.args[0])
            even = is_integer(facts, atom.args[1] * Fraction(1, 2))
            return (NONNEGATIVE if even or not inner & NEGATIVE else ANY) & (ANY if inner & NIL else NONZERO)
        case "sum" | "max":
            inner = sign(facts, atom.body)
            filled = all(sign(facts, name.extent) == POSITIVE for name in atom.bound)
            return of_sum(inner, inner) | (0 if filled else NIL)
        case "prod":
            inner = sign(facts, atom.body)
            return inner | POSITIVE
    return ANY


def equivalents(facts: Facts, poly: Poly) -> list[Poly]:
    """A simpler polynomial that has the same sign as this one at every point, if there is one."""
    other: Poly | None = without_signed_factors(facts, poly)
    if other in (poly, oriented(poly)[1], -oriented(poly)[1]):
        kinds = {atom.kind for atom in poly.atoms}
        if "log" in kinds and all(weights := [_weight(poly, atom) for atom in poly.atoms if atom.kind == "log"]):
            other = _exponentiated(facts, poly, primitive(weights[0])[1])
        else:
            other = _in_logarithms(facts, poly) if "exp" in kinds else _squared(facts, poly)
    return [] if other is None else [other]


def _exponentiated(facts: Facts, poly: Poly, weight: Poly) -> Poly | None:
    """Where it is linear in logarithms, up to one common weight, compare their exponentials."""
    if (side := sign(facts, weight)) not in (POSITIVE, NEGATIVE):
        return None
    scaled = poly * algebra.reciprocal(facts, weight) * (1 if side == POSITIVE else -1)
    logs = [(m, w) for m, w in scaled.terms.items() if any(atom.kind == "log" for atom, _ in m)]
    small = all(len(m) == 1 and w.denominator <= 4 and -4 <= w <= 4 for m, w in logs)
    return algebra.exp(facts, scaled) - 1 if small else None


def _in_logarithms(facts: Facts, poly: Poly) -> Poly | None:
    """Compare two positive terms by their logarithms."""
    if len(poly.terms) != 2:
        return None
    terms = {of_term(facts, m, w): Poly({m: w}) for m, w in poly.terms.items()}
    if terms.keys() != {NEGATIVE, POSITIVE}:
        return None
    return algebra.log(facts, terms[POSITIVE]) - algebra.log(facts, terms[NEGATIVE])


def _squared(facts: Facts, poly: Poly) -> Poly | None:
    """a - b as a² - b², where a and b lie on one side of 0, if that leaves fewer roots and absolute values."""

    def rooted(poly: Poly) -> Poly:
        return Poly({m: w for m, w in poly.terms.items() if any(a.kind == "abs" or e.denominator > 1 for a, e in m)})

    longest = 3 if any(atom.kind == "abs" for atom in poly.atoms) else MAX_TERMS
    if len(poly.terms) > longest or not (roots := rooted(poly)):
        return None
    for a in (Poly({m: w for m, w in poly.terms.items() if of_term(facts, m, w) & POSITIVE}), roots):
        side = sign(facts, a) | sign(facts, a - poly) if a and a != poly else ANY
        if side in (NONNEGATIVE, POSITIVE, NONPOSITIVE, NEGATIVE):
            squared = (a * a - (a - poly) ** 2) * (1 if side & POSITIVE else -1)
            if len(rooted(squared).terms) < len(roots.terms):
                return squared
    return None


def without_signed_factors(facts: Facts, poly: Poly) -> Poly:
    scale, factors = factor(poly)
    kept = [ONE * ((scale > 0) - (scale < 0))]
    for part, k in factors:
        signs = ANY if k == 1 and len(factors) == 1 else of_power(sign(facts, part), k)
        if signs in (POSITIVE, NEGATIVE):
            kept.append(ONE if signs == POSITIVE else -ONE)
        else:
            kept.append(part * part if k % 2 == 0 and sign(facts, part) & NEGATIVE else part)
    return multiply(kept)


def _is_said_whole(facts: Facts, poly: Poly) -> bool:
    return Whole(poly) in facts.about(Whole, poly)


def _weight(poly: Poly, atom: Atom) -> Poly:
    """The coefficient of the first power of an atom."""
    return Poly({tuple(f for f in m if f[0] != atom): w for m, w in poly.terms.items() if (atom, 1) in m})


def _sign(facts: Facts, poly: Poly) -> int:
    spend(10 + 2 * len(poly.terms))
    if not poly.free and (ends := enclose(poly)) and (ends[0] > 0 or ends[1] < 0):
        return of_number(ends[0])
    signs = intrinsic(facts, poly.atom) if poly.atom else _termwise(facts, poly)
    if signs not in DECIDED:
        signs = bounds.stated_signs(facts, poly, signs)
    if signs in DECIDED or len(poly.terms) == 1:
        return signs
    scale, factors = factor(poly)
    if len(factors) != 1 or factors[0][1] != 1:
        product = of_number(scale)
        for part, k in factors:
            product = of_product(product, of_power(sign(facts, part), k))
        signs &= product
    for other in equivalents(facts, poly) if signs not in DECIDED and len(poly.terms) <= MAX_TERMS else ():
        signs &= sign(facts, other)
    return signs


def _termwise(facts: Facts, poly: Poly) -> int:
    signs = NIL
    for monomial, weight in poly.terms.items():
        if (signs := of_sum(signs, of_term(facts, monomial, weight))) == ANY:
            break
    return signs


def of_term(facts: Facts, monomial: Monomial, weight: Rational) -> int:
    signs = of_number(weight)
    for atom, exponent in monomial:
        if (signs := of_product(signs, of_power(sign(facts, atom.value), exponent))) == ANY:
            break
    return signs
