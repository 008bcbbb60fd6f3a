"""Simpler polynomials with the same sign: without signed factors, exponentiated, in logarithms, or squared."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ..core import algebra, arithmetic
from ..core.context import Context
from ..core.factoring import oriented, primitive
from ..core.masks import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from ..core.signs import of_term, sign, without_signed_factors
from ..core.terms import ZERO, Atom, Poly
from ..core.theorem import Theorem
from ..core.work import Refused

MAX_TERMS = 6


def equivalents(facts: Context, poly: Poly) -> list[tuple[Poly, Theorem]]:
    """At most one, with the theorem that its sign is the polynomial's at every point."""
    with suppress(Refused):
        kinds, same = {atom.kind for atom in poly.atoms}, None
        if without_signed_factors(facts, poly) not in (poly, oriented(poly)[1], -oriented(poly)[1]):
            same = arithmetic.cancel(facts, poly)
        elif "log" in kinds and all(weights := [_weight(poly, atom) for atom in poly.atoms if atom.kind == "log"]):
            same = _exponentiated(facts, poly, primitive(weights[0])[1])
        else:
            same = _in_logarithms(facts, poly) if "exp" in kinds else _squared(facts, poly)
        if same is not None:
            return [(_other(same), same)]
    return []


def _other(same: Any) -> Poly:
    return same.conclusion.parts[0].parts[1].poly


def _exponentiated(facts: Context, poly: Poly, weight: Poly) -> Theorem | None:
    """Where it is linear in logarithms, up to one common weight, compare their exponentials."""
    if (side := sign(facts, weight)) not in (POSITIVE, NEGATIVE):
        return None
    scale = algebra.reciprocal(facts, weight) * (1 if side == POSITIVE else -1)
    logs = [(m, w) for m, w in (poly * scale).terms.items() if any(atom.kind == "log" for atom, _ in m)]
    small = all(len(m) == 1 and w.denominator <= 4 and -4 <= w <= 4 for m, w in logs)
    return arithmetic.monotone(facts, "exp", poly, ZERO, scale) if small else None


def _in_logarithms(facts: Context, poly: Poly) -> Theorem | None:
    """Compare two positive terms by their logarithms."""
    if len(poly.terms) != 2:
        return None
    terms = {of_term(facts, m, w): Poly({m: w}) for m, w in poly.terms.items()}
    if terms.keys() != {NEGATIVE, POSITIVE}:
        return None
    return arithmetic.monotone(facts, "log", terms[POSITIVE], -terms[NEGATIVE])


def _squared(facts: Context, poly: Poly) -> Theorem | None:
    """a - b as a² - b², where a and b lie on one side of 0, if that leaves fewer roots and absolute values."""

    def rooted(poly: Poly) -> Poly:
        return Poly({m: w for m, w in poly.terms.items() if any(a.kind == "abs" or e.denominator > 1 for a, e in m)})

    longest = 3 if any(atom.kind == "abs" for atom in poly.atoms) else MAX_TERMS
    if len(poly.terms) > longest or not (roots := rooted(poly)):
        return None
    for a in (Poly({m: w for m, w in poly.terms.items() if of_term(facts, m, w) & POSITIVE}), roots):
        side = sign(facts, a) | sign(facts, a - poly) if a and a != poly else ANY
        if side in (NONNEGATIVE, POSITIVE, NONPOSITIVE, NEGATIVE):
            same = arithmetic.monotone(facts, "square", *((a, a - poly) if side & POSITIVE else (poly - a, -a)))
            if len(rooted(_other(same)).terms) < len(roots.terms):
                return same
    return None


def _weight(poly: Poly, atom: Atom) -> Poly:
    """The coefficient of the first power of an atom."""
    return Poly({tuple(f for f in m if f[0] != atom): w for m, w in poly.terms.items() if (atom, 1) in m})
