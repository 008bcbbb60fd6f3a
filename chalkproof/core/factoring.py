"""Factoring over the rationals, with each atom as an indeterminate. It holds wherever the term is well formed."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from math import gcd, lcm, prod
from typing import Any

from flint import fmpz_mpoly_ctx

from .terms import ONE, Atom, Poly, Rational, add, exact, raised, term, whole
from .work import current, spend

Factors = list[tuple[Poly, Rational]]
MAX_DEGREE, MAX_TERMS = 24, 400  # beyond these, a polynomial is left whole


def primitive(poly: Poly) -> tuple[Rational, Poly]:
    """c > 0 and q with coprime integer coefficients, whose product is the polynomial."""
    weights = poly.terms.values()
    if len(integers := [weight for weight in weights if type(weight) is int]) == len(weights) and gcd(*integers) == 1:
        return 1, poly
    scale = exact(Fraction(gcd(*[w.numerator for w in weights]) or 1, lcm(*[w.denominator for w in weights])))
    return scale, Poly({m: exact(w / Fraction(scale)) for m, w in poly.terms.items()})


def oriented(poly: Poly) -> tuple[Rational, Poly]:
    """As `primitive`, but the same q for a polynomial and its negation."""
    if poly.oriented is None:
        scale, rest = primitive(poly)
        poly.oriented = (-scale, -rest) if rest and rest.terms[max(rest.terms)] < 0 else (scale, rest)
    return poly.oriented


def content(poly: Poly) -> dict[Atom, Rational]:
    """The least exponent of each atom over all terms."""
    rows = [dict(monomial) for monomial in poly.terms]
    spend(len(rows))
    seen = Counter(atom for row in rows for atom in row)
    least: dict[Atom, Rational] = {atom: 0 for atom, count in seen.items() if count < len(rows)}
    for row in rows:
        for atom, exponent in row.items():
            least[atom] = min(least.get(atom, exponent), exponent)
    return {atom: exponent for atom, exponent in least.items() if exponent}


def divide(poly: Poly, common: dict[Atom, Rational]) -> Poly:
    """Take out a part of the `content`."""
    quotients = []
    for monomial, weight in poly.terms.items():
        factors = dict(monomial)
        factors.update({atom: factors.get(atom, 0) - exponent for atom, exponent in common.items()})
        quotients.append(term(factors) * weight)
    return add(quotients)


def over_one_denominator(poly: Poly) -> tuple[dict[Atom, Rational], Poly]:
    """A monomial and a polynomial with no content, whose product is this one."""
    outside: dict[Atom, Rational] = {}
    while common := content(poly):
        poly = divide(poly, common)
        outside.update({atom: outside.get(atom, 0) + exponent for atom, exponent in common.items()})
    return outside, poly


def factor(poly: Poly) -> tuple[Rational, Factors]:
    """c and pairs (f, k) with poly = c Π f^k. A negative k means that f ≠ 0, and a fractional one that f ≥ 0."""
    known = current().table
    if ("factors", poly) not in known:
        known["factors", poly] = _factor(poly)
    return known["factors", poly]


def _factor(poly: Poly) -> tuple[Rational, Factors]:
    outside, rest = over_one_denominator(poly)
    if not rest:
        return 0, []
    factors = [(atom.args[0] if atom.kind == "base" else atom.value, k) for atom, k in outside.items() if k]
    scale, rest = oriented(rest)
    for part, k in _irreducible(rest) if rest != ONE else ():
        unit, part = oriented(part)
        scale *= raised(unit, k)
        factors += [] if part == ONE else [(part, k)]
    return scale, factors


def cancelled(poly: Poly) -> Poly:
    """Over one denominator, in lowest terms."""
    scale, factors = factor(poly)
    powers: dict[Poly, Rational] = {}
    for part, k in factors:
        if -part in powers and k.denominator == 1:
            part, scale = -part, scale * (-1 if k % 2 else 1)
        powers[part] = powers.get(part, 0) + k
    return term({whole(part): k for part, k in powers.items()}) * scale


def _unless_longer(parts: list[Any], k: int) -> list[tuple[Any, int]]:
    """1 + x⁵ stays whole: its sign shows, and that of its long factor does not."""
    together = prod(parts[1:], start=parts[0])
    return [(together, k)] if len(together) < max(map(len, parts)) else [(part, k) for part in parts]


def _irreducible(poly: Poly) -> list[tuple[Poly, int]]:
    uses = Counter(atom for monomial in poly.terms for atom, _ in monomial)
    powers = [factor for monomial in poly.terms for factor in monomial]
    roots = {atom: lcm(*[e.denominator for other, e in powers if other == atom]) for atom in poly.atoms[:MAX_DEGREE]}
    if len(poly.terms) > MAX_TERMS or len(uses) > MAX_DEGREE:
        return [(poly, 1)]
    if any((e * roots[atom] == 1 and uses[atom] == 1) or e * roots[atom] > MAX_DEGREE for atom, e in powers):
        return [(poly, 1)]
    spend(10 * len(poly.terms))
    atoms = sorted(poly.atoms)
    ring = fmpz_mpoly_ctx.get(("x", len(atoms)))
    rows = {tuple(int(dict(m).get(atom, 0) * roots[atom]) for atom in atoms): int(w) for m, w in poly.terms.items()}
    unit, parts = ring.from_dict(rows).factor()
    if any(atom.kind == "exp" for atom in atoms) or min(rows.values()) > 0:
        parts = [
            part
            for k in sorted({k for _, k in parts})
            for part in _unless_longer([f for f, own in parts if own == k], k)
        ]

    def back(degrees: tuple[int, ...]) -> Poly:
        return term({atom: exact(Fraction(int(d), roots[atom])) for atom, d in zip(atoms, degrees, strict=True)})

    return [(ONE * int(unit), 1), *((add(back(d) * int(w) for d, w in part.terms()), int(k)) for part, k in parts)]
