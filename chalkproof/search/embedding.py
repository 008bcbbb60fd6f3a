"""Finding one term of a fact inside a monomial of the goal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..core import rewrite, signs, sums
from ..core.terms import Atom, Monomial, Name, Poly, Rational, term
from .facts import Facts
from .matching import Values, guesses, layout, transposed

Factors = dict[Atom, Rational]


@dataclass(frozen=True)
class Opened:
    """A monomial as one sum of a product with no sums in it."""

    indices: sums.Names
    factors: Factors


@dataclass(frozen=True)
class Embedding:
    """The monomial is a multiple of the sum, over `indices`, of `cofactor` times the term at `values`."""

    values: Values
    cofactor: Poly
    indices: sums.Names


def opened(facts: Facts, monomial: Monomial, role: str = "target") -> Opened:
    key: Any = (role, monomial)
    if key not in facts.notes:
        indices, flat = sums.flattened(facts, monomial)
        facts.notes[key] = Opened(indices, dict(flat.monomial)) if len(flat.terms) == 1 else Opened((), dict(monomial))
    return facts.notes[key]


def embeddings(facts: Facts, names: sums.Names, pattern: Monomial, target: Opened, loose: bool) -> Iterator[Embedding]:
    """With `loose`, a factor of the term that is known to be nonzero may be missing from the target."""
    inner = opened(facts, pattern, "pattern")
    unknown = (*names, *inner.indices)
    wanted = sorted(inner.factors.items(), key=lambda pair: (pair[0].kind == "var", -len(pair[0].free)))
    for values, left in _match(facts, wanted, unknown, {}, target.factors, loose):
        if len(values) < len(unknown):
            continue
        summed = {index.value: index for index in target.indices}
        used = [summed.get(values[name]) for name in inner.indices]
        cofactor = term(left)
        elsewhere = cofactor.free.union(*(values[name].free for name in names if layout(name) is None))
        fits = (index and index.size == name.size for index, name in zip(used, inner.indices, strict=True))
        if all(fits) and len(set(used)) == len(used) and elsewhere.isdisjoint(used):
            rest = tuple(index for index in target.indices if index not in used)
            yield Embedding({name: values[name] for name in names}, cofactor, rest)


def _match(
    facts: Facts, wanted: list[tuple[Atom, Rational]], unknown: sums.Names, values: Values, left: Factors, loose: bool
) -> Iterator[tuple[Values, Factors]]:
    if not wanted:
        yield values, left
        return
    # The factor with the fewest open names goes next, so that a chain is followed link by link.
    position = min(range(len(wanted)), key=lambda at: wanted[at][0].free.isdisjoint(values)) if values else 0
    (atom, exponent), rest = wanted[position], wanted[:position] + wanted[position + 1 :]
    open_names: list[Name] = [name for name in unknown if name in atom.free and name not in values]
    found = False
    for other, available in left.items():
        fits = available >= exponent > 0 or (available < 0 and exponent < 0)
        if (other.kind, other.head) != (atom.kind, atom.head) or not fits:
            continue
        for guess in guesses(open_names, [atom], [other]):
            known = {**values, **guess}
            if _is_instance(facts, atom, known, other):
                found = True
                yield from _match(facts, rest, unknown, known, {**left, other: available - exponent}, loose)
    if loose and not found and not open_names and exponent > 0:
        own = rewrite.substitute(facts, atom.value, values).atom
        if own and own.kind != "inv" and signs.is_nonzero(facts, own.value):
            yield from _match(facts, rest, unknown, values, {**left, own: left.get(own, 0) - exponent}, loose)


def _is_instance(facts: Facts, atom: Atom, values: Values, other: Atom) -> bool:
    if atom.free.isdisjoint(values):
        return atom == other
    if atom.kind in ("var", "inv") and (atom.kind == "var" or atom.body.free.isdisjoint(values)):
        args = tuple(rewrite.substitute(facts, arg, values) for arg in atom.args)
        symmetric = atom.head in facts.symmetric or atom.orders == (1,)
        return atom.parts[len(args) :] == other.parts[len(args) :] and other.args in (
            args,
            transposed(args) if symmetric else args,
        )
    inner = other.args[0] if other.kind == "base" else other.value
    return rewrite.substitute(facts, atom.value, values) in (inner, -inner)
