"""The report as the JSON of `chalkproof check --json`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Any

from .outcome import Outcome
from .report import Derivation, Experiment, Item, Report, Step, Tie


def as_json(outcome: Outcome, locator: Callable[[Report], Callable[[str], str]]) -> dict[str, Any]:
    """`locator` gives the function that names a report's files."""
    data: dict[str, Any] = {"ok": outcome.exit_status == 0, "outcome": outcome.name}
    data |= {key: [] for key in ("steps", "uncovered", "items", "problems", "notes", "unread")}
    for report in outcome.reports:
        locate = locator(report)
        data["steps"] += ({"file": locate(step.file), **_step(item, step)} for item, step in report.steps())
        data["uncovered"] += (row.id for row in report.uncovered)
        listed = (item for item in report.every_item if item.kind != "prose" and (item.title or item.source))
        data["items"] += ({"file": locate(item.file), **_item(item)} for item in listed)
        data["problems"] += ({**asdict(problem), "file": locate(problem.file)} for problem in report.problems)
        data["notes"] += ({"file": locate(c.file), "message": note} for c in report.files for note in c.notes)
        data["unread"] += ({"file": locate(each.file), "message": each.cause} for each in report.omissions)
    return data


def _step(item: Derivation, step: Step) -> dict[str, Any]:
    verdict = step.verdict
    point = verdict and verdict.counterexample
    extras = {
        "cell": step.cell,
        "role": step.role,
        "mark": step.mark,
        "typed": step.quoted,
        "claim": step.claim is not None and str(step.claim),
        "given": _texts(step.given),
        "declared": _texts(step.declared),
        "by": step.by,
        "counterexample": point and {**vars(point), "values": [_texts(pair) for pair in point.values]},
        "witness": str(step.witness or ""),
        "conditions": verdict and _texts(verdict.conditions),
        "leftover": verdict and verdict.leftover is not None and str(verdict.leftover),
        "unused": verdict and _texts(verdict.unused),
        "axioms": verdict and verdict.axioms,
        "hints": step.hints,
        "remarks": step.remarks,
    }
    return {
        "line": step.line,
        "derivation": item.name,
        "status": step.status,
        "ok": step.ok,
        "covers": item.covers,
        "standing": step.standing.value,
        "reason": verdict.reason if verdict else step.skipped,
        "points": verdict.points if verdict else 0,
        **{key: value for key, value in extras.items() if value},
    }


def _item(item: Item) -> dict[str, Any]:
    data = {name: getattr(item, name) for name in ("line", "id", "kind", "title", "standing", "ok", "covers", "uses")}
    if isinstance(item, Derivation):
        data |= {"assumptions": _texts((*item.declared, *item.assumptions)), "inherited": item.inherited}
        data |= {"shapes": _texts(item.shapes), "axioms": item.axioms}
    elif isinstance(item, Experiment):
        data |= {"seed": item.seed, "numbers": dict(item.numbers)}
    elif isinstance(item, Tie):
        names = "function", "sizes", "comparisons", "formula_error", "difference_error"
        data |= {name: getattr(item, name) for name in names}
    return data


def _texts(formulas: Iterable[object]) -> list[str]:
    return list(map(str, formulas))
