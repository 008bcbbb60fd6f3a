"""Least squares and ridge regression. X starts with a column of ones, and lam spares θ₀.

The penalty is ½λθᵀDθ, where D = diag(0, 1, …, 1). With `penalise_intercept=True`, D = I, as in the notes.
"""

import numpy as np
from numpy.typing import ArrayLike

from . import checks, least_squares, names
from .checks import Array
from .likelihood import penalised


def predict(theta: ArrayLike, X: ArrayLike) -> Array:
    """h(x) = θᵀx, for one sample or for each row of X."""
    columns, theta = names.fitted(theta), checks.vector("theta", theta)
    return checks.points(X, len(theta), columns=columns) @ theta


def log_likelihood(theta: ArrayLike, X: ArrayLike, y: ArrayLike, sigma: float) -> float:
    """ℓ = m log(1/(√(2π)σ)) − J/σ², when the noise is N(0, σ²)."""
    theta, X, y = checks.problem(theta, X, y)
    sigma = checks.positive("sigma", sigma)
    return len(y) * np.log(1 / (np.sqrt(2 * np.pi) * sigma)) - cost(theta, X, y) / sigma**2


def cost(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0, *, penalise_intercept: bool = False) -> float:
    """J = ½(Xθ − y)ᵀ(Xθ − y) + ½λθᵀDθ"""
    theta, X, y = checks.problem(theta, X, y)
    residual = X @ theta - y
    return float(residual @ residual / 2 + lam * theta @ _D(theta, penalise_intercept) / 2)


def gradient(
    theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0, *, penalise_intercept: bool = False
) -> Array:
    """∇J = XᵀXθ − Xᵀy + λDθ"""
    theta, X, y = checks.problem(theta, X, y)
    return X.T @ (X @ theta - y) + lam * _D(theta, penalise_intercept)


def hessian(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0, *, penalise_intercept: bool = False) -> Array:
    """∇²J = XᵀX + λD"""
    theta, X, y = checks.problem(theta, X, y)
    return X.T @ X + lam * np.diag(_D(np.ones_like(theta), penalise_intercept))


def fit(X: ArrayLike, y: ArrayLike, lam: float = 0, *, penalise_intercept: bool = False) -> Array:
    """θ = (XᵀX + λD)⁻¹Xᵀy"""
    columns, X = names.of(X), checks.table(X)
    y, lam = checks.vector("y", y, len(X)), checks.nonnegative("lam", lam)
    if lam > 0 and not penalise_intercept:
        checks.intercept_first(X, otherwise=", or penalise_intercept=True to penalise every column")
    return names.attach(least_squares.solve(X, y, lam, spared=0 if penalise_intercept else 1), columns)


def rate_limit(X: ArrayLike, lam: float = 0, *, penalise_intercept: bool = False) -> float:
    """2/λmax(XᵀX + λD). Batch descent lowers J at every smaller learning rate, and diverges at a larger one."""
    X, lam = checks.matrix(X), checks.nonnegative("lam", lam)
    if lam > 0:
        X = np.vstack([X, np.sqrt(lam) * np.diag(_D(np.ones(X.shape[1]), penalise_intercept))])
    return float(2 / np.linalg.norm(X, 2) ** 2)


def _D(theta: Array, penalise_intercept: bool) -> Array:
    return theta if penalise_intercept else penalised(theta)
