"""Kernels. A kernel is any function of two tables of points, A and B, that returns the table of k(aⁱ, bʲ)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import checks, names, precision
from .checks import Array
from .errors import DataError

Kernel = Callable[[Array, Array], Array]


class _Kernel:
    def __call__(self, A: ArrayLike, B: ArrayLike) -> Array:
        """A flat A or B is a single point, so two points give one number."""
        names.check(B, names.of(A), "B")
        A = checks.finite("A", A)
        A = checks.points(A, A.shape[-1] if A.ndim else 1, "A")
        B = checks.points(B, A.shape[-1], "B")
        return self.table(np.atleast_2d(A), np.atleast_2d(B)).reshape(A.shape[:-1] + B.shape[:-1])[()]

    def table(self, A: Array, B: Array) -> Array:
        """The same for two float matrices, unchecked."""
        raise NotImplementedError


def unchecked(kernel: Kernel) -> Kernel:
    """For a solver, which asks for thousands of tables on data that it has already checked."""
    return kernel.table if isinstance(kernel, _Kernel) else lambda A, B: checks.finite("kernel(A, B)", kernel(A, B))


@dataclass(frozen=True)
class linear(_Kernel):
    """k(x, l) = xᵀl"""

    def table(self, A: Array, B: Array) -> Array:
        return A @ B.T


@dataclass(frozen=True)
class polynomial(_Kernel):
    """k(x, l) = (xᵀl + c)ᵈ"""

    degree: int
    c: float = 1

    def __post_init__(self) -> None:
        checks.count("degree", self.degree)
        checks.nonnegative("c", self.c)

    def table(self, A: Array, B: Array) -> Array:
        base = A @ B.T + self.c
        power = base.copy()
        for _ in range(self.degree - 1):  # numpy's ** is many times slower on a negative base
            power *= base
        return power


@dataclass(frozen=True)
class gaussian(_Kernel):
    """k(x, l) = exp(−‖x − l‖²/2σ²)"""

    sigma: float = 1

    def __post_init__(self) -> None:
        checks.positive("sigma", self.sigma)

    def __call__(self, A: ArrayLike, B: ArrayLike) -> Array:
        """A large table is computed in a way that can round past 1, which is put right here."""
        similarity = np.minimum(super().__call__(A, B), 1)
        if A is B and similarity.ndim == 2:
            np.fill_diagonal(similarity, 1)
        return similarity

    def table(self, A: Array, B: Array) -> Array:
        if A.size * len(B) > 2**15:
            # −½‖a − b‖² = aᵀb − ½‖a‖² − ½‖b‖² is one matrix product. It cancels unless a and b are short.
            a, b = _lifted((A - B[0]) / self.sigma), _lifted((B - B[0]) / self.sigma)
            if min(a[-1].min(), b[-1].min()) > -1e4:
                b[[-2, -1]] = b[[-1, -2]]
                exponent = a.T @ b
                return np.exp(exponent, out=exponent)
        squares = np.zeros((len(A), len(B)))
        for j in range(A.shape[1]):
            squares += np.subtract.outer(A[:, j], B[:, j]) ** 2
        return np.exp(-squares / (2 * self.sigma**2))


def smallest_eigenvalue(M: ArrayLike) -> float:
    """Of the symmetric part of a Gram matrix, so that it is the least uᵀMu over unit vectors u."""
    M = _square(M)
    return float(np.linalg.eigvalsh((M + M.T) / 2)[0])


def is_mercer(M: ArrayLike) -> bool:
    """Whether a Gram matrix is symmetric and positive semidefinite, up to the rounding of its entries.

    False shows that the kernel is not valid. True speaks only for the points that M was built on.
    """
    M = _square(M)
    eps, largest = precision.epsilon(M), np.abs(M).max()
    rounding = max(1e-11, 2 * eps) * largest
    # Errors from cancellation have either sign, so they move an eigenvalue by √m times their size, not m times.
    cancellation = 2 * precision.CANCELLATION * largest if eps > precision.EPSILON else 0
    symmetric = np.abs(M - M.T).max() <= rounding + cancellation
    return bool(symmetric and smallest_eigenvalue(M) >= -len(M) * rounding - np.sqrt(len(M)) * cancellation)


def _square(M: ArrayLike) -> Array:
    M = checks.matrix(M, "M")
    if M.shape[0] != M.shape[1]:
        raise DataError(f"M has shape {M.shape}, but a Gram matrix is square. Pass kernel(X, X).")
    return M


def _lifted(points: Array) -> Array:
    """A column (x, 1, −½‖x‖²) for each point."""
    return np.vstack([points.T, np.ones(len(points)), -np.einsum("ij,ij->i", points, points) / 2])
