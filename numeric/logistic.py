"""Logistic regression with labels 0 and 1. X starts with a column of ones, and lam spares θ₀."""

import numpy as np
from numpy.typing import ArrayLike

from . import checks, linear, signed
from .checks import Array, Indices
from .likelihood import penalised
from .special import logit, sigmoid, sigmoid_derivative, softplus

__all__ = [
    "cost",
    "fit",
    "gradient",
    "hessian",
    "log_likelihood",
    "logit",
    "predict",
    "probability",
    "sigmoid",
    "sigmoid_derivative",
    "softplus",
]


def probability(theta: ArrayLike, X: ArrayLike) -> Array:
    """h(x) = g(θᵀx) = p(y = 1 | x), for one sample or for each row of X."""
    return sigmoid(linear.predict(theta, X))


def predict(theta: ArrayLike, X: ArrayLike) -> Indices:
    """Class 1 where h(x) ≥ ½, that is, where θᵀx ≥ 0."""
    return (linear.predict(theta, X) >= 0).astype(np.intp)


def log_likelihood(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """ℓ = Σᵢ[yⁱ log hᵢ + (1 − yⁱ) log(1 − hᵢ)]"""
    return -cost(theta, X, y)


def cost(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> float:
    """−ℓ + ½λΣ_{j≥1}θⱼ², where −ℓ = Σᵢ[yⁱ log(1 + exp(−zᵢ)) + (1 − yⁱ) log(1 + exp zᵢ)] and z = Xθ"""
    theta, X, y = checks.problem(theta, X, y)
    y, z = checks.binary(y), X @ theta
    return float(y @ softplus(-z) + (1 - y) @ softplus(z) + lam * theta[1:] @ theta[1:] / 2)


def gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
    """Xᵀ(h − y) + λθ, without λθ₀. Here h − y = (1 − y)h − y(1 − h), which does not cancel."""
    theta, X, y = checks.problem(theta, X, y)
    y, z = checks.binary(y), X @ theta
    return X.T @ ((1 - y) * sigmoid(z) - y * sigmoid(-z)) + lam * penalised(theta)


def hessian(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
    """Xᵀdiag(h(1 − h))X + λ diag(0, 1, …, 1)"""
    theta, X, y = checks.problem(theta, X, y)
    return (X.T * sigmoid_derivative(X @ theta)) @ X + lam * np.diag(penalised(np.ones_like(theta)))


def fit(X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
    """The θ that minimises the cost. Relabelled as −1 and 1, the problem is the same."""
    return signed.fit(X, 2 * checks.binary(checks.vector("y", y)) - 1, lam)
