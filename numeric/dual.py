"""The SVM's dual problem, in βᵢ = sᵢαᵢ, where sᵢ = ±1 is the label and M the Gram matrix:

    minimise ½βᵀMβ − sᵀβ    subject to Σβᵢ = 0 and 0 ≤ sᵢβᵢ ≤ C.

The residual r = s − Mβ is minus the gradient. Moving weight from βⱼ to βᵢ keeps the sum, and pays if rᵢ > rⱼ. So β
is optimal when no βᵢ that can rise has a larger residual than a βⱼ that can fall; the excess is called the gap.
The intercept lies between those two groups of residuals.

Each round improves a working set of samples and holds the rest fixed, so M is never stored.
"""

import numpy as np
from numpy.typing import NDArray

from .checks import Array, Indices
from .errors import ConvergenceError
from .kernels import Kernel, unchecked
from .precision import EPSILON
from .quadratic import Quadratic

NEWCOMERS = 400  # samples at a bound that join the working set each round
MOST_FREE = 3000  # samples between their bounds that stay in it
BLOCK = 2**17  # entries of M computed at once
ROUNDS = 500  # and one more for every ten samples


def solve(
    X: Array, s: Array, C: float, kernel: Kernel, aim: float, tolerance: float, start: Array
) -> tuple[Array, float]:
    """β and the intercept, with a gap below `aim` if rounding allows that, and below `tolerance` in any case."""
    table, low, high = unchecked(kernel), np.minimum(s * C, 0), np.maximum(s * C, 0)
    beta, random, rounding = start.copy(), np.random.default_rng(0), 0.0
    residual = s - expand(kernel, X, X[beta != 0], beta[beta != 0])
    for _ in range(ROUNDS + len(s) // 10):
        rising, falling = np.where(beta < high, residual, -np.inf), np.where(beta > low, residual, np.inf)
        gap, free = rising.max() - falling.min(), (low < beta) & (beta < high)
        intercept = residual[free].mean() if free.any() else (rising.max() + falling.min()) / 2
        if not rounding <= tolerance:
            break
        if gap <= max(aim, rounding):
            return beta, float(intercept)
        chosen = _working_set(rising - intercept, intercept - falling, free, random)
        part = Quadratic(table(X[chosen], X[chosen]), beta[chosen], residual[chosen], low[chosen], high[chosen])
        if not part.pair_steps(target=max(aim / 2, gap / 8), limit=max(350, len(chosen) // 2)):
            part.newton_step()
        change = part.beta - beta[chosen]
        beta[chosen] = part.beta
        residual -= expand(kernel, X, X[chosen[change != 0]], change[change != 0])
        rounding = EPSILON * float(np.linalg.norm(part.beta * part.M.diagonal()))
    raise ConvergenceError(
        f"The SVM solver cannot reach a tolerance of {tolerance:g}: C times the kernel's values is too large for that. "
        "Scale the features with features.standardise, or use a smaller C."
    )


def expand(kernel: Kernel, X: Array, landmarks: Array, weights: Array) -> Array:
    """Σⱼ weightⱼ k(x, lʲ) for each row x of X, a block at a time."""
    table, total = unchecked(kernel), np.zeros(len(X))
    rows = max(512, BLOCK // max(1, len(landmarks)))
    for i in range(0, len(X), rows):
        for j in range(0, len(landmarks), 512):
            total[i : i + rows] += weights[j : j + 512] @ table(landmarks[j : j + 512], X[i : i + rows])
    return total


def _working_set(up: Array, down: Array, free: NDArray[np.bool], random: np.random.Generator) -> Indices:
    """The free samples, the worst pair, and a draw from the rest that favours those most eager to move.

    The most eager alone would not do: they sit together, and satisfying them upsets all the others.
    """
    eagerness = np.where(free, -np.inf, np.maximum(up, down))
    priority = np.where(eagerness > 0, random.random(len(free)) ** 5, 1) * eagerness
    newcomers = np.argpartition(-priority, min(NEWCOMERS, len(free) - 1))[:NEWCOMERS]
    kept = random.permutation(np.flatnonzero(free))[:MOST_FREE]
    return np.unique(np.concatenate([kept, newcomers, [up.argmax(), down.argmax()]]))
