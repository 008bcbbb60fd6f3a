"""Any container as a float array. Every kind of missing value becomes NaN, and dates and durations become days.

The unit is fixed because a container's own unit is an accident: a model fitted to microseconds and asked about
seconds would be wrong without a sign.
"""

import sys
from datetime import UTC, date, datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

NUMBERS = set("biuf")  # kinds of dtype


def to_floats(value: Any) -> Array:
    """Raises TypeError, ValueError or OverflowError for what is not an array of real numbers."""
    if isinstance(value, np.ma.MaskedArray):
        array, present = np.full(value.shape, np.nan), ~np.ma.getmaskarray(value)
        array[present] = to_floats(value.data[present])
        return array
    if isinstance(value, list | tuple) and any(isinstance(row, np.ma.MaskedArray) for row in value):
        return np.array([to_floats(row) for row in value])
    if hasattr(value, "iloc") and value.ndim == 2 and any(dtype.kind not in NUMBERS for dtype in value.dtypes):
        return np.column_stack([to_floats(column) for _, column in value.items()])
    array = np.asarray(value)
    if array.dtype.kind == "c":
        raise TypeError("it holds complex numbers")
    if array.dtype.kind in "mM" and not isinstance(value, list | tuple):
        return _days(array)
    if array.dtype.kind in "mMO":  # in a list, numpy would take a plain number beside a duration for a duration
        return _from_objects(np.asarray(value, dtype=object))
    return array.astype(float, copy=False)


def _days(times: NDArray[Any]) -> Array:
    """Dates count from the start of 1970."""
    durations = times - np.datetime64(0, "D") if times.dtype.kind == "M" else times
    return np.asarray(durations / np.timedelta64(1, "D"))


def _from_objects(array: NDArray[Any]) -> Array:
    if pandas := sys.modules.get("pandas"):  # its markers cannot occur unless it is loaded
        array = np.where(pandas.isna(array), np.array(None), array)
    return np.array([_number(entry) for entry in array.flat]).reshape(array.shape)


def _number(entry: Any) -> float:
    if entry is None:
        return np.nan
    if isinstance(entry, datetime):
        entry = entry - datetime(1970, 1, 1, tzinfo=UTC if entry.tzinfo else None)
    elif isinstance(entry, date):
        entry = entry - date(1970, 1, 1)
    if isinstance(entry, timedelta):
        return entry / timedelta(days=1)
    return float(to_floats(entry) if isinstance(entry, np.generic) else entry)
