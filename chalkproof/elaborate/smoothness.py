"""The tests for where a formal derivative is the true one."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..core import matrices, rewrite, signs, sums
from ..core.binders import INTEGRAL
from ..core.context import Context
from ..core.derivative import derivative
from ..core.factoring import oriented
from ..core.formulas import FALSE, TRUE, And, ForAll, Formula, Implies, Literal, Or, conjuncts, every, mentions, negate
from ..core.masks import NIL, NONNEGATIVE, NONZERO, POSITIVE, of_number
from ..core.terms import ONE, SWITCHES, Atom, Name, Poly, descend, exposed, is_natural
from ..notation.tree import Symbol

MAX_SWITCHES = 4
X = Symbol("x")


def is_smooth(facts: Context, poly: Poly, name: Name, at: rewrite.Value | None = None) -> bool:
    """Whether it is evidently smooth in the name: wherever the facts hold, or at one value."""
    condition = smooth(facts, poly, name, evident=at is None)
    return facts.holds(condition if at is None else rewrite.restate(facts, condition, {name: at}))


def smooth(facts: Context, poly: Poly, name: Name, place: tuple[Poly, ...] = (), evident: bool = True) -> Formula:
    """A condition under which it is smooth in name[place, …], with the formal derivatives.

    With `evident`, the facts hold at the point, and what they evidently imply is left out.
    """
    done: dict[Atom, Formula] = {}

    def joined(parts: Iterator[Formula]) -> Formula:
        return And(tuple(dict.fromkeys(own for part in parts for own in conjuncts(part))))

    def unless_constant(poly: Poly, condition: Formula) -> Formula:
        if evident and facts.holds(condition):
            return TRUE
        return Implies(_reaches(poly, name, place), condition) if place else condition

    def of_poly(poly: Poly) -> Iterator[Formula]:
        for atom, exponent in dict.fromkeys(f for monomial in poly.terms for f in monomial if name in f[0].free):
            if atom not in done:
                done[atom] = joined(of_atom(atom))
            yield done[atom]
            if not is_natural(exponent) and atom.kind != "exp":
                yield unless_constant(atom.value, Literal(atom.args[0] if atom.kind == "base" else atom.value, NONZERO))

    def of_atom(atom: Atom) -> Iterator[Formula]:
        subscripts = atom.args if atom.kind in ("var", "inv", "matpow") else ()
        sizes = (index.size for index in atom.bound if index.size)
        if atom.kind in ("max", "alt") or any(name in part.free for part in (*subscripts, *sizes)):
            yield FALSE
        yield from (part for arg in atom.args for part in of_poly(arg))
        if atom.kind == "op":
            yield of_integral(atom) if atom.head.source == INTEGRAL else FALSE
        elif atom.bound:
            yield every(atom.bound, joined(of_poly(atom.body)))
        if atom.kind in (*SWITCHES, "log", "recip"):
            yield unless_constant(atom.value, Literal(atom.args[0], NONZERO))
        elif atom.kind in ("inv", "det"):
            yield unless_constant(atom.value, Literal(matrices.determinant(facts, matrices.of(atom)), NONZERO))
        elif atom.kind == "fn" and (domain := atom.head.source.domain):
            half_line = len(atom.args) == 1 and domain(X) == (X > 0)
            yield unless_constant(atom.value, Literal(atom.args[0], POSITIVE) if half_line else FALSE)
        elif atom.kind == "power":
            base, exponent = atom.args
            counts = signs.is_integer(facts, exponent) and name not in exponent.free
            polynomial = Literal(exponent, NONNEGATIVE) if counts else FALSE
            yield unless_constant(atom.value, Or((Literal(base, POSITIVE), polynomial)))

    def of_integral(atom: Atom) -> Formula:
        """Leibniz's rule needs the body to be smooth in both variables, on the closed range."""
        (own,), body = rewrite.opened(facts, atom)
        both = joined(iter((*of_poly(body), smooth(facts, body, own, evident=evident))))
        gaps = [own.value - atom.args[0], atom.args[1] - own.value]
        ranges = (And(tuple(Literal(gap * way, NONNEGATIVE) for gap in gaps)) for way in (1, -1))
        return TRUE if both == TRUE else And(tuple(ForAll((own,), Implies(guard, both)) for guard in ranges))

    return joined(of_poly(poly))


def holds_nearby(facts: Context, formula: Formula, name: Name, place: tuple[Poly, ...]) -> Formula:
    """A condition under which the formula holds, and stays true as name[place, …] moves a little."""

    def of(formula: Formula) -> Formula:
        match formula:
            case _ if not mentions(formula, name):
                return formula
            case Literal(poly, allowed):
                strict: Formula = Literal(poly, allowed & NONZERO)
                if place and allowed & NIL:
                    strict = And((formula, Implies(_reaches(poly, name, place), strict)))
                return And((smooth(facts, poly, name, place), strict))
            case And(parts) | Or(parts):
                return type(formula)(tuple(map(of, parts)))
            case Implies(premise, conclusion) if not mentions(premise, name):
                return Implies(premise, of(conclusion))
            case Implies(Literal() | And() | Or() as premise, conclusion):
                return Implies(negate(of(negate(premise))), of(conclusion))
            case Implies(_, conclusion):
                return of(conclusion)
            case ForAll(names, body) if all(index.size is not None and name not in index.size.free for index in names):
                return ForAll(names, of(body))
        return ForAll((name,), formula)

    return of(formula)


def branches_agree(facts: Context, poly: Poly, name: Name, place: tuple[Poly, ...]) -> Formula | None:
    """A condition under which the formal derivative is true across kinks, as for max(0, u)². None with no kink.

    Near a point, the function always equals one of the branches whose closed region holds the point. So it has a
    slope there if all those branches are smooth there, and agree with it in value and in slope.
    """

    def kinked(names: sums.Names, body: Poly) -> list[sums.Names]:
        return [tuple(index for index in names if any(index in atom.free for atom in _switches(body, name)))]

    if not any(atom.kind in SWITCHES and name in atom.free for atom in descend(poly)):
        return None
    conditions = []
    for names, piece in sums.summands(facts, poly, kinked).items():
        slope = derivative(facts, piece, name, place)
        for region, branch in _branches(facts, piece, name, ()):
            agree = Literal(branch - piece, NIL), Literal(derivative(facts, branch, name, place) - slope, NIL)
            conditions.append(every(names, Implies(And(region), And((smooth(facts, branch, name), *agree)))))
    return And(tuple(conditions))


def _reaches(poly: Poly, name: Name, place: tuple[Poly, ...]) -> Formula:
    """A condition without which the polynomial does not mention name[place, …]."""
    bound = {index for atom in descend(poly) for index in atom.bound}
    uses = [zip(atom.args, place, strict=False) for atom in descend(poly) if atom.head == name]
    return Or(tuple(And(tuple(Literal(a - b, NIL) for a, b in use if a.free.isdisjoint(bound))) for use in uses))


def _switches(poly: Poly, name: Name) -> list[Atom]:
    return [atom for atom in exposed(poly) if atom.kind in SWITCHES and name in atom.free]


def _branches(
    facts: Context, poly: Poly, name: Name, region: tuple[Formula, ...]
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
