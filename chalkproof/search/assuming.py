"""Taking a theorem apart into clauses, and drawing the consequences that are worth keeping."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ..core import arithmetic, logic
from ..core.factoring import factor, oriented
from ..core.formulas import (
    FALSE,
    And,
    Definite,
    Exists,
    ForAll,
    Formula,
    Implies,
    IsInteger,
    Literal,
    Or,
    mentions,
    negate,
)
from ..core.masks import ANY, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from ..core.terms import ZERO, Poly
from ..core.theorem import Theorem
from ..core.work import Refused, current, spend
from . import definite, equations, expectations
from .clauses import Clause, Clauses
from .equivalents import MAX_TERMS, equivalents

MAX_REPHRASINGS = 3


def add(facts: Clauses, clause: Clause, rephrasings: int = MAX_REPHRASINGS) -> None:
    with suppress(Refused):  # a consequence that the core does not see is only lost
        _add(facts, clause, rephrasings)


def revisit(facts: Clauses, before: Clauses) -> None:
    """Simplify the clauses that what is new may bear on."""
    new = frozenset().union(*(clause.free for clause in facts.clauses if clause not in before.clauses))
    atoms = [rule.atom for key, own in facts.rewrites.items() if own is not before.rewrites.get(key) for rule in own]
    changed = frozenset().union(*([atom.head] if atom.kind == "var" else atom.free for atom in atoms))
    restate(facts, [own for own in facts.clauses if not own.free.isdisjoint(new if own.depends_on_signs else changed)])


def restate(facts: Clauses, clauses: list[Clause]) -> None:
    """Bring clauses into normal form again. Forgetting the old form of one loses nothing."""
    for clause in clauses:
        with suppress(Refused):
            normal = logic.normalise(facts, clause.closed)
            changed = normal.conclusion != clause.formula
            if changed or clause.guards or isinstance(clause.fact, Or):
                add(facts, Clause((), normal, clause.origin))
            elif clause.is_product:
                for simpler, same in equivalents(facts, clause.literal.poly):
                    add(facts, _following(facts, clause, Literal(simpler, clause.literal.signs), same))
            replaced = changed or any(map(facts.holds, clause.guards))
            if replaced and not equations.is_rewrite(facts, clause) and isinstance(clause.fact, Literal):
                facts.clauses.pop(clause, None)


def _add(facts: Clauses, clause: Clause, rephrasings: int) -> None:
    if facts.rewrites and isinstance(clause.fact, Literal) and not clause.guards:
        clause = clause.giving(logic.normalise(facts, clause.theorem))
    match clause.fact:
        case And() | Implies():
            for part in logic.eliminate(facts, clause.theorem)[1]:
                add(facts, clause.giving(part))
        case ForAll():
            add(facts, _opened(facts, clause))
        case Exists() if not clause.names and not clause.guards:
            add(facts, clause.giving(logic.choose(facts, clause.theorem)))
        case Or(parts):
            _add_alternatives(facts, clause, parts, rephrasings)
        case Definite(_, poly, strict) if (poly or strict) and not facts.holds(clause.fact) and _store(facts, clause):
            for consequence in definite.consequences(facts, clause.theorem):
                add(facts, clause.giving(consequence), rephrasings - 1)
        case Literal(poly) if poly.is_constant:
            if not facts.holds(clause.fact):
                add(facts, _following(facts, clause, FALSE))
        case Literal(poly, allowed) if allowed != ANY and clause not in facts.clauses:
            _add_literal(facts, clause, poly, allowed, rephrasings)
        case IsInteger() | Exists():
            _store(facts, clause)


def _following(facts: Clauses, clause: Clause, fact: Formula, *lemmas: Theorem) -> Clause:
    return clause.giving(logic.tautology(facts, fact, clause.theorem, *lemmas, given=clause.guards))


def _opened(facts: Clauses, clause: Clause) -> Clause:
    """Without its quantifier, whose name is dropped if nothing mentions it and it has a value."""
    names, (body,) = logic.eliminate(facts, clause.theorem)
    if len(names) == 1 and not mentions(body.conclusion, names[0]):
        if names[0].size is None:
            return clause.giving(body)
        if facts.holds(Literal(names[0].size, POSITIVE)):
            first = logic.instantiate(facts, body, {names[0]: ZERO})
            met = [logic.evident(facts, own) for own in first.hypotheses if own not in clause.guards]
            return clause.giving(
                logic.tautology(facts, first.conclusion, first, *filter(None, met), given=clause.guards)
            )
    return Clause(clause.names + names, body, clause.origin)


def _add_alternatives(facts: Clauses, clause: Clause, parts: tuple[Formula, ...], rephrasings: int) -> None:
    excluded = [logic.evident(facts, negate(part)) for part in parts]
    left = tuple(part for part, theorem in zip(parts, excluded, strict=True) if theorem is None)
    if len(left) == 1:
        add(facts, _following(facts, clause, left[0], *filter(None, excluded)))
        return
    if left != parts:
        clause = _following(facts, clause, Or(left), *filter(None, excluded))
    if not left and clause.guards and all(isinstance(guard, Literal) for guard in clause.guards):
        add(facts, clause.giving(logic.tautology(facts, negate(And(clause.guards)), clause.theorem)))
    elif _store(facts, clause):
        if not (left or clause.names or clause.guards):
            facts.refute(clause.theorem)
            current().consulted.add(clause.origin)
        for consequence in _hull(facts, clause, left):
            add(facts, consequence, rephrasings - 1)


def _add_literal(facts: Clauses, clause: Clause, poly: Poly, allowed: int, rephrasings: int) -> None:
    small = len(poly.terms) <= (MAX_TERMS if not clause.names else 2)
    known = arithmetic.sign(facts, poly) if small or not clause.names else None
    narrowed = clause
    if known and known.literal.poly == poly and allowed & ~known.literal.signs:
        narrowed = _following(facts, clause, Literal(poly, allowed & known.literal.signs), known)
    if not narrowed.literal.signs and not clause.names and not clause.guards:
        add(facts, _following(facts, narrowed, FALSE))
    _store(facts, clause)
    if allowed == NONZERO:
        _store(facts, narrowed)
    allowed = narrowed.literal.signs
    if allowed == NIL and (sign_of_value := equations.orient(facts, narrowed)):
        add(facts, sign_of_value, 1)
    for consequence in list(expectations.of_a_law(facts, clause)) if allowed == POSITIVE else ():
        add(facts, consequence)
    if allowed == NIL and clause.names[1:] and rephrasings == MAX_REPHRASINGS:
        for consequence in list(expectations.symmetries(facts, narrowed)):
            add(facts, consequence, rephrasings - 1)
    if rephrasings > 0 and (small or not allowed & NIL or allowed == NIL):
        for consequence in list(_rephrased(facts, narrowed)):
            add(facts, consequence, rephrasings - 1)


def _store(facts: Clauses, clause: Clause) -> bool:
    if clause in facts.clauses:
        return False
    spend(10)
    facts.clauses[clause] = None
    facts.cache.invalidate(clause.topics)
    return True


def _rephrased(facts: Clauses, clause: Clause) -> Iterator[Clause]:
    poly, allowed = clause.literal.poly, clause.literal.signs
    for other, same in equivalents(facts, poly):
        with suppress(Refused):
            yield _following(facts, clause, Literal(other, allowed), same)
    if not allowed & NIL:
        for part, _ in factor(poly)[1]:
            with suppress(Refused):
                yield from _of_a_nonzero_factor(facts, clause, part)
    elif allowed == NIL:
        with suppress(Refused):
            yield from _of_zero(facts, clause, poly)


def _of_a_nonzero_factor(facts: Clauses, clause: Clause, part: Poly) -> Iterator[Clause]:
    if part != oriented(clause.literal.poly)[1]:
        if_zero = arithmetic.factors(facts, clause.literal.poly, logic.assume(facts, Literal(part, NIL)))
        yield (clause := _following(facts, clause, Literal(part, NONZERO), if_zero))
    if (atom := part.atom) and atom.kind in ("prod", "abs"):
        inner = ForAll(atom.bound, Literal(atom.body, NONZERO)) if atom.bound else Literal(atom.args[0], NONZERO)
        yield _following(facts, clause, inner, *arithmetic.bounds(facts, part.monomial))


def _of_zero(facts: Clauses, clause: Clause, poly: Poly) -> Iterator[Clause]:
    scale, factors = factor(poly)
    if scale and (parts := [part for part, k in factors if k > 0]) != [oriented(poly)[1]]:
        if_none = arithmetic.factors(facts, poly, *(logic.assume(facts, Literal(part, NONZERO)) for part in parts))
        yield _following(facts, clause, Or(tuple(Literal(part, NIL) for part in parts)), if_none)
    if poly.offset and len(poly.terms) == 2 < 1 + len(poly.atoms) and not clause.names:  # no factor of a unit is zero
        yield clause.giving(arithmetic.linear(facts, [(1, clause.theorem)], -poly.offset))
    if (atom := poly.atom) and atom.kind == "abs":
        yield _following(facts, clause, Literal(atom.args[0], NIL), *arithmetic.bounds(facts, poly.monomial))
    elif atom and atom.kind == "sum" and (terms := logic.evident(facts, Literal(atom.body, NONNEGATIVE))):
        total = arithmetic.total(facts, terms, atom.bound)
        yield _following(facts, clause, ForAll(atom.bound, Literal(atom.body, NIL)), total)


def _hull(facts: Clauses, clause: Clause, parts: tuple[Formula, ...]) -> Iterator[Clause]:
    """The bounds of something that equals one of a few numbers."""
    cases = [part for part in parts if isinstance(part, Literal) and part.signs == NIL]
    if len(cases) < max(len(parts), 1) or not all((case.poly - cases[0].poly).is_constant for case in cases):
        return
    element, offsets = cases[0].poly - cases[0].poly.offset, [case.poly.offset for case in cases]
    assumed = [(logic.assume(facts, case), case.poly.offset) for case in cases]
    bounds = [(max(offsets), NONNEGATIVE), (min(offsets), NONPOSITIVE)] + [(0, NONZERO)] * all(offsets)
    for shift, allowed in bounds:
        lemmas = (arithmetic.linear(facts, [(1, case)], shift - offset) for case, offset in assumed)
        yield _following(facts, clause, Literal(element + shift, allowed), *lemmas)
    if all(offset.denominator == 1 for offset in offsets):
        lemmas = (arithmetic.whole(facts, case, -int(offset)) for case, offset in assumed)
        yield _following(facts, clause, IsInteger(element), *lemmas)
