"""Comparing a numpy function with the formula that it is tied to, and with finite differences."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, lift
from ..notation.scope import free_symbols
from ..script.entries import Entry
from ..script.exhibits import TieEntry, name_of, unwrapped
from ..script.facts import Fact
from ..script.recorder import Recorder
from ..script.results import Result
from ..script.values import UndefinedHere, brief, value_at
from .errors import Disagreement
from .source import code_of
from .uses import named_in

ATTEMPTS = 8  # to find a point at which the formula is defined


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
    from .comparing import against_differences, against_formula

    target, name = target_of(tie), name_of(tie.function)
    sizes, errors, differences = list[str](), list[float](), list[float | None]()
    for label, point in _points(target, tie.arguments):
        arguments = [value_at(argument, point) for argument in tie.arguments]
        try:
            got = _output(tie, _calling(tie, tie.function)(*arguments))
            errors.append(against_formula(got, value_at(target.formula, point)))
            due = len(sizes) % 2 == 0 or differences[-1:] == [None]  # every other point: they take most of the time
            if due and (varying := _varying(tie, target, point, arguments)):
                differences.append(against_differences(got, *varying))
        except Disagreement as disagreement:
            passed = ", ".join(f"{expr} = {brief(value)}" for expr, value in zip(tie.arguments, arguments, strict=True))
            raise Disagreement(f"{name} {disagreement}, at {passed}{_likely_cause(tie, target, arguments)}") from None
        sizes.append(label)
    if len(sizes) < 2:
        raise NotationError(f"too few points meet the assumptions and keep the formula defined to check {name}")
    measured = [error for error in differences if error is not None]
    if differences and not measured:
        raise Disagreement(f"{name} cannot be checked: finite differences settle at none of the points")
    fields = {"sizes": tuple(label for label in dict.fromkeys(sizes) if label), "formula_error": max(errors)}
    of = name_of(tie.derivative_of) if tie.derivative_of else str(getattr(target.derivative, "body", ""))
    return {**fields, "derivative_of": of, "difference_error": max(measured)} if measured else fields


def _points(target: Target, arguments: tuple[Expr, ...]) -> Iterator[tuple[str, dict[t.Symbol, Any]]]:
    """A point for each choice of sizes at which the assumptions can be met and everything is defined."""
    from .. import refuter

    terms = (target.formula, *arguments)
    symbols = free_symbols(t.And((*arguments, target.formula, *target.assumptions)))
    sizes = [s for s in symbols if s.integer and s.sign == "positive" and not s.slots and s.shape == (t.ONE, t.ONE)]
    bounds = [each for each in target.assumptions if _is_bound(each, sizes)]
    for seed, choice in enumerate(_choices(len(sizes))):
        chosen = dict(zip(sizes, choice, strict=True))
        if not all(value_at(bound, chosen) for bound in bounds):
            continue  # the sampler would search long before it gave up
        for attempt in range(ATTEMPTS):
            try:
                point = refuter.sample(symbols, target.assumptions, chosen, seed * ATTEMPTS + attempt)
                for term in terms:
                    value_at(term, point)
            except refuter.SamplingError:
                break
            except UndefinedHere:
                continue
            yield ", ".join(f"{size} = {value}" for size, value in chosen.items()), point
            break


def _is_bound(assumption: Expr, sizes: list[t.Symbol]) -> bool:
    """Whether it only compares sizes and numbers, as k ≥ 2 does."""
    sides = assumption.children
    return isinstance(assumption, t.Relation) and all(side in sizes or isinstance(side, t.Number) for side in sides)


def _choices(count: int) -> list[list[int]]:
    """All 1, each 1 alone, equal sizes, and unequal sizes in both orders. With no sizes, as many points."""
    rising = list(range(2, count + 2))
    singles = [[1 if place == one else size + 1 for place, size in enumerate(rising)] for one in range(count)]
    wide = [2 * size - 1 for size in rising]
    tall = [size + 2 for size in reversed(wide)]
    return [[1] * count, *(singles if count > 1 else []), [4] * count, rising, rising[::-1], wide, tall]


def _calling(tie: TieEntry, function: Callable[..., Any]) -> Callable[..., Any]:
    """Each call gets copies, in case it writes to its arguments."""

    def call(*arguments: Any) -> Any:
        copies = [argument.copy() if hasattr(argument, "copy") else argument for argument in arguments]
        return tie.call(function, *copies) if tie.call else function(*copies)

    return call


def _output(tie: TieEntry, returned: Any) -> Any:
    if tie.output is None:
        return returned
    if not isinstance(returned, tuple) or len(returned) <= tie.output:
        raise Disagreement(f"does not return a tuple with an output {tie.output + 1}")
    return returned[tie.output]


def _varying(
    tie: TieEntry, target: Target, point: dict[t.Symbol, Any], arguments: list[Any]
) -> tuple[Callable[[Any], Any], Any] | None:
    """The function of one argument that the tied one is the derivative of, and that argument's value."""
    variable = target.derivative.variable if tie.variable is None and target.derivative is not None else tie.variable
    if tie.derivative_of:
        if tie.variable is not None and tie.variable not in tie.arguments:
            raise NotationError(f"variable={tie.variable} is not one of the arguments")
        place = tie.arguments.index(variable) if variable in tie.arguments else 0
        original = _calling(tie, tie.derivative_of)
        return lambda value: original(*arguments[:place], value, *arguments[place + 1 :]), arguments[place]
    if (derivative := target.derivative) is not None and isinstance(symbol := derivative.variable, t.Symbol):
        return lambda value: value_at(derivative.body, {**point, symbol: value}), value_at(symbol, point)
    return None


def _likely_cause(tie: TieEntry, target: Target, arguments: list[Any]) -> str:
    passed = free_symbols(t.And(tie.arguments))
    missing = [symbol.name for symbol in free_symbols(target.formula) if symbol not in passed]
    if missing:
        return f"; no argument holds {', '.join(missing)}, which the formula does"
    names, order = list(map(str, tie.arguments)), _parameters(tie.function)
    if not tie.call and names != order and sorted(names) == sorted(order):
        return f"; its parameters are in the order {', '.join(order)}"
    square = (value for value in arguments if getattr(value, "ndim", 0) == 2 and len(value) == len(value.T))
    if not target.assumptions and any((value != value.T).any() for value in square):
        return "; if the code needs a symmetric matrix, say so with assuming= or of="
    return ""


def _parameters(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters) if inspect.isfunction(function) else []
