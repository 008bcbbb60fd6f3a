"""Sample spaces on which some variables have named laws.

Each of those is drawn afresh, given what its parameters read, so a mean over it is the sum or integral under its law.
No one value of it is an outcome with positive probability, so a statement that has to hold at each is not evaluated.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ..notation import laws
from ..notation import tree as t
from ..notation.expr import Expr, Unsupported, lift
from ..notation.moments import expectation
from ..notation.randomness import is_random
from ..notation.scope import substitute
from ..notation.shapes import SCALAR, outcome_shape, shape
from ..notation.traversal import conjuncts, free_symbols, walk
from .spaces import Layout, Outcome, Plan, Space, whole_number

MOMENTS = 4  # how many are compared where a law is claimed


@dataclass(frozen=True)
class Draw:
    symbol: t.Symbol
    index: Expr | None  # of a member, or of an entry
    law: t.Law
    given: t.Jointly


class DrawnSpace(Space):
    """An outcome has a value for each draw, after its coordinates."""

    def __init__(self, layout: Layout, plan: Plan, given: Sequence[Expr]) -> None:
        facts = [part for own in given for part in conjuncts(own)]
        stated = [own for own in facts if isinstance(_inner(own), t.Distributed)]
        subjects = [_subject(_inner(own).children[0]) for own in stated]
        drawn = {symbol for symbol, _ in subjects}
        self.defined: dict[t.Symbol, Expr] = {}  # by an equation, as a polynomial in others
        for fact in (own for own in facts if _defines(own, drawn, self.defined)):
            self.defined[_subject(_inner(fact).children[0])[0]] = fact
        rows = {symbol for symbol, index in subjects if index is not None and not symbol.slots}
        cliques = dict.fromkeys(filter(None, (own.difference(drawn, self.defined) for own in layout.cliques)))
        split = layout.split.difference(drawn, self.defined) | rows
        ranges = (*layout.ranges, *filter(None, map(_ends, stated)))
        super().__init__(replace(layout, cliques=tuple(cliques), split=split, ranges=ranges), plan)
        self.met = {*stated, *self.defined.values()}  # by construction
        self.draws = list(dict.fromkeys(draw for own in stated for draw in self._draws(own)))
        self.note = self._note()

    @property
    def assumptions(self) -> Iterator[Expr]:
        yield from super().assumptions
        outcome = self.outcome()
        for at, draw in enumerate(self.draws):
            kin = [own.index for own in self.draws if own.symbol == draw.symbol]
            read = {own for own in walk(draw.law) if is_random(own) and isinstance(own, t.Symbol | t.Indexed)}
            is_told = all(own in draw.given.members or getattr(own, "slots", 0) for own in read)
            is_later = set(outcome[self.width + at :]) & set(free_symbols(self.lowered(draw.given, outcome)))
            is_twice = len(set(kin)) < len(kin) or (
                kin[1:] and any(own is None or whole_number(own) is None for own in kin)
            )
            if is_later or is_twice or not is_told:
                raise Unsupported(f"a sample space on which {draw.symbol.name} has these laws")
            yield self.lowered(t.AlmostSurely(laws.valid(draw.law) & _has_kind(draw)))
            if (first := self._copied(at)) is not None:
                spread, model = draw.law.parameters[1], self.draws[first].law.parameters[1]
                yield t.Relation("=", spread * t.Trace(model), model * t.Trace(spread))

    def _note(self) -> str:
        names = ", ".join(dict.fromkeys(own.symbol.name for own in self.draws))
        if any(self._copied(at) is not None for at in range(len(self.draws))):
            return f"the laws of {names} are as given, and normal variables of one shape have correlation 1"
        return f"the law of {names} is as given" if len(self.draws) == 1 else f"the draws of {names} are independent"

    def given(self, statement: Expr) -> Expr:
        return t.And(tuple(super(DrawnSpace, self).given(own) for own in conjuncts(statement) if own not in self.met))

    def outcome(self) -> tuple[t.Symbol, ...]:
        serial = next(self.serial)
        kinds = ((laws.is_discrete(own.law), outcome_shape(own.law)) for own in self.draws)
        names = (t.Symbol(f"draw {serial} {at}", whole, shape=sides) for at, (whole, sides) in enumerate(kinds))
        return (*super().outcome(), *names)

    def member(self, symbol: t.Symbol, plain: t.Symbol, indices: tuple[Expr, ...], outcome: Outcome) -> Expr:
        if (fact := self.defined.get(symbol)) is not None:
            place = {fact.variable: indices[0]} if isinstance(fact, t.ForAll) else {}
            return self.lowered(substitute(_inner(fact).children[1], place), outcome)
        if not (places := [at for at, own in enumerate(self.draws) if own.symbol == symbol]):
            return super().member(symbol, plain, indices, outcome)
        branches = []
        for at in places:
            index = self.draws[at].index
            if index is None or index == indices[0]:
                return self._drawn(at, outcome)
            if None in (whole_number(index), whole_number(indices[0])):
                branches.append((self._drawn(at, outcome), t.Relation("=", indices[0], index)))
        constant = t.Indexed(replace(plain, slots=len(indices), part_of=symbol.name), indices)
        return t.Piecewise((*branches, (constant, t.TRUE))) if branches else constant

    def mean(self, body: Callable[[Outcome], Expr], given: t.Jointly = t.NOTHING, outcome: Outcome = ()) -> Expr:
        """A draw that is given is left as it is. That is right if those which its parameters read are given too."""
        values = {own: self.lowered(own, outcome) for own in given.members if is_random(own)}
        if not (known := {value for value in values.values() if self._reads(value, outcome)}):
            return super().mean(body, given, outcome)
        if not all(own in outcome and self._reads(own, outcome, deep=True) <= known for own in known):
            raise Unsupported(f"a sample space on which {given} is known")

        def with_known(own: Outcome) -> Expr:
            return body(tuple(old if old in known else new for old, new in zip(outcome, own, strict=True)))

        rest = t.Jointly(tuple(own for own, value in values.items() if value not in known))
        return super().mean(with_known, rest, outcome)

    def total(self, body: Expr, outcome: Sequence[t.Symbol]) -> Expr:
        for draw, name in reversed(list(zip(self.draws, outcome[self.width :], strict=True))):
            if name in free_symbols(body):
                body = expectation(body, name, self.lowered(draw.law, tuple(outcome)))  # type: ignore[arg-type]
        return super().total(body, outcome[: self.width])

    def everywhere(self, statement: Expr, *outcomes: Sequence[t.Symbol]) -> Expr:
        if any(self._reads(statement, tuple(own)) for own in outcomes):
            raise Unsupported("a statement about each value of a variable that has a named law")
        return super().everywhere(statement, *outcomes)

    def exists(self, term: Expr) -> Expr:
        if _is_polynomial(term):
            outcome = (*self.outcome()[: self.width], *(t.Filled(t.ONE, outcome_shape(own.law)) for own in self.draws))
            value = self.lowered(term, outcome)
            return self.everywhere(t.Relation("=", value, value), [own for own in outcome if isinstance(own, t.Symbol)])
        return self.lowered(t.Relation("=", t.Expectation(term), t.Expectation(term)))

    def reads(self, term: Expr, outcome: Outcome) -> set[Expr]:
        return super().reads(term, outcome) | self._reads(term, outcome, deep=True)

    def same_law(self, first: t.Jointly, second: t.Jointly, given: t.Jointly) -> Expr:
        outcome = self.outcome()
        draws = dict(zip(outcome[self.width :], self.draws, strict=True))
        values = [self.lowered(own, outcome) for group in (first, second) for own in group.members]
        if len(values) == 2 and not given.members and all(own in draws for own in values):
            one, other = (draws[own].law for own in values)  # type: ignore[index]
            if one == other and not is_random(one):
                return t.TRUE
        return super().same_law(first, second, given)

    def _reads(self, term: Expr, outcome: Outcome, deep: bool = False) -> set[Expr]:
        """The draws in it. If `deep`, also all that their parameters read."""
        found: set[Expr] = set()
        for draw, name in zip(self.draws, outcome[self.width :], strict=False):
            if name in free_symbols(term):
                found |= {name, *(self.reads(self.lowered(draw.law, outcome), outcome) if deep else ())}
        return found

    def _copied(self, at: int) -> int | None:
        """If they are tied, the first normal draw of the same shape, of which this one is an affine function."""
        kinds = [own.law.name == "Normal" and not own.given.members and outcome_shape(own.law) for own in self.draws]
        return first if self.plan.tied and kinds[at] and (first := kinds.index(kinds[at])) != at else None

    def _drawn(self, at: int, outcome: Outcome) -> Expr:
        if (first := self._copied(at)) is None:
            return outcome[self.width + at]
        (centre, spread), (old, model) = self.draws[at].law.parameters, self.draws[first].law.parameters
        return centre + (t.Trace(spread) / t.Trace(model)) ** (t.ONE / 2) * (outcome[self.width + first] - old)

    def _draws(self, fact: Expr) -> Iterator[Draw]:
        if isinstance(fact, t.ForAll) and (ends := _ends(fact)):
            for at in self.range(*ends):
                yield from self._draws(substitute(fact.body, {fact.variable: lift(at)}))
        elif isinstance(fact, t.Distributed):
            symbol, index = _subject(fact.operand)
            is_one_of_many = index in [*map(lift, self.members)] and symbol in self.layout.alike
            yield from (Draw(symbol, own, fact.law, fact.given) for own in [*map(lift, self.members)] * is_one_of_many)
            yield Draw(symbol, index, fact.law, fact.given)
        else:
            raise Unsupported(f"a sample space on which {fact}")


def in_moments(claim: Expr) -> Expr:
    """A weaker claim, in which a variable only has the first few moments of its law."""
    match claim:
        case t.And() | t.ForAll():
            return claim.map(in_moments)
        case t.Implies(premise, conclusion):
            return t.Implies(premise, in_moments(conclusion))
        case t.Distributed(operand, law):
            z = t.Symbol("value of", laws.is_discrete(law), shape=outcome_shape(law))
            powers = [z**k for k in range(1, MOMENTS + 1)] if shape(z) == SCALAR else [z, z * z.T]
            sides = ((substitute(own, {z: operand}), expectation(own, z, law)) for own in powers)
            return t.And(tuple(t.Relation("=", *map(t.Expectation, pair)) for pair in sides))
    return claim


def _inner(fact: Expr) -> Expr:
    return fact.body if isinstance(fact, t.ForAll) else fact


def _ends(fact: Expr) -> tuple[Expr, Expr] | None:
    if isinstance(fact, t.ForAll) and fact.lower is not None and fact.upper is not None:
        return fact.lower, fact.upper
    return None


def _subject(term: Expr) -> tuple[t.Symbol, Expr | None]:
    """The random variable that it is, or is a member or an entry of, and at which index."""
    match term:
        case t.Symbol(random=True):
            return term, None
        case t.Indexed(symbol, (index,)) if symbol.random and not is_random(index):
            return symbol, index
        case t.Entry(t.Symbol(random=True) as symbol, index, column, first) if not is_random(index):
            if (symbol.shape[1], symbol.first, column) == (t.ONE, first, lift(first[1])):
                return symbol, index
    raise Unsupported(f"a sample space on which the formula {term} has a stated law")


def _defines(fact: Expr, drawn: set[t.Symbol], earlier: dict[t.Symbol, Expr]) -> bool:
    """Whether it gives a variable of no declared kind, which nothing so far has used, as a polynomial in others."""
    if not (isinstance(equation := _inner(fact), t.Relation) and equation.op == "="):
        return False
    name, value = equation.children
    if isinstance(fact, t.ForAll):
        name = name.base if isinstance(name, t.Indexed) and name.indices == (fact.variable,) else t.ZERO
    if not isinstance(name, t.Symbol) or not name.random or name.sign or name.integer or name in drawn:
        return False
    is_new = name not in free_symbols(t.And((value, *earlier.values()))) and shape(value) == shape(equation.left)
    return is_new and _is_polynomial(value)


def _is_polynomial(term: Expr) -> bool:
    """In the random variables."""
    match term:
        case _ if not is_random(term):
            return True
        case t.Symbol():
            return True
        case t.Div(part) | t.Entry(part) | t.Indexed(part):
            return _is_polynomial(part) and not any(map(is_random, term.children[1:]))
        case t.Named(value=part):
            return _is_polynomial(part)
        case t.Pow(part, t.Number(power)):
            return power > 0 and power.denominator == 1 and _is_polynomial(part)
    return isinstance(term, t.Add | t.Neg | t.Mul | t.Transpose) and all(map(_is_polynomial, term.children))


def _has_kind(draw: Draw) -> Expr:
    """That the law keeps to what the variable declares."""
    symbol, (low, high), is_whole = draw.symbol, laws.ends(draw.law), laws.is_discrete(draw.law)
    if symbol.integer and not is_whole:
        return t.FALSE
    if not symbol.sign or (symbol.sign == "nonzero" and not is_whole):
        return t.TRUE
    end = -high if symbol.sign in ("negative", "nonpositive") else low
    if t.INFINITY in walk(end):
        return t.FALSE
    return end > 0 if is_whole and symbol.sign in ("positive", "negative", "nonzero") else end >= 0
