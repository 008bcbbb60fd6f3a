"""The SVM's dual problem, in βᵢ = sᵢαᵢ, where sᵢ = ±1 is the label and M the Gram matrix:

    minimise ½βᵀMβ − sᵀβ    subject to Σβᵢ = 0 and 0 ≤ sᵢβᵢ ≤ C.

The residual r = s − Mβ is minus the gradient. Moving weight from βⱼ to βᵢ keeps the sum, and pays if rᵢ > rⱼ. So β
is optimal when no βᵢ that can rise has a larger residual than a βⱼ that can fall; the excess is called the gap.
The intercept lies between those two groups of residuals.

Each round improves only the samples that are furthest from this condition, so M is never stored. Pair steps (Platt's
SMO, with the pair chosen as by Fan, Chen and Lin) do most of the work. Where they crawl, Newton steps take over.
"""

import numpy as np

from .checks import Array, Indices
from .conditioning import EPSILON
from .errors import ConvergenceError
from .kernels import Kernel

WORKING_SET = 256
LARGEST_WORKING_SET = 2048
BLOCK = 2**17  # entries of M held at once


def solve(X: Array, s: Array, C: float, kernel: Kernel, tolerance: float, start: Array) -> tuple[Array, float]:
    """β and the intercept, with a gap below the tolerance."""
    low, high = np.minimum(s * C, 0), np.maximum(s * C, 0)
    beta = start.copy()
    residual = s - expand(kernel, X, X[beta != 0], beta[beta != 0])
    size, crawling = WORKING_SET, False
    for _ in range(1000 + len(s) // 4):
        rising, falling = np.where(beta < high, residual, -np.inf), np.where(beta > low, residual, np.inf)
        gap = rising.max() - falling.min()
        free = (low < beta) & (beta < high)
        if gap <= tolerance:
            return beta, float(residual[free].mean() if free.any() else (rising.max() + falling.min()) / 2)
        if crawling:
            size = int(np.clip(free.sum() + WORKING_SET // 2, WORKING_SET, LARGEST_WORKING_SET))
        chosen = _working_set(rising, falling, free, size, crawling)
        part = _Subproblem(kernel(X[chosen], X[chosen]), beta[chosen], residual[chosen], low[chosen], high[chosen])
        target = max(tolerance / 2, gap / 10)
        if not part.pair_steps(target, 2 * len(chosen)):
            crawling = True
        if crawling:
            part.newton_steps()
        change = part.beta - beta[chosen]
        beta[chosen] = part.beta
        residual -= expand(kernel, X, X[chosen[change != 0]], change[change != 0])
    raise ConvergenceError(
        f"The SVM solver stopped with a gap of {gap:.2g}, above the tolerance of {tolerance:g}. "
        "Scale the features with features.standardise, or use a smaller C."
    )


def expand(kernel: Kernel, X: Array, landmarks: Array, weights: Array) -> Array:
    """Σⱼ weightⱼ k(x, lʲ) for each row x of X, a block at a time."""
    total = np.zeros(len(X))
    rows = max(512, BLOCK // max(1, len(landmarks)))
    for i in range(0, len(X), rows):
        for j in range(0, len(landmarks), 512):
            total[i : i + rows] += weights[j : j + 512] @ kernel(landmarks[j : j + 512], X[i : i + rows])
    return total


def _working_set(rising: Array, falling: Array, free: Array, size: int, all_free: bool) -> Indices:
    """The samples most eager to rise and to fall."""
    if len(free) <= size:
        return np.arange(len(free))
    kept = np.flatnonzero(free) if all_free and free.sum() < size - 2 else np.arange(0)
    half = (size - len(kept)) // 2
    return np.unique(
        np.concatenate([kept, np.argpartition(-rising, half)[:half], np.argpartition(falling, half)[:half]])
    )


class _Subproblem:
    """The dual over a few samples, with the rest of β held fixed. No step raises the objective."""

    def __init__(self, M: Array, beta: Array, residual: Array, low: Array, high: Array) -> None:
        self.M, self.beta, self.residual, self.low, self.high = M, beta, residual, low, high
        self.floor = 16 * EPSILON * len(M) * M.diagonal().max() or EPSILON  # curvature that rounding could hide

    def pair_steps(self, target: float, limit: int) -> bool:
        """Move weight between the two samples that gain most by it. True once the gap is below the target."""
        M, residual, diagonal = self.M, self.residual, self.M.diagonal()
        reach = 1 / np.sqrt(np.maximum(diagonal[:, None] + diagonal - 2 * M, self.floor))
        cannot_rise = np.where(self.beta < self.high, 0, np.inf)
        cannot_fall = np.where(self.beta > self.low, 0, np.inf)
        beta, low, high = self.beta.tolist(), self.low.tolist(), self.high.tolist()  # faster, one entry at a time
        done = False
        for _ in range(limit):
            i = (residual - cannot_rise).argmax()
            excess = residual[i] - cannot_fall
            excess -= residual
            j = (excess * reach[i]).argmax()
            if done := excess[j] <= target and excess.max() <= target:
                break
            rise, fall = high[i] - beta[i], beta[j] - low[j]
            step = min(excess.item(j) * reach.item(i, j) ** 2, rise, fall)
            beta[i] = high[i] if step == rise else beta[i] + step
            beta[j] = low[j] if step == fall else beta[j] - step
            cannot_rise[i] = np.inf if step == rise else 0
            cannot_fall[j] = np.inf if step == fall else 0
            cannot_fall[i] = cannot_rise[j] = 0
            residual -= step * (M[i] - M[j])
        self.beta = np.array(beta)
        return done

    def newton_steps(self) -> None:
        """Head for the optimum over the βᵢ that are strictly inside their bounds; fix each that meets a bound."""
        while len(free := np.flatnonzero((self.low < self.beta) & (self.beta < self.high))) > 1:
            M, r = self.M[np.ix_(free, free)], self.residual[free] - self.residual[free].mean()
            u, v = np.linalg.solve(M + self.floor * np.eye(len(M)), np.column_stack([r, np.ones(len(M))])).T
            direction = u - v * (u.sum() / v.sum())
            direction -= direction.mean()
            if not r @ direction > 0:
                return
            bound = np.where(direction > 0, self.high[free], self.low[free])
            with np.errstate(divide="ignore"):
                room = np.abs((bound - self.beta[free]) / direction)
            step = min(1, room.min())
            self.beta[free] = np.where(room <= step, bound, self.beta[free] + step * direction)
            self.residual -= step * direction @ self.M[free]
            if step == 1:
                return
