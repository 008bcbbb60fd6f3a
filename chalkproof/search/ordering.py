"""An order for the indices of a sum that depends only on how they are used, so that equal sums look alike."""

from __future__ import annotations

from ..core import rewrite
from ..core.context import Context
from ..core.terms import Atom, Monomial, Name, Poly, Rational
from ..core.work import spend

Colours = dict[Name, int]


def ordered(context: Context, names: tuple[Name, ...], monomial: Monomial) -> tuple[Name, ...]:
    """By colour refinement."""
    colours = {name: _number(rewrite.refresh(context, name.extent).key) for name in names}
    while len(set(colours.values())) < len(names):
        spend(4 * len(monomial))
        refined = {
            name: hash(
                (colour, *sorted(_use(context, factor, colours, name) for factor in monomial if name in factor[0].free))
            )
            for name, colour in colours.items()
        }
        if len(set(refined.values())) == len(set(colours.values())):
            values = sorted(refined.values())
            tied = min(value for value in values if values.count(value) > 1)
            refined[next(name for name in names if refined[name] == tied)] += 1
        colours = refined
    return tuple(sorted(names, key=colours.__getitem__))


def _use(context: Context, factor: tuple[Atom, Rational], colours: Colours, name: Name) -> int:
    return hash((_colour(context, factor[0], {**colours, name: 1}, {}), 2 * factor[1]))


def _colour(context: Context, atom: Atom, colours: Colours, done: dict[Atom, int]) -> int:
    """A hash that sees the colours of the indices in place of their names. Doubling keeps hash(-1) from hash(-2)."""

    def of_poly(poly: Poly, colours: Colours, done: dict[Atom, int]) -> int:
        terms = []
        for monomial, weight in poly.terms.items():
            factors = sorted([hash((_colour(context, own, colours, done), 2 * k)) for own, k in monomial])
            # Most atoms choose between u and -u by name, so there the sign cannot be trusted.
            terms.append(hash((2 * weight if atom.kind in ("pos", "var") else abs(weight), *factors)))
        return hash(tuple(sorted(terms)))

    if atom.head in colours:
        return colours[atom.head]
    if atom.free.isdisjoint(colours):
        return _number(atom)
    if atom not in done:
        spend(1)
        parts = [_colour(context, a.atom, colours, done) if a.atom else of_poly(a, colours, done) for a in atom.args]
        if atom.head in context.symmetric or (atom.bound and atom.orders == (1,)):
            parts[-2:] = sorted(parts[-2:])
        if atom.bound and atom.body.free.difference(atom.bound).isdisjoint(colours):
            parts.append(_number(atom.body.key))
        elif atom.bound:
            parts.append(of_poly(atom.body, {**colours, **dict.fromkeys(atom.bound, 2)}, {}))
        done[atom] = hash((_number(atom.kind.encode()), _number(atom.head), *parts))
    return done[atom]


def _number(key: bytes) -> int:
    return int.from_bytes(key[:7])
