"""A model on its data, as `descent` sees it: centred coordinates, the curvature, and the test of convergence."""

from typing import Any, Protocol

import numpy as np
from numpy.linalg import norm
from numpy.typing import ArrayLike

from . import checks, conditioning, features, names
from .checks import Array
from .precision import EPSILON

EXACT_STEPS = 0.01  # steps on all the samples resolve this share of the noise that sampled steps do


class Model(Protocol):
    def cost(self, theta: Any, X: Any, y: Any, lam: float, /) -> float: ...
    def gradient(self, theta: Any, X: Any, y: Any, lam: float, /) -> Array: ...
    def hessian(self, theta: Any, X: Any, y: Any, lam: float, /) -> Array: ...


class Problem:
    """`X` has centred columns wherever the intercept can make up for that: on timestamps, the Hessian would be all
    rounding. Each method takes θ for these columns, flat or in its own shape. `centre` and `uncentre` convert it.
    Each step uses `size` samples.
    """

    def __init__(
        self, model: Model, X: ArrayLike, y: ArrayLike, lam: float, tolerance: float, size: float = np.inf
    ) -> None:
        self.model, self.names, X = model, names.of(X), checks.matrix(X)
        self.y = checks.vector("y", y, len(X))
        self.lam, self.tolerance = checks.nonnegative("lam", lam), checks.positive("tolerance", tolerance)
        self.size, n = int(min(size, len(X))), X.shape[1]
        self.origin = model.origin(X, self.y) if hasattr(model, "origin") else np.zeros(n)
        penalties = self._penalties(X)
        if penalties.any() and not penalties[0]:
            checks.intercept_first(X)
        conditioning.inverse_root(X, penalties)  # refuses a rank-deficient X, while its rounding can still be seen
        shift = self._shift(X, penalties)
        self.X, self.centre, self.uncentre = X - X @ shift, np.eye(n) + shift, np.eye(n) - shift
        # In the variables root⁻¹θ the features are orthonormal.
        self.root, self.condition = conditioning.inverse_root(self.X, penalties)
        self.whiten = np.linalg.inv(self.root).astype(float)
        self.lengths = norm(self.X, axis=0)
        self.rank = self._rank()

    def cost(self, theta: Array) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            return self.model.cost(theta.reshape(self.origin.shape), self.X, self.y, self.lam)

    def gradient(self, theta: Array) -> Array:
        return self.model.gradient(theta.reshape(self.origin.shape), self.X, self.y, self.lam).ravel()

    def objective(self, theta: Array) -> tuple[float, Array]:
        return self.cost(theta), self.gradient(theta)

    def inverse_hessian(self, theta: Array) -> Array:
        """Directions in which the cost is flat are left out: softmax always has some."""
        values, vectors = self._curvature(theta)
        directions = self._on_flat(self.root) @ vectors
        return (directions / values) @ directions.T

    def plain_rate(self, alpha: float) -> Array:
        """The matrix of rates that makes the step θ − α∇J on the columns as they were given."""
        return self._on_flat(alpha * self.centre @ self.centre.T)

    def safe_rate(self, at: Array | None = None) -> Array:
        """The matrix of rates for the step 1/λmax on orthonormal features, or on those that suit the cost `at` a θ."""
        share, leverage = self.size / len(self.X), ((self.X @ self.root) ** 2).sum(axis=1)
        inverse = self._on_flat(self.root @ self.root.T) if at is None else self.inverse_hessian(at)
        return inverse / (share + (1 - share) * leverage.max())

    def slack(self, theta: Array, cost: float) -> float:
        """How far rounding can move the cost near θ."""
        rounding = self._rounding(theta)
        return 1e-12 * abs(cost) + 4 * rounding * (np.sqrt(abs(cost)) + rounding)

    def rose(self, before: Array, after: Array, cost: float, new_cost: float) -> bool:
        """Whether a step raised the cost. If the change is lost in rounding, the slopes at its ends still show it."""
        if abs(new_cost - cost) <= self.slack(before, cost):
            return bool((after - before).ravel() @ (self.gradient(before) + self.gradient(after)) > 0)
        return not new_cost < cost

    def is_slow(self, step: Array, theta: Array, cost: float) -> bool:
        """Whether the step is so short that `is_optimal`, which costs a Hessian, is worth asking."""
        moved, scores = norm(self._map(self.whiten, step)), norm(self._map(self.whiten, theta))
        return bool(moved <= max(self.tolerance, 1e-12) * (scores + np.sqrt(abs(cost)) + (not self.y.any())))

    def is_optimal(self, theta: Array) -> bool:
        """Short steps prove nothing, as α may be tiny. Newton's step estimates the way that is left."""
        curvature = self._curvature(theta)
        return len(curvature[0]) >= self.rank and self.condition * EPSILON < 0.25 and self.settled(theta, curvature)

    def settled(self, theta: Array, curvature: tuple[Array, Array] | None = None) -> bool:
        """Whether Newton's step is negligible, both for the scores and for each coefficient.

        The scores are measured against their spread, so that an offset excuses nothing, and each coefficient against
        itself, so that a large one excuses nothing. Neither need be finer than the noise in y, or than rounding.
        """
        values, vectors = curvature or self._curvature(theta)
        if not values.size:
            return True
        m, n = self.X.shape
        step = (vectors @ (self._map(self.root.T, self.gradient(theta)).ravel() @ vectors / values)).reshape(n, -1)
        # What θ holds along a flat direction changes nothing, so it must not count as size.
        effective = self._map(self.root, vectors @ (self._map(self.whiten, theta).ravel() @ vectors))
        scores, noise, rounding = self.X @ effective, self._noise(theta, values[-1]), self._rounding(theta)
        rounding += EPSILON * np.sqrt(self.condition) * noise  # that of the gradient
        noise *= 1 if self.size < m else EXACT_STEPS
        spread = float(norm(scores - scores.mean(axis=0)))
        if not norm(step) <= self.tolerance * max(spread, noise) + 2 * rounding:
            return False
        root = self.uncentre @ self.root
        # Rounding averages out over the samples, except in the intercept, which is itself held only to its last bit.
        blur = 2 * rounding / np.where(np.ptp(self.X, axis=0) == 0, 1, np.sqrt(m))
        floor = (norm(root, axis=1) * (self.tolerance * noise + blur))[:, None]
        return bool((np.abs(root @ step) <= self.tolerance * np.abs(self.uncentre @ effective) + floor).all())

    def _rounding(self, theta: Array) -> float:
        """A bound on the length of the rounding error in the scores Xθ."""
        return EPSILON * float(norm(self.lengths @ np.abs(theta.reshape(len(self.lengths), -1))))

    def _noise(self, theta: Array, curvature: float) -> float:
        """The length of the residuals, in units of the score. The cost may hold a constant, so y bounds it too."""
        if not self.y.any():
            return 1e-4  # nothing sets a scale
        cost = self.model.cost(theta.reshape(self.origin.shape), self.X, self.y, 0)
        return float(np.minimum(np.sqrt(2 * abs(cost) / curvature), norm(self.y - self.y.mean()) / curvature))

    def _curvature(self, theta: Array) -> tuple[Array, Array]:
        """The Hessian's eigenvalues and eigenvectors on orthonormal features, without the flat ones."""
        root = self._on_flat(self.root)
        hessian = self.model.hessian(theta.reshape(self.origin.shape), self.X, self.y, self.lam)
        whitened = root.T @ hessian.reshape(theta.size, theta.size) @ root
        values, vectors = np.linalg.eigh(whitened if np.isfinite(whitened).all() else np.zeros_like(whitened))
        curved = values > max(1e-10, min(1e-3, 4 * self.condition * EPSILON)) * max(values[-1], 1e-2)
        return values[curved], vectors[:, curved]

    def _rank(self) -> int:
        """In how many directions the cost is curved. Some families are not defined at θ = 0."""
        with np.errstate(all="ignore"):
            return len(self._curvature(self.origin)[0]) or self.origin.size

    def _penalties(self, X: Array) -> Array:
        """The curvature that lam adds for each column, as the model's own Hessian shows it."""
        if not self.lam:
            return np.zeros(X.shape[1])
        with np.errstate(all="ignore"):
            free, penalised = (self.model.hessian(self.origin, np.ones_like(X), self.y, lam) for lam in (0, 1))
            added = (penalised - free).reshape(self.origin.size, -1).diagonal().reshape(X.shape[1], -1)
        return self.lam * np.nan_to_num(added.max(axis=1), nan=0).clip(0)

    def _shift(self, X: Array, penalties: Array) -> Array:
        """S such that X − XS has centred columns, if the model gives (X − XS, θ + Sθ) the cost of (X, θ). Else 0."""
        n, constant = X.shape[1], np.ptp(X, axis=0) == 0
        shift, trial = np.zeros((n, n)), np.zeros((n, n))
        if not (intercepts := np.flatnonzero(constant & (X[0] != 0) & (penalties == 0))).size:
            return shift
        # The trial is on moderate numbers, where a difference cannot be put down to rounding.
        trial[intercepts[0]], Z = ~constant, np.where(constant, 1, features.standardise(X))
        theta = np.random.default_rng(0).uniform(0.1, 0.2, self.origin.shape) / n
        with np.errstate(all="ignore"):
            before = self.model.cost(theta, Z, self.y, 0)
            after = self.model.cost(theta + trial @ theta, Z - Z @ trial, self.y, 0)
        if abs(after - before) <= 1e-13 * abs(before):
            shift[intercepts[0]] = ~constant * X.mean(axis=0) / X[0, intercepts[0]]
        return shift

    def _on_flat(self, matrix: Array) -> Array:
        """A matrix that acts on the features' axis of θ, as one that acts on the flat θ."""
        return np.kron(matrix, np.eye(self.origin.size // len(matrix))).astype(float)

    def _map(self, matrix: Array, theta: Array) -> Array:
        """Apply a matrix to the features' axis of θ. The result has a row for each feature."""
        return matrix @ theta.reshape(len(matrix), theta.size // len(matrix))
