"""Local search for a point at which an inequality fails."""

from __future__ import annotations

from flint import arb

from ..notation import tree as t
from .point import Coordinate
from .trial import Outcome, Trial
from .values import Value, approximate, plainest

STEPS_A_TRY = 10_000


def slack(trial: Trial, relative: bool = True) -> float:
    """By how much the inequality held, as last judged."""
    target = trial.scenario.case.target
    assert isinstance(target, t.Relation)
    left, right = (arb(side).mid() for side in trial.sides)
    gap = left - right if target.op[0] == ">" else right - left
    return float(gap / (abs(left) + abs(right))) if relative and gap != 0 else float(gap)


def descend(trial: Trial, rounds: int, relative: bool) -> Outcome:
    """Keep each random step that narrows the gap, with strides that grow on success and shrink on failure."""
    point, solver, problem = trial.point, trial.solver, trial.scenario.problem
    rng, best = problem.rng, slack(trial, relative)
    cells = [cell for cell in point.reads if not point.is_whole(cell) and cell not in point.options]
    coordinates = [at for cell in cells for at in point.coordinates(cell)]
    strides = dict.fromkeys([*coordinates, None], 0.5)

    def attempt(numbers: dict[Coordinate, Value]) -> Outcome:
        nonlocal best
        before = solver.state()
        with problem.at_most(STEPS_A_TRY):
            problem.machine.spend(10 * len(numbers))
            if solver.change(point.moved(numbers, mirror=True)) and solver.settle(gently=True):
                outcome = trial.judge()
                if outcome is Outcome.FAILS:
                    return outcome
                if outcome is Outcome.HOLDS and (score := slack(trial, relative)) < best:
                    best = score
                    return outcome
        solver.restore(before)
        return Outcome.OPEN

    def stepped(at: Coordinate, step: float) -> Value:
        now = approximate(point.at(at))
        return plainest(arb(now + step * (abs(now) + 0.1 * min(abs(step), 1))), 10**30, digits=9)

    for count in range(rounds if coordinates else 0):
        if problem.exhausted or not all(abs(point.at(at)) < 10**30 for at in coordinates):
            break
        single = rng.choice(coordinates) if count % 4 else None
        steps = {at: strides[single] * rng.gauss(0, 1) for at in ([single] if single else coordinates)}
        for direction in (1, -1):
            outcome = attempt({at: stepped(at, direction * step) for at, step in steps.items()})
            if outcome is not Outcome.OPEN:
                break
        if outcome is Outcome.FAILS:
            return outcome
        strides[single] = min(strides[single] * (1.7 if outcome is Outcome.HOLDS else 0.4), 4)
    for denominator in (1, 12, 100) if all(abs(point.at(at)) < 10**30 for at in coordinates) else ():
        if attempt({at: plainest(point.at(at), denominator) for at in coordinates}) is Outcome.FAILS:
            return Outcome.FAILS  # a strict inequality that only touches, at a plain point
    return Outcome.HOLDS
