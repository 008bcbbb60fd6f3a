"""Two ways to lower ½βᵀMβ − sᵀβ that keep Σβ and the bounds on β. Neither ever raises it.

Pair steps are cheap and sort out which βᵢ belong at a bound, but crawl when M is ill-conditioned. A Newton step is
exact once that is known.
"""

from functools import cache

import numpy as np

from . import kernels
from .checks import Array, Indices
from .errors import DataError
from .precision import EPSILON


class Quadratic:
    """The state of the descent: β, and the residual s − Mβ."""

    def __init__(self, M: Array, beta: Array, residual: Array, low: Array, high: Array) -> None:
        self.M, self.beta, self.residual, self.low, self.high = M, beta, residual, low, high
        self.flat = 16 * EPSILON * len(M) * M.diagonal().max() or EPSILON  # curvature that rounding could hide

    def pair_steps(self, target: float, limit: int) -> bool:
        """Move weight to the βᵢ with the largest residual, from the βⱼ that gains most, until the gap is on target.

        This is Platt's SMO, with the pair chosen as by Fan, Chen and Lin.
        """
        M, residual, diagonal = self.M, self.residual, self.M.diagonal().copy()

        @cache
        def reach(i: int) -> Array:  # 1/√curvature of the move from each j
            return 1 / np.sqrt(np.maximum(diagonal - 2 * M[i] + diagonal[i], self.flat))

        cannot_rise, cannot_fall = np.where(self.beta < self.high, 0, np.inf), np.where(self.beta > self.low, 0, np.inf)
        beta, low, high = self.beta.tolist(), self.low.tolist(), self.high.tolist()  # faster, one entry at a time
        for _ in range(limit):
            i = int((residual - cannot_rise).argmax())
            excess = residual[i] - cannot_fall
            excess -= residual
            j = int((excess * reach(i)).argmax())
            if done := excess[j] <= target and excess.max() <= target:
                break
            rise, fall = high[i] - beta[i], beta[j] - low[j]
            step = min(excess.item(j) * reach(i).item(j) ** 2, rise, fall)
            beta[i] = high[i] if step == rise else beta[i] + step
            beta[j] = low[j] if step == fall else beta[j] - step
            cannot_rise[i] = np.inf if beta[i] >= high[i] else 0
            cannot_fall[j] = np.inf if beta[j] <= low[j] else 0
            cannot_fall[i] = cannot_rise[j] = 0
            residual -= step * (M[i] - M[j])
        self.beta = np.array(beta)
        return done

    def newton_step(self) -> None:
        """Go to the optimum over the βᵢ that are strictly between their bounds, pinning those that would cross one."""
        free = np.flatnonzero((self.low < self.beta) & (self.beta < self.high))
        if len(free) < 2:
            return
        M, residual = self.M[free][:, free], self.residual[free] - self.residual[free].mean()
        beta, low, high = self.beta[free], self.low[free], self.high[free]
        factor = _cholesky(M, self.flat)
        for pinning in (_pin_together, _pin_in_turn):
            new = pinning(_Face(factor, beta, residual), low, high)
            if new is not None and (change := new - beta) @ (residual - M @ change / 2) > 0:
                self.beta[free] = new
                self.residual -= change @ self.M[free]
                return


class _Face:
    """The optimum without bounds, with Σβ kept and some entries pinned.

    With M = LLᵀ and u = Lᵀ(change of β), the cost is ½‖u − L⁻¹r‖² and a constant. So each constraint only projects
    u, and one factorisation serves for all of them.
    """

    def __init__(self, factor: Array, beta: Array, residual: Array) -> None:
        self.factor, self.start = factor, beta
        self.pinned, self.values = np.zeros(len(beta), bool), beta.copy()
        self.u, self.normals = self._divide(residual), np.zeros((len(beta), 0))
        self._constrain(np.ones((len(beta), 1)), np.zeros(1))

    def pin(self, entries: Indices, values: Array) -> None:
        self.pinned[entries], self.values[entries] = True, values
        self._constrain(np.equal.outer(entries, np.arange(len(self.u))).T * 1.0, values - self.start[entries])

    def optimum(self) -> Array:
        beta = np.where(self.pinned, self.values, self.start + self._divide(self.u, transposed=True))
        return beta - ~self.pinned * ((beta - self.start).sum() / (~self.pinned).sum())  # undo rounding in the sum

    def _constrain(self, A: Array, b: Array) -> None:
        """Demand Aᵀ(change of β) = b as well."""
        E = self._divide(A)
        Q, R = np.linalg.qr(E - self.normals @ (self.normals.T @ E))
        self.u = self.u + Q @ np.linalg.solve(R.T, b - self.u @ E)
        self.normals = np.hstack([self.normals, Q])

    def _divide(self, B: Array, transposed: bool = False) -> Array:
        from scipy.linalg.lapack import dtrtrs

        return dtrtrs(self.factor, B, lower=True, trans=transposed)[0]


def _cholesky(M: Array, flat: float) -> Array:
    """M may be singular, so its diagonal is raised, in place, by as little as outweighs the kernel's rounding."""
    from scipy.linalg.lapack import dpotrf

    diagonal = M.diagonal().copy()
    for ridge in flat * 1e3 ** np.arange(6):
        np.fill_diagonal(M, diagonal)
        if ridge > 1e7 * flat and not kernels.is_mercer(M):  # only a float32 or float16 kernel can need so much
            break
        np.fill_diagonal(M, diagonal + ridge)
        factor, failed = dpotrf(M.T, lower=True, clean=False)
        if not failed:
            return factor
    raise DataError(
        "The kernel fails Mercer's condition: its Gram matrix on X is not positive semidefinite. Use a valid kernel."
    )


def _pin_together(face: _Face, low: Array, high: Array) -> Array | None:
    """Pin all the entries that cross a bound, at once. Quick, but it may end higher than it began."""
    while True:
        beta = face.optimum()
        outside = np.flatnonzero((beta < low) | (beta > high))
        if len(outside) == 0:
            return beta
        if len(outside) == (~face.pinned).sum():
            return None
        face.pin(outside, beta.clip(low, high)[outside])


def _pin_in_turn(face: _Face, low: Array, high: Array) -> Array:
    """Walk towards the optimum, pin the first entry to meet a bound, and go on from there. Always downhill."""
    beta = face.start
    while (~face.pinned).sum() > 1:
        goal = face.optimum()
        inside = goal.clip(low, high)
        crossing = np.flatnonzero(goal != inside)
        if len(crossing) == 0:
            return goal
        shares = (inside - beta)[crossing] / (goal - beta)[crossing]
        first = crossing[[shares.argmin()]]
        beta = (beta + shares.min() * (goal - beta)).clip(low, high)
        beta[first] = inside[first]
        face.pin(first, inside[first])
    return beta
