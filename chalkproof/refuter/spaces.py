"""Finite sample spaces, on which a statement about random variables becomes one about sums and families.

A space is a product of small coordinates. Which variable depends on which is only a guess at what meets the givens:
every statement, independence included, is rewritten to say exactly what it does on that space.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import combinations, count, product

from ..notation import tree as t
from ..notation.almost_sure import explicit
from ..notation.expr import Expr, Unsupported, lift
from ..notation.meaning import meaning
from ..notation.randomness import has_chance, is_random, variables
from ..notation.scope import substitute
from ..notation.shapes import linear, size
from ..notation.traversal import free_symbols, walk

MAX_OUTCOMES, MAX_VARIABLES = 81, 10
CONDITIONAL = (t.Expectation, t.Covariance, t.Probability, t.Independent, t.IndependentFamily)
Outcome = tuple[Expr, ...]  # a value, from 1, for each coordinate
Symbols = frozenset[t.Symbol]


@dataclass(frozen=True)
class Plan:
    weights: tuple[int, ...]  # of the values of each coordinate. With a 0, the probabilities are unknowns
    members: int = 2  # what a symbol that counts independent members is
    coarse: bool = False  # whether what is given depends on one coordinate alone, on which the others depend too
    rows: bool = False  # whether the arrays whose moments are given have independent rows, or members
    tied: bool = False  # whether the normal variables of one shape are all affine functions of one
    parity: bool = False  # whether the third coordinate is the parity of two, which is independent of each


@dataclass(frozen=True)
class Layout:
    """What the independences among the givens ask of a space."""

    symbols: tuple[t.Symbol, ...]
    cliques: tuple[Symbols, ...]  # the largest sets with no two said to be independent
    split: Symbols  # those whose members, or rows, are independent of one another
    alike: Symbols  # and have one law
    conditions: Symbols
    ranges: tuple[tuple[Expr, Expr], ...]
    singled: dict[t.Symbol, list[Expr]]  # the families of which only the members at these indices are independent

    @classmethod
    def of(cls, claim: Expr, given: tuple[Expr, ...], rows: bool) -> Layout:
        nodes = list(walk(t.And((*given, claim))))
        assumed = list(walk(t.And((*given, *(own.premise for own in nodes if isinstance(own, t.Implies))))))
        symbols = _random(*given, claim)
        if len(symbols) > MAX_VARIABLES:
            raise Unsupported(f"a sample space for more than {MAX_VARIABLES} random variables")
        pairs = [pair for own in assumed if isinstance(own, t.Independent) for pair in combinations(own.groups, 2)]
        apart = {frozenset(both) for a, b in pairs for both in product(_random(a), _random(b))}
        subsets = (frozenset(own) for k in range(len(symbols), 0, -1) for own in combinations(symbols, k))
        cliques: list[Symbols] = []
        for subset in subsets:
            if not any(subset <= own for own in cliques) and apart.isdisjoint(map(frozenset, combinations(subset, 2))):
                cliques.append(subset)
        families = [own for own in assumed if isinstance(own, t.IndependentFamily)]
        split = {
            *_random(*(own.members for own in families)),
            *(own for both in apart if len(both) == 1 for own in both),
        }
        moments = (own for own in assumed if rows and isinstance(own, t.Covariance | t.Expectation))
        loose = [own for own in _random(*moments) if own not in split and not own.slots and own.shape[0] != t.ONE]
        split |= {*loose, *(own for own in _random(*given) if rows and own.slots)}
        ranges = [(own.members.lower, own.members.upper) for own in nodes if isinstance(own, t.IndependentFamily)]
        ranges += ((lift(own.first[0]), size(own.shape[0] + (own.first[0] - 1))) for own in loose)
        conditions = [_random(*variables(own.given)) for own in nodes if isinstance(own, CONDITIONAL)]
        fewest = min(filter(None, conditions), key=len, default=())
        return cls(
            symbols,
            tuple(cliques),
            frozenset(own for own in split if own.slots or own.shape[0] != t.ONE),
            frozenset(_random(*(own.members for own in families if own.identical))),
            frozenset(fewest),
            tuple(ranges),
            _singled([own for own in assumed if isinstance(own, t.Independent | t.IndependentFamily)], given),
        )


class Space:
    note = ""  # what a table of its outcomes leaves out

    def __init__(self, layout: Layout, plan: Plan) -> None:
        self.layout, self.plan = layout, plan
        self.counts = {own: lift(plan.members) for ends in layout.ranges for own in free_symbols(t.And(ends))}
        ranges = [self.range(*ends) for ends in layout.ranges] or [range(1, plan.members + 1)]
        self.members = sorted({index for own in ranges for index in own})
        serial = count(int(plan.coarse))
        self.owned = {  # each clique's coordinates: one, or one for each member
            clique: [next(serial) for _ in (self.members if clique & layout.split else "1")]
            for clique in layout.cliques
            if not (plan.coarse and clique <= layout.conditions)
        }
        self.width, self.sides = next(serial), len(plan.weights)
        if self.sides**self.width > MAX_OUTCOMES or (plan.parity and self.width != 3):
            raise Unsupported("the sample space would be too large")
        self.unknown = t.Symbol("probability of", sign="positive", slots=2)
        self.serial = count()
        self.lowered = cache(self._lowered)

    @property
    def assumptions(self) -> Iterator[Expr]:
        yield from (t.Relation("=", *pair) for pair in self.counts.items())
        for at in range(self.width) if 0 in self.plan.weights else ():
            yield self.weight(at, lift(self.sides)) > 0

    def given(self, statement: Expr) -> Expr:
        return self.lowered(explicit(statement, assumed=True))

    def range(self, lower: Expr, upper: Expr) -> range:
        first, last = (whole_number(substitute(end, self.counts)) for end in (lower, upper))
        if first is None or last is None or last - first >= MAX_OUTCOMES:
            raise Unsupported(f"a sample space for independent members from {lower} to {upper}")
        return range(first, last + 1)

    def weight(self, coordinate: int, value: Expr) -> Expr:
        weights = self.plan.weights
        if 0 in weights:
            first: list[Expr] = [self.unknown[coordinate, k] for k in range(1, self.sides)]
            return _table(value, dict(enumerate(first, 1)), 1 - t.Add(tuple(first)))
        shares = [lift(Fraction(own, sum(weights))) for own in weights]
        return _table(value, {k: own for k, own in enumerate(shares, 1) if own != shares[-1]}, shares[-1])

    def outcome(self) -> tuple[t.Symbol, ...]:
        """A variable one."""
        serial = next(self.serial)
        return tuple(t.Symbol(f"outcome {serial} {at}", integer=True) for at in range(self.width))

    def value(self, symbol: t.Symbol, indices: tuple[Expr, ...], outcome: Outcome) -> Expr:
        """A random variable, or a member of a family of them, as a member of an ordinary family."""
        layout, plain = self.layout, replace(symbol, random=False)
        if self.plan.parity:
            parity = t.Piecewise(((t.ONE, t.Relation("=", *outcome[:2])), (lift(2), t.TRUE)))
            outcome = (*outcome[:2], parity, *outcome[3:])
        if symbol in layout.split and not symbol.slots:  # its members are its rows
            plain = replace(plain, shape=(t.ONE, symbol.shape[1]))
            if not indices:
                row = t.Symbol("row of " + symbol.name, integer=True)
                last = size(symbol.shape[0] + (symbol.first[0] - 1))
                return t.Stack(self.member(symbol, plain, (row,), outcome), row, lift(symbol.first[0]), last)
        return self.member(symbol, plain, indices, outcome)

    def member(self, symbol: t.Symbol, plain: t.Symbol, indices: tuple[Expr, ...], outcome: Outcome) -> Expr:
        layout, digits = self.layout, list(outcome[: self.plan.coarse])
        for clique, owned in self.owned.items() if not (self.plan.coarse and symbol in layout.conditions) else ():
            if symbol in clique and symbol in layout.split:
                digits.append(_table(indices[0], {k: outcome[at] for k, at in zip(self.members, owned, strict=True)}))
            elif symbol in clique:
                digits += [outcome[at] for at in owned]
            elif places := layout.singled.get(symbol):
                is_named = t.Or(tuple(t.Relation("=", indices[0], own) for own in places))
                others = (t.Piecewise(((t.ONE, is_named), (outcome[at], t.TRUE))) for at in owned)
                digits += [t.ONE] * len(owned) if indices[0] in places else others
        if symbol in layout.alike & layout.split and self.members:
            indices = (_table(indices[0], dict.fromkeys(self.members, lift(self.members[0])), indices[0]), *indices[1:])
        indices = (*indices, *digits) or (t.ONE,)
        return t.Indexed(replace(plain, slots=len(indices), latex="", part_of=symbol.name), indices)

    def _lowered(self, expr: Expr, outcome: Outcome = ()) -> Expr:
        if not has_chance(expr):
            return expr
        match expr:
            case t.Symbol(slots=0):
                return self.value(expr, (), outcome)
            case t.Symbol():
                raise Unsupported(f"a sample space on which all of {expr.name} is known")
            case t.Indexed(base, indices) if base.random:
                return self.value(base, tuple(self.lowered(own, outcome) for own in indices), outcome)
            case t.Entry(t.Symbol() as base, row, column, first) if base in self.layout.split and first == base.first:
                inside = t.Between(row, lift(first[0]), size(base.shape[0] + (first[0] - 1)), integer=True)
                entry = t.Entry(self.value(base, (row,), outcome), lift(first[0]), column, first)
                return self.lowered(t.Piecewise(((entry, inside),)), outcome)
            case t.Named() | t.Covariance() | t.Probability() | t.Expectation() if (meant := meaning(expr)) is not None:
                return self.lowered(meant, outcome)
            case t.Expectation(body, given):
                return self.mean(lambda own: self.lowered(body, own), given, outcome)
            case t.AlmostSurely(event):
                return self.everywhere(self.lowered(event, own := self.outcome()), own)
            case t.Integrable(t.Symbol()) | t.Regularity():
                return t.TRUE
            case t.Integrable(operand):
                return self.exists(operand)
            case t.Distributed():
                raise Unsupported(f"a sample space on which {expr}")
            case t.Independent(groups, given):
                return self.independence(groups, given)
            case t.IndependentFamily(members, given, identical):
                places = self.range(members.lower, members.upper)
                groups = tuple(substitute(members.body, {members.variable: lift(k)}) for k in places)  # type: ignore[misc]
                laws = (self.same_law(groups[0], own, given) for own in groups[1:] if identical)
                return t.And((self.independence(groups, given), *laws))
        return expr.map(lambda part: self.lowered(part, outcome))

    def mean(self, body: Callable[[Outcome], Expr], given: t.Jointly = t.NOTHING, outcome: Outcome = ()) -> Expr:
        own, known = self.outcome(), t.Jointly(tuple(filter(is_random, given.members)))
        if not known.members:
            return self.total(body(own), own)
        share = t.Indicator(self.agree(known, own, known, outcome))
        return self.total(t.Mul((share, body(own))), own) / self.total(share, own)

    def total(self, body: Expr, outcome: Sequence[t.Symbol]) -> Expr:
        for at, name in enumerate(outcome):
            if name in free_symbols(body):
                body = t.Reduce(t.Mul((self.weight(at, name), body)), name, "sum", t.ONE, lift(self.sides))
        return body

    def everywhere(self, statement: Expr, *outcomes: Sequence[t.Symbol]) -> Expr:
        for name in (name for outcome in outcomes for name in outcome if name in free_symbols(statement)):
            statement = t.ForAll(statement, name, t.ONE, lift(self.sides))
        return statement

    def exists(self, term: Expr) -> Expr:
        return self.lowered(t.AlmostSurely(t.Relation("=", term, term)))

    def reads(self, term: Expr, outcome: Outcome) -> set[Expr]:
        return {own for own in free_symbols(term) if own in outcome}

    def agree(self, group: t.Jointly, here: Outcome, other: t.Jointly, there: Outcome) -> Expr:
        """A value that is known only to within a ball is still equal to itself."""
        pairs = zip(group.members, other.members, strict=True)
        equal = t.And(tuple(t.Relation("=", self.lowered(a, here), self.lowered(b, there)) for a, b in pairs))
        used = (pair for pair in zip(here, there, strict=True) if pair[0] in free_symbols(equal))
        return t.And(tuple(t.Relation("=", *pair) for pair in used)) | equal if group == other else equal

    def chance(self, event: Callable[[Outcome], Expr], given: t.Jointly, outcome: Outcome) -> Expr:
        return self.mean(lambda own: t.Indicator(event(own)), given, outcome)

    def independence(self, groups: Sequence[t.Jointly], given: t.Jointly) -> Expr:
        """Of whole families, it is known only by construction."""
        if any(isinstance(own, t.Symbol) and own.slots for group in groups for own in group.members):
            sets = [frozenset(_random(group)) for group in groups]
            shared = (sum(bool(own & clique) for own in sets) > 1 for clique in self.layout.cliques)
            if not (any(shared) or given.members or self.plan.coarse or self.plan.parity or self.note):
                return t.TRUE
        cell, points = self.outcome(), [self.outcome() for _ in groups]
        read = [own for group in groups for own in self.reads(self.lowered(group, cell), cell)]
        if len(read) == len(set(read)) and not given.members:  # they share no coordinate
            return t.And(tuple(self.lowered(t.Integrable(own)) for group in groups for own in group.members))

        def probability(*chosen: int) -> Expr:
            def event(own: Outcome) -> Expr:
                return t.And(tuple(self.agree(groups[k], own, groups[k], points[k]) for k in chosen))

            return self.chance(event, given, cell)

        apart = t.Mul((t.ONE, *map(probability, range(len(groups)))))
        return self.everywhere(t.Relation("=", probability(*range(len(groups))), apart), cell, *points)

    def same_law(self, first: t.Jointly, second: t.Jointly, given: t.Jointly) -> Expr:
        cell, point = self.outcome(), self.outcome()
        left, right = (
            self.chance(lambda own, group=group: self.agree(group, own, first, point), given, cell)  # type: ignore[misc]
            for group in (first, second)
        )
        return self.everywhere(t.Relation("=", left, right), cell, point)


def _singled(independences: Sequence[Expr], given: tuple[Expr, ...]) -> dict[t.Symbol, list[Expr]]:
    """The other members may then depend on anything, as x[t + 1] does on noise that is independent of x[t]."""
    found: dict[t.Symbol, list[Expr]] = {}
    barred: set[t.Symbol] = set()
    for statement in independences:
        for member in (own for group in statement.children for own in group.children):
            is_plain = isinstance(statement, t.Independent) and statement in given
            if is_plain and isinstance(member, t.Indexed) and not any(map(has_chance, member.indices)):
                found.setdefault(member.base, []).append(member.indices[0])
            else:
                barred.update(_random(member))
    return {symbol: places for symbol, places in found.items() if symbol not in barred}


def _random(*exprs: Expr) -> tuple[t.Symbol, ...]:
    return tuple(symbol for symbol in free_symbols(t.And(exprs)) if symbol.random)


def whole_number(expr: Expr) -> int | None:
    terms = linear(expr)
    value = terms.pop(t.ONE, Fraction(0))
    return int(value) if not terms and value.denominator == 1 else None


def _table(key: Expr, values: dict[int, Expr], otherwise: Expr = t.ONE) -> Expr:
    if (known := whole_number(key)) is not None or not values:
        return otherwise if known is None else values.get(known, otherwise)
    return t.Piecewise((*((own, t.Relation("=", key, lift(k))) for k, own in values.items()), (otherwise, t.TRUE)))
