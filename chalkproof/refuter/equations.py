"""Solves equations for some entries of a point: exactly if it can, or else to a box that certainly holds a root."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import arb, arb_mat, fmpq, fmpq_mat

from .goals import Goal, residual
from .point import Coordinate, Point
from .values import (
    ONE,
    ZERO,
    Jet,
    Undefined,
    Unsure,
    Value,
    approximate,
    coefficients,
    is_zero,
    plainest,
    rational,
    tame,
)

Solution = dict[Coordinate, Value]
NEWTON_STEPS = 24
CONVERGED = 1e-45


class System:
    def __init__(self, point: Point, equations: Sequence[Goal]) -> None:
        self.point, self.equations = point, equations

    def residuals(self, numbers: Solution) -> list[Value]:
        with self.point.trying(self.point.moved(numbers)):
            return [item for goal in self.equations for item in residual(goal, self.point)]

    def column(self, numbers: Solution, unknown: Coordinate) -> list[Value]:
        start = numbers[unknown] if unknown in numbers else self.point.at(unknown)
        varied = self.residuals({**numbers, unknown: Jet(0, [start, ONE])})
        self.point.machine.spend(2 * len(varied))
        return [coefficients(item, 0, 2)[1] for item in varied]

    def pivots(self, unknowns: Sequence[Coordinate], gaps: list[Value]) -> list[tuple[Coordinate, int, list[Value]]]:
        """The first few unknowns that between them can close the gaps, each with its row and its column of slopes."""
        chosen: list[tuple[Coordinate, int, list[Value]]] = []
        reduced: list[list[Value]] = []
        for unknown in unknowns:
            if len(chosen) == len(gaps) or all(map(is_zero, gaps)):
                break
            column = rest = self.column({}, unknown)
            for (_, row, _), earlier in zip(chosen, reduced, strict=True):
                self.point.machine.spend(sum(1 + x.height_bits() // 100 for x in rest if type(x) is fmpq))
                rest = _eliminate(rest, earlier, row)
            if rows := [row for row, item in enumerate(rest) if item != 0]:
                row = max(rows, key=lambda row: abs(approximate(rest[row])))
                chosen.append((unknown, row, column))
                reduced.append(rest)
                gaps = _eliminate(gaps, rest, row)
        return chosen

    def solve(self, unknowns: Sequence[Coordinate], linear: bool) -> Iterator[tuple[Solution, bool]]:
        """Candidates, each with whether it is certain to enclose a root. The others are exact, and need checking."""
        gaps = self.residuals({})
        if not (chosen := self.pivots(unknowns, gaps)):
            return
        moving, rows, columns = map(list, zip(*chosen, strict=True))
        slopes, wanted = [column[row] for row in rows for column in columns], [gaps[row] for row in rows]
        if exact := all(type(item) is fmpq for item in (*slopes, *wanted)):
            step = fmpq_mat(len(rows), len(rows), slopes).solve(fmpq_mat(len(rows), 1, wanted)).entries()
            yield {at: self.point.at(at) - change for at, change in zip(moving, step, strict=True)}, False
        if exact and linear:
            if len(unknowns) > len(moving):
                yield self._least_change(unknowns, rows, wanted), False
        elif (root := self._newton(moving, rows)) is not None:
            if all(abs(plainest(number) - number) < CONVERGED**0.5 for number in root.values()):
                yield {at: plainest(number) for at, number in root.items()}, False
            if (box := self._enclose(root, rows)) is not None:
                yield box, True

    def _least_change(self, unknowns: Sequence[Coordinate], rows: list[int], gaps: list[Value]) -> Solution:
        columns = [self.column({}, unknown) for unknown in unknowns]
        slopes = fmpq_mat([[_middle(column[row]) for row in rows] for column in columns])
        step = slopes * (slopes.transpose() * slopes).solve(fmpq_mat(len(rows), 1, gaps))
        return {at: self.point.at(at) - change for at, change in zip(unknowns, step.entries(), strict=True)}

    def _slopes(self, numbers: Solution, rows: list[int]) -> arb_mat:
        columns = [self.column(numbers, unknown) for unknown in numbers]
        return arb_mat([[column[row] for column in columns] for row in rows])

    def _gaps(self, numbers: Solution, rows: list[int]) -> arb_mat:
        gaps = self.residuals(numbers)
        return arb_mat([[gaps[row]] for row in rows])

    def _newton(self, moving: list[Coordinate], rows: list[int]) -> Solution | None:
        numbers = {at: arb(self.point.at(at)).mid() for at in moving}
        gaps = self._gaps(numbers, rows)
        for _ in range(NEWTON_STEPS):
            error = _length(gaps)
            if error < CONVERGED or all(gap.contains(0) for gap in gaps.entries()):
                return numbers
            step = self._slopes(numbers, rows).mid().solve(gaps.mid()).entries()
            for damping in (1, 2, 8, 64, 1024):
                trial = {at: (numbers[at] - change / damping).mid() for at, change in zip(moving, step, strict=True)}
                try:
                    if _length(gaps := self._gaps(trial, rows)) < error:
                        break
                except (Undefined, Unsure):
                    continue
            else:
                return None
            numbers = trial
        return None

    def _enclose(self, root: Solution, rows: list[int]) -> Solution | None:
        """Krawczyk's test: a box that a Newton step maps into its own interior holds a root."""
        guide = self._slopes(root, rows).mid().inv().mid()
        step = guide * self._gaps(root, rows)
        radius = (8 * max(abs(item).upper() for item in step.entries()) + CONVERGED).upper()
        box = {at: number + arb(0, radius) for at, number in root.items()}
        spread = arb_mat([[box[at] - root[at]] for at in root])
        unit = arb_mat([[int(r == c) for c in rows] for r in rows])
        image = (unit - guide * self._slopes(box, rows)) * spread - step
        idle = all(is_zero(gap) for row, gap in enumerate(self.residuals(box)) if row not in rows)
        return box if idle and all(abs(item) < radius for item in image.entries()) else None


def _eliminate(items: list[Value], pivot: list[Value], row: int) -> list[Value]:
    share = items[row] / pivot[row]
    return [
        ZERO if k == row else tame(item - share * other)
        for k, (item, other) in enumerate(zip(items, pivot, strict=True))
    ]


def _length(column: arb_mat) -> float:
    return sum(abs(approximate(item)) for item in column.entries())


def _middle(number: Value) -> fmpq:
    return number if type(number) is fmpq else rational(Fraction(approximate(number)))
