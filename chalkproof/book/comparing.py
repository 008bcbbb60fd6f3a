"""Whether two arrays agree, to within rounding or to within the estimated error of finite differences."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..script.values import UndefinedHere
from .errors import Disagreement

ROUNDING = 1e-8  # of each entry: ample for a solved system, and far below any slip in a formula
CANCELLED = 1e-12  # of a typical value: what may be left where the formula is exactly 0
NEGLIGIBLE = 1e-30  # of a typical value: a tail that is smaller may be cut off
SAFETY = 100  # times the running error bound, for code that orders its operations in another way
STEPS = (1e-3, 1e-5)  # the second is for a kink, or the edge of a domain, within reach of the first
SETTLED = 1e-5  # differences whose own error is larger than this could not show a mistake


@dataclass(frozen=True)
class Comparison:
    """What the code gave, and the formula's true value, entry by entry."""

    got: np.ndarray
    wanted: np.ndarray
    tolerance: np.ndarray  # for code that loses no digits to speak of
    roundoff: np.ndarray  # what is allowed besides, because the formula as written would lose it

    @property
    def errors(self) -> np.ndarray:
        return self.got - self.wanted

    @property
    def confirms(self) -> bool:
        return bool((np.abs(self.errors) <= self.tolerance).all())

    @property
    def excess(self) -> np.ndarray:
        """Each error as a multiple of what is allowed."""
        return np.nan_to_num(np.abs(self.errors) / (self.tolerance + self.roundoff), nan=np.inf, posinf=np.inf)

    @property
    def disagrees(self) -> bool:
        return not self.confirms and bool((self.excess > 1).any())

    @property
    def relative_error(self) -> float:
        return float((ROUNDING * np.abs(self.errors) / self.tolerance).max())

    def complaint(self) -> Disagreement:
        return _worst(self.got, self.wanted, self.excess, "the formula gives")


def against_formula(got: Any, wanted: Any, roundoff: list[float], typical: float) -> Comparison:
    """`typical` is the size of the formula's values at ordinary points."""
    wanted = np.asarray(wanted, dtype=float)
    sizes = np.abs(wanted)
    floor = np.where(sizes > 0, NEGLIGIBLE * typical, CANCELLED * max(sizes.max(), typical))
    bound = SAFETY * np.nan_to_num(roundoff, nan=np.inf, posinf=np.inf).reshape(wanted.shape)
    return Comparison(_shaped(got, wanted, "the formula"), wanted, ROUNDING * sizes + floor, bound)


def is_noise(errors: list[float]) -> bool:
    """Whether errors at neighbouring points jump about, as roundoff does. A wrong formula's are smooth, or one step."""
    detour = np.abs(np.diff(errors)).sum() - abs(errors[-1] - errors[0])
    return bool(detour > 2 * np.abs(errors).max())


def against_differences(got: Any, function: Callable[[Any], Any], at: Any) -> float | None:
    """The relative error as the derivative of `function` at a point, or None if differences do not settle there."""
    complaint = None
    for step in STEPS:
        try:
            wanted, allowed = _differences(function, np.asarray(at, dtype=float), step)
        except (ArithmeticError, ValueError, UndefinedHere):  # a step left the function's domain
            continue
        scale, gaps = _scale(wanted), np.abs(_shaped(got, wanted, "the derivative") - wanted)
        if not (allowed <= SETTLED * scale).all():
            continue
        if (gaps <= allowed).all():
            return float(gaps.max(initial=0) / scale)
        complaint = _worst(_shaped(got, wanted, ""), wanted, gaps / allowed, "finite differences give")
    if complaint:
        raise complaint
    return None


def _differences(function: Callable[[Any], Any], at: np.ndarray, step: float) -> tuple[np.ndarray, np.ndarray]:
    """The derivative to fourth order, with the variable's axes first, and how far from it the truth may be."""

    def value(point: np.ndarray) -> np.ndarray:
        return np.asarray(function(point if point.ndim else float(point)), dtype=float)

    def central(reach: float) -> np.ndarray:
        moves = reach * np.eye(at.size).reshape(at.size, *at.shape)
        return np.array([value(at + move) - value(at - move) for move in moves]) / (2 * reach)

    here = value(at)
    with np.errstate(all="ignore"):
        far, middle, near = central(step), central(step / 2), central(step / 4)
        rough, slopes = (4 * middle - far) / 3, (4 * near - middle) / 3  # Richardson's extrapolation
        allowed = 10 * np.abs(slopes - rough) + 1e3 * np.finfo(float).eps * _scale(here) / step
    return slopes.reshape(at.shape + here.shape), allowed.reshape(at.shape + here.shape)


def _shaped(got: Any, wanted: np.ndarray, source: str) -> np.ndarray:
    """Axes of length 1 do not matter."""
    try:
        if np.iscomplexobj(got):
            raise Disagreement(f"returns complex numbers, where {source} is real")
        if got is None or np.asarray(got).dtype.kind in "SU":
            raise TypeError
        array = np.array(got, dtype=float)
    except (TypeError, ValueError):
        how = "give a tuple of results, one for each" if isinstance(got, tuple) else "say with call= how to get them"
        raise Disagreement(f"returns a {type(got).__name__}, not numbers: {how}") from None
    if np.squeeze(array).shape != np.squeeze(wanted).shape:
        raise Disagreement(f"returns shape {array.shape}, where {source} has shape {wanted.shape}")
    return array.reshape(wanted.shape)


def _scale(values: np.ndarray) -> float:
    """A floor keeps a value that cancels to 0 from asking for more digits than there are."""
    return max(float(np.abs(values).max(initial=0)), 1e-3)


def _worst(got: np.ndarray, wanted: np.ndarray, badness: np.ndarray, source: str) -> Disagreement:
    place = np.unravel_index(np.argmax(badness), badness.shape)
    entry = f" in entry {[int(index) for index in place]}" if place else ""
    return Disagreement(f"gives {got[place]:.10g}{entry}, where {source} {wanted[place]:.10g}")
