"""Sums: term by term, split at one another's ends, and by induction on their size."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice, product

from ..core import algebra, rewrite, signs, sums
from ..core.formulas import ForAll, Literal, polys
from ..core.masks import NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE
from ..core.sums import Names
from ..core.terms import ONE, Name, Poly, add, descend, multiply
from . import rules
from .facts import Facts
from .moves import Moves, has_held, is_vector

Choice = Callable[[Names, Poly], list[Names]]


def by_terms(facts: Facts, goal: Literal) -> Moves:
    if goal.signs == NIL and any(atom.kind in ("inv", "matpow") for atom in descend(goal.poly)):
        return  # matrix algebra does not hold term by term
    sizes = dict.fromkeys(name.extent for atom in goal.poly.atoms if atom.kind == "sum" for name in atom.bound)
    tried = []
    for choose in (_nonlinear, *map(_of_size, sizes), _all) if sizes else ():
        groups = {names: body for names, body in sums.summands(facts, goal.poly, choose).items() if body}
        shape = [([name.size for name in names], len(body.terms)) for names, body in groups.items()]
        if shape in tried or not any(groups):
            continue
        tried.append(shape)
        yield rules.pointwise, groups
        if goal.signs == POSITIVE and len(groups) > 1:
            yield rules.pointwise, dict(reversed(groups.items()))
        widest = max(groups, key=len)
        if len(groups) > 1 and all(set(names) <= set(widest) for names in groups):
            for shares in islice(product(*(_shares(facts, name) for name in widest)), 3):
                spread = (
                    body * multiply(share for name, share in zip(widest, shares, strict=True) if name not in names)
                    for names, body in groups.items()
                )
                yield rules.pointwise, {widest: add(spread)}


def by_coefficients(facts: Facts, goal: Literal) -> Moves:
    """uᵀg = 0 because g = 0, where g has inverses: multiplying by a matrix needs an index that is not summed."""
    inverses = [atom for atom in descend(goal.poly) if atom.kind == "inv"]
    for vector in [name for name in sorted(goal.poly.free) if is_vector(name)] if inverses else ():
        in_each_term = all(any(vector in atom.free for atom, _ in monomial) for monomial in goal.poly.terms)
        if in_each_term and not any(vector in atom.free for atom in inverses):
            groups = sums.summands(facts, goal.poly, _subscripts_of(vector))
            if len(groups) == 1 and any(groups):
                ((names, body),) = groups.items()
                coefficient = rewrite.exchange(facts, body, {atom: ONE for atom in body.atoms if atom.head == vector})
                yield rules.lemma, ForAll(names, Literal(coefficient, NIL))
                return


def by_cutting(facts: Facts, goal: Literal) -> Moves:
    """Split every sum at the ends of the others, and around a term that stands alone next to an end."""
    if has_held(goal.poly):
        return
    own = _ranges(goal.poly)
    ranges = list(dict.fromkeys([*own, *(r for c in facts.clauses for poly in polys(c.fact) for r in _ranges(poly))]))
    ends = list(dict.fromkeys(end for pair in ranges for end in pair))
    lone = [arg for atom in goal.poly.atoms for _, arg in atom.slots if signs.is_integer(facts, arg)]
    near = [arg + step for arg in lone for step in (0, 1) if any((arg - end).is_constant for end in ends)]

    def inside(cut: Poly) -> bool:
        gaps = ([signs.sign(facts, cut - low), signs.sign(facts, high - cut)] for low, high in ranges)
        return any(all(gap in (NONNEGATIVE, POSITIVE) for gap in pair) for pair in gaps)

    for candidates in dict.fromkeys([tuple(ends), (*ends, *near)]):
        if cuts := tuple(cut for cut in dict.fromkeys(candidates) if cut not in facts.cuts and inside(cut)):
            yield rules.split_ranges, cuts


def on_sizes(facts: Facts, goal: Literal) -> Moves:
    """The smallest size on its own, where ranges differ at both ends."""
    ranges = _ranges(goal.poly)
    for size in dict.fromkeys(high - low for low, high in ranges if len(ranges) > 1):
        if signs.sign(facts, size) != POSITIVE:
            yield rules.cases, Literal(size, NONPOSITIVE), Literal(size, POSITIVE)
            return


def by_induction(facts: Facts, goal: Literal) -> Moves:
    atoms = list(descend(goal.poly))
    counts = [name.extent for atom in atoms if atom.kind in ("sum", "prod") for name in atom.bound]
    kinds = ("matpow",) if goal.signs == NIL else ("matpow", "power", "exp", "fn")
    exponents = [atom.args[-1] for atom in atoms if atom.kind in kinds]
    subscripts = [arg for atom in goal.poly.atoms if atom.kind == "var" for arg in atom.args]
    names: dict[Name, None] = dict.fromkeys(n for poly in (*counts, *exponents, *subscripts) for n in sorted(poly.free))
    for name in [name for name in names if name.integer and name.size is None and _stands_alone(name, goal.poly)][:2]:
        start = next((at for at in (2, 1, 0) if facts.holds(Literal(name.value - at, NONNEGATIVE))), None)
        if start is not None:
            yield rules.induction, name, start


def _stands_alone(name: Name, poly: Poly) -> bool:
    """Whether the name occurs other than as the size of a sum."""
    return name.value.atoms[0] in descend(poly)


def _ranges(poly: Poly) -> list[tuple[Poly, Poly]]:
    found = []
    for atom in (atom for atom in descend(poly) if atom.kind in ("sum", "prod")):
        for name in atom.bound:
            start = sums.offset(name, atom.bound, atom.body)
            if all(other.size is None for other in (start + name.extent).free | start.free):
                found.append((start, start + name.extent))
    return list(dict.fromkeys(found))


def _nonlinear(names: Names, body: Poly) -> list[Names]:
    hard = [atom for atom in body.atoms if atom.kind not in ("var", "inv", "zero")]
    return [tuple(name for name in names if any(name in atom.free for atom in hard))]


def _of_size(size: Poly) -> Choice:
    def choose(names: Names, body: Poly) -> list[Names]:
        alike = [name for name in names if name.size == size]
        return [(name,) for name in [name for name in alike if name in _nonlinear(names, body)[0]] or alike] or [()]

    return choose


def _subscripts_of(vector: Name) -> Choice:
    return lambda names, body: [tuple(n for n in names if any(a.head == vector and n in a.free for a in body.atoms))]


def _all(names: Names, body: Poly) -> list[Names]:
    return [names if len(names) <= 2 else ()]


def _shares(facts: Facts, name: Name) -> Iterator[Poly]:
    """Weights that add up to 1 over the index: those that a fact gives, and even ones."""
    for atom, value in ((rule.atom, rule.value) for group in facts.rewrites.values() for rule in group):
        if (
            atom.kind == "sum"
            and [index.size for index in atom.bound] == [name.size]
            and signs.is_nonzero(facts, value)
        ):
            yield rewrite.substitute(facts, atom.body, {atom.bound[0]: name}) * algebra.reciprocal(facts, value)
    yield algebra.reciprocal(facts, name.extent)
