"""The rules of logic. Each holds for any arguments, or raises `Refused`: the search supplies them and is not trusted.

A rule that takes a context makes its theorem there, from theorems of that context or of outer ones.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from . import matrices, rewrite, signs
from .context import Context
from .formulas import (
    And,
    Definite,
    Exists,
    ForAll,
    Formula,
    Implies,
    IsInteger,
    Literal,
    conjuncts,
    every,
    free_names,
    polys,
)
from .masks import ANY, NIL, POSITIVE
from .rewrite import Family, Substitution
from .tautologies import is_satisfiable
from .terms import Atom, Name, Poly, closure, fresh
from .theorem import Theorem, derive
from .work import Refused, need, spend


def assume(context: Context, formula: Formula) -> Theorem:
    """A ⊢ A."""
    return derive(context, formula, hypotheses=(formula,))


def export(context: Context, theorem: Theorem) -> Theorem:
    """A theorem of an inner context, with what was assumed on the way there as hypotheses of its own."""
    inner = theorem.scope
    need(inner.is_within(context))
    hypotheses = inner.hypotheses[len(context.hypotheses) :] + theorem.hypotheses
    need(theorem.free.union(*map(free_names, hypotheses)).isdisjoint(inner.chosen[len(context.chosen) :]))
    about = theorem.indices | inner.fixed
    return derive(context, theorem.conclusion, hypotheses=hypotheses, about=about, axioms=theorem.axioms)


def tautology(context: Context, conclusion: Formula, *premises: Theorem, given: tuple[Formula, ...] = ()) -> Theorem:
    """Any propositional consequence, with `given` as its hypotheses: cut, cases, modus ponens, contradiction."""
    choices = [[*((h, False) for h in own.hypotheses if h not in given), (own.conclusion, True)] for own in premises]
    for used in dict.fromkeys([(), given]):  # first without them, as cases among those that are idle would multiply
        if not is_satisfiable([(conclusion, False), *((own, True) for own in used)], list(choices), {}):
            return derive(context, conclusion, *premises, hypotheses=given)
    raise Refused


def evident(context: Context, formula: Formula) -> Theorem | None:
    well_formed = context.absurd or _is_well_formed(context, formula)
    return derive(context, formula, about=free_names(formula)) if well_formed and context.holds(formula) else None


def eliminate(context: Context, theorem: Theorem) -> tuple[tuple[Name, ...], list[Theorem]]:
    """Take ∧, ⇒ or ∀ apart, and say which names were set free. A premise that is not evident becomes a hypothesis."""
    match theorem.conclusion:
        case And(parts):
            return (), [derive(context, part, theorem) for part in parts]
        case Implies(premise, conclusion):
            left = theorem.hypotheses + tuple(own for own in conjuncts(premise) if not evident(context, own))
            return (), [derive(context, conclusion, theorem, hypotheses=left, about=free_names(premise))]
        case ForAll(names, body):
            taken = context.fixed | theorem.indices | free_names(And(theorem.hypotheses))
            names, body = (names, body) if taken.isdisjoint(names) else rewrite.renamed(context, names, body)
            return names, [derive(context, body, theorem, about=theorem.free.union(names))]
    raise Refused


def discharge(theorem: Theorem) -> Theorem:
    """From A, B ⊢ C to ⊢ A ∧ B ⇒ C."""
    if not theorem.hypotheses:
        return theorem
    return derive(theorem.scope, Implies(And(theorem.hypotheses), theorem.conclusion), theorem, hypotheses=())


def generalise(theorem: Theorem, names: tuple[Name, ...]) -> Theorem:
    """∀, over names of which nothing is assumed."""
    need(theorem.scope.fixed.isdisjoint(names) and len(set(names)) == len(names))
    need(closure(free_names(And(theorem.hypotheses)) | theorem.indices.difference(names)).isdisjoint(names))
    formula = ForAll(names, theorem.conclusion) if names else theorem.conclusion
    need(closure(free_names(formula)).isdisjoint(names))
    need(all(own.extent.free.isdisjoint(names[at:]) for at, own in enumerate(names) if own.size is not None))
    return derive(theorem.scope, formula, theorem, closing=names)


def instantiate(context: Context, theorem: Theorem, values: Substitution) -> Theorem:
    """Put values for names of which its scope says nothing. That each has its name's sort becomes a hypothesis."""
    values, names = _checked(context, theorem, values)
    hypotheses = tuple(_conditions(context, theorem, values))
    conclusion = _substituted(context, theorem.conclusion, values)
    return derive(context, conclusion, theorem, hypotheses=hypotheses, about=names, closing=values)


def instance(context: Context, theorem: Theorem, values: Substitution) -> Theorem | None:
    """As `instantiate`, if all the hypotheses are evident."""
    values, names = _checked(context, theorem, values)
    if not all(map(context.holds, _conditions(context, theorem, values))):
        return None
    conclusion = _substituted(context, theorem.conclusion, values)
    return derive(context, conclusion, theorem, hypotheses=(), about=names, closing=values)


def rewriting(context: Context, equation: Theorem, atom: Atom, values: Substitution) -> Theorem | None:
    """An `instance` of atom - value = 0. The atom is left standing, though the normal form would replace it."""
    values, names = _checked(context, equation, values)
    need(equation.literal.signs == NIL and atom.head not in values and not (values and atom.bound))
    if not all(map(context.holds, _conditions(context, equation, values))):
        return None
    value = rewrite.refresh(context, atom.value - equation.literal.poly, values)
    if values:
        args = tuple(rewrite.safely(context, arg, values) for arg in atom.args)
        atom = Atom(atom.kind, args, atom.head, atom.orders)
    return derive(context, Literal(atom.value - value, NIL), equation, hypotheses=(), about=names, closing=values)


def choose(context: Context, theorem: Theorem) -> Theorem:
    """From ∃, new names for witnesses. They belong to the context, and no theorem takes them out of it."""
    formula = theorem.conclusion
    if not isinstance(formula, Exists) or not context.is_valid(theorem) or not context.is_leaf:
        raise Refused
    need(all(name.is_fixed or name in context.fixed for name in free_names(formula)))
    values, ranges = constants(context, formula.names)
    context.fixed |= closure(free_names(formula).union(values.values()))
    context.chosen += tuple(values.values())
    return derive(context, And((*ranges, rewrite.restate(context, formula.body, values))), theorem)


def normalise(context: Context, theorem: Theorem) -> Theorem:
    conclusion = rewrite.restate(context, theorem.conclusion)
    return derive(context, conclusion, theorem, about=free_names(theorem.conclusion))


def weaken(context: Context, theorem: Theorem, wanted: Definite) -> Theorem:
    """The same matrix in other names; and one that is definite is semidefinite."""
    if not isinstance(known := theorem.conclusion, Definite) or known.strict < wanted.strict:
        raise Refused
    need(matrices.same(context, *((own.names, rewrite.safely(context, own.poly)) for own in (known, wanted))))
    return derive(context, wanted, theorem, about=theorem.free | free_names(wanted))


def normal_form(context: Context, poly: Poly) -> Theorem:
    """The polynomial less its normal form is zero."""
    return derive(context, Literal(poly - rewrite.refresh(context, poly), NIL), about=poly.free)


def congruence(context: Context, poly: Poly, atom: Atom, parts: tuple[Poly, ...]) -> Theorem:
    """If these are equal to the atom's parts, putting them in their place leaves the polynomial's value as it is."""
    need(len(parts) == len(atom.parts))
    gaps: list[Formula] = [Literal(old - new, NIL) for old, new in zip(atom.parts, parts, strict=True)]
    if atom.bound:
        gaps[-1] = every(atom.bound, gaps[-1])
    body = parts[-1] if atom.bound else None
    new = Atom(atom.kind, parts[: len(atom.args)], atom.head, atom.orders, atom.bound, body)
    value = rewrite.exchange(context, new.value, {atom: rewrite.safely(context, atom.value)})
    rest = rewrite.exchange(context, poly, {atom: value})
    return derive(context, Literal(poly - rest, NIL), hypotheses=tuple(gaps), about=poly.free | atom.free | new.free)


def constants(context: Context, names: Sequence[Name]) -> tuple[dict[Name, Name], list[Formula]]:
    """New names for values of quantified ones. An index becomes an integer, with its bound as a formula."""
    values: dict[Name, Name] = {}
    ranges: list[Formula] = []
    for name in names:
        own = fresh(name.integer, name.signs, source=name.source)
        if name.size is not None:
            ranges.append(Literal(rewrite.safely(context, name.size, values) - own.value, POSITIVE))
        values[name] = own
    return values, ranges


def _checked(context: Context, theorem: Theorem, values: Substitution) -> tuple[Substitution, list[Name]]:
    """The values in a form that may be multiplied, and the names that the instance takes to be in range."""
    spend(3)
    need(theorem.scope.fixed.isdisjoint(values))
    need(all(name.dependencies.isdisjoint(values) for name in theorem.indices if name not in values))
    checked: dict[Name, rewrite.Value] = {}
    names = [name for name in theorem.free if name not in values]
    for name, value in values.items():
        if isinstance(value, Family):
            need(name.signs == ANY and not name.integer)
            value = replace(value, body=rewrite.safely(context, value.body))
        elif isinstance(value, Poly):
            value = rewrite.safely(context, value)
        elif name.size is not None or value.size is not None:
            value = value.value
        else:
            need(value.integer >= name.integer and not value.signs & ~name.signs)
        checked[name] = value
        names += () if isinstance(value, Name) else value.free
    return checked, names


def _conditions(context: Context, theorem: Theorem, values: Substitution) -> Iterator[Formula]:
    for name, value in values.items():
        if not isinstance(value, Poly):
            continue
        size = None if name.size is None else rewrite.safely(context, name.size, values)
        if size is None or not (value.atom and value.atom.kind == "var" and value.atom.head.size == size):
            yield from [IsInteger(value)] * name.integer
            yield from [Literal(value, name.signs)] * (name.signs != ANY)
            yield from [] if size is None else [Literal(size - value, POSITIVE)]
    yield from (_substituted(context, hypothesis, values) for hypothesis in theorem.hypotheses)


def _substituted(context: Context, formula: Formula, values: Substitution) -> Formula:
    if isinstance(formula, Literal):
        return Literal(rewrite.safely(context, formula.poly, values), formula.signs)
    if free_names(formula).isdisjoint(values) and _is_well_formed(context, formula):
        return formula
    return rewrite.restate(context, formula, values)


def _is_well_formed(context: Context, formula: Formula) -> bool:
    return all(signs.is_well_formed(context, poly) for poly in polys(formula))
