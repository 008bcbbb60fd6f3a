r"""The dual problem.

The notes stop at "use a package". This chapter goes beyond them, and derives what our own solver in `numeric/` does.
The idea is to come at the minimum from below. We build a family of lower bounds on the objective, with one number for
each sample, and push the bound up. When it meets the objective, we have both the answer and a proof that it is one.
"""

import numpy as np
import sympy

from chalkproof import *
from derivations._plane import draw_regions, draw_samples, frame, legend_beside, on_grid, wave
from derivations.ch01_least_squares import xs, ys
from derivations.ch07_svm_objective import B, C, J, binary_labels, cost0, cost1, ones_first
from derivations.ch08_margins import s, t, weights
from derivations.notation import Y, i, j, m, n, theta, x, z
from numeric import kernels, svm
from numeric.quadratic import Quadratic

alpha, beta, w = vector("alpha", m), vector("beta", m), vector("w", m)
M = matrix("M", m, m)
intercept = symbols("theta_0", latex=r"\theta_0")
a = symbols("a")
k = indices("k")

prose(r"""
## A bound from below

A hinge is awkward because of its knee. But any straight line through the knee, with a slope between those of the two
arms, lies under it. Give each sample such a line, and call its steepness $\alpha_i$, the sample's *multiplier*.
""")

slack = define(
    "slack",
    a,
    z,
    C * Max(0, 1 - z) - a * (1 - z),
    latex=r"\operatorname{slack}(#1, #2)",
    title="How far the line is under the hinge",
)


@derivation
def under_the_hinge(d):
    """A line under the hinge. It touches at the knee, and along a whole arm if $a$ is 0 or $C$."""
    d.assume(a >= 0, a <= C)
    d.show(slack(a, z) >= 0)
    d.show(implies(Eq(slack(a, z), 0), implies(a < C, z >= 1) & implies(a > 0, z <= 1)))


@derivation
def no_slack(d):
    """Where the line touches. The converse holds too."""
    d.assume(a >= 0, a <= C, implies(a < C, z >= 1), implies(a > 0, z <= 1))
    d.show(Eq(slack(a, z), 0))


boxed = assumption(for_all((alpha[i] >= 0) & (alpha[i] <= C), (i, 1, m)), title="The multipliers lie between 0 and $C$")
balanced = assumption(Eq(Sum(s(i) * alpha[i], (i, 1, m)), 0), title="The two classes balance")
L = define(
    "L",
    theta,
    alpha,
    Sum(alpha[i] * (1 - s(i) * theta.T * xs(i)), (i, 1, m)) + B(theta),
    title="The Lagrangian",
    prose="The objective, with each hinge swapped for its line.",
)


@derivation
def lagrangian_is_lower(d):
    """The Lagrangian is a lower bound. It is also smooth, so we can minimise it by calculus."""
    d.assume(binary_labels, boxed)
    d.start(J(theta) - L(theta, alpha))
    d.equals(Sum(slack(alpha[i], s(i) * theta.T * xs(i)), (i, 1, m)), "the penalties cancel")
    d.at_least(0, by=under_the_hinge[0].at({a: alpha[i], z: s(i) * theta.T * xs(i)}).for_all((i, 1, m)))


combination = Sum(s(i) * alpha[i] * weights(xs(i)), (i, 1, m))


@derivation
def stationary(d):
    r"""The weights are a combination of the samples.

    Set the gradient of $L$ to 0. In the intercept $L$ is linear, so it has a minimum only if the classes balance. The
    weights come out as a sum over the samples, in which those with $\alpha_i = 0$ play no part. The others are the
    *support vectors*.
    """
    d.assume(ones_first)
    d.show(Eq(diff(L(theta, alpha), theta[0]), -Sum(s(i) * alpha[i], (i, 1, m))))
    d.start(for_all(Eq(diff(L(theta, alpha), theta[j]), 0), (j, 1, n)))
    d.iff(for_all(Eq(theta[j] - Sum(s(i) * alpha[i] * xs(i)[j], (i, 1, m)), 0), (j, 1, n)), "differentiate")
    d.iff(Eq(weights(theta), combination))


@derivation
def only_inner_products(d):
    r"""Only inner products remain.

    With those weights, the score and the penalty need the samples only through their inner products. Swap each inner
    product for a kernel, and the penalty with $M$ of the last chapter appears, with $s^{(i)} \alpha_i$ as the weights.
    """
    d.assume(Eq(weights(theta), combination))
    d.show(Eq(weights(theta).T * weights(x), Sum(s(i) * alpha[i] * weights(xs(i)).T * weights(x), (i, 1, m))))
    inner = weights(xs(i)).T * weights(xs(k))
    d.show(Eq(B(theta), Rational(1, 2) * Sum(s(i) * alpha[i] * s(k) * alpha[k] * inner, (k, 1, m), (i, 1, m))))


@derivation
def moving_the_origin(d):
    """Moving the origin changes only the intercept.

    So the solver may centre the samples, to keep their products small.
    """
    centre = vector("c", n)
    slopes, point = weights(theta), weights(x)
    d.show(Eq(theta[0] + slopes.T * (point - centre), (theta[0] - slopes.T * centre) + slopes.T * point))


prose(r"""
## Weak duality

From here on $M$ is the $m \times m$ matrix of any valid kernel, and $w$ holds a weight for each sample. The linear
kernel is the case $M_{ik} = x^{(i)T}_{1:n} x^{(k)}_{1:n}$.
""")

mercer = assumption(Q.positive_semidefinite(M), title="The kernel is valid")
score = define("z", i, intercept + (M * w)[i], latex="z^{(#1)}", title="The score of a sample")
primal = define(
    "P",
    C * Sum(ys(i) * cost1(score(i)) + (1 - ys(i)) * cost0(score(i)), (i, 1, m)) + Rational(1, 2) * w.T * M * w,
    title="The primal objective",
    prose="This is $J_M$ on kernel features.",
)
signed = define("signed", stack(s(i) * alpha[i], (i, 1, m)), latex=r"s{\odot}\alpha", title="The signed multipliers")
dual = define(
    "D",
    alpha,
    Sum(alpha[i], (i, 1, m)) - Rational(1, 2) * Sum(s(i) * alpha[i] * M[i, k] * s(k) * alpha[k], (k, 1, m), (i, 1, m)),
    title="The dual objective",
    prose="The least value of the Lagrangian, for multipliers that balance.",
)
tie(
    svm.kernel_cost,
    primal,
    intercept,
    w,
    M,
    Y,
    C,
    assuming=binary_labels,
    call=lambda f, intercept, w, M, y, C: f([intercept, *w], M, y, C),
)
tie(svm.dual_value, dual(alpha), alpha, M, Y, assuming=binary_labels)
spread = define(
    "spread",
    Rational(1, 2) * (w - signed).T * M * (w - signed),
    latex="S",
    title="The distance from $w$ to $s{\\odot}\\alpha$",
)


@derivation
def weak_duality(d):
    """The dual is below the primal. The gap between them splits into parts, none of which can be negative."""
    d.assume(binary_labels, mercer, balanced)
    slacks = Sum(slack(alpha[i], s(i) * score(i)), (i, 1, m))
    d.start(primal - dual(alpha))
    gap = d.equals(slacks + spread, "complete the square")
    square = d.show(spread >= 0, "$M$ is semidefinite")
    d.assume(boxed)
    d.start(primal - dual(alpha))
    d.at_least(slacks, by=[gap, square])
    d.at_least(0, by=under_the_hinge[0].at({a: alpha[i], z: s(i) * score(i)}).for_all((i, 1, m)))


@derivation
def optimality(d):
    r"""The optimality conditions.

    Suppose that the weights are the signed multipliers, that a sample with $\alpha_i < C$ is on or beyond its margin,
    and that one with $\alpha_i > 0$ is on or inside it. Then the gap closes. No parameters get below $D(\alpha)$, so
    these are the best.
    """
    d.assume(boxed)
    each = implies(alpha[i] < C, s(i) * score(i) >= 1) & implies(alpha[i] > 0, s(i) * score(i) <= 1)
    conditions, slacks = for_all(each, (i, 1, m)), slack(alpha[i], s(i) * score(i))
    touching = no_slack.at({a: alpha[i], z: s(i) * score(i)}).for_all((i, 1, m))
    d.start(conditions)
    d.implies(for_all(Eq(slacks, 0), (i, 1, m)), "each line touches its hinge", by=touching)
    tight = d.implies(Eq(Sum(slacks, (i, 1, m)), 0))
    square = d.show(implies(Eq(w, signed), Eq(spread, 0)))
    d.assume(binary_labels, mercer, balanced)
    d.show(implies(Eq(w, signed) & conditions, Eq(primal, dual(alpha))), by=[tight, square, weak_duality[0]])


@derivation
def finding_the_intercept(d):
    r"""The intercept. A sample with $0 < \alpha_i < C$ meets both conditions, so it is exactly on its margin."""
    d.assume(binary_labels, between(i, 1, m))
    d.start((s(i) * score(i) >= 1) & (s(i) * score(i) <= 1))
    d.iff(Eq(score(i), s(i)), r"$s^{(i)} = \pm 1$")
    d.iff(Eq(intercept, s(i) - (M * w)[i]))


@figure(
    slider=("C", [0.3, 1, 3, 10, 100, 1000]),
    default=10,
    alt="A curved boundary with its two margins; the samples on or inside the margins are ringed",
)
def support_vectors(ax, price):
    r"""The support vectors.

    They are the ringed samples, and lie on the dotted margins or on the wrong side of them. Any other sample could be
    removed without changing the fit. A larger $C$ narrows the margins, and leaves fewer support vectors.
    """
    points, labels = wave(np.random.default_rng(1), 60, noise=0.1)
    machine = svm.fit(points, labels, price, kernels.gaussian(0.9))
    frame(ax, -2.2, 2.2)
    draw_regions(ax, machine)
    ax.contour(*on_grid(ax, machine.decision), levels=[-1, 1], colors="black", linestyles=":", linewidths=0.8)
    draw_samples(ax, points, labels)
    ringed = {"marker": "o", "ls": "", "markersize": 10, "mfc": "none", "mew": 0.7, "color": "black"}
    ax.plot(*points[machine.support].T, label=rf"$\alpha_i > 0$ ({len(machine.support)})", **ringed)
    legend_beside(ax)


prose(r"""
## Climbing the dual, two samples at a time

Write $\beta_i = s^{(i)} \alpha_i$. The balance says that the $\beta_i$ sum to 0, so none of them can move alone. The
smallest move that we can make takes some weight from one and gives it to another.
""")

q = define(
    "Q",
    beta,
    Rational(1, 2) * beta.T * M * beta - Sum(s(i) * beta[i], (i, 1, m)),
    title="What the solver minimises",
)
residual = define(
    "r",
    beta,
    stack(s(i), (i, 1, m)) - M * beta,
    title="The residual",
    prose="Entry $i$ is the intercept that would put sample $i$ exactly on its margin.",
)
moved = define(
    "moved",
    i,
    j,
    t,
    stack(beta[k] + t * KroneckerDelta(k, i) - t * KroneckerDelta(k, j), (k, 1, m)),
    latex=r"\beta^{#2 \to #1}(#3)",
    title="A pair step",
    prose=r"It moves $t$ from $\beta_j$ to $\beta_i$.",
)


@derivation
def solver_objective(d):
    """$Q$ is the dual upside down. The residual points straight downhill on it."""
    d.assume(binary_labels)
    d.show(Eq(q(signed), -dual(alpha)))
    d.assume(Q.symmetric(M))
    d.show(Eq(grad(q(beta), beta), -residual(beta)))


excess, curvature = residual(beta)[i] - residual(beta)[j], M[i, i] - 2 * M[i, j] + M[j, j]


@derivation
def along_a_pair(d):
    """Along a pair step, $Q$ is a parabola.

    The step keeps the balance, and changes the residual by two columns of $M$.
    """
    d.assume(between(i, 1, m), between(j, 1, m))
    d.show(Eq(Sum(moved(i, j, t)[k], (k, 1, m)), Sum(beta[k], (k, 1, m))))
    d.show(Eq(residual(moved(i, j, t)), residual(beta) - t * (column(M, i) - column(M, j))))
    d.assume(Q.symmetric(M))
    d.show(Eq(q(moved(i, j, t)), q(beta) - t * excess + t**2 / 2 * curvature))


@derivation
def best_step(d):
    r"""The best pair step.

    Call the difference of the residuals $e$, and the curvature $\eta$. The solver steps to the bottom of the parabola,
    or until a multiplier meets a bound. It picks the pair for which the full step gains most.
    """
    e, eta = symbols("e"), symbols("eta", positive=True)
    change = -t * e + t**2 / 2 * eta
    bottom = sympy.solve(sympy.diff(to_sympy(change), to_sympy(t)), to_sympy(t))[0]
    d.show(minimises(bottom, change, t, unique=True), "solved by SymPy")
    d.show(Eq(subs(change, {t: bottom}), -(e**2) / (2 * eta)), "the gain")
    d.show(implies((t > 0) & (t <= bottom), change < 0), "a shorter step still gains")


@derivation
def newton_step(d):
    r"""Many multipliers at once.

    Pair steps crawl when $M$ is ill-conditioned, so the solver also moves all the free multipliers together. With
    $M = RR^T$, the cost of a move $\delta$ is a squared distance and a constant. The best move under linear constraints
    is then a projection.
    """
    R, delta = matrix("R", m, m), vector("delta", m)
    d.assume(Q.invertible(R), Eq(M, R * R.T))
    d.start(q(beta + delta) - q(beta))
    d.equals(Rational(1, 2) * delta.T * M * delta - delta.T * residual(beta), "expand")
    target = R.I * residual(beta)
    d.equals(
        Rational(1, 2) * norm(R.T * delta - target) ** 2 - Rational(1, 2) * norm(target) ** 2, "complete the square"
    )


@experiment
def certificate(rng):
    r"""The solver's answer is certified.

    On 80 samples, one pair step from $\beta = 0$ gains what the parabola says. The finished fit has
    {{support vectors}} support vectors, meets every optimality condition, and has $P$ = {{primal}} against
    $D$ = {{dual}}.
    """
    (points, labels), price, kernel = wave(rng, 80), 10, kernels.gaussian(0.8)
    sides, table = 2.0 * labels - 1, kernel(points, points)
    state = Quadratic(table, np.zeros(80), sides.copy(), np.minimum(sides * 1e9, 0), np.maximum(sides * 1e9, 0))
    state.pair_steps(target=0, limit=1)
    up, down = state.beta.argmax(), state.beta.argmin()
    gain = 2**2 / (2 * (table[up, up] - 2 * table[up, down] + table[down, down]))
    assert np.isclose(svm.dual_value(np.abs(state.beta), table, labels), gain)

    machine = svm.fit(points, labels, price, kernel)
    clearance = sides * machine.decision(points)
    assert machine.alpha.max() <= price and abs(sides @ machine.alpha) < 1e-9
    assert (clearance[machine.alpha < price] > 1 - 1e-6).all() and (clearance[machine.alpha > 0] < 1 + 1e-6).all()
    upper = svm.kernel_cost([machine.theta[0], *sides * machine.alpha], table, labels, price)
    lower = svm.dual_value(machine.alpha, table, labels)
    assert np.isclose(upper, lower, rtol=1e-6)
    return {"support vectors": len(machine.support), "primal": upper, "dual": lower}
