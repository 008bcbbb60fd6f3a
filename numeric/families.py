"""Exponential families, p(y; η) = b(y) exp(ηᵀT(y) − a(η)), and the usual forms of their densities."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import checks, special
from .checks import Array

Function = Callable[[Array], Array]


@dataclass(frozen=True)
class Family:
    """A family with a scalar η and T(y) = y. Each function acts entry by entry."""

    a: Function  # the log-partition function
    mean: Function  # a′(η) = E[y]
    variance: Function  # a″(η)
    natural: Function  # η from the mean: the link
    log_b: Function
    check: Callable[[Array], object] = lambda y: None  # raises if y is outside the support
    stable_log_density: Callable[[Array, Array], Array] | None = None  # of y and η, if the usual terms would cancel

    def T(self, y: ArrayLike) -> Array:
        return checks.finite("y", y)

    def b(self, y: ArrayLike) -> Array:
        return np.exp(self.log_b(self.T(y)))

    def density(self, y: ArrayLike, eta: ArrayLike) -> Array:
        """b(y) exp(ηy − a(η))"""
        y, eta = self.T(y), checks.finite("eta", eta)
        self.check(y.ravel())
        return np.exp(self.log_density(y, eta))

    def log_density(self, y: Array, eta: Array) -> Array:
        """log b(y) + ηy − a(η), unchecked"""
        return self.stable_log_density(y, eta) if self.stable_log_density else self.log_b(y) + eta * y - self.a(eta)


bernoulli = Family(
    a=special.softplus,
    mean=special.sigmoid,
    variance=special.sigmoid_derivative,
    natural=special.logit,
    log_b=lambda y: np.zeros(np.shape(y)),
    check=checks.binary,
)

gaussian = Family(  # of variance 1
    a=lambda eta: np.square(eta) / 2,
    mean=lambda eta: checks.floats("eta", eta),
    variance=lambda eta: np.ones(np.shape(eta)),
    natural=lambda mu: checks.floats("mu", mu),
    log_b=lambda y: -np.square(y) / 2 - np.log(2 * np.pi) / 2,
    stable_log_density=lambda y, eta: -np.square(y - eta) / 2 - np.log(2 * np.pi) / 2,
)


class Multinomial:
    """One draw from the classes 0…k−1. η has k − 1 entries; the last class has η = 0 and T = 0."""

    def T(self, y: ArrayLike, k: int) -> Array:
        """T(y)ᵢ = 𝟙(y = i), for i < k − 1"""
        return np.eye(k, k - 1)[checks.classes(checks.finite("y", y), k)]

    def b(self, y: ArrayLike) -> Array:
        return np.ones(np.shape(y))

    def a(self, eta: ArrayLike) -> Array:
        """−log φ of the last class, which is log(1 + Σ exp ηᵢ)"""
        return -special.log_softmax(_with_last_class(eta))[..., -1]

    def mean(self, eta: ArrayLike) -> Array:
        """∇a = E[T(y)]: φ without its last entry"""
        return special.softmax(_with_last_class(eta))[..., :-1]

    def variance(self, eta: ArrayLike) -> Array:
        """∇²a = diag(φ) − φφᵀ, without the last class"""
        return special.softmax_jacobian(_with_last_class(eta))[..., :-1, :-1]

    def natural(self, phi: ArrayLike) -> Array:
        """ηᵢ = log(φᵢ/φ of the last class), from all k probabilities"""
        phi = special.probability("phi", phi)
        return np.log(phi[..., :-1] / phi[..., -1:])

    def density(self, y: ArrayLike, eta: ArrayLike) -> Array:
        """exp(ηᵀT(y) − a(η))"""
        eta = np.atleast_1d(checks.finite("eta", eta))
        return np.exp(np.sum(eta * self.T(y, eta.shape[-1] + 1), axis=-1) - self.a(eta))


multinomial = Multinomial()


def bernoulli_density(y: ArrayLike, phi: ArrayLike) -> Array:
    """φʸ(1 − φ)¹⁻ʸ"""
    y, phi = checks.finite("y", y), special.probability("phi", phi)
    checks.binary(y.ravel())
    return phi**y * (1 - phi) ** (1 - y)


def gaussian_density(y: ArrayLike, mu: ArrayLike, sigma: float = 1) -> Array:
    """exp(−(y − μ)²/2σ²)/(√(2π)σ)"""
    y, mu, sigma = checks.finite("y", y), checks.finite("mu", mu), checks.positive("sigma", sigma)
    return np.exp(-((y - mu) ** 2) / (2 * sigma**2)) / (np.sqrt(2 * np.pi) * sigma)


def multinomial_density(y: ArrayLike, phi: ArrayLike) -> Array:
    """Πᵢφᵢ^𝟙(y = i) = φ_y"""
    phi = special.probability("phi", checks.vector("phi", phi))
    return phi[checks.classes(checks.finite("y", y), len(phi))]


def _with_last_class(eta: ArrayLike) -> Array:
    eta = np.atleast_1d(checks.floats("eta", eta))
    return np.concatenate([eta, np.zeros((*eta.shape[:-1], 1))], axis=-1)
