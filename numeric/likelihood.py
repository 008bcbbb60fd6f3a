"""Maximum likelihood for every model whose scores are linear in θ: logistic, softmax and the GLMs.

It is Newton's method, with three savings on large data. A thinned copy of the data gives the start and the first
Hessian; a Hessian is reused while it works; and X is read once for each gradient, in blocks that stay in the cache.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import checks, conditioning, newton
from .checks import Array
from .errors import ConvergenceError, DataError, SeparationError

TOLERANCE = 1e-7  # the last step moves the scores by less than this, and leaves a far smaller error
LARGE_TOLERANCE = 1e-6  # the same on large data, where each step is dear
ROUGH = 5e-2  # and on thinned data
REUSE = 0.4  # a Hessian is kept while each step is below this share of the last
CHEAP_HESSIAN = 20  # parameters: up to here a new Hessian at each step is the faster way
THINNING = 8
NEEDS_WHITENING = 1e5  # condition number of XᵀX
FLAT = 1e-13  # curvature, relative to the largest, that cannot be told from none


@dataclass(frozen=True)
class Loss:
    """−ℓ as a function of Θ, which has a row for each score of a sample. Neither function checks its arguments."""

    value_and_gradient: Callable[[Array, Array, Any], tuple[float, Array]]  # of Θ, X, y
    hessian: Callable[[Array, Array], Array]  # of Θ, X; for the entries of Θ, row after row
    coupling: Array  # the penalty is ½λ Σ_{j≥1} θⱼᵀ·coupling·θⱼ, over the columns θⱼ of Θ
    classifies: bool = True  # ℓ is a sum of log-probabilities of classes


def penalised(theta: Array) -> Array:
    """θ with θ₀ set to zero: the intercept goes free."""
    return np.concatenate([np.zeros_like(theta[:1]), theta[1:]])


def maximise(loss: Loss, X: Array, y: Any, lam: float) -> Array:
    """The Θ that minimises −ℓ plus the penalty. X may still hold a NaN: finding out here saves a pass over it."""
    if lam > 0:
        checks.intercept_first(X)
    if lam > 0 and X.shape[1] > 2 * len(X) + 1:
        # The penalised part of θ lies in the span of the m rows, so m features can stand for all n.
        Q, R = np.linalg.qr(checks.finite("X", X)[:, 1:].T)
        Theta = maximise(loss, np.column_stack([X[:, 0], R.T]), y, lam)
        return np.column_stack([Theta[:, 0], Theta[:, 1:] @ Q.T])
    penalties = lam * penalised(np.ones(X.shape[1]))
    if _is_large(loss, X):
        # If a part of X is well-conditioned, the pass over all of it can be saved.
        with suppress(DataError, ConvergenceError), np.errstate(all="ignore"):
            part = X[::THINNING]
            if conditioning.inverse_root(part, penalties / THINNING)[1] < NEEDS_WHITENING:
                return _Problem.of(loss, X, y, np.diag(penalties), like=part).solve_from_thinned(LARGE_TOLERANCE)
    root, condition = conditioning.inverse_root(X, penalties)
    try:
        if condition < NEEDS_WHITENING:
            return _Problem.of(loss, X, y, np.diag(penalties), like=X).solve(TOLERANCE)
        Z = X @ root
        return _Problem.of(loss, Z, y, (root.T * penalties) @ root, like=Z).solve_either_way(TOLERANCE) @ root.T
    except ConvergenceError as error:
        if lam > 0:
            raise ConvergenceError(f"{error} The cost is too flat at lam = {lam:g}: use a larger lam.") from None
        raise _separation() from None


def _is_large(loss: Loss, X: Array) -> bool:
    """Whether a thinned copy still has many samples for each feature."""
    return loss.classifies and len(X) > THINNING * max(500, 20 * X.shape[1])


def _separation() -> SeparationError:
    return SeparationError(
        "The classes are separable, wholly or in part: a hyperplane sets some outcomes apart without error, so the "
        "likelihood keeps rising as θ grows and has no maximum. Pass lam > 0. "
        "(A stray value a billion times the rest of its column has the same effect: remove it.)"
    )


@dataclass(frozen=True)
class _Problem:
    """The penalised cost as a function of one flat vector."""

    loss: Loss
    X: Array
    y: Any
    penalty: Array  # its Hessian
    unit: Array  # the typical size of the feature that each entry of θ multiplies

    @staticmethod
    def of(loss: Loss, X: Array, y: Any, penalty: Array, like: Array) -> "_Problem":
        unit = np.sqrt(np.einsum("ij,ij->j", like, like) / len(like) + penalty.diagonal() / len(X))
        unit = np.concatenate([unit] * len(loss.coupling))
        return _Problem(loss, X, y, (loss.coupling[:, None, :, None] * penalty[:, None]).reshape(len(unit), -1), unit)

    def solve_either_way(self, tolerance: float) -> Array:
        """Thinned data can mislead: they may miss a rare feature or class, or be separable."""
        if _is_large(self.loss, self.X):
            with suppress(SeparationError, ConvergenceError):
                return self.solve_from_thinned(tolerance)
        return self.solve(tolerance)

    def solve_from_thinned(self, tolerance: float) -> Array:
        thinned = replace(self, X=self.X[::THINNING].copy(), y=self.y[::THINNING], penalty=self.penalty / THINNING)
        start = thinned.solve_either_way(ROUGH).ravel()
        return self.solve(tolerance, start, thinned.inverse_hessian(start) / THINNING)

    def solve(self, tolerance: float, start: Array | None = None, inverse: Array | None = None) -> Array:
        def settled(step: Array, theta: Array, gradient: Array) -> bool:
            size = np.abs(theta * self.unit)
            # Log-odds have a scale of their own, on which one huge score must not excuse errors in the rest.
            scale = np.maximum(size, 0.5) if self.loss.classifies else max(size.max(), 0.5)
            if (np.abs(step * self.unit) > tolerance * scale).any():
                return False
            # Units taken from thinned data may have missed an outlier. The gradient does not miss it.
            return inverse is None or np.abs(gradient / self.unit).max() <= 10 * tolerance * len(self.X)

        start = np.zeros(len(self.unit)) if start is None else start
        reuse = REUSE if self.loss.classifies and (len(start) > CHEAP_HESSIAN or inverse is not None) else 0
        steps = newton.iterate(self.objective, self.inverse_hessian, start, settled, inverse, reuse)
        return deque(steps, maxlen=1)[0].reshape(-1, self.X.shape[1])

    def objective(self, theta: Array) -> tuple[float, Array]:
        Theta, gradient = theta.reshape(-1, self.X.shape[1]), self.penalty @ theta
        cost = float(theta @ gradient) / 2
        for rows in conditioning.blocks(self.X):
            value, slope = self.loss.value_and_gradient(Theta, self.X[rows], self.y[rows])
            cost, gradient = cost + value, gradient + slope.ravel()
        if cost < np.log(2) and self.loss.classifies and not self.penalty.any():
            raise _separation()  # every sample's own class has a probability above ½
        return cost, gradient

    def inverse_hessian(self, theta: Array) -> Array:
        Theta = theta.reshape(-1, self.X.shape[1])
        hessian = sum((self.loss.hessian(Theta, self.X[rows]) for rows in conditioning.blocks(self.X)), self.penalty)
        # Without a penalty, curvature that fades away is the mark of separation, so it must not be scaled back up.
        unit = np.sqrt(hessian.diagonal()) if self.penalty.any() else self.unit * np.sqrt(len(self.X))
        try:
            with np.errstate(all="ignore"):
                units = unit[:, None] * unit
                hessian = hessian / units
                inverse = np.linalg.inv(hessian)
        except np.linalg.LinAlgError:
            raise ConvergenceError("The Hessian is singular.") from None
        if not (inverse.diagonal().min() > 0 and FLAT * max(hessian.max(), 1) * inverse.diagonal().max() < 1):
            raise ConvergenceError("The Hessian is singular.")
        return (inverse + inverse.T) / 2 / units
