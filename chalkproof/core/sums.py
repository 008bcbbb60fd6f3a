"""The normal form of sums, products and maxima over indices. Each connected sum of one monomial is one atom.

What it builds has the named value for all sizes, those of empty ranges included.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations
from math import ceil, comb

from . import algebra, binders, rewrite, signs
from .context import Context
from .factoring import content, divide, factor, primitive
from .formulas import And, Literal
from .masks import NEGATIVE, NONNEGATIVE, POSITIVE
from .terms import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Name,
    Poly,
    add,
    coefficient,
    constant,
    descend,
    fresh,
    is_natural,
    multiply,
    partition,
    solve,
    term,
)
from .work import current, need, spend

Names = tuple[Name, ...]
MAX_WRITTEN_OUT = 12


def total(context: Context, names: Names, body: Poly) -> Poly:
    """The sum over indices whose sizes do not depend on one another."""
    if not names:
        return body
    need(context.fixed.isdisjoint(names) and all(name.extent.free.isdisjoint(names) for name in names))
    parts = []
    for monomial, weight in body.terms.items():
        outside, inside = partition(monomial, names)
        parts.append(outside * context.cache.recall((names, inside.monomial), _total, context, names, inside) * weight)
    return add(parts)


def _total_again(context: Context, atom: Atom | None, names: Names, body: Poly) -> Poly:
    """As `total`, but quick where a sum that is already in order has not changed."""
    unchanged = atom and names == atom.bound and body == atom.body and (atom, context.symmetric) in current().table
    if atom and unchanged and not context.cuts and all(own.kind not in ("pos", "zero") for own in body.atoms):
        nonempty = all(signs.sign(context, name.extent) & POSITIVE for name in names)
        return algebra.value_of(context, atom) if nonempty else ZERO
    return total(context, names, body)


def product(context: Context, name: Name, body: Poly) -> Poly:
    if (values := _written_out(context, name, body)) is not None:
        return multiply(values)
    if pieces := _cut(context, name, (name,), body):
        return multiply(product(context, *piece) for piece in pieces)
    scale, factors = factor(body)
    parts = [algebra.general_power(context, constant(scale), count(context, name))]
    for part, k in factors:
        if signs.sign(context, part) == NEGATIVE and k.denominator == 1:
            part = -part
            parts.append(algebra.general_power(context, constant(-1), count(context, name) * k))
        if signs.sign(context, part) == POSITIVE:
            value = algebra.exp(context, total(context, (name,), algebra.log(context, part)))
        elif name in part.free:
            bound, closed = binders.close(context, (name,), part)
            value = Atom("prod", bound=bound, body=closed).value
        else:
            value = algebra.general_power(context, part, count(context, name))
        parts.append(algebra.power(context, value, k))
    return multiply(parts)


def greatest(context: Context, name: Name, body: Poly) -> Poly:
    """The maximum, which is taken as 0 over an empty range."""
    if name not in body.free:
        return body * algebra.indicator(context, Literal(rewrite.refresh(context, name.extent), POSITIVE))
    common = {
        a: k for a, k in content(body).items() if name not in a.free and not signs.sign(context, a.value) & NEGATIVE
    }
    scale, rest = primitive(divide(body, common))
    bound, closed = binders.close(context, (name,), rest)
    return term(common) * scale * Atom("max", bound=bound, body=closed).value


def count(context: Context, name: Name) -> Poly:
    size = rewrite.refresh(context, name.extent)
    if not signs.is_integer(context, size):
        return Atom("sum", bound=binders.close(context, (name,), ONE)[0], body=ONE).value
    if context.holds(Literal(size, NONNEGATIVE)):
        return size
    return size * algebra.indicator(context, Literal(size, POSITIVE))


def flattened(context: Context, monomial: Monomial, names: Names | None = None) -> tuple[Names, Poly]:
    """Open the sums among the factors: all of them, or those that mention the names."""
    indices: list[Name] = []
    parts = []
    for atom, exponent in monomial:
        nested = names is not None and any(
            not index.extent.free.isdisjoint(names) for index in atom.bound if index.size
        )
        if atom.kind != "sum" or not is_natural(exponent) or nested:
            parts.append(Poly({((atom, exponent),): 1}))
            continue
        for _ in range(int(exponent)):
            own, body = rewrite.opened(context, atom)
            indices += own
            parts.append(body)
    return tuple(indices), multiply(parts)


def summands(context: Context, poly: Poly, choose: Callable[[Names, Poly], list[Names]]) -> dict[Names, Poly]:
    """Gather terms under common sums: the polynomial is the total of each value over its key.

    `choose` sees a term with its sums opened, and lists the ways to leave some indices open; they share it equally.
    """
    shared: dict[tuple[Poly, int], Name] = {}
    found: dict[Names, Poly] = {}
    for monomial, weight in poly.terms.items():
        names, flat = flattened(context, monomial)
        ways = choose(names, flat)
        for way in ways:
            values: dict[Name, Name] = {}
            for name in sorted(way, key=lambda name: name.extent.key):
                place = name.extent, sum(other.size == name.size for other in values)
                values[name] = shared.setdefault(place, fresh(size=name.size))
            rest = (
                total(context, tuple(name for name in names if name not in way), flat) if way else Poly({monomial: 1})
            )
            key = tuple(values.values())
            found[key] = found.get(key, ZERO) + rewrite.substitute(context, rest, values) * (
                weight / Fraction(len(ways))
            )
    return found


def offset(name: Name, names: Names, body: Poly) -> Poly:
    """The least subscript that the index reaches at 0."""
    subscripts = [arg for atom in body.atoms for _, arg in atom.slots if name in arg.free]
    starts = [arg - name.value for arg in subscripts if (arg - name.value).free.isdisjoint(names)]
    return min(starts, key=lambda start: ((start - start.offset).key, start.offset), default=ZERO)


def _total(context: Context, names: Names, body: Poly) -> Poly:
    spend(10)
    (monomial,) = body.terms
    if (found := _by_delta(context, names, monomial)) is not None:
        return found
    for name in names:
        others = tuple(other for other in names if other != name)
        if (values := _written_out(context, name, body)) is not None:
            return total(context, others, add(values))
        if pieces := _cut(context, name, names, body):
            return add(total(context, (*others, own), piece) for own, piece in pieces)
    if (found := _by_cancelling(context, names, monomial)) is not None:
        return found
    inner, flat = flattened(context, monomial, names)
    if inner:
        return total(context, names + inner, flat)
    return multiply(_connected(context, group, partition(monomial, group)[1]) for group in _groups(names, monomial))


def _written_out(context: Context, name: Name, body: Poly) -> list[Poly] | None:
    size = rewrite.refresh(context, name.extent)
    if size.is_constant and size.offset <= MAX_WRITTEN_OUT:
        return [rewrite.substitute(context, body, {name: constant(at)}) for at in range(ceil(size.offset))]
    return None if signs.sign(context, size) & POSITIVE else []


def _by_delta(context: Context, names: Names, monomial: Monomial) -> Poly | None:
    """Σᵢ δ(i, v) f(i) = [v is in range] f(v), and δ(x, v) f(x) = δ(x, v) f(v)."""
    deltas = [atom for atom, _ in monomial if atom.kind == "zero"]
    options = [
        (signs.within(context, value, name.extent), atom, name, value)
        for atom in deltas
        for name in names
        if name in atom.free and (value := solve(name, atom.args[0], ZERO)) is not None
        if signs.is_integer(context, value)
    ]
    if options:
        _, atom, name, value = max(options, key=lambda option: option[0])
        inside = algebra.indicator(context, And((Literal(value, NONNEGATIVE), Literal(name.extent - value, POSITIVE))))
        rest = rewrite.substitute(context, _without(monomial, atom), {name: value})
        return total(context, tuple(other for other in names if other != name), inside * rest)
    for atom in deltas:
        moving = [(m, weight) for m, weight in atom.args[0].terms.items() if not Poly({m: 1}).free.isdisjoint(names)]
        subject, rest = Poly({moving[0][0]: 1}).atom, _without(monomial, atom)
        if len(moving) == 1 and subject and subject.kind == "var" and subject.args and subject in descend(rest):
            value = subject.value - atom.args[0] * (1 / Fraction(moving[0][1]))
            if (new := rewrite.exchange(context, rest, {subject: value})) != rest:
                return total(context, names, atom.value * new)
    return None


def _cut(context: Context, name: Name, names: Names, body: Poly) -> list[tuple[Name, Poly]]:
    """The range in two pieces, if an indicator or one of the context's cuts evidently falls inside it."""
    size = rewrite.refresh(context, name.extent)
    for at in _cut_points(context, name, names, body):
        inside = all(signs.sign(context, gap) in (NONNEGATIVE, POSITIVE) for gap in (at, size - at))
        if inside and signs.is_integer(context, at):
            low, high = fresh(size=at), fresh(size=size - at)
            return [
                (low, rewrite.substitute(context, body, {name: low})),
                (high, rewrite.substitute(context, body, {name: high.value + at})),
            ]
    return []


def _cut_points(context: Context, name: Name, names: Names, body: Poly) -> Iterator[Poly]:
    for atom in body.atoms:
        edge = solve(name, atom.args[0], ZERO) if atom.kind == "pos" else None
        if edge is not None and all(other.size is None for other in edge.free):
            yield edge + (1 if coefficient(atom.args[0], name) == 1 else 0)
    yield from (rewrite.safely(context, cut) - offset(name, names, body) for cut in context.cuts)


def _by_cancelling(context: Context, names: Names, monomial: Monomial) -> Poly | None:
    """Do first the inner sum that a factor divides by."""
    for atom, exponent in monomial:
        if atom.kind == "sum" and not is_natural(exponent):
            for inner in combinations([name for name in names if name not in atom.free], len(atom.bound)):
                outside, inside = partition(monomial, inner)
                if len(inside.monomial) == len(atom.body.monomial) and total(context, inner, inside) == atom.value:
                    return total(context, tuple(name for name in names if name not in inner), outside * atom.value)
    return None


def _groups(names: Names, monomial: Monomial) -> list[Names]:
    groups: list[Names] = [(name,) for name in names]
    for atom, _ in monomial:
        touched = [group for group in groups if not atom.free.isdisjoint(group)]
        groups = [*(group for group in groups if group not in touched), sum(touched, ())]
    return groups


def _connected(context: Context, names: Names, body: Poly) -> Poly:
    (monomial,) = body.terms
    if not monomial:
        return count(context, names[0])
    if len(monomial) == 1 and monomial[0][0].head == names[0] and is_natural(monomial[0][1]):
        return _power_sum(count(context, names[0]), int(monomial[0][1]))
    forms = [body]
    name = names[0]
    subscripts = (arg for atom in body.atoms for _, arg in atom.slots if name in arg.free)
    backwards = len(names) == 1 and any(coefficient(arg, name) == -1 for arg in subscripts)
    if backwards and signs.is_integer(context, name.extent):
        mirrored = rewrite.substitute(context, body, {name: name.extent - 1 - name.value})
        if len(mirrored.terms) == 1:
            forwards = all(coefficient(arg, name) != -1 for atom in mirrored.atoms for _, arg in atom.slots)
            forms = [mirrored] if forwards else [body, mirrored]
    order = context.find_order(names, monomial) if len(names) > 1 else names
    need(sorted(order) == sorted(names))
    bound, closed = min((binders.close(context, order, form) for form in forms), key=lambda pair: pair[1].key)
    parts = []
    for own, weight in closed.terms.items():
        outside, inside = partition(own, bound)
        atom = Atom("sum", bound=bound, body=inside)
        current().table[atom, context.symmetric] = True
        parts.append(outside * weight * algebra.value_of(context, atom))
    return add(parts)


def _power_sum(size: Poly, exponent: int) -> Poly:
    """Σ iᵖ over i < size, from the telescoping sum of (i + 1)ᵖ⁺¹ - iᵖ⁺¹."""
    found: list[Poly] = []
    for p in range(exponent + 1):
        lower = add(value * comb(p + 1, q) for q, value in enumerate(found))
        found.append((size ** (p + 1) - lower) * Fraction(1, p + 1))
    return found[-1]


def _without(monomial: Monomial, atom: Atom) -> Poly:
    return Poly({tuple(factor for factor in monomial if factor[0] != atom): 1})


algebra.BINDERS.update(
    sum=_total_again,
    prod=lambda context, _, names, body: product(context, names[0], body),
    max=lambda context, _, names, body: greatest(context, names[0], body),
)
