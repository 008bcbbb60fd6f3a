"""Gradient descent and Newton's method for any model, with the path that they take.

A model is a module or an object with `cost`, `gradient` and `hessian`, each of (θ, X, y, lam): `linear`, `logistic`,
`signed`, `softmax`, a `glm.GLM`, or your own. Descending on −ℓ is the notes' ascent on ℓ.

θ starts at `start`: zero by default, or a seeded draw if it is "random". Given a number of `steps` or `epochs`, a
method returns the path so far. Without one, it runs until it converges or raises an error.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike

from . import checks, conditioning, features
from .checks import Array
from .errors import ConvergenceError, DataError, DivergenceError
from .newton import iterate

LADDER = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
EPOCH_LIMIT = 50_000
UPDATE_LIMIT = 500_000
RECORDED = 500  # updates in each epoch, at most
BLOW_UP = 1e12  # times the first cost
REMEDY = "If the classes are separable, pass lam > 0. Otherwise use features.standardise, or the model's own fit."

Start = ArrayLike | Literal["random"] | None


class Model(Protocol):
    def cost(self, theta: Any, X: Any, y: Any, lam: float, /) -> float: ...
    def gradient(self, theta: Any, X: Any, y: Any, lam: float, /) -> Array: ...
    def hessian(self, theta: Any, X: Any, y: Any, lam: float, /) -> Array: ...


@dataclass(frozen=True, eq=False)
class Path:
    thetas: Array  # the start, then θ after each update
    converged: bool
    cost: Callable[[Array], float] = field(repr=False)

    @property
    def theta(self) -> Array:
        """The optimum. To read a θ that has not converged, ask for `thetas[-1]`."""
        if not self.converged:
            raise ConvergenceError(
                "This path ends short of the optimum. Allow more steps, or read its last point as path.thetas[-1]."
            )
        return self.thetas[-1]

    @cached_property
    def costs(self) -> Array:
        """The cost on all the data, at each θ."""
        return np.array([self.cost(theta) for theta in self.thetas])

    @property
    def falls(self) -> bool:
        """Whether no update raised the cost, beyond rounding."""
        return bool((np.diff(self.costs) <= 1e-12 * np.abs(self.costs[:-1])).all())


def batch(
    model: Model,
    X: ArrayLike,
    y: ArrayLike,
    alpha: float | None = None,
    *,
    steps: int | None = None,
    lam: float = 0,
    start: Start = None,
    seed: int = 0,
    tolerance: float = 1e-8,
) -> Path:
    """θ := θ − α∇J, on all the samples."""
    size, steps = len(checks.table(X)), None if steps is None else checks.count("steps", steps)
    return minibatch(
        model, X, y, alpha, size=size, epochs=steps, decay=0, lam=lam, start=start, seed=seed, tolerance=tolerance
    )


def stochastic(model: Model, X: ArrayLike, y: ArrayLike, alpha: float | None = None, **options: Any) -> Path:
    """One update for each sample. The options are those of `minibatch`."""
    return minibatch(model, X, y, alpha, size=1, **options)


def minibatch(
    model: Model,
    X: ArrayLike,
    y: ArrayLike,
    alpha: float | None = None,
    *,
    size: int = 32,
    epochs: int | None = None,
    decay: float | None = None,
    shuffle: bool = True,
    lam: float = 0,
    start: Start = None,
    seed: int = 0,
    tolerance: float = 1e-3,
) -> Path:
    """θ := θ − α∇J, where J is summed over `size` samples and carries their share of the penalty.

    The rate must fall for θ to settle. Epoch t runs at α/(1 + decay·t); with no decay given, the rate is cut after
    each epoch that raises the cost. With no α, it descends as if the features had been standardised, at a safe rate.
    """
    problem, random = _Problem(model, X, y, lam, tolerance), np.random.default_rng(seed)
    size, decay = checks.count("size", size), None if decay is None else checks.nonnegative("decay", decay)
    rate = problem.safe_rate(size) if alpha is None else checks.positive("alpha", alpha)
    updates = -(-len(problem.y) // size)
    limit = min(EPOCH_LIMIT, max(100, UPDATE_LIMIT // updates)) if epochs is None else checks.count("epochs", epochs)
    path = problem.descend(problem.start(start, random), rate, limit, size, decay, random if shuffle else None)
    if not path.converged and problem.diverges(path, noisy=updates > 1):
        raise DivergenceError(
            "The descent diverges: its steps raise the cost. Use a smaller alpha (descent.ladder compares several), "
            "or scale the features with features.standardise."
        )
    if not path.converged and epochs is None:
        raise ConvergenceError(
            f"The descent did not converge in {limit} passes over the data. Try another alpha, or descent.newton. "
            + REMEDY
        )
    return path


def newton(
    model: Model,
    X: ArrayLike,
    y: ArrayLike,
    *,
    steps: int | None = None,
    lam: float = 0,
    start: Start = None,
    seed: int = 0,
    tolerance: float = 1e-8,
) -> Path:
    """θ := θ − (∇²J)⁻¹∇J, with the step halved for as long as it would raise the cost."""
    problem = _Problem(model, X, y, lam, tolerance)
    first = problem.start(start, np.random.default_rng(seed)).ravel()
    walk = iterate(problem.objective, problem.inverse_hessian, first, lambda step, at, _: problem.settled(step, at))
    try:
        thetas = [first, *islice(walk, None if steps is None else checks.count("steps", steps))]
    except ConvergenceError as error:
        raise ConvergenceError(f"{error} {REMEDY}") from None
    path = problem.path(thetas)
    if not path.converged and steps is None:
        raise ConvergenceError(f"Newton's method stalled where the cost is flat. {REMEDY}")
    return path


def ladder(
    model: Model,
    X: ArrayLike,
    y: ArrayLike,
    alphas: Iterable[float] = LADDER,
    *,
    steps: int = 100,
    lam: float = 0,
    start: Start = None,
    seed: int = 0,
) -> dict[float, Path]:
    """The path of batch descent at each learning rate. One that blows up is cut short, and is no error here."""
    problem = _Problem(model, X, y, lam, tolerance=1e-8)
    first, steps = problem.start(start, np.random.default_rng(seed)), checks.count("steps", steps)
    return {a: problem.descend(first, checks.positive("alpha", a), steps, len(problem.y)) for a in alphas}


def best_rate(paths: dict[float, Path]) -> float:
    """The largest rate on a ladder at which the cost falls at every step."""
    working = [alpha for alpha, path in paths.items() if path.falls]
    if not working:
        raise DivergenceError("The cost rises at every rate on the ladder. Try smaller rates, or scale the features.")
    return max(working)


class _Problem:
    """A model on its data. θ may be flat or have its own shape."""

    def __init__(self, model: Model, X: ArrayLike, y: ArrayLike, lam: float, tolerance: float) -> None:
        self.model, self.X = model, checks.matrix(X)
        self.y = checks.vector("y", y, len(self.X))
        self.lam, self.tolerance = checks.nonnegative("lam", lam), checks.positive("tolerance", tolerance)
        n = self.X.shape[1]
        self.origin = model.origin(self.X, self.y) if hasattr(model, "origin") else np.zeros(n)
        # In the variables root⁻¹θ the features are orthonormal. This also refuses a rank-deficient X.
        root = conditioning.inverse_root(self.X, np.full(n, self.lam))[0]
        self.root = np.kron(root, np.eye(self.origin.size // n))
        self.whiten = np.linalg.inv(self.root)
        self.rank = self._curvature(self.origin)[0].size
        self.floor = 1e-4 * (np.sqrt(abs(self.cost(self.origin))) or 1)  # a scale for the scores, if θ = 0 is best

    def start(self, start: Start, random: np.random.Generator) -> Array:
        if start is None:
            return self.origin
        if isinstance(start, str) and start == "random":
            return random.standard_normal(self.origin.shape)
        theta = checks.finite("start", start)
        if theta.squeeze().shape != self.origin.squeeze().shape:
            raise DataError(f"start has shape {theta.shape}, but θ has shape {self.origin.shape}.")
        return theta.reshape(self.origin.shape)

    def descend(
        self,
        theta: Array,
        alpha: float | Array,
        epochs: int,
        size: int,
        decay: float | None = 0,
        random: np.random.Generator | None = None,
    ) -> Path:
        """Stops early if θ converges or the cost blows up."""
        m, cost, rate = len(self.y), self.cost(theta), alpha
        thetas, ceiling = [theta], BLOW_UP * (1 + abs(cost))
        stride = size * -(-m // (size * RECORDED))
        with np.errstate(over="ignore", invalid="ignore"):
            for epoch in range(1, epochs + 1):
                order = random.permutation(m) if random and size < m else slice(None)
                X, y, before = self.X[order], self.y[order], theta
                for i in range(0, m, size):
                    rows, share = slice(i, i + size), min(size, m - i) / m
                    theta = theta - np.dot(rate, self.model.gradient(theta, X[rows], y[rows], self.lam * share))
                    if not np.isfinite(theta).all():
                        return self.path(thetas, converged=False)
                    if (i + size) % stride == 0 or i + size >= m:
                        thetas.append(theta)
                previous, cost = cost, self.cost(theta)
                if not cost < ceiling:
                    return self.path(thetas, converged=False)
                if self.settled(theta - before, theta) and self.is_optimal(theta):
                    return self.path(thetas, converged=True)
                rate = rate * (0.8 if cost > previous else 1) if decay is None else alpha / (1 + decay * epoch)
            return self.path(thetas)

    def diverges(self, path: Path, noisy: bool) -> bool:
        """Batch descent should fall at every step. A noisy one should at least beat its start or θ = 0."""
        if len(path.thetas) == 1:
            return True  # the first step overflowed
        first, last = self.cost(path.thetas[0]), self.cost(path.thetas[-1])
        bar = max(first, self.cost(self.origin)) if noisy else min(first, self.cost(path.thetas[-2]))
        return not last <= bar + 1e-9 * abs(bar)

    def safe_rate(self, size: int) -> Array:
        """A matrix of rates: the step 1/λmax on the standardised features XD, carried back to θ."""
        X, share = self.X, min(1, size / len(self.X))
        D = np.linalg.lstsq(X, features.standardise(X))[0] if (X[:, 0] == 1).all() else np.eye(X.shape[1])
        Z = X @ D
        largest = np.linalg.eigvalsh(Z.T @ Z + self.lam * D.T @ D)[-1]
        return D @ D.T / (share * largest + (1 - share) * (Z**2).sum(axis=1).max())

    def path(self, thetas: list[Array], converged: bool | None = None) -> Path:
        converged = self.is_optimal(thetas[-1]) if converged is None else converged
        return Path(np.reshape(thetas, (-1, *self.origin.shape)), converged, self.cost)

    def cost(self, theta: Array) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            return self.model.cost(theta.reshape(self.origin.shape), self.X, self.y, self.lam)

    def objective(self, theta: Array) -> tuple[float, Array]:
        return self.cost(theta), self.model.gradient(theta.reshape(self.origin.shape), self.X, self.y, self.lam).ravel()

    def inverse_hessian(self, theta: Array) -> Array:
        """Directions in which the cost is flat are left out: softmax always has some."""
        values, directions = self._curvature(theta)
        return (directions / values) @ directions.T

    def settled(self, step: Array, theta: Array) -> bool:
        """Whether the step is negligible, measured by what it does to the scores Xθ."""
        moved, scores = np.abs(self.whiten @ step.ravel()).max(), np.abs(self.whiten @ theta.ravel()).max()
        return bool(moved <= self.tolerance * max(scores, self.floor))

    def is_optimal(self, theta: Array) -> bool:
        """Short steps prove nothing, as α may be tiny. Newton's step estimates the way that is left."""
        values, directions = self._curvature(theta)
        remaining = directions @ (self.objective(theta)[1] @ directions / values)
        return len(values) >= self.rank and self.settled(remaining, theta)

    def _curvature(self, theta: Array) -> tuple[Array, Array]:
        """The Hessian's eigenvalues and directions on orthonormal features, without the flat ones."""
        hessian = self.model.hessian(theta.reshape(self.origin.shape), self.X, self.y, self.lam)
        values, vectors = np.linalg.eigh(self.root.T @ hessian.reshape(theta.size, theta.size) @ self.root)
        curved = values > 1e-10 * max(values[-1], 1e-2)
        return values[curved], self.root @ vectors[:, curved]
