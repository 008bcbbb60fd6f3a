"""The geometry of a linear classifier. X has no column of ones; `w` is θ without θ₀."""

import numpy as np
from numpy.typing import ArrayLike

from . import checks, names
from .checks import Array
from .errors import DataError


def norm(w: ArrayLike) -> float:
    """‖w‖ = √(Σwⱼ²)"""
    return float(np.hypot.reduce(checks.vector("w", w), initial=0))


def projection(w: ArrayLike, X: ArrayLike) -> Array:
    """p = wᵀx/‖w‖, the signed length of x along w, for one sample or for each row of X."""
    columns, w = names.fitted(w), checks.vector("w", w)
    return checks.points(X, len(w), columns=columns) @ (w / _length(w))


def distance(theta: ArrayLike, X: ArrayLike) -> Array:
    """(θ₀ + wᵀx)/‖w‖, the distance from the boundary: positive on the side of class 1."""
    names.check(X, names.fitted(theta)[1:])
    theta = checks.vector("theta", theta)
    return theta[0] / _length(theta[1:]) + projection(theta[1:], X)


def margin(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """The least distance of a sample from the boundary, negative if one is on the wrong side. y is 0 or 1."""
    names.check(X, names.fitted(theta)[1:])
    X = checks.matrix(X)
    y = checks.binary(checks.vector("y", y, len(X)))
    return float(np.min((2 * y - 1) * distance(theta, X)))


def _length(w: Array) -> float:
    if not w.any():
        raise DataError("The weights are all zero, so they have no direction and no boundary. Pass non-zero weights.")
    return norm(w)
