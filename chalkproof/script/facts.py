"""What a step or a result has shown, and using it elsewhere.

A fact is true at every value of its free symbols that meets its `needs`. Each method here keeps that so, and
whoever uses a fact must prove its needs first. A slip here would be a false proof.

A derivative is read beside the equations around it. So a fact keeps the reading that was checked, and is never read
again where it is used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Any

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, lift
from ..notation.meaning import declared, meaning
from ..notation.scope import base_of, free_symbols, walk
from ..notation.shapes import is_infinite, shape
from ..verdict import Verdict
from ..verifier import read
from .arguments import fitted, nonempty, replaced, unfolded
from .domains import requirements
from .entries import Entry
from .vocabulary import for_all

Statements = tuple[Expr, ...]
Shown = tuple[Expr, Statements]


@dataclass(frozen=True)
class Fact:
    statements: tuple[Expr, ...]
    needs: tuple[Expr, ...]
    source: Entry
    reach: tuple[int, int] | None = None  # of one step's fact: which chain, and how many of its lines
    reading: Fact | None = None  # where that differs from what was written

    @classmethod
    def of(
        cls, shown: list[Shown], needs: tuple[Expr, ...], source: Entry, reach: tuple[int, int] | None = None
    ) -> Fact:
        """Statements, each with the assumptions that it was checked under. One that has no reading says nothing."""
        written = cls(tuple(statement for statement, _ in shown), needs, source, reach)
        readings = [own for own in starmap(read, shown) if not isinstance(own, Verdict)]
        needed = dict.fromkeys(need for own in readings for need in own.given)
        meant = cls(tuple(own.claim for own in readings), tuple(needed), source)
        same = meant.statements == written.statements and needed.keys() <= set(needs)
        return written if same else replace(written, reading=meant)

    @property
    def checked(self) -> Fact:
        return self.reading or self

    def _likewise(self, change: Callable[[Fact], Fact]) -> Fact:
        return replace(self, reading=change(self.reading)) if self.reading and self.reading.statements else self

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
        needs += (replaced(need, pairs) for need in self.needs)
        fact = replace(self, statements=tuple(replaced(each, pairs) for each in self.statements), needs=tuple(needs))
        return fact._likewise(lambda own: own.at({old: new for old, new in pairs.items() if old in own._symbols}))

    @property
    def _symbols(self) -> tuple[t.Symbol, ...]:
        return free_symbols(t.And((*self.needs, *self.statements)))

    def for_all(self, first: Any, *more: Any) -> Fact:
        """The fact for every value of a symbol, or for each integer of a range such as (i, 1, m)."""
        binder = for_all(t.TRUE, first)
        assert isinstance(binder, t.ForAll)
        symbol = binder.variable
        for other in self._symbols:
            if other != symbol and symbol in free_symbols(other):
                raise NotationError(f"{symbol.name} is a size of {other.name}, so it cannot vary alone")
        # A range overrides what its symbol declares, but the fact was shown only for what it declares.
        kind = declared(replace(symbol, integer=False), symbol).children if binder.lower is not None else ()
        needs = (replace(binder, body=need) if symbol in free_symbols(need) else need for need in (*kind, *self.needs))
        # Every statement is bound, even one without the symbol: over an empty range the needs say nothing.
        statements = (replace(binder, body=statement) for statement in self.statements)
        bounds = (need for bound in (binder.lower, binder.upper) if bound is not None for need in _whole(bound))
        fact = replace(self, statements=tuple(statements), needs=(*bounds, *needs))
        fact = fact._likewise(lambda own: own.for_all(first))
        return fact.for_all(*more) if more else fact

    def instance(self, first: Any, *more: Any) -> Fact:
        """What the fact says of every value, said of this one. Several values go from the outside in."""
        value, needs, found = lift(first), [*self.needs], []
        for rule in _universal(t.And(self.statements)):
            if not rule.variable.slots and shape(rule.variable) != shape(value):
                continue
            if rule.lower is None or rule.upper is None:
                if fitted({rule.variable: value}).keys() - {rule.variable}:
                    continue  # a family of another size
                needs += (*_defined(value), *requirements(rule.variable, value))
            else:
                needs += (*_defined(value), t.Between(value, rule.lower, rule.upper, integer=True))
            found.append(replaced(rule.body, {rule.variable: value}))
        if not found:
            raise NotationError(f"this fact says nothing of every value that is shaped like {value}")
        fact = replace(self, statements=tuple(found), needs=tuple(needs))._likewise(lambda own: own.instance(first))
        return fact.instance(*more) if more else fact

    def _repr_latex_(self) -> str:
        from ..notation.latex import latex

        return f"$${latex(t.And(self.statements))}$$"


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
