"""Solve the normal equation (XᵀX + P)θ = Xᵀy, P diagonal, without losing the digits that forming XᵀX would lose.

The work follows the condition number of XᵀX + P, taken with a unit diagonal so that units do not matter. When it
is small, the equation is solved as it stands. Otherwise θ is refined: J is quadratic, so θ − (∇²J)⁻¹∇J is the
optimum, and a rough Hessian serves as long as ∇J is accurate.
(Björck, "Numerical Methods for Least Squares Problems": the corrected semi-normal equations.)
"""

from collections.abc import Callable
from contextlib import nullcontext

import numpy as np

from . import checks, conditioning, threads
from .checks import Array
from .errors import DataError
from .precision import EPSILON

NEEDS_REFINING = 1e3
NEEDS_EXTRA_DIGITS = 1e6
SMALL_DATA_CAUTION = 1e3  # where refining costs microseconds, it is done this much sooner
NARROW, WIDE = 64, 500  # columns


def solve(X: Array, y: Array, lam: float = 0, spared: int = 0) -> Array:
    """P is λI, but for its first `spared` entries, which are 0."""
    m, n = X.shape
    if lam == 0:
        conditioning.enough_rows(X)
    elif n > max(WIDE, 2 * m):
        # The penalised part of θ lies in the span of the m rows, so no n×n matrix is needed.
        Q, R = np.linalg.qr(checks.finite("X", X)[:, spared:].T)
        theta = solve(np.column_stack([X[:, :spared], R.T]), y, lam, spared)
        return np.append(theta[:spared], Q @ theta[spared:])
    penalties = np.where(np.arange(n) < spared, 0.0, lam)
    blocks = conditioning.blocks(X)
    with (
        np.errstate(over="ignore", invalid="ignore"),
        threads.single() if blocks[1:] and n <= NARROW else nullcontext(),
    ):
        gram, moments = np.zeros((n, n)), np.zeros(n)
        for rows in blocks:
            gram += X[rows].T @ X[rows]
            moments += y[rows] @ X[rows]
        root, condition = conditioning.inverse_root(X, penalties, gram)
        condition *= SMALL_DATA_CAUTION if len(blocks) == 1 else 1
        theta = root @ (root.T @ moments)
        if condition > NEEDS_EXTRA_DIGITS:
            theta = _refine(theta, root, condition, _accurate_gradient(X, y, penalties))
        elif condition > NEEDS_REFINING:
            gradient = sum(((X[rows] @ theta - y[rows]) @ X[rows] for rows in blocks), penalties * theta)
            theta -= root @ (root.T @ gradient)
    if not np.isfinite(theta).all():
        raise DataError("The fit overflows floating point. Rescale X and y to more moderate units.")
    return theta


def _refine(theta: Array, root: Array, condition: float, gradient: Callable[[Array], Array]) -> Array:
    """Take Newton steps while they shrink and matter. root·rootᵀ is the rough inverse of the Hessian."""
    previous, shrinkage = np.inf, min(0.25, condition * EPSILON)
    while True:
        whitened = root.T @ gradient(theta)
        step, size = root @ whitened, np.abs(whitened).max()
        theta = theta - step
        if not size < previous / 2 or (shrinkage * np.abs(step) <= EPSILON * np.abs(theta)).all():
            return theta
        previous = size


def _accurate_gradient(X: Array, y: Array, penalties: Array) -> Callable[[Array], Array]:
    """θ ↦ Xᵀ(Xθ − y) + Pθ, with about six more digits than floats carry.

    Each factor is split into a short head and the rest. The heads multiply and add up with no rounding at all,
    and the other products are too small for their rounding to matter.
    """
    bits = (52 - max(X.shape).bit_length()) // 2
    unit = _power_of_two(np.maximum(X.max(axis=0), -X.min(axis=0)))
    head, tail = _split(X / unit, bits)

    def gradient(theta: Array) -> Array:
        scaled = theta * unit
        high, low = _split(scaled, bits)
        residual = (head @ high - y) + (head @ low + tail @ scaled)
        high, low = _split(residual, bits)
        return (unit * (high @ head) + penalties * theta) + unit * (low @ head + residual @ tail)

    return gradient


def _split(a: Array, bits: int) -> tuple[Array, Array]:
    """a = head + tail exactly, where the heads are multiples of one power of two and have `bits` bits."""
    shift = 1.5 * _power_of_two(max(a.max(), -a.min())) * 2.0 ** (52 - bits)
    head = a + shift
    head -= shift
    return head, a - head


def _power_of_two(bound: Array) -> Array:
    return np.ldexp(1.0, np.frexp(bound)[1])
