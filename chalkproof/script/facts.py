"""What a step or a result has shown, and a record of how it is to be used elsewhere.

Nothing here is trusted. The statements and needs are for the author and the page; a proof replays the record.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..notation import tree as t
from ..notation.almost_sure import explicit
from ..notation.expr import Expr, NotationError, Unsupported, lift
from ..notation.meaning import declared, meaning
from ..notation.randomness import has_chance, is_random, keep_constant
from ..notation.scope import substitute
from ..notation.shapes import is_infinite, shape
from ..notation.traversal import base_of, free_symbols, walk
from ..search.citations import Generalisation, Specialisation, Substitution, Use
from .arguments import fitted, nonempty, replaced, unfolded
from .domains import requirements
from .entries import Entry
from .origins import Origin
from .vocabulary import for_all


@dataclass(frozen=True)
class Fact:
    statements: tuple[Expr, ...]
    needs: tuple[Expr, ...]
    origin: Origin
    uses: tuple[Use, ...] = ()

    @classmethod
    def of(cls, origin: Origin, needs: tuple[Expr, ...]) -> Fact:
        return cls(tuple(statement for statement, _ in origin.shown), needs, origin)

    @property
    def source(self) -> Entry:
        return self.origin.source

    @property
    def as_read(self) -> Fact:
        """The same, with each derivative read as it was where the fact was checked."""
        readings = self.origin.readings
        if [(own.claim, own.given) for own in readings] == list(self.origin.shown):
            return self
        needs = dict.fromkeys(need for own in readings for need in own.given)
        fact = Fact(tuple(own.claim for own in readings), tuple(needs), self.origin)
        for use in self.uses if readings else ():
            match use:
                case Substitution(values):
                    fact = fact.at({old: new for old, new in values if old in fact._symbols})
                case Generalisation(variable, lower, upper):
                    fact = fact.for_all(variable if lower is None else (variable, lower, upper))
                case Specialisation(value):
                    fact = fact.instance(value)
        return fact

    @property
    def statement(self) -> Expr:
        return self.statements[-1]

    @property
    def left(self) -> Expr:
        return self._sides[0]

    @property
    def right(self) -> Expr:
        return self._sides[1]

    @property
    def _sides(self) -> tuple[Expr, ...]:
        if not isinstance(self.statement, t.Relation | t.Iff | t.Implies):
            raise NotationError(f"{self.statement} has no left and right sides")
        return self.statement.children

    def at(self, values: Mapping[Any, Any]) -> Fact:
        """The fact at other arguments."""
        whole, pairs = t.And((*self.needs, *self.statements)), fitted(values)
        taken = {symbol.name: role for node in walk(whole) for symbol, role in _taken(node)}
        needs: list[Expr] = []
        for symbol, value in pairs.items():
            if symbol not in self._symbols:
                raise NotationError(f"{self.source.name} has no free {symbol.name}, or declares its own differently")
            for held in free_symbols(value):
                if held.name in taken:
                    raise NotationError(
                        f"{value} cannot stand for {symbol.name}: it holds {held.name}, which "
                        f"{self.source.name} {taken[held.name]}"
                    )
            needs += (*_defined(value), *requirements(symbol, value))
            needs += (
                [t.Integrable(value, every_power=True)] if symbol.random and not isinstance(value, t.Symbol) else []
            )
        needs += (_at(need, pairs) for need in self.needs)
        statements = (_at(each, pairs) for each in self.statements)
        moved = ((old, new) for old in self._symbols if (new := substitute(old, pairs)) != old)
        return self._then(Substitution(tuple(moved)), statements, needs)

    def _then(self, use: Use, statements: Iterable[Expr], needs: Iterable[Expr]) -> Fact:
        return Fact(tuple(statements), tuple(needs), self.origin, (*self.uses, use))

    @property
    def _symbols(self) -> tuple[t.Symbol, ...]:
        return free_symbols(t.And((*self.needs, *self.statements)))

    def for_all(self, first: Any, *more: Any) -> Fact:
        """The fact for every value of a symbol, or for each integer of a range such as (i, 1, m)."""
        binder = for_all(t.TRUE, first)
        assert isinstance(binder, t.ForAll)
        symbol = binder.variable
        if symbol.random:
            raise NotationError(f"{symbol.name} is random: a result holds of any such variable already, by .at")
        for other in self._symbols:
            if other != symbol and symbol in free_symbols(other):
                raise NotationError(f"{symbol.name} is a size of {other.name}, so it cannot vary alone")
        # A range overrides what its symbol declares, but the fact was shown only for what it declares.
        kind = declared(replace(symbol, integer=False), symbol).children if binder.lower is not None else ()
        needs = (replace(binder, body=need) if symbol in free_symbols(need) else need for need in (*kind, *self.needs))
        # Every statement is bound, even one without the symbol: over an empty range the needs say nothing.
        statements = [replace(binder, body=statement) for statement in self.statements]
        try:
            explicit(t.And(tuple(statements)), assumed=True)
        except Unsupported as error:
            raise NotationError(str(error)) from None
        bounds = (need for bound in (binder.lower, binder.upper) if bound is not None for need in _whole(bound))
        fact = self._then(Generalisation(symbol, binder.lower, binder.upper), statements, (*bounds, *needs))
        return fact.for_all(*more) if more else fact

    def instance(self, first: Any, *more: Any) -> Fact:
        """What the fact says of every value, said of this one. Several values go from the outside in."""
        value, needs, found, starts = lift(first), [*self.needs], [], []
        for rule in _universal(t.And(self.statements)):
            if not rule.variable.slots and shape(rule.variable) != shape(value):
                continue
            if rule.lower is None or rule.upper is None:
                if fitted({rule.variable: value}).keys() - {rule.variable}:
                    continue  # a family of another size
                needs += (*_defined(value), *requirements(rule.variable, value))
            else:
                needs += (*_defined(value), t.Between(value, rule.lower, rule.upper, integer=True))
                starts += [] if is_infinite(rule.lower) else [rule.lower]
            found.append(_at(rule.body, {rule.variable: value}))
        if not found:
            raise NotationError(f"this fact says nothing of every value that is shaped like {value}")
        fact = self._then(Specialisation(value, tuple(dict.fromkeys(starts))), found, needs)
        return fact.instance(*more) if more else fact

    def _repr_latex_(self) -> str:
        from ..notation.latex import latex

        return f"$${latex(t.And(self.statements))}$$"


def _at(statement: Expr, values: Mapping[t.Symbol, Expr]) -> Expr:
    """What holds of every constant holds of a random variable at each outcome, as one event."""
    if has_chance(statement):
        keep_constant(statement, values)
    freed = any(is_random(values[own]) and not own.random for own in free_symbols(statement) if own in values)
    result = replaced(statement, values)
    return t.AlmostSurely(result) if freed and not isinstance(result, t.Relation) else result


def _defined(value: Expr) -> list[Expr]:
    """Without this need, a fact about log(a) would smuggle in that a is positive."""
    return [*nonempty(value), *([] if isinstance(value, t.Symbol | t.Number) else [t.Relation("=", value, value)])]


def _whole(bound: Expr) -> list[Expr]:
    """A range up to 1/b would smuggle in that b is not 0."""
    plain = is_infinite(bound) or (isinstance(bound, t.Number) and bound.value.denominator == 1)
    if plain or (isinstance(bound, t.Symbol) and bound.integer):
        return []
    return [*nonempty(bound), t.Property("integer", bound)]


def _universal(statement: Expr) -> Iterator[t.ForAll]:
    """The parts of a statement that hold for every value of something."""
    if isinstance(statement, t.ForAll):
        yield statement
    elif isinstance(statement, t.And):
        for part in statement.statements:
            yield from _universal(part)
    else:
        # Its meaning renames the variable, also inside a definition that does not show it.
        bound = {node.variable for node in (statement, *statement.children) if isinstance(node, t.Binder)}
        if (meant := meaning(statement if isinstance(statement, t.Named) else unfolded(statement, bound))) is not None:
            yield from _universal(meant)


def _taken(node: Expr) -> list[tuple[t.Symbol, str]]:
    if isinstance(node, t.Binder):
        return [(node.variable, "binds")]
    if isinstance(node, t.Derivative) and (base := base_of(node.variable)) is not None:
        return [(base, "differentiates by")]
    return []
