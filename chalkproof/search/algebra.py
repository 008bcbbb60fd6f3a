"""Restating one literal: its direction, its numerator, its factors, its squares and the insides of its atoms."""

from __future__ import annotations

from itertools import combinations, islice, product

from ..core import rewrite, signs
from ..core.factoring import factor, over_one_denominator
from ..core.formulas import Formula, Literal, polys
from ..core.masks import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, flipped
from ..core.terms import Atom, Poly, add, descend
from . import functions, rules
from .equivalents import equivalents
from .facts import Facts
from .moves import Moves, ground_atoms
from .relations import Span


def by_identities(facts: Facts, goal: Literal) -> Moves:
    if functions.unnoted(facts, goal):
        yield (rules.identities,)


def by_direction(facts: Facts, goal: Literal) -> Moves:
    """Make every inequality a lower bound."""
    if goal.signs in (NEGATIVE, NONPOSITIVE):
        yield rules.restated, Literal(-goal.poly, flipped(goal.signs))


def by_releasing(facts: Facts, goal: Formula) -> Moves:
    """Multiply out the outermost definitions; all at once if no fact says more of them than their signs."""
    if not facts.spelled_out and any(atom.kind == "fn" and atom.head.source.meaning for atom in descend(*polys(goal))):
        yield rules.release, None
    if facts.released is None:
        return
    stated = [poly for clause in facts.clauses for poly in polys(clause.fact) if len(poly.terms) > 1]
    equations = (own.fact.poly for own in facts.clauses if isinstance(own.fact, Literal) and own.fact.signs == NIL)
    stated += [poly for poly in equations if any(atom.kind == "sum" for atom in poly.atoms)]
    own, others = ([atom for atom in descend(*group) if atom.kind == "held"] for group in (polys(goal), stated))
    held = [atom for atom in (*own, *others) if atom.head not in facts.released]
    outermost = {atom.head for atom in held} - {atom.head for atom in descend(*(atom.args[0] for atom in held))}
    if held:
        yield rules.release, facts.released | outermost if outermost and others else None


def by_sign(facts: Facts, goal: Literal) -> Moves:
    """Not zero, because positive or negative."""
    for side in (goal.poly, -goal.poly):
        yield rules.restated, Literal(side, POSITIVE)


def by_numerator(facts: Facts, goal: Literal) -> Moves:
    if any(k < 0 for k in over_one_denominator(goal.poly)[0].values()):
        yield (rules.numerator,)


def by_equivalent(facts: Facts, goal: Literal) -> Moves:
    for other, same in equivalents(facts, goal.poly):
        yield rules.restated, Literal(other, goal.signs), same


def by_factors(facts: Facts, goal: Literal) -> Moves:
    scale, factors = factor(goal.poly)
    if len(factors) == 1 and factors[0][1] == 1:
        return
    if goal.signs in (NIL, NONZERO):
        parts = [Literal(part, goal.signs) for part, k in factors if k > 0 and not signs.is_nonzero(facts, part)]
        yield from [(rules.lemma, *parts)] if goal.signs == NONZERO else [(rules.lemma, part) for part in parts[::-1]]
        return
    options = []
    for part, k in factors:
        own = signs.sign(facts, part)
        sides = [NONZERO] if k % 2 == 0 else [POSITIVE, NEGATIVE] if own & NONZERO == NONZERO else [own & NONZERO]
        options.append([Literal(part, side | goal.signs & NIL) for side in sides])
    for choice in islice(product(*options), 8):
        flips = sum(literal.signs & NONZERO == NEGATIVE for literal in choice)
        if (flips % 2 == 1) == (scale < 0):
            yield rules.lemma, *choice


def by_squaring(facts: Facts, goal: Literal) -> Moves:
    above, below = (Poly({m: w for m, w in goal.poly.terms.items() if w * side > 0}) for side in (1, -1))
    if (
        len(above.terms) == len(below.terms) == 1
        and any(a.kind == "sum" and k == 1 for a, k in below.monomial)
        and goal.signs != NIL
        and facts.holds(Literal(above, NONNEGATIVE))
    ):
        yield rules.squares, above
        return
    rooted = {m: w for m, w in goal.poly.terms.items() if any(k.denominator == 2 and a.kind != "exp" for a, k in m)}
    for larger in dict.fromkeys(
        [
            add(Poly({m: w}) for m, w in rooted.items() if w > 0),
            goal.poly - Poly({m: w for m, w in rooted.items() if w < 0}),
        ]
    ):
        if rooted and larger and larger != goal.poly:
            yield rules.squares, larger


def by_congruence(facts: Facts, goal: Literal) -> Moves:
    """Simplify inside an atom, or show that two atoms have equal insides."""
    atoms = ground_atoms(goal.poly, "log", "fn", "base", "abs", "exp", "det", "inv", "prod", "max", "power", "pos")
    for atom in atoms:
        parts = tuple(Span(facts).simplify(part)[0] for part in atom.parts)
        if parts != atom.parts and _length(parts) <= _length(atom.parts):
            yield rules.congruence, atom, parts
            return
    candidates = [atom for atom in atoms if atom.free and atom.kind != "exp" and goal.signs == NIL]
    for a, b in [(a, b) for a, b in combinations(candidates, 2) if _outline(a) == _outline(b)][:6]:
        renaming = dict(zip(b.bound, a.bound, strict=True))
        yield rules.congruence, a, tuple(rewrite.substitute(facts, part, renaming) for part in b.parts)


def _length(parts: tuple[Poly, ...]) -> int:
    return sum(len(part.terms) for part in parts)


def _outline(atom: Atom) -> tuple[object, ...]:
    return atom.kind, atom.head, atom.orders, [name.size for name in atom.bound]
