"""Formal derivatives, and the tests for where they are true ones."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from ..notation.expr import Unsupported
from . import algebra, binders, matrices, rewrite, signs, sums, table
from .factoring import oriented
from .formulas import FALSE, All, Either, Every, Formula, Given, Literal, every, mentions, negate
from .masks import NEGATIVE, NIL, NONNEGATIVE, NONZERO, POSITIVE, of_number
from .terms import ONE, SWITCHES, ZERO, Atom, Name, Poly, add, descend, exposed, fresh, is_natural, multiply

if TYPE_CHECKING:
    from .facts import Facts

MAX_SWITCHES = 4


def derivative(facts: Facts, poly: Poly, name: Name, place: tuple[Poly, ...] = ()) -> Poly:
    """By name[place]. An indicator counts as constant, and |u| has the slope sign(u)."""
    done: dict[Atom, Poly] = {}

    def of_poly(poly: Poly) -> Poly:
        parts = []
        for monomial, weight in poly.terms.items() if name in poly.free else ():
            for position, (atom, exponent) in enumerate(monomial):
                if name not in atom.free:
                    continue
                if atom not in done:
                    done[atom] = of_atom(atom)
                others = Poly({monomial[:position] + monomial[position + 1 :]: weight * exponent})
                if atom.kind == "exp":
                    parts.append(Poly({monomial: weight * exponent}) * of_poly(atom.args[0]))
                elif done[atom]:
                    inner = atom.args[0] if atom.kind == "base" else atom.value
                    parts.append(others * algebra.power(facts, inner, exponent - 1) * done[atom])
        return add(parts)

    def of_atom(atom: Atom) -> Poly:
        if atom.bound:
            return of_binder(atom)
        slopes = [] if atom.kind in ("exp", "pos", "zero", "alt") else [of_poly(arg) for arg in atom.args]
        match atom.kind:
            case "var" if atom.head == name:
                return multiply(matrices.delta(facts, a, b) for a, b in zip(atom.args, place, strict=True))
            case "fn":
                return add(_partial(facts, atom, k) * slope for k, slope in enumerate(slopes) if slope)
            case "log":
                return slopes[0] * algebra.reciprocal(facts, atom.args[0])
            case "base" | "held":
                return slopes[0]
            case "recip":
                return -slopes[0] * atom.value**2
            case "abs":
                above, below = (algebra.indicator(facts, Literal(atom.args[0], side)) for side in (POSITIVE, NEGATIVE))
                return slopes[0] * (above - below)
            case "power":
                base, exponent = atom.args
                by_base = slopes[0] * exponent * algebra.general_power(facts, base, exponent - 1)
                return by_base + slopes[1] * atom.value * algebra.log(facts, base)
        return ZERO

    def of_binder(atom: Atom) -> Poly:
        if atom.kind == "max":
            raise Unsupported("the derivative of a minimum or maximum over an index")
        names, body = rewrite.opened(facts, atom)
        slope = of_poly(body)
        if atom.kind == "sum":
            return sums.total(facts, names, slope)
        if atom.kind == "prod":
            other = fresh(size=names[0].size)
            same = matrices.delta(facts, other.value, names[0].value)
            rest = same + (1 - same) * rewrite.substitute(facts, body, {names[0]: other})
            if signs.is_nonzero(facts, body):
                return atom.value * sums.total(facts, names, slope * algebra.reciprocal(facts, body))
            return sums.total(facts, names, slope * sums.product(facts, other, rest))
        if atom.kind == "integral":
            ends = (of_poly(end) * rewrite.substitute(facts, body, {names[0]: end}) for end in atom.args)
            return binders.integral(facts, names[0], slope, *atom.args) - next(ends) + next(ends)
        matrix, (left, right) = matrices.of(atom), (index.value for index in names)
        if atom.kind == "det":
            return atom.value * sums.total(facts, names, slope * matrices.inverse(facts, matrix, right, left))
        if atom.kind == "inv":
            first = matrices.inverse(facts, matrix, atom.args[0], left)
            return -sums.total(facts, names, first * slope * matrices.inverse(facts, matrix, right, atom.args[1]))
        row, column, exponent = atom.args
        before = fresh(size=exponent)
        first = matrices.power(facts, matrix, row, left, before.value)
        last = matrices.power(facts, matrix, right, column, exponent - 1 - before.value)
        return sums.total(facts, (*names, before), first * slope * last)

    return of_poly(poly)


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


def _partial(facts: Facts, atom: Atom, position: int) -> Poly:
    row = atom.head.source
    if row.slope is not None:
        return table.value(facts, row.slope, *atom.args)
    return algebra.apply(facts, row, atom.args, tuple(k + (at == position) for at, k in enumerate(atom.orders)))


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
