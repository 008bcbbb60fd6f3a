"""Column names, carried from a data frame through `features` and `fit`, so that new data can be checked against them.

A name is None for a column that has none, such as the column of ones.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np

from .conversion import Array
from .errors import DataError

Names = tuple[Hashable, ...]  # empty if the columns have no names


class Named(np.ndarray):
    """A θ that knows the columns that it was fitted to. Whatever is computed from it is a plain array."""

    feature_names: Names = ()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return attach, (np.asarray(self), self.feature_names, type(self))

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy()

    def copy(self, order: Any = "C") -> Any:
        return attach(np.array(self, order=order), self.feature_names, type(self))


class Table(Named):
    """A table that knows its columns, and so does any choice of its rows."""

    def __getitem__(self, key: Any) -> Any:
        rows, *rest = key if isinstance(key, tuple) and key else (key,)
        whole_rows = np.ndim(rows) < 2 and all(isinstance(part, slice) and part == slice(None) for part in rest)
        return attach(super().__getitem__(key), self.feature_names if whole_rows and self.ndim == 2 else (), Table)


def attach(array: Array, names: Names, kind: type[Named] = Named) -> Array:
    if all(name is None for name in names):
        return array
    named = array.view(kind)
    named.feature_names = names
    return named


def of(X: object) -> Names:
    """The names of the features in a table of points, or in one point such as a row of a data frame."""
    if isinstance(X, Named):
        return X.feature_names
    return tuple(getattr(X, "columns", X.keys() if hasattr(X, "iloc") and hasattr(X, "keys") else ()))


def fitted(theta: object) -> Names:
    """The columns that θ was fitted to. The labels of a θ written by hand need not be those of the features."""
    return theta.feature_names if isinstance(theta, Named) else ()


def check(X: object, expected: Names, name: str = "X") -> None:
    """Refuse columns that have moved or have other names. Columns without names are taken in order."""
    found = of(X) if expected else ()
    if len(found) != len(expected):
        return  # there are no names, or the shape is wrong, which has a message of its own
    for j, (given, wanted) in enumerate(zip(found, expected, strict=True)):
        if given is None or given == wanted:
            continue
        if (isinstance(given, str) and isinstance(wanted, str)) or given in expected:
            order = [column for column in expected if column is not None]
            raise DataError(
                f"Column {j} of {name} is {given!r}, which does not match the other data. "
                f"Select the same columns in the same order: frame[{order}]."
            )
