"""Running a numpy function beside its formula. A failure is a point at which rounding does not explain the gap."""

from __future__ import annotations

import inspect
import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import wraps
from inspect import isfunction
from itertools import pairwise
from typing import Any

import numpy as np

from ..notation import tree as t
from ..notation.expr import Expr, NotationError
from ..notation.traversal import free_symbols
from ..refuter.roundoff import HUGE
from ..refuter.samples import Line, Reading, Sample, Sampler
from ..script.exhibits import TieEntry, name_of
from ..script.values import in_numpy, value_at
from . import probes
from .comparing import ROUNDING, Comparison, against_differences, against_formula, is_noise
from .errors import Disagreement

NEIGHBOURS = [Fraction(1 + math.sin(k / 8) / 20) for k in range(-12, 13) if k]  # uneven, so as not to alias rounding
DIFFERENCED = 3  # points, since finite differences take most of the time
GRADUAL = 1e4  # times the allowed error: roundoff does not begin with more than this
ABSORBED = 1e-14  # this near a jump, floats may land on it, as the sigmoid is 1/2 at z = −1e-17


@dataclass(frozen=True)
class Call:
    """One call of the function. With no comparison, it raised an error."""

    reading: Reading
    comparison: Comparison | None
    error: Exception | None
    faults: set[str]  # as numpy names them: "overflow", "invalid value"…

    @property
    def fails(self) -> bool:
        return self.comparison is None or self.comparison.disagrees

    @property
    def breaks_down(self) -> bool:
        return self.comparison is None or not np.isfinite(self.comparison.got).all()

    @property
    def overflows(self) -> bool:
        """Or underflows. Python's floats and SciPy do so without a word, but then so does the formula.

        Code that runs out of stack or memory at a large size has a limit too, and no wrong formula.
        """
        if isinstance(self.error, RecursionError | MemoryError):
            return max(self.reading.sizes.values(), default=0) > 10
        if self.faults & {"overflow", "underflow"} or isinstance(self.error, OverflowError):
            return True
        out_of_range = self.reading.out_of_range or np.abs(self.reading.value).max() > float(HUGE)
        return out_of_range and (self.breaks_down or not (self.comparison and self.comparison.got.any()))


@dataclass
class TieCheck:
    tie: TieEntry
    formula: Expr
    assumptions: tuple[Expr, ...]
    derivative: t.Derivative | None  # what the formula was shown to equal
    typical: float = 1
    confirmed: dict[str, str] = field(default_factory=dict)  # each distinct point, with its sizes

    def run(self) -> dict[str, Any]:
        sampler = Sampler(self.formula, self.tie.arguments, self.assumptions)
        points = [(sample, reading) for sample, reading in probes.ordinary(sampler) if _is_finite(reading)]
        if len(points) < 2:
            raise NotationError(
                f"too few points meet the assumptions and keep the formula defined to check {self.name}"
            )
        self.typical = float(np.median([np.abs(reading.value).max() for _, reading in points])) or 1
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            fields = self._at_ordinary(points)
            for ray in probes.others(sampler, [sample for sample, _ in points]):
                if call := self._follow(ray):
                    raise self._failure(self._plainer(call, sampler))
        sizes = tuple(filter(None, dict.fromkeys(self.confirmed.values())))
        return {**fields, "sizes": sizes, "comparisons": len(self.confirmed)}

    @property
    def name(self) -> str:
        return name_of(self.tie.function)

    def _at_ordinary(self, points: list[tuple[Sample, Reading]]) -> dict[str, Any]:
        """Here only overflow and the formula's own roundoff are excused."""
        errors, differences = list[float](), list[float | None]()
        for sample, reading in points:
            call = self._call(reading)
            if call.fails and not call.overflows:
                raise self._failure(call)
            self._count(call)
            if call.comparison and call.comparison.confirms:
                errors.append(call.comparison.relative_error)
                settled = sum(error is not None for error in differences)
                if settled < min(DIFFERENCED, (len(errors) + 1) / 2):
                    differences += self._differences(call.comparison.got, sample, reading)
        if len(errors) < 2:
            raise Disagreement(f"{self.name} cannot be checked: floats lose the formula even at moderate values")
        measured = [error for error in differences if error is not None]
        if differences and not measured:
            raise Disagreement(f"{self.name} cannot be checked: finite differences settle at none of the points")
        fields = {"formula_error": max(errors)}
        original = self.tie.derivative_of
        of = name_of(original) if original else str(getattr(self.derivative, "body", ""))
        return {**fields, "derivative_of": of, "difference_error": max(measured)} if measured else fields

    def _follow(self, ray: probes.Ray) -> Call | None:
        """The first call that fails, unless floats fail first."""
        for inner, outer in pairwise(ray.factors):
            reading = ray.line(outer)
            if is_last := reading is not None and not _is_finite(reading):
                outer, reading = _last_finite(ray.line, inner, outer)
            if reading:
                if (call := self._call(reading)).fails:
                    return None if self._floats_fail(ray.line, inner, outer, call) else call
                self._count(call)
            if is_last:
                break
        return None

    def _plainer(self, call: Call, sampler: Sampler) -> Call:
        """Nobody recomputes a hundred random numbers, so ones are shown if they fail too."""
        sizes = list(call.reading.sizes.values())
        sample = sampler.draw(sizes, probes.LARGE_STEPS, probes.ONES) if max(sizes, default=0) > 10 else None
        reading = sample.read() if sample else None
        ones = self._call(reading) if reading and _is_finite(reading) else call
        return ones if ones.fails and not ones.overflows else call

    def _floats_fail(self, line: Line, inner: Fraction, outer: Fraction, call: Call) -> bool:
        """Whether a failure is the fault of floats, judged where it begins.

        Far out, cancellation looks like any other fault: 1 − tanh² z is just 0. At its onset it is noise.
        """
        inner, outer, call = self._onset(line, inner, outer, call)
        if call.overflows:
            return True
        if call.comparison is None or call.breaks_down:  # as log(1 − σ(z)) does from z = 37 on, unlike 0/0 at one z
            before, beyond = (self._call_at(line, factor) for factor in (inner, outer * (outer / inner) ** 9))
            return bool((call.error or call.faults) and before and not before.fails and (not beyond or beyond.fails))
        if (excess := call.comparison.excess).max() > GRADUAL:
            is_jump = np.abs(call.comparison.errors).max() > ROUNDING * self.typical
            origin = self._call_at(line, Fraction(0)) if is_jump and abs(outer) < ABSORBED else None
            return origin is not None and not origin.fails
        near = [each for by in NEIGHBOURS if (each := self._call_at(line, outer * by, by))]
        errors = [each.comparison.errors.flat[excess.argmax()] for each in near if each.comparison]
        return any(each.breaks_down for each in near) or (len(errors) > 2 and is_noise(errors))

    def _onset(self, line: Line, inner: Fraction, outer: Fraction, call: Call) -> tuple[Fraction, Fraction, Call]:
        """By bisection: two factors 1% apart, and the call that fails at the outer one."""
        while not 0.99 < (ratio := float(outer / inner)) < 1.01:
            middle = inner * Fraction(f"{ratio**0.5:.4g}")
            if (found := self._call_at(line, middle)) and found.fails:
                outer, call = middle, found
            else:
                inner = middle
        return inner, outer, call

    def _call_at(self, line: Line, factor: Fraction, nudge: Fraction = Fraction(1)) -> Call | None:
        reading = line(factor, nudge)
        return self._call(reading) if reading and _is_finite(reading) else None

    def _call(self, reading: Reading) -> Call:
        arguments, faults = self._arguments(reading), set[str]()
        try:
            with np.errstate(all="call", call=lambda fault, _: faults.add(fault)):
                got = self._output(self._called(self.tie.function, arguments))
            comparison = against_formula(got, in_numpy(self.formula, reading.value), reading.roundoff, self.typical)
        except Disagreement as disagreement:
            raise self._located(disagreement, reading) from None
        except Exception as error:
            return Call(reading, None, error, faults)
        return Call(reading, comparison, None, faults)

    def _count(self, call: Call) -> None:
        if call.comparison and call.comparison.confirms:
            sizes = ", ".join(f"{size} = {value}" for size, value in call.reading.sizes.items())
            self.confirmed[repr(call.reading.arguments)] = sizes

    def _arguments(self, reading: Reading) -> list[Any]:
        return list(map(in_numpy, self.tie.arguments, reading.arguments))

    def _called(self, function: Callable[..., Any], arguments: list[Any]) -> Any:
        copies, handed_over = _copies(arguments), list[list[Any]]()

        @wraps(function)
        def watched(*args: Any, **keywords: Any) -> Any:
            handed_over.append(_copies(copies))  # what `call=` writes before this is its own affair
            return function(*args, **keywords)

        call = self.tie.call
        returned = call(watched if isfunction(function) else function, *copies) if call else function(*copies)
        originals = handed_over[0] if handed_over else arguments
        for expr, before, after in zip(self.tie.arguments, originals, copies, strict=True):
            if before is not after and not np.array_equal(before, after):
                whose = "" if function is self.tie.function else f"is compared with {name_of(function)}, which "
                raise Disagreement(f"{whose}changes its argument {expr}" + " (or call= does)" * bool(call))
        return returned

    def _output(self, returned: Any) -> Any:
        if self.tie.output is None:
            return returned
        if not isinstance(returned, tuple) or len(returned) <= self.tie.output:
            raise Disagreement(f"does not return a tuple with an output {self.tie.output + 1}")
        return returned[self.tie.output]

    def _differences(self, got: np.ndarray, sample: Sample, reading: Reading) -> list[float | None]:
        try:
            varying = self._varying(sample, self._arguments(reading))
            return [against_differences(got, *varying)] if varying else []
        except Disagreement as disagreement:
            raise self._located(disagreement, reading) from None

    def _varying(self, sample: Sample, arguments: list[Any]) -> tuple[Callable[[Any], Any], Any] | None:
        """The function of one argument that the tied one is the derivative of, and that argument's value."""
        tie, derivative = self.tie, self.derivative
        variable = derivative.variable if tie.variable is None and derivative is not None else tie.variable
        if original := tie.derivative_of:
            if tie.variable is not None and tie.variable not in tie.arguments:
                raise NotationError(f"variable={tie.variable} is not one of the arguments")
            at = tie.arguments.index(variable) if variable in tie.arguments else 0
            return lambda value: self._called(original, [*arguments[:at], value, *arguments[at + 1 :]]), arguments[at]
        if derivative is not None and isinstance(symbol := derivative.variable, t.Symbol):
            point = sample.values()
            return lambda value: value_at(derivative.body, {**point, symbol: value}), value_at(symbol, point)
        return None

    def _failure(self, call: Call) -> Exception:
        if call.comparison:
            return self._located(call.comparison.complaint(), call.reading)
        raised = Disagreement(f"raises {type(call.error).__name__}: {call.error}")
        return self._located(raised, call.reading) if self.confirmed else call.error or raised

    def _located(self, disagreement: Disagreement, reading: Reading) -> Disagreement:
        arguments = self._arguments(reading)
        passed = ", ".join(f"{expr} = {_typed(each)}" for expr, each in zip(self.tie.arguments, arguments, strict=True))
        return Disagreement(f"{self.name} {disagreement}, at {passed}{self._likely_cause(arguments)}")

    def _likely_cause(self, arguments: list[Any]) -> str:
        tie = self.tie
        passed = free_symbols(t.And(tie.arguments))
        missing = [symbol.name for symbol in free_symbols(self.formula) if symbol not in passed]
        if missing:
            return f"; no argument holds {', '.join(missing)}, which the formula does"
        names, order = list(map(str, tie.arguments)), _parameters(tie.function)
        if not tie.call and names != order and sorted(names) == sorted(order):
            return f"; its parameters are in the order {', '.join(order)}"
        square = (value for value in arguments if getattr(value, "ndim", 0) == 2 and len(value) == len(value.T))
        if not self.assumptions and any((value != value.T).any() for value in square):
            return "; if the code needs a symmetric matrix, say so with assuming= or of="
        return ""


def _is_finite(reading: Reading) -> bool:
    return all(np.isfinite(each).all() for each in (reading.value, *reading.arguments))


def _last_finite(line: Line, inner: Fraction, outer: Fraction) -> tuple[Fraction, Reading | None]:
    """By bisection, a point just short of where the formula overflows. A guard against overflow shows only there."""
    last = None
    while not 0.995 < (ratio := float(outer / inner)) < 1.005:
        middle = inner * Fraction(f"{ratio**0.5:.4g}")
        if (reading := line(middle)) and _is_finite(reading):
            inner, last = middle, reading
        else:
            outer = middle
    return inner, last


def _typed(value: Any) -> str:
    """With all its digits, since a point may lie just beside a boundary."""
    if np.size(value) > 10 and not np.ptp(value):
        return f"np.full({value.shape}, {value.flat[0]})"
    if np.ndim(value):
        return f"[{', '.join(map(_typed, value))}]"
    return f"{value:.15g}"


def _parameters(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters) if inspect.isfunction(function) else []


def _copies(arguments: list[Any]) -> list[Any]:
    return [argument.copy() if isinstance(argument, np.ndarray) else argument for argument in arguments]
