"""Turn what users pass (lists, integers, data frames, columns) into float arrays, or say why that cannot be done."""

import math
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import names
from .conversion import Array, to_floats
from .errors import DataError

Indices = NDArray[np.intp]

CAST_NAT = -(2.0**63)  # what a missing date becomes when it is cast to a number


def floats(name: str, value: ArrayLike) -> Array:
    """Any shape. Missing values become NaN."""
    if type(value) is np.ndarray and value.dtype == np.float64:
        return value
    if hasattr(value, "toarray"):
        raise DataError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    try:
        return to_floats(value)
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError(
            f"{name} is not an array of real numbers ({error}). "
            "Encode text as numbers, fill in missing values, and give every row the same length."
        ) from None


def finite(name: str, value: ArrayLike) -> Array:
    """Any shape, with no NaN or infinity."""
    array = floats(name, value)
    flat = array.ravel("K")
    # One dot product clears nearly every array, several times faster than isfinite.
    if not np.vdot(flat, flat) < CAST_NAT**2 and (wrong := ~np.isfinite(array) | (array == CAST_NAT)).any():
        place = np.argwhere(wrong)[0].tolist()
        entry = array[tuple(place)]
        cause = "NaN" if np.isnan(entry) else "infinite" if np.isinf(entry) else "−2⁶³, a missing date cast to a number"
        raise DataError(f"{name}{place or ''} is {cause}. Drop or fill in the missing and infinite values.")
    return array


def table(X: ArrayLike, name: str = "X") -> Array:
    """One row a sample and one column a feature. The entries are not inspected."""
    X = floats(name, X)
    if X.ndim != 2:
        raise DataError(
            f"{name} has shape {X.shape}, but needs one row a sample and one column a feature. "
            f"For a single feature, pass numpy.reshape({name}, (-1, 1))."
        )
    if X.size == 0:
        raise DataError(f"{name} is empty, with shape {X.shape}. Pass at least one sample and one feature.")
    return X


def matrix(X: ArrayLike, name: str = "X") -> Array:
    return finite(name, table(X, name))


def vector(name: str, value: ArrayLike, length: int | None = None, per: str = "row of X") -> Array:
    """A flat array, from a flat array or a column."""
    array = finite(name, value)
    if array.ndim == 0 or array.shape[1:] == (1,):
        array = array.reshape(-1)
    if array.ndim != 1:
        raise DataError(f"{name} has shape {array.shape}. Pass a flat array or a single column.")
    if length is not None and len(array) != length:
        raise DataError(f"{name} has shape {array.shape}, but needs {length} entries, one for each {per}.")
    return array


def points(X: ArrayLike, n: int, name: str = "X", columns: names.Names = ()) -> Array:
    """Where to predict: one point with n features, or a row of them for each point."""
    names.check(X, columns, name)
    X = finite(name, X)
    if X.ndim not in (1, 2) or X.shape[-1] != n:
        raise DataError(f"{name} has shape {X.shape}, but needs {n} columns. Build it like the X that was fitted.")
    return X


def problem(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
    """The arguments of a cost or of its derivatives."""
    names.check(X, names.fitted(theta))
    X = matrix(X)
    return vector("theta", theta, X.shape[1], "column of X"), X, vector("y", y, len(X))


def intercept_first(X: Array, otherwise: str = "") -> None:
    """For a penalty that spares θ₀."""
    if (X[:, 0] != X[0, 0]).any():
        finite("X", X)
        raise DataError(
            "X does not start with a column of ones, so lam would spare its first feature instead of the intercept. "
            f"Pass features.with_intercept(X){otherwise}."
        )


def binary(y: Array, negative: int = 0) -> Array:
    wrong = (y != negative) & (y != 1)
    if wrong.any():
        i = wrong.argmax()
        recode = "y == label" if negative == 0 else "numpy.where(y == label, 1, -1)"
        raise DataError(
            f"The labels must be {negative} or 1, but y[{i}] is {y[i]:g}. Recode them as {recode}; "
            "for more than two classes use softmax.fit or svm.one_against_all."
        )
    return y


def classes(y: Array, k: float = math.inf) -> Indices:
    wrong = (y != np.floor(y)) | (y < 0) | (y >= min(k, 2**53))
    if wrong.any():
        i = wrong.argmax()
        raise DataError(
            f"The labels must be whole numbers from 0 to {'k − 1' if k == math.inf else k - 1}, but y[{i}] is "
            f"{y.flat[i]:g}. Recode them as numpy.unique(y, return_inverse=True)[1]."
        )
    return y.astype(np.intp)


def several_labels(y: Array | Indices) -> None:
    if y.min() == y.max():
        raise DataError(f"Every label in y is {y[0]:g}, so there is only one class. Add samples of another class.")


def class_count(y: Indices) -> int:
    """k, given that each of the classes 0…k−1 must have a sample."""
    several_labels(y)
    counts = np.bincount(np.minimum(y, len(y)))
    if not counts.all():
        raise DataError(
            f"The labels must run from 0 to k − 1, but no sample has the label {counts.argmin()}. "
            "Recode them as numpy.unique(y, return_inverse=True)[1]."
        )
    return len(counts)


def positive(name: str, value: float) -> float:
    if not 0 < _number(value) < math.inf:
        raise DataError(f"{name} must be a finite number above 0, not {value!r}.")
    return float(value)


def nonnegative(name: str, value: float) -> float:
    if not 0 <= _number(value) < math.inf:
        raise DataError(f"{name} must be a finite number, 0 or more, not {value!r}.")
    return float(value)


def count(name: str, value: int, least: int = 1) -> int:
    if not isinstance(value, Integral) or value < least:
        raise DataError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def _number(value: object) -> float:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    return float(value) if isinstance(value, float | int | Real) else math.nan
