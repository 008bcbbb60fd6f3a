"""The sigmoid, the softmax and their relatives, in forms that neither overflow nor cancel at any score."""

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Array
from .errors import DataError


def sigmoid(z: ArrayLike) -> Array:
    """g(z) = 1/(1 + e⁻ᶻ), taken as eᶻ/(1 + eᶻ) where z < 0."""
    z = checks.floats("z", z)
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


def sigmoid_derivative(z: ArrayLike) -> Array:
    """g′(z) = g(z)(1 − g(z)), with 1 − g(z) taken as g(−z)."""
    z = checks.floats("z", z)
    return sigmoid(z) * sigmoid(-z)


def softplus(z: ArrayLike) -> Array:
    """log(1 + eᶻ) = −log(1 − g(z))"""
    return np.logaddexp(0, checks.floats("z", z))


def logit(p: ArrayLike) -> Array:
    """log(p/(1 − p)), the inverse of g."""
    p = probability("p", p)
    with np.errstate(divide="ignore"):
        # Near p = ½ the quotient is near 1, and its log would keep few digits.
        return np.where(np.abs(p - 0.5) < 0.25, 2 * np.arctanh(2 * p - 1), np.log(p / (1 - p)))[()]


def log_softmax(eta: ArrayLike) -> Array:
    """log φᵢ = ηᵢ − log Σ exp η_d, along the last axis."""
    eta = checks.floats("eta", eta)
    shifted = eta - eta.max(axis=-1, keepdims=True)
    others = np.arange(eta.shape[-1]) != eta.argmax(axis=-1, keepdims=True)
    return shifted - np.log1p(np.exp(shifted).sum(axis=-1, keepdims=True, where=others))


def softmax(eta: ArrayLike) -> Array:
    """φᵢ = exp ηᵢ/Σ exp η_d, along the last axis."""
    eta = checks.floats("eta", eta)
    u = np.exp(eta - eta.max(axis=-1, keepdims=True))
    return u / u.sum(axis=-1, keepdims=True)


def softmax_jacobian(eta: ArrayLike) -> Array:
    """∂φₛ/∂ηⱼ: φⱼ(1 − φⱼ) where s = j and −φₛφⱼ elsewhere. 1 − φⱼ is taken as the sum of the other φ."""
    phi = softmax(eta)
    same = np.eye(phi.shape[-1])
    return phi[..., None] * np.where(same, (phi @ (1 - same))[..., None], -phi[..., None, :])


def probability(name: str, p: ArrayLike) -> Array:
    p = checks.finite(name, p)
    outside = p[(p < 0) | (p > 1)]
    if outside.size:
        raise DataError(f"{name} is a probability and must lie between 0 and 1, but holds {outside[0]:g}.")
    return p
