"""Named laws, unknown joint densities, and what is taken under a density."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..notation import laws
from ..notation import tree as t
from ..notation.expr import Expr, NotationError, lift
from ..notation.joints import Factorisation
from ..notation.latex import latex as typeset
from ..notation.names import name_latex
from ..notation.scope import fresh, substitute
from ..notation.shapes import SCALAR, is_infinite, outcome_shape, shape
from ..notation.traversal import free_symbols
from .definitions import Defined
from .entries import listed
from .vocabulary import for_all, span, variable

__all__ = [
    "Normal", "Bernoulli", "Binomial", "Categorical", "Poisson", "Geometric", "Uniform", "Exponential", "Laplace",
    "Gamma", "Beta", "density", "entropy", "KL", "joint",
]  # fmt: skip

# Laws


def _law(name: str, *parameters: Any) -> t.Law:
    outcome_shape(law := t.Law(name, tuple(map(lift, parameters))))
    return law


def Normal(mean: Any, variance: Any) -> t.Law:
    """Of a scalar, or of a vector with a covariance matrix. A mean of 0 fits any size."""
    rows = t.ONE if lift(mean) != t.ZERO else shape(lift(variance))[0]
    return _law("Normal", mean if rows == t.ONE else t.Filled(t.ZERO, (rows, t.ONE)), variance)


def Bernoulli(p: Any) -> t.Law:
    return _law("Bernoulli", p)


def Binomial(n: Any, p: Any) -> t.Law:
    return _law("Binomial", n, p)


def Categorical(phi: Any) -> t.Law:
    """On 1 … k, for a vector of k probabilities."""
    if (first := getattr(lift(phi)[1], "first", (1, 1))[0]) != 1:
        raise NotationError(f"a categorical law is on 1 … k, but the entries of {phi} count from {first}")
    return _law("Categorical", phi)


def Poisson(rate: Any) -> t.Law:
    return _law("Poisson", rate)


def Geometric(p: Any) -> t.Law:
    """The number of trials up to the first success: 1, 2, …"""
    return _law("Geometric", p)


def Uniform(a: Any, b: Any) -> t.Law:
    return _law("Uniform", a, b)


def Exponential(rate: Any) -> t.Law:
    return _law("Exponential", rate)


def Laplace(mean: Any, scale: Any) -> t.Law:
    return _law("Laplace", mean, scale)


def Gamma(shape: Any, rate: Any) -> t.Law:
    return _law("Gamma", shape, rate)


def Beta(a: Any, b: Any) -> t.Law:
    return _law("Beta", a, b)


def density(law: Any, value: Any) -> Expr:
    """Or the mass, of a discrete law. It is 0 outside the support."""
    if not isinstance(law, t.Law):
        raise NotationError("write density(law, value), with a law such as Normal(0, 1)")
    sides = outcome_shape(law)
    return t.Density(law, t.Filled(t.ZERO, sides) if lift(value) == t.ZERO and sides != SCALAR else lift(value))


# Joint densities


@dataclass(frozen=True)
class Joint:
    """Called at some of its variables, it gives their marginal or conditional density."""

    whole: t.Marginal
    conditions: tuple[t.Symbol, ...]  # it is one density for each value of these

    def __call__(self, *variables: Any, given: Any = ()) -> Expr:
        whole, count = self.whole, len(self.whole.ranges)
        before, after = self._places(variables), self._places(listed(given))
        if not before or len({*before, *after}) < len(before) + len(after):
            raise NotationError(f"{whole.name} takes one variable or more, each once: it has {whole}")
        if max(before) >= count or sum(place >= count for place in after) < len(self.conditions):
            names = ", ".join(symbol.name for symbol in self.conditions)
            raise NotationError(f"{whole.name} is a density for each {names}, so that belongs in given=")
        values = (
            own if place >= count or place in (*before, *after) else None for place, own in enumerate(whole.values)
        )
        return replace(whole, values=tuple(values), given=tuple(sorted(after)))

    def independent(self, *groups: Any, given: Any = ()) -> Expr:
        """That it factorises so, at all values of these variables. A group may be a list."""
        parts, known = [listed(group) for group in groups], listed(given)
        if len(parts) < 2:
            raise NotationError(f"write {self.whole.name}.independent(x, y), or with given=z")
        members = [member for part in parts for member in part]
        product = t.Mul(tuple(self(*part, given=known) for part in parts))
        places, ranges = self._places((*members, *known)), self.whole.ranges
        slots = ((self.whole.values[at], ranges[at] if at < len(ranges) else None) for at in places)
        overs = ((symbol, *ends) if ends else symbol for symbol, ends in slots)
        statement = for_all(t.Relation("=", self(*members, given=known), product), *overs)

        def spelled(show: Callable[[Expr], str], sign: str, bar: str) -> str:
            *sides, condition = (", ".join(map(show, part)) for part in (*parts, known))
            grouped = (f"({side})" if part[1:] else side for side, part in zip(sides, parts, strict=True))
            return sign.join(grouped) + (bar + condition) * bool(known)

        head = self.whole.latex or name_latex(self.whole.name)
        shown = spelled(typeset, rf" \perp_{{{head}}} ", r" \mid ")
        return Factorisation(f"{spelled(str, ' ⊥ ', ' | ')} under {self.whole.name}", (), statement, shown)()

    def _places(self, variables: tuple[Any, ...]) -> list[int]:
        slots = self.whole.values[: len(self.whole.ranges) + len(self.conditions)]
        for own in (own for own in map(lift, variables) if own not in slots):
            raise NotationError(
                f"{own} is no variable of {self.whole}: name the variable, and put in a value with subs"
            )
        return [slots.index(lift(own)) for own in variables]


def joint(name: str, *variables: Any, given: Any = (), parameters: Any = (), latex: str = "") -> Joint:
    """An unknown positive density with total 1, of real symbols and of indices with ranges."""
    if not isinstance(name, str) or not variables:
        raise NotationError('write joint("p", x, (z, 1, k))')
    own = dict(map(_slot, variables))
    conditions = tuple(map(variable, listed(given)))
    symbols = (*own, *conditions, *map(variable, listed(parameters)))
    if len({symbol.name for symbol in symbols}) < len(symbols) or len(own) < len(variables):
        raise NotationError(f"{name} has the same symbol twice")
    for symbol in symbols:
        ends = t.And((*(own.get(symbol) or ()), *symbol.shape))
        if symbol.random:
            raise NotationError(f"{symbol.name} is random, and a density is of an ordinary symbol: use symbols()")
        if symbol.slots or any(map(is_infinite, ends.statements)) or set(symbols) & set(free_symbols(ends)):
            raise NotationError(
                f"{symbol.name} must be one symbol, whose size or finite range no other variable changes"
            )
    is_table = all(symbol.integer and symbol.shape == SCALAR for symbol in symbols)
    table = t.Symbol(name + "\u0303", sign="positive", slots=len(symbols), part_of=name) if is_table else None
    places = tuple(range(len(own), len(own) + len(conditions)))
    whole = t.Marginal(name, latex, tuple(map(t.Slot, symbols)), tuple(own.values()), symbols, places, table)
    return Joint(whole, conditions)


def _slot(written: Any) -> tuple[t.Symbol, tuple[Expr, Expr] | None]:
    if isinstance(written, tuple | list):
        index, lower, upper = span(written)
        if not index.integer or index.shape != SCALAR:
            raise NotationError(f"only an index has a range here, and {index.name} is not one")
        return index, (lower, upper)
    if (symbol := variable(written)).integer or symbol.sign or symbol.shape[1] != t.ONE:
        raise NotationError(f"{symbol.name} must be an index with a range, or a real symbol or vector of either sign")
    return symbol, None


# Under a density


def Expectation(value: Any, *under: Any, latex: str = "") -> Expr:
    """Under a law, as `Expectation(z**2, z, Normal(0, 1))`, or under a density at its variables."""
    return _moment("Expectation", (value,), under, latex)


def Variance(value: Any, *under: Any, latex: str = "") -> Expr:
    return _moment("Covariance", (value,), under, latex)


def Covariance(first: Any, second: Any, *under: Any, latex: str = "") -> Expr:
    return _moment("Covariance", (first, second), under, latex)


def Probability(event: Any, *under: Any, latex: str = "") -> Expr:
    return _moment("Probability", (event,), under, latex)


def _moment(kind: t.MomentKind, operands: tuple[Any, ...], under: tuple[Any, ...], latex: str = "") -> Expr:
    if len(under) == 2 and isinstance(under[1], t.Law):
        under = (t.Density(under[1], lift(under[0])),)
    if len(under) != 1 or not (spans := _spans(under[0])):
        raise NotationError(
            "give a distribution at its arguments, as in Expectation(y, p(y, phi)), "
            "or a symbol and a law, as in Expectation(z**2, z, Normal(0, 1))"
        )
    form: Any = t.Weighted(under[0], tuple(map(lift, operands)))
    for outcome, discrete, ends in reversed(spans):
        form = t.Reduce(form, outcome, "sum", *ends) if discrete else t.Integral(form, outcome, *ends)
    moment = t.Moment(kind, form)
    # The name has no arguments, since the random variable is bound and must not look free.
    return Defined(str(moment), (), moment, latex)() if latex else moment


def entropy(of: Any) -> Expr:
    """In nats, of a law or of a density at its variables."""
    return _moment("entropy", (), (t.Density(of, _outcome(of)) if isinstance(of, t.Law) else of,))


def KL(first: Any, second: Any) -> Expr:
    """The Kullback–Leibler divergence of two laws, or of two densities of the same variables."""
    if isinstance(first, t.Law) and isinstance(second, t.Law):
        outcome = _outcome(first, second)
        first, second = t.Density(first, outcome), t.Density(second, outcome)
    own, other = ({entry[:2] for entry in _spans(side)} for side in (first, second))
    if not own or own != other:
        raise NotationError(
            "KL takes two laws, or two densities of the same variables, both discrete or both continuous"
        )
    return _moment("KL", (second,), (first,))


def _outcome(*among: t.Law) -> t.Symbol:
    return fresh(t.Symbol("outcome", all(map(laws.is_discrete, among)), shape=outcome_shape(among[0])), *among)


class _Span(NamedTuple):
    outcome: t.Symbol
    discrete: bool
    ends: tuple[Expr, Expr]


def _spans(of: Any) -> list[_Span]:
    """One for each variable of a density, and none for anything else."""
    others: Sequence[Expr]
    match of:
        case t.Density(law, value):
            spans, others = [_Span(variable(value), laws.is_discrete(law), laws.ends(law))], [law]
            if spans[0].outcome.integer and not spans[0].discrete:
                raise NotationError(f"{value} is an integer, but {law} is the law of a real variable")
        case t.Marginal(ranges=ranges, values=values, given=given):
            places = [place for place in range(len(ranges)) if values[place] is not None and place not in given]
            spans = [_Span(variable(values[place]), True, ends) for place in places if (ends := ranges[place])]
            if len(spans) < len(places):
                raise NotationError(f"{of} is an unknown density of a real variable, under which nothing can be taken")
            others = [own for place, own in enumerate(values) if own is not None and place not in places]
            others += [end for ends in ranges for end in ends or ()]
        case t.Named(Defined(bounds=(lower, upper), parameters=(first, *rest)), (value, *others)):
            at = dict(zip(rest, others, strict=True))
            spans = [_Span(variable(value), first.integer, (substitute(lower, at), substitute(upper, at)))]
        case _:
            return []
    for place, (outcome, _, _) in enumerate(spans):
        if outcome.random:
            raise NotationError(f"{outcome.name} is random, and a density binds an ordinary symbol: use symbols()")
        if outcome in free_symbols(t.And((*others, *(own.outcome for own in spans[:place])))):
            raise NotationError(f"{outcome.name} is the random variable, so it cannot be in the other arguments too")
    return spans
