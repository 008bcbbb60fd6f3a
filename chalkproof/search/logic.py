"""Connectives, quantifiers and case splits."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations, islice, product

from ..core import algebra, rewrite, signs
from ..core.formulas import (
    FALSE,
    And,
    Definite,
    Exists,
    ForAll,
    Formula,
    Implies,
    Literal,
    Or,
    free_names,
    negate,
    polys,
)
from ..core.masks import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from ..core.terms import ONE, ZERO, Atom, Name, Poly, add, collect, descend, exposed, fresh
from ..theories.matrices import v
from . import known, rules
from .clauses import Clause
from .facts import Facts
from .matching import guesses, layout, topics_of
from .moves import Moves, ground_atoms, ground_literals
from .relations import alternatives

MAX_LISTED, MAX_INSTANCES = 12, 24


def is_in_play(facts: Facts) -> bool:
    """Whether some fact holds under a condition, or of every point. Multiplying out is then the less likely way."""
    return any(clause.guards or any(layout(name) for name in clause.names) for clause in facts.clauses)


def by_structure(facts: Facts, goal: Formula) -> Moves:
    if isinstance(goal, And | Implies | ForAll | Definite):
        yield (rules.unfold,)
    elif isinstance(goal, Or):
        yield from ((rules.alternative, position) for position in range(len(goal.parts)))
    elif isinstance(goal, Exists):
        candidates = [_candidates(facts, goal, name) for name in goal.names]
        for values in islice(product(*candidates), MAX_LISTED):
            yield rules.witness, dict(zip(goal.names, values, strict=True))


def by_solving(facts: Facts, goal: Formula) -> Moves:
    """For a scalar witness, try where the parts that are linear in it vanish, and then between and beside those."""
    if not isinstance(goal, Exists) or len(goal.names) > 1 or layout(name := goal.names[0]) is not None:
        return
    lines = [line for poly in polys(goal) if (line := collect(poly, name)).keys() - {ONE} == {name.value}]
    solved = (-line.get(ONE, ZERO) * algebra.reciprocal(facts, line[name.value]) for line in lines)
    roots = [root for root in solved if root.free <= free_names(goal)]
    between = ((a + b) * Fraction(1, 2) for a, b in combinations(roots, 2))
    beside = (root + step for root in roots for step in (1, -1))
    for value in islice(dict.fromkeys([*roots, *between, *beside, ZERO, ONE]), MAX_LISTED):
        yield rules.witness, {name: value}
    yield (rules.contradiction,)


def on_switches(facts: Facts, goal: Literal) -> Moves:
    """Split on the sign of the innermost thing that an absolute value, an indicator or a power depends on."""
    switches = ground_atoms(goal.poly, "abs", "pos", "zero", "power", "recip")
    for atom in sorted(switches, key=lambda atom: sum(own in switches for own in descend(atom.value))):
        masks = {
            "pos": (POSITIVE, NONPOSITIVE),
            "zero": (NIL, NONZERO),
            "recip": (NIL, NONZERO),
            "abs": (NEGATIVE, NONNEGATIVE),
        }
        possible = signs.sign(facts, atom.args[0])
        sides = [mask for mask in masks.get(atom.kind, (NEGATIVE, NIL, POSITIVE)) if mask & possible]
        if len(sides) > 1:
            yield rules.cases, *(Literal(atom.args[0], mask) for mask in sides)
            return


def on_alternatives(facts: Facts, goal: Formula) -> Moves:
    """Split on a known disjunction, on the guard of a fact, or on an integer with few values."""
    relevant = add(atom.value for poly in polys(goal) for atom in poly.atoms)
    choices = alternatives(facts, relevant)
    if goal == FALSE:
        choices = [c.fact for c in facts.clauses if isinstance(c.fact, Or) and not c.names and not c.guards]
    for choice in [choice for choice in choices if not any(map(facts.holds, choice.parts))][:2]:
        yield rules.cases, *choice.parts
    for name in (name for name in sorted(relevant.free) if name.integer and name.value.atoms[0] in exposed(relevant)):
        if facts.holds(And((Literal(MAX_LISTED - name.value, POSITIVE), Literal(name.value + 2, POSITIVE)))):
            low = sum(facts.holds(Literal(name.value - at, POSITIVE)) for at in range(-1, MAX_LISTED)) - 1
            yield rules.cases, Literal(name.value - low, NONPOSITIVE), Literal(name.value - low, POSITIVE)
            break


def on_guards(facts: Facts, goal: Formula) -> Moves:
    """Split on what keeps a fact from applying: a guard, or an index that may be just past its range."""
    atoms = [atom for poly in polys(goal) for atom in exposed(poly) if all(name.size is None for name in atom.free)]
    topics = topics_of([*(((atom, 1),) for atom in atoms), *(m for poly in polys(goal) for m in poly.terms)])
    found: list[Formula] = []
    for clause in facts.clauses:
        relevant = clause.topics & topics if clause.guards else clause.names
        for values in guesses(clause.names, clause.atoms, atoms) if relevant else ():
            guards = [rewrite.restate(facts, guard, values) for guard in clause.guards]
            for name in (name for name in clause.names if name.size is not None):
                ends = values[name], rewrite.substitute(facts, name.extent, values) - 1 - values[name]
                guards += [
                    Literal(gap, NONNEGATIVE) if facts.holds(Literal(gap + 1, NONNEGATIVE)) else FALSE for gap in ends
                ]
            if not any(facts.holds(negate(guard)) for guard in guards):
                found += [guard for guard in guards if isinstance(guard, Literal) and not facts.holds(guard)][:1]
    for guard in list(dict.fromkeys(found))[:2]:
        yield rules.cases, guard, negate(guard)


def by_guards(facts: Facts, goal: Formula) -> Moves:
    """Prove the guards of a fact that bears on the goal."""
    topics = topics_of(monomial for poly in polys(goal) for monomial in poly.terms)
    guarded = [clause for clause in facts.clauses if clause.guards and not clause.names and clause.topics & topics]
    for clause in guarded[-2:]:
        if goal not in clause.guards and not any(facts.holds(negate(guard)) for guard in clause.guards):
            yield rules.lemma, *clause.guards


def on_unknown_signs(facts: Facts, goal: Formula) -> Moves:
    """Split on a sign that is known only not to be zero."""
    unsigned = [c.literal.poly for c in ground_literals(facts) if signs.sign(facts, c.literal.poly) == NONZERO]
    for poly in [poly for poly in unsigned if not poly.free.isdisjoint(free_names(goal)) or goal == FALSE][:2]:
        yield rules.cases, Literal(poly, NEGATIVE), Literal(poly, POSITIVE)


def by_instances(facts: Facts, goal: Formula) -> Moves:
    """Spell out the facts that hold of every point, or of every index, at the points and indices in play."""
    choices = []
    for clause in facts.clauses:
        opaque = isinstance(clause.fact, Exists | Or) or any(name.size is None for name in clause.names)
        if clause.names and (opaque or goal == FALSE):
            for values in islice(
                product(*(_candidates(facts, goal, name, clause) for name in clause.names)), MAX_INSTANCES
            ):
                choices.append((clause, dict(zip(clause.names, values, strict=True))))
    if choices:
        yield rules.instances, choices[:MAX_INSTANCES]


def by_contradiction(facts: Facts, goal: Formula) -> Moves:
    yield (rules.contradiction,)


def by_refuting_a_fact(facts: Facts, goal: Formula) -> Moves:
    clauses = [own for own in reversed(ground_literals(facts)) if not all(name.integer for name in own.free)]
    for clause in sorted(clauses, key=lambda clause: clause.literal.signs & NIL)[:4]:
        yield rules.refutation, known.instance(facts, clause, {})
    for clause in list(facts.clauses):
        if not isinstance(clause.fact, Definite) or clause.names:
            continue
        index = fresh(size=clause.fact.names[0].size)
        for name in sorted({name for own in clauses for name in free_names(own.fact) if name.source in (None, v)}):
            form = known.form(facts, clause, index, Atom("var", (index.value,), name).value)
            if form.signs == POSITIVE:
                yield rules.refutation, form
    for clause in facts.clauses:
        if clause.fact == FALSE and not clause.names:
            yield rules.lemma, *clause.guards


def _candidates(facts: Facts, goal: Formula, name: Name, clause: Clause | None = None) -> list[Poly | Name]:
    """Values worth trying for a quantified name: constants of its kind, and arguments in its place."""
    formulas = [goal, *(own.fact for own in facts.clauses if not own.names)]
    constants = [other for formula in formulas for other in sorted(free_names(formula))]
    kind = layout(name)
    found: list[Poly | Name] = [other for other in constants if layout(other) == kind and other.integer == name.integer]
    if kind is not None:
        return list(dict.fromkeys(found))
    found = [other.value for other in found if isinstance(other, Name)]
    if name.size is not None:
        found = [value for value in found if isinstance(value, Poly) and signs.within(facts, value, name.size)]
    patterns = clause.atoms if clause else [atom for poly in polys(goal) for atom in poly.atoms]
    matched = [
        v[name] for v in guesses([name], patterns, [a for own in formulas for poly in polys(own) for a in poly.atoms])
    ]
    ends = [name.size - 1] if name.size is not None and goal == FALSE else []
    found = [*matched, *ends, *found[: 4 if not matched or name.size else 0]]
    return [
        value for value in dict.fromkeys(found) if isinstance(value, Poly) and all(n.size is None for n in value.free)
    ]
