"""Substitution. Each atom that it touches is built again, so the result is in normal form under the facts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from . import algebra, binders, matrices, sums
from .formulas import All, Definite, Either, Every, Formula, Given, Literal, Some, Whole
from .masks import NIL, POSITIVE
from .terms import ONE, Atom, Name, Poly, Rational, add, fresh, is_natural, multiply
from .work import spend

if TYPE_CHECKING:
    from ..kernel.facts import Facts


@dataclass(frozen=True)
class Family:
    """A value for a name that takes subscripts."""

    parameters: tuple[Name, ...]
    body: Poly

    @property
    def free(self) -> frozenset[Name]:
        return self.body.free.difference(self.parameters)

    def at(self, facts: Facts, args: tuple[Poly, ...]) -> Poly:
        return substitute(facts, self.body, dict(zip(self.parameters, args, strict=True)))


Value = Poly | Family | Name
Substitution = Mapping[Name, Value]


def substitute(facts: Facts, poly: Poly, values: Substitution) -> Poly:
    """Replace names, all at once."""
    return poly if poly.free.isdisjoint(values) else _Rewrite(facts, values, everywhere=False).poly(poly)


def refresh(facts: Facts, poly: Poly, values: Substitution | None = None) -> Poly:
    """As `substitute`, for a polynomial that was built under other facts."""
    if not values and _is_settled(facts, poly):
        return poly
    return _Rewrite(facts, values or {}, everywhere=True).poly(poly)


def exchange(facts: Facts, poly: Poly, atoms: Mapping[Atom, Poly]) -> Poly:
    """Replace whole atoms, wherever their names are free."""
    return _Rewrite(facts, {}, everywhere=True, atoms=atoms).poly(poly)


def restate(facts: Facts, formula: Formula, values: Substitution | None = None) -> Formula:
    """`refresh` for a formula."""
    values = values or {}
    match formula:
        case Literal() | Whole():
            return replace(formula, poly=refresh(facts, formula.poly, values))
        case All(parts) | Either(parts):
            return type(formula)(tuple(restate(facts, part, values) for part in parts))
        case Given(premise, conclusion):
            return Given(restate(facts, premise, values), restate(facts, conclusion, values))
    names, inner = _Rewrite(facts, values, everywhere=True).enter(formula.names)
    if isinstance(formula, Definite):
        return Definite((names[0], names[1]), inner.poly(formula.poly), formula.strict)
    assert isinstance(formula, Every | Some)
    return type(formula)(names, restate(facts, formula.body, inner.values))


def renamed(facts: Facts, names: tuple[Name, ...], body: Formula) -> tuple[tuple[Name, ...], Formula]:
    new, inner = _Rewrite(facts, {}, everywhere=False).enter(names, rename=True)
    return new, restate(facts, body, inner.values)


def opened(facts: Facts, atom: Atom) -> tuple[tuple[Name, ...], Poly]:
    """The body of a binder, in new names."""
    names, inner = _Rewrite(facts, {}, everywhere=False).enter(atom.bound, rename=True)
    return names, inner.poly(atom.body)


def _is_settled(facts: Facts, term: Poly | Atom) -> bool:
    """Whether none of the facts could change it."""
    return term.is_rigid and not facts.cuts and term.free.isdisjoint(facts.ruled)


def _free(value: Value) -> frozenset[Name]:
    return frozenset([value]) if isinstance(value, Name) else value.free


class _Rewrite:
    def __init__(
        self, facts: Facts, values: Substitution, everywhere: bool, atoms: Mapping[Atom, Poly] | None = None
    ) -> None:
        self.facts, self.values, self.everywhere, self.atoms = facts, values, everywhere, atoms or {}
        self.exchanged = dict(self.atoms)

    def poly(self, poly: Poly) -> Poly:
        if self.leaves(poly):
            return poly
        if poly.atom:
            return self.atom(poly.atom)
        changed = {atom: new for atom in poly.atoms if (new := self.atom(atom)).atom != atom}
        if not changed and poly.is_polynomial:
            return poly
        terms = []
        for monomial, weight in poly.terms.items():
            kept, powers = [], []
            for atom, exponent in monomial:
                if atom in changed or self.needs_a_sign(atom, exponent):
                    new = changed.get(atom, atom.value)
                    powers.append(new if exponent == 1 else algebra.power(self.facts, new, exponent))
                else:
                    kept.append((atom, exponent))
            terms.append(multiply([ONE if not kept and weight == 1 else Poly({tuple(kept): weight}), *powers]))
        return terms[0] if len(terms) == 1 else add(terms)

    def needs_a_sign(self, atom: Atom, exponent: Rational) -> bool:
        """An unchanged atom keeps a negative or fractional exponent only under the facts that allowed it."""
        touched = self.everywhere or not atom.free.isdisjoint(self.values)
        return touched and not is_natural(exponent) and atom.kind != "exp"

    def atom(self, atom: Atom) -> Poly:
        if self.leaves(atom):
            return atom.value
        if self.atoms:
            if atom not in self.exchanged:
                self.exchanged[atom] = self.build(atom)
            return self.exchanged[atom]
        key = atom, self.everywhere, *[pair for pair in self.values.items() if pair[0] in atom.free]
        return self.facts.memory.recall(key, self.build, atom)

    def leaves(self, term: Poly | Atom) -> bool:
        if not term.free.isdisjoint(self.values):
            return False
        return not self.everywhere or (not self.atoms and _is_settled(self.facts, term))

    def enter(self, bound: tuple[Name, ...], rename: bool = False) -> tuple[tuple[Name, ...], _Rewrite]:
        """Go under a binder, renaming those of its names that would capture or whose range changes."""
        values, atoms, names = dict(self.values), self.atoms, []
        incoming = frozenset().union(*map(_free, values.values()), *[value.free for value in atoms.values()])
        for name in bound:  # a size may mention the names before it
            size = name.size and _Rewrite(self.facts, values, self.everywhere, atoms).poly(name.size)
            changed = rename or name in incoming or size != name.size
            names.append(fresh(name.integer, name.signs, size, name.source) if changed else name)
            values = {other: value for other, value in values.items() if other != name}
            values |= {name: names[-1]} if changed else {}
            atoms = {atom: value for atom, value in atoms.items() if name not in atom.free}
        return tuple(names), _Rewrite(self.facts, values, self.everywhere, atoms)

    def build(self, atom: Atom) -> Poly:
        spend(6)
        facts, args = self.facts, tuple(map(self.poly, atom.args))
        if atom.bound:
            names, inner = self.enter(atom.bound)
            return _bind(facts, atom, names, inner.poly(atom.body), args)
        match atom.kind:
            case "var":
                value: Any = self.values.get(atom.head, atom.head)
                if isinstance(value, Name):
                    return algebra.variable(facts, value, args)
                return value.at(facts, args) if isinstance(value, Family) else value
            case "fn":
                return algebra.apply(facts, atom.head.source, args, atom.orders)
            case "exp":
                return algebra.exp(facts, *args)
            case "log":
                return algebra.log(facts, *args)
            case "base":
                return args[0]
            case "held":
                return algebra.hold(facts, atom.head, *args)
            case "recip":
                return algebra.reciprocal(facts, *args)
            case "abs":
                return algebra.magnitude(facts, *args)
            case "pos" | "zero":
                return algebra.indicator(facts, Literal(args[0], POSITIVE if atom.kind == "pos" else NIL))
            case "power":
                return algebra.general_power(facts, *args)
            case "alt":
                return algebra.general_power(facts, -ONE, *args)
        return atom.value


def _bind(facts: Facts, atom: Atom, names: tuple[Name, ...], body: Poly, args: tuple[Poly, ...]) -> Poly:
    match atom.kind:
        case "sum":
            return sums.total_again(facts, atom, names, body)
        case "prod":
            return sums.product(facts, names[0], body)
        case "max":
            return sums.greatest(facts, names[0], body)
        case "integral":
            return binders.integral(facts, names[0], body, *args)
    matrix = ((names[0], names[1]), body)
    if atom.kind == "det":
        return matrices.determinant(facts, matrix)
    return matrices.inverse(facts, matrix, *args) if atom.kind == "inv" else matrices.power(facts, matrix, *args)
