"""Canonical names for bound variables, so that renaming them changes nothing. No free name is captured."""

from __future__ import annotations

from collections.abc import Hashable

from . import algebra, rewrite
from .context import Context
from .terms import ZERO, Atom, Name, Poly, add, partition, standard
from .work import need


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


algebra.BINDERS.update(
    op=lambda context, like, names, body, *args: operator(context, like.head.source, args, names, body),
    integral=lambda context, _, names, body, *ends: integral(context, names[0], body, *ends),
)
