"""Design matrices. "Linear" means linear in θ, so any function of x can be a column."""

from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from . import checks, names, precision
from .checks import Array


def with_intercept(x: ArrayLike) -> Array:
    """Put the column x₀ = 1 in front. A flat x is one feature."""
    columns, x = _names(x), _columns(x)
    return names.attach(np.column_stack([np.ones(len(x)), x]), (None, *columns), names.Table)


def polynomial(x: ArrayLike, degree: int) -> Array:
    """Every monomial up to the degree: (1, x, x², …) for one feature, (1, x₁, x₂, x₁², x₁x₂, x₂², …) for two."""
    columns, x = _names(x), _columns(x)
    degrees = range(checks.count("degree", degree, least=0) + 1)
    monomials = [list(factors) for d in degrees for factors in combinations_with_replacement(range(x.shape[1]), d)]
    design = np.column_stack([x[:, factors].prod(axis=1) for factors in monomials])
    labels = tuple(columns[factors[0]] if columns and len(factors) == 1 else None for factors in monomials)
    return names.attach(design, labels, names.Table)


def standardise(x: ArrayLike, like: ArrayLike | None = None) -> Array:
    """Give each column mean 0 and variance 1; a constant column stays as it is.

    Pass the training data as `like` to treat new points in the same way.
    """
    names.check(x, _names(like), "x")
    labels, x = _names(x), checks.finite("x", x)
    reference = _columns(x if like is None else like)
    columns = checks.points(_columns(x), reference.shape[1], "x")
    varies = np.ptp(reference, axis=0) > 0
    centre, spread = np.where(varies, reference.mean(axis=0), 0), np.where(varies, reference.std(axis=0), 1)
    scaled = (columns - centre) / spread
    # Columns that were float32 keep that precision, or a fit would take their rounding for information.
    single = [precision.epsilon(column) == precision.SINGLE for column in reference.T]
    scaled[:, single] = scaled[:, single].astype(np.float32)
    return names.attach(scaled.reshape(x.shape), labels, names.Table)


def _names(x: object) -> names.Names:
    """A flat x is one feature here, so its labels are those of samples."""
    return names.of(x) if getattr(x, "ndim", 2) == 2 else ()


def _columns(x: ArrayLike) -> Array:
    x = checks.floats("x", x)
    return checks.matrix(x.reshape(-1, 1) if x.ndim < 2 else x, "x")
