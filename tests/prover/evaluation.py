"""The judge of the random campaign: what a claim does at a few points that meet its givens."""

from contextlib import suppress
from dataclasses import replace
from itertools import count

from flint import ctx, fmpq

from chalkproof.notation import tree as t
from chalkproof.notation.expr import NotationError, Unsupported
from chalkproof.notation.traversal import free_symbols, walk
from chalkproof.refuter.cases import Case, cases
from chalkproof.refuter.draws import GENERIC, SIMPLE, STYLES, Style
from chalkproof.refuter.trial import Outcome, Problem, Scenario

EDGES = Style((tuple(map(fmpq, (0, 0, 0, 1, 1, -1, -1, 2, -2))) + (fmpq(1, 2), fmpq(-1, 2)),), reach=2)
EVERY_STYLE, ON_EDGES = (GENERIC, SIMPLE, *STYLES), (EDGES,)
POINTS, MAX_MISSES = 8, 3
STEPS_A_POINT, STEPS_TO_CONFIRM = 6000, 300_000
PRECISION = 192


def outcomes(claim, given, seed, styles):
    """A failure, or an undefined point, that rests on a quick estimate counts only if a careful one agrees."""
    found, misses = set(), 0
    claim, *given = renamed_apart(t.And((claim, *given))).statements
    problem = Problem(claim, tuple(given), seed)
    with ctx.workprec(PRECISION), suppress(NotationError, Unsupported, RecursionError):
        scenarios = [Scenario(problem, case) for case in cases(claim, problem.given)]
        for turn in range(POINTS if scenarios else 0):
            style = styles[turn] if turn < min(2, len(styles)) else problem.rng.choice(styles)
            trial = _start(scenarios[turn % len(scenarios)], style)
            outcome = _judge(trial, careful=False) if trial else Outcome.OPEN
            if outcome in (Outcome.FAILS, Outcome.UNDEFINED) and problem.machine.estimated:
                outcome = _judge(trial, careful=True) if _meets(trial, given) else Outcome.OPEN
            found.add(outcome)
            misses += outcome is Outcome.OPEN
            if misses == MAX_MISSES:
                break
    return found


def false_somewhere(statements, given, seed, points):
    """For each of a few points that meet the givens, those of the statements that are false there."""
    problem, found = Problem(t.And(tuple(statements)), given, seed), []
    with ctx.workprec(PRECISION), suppress(NotationError, Unsupported, RecursionError):
        scenario = Scenario(problem, Case(problem.claim))
        for _ in range(points):
            if _start(scenario, EDGES):
                found.append(tuple(own for own in statements if _truth(problem, own) is False))
    return list(dict.fromkeys(found))


def _start(scenario, style):
    problem = scenario.problem
    symbols = [problem.machine.symbols[slot] for slot in scenario.sizes]
    least = {"positive": 1, None: -1}
    sizes = [problem.rng.choice((least.get(symbol.sign, 0), 0 if not symbol.sign else 1, 2, 3)) for symbol in symbols]
    problem.machine.careful = problem.machine.estimated = False
    problem.allow(STEPS_A_POINT)
    with problem.at_most(STEPS_A_POINT):
        return scenario.start(sizes, style)


def _judge(trial, careful):
    problem, steps = trial.scenario.problem, STEPS_TO_CONFIRM if careful else STEPS_A_POINT
    problem.machine.careful = careful
    problem.allow(steps)
    with problem.at_most(steps):
        return trial.judge()
    return Outcome.OPEN


def _meets(trial, given):
    problem = trial.scenario.problem
    problem.machine.careful = True
    return all(_truth(problem, own, STEPS_TO_CONFIRM) for own in (*given, *trial.scenario.case.premises))


def _truth(problem, statement, steps=STEPS_A_POINT):
    problem.allow(steps)
    with problem.at_most(steps):
        return problem.machine.peek(statement, {})
    return None


def renamed_apart(expr):
    """With a name of its own for each binder, so that the evaluator cannot share a capture with the prover."""
    serial = count()
    sizes = {
        own for node in walk(expr) if isinstance(node, t.Symbol) for side in node.shape for own in free_symbols(side)
    }

    def visit(node, names):
        if isinstance(node, t.Symbol):
            return names.get(node, node)
        if not isinstance(node, t.Binder) or node.variable in sizes:
            return node.map(lambda part: visit(part, names))
        inner = {**names, node.variable: replace(node.variable, name=f"bound{next(serial)}")}
        parts = zip(node.__match_args__, node.parts, strict=True)
        scoped = ("body", "where", "variable")
        return replace(
            node,
            **{key: visit(own, inner if key in scoped else names) for key, own in parts if isinstance(own, t.Expr)},
        )

    return visit(expr, {})
