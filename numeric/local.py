"""Locally weighted regression: a new θ for each query, fitted mostly to the samples near it."""

import numpy as np
from numpy.typing import ArrayLike

from . import checks, conditioning, least_squares, linear, names
from .checks import Array
from .errors import DataError, RankError


def weights(X: ArrayLike, x: ArrayLike, tau: float) -> Array:
    """wⁱ = exp(−‖xⁱ − x‖²/2τ²). The query x is laid out like a row of X."""
    return np.exp(_log_weights(X, x, tau))


def cost(theta: ArrayLike, X: ArrayLike, y: ArrayLike, w: ArrayLike) -> float:
    """Σᵢ wⁱ(yⁱ − θᵀxⁱ)²"""
    theta, X, y = checks.problem(theta, X, y)
    return float(checks.vector("w", w, len(y)) @ (y - X @ theta) ** 2)


def gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike, w: ArrayLike) -> Array:
    """2XᵀW(Xθ − y), where W = diag(w)"""
    theta, X, y = checks.problem(theta, X, y)
    return 2 * X.T @ (checks.vector("w", w, len(y)) * (X @ theta - y))


def hessian(theta: ArrayLike, X: ArrayLike, y: ArrayLike, w: ArrayLike) -> Array:
    """2XᵀWX"""
    theta, X, y = checks.problem(theta, X, y)
    return 2 * (X.T * checks.vector("w", w, len(y))) @ X


def fit(X: ArrayLike, y: ArrayLike, w: ArrayLike) -> Array:
    """θ = (XᵀWX)⁻¹XᵀWy: least squares on rows scaled by √w."""
    columns, X = names.of(X), checks.matrix(X)
    y, w = checks.vector("y", y, len(X)), checks.vector("w", w, len(X))
    if w.min() < 0:
        raise DataError(f"w[{w.argmin()}] is {w.min():g}. Weights must be 0 or more.")
    conditioning.inverse_root(X, np.zeros(X.shape[1]))  # scaling the rows would hide how they were rounded
    return names.attach(_solve(X, y, w), columns)


def predict(X: ArrayLike, y: ArrayLike, queries: ArrayLike, tau: float) -> Array:
    """θᵀx at one query or at each row of `queries`, with θ fitted anew each time."""
    columns, X = names.of(X), checks.matrix(X)
    y, queries = checks.vector("y", y, len(X)), checks.points(queries, X.shape[1], "queries", columns)
    linear.fit(X, y)  # if the data are at fault, rather than tau, this says so
    values = [_predict_at(X, y, x, tau) for x in np.atleast_2d(queries)]
    return np.reshape(values, queries.shape[:-1])[()]


def _solve(X: Array, y: Array, w: Array) -> Array:
    return least_squares.solve(np.sqrt(w)[:, None] * X, np.sqrt(w) * y)


def _predict_at(X: Array, y: Array, x: Array, tau: float) -> float:
    log_w = _log_weights(X, x, tau)
    try:
        # Only the ratios of the weights matter, and far from the data the weights themselves underflow.
        return float(x @ _solve(X, y, np.exp(log_w - log_w.max())))
    except DataError:
        raise RankError(
            f"At tau = {tau:g}, too few samples carry weight near the query {x.tolist()} to fix θ. Use a larger tau."
        ) from None


def _log_weights(X: ArrayLike, x: ArrayLike, tau: float) -> Array:
    names.check(x, names.of(X), "x")
    X = checks.matrix(X)
    x = checks.vector("x", x, X.shape[1], "column of X")
    return -((X - x) ** 2).sum(axis=1) / (2 * checks.positive("tau", tau) ** 2)
