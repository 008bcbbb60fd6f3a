"""Random variables and expectations, as terms of the core.

A random variable takes the outcome ω, a real, as its first argument, and "almost surely" becomes "for all ω". That is
sound because a proof meets only countably many such statements, whose null sets can be left out of the sample space.

Like every term, an expectation is total: it is some linear functional that is the mean of each integrable function.
A conditional one is the same under a regular conditional distribution. Only `definedness` asks that a mean exist.

*Information* is the sum of one `VARIABLE` atom for each array of random variables, and 0 for none.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import TypeVar

from ..core import algebra, binders, rewrite
from ..core.context import Context
from ..core.formulas import ForAll, Formula, Literal, every, polys
from ..core.masks import POSITIVE
from ..core.terms import ZERO, Atom, Name, Poly, add, constant, exposed, fresh
from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.laws import LAWS
from ..notation.randomness import has_chance, is_random
from ..notation.shapes import is_infinite, shape
from ..notation.traversal import walk
from .scope import Scope

AnyScope = TypeVar("AnyScope", bound=Scope)
OUTCOME = t.Symbol("the outcome")  # its key among a scope's bindings


class Chance(Enum):
    """Each of the first four binds the outcome, and then perhaps indices. A predicate holds where it is positive."""

    MEAN = "expectation"  # if it is conditional, its arguments are the outcome and the information
    INTEGRABLE = "integrability"
    MOMENTS = "finite moments"  # of every order, at each value of the indices
    VARIABLE = "random variable"
    INDEPENDENT = "independence"  # of the information in each argument but the first, given the first
    FAMILY = "independence in a family"  # of the information in the body, over an index, given the argument
    IID = "independence and one law"
    LAW = "law"  # its arguments are the information, the law's place in its table, the variable and the parameters
    REGULARITY = "the usual regularity"

    def __call__(self, context: Context, names: tuple[Name, ...], body: Poly, *args: Poly) -> Poly:
        return binders.operator(context, self, args, names, body)

    def heads(self, atom: Atom) -> bool:
        return atom.kind == "op" and atom.head.source is self


MEAN, INTEGRABLE, MOMENTS, VARIABLE, INDEPENDENT, FAMILY, IID, LAW, REGULARITY = Chance


def true(predicate: Poly) -> Literal:
    return Literal(predicate, POSITIVE)


def information(mean: Atom) -> Poly:
    return mean.args[1] if mean.args else ZERO


def moments(context: Context, array: Name | rewrite.Family, arity: int) -> Literal:
    """What the declaration of a random variable says. Its `arity` counts the outcome."""
    names = tuple(fresh() for _ in range(arity))
    args = tuple(name.value for name in names)
    entry = algebra.variable(context, array, args) if isinstance(array, Name) else array.at(context, args)
    return true(MOMENTS(context, names, entry))


def declared(scope: Scope, symbol: t.Symbol) -> Formula:
    array = scope.binding(symbol)
    if isinstance(array, Poly):
        raise Unsupported(f"{symbol.name} needs a value at each outcome")
    return moments(scope.facts, array, 1 + symbol.slots + len(scope.indices(symbol.shape)))


def outcome(scope: Scope, wanted_by: Expr) -> Poly:
    """So that nothing random is ever taken for a constant."""
    if not isinstance(found := scope.bindings.get(OUTCOME), Name):
        raise Unsupported(f"{wanted_by} is random, and stands where a constant is needed")
    return found.value


def at_outcome(scope: AnyScope, name: Name) -> AnyScope:
    inner = scope.inner({OUTCOME: name})
    inner.outer, inner.ranges = None, ()
    return inner


def mean(scope: Scope, expr: t.Expectation) -> Poly:
    known = _known(scope, expr.given)
    name, body = _everywhere(scope, lambda inner: inner.term(expr.body))
    return MEAN(scope.facts, (name,), body, *((outcome(scope, expr), known) if known else ()))


def statement(scope: Scope, expr: t.Stochastic) -> Formula:
    match expr:
        case t.AlmostSurely(event):
            inner = at_outcome(scope, name := fresh())
            formula = inner.statement(event)
            scope.absorb(inner, lambda proviso: ForAll((name,), proviso))
            formula = every((name,), formula) if is_random(event) else formula
            return formula if inner.facts is scope.facts else rewrite.restate(scope.facts, formula)
        case t.Integrable(t.Symbol(random=True) as symbol, True):
            return declared(scope, symbol)
        case t.Integrable(operand, every_power):
            name, body = _everywhere(scope, lambda inner: inner.term(operand))
            predicate = (MOMENTS if every_power else INTEGRABLE)(scope.facts, (name,), body)
            return every(scope.indices(shape(operand)), true(predicate))
        case t.Distributed(operand, law, given):
            known, parts = _known(scope, given), (_variable(scope, own) for own in (operand, *law.parameters))
            return true(LAW(scope.facts, (), ZERO, known, constant(list(LAWS).index(law.name)), *parts))
        case t.Regularity():
            return true(REGULARITY(scope.facts, (), ZERO))
        case t.Independent(groups, given):
            return true(INDEPENDENT(scope.facts, (), ZERO, *(_information(scope, own) for own in (given, *groups))))
        case t.IndependentFamily(t.Stack(t.Jointly() as group, variable, lower, upper), given, identical):
            index = fresh(size=scope.integer(upper) - scope.integer(lower) + 1)
            inner = scope.inner({variable: scope.integer(lower) + index.value})
            body = _information(inner, group)
            scope.absorb(inner, lambda proviso: ForAll((index,), proviso))
            known = _information(scope, given)
            return true((IID if identical else FAMILY)(scope.facts, (index,), scope.adopt(inner, body), known))
    raise Unsupported(f"{expr} is not a statement that Chalkproof can work with")


def is_granted(context: Context, condition: Expr) -> bool:
    """Whether the usual regularity covers it. Beside a law, which could refute it, that takes a tame body."""
    inner = condition
    while isinstance(inner, t.ForAll | t.Implies | t.AlmostSurely):
        inner = inner.body if isinstance(inner, t.ForAll) else inner.children[-1]
    if not isinstance(inner, t.Integrable):
        return False
    stated = [atom for own in context.hypotheses for poly in polys(own) for atom in exposed(poly)]
    has_law = states_law(condition) or any(map(LAW.heads, stated))
    known = {atom.head.source for atom in stated if atom.kind == "fn"}
    return not has_law or all(_is_tame(node, known) for node in walk(inner.operand))


def states_law(*statements: Expr) -> bool:
    return any(isinstance(node, t.Distributed) for own in statements if has_chance(own) for node in walk(own))


def _is_tame(node: Expr, known: set[object]) -> bool:
    """An unknown function is not, once something is `known` of its values."""
    match node:
        case t.Apply(function) if function.is_unknown and function.domain is None:
            return function not in known or not is_random(node)
        case t.Indexed(_, indices):
            return not any(map(is_random, indices))
        case t.Pow(_, t.Number(power)) if power >= 0:
            return True
        case t.Div(_, divisor):
            return not is_random(divisor)
        case t.Reduce(kind="sum", lower=lower, upper=upper) if is_random(node):
            return not any(is_random(end) or is_infinite(end) for end in (lower, upper))
    plain = t.Symbol | t.Entry | t.Add | t.Neg | t.Mul | t.Transpose | t.Trace | t.Norm | t.Named | t.Jointly
    return not is_random(node) or isinstance(node, plain | t.Expectation)


def _everywhere(scope: Scope, translate: Callable[[Scope], Poly]) -> tuple[Name, Poly]:
    """A term as a function of a new outcome. It is multiplied out, so that linearity sees its terms."""
    inner = at_outcome(scope, name := fresh())
    inner.holds_names = inner.as_written = False
    body = translate(inner)
    scope.absorb(inner, lambda proviso: ForAll((name,), proviso))
    return name, scope.adopt(inner, body)


def _known(scope: Scope, given: t.Jointly) -> Poly:
    return _information(scope, t.Jointly(tuple(filter(is_random, given.members))))


def _information(scope: Scope, group: t.Jointly) -> Poly:
    return add(_variable(scope, member) for member in group.members)


def _variable(scope: Scope, member: Expr) -> Poly:
    slots: dict[t.Symbol, Name] = {}
    if isinstance(member, t.Symbol) and member.slots:
        slots = {t.Symbol(f"slot {k}", integer=True): fresh(integer=True) for k in range(member.slots)}
        member = t.Indexed(member, tuple(slots))
    name, body = _everywhere(scope, lambda inner: inner.inner(slots).term(member) if slots else inner.term(member))
    axes = {axis: fresh(size=axis.size) for axis in scope.indices(shape(member))}
    names = (name, *slots.values(), *axes.values())
    return VARIABLE(scope.facts, names, rewrite.substitute(scope.facts, body, axes))
