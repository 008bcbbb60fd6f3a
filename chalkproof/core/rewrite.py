"""The one substitution. It captures no name, and builds again each atom that it touches, in normal form.

`substitute` is for well-formed terms. The others take any, and return one that is well formed and has the same value.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from . import algebra, signs
from .context import Context
from .formulas import And, Definite, Exists, ForAll, Formula, Implies, IsInteger, Literal, Or
from .masks import NIL, POSITIVE
from .terms import ONE, Atom, Name, Poly, Rational, add, fresh, is_natural, multiply
from .work import need, spend


@dataclass(frozen=True)
class Family:
    """A value for a name that takes subscripts."""

    parameters: tuple[Name, ...]
    body: Poly

    @property
    def free(self) -> frozenset[Name]:
        return self.body.free.difference(self.parameters)

    def at(self, context: Context, args: tuple[Poly, ...]) -> Poly:
        need(len(args) == len(self.parameters))
        return substitute(context, self.body, dict(zip(self.parameters, args, strict=True)))


Value = Poly | Family | Name
Substitution = Mapping[Name, Value]


def substitute(context: Context, poly: Poly, values: Substitution) -> Poly:
    """Replace names, all at once."""
    return poly if poly.free.isdisjoint(values) else _Rewrite(context, values, everywhere=False).poly(poly)


def safely(context: Context, poly: Poly, values: Substitution | None = None) -> Poly:
    """As `substitute`, for a polynomial that may not be well formed here."""
    if poly.restrictions and not signs.is_well_formed(context, poly):
        return refresh(context, poly, values)
    return substitute(context, poly, values) if values else poly


def refresh(context: Context, poly: Poly, values: Substitution | None = None) -> Poly:
    """As `substitute`, for a polynomial that was built in another context."""
    if not values and _is_settled(context, poly):
        return poly
    return _Rewrite(context, values or {}, everywhere=True).poly(poly)


def exchange(context: Context, poly: Poly, atoms: Mapping[Atom, Poly]) -> Poly:
    """Replace whole atoms, wherever their names are free."""
    return _Rewrite(context, {}, everywhere=True, atoms=atoms).poly(poly)


def restate(context: Context, formula: Formula, values: Substitution | None = None) -> Formula:
    """`refresh` for a formula."""
    values = values or {}
    match formula:
        case Literal() | IsInteger():
            return replace(formula, poly=refresh(context, formula.poly, values))
        case And(parts) | Or(parts):
            return type(formula)(tuple(restate(context, part, values) for part in parts))
        case Implies(premise, conclusion):
            return Implies(restate(context, premise, values), restate(context, conclusion, values))
    names, inner = _Rewrite(context, values, everywhere=True).enter(formula.names)
    if isinstance(formula, Definite):
        return Definite((names[0], names[1]), inner.poly(formula.poly), formula.strict)
    assert isinstance(formula, ForAll | Exists)
    return type(formula)(names, restate(context, formula.body, inner.values))


def renamed(context: Context, names: tuple[Name, ...], body: Formula) -> tuple[tuple[Name, ...], Formula]:
    new, inner = _Rewrite(context, {}, everywhere=False).enter(names, rename=True)
    return new, restate(context, body, inner.values)


def opened(context: Context, atom: Atom) -> tuple[tuple[Name, ...], Poly]:
    """The body of a binder, in new names."""
    names, inner = _Rewrite(context, {}, everywhere=False).enter(atom.bound, rename=True)
    return names, inner.poly(atom.body)


def _is_settled(context: Context, term: Poly | Atom) -> bool:
    """Whether nothing in the context could change it."""
    return term.is_rigid and not context.cuts and term.free.isdisjoint(context.rewritten)


def _free(value: Value) -> frozenset[Name]:
    return frozenset([value]) if isinstance(value, Name) else value.free


class _Rewrite:
    def __init__(
        self, context: Context, values: Substitution, everywhere: bool, atoms: Mapping[Atom, Poly] | None = None
    ) -> None:
        self.context, self.values, self.everywhere, self.atoms = context, values, everywhere, atoms or {}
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
                    powers.append(new if exponent == 1 else algebra.power(self.context, new, exponent))
                else:
                    kept.append((atom, exponent))
            terms.append(multiply([ONE if not kept and weight == 1 else Poly({tuple(kept): weight}), *powers]))
        return terms[0] if len(terms) == 1 else add(terms)

    def needs_a_sign(self, atom: Atom, exponent: Rational) -> bool:
        """An unchanged atom keeps a negative or fractional exponent only in a context that allows it."""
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
        return self.context.cache.recall(key, _Rewrite.build, self, atom)

    def leaves(self, term: Poly | Atom) -> bool:
        if not term.free.isdisjoint(self.values):
            return False
        return not self.everywhere or (not self.atoms and _is_settled(self.context, term))

    def enter(self, bound: tuple[Name, ...], rename: bool = False) -> tuple[tuple[Name, ...], _Rewrite]:
        """Go under a binder, renaming those of its names that are taken or whose range changes."""
        values, atoms, names = dict(self.values), self.atoms, []
        incoming = frozenset().union(*map(_free, values.values()), *[value.free for value in atoms.values()])
        for name in bound:  # a size may mention the names before it
            size = name.size and _Rewrite(self.context, values, self.everywhere, atoms).poly(name.size)
            changed = rename or name in incoming or name in self.context.fixed or size != name.size
            names.append(fresh(name.integer, name.signs, size, name.source) if changed else name)
            values = {other: value for other, value in values.items() if other != name}
            values |= {name: names[-1]} if changed else {}
            atoms = {atom: value for atom, value in atoms.items() if name not in atom.free}
        return tuple(names), _Rewrite(self.context, values, self.everywhere, atoms)

    def build(self, atom: Atom) -> Poly:
        spend(6)
        context, args = self.context, tuple(map(self.poly, atom.args))
        if atom.bound:
            names, inner = self.enter(atom.bound)
            return algebra.BINDERS[atom.kind](context, atom, names, inner.poly(atom.body), *args)
        match atom.kind:
            case "var":
                value: Any = self.values.get(atom.head, atom.head)
                if isinstance(value, Name):
                    return algebra.variable(context, value, args)
                return value.at(context, args) if isinstance(value, Family) else value
            case "fn":
                return algebra.apply(context, atom.head.source, args, atom.orders)
            case "op":
                return algebra.value_of(context, Atom("op", args, atom.head))
            case "exp":
                return algebra.exp(context, *args)
            case "log":
                return algebra.log(context, *args)
            case "base":
                return args[0]
            case "held":
                return algebra.hold(context, atom.head, *args)
            case "recip":
                return algebra.reciprocal(context, *args)
            case "abs":
                return algebra.magnitude(context, *args)
            case "pos" | "zero":
                return algebra.indicator(context, Literal(args[0], POSITIVE if atom.kind == "pos" else NIL))
            case "power":
                return algebra.general_power(context, *args)
            case "alt":
                return algebra.general_power(context, -ONE, *args)
        return atom.value
