"""Logistic regression with labels −1 and 1. X starts with a column of ones, and lam spares θ₀."""

import numpy as np
from numpy.typing import ArrayLike

from . import checks, likelihood, linear, names
from .checks import Array, Indices
from .likelihood import penalised
from .special import sigmoid, sigmoid_derivative, softplus


def predict(theta: ArrayLike, X: ArrayLike) -> Indices:
    """1 where θᵀx ≥ 0, and −1 elsewhere."""
    return np.where(linear.predict(theta, X) >= 0, 1, -1)[()]


def cost(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> float:
    """Σᵢ log(1 + exp(−yⁱθᵀxⁱ)) + ½λΣ_{j≥1}θⱼ²"""
    theta, X, y = checks.problem(theta, X, y)
    y = checks.binary(y, negative=-1)
    return float(softplus(-y * (X @ theta)).sum() + lam * theta[1:] @ theta[1:] / 2)


def gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
    """−Σᵢ yⁱg(−yⁱθᵀxⁱ)xⁱ + λθ, without λθ₀"""
    theta, X, y = checks.problem(theta, X, y)
    y = checks.binary(y, negative=-1)
    return -X.T @ (y * sigmoid(-y * (X @ theta))) + lam * penalised(theta)


def hessian(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
    """Xᵀdiag(g′(Xθ))X + λ diag(0, 1, …, 1)"""
    theta, X, y = checks.problem(theta, X, y)
    return (X.T * sigmoid_derivative(X @ theta)) @ X + lam * np.diag(penalised(np.ones_like(theta)))


def fit(X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
    """The θ that minimises the cost."""
    columns, X = names.of(X), checks.table(X)
    y = checks.binary(checks.vector("y", y, len(X)), negative=-1)
    checks.several_labels(y)
    return names.attach(likelihood.maximise(LOSS, X, y, checks.nonnegative("lam", lam))[0], columns)


def _value_and_gradient(Theta: Array, X: Array, y: Array) -> tuple[float, Array]:
    """`cost` and `gradient` together, sharing Xθ and one exponential."""
    margin = y * (X @ Theta[0])
    small = np.exp(-np.abs(margin))
    value = np.log1p(small).sum() - np.minimum(margin, 0).sum()
    return value, -(y * np.maximum(small, margin < 0) / (1 + small)) @ X


def _hessian(Theta: Array, X: Array) -> Array:
    """`hessian` as RᵀR, which takes half the work. √g′(z) = e^(−|z|/2)/(1 + e^(−|z|))."""
    small = np.exp(np.abs(X @ Theta[0]) / -2)
    R = X * (small / (1 + small**2))[:, None]
    return R.T @ R


LOSS = likelihood.Loss(_value_and_gradient, _hessian, coupling=np.eye(1))
