"""Replaying how a step uses earlier ones, by the core's rules. A wrong record can only lose a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from ..core import logic
from ..core.context import Context
from ..core.formulas import And, ForAll, Formula, Implies, free_names
from ..core.goal import Goal
from ..core.masks import ANY, NONNEGATIVE, POSITIVE
from ..core.rewrite import Family, Value
from ..core.terms import ONE, Name, closure, fresh
from ..core.theorem import Theorem
from ..core.work import Refused, Unsupported
from ..elaborate.axioms import instance
from ..elaborate.chance import OUTCOME, at_outcome
from ..elaborate.lemmas import Lemma
from ..elaborate.scope import name_of
from ..elaborate.terms import Translator
from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.randomness import is_random
from ..notation.scope import substitute
from ..notation.shapes import SCALAR, is_infinite, shape
from ..notation.traversal import free_symbols
from .definite import from_inverses
from .facts import Facts
from .prover import Prover

HYPOTHESIS_BUDGET = 20_000


@dataclass(frozen=True)
class Substitution:
    values: tuple[tuple[t.Symbol, Expr], ...]  # with every symbol whose size changes


@dataclass(frozen=True)
class Generalisation:
    variable: t.Symbol
    lower: Expr | None
    upper: Expr | None


@dataclass(frozen=True)
class Specialisation:
    value: Expr
    starts: tuple[Expr, ...]  # of the ranges that it is meant to be in


Use = Substitution | Generalisation | Specialisation


@dataclass(frozen=True)
class Citation:
    lemmas: tuple[Lemma, ...]
    uses: tuple[Use, ...] = ()  # the innermost first
    statements: tuple[Expr, ...] = ()  # what it is expected to give
    needs: tuple[Lemma, ...] = ()  # which may show that its hypotheses hold
    under_premise: bool = False  # whether it has to wait until the premise of the claim is assumed

    @property
    def is_plain(self) -> bool:
        return not (self.uses or self.under_premise)


def theorems(context: Facts, citation: Citation) -> list[Theorem]:
    """What its lemmas say here. A hypothesis that cannot be proved stays, as a premise."""
    found = [own for lemma in citation.lemmas for own in _normal(context, lemma, citation.uses)]
    if any(theorem.hypotheses for theorem in found):
        needs = [logic.discharge(own) for lemma in citation.needs for own in _normal(context, lemma, ())]
        inner = context.assume(*(own.conclusion for own in needs))
        proofs = [_proof(context, inner, own) for own in dict.fromkeys(h for each in found for h in each.hypotheses)]
        met = {
            own.conclusion: logic.tautology(context, own.conclusion, own, *needs) for own in proofs if own is not None
        }
        found = [_cut(context, theorem, met.get) for theorem in found]
    inverses = (own for statement in citation.statements for own in from_inverses(context, statement))
    return [*map(logic.discharge, found), *inverses]


def _normal(context: Context, lemma: Lemma, uses: tuple[Use, ...]) -> Iterator[Theorem]:
    """Without the hypotheses that are evident."""
    if any(map(_is_pointwise, uses)):
        uses = (*uses, Generalisation(OUTCOME, None, None))
    with suppress(Refused, Unsupported):
        for theorem in _replayed(Translator(context), lemma, uses):
            yield _cut(context, logic.normalise(context, theorem), partial(logic.evident, context))


def _is_pointwise(use: Use) -> bool:
    """Whether it puts a random variable for a constant, which has to be done one outcome at a time."""
    if isinstance(use, Substitution):
        return any(is_random(value) and not symbol.random for symbol, value in use.values)
    return isinstance(use, Specialisation) and is_random(use.value)


def _replayed(scope: Translator, lemma: Lemma, uses: tuple[Use, ...]) -> list[Theorem]:
    """The scope binds the symbols that later uses have changed."""
    context, earlier = scope.facts, uses[:-1]
    match uses[-1] if uses else None:
        case Substitution(values):
            inner = scope.inner({symbol: _value(scope, symbol, value) for symbol, value in values})
            sizes = {symbol: substitute(value, scope.sizes) for symbol, value in values if symbol.shape == SCALAR}
            inner.sizes = {**scope.sizes, **sizes}
            return _replayed(inner, lemma, earlier)
        case Generalisation() as use:
            return _generalised(scope, lemma, earlier, use)
        case Specialisation() as use:
            found = (own for theorem in _replayed(scope, lemma, earlier) for own in _specialised(scope, theorem, use))
            return [part for theorem in found for part in _conjuncts(context, theorem)]
    symbols = free_symbols(t.And((*lemma.premises, lemma.conclusion)))
    changed = (own for own in symbols if not scope.bindings.keys().isdisjoint(free_symbols(own)))
    theorem = instance(context, lemma, {own: scope.bindings.get(own, name_of(own)) for own in changed}, scope.sizes)
    if isinstance(theorem.conclusion, Implies):
        (theorem,) = logic.eliminate(context, theorem)[1]
    return _conjuncts(context, theorem)


def _generalised(scope: Translator, lemma: Lemma, earlier: tuple[Use, ...], use: Generalisation) -> list[Theorem]:
    """For all values of a new name. What a theorem assumes of one value, it then assumes of all."""
    context, variable, apart = scope.facts, use.variable, scope.inner()
    guards: tuple[Formula, ...] = ()
    value: Value
    if use.lower is None or use.upper is None:
        value = name = scope.quantified(variable)
    elif is_infinite(use.lower) or is_infinite(use.upper):
        least = use.lower.value if isinstance(use.lower, t.Number) else -1
        value = name = fresh(True, POSITIVE if least > 0 else NONNEGATIVE if least == 0 else ANY, source=variable)
        guards = (apart.inner({variable: name}).statement(t.Between(variable, use.lower, use.upper)),)
    else:
        name = fresh(size=apart.term(use.upper) - apart.term(use.lower) + 1, source=variable)
        value = apart.term(use.lower) + name.value

    def closed(formula: Formula) -> Formula:
        return Implies(And(guards), formula) if guards else formula

    found = []
    for theorem in _replayed(scope.inner({variable: value}), lemma, earlier):
        varying = [own for own in theorem.hypotheses if name in closure(free_names(own))]
        for_all = [ForAll((name,), closed(own)) for own in varying]
        each = [logic.eliminate(context, logic.assume(context, own))[1][0] for own in for_all]
        given = (*(own for own in theorem.hypotheses if own not in varying), *for_all)
        body = logic.tautology(context, closed(theorem.conclusion), theorem, *each, given=given)
        found.append(logic.generalise(body, (name,)))
    return found


def _specialised(scope: Translator, theorem: Theorem, use: Specialisation) -> Iterator[Theorem]:
    context = scope.facts
    match theorem.conclusion:
        case ForAll((Name(source=t.Symbol() as variable),)):
            (name,), (body,) = logic.eliminate(context, theorem)
            if name.size is not None:
                places = (scope.inner().term(use.value - start) for start in use.starts)
                yield from (logic.instantiate(context, body, {name: place}) for place in places)
            elif _has_room(variable, use.value):
                yield logic.instantiate(context, body, {name: _value(scope, variable, use.value)})


def _conjuncts(context: Context, theorem: Theorem) -> list[Theorem]:
    if not isinstance(theorem.conclusion, And):
        return [theorem]
    return [own for part in logic.eliminate(context, theorem)[1] for own in _conjuncts(context, part)]


def _has_room(variable: t.Symbol, value: Expr) -> bool:
    if variable.slots or getattr(value, "slots", 0):
        return variable.slots == getattr(value, "slots", 0)
    return all(own != t.ONE or other == t.ONE for own, other in zip(variable.shape, shape(value), strict=True))


def _value(scope: Translator, symbol: t.Symbol, value: Expr) -> Value:
    """In the form that the symbol takes: it keeps an axis whose length has become 1."""
    outcome = (fresh(),) if symbol.random else ()
    apart = at_outcome(scope, *outcome) if outcome else scope.inner()
    sides = value.shape if isinstance(value, t.Symbol) else shape(value)
    is_alike = [own == t.ONE for own in sides] == [own == t.ONE for own in symbol.shape]
    if isinstance(value, t.Symbol) and is_alike and value.random == symbol.random:
        own = scope.binding(value)
        return own.value if isinstance(own, Name) and sides == SCALAR and not (value.slots or outcome) else own
    slots = tuple(fresh(integer=True) for _ in range(symbol.slots))
    if slots:
        assert isinstance(value, t.Symbol)
        indices = [t.Symbol(name.label, integer=True) for name in slots]
        apart, value = apart.inner(dict(zip(indices, slots, strict=True))), t.Indexed(value, tuple(indices))
    axes = zip(symbol.shape, apart.axes(shape(value)), strict=True)
    parameters = (*outcome, *slots, *(axis or fresh(size=ONE) for side, axis in axes if side != t.ONE))
    body = scope.adopt(apart, apart.term(value))
    return Family(parameters, body) if parameters else body


def _cut(context: Context, theorem: Theorem, proof: Callable[[Formula], Theorem | None]) -> Theorem:
    """Without the hypotheses that have a proof."""
    proofs = {own: found for own in theorem.hypotheses if (found := proof(own)) is not None}
    left = tuple(own for own in theorem.hypotheses if own not in proofs)
    return logic.tautology(context, theorem.conclusion, theorem, *proofs.values(), given=left) if proofs else theorem


def _proof(context: Context, inner: Context, formula: Formula) -> Theorem | None:
    Prover(goal := Goal(inner, formula)).run(HYPOTHESIS_BUDGET)
    return goal.theorem and logic.export(context, goal.theorem)
