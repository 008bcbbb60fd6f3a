"""Statements that a point has to meet, in a form that can be checked for certain and repaired piece by piece."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ..notation import tree as t
from ..notation.expr import Expr
from .compiler import Code, Scope
from .matrices import defects
from .point import Cell, Point
from .values import FAILURES, Tail, Value, differences, index, integer, whole


@dataclass(eq=False)
class Atom:
    """A relation, or a property that is `wanted` or not. `sides` are its terms."""

    statement: t.Relation | t.Property
    code: Code
    sides: tuple[Code, ...]
    wanted: bool = True
    degrees: dict[int, float] = field(default_factory=dict)  # in each slot, once worked out

    @property
    def is_equation(self) -> bool:
        return isinstance(self.statement, t.Relation) and self.statement.op == "="


@dataclass(eq=False)
class Check:
    """A test that implies its statement. It can only be met by trying other values."""

    test: Callable[[Scope], bool | None]


@dataclass(eq=False)
class AllOf:
    parts: list[Node]


@dataclass(eq=False)
class AnyOf:
    parts: list[Node]
    choices: tuple[Expr, list[Value]] | None = None  # a term and its possible values, if that is all it says


@dataclass(eq=False)
class When:
    premise: Code
    body: Node


@dataclass(eq=False)
class Each:
    """A missing bound is infinite. `shifts` are the least and the most that the body adds to it as an index."""

    slot: int
    lower: Code | None
    upper: Code | None
    body: Node
    shifts: tuple[int, int]


Node = Atom | Check | AllOf | AnyOf | When | Each


@dataclass(eq=False)
class Goal:
    """One instance of a node that cannot be split further."""

    node: Node
    scope: Scope

    @property
    def key(self) -> tuple[object, ...]:
        return self.node, *[(k.start, k.direction) if type(k) is Tail else int(k) for k in self.scope.values()]


def instances(node: Each, scope: Scope, point: Point) -> Iterator[Scope]:
    """Scopes that between them cover the whole range."""
    machine, (low, high) = point.machine, point.window
    first, last = (
        None if bound is None else whole(machine.evaluate(bound, scope)) for bound in (node.lower, node.upper)
    )
    start = first if first is not None else min(low - node.shifts[1], high if last is None else last + 1)
    stop = last if last is not None else max(high - node.shifts[0], start - 1)
    machine.spend(max(stop - start, 0))
    for k in range(start, stop + 1):
        yield {**scope, node.slot: integer(k)}
    if first is None:
        yield {**scope, node.slot: Tail(start - 1, -1)}
    if last is None:
        yield {**scope, node.slot: Tail(stop + 1, 1)}


def goals(node: Node, scope: Scope, point: Point) -> Iterator[Goal]:
    """What has to hold for the node to hold, given the point as it is when each goal is asked for."""
    if isinstance(node, AllOf):
        for part in node.parts:
            yield from goals(part, scope, point)
    elif isinstance(node, Each):
        for inner in instances(node, scope, point):
            yield from goals(node.body, inner, point)
    elif not isinstance(node, When):
        yield Goal(node, scope)
    elif not _is_false(node.premise, scope, point):
        yield from goals(node.body, scope, point)


def _is_false(premise: Code, scope: Scope, point: Point) -> bool:
    """Where a premise is undefined, only a true conclusion makes the implication true."""
    try:
        return point.machine.evaluate(premise, scope) is False
    except FAILURES:
        return False


def residual(goal: Goal, point: Point) -> list[Value]:
    """The scalars that the goal needs to be zero."""
    atom = goal.node
    if not isinstance(atom, Atom) or not atom.wanted or not (atom.is_equation or len(atom.sides) == 1):
        return []
    sides = [point.machine.evaluate(side, goal.scope) for side in atom.sides]
    if isinstance(atom.statement, t.Property):
        return defects(atom.statement.name, sides[0])
    return differences(*sides)


def locate(expr: Expr, scope: Scope, point: Point) -> Cell | None:
    """The cell that a term is, if it is no more than a name."""
    machine = point.machine
    match expr:
        case t.Symbol() if (slot := machine.slot(expr)) not in scope:
            return slot, ()
        case t.Indexed(base, indices) if (slot := machine.slot(base)) not in point.rules:
            return point.cell(slot, tuple([index(machine.peek(at, scope)) for at in indices]))
    return None
