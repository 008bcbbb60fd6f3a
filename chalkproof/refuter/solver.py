"""Repairs a point until it meets the requirements. A yes is certain; a no only means that this try failed."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from ..notation import tree as t
from ..notation.traversal import free_symbols
from .goals import AllOf, AnyOf, Atom, Check, Goal, Node, goals, locate
from .groups import Group
from .matrices import EQUATIONS, SYMMETRIC
from .moves import Move, Moves
from .point import Cell, Point
from .requirements import Requirements
from .values import FAILURES, Value, approximate

ROUNDS = 5
GENTLE_MOVES = 3
MAX_WINDOW = 40


class State(NamedTuple):
    values: dict[Cell, Value]
    solved: dict[tuple[object, ...], dict[Cell, Value]]
    met: dict[Goal, dict[Cell, Value]]


Witnesses = dict[tuple[Group, tuple[tuple[int, Value], ...]], State]  # by the sizes that the group shares


class Solver:
    def __init__(self, point: Point, requirements: Requirements) -> None:
        self.point, self.requirements, self.machine = point, requirements, point.machine
        point.clamped, point.rules = requirements.clamped, requirements.rules
        self.met: dict[Goal, dict[Cell, Value]] = {}  # with what each read
        self._solved: dict[tuple[object, ...], dict[Cell, Value]] = {}  # true for as long as the cells are these
        self._sizes_fixed = self._changed = self._gently = False

    def start(self, indices: list[int], witnesses: Witnesses) -> bool:
        """Fix the integers, and with them the sizes and the window; then meet the rest."""
        point = self.point
        point.values = {
            cell: value if point.allows(cell, value) else point.draw(cell) for cell, value in point.values.items()
        }
        if not self._settle(self.requirements.on_integers):
            return False
        point.sizes = {slot: int(point.values[slot, ()].floor()) for slot in point.sizes}
        self._sizes_fixed = True
        if point.clamped:
            marks = [1, *point.sizes.values(), *(int(approximate(point.read(slot, ()))) for slot in indices)]
            reach = min(point.style.reach, 2)
            point.window = max(min(marks) - reach, -MAX_WINDOW), min(max(marks) + reach, MAX_WINDOW)
        integers = dict(point.values)
        apart = self.requirements.apart if self.requirements.others and not point.hints else {}
        if not all(self._settle_apart(group, witnesses) for group in apart):
            return False
        if not self._settle(self.requirements.others):
            return False
        return all(point.values[cell] is value for cell, value in integers.items()) or self.settle()

    def _settle_apart(self, group: Group, witnesses: Witnesses) -> bool:
        """A group that the claim does not read is met once at each size, and its values are kept for later tries."""
        point, shared = self.point, self.requirements.shared(group)
        key = group, tuple((slot, point.read(slot, ())) for slot in shared)
        if key in witnesses:
            point.values.update(witnesses[key].values)
            point.sizes = {slot: int(point.values[slot, ()].floor()) for slot in point.sizes}
            self._solved.update(witnesses[key].solved)
        elif self._settle(self.requirements.apart[group]):
            read = {slot for reads in self.met.values() for slot, _ in reads}
            own = read.union(map(self.machine.slot, free_symbols(t.And(group)))).difference(shared)
            solved = {goal.key: self._solved[goal.key] for goal in self.met if goal.key in self._solved}
            witnesses[key] = State({cell: value for cell, value in point.values.items() if cell[0] in own}, solved, {})
        return key in witnesses

    def state(self) -> State:
        return State(dict(self.point.values), dict(self._solved), self.met)

    def restore(self, state: State) -> None:
        self.point.values, self._solved, self.met = dict(state.values), dict(state.solved), state.met

    def settle(self, gently: bool = False) -> bool:
        """Meet everything again, after a change. If `gently`, only equations may be repaired."""
        self._gently = gently
        return self._settle([*self.requirements.on_integers, *self.requirements.others])

    def _settle(self, nodes: list[Node]) -> bool:
        for attempt in range(ROUNDS):
            self.met, self._changed = {}, False
            try:
                if not all(map(self._meet, goals(AllOf(nodes), {}, self.point))):
                    return False
            except FAILURES:
                return False
            if not self._changed:
                return True
            if attempt:
                nodes = self.point.rng.sample(nodes, len(nodes))
        return False

    def _meet(self, goal: Goal) -> bool:
        self._note_kind(goal)
        if not self.holds(goal):
            if self._gently and not (isinstance(goal.node, Atom) and goal.node.is_equation):
                return False
            cells = [cell for cell in self.point.reads if not (self._sizes_fixed and cell[0] in self.point.sizes)]
            if not (self._choose(goal, goal.node) if isinstance(goal.node, AnyOf) else self._repair(goal, cells)):
                return False
            self._changed = True
            self.holds(goal)
        self.met[goal] = self.point.reads
        self.point.reads = {}
        return True

    def _note_kind(self, goal: Goal) -> None:
        """Have a name that must have a property, or one of a few values, drawn that way."""
        node, point = goal.node, self.point
        if isinstance(node, Atom) and node.wanted and isinstance(statement := node.statement, t.Property):
            cell = locate(statement.operand, goal.scope, point)
            if cell and statement.name in (*EQUATIONS, *SYMMETRIC) and statement.name not in point.kinds.get(cell, ()):
                point.kinds[cell] = (*point.kinds.get(cell, ()), statement.name)
        elif isinstance(node, AnyOf) and node.choices is not None:
            name, options = node.choices
            if cell := locate(name, goal.scope, point):
                point.options[cell] = options

    def holds(self, goal: Goal) -> bool:
        self.point.reads = {}
        try:
            return self._truth(goal) is True
        except FAILURES:
            return False

    def _truth(self, goal: Goal) -> bool | None:
        node, scope = goal.node, goal.scope
        if isinstance(node, Atom):
            truth = self.machine.evaluate(node.code, scope)
            if truth is None and (cells := self._solved.get(goal.key)) is not None:
                return all(self.point.values[cell] is value for cell, value in cells.items()) or None
            return truth
        if isinstance(node, Check):
            return node.test(scope)
        assert isinstance(node, AnyOf)
        return any(self._all_hold(part, goal) for part in node.parts)

    def _all_hold(self, node: Node, within: Goal) -> bool:
        try:
            return all(self._truth(goal) is True for goal in goals(node, within.scope, self.point))
        except FAILURES:
            return False

    def _choose(self, goal: Goal, node: AnyOf) -> bool:
        for part in self.point.rng.sample(node.parts, len(node.parts)):
            values, met = dict(self.point.values), dict(self.met)
            if all(map(self._meet, goals(part, goal.scope, self.point))) and self.holds(goal):
                return True
            self.point.values.update(values)
            self.met = met
        return False

    def _repair(self, goal: Goal, cells: list[Cell]) -> bool:
        """Prefer a move that undoes nothing. Failing that, leave what it undoes to the next round."""
        rough: Move | None = None
        for move in islice(Moves(self.point, goal, cells, self.met), GENTLE_MOVES if self._gently else None):
            saved = dict(self._solved), {cell: self.point.values[cell] for cell in move.changes}
            if self._make(move, goal):
                touched = (other for other, reads in self.met.items() if not reads.keys().isdisjoint(move.changes))
                if all(map(self.holds, touched)):
                    return True
                rough = rough or move
            self._solved = saved[0]
            self.point.values.update(saved[1])
        return rough is not None and self._make(rough, goal)

    def _make(self, move: Move, goal: Goal) -> bool:
        point = self.point
        self.machine.spend(8 + 2 * len(move.changes))
        if not self.change(move.changes):
            return False
        for solved in move.solves:
            self.holds(solved)
            self._solved[solved.key] = dict(point.reads)
        return self.holds(goal)

    def change(self, changes: Mapping[Cell, Value]) -> bool:
        """Write new values, unless one of them is not what its symbol declares."""
        point = self.point
        if not all(point.allows(cell, value) for cell, value in changes.items()):
            return False
        point.values.update(changes)
        return True
