"""The one reader of Python floats. A float means the short decimal or the simple fraction that was typed."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from math import isqrt, ulp
from sys import float_info

# With these limits, about one float in 10,000 that comes from an irrational number has a plain reading by chance.
DIGITS = 12  # of a short decimal
HEIGHT = 10**10  # numerator times denominator, of a simple fraction
ULPS = 8  # how far a little arithmetic may stray, as in 1 - 0.95


def plain_reading(value: float) -> Fraction | None:
    """The number that a finite float stands for, or None if rounding has hidden it, as in `math.sqrt(2)`."""
    decimal = Decimal(repr(float(value))).normalize()
    digits = len(decimal.as_tuple().digits)
    if digits <= 6:
        return Fraction(decimal)
    # A float tells decimals of up to 15 digits apart, and 1 + 1e-15 is not a slip for 1: those have not strayed.
    # Nor has a whole number that a float holds exactly.
    is_typed = digits <= float_info.dig or float(f"{value:.10g}") in (1, -1) or (value % 1 == 0 and ulp(value) <= 1)
    reach = 0 if is_typed else ULPS * ulp(value)
    for number in _candidates(Fraction(value), decimal):
        if abs(number) <= float_info.max and abs(float(number) - value) <= reach:
            return number
    return None


def _candidates(exact: Fraction, decimal: Decimal) -> Iterator[Fraction]:
    """Simple fractions, also after a power of ten as in 1e-20 / 3, and then short decimals."""
    for scale in (Fraction(1), Fraction(10) ** decimal.adjusted()):
        scaled = exact / scale
        fraction = scaled.limit_denominator(max(1, min(HEIGHT, isqrt(int(HEIGHT / abs(scaled))))))
        if 0 < abs(fraction.numerator) * fraction.denominator <= HEIGHT:
            yield fraction * scale
    if len(decimal.as_tuple().digits) <= DIGITS:
        yield Fraction(decimal)
    yield Fraction(f"{decimal:.10g}")
