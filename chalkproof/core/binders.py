"""Canonical names for bound variables, so that renaming or swapping sums changes nothing.

Any order of a sum's indices is correct. A poor one only leaves two equal sums looking different.
"""

from __future__ import annotations

from collections.abc import Hashable

from . import algebra, rewrite
from .context import Context
from .terms import ZERO, Atom, Monomial, Name, Poly, Rational, add, partition, standard
from .work import need, spend

Colours = dict[Name, int]


def close(context: Context, names: tuple[Name, ...], body: Poly) -> tuple[tuple[Name, ...], Poly]:
    """Name the variables by their position and by the height of the binders below them."""
    sizes = [name.size and rewrite.refresh(context, name.size) for name in names]
    height, others = body.height, body.free.difference(names).union(*[size.free for size in sizes if size])
    need(others.isdisjoint(names) and context.fixed.isdisjoint(names))
    sorts = [(size, name.integer, name.signs) for name, size in zip(names, sizes, strict=True)]
    while True:
        bound = tuple(standard(f"@{height}.{position}", *sort) for position, sort in enumerate(sorts))
        if others.isdisjoint(bound):
            return bound, rewrite.substitute(context, body, {a: b for a, b in zip(names, bound, strict=True) if a != b})
        height += 1


def operator(
    context: Context, source: Hashable, args: tuple[Poly, ...], names: tuple[Name, ...] = (), body: Poly = ZERO
) -> Poly:
    """Of which the core knows only that it depends on the values of the arguments, and of the body at all the names."""
    bound, closed = close(context, names, body) if names else ((), None)
    return algebra.value_of(context, Atom("op", args, algebra.function_name(source), bound=bound, body=closed))


def integral(context: Context, name: Name, body: Poly, lower: Poly, upper: Poly) -> Poly:
    """Linear in a body whose every term is continuous."""
    if lower == upper:
        return ZERO
    if lower.key > upper.key:
        return -integral(context, name, body, upper, lower)
    bound, body = close(context, (name,), body)
    parts = []
    for monomial, weight in body.terms.items():
        outside, inside = partition(monomial, bound)
        parts.append(outside * weight * Atom("integral", (lower, upper), bound=bound, body=inside).value)
    return add(parts)


def ordered(context: Context, names: tuple[Name, ...], monomial: Monomial) -> tuple[Name, ...]:
    """The indices in an order that depends on how they are used, by colour refinement."""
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
            shades = sorted(refined.values())
            tied = min(shade for shade in shades if shades.count(shade) > 1)
            refined[next(name for name in names if refined[name] == tied)] += 1
        colours = refined
    return tuple(sorted(names, key=colours.__getitem__))


def _use(context: Context, factor: tuple[Atom, Rational], colours: Colours, name: Name) -> int:
    return hash((_shade(context, factor[0], {**colours, name: 1}, {}), 2 * factor[1]))


def _shade(context: Context, atom: Atom, colours: Colours, done: dict[Atom, int]) -> int:
    """A hash that sees the colours of the indices in place of their names. Doubling keeps hash(-1) from hash(-2)."""

    def of_poly(poly: Poly, colours: Colours, done: dict[Atom, int]) -> int:
        terms = []
        for monomial, weight in poly.terms.items():
            factors = sorted([hash((_shade(context, own, colours, done), 2 * k)) for own, k in monomial])
            # Most atoms choose between u and -u by name, so there the sign cannot be trusted.
            terms.append(hash((2 * weight if atom.kind in ("pos", "var") else abs(weight), *factors)))
        return hash(tuple(sorted(terms)))

    if atom.head in colours:
        return colours[atom.head]
    if atom.free.isdisjoint(colours):
        return _number(atom)
    if atom not in done:
        spend(1)
        parts = [_shade(context, a.atom, colours, done) if a.atom else of_poly(a, colours, done) for a in atom.args]
        if atom.head in context.symmetric or (atom.bound and atom.orders == (1,)):
            parts.sort()
        if atom.bound and atom.body.free.difference(atom.bound).isdisjoint(colours):
            parts.append(_number(atom.body.key))
        elif atom.bound:
            parts.append(of_poly(atom.body, {**colours, **dict.fromkeys(atom.bound, 2)}, {}))
        done[atom] = hash((_number(atom.kind.encode()), _number(atom.head), *parts))
    return done[atom]


def _number(key: bytes) -> int:
    return int.from_bytes(key[:7])


algebra.BINDERS.update(
    op=lambda context, like, names, body, *args: operator(context, like.head.source, args, names, body),
    integral=lambda context, _, names, body, *ends: integral(context, names[0], body, *ends),
)
