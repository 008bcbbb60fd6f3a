r"""Exponential families and GLMs.

Least squares and logistic regression ended in the same update: error times feature. That is no accident. The Gaussian
and the Bernoulli distribution are two cases of one pattern, and every distribution that fits the pattern gives a
regression with that update. The pattern also explains where the sigmoid came from. The notes set it out on lines
186 to 246.
"""

import numpy as np
import sympy

from chalkproof import *
from derivations.ch01_least_squares import xs, ys
from derivations.ch02_normal_equation import D
from derivations.ch03_gradient_descent import A, semidefinite_form, u
from derivations.ch04_logistic_regression import binary, g, overlapping_classes, penalty, penalty_slopes
from derivations.notation import X, Y, i, k, lam, m, n, theta, x, y, z
from numeric import descent, families, glm, linear, logistic, newton

half = Rational(1, 2)
eta, mu, phi = symbols("eta"), symbols("mu"), symbols("phi", latex=r"\varphi")
outcome, N = indices("y"), sizes("N")

prose(r"""
## The pattern

In an *exponential family* the outcome $y$ and the parameter $\eta$ meet in one place only: an inner product inside an
exponential. Three functions fix the family, and $\eta$, the *natural parameter*, then picks a member.

- $T(y)$, the *sufficient statistic*, is all that the parameter sees of the outcome. Often it is $y$ itself.
- $b(y)$ weighs the outcomes before the parameter has any say.
- $a(\eta)$, the *log-partition function*, makes the probabilities add up to 1.

We take outcomes numbered 1 to $N$ first, and let $\eta$ have any number $k$ of entries.
""")

etas = vector("eta", k)
b_, T_ = family("b", nonnegative=True, latex="b(#1)"), family("T", k, latex="T(#1)")
unknown = symbols("a", latex=r"a(\eta)")
member = distribution(
    "p",
    outcome,
    etas,
    unknown,
    b_[outcome] * exp(etas.T * T_[outcome] - unknown),
    over=(1, N),
    latex="p(#1; #2)",
    title="An exponential family",
    covers="R46",
)
mass = Sum(b_[outcome] * exp(etas.T * T_[outcome]), (outcome, 1, N))
some_mass = assumption(mass > 0, title="Some outcome is possible")


@derivation(covers="R47")
def normaliser(d):
    r"""There is no choice about $a$. The factor $e^{-a(\eta)}$ is the same for every outcome, so it comes out."""
    d.assume(some_mass)
    d.start(Eq(Sum(member(outcome, etas, unknown), (outcome, 1, N)), 1))
    d.iff(Eq(exp(-unknown) * mass, 1), "take out the factor")
    d.iff(Eq(unknown, log(mass)), "take logs")


prose("For a continuous outcome an integral takes the place of the sum. We check that case for the Gaussian, below.")

partition = define("partition", etas, log(mass), latex="a(#1)", title="The log-partition function", covers="R46")


@derivation
def moments(d):
    r"""The derivatives of $a$ are the mean and the variance.

    Each derivative brings a $T(y)$ down from the exponent. So $a$ is more than a constant to be tidied away: it holds
    the moments, and since a variance is never negative, it is convex.
    """
    d.assume(some_mass)
    density = member(outcome, etas, partition(etas))
    d.start(grad(partition(etas), etas))
    d.equals(Sum(b_[outcome] * exp(etas.T * T_[outcome]) * T_[outcome], (outcome, 1, N)) / mass, "the chain rule")
    d.equals(Expectation(T_[outcome], density))
    d.show(Eq(hessian(partition(etas), etas), Variance(T_[outcome], density)))


prose("## A coin")

T = define("T", y, y, title="The plain statistic", prose="Both of our examples use the outcome itself.")
coin = distribution(
    "Bernoulli",
    outcome,
    phi,
    phi**outcome * (1 - phi) ** (1 - outcome),
    over=(0, 1),
    latex="p(#1; #2)",
    title="The Bernoulli distribution",
    prose=r"The outcome is 1 with probability $\varphi$, and 0 otherwise.",
)
uncertain = assumption(phi > 0, phi < 1, title="Both sides can come up")
coin_parameter = assumption(Eq(eta, log(phi / (1 - phi))), title="The coin's natural parameter")
a_coin = define("a_coin", eta, log(1 + exp(eta)), latex="a_B(#1)", title="The coin's log-partition function")


@derivation(covers="R48")
def coin_form(d):
    r"""The coin fits the pattern.

    Write it as the exponential of its logarithm, and collect the terms in $y$. Their coefficient, the log-odds, is
    $\eta$. The rest is $-a$, and $b(y) = 1$.
    """
    d.assume(uncertain)
    d.start(coin(outcome, phi))
    d.equals(phi**outcome * (1 - phi) ** (1 - outcome))
    d.equals(exp(outcome * log(phi) + (1 - outcome) * log(1 - phi)), "exp of log")
    d.equals(exp(log(phi / (1 - phi)) * outcome + log(1 - phi)), "collect the terms in $y$")
    d.assume(coin_parameter)
    d.equals(exp(eta * T(outcome) - (-log(1 - phi))), "name the parts")


@erratum("gap", covers="E14")
def certain_coin(d):
    r"""A probability of zero has no $\eta$. Lines 200 to 204 take logs that fail if $\varphi$ is 0 or 1."""
    d.assume(phi >= 0, phi <= 1, between(outcome, 0, 1))
    claim = Eq(coin(outcome, phi), exp(outcome * log(phi) + (1 - outcome) * log(1 - phi)))
    d.written(claim)
    d.assume(uncertain)
    d.corrected(claim)


@derivation(covers="R49")
def coin_inverse(d):
    r"""The sigmoid appears. Solve for $\varphi$: nobody chose this curve, it is the inverse of the log-odds."""
    d.assume(uncertain, coin_parameter)
    (root,) = sympy.solve(to_sympy(Eq(eta, log(phi / (1 - phi)))), to_sympy(phi), simplify=False, check=False)
    d.start(phi)
    d.equals(root, "solved by SymPy")
    solved = d.equals(g(eta), r"divide through by $e^\eta$")
    d.start(-log(1 - phi))
    d.equals(log(1 + exp(eta)), r"$a$ in terms of $\eta$", by=solved)


coin_member = distribution(
    "coin_member",
    outcome,
    eta,
    exp(eta * outcome - a_coin(eta)),
    over=(0, 1),
    latex="p_B(#1; #2)",
    title="The coin, by its natural parameter",
)


@derivation
def coin_moments(d):
    """The coin's moments. The slope of the softplus is the sigmoid."""
    d.start(diff(a_coin(eta), eta))
    d.equals(Expectation(outcome, coin_member(outcome, eta)))
    d.equals(g(eta))
    d.start(diff(a_coin(eta), eta, 2))
    d.equals(Variance(outcome, coin_member(outcome, eta)))
    d.equals(g(eta) * (1 - g(eta)))


heads_or_tails, bernoulli = between(outcome, 0, 1), families.bernoulli
tie(families.bernoulli_density, coin(outcome, phi), outcome, phi, assuming=[heads_or_tails, uncertain])
tie(bernoulli.density, coin_member(outcome, eta), outcome, eta, assuming=heads_or_tails, title="bernoulli.density")
tie(bernoulli.natural, log(phi / (1 - phi)), phi, of=coin_inverse, title="bernoulli.natural")
tie(bernoulli.mean, coin_moments[0], eta, derivative_of=bernoulli.a, title="bernoulli.mean")
tie(bernoulli.variance, coin_moments[1], eta, derivative_of=bernoulli.mean, title="bernoulli.variance")

prose("## A Gaussian")

bell = distribution(
    "Gaussian",
    y,
    mu,
    1 / sqrt(2 * pi) * exp(-half * (y - mu) ** 2),
    latex="p(#1; #2)",
    title="The Gaussian of variance 1",
    prose=r"The variance had no effect on the best $\theta$, so we may as well fix it.",
)
b_bell = define("b_bell", y, 1 / sqrt(2 * pi) * exp(-(half * y**2)), latex="b_G(#1)", title="Its base weight")
a_bell = define("a_bell", eta, half * eta**2, latex="a_G(#1)", title="Its log-partition function")


@derivation(covers="R50")
def bell_form(d):
    r"""The Gaussian fits the pattern. Open the square, and sort its three terms. Here $\eta$ is the mean itself."""
    d.start(bell(y, mu))
    d.equals(1 / sqrt(2 * pi) * exp(-half * y**2 - half * mu**2 + mu * y), "open the square")
    d.equals(1 / sqrt(2 * pi) * exp(-(half * y**2)) * exp(mu * y - half * mu**2), r"set apart what has no $\mu$")
    d.equals(b_bell(y) * exp(mu * T(y) - a_bell(mu)), "name the parts")


@derivation(covers="R47")
def bell_normaliser(d):
    """Again there is no choice about $a$. The integral that normalises the density gives the $a$ that we read off."""
    d.start(Eq(Integral(b_bell(y) * exp(eta * y - unknown), (y, -oo, oo)), 1))
    d.iff(Eq(unknown, log(Integral(b_bell(y) * exp(eta * y), (y, -oo, oo)))), "take out the factor")
    d.iff(Eq(unknown, a_bell(eta)), "a Gaussian integral")


@derivation
def bell_moments(d):
    """The Gaussian's moments. The same rule holds as for finitely many outcomes."""
    d.start(diff(a_bell(eta), eta))
    d.equals(Expectation(y, bell(y, eta)))
    d.equals(eta)
    d.start(diff(a_bell(eta), eta, 2))
    d.equals(Variance(y, bell(y, eta)))
    d.equals(1)


gaussian = families.gaussian
tie(gaussian.density, bell_form, y, mu, title="gaussian.density")
tie(gaussian.mean, bell_moments[0], eta, derivative_of=gaussian.a, title="gaussian.mean")
tie(gaussian.variance, bell_moments[1], eta, derivative_of=gaussian.mean, title="gaussian.variance")


@figure(panels=2, alt="Two convex log-partition curves, and their slopes: a sigmoid and a straight line")
def partitions(axes):
    r"""Each family's $a(\eta)$, and its slope. The slope is the mean, which is what a model will predict."""
    grid, (left, right) = np.linspace(-3, 3, 100), axes
    for each, style, label in ((bernoulli, "-", "Bernoulli"), (gaussian, "--", "Gaussian")):
        left.plot(grid, each.a(grid), style, label=label)
        right.plot(grid, each.mean(grid), style)
    left.set(xlabel=r"$\eta$", ylabel=r"$a(\eta)$", ylim=(-0.2, 6))
    right.set(xlabel=r"$\eta$", ylabel=r"$a'(\eta)$", ylim=(-1.5, 1.5))
    left.legend(loc="upper center")


prose(r"""
## From a family to a model

A *generalised linear model* (GLM) makes three choices.

1. Given $x$, the target $y$ comes from an exponential family.
2. The prediction $h_\theta(x)$ is the mean of $T(y)$.
3. The natural parameter is linear in the features.
""")

linear_score = assumption(Eq(eta, theta.T * x), title="A linear natural parameter", covers="R52")
given_x = r"\mathrm{E}[T(y) \mid x]"
h_coin = define(
    "h_coin",
    Expectation(T(outcome), coin(outcome, phi), latex=given_x),
    latex=r"h_\theta(x)",
    title="The prediction for a coin",
    covers="R52",
)
h_bell = define(
    "h_bell",
    Expectation(T(y), bell(y, mu), latex=given_x),
    latex=r"h_\theta(x)",
    title="The prediction for a Gaussian",
    covers="R52",
)


@derivation(covers="R53")
def logistic_model(d):
    """A coin gives logistic regression. Nothing is left to choose once the family is fixed."""
    d.assume(uncertain, coin_parameter, linear_score)
    d.start(h_coin)
    d.equals(Expectation(T(outcome), coin(outcome, phi), latex=given_x), "the second choice")
    d.equals(Expectation(outcome, coin(outcome, phi), latex=r"\mathrm{E}[y \mid x]"), "$T(y) = y$")
    d.equals(Probability(Eq(outcome, 1), coin(outcome, phi), latex=r"p(y = 1 \mid x; \theta)"), "$y$ is 0 or 1")
    d.equals(phi)
    d.equals(1 / (1 + exp(-eta)), by=coin_inverse[0])
    d.equals(1 / (1 + exp(-(theta.T * x))), "the third choice")


@derivation(covers="R54")
def linear_model(d):
    """A Gaussian gives least squares. The same three choices return the model of the first chapter."""
    d.assume(Eq(eta, mu), linear_score)
    d.start(h_bell)
    d.equals(Expectation(T(y), bell(y, mu), latex=given_x), "the second choice")
    d.equals(Expectation(y, bell(y, mu), latex=r"\mathrm{E}[y \mid x]"), "$T(y) = y$")
    d.equals(mu, "the mean of a Gaussian")
    d.equals(eta)
    d.equals(theta.T * x, "the third choice")


cite(
    "Any other exponential family, such as the Poisson for counts, gives a GLM in the same way, as long as the score "
    "stays among the natural parameters that it allows. The *link* is the function that takes the mean to the score.",
    title="Other families",
    covers="R51",
)
typo(
    r"in $x \to g(x) \to y$, $g$ is the link",
    "$g$ is the *response* function, and the link is its inverse",
    prose="Line 220. For a coin the response is the sigmoid, and the link is the logit.",
    covers="E22",
)

prose("## One gradient for every family")

a = function("a", title="Any log-partition function", prose=r"Now let $\eta$ be a scalar and $T(y) = y$.")
mean = define("mean", z, diff(a(z), z), latex="a'(#1)", title="The mean")
variance = define("variance", z, diff(a(z), z, 2), latex="a''(#1)", title="The variance")
score = theta.T * xs(i)


def minus_log_likelihood(a, b):
    return Sum(a(score) - score * ys(i) - log(b(ys(i))), (i, 1, m))


base = function("b", positive=True, title="Possible targets", prose="The targets that we saw have a positive weight.")
cost = define(
    "cost",
    theta,
    -log(Product(base(ys(i)) * exp(score * ys(i) - a(score)), (i, 1, m))),
    latex="J(#1)",
    title="The cost of a GLM",
    prose="As always, it is the negative log-likelihood.",
)


@derivation
def glm_gradient(d):
    r"""Error times feature, always. Since $a'$ is the mean, the bracket is the prediction less the target."""
    d.start(grad(cost(theta), theta))
    d.equals(grad(minus_log_likelihood(a, base), theta), "the log of a product")
    d.equals(Sum((mean(score) - ys(i)) * xs(i), (i, 1, m)), "the chain rule")


@derivation
def glm_hessian(d):
    """The Hessian weighs each sample by its variance. So the cost of every GLM is a bowl."""
    curvature = Sum(variance(score) * xs(i) * xs(i).T, (i, 1, m))
    d.show(Eq(hessian(cost(theta), theta), curvature))
    d.assume(for_all(variance(score) >= 0, (i, 1, m)))
    d.show(Q.positive_semidefinite(curvature))


coin_cost = define(
    "J_B",
    theta,
    Sum(a_coin(score) - score * ys(i), (i, 1, m)) + penalty(theta),
    latex="J_B(#1)",
    title="The coin's cost, penalised",
)(theta)
bell_cost = define(
    "J_G",
    theta,
    minus_log_likelihood(a_bell, b_bell) + penalty(theta),
    latex="J_G(#1)",
    title="The Gaussian's cost, penalised",
)(theta)


@derivation
def both_models(d):
    """Our two families, with a penalty. The code has one GLM, and these are the two cases that check it."""
    d.show(Eq(grad(coin_cost, theta), X.T * (g(X * theta) - Y) + lam * D * theta), by=penalty_slopes[0])
    weighted = Sum(g(score) * (1 - g(score)) * xs(i) * xs(i).T, (i, 1, m))
    d.show(Eq(hessian(coin_cost, theta), weighted + lam * D), by=penalty_slopes[1])
    d.show(Eq(grad(bell_cost, theta), X.T * (X * theta - Y) + lam * D * theta), by=penalty_slopes[0])
    d.show(Eq(hessian(bell_cost, theta), X.T * X + lam * D), by=penalty_slopes[1])


arguments, coins, bells = (theta, X, Y, lam), glm.GLM(bernoulli), glm.GLM(gaussian)
tie(coins.predict, g(theta.T * x), theta, x, title="GLM(bernoulli).predict")
tie(coins.cost, coin_cost, *arguments, assuming=binary, title="GLM(bernoulli).cost")
tie(
    coins.gradient,
    both_models[0],
    *arguments,
    derivative_of=coins.cost,
    assuming=binary,
    title="GLM(bernoulli).gradient",
)
tie(
    coins.hessian,
    both_models[1],
    *arguments,
    derivative_of=coins.gradient,
    assuming=binary,
    title="GLM(bernoulli).hessian",
)
tie(bells.predict, linear_model, theta, x, title="GLM(gaussian).predict")
tie(bells.cost, bell_cost, *arguments, title="GLM(gaussian).cost")
tie(bells.gradient, both_models[2], *arguments, derivative_of=bells.cost, title="GLM(gaussian).gradient")
tie(bells.hessian, both_models[3], *arguments, derivative_of=bells.gradient, title="GLM(gaussian).hessian")

prose(r"""
## Newton's method

With the Hessian in hand we can do better than a fixed learning rate. Newton's method, which the notes name on line 246,
pretends that the cost is quadratic and jumps to the bottom: $\theta := \theta - (\nabla^2 J)^{-1} \nabla J$.
""")

c = vector("c", n + 1)
quadratic = define("q", theta, half * theta.T * A * theta - c.T * theta, title="Any quadratic")


@derivation
def newton_step(d):
    """On a quadratic, one step is enough. The starting point cancels, and what is left is the minimum."""
    d.assume(Q.positive_definite(A))
    d.start(theta - hessian(quadratic(theta), theta).I * grad(quadratic(theta), theta))
    d.equals(theta - A.I * (A * theta - c), "differentiate")
    d.equals(A.I * c)
    away = theta - A.I * c
    d.start(quadratic(theta))
    d.equals(quadratic(A.I * c) + half * away.T * A * away, "complete the square")
    d.at_least(quadratic(A.I * c), "so no point is lower", by=semidefinite_form.at({u: away}))


B, step, change = matrix("B", n + 1, n + 1), vector("s", n + 1), vector("gamma", n + 1)
along = step.T * change
updated = define(
    "updated",
    B
    + (1 + change.T * B * change / along) * (step * step.T) / along
    - (step * change.T * B + B * change * step.T) / along,
    latex="B^+",
    title="The BFGS update",
    prose=r"""A Hessian is dear, so the code keeps an estimate $B$ of its inverse. After a step $s$ that changed the
    gradient by $\gamma$, it corrects the estimate like this.""",
)


@derivation
def secant(d):
    r"""The corrected estimate explains the last step. Like a true inverse Hessian, it takes $\gamma$ to $s$."""
    d.assume(Ne(along, 0))
    d.show(Eq(updated * change, step))
    d.assume(Q.symmetric(B))
    d.show(Q.symmetric(updated))


tie(newton.bfgs_update, updated, B, step, change, of=secant)


@experiment(covers="R55")
def same_answer(rng):
    r"""Descent and Newton's method agree.

    On 200 samples of two overlapping classes, gradient descent takes {{descent steps}} steps and Newton's method
    {{Newton steps}}. Their answers are {{distance}} apart. For least squares, Newton's first step is exact.
    """
    design, labels = overlapping_classes(rng, 200)
    slow, quick = descent.batch(coins, design, labels, 0.025), descent.newton(coins, design, labels)
    distance = np.linalg.norm(slow.theta - quick.theta)
    assert distance < 1e-6 and np.allclose(quick.theta, logistic.fit(design, labels))
    assert 3 * len(quick.thetas) < len(slow.thetas)
    targets = rng.normal(size=200)
    assert np.allclose(descent.newton(bells, design, targets, steps=1).thetas[1], linear.fit(design, targets))
    return {"descent steps": len(slow.thetas) - 1, "Newton steps": len(quick.thetas) - 1, "distance": distance}
