"""Design matrices. "Linear" means linear in θ, so any function of x can be a column."""

from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Array


def with_intercept(x: ArrayLike) -> Array:
    """Put the column x₀ = 1 in front. A flat x is one feature."""
    x = _columns(x)
    return np.column_stack([np.ones(len(x)), x])


def polynomial(x: ArrayLike, degree: int) -> Array:
    """Every monomial up to the degree: (1, x, x², …) for one feature, (1, x₁, x₂, x₁², x₁x₂, x₂², …) for two."""
    x = _columns(x)
    degrees = range(checks.count("degree", degree, least=0) + 1)
    monomials = (list(factors) for d in degrees for factors in combinations_with_replacement(range(x.shape[1]), d))
    return np.column_stack([x[:, factors].prod(axis=1) for factors in monomials])


def standardise(x: ArrayLike, like: ArrayLike | None = None) -> Array:
    """Give each column mean 0 and variance 1; a constant column stays as it is.

    Pass the training data as `like` to treat new points in the same way.
    """
    x = checks.finite("x", x)
    reference = _columns(x if like is None else like)
    columns = checks.points(_columns(x), reference.shape[1], "x")
    varies = np.ptp(reference, axis=0) > 0
    centre, spread = np.where(varies, reference.mean(axis=0), 0), np.where(varies, reference.std(axis=0), 1)
    return ((columns - centre) / spread).reshape(x.shape)


def _columns(x: ArrayLike) -> Array:
    x = checks.floats("x", x)
    return checks.matrix(x.reshape(-1, 1) if x.ndim < 2 else x, "x")
