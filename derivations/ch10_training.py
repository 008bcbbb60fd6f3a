r"""Training an SVM.

With a landmark on every sample, training is the problem of chapter 7 on new features. This chapter looks at what
packages do differently, at how $C$ and $\sigma^2$ change the result, and at why the training cannot get stuck.
"""

import numpy as np
import sympy

from chalkproof import *
from derivations._plane import above_wave, draw_regions, draw_samples, frame, legend_beside, on_grid, wave
from derivations.ch01_least_squares import xs, ys
from derivations.ch07_svm_objective import A, C, J, binary_labels, cost0, cost1
from derivations.ch08_margins import best, s, t, u, v, w, weights
from derivations.ch09_kernels import features, h, landmark, landmarks, on_the_samples, predicted
from derivations.notation import X, Y, i, j, m, n, sigma, theta, x
from numeric import kernels, svm

theta_f = vector("theta", m + 1, first=0, latex=r"\theta")  # with a landmark on each sample, n = m
M = matrix("M", n, n)
a, b = symbols("a b")
p, q = vector("p", m), vector("q", m)
epsilon = symbols("epsilon", positive=True, latex=r"\varepsilon")

prose("## The machine with a kernel")

kernel_hypothesis = define(
    "h_f",
    theta_f,
    x,
    predicted(Sum(theta_f[j] * features(x)[j], (j, 0, m))),
    latex="h_{#1}(#2)",
    title="Predicting from kernel features",
    prose=r"There is a weight for each landmark, so now $n = m$.",
    covers="S38",
)
kernel_objective = define(
    "J_f",
    theta_f,
    C * Sum(ys(i) * cost1(theta_f.T * features(xs(i))) + (1 - ys(i)) * cost0(theta_f.T * features(xs(i))), (i, 1, m))
    + Rational(1, 2) * Sum(theta_f[j] ** 2, (j, 1, m)),
    latex="J_f(#1)",
    title="The objective on kernel features",
    prose=r"It is $J$, with $f^{(i)}$ in the place of $x^{(i)}$.",
)
tie(
    svm.Machine.decision,
    theta_f.T * features(x),
    theta_f,
    stack(landmarks[j].T, (j, 1, m)),
    x,
    sigma,
    call=lambda f, theta, landmarks, x, sigma: f(svm.Machine(theta, landmarks, kernels.gaussian(sigma)), x),
)
tie(
    svm.cost,
    kernel_objective(theta_f),
    theta_f,
    X,
    Y,
    C,
    sigma,
    assuming=[binary_labels, on_the_samples],
    call=lambda f, theta, X, y, C, sigma: f(theta, kernels.gaussian(sigma)(X, X), y, C),
    title="numeric.svm.cost on kernel features",
)


@experiment(covers="S39")
def training(rng):
    r"""Training on kernel features.

    On 100 samples either side of a wave, with $C = 10$ and $\sigma = 0.6$, the fit reaches an objective of
    {{objective}}, and none of 50 small nudges lowers it. Its accuracy on new points is {{kernel accuracy}}, against
    {{linear accuracy}} for a straight boundary.
    """
    (points, labels), kernel = wave(rng, 100, noise=0.1), kernels.gaussian(0.6)
    machine, table = svm.fit_landmarks(points, labels, 10, kernel), kernel(points, points)
    lowest = svm.cost(machine.theta, table, labels, 10)
    assert all(svm.cost(machine.theta + nudge, table, labels, 10) > lowest for nudge in rng.normal(0, 1e-3, (50, 101)))
    new = rng.uniform(-2, 2, (2000, 2))
    line = svm.fit(points, labels, 10, kernels.linear())
    curved, straight = (np.mean(fitted.predict(new) == (above_wave(new) > 0)) for fitted in (machine, line))
    assert curved > straight
    return {"objective": lowest, "kernel accuracy": curved, "linear accuracy": straight}


prose("## The penalty that packages use")


@derivation(covers="S40")
def penalty_as_product(d):
    r"""The penalty as an inner product. Leave $\theta_0$ out, and it is the squared length of what remains."""
    d.start(Sum(theta[j] ** 2, (j, 1, n)))
    d.equals(w.T * w)
    d.equals(norm(w) ** 2)


@erratum("false", covers="E28")
def missing_square(d):
    r"""A missing square. Line 235 equates $\theta^T \theta$ with the length of $\theta$."""
    d.written(Eq(theta.T * theta, norm(theta)), witness={n: 1, theta: [3, 4]})
    d.corrected(Eq(theta.T * theta, norm(theta) ** 2))


@erratum("false", covers="E29")
def stray_intercept(d):
    r"""The intercept is on one side only.

    On line 235 the sum starts at 1, but $\theta$ has had an entry 0 all along.
    """
    d.written(Eq(Sum(theta[j] ** 2, (j, 1, n)), theta.T * theta), witness={n: 2, theta: [1, 3, 4]})
    d.corrected(Eq(Sum(theta[j] ** 2, (j, 1, n)), theta.T * theta - theta[0] ** 2))


B_M = define("B_M", theta, Rational(1, 2) * w.T * M * w, latex="B_M(#1)", title="The penalty with a matrix")
J_M = define(
    "J_M",
    theta,
    C * A(theta) + B_M(theta),
    latex="J_M(#1)",
    title="The objective with a matrix",
    prose=r"""With $M = I$ this is $J$. Packages take the *kernel matrix*,
    $M_{ij} = \operatorname{sim}(x^{(i)}, x^{(j)})$.""",
)
cite(
    r"With this penalty most weights come out as exactly 0, and the solver of the next chapter never has to store $M$. "
    r"That is why it copes with large training sets (line 235).",
    title="Why the matrix?",
    covers="S41",
)
typo(
    r"$\theta^T m \theta$",
    r"$\theta^T M \theta$",
    prose="Line 235. The letter $m$ counts the samples, and a scalar there would only rescale $C$.",
    covers="E30",
)


@erratum("gap", covers="E31")
def another_classifier(d):
    """The matrix changes the classifier.

    Line 235 offers the swap as a small change made for speed, and does not say what $M$ is. It is the kernel matrix,
    and the objective stays the same only if that is the identity, which would mean that no sample is at all like
    another.
    """
    d.written(Eq(J_M(theta), J(theta)))
    d.assume(Eq(M, Identity(n)))
    d.corrected(Eq(J_M(theta), J(theta)))


@experiment(covers="E31")
def two_penalties(rng):
    r"""The two penalties can disagree.

    Fit $x = 0, 1, 3$ and $y = 1, 0, 0$, with $\sigma^2 = 1$ and $C = 100$. The point $x = 6$ scores {{plain penalty}}
    under the plain penalty, and {{with M}} under the one with $M$. They put it in different classes.
    """
    problem = [[0], [1], [3]], [1, 0, 0], 100, kernels.gaussian(1)
    plain, weighted = (float(fit(*problem).decision([6])) for fit in (svm.fit_landmarks, svm.fit))
    assert weighted < 0 < plain
    return {"plain penalty": plain, "with M": weighted}


cite(
    "Logistic regression could use the same features. But its cost is never exactly 0, so every landmark keeps a "
    "weight and the savings are lost. It is slow, and seldom done (line 237).",
    title="Kernels elsewhere",
    covers="S42",
)

prose(r"""
## Bias and variance

A classifier can fail in two ways. It may be too stiff to follow the truth, which is *bias*. Or it may follow the noise
in its samples, so that another training set would give another boundary, which is *variance*.

To measure them, we fit 12 noisy training sets and let the machines vote on 400 new points. Bias is the mean squared gap
between the share of votes for class 1 and the true class. Variance is the mean variance of the votes.
""")


def bias_and_variance(rng, *settings):
    """For each (C, σ²), on the same training sets."""
    new, sets = rng.uniform(-2, 2, (400, 2)), [wave(rng, 120, noise=0.5) for _ in range(12)]
    for price, variance in settings:
        votes = np.array([svm.fit(*data, price, kernels.gaussian(np.sqrt(variance))).predict(new) for data in sets])
        yield np.mean((votes.mean(axis=0) - (above_wave(new) > 0)) ** 2), votes.var(axis=0).mean()


@experiment(covers="S43")
def effect_of_c(rng):
    r"""A large $C$ trades bias for variance.

    At $\sigma^2 = 1$, raising $C$ from 0.1 to 100 takes the bias from {{bias at 0.1}} to {{bias at 100}}, and the
    variance from {{variance at 0.1}} to {{variance at 100}}.
    """
    small, large = bias_and_variance(rng, (0.1, 1), (100, 1))
    assert large[0] < small[0] and large[1] > small[1]
    return {"bias at 0.1": small[0], "bias at 100": large[0], "variance at 0.1": small[1], "variance at 100": large[1]}


@figure(
    slider=("C", [0.1, 1, 10, 100, 1000, 10000]),
    default=10,
    alt="A boundary through noisy samples that goes from nearly straight to contorted as C grows",
)
def varying_c(ax, price):
    r"""The fitted boundary against $C$, at $\sigma^2 = 1$. The dashed wave is the truth."""
    draw_fit(ax, price, 1)


@experiment(covers="S44")
def effect_of_width(rng):
    r"""A large $\sigma^2$ trades variance for bias.

    Wide bumps make smooth features. At $C = 1$, raising $\sigma^2$ from 0.05 to 5 takes the bias from {{bias at 0.05}}
    to {{bias at 5}}, and the variance from {{variance at 0.05}} to {{variance at 5}}.
    """
    narrow, wide = bias_and_variance(rng, (1, 0.05), (1, 5))
    assert wide[0] > narrow[0] and wide[1] < narrow[1]
    return {"bias at 0.05": narrow[0], "bias at 5": wide[0], "variance at 0.05": narrow[1], "variance at 5": wide[1]}


@figure(
    slider=("σ²", [0.02, 0.05, 0.2, 0.5, 1, 5]),
    default=0.2,
    alt="A boundary through noisy samples that goes from ragged to nearly straight as the kernel widens",
)
def varying_width(ax, variance):
    r"""The fitted boundary against $\sigma^2$, at $C = 1$. The samples are the same as above."""
    draw_fit(ax, 1, variance)


def draw_fit(ax, price, variance):
    points, labels = wave(np.random.default_rng(0), 120, noise=0.5)
    frame(ax, -2.1, 2.1)
    draw_regions(ax, svm.fit(points, labels, price, kernels.gaussian(np.sqrt(variance))))
    ax.contour(*on_grid(ax, above_wave), levels=[0], colors="gray", linestyles="--", linewidths=1)
    draw_samples(ax, points, labels)
    legend_beside(ax)


prose("## Choosing a kernel")

cite(
    r"In practice a package such as liblinear or libsvm does the minimising. It leaves you to choose $C$, the kernel "
    r"and, for the Gaussian kernel, $\sigma^2$ (lines 255 to 265).",
    title="What is left to you",
    covers="S45",
)


@derivation(covers="S46")
def no_kernel(d):
    """The linear kernel is no kernel at all. The features are the inputs, and the boundary is flat."""
    d.assume(Eq(x[0], 1))
    d.start(Eq(h(theta, x), 1))
    d.iff(theta[0] + Sum(theta[j] * x[j], (j, 1, n)) >= 0)


typo(
    r"$\theta^T x > 0$",
    r"$\theta^T x \ge 0$",
    prose="Line 259 breaks the tie otherwise than lines 137 and 229.",
    covers="E32",
)
cite(
    "The notes choose by size (lines 261 to 263 and 281 to 287).\n\n"
    "| Features $n$ | Samples $m$ | Use | Because |\n|---|---|---|---|\n"
    "| many | few | logistic regression, or a linear SVM | a curved boundary would overfit |\n"
    "| few | a moderate number | the Gaussian kernel | there are data enough for a curve |\n"
    "| few | very many | more features, then a linear model | the Gaussian kernel is too slow |",
    title="Which model?",
    covers="S47 S48 S49",
)
typo(
    "the Gaussian kernel for very large $m$",
    "for moderate $m$",
    prose="Line 263 recommends what line 287 rejects. Line 285 has it right.",
    covers="E33",
)
cite(
    "Not every similarity will do. Mercer's condition asks that the kernel matrix of any set of points be symmetric "
    "and positive semidefinite (line 267). The last section shows what that buys.",
    title="Mercer's condition",
    covers="S50",
)


@experiment(covers="S51")
def not_a_kernel(rng):
    r"""A similarity that is no kernel.

    Call two numbers alike if they are at most 1 apart. On the points 0, 1 and 2, the matrix has the eigenvalue
    {{smallest eigenvalue}}, which is $1 - \sqrt 2$. So the "penalty" could be made as negative as we like. The Gaussian
    kernel passes the same test, there and on random points.
    """
    points = np.array([[0.0], [1.0], [2.0]])
    table = 1.0 * (np.abs(points - points.T) <= 1)
    assert not kernels.is_mercer(table) and np.isclose(kernels.smallest_eigenvalue(table), 1 - np.sqrt(2))
    assert all(kernels.is_mercer(kernels.gaussian(1)(some, some)) for some in (points, rng.normal(size=(40, 3))))
    return {"smallest eigenvalue": kernels.smallest_eigenvalue(table)}


cite(
    "There are other valid kernels, such as the polynomial one below and kernels on strings. The Gaussian is the usual "
    "choice (line 269).",
    title="Other kernels",
    covers="S52",
)
degree, offset = sizes("d"), symbols("c", nonnegative=True)
polynomial = define(
    "poly",
    x,
    landmark,
    (weights(x).T * weights(landmark) + offset) ** degree,
    latex=r"\operatorname{poly}(#1, #2)",
    title="The polynomial kernel",
    prose="With $d = 1$ and $c = 0$ it is the linear kernel, a plain inner product.",
)
pair = weights(x), weights(landmark)
tie(kernels.polynomial, polynomial(x, landmark), *pair, degree, offset, call=lambda f, x, l, d, c: f(int(d), c)(x, l))
tie(kernels.linear, pair[0].T * pair[1], *pair, call=lambda f, x, l: f()(x, l))

prose("## More than two classes")


@experiment(covers="S53")
def one_against_all(rng):
    """One against all.

    Train a machine for each class, to tell it from the rest, and predict the class whose machine scores highest. A tie
    goes to the first. On three clouds, the {{machines}} linear machines together have an accuracy of {{accuracy}} on
    new points.
    """
    labels, centres = np.arange(390) % 3, np.array([[0, 2], [-2, -1], [2, -1]])
    points = centres[labels] + rng.normal(0, 0.7, (390, 2))
    model = svm.one_against_all(points[:90], labels[:90], 1, kernels.linear())
    scores = np.array([machine.theta[0] + points[90:] @ machine.theta[1:] for machine in model.machines])
    assert (model.predict(points[90:]) == scores.argmax(axis=0)).all()
    accuracy = np.mean(model.predict(points[90:]) == labels[90:])
    assert accuracy > 0.9
    return {"machines": len(model.machines), "accuracy": accuracy}


prose("## Training cannot get stuck")

cite(
    "A neural network may do as well in all these cases, but takes longer to train (line 289).",
    title="Neural networks",
    covers="S54",
)
mercer = assumption(Q.positive_semidefinite(M), title="The kernel is valid")
share = Contains(t, Interval(0, 1))


def curve(first, second):
    return Sum(cost1((1 - t) * first + t * second), (i, 1, m))


def chord(first, second):
    return Sum((1 - t) * cost1(first) + t * cost1(second), (i, 1, m))


@derivation(covers="S55")
def hinge_is_convex(d):
    """The hinges are convex. A function is *convex* if its graph never rises above a chord."""
    d.assume(share)
    one = d.show(cost1((1 - t) * a + t * b) <= (1 - t) * cost1(a) + t * cost1(b))
    d.show(Eq(cost0(a), cost1(-a)), "the other is its mirror image")
    d.show(curve(p[i], q[i]) <= chord(p[i], q[i]), "add up", by=one.at({a: p[i], b: q[i]}).for_all((i, 1, m)))


@derivation(covers="S55")
def penalty_is_convex(d):
    """The penalty is convex. For a square, the chord clears the curve by a product of things that are not negative."""
    d.start((1 - t) * a**2 + t * b**2 - ((1 - t) * a + t * b) ** 2)
    d.equals(sympy.factor(to_sympy((1 - t) * a**2 + t * b**2 - ((1 - t) * a + t * b) ** 2)), "factored by SymPy")
    d.say("The same happens with a matrix in the middle. This is where Mercer's condition is needed.")
    d.assume(share, mercer)
    gap = weights(u) - weights(v)
    d.start((1 - t) * B_M(u) + t * B_M(v) - B_M((1 - t) * u + t * v))
    d.equals(t * (1 - t) / 2 * gap.T * M * gap)
    d.at_least(0, "$M$ is semidefinite")


@derivation(covers="S55")
def objective_is_convex(d):
    """The objective is convex. Scores are linear in the parameters, and sums with positive weights keep convexity."""
    d.assume(share)
    mix, at_u, at_v = (1 - t) * u + t * v, s(i) * u.T * xs(i), s(i) * v.T * xs(i)
    summed = hinge_is_convex[-1].at({p: stack(at_u, (i, 1, m)), q: stack(at_v, (i, 1, m))})
    below = d.show(curve(at_u, at_v) <= chord(at_u, at_v), "at the scores of $u$ and $v$", by=summed)
    d.assume(binary_labels)
    d.start(A(mix))
    d.equals(curve(at_u, at_v), "one hinge for both classes")
    d.at_most(chord(at_u, at_v), by=below)
    fit = d.equals((1 - t) * A(u) + t * A(v))
    d.assume(mercer)
    d.start(J_M(mix))
    d.at_most(C * ((1 - t) * A(u) + t * A(v)) + B_M(mix), "$C$ is not negative", by=fit)
    d.at_most((1 - t) * J_M(u) + t * J_M(v), "the penalty is convex", by=penalty_is_convex[1])


@derivation(covers="S55")
def convexity(d):
    """Both problems are convex. The last inequality holds for all $u$, $v$ and $t$, and $J$ is the case $M = I$."""
    d.assume(binary_labels, mercer)
    under = d.show(implies(share, objective_is_convex.statement), by=objective_is_convex[-1])
    d.show(convex(J_M(theta), theta), by=under.for_all(t, v, u))
    d.show(Eq(subs(J_M(theta), {M: Identity(n)}), J(theta)))


locally_lowest = define(
    "local",
    best,
    for_all(implies(norm(theta - best) <= epsilon, J_M(best) <= J_M(theta)), theta),
    latex=r"\operatorname{local}(#1)",
    title="A local minimum",
    prose=r"Nothing within some distance $\varepsilon$ is lower.",
)


@derivation(covers="S55")
def short_step(d):
    r"""A short step rules out a distant rival.

    From a local minimum, step towards any $v$, but stay within $\varepsilon$. The step does not go down. By convexity
    it ends on or below the chord to $v$, so the chord does not go down either.
    """
    promise = d.show(implies(locally_lowest(best) & (norm(u - best) <= epsilon), J_M(best) <= J_M(u)))
    d.assume(t > 0, t <= 1, t * norm(v - best) <= epsilon)
    mix = (1 - t) * best + t * v
    d.start(norm(mix - best))
    d.equals(t * norm(v - best))
    short = d.at_most(epsilon)
    d.assume(binary_labels, mercer)
    d.start(locally_lowest(best))
    d.implies(J_M(best) <= J_M(mix), "the step is short", by=[short, promise.at({u: mix})])
    d.implies(J_M(best) <= (1 - t) * J_M(best) + t * J_M(v), "convexity", by=objective_is_convex[-1].at({u: best}))
    d.implies(J_M(best) <= J_M(v), "$t > 0$")


@derivation(covers="S55")
def local_is_global(d):
    """Every local minimum is global. However far away $v$ is, some step towards it is short enough."""
    step = epsilon / (epsilon + norm(v - best))
    fits = d.show(And(step > 0, step <= 1, step * norm(v - best) <= epsilon))
    d.assume(binary_labels, mercer)
    rival = d.show(implies(locally_lowest(best), J_M(best) <= J_M(v)), by=[fits, short_step[-1].at({t: step})])
    d.show(implies(locally_lowest(best), minimises(best, J_M(theta), theta)), "$v$ was any point", by=rival.for_all(v))


@experiment(covers="S56")
def any_start(rng):
    """Any start reaches the minimum.

    From {{starts}} random starts, the solver ends at an objective of {{objective}}, with a spread of {{spread}}. That
    is also the value of the dual, which the next chapter proves that no parameters can beat.
    """
    (points, labels), kernel = wave(rng, 60), kernels.gaussian(0.7)
    table, values = kernel(points, points), []
    for seed in rng.integers(2**32, size=5):
        machine = svm.fit(points, labels, 5, kernel, seed=seed)
        values.append(svm.kernel_cost([machine.theta[0], *(2 * labels - 1) * machine.alpha], table, labels, 5))
        assert np.isclose(values[-1], svm.dual_value(machine.alpha, table, labels), rtol=1e-6)
    assert np.ptp(values) < 1e-6 * min(values)
    return {"starts": len(values), "objective": min(values), "spread": np.ptp(values)}
