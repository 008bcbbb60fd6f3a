"""Inequalities by slopes and curvature, and minimisers by centring on them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ..core import algebra, matrices, rewrite, signs
from ..core.binders import INTEGRAL
from ..core.derivative import derivative
from ..core.factoring import factor
from ..core.formulas import And, Literal
from ..core.masks import NEGATIVE, NIL, NONNEGATIVE, NONZERO, POSITIVE
from ..core.rewrite import Family
from ..core.sums import total
from ..core.terms import ONE, ZERO, Atom, Name, Poly, collect, descend, fresh
from . import rules
from .facts import Facts
from .matching import layout
from .moves import Moves, ground_atoms, ground_literals, has_held, is_vector
from .relations import Span


def by_mean_value(facts: Facts, goal: Literal) -> Moves:
    """Follow one variable from a point where the claim is evident, and preferably tight."""
    variables = _real_scalars(goal.poly)
    transcendental = any(atom.kind in ("exp", "log", "fn") for atom in descend(goal.poly))
    for atom in variables[:4] if transcendental or goal.signs != NIL else ():
        name = fresh()
        curve = rewrite.exchange(facts, goal.poly, {atom: name.value})
        tight, loose = [], []
        others, ends = [other.value for other in variables if other != atom], _bounds(facts, atom)
        for start in dict.fromkeys([*others, *ends, ZERO, ONE, *_turning_points(facts, curve, name, atom)]):
            if facts.holds(Literal(start - atom.value, NIL)):
                continue
            own = signs.sign(facts, rewrite.refresh(facts, curve, {name: start}))
            if own == NIL:
                tight.append(start)
            elif own in (POSITIVE, NONNEGATIVE) and goal.signs != NIL and (start.is_constant or start in ends):
                loose.append(start)
        for start in (tight or loose)[:2]:
            possible = signs.sign(facts, atom.value - start)
            if possible & NONZERO == NONZERO or (possible & NIL and goal.signs == POSITIVE):
                yield rules.cases, *(Literal(atom.value - start, side) for side in (NEGATIVE, NIL, POSITIVE))
            else:
                yield rules.mean_value, curve, name, start, atom.value


def by_concavity(facts: Facts, goal: Literal) -> Moves:
    for atom in _real_scalars(goal.poly):
        if facts.holds(And((Literal(atom.value, NONNEGATIVE), Literal(1 - atom.value, NONNEGATIVE)))):
            name = fresh()
            yield rules.concavity, rewrite.exchange(facts, goal.poly, {atom: name.value}), name, ZERO, atom.value, ONE


def by_curvature(facts: Facts, goal: Literal) -> Moves:
    """The gap between a smooth curve and its chord. In the second derivative, each term of a sum stands alone."""
    kinds = {atom.kind for atom in descend(goal.poly)}
    if kinds & {"exp", "log"} and "sum" in kinds and "held" not in kinds:
        for move in by_concavity(facts, goal):
            _, curve, name, *_ = move
            if not any(rewrite.refresh(facts, curve, {name: end}) for end in (ZERO, ONE)):
                yield move


def from_a_twin(facts: Facts, goal: Literal) -> Moves:
    """Measure one point of a quantifier from the other, as in a claim of convexity."""
    arrays = [(name, parameters) for name, parameters in _arrays(goal.poly) if layout(name) is not None]
    for (a, parameters), (b, _) in combinations(arrays, 2):
        twins = layout(a) == layout(b) and a.source.name.rstrip("'") == b.source.name.rstrip("'")
        defined = a in facts.rewrites or any(b in rule.value.free for own in facts.rewrites.values() for rule in own)
        if twins and a.source.name != b.source.name and not defined:
            centre = Atom("var", tuple(parameter.value for parameter in parameters), b).value
            yield rules.change_of_variable, a, Family(parameters, centre)


def by_centring(facts: Facts, goal: Literal) -> Moves:
    """Measure the variable of a quadratic from its stationary point."""
    if any(atom.kind == "inv" for atom in descend(goal.poly)) and not has_held(goal.poly):
        for name, _ in _arrays(goal.poly):
            if (stationary := _stationary(facts, goal.poly, name)) is not None and stationary.body:
                yield rules.change_of_variable, name, stationary
                return


def _stationary(facts: Facts, poly: Poly, name: Name) -> Family | None:
    """w - H⁻¹∇, where the polynomial is quadratic in w and the inverse of its Hessian is already in play."""
    if not is_vector(name) or name.source.slots:
        return None
    inverses = [atom for atom in descend(poly) if atom.kind == "inv"]
    for size in dict.fromkeys(atom.bound[0].extent for atom in inverses if name not in atom.free):
        row, column = matrices.axes(size)
        gradient = derivative(facts, poly, name, (column.value,))
        hessian = derivative(facts, gradient, name, (row.value,))
        step = matrices.inverse(facts, ((row, column), hessian), row.value, column.value)
        if (
            hessian
            and name not in hessian.free
            and any(a.kind == "inv" and a.body in [i.body for i in inverses] for a in step.atoms)
        ):
            at_zero = rewrite.substitute(facts, gradient, {name: Family((row,), ZERO)})
            return Family((row,), Span(facts).simplify(-total(facts, (column,), step * at_zero))[0])
    return None


def _turning_points(facts: Facts, curve: Poly, name: Name, atom: Atom) -> Iterator[Poly]:
    """The roots of the slope's linear factors."""
    for part, k in factor(rewrite.refresh(facts, derivative(facts, curve, name), {name: atom.value}))[1]:
        line = collect(rewrite.exchange(facts, part, {atom: name.value}), name)
        if k > 0 and line.keys() == {ONE, name.value} and signs.is_nonzero(facts, line[name.value]):
            yield -line[ONE] * algebra.reciprocal(facts, line[name.value])


def _real_scalars(poly: Poly) -> list[Atom]:
    """Latest first, because those are the ones that a quantifier or an earlier step brought in."""
    rough = {name for atom in descend(poly) if atom.kind == "op" and atom.head.source != INTEGRAL for name in atom.free}
    atoms = [atom for atom in ground_atoms(poly, "var") if not atom.head.integer and atom.head not in rough]
    return sorted(atoms, key=lambda atom: -atom.head.serial)


def _arrays(poly: Poly) -> list[tuple[Name, tuple[Name, ...]]]:
    arities = {atom.head: len(atom.args) for atom in descend(poly) if atom.kind == "var" and not atom.head.integer}
    latest = sorted((name for name in arities if name in poly.free), key=lambda name: -name.serial)
    return [(name, tuple(fresh(integer=True) for _ in range(arities[name]))) for name in latest]


def _bounds(facts: Facts, atom: Atom) -> list[Poly]:
    found = []
    for clause in ground_literals(facts):
        poly = clause.literal.poly
        slope = poly.terms.get(((atom, 1),))
        if slope and atom not in descend(rest := poly - atom.value * slope):
            found.append(-rest * algebra.reciprocal(facts, ONE * slope))
    return found
