"""How nearly dependent the columns of X are, and the change of variables that makes them orthonormal."""

import numpy as np

from . import checks, precision
from .checks import Array
from .errors import DataError, RankError
from .precision import EPSILON

BLOCK = 2**18  # entries of X
NEEDS_QR = 1e10  # beyond this condition number, too little of XᵀX survives its own rounding


def blocks(X: Array) -> list[slice]:
    """Runs of rows that fit in the cache, so that two products with X read it from memory once."""
    size = max(1024, BLOCK // X.shape[1])
    return [slice(i, i + size) for i in range(0, len(X), size)]


def inverse_root(X: Array, penalties: Array, gram: Array | None = None) -> tuple[Array, float]:
    """S with SSᵀ = (XᵀX + diag(penalties))⁻¹, and the condition number of that matrix at a unit diagonal.

    `gram` is XᵀX, if it is at hand.
    """
    if not penalties.any():
        enough_rows(X)
    with np.errstate(over="ignore", invalid="ignore"):
        gram = (X.T @ X if gram is None else gram) + np.diag(penalties)
    length = np.sqrt(gram.diagonal())
    if not (length.min() > 1e-140 and length.max() < -checks.CAST_NAT):  # a missing value in X shows here, at no cost
        _check_range(X, length)
        length = np.where(length > 0, length, 1)
    values, vectors = np.linalg.eigh(gram / length / length[:, None])
    if values[0] * NEEDS_QR <= values[-1]:
        values, vectors = _spectrum_by_qr(X, penalties, length)
    root = vectors / np.sqrt(values) / length[:, None]
    if values[0] < precision.HALF**2 and not penalties.any():
        _check_rounded_columns(X, root, length)
    return root, values[-1] / values[0]


def enough_rows(X: Array) -> None:
    m, n = X.shape
    if m < n:
        raise RankError(
            f"X is rank-deficient: it has {n} columns but only {m} rows, so no single θ is best. "
            "Add samples, drop features, or pass lam > 0."
        )


def _spectrum_by_qr(X: Array, penalties: Array, length: Array) -> tuple[Array, Array]:
    """The eigenvalues (rising) and eigenvectors of the scaled XᵀX + diag(penalties), found without forming it."""
    stacked = np.vstack([X, np.diag(np.sqrt(penalties))]) / length
    _, singular, directions = np.linalg.svd(np.linalg.qr(stacked, mode="r"))
    if singular[-1] <= 4 * EPSILON * np.sqrt(len(stacked)) * singular[0]:
        raise _dependence(directions[-1], 1e-6, "rounding", "a larger lam" if penalties.any() else "lam > 0")
    return singular[::-1] ** 2, directions[::-1].T


def _check_rounded_columns(X: Array, root: Array, length: Array) -> None:
    """Refuse X if some Xu is no longer than the error that float32 or float16 has left in it."""
    eps = np.array([precision.epsilon(column) for column in X.T])
    if eps.max() == EPSILON:
        return
    spread = np.linalg.norm(X - X.mean(axis=0), axis=0)
    # A column that varies only in its last few bits is coarse, but that alone does not make it dependent.
    error = (eps > EPSILON) * np.minimum(eps * length + precision.CANCELLATION * spread, spread / 20)
    _, gains, directions = np.linalg.svd(error[:, None] * root)
    if gains[0] >= 1:
        kind = "float16" if eps.max() == precision.HALF else "float32"
        raise _dependence(length * (root @ directions[0]), np.sqrt(eps.max()), f"the rounding of {kind}", "lam > 0")


def _dependence(direction: Array, negligible: float, rounding: str, penalty: str) -> RankError:
    weight = np.abs(direction)
    involved = np.flatnonzero(weight > negligible * weight.max()).tolist()
    cause = f"columns {involved} are linearly dependent" if involved[1:] else f"column {involved[0]} is zero"
    return RankError(
        f"X is rank-deficient: {cause}, to within {rounding}, so no single θ is best. Drop a column, "
        f"centre a feature before taking its powers, or pass {penalty}."
    )


def _check_range(X: Array, length: Array) -> None:
    checks.finite("X", X)
    extreme = (length >= 1e140) | ((length <= 1e-140) & X.any(axis=0))
    if extreme.any():
        raise DataError(f"Column {extreme.argmax()} of X is too large or too small to be squared. Rescale it.")
