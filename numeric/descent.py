"""Gradient descent and Newton's method for any model, with the path that they take.

A model is a module or an object with `cost`, `gradient` and `hessian`, each of (θ, X, y, lam): `linear`, `logistic`,
`signed`, `softmax`, a `glm.GLM`, or your own. Descending on −ℓ is the notes' ascent on ℓ.

θ starts at `start`: zero by default, or if it is "random", a seeded draw for the standardised features. Given a number
of `steps` or `epochs`, a method returns the path so far. Without one, it runs until it converges or raises an error.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import checks, names
from .checks import Array
from .errors import ConvergenceError, DataError, DivergenceError
from .newton import iterate
from .problem import Model, Problem

LADDER = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
EPOCH_LIMIT = 50_000
UPDATE_LIMIT = 500_000
RECORDED = 500  # updates in each epoch, at most
RETRIES = 100  # halvings of a rate that was not given
RESTARTS = {100 * 2**i for i in range(9)}  # epochs after which such a rate is fitted anew to the curvature
BLOW_UP = 1e12  # times the first cost
REMEDY = "If the classes are separable, pass lam > 0. Otherwise use features.standardise, or the model's own fit."

Start = ArrayLike | Literal["random"] | None


@dataclass(frozen=True, eq=False)
class Path:
    thetas: Array  # the start, then θ after each update
    converged: bool
    cost: Callable[[Array], float] = field(repr=False)
    slack: Callable[[Array, float], float] = field(repr=False)  # how far rounding can move the cost at a θ
    columns: names.Names = field(repr=False)

    @property
    def theta(self) -> Array:
        """The optimum. To read a θ that has not converged, ask for `thetas[-1]`."""
        if not self.converged:
            raise ConvergenceError(
                "This path ends short of the optimum. Allow more steps, or read its last point as path.thetas[-1]."
            )
        return names.attach(self.thetas[-1], self.columns)

    @cached_property
    def costs(self) -> Array:
        """The cost on all the data, at each θ."""
        return np.array([self.cost(theta) for theta in self.thetas])

    @property
    def falls(self) -> bool:
        """Whether no update raised the cost, beyond rounding."""
        rises = np.flatnonzero(~(np.diff(self.costs) <= 0))
        return all(self.costs[i + 1] <= self.costs[i] + self.slack(self.thetas[i], self.costs[i]) for i in rises)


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
    each epoch that raises the cost. With no α, it takes safe steps on standardised, uncorrelated features.
    """
    problem, random = Problem(model, X, y, lam, tolerance, checks.count("size", size)), np.random.default_rng(seed)
    decay = None if decay is None else checks.nonnegative("decay", decay)
    updates = -(-len(problem.y) // problem.size)
    limit = min(EPOCH_LIMIT, max(100, UPDATE_LIMIT // updates)) if epochs is None else checks.count("epochs", epochs)
    path = _descend(problem, _start(problem, start, random), alpha, limit, decay, random if shuffle else None)
    if not path.converged and _diverges(problem, path):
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
    problem = Problem(model, X, y, lam, tolerance)
    first = _start(problem, start, np.random.default_rng(seed)).ravel()
    walk = iterate(
        problem.objective, problem.inverse_hessian, first, lambda _, at, __: problem.settled(at), slack=problem.slack
    )
    try:
        thetas = [first, *islice(walk, None if steps is None else checks.count("steps", steps))]
    except ConvergenceError as error:
        raise ConvergenceError(f"{error} {REMEDY}") from None
    path = _path(problem, thetas)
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
    problem = Problem(model, X, y, lam, tolerance=1e-8)
    first, steps = _start(problem, start, np.random.default_rng(seed)), checks.count("steps", steps)
    return {a: _descend(problem, first, a, steps) for a in alphas}


def best_rate(paths: dict[float, Path]) -> float:
    """The largest rate on a ladder at which the cost falls at every step."""
    working = [alpha for alpha, path in paths.items() if path.falls]
    if not working:
        raise DivergenceError("The cost rises at every rate on the ladder. Try smaller rates, or scale the features.")
    return max(working)


def _start(problem: Problem, start: Start, random: np.random.Generator) -> Array:
    shape = problem.origin.shape
    if start is None:
        return problem.centre @ problem.origin
    if isinstance(start, str) and start == "random":
        scales = problem.lengths / np.sqrt(len(problem.y))  # on timestamps, a plain draw would saturate every score
        return (random.standard_normal(shape).T / np.where(scales > 0, scales, 1)).T
    theta = checks.finite("start", start)
    if theta.squeeze().shape != problem.origin.squeeze().shape:
        raise DataError(f"start has shape {theta.shape}, but θ has shape {shape}.")
    return problem.centre @ theta.reshape(shape)


def _descend(
    problem: Problem,
    theta: Array,
    alpha: float | None,
    epochs: int,
    decay: float | None = 0,
    random: np.random.Generator | None = None,
) -> Path:
    """Stops early if θ converges or the cost blows up."""
    rate = problem.safe_rate() if alpha is None else problem.plain_rate(checks.positive("alpha", alpha))
    thetas, cost, epoch, retries = [theta], problem.cost(theta), 0, RETRIES if alpha is None else 0
    first, sampled = cost, problem.size < len(problem.y)
    with np.errstate(over="ignore", invalid="ignore"):
        while epoch < epochs:
            visited = _epoch(problem, theta, rate / (1 + (decay or 0) * epoch), random if sampled else None)
            end = visited[-1]
            new_cost = problem.cost(end) if np.isfinite(end).all() else np.inf
            bar = first + abs(first) if sampled else cost
            if retries and not new_cost <= bar + problem.slack(theta, bar):
                rate, retries = rate / 2, retries - 1  # the model is more curved than least squares
                continue
            thetas += visited if np.isfinite(end).all() else visited[:-1]
            if not new_cost < BLOW_UP * (1 + abs(first)):
                return _path(problem, thetas, converged=False)
            if problem.is_slow(end - theta, end, new_cost) and problem.is_optimal(end):
                return _path(problem, thetas, converged=True)
            if decay is None and problem.rose(theta, end, cost, new_cost):
                rate = 0.8 * rate
            theta, cost, epoch = end, new_cost, epoch + 1
            if alpha is None and decay is None and epoch in RESTARTS:
                rate, retries = problem.safe_rate(at=theta), RETRIES
        return _path(problem, thetas)


def _epoch(problem: Problem, theta: Array, rate: Array, random: np.random.Generator | None) -> list[Array]:
    """The points to record from one pass over the data. A θ that overflows is the last."""
    m, size = len(problem.y), problem.size
    visited: list[Array] = []
    order, stride = random.permutation(m) if random else slice(None), size * -(-m // (size * RECORDED))
    X, y = problem.X[order], problem.y[order]
    for i in range(0, m, size):
        rows, share = slice(i, i + size), min(size, m - i) / m
        gradient = problem.model.gradient(theta, X[rows], y[rows], problem.lam * share)
        theta = theta - (rate @ gradient.ravel()).reshape(theta.shape)
        if not np.isfinite(theta).all():
            return [*visited, theta]
        if (i + size) % stride == 0 or i + size >= m:
            visited.append(theta)
    return visited


def _diverges(problem: Problem, path: Path) -> bool:
    """Batch descent should fall at every step. A sampled one should at least beat its start or θ = 0."""
    if len(path.thetas) == 1:
        return True  # the first step overflowed
    if problem.size < len(problem.y):
        rival = max(path.thetas[0], problem.origin, key=path.cost)
    else:
        rival = min(path.thetas[0], path.thetas[-2], key=path.cost)
    bar = path.cost(rival)
    return not path.cost(path.thetas[-1]) <= bar + 1e-9 * abs(bar) + path.slack(rival, bar)


def _path(problem: Problem, centred: list[Array], converged: bool | None = None) -> Path:
    with np.errstate(over="ignore", invalid="ignore"):
        thetas = problem.uncentre @ np.reshape(centred, (len(centred), len(problem.uncentre), -1))
    return Path(
        thetas.reshape(-1, *problem.origin.shape),
        problem.is_optimal(centred[-1]) if converged is None else converged,
        lambda theta: problem.cost(problem.centre @ theta),
        lambda theta, cost: problem.slack(np.abs(problem.centre) @ np.abs(theta), cost),
        problem.names,
    )
