r"""Kernels.

A score that is linear in $x$ can only draw a flat boundary. But the score may be linear in any *features* that we care
to compute from $x$, and then the boundary can bend. This chapter builds such features from one idea: how close is $x$
to each of a few chosen points?
"""

import numpy as np
import sympy

from chalkproof import *
from derivations._plane import draw_regions, draw_samples, frame, legend_beside, on_grid
from derivations.ch01_least_squares import xs
from derivations.notation import i, j, m, n, sigma, theta, x, z
from numeric import kernels, svm

landmark = vector("l", n + 1, first=0)
landmarks = family("l", n + 1, first=0, latex="l^{(#1)}")
r = symbols("r", nonnegative=True)
c = symbols("c")

prose("## Features")

predicted = define(
    "class",
    z,
    Piecewise((1, z >= 0), (0, True)),
    latex=r"\operatorname{class}(#1)",
    title="From a score to a class",
)
h = define(
    "h",
    theta,
    x,
    predicted(theta.T * x),
    latex="h_{#1}(#2)",
    title="The SVM's hypothesis",
    prose="An SVM gives a class outright, and no probability.",
    covers="S25",
)
tie(svm.Machine.predict, h(theta, x), theta, x, assuming=Eq(x[0], 1), call=lambda f, t, x: f(svm.Machine(t), x[1:]))

monomials = define(
    "f",
    x,
    Matrix([x[1], x[2], x[1] * x[2], x[1] ** 2]),
    latex=r"f^{\mathrm{poly}}(#1)",
    title="Polynomial features",
    prose="Products of the inputs are the obvious features to try, but their number explodes with the degree.",
    covers="S26",
)


@derivation(covers="S26")
def polynomial_score(d):
    """A curved score is linear in its features. So the last two chapters apply to it unchanged."""
    d.assume(n >= 4)
    d.start(theta[0] + theta[1] * x[1] + theta[2] * x[2] + theta[3] * x[1] * x[2] + theta[4] * x[1] ** 2)
    d.equals(theta[0] + Sum(theta[j] * monomials(x)[j], (j, 1, 4)))


@figure(covers="F11", alt="A cluster of one class inside a ring of the other, with a closed curve between them")
def ring(ax):
    """No line separates these classes. The curve is an SVM, fitted with the features that this chapter builds."""
    rng = np.random.default_rng(1)
    labels = np.repeat([1, 0], [30, 50])
    angle = rng.uniform(0, 2 * np.pi, len(labels))
    radius = np.where(labels, rng.uniform(0.1, 1.3, len(labels)), rng.uniform(1.8, 2.6, len(labels)))
    points = (radius * (1 + 0.15 * np.sin(3 * angle)) * [np.cos(angle), np.sin(angle)]).T
    frame(ax, -3.2, 3.2)
    draw_regions(ax, svm.fit_landmarks(points, labels, 10, kernels.gaussian(1)))
    draw_samples(ax, points, labels)
    legend_beside(ax)


prose(r"""
## The Gaussian kernel

Pick a point $l$, called a *landmark*. Its feature should be 1 at $l$ and fade to 0 far away. A function that measures
similarity in this way is a *kernel*.
""")

bump = define(
    "kappa",
    r,
    exp(-(r**2) / (2 * sigma**2)),
    latex=r"\kappa(#1)",
    title="A bell curve",
    prose=r"The similarity at distance $r$. Its width is $\sigma$.",
)
similarity = define(
    "sim",
    x,
    landmark,
    exp(-(norm(x - landmark) ** 2) / (2 * sigma**2)),
    latex=r"\operatorname{sim}(#1, #2)",
    title="The Gaussian kernel",
    covers="S27",
)
f = define(
    "f",
    j,
    x,
    similarity(x, landmarks[j]),
    latex="f_{#1}(#2)",
    title="One feature for each landmark",
    covers="S27",
)


@derivation(covers="S28")
def in_coordinates(d):
    """The kernel in coordinates. The constant entry is the same in both points, so it drops out."""
    d.assume(Eq(x[0], landmark[0]))
    d.start(similarity(x, landmark))
    d.equals(exp(-Sum((x[j] - landmark[j]) ** 2, (j, 1, n)) / (2 * sigma**2)))


@derivation
def by_inner_products(d):
    """The kernel from inner products. In this form one matrix product gives the kernel for a whole table of points."""
    d.start(norm(x - landmark) ** 2)
    d.equals((x - landmark).T * (x - landmark))
    d.equals(norm(x) ** 2 - 2 * x.T * landmark + norm(landmark) ** 2, "multiply out")
    d.start(similarity(x, landmark))
    d.equals(exp((x.T * landmark - norm(x) ** 2 / 2 - norm(landmark) ** 2 / 2) / sigma**2))


def with_width(kernel, point, other, width):
    return kernel(width)(point[1:], other[1:])


tie(kernels.gaussian, in_coordinates, x, landmark, sigma, call=with_width)


@derivation(covers="S29")
def near_and_far(d):
    r"""Near a landmark 1, and far from it 0.

    The kernel depends on $x$ only through its distance from $l$. So we take limits in that distance, and they hold
    however $x$ comes or goes.
    """
    d.show(Eq(similarity(x, landmark), bump(norm(x - landmark))))
    d.show(Eq(Limit(bump(r), r, 0, "+"), 1))
    d.show(Eq(Limit(bump(r), r, oo), 0))


@derivation(covers="S31")
def fades(d):
    """The feature fades with distance. It is at most 1, and never quite reaches 0."""
    d.show((similarity(x, landmark) > 0) & (similarity(x, landmark) <= 1))
    d.show(decreasing(bump(r), r))


@derivation(covers="S32")
def wider(d):
    r"""A larger $\sigma^2$ makes a wider bump.

    The peak stays at 1, and every other value rises with $\sigma$, and so with $\sigma^2$.
    """
    d.assume(r > 0)
    d.start(diff(bump(r), sigma))
    d.equals(sympy.diff(to_sympy(bump(r)), to_sympy(sigma)), "computed by SymPy")
    d.greater_than(0)
    d.assume(Ne(x, landmark))
    d.show(increasing(similarity(x, landmark), sigma))


@experiment(covers="S30")
def one_landmark(rng):
    r"""A landmark at (3, 5).

    With $\sigma^2 = 1$ the feature is {{at the landmark}} at the landmark, {{one unit away}} one unit away and
    {{five units away}} five units away, whatever the direction.
    """
    angle = rng.uniform(0, 2 * np.pi)
    points = [3, 5] + np.outer([0, 1, 5], [np.cos(angle), np.sin(angle)])
    at, near, far = kernels.gaussian(1)(points, [3, 5])
    assert at == 1 and np.isclose(near, np.exp(-0.5)) and far < 1e-5
    return {"at the landmark": at, "one unit away": near, "five units away": far}


@figure(
    covers="F13 F14 F15",
    slider=("σ²", [0.25, 0.5, 1, 2, 3]),
    default=1,
    bare=True,
    alt="A bell-shaped surface over the point (3, 5), and its circular contours",
)
def bell(canvas, variance):
    r"""The feature of the landmark (3, 5). Try $\sigma^2 = 0.5$ and $\sigma^2 = 3$, as the notes do."""
    surface, flat = canvas.add_subplot(121, projection="3d"), canvas.add_subplot(122)
    flat.set(xlim=(-1, 7), ylim=(1, 9), aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
    kernel = kernels.gaussian(np.sqrt(variance))
    surface.plot_wireframe(*on_grid(flat, lambda points: kernel(points, [3, 5]), 49), rstride=2, cstride=2, lw=0.4)
    surface.set(xlabel="$x_1$", ylabel="$x_2$", title="$f_1$", zlim=(0, 1), zticks=[0, 0.5, 1])
    surface.set(xticks=[0, 3, 6], yticks=[2, 5, 8])
    flat.contour(*on_grid(flat, lambda points: kernel(points, [3, 5])), levels=[0.1, 0.3, 0.5, 0.7, 0.9], colors="C0")
    flat.plot(3, 5, "+", color="black")
    flat.yaxis.set(label_position="right", ticks_position="right")  # clear of the surface's labels
    flat.spines["left"].set_visible(False)
    flat.spines["right"].set_visible(True)


prose("""
## Three landmarks

A weighted sum of bumps is a landscape, and class 1 is the land above sea level. The notes try this with three landmarks
and weights chosen by hand (line 187).
""")

score = define(
    "score",
    x,
    -0.5 + 1 * f(1, x) + 1 * f(2, x) + 0 * f(3, x),
    latex=r"\operatorname{score}(#1)",
    title="The notes' example",
    prose=r"Here $\theta = (-0.5, 1, 1, 0)$. The third landmark has no weight, so it has no effect.",
)


@derivation
def reach(d):
    r"""How far a bump reaches. It stays above $1/c$ out to a distance that is proportional to $\sigma$."""
    d.assume(c >= 1)
    d.start(norm(x - landmark) <= sigma * sqrt(2 * log(c)))
    d.iff(norm(x - landmark) ** 2 / (2 * sigma**2) <= log(c), "square")
    d.iff(similarity(x, landmark) >= 1 / c, "negate and exponentiate")


@derivation(covers="S34")
def near_means_one(d):
    """Near either landmark, the class is 1. One bump of height ½ cancels the intercept, and the other can only help."""
    radius = sigma * sqrt(2 * log(2))
    d.start((norm(x - landmarks[1]) <= radius) | (norm(x - landmarks[2]) <= radius))
    reaches = [reach.at({landmark: landmarks[one], c: 2}) for one in (1, 2)]
    d.implies((f(1, x) >= Rational(1, 2)) | (f(2, x) >= Rational(1, 2)), "$c = 2$", by=reaches)
    d.implies(score(x) >= 0, "features are positive")
    d.implies(Eq(predicted(score(x)), 1))


@derivation(covers="S34")
def far_means_zero(d):
    """Far from both, the class is 0. Two bumps, each below ¼, cannot cancel the intercept."""
    radius = sigma * sqrt(2 * log(4))
    d.start((norm(x - landmarks[1]) > radius) & (norm(x - landmarks[2]) > radius))
    reaches = [reach.at({landmark: landmarks[one], c: 4}) for one in (1, 2)]
    d.implies((f(1, x) < Rational(1, 4)) & (f(2, x) < Rational(1, 4)), "$c = 4$", by=reaches)
    d.implies(score(x) < 0, "add them")
    d.implies(Eq(predicted(score(x)), 0))


THREE = np.array([[2.0, 6.5], [5.0, 6.5], [4.5, 2.0]])
NEAR, FAR = np.array([1.8, 6.3]), np.array([0.8, 1.5])


def example(variance=1):
    return svm.Machine(np.array([-0.5, 1, 1, 0]), THREE, kernels.gaussian(np.sqrt(variance)))


@experiment(covers="S33")
def two_points(rng):
    r"""The notes' two test points.

    With $\sigma^2 = 1$, a point close to $l^{(1)}$ has $f_1$ = {{f₁ near}} and scores {{near}}, so it is class 1. A
    point far from all three landmarks scores {{far}}, and is class 0. The notes round these to ±0.5.
    """
    near, far = THREE[0] + rng.uniform(-0.1, 0.1, 2), FAR + rng.uniform(-0.1, 0.1, 2)
    features, scores = kernels.gaussian(1)([near, far], THREE), example().decision([near, far])
    assert np.allclose(features, [[1, 0, 0], [0, 0, 0]], atol=0.02) and np.allclose(scores, [0.5, -0.5], atol=0.02)
    assert example().predict([near, far]).tolist() == [1, 0]
    return {"f₁ near": features[0, 0], "near": scores[0], "far": scores[1]}


@experiment(covers="S35")
def islands(rng):
    r"""Class 1 is an island, or two.

    We count the connected regions of class 1 on a fine grid. There are {{regions at σ² = 0.5}} at $\sigma^2 = 0.5$,
    which merge into {{regions at σ² = 2}} at $\sigma^2 = 2$. They hold $l^{(1)}$ and $l^{(2)}$ but not $l^{(3)}$, and
    class 0 surrounds them, which no straight boundary could do.
    """
    from scipy.ndimage import label

    ticks = np.linspace(-2, 11, 80) + rng.uniform(-0.1, 0.1)
    points, counts = np.dstack(np.meshgrid(ticks, ticks)).reshape(-1, 2), []
    for machine in (example(0.5), example(2)):
        classes = machine.predict(points).reshape(80, 80)
        assert machine.predict(THREE).tolist() == [1, 1, 0] and classes.sum() == classes[1:-1, 1:-1].sum()
        counts.append(label(classes)[1])
    assert counts == [2, 1]
    return {"regions at σ² = 0.5": counts[0], "regions at σ² = 2": counts[1]}


@figure(
    covers="F12 F16 F17",
    slider=("σ²", [0.25, 0.5, 0.75, 1, 1.5, 2]),
    default=1,
    alt="Three landmarks, with a closed boundary around the first two, and a test point on each side of it",
)
def three_landmarks(ax, variance):
    r"""The boundary for $\theta = (-0.5, 1, 1, 0)$. These weights are the notes' own, and are not fitted."""
    machine = example(variance)
    frame(ax, -0.5, 9)
    draw_regions(ax, machine)
    ax.plot(*THREE.T, "^", color="black", label="landmarks")
    for number, point in enumerate(THREE, 1):
        ax.annotate(f"$l^{{({number})}}$", point, (4, 1), textcoords="offset points")
    for point, colour, marker in ((NEAR, "C3", "D"), (FAR, "C5", "s")):
        ax.plot(*point, marker, color=colour, markersize=5, label=f"score ${machine.decision(point):+.2f}$")
    legend_beside(ax)


prose("""
## Where to put the landmarks

Put one on every training sample. Then there are landmarks wherever there are data, and training can give weight to the
useful ones.
""")

on_the_samples = assumption(
    for_all(Eq(landmarks[j], xs(j)), (j, 1, m)), title="A landmark on each sample", covers="S36"
)
features = define(
    "features",
    x,
    stack(Piecewise((1, Eq(j, 0)), (f(j, x), True)), (j, 0, m)),
    latex="f(#1)",
    title="The feature vector",
    prose=r"It has $m + 1$ entries, with $f_0 = 1$ for the intercept. The notes write $f^{(i)}$ for $f(x^{(i)})$.",
    covers="S36",
)


@derivation(covers="S37")
def own_feature(d):
    """A sample's own feature is 1. Its landmark lies exactly on it."""
    d.assume(on_the_samples, between(i, 1, m))
    d.start(features(xs(i))[i])
    d.equals(similarity(xs(i), landmarks[i]))
    d.equals(similarity(xs(i), xs(i)), "$l^{(i)} = x^{(i)}$")
    d.equals(1, "the distance is 0")


typo("根可以据", "可以根据", prose="Line 153 has its characters out of order.", covers="E34")
typo(
    r"$\theta^T f = \pm 0.5$",
    r"$\theta^T f \approx \pm 0.5$",
    prose="Lines 191 and 193 get an exact score from approximate features.",
    covers="E34",
)
typo(
    "maths and prose run together",
    "near $l^{(1)}$ or $l^{(2)}$ predict 1, and far from both predict 0",
    prose="Line 195 is garbled. Throughout the notes, each formula also appears twice: flattened, and then as LaTeX.",
    covers="E34",
)
