"""How coarsely numbers were rounded before they came here.

It is read off the values and not the dtype, which is lost as soon as float32 data are stacked beside a column of ones.
"""

import numpy as np

from .conversion import Array

EPSILON = float(np.finfo(float).eps)
SINGLE, HALF = float(np.finfo(np.float32).eps), float(np.finfo(np.float16).eps)
CANCELLATION = 32 * SINGLE  # the error left, beside its spread, in a float32 result of subtracting larger numbers


def epsilon(values: Array) -> float:
    """The machine epsilon of float16 or float32 if these values fill that type to its last bit, or else EPSILON.

    Whole numbers, and steps of ½ or ¼, fit the short types too, but they are exact.
    """
    if not (_fits(values.flat[:64], SINGLE) and _fits(values, SINGLE)):
        return EPSILON
    values = np.abs(values[values != 0])
    if not values.size or (values.max() <= 2 / SINGLE and (values == values.round()).all()):
        return EPSILON
    # On an even grid only the largest values need the last bit. After rounding, half of the values of any size do.
    exponents = np.frexp(values)[1]
    smaller = values[exponents < exponents.max()]
    witnesses = smaller if len(smaller) >= 16 else values
    return next((eps for eps in (HALF, SINGLE) if _fits(values, eps) and not _fits(witnesses, 2 * eps)), EPSILON)


def _fits(values: Array, eps: float) -> bool:
    """Whether every value can be held in a type with this machine epsilon."""
    significands = np.frexp(values)[0] * (2 / eps)
    return bool((significands == significands.round()).all())
