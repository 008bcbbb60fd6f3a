r"""Gradient descent and local weights.

The normal equation is a luxury of least squares: most models have no such formula. Gradient descent needs only the
slope of the cost, so it works for all of them. We study it on least squares, where we know the answer and can say
exactly how long a step may be. Then we let a linear model follow a curve, by fitting it afresh near each query.
This is lines 61 to 93 of the notes, with their advice on learning rates from line 388.
"""

import numpy as np
import sympy

from chalkproof import *
from derivations.ch01_least_squares import J, h, xs, ys
from derivations.notation import X, Y, i, j, l, m, n, theta, x, y
from numeric import descent, features, linear, local

half = Rational(1, 2)
alpha, tau = symbols("alpha tau", positive=True)
u = vector("u", n + 1, first=0)

prose(r"""
## The update

Start anywhere, and repeat $\theta_j := \theta_j - \alpha\, \partial J / \partial \theta_j$, for all $j$ at once. The
*learning rate* $\alpha$ sets the length of the step. To use the rule we need the derivative, and it is easiest to
find for a single sample $(x, y)$.
""")


@derivation(covers="R24")
def one_sample(d):
    """The derivative for one sample. It is the error, times the feature that the parameter multiplies."""
    error = h(theta, x) - y
    d.assume(between(j, 0, n))
    d.start(diff(half * error**2, theta[j]))
    d.equals(2 * half * error * diff(error, theta[j]), "the chain rule")
    d.equals(error * diff(Sum(theta[l] * x[l], (l, 0, n)) - y, theta[j]), "write out $h$")
    d.equals(error * x[j], r"only one term holds $\theta_j$")


@derivation(covers="R25")
def batch_update(d):
    r"""The batch update. Add up the samples. Each pulls $\theta$ along its own features, as hard as it is wrong."""
    d.assume(between(j, 0, n))
    d.start(theta[j] - alpha * diff(J(theta), theta[j]))
    d.equals(
        theta[j] - alpha * Sum((h(theta, xs(i)) - ys(i)) * xs(i)[j], (i, 1, m)),
        "one term for each sample",
        by=one_sample.at({x: xs(i), y: ys(i)}).for_all((i, 1, m)),
    )
    d.equals(theta[j] + alpha * Sum((ys(i) - h(theta, xs(i))) * xs(i)[j], (i, 1, m)), "reverse the error")


@erratum("gap", covers="E5")
def one_for_all(d):
    """One sample stands for all. Line 67 equates the derivative of $J$ with one sample's term, which needs $m = 1$."""
    claim = Eq(diff(J(theta), theta[j]), (h(theta, xs(1)) - ys(1)) * xs(1)[j])
    d.assume(between(j, 0, n))
    d.written(claim, witness={m: 2, n: 1, j: 1, X: [[1, 1], [1, 1]], Y: [0, 0], theta: [0, 1]})
    d.assume(Eq(m, 1))
    d.corrected(claim)


@erratum("slip", covers="E6")
def lost_index(d):
    """The update loses its sample index. On lines 75 and 77, the feature must come from the error's own sample."""
    d.assume(between(j, 0, n))
    d.written(Eq(-diff(J(theta), theta[j]), Sum((ys(i) - h(theta, xs(i))) * x[j], (i, 1, m))))
    d.corrected(Eq(-diff(J(theta), theta[j]), Sum((ys(i) - h(theta, xs(i))) * xs(i)[j], (i, 1, m))))


prose(r"""
Each batch update reads all the data. *Stochastic* descent updates after every sample, with that sample's term alone,
and *mini-batch* descent after every few. Their steps are cheap but noisy, so $\alpha$ has to shrink for them to settle.
""")


def line_data(rng):
    inputs = features.standardise(rng.normal(size=40)) + 0.5
    return features.with_intercept(inputs), 1 + 2 * inputs + rng.normal(0, 0.7, 40)


@experiment(covers="R22")
def batch_descent(rng):
    r"""Descent finds the closed form.

    From a random start, with 40 samples and $\alpha = 0.01$, it converges in {{steps}} steps. It ends {{distance}} from
    the solution of the normal equation.
    """
    design, targets = line_data(rng)
    path = descent.batch(linear, design, targets, 0.01, start=rng.normal(size=2))
    distance = np.linalg.norm(path.theta - linear.fit(design, targets))
    assert path.falls and distance < 1e-6
    return {"steps": len(path.thetas) - 1, "distance": distance}


@experiment(covers="R26")
def stochastic_descent(rng):
    r"""Stochastic descent needs a falling rate.

    After 40 passes at a fixed $\alpha = 0.05$, the updates still wander {{fixed rate}} from the optimum, on average.
    With $\alpha / (1 + t/2)$ in pass $t$, that falls to {{falling rate}}.
    """
    design, targets = line_data(rng)
    paths = (descent.stochastic(linear, design, targets, 0.05, epochs=40, decay=decay) for decay in (0, 0.5))
    fixed, falling = (np.linalg.norm(path.thetas[-40:] - linear.fit(design, targets), axis=1).mean() for path in paths)
    assert falling < min(0.03, fixed / 3)
    return {"fixed rate": fixed, "falling rate": falling}


@experiment(covers="R27")
def minibatch_descent(rng):
    """Mini-batches lie between the two.

    Batches of 1 reproduce the stochastic rule, and a batch of all 40 reproduces the batch rule. Batches of 8, at a
    falling rate, end {{distance}} from the optimum.
    """
    design, targets = line_data(rng)
    by_sample = np.zeros(2)
    for sample, target in zip(design, targets, strict=True):
        by_sample = by_sample + 0.01 * (target - by_sample @ sample) * sample
    for size, expected in ((1, by_sample), (40, 0.01 * targets @ design)):
        path = descent.minibatch(linear, design, targets, 0.01, size=size, epochs=1, shuffle=False)
        assert np.allclose(path.thetas[-1], expected)
    path = descent.minibatch(linear, design, targets, 0.05, size=8, epochs=60, decay=0.5)
    distance = np.linalg.norm(path.thetas[-1] - linear.fit(design, targets))
    assert distance < 0.03
    return {"distance": distance}


@figure(covers="F19", alt="Three paths across elliptical contours to one point: smooth, jagged and in between")
def three_paths(ax):
    """Three ways down the same bowl. The fewer samples in a step, the more it wanders over the contours of $J$."""
    design, targets = line_data(np.random.default_rng(1))
    across, up = np.linspace(-2.3, 2.7, 45), np.linspace(-0.9, 3.2, 45)
    costs = [[linear.cost([a, b], design, targets) for a in across] for b in up]
    ax.contour(across, up, np.sqrt(costs), levels=12, colors="0.6", linewidths=0.5)
    for size, rate, style, label in (
        (1, 0.1, "C1-", "stochastic"),
        (8, 0.03, "C2s-", "mini-batch of 8"),
        (40, 0.005, "C0o-", "batch"),
    ):
        epochs = {1: 3, 8: 6, 40: 30}[size]
        path = descent.minibatch(linear, design, targets, rate, size=size, epochs=epochs, decay=0, start=[-2, -0.5])
        ax.plot(*path.thetas.T, style, markersize=3, linewidth=1, label=label)
    ax.plot(*linear.fit(design, targets), "k*", markersize=11, label="normal equation")
    ax.set(xlabel=r"$\theta_0$", ylabel=r"$\theta_1$")
    ax.legend(loc="lower right")


cite(
    "Stochastic descent can learn from a stream, since it needs one sample at a time. Its noise can also shake it out "
    "of a poor local minimum, though the costs in this book are convex and have none.",
    title="Where stochastic descent helps",
    covers="R75",
)

prose(r"""
## How long a step?

The gradient only says which way is down *here*. A long step crosses the valley and climbs the far side, and the
sharper the curvature, the sooner that happens.
""")

G = define("G", grad(J(theta), theta), title="The gradient, for short")
top = symbols("Lambda", positive=True)
curvature_bound = assumption(
    Q.positive_semidefinite(top * Identity(n + 1) - X.T * X),
    title="A bound on the curvature",
    prose=r"No eigenvalue of $X^T X$ exceeds $\Lambda$. The best bound is the largest eigenvalue, $\lambda_{\max}$.",
)


@derivation
def one_parameter(d):
    r"""One parameter shows the limit.

    On the parabola $\tfrac12 \Lambda t^2$, a step multiplies $t$ by $1 - \alpha\Lambda$. That shrinks $t$ exactly when
    $\alpha < 2/\Lambda$.
    """
    t = symbols("t")
    step = t - alpha * diff(half * top * t**2, t)
    d.start(step)
    d.equals(sympy.factor(to_sympy(step).doit()), "computed by SymPy")
    d.show(iff(Abs(1 - alpha * top) < 1, alpha < 2 / top))


A = matrix("A", n + 1, n + 1)


@derivation
def semidefinite_form(d):
    r"""What semidefinite means. With $A = \Lambda I - X^T X$, this bounds the curvature along any move $u$."""
    d.assume(Q.positive_semidefinite(A))
    d.show(u.T * A * u >= 0)


@derivation(covers="R23")
def small_step(d):
    r"""A small enough step lowers $J$.

    The gain from the slope grows like $\alpha$, and the loss from the curvature like $\alpha^2$. Below
    $\alpha = 2/\Lambda$ the gain wins.
    """
    d.assume(curvature_bound, Ne(G, ZeroMatrix(n + 1)), alpha < 2 / top)
    d.start(J(theta - alpha * G))
    d.equals(J(theta) - alpha * norm(G) ** 2 + half * alpha**2 * G.T * X.T * X * G, "the cost after a move")
    bound = semidefinite_form.at({A: top * Identity(n + 1) - X.T * X, u: G})
    d.at_most(J(theta) - alpha * norm(G) ** 2 + half * alpha**2 * top * norm(G) ** 2, "bound the curvature", by=bound)
    d.equals(J(theta) - alpha * (1 - half * alpha * top) * norm(G) ** 2, "factor")
    d.less_than(J(theta), "all three factors are positive")


@erratum("gap", covers="E4")
def long_step(d):
    r"""A long step can raise the cost. Line 65 promises a fall, whatever $\alpha$ and even at the bottom."""
    claim = J(theta - alpha * G) < J(theta)
    d.written(claim, witness={m: 1, n: 1, X: [[1, 0]], Y: [0], theta: [1, 0], alpha: 3})
    d.assume(curvature_bound, Ne(G, ZeroMatrix(n + 1)), alpha < 2 / top)
    d.corrected(claim, by=small_step)


prose(r"""
In practice $\lambda_{\max}$ is seldom known, and for other models the curvature changes from place to place. So try a
ladder of rates, each about three times the last, watch $J$, and keep the largest rate at which it falls steadily.
""")


def ladder_data(rng):
    inputs = features.standardise(rng.normal(size=(30, 2)))
    design = features.with_intercept(inputs)
    return design, design @ [1, 2, -1] + rng.normal(0, 0.3, 30)


@experiment(covers="R76")
def ladder(rng):
    r"""The ladder finds the limit.

    On these data $2/\lambda_{\max}$ is {{limit}}. Of the rates $0.001, 0.003, \dots, 1$, exactly those below it lower
    $J$ at every step, and the largest of them is {{chosen}}. It beats the smallest by a wide margin.
    """
    design, targets = ladder_data(rng)
    paths, limit = descent.ladder(linear, design, targets, steps=30), linear.rate_limit(design)
    chosen = descent.best_rate(paths)
    assert all(path.falls == (rate < limit) for rate, path in paths.items())
    assert np.isclose(2 / limit, np.linalg.eigvalsh(design.T @ design).max())
    assert chosen < max(paths) and paths[chosen].costs[-1] < paths[min(paths)].costs[-1] / 2
    return {"limit": limit, "chosen": chosen}


@figure(covers="F20", alt="Cost against iteration at seven learning rates: four curves fall and three shoot upwards")
def ladder_costs(ax):
    r"""The cost along the ladder. Rates below $2/\lambda_{\max}$ are solid, and those above it, dashed, diverge."""
    design, targets = ladder_data(np.random.default_rng(0))
    limit = linear.rate_limit(design)
    for rate, path in descent.ladder(linear, design, targets, steps=30).items():
        ax.semilogy(path.costs, "-" if rate < limit else "--", label=rf"$\alpha = {rate:g}$")
    ax.set(xlabel="iteration", ylabel=r"$J(\theta)$", xlim=(0, 30), ylim=(0.5, 1e5))
    ax.legend(title=rf"$2/\lambda_{{\max}} = {limit:.3f}$", ncols=2, loc="upper right")


prose(r"""
## Locally weighted regression

A curve looks straight from close by. So to predict at a query $x$, fit a line mostly to the samples near $x$, use it
once, and throw it away. Nearness enters as a weight on each squared error.
""")

w = vector("w", m, nonnegative=True)
weight = define("w", i, w[i], latex="w^{(#1)}", title="The weights", prose="Any non-negative numbers will do.")
W = define("W", diag(w), title="The weights as a matrix")
J_local = define(
    "J_local",
    theta,
    Sum(weight(i) * (ys(i) - theta.T * xs(i)) ** 2, (i, 1, m)),
    latex="J_w(#1)",
    title="The weighted cost",
    covers="R29",
)
r = symbols("r", nonnegative=True)
bell = define(
    "bell",
    r,
    exp(-(r**2) / (2 * tau**2)),
    latex=r"w_\tau(#1)",
    title="Gaussian weights",
    prose=r"The usual weight depends on the distance $r = \lVert x^{(i)} - x \rVert$, through a *bandwidth* $\tau$.",
    covers="R30",
)


@erratum("ill-formed", covers="E7")
def squared_vector(d):
    """The square of a vector. Line 87 makes sense for one scalar input. For a column it needs a norm."""
    d.assume(between(i, 1, m))
    d.written(exp(-((xs(i) - x) ** 2) / (2 * tau**2)))
    d.corrected(Eq(bell(norm(xs(i) - x)), exp(-(norm(xs(i) - x) ** 2) / (2 * tau**2))))


@derivation(covers="R31")
def weights_behave(d):
    """How the weights behave. Every sample counts, nearer ones count more, and a wider band reaches further."""
    d.show(Contains(bell(r), Interval.Lopen(0, 1)), "the exponent is at most 0")
    d.show(decreasing(bell(r), r))
    d.assume(r > 0)
    d.show(increasing(bell(r), tau))


@erratum("false", covers="E8")
def full_weight(d):
    """A weight can equal 1. Line 89 leaves that value out, but a sample at the query itself has it."""
    d.written(Contains(bell(r), Interval.open(0, 1)), witness={r: 0, tau: 1})
    d.corrected(Contains(bell(r), Interval.Lopen(0, 1)), by=weights_behave[0])


@derivation
def local_gradient(d):
    """The weighted gradient. It is the old one with $W$ in the middle, and a 2 because this cost has no half."""
    d.start(grad(J_local(theta), theta))
    d.equals(grad((X * theta - Y).T * W * (X * theta - Y), theta), "stack the errors")
    d.equals(2 * X.T * W * (X * theta - Y))


@derivation
def local_hessian(d):
    """The weighted Hessian. No weight is negative, so this cost is a bowl too."""
    d.show(Q.positive_semidefinite(X.T * W * X))
    d.show(Eq(hessian(J_local(theta), theta), 2 * X.T * W * X))


local_best = define(
    "local_best", (X.T * W * X).I * X.T * W * Y, latex=r"\hat\theta_w", title="The weighted least-squares solution"
)


@derivation
def weighted_normal_equation(d):
    """The weighted normal equation. The notes leave it implicit. It needs enough samples to carry some weight."""
    d.assume(Q.invertible(X.T * W * X))
    d.start(Eq(grad(J_local(theta), theta), ZeroMatrix(n + 1)))
    d.iff(Eq(X.T * W * X * theta, X.T * W * Y), by=local_gradient)
    d.iff(Eq(theta, local_best))
    away = theta - local_best
    d.start(J_local(theta))
    d.equals(J_local(local_best) + away.T * X.T * W * X * away, r"expand about $\hat\theta_w$")
    d.show(minimises(local_best, J_local(theta), theta, unique=True), "the last term is positive")


@derivation
def scaled_rows(d):
    r"""Weights are a change of scale. So the code multiplies each sample by $\sqrt{w^{(i)}}$ and fits as usual."""
    root = sqrt(weight(i))
    d.show(Eq(J_local(theta), Sum((root * ys(i) - theta.T * (root * xs(i))) ** 2, (i, 1, m))))


tie(local.weights, stack(bell(norm(xs(i) - x)), (i, 1, m)), X, x, tau)
tie(local.cost, J_local(theta), theta, X, Y, w)
tie(local.gradient, local_gradient, theta, X, Y, w, derivative_of=local.cost)
tie(local.hessian, local_hessian, theta, X, Y, w, derivative_of=local.gradient)
tie(local.fit, weighted_normal_equation, X, Y, w)


def curve_data(rng):
    inputs = np.linspace(0, 10, 80)
    return inputs, np.sin(inputs) + 0.3 * inputs + rng.normal(0, 0.25, 80)


@experiment(covers="R32")
def no_single_theta(rng):
    r"""The local fit has no single $\theta$.

    Plain regression is *parametric*: once it has its one slope, here {{global slope}}, the data can go. The local
    method is not. On the same wavy data it finds a slope of {{slope at 3}} at $x_1 = 3$ and {{slope at 6}} at
    $x_1 = 6$, so it must keep every sample for the next query.
    """
    inputs, targets = curve_data(rng)
    design = features.with_intercept(inputs)
    overall = linear.fit(design, targets)
    at_3, at_6 = (local.fit(design, targets, local.weights(design, [1, query], 0.6))[1] for query in (3, 6))
    assert at_3 < 0 < overall[1] < at_6
    assert np.allclose(local.fit(design, targets, local.weights(design, [1, 3], 1e6)), overall)
    return {"global slope": overall[1], "slope at 3": at_3, "slope at 6": at_6}


@figure(
    covers="F21",
    panels=(2, 1),
    slider=("τ", [0.1, 0.25, 0.5, 1, 2, 5]),
    default=0.5,
    alt="A local fit that follows wavy data past a straight global line, above the bell of weights for one query",
)
def local_fits(axes, bandwidth):
    r"""Local fits, and the weights for the query $x_1 = 5$.

    A narrow band chases the noise. A wide one weighs all samples alike, and gives back the global line.
    """
    inputs, targets = curve_data(np.random.default_rng(0))
    design, grid = features.with_intercept(inputs), np.linspace(0, 10, 121)
    queries = features.with_intercept(grid)
    above, below = np.ravel(axes)
    above.plot(inputs, targets, "o", color="gray", markersize=2.5)
    above.plot(grid, linear.predict(linear.fit(design, targets), queries), "C1--", label="global")
    above.plot(grid, local.predict(design, targets, queries, bandwidth), "C0", label="local")
    above.set(xlabel="$x_1$", ylabel="$y$", ylim=(-0.8, 4.2))
    above.legend(loc="upper left", ncols=2)
    below.plot(grid, local.weights(queries, [1, 5], bandwidth), "C0")
    below.set(xlabel="$x_1^{(i)}$", ylabel="$w^{(i)}$", ylim=(-0.05, 1.1))
