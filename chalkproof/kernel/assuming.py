"""Adding a formula to some facts. Only its consequences are added."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..core import matrices, rewrite, signs
from ..core.factoring import factor, oriented
from ..core.formulas import (
    FALSE,
    All,
    Definite,
    Either,
    Every,
    Formula,
    Given,
    Literal,
    Some,
    Whole,
    conjuncts,
    free_names,
    negate,
)
from ..core.masks import ANY, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from ..core.terms import Name, Poly, fresh
from ..core.work import current, spend
from . import equations
from .clauses import Clause

if TYPE_CHECKING:
    from .facts import Facts

MAX_REPHRASINGS = 3


def add(facts: Facts, clause: Clause, rephrasings: int = MAX_REPHRASINGS) -> None:
    def also(*formulas: Formula) -> None:
        for formula in formulas:
            add(facts, replace(clause, fact=formula), rephrasings - 1)

    if facts.rules and isinstance(clause.fact, Literal) and not clause.guards:
        clause = replace(clause, fact=rewrite.restate(facts, clause.fact))
    match clause.fact:
        case All(parts):
            for part in parts:
                add(facts, replace(clause, fact=part))
        case Every(names, body):
            if not set(names).isdisjoint(clause.names):
                names, body = rewrite.renamed(facts, names, body)
            idle = (name for name in names if name not in free_names(body) and len(names) == 1)
            if any(name.size is None or facts.holds(Literal(name.size, POSITIVE)) for name in idle):
                names = ()
            add(facts, replace(clause, names=clause.names + names, fact=body))
        case Given(premise, conclusion):
            guards = tuple(guard for guard in conjuncts(premise) if not facts.holds(guard))
            add(facts, replace(clause, guards=clause.guards + guards, fact=conclusion))
        case Some(names, body) if not clause.names and not clause.guards:
            values, ranges = constants(facts, names)
            also(*ranges, rewrite.restate(facts, body, values))
        case Either(parts):
            parts = tuple(part for part in parts if not facts.holds(negate(part)))
            if len(parts) == 1:
                add(facts, replace(clause, fact=parts[0]))
            elif not parts and clause.guards and all(isinstance(guard, Literal) for guard in clause.guards):
                add(facts, replace(clause, guards=(), fact=negate(All(clause.guards))))
            elif _store(facts, replace(clause, fact=Either(parts))):
                if not (parts or clause.names or clause.guards):
                    facts.absurd = True
                    current().consulted.add(clause.origin)
                also(*_hull(parts))
        case Definite(names, poly, strict) if (
            (poly or strict) and not facts.holds(clause.fact) and _store(facts, clause)
        ):
            also(*matrices.consequences(facts, names, poly, strict))
        case Literal(poly, allowed) if poly.is_constant:
            if not facts.holds(clause.fact):
                add(facts, replace(clause, fact=FALSE))
        case Literal(poly, allowed) if allowed != ANY and clause not in facts.clauses:
            small = len(poly.terms) <= (signs.MAX_TERMS if not clause.names else 2)
            known = signs.sign(facts, poly) if small or not clause.names else ANY
            if not known & allowed and not clause.names and not clause.guards:
                add(facts, replace(clause, fact=FALSE))
            _store(facts, clause)
            if allowed == NONZERO:
                _store(facts, replace(clause, fact=Literal(poly, allowed & known)))
            allowed &= known
            if allowed == NIL:
                equations.orient(facts, replace(clause, fact=Literal(poly, NIL)))
            if rephrasings > 0 and (small or not allowed & NIL or allowed == NIL):
                also(*_rephrased(facts, poly, allowed))
        case Whole() | Some():
            _store(facts, clause)


def revisit(facts: Facts, before: Facts) -> None:
    """Simplify the clauses that what is new may bear on."""
    news = frozenset().union(*(clause.free for clause in facts.clauses if clause not in before.clauses))
    rules = [rule for key, own in facts.rules.items() if own != before.rules.get(key) for rule in own]
    changed = frozenset().union(*([atom.head] if atom.kind == "var" else atom.free for atom, _, _ in rules))
    restate(facts, [own for own in facts.clauses if not own.free.isdisjoint(news if own.unsettled else changed)])


def restate(facts: Facts, clauses: list[Clause]) -> None:
    """Bring clauses into normal form again. Forgetting the old form of one loses nothing."""
    for clause in clauses:
        formula = rewrite.restate(facts, clause.formula)
        if formula != clause.formula or clause.guards or isinstance(clause.fact, Either):
            add(facts, Clause((), (), formula, clause.origin))
        elif clause.is_product:
            for simpler in signs.equivalents(facts, clause.literal.poly):
                add(facts, replace(clause, fact=Literal(simpler, clause.literal.signs)))
        replaced = formula != clause.formula or any(map(facts.holds, clause.guards))
        if replaced and not equations.is_rewrite(facts, clause) and isinstance(clause.fact, Literal):
            facts.clauses.pop(clause, None)


def constants(facts: Facts, names: tuple[Name, ...]) -> tuple[Mapping[Name, Any], list[Formula]]:
    """New names for arbitrary values of quantified ones, and the ranges that they lie in."""
    values: dict[Name, Any] = {}
    ranges: list[Formula] = []
    for name in names:
        own = fresh(name.integer, name.signs, source=name.source)
        if name.size is not None:
            ranges.append(Literal(rewrite.substitute(facts, name.size, values) - own.value, POSITIVE))
        values[name] = own
    return values, ranges


def _store(facts: Facts, clause: Clause) -> bool:
    if clause in facts.clauses:
        return False
    spend(10)
    facts.clauses[clause] = None
    facts.memory.hear(clause.topics)
    return True


def _rephrased(facts: Facts, poly: Poly, allowed: int) -> list[Formula]:
    found: list[Formula] = [Literal(other, allowed) for other in signs.equivalents(facts, poly)]
    if not allowed & NIL:
        parts = [part for part, _ in factor(poly)[1]]
        found += [Literal(part, NONZERO) for part in parts if part != oriented(poly)[1]]
        atoms = [part.atom for part in parts if part.atom]
        found += [Every(atom.bound, Literal(atom.body, NONZERO)) for atom in atoms if atom.kind == "prod"]
        found += [Literal(atom.args[0], NONZERO) for atom in atoms if atom.kind == "abs"]
    elif allowed == NIL:
        scale, factors = factor(poly)
        if scale and (parts := [part for part, k in factors if k > 0]) != [oriented(poly)[1]]:
            found.append(Either(tuple(Literal(part, NIL) for part in parts)))
        if (atom := poly.atom) and atom.kind == "sum" and facts.holds(Literal(atom.body, NONNEGATIVE)):
            found.append(Every(atom.bound, Literal(atom.body, NIL)))
        elif atom and atom.kind == "abs":
            found.append(Literal(atom.args[0], NIL))
    return found


def _hull(parts: tuple[Formula, ...]) -> list[Formula]:
    """The bounds of something that equals one of a few numbers."""
    equations = [part.poly for part in parts if isinstance(part, Literal) and part.signs == NIL]
    if len(equations) < max(len(parts), 1) or not all((poly - equations[0]).is_constant for poly in equations):
        return []
    ordered = sorted(equations, key=lambda poly: poly.offset)
    bounds: list[Formula] = [Literal(ordered[-1], NONNEGATIVE), Literal(ordered[0], NONPOSITIVE)]
    element = ordered[0] - ordered[0].offset
    bounds += [Literal(element, NONZERO)] * all(poly.offset for poly in ordered)
    return bounds + [Whole(element)] * all(poly.offset.denominator == 1 for poly in ordered)
