"""The rules of inference. Each takes facts and a formula, and returns the goals from which that formula follows.

The remaining arguments come from the search and are not trusted: a rule checks them, or holds for any.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..core import matrices, rewrite, signs, sums
from ..core.derivative import derivative
from ..core.factoring import over_one_denominator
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
    every,
    free_names,
    negate,
    polys,
)
from ..core.masks import ANY, NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, flipped
from ..core.terms import Atom, Name, Poly, constant, descend, fresh
from . import theorems
from .assuming import constants
from .clauses import Clause
from .facts import Facts
from .known import Known, Refused, need, need_indices
from .smoothness import is_smooth

Goals = list[tuple[Facts, Formula]]
RULES: list[Callable[..., Goals]] = []


def rule(function: Callable[..., Goals]) -> Callable[..., Goals]:
    RULES.append(function)
    return function


@rule
def evident(facts: Facts, formula: Formula) -> Goals:
    need(facts.holds(formula))
    return []


@rule
def unfold(facts: Facts, formula: Formula) -> Goals:
    match formula:
        case All(parts):
            return [(facts, part) for part in parts]
        case Given(premise, conclusion):
            return [(facts.assume(premise), conclusion)]
        case Every(names, body):
            values, ranges = constants(facts, names)
            inner = facts.assume(*ranges) if ranges else facts
            return [(inner, rewrite.restate(inner, body, values))]
        case Definite(names, poly, strict):
            vector, (row, column) = fresh(), names
            left, right = (Atom("var", (index.value,), vector).value for index in names)
            length = Literal(sums.total(facts, (row,), left * left), POSITIVE)
            form = Literal(sums.total(facts, names, left * poly * right), POSITIVE if strict else NONNEGATIVE)
            gap = poly - matrices.entry(facts, (names, poly), column.value, row.value)
            return [(facts, Every(names, Literal(gap, NIL))), (facts.assume(length) if strict else facts, form)]
    raise Refused


@rule
def cases(facts: Facts, formula: Formula, *parts: Formula) -> Goals:
    closed = tuple(_closed(facts, part) for part in parts)
    return [(facts, Either(closed)), *((facts.assume(part), formula) for part in closed)]


@rule
def pointwise(facts: Facts, formula: Formula, summands: dict[sums.Names, Poly]) -> Goals:
    """Prove a sum term by term. A strict inequality comes from the first summand."""
    poly, allowed = _literal(formula)
    need(allowed in (NIL, NONNEGATIVE, POSITIVE))
    goals: Goals = []
    for position, (names, body) in enumerate(summands.items()):
        need_indices(facts, names)
        body, own = rewrite.refresh(facts, body), allowed | NIL if position else allowed
        poly -= sums.total(facts, names, body)
        filled = [Literal(name.extent, POSITIVE) for name in names if own == POSITIVE]
        goals.append((facts, All((*filled, every(names, Literal(body, own))))))
    return [(facts, Literal(poly, NIL if summands else allowed)), *goals]


@rule
def lemma(facts: Facts, formula: Formula, *steps: Formula) -> Goals:
    closed = [_closed(facts, step) for step in steps]
    return [*((facts, step) for step in closed), (facts.assume(*closed), formula)]


@rule
def contradiction(facts: Facts, formula: Formula) -> Goals:
    return [(facts.assume(negate(formula)), FALSE)]


@rule
def alternative(facts: Facts, formula: Formula, position: int) -> Goals:
    if not isinstance(formula, Either):
        raise Refused
    others = [negate(part) for at, part in enumerate(formula.parts) if at != position]
    return [(facts.assume(*others), formula.parts[position])]


@rule
def refutation(facts: Facts, formula: Formula, known: Known) -> Goals:
    """Anything follows once something that is known has also been disproved."""
    need(known.facts is facts and not known.open)
    return [(facts, Literal(known.poly, ANY & ~known.signs))]


@rule
def instances(facts: Facts, formula: Formula, choices: list[tuple[Clause, rewrite.Substitution]]) -> Goals:
    """Spell out what facts say at particular values."""
    found = []
    for clause, values in choices:
        need(clause in facts.clauses)
        values = _refreshed(facts, values)
        rest = tuple(name for name in clause.names if name not in values)
        allowed = [_allowed(facts, name, values) for name in clause.names if name in values]
        need(values.keys() <= set(clause.names))
        body = rewrite.restate(facts, Every(rest, Given(All(clause.guards), clause.fact)), values)
        found.append((_closed(facts, Given(All(tuple(allowed)), body)), clause.origin))
    for fact, origin in found:
        facts = facts.assume(fact, origin=origin)
    return [(facts, formula)]


@rule
def witness(facts: Facts, formula: Formula, values: rewrite.Substitution) -> Goals:
    if not isinstance(formula, Some) or values.keys() != set(formula.names):
        raise Refused
    values = _refreshed(facts, values)
    allowed = [_allowed(facts, name, values) for name in formula.names]
    return [(facts, All((*allowed, rewrite.restate(facts, formula.body, values))))]


@rule
def theorem(facts: Facts, formula: Formula, statement: Callable[..., Any], *terms: Any) -> Goals:
    """Use a row of `theorems`: prove its premise, and assume its conclusion."""
    need(statement in theorems.THEOREMS)
    premise, conclusion = (_closed(facts, part) for part in statement(facts, *terms))
    return [(facts, premise), (facts.assume(premise, conclusion), formula)]


@rule
def combination(facts: Facts, formula: Formula, known: Known) -> Goals:
    """Subtract something whose sign is known."""
    poly, allowed = _literal(formula)
    need(known.facts is facts and not known.open)
    rest = poly - known.poly
    if known.signs == NIL:
        return [(facts, Literal(rest, allowed))]
    need(allowed in (NONNEGATIVE, POSITIVE) and not known.signs & NEGATIVE)
    goals: Goals = [(facts, Literal(rest, NONNEGATIVE))]
    if allowed == POSITIVE and known.signs & NIL:
        goals.append((facts.assume(*known.vanishing), Literal(rest, POSITIVE)))
    return goals


@rule
def restated(facts: Facts, formula: Formula, other: Literal) -> Goals:
    """A stronger claim about the same polynomial, its negation, its numerator, or one with the same sign."""
    poly, allowed = _literal(formula)
    signs_ = flipped(other.signs) if other.poly == -poly else other.signs
    need(not signs_ & ~allowed)
    numerator = allowed == NIL and other.poly == over_one_denominator(poly)[1]
    need(other.poly in (poly, -poly) or numerator or other.poly in signs.equivalents(facts, poly))
    return [(facts, other)]


@rule
def squares(facts: Facts, formula: Formula, larger: Poly) -> Goals:
    """a ≥ b, from a ≥ 0 and a² ≥ b². For a = b, b ≥ 0 is needed too."""
    poly, allowed = _literal(formula)
    need(allowed in (NIL, NONNEGATIVE, POSITIVE))
    a = rewrite.refresh(facts, larger)
    b = a - poly
    sides = (a, b) if allowed == NIL else (a,)
    return [*((facts, Literal(side, NONNEGATIVE)) for side in sides), (facts, Literal(a * a - b * b, allowed))]


@rule
def congruence(facts: Facts, formula: Formula, atom: Atom, parts: tuple[Poly, ...]) -> Goals:
    """Replace the arguments, or the body, of one atom by equal ones."""
    poly, allowed = _literal(formula)
    need(len(parts) == len(atom.parts) and all(name.is_fixed for name in atom.free))
    parts = tuple(rewrite.refresh(facts, part) for part in parts)
    gaps: list[Formula] = [Literal(old - new, NIL) for old, new in zip(atom.parts, parts, strict=True)]
    if atom.bound:
        need(all(name.size is not None for name in atom.bound))
        gaps[-1] = Every(atom.bound, gaps[-1])
    new = Atom(
        atom.kind, parts[: len(atom.args)], atom.head, atom.orders, atom.bound, parts[-1] if atom.bound else None
    )
    rest = rewrite.exchange(facts, poly, {atom: rewrite.exchange(facts, new.value, {atom: atom.value})})
    return [(facts, All(tuple(gaps))), (facts, Literal(rest, allowed))]


@rule
def split_ranges(facts: Facts, formula: Formula, cuts: tuple[Poly, ...]) -> Goals:
    need(all(name.is_fixed for cut in cuts for name in cut.free))
    return [(facts.with_form(cuts=facts.cuts + tuple(rewrite.refresh(facts, cut) for cut in cuts)), formula)]


@rule
def release(facts: Facts, formula: Formula, heads: frozenset[Name] | None) -> Goals:
    """Multiply out some definitions, or all."""
    return [(facts.with_form(released=heads, spelled_out=True), formula)]


@rule
def change_of_variable(facts: Facts, formula: Formula, name: Name, centre: rewrite.Family) -> Goals:
    """Write a variable as a centre plus a new, arbitrary step."""
    need(all(other.is_fixed for other in (name, *centre.free)))
    need(name not in (*centre.free, *centre.parameters) and not name.integer)
    args = tuple(parameter.value for parameter in centre.parameters)
    own, step = (Atom("var", args, head).value for head in (name, fresh(source=name.source)))
    equation = Literal(own - rewrite.refresh(facts, centre.body) - step, NIL)
    return [(facts.assume(Every(centre.parameters, equation), subject=name), formula)]


@rule
def induction(facts: Facts, formula: Formula, name: Name, start: int) -> Goals:
    """On one integer, in the formula alone. The facts keep speaking of its final value."""
    need(name.integer and name.is_fixed and isinstance(start, int))
    need(not any(atom.head == name and atom.args for atom in descend(*polys(formula))))
    step = fresh(integer=True)
    inner = facts.assume(Literal(step.value - start, NONNEGATIVE), Literal(name.value - step.value, POSITIVE))
    before = rewrite.restate(inner, formula, {name: step})
    return [
        (facts, Literal(name.value - start, NONNEGATIVE)),
        (facts, rewrite.restate(facts, formula, {name: constant(start)})),
        (inner.assume(before), rewrite.restate(inner, formula, {name: step.value + 1})),
    ]


@rule
def mean_value(facts: Facts, formula: Formula, curve: Poly, name: Name, start: Poly, end: Poly) -> Goals:
    """The polynomial is the curve's value at `end`; follow the curve there from `start`."""
    poly, allowed = _literal(formula)
    need(allowed in (NIL, NONNEGATIVE, POSITIVE))
    along, curve, own, (first, last) = _segment(facts, curve, name, start, end)
    direction = signs.sign(facts, last - first)
    slope = derivative(along, curve, own) * (-1 if direction & NEGATIVE else 1)
    origin = rewrite.refresh(facts, curve, {own: first})
    climbs = allowed == POSITIVE and not direction & NIL and not facts.holds(Literal(origin, POSITIVE))
    inside = along.assume(Literal(own.value - first, NONZERO), Literal(own.value - last, NONZERO)) if climbs else along
    weak = allowed if allowed == NIL else NONNEGATIVE
    return [
        (facts, Literal(rewrite.refresh(facts, curve, {own: last}) - poly, NIL)),
        (facts, Literal(origin, weak if climbs else allowed)),
        (inside, Literal(slope, POSITIVE if climbs else weak)),
    ]


@rule
def concavity(facts: Facts, formula: Formula, curve: Poly, name: Name, start: Poly, at: Poly, end: Poly) -> Goals:
    """The polynomial is the value at `at` of a concave curve, so it is at least the lower of the curve's ends."""
    poly, allowed = _literal(formula)
    need(allowed in (NONNEGATIVE, POSITIVE))
    along, curve, own, (first, last) = _segment(facts, curve, name, start, end)
    at = rewrite.refresh(facts, at)
    return [
        (facts, All((Literal(at - first, NONNEGATIVE), Literal(last - at, NONNEGATIVE)))),
        (facts, Literal(rewrite.refresh(facts, curve, {own: at}) - poly, NIL)),
        *((facts, Literal(rewrite.refresh(facts, curve, {own: point}), allowed)) for point in (first, last)),
        (along, Literal(derivative(along, derivative(along, curve, own), own), NONPOSITIVE)),
    ]


def _segment(facts: Facts, curve: Poly, name: Name, start: Poly, end: Poly) -> tuple[Facts, Poly, Name, list[Poly]]:
    """Facts about a new point of a closed segment, and the curve at that point, which must be smooth there."""
    ends = [rewrite.refresh(facts, point) for point in (start, end)]
    need(all(other.is_fixed for poly in (curve, *ends) for other in poly.free))
    direction = signs.sign(facts, ends[1] - ends[0])
    need(direction & NONZERO != NONZERO)
    low, high = ends[::-1] if direction & NEGATIVE else ends
    own = fresh()
    along = facts.assume(Literal(own.value - low, NONNEGATIVE), Literal(high - own.value, NONNEGATIVE))
    curve = rewrite.refresh(along, curve, {name: own})
    need(is_smooth(along, curve, own))
    return along, curve, own, ends


def _literal(formula: Formula) -> tuple[Poly, int]:
    if not isinstance(formula, Literal):
        raise Refused
    return formula.poly, formula.signs


def _closed(facts: Facts, formula: Formula) -> Formula:
    """A formula to assume. It has no free index, which would smuggle in that a range is not empty."""
    formula = rewrite.restate(facts, formula)
    need(all(name.is_fixed for name in free_names(formula)))
    return formula


def _refreshed(facts: Facts, values: rewrite.Substitution) -> rewrite.Substitution:
    need(all(isinstance(value, Poly | Name) for value in values.values()))
    return {name: rewrite.refresh(facts, value) if isinstance(value, Poly) else value for name, value in values.items()}


def _allowed(facts: Facts, name: Name, values: rewrite.Substitution) -> Formula:
    """That the value given for a quantified name is one that it ranges over."""
    value = values[name]
    if not isinstance(value, Poly):
        alike = isinstance(value, Name) and value.integer >= name.integer and not value.signs & ~name.signs
        need(name.size is None and (alike or (name.signs == ANY and not name.integer)))
        return All(())
    upper = [] if name.size is None else [Literal(rewrite.substitute(facts, name.size, values) - value, POSITIVE)]
    return All((Literal(value, name.signs), *upper, *[Whole(value)] * name.integer))
