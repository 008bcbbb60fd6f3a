"""The generalised linear model of an exponential family: η = θᵀx and h(x) = E[y | x] = a′(η)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import checks, likelihood, linear, names
from .checks import Array
from .errors import DataError
from .families import Family
from .likelihood import penalised


@dataclass(frozen=True)
class GLM:
    """It has the functions of a model's module. X starts with a column of ones, and lam spares θ₀."""

    family: Family

    def __post_init__(self) -> None:
        if not isinstance(self.family, Family):
            raise DataError("A GLM needs a families.Family, whose η is a scalar. For the multinomial, use softmax.")

    def predict(self, theta: ArrayLike, X: ArrayLike) -> Array:
        """h(x) = a′(θᵀx)"""
        return self.family.mean(linear.predict(theta, X))

    def cost(self, theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> float:
        """Σᵢ[a(ηᵢ) − ηᵢyⁱ − log b(yⁱ)] + ½λΣ_{j≥1}θⱼ², where η = Xθ"""
        theta, X, y = checks.problem(theta, X, y)
        self.family.check(y)
        return float(-np.sum(self.family.log_density(y, X @ theta)) + lam * theta[1:] @ theta[1:] / 2)

    def gradient(self, theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
        """Xᵀ(a′(Xθ) − y) + λθ, without λθ₀"""
        theta, X, y = checks.problem(theta, X, y)
        self.family.check(y)
        return X.T @ (self.family.mean(X @ theta) - y) + lam * penalised(theta)

    def hessian(self, theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
        """Xᵀdiag(a″(Xθ))X + λ diag(0, 1, …, 1)"""
        theta, X, y = checks.problem(theta, X, y)
        return (X.T * self.family.variance(X @ theta)) @ X + lam * np.diag(penalised(np.ones_like(theta)))

    def fit(self, X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
        """The θ that minimises the cost."""
        columns, X = names.of(X), checks.matrix(X)
        y = checks.vector("y", y, len(X))
        self.family.check(y)
        with np.errstate(all="ignore"):
            if not np.isfinite(self.family.a(np.zeros(1))).all():
                raise DataError("The fit starts at η = 0, where a(η) is not finite. Use descent.newton with a start.")
        loss = likelihood.Loss(self._value_and_gradient, self._hessian, coupling=np.eye(1), classifies=False)
        return names.attach(likelihood.maximise(loss, X, y, checks.nonnegative("lam", lam))[0], columns)

    def _value_and_gradient(self, Theta: Array, X: Array, y: Array) -> tuple[float, Array]:
        eta = X @ Theta[0]
        return np.sum(self.family.a(eta) - eta * y), (self.family.mean(eta) - y) @ X

    def _hessian(self, Theta: Array, X: Array) -> Array:
        return self.hessian(Theta[0], X, np.zeros(len(X)))
