"""Support vector machines with labels 0 and 1. X has no column of ones, and θ₀ is never penalised."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from . import checks, dual, kernels, names, precision, threads
from .checks import Array, Indices
from .errors import ConvergenceError, DataError
from .kernels import Kernel
from .likelihood import penalised

SMALL = 1000  # samples: up to here a tight tolerance costs next to nothing
BLUR = 0.05  # how far a kernel's own rounding may move a score, where the margin is 1


def cost1(z: ArrayLike) -> Array:
    """max(0, 1 − z), the cost of the score z when y = 1"""
    return np.maximum(0, 1 - checks.floats("z", z))


def cost0(z: ArrayLike) -> Array:
    """max(0, 1 + z), the cost of the score z when y = 0"""
    return np.maximum(0, 1 + checks.floats("z", z))


def cost(theta: ArrayLike, X: ArrayLike, y: ArrayLike, C: float = 1) -> float:
    """CΣᵢ[yⁱcost₁(zᵢ) + (1 − yⁱ)cost₀(zᵢ)] + ½Σ_{j≥1}θⱼ², where zᵢ = θ₀ + Σⱼθⱼxⱼⁱ"""
    theta, X, y = _problem(theta, X, y)
    z = theta[0] + X @ theta[1:]
    return float(C * (y @ cost1(z) + (1 - y) @ cost0(z)) + theta[1:] @ theta[1:] / 2)


def gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike, C: float = 1) -> Array:
    """The gradient of `cost`. At the knee of a hinge it takes the flat side, which gives a subgradient."""
    theta, X, y = _problem(theta, X, y)
    z = theta[0] + X @ theta[1:]
    slope = (1 - y) * (z > -1) - y * (z < 1)
    return C * np.append(slope.sum(), slope @ X) + penalised(theta)


def kernel_cost(theta: ArrayLike, M: ArrayLike, y: ArrayLike, C: float = 1) -> float:
    """`cost` on the features M = kernel(X, X), with the penalty ½θᵀMθ (θ₀ left out). `fit` minimises this."""
    theta, M, y = _problem(theta, M, y)
    z = theta[0] + M @ theta[1:]
    return float(C * (y @ cost1(z) + (1 - y) @ cost0(z)) + theta[1:] @ M @ theta[1:] / 2)


def dual_value(alpha: ArrayLike, M: ArrayLike, y: ArrayLike) -> float:
    """Σαᵢ − ½ΣΣαᵢαⱼsᵢsⱼMᵢⱼ, where s = 2y − 1. If 0 ≤ α ≤ C and sᵀα = 0, no θ has a lower `kernel_cost`."""
    alpha, M, y = checks.problem(alpha, M, y)
    beta = (2 * checks.binary(y) - 1) * alpha
    return float(alpha.sum() - beta @ M @ beta / 2)


@dataclass(frozen=True, eq=False)
class Machine:
    """The classifier θ₀ + Σⱼθⱼfⱼ ≥ 0, where fⱼ = kernel(x, lʲ). With no landmarks, f = x."""

    theta: Array
    landmarks: Array | None = None
    kernel: Kernel = kernels.linear()

    def decision(self, X: ArrayLike) -> Array:
        """The score θ₀ + Σⱼθⱼfⱼ, for one sample or for each row of X."""
        if self.landmarks is None:
            columns, theta = names.fitted(self.theta)[1:], checks.vector("theta", self.theta)
            return theta[0] + checks.points(X, len(theta) - 1, columns=columns) @ theta[1:]
        landmarks = checks.matrix(self.landmarks, "landmarks")
        theta = checks.vector("theta", self.theta, len(landmarks) + 1, "landmark and one for θ₀")
        X = checks.points(X, landmarks.shape[1], columns=names.of(self.landmarks))
        return theta[0] + dual.expand(self.kernel, np.atleast_2d(X), landmarks, theta[1:]).reshape(X.shape[:-1])

    def predict(self, X: ArrayLike) -> Indices:
        """Class 1 where the score is 0 or more."""
        return (self.decision(X) >= 0).astype(np.intp)


@dataclass(frozen=True, eq=False, kw_only=True)
class Fitted(Machine):
    alpha: Array  # the multiplier of each training sample, from 0 to C

    @property
    def support(self) -> Indices:
        """The rows of the training data that hold the boundary in place."""
        return np.flatnonzero(self.alpha)


def fit(
    X: ArrayLike,
    y: ArrayLike,
    C: float = 1,
    kernel: Kernel | None = None,
    *,
    tolerance: float = 1e-3,
    seed: int | None = None,
) -> Fitted:
    """Minimise `kernel_cost` through its dual. The landmarks are the support vectors; the linear kernel needs none.

    The default kernel is Gaussian, with 2σ² the total variance of X. Every sample meets its optimality condition to
    within `tolerance`, in units of the score: on small data, far more closely. A seed gives a random start.
    """
    columns, X, C = names.of(X), checks.matrix(X), checks.positive("C", C)
    y = checks.binary(checks.vector("y", y, len(X)))
    checks.several_labels(y)
    kernel, s = _valid_kernel(kernel, X), 2 * y - 1
    aim = min(checks.positive("tolerance", tolerance), 1e-8 if len(X) <= SMALL else np.inf)
    start = np.zeros(len(s)) if seed is None else _random_start(s, C, seed)
    # With the linear kernel, moving the origin changes only θ₀, and keeps the products xᵀl small.
    centre = X.mean(axis=0) if isinstance(kernel, kernels.linear) else np.zeros(X.shape[1])
    with threads.single("scipy.linalg"):
        beta, intercept = dual.solve(X - centre, s, C, kernel, aim, tolerance, start)
    if isinstance(kernel, kernels.linear):
        w = beta @ (X - centre)
        return Fitted(names.attach(np.append(intercept - w @ centre, w), (None, *columns)), alpha=np.abs(beta))
    _check_kernel_rounding(kernel, X[beta != 0], beta[beta != 0])
    landmarks = names.attach(X[beta != 0], columns, names.Table)
    return Fitted(np.append(intercept, beta[beta != 0]), landmarks, kernel, alpha=np.abs(beta))


def fit_landmarks(X: ArrayLike, y: ArrayLike, C: float = 1, kernel: Kernel | None = None) -> Fitted:
    """The notes' form: every sample is a landmark, and `cost` is minimised on the features fⁱ = kernel(xⁱ, ·).

    The penalty is ½θᵀθ where `fit` has ½θᵀMθ, so this is another classifier, and any similarity will do.
    """
    columns, X = names.of(X), checks.matrix(X)
    kernel, landmarks = _kernel_or_default(kernel, X), names.attach(X.copy(), columns, names.Table)
    return replace(fit(kernel(X, X), y, C, kernels.linear()), landmarks=landmarks, kernel=kernel)


@dataclass(frozen=True, eq=False)
class OneAgainstAll:
    machines: tuple[Fitted, ...]

    def decision(self, X: ArrayLike) -> Array:
        """A score for each class, along the last axis."""
        return np.stack([machine.decision(X) for machine in self.machines], axis=-1)

    def predict(self, X: ArrayLike) -> Indices:
        """The class with the highest score; in a tie, the first."""
        return self.decision(X).argmax(axis=-1)


def one_against_all(X: ArrayLike, y: ArrayLike, C: float = 1, kernel: Kernel | None = None) -> OneAgainstAll:
    """One machine for each of the classes 0…k−1, trained to tell it from the rest."""
    labels = checks.classes(checks.vector("y", y))
    return OneAgainstAll(tuple(fit(X, labels == c, C, kernel) for c in range(checks.class_count(labels))))


def _problem(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
    names.check(X, names.fitted(theta)[1:])
    X = checks.matrix(X)
    theta = checks.vector("theta", theta, X.shape[1] + 1, "column of X and one for θ₀")
    return theta, X, checks.binary(checks.vector("y", y, len(X)))


def _kernel_or_default(kernel: Kernel | None, X: Array) -> Kernel:
    if kernel is None:
        return kernels.gaussian(np.sqrt(X.var(axis=0).sum() / 2) or 1)
    if kernel is kernels.linear:
        return kernels.linear()
    if isinstance(kernel, type) or not callable(kernel):
        raise DataError(
            f"{kernel!r} is not a kernel. Pass kernels.gaussian(sigma), kernels.linear(), kernels.polynomial(degree), "
            "or a function of two tables of points."
        )
    return kernel


def _valid_kernel(kernel: Kernel | None, X: Array) -> Kernel:
    """Try a user's kernel on up to 256 of the samples."""
    kernel = _kernel_or_default(kernel, X)
    with np.errstate(over="ignore", invalid="ignore"):
        farthest = X[[np.abs(X).max(axis=1).argmax()]]
        if not np.abs(kernel(farthest, farthest)).max() < 1e150:
            raise DataError("The kernel's values on X overflow. Scale the features with features.standardise.")
    if not isinstance(kernel, kernels.linear | kernels.polynomial | kernels.gaussian):
        sample = X[:: -(-len(X) // 256)]
        if np.shape(kernel(sample[:1], sample)) != (1, len(sample)):
            raise DataError("kernel(A, B) must return a table with a row for each row of A and a column for each of B.")
        if not kernels.is_mercer(checks.finite("kernel(X, X)", kernel(sample, sample))):
            raise DataError(
                "The kernel fails Mercer's condition: its Gram matrix on X is not symmetric positive semidefinite, "
                "so the problem is not convex. Use a valid kernel, or fit_landmarks, which takes any similarity."
            )
    return kernel


def _check_kernel_rounding(kernel: Kernel, landmarks: Array, weights: Array) -> None:
    """The solver trusts the kernel's values. Those of a float32 kernel can be too coarse to give a meaningful score."""
    if isinstance(kernel, kernels.polynomial | kernels.gaussian) or not len(landmarks):
        return
    values = checks.floats("kernel(A, B)", kernel(landmarks[:: -(-len(landmarks) // 64)], landmarks))
    if precision.epsilon(values) * np.median(np.linalg.norm(values * weights, axis=1)) > BLUR:
        raise ConvergenceError(
            "The kernel's values are rounded too coarsely for this fit. Compute them in float64, scale the features "
            "with features.standardise, or use a smaller C."
        )


def _random_start(s: Array, C: float, seed: int) -> Array:
    """A β within its bounds, with the heavier class scaled down so that Σβ = 0."""
    alpha = np.random.default_rng(seed).uniform(0, C, len(s))
    totals = np.where(s > 0, alpha[s > 0].sum(), alpha[s < 0].sum())
    return s * alpha * totals.min() / totals
