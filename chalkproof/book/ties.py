"""What a numpy function is tied to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..elaborate.dependence import Reading
from ..notation import tree as t
from ..notation.expr import Expr, NotationError, lift
from ..script.entries import Entry
from ..script.exhibits import TieEntry, name_of, unwrapped
from ..script.facts import Fact
from ..script.recorder import Recorder
from ..script.results import Result
from ..verdict import Status
from ..verifier import read
from .source import code_of
from .uses import named_in


@dataclass(frozen=True)
class Target:
    formula: Expr
    assumptions: tuple[Expr, ...]
    result: Entry | None
    derivative: t.Derivative | None  # what the formula was shown to equal, if that is a derivative


def target_of(tie: TieEntry) -> Target:
    source = tie.target if isinstance(tie.target, Result | Fact) else tie.of
    if not isinstance(source, Result | Fact | None):
        raise NotationError("of= takes a derivation")
    fact = source.fact if isinstance(source, Result) else source
    stated = Recorder(tie)
    stated.assume(*(fact.needs if fact else ()), *tie.assuming)
    derivative = None
    if fact is None or source is not tie.target:
        formula = lift(tie.target)
    elif isinstance(fact.statement, t.Optimum):
        formula = fact.statement.point
    elif isinstance(fact.statement, t.Relation) and fact.statement.op == "=":
        formula, derivative = fact.right, fact.left
    else:
        raise NotationError(f"{fact.source.name} does not end in an equation: tie to a formula, with of=")
    derivative = formula if derivative is None else derivative
    result = fact.source if fact else next(named_in([formula]), None)
    reading = read(t.Relation("=", derivative, formula), stated.assumptions)
    if isinstance(reading, Reading):
        derivative, formula = reading.claim.children
    elif reading.status == Status.UNDECIDED:
        raise NotationError(reading.reason)
    return Target(formula, stated.assumptions, result, derivative if isinstance(derivative, t.Derivative) else None)


def tied_to(tie: TieEntry) -> list[Entry]:
    target = target_of(tie)
    return list(dict.fromkeys([*([target.result] if target.result else []), *named_in([target.formula])]))


def describe_tie(tie: TieEntry) -> dict[str, Any]:
    """The fields of its `report.Tie` that take no work."""
    title = (tie.title or name_of(tie.function)) + ("" if tie.output is None else f", output {tie.output + 1}")
    fields = {"function": name_of(tie.function), "title": title, "code": code_of(unwrapped(tie.function))}
    try:
        target, used = target_of(tie), tuple(entry.id for entry in tied_to(tie) if entry.sheet)
    except Exception:  # running the tie has reported it
        return {**fields, "formula": None}
    return {**fields, "formula": target.formula, "result": target.result.id if target.result else "", "uses": used}


def run_tie(tie: TieEntry) -> dict[str, Any]:
    """The measured fields of its `report.Tie`. Raises `Disagreement` at the first point where something differs."""
    from .tie_check import TieCheck  # numpy and flint are slow to load

    target = target_of(tie)
    return TieCheck(tie, target.formula, target.assumptions, target.derivative).run()
