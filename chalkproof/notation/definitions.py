"""Named formulas. A use is printed by its name and checked by its value."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .expr import Expr, NotationError, lift
from .floats import plain_reading
from .scope import substitute
from .shapes import describe, shape
from .tree import Abbreviation, Named, Number


@dataclass(frozen=True, eq=False)
class Definition(Abbreviation):
    """One that can be applied to arguments."""

    def __call__(self, *values: Any) -> Named:
        arguments = tuple(map(lift, values))
        if len(arguments) != len(self.parameters):
            raise NotationError(f"{self.name} takes {len(self.parameters)} arguments, not {len(arguments)}")
        pairs = list(zip(self.parameters, arguments, strict=True))
        for parameter, argument in pairs:
            if shape(parameter) != shape(argument):
                wanted, got = describe(shape(parameter)), describe(shape(argument))
                raise NotationError(f"{self.name} takes {parameter.name} as {wanted}, not {got}")
        return Named(self, arguments, substitute(self.body, {old: new for old, new in pairs if old != new}))

    def __getitem__(self, key: Any) -> Named:
        return self(*(key if isinstance(key, tuple) else (key,)))


@dataclass(frozen=True)
class Rounded(Definition):
    """A float with no plain reading. It can be evaluated, but no verdict may rest on its last digits."""


def from_float(value: float) -> Expr:
    if (plain := plain_reading(value)) is not None:
        return Number(plain)
    digits = repr(abs(float(value)))
    rounded = Rounded(digits, (), Number(Fraction(digits)))()
    return rounded if value > 0 else -rounded
