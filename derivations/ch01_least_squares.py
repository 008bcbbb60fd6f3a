r"""From likelihood to least squares.

Why fit a line by *squared* errors, and not by absolute ones or fourth powers? Because if the errors are Gaussian, the
least-squares line is the one that makes the data most probable. This chapter proves that.

Chapters 1 to 6 follow the regression notes, 《机器学习算法总结——回归》 (*A summary of machine-learning algorithms:
regression*). Line numbers point into them, and this chapter covers lines 5 to 31.
"""

import numpy as np
import sympy

from chalkproof import *
from derivations.notation import X, Y, i, j, k, m, n, sigma, theta, x, y
from numeric import families, features, linear

mu, epsilon = symbols("mu"), symbols("epsilon", latex=r"\varepsilon")

prose(r"""
## The model

There are $m$ samples, each with $n$ features. A sample is a column $x = (x_0, x_1, \dots, x_n)$ with a target $y$, and
the parameters $\theta = (\theta_0, \dots, \theta_n)$ are a column of the same length. A superscript in brackets picks
a sample and a subscript picks an entry, so $x^{(i)}_j$ is feature $j$ of sample $i$. Everything is real, and $\log$ is
the natural logarithm.
""")

xs = define(
    "x",
    i,
    row(X, i).T,
    latex="x^{(#1)}",
    title="The samples",
    prose=r"The *design matrix* $X$ has a row for each sample, and so is $m \times (n + 1)$. Its column 0 is all ones.",
    covers="R11",
)
ys = define("y", i, Y[i], latex="y^{(#1)}", title="The targets", prose="They form one column $y$.", covers="R11")
h = define(
    "h",
    theta,
    x,
    Sum(theta[j] * x[j], (j, 0, n)),
    latex="h_{#1}(#2)",
    title="The linear hypothesis",
    prose="The prediction is a weighted sum of the features.",
    covers="R1",
)
constant_feature = assumption(
    Eq(x[0], 1),
    title="The constant feature",
    prose=r"Entry 0 of a sample is not measured. Fixing it at 1 makes $\theta_0$ an intercept, with no special case.",
    covers="R1",
)


@derivation(covers="R2")
def inner_product(d):
    """The hypothesis as an inner product. This short form is the one that we compute with."""
    d.show(Eq(h(theta, x), theta.T * x))


@derivation(covers="R2")
def two_features(d):
    """Two features give a plane. The general formula contains the notes' first example (line 5)."""
    d.assume(constant_feature)
    d.start(h(theta, x))
    d.equals(theta[0] + Sum(theta[j] * x[j], (j, 1, n)), "split off the intercept")
    d.assume(Eq(n, 2))
    d.equals(theta[0] + theta[1] * x[1] + theta[2] * x[2], "write out the sum")


tie(linear.predict, h(theta, x), theta, x)

prose(r"""
## Noise

No line passes through real data, so we model what is left over. Write $y^{(i)} = \theta^T x^{(i)} + \varepsilon^{(i)}$,
and suppose that the errors $\varepsilon^{(i)}$ are independent of each other and of the features, and share one
Gaussian distribution.
""")

noise = distribution(
    "p",
    epsilon,
    1 / (sqrt(2 * pi) * sigma) * exp(-(epsilon**2) / (2 * sigma**2)),
    title="Gaussian noise",
    prose=r"The density of $N(0, \sigma^2)$.",
    covers="R3",
)
cite(
    "The central limit theorem is the usual defence of this choice: a sum of many independent effects of finite "
    "variance, none of which dominates, is close to Gaussian. Positive effects that multiply become a sum once you "
    "take logarithms.",
    title="Why Gaussian?",
    covers="R6",
)


@derivation(covers="R3")
def noise_moments(d):
    r"""The noise is what it claims to be. Its total probability is 1, its mean 0 and its variance $\sigma^2$."""
    d.show(Eq(Integral(noise(epsilon), (epsilon, -oo, oo)), 1))
    d.show(Eq(Expectation(epsilon, noise(epsilon)), 0))
    d.show(Eq(Variance(epsilon, noise(epsilon)), sigma**2))


raised = define(
    "raised",
    stack(theta[j] + mu * indicator(Eq(j, 0)), (j, 0, n)),
    latex=r"\tilde\theta",
    title="A raised intercept",
    prose=r"""This is $\theta$ with $\mu$ added to $\theta_0$. Square brackets stack entries into a column, and the
    *indicator* $\mathbb{1}\{\cdot\}$ is 1 if its condition holds and 0 if not.""",
)


@derivation(covers="R5")
def zero_mean(d):
    r"""A mean of zero costs nothing.

    If the noise has mean $\mu$, move $\mu$ into the intercept. The targets stay the same, and the noise that is left,
    $\varepsilon - \mu$, has mean 0.
    """
    d.assume(constant_feature)
    d.start(theta.T * x + epsilon)
    d.equals(theta.T * x + mu * x[0] + (epsilon - mu), r"add and subtract $\mu$")
    d.equals(raised.T * x + (epsilon - mu), r"join $\mu$ to $\theta_0$")
    d.say("The new mean is 0 for Gaussian noise,")
    d.show(Eq(Integral((epsilon - mu) * noise(epsilon - mu), (epsilon, -oo, oo)), 0))
    d.say(r"and for noise of any shape that takes the values $\varepsilon_j$ with probabilities $q_j$.")
    q, values = vector("q", k), vector("epsilon", k, latex=r"\varepsilon")
    total, mean = Sum(q[j], (j, 1, k)), Sum(values[j] * q[j], (j, 1, k))
    d.assume(Eq(total, 1), Eq(mean, mu))
    d.start(Sum((values[j] - mu) * q[j], (j, 1, k)))
    d.equals(mean - mu * total, "split the sum")
    d.equals(0)


p = distribution(
    "p",
    y,
    x,
    theta,
    1 / (sqrt(2 * pi) * sigma) * exp(-((y - theta.T * x) ** 2) / (2 * sigma**2)),
    latex=r"p(#1 \mid #2; #3)",
    title="A Gaussian about the line",
    prose=r"The density of $N(\theta^T x, \sigma^2)$.",
)


@derivation(covers="R4")
def target_density(d):
    r"""The density of a target.

    The target is at most $y$ exactly when the noise is at most $y - \theta^T x$. The slope of that probability is the
    target's density, and it is the same bell, moved to sit on the line.
    """
    d.start(diff(Integral(noise(epsilon), (epsilon, -oo, y - theta.T * x)), y))
    d.equals(noise(y - theta.T * x), "the upper limit moves at rate 1")
    d.equals(p(y, x, theta))


@erratum("ill-formed", covers="E1")
def missing_transpose(d):
    r"""A missing transpose. Line 13 gives the mean as $\theta x^{(i)}$, but two columns cannot be multiplied."""
    d.assume(between(i, 1, m))
    mean = Expectation(y, p(y, xs(i), theta), latex=r"\mathrm{E}[y \mid x^{(i)}]")
    d.written(Eq(mean, theta * xs(i)))
    d.corrected(Eq(mean, theta.T * xs(i)))


tie(families.gaussian_density, p(y, x, theta), y, theta.T * x, sigma, of=target_density)

prose(r"""
## The likelihood

Now hold the data still and let $\theta$ vary. The density of the targets that we saw, read as a function of $\theta$,
is the *likelihood*. Independence makes it a product, and a logarithm turns the product into a sum.
""")

L = define("L", theta, Product(p(ys(i), xs(i), theta), (i, 1, m)), title="The likelihood", covers="R7")
ell = define("ell", theta, log(L(theta)), latex=r"\ell(#1)", title="The log-likelihood", covers="R7")
J = define(
    "J",
    theta,
    Rational(1, 2) * Sum((theta.T * xs(i) - ys(i)) ** 2, (i, 1, m)),
    title="The least-squares cost",
    prose=r"The $\tfrac12$ is there to cancel the 2 that differentiating will bring down.",
    covers="R9",
)
peak = 1 / (sqrt(2 * pi) * sigma)


@derivation
def log_density(d):
    """The log of a bell is a parabola. This is where the square in least squares comes from."""
    d.start(log(noise(epsilon)))
    d.equals(sympy.expand_log(to_sympy(log(noise(epsilon)))), "expanded by SymPy")
    d.equals(log(peak) - epsilon**2 / (2 * sigma**2), "collect the constants")


@derivation(covers="R8")
def log_likelihood(d):
    """The Gaussian log-likelihood. Each sample adds one constant and one squared error."""
    error = ys(i) - theta.T * xs(i)
    d.start(ell(theta))
    d.equals(Sum(log(peak * exp(-(error**2) / (2 * sigma**2))), (i, 1, m)), "the log of a product")
    d.equals(
        m * log(peak) - 1 / sigma**2 * Rational(1, 2) * Sum(error**2, (i, 1, m)),
        "a parabola for each sample",
        by=log_density.at({epsilon: error}).for_all((i, 1, m)),
    )


@derivation(covers="R10")
def maximum_likelihood(d):
    r"""Maximum likelihood is least squares.

    The first term has no $\theta$ in it, and the second is $J$ times a negative number. So whatever lowers $J$ raises
    $\ell$, and we can find the best $\theta$ without ever knowing $\sigma$.
    """
    d.start(ell(theta))
    split = d.equals(m * log(peak) - J(theta) / sigma**2, "the square hides the error's sign", by=log_likelihood)
    d.show(Eq(argmax(ell(theta), theta), argmin(J(theta), theta)), by=split.for_all(theta))


tie(linear.cost, J(theta), theta, X, Y)
tie(linear.log_likelihood, log_likelihood, theta, X, Y, sigma)


@figure(covers="F18", panels=2, alt="A line through scattered points, and a bell-shaped histogram of its residuals")
def residuals(axes):
    """A least-squares line and its residuals.

    Left: the fit makes the squares of the vertical gaps as small as it can. Right: the same gaps, against the Gaussian
    density from which the noise was drawn.
    """
    rng, spread = np.random.default_rng(3), 0.8
    inputs = rng.uniform(0, 5, 120)
    targets = 1 + 0.9 * inputs + rng.normal(0, spread, 120)
    design = features.with_intercept(inputs)
    fitted = linear.predict(linear.fit(design, targets), design)
    left, right = axes
    left.vlines(inputs, fitted, targets, color="0.6", linewidth=0.6)
    left.plot(inputs, targets, "o", markersize=2.5)
    left.plot(np.sort(inputs), fitted[np.argsort(inputs)], label=r"$h_\theta(x)$")
    left.set(xlabel="$x_1$", ylabel="$y$")
    left.legend()
    errors = np.linspace(-3, 3, 100)
    right.hist(targets - fitted, bins=np.linspace(-3, 3, 14), density=True, alpha=0.5)
    right.plot(errors, families.gaussian_density(errors, 0, spread), color="C1", label=r"$p(\varepsilon)$")
    right.set(xlabel="residual", ylabel="density")
    right.legend(loc="upper right")
