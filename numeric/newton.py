"""Newton's method, θ := θ − (∇²J)⁻¹∇J, for any smooth convex cost."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from .checks import Array
from .errors import ConvergenceError

Objective = Callable[[Array], tuple[float, Array]]  # θ ↦ J, ∇J

STEP_LIMIT = 200


def iterate(
    objective: Objective,
    inverse_hessian: Callable[[Array], Array],
    theta: Array,
    settled: Callable[[Array, Array, Array], bool],
    inverse: Array | None = None,
    reuse: float = 0,
    slack: Callable[[Array, float], float] = lambda theta, cost: 0,
) -> Iterator[Array]:
    """Yield each new θ, until `settled(step, θ, ∇J)`. A step that would raise the cost is shortened.

    A Hessian costs far more than a gradient. So while each step is below `reuse` times the one before, the inverse
    in hand (to begin with, `inverse`) is corrected and used again. At reuse = 0 this is plain Newton.
    `slack(θ, J)` is how far rounding can move J, if that may be more than a few of its last digits.
    """
    cost, gradient = objective(theta)
    if not math.isfinite(cost + gradient.sum()):
        raise ConvergenceError("The cost or its gradient is not finite at the start.")
    step = None if inverse is None else -inverse @ gradient
    for _ in range(STEP_LIMIT):
        if step is None or inverse is None:
            inverse = inverse_hessian(theta)
            step = -inverse @ gradient
        if settled(step, theta, gradient):
            yield theta + step
            return
        taken, cost, new_gradient = _search(objective, theta, step, cost, gradient, slack(theta, cost))
        theta, step = theta + taken, None
        yield theta
        change = new_gradient - gradient
        if reuse and taken @ change > 0:
            inverse = bfgs_update(inverse, taken, change)
            proposal = -inverse @ new_gradient
            if 0 <= -proposal @ new_gradient < reuse**2 * (-taken @ gradient):
                step = proposal
        gradient = new_gradient
    raise ConvergenceError(f"Newton's method did not converge in {STEP_LIMIT} steps.")


def _search(
    objective: Objective, theta: Array, step: Array, cost: float, gradient: Array, slack: float
) -> tuple[Array, float, Array]:
    """Halve the step until it lowers the cost. Returns it, with the cost and the gradient where it ends."""
    for _ in range(80):
        with np.errstate(over="ignore", invalid="ignore"):
            new_cost, new_gradient = objective(theta + step)
        slope = step @ gradient
        # Near the optimum the fall is lost in the rounding of the cost, but the slopes still show it.
        if new_cost <= cost + 1e-4 * slope or (
            new_cost <= cost + 1e-8 * abs(cost) + slack and step @ new_gradient <= -slope / 2
        ):
            return step, new_cost, new_gradient
        step = step / 2
    raise ConvergenceError("Newton's method found no step that lowers the cost.")


def bfgs_update(inverse: Array, step: Array, change: Array) -> Array:
    """The BFGS update: the nearest inverse Hessian that maps this change of gradient to this step."""
    curvature, mapped = step @ change, inverse @ change
    half = np.outer(step / curvature, (1 + change @ mapped / curvature) / 2 * step - mapped)
    return inverse + half + half.T
