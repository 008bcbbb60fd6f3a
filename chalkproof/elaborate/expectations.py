"""The laws of expectation and independence that speak of any number of variables, so that no row can state them.

The search chooses where to apply one. Each checks what it needs, or raises `Refused`, and gives the value of an atom
unless it says otherwise. Source: Williams, Probability with Martingales, chapters 6, 7 and 9.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import combinations, product

from ..core import algebra, rewrite, signs, sums
from ..core.context import Context
from ..core.formulas import And, ForAll, Implies, Literal
from ..core.masks import ANY, NIL, NONZERO
from ..core.terms import ONE, ZERO, Atom, Name, Poly, add, solve
from ..core.theorem import Theorem
from ..core.work import Refused, need
from .axioms import method
from .chance import FAMILY, IID, INDEPENDENT, INTEGRABLE, MEAN, VARIABLE, information, true

LINEARITY = "linearity of expectation"


def linearity(context: Context, atom: Atom) -> Theorem:
    """Through finite sums too. What is known, as a constant always is, comes out."""
    need(MEAN.heads(atom))
    (outcome,), body = rewrite.opened(context, atom)
    parts, known = [], information(atom)
    for monomial, weight in body.terms.items():
        inside = tuple(own for own in monomial if sources(context, own[0].value, outcome, known))
        outside = Poly({tuple(own for own in monomial if own not in inside): weight})
        if known:
            outside = rewrite.substitute(context, outside, {outcome: atom.args[0]})
        names, flat = sums.flattened(context, inside, (outcome,))
        need(names or flat != body or not inside)
        parts.append(
            outside * sums.total(context, names, MEAN(context, (outcome,), flat, *atom.args) if inside else ONE)
        )
    return _value(context, "taking out what is known" if known else LINEARITY, atom, add(parts))


def sum_of_means(context: Context, atom: Atom) -> Theorem:
    """Linearity the other way: a sum of multiples of means is the mean of the sum."""
    need(atom.kind == "sum")
    names, body = rewrite.opened(context, atom)
    need(len(body.terms) == 1)
    for mean in (own for own, k in body.monomial if k == 1 and MEAN.heads(own) and not own.args):
        rest = Poly({tuple(own for own in body.monomial if own[0] != mean): body.terms[body.monomial]})
        (outcome,), inner = rewrite.opened(context, mean)
        return _value(context, LINEARITY, atom, MEAN(context, (outcome,), sums.total(context, names, rest * inner)))
    raise Refused


def monotonicity(context: Context, outcome: Name, body: Poly, allowed: int, args: tuple[Poly, ...]) -> Theorem:
    """That a sign which the body has at every outcome is that of its mean, if there is one."""
    need(allowed != NONZERO and not outcome.integer and outcome.signs == ANY)
    body = rewrite.safely(context, body)
    exists = () if allowed == NIL else (true(INTEGRABLE(context, (outcome,), body)),)
    premise = And((*exists, ForAll((outcome,), Literal(body, allowed))))
    conclusion = Literal(MEAN(context, (outcome,), body, *args), allowed)
    return method(context, "monotonicity of expectation", Implies(premise, conclusion))


def mean_sign(context: Context, atom: Atom) -> Theorem:
    """The same, where all is evident."""
    need(MEAN.heads(atom) and (allowed := signs.sign(context, atom.body)) != NONZERO)
    need(_is_integrable(context, atom.bound[0], atom.body))
    return method(context, "monotonicity of expectation", Literal(atom.value, allowed))


def tower(context: Context, atom: Atom, finer: Poly) -> Theorem:
    """E[f] = E[E[f | Y]], where Y tells at least what is given."""
    need(MEAN.heads(atom) and is_coarser(context, information(atom), finer))
    (outcome,), body = rewrite.opened(context, atom)
    need(_is_integrable(context, outcome, body))
    inner = MEAN(context, (outcome,), body, outcome.value, finer)
    return _value(context, "tower rule", atom, MEAN(context, (outcome,), inner, *atom.args))


def collapse(context: Context, atom: Atom) -> Theorem:
    """E[g E[f | Y]] = E[g f], where Y tells g and at least what is given. And the one is integrable if the other is."""
    need(MEAN.heads(atom) or INTEGRABLE.heads(atom))
    (outcome,), body = rewrite.opened(context, atom)
    need(len(body.terms) == 1)
    for inner in (own for own, k in body.monomial if k == 1 and MEAN.heads(own) and own.args[:1] == (outcome.value,)):
        rest = Poly({tuple(own for own in body.monomial if own[0] != inner): body.terms[body.monomial]})
        known, value = information(inner), rewrite.substitute(context, inner.body, {inner.bound[0]: outcome})
        if outcome in inner.body.free | known.free or sources(context, rest, outcome, known):
            continue
        if is_coarser(context, information(atom), known) and _is_integrable(context, outcome, value, rest * value):
            if INTEGRABLE.heads(atom):
                return method(context, "tower rule", true(atom.value))
            return _value(context, "tower rule", atom, MEAN(context, (outcome,), rest * value, *atom.args))
    raise Refused


def factorisation(context: Context, atom: Atom, fact: Theorem, chosen: Collection[Atom]) -> Theorem:
    """E[f g | S] = E[f | R] E[g | S], if R ⊆ S and, given R, f is independent of g and S. The chosen factors are f.

    Where two indices may be equal, an indicator leaves the atom as it is. Of integrability, it says that f g has it.
    """
    predicate, (outcome,), both = _predicate(fact), atom.bound, information(atom)
    known = predicate.args[0]
    need((MEAN.heads(atom) or INTEGRABLE.heads(atom)) and is_coarser(context, known, both))
    need(list(atom.body.terms.values()) == [1])
    f, g = (Poly({tuple(own for own in atom.body.monomial if (own[0] in chosen) == way): 1}) for way in (True, False))
    others = places(context, predicate, g, outcome) + places_of(context, fact, both)
    apart = ONE
    for gap in dict.fromkeys(a - b for a, b in product(places(context, predicate, f, outcome), others)):
        apart *= algebra.indicator(context, Literal(gap, NONZERO))
    need(apart and apart.free <= atom.free and _is_integrable(context, outcome, f, g))
    if INTEGRABLE.heads(atom):
        need(apart == ONE)
        return method(context, "independence", true(atom.value), fact)
    first = MEAN(context, (outcome,), f, *((atom.args[0], known) if known else ()))
    value = apart * first * MEAN(context, (outcome,), g, *atom.args) + (1 - apart) * atom.value
    return _value(context, "independence", atom, value, fact)


def product_rule(context: Context, atom: Atom, fact: Theorem, index: Name, factor: Poly) -> Theorem:
    """E[Π f(i)] = Π E[f(i)], where each factor is a function of another member of an independent family."""
    predicate, (outcome,) = _predicate(fact), atom.bound
    need((MEAN.heads(atom) or INTEGRABLE.heads(atom)) and predicate.args[0] == information(atom))
    need(index not in atom.free and outcome not in context.fixed | index.dependencies)
    need(sums.product(context, index, factor := rewrite.safely(context, factor)) == atom.body)
    shifts = {place - index.value for place in places(context, predicate, factor, outcome)}
    need(len(shifts) == 1 and shifts.pop().free <= atom.free and _is_integrable(context, outcome, factor))
    if INTEGRABLE.heads(atom):
        return method(context, "independence", true(atom.value), fact)
    value = sums.product(context, index, MEAN(context, (outcome,), factor, *atom.args))
    return _value(context, "independence", atom, value, fact)


def same_law(context: Context, atom: Atom, fact: Theorem, index: Name, function: Poly, place: Poly) -> Theorem:
    """A function of one member of an i.i.d. family has the mean that it has of the first."""
    predicate, (outcome,) = _predicate(fact), atom.bound
    need(IID.heads(predicate) and is_coarser(context, information(atom), predicate.args[0]))
    need(outcome not in context.fixed | place.free and _is_function_of(context, predicate, function, outcome, index))
    need(signs.within(context, place, index.extent) and index not in atom.free | place.free)
    here, first = (rewrite.safely(context, function, {index: at}) for at in (place, ZERO))
    need(here == atom.body)
    if INTEGRABLE.heads(atom):
        need(_is_integrable(context, outcome, first))
        return method(context, "identical distribution", true(atom.value), fact, about=place.free)
    need(MEAN.heads(atom) and (_is_integrable(context, outcome, here) or _is_integrable(context, outcome, first)))
    return _value(context, "identical distribution", atom, MEAN(context, (outcome,), first, *atom.args), fact)


def functions(context: Context, atom: Atom, fact: Theorem) -> Theorem:
    """The predicate, as functions of different independent variables are independent."""
    predicate = _predicate(fact)
    need(is_coarser(context, atom.args[0], predicate.args[0]) and is_coarser(context, predicate.args[0], atom.args[0]))
    if INDEPENDENT.heads(atom):
        groups = [places_of(context, fact, group) for group in atom.args[1:]]
        gaps = (a - b for first, second in combinations(groups, 2) for a, b in product(first, second))
        need(all(signs.is_nonzero(context, gap) for gap in gaps))
    else:
        need(FAMILY.heads(atom) or (IID.heads(atom) and IID.heads(predicate)))
        (index,), group = rewrite.opened(context, atom)
        shifts = {place - index.value for place in places_of(context, fact, group)}
        need(len(shifts) <= 1 and all(shift.free <= atom.free for shift in shifts))
        for outcome, body in _members(context, group) if IID.heads(atom) else ():
            places(context, predicate, body, outcome, index)  # refuses a function that changes with the index
    return method(context, "functions of independent variables", true(atom.value), fact)


def sources(context: Context, poly: Poly, outcome: Name, known: Poly = ZERO, index: Name | None = None) -> list[Atom]:
    """The variables, other than the known ones, of which it is a function. Each index bound in it gets a new name.

    The outcome is among them if it enters in any other way, and so is the index, if one is given.
    """
    watched = {outcome, index}

    def visit(term: Poly) -> Iterator[Atom]:
        for atom in (atom for atom in term.atoms if not atom.free.isdisjoint(watched) and term not in told):
            if atom.kind == "var" and atom.args[:1] == (outcome.value,) and _is_rest_free(atom, outcome):
                if all(locate(context, own, atom, (), index) is None for own in known.atoms):
                    yield atom
            elif atom.kind == "var" and not atom.args:
                yield atom
            elif MEAN.heads(atom) and atom.args[:1] == (outcome.value,) and outcome not in atom.args[1].free:
                for name, body in _members(context, atom.args[1], known):
                    yield from visit(rewrite.substitute(context, body, {name: outcome}))
                if outcome in atom.body.free or index in atom.free:
                    yield from outcome.value.atoms
            elif atom.value not in told:
                names, body = rewrite.opened(context, atom) if atom.bound else ((), ZERO)
                for part in (*atom.args, body, *(name.size for name in names if name.size)):
                    yield from visit(part)

    need(all(map(VARIABLE.heads, known.atoms)) and known.free.isdisjoint(watched))
    told = [rewrite.substitute(context, own.body, {own.bound[0]: outcome}) for own in known.atoms if not own.bound[1:]]
    return list(dict.fromkeys(visit(poly)))


def places(context: Context, predicate: Atom, poly: Poly, outcome: Name, index: Name | None = None) -> list[Poly]:
    """The positions, from 0, of the groups of which it is a function, beside what the predicate gives."""
    found = []
    for source in sources(context, poly, outcome, predicate.args[0], index):
        need(source.args[:1] == (outcome.value,))
        if INDEPENDENT.heads(predicate):
            members = ((ONE * at, own) for at, group in enumerate(predicate.args[1:]) for own in group.atoms)
            options = (at for at, own in members if locate(context, own, source, (), index) is not None)
        else:
            located = (locate(context, own, source, predicate.bound, index) for own in predicate.body.atoms)
            options = (values[predicate.bound[0]] for values in located if values is not None)
        if (place := next(options, None)) is None:
            raise Refused
        found.append(place)
    return found


def places_of(context: Context, fact: Theorem, group: Poly) -> list[Poly]:
    """Those of all the variables in some information."""
    predicate = _predicate(fact)
    members = _members(context, group, predicate.args[0])
    return [place for name, body in members for place in places(context, predicate, body, name)]


def group_at(context: Context, predicate: Atom, place: Poly) -> Poly:
    if INDEPENDENT.heads(predicate):
        return predicate.args[1 + int(place.offset)]
    return rewrite.substitute(context, predicate.body, {predicate.bound[0]: place})


def is_coarser(context: Context, coarse: Poly, fine: Poly) -> bool:
    """Whether the second information tells all that the first does."""
    return not any(sources(context, body, name, fine) for name, body in _members(context, coarse, fine))


def locate(
    context: Context, member: Atom, source: Atom, more: tuple[Name, ...] = (), index: Name | None = None
) -> dict[Name, Poly] | None:
    """Values of the member's indices, and of some more, at which it is the source. Only those may hold `index`."""
    pattern, names = member.body.atom, (*more, *member.bound[1:])
    if not (VARIABLE.heads(member) and pattern and pattern.kind == "var" and pattern.head == source.head):
        return None
    values: dict[Name, Poly] = {}
    for wanted, actual in zip(pattern.args[1:], source.args[1:], strict=True):
        if len(own := wanted.free.intersection(names)) == 1 and (value := solve(min(own), wanted, actual)) is not None:
            values.setdefault(min(own), value)
    if pattern.args[:1] != (member.bound[0].value,) or len(values) < len(names):
        return None
    same = tuple(rewrite.substitute(context, arg, values) for arg in pattern.args[1:]) == source.args[1:]
    inside = (
        signs.is_integer(context, at) if own.size is None else signs.within(context, at, own.size)
        for own, at in values.items()
    )
    fixed = all(index not in values[own].free for own in member.bound[1:])
    return values if same and fixed and _is_rest_free(pattern, member.bound[0]) and all(inside) else None


def _is_function_of(context: Context, predicate: Atom, function: Poly, outcome: Name, index: Name) -> bool:
    """Whether it is one function of the family's member at the index, whatever that is."""
    found = places(context, predicate, function, outcome, index)
    return index.size == predicate.bound[0].size and set(found) == {index.value} and index not in context.fixed


def _members(context: Context, group: Poly, known: Poly = ZERO) -> Iterator[tuple[Name, Poly]]:
    """A typical entry of each that is not among the known ones, at a new outcome."""
    for member in (own for own in group.atoms if own not in known.atoms):
        need(VARIABLE.heads(member))
        names, body = rewrite.opened(context, member)
        yield names[0], body


def _is_rest_free(atom: Atom, outcome: Name) -> bool:
    return not any(outcome in arg.free for arg in atom.args[1:])


def _predicate(fact: Theorem) -> Atom:
    atom = fact.literal.poly.atom
    if atom is None or atom.head.source not in (INDEPENDENT, FAMILY, IID) or fact.conclusion != true(atom.value):
        raise Refused
    return atom


def _is_integrable(context: Context, outcome: Name, *bodies: Poly) -> bool:
    return all(context.holds(true(INTEGRABLE(context, (outcome,), body))) for body in bodies)


def _value(context: Context, name: str, atom: Atom, value: Poly, *facts: Theorem) -> Theorem:
    return method(context, name, Literal(atom.value - value, NIL), *facts, about=atom.free)
