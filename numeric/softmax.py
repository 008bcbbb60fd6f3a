"""Softmax regression with labels 0…k−1. Θ has a column θₛ for each class, and lam spares its first row."""

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from . import checks, likelihood, names
from .checks import Array, Indices
from .errors import DataError
from .likelihood import penalised
from .special import log_softmax, softmax, softmax_jacobian


def probability(Theta: ArrayLike, X: ArrayLike) -> Array:
    """φₛ = exp(θₛᵀx)/Σ exp(θ_dᵀx): k probabilities for one sample, or a row of them for each row of X."""
    return softmax(_scores(Theta, X))


def predict(Theta: ArrayLike, X: ArrayLike) -> Indices:
    """The most probable class; in a tie, the first."""
    return _scores(Theta, X).argmax(axis=-1)


def log_likelihood(Theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """ℓ = ΣᵢΣₛ𝟙(yⁱ = s) log φₛⁱ"""
    Theta, X, indicator = _problem(Theta, X, y)
    return float(np.sum(indicator * log_softmax(X @ Theta)))


def cost(Theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> float:
    """−ℓ + ½λΣ_{j≥1}ΣₛΘⱼₛ²"""
    return -log_likelihood(Theta, X, y) + float(lam * np.sum(checks.floats("Theta", Theta)[1:] ** 2) / 2)


def gradient(Theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
    """Column s is Σᵢxⁱ(φₛⁱ − 𝟙(yⁱ = s)) + λθₛ, without λΘ₀ₛ."""
    Theta, X, indicator = _problem(Theta, X, y)
    others = (1 - indicator) * softmax(X @ Theta)  # their sum is 1 − φ of the true class, without cancellation
    return X.T @ (others - indicator * others.sum(axis=1, keepdims=True)) + lam * penalised(Theta)


def hessian(Theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
    """Entry [j, s, l, t] is ∂²/∂Θⱼₛ∂Θₗₜ = Σᵢxⱼⁱxₗⁱφₛⁱ(δₛₜ − φₜⁱ), plus λ where j = l ≥ 1 and s = t."""
    Theta, X, _ = _problem(Theta, X, y)
    penalty = np.diag(penalised(np.ones_like(Theta)).ravel()).reshape(2 * Theta.shape)
    return np.einsum("ij,il,ist->jslt", X, X, softmax_jacobian(X @ Theta), optimize=True) + lam * penalty


def fit(X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
    """The Θ that minimises the cost, shifted so that its last column is zero.

    Adding one vector to every column changes no probability. The shift with the least penalty centres the rows,
    so the search is over the first k − 1 columns, and is charged for Θ less the mean of its columns.
    """
    columns, X = names.of(X), checks.table(X)
    y = checks.classes(checks.vector("y", y, len(X)))
    Theta = likelihood.maximise(loss(checks.class_count(y)), X, y, checks.nonnegative("lam", lam))
    return names.attach(np.column_stack([Theta.T, np.zeros(X.shape[1])]), columns)


def origin(X: Array, y: Array) -> Array:
    """Θ = 0, where descent starts."""
    return np.zeros((X.shape[1], checks.class_count(checks.classes(y))))


def loss(k: int) -> likelihood.Loss:
    return likelihood.Loss(_value_and_gradient, _hessian, coupling=np.eye(k - 1) - 1 / k)


def _scores(Theta: ArrayLike, X: ArrayLike) -> Array:
    columns, Theta = names.fitted(Theta), checks.finite("Theta", Theta)
    if Theta.ndim != 2:
        raise DataError(f"Theta has shape {Theta.shape}, but needs one row a feature and one column a class.")
    return checks.points(X, len(Theta), columns=columns) @ Theta


def _problem(Theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
    """Θ, X and the table of 𝟙(yⁱ = s)."""
    names.check(X, names.fitted(Theta))
    Theta, X = checks.finite("Theta", Theta), checks.matrix(X)
    k = _scores(Theta, X[:1]).shape[1]
    return Theta, X, np.eye(k)[checks.classes(checks.vector("y", y, len(X)), k)]


def _shifted_scores(Theta: Array, X: Array) -> Array:
    """One row a class, the last class included, less each sample's largest score. Long rows are fast in numpy."""
    scores = np.zeros((len(Theta) + 1, len(X)))
    np.matmul(Theta, X.T, out=scores[:-1])
    scores -= scores.max(axis=0)
    return scores


def _value_and_gradient(Theta: Array, X: Array, y: Indices) -> tuple[float, Array]:
    """`cost` and `gradient` together, for the rows θ₁…θₖ₋₁."""
    scores = _shifted_scores(Theta, X)
    true = y * len(y) + np.arange(len(y))
    u = np.exp(scores)
    own = u.take(true)
    u.ravel()[true] = 0
    others = u.sum(axis=0)
    u.ravel()[true] = -others
    u /= own + others
    return np.log1p(own - 1 + others).sum() - scores.take(true).sum(), u[:-1] @ X


def _hessian(Theta: Array, X: Array) -> Array:
    """`hessian` for the rows θ₁…θₖ₋₁. Each pair of classes contributes one block Xᵀdiag(φₛφₜ)X, in four places."""
    u = np.exp(_shifted_scores(Theta, X))
    root = np.sqrt(u / u.sum(axis=0))
    k, n = len(root), X.shape[1]
    blocks, columns = np.zeros((k, k, n, n)), np.ascontiguousarray(X.T)
    for s, t in combinations(range(k), 2):
        R = columns * (root[s] * root[t])
        blocks[s, t] = blocks[t, s] = -(R @ R.T)
    blocks[range(k), range(k)] = -blocks.sum(axis=1)
    return blocks[:-1, :-1].transpose(0, 2, 1, 3).reshape(Theta.size, Theta.size)
