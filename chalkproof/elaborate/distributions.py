"""What follows from a random variable's having a named law, and what shows that it has one.

Each rule checks what it needs, or raises `Refused`. Source: Grimmett and Stirzaker, Probability and Random Processes,
chapters 4 and 5.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..core import algebra, rewrite, signs, sums
from ..core.context import Context
from ..core.formulas import And, ForAll, Formula, Implies, Literal, every
from ..core.masks import NEGATIVE, NIL
from ..core.terms import Atom, Name, Poly, fresh
from ..core.theorem import Theorem
from ..core.work import Refused, need
from ..notation import laws
from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import EXP, Function
from ..notation.moments import expectation
from .axioms import method
from .chance import INTEGRABLE, LAW, MEAN, MOMENTS, information, true
from .definedness import conditions
from .expectations import group_at, locate, places, places_of, sources
from .terms import Translator

DEFINITION = "means under a law"
Z, T, F = t.Symbol("z"), t.Symbol("t"), Function("f")


@dataclass(frozen=True)
class Stated:
    """The parts of a `LAW` atom. Each but the name and the information is a `VARIABLE` atom."""

    name: str
    known: Poly
    operand: Atom
    parameters: tuple[Atom, ...]

    @classmethod
    def of(cls, atom: Atom | None) -> Stated:
        if atom is None or not LAW.heads(atom):
            raise Refused
        operand, *parameters = (own.atoms[0] for own in atom.args[2:])
        return cls(list(laws.LAWS)[int(atom.args[1].offset)], atom.args[0], operand, tuple(parameters))

    @classmethod
    def by(cls, fact: Theorem) -> Stated:
        need(fact.conclusion == true(fact.literal.poly))
        return cls.of(fact.literal.poly.atom)

    @property
    def is_fixed(self) -> bool:
        """Whether the parameters are constants."""
        return all(own.bound[0] not in own.body.free for own in self.parameters)

    def args(self, outcome: Name) -> tuple[Poly, ...]:
        return (outcome.value, self.known) if self.known else ()

    def law(self, context: Context, outcome: Poly) -> tuple[t.Law, dict[Any, rewrite.Value]]:
        """In symbols, with their values at the outcome."""
        need(not self.operand.bound[1:])
        values: dict[Any, rewrite.Value] = {}
        symbols = []
        for at, own in enumerate(self.parameters):
            (name, *axes), body = rewrite.opened(context, own)
            body, size = rewrite.substitute(context, body, {name: outcome}), t.Symbol("k", integer=True)
            symbols.append(t.Symbol(f"p{at}", shape=(size if axes else t.ONE, t.ONE)))
            values[symbols[-1]] = rewrite.Family(tuple(axes), body) if axes else body
            values |= {size: axes[0].extent} if axes else {}
        return t.Law(self.name, tuple(symbols)), values


def entry(context: Context, variable: Atom, *place: Name) -> Poly:
    """Of a `VARIABLE` atom, at an outcome and at indices."""
    return rewrite.substitute(context, variable.body, dict(zip(variable.bound, place, strict=True)))


def consequences(context: Context, fact: Theorem) -> Iterator[Theorem]:
    """Where it lies, and its first two moments."""
    stated, outcome = Stated.by(fact), fresh()
    if not stated.operand.bound[1:]:
        law, values = stated.law(context, outcome.value)
        scope = Translator(context, values | {Z: entry(context, stated.operand, outcome)})
        inside = scope.statement(laws.support(law, Z))
        formula = rewrite.restate(context, Implies(scope.proviso, inside))
        yield method(context, DEFINITION, ForAll((outcome,), formula), fact)
    if stated.is_fixed:
        names, body = rewrite.opened(context, stated.operand)
        yield method(context, DEFINITION, every(names[1:], true(MOMENTS(context, names[:1], body))), fact)
    for equation in _normal_moments(context, stated) if stated.name == "Normal" else ():
        yield method(context, DEFINITION, equation, fact)


def mean(context: Context, atom: Atom, fact: Theorem, hole: Name, function: Poly) -> Theorem:
    """E[f(X)] is the sum or integral of f times the density, if that converges absolutely. So f(X) is integrable."""
    stated, (outcome,) = Stated.by(fact), atom.bound
    need(stated.is_fixed and not atom.args or MEAN.heads(atom) and stated.known and stated.known == information(atom))
    need((MEAN.heads(atom) or INTEGRABLE.heads(atom)) and outcome not in function.free)
    function = rewrite.safely(context, function)
    law, values = stated.law(context, atom.args[0] if atom.args else outcome.value)
    need(rewrite.safely(context, function, {hole: entry(context, stated.operand, outcome)}) == atom.body)
    power = function.monomial[0][1] if function.atoms == hole.value.atoms and len(function.terms) == 1 else 0
    is_power = power > 0 and power.denominator == 1 and function == hole.value ** int(power)
    values[F] = rewrite.Family((hole,), function)
    exists, value = _under(context, Z**power if is_power else F(Z), law, values)
    need(context.holds(exists))
    conclusion = true(atom.value) if INTEGRABLE.heads(atom) else Literal(atom.value - value, NIL)
    return method(context, DEFINITION, conclusion, fact, about=atom.free)


def by_transform(context: Context, atom: Atom) -> Theorem:
    """That it has the law, if E[exp(tX)] is what the law makes it for all t < 0."""
    stated, outcome, rate = Stated.of(atom), fresh(), fresh(signs=NEGATIVE)
    need(stated.is_fixed and not stated.known)
    law, values = stated.law(context, outcome.value)
    exists, value = _under(context, EXP(T * Z), law, values | {T: rate.value})
    body = algebra.exp(context, rate.value * entry(context, stated.operand, outcome))
    agree = true(INTEGRABLE(context, (outcome,), body)), Literal(MEAN(context, (outcome,), body) - value, NIL)
    return method(
        context, "uniqueness of Laplace transforms", Implies(ForAll((rate,), And((exists, *agree))), true(atom.value))
    )


def normality(context: Context, atom: Atom, law_of: Callable[[Atom], Theorem], apart: Theorem | None) -> Theorem:
    """That an affine function of independent normal variables is normal, if it has the mean and the covariance.

    Its coefficients may depend on what is given. One normal variable needs no independence, if it is given the same.
    """
    stated = Stated.of(atom)
    (outcome, *_), body = rewrite.opened(context, stated.operand)
    found = [(source, law_of(source)) for source in _linear_sources(context, body, outcome, stated.known)]
    owners = [Stated.by(fact) for _, fact in found]
    for (source, fact), own in zip(found, owners, strict=True):
        need(context.is_valid(fact, source.free) and locate(context, own.operand, source) is not None)
    need(stated.name == "Normal" and all(own.name == "Normal" for own in owners))
    if apart is None:
        need(len(set(owners)) == 1 and owners[0].known == stated.known and owners[0].operand.free <= atom.free)
    else:
        predicate = apart.literal.poly.atoms[0]
        need(not predicate.args[0] and all(own.is_fixed and not own.known for own in owners))
        taken = places_of(context, apart, stated.known)
        for (source, _), own in zip(found, owners, strict=True):
            (place,) = places(context, predicate, source.value, outcome)
            need(group_at(context, predicate, place) == own.operand.value)
            need(all(signs.is_nonzero(context, place - other) for other in taken))
    premise = And(tuple(_normal_moments(context, stated)))
    context.rely_on(frozenset().union(*(fact.axioms for _, fact in found)))
    return method(
        context, "affine maps of normal variables", Implies(premise, true(atom.value)), *filter(None, [apart])
    )


def _linear_sources(context: Context, poly: Poly, outcome: Name, known: Poly) -> Iterator[Atom]:
    for monomial in poly.terms:
        unknown = tuple(own for own in monomial if sources(context, own[0].value, outcome, known))
        names, flat = sums.flattened(context, unknown, (outcome,))
        if names:
            yield from _linear_sources(context, flat, outcome, known)
        elif unknown:
            need(sources(context, flat, outcome, known) == [flat.atom])
            yield unknown[0][0]


def _normal_moments(context: Context, stated: Stated) -> Iterator[Formula]:
    at, outcome = fresh(), fresh()
    rows, columns = ([fresh(size=axis.size) for axis in stated.operand.bound[1:]] for _ in range(2))
    (centre, spread), args, outer = (
        stated.parameters,
        stated.args(at),
        (at,) * bool(stated.known or not stated.is_fixed),
    )
    first, second = (entry(context, stated.operand, outcome, *own) for own in (rows, columns))
    left, right = (entry(context, centre, at, *own) for own in (rows, columns))
    yield every((*outer, *rows), Literal(MEAN(context, (outcome,), first, *args) - left, NIL))
    product = left * right + entry(context, spread, at, *rows, *columns)
    yield every((*outer, *rows, *columns), Literal(MEAN(context, (outcome,), first * second, *args) - product, NIL))


def _under(context: Context, body: Expr, law: t.Law, values: Mapping[Any, rewrite.Value]) -> tuple[Formula, Poly]:
    """That the mean of the body exists under the law, and that mean."""
    scope, moment = Translator(context, values), expectation(body, Z, law)
    scope.holds_names = False
    needs = [scope.statement(own.exact) for own in conditions(moment) if not any(map(scope.is_evident, own.sufficient))]
    value = scope.term(moment)
    exists = And((scope.proviso, *needs))
    return rewrite.restate(context, exists), rewrite.refresh(context, value)
