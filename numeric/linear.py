"""Least squares and ridge regression. X starts with a column of ones, and lam penalises θ₀ too."""

import numpy as np
from numpy.typing import ArrayLike

from . import checks, least_squares
from .checks import Array


def predict(theta: ArrayLike, X: ArrayLike) -> Array:
    """h(x) = θᵀx, for one sample or for each row of X."""
    theta = checks.vector("theta", theta)
    return checks.points(X, len(theta)) @ theta


def log_likelihood(theta: ArrayLike, X: ArrayLike, y: ArrayLike, sigma: float) -> float:
    """ℓ = m log(1/(√(2π)σ)) − J/σ², when the noise is N(0, σ²)."""
    theta, X, y = checks.problem(theta, X, y)
    sigma = checks.positive("sigma", sigma)
    return len(y) * np.log(1 / (np.sqrt(2 * np.pi) * sigma)) - cost(theta, X, y) / sigma**2


def cost(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> float:
    """J = ½(Xθ − y)ᵀ(Xθ − y) + ½λθᵀθ"""
    theta, X, y = checks.problem(theta, X, y)
    residual = X @ theta - y
    return float(residual @ residual / 2 + lam * theta @ theta / 2)


def gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
    """∇J = XᵀXθ − Xᵀy + λθ"""
    theta, X, y = checks.problem(theta, X, y)
    return X.T @ (X @ theta - y) + lam * theta


def hessian(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
    """∇²J = XᵀX + λI"""
    theta, X, y = checks.problem(theta, X, y)
    return X.T @ X + lam * np.eye(len(theta))


def fit(X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
    """θ = (XᵀX + λI)⁻¹Xᵀy"""
    X = checks.table(X)
    return least_squares.solve(X, checks.vector("y", y, len(X)), checks.nonnegative("lam", lam))


def rate_limit(X: ArrayLike, lam: float = 0) -> float:
    """2/λmax(XᵀX + λI). Batch descent lowers J at every smaller learning rate, and diverges at a larger one."""
    return float(2 / (np.linalg.norm(checks.matrix(X), 2) ** 2 + checks.nonnegative("lam", lam)))
