"""The normal form of sums, products and maxima over indices. Each connected sum of one monomial is one atom."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING

from ..kernel import equations
from ..kernel.matching import solve
from . import algebra, binders, rewrite, signs
from .factoring import content, divide, factor, primitive
from .formulas import All, Literal
from .masks import NEGATIVE, NONNEGATIVE, POSITIVE
from .terms import (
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
    term,
)
from .work import current, spend

if TYPE_CHECKING:
    from ..kernel.facts import Facts

Names = tuple[Name, ...]
MAX_WRITTEN_OUT = 12


def total(facts: Facts, names: Names, body: Poly) -> Poly:
    """The sum over indices whose sizes do not depend on one another."""
    if not names:
        return body
    assert all(name.extent.free.isdisjoint(names) for name in names)
    parts = []
    for monomial, weight in body.terms.items():
        outside, inside = partition(monomial, names)
        parts.append(outside * facts.memory.recall((names, inside.monomial), _total, facts, names, inside) * weight)
    return add(parts)


def total_again(facts: Facts, atom: Atom, names: Names, body: Poly) -> Poly:
    """As `total`, but quick where a sum that is already in order has not changed."""
    unchanged = names == atom.bound and body == atom.body and (atom, facts.symmetric) in current().table
    if unchanged and not facts.cuts and all(own.kind not in ("pos", "zero") for own in body.atoms):
        filled = all(signs.sign(facts, name.extent) & POSITIVE for name in names)
        return equations.value_of(facts, atom) if filled else ZERO
    return total(facts, names, body)


def product(facts: Facts, name: Name, body: Poly) -> Poly:
    if (values := _written_out(facts, name, body)) is not None:
        return multiply(values)
    if pieces := _cut(facts, name, (name,), body):
        return multiply(product(facts, *piece) for piece in pieces)
    scale, factors = factor(body)
    parts = [algebra.general_power(facts, constant(scale), count(facts, name))]
    for part, k in factors:
        if signs.sign(facts, part) == NEGATIVE and k.denominator == 1:
            part = -part
            parts.append(algebra.general_power(facts, constant(-1), count(facts, name) * k))
        if signs.sign(facts, part) == POSITIVE:
            value = algebra.exp(facts, total(facts, (name,), algebra.log(facts, part)))
        elif name in part.free:
            bound, closed = binders.close(facts, (name,), part)
            value = Atom("prod", bound=bound, body=closed).value
        else:
            value = algebra.general_power(facts, part, count(facts, name))
        parts.append(algebra.power(facts, value, k))
    return multiply(parts)


def greatest(facts: Facts, name: Name, body: Poly) -> Poly:
    """The maximum, which is taken as 0 over an empty range."""
    if name not in body.free:
        return body * algebra.indicator(facts, Literal(rewrite.refresh(facts, name.extent), POSITIVE))
    common = {
        a: k for a, k in content(body).items() if name not in a.free and not signs.sign(facts, a.value) & NEGATIVE
    }
    scale, rest = primitive(divide(body, common))
    bound, closed = binders.close(facts, (name,), rest)
    return term(common) * scale * Atom("max", bound=bound, body=closed).value


def count(facts: Facts, name: Name) -> Poly:
    size = rewrite.refresh(facts, name.extent)
    return size if facts.holds(Literal(size, NONNEGATIVE)) else size * algebra.indicator(facts, Literal(size, POSITIVE))


def flattened(facts: Facts, monomial: Monomial, names: Names | None = None) -> tuple[Names, Poly]:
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
            own, body = rewrite.opened(facts, atom)
            indices += own
            parts.append(body)
    return tuple(indices), multiply(parts)


def summands(facts: Facts, poly: Poly, choose: Callable[[Names, Poly], list[Names]]) -> dict[Names, Poly]:
    """Gather terms under common sums: the polynomial is the total of each value over its key.

    `choose` sees a term with its sums opened, and lists the ways to leave some indices open; they share it equally.
    """
    shared: dict[tuple[Poly, int], Name] = {}
    found: dict[Names, Poly] = {}
    for monomial, weight in poly.terms.items():
        names, flat = flattened(facts, monomial)
        ways = choose(names, flat)
        for way in ways:
            values: dict[Name, Name] = {}
            for name in sorted(way, key=lambda name: name.extent.key):
                place = name.extent, sum(other.size == name.size for other in values)
                values[name] = shared.setdefault(place, fresh(size=name.size))
            rest = total(facts, tuple(name for name in names if name not in way), flat) if way else Poly({monomial: 1})
            key = tuple(values.values())
            found[key] = found.get(key, ZERO) + rewrite.substitute(facts, rest, values) * (weight / Fraction(len(ways)))
    return found


def offset(name: Name, names: Names, body: Poly) -> Poly:
    """The least subscript that the index reaches at 0."""
    subscripts = [arg for atom in body.atoms for _, arg in atom.slots if name in arg.free]
    starts = [arg - name.value for arg in subscripts if (arg - name.value).free.isdisjoint(names)]
    return min(starts, key=lambda start: ((start - start.offset).key, start.offset), default=ZERO)


def _total(facts: Facts, names: Names, body: Poly) -> Poly:
    spend(10)
    (monomial,) = body.terms
    if (found := _by_delta(facts, names, monomial)) is not None:
        return found
    for name in names:
        others = tuple(other for other in names if other != name)
        if (values := _written_out(facts, name, body)) is not None:
            return total(facts, others, add(values))
        if pieces := _cut(facts, name, names, body):
            return add(total(facts, (*others, own), piece) for own, piece in pieces)
    if (found := _by_cancelling(facts, names, monomial)) is not None:
        return found
    inner, flat = flattened(facts, monomial, names)
    if inner:
        return total(facts, names + inner, flat)
    return multiply(_connected(facts, group, partition(monomial, group)[1]) for group in _groups(names, monomial))


def _written_out(facts: Facts, name: Name, body: Poly) -> list[Poly] | None:
    size = rewrite.refresh(facts, name.extent)
    if size.is_constant and size.offset <= MAX_WRITTEN_OUT:
        return [rewrite.substitute(facts, body, {name: constant(at)}) for at in range(int(size.offset))]
    return None if signs.sign(facts, size) & POSITIVE else []


def _by_delta(facts: Facts, names: Names, monomial: Monomial) -> Poly | None:
    """Σᵢ δ(i, v) f(i) = [v is in range] f(v), and δ(x, v) f(x) = δ(x, v) f(v)."""
    deltas = [atom for atom, _ in monomial if atom.kind == "zero"]
    options = [
        (signs.within(facts, value, name.extent), atom, name, value)
        for atom in deltas
        for name in names
        if name in atom.free and (value := solve(name, atom.args[0], ZERO)) is not None
        if signs.is_integer(facts, value)
    ]
    if options:
        _, atom, name, value = max(options, key=lambda option: option[0])
        inside = algebra.indicator(facts, All((Literal(value, NONNEGATIVE), Literal(name.extent - value, POSITIVE))))
        rest = rewrite.substitute(facts, _without(monomial, atom), {name: value})
        return total(facts, tuple(other for other in names if other != name), inside * rest)
    for atom in deltas:
        moving = [(m, weight) for m, weight in atom.args[0].terms.items() if not Poly({m: 1}).free.isdisjoint(names)]
        subject, rest = Poly({moving[0][0]: 1}).atom, _without(monomial, atom)
        if len(moving) == 1 and subject and subject.kind == "var" and subject.args and subject in descend(rest):
            value = subject.value - atom.args[0] * (1 / Fraction(moving[0][1]))
            if (new := rewrite.exchange(facts, rest, {subject: value})) != rest:
                return total(facts, names, atom.value * new)
    return None


def _cut(facts: Facts, name: Name, names: Names, body: Poly) -> list[tuple[Name, Poly]]:
    """The range in two pieces, if an indicator or one of the facts' cuts evidently falls inside it."""
    size = rewrite.refresh(facts, name.extent)
    for at in _cut_points(facts, name, names, body):
        inside = all(signs.sign(facts, gap) in (NONNEGATIVE, POSITIVE) for gap in (at, size - at))
        if inside and signs.is_integer(facts, at):
            low, high = fresh(size=at), fresh(size=size - at)
            return [
                (low, rewrite.substitute(facts, body, {name: low})),
                (high, rewrite.substitute(facts, body, {name: high.value + at})),
            ]
    return []


def _cut_points(facts: Facts, name: Name, names: Names, body: Poly) -> Iterator[Poly]:
    for atom in body.atoms:
        edge = solve(name, atom.args[0], ZERO) if atom.kind == "pos" else None
        if edge is not None and all(other.size is None for other in edge.free):
            yield edge + (1 if coefficient(atom.args[0], name) == 1 else 0)
    yield from (cut - offset(name, names, body) for cut in facts.cuts)


def _by_cancelling(facts: Facts, names: Names, monomial: Monomial) -> Poly | None:
    """Do first the inner sum that a factor divides by."""
    for atom, exponent in monomial:
        if atom.kind == "sum" and not is_natural(exponent):
            for inner in combinations([name for name in names if name not in atom.free], len(atom.bound)):
                outside, inside = partition(monomial, inner)
                if len(inside.monomial) == len(atom.body.monomial) and total(facts, inner, inside) == atom.value:
                    return total(facts, tuple(name for name in names if name not in inner), outside * atom.value)
    return None


def _groups(names: Names, monomial: Monomial) -> list[Names]:
    groups: list[Names] = [(name,) for name in names]
    for atom, _ in monomial:
        touched = [group for group in groups if not atom.free.isdisjoint(group)]
        groups = [*(group for group in groups if group not in touched), sum(touched, ())]
    return groups


def _connected(facts: Facts, names: Names, body: Poly) -> Poly:
    (monomial,) = body.terms
    if not monomial:
        return count(facts, names[0])
    if len(monomial) == 1 and monomial[0][0].head == names[0] and is_natural(monomial[0][1]):
        return _power_sum(count(facts, names[0]), int(monomial[0][1]))
    forms = [body]
    name = names[0]
    subscripts = (arg for atom in body.atoms for _, arg in atom.slots if name in arg.free)
    if len(names) == 1 and any(coefficient(arg, name) == -1 for arg in subscripts):
        mirrored = rewrite.substitute(facts, body, {name: name.extent - 1 - name.value})
        if len(mirrored.terms) == 1:
            forwards = all(coefficient(arg, name) != -1 for atom in mirrored.atoms for _, arg in atom.slots)
            forms = [mirrored] if forwards else [body, mirrored]
    order = binders.ordered(facts, names, monomial) if len(names) > 1 else names
    bound, closed = min((binders.close(facts, order, form) for form in forms), key=lambda pair: pair[1].key)
    parts = []
    for own, weight in closed.terms.items():
        outside, inside = partition(own, bound)
        atom = Atom("sum", bound=bound, body=inside)
        current().table[atom, facts.symmetric] = True
        parts.append(outside * weight * equations.value_of(facts, atom))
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
