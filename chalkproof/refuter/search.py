"""Where to look: a few ordinary points before a proof, and every awkward kind of point when there is none.

A counterexample or an undefined point is certain, and so is a witness. Finding none proves nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, combinations, count, cycle, islice, repeat, takewhile

from flint import fmpq

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, Unsupported
from ..notation.shapes import SCALAR, shape
from ..notation.traversal import walk
from ..verdict import Counterexample
from .cases import Case, cases, edges, opposite
from .descent import descend, slack
from .draws import ALL_ZERO, EXTREME, GENERIC, MODERATE, PLAIN, SIGNED, SIMPLE, STYLES, ZERO_OR_ONE, Style
from .joints import fully_independent
from .report import counterexample
from .shrinking import shrink
from .trial import Outcome, Problem, Scenario, Trial
from .values import Value, entries, precision, rational

PRECISION, HIGH_PRECISION = 192, 2048
# In steps of the machine, which take very roughly half a microsecond each.
WITNESS_STEPS = 600_000
PROBE_STEPS = 120_000
CHEAP_STEPS = 400
CONFIRM_STEPS, FEW_POINTS = 1_500, 4  # short of that many points, a brief hunt's steps are allowed
BRIEF_STEPS = 10_000
SWEEP_STEPS = 130_000
STEERING_STEPS = 80_000
DESCENT_STEPS = 80_000
SHRINK_STEPS = 100_000
REPORT_STEPS = 3_000_000
STEPS_A_TRY = 50_000
BRIEF_TRIES, MAX_TRIES = 40, 240
MAX_AIMS = 60
SHORT = 40  # nodes
MAX_FALSE_ALARMS = 2  # each costs a careful evaluation
ENOUGH_TRIES = 10
Plan = tuple[Iterable[int], Style]
# After a proof: sizes, repeated as often as there are symbols for them, and a style. Cheap and awkward ones first.
CONFIRMING: tuple[tuple[tuple[int, ...], Style], ...] = (
    ((1,), SIMPLE),
    ((2, 1), ALL_ZERO),
    ((1, 2), SIGNED),
    ((-2, 1), SIMPLE),
    ((2,), ZERO_OR_ONE),
    ((1,), EXTREME),
    ((0, 2), SIMPLE),
    ((2, 3), SIMPLE),
    ((2, -2), SIGNED),
    ((4, 2), GENERIC),
)


@dataclass(frozen=True)
class Findings:
    witness: bool = False  # some point certainly meets the givens
    counterexample: Counterexample | None = None
    undefined: Counterexample | None = None  # a point that meets the givens, where the claim has no meaning
    points: int = 0  # the distinct ones that met the givens, and at which the claim was evaluated and held
    untested: str = ""  # why those points do not amount to a test of the claim
    special_sizes: str = ""  # such as "n = 1", if no other sizes were found to meet the givens
    obstacle: str = ""  # why the claim could not be evaluated, or no witness was found


class _Refuted(Exception):
    """Ends the search."""


class Search:
    def __init__(self, claim: Expr, given: tuple[Expr, ...], effort: int = 1) -> None:
        special = fully_independent(claim, tuple(given))
        self.problem = Problem(*special or (claim, tuple(given)), effort=effort)
        self.problem.machine.careful = False  # until there is something to report
        self.rng = self.problem.rng
        self.found = Findings()
        self.scenarios: list[Scenario] = []
        self.points: set[str] = set()
        self.held = self.left_open = 0  # tries; only those at moderate numbers count as left open
        self.largest_size = 0  # at which the claim held
        self.false_alarms = 0
        self.cause = ""  # why a point was left open
        # What in the claim could not be evaluated at all.
        self.refusal = "only densities in which all variables are independent were tried" if special else ""

    def probe(self) -> Findings:
        return self._run(self._probe)

    def confirm(self) -> Findings:
        """Go on from `probe` with a few awkward points, at a cost that every proof can bear."""
        return self._run(self._confirm)

    def hunt(self, brief: bool) -> Findings:
        return self._run(self._glance if brief else self._hunt)

    def _run(self, work: Callable[[], None]) -> Findings:
        problem = self.problem
        try:
            with precision(PRECISION):
                work()
        except _Refuted:
            pass
        except (Unsupported, NotationError) as error:
            problem.obstacle = str(error)
        except RecursionError:
            problem.obstacle = "it is nested too deeply to evaluate"
        found = replace(self.found, points=len(self.points), untested=self._untested())
        if found.counterexample or (found.witness and found.points):
            return found
        if not found.witness:
            unmet = "no point was found that meets the givens" + " within the work allowed" * problem.gave_up
            return replace(found, obstacle=problem.obstacle or unmet)
        unmet = "it is too large to evaluate" if problem.gave_up else "no point was found that meets the premises"
        return replace(found, obstacle=problem.obstacle or ("" if found.undefined else self.cause or unmet))

    def _untested(self) -> str:
        if self.refusal or self.false_alarms or 10 * self.left_open > self.held:
            return self.refusal or self.cause
        if self.problem.gave_up and self.largest_size == 1:
            return "it is too large to evaluate at any size above 1"
        if self.held < ENOUGH_TRIES and any(scenario.symbols for scenario in self.scenarios):
            return "too few points were found that meet the givens and are within the work allowed"
        return ""

    def _probe(self) -> None:
        problem = self.problem
        split = cases(problem.claim, problem.given)
        plain = len(split) == 1 and not split[0].premises
        if (witness := self._witness(split[0] if plain else Case(t.TRUE))) is None:
            return
        problem.obstacle, problem.gave_up = "", False
        problem.allow(PROBE_STEPS)
        scenarios = self.scenarios = [witness.scenario] if plain else [Scenario(problem, case) for case in split]
        spent, sizes = problem.machine.steps, list(witness.point.sizes.values())
        if plain:
            self._judge(witness)
            if problem.machine.steps - spent < CHEAP_STEPS and self.points:
                self._try(scenarios[0], sizes, GENERIC)
            if not self.points and not self.found.undefined:
                for cap in (2, 1):
                    self.points or self._try(scenarios[0], (min(size, cap) for size in sizes), GENERIC)
        else:
            for scenario in scenarios:
                self._try(scenario, _distinct(len(scenario.sizes)), GENERIC, STEPS_A_TRY // 10)

    def _confirm(self, steps: int = CONFIRM_STEPS) -> None:
        problem = self.problem
        scenarios = [scenario for scenario in self.scenarios if scenario.symbols and not scenario.case.is_unsplit]
        problem.allow(BRIEF_STEPS)
        enough = problem.machine.steps + steps
        for turn, ((sizes, style), scenario) in enumerate(zip(CONFIRMING, cycle(scenarios))):
            if problem.exhausted or (problem.machine.steps > enough and len(self.points) >= FEW_POINTS):
                break
            self._try(scenario, map(max, cycle(sizes), self._least(scenario)), style)
            if turn == 2 and self._is_short():  # on a kink or a boundary, if there is one
                for edge in islice(self._along_edges(scenario), 1):
                    self._try(edge, repeat(1), SIMPLE, CONFIRM_STEPS // 2)

    def _is_short(self) -> bool:
        """Whether its edges are cheap to find, which is work that the machine does not count."""
        return next(islice(walk(t.And((self.problem.claim, *self.problem.given))), SHORT, None), None) is None

    def _glance(self) -> None:
        self._probe()
        scenarios = self.scenarios
        self._sweep(scenarios, BRIEF_STEPS, BRIEF_TRIES)
        self._steer([islice(self._against(scenario), 1) for scenario in scenarios], BRIEF_STEPS // 3)

    def _hunt(self) -> None:
        self._probe()
        scenarios = self.scenarios
        held = self._sweep(scenarios, SWEEP_STEPS if self.points else SWEEP_STEPS // 2, MAX_TRIES)
        self._confirm(BRIEF_STEPS)
        for scenario in scenarios:
            self._try_large(scenario)
        closest = self._closest(held)
        self._steer([chain(self._against(each), self._along_edges(each)) for each in scenarios], STEERING_STEPS)
        self.problem.allow(DESCENT_STEPS)
        for k, trial in enumerate(closest):
            if not self.problem.exhausted:
                self._descend(trial, relative=k % 2 == 0)
        self.problem.allow(2 * SWEEP_STEPS)
        for scenario in islice(cycle(scenarios), 2 * ENOUGH_TRIES):  # a costly claim has had few tries so far
            if 0 < self.held < ENOUGH_TRIES and scenario.symbols and not self.problem.exhausted:
                self._try(scenario, repeat(2), GENERIC)

    # A witness

    def _witness(self, case: Case) -> Trial | None:
        problem = self.problem
        scenario = Scenario(problem, case)
        problem.allow(WITNESS_STEPS // 3)
        trial = self._first(scenario, self._ordinary(len(scenario.sizes)))
        if trial is None and scenario.requirements.rules:
            problem.by_rule = False
            return self._witness(case)
        if hard := trial is None:
            problem.allow(WITNESS_STEPS)
            trial = self._first(scenario, islice(self._plans(scenario, (GENERIC, *STYLES)), MAX_TRIES // 2))
        if trial is not None:
            self.found = Findings(witness=True)
            if scenario.requirements.others:
                self.found = Findings(witness=True, special_sizes=self._special_sizes(trial, hard))
        return trial

    def _first(self, scenario: Scenario, plans: Iterable[Plan]) -> Trial | None:
        for sizes, style in plans:
            with self.problem.at_most(STEPS_A_TRY):
                if (trial := scenario.start(sizes, style)) is not None:
                    return trial
            if self.problem.exhausted:
                break
        return None

    def _ordinary(self, number: int) -> Iterator[Plan]:
        """Small unequal sizes above 1."""
        sizes = _distinct(number)
        yield sizes, GENERIC
        yield sizes[::-1], GENERIC
        for style in (GENERIC, SIMPLE, GENERIC, GENERIC, SIMPLE, GENERIC):
            yield self.rng.sample(sizes, number), style

    def _special_sizes(self, witness: Trial, hard: bool) -> str:
        """The equations between sizes that hold at the witness, were not asked for, and could not be escaped."""
        problem, sizes = self.problem, witness.point.sizes
        values = {problem.machine.symbols[slot]: size for slot, size in sizes.items()}
        guesses: list[tuple[t.Symbol, t.Symbol | int]] = [item for item in values.items() if hard or item[1] == 1]
        if hard or len(values) <= 4:  # of more, some are equal by choice
            guesses += [(a, b) for a, b in combinations(values, 2) if values[a] == values[b]]
        forced: dict[t.Symbol, str] = {}
        for symbol, value in guesses:
            if symbol in forced or value in forced:
                continue
            escape = t.Relation("!=", symbol, t.ZERO + value)
            scenario = Scenario(problem, witness.scenario.case, [escape])
            problem.allow(WITNESS_STEPS // 4)
            plans = [(self._near(sizes.values()), style) for style in (witness.point.style, GENERIC, *STYLES[:6]) * 3]
            others, scenario.requirements.others = scenario.requirements.others, []
            if self._first(scenario, plans[:4]) is not None:  # or else the givens say so outright
                scenario.requirements.others = others
                if self._first(scenario, plans) is None:
                    forced[symbol] = f"{symbol.name} = {getattr(value, 'name', value)}"
        return ", ".join(forced.values())

    def _near(self, sizes: Iterable[int]) -> list[int]:
        shift = self.rng.choice((-1, 1, 1, 2))
        return [max(size + self.rng.choice((0, shift, shift)), 1) for size in sizes]

    # Tries

    def _try(self, scenario: Scenario, sizes: Iterable[int], style: Style, steps: int = STEPS_A_TRY) -> Trial | None:
        """The trial, if the claim held at it."""
        trial = None
        with self.problem.at_most(steps):
            trial = scenario.start(sizes, style)
        return trial if trial is not None and self._judge(trial, steps) is Outcome.HOLDS else None

    def _judge(self, trial: Trial, steps: int = STEPS_A_TRY) -> Outcome:
        outcome = Outcome.OPEN
        self.problem.machine.read = trial.point.read
        with self.problem.at_most(steps):
            try:
                outcome = trial.judge()
            except Unsupported as error:
                self.refusal = str(error)
                raise
        self._record(trial, outcome)
        return outcome

    def _record(self, trial: Trial, outcome: Outcome) -> None:
        point = trial.point
        if trial.scenario.case.is_unsplit and outcome in (Outcome.HOLDS, Outcome.OPEN):
            return
        if outcome is Outcome.HOLDS:
            self.held, self.largest_size = self.held + 1, max([self.largest_size, *point.sizes.values()])
            self.points.add(repr((point.sizes, point.reads)))
        elif outcome is Outcome.OPEN:
            self.cause = trial.cause or self.cause
            self.left_open += bool(trial.cause) and all(map(_is_moderate, point.reads.values()))
        elif outcome is Outcome.FAILS:
            if report := self._report(trial, outcome):
                self.found = replace(self.found, counterexample=report)
                raise _Refuted
        elif self.found.undefined is None:
            self.found = replace(self.found, undefined=self._report(trial, outcome))

    def _report(self, trial: Trial, outcome: Outcome) -> Counterexample | None:
        problem, machine, report = self.problem, self.problem.machine, None
        if self.false_alarms >= MAX_FALSE_ALARMS:
            return None
        left = problem.budget - machine.steps
        problem.allow(SHRINK_STEPS)
        trial = shrink(trial, outcome)
        problem.allow(REPORT_STEPS)
        machine.careful, machine.estimated = True, False
        with problem.at_most(REPORT_STEPS):
            report = counterexample(trial, outcome)
        machine.careful = False
        problem.allow(left // problem.effort)
        if report is None:
            self.false_alarms, self.cause = self.false_alarms + 1, "a numerical estimate could not be confirmed"
        return report

    # The hunt

    def _least(self, scenario: Scenario) -> list[int]:
        """The least value to try for each size. Below -1, a range is reversed and not merely empty."""
        symbols = [self.problem.machine.symbols[slot] for slot in scenario.sizes]
        return [1 if symbol.sign == "positive" else 0 if symbol.sign else -2 for symbol in symbols]

    def _plans(self, scenario: Scenario, styles: tuple[Style, ...]) -> Iterator[Plan]:
        least = self._least(scenario)
        for turn, style in zip(count(), cycle(styles)):
            yield self._sizes(least, turn // len(styles), turn), style

    def _sizes(self, least: list[int], lap: int, turn: int) -> list[int]:
        rng = self.rng
        if lap < 2:
            return [lap + 1] * len(least)
        if turn % 11 == 0:
            return [rng.choice((5, 6, 9))] * len(least)
        sizes = [rng.choice((max(low, -(turn % 2)), 1, 2, 2, 3, 3, 4)) for low in least]
        if sizes and turn % 3 == 0:
            sizes[rng.randrange(len(sizes))] = rng.choice((4, 5, 6, 7, 9, 12))
        return sizes

    def _literals(self) -> list[fmpq]:
        nodes = (node for expr in (self.problem.claim, *self.problem.given) for node in walk(expr))
        numbers = (rational(abs(node.value)) for node in nodes if isinstance(node, t.Number))
        return list(
            islice((number for number in numbers if number not in (0, 1, 2) and number.height_bits() < 200), 12)
        )

    def _near_literals(self) -> tuple[Style, ...]:
        near = [
            side * x for c in self._literals() for x in (c, c + 1, 2 * c, c / 2, 1 / c, c * c) for side in (1, 1, -1)
        ]
        return (Style((near, PLAIN, MODERATE), flat=0.3, reach=1),) if near else ()

    def _sweep(self, scenarios: list[Scenario], steps: int, tries: int) -> list[Trial]:
        """Every style at many sizes. Gives the trials at which the claim held."""
        styles, trials = (*STYLES, *self._near_literals()), []
        self.problem.allow(steps)
        streams = [(scenario, self._plans(scenario, styles)) for scenario in scenarios]
        for turn, (scenario, plans) in enumerate(islice(cycle(streams), tries)):
            if self.problem.exhausted:
                break
            with precision(HIGH_PRECISION if turn % 16 == 8 else PRECISION):
                trials.append(self._try(scenario, *next(plans), STEPS_A_TRY // 2))
        return list(filter(None, trials))

    def _closest(self, trials: list[Trial]) -> list[Trial]:
        """Those at which an inequality came closest to failing, and a few others."""
        ranked = [trial for trial in trials if _is_inequality(trial.scenario.case.target)]
        ranked.sort(key=lambda trial: slack(trial) or 1)
        return [*ranked[:3], *self.rng.sample(ranked[3:], min(len(ranked[3:]), 9))]

    def _try_large(self, scenario: Scenario) -> None:
        """Sizes past 8, and past any number that the claim names."""
        self.problem.allow(SWEEP_STEPS // 2)
        named = [int(number) + 1 for number in self._literals() if 8 < number < 2000]
        for size in (3, 5, 9, *named[:2], 20, 60) if scenario.sizes else ():
            for style in (GENERIC, Style((PLAIN,), flat=1)):
                if not self.problem.exhausted:
                    self._try(scenario, [size] * len(scenario.sizes), style, STEPS_A_TRY // 2)

    def _steer(self, streams: list[Iterator[Scenario]], steps: int) -> None:
        """Solve for points of the scenarios in each stream. Up to half of the steps go on setting them up."""
        problem = self.problem
        problem.allow(steps)
        aims = (aim for stream in streams for aim in islice(stream, MAX_AIMS // len(streams)))
        steered = list(takewhile(lambda _: problem.budget - problem.machine.steps > steps // 2, aims))
        for size, style in ((1, SIMPLE), (2, GENERIC), (2, SIMPLE), (3, GENERIC), (1, GENERIC), (3, SIMPLE)):
            for scenario in steered:
                if not problem.exhausted:
                    self._try(scenario, [size] * len(scenario.sizes), style, STEPS_A_TRY // 10)

    def _against(self, scenario: Scenario) -> Iterator[Scenario]:
        """Where the target fails outright."""
        problem, case = self.problem, scenario.case
        target = case.target
        if isinstance(target, t.Relation) and target.op != "=":
            if target.op in ("<", ">", "!="):
                yield Scenario(problem, case, [replace(target, op="=")], conclusive=True)
            yield Scenario(problem, case, [opposite(target)])
        elif isinstance(target, t.Property):
            yield Scenario(problem, case, [~target])
        elif isinstance(target, t.Not):
            yield Scenario(problem, case, [target.statement])

    def _along_edges(self, scenario: Scenario) -> Iterator[Scenario]:
        problem, case = self.problem, scenario.case
        found = edges(*case.target.children, *case.premises, *problem.given)
        for op in ("=", "<", ">"):
            for bounds, term in found:
                if shape(term) == SCALAR:
                    yield Scenario(problem, case, [*bounds, t.Relation(op, term, t.ZERO)])
                elif op == "=":
                    yield Scenario(problem, case, [*bounds, ~t.Property("invertible", term)])

    def _descend(self, trial: Trial, relative: bool) -> None:
        if self._judge(trial) is Outcome.HOLDS and descend(trial, 60, relative) is Outcome.FAILS:
            self._record(trial, Outcome.FAILS)


def _distinct(number: int) -> list[int]:
    """Falling, since a matrix's rows come before its columns and it is more often tall than wide."""
    return [3] if number == 1 else [2 + k % 4 for k in reversed(range(number))]


def _is_moderate(value: Value) -> bool:
    return all(item == 0 or fmpq(1, 8) < abs(item) < 8 for item in entries(value))


def _is_inequality(target: Expr) -> bool:
    return isinstance(target, t.Relation) and target.op not in ("=", "!=")
