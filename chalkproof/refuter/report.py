"""A failing point, as a person would recompute it."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.joints import joints, weight
from ..notation.traversal import base_of
from ..verdict import Counterexample
from .joints import has_fixed_table, model, probabilities
from .point import Cell
from .trial import Outcome, Trial
from .values import FAILURES, ZERO, Tail, Value, compare, dimensions, entries, infinite_sign, table

DIGITS = 6


def counterexample(trial: Trial, outcome: Outcome) -> Counterexample | None:
    """None if the outcome rested on a quick estimate that a careful one does not bear out."""
    point, scenario = trial.point, trial.scenario
    machine = point.machine
    if (shown := _cells_read(trial, outcome)) is None:
        return None
    order = {machine.slot(symbol): k for k, symbol in enumerate(scenario.symbols)}
    cells = sorted(
        (cell for cell in shown if cell[0] in order), key=lambda c: (c[0] not in point.sizes, order[c[0]], c)
    )
    values = [(_name(point.symbol(cell), cell[1]), _notation(shown[cell])) for cell in cells]
    notes = [trial.cause] if outcome is Outcome.UNDEFINED else []
    for joint in joints(scenario.problem.claim, *scenario.problem.given):
        if has_fixed_table(joint, scenario.symbols):
            values = [pair for pair in values if base_of(pair[0]) != joint.table]
            values += [(entry, _notation(value)) for entry, value in probabilities(joint, cells, machine)]
        else:
            own = weight(joint, joint.values)
            notes.append(f"{joint} is {model(own) if isinstance(own, t.Weight) else own} divided by its total")
    if machine.estimated:
        notes.append("limits, series and improper integrals were evaluated numerically")
    if any(type(item) is not fmpq for value in shown.values() for item in entries(value)):
        notes.append(f"values that the givens make irrational are rounded to {DIGITS} digits")

    def coefficient(name: Expr) -> Expr:
        return _notation(machine.peek(name, {}))

    for stand_in in scenario.problem.stand_ins.used:
        names = ["u"] if stand_in.arity == 1 else [f"u{k + 1}" for k in range(stand_in.arity)]
        arguments = tuple(map(t.Symbol, names))
        values.append((t.Apply(stand_in.function, arguments), stand_in.formula(arguments, coefficient)))
    left, right = _sides(*trial.sides) if trial.sides and outcome is Outcome.FAILS else ("", "")
    return Counterexample(tuple(values), left, right, "; ".join(notes))


def _cells_read(trial: Trial, outcome: Outcome) -> dict[Cell, Value] | None:
    """What the claim reads and what the givens tie to that, at the indices asked for."""
    point, solver = trial.point, trial.solver
    log: dict[Cell, Value] = {}

    def read(slot: int, indices: tuple[Any, ...]) -> Value:
        log[slot, indices] = value = point.read(slot, indices)
        return value

    point.machine.read = read
    for slot in point.sizes:
        read(slot, ())
    if trial.judge() is not outcome:
        return None
    shown = {**log, **{cell: value for cell, value in point.reads.items() if cell[0] in point.rules}}
    claimed = set(shown)
    for goal in solver.met:
        log.clear()
        if not solver.holds(goal) and point.machine.estimated:
            return None
        unbounded = [cell for cell in log if cell[0] in point.clamped]
        if not (goal.scope and unbounded) or any(cell[1] and cell in claimed for cell in unbounded):
            shown.update({cell: value for cell, value in log.items() if Tail not in map(type, cell[1])})
    for symbol in trial.scenario.symbols:
        if not symbol.slots and (cell := (point.machine.slot(symbol), ())) in point.values:
            shown.setdefault(cell, point.values[cell])
    if tabulated := {point.machine.slot(own) for own in trial.scenario.symbols if own.part_of and own.slots}:
        log.clear()
        try:  # a gap in a table of outcomes is filled at will, so it must have all that decides the givens
            for statement in (*trial.scenario.problem.given, *trial.scenario.case.premises):
                point.machine.peek(statement, {})
        except (*FAILURES, Unsupported):
            log.update(point.values)
        shown |= {cell: own for cell, own in log.items() if cell[0] in tabulated and Tail not in map(type, cell[1])}
    return shown


def _name(symbol: t.Symbol, indices: tuple[int, ...]) -> Expr:
    return t.Indexed(symbol, tuple(t.Number(Fraction(at)) for at in indices)) if symbol.slots else symbol


def _notation(value: Value) -> Expr:
    rows = table(value, lambda item: t.Number(Fraction(str(item) if type(item) is fmpq else _decimal(item, DIGITS))))
    return rows[0][0] if dimensions(value) == (1, 1) else t.Grid(tuple(map(tuple, rows)))


def _sides(left: Value, right: Value) -> tuple[str, str]:
    """With enough digits to tell them apart."""
    differ = compare("=", left, right) is False
    for digits in (DIGITS, 12, 20, 40, 100, 400):
        texts = _text(left, digits), _text(right, digits)
        if not differ or _text(left, digits, exact=False) != _text(right, digits, exact=False):
            break
    return texts


def _text(value: Value, digits: int, exact: bool = True) -> str:
    def number(item: Value) -> str:
        return str(item) if exact and type(item) is fmpq and item.height_bits() < 20 else _decimal(item, digits)

    if dimensions(value) == (1, 1):
        return number(value)
    return "[" + ", ".join("[" + ", ".join(row) + "]" for row in table(value, number)) + "]"


def _decimal(number: Value, digits: int) -> str:
    ball = arb(number)
    if side := infinite_sign(ball):
        return "oo" if side > 0 else "-oo"
    if compare("=", ball, ZERO) is not False:
        return "0"
    mantissa, e, exponent = ball.mid().str(digits, radius=False).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent
