r"""Margins.

Many lines may separate two classes, and all of them score 100% on the training set. The SVM picks the one that stays
farthest from every sample. Nothing in its objective mentions a distance, so this chapter shows where the distance comes
from: a large $C$ turns the hinges into constraints, and under those constraints a short $\theta$ means a wide gap.
"""

import numpy as np
import sympy

from chalkproof import *
from derivations._plane import draw_line, draw_samples, frame, legend_beside, two_clouds
from derivations.ch01_least_squares import xs, ys
from derivations.ch04_logistic_regression import h
from derivations.ch07_svm_objective import A, B, C, J, binary_labels, cost0, cost1, inputs, ones_first
from derivations.notation import Y, i, j, m, n, theta, x, z
from numeric import kernels, margins, svm

best = vector("theta_star", n + 1, first=0, latex=r"\theta^{*}")
u, v = vector("u", n + 1, first=0), vector("v", n + 1, first=0)
a, b = vector("a", n), vector("b", n)
parts = vector("xi", m, nonnegative=True)
t = symbols("t")
k = indices("k")

prose("## A safety margin")


@derivation(covers="S12")
def logistic_threshold(d):
    """Logistic regression asks only for the right sign. It predicts class 1 when that class is at least as likely."""
    d.start(h(theta, x) >= Rational(1, 2))
    d.iff(exp(-theta.T * x) <= 1, "clear the fraction")
    d.iff(theta.T * x >= 0, "take logarithms")


@derivation(covers="S13")
def hinges_ask_for_more(d):
    """The hinges ask for more. A sample goes free only if its score clears 0 by a whole unit."""
    d.show(iff(Eq(cost1(z), 0), z >= 1))
    d.show(iff(Eq(cost0(z), 0), z <= -1))


s = define(
    "s",
    i,
    2 * ys(i) - 1,
    latex="s^{(#1)}",
    title="The side of a sample",
    prose="It is +1 for class 1 and −1 for class 0, which lets us treat both classes in one line.",
)
feasible = define(
    "feasible",
    theta,
    for_all(s(i) * theta.T * xs(i) >= 1, (i, 1, m)),
    latex=r"\operatorname{feasible}(#1)",
    title="The constraints",
    prose="Every sample clears the boundary by a unit of score, on its own side.",
)


@derivation
def part_of_a_sum(d):
    """No part exceeds the whole. This holds for any list of numbers, none of which is negative."""
    d.show(for_all(parts[k] <= Sum(parts[i], (i, 1, m)), (k, 1, m)))


@derivation(covers="S14")
def no_cost_means_feasible(d):
    """The constraints say that the hinges cost nothing. They are the two conditions of line 69, written as one."""
    d.assume(binary_labels)
    score = theta.T * xs(i)
    both = for_all(implies(Eq(ys(i), 1), score >= 1) & implies(Eq(ys(i), 0), score <= -1), (i, 1, m))
    d.show(iff(feasible(theta), both))
    d.say("The total cost adds up how far each sample falls short of its unit. So no one shortfall exceeds it.")
    hinge = Max(0, 1 - s(i) * score)
    total = d.show(Eq(A(theta), Sum(hinge, (i, 1, m))), "one hinge for both classes")
    part = part_of_a_sum.at({parts: stack(hinge, (i, 1, m))})
    short = d.show(for_all(s(i) * score >= 1 - A(theta), (i, 1, m)), by=[total, part])
    d.show(A(theta) >= 0, by=total)
    d.show(iff(Eq(A(theta), 0), feasible(theta)), by=[total, short])


prose(r"""
## A large $C$ gives the hard margin

If mistakes are dear enough, the machine should make none, and then choose the smallest penalty that it can. The notes
assert this (lines 63 to 69). It is true exactly, not just in the limit, and we can say how large $C$ has to be.
""")

hard = define(
    "hard",
    u,
    minimises(u, B(theta), theta, where=feasible(theta)),
    latex=r"\operatorname{hard}(#1)",
    title="The hard-margin problem",
    prose="Of all the parameters that meet the constraints, these have the smallest penalty.",
)


@derivation
def best_of_the_feasible(d):
    r"""What a solution $\theta^*$ promises. It pays no hinge cost, and no feasible $v$ has a lower penalty."""
    d.show(implies(hard(best) & feasible(v), B(best) <= B(v)))
    d.assume(binary_labels)
    d.start(hard(best))
    d.implies(feasible(best))
    d.implies(Eq(A(best), 0), by=no_cost_means_feasible[-1].at({theta: best}))


@derivation(covers="S14")
def stretching(d):
    r"""Breaking the constraints saves little.

    Let a rival $u$ break them, at a small cost $A(u)$. Stretch $u$ slightly and it meets them, so it can no longer beat
    $\theta^*$. The stretch was slight, so the penalty of $u$ cannot have been much lower.
    """
    d.assume(binary_labels, A(u) < 1)
    stretched = u / (1 - A(u))
    fits = d.show(feasible(stretched), "divide by $1 - A(u)$", by=no_cost_means_feasible[2].at({theta: u}))
    d.start(hard(best))
    d.implies(B(best) <= B(stretched), by=[fits, best_of_the_feasible[0].at({v: stretched})])
    d.implies((1 - A(u)) ** 2 * B(best) <= B(u), "$B$ is quadratic")
    d.implies((1 - 2 * A(u)) * B(best) <= B(u), "drop a square")


@derivation(covers="S14")
def price_of_cheating(d):
    """The net price of breaking them. The last bound holds whatever the cost, and we can set it against $C A(u)$."""
    d.assume(binary_labels)
    saving = (1 - 2 * A(u)) * B(best) <= B(u)
    near = d.show(implies(hard(best) & (A(u) < 1), saving), by=stretching[1])
    far = d.show(implies(A(u) >= 1, saving), "the left side is at most 0")
    d.start(hard(best))
    d.implies(Eq(A(best), 0) & saving, "either way", by=[near, far, best_of_the_feasible[1]])
    d.implies(J(u) >= J(best) + (C - 2 * B(best)) * A(u), "add $C A(u)$")


@derivation(covers="S14")
def hard_margin(d):
    r"""For large $C$ the two problems agree.

    Once $C$ exceeds $2B(\theta^*)$, each unit of hinge cost loses more than it saves. So $\theta^*$ minimises the SVM
    objective.
    """
    d.assume(binary_labels, 2 * B(best) < C)
    bound, cost = price_of_cheating[-1], no_cost_means_feasible[3].at({theta: u})
    wins = d.show(implies(hard(best), J(best) <= J(u)), by=[bound, cost])
    d.show(implies(hard(best), minimises(best, J(theta), theta)), "$u$ was any point", by=wins.for_all(u))
    d.say("Conversely, whatever minimises the objective solves the hard-margin problem.")
    d.start(hard(best) & minimises(u, J(theta), theta))
    d.implies(hard(best) & (J(u) <= J(best)), r"compare with $\theta^*$")
    d.implies(hard(best) & (J(u) <= J(best)) & ((C - 2 * B(best)) * A(u) <= 0), "the net price", by=bound)
    d.implies(hard(best) & (J(u) <= J(best)) & Eq(A(u), 0), "the bracket is positive", by=cost)
    d.implies(hard(best) & Eq(A(u), 0) & (B(u) <= B(best)), "only penalties remain", by=best_of_the_feasible[1])
    d.implies(hard(best) & feasible(u) & (B(u) <= B(best)), by=no_cost_means_feasible[-1].at({theta: u}))
    d.implies(hard(u), "feasible, and no worse")


@erratum("gap", covers="E26")
def needs_separable_data(d):
    r"""The hard margin needs separable data.

    Lines 63 to 69 expect a large $C$ to push the hinge cost to 0: whatever is as good as a fixed $u$ should have
    $A \le B(u)/C$. That holds only if $u$ meets the constraints, and some data let no $u$ meet them. On a line, put a
    negative sample between two positive ones.
    """
    d.assume(binary_labels, C > 0)
    claim = implies(J(theta) <= J(u), A(theta) <= B(u) / C)
    d.written(claim)
    d.assume(feasible(u))
    free = d.show(Eq(J(u), B(u)), "$u$ pays no hinge cost", by=no_cost_means_feasible[-1].at({theta: u}))
    d.start(J(theta) <= J(u))
    d.implies(J(theta) <= B(u), by=free)
    d.implies(C * A(theta) <= B(u), "the penalty is not negative")
    d.implies(A(theta) <= B(u) / C)


@derivation(covers="E26")
def inseparable(d):
    """Three samples that no $C$ can fit. With $x = -1, 0, 1$ and $y = 1, 0, 1$, the hinges always cost 2 or more."""
    d.show(cost1(theta[0] - theta[1]) + cost0(theta[0]) + cost1(theta[0] + theta[1]) >= 2)


prose(r"""
## Why a short $\theta$ means a wide gap

For now, as in the notes, let $\theta_0 = 0$, so that the boundary passes through the origin.
""")

no_intercept = assumption(Eq(theta[0], 0), title="No intercept")


@derivation(covers="S18")
def penalty_is_a_length(d):
    r"""The penalty is half a squared length. So to minimise it is to make $\theta$ short."""
    d.assume(no_intercept)
    d.start(B(theta))
    d.equals(Rational(1, 2) * sqrt(Sum(theta[j] ** 2, (j, 1, n))) ** 2, "the sum is not negative")
    d.equals(Rational(1, 2) * norm(theta) ** 2, "Pythagoras")
    d.say("The notes do this with two features.")
    d.assume(Eq(n, 2))
    d.start(Rational(1, 2) * Sum(theta[j] ** 2, (j, 1, n)))
    d.equals(Rational(1, 2) * (theta[1] ** 2 + theta[2] ** 2))
    d.equals(Rational(1, 2) * sqrt(theta[1] ** 2 + theta[2] ** 2) ** 2)
    d.equals(Rational(1, 2) * norm(theta) ** 2)


p = define(
    "p",
    theta,
    x,
    theta.T * x / norm(theta),
    latex="p_{#1}(#2)",
    title="The signed projection",
    prose=r"How far $x$ reaches along $\theta$. For sample $i$ the notes call it $p^{(i)}$.",
)


@derivation(covers="S19")
def projection(d):
    r"""The score is a projection times a length.

    First, $p$ deserves its name. Walk a distance $t$ along $\theta$: you are nearest to $x$ when $t = p$.
    """
    d.assume(Ne(theta, 0))
    d.start(norm(x - t * theta / norm(theta)) ** 2)
    d.equals(norm(x) ** 2 - p(theta, x) ** 2 + (t - p(theta, x)) ** 2, "complete the square")
    d.show(minimises(p(theta, x), norm(x - t * theta / norm(theta)) ** 2, t, unique=True))
    d.show(Eq(theta.T * x, p(theta, x) * norm(theta)))
    d.assume(no_intercept, Eq(n, 2))
    d.start(p(theta, x) * norm(theta))
    d.equals(theta[1] * x[1] + theta[2] * x[2], "with two features")


@figure(
    covers="F8",
    slider=("angle of θ, in degrees", [0, 20, 45, 90, 135, 160, 200]),
    default=20,
    alt="Two arrows from the origin, and the shadow that one casts on the line of the other",
)
def shadow(ax, degrees):
    r"""A signed projection. The thick segment is $p$. It turns negative once $\theta$ points away from $x$."""
    sample, direction = np.array([1.2, 2.0]), np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    w = 2.8 * direction
    reach = margins.projection(w, sample)
    ax.axline((0, 0), w, color="0.6", linewidth=0.6)
    ax.plot(*np.transpose([sample, reach * direction]), ":", color="black")
    ax.plot(*np.transpose([(0, 0), reach * direction]), color="C1", linewidth=5, label=f"$p = {reach:.2f}$")
    ax.plot([], [], " ", label=rf"$\theta^T x = {w @ sample:.2f}$")
    for tip, name, colour in ((w, r"$\theta$", "C0"), (sample, "$x^{(i)}$", "C4")):
        ax.annotate("", tip, (0, 0), arrowprops={"arrowstyle": "->", "color": colour, "shrinkA": 0, "shrinkB": 0})
        ax.text(*(tip * 1.13), name, color=colour, ha="center", va="center")
    frame(ax, -3.6, 3.6)
    legend_beside(ax)


tie(margins.norm, norm(theta), theta, title="The length of a vector")
tie(margins.projection, p(theta, x), theta, x, of=projection[0])


@derivation(covers="S20")
def constraints_as_projections(d):
    """The constraints, in terms of projections. Each one now has a direction in it, and a length."""
    d.assume(Ne(theta, 0))
    d.show(iff(theta.T * x >= 1, p(theta, x) * norm(theta) >= 1), "for $y = 1$")
    d.show(iff(theta.T * x <= -1, p(theta, x) * norm(theta) <= -1), "for $y = 0$")


@derivation(covers="S21")
def boundary_is_normal(d):
    r"""The boundary is at right angles to $\theta$.

    The boundary is where the score is 0. A step from one of its points to another has no component along $\theta$, so
    $|p|$ measures distance straight out from it.
    """
    d.show(implies(Eq(theta.T * u, 0) & Eq(theta.T * v, 0), Eq(theta.T * (u - v), 0)))
    d.assume(no_intercept)
    d.show(implies(for_all(Eq(x[j], 0), (j, 1, n)), Eq(theta.T * x, 0)), "it holds the origin")
    d.say(r"In the plane we can compare slopes: that of the line along $\theta$, and that of the boundary.")
    d.assume(Eq(n, 2), Ne(theta[1], 0), Ne(theta[2], 0))
    d.show(implies(Eq(x, t * theta), Eq(x[2], theta[2] / theta[1] * x[1])), r"along $\theta$")
    line = Eq(theta[1] * x[1] + theta[2] * x[2], 0)
    d.start(Eq(theta.T * x, 0))
    d.iff(line, "the boundary")
    d.iff(Eq(x[2], sympy.solve(to_sympy(line), to_sympy(x[2]), simplify=False)[0]), "solved by SymPy")
    d.show(Eq(theta[2] / theta[1] * (-theta[1] / theta[2]), -1), "perpendicular slopes")


@erratum("gap", covers="E27")
def projection_needs_a_direction(d):
    r"""A projection needs a direction. Line 97 projects on $\theta$, which might be 0. And $p$ must keep its sign."""
    d.written(Eq(theta.T * x, p(theta, x) * norm(theta)))
    d.assume(Ne(theta, 0))
    d.corrected(Eq(theta.T * x, p(theta, x) * norm(theta)))


@erratum("gap", covers="E27")
def vertical_lines(d):
    r"""A vertical line has no slope.

    Line 107 divides by both weights. With $\theta_1 = 1$ and $\theta_2 = 0$ the boundary is vertical. It is still at
    right angles to $\theta$, but slopes cannot show it.
    """
    d.assume(Eq(n, 2))
    d.written(Eq(theta[2] / theta[1] * (-theta[1] / theta[2]), -1))
    d.assume(Ne(theta[1], 0), Ne(theta[2], 0))
    d.corrected(Eq(theta[2] / theta[1] * (-theta[1] / theta[2]), -1))


@derivation(covers="S22")
def close_samples_are_dear(d):
    r"""A sample near the boundary forces a long $\theta$. What its projection lacks, the length must make up."""
    d.assume(Ne(theta, 0))
    d.start(p(theta, x) * norm(theta) >= 1, "for $y = 1$")
    d.implies((p(theta, x) > 0) & (norm(theta) >= 1 / Abs(p(theta, x))))
    d.start(p(theta, x) * norm(theta) <= -1, "for $y = 0$")
    d.implies((p(theta, x) < 0) & (norm(theta) >= 1 / Abs(p(theta, x))))


nearest = define(
    "p_min",
    theta,
    minimum(Abs(p(theta, xs(i))), (i, 1, m)),
    latex=r"p_{\min}(#1)",
    title="The shortest projection",
    prose="The distance from the boundary to the nearest sample.",
)


@derivation(covers="S23")
def shortest_in_a_direction(d):
    r"""The nearest sample sets the length.

    Fix a unit vector $u$ that puts every sample on its own side, and let $\theta = tu$ with $t > 0$. The least length
    $t$ that meets the constraints is one over the shortest projection.
    """
    d.assume(binary_labels, Eq(norm(u), 1), for_all(s(i) * u.T * xs(i) > 0, (i, 1, m)))
    clear = d.show(nearest(u) > 0, "no sample is on the boundary")
    d.start((t > 0) & feasible(t * u))
    d.iff((t > 0) & for_all(t * Abs(p(u, xs(i))) >= 1, (i, 1, m)), "each sample is on its own side")
    d.iff((t > 0) & for_all(Abs(p(u, xs(i))) >= 1 / t, (i, 1, m)), "divide by $t$")
    d.iff((t > 0) & (nearest(u) >= 1 / t), "the nearest is the hardest")
    d.iff(t >= 1 / nearest(u), by=clear)


@figure(
    covers="F9 F10",
    panels=2,
    alt="The same samples twice: with a slanted boundary and short projections, then with the widest margin",
)
def narrow_and_wide(axes):
    r"""Two boundaries through the origin.

    The thick segments are the projections of the nearest sample of each class. Left: a slanted boundary makes them
    short, so $\theta$ must be long. Right: the fitted SVM has long projections, and gets by with a short $\theta$.
    """
    half = np.array([[1.4, 0.9], [1.5, -1.0], [2.2, 0.3], [2.6, -0.7], [2.4, 1.3]])
    points, labels = np.vstack([half, -half]), np.repeat([1, 0], len(half))  # symmetric, so the fitted θ₀ is 0
    fitted = svm.fit(points, labels, 1000, kernels.linear()).theta[1:]
    for ax, w in zip(axes, (np.array([1.0, 1.0]), fitted), strict=True):
        direction, reaches = w / margins.norm(w), margins.projection(w, points)
        least = np.abs(reaches).min()
        draw_samples(ax, points, labels)
        draw_line(ax, [0, *w], color="C2")
        for side, colour in ((1, "C4"), (-1, "C0")):
            sample, foot = points[np.abs(reaches - side * least).argmin()], side * least * direction
            ax.plot(*np.transpose([sample, foot]), ":", color=colour)
            ax.plot(*np.transpose([(0, 0), foot]), color=colour, linewidth=5, alpha=0.5, solid_capstyle="butt")
        arrow = {"arrowstyle": "->", "color": "black", "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", direction / least, (0, 0), arrowprops=arrow)
        ax.annotate(r"$\theta$", direction / least, (-6, 6), textcoords="offset points")
        ax.set_title(rf"$|p| = {least:.2f}$, $\|\theta\| = {1 / least:.2f}$")
        frame(ax, -3, 3)


prose(r"""
## The widest margin, with or without an intercept

So the shortest feasible $\theta$ should point in the direction with the widest gap. The notes add that an intercept
does not spoil this (line 125), but give no argument. One proof serves for both cases.
""")

weights = define(
    "weights",
    theta,
    stack(theta[j], (j, 1, n)),
    latex="{#1}_{1:n}",
    title="A vector without entry 0",
    prose=r"We also write $w$ for the weights $\theta_{1:n}$.",
)
w = weights(theta)


@derivation
def cauchy_schwarz(d):
    """The Cauchy–Schwarz inequality. A projection is never longer than the vector that casts it."""
    d.show(Abs(a.T * b) <= norm(a) * norm(b))


@derivation(covers="S24")
def distance_to_boundary(d):
    r"""Distance is score over length.

    No point $v$ of the boundary is nearer to $x$ than $|\theta^T x| / \lVert w \rVert$.
    """
    d.assume(Ne(w, 0), Eq(x[0], 1), Eq(v[0], 1), Eq(theta.T * v, 0))
    d.start(Abs(theta[0] + w.T * weights(x)) / norm(w))
    d.equals(Abs(w.T * (weights(x) - weights(v))) / norm(w), "subtract the score of $v$, which is 0")
    d.at_most(norm(weights(x) - weights(v)), "Cauchy–Schwarz", by=cauchy_schwarz.at({a: w, b: weights(x) - weights(v)}))


@derivation(covers="S24")
def foot_of_the_perpendicular(d):
    """That distance is attained.

    Step back from $x$ along $w$, and you land on the boundary at exactly that distance.
    """
    d.assume(Ne(w, 0))
    score = theta[0] + w.T * weights(x)
    step = score / norm(w) ** 2 * w
    d.show(Eq(theta[0] + w.T * (weights(x) - step), 0), "it is on the boundary")
    d.show(Eq(norm(step), Abs(score) / norm(w)), "the length of the step")


margin = define(
    "gamma",
    theta,
    minimum(s(i) * theta.T * xs(i) / norm(w), (i, 1, m)),
    latex=r"\gamma(#1)",
    title="The margin",
    prose=r"""The distance to the nearest sample, counted as negative if a sample is on the wrong side. With no
    intercept and no such sample, it is $p_{\min}(\theta)$.""",
)
tie(margins.distance, (theta[0] + w.T * weights(x)) / norm(w), theta, weights(x), of=foot_of_the_perpendicular)
tie(margins.margin, margin(theta), theta, inputs, Y, assuming=[binary_labels, ones_first])

w_best = weights(best)
rescaled = define(
    "rescaled",
    theta,
    theta / (margin(theta) * norm(w)),
    latex=r"\overline{#1}",
    title="The same boundary, rescaled",
    prose="Scaling the parameters does not move the boundary. At this scale the nearest sample scores exactly ±1.",
)


@derivation(covers="S24")
def feasible_margin(d):
    r"""The constraints guarantee a margin. They say exactly that it is at least $1/\lVert w \rVert$."""
    d.assume(Ne(w, 0))
    d.start(feasible(theta))
    d.iff(for_all(s(i) * theta.T * xs(i) / norm(w) >= 1 / norm(w), (i, 1, m)), "divide by the length")
    d.iff(margin(theta) >= 1 / norm(w), "all are, if the least is")


@derivation(covers="S24")
def wider_is_cheaper(d):
    r"""A wider margin is cheaper.

    Any boundary that separates the samples can be scaled to meet the constraints, and its margin then sets its penalty.
    """
    d.assume(Ne(w, 0))
    each = d.show(for_all(s(i) * theta.T * xs(i) / norm(w) >= margin(theta), (i, 1, m)), "none is nearer")
    d.show(implies(margin(theta) > 0, feasible(rescaled(theta))), r"divide by $\gamma$", by=each)
    d.say(r"So whatever has no greater a penalty than $\overline\theta$ puts a cap on the margin of $\theta$.")
    d.assume(Ne(w_best, 0))
    d.start((margin(theta) > 0) & (B(best) <= B(rescaled(theta))))
    d.implies((margin(theta) > 0) & (norm(w_best) ** 2 <= 1 / margin(theta) ** 2), "both penalties")
    d.implies(margin(theta) <= 1 / norm(w_best), "take roots")


@derivation(covers="S24")
def two_classes(d):
    """With both classes present, the weights are not 0. A constant score could not be on both sides."""
    d.assume(between(i, 1, m), between(k, 1, m), Eq(ys(i), 1), Eq(ys(k), 0), Eq(xs(i)[0], 1), Eq(xs(k)[0], 1))
    d.start(feasible(theta))
    d.implies((theta.T * xs(i) >= 1) & (theta.T * xs(k) <= -1), "one sample of each class")
    d.implies(w.T * (weights(xs(i)) - weights(xs(k))) >= 2, "subtract")
    d.implies(Ne(w, 0))


def widest(d, solved, *restrictions):
    """From `solved`, a minimum of the penalty under restrictions on θ, to a maximum of the margin under them."""

    def allowed(point):
        return [subs(restriction, {theta: point}) for restriction in restrictions]

    d.assume(Ne(w_best, 0))
    promise = d.show(implies(And(solved, feasible(v), *allowed(v)), B(best) <= B(v)))
    floor = d.show(implies(solved, margin(best) >= 1 / norm(w_best)), by=feasible_margin.at({theta: best}))
    d.start(And(solved, Ne(weights(u), 0), margin(u) > 0, *allowed(u)))
    d.implies(
        And(Ne(weights(u), 0), margin(u) > 0, B(best) <= B(rescaled(u))),
        r"$\overline u$ is feasible",
        by=[wider_is_cheaper[1].at({theta: u}), promise.at({v: rescaled(u)})],
    )
    cap = d.implies(margin(u) <= 1 / norm(w_best), by=wider_is_cheaper[2].at({theta: u}))
    d.say(r"The floor meets the cap, which holds for every $u$ that separates the samples, and so for $\theta^*$ too.")
    d.show(implies(solved, Eq(margin(best), 1 / norm(w_best))), by=[floor, cap.at({u: best})])
    widest_of_all = maximises(best, margin(theta), theta, where=And(Ne(w, 0), margin(theta) > 0, *restrictions))
    d.show(implies(solved, widest_of_all), by=[floor, cap.for_all(u)])


@derivation(covers="S24")
def widest_margin(d):
    r"""The SVM has the widest margin.

    The hard-margin solution has a margin of at least $1/\lVert w^* \rVert$, and no boundary has more than that.
    """
    widest(d, hard(best))


@derivation(covers="S23")
def widest_through_the_origin(d):
    r"""The same through the origin. Rescaling keeps $\theta_0 = 0$, so the proof goes through word for word."""
    origin = Eq(theta[0], 0)
    widest(d, minimises(best, B(theta), theta, where=feasible(theta) & origin), origin)


prose("## On data")


@experiment(covers="S15")
def widest_line(rng):
    """The fitted line is the widest.

    On two separate clouds, the SVM has a margin of {{margin}}, and one over the length of its weights is
    {{one over the length}}. We also tried {{rivals}} directions, each with its best intercept. None did better, and the
    best of them reached {{best rival}}.
    """
    points, labels = two_clouds(rng)
    fitted = svm.fit(points, labels, 1000, kernels.linear()).theta
    width = margins.margin(fitted, points, labels)
    angles = np.linspace(0, 2 * np.pi, 3600, endpoint=False)
    reaches = points @ np.array([np.cos(angles), np.sin(angles)])
    rival = np.max(reaches[labels == 1].min(axis=0) - reaches[labels == 0].max(axis=0)) / 2
    assert np.isclose(width, 1 / margins.norm(fitted[1:]))
    assert width - 0.01 < rival <= width + 1e-7
    return {"margin": width, "one over the length": 1 / margins.norm(fitted[1:]), "rivals": 3600, "best rival": rival}


@figure(covers="F6", alt="Two clouds, a line midway between them with its margins, and two lines that graze them")
def three_lines(ax):
    """Three lines that separate. The solid one is the fitted SVM, and the dotted ones are where it scores ±1."""
    points, labels = two_clouds(np.random.default_rng(0))
    fitted = svm.fit(points, labels, 1000, kernels.linear()).theta
    draw_samples(ax, points, labels)
    draw_line(ax, fitted, color="black", label=f"SVM: margin {margins.margin(fitted, points, labels):.2f}")
    for level in (-1, 1):
        draw_line(ax, fitted, level, color="black", linestyle=":", linewidth=0.8)
    for direction, colour, dashes in (([1, -0.25], "C3", "--"), ([-0.3, 1], "C2", "-.")):
        reaches = points @ direction
        rival = [-0.85 * reaches[labels == 1].min() - 0.15 * reaches[labels == 0].max(), *direction]
        label = f"margin {margins.margin(rival, points, labels):.2f}"
        draw_line(ax, rival, color=colour, linestyle=dashes, label=label)
    frame(ax, -3, 3)
    legend_beside(ax)


cite(
    r"A training sample can move by less than the margin, in any direction, and keep its class. The notes (line 79) "
    r"credit this for the SVM's robustness. Whether it carries over to new data is a question for learning theory.",
    title="Why want a wide margin?",
    covers="S16",
)


def with_outlier(points, labels):
    """One more positive sample, beside the negative cloud. A line can still separate them."""
    return np.vstack([points, [-1.8, 0.0]]), np.append(labels, 1)


@experiment(covers="S17")
def outlier(rng):
    """One outlier, at two values of $C$.

    We add one positive sample next to the negative cloud. At $C = 100$ the boundary swings round to take it in, and the
    margin to the other samples falls from {{margin before}} to {{margin at C = 100}}. At $C = 0.1$ the machine pays for
    the outlier and keeps a margin of {{margin at C = 0.1}}.
    """
    points, labels = two_clouds(rng)
    before = margins.margin(svm.fit(points, labels, 100, kernels.linear()).theta, points, labels)
    strict, lenient = (svm.fit(*with_outlier(points, labels), price, kernels.linear()) for price in (100, 0.1))
    narrow, wide = (margins.margin(machine.theta, points, labels) for machine in (strict, lenient))
    stray = with_outlier(points, labels)[0][-1]
    assert (strict.predict(stray), lenient.predict(stray)) == (1, 0)
    assert narrow < before / 2 < wide
    return {"margin before": before, "margin at C = 100": narrow, "margin at C = 0.1": wide}


@figure(
    covers="F7",
    slider=("C", [0.03, 0.1, 0.3, 1, 3, 10, 100]),
    default=100,
    alt="A boundary between two clouds that swings towards one stray sample as C grows",
)
def outlier_and_c(ax, price):
    """An outlier against $C$. The solid boundary is fitted with $C = 0.1$, and the dashed one with the slider's $C$."""
    points, labels = with_outlier(*two_clouds(np.random.default_rng(0)))
    draw_samples(ax, points, labels)
    draw_line(ax, svm.fit(points, labels, 0.1, kernels.linear()).theta, color="black", label="$C = 0.1$")
    draw_line(ax, svm.fit(points, labels, price, kernels.linear()).theta, color="C3", ls="--", label=f"$C = {price}$")
    ax.annotate("outlier", points[-1], (0, 8), textcoords="offset points", ha="center")
    frame(ax, -3, 3)
    legend_beside(ax)


typo(
    r"$h_\theta(x) = 1$, $h_\theta(x) = 0$",
    "class 1, class 0",
    prose="Lines 57 and 59. The logistic hypothesis is never 0 or 1: the predicted class is meant.",
    covers="E34",
)
typo("黑线线", "黑线", prose="Line 85 doubles a character.", covers="E34")
typo(
    r"$\theta_1 x + \theta_2 y = 0$",
    r"$\theta_1 x_1 + \theta_2 x_2 = 0$",
    prose="Line 107 uses $y$, the label, for a coordinate.",
    covers="E34",
)
