"""The oracle's answers about expectations: a normal form for each, its sign, and whether it exists."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, product
from typing import Any

from ..core import algebra, logic, rewrite, signs, sums
from ..core.cache import EVERYTHING
from ..core.factoring import factor
from ..core.formulas import Literal
from ..core.masks import ANY
from ..core.terms import (
    ONE,
    ZERO,
    Atom,
    Name,
    Poly,
    Rational,
    add,
    collect,
    constant,
    descend,
    fresh,
    is_natural,
    multiply,
    partition,
    solve,
)
from ..core.theorem import Theorem
from ..core.work import Refused, Unsupported, current, need
from ..elaborate import distributions, integrability
from ..elaborate import expectations as laws
from ..elaborate.chance import FAMILY, IID, INDEPENDENT, INTEGRABLE, LAW, MEAN, MOMENTS, Chance, information, true
from ..elaborate.scope import name_of
from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.randomness import has_chance, is_random
from ..notation.traversal import free_symbols, walk
from .clauses import Clause, Clauses
from .matching import Values, guesses

MAX_GROUPS = 6
INDEPENDENCES = (INDEPENDENT, FAMILY, IID)
Step = Callable[[], Theorem]


def is_chance(atom: Atom) -> bool:
    return atom.kind == "op" and isinstance(atom.head.source, Chance)


def value(facts: Clauses, atom: Atom) -> Theorem | None:
    """The first law that simplifies it."""
    if not MEAN.heads(atom):
        return None
    if atom in facts.applying:
        facts.cache.cutoffs += 1
        return None
    return facts.cache.recall(atom, _value, facts, atom)


def total(facts: Clauses, atom: Atom) -> Theorem | None:
    """A sum over the values that a random variable may take, as in the law of total probability."""
    bodies = [own.body for own in atom.body.atoms if MEAN.heads(own)]
    if atom.kind != "sum" or len(bodies) != 1:
        return None
    if atom in facts.applying or all(
        own.kind != "zero" or own.free.isdisjoint(atom.bound) for b in bodies for own in b.atoms
    ):
        return None
    with _leaving(facts, atom), suppress(Refused):
        theorem = laws.sum_of_means(facts, atom)
        return None if atom in descend(atom.value - theorem.literal.poly) else theorem
    return None


def signs_of(facts: Clauses, atom: Atom) -> list[Theorem]:
    """The sign of a mean, or the truth of a predicate."""
    steps: Iterable[Step] = ()
    if MEAN.heads(atom) and signs.sign(facts, atom.body) != ANY:
        steps = [partial(laws.mean_sign, facts, atom)]
    elif INTEGRABLE.heads(atom) or MOMENTS.heads(atom):
        steps = _existence(facts, atom)
    elif atom.head.source in INDEPENDENCES:
        steps = (partial(laws.functions, facts, atom, fact) for fact in independences(facts, atom))
    has_events = MEAN.heads(atom) and any(own.kind == "zero" for own in atom.body.atoms)
    return [*islice(_successes(steps), 1), *(_stated_signs(facts, atom) if has_events else ())]


def subject(facts: Clauses, statement: Expr | None) -> Name | None:
    """The random variable that a given equation is best solved for: the first that is not said to be independent."""
    if statement is None or not has_chance(statement):
        return None
    predicates = (own for clause in facts.clauses for own in clause.atoms if own.head.source in INDEPENDENCES)
    taken = frozenset().union(*(own.free for own in predicates))
    equations = (own for own in walk(statement) if isinstance(own, t.Relation) and is_random(own))
    names = (name_of(symbol) for own in equations for symbol in free_symbols(own) if symbol.random)
    return next((name for name in names if name not in taken), None)


def rank(atom: Atom) -> tuple[int, Rational]:
    """An equation gives the value of its highest expectation."""
    powers: list[Any] = [k for own in atom.body.terms for _, k in own] if MEAN.heads(atom) else []
    return atom.height if powers else 0, sum(map(abs, powers))


def defines(atom: Atom, value: Poly, clause: Clause) -> bool:
    """Whether the equation can serve as a rewrite of the mean."""
    others = [own for own in descend(value) if MEAN.heads(own)]
    simpler = all(rank(own) < rank(atom) or own.free.isdisjoint(clause.names) for own in others)
    return simpler and atom not in others and atom.free.issuperset(clause.names)


def of_a_law(facts: Clauses, clause: Clause) -> Iterator[Clause]:
    if any(map(LAW.heads, clause.atoms)):
        with suppress(Refused):
            yield from map(clause.giving, distributions.consequences(facts, clause.theorem))


def symmetries(facts: Clauses, clause: Clause) -> Iterator[Clause]:
    """A covariance matrix is symmetric, which a rewrite of E[xᵢxⱼ] in one order would hide."""
    if any(map(MEAN.heads, clause.atoms)):
        for a, b in (pair for pair in combinations(clause.names, 2) if pair[0].size and pair[0].size == pair[1].size):
            for values in ({}, {a: b.value, b: a.value}):
                with suppress(Refused):
                    yield clause.giving(logic.normalise(facts, logic.instantiate(facts, clause.theorem, values)))


def mapped(facts: Clauses, poly: Poly, change: Callable[[Atom], Poly | None]) -> Poly:
    """With the outermost atoms that `change` has a value for replaced, under binders too."""

    def visit(atom: Atom) -> Poly:
        if (new := change(atom)) is not None:
            return new
        args = tuple(mapped(facts, arg, change) for arg in atom.args)
        if not atom.bound:
            return rewrite.refresh(facts, Atom(atom.kind, args, atom.head, atom.orders).value)
        names, body = rewrite.opened(facts, atom)
        return algebra.BINDERS[atom.kind](facts, atom, names, mapped(facts, body, change), *args)

    return rewrite.exchange(facts, poly, {atom: visit(atom) for atom in poly.atoms})


def _value(facts: Clauses, atom: Atom) -> Theorem | None:
    facts.cache.dependencies = EVERYTHING
    with _leaving(facts, atom):
        return next(_successes(_simplifications(facts, atom)), None)


@contextmanager
def _leaving(facts: Clauses, atom: Atom) -> Iterator[None]:
    """While its value is being found, the atom stays as it is."""
    facts.applying.add(atom)
    facts.cache.nesting += 1
    try:
        yield
    finally:
        facts.applying.remove(atom)
        facts.cache.nesting -= 1


def _successes(steps: Iterable[Step]) -> Iterator[Theorem]:
    with suppress(Refused):
        for step in steps:
            with suppress(Refused, Unsupported):
                yield step()


def _simplifications(facts: Clauses, atom: Atom) -> Iterator[Step]:
    (outcome,), body = atom.bound, atom.body
    is_plain = list(body.terms.values()) == [1] and all(
        outcome in own.free and not (own.kind == "sum" and is_natural(k)) for own, k in body.monomial
    )
    if atom.args or not is_plain or body == ONE:
        yield partial(laws.linearity, facts, atom)
    yield partial(_by_an_equation, facts, atom)
    yield from _by_a_law(facts, atom)
    yield from _by_independence(facts, atom)
    if any(MEAN.heads(own) and own.args for own in body.atoms):
        yield partial(_collapsed, facts, atom)
    for finer in _informations(facts, atom):
        yield partial(_projected, facts, atom, finer)


def _by_an_equation(facts: Clauses, atom: Atom) -> Theorem:
    for rule in facts.rewrites.get(atom.head, ()):
        pattern, clause = rule.atom, rule.clause
        if len(pattern.args) != len(atom.args) or not pattern.free.difference(clause.names) <= atom.free:
            continue
        for values in (*guesses(clause.names, [pattern], [atom]), *_by_events(facts, clause, pattern, atom)):
            body = rewrite.substitute(facts, pattern.body, {**values, pattern.bound[0]: atom.bound[0]})
            if body != atom.body or tuple(rewrite.substitute(facts, arg, values) for arg in pattern.args) != atom.args:
                continue
            if theorem := logic.instance(facts, clause.theorem, values):
                theorem = logic.normalise(facts, theorem)
                if atom not in descend(atom.value - theorem.literal.poly):
                    current().consulted.add(clause.origin)
                    return theorem
    raise Refused


def _by_events(facts: Clauses, clause: Clause, pattern: Atom, atom: Atom) -> Iterator[Values]:
    """The value of the one name of a fact such as P(K = j) > 0, in which it is no subscript."""
    if len(clause.names) == 1 and any(own.kind == "zero" for own in atom.body.atoms):
        (name,), body = clause.names, rewrite.substitute(facts, pattern.body, {pattern.bound[0]: atom.bound[0]})
        for wanted, actual, side in product(body.atoms, atom.body.atoms, (1, -1)):
            found = solve(name, wanted.args[0], actual.args[0] * side) if wanted.kind == actual.kind == "zero" else None
            if found is not None and atom.bound[0] not in found.free:
                yield {name: found}


def _stated_signs(facts: Clauses, atom: Atom) -> Iterator[Theorem]:
    facts.cache.dependencies = EVERYTHING
    for clause in [own for own in facts.clauses if isinstance(own.fact, Literal) and own.names]:
        if (pattern := clause.literal.poly.atom) and MEAN.heads(pattern):
            yield from filter(None, (facts.instance(clause, own) for own in _by_events(facts, clause, pattern, atom)))


def stated(facts: Clauses, atom: Atom, *operators: Chance) -> Iterator[tuple[Theorem, int]]:
    """The instances of such predicates that may bear on the atom, each with the position of its given."""
    facts.cache.dependencies = EVERYTHING
    for clause in list(facts.clauses):
        own = clause.fact.poly.atom if isinstance(clause.fact, Literal) else None
        if own and own.head.source in operators and clause.fact == true(own.value):
            for values in guesses(clause.names, [own], [atom]):
                with suppress(Refused):
                    if (theorem := logic.instance(facts, clause.theorem, values)) and theorem.literal.poly.atom:
                        yield theorem, clause.origin


def _by_a_law(facts: Clauses, atom: Atom) -> Iterator[Step]:
    for fact, origin in stated(facts, atom, LAW):
        operand, hole = fact.literal.poly.atoms[0].args[2].atoms[0], fresh()
        own = None if operand.bound[1:] else distributions.entry(facts, operand, atom.bound[0]).atom
        if own and own in descend(atom.body):
            current().consulted.add(origin)
            function = rewrite.exchange(facts, atom.body, {own: hole.value})
            yield partial(distributions.mean, facts, atom, fact, hole, function)


def independences(facts: Clauses, atom: Atom) -> Iterator[Theorem]:
    for theorem, origin in stated(facts, atom, *INDEPENDENCES):
        if any(own.args and own.head in theorem.free for own in descend(atom.value) if own.kind == "var"):
            current().consulted.add(origin)
        yield theorem


def _by_independence(facts: Clauses, atom: Atom) -> Iterator[Step]:
    (outcome,), body = atom.bound, atom.body
    for fact in independences(facts, atom) if len(body.terms) == 1 else ():
        predicate = fact.literal.poly.atoms[0]
        try:
            places = {own: set(laws.places(facts, predicate, own.value, outcome)) for own in body.atoms}
        except Refused:
            continue
        everywhere = sorted(set().union(*places.values()), key=lambda place: place.key)
        drops = information(atom) != predicate.args[0]
        for chosen in islice(dict.fromkeys(_linked(places, place) for place in everywhere), MAX_GROUPS):
            if drops or any(places[own] for own in places if own not in chosen):
                yield partial(laws.factorisation, facts, atom, fact, chosen)
        if not INDEPENDENT.heads(predicate):
            yield partial(_over_a_product, facts, atom, fact)
        if IID.heads(predicate) and len(everywhere) == 1 and everywhere[0]:
            yield partial(_of_the_first, facts, atom, fact, everywhere[0])


def _linked(places: dict[Atom, set[Poly]], start: Poly) -> frozenset[Atom]:
    """The factors that a chain of shared groups leads to."""
    reached = {start}
    for _ in places:
        reached = reached.union(*(own for own in places.values() if own & reached))
    return frozenset(atom for atom, own in places.items() if own & reached)


def _over_a_product(facts: Clauses, atom: Atom, fact: Theorem) -> Theorem:
    """A product of positive factors is the exponential of a sum."""
    index: Name | None = None
    each = ONE
    for own, k in atom.body.monomial:
        need(own.kind in ("prod", "exp"))
        outside, inside = (ONE, own.value) if own.kind == "prod" else partition(own.args[0].monomial, atom.bound)
        if (binder := inside.atom) is None or binder.kind not in ("prod", "sum"):
            raise Refused
        names, body = rewrite.opened(facts, binder)
        sizes = (index or fact.literal.poly.atoms[0].bound[0]).size, names[0].size
        runner = next((name for name in names if name.size == sizes[0]), names[0])
        index = index or fresh(size=runner.size)
        need(index.size == runner.size)
        body = sums.total(facts, tuple(name for name in names if name != runner), body)
        body = rewrite.substitute(facts, body, {runner: index})
        each *= algebra.power(facts, body, k) if own.kind == "prod" else algebra.exp(facts, outside * body * k)
    assert index is not None
    return laws.product_rule(facts, atom, fact, index, each)


def _of_the_first(facts: Clauses, atom: Atom, fact: Theorem, place: Poly) -> Theorem:
    predicate, (outcome,) = fact.literal.poly.atoms[0], atom.bound
    index = fresh(size=predicate.bound[0].size)
    patterns = {own.body.atom.head: own.body.atom for own in predicate.body.atoms if own.body.atom}

    def moved(own: Atom) -> Poly | None:
        if outcome not in own.free:
            return own.value
        if own.kind != "var" or own.head not in patterns:
            return None
        pairs = zip(own.args, patterns[own.head].args, strict=True)
        args = (arg + index.value - place if predicate.bound[0] in model.free else arg for arg, model in pairs)
        return algebra.variable(facts, own.head, tuple(args))

    return laws.same_law(facts, atom, fact, index, mapped(facts, atom.body, moved), place)


def _informations(facts: Clauses, atom: Atom) -> list[Poly]:
    """What is conditioned on in the body, or in a fact."""
    found = [information(own) for own in atom.body.atoms if MEAN.heads(own) and own.args]
    for rule in facts.rewrites.get(atom.head, ()):
        if rule.atom.args:
            names = tuple(name for name in rule.clause.names if name in information(rule.atom).free)
            options = guesses(names, [rule.atom], [atom])
            found += (rewrite.substitute(facts, information(rule.atom), values) for values in options)
    for fact, _ in stated(facts, atom, *INDEPENDENCES, LAW):
        known = fact.literal.poly.atoms[0].args[0]
        found += (known, add(own.value for own in dict.fromkeys((*known.atoms, *information(atom).atoms))))
    return [own for own in dict.fromkeys(found) if own and not laws.is_coarser(facts, own, information(atom))]


def _collapsed(facts: Clauses, atom: Atom) -> Theorem:
    """Only where one conditional mean is left, as otherwise there would be a choice."""
    inner = [(own, k) for own, k in atom.body.monomial if MEAN.heads(own) and own.args]
    need(len(inner) == 1 and inner[0][1] == 1)
    theorem = laws.collapse(facts, atom)
    need(atom not in descend(atom.value - theorem.literal.poly))
    return theorem


def _projected(facts: Clauses, atom: Atom, finer: Poly) -> Theorem:
    """Condition on more, if something is known of that mean, or it then matches one that is in the body already."""
    (outcome,), body = rewrite.opened(facts, atom)
    unknown = Poly({tuple(own for own in body.monomial if laws.sources(facts, own[0].value, outcome, finer)): 1})
    need(unknown != ONE and laws.is_coarser(facts, information(atom), finer))
    mean = MEAN(facts, (outcome,), unknown, outcome.value, finer).atom
    is_news = not (
        mean and MEAN.heads(mean) and information(mean) == finer and _has_body(facts, mean, outcome, unknown)
    )
    need(is_news or any(MEAN.heads(own) and information(own) == finer for own in body.atoms))
    theorem = laws.tower(facts, atom, finer)
    need(atom not in descend(atom.value - theorem.literal.poly))
    return theorem


def _has_body(facts: Clauses, mean: Atom, outcome: Name, body: Poly) -> bool:
    return rewrite.substitute(facts, mean.body, {mean.bound[0]: outcome}) == body


def _existence(facts: Clauses, atom: Atom) -> Iterator[Step]:
    floors, outcome = partial(_floors, facts), atom.bound[0]
    if not _is_declaration(atom):
        yield partial(integrability.by_structure, facts, atom, floors)
    rest = atom.body
    less: list[tuple[Poly, Theorem]] = []
    for fact, origin in stated(facts, atom, atom.head.source) if not atom.bound[1:] else ():
        if (other := fact.literal.poly.atoms[0]) == atom or other.bound[1:]:
            continue
        body = rewrite.substitute(facts, other.body, {other.bound[0]: outcome})
        if weight := _multiple(facts, atom.body, body, outcome):
            current().consulted.add(origin)
            yield partial(integrability.by_structure, facts, atom, floors, [(weight, fact)])
            if (root := _root(atom.body)) and (square := _root(body)):
                for side in (1, -1):
                    yield partial(integrability.of_a_square, facts, atom, floors, root, square * side)
        if len(body.terms) > 1 and (weight := _multiple(facts, rest, body, outcome)):
            rest, less = rest - weight * body, [*less, (weight, fact)]
    if less[1:]:
        yield partial(integrability.by_structure, facts, atom, floors, less)
    if INTEGRABLE.heads(atom):
        yield from _by_independence(facts, atom)
        yield from _by_a_law(facts, atom)
        yield partial(laws.collapse, facts, atom)


def _root(poly: Poly) -> Poly | None:
    scale, parts = factor(poly)
    return (
        multiply(own ** int(k // 2) for own, k in parts) if scale == 1 and all(k in (2, 4) for _, k in parts) else None
    )


def _is_declaration(atom: Atom) -> bool:
    """Whether it is what a declaration states, which has no parts to be shown from."""
    own = atom.body.atom
    return bool(MOMENTS.heads(atom) and own and own.kind == "var" and own.args == tuple(n.value for n in atom.bound))


def _multiple(facts: Clauses, body: Poly, other: Poly, outcome: Name) -> Poly:
    """A constant times which the other cancels one of the body's terms, and if it can, one that is no polynomial."""
    wanted, offered = collect(body, outcome), collect(other, outcome)
    for inside in sorted(offered, key=lambda own: all(atom.is_plain for atom in own.atoms)):
        if inside != ONE and inside in wanted and signs.is_nonzero(facts, offered[inside]):
            return wanted[inside] * algebra.reciprocal(facts, offered[inside])
    return ZERO


def _floors(facts: Clauses, outcome: Name, poly: Poly) -> Iterator[Poly]:
    """Constants that it may never be below: its own, and the bounds in the facts about one of its terms."""
    own = _constant_part(poly, outcome)
    yield from dict.fromkeys((own, ZERO, -ONE, constant(-2)))
    moving = poly - own
    for theorem in facts.about(Literal, moving):
        for monomial in (each for each in moving.terms if each in theorem.literal.poly.terms):
            scale = Fraction(moving.terms[monomial]) / theorem.literal.poly.terms[monomial]
            yield own - _constant_part(theorem.literal.poly, outcome) * scale
            break


def _constant_part(poly: Poly, outcome: Name) -> Poly:
    return Poly({own: weight for own, weight in poly.terms.items() if not any(outcome in atom.free for atom, _ in own)})
