"""Changes to a point that may make a failing goal hold. They are only proposals: the solver checks each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from flint import fmpq

from ..notation import tree as t
from . import draws
from .arithmetic import divide, mul, power
from .equations import System
from .goals import Atom, Goal, locate, residual
from .matrices import EQUATIONS, SYMMETRIC
from .point import Cell, Coordinate, Point, by_symbol
from .structure import degree
from .values import FAILURES, ONE, ZERO, Value, approximate, dimensions, entries, is_zero, plainest, table, zeros

SCALINGS = (-ONE, fmpq(1, 4), fmpq(4), fmpq(1, 50), fmpq(50), ZERO)


@dataclass
class Move:
    changes: dict[Cell, Value]
    solves: list[Goal] = field(default_factory=list)  # equations that certainly hold afterwards, even in balls


class Moves:
    """For one goal, given the `cells` that it read and may change, and the goals `met` so far with what they read."""

    def __init__(self, point: Point, goal: Goal, cells: list[Cell], met: Mapping[Goal, Mapping[Cell, Value]]) -> None:
        self.point, self.machine, self.rng = point, point.machine, point.rng
        self.goal, self.met = goal, met
        self.machine.spend(20 + (len(cells) + 4) * len(met) // 8)
        self.cells = sorted(cells, key=self._reluctance)
        self.blocks = by_symbol(self.cells)

    def _reluctance(self, cell: Cell) -> float:
        users = sum(cell in reads for reads in self.met.values())
        return 100 * (cell[0] in self.point.sizes) + min(users, 3) + 1.5 * self.rng.random()

    def __iter__(self) -> Iterator[Move]:
        for source in self._sources():
            try:
                yield from source()
            except FAILURES:
                continue

    def _sources(self) -> Iterator[Callable[[], Iterable[Move]]]:
        atom = self.goal.node
        if not self.cells:
            return
        if not isinstance(atom, Atom):
            yield from (self._redraws, self._scalings, self._redraws)
        elif atom.is_equation:
            yield partial(self._definitions, atom)
            yield from self._for_equation(atom)
        elif isinstance(atom.statement, t.Property):
            yield from self._for_property(atom, atom.statement)
        else:
            yield partial(self._redraws, 2)
            for cell in self.cells[:4]:
                yield partial(self._crossings, atom, self.rng.choice(self.point.coordinates(cell)))
            yield from (self._scalings, self._redraws)

    def _for_equation(self, atom: Atom) -> Iterator[Callable[[], Iterable[Move]]]:
        degrees = {slot: self._degree(atom, slot) for slot in self.blocks}
        trivial: list[Move] = []
        for slot, block in self.blocks.items():
            if degrees[slot] <= 1:
                if len(block) > 1 and self.machine.symbols[slot].sign and not self.point.pinned:
                    yield partial(self._rescalings, atom, block)
                yield partial(self._solutions, block, True, trivial)
                yield partial(self._rescalings, atom, block)
        for slot, block in self.blocks.items():
            if degrees[slot] > 1:
                yield partial(self._classics, atom, block)
        if any(cell in self.point.options or cell in self.point.kinds for cell in self.cells):
            yield self._redraws
        if all(len(move.changes) == 1 and dimensions(*move.changes.values()) == (1, 1) for move in trivial):
            yield lambda: trivial
        for slot, block in self.blocks.items():
            if degrees[slot] > 1:
                yield partial(self._solutions, block, False, trivial)
        if len(self.blocks) > 1:
            yield partial(self._solutions, self.cells, False, trivial)
        yield from (self._redraws, lambda: trivial, self._scalings)

    def _for_property(self, atom: Atom, statement: t.Property) -> Iterator[Callable[[], Iterable[Move]]]:
        needs_equation = atom.wanted and statement.name in (*EQUATIONS, *SYMMETRIC)
        yield partial(self._redraws, 2)
        if needs_equation and statement.name != "orthogonal":
            for block in self.blocks.values():
                yield partial(self._solutions, block, self._degree(atom, block[0][0]) <= 1, [])
        if atom.wanted:
            yield self._scalings
            yield from (partial(self._classics, atom, block) for block in self.blocks.values())
        if needs_equation or not atom.wanted or statement.name == "integer":
            yield partial(self._matches, atom, statement)
        yield from (self._redraws, self._scalings)

    def _degree(self, atom: Atom, slot: int) -> float:
        if slot not in atom.degrees:
            symbol, sides = self.machine.symbols[slot], atom.statement.children
            self.machine.spend(4 * atom.code.weight)
            atom.degrees[slot] = max(degree(side, symbol, self.machine.stand_in) for side in sides)
        return atom.degrees[slot]

    def _sides(self, atom: Atom) -> list[Value]:
        return [self.machine.evaluate(side, self.goal.scope) for side in atom.sides]

    def _redraws(self, count: int = 6) -> Iterator[Move]:
        blocks = list(self.blocks.values())
        for attempt in range(count):
            block = blocks[attempt // 2 % len(blocks)]
            if attempt >= 2:
                self.point.loosen(block[0][0])
            yield Move({cell: self.point.draw(cell) for cell in block})

    def _scalings(self) -> Iterator[Move]:
        for factor in SCALINGS:
            for block in list(self.blocks.values())[:3]:
                yield self._scaled(block, factor)

    def _scaled(self, block: list[Cell], factor: Value) -> Move:
        return Move({cell: mul(factor, self.point.values[cell]) for cell in block})

    def _definitions(self, atom: Atom) -> Iterator[Move]:
        """A name on one side takes the value of the other."""
        for name, code in zip(atom.statement.children, reversed(atom.sides), strict=True):
            if (cell := locate(name, self.goal.scope, self.point)) in self.cells:
                self.point.reads = {}
                value = self.machine.evaluate(code, self.goal.scope)
                if cell not in self.point.reads:
                    fitted = zeros(*dimensions(self.point.values[cell])) if is_zero(value) else value
                    yield Move({cell: fitted}, [self.goal])

    def _rescalings(self, atom: Atom, block: list[Cell]) -> Iterator[Move]:
        left, right = self._sides(atom)
        if dimensions(left) == dimensions(right) == (1, 1) and type(ratio := divide(right, left)) is fmpq and ratio:
            yield from (self._scaled(block, factor) for factor in (ratio, 1 / ratio))

    def _classics(self, atom: Atom, block: list[Cell]) -> Iterator[Move]:
        """Rational points of the usual quadrics: spheres, orthonormal frames, projections and reflections."""
        number, rng = partial(self.point.number, block[0][0]), self.rng
        rows, columns = dimensions(self.point.values[block[0]])
        if rows == columns > 1:
            yield from (Move(dict.fromkeys(block, square)) for square in draws.quadric_points(rows, number, rng))
        elif min(rows, columns) > 1:
            yield Move({cell: draws.orthonormal(rows, columns, number, rng) for cell in block})
        coordinates = [at for cell in block for at in self.point.coordinates(cell)]
        if len(coordinates) <= 16:
            unit = entries(draws.orthonormal(len(coordinates), 1, number, rng))
            unit = list(map(abs, unit)) if self.point.symbol(block[0]).sign else unit
            radii = (power(side, fmpq(1, 2)) for side in self._sides(atom) if type(side) is fmpq and side > 0)
            for radius in (ONE, *(radius for radius in radii if type(radius) is fmpq and radius != 1)):
                yield Move(self.point.moved({at: radius * x for at, x in zip(coordinates, unit, strict=True)}))

    def _matches(self, atom: Atom, statement: t.Property) -> Iterator[Move]:
        """Solve for a compound term to equal a value that has the property, or lacks it."""
        value = self._sides(atom)[0]
        (rows, columns), number = dimensions(value), partial(self.point.number, self.cells[0][0])
        if statement.name == "integer":
            target = plainest(value, 1) + (0 if atom.wanted else fmpq(1, 2))
        elif atom.wanted:
            target = draws.structured([statement.name], rows, number, self.rng)
        else:
            target = draws.singular(rows, columns, number)
        grid = t.Grid(tuple(map(tuple, table(target, lambda x: t.Number(Fraction(str(x)))))))
        sides = atom.sides[0], self.machine.compile(grid)
        goal = Goal(Atom(t.Relation("=", statement.operand, grid), atom.code, sides), self.goal.scope)
        for block in self.blocks.values():
            if degree(statement.operand, self.point.symbol(block[0]), self.machine.stand_in) <= 1:
                yield from self._solutions(block, True, None, goal)
            elif not atom.wanted:
                yield Move({cell: draws.singular(*dimensions(self.point.values[cell]), number) for cell in block})

    def _solutions(
        self, cells: list[Cell], linear: bool, trivial: list[Move] | None, goal: Goal | None = None
    ) -> Iterator[Move]:
        """Solve the goal for these cells, along with the equations already met that hold them.

        A solution that is all zero says little about a claim, so it is put by in `trivial`.
        """
        point = self.point
        cells = [cell for cell in cells if cell not in point.options and "orthogonal" not in point.kinds.get(cell, ())]
        if not cells:
            return
        touched = [other for other, reads in self.met.items() if any(cell in reads for cell in cells)]
        equations = [goal or self.goal, *(other for other in touched if residual(other, point))]
        unknowns = [at for cell in cells for at in point.coordinates(cell)]
        self.rng.shuffle(unknowns)
        unknowns.sort(key=lambda at: at in point.pinned)
        for solution, certain in System(point, equations).solve(unknowns, linear):
            changes = point.moved(solution)
            move = Move(changes, [other for other in equations if certain and _says_no_more(other)])
            vanishes = all(is_zero(x) for cell in cells for x in entries(changes.get(cell, point.values[cell])))
            if vanishes and trivial is not None:
                trivial.append(move)
            else:
                yield move

    def _crossings(self, atom: Atom, at: Coordinate) -> Iterator[Move]:
        """Move one entry to just past where the two sides of an inequality meet, by the secant method."""
        assert isinstance(atom.statement, t.Relation)
        point, op, whole = self.point, atom.statement.op, self.point.is_whole(at[0])
        start = point.at(at)
        if op == "!=":
            yield from (Move(point.moved({at: start + step}, mirror=True)) for step in (1, -1))
            return

        def slack(number: Value) -> Value:
            with point.trying(point.moved({at: number}, mirror=True)):
                left, right = self._sides(atom)
            return left - right if op[0] == ">" else right - left

        before, now = start, start + (1 if whole else fmpq(1, 64))
        slack_before = slack(before)
        for _ in range(5):
            slack_now = slack(now)
            rate = divide(slack_now - slack_before, now - before)
            root, direction = now - divide(slack_now, rate), 1 if rate > 0 else -1
            exact = type(root) is fmpq and (root.q == 1 or not whole) and is_zero(slack(root))
            if not exact:
                root = plainest(root, 10**6 if abs(approximate(root)) < 0.01 else 100)
            if whole:
                edge = fmpq(root.ceil() if direction > 0 else root.floor())
                steps = [edge + direction * k for k in dict.fromkeys((self.rng.randint(0, 2), 0, 1))]
            else:
                stride = abs(point.number(at[0][0]))
                sizes = stride, (stride or ONE) / 8, fmpq(1, 1000), abs(root) / 1000, ZERO
                steps = [root + direction * size for size in sizes]
            yield from (Move(point.moved({at: step}, mirror=True)) for step in steps)
            if exact:
                return
            before, slack_before, now = now, slack_now, root


def _says_no_more(goal: Goal) -> bool:
    """Whether the goal is met once its residual is zero."""
    atom = goal.node
    return isinstance(atom, Atom) and (atom.is_equation or getattr(atom.statement, "name", "") in EQUATIONS)
