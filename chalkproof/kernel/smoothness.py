"""The tests for where a formal derivative is the true one."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from ..core import matrices, rewrite, signs, sums
from ..core.derivative import derivative
from ..core.factoring import oriented
from ..core.formulas import FALSE, All, Either, Every, Formula, Given, Literal, every, mentions, negate
from ..core.masks import NIL, NONNEGATIVE, NONZERO, POSITIVE, of_number
from ..core.terms import ONE, SWITCHES, Atom, Name, Poly, descend, exposed, is_natural
from . import table

if TYPE_CHECKING:
    from .facts import Facts

MAX_SWITCHES = 4


def is_smooth(facts: Facts, poly: Poly, name: Name, at: rewrite.Value | None = None) -> bool:
    """Whether it is smooth in the name, with the formal derivatives: wherever the facts hold, or at one value."""
    conditions = All(tuple(_conditions(facts, poly, name)))
    return facts.holds(conditions if at is None else rewrite.restate(facts, conditions, {name: at}))


def interior(formula: Formula, name: Name, place: tuple[Poly, ...]) -> Formula:
    """A condition under which the formula, if its terms are continuous, stays true as name[place, …] moves."""
    match formula:
        case _ if not mentions(formula, name):
            return formula
        case Literal(poly, allowed):
            strict = Literal(poly, allowed & NONZERO)
            return All((formula, Given(_reaches(poly, name, place), strict))) if place and allowed & NIL else strict
        case All(parts) | Either(parts):
            return type(formula)(tuple(interior(part, name, place) for part in parts))
        case Given(Literal() | All() | Either() as premise, conclusion):
            return Given(negate(interior(negate(premise), name, place)), interior(conclusion, name, place))
        case Given(premise, conclusion):
            steady = interior(conclusion, name, place)
            return steady if mentions(premise, name) else Given(premise, steady)
        case Every(names, body) if all(index.size is not None and name not in index.size.free for index in names):
            return Every(names, interior(body, name, place))
        case Every(names, body):  # a kink in the body says nothing until it is made strict
            return Every((name, *names), interior(body, name, place))
    return Every((name,), formula)


def heals(facts: Facts, poly: Poly, name: Name, place: tuple[Poly, ...]) -> Formula:
    """A condition under which the formal derivative is true in spite of kinks, as for max(0, u)².

    Near a point, the function always equals one of the smooth branches whose closed region holds the point. So it
    has a slope there if all those branches agree with it in value and in slope.
    """

    def kinked(names: sums.Names, body: Poly) -> list[sums.Names]:
        return [tuple(index for index in names if any(index in atom.free for atom in _switches(body, name)))]

    conditions = []
    for names, piece in sums.summands(facts, poly, kinked).items():
        slope = derivative(facts, piece, name, place)
        for region, branch in _branches(facts, piece, name, ()):
            if not is_smooth(facts, branch, name):
                return FALSE
            agree = Literal(branch - piece, NIL), Literal(derivative(facts, branch, name, place) - slope, NIL)
            conditions.append(every(names, Given(All(region), All(agree))))
    return All(tuple(conditions))


def _conditions(facts: Facts, poly: Poly, name: Name) -> Iterator[Formula]:
    atoms = [atom for atom in descend(poly) if name in atom.free]
    for part in (poly, *(part for atom in atoms for part in atom.parts)):
        for atom, exponent in (factor for monomial in part.terms for factor in monomial):
            if name in atom.free and not is_natural(exponent) and atom.kind != "exp":
                yield Literal(atom.args[0] if atom.kind == "base" else atom.value, NONZERO)
    for atom in atoms:
        if atom.kind in (*SWITCHES, "log", "recip"):
            yield Literal(atom.args[0], NONZERO)
        elif atom.kind in ("inv", "det"):
            yield Literal(matrices.determinant(facts, matrices.of(atom)), NONZERO)
        elif atom.kind == "fn" and atom.head.source.domain:
            yield interior(table.statement(facts, atom.head.source.domain, *atom.args), name, ())
        elif atom.kind == "integral":
            inside = All(tuple(_conditions(facts, atom.body, atom.bound[0])))
            yield from (rewrite.restate(facts, inside, {atom.bound[0]: end}) for end in atom.args if name in end.free)
        elif atom.kind == "power":
            polynomial = signs.is_integer(facts, atom.args[1]) and name not in atom.args[1].free
            yield Either((Literal(atom.args[0], POSITIVE), Literal(atom.args[1], NONNEGATIVE) if polynomial else FALSE))
        discrete = [
            *(atom.args if atom.kind in ("var", "inv", "matpow") else ()),
            *(n.size for n in atom.bound if n.size),
        ]
        if atom.kind in ("max", "alt") or any(name in part.free for part in discrete):
            yield FALSE


def _reaches(poly: Poly, name: Name, place: tuple[Poly, ...]) -> Formula:
    """A condition without which the polynomial does not mention name[place, …]."""
    bound = {index for atom in descend(poly) for index in atom.bound}
    uses = [zip(atom.args, place, strict=False) for atom in descend(poly) if atom.head == name]
    return Either(tuple(All(tuple(Literal(a - b, NIL) for a, b in use if a.free.isdisjoint(bound))) for use in uses))


def _switches(poly: Poly, name: Name) -> list[Atom]:
    return [atom for atom in exposed(poly) if atom.kind in SWITCHES and name in atom.free]


def _branches(
    facts: Facts, poly: Poly, name: Name, region: tuple[Formula, ...]
) -> Iterator[tuple[tuple[Formula, ...], Poly]]:
    switches = _switches(poly, name)
    inner = [atom.args[0] for atom in switches if is_smooth(facts, atom.args[0], name)]
    if not inner or len(region) == MAX_SWITCHES:
        yield region, poly
        return
    edge = oriented(inner[0])[1]
    for side in (-1, 0, 1):
        values: dict[Atom, Poly] = {}
        for atom in (atom for atom in switches if oriented(atom.args[0])[1] == edge):
            own = side * Fraction(oriented(atom.args[0])[0]).numerator
            by_kind = {"abs": atom.args[0] * ((own > 0) - (own < 0)), "pos": ONE * (own > 0), "zero": ONE * (own == 0)}
            values[atom] = by_kind[atom.kind]
        closure = Literal(edge, of_number(side) | NIL)
        yield from _branches(facts, rewrite.exchange(facts, poly, values), name, (*region, closure))
