"""Canonical names for bound variables, so that renaming them changes nothing. No free name is captured."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from . import algebra, rewrite
from .context import Context
from .terms import ZERO, Atom, Name, Poly, standard
from .work import need


class Operator(NamedTuple):
    """A limit, an integral or a series. It stands for its value or, where it is positive, for a statement about it."""

    name: str
    asks: str = "value"


INTEGRAL = Operator("integral")  # between its two arguments. It has a formal derivative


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


algebra.BINDERS["op"] = lambda context, like, names, body, *args: operator(context, like.head.source, args, names, body)
