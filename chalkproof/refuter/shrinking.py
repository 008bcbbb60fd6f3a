"""Makes a failing point as small and as plain as it can, within the budget."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from flint import fmpq

from .draws import SIMPLE
from .matrices import identity
from .point import Cell, Coordinate, by_symbol
from .trial import Outcome, Trial
from .values import ONE, ZERO, Value, dimensions, entries, matrix, plainest

STEPS_A_TRY = 30_000
PASSES = 2
PLAINEST = (ZERO, ONE, -ONE, fmpq(2), fmpq(1, 2), fmpq(-2), fmpq(3))


def shrink(trial: Trial, outcome: Outcome) -> Trial:
    return _Plainer(_smaller(trial, outcome), outcome).run()


def _smaller(trial: Trial, outcome: Outcome) -> Trial:
    problem, tried = trial.scenario.problem, set()
    while not problem.exhausted:
        sizes = tuple(trial.point.sizes.values())
        for smaller in _smaller_sizes(sizes):
            if smaller not in tried:
                tried.add(smaller)
                if found := _failing_at(trial, smaller, outcome):
                    trial = found
                    break
        else:
            break
    return trial


def _smaller_sizes(sizes: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    for cap in dict.fromkeys((1, 2, 3, 4, max(sizes, default=0) // 2, *(size - 1 for size in sizes))):
        singles = ((*sizes[:k], min(cap, size), *sizes[k + 1 :]) for k, size in enumerate(sizes))
        for smaller in (tuple(min(cap, size) for size in sizes), *singles):
            if cap > 0 and smaller != sizes:
                yield smaller


def _failing_at(trial: Trial, sizes: tuple[int, ...], outcome: Outcome) -> Trial | None:
    scenario, point = trial.scenario, trial.point
    hints = {cell: value for cell, value in point.values.items() if cell[0] not in point.sizes}
    for style, start in ((point.style, hints), (SIMPLE, None), (point.style, None)):
        with scenario.problem.at_most(STEPS_A_TRY):
            if (found := scenario.start(sizes, style, start)) is not None:
                if sum(found.point.sizes.values()) >= sum(point.sizes.values()):
                    return None
                if found.judge() is outcome:
                    return found
    return None


def _cost(number: Value) -> int:
    if type(number) is not fmpq:
        return 200
    return PLAINEST.index(number) if number in PLAINEST else 5 + number.p.bit_length() + 2 * number.q.bit_length()


def _plainer(number: Value) -> list[fmpq]:
    if _cost(number) < len(PLAINEST):
        return list(PLAINEST[: _cost(number)])
    near = [plainest(number, denominator) for denominator in (1, 4, 10, 100)] if abs(number) < 10**30 else []
    if fmpq(1, 10**20) < abs(number) < 10**30:
        near += [plainest(number, 10**30, digits) for digits in (1, 2, 4)]
        near += [plainest(number * scale, 10**30, 1) for scale in (10, 2, fmpq(1, 2), fmpq(1, 10))]
    return sorted({*(x for x in (*PLAINEST[:5], *near) if _cost(x) < _cost(number))}, key=lambda x: (_cost(x), x))


class _Plainer:
    def __init__(self, trial: Trial, outcome: Outcome) -> None:
        self.trial, self.outcome, self.point = trial, outcome, trial.point
        self.problem = trial.scenario.problem

    def run(self) -> Trial:
        point = self.point
        point.machine.read, point.style = point.read, SIMPLE
        self.cells = [cell for cell in self._relevant() if cell[0] not in point.sizes]
        for _ in range(PASSES):
            progress = [self._simplify(block) for block in by_symbol(self.cells).values()]
            if not any(progress):
                break
        return self.trial

    def _simplify(self, block: list[Cell]) -> bool:
        """All of one symbol at once, and then entry by entry."""
        point = self.point
        coordinates = [at for cell in block for at in point.coordinates(cell)]
        rows, columns = dimensions(point.values[block[0]])
        wholes = [matrix(rows, columns, [number] * (rows * columns)) for number in (ZERO, ONE)]
        wholes[1:1] = [identity(rows)] if rows == columns > 1 else []
        progress = len(coordinates) > 1 and any(self._accepts(dict.fromkeys(block, x), coordinates) for x in wholes)
        for at in coordinates:
            while any(self._accepts(point.moved({at: number}, mirror=True), [at]) for number in _plainer(point.at(at))):
                progress = True
        return progress

    def _relevant(self) -> list[Cell]:
        claimed = dict(self.point.reads)
        unclamped = (cell for reads in self.trial.solver.met.values() for cell in reads)
        return list(dict.fromkeys((*claimed, *(cell for cell in unclamped if cell[0] not in self.point.clamped))))

    def _total(self, values: Mapping[Cell, Value], cells: list[Cell]) -> int:
        return sum(_cost(item) for cell in cells for item in entries(values[cell]))

    def _accepts(self, changes: dict[Cell, Value], coordinates: list[Coordinate]) -> bool:
        solver, point = self.trial.solver, self.point
        if self.problem.exhausted or self._total(changes, [*changes]) >= self._total(point.values, [*changes]):
            return False
        before = solver.state()
        point.pinned.update(coordinates)
        with self.problem.at_most(STEPS_A_TRY):
            if solver.change(changes) and solver.settle(gently=True):
                changed = [cell for cell in self.cells if point.values[cell] is not before.values[cell]]
                plainer = self._total(point.values, changed) < self._total(before.values, changed)
                if plainer and self.trial.judge() is self.outcome:
                    return True
        solver.restore(before)
        point.pinned.difference_update(coordinates)
        return False
