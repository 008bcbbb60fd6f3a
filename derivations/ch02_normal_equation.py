r"""The normal equation and ridge.

The cost $J$ is a bowl, and its lowest point can be written down. We put $J$ in matrix form, set its gradient to zero,
and check that the result really is the minimum. When the bowl has a flat direction there is no single lowest point,
and a small penalty on $\theta$ restores one. The notes do this on lines
35 to 59.
"""

import numpy as np
import sympy

from chalkproof import *
from derivations.ch01_least_squares import J, h, xs, ys
from derivations.notation import X, Y, i, j, k, lam, m, n, theta
from numeric import features, linear
from numeric.errors import RankError

half, I = Rational(1, 2), Identity(n + 1)
A, u = matrix("A", n + 1, n + 1), vector("u", n + 1, first=0)

prose(r"""
## The cost in matrix form

Row $i$ of $X$ is sample $i$, so the column $X\theta$ holds every prediction and $X\theta - y$ every error.
""")


@erratum("ill-formed", covers="E2")
def uncounted_column(d):
    r"""The column of ones is not counted.

    Line 35 gives $X$ a column for each of $N$ features and one more of ones, but gives $\theta$ only $N$ entries. It
    needs $N + 1$. The $M$ and $N$ of that line are the $m$ and $n$ of the rest.
    """
    d.written(X * vector("theta", n), r"$\theta$ has $n$ entries")
    d.corrected(X * theta, r"$\theta$ has $n + 1$")


@derivation(covers="R12")
def matrix_form(d):
    """The cost in matrix form. A sum of squares is a column's inner product with itself."""
    d.start(J(theta))
    d.equals(half * Sum((h(theta, xs(i)) - ys(i)) ** 2, (i, 1, m)))
    d.equals(half * (X * theta - Y).T * (X * theta - Y), "stack the errors")


prose(r"""
## The gradient

A gradient has the shape of its variable, so $\nabla_\theta J$ is a column. More generally, row $j$ of a derivative by
$\theta$ holds the derivatives by $\theta_j$. With that layout, three rules are all that we need.
""")


@derivation(covers="R15")
def quadratic_rule(d):
    r"""The gradient of a quadratic form. It is the matrix version of $(a\theta^2)' = 2a\theta$."""
    d.start(grad(theta.T * A * theta, theta))
    d.equals(A * theta + A.T * theta, r"one term for each $\theta$")
    d.assume(Q.symmetric(A))
    d.equals(2 * A * theta)


@derivation(covers="R16 R17")
def linear_rules(d):
    """The derivatives of linear maps. Here $A$ is any matrix that fits, square or not."""
    wide, tall = matrix("A", k, n + 1), matrix("A", n + 1, k)
    d.show(Eq(diff(wide * theta, theta), wide.T))
    d.show(Eq(diff(theta.T * tall, theta), tall))


@derivation(covers="R13")
def gradient(d):
    """The gradient of the cost. Multiply out, then differentiate term by term."""
    d.start(grad(J(theta), theta))
    d.equals(grad(half * (X * theta - Y).T * (X * theta - Y), theta), by=matrix_form.for_all(theta))
    d.equals(grad(half * (theta.T * X.T - Y.T) * (X * theta - Y), theta), "transpose the first factor")
    expanded = theta.T * X.T * X * theta - theta.T * X.T * Y - Y.T * X * theta + Y.T * Y
    d.equals(grad(half * expanded, theta), "multiply out")
    rules = [quadratic_rule.at({A: X.T * X}), linear_rules[0].at({matrix("A", k, n + 1): Y.T * X})]
    d.equals(half * (2 * X.T * X * theta - X.T * Y - (Y.T * X).T), "the three rules", by=rules)
    d.equals(X.T * X * theta - X.T * Y, "collect")


prose(r"""
## The minimum

A zero gradient could mark a peak or a saddle. What rules those out is that $X^T X$, the curvature of $J$, is never
negative in any direction.
""")

v = define("v", X * u, title="The image of a direction", prose=r"Moving $\theta$ by $u$ moves the predictions by $v$.")


@derivation(covers="R19")
def semidefinite(d):
    """$X^T X$ is positive semidefinite. Its quadratic form is a squared length in disguise."""
    d.start(u.T * X.T * X * u)
    d.equals((X * u).T * X * u, "regroup")
    d.equals(v.T * v)
    never_negative = d.at_least(0, "a sum of squares")
    d.show(Q.positive_semidefinite(X.T * X), "$u$ was arbitrary", by=never_negative.for_all(u))


@derivation
def expansion(d):
    """The cost after a move. Since $J$ is quadratic, a slope term and a curvature term describe it exactly."""
    d.start(J(theta + u))
    d.equals(J(theta) + u.T * grad(J(theta), theta) + half * u.T * X.T * X * u, "multiply out", by=gradient)


independent = assumption(
    Q.full_column_rank(X),
    title="Independent features",
    prose="No column of $X$ is a combination of the others. This needs at least as many samples as columns.",
)
best = define("best", (X.T * X).I * X.T * Y, latex=r"\hat\theta", title="The least-squares solution")


@derivation(covers="R14")
def normal_equation(d):
    r"""The normal equation.

    The gradient vanishes at one point only. From there, every move has no slope term and a positive curvature term,
    so every other $\theta$ costs more.
    """
    d.assume(independent)
    d.start(Eq(grad(J(theta), theta), ZeroMatrix(n + 1)))
    d.iff(Eq(X.T * X * theta, X.T * Y), by=gradient)
    d.iff(Eq(theta, (X.T * X).I * X.T * Y), "$X^T X$ is invertible")
    d.start(J(theta))
    d.equals(J(best) + half * norm(X * (theta - best)) ** 2, r"expand about $\hat\theta$")
    d.show(minimises(best, J(theta), theta, unique=True), "the last term is positive")


@erratum("gap", covers="E3")
def stationary_point(d):
    """A stationary point is taken for the minimum.

    Line 53 inverts $X^T X$, which may be singular, and does not say why the point is a minimum. Independent features
    settle the first matter, and the curvature of $J$ the second.
    """
    claim = J((X.T * X).I * X.T * Y) <= J(theta)
    d.written(claim)
    d.assume(independent)
    d.corrected(claim, by=normal_equation[2])


tie(linear.fit, normal_equation, X, Y)

prose(r"""
## Ridge regression

With a repeated feature, or fewer samples than columns, $X^T X$ has no inverse. The notes add $\lambda I$ to it
(line 57) without saying what the new formula minimises. It minimises $J$ plus a charge on the size of $\theta$,
intercept included.
""")

J_ridge = define(
    "J_ridge", theta, J(theta) + half * lam * norm(theta) ** 2, latex=r"J_\lambda(#1)", title="The ridge cost"
)


@derivation
def shrinkage(d):
    r"""One parameter shows the idea. With a single sample $(a, b)$, the penalty pulls the slope $t = b/a$ towards 0."""
    a, b, t = symbols("a b t")
    slope = diff(half * (a * t - b) ** 2 + half * lam * t**2, t)
    (root,) = sympy.solve(to_sympy(slope).doit(), to_sympy(t))
    d.start(Eq(slope, 0))
    d.iff(Eq(t, root), "solved by SymPy")


@derivation(covers="R20")
def invertible(d):
    r"""$X^T X + \lambda I$ is always invertible. The penalty adds curvature in every direction, whatever the data."""
    d.start(u.T * (X.T * X + lam * I) * u)
    d.equals(u.T * X.T * X * u + lam * norm(u) ** 2)
    curved = d.at_least(lam * norm(u) ** 2, by=semidefinite[0])
    d.show(Q.positive_definite(X.T * X + lam * I), r"positive unless $u = 0$", by=curved.for_all(u))
    d.implies(Q.invertible(X.T * X + lam * I), r"no $u \ne 0$ is sent to 0")


@derivation
def ridge_gradient(d):
    r"""The gradient of the ridge cost. The penalty adds $\lambda\theta$."""
    d.start(grad(J_ridge(theta), theta))
    d.equals(X.T * X * theta - X.T * Y + lam * theta, by=gradient)
    d.equals((X.T * X + lam * I) * theta - X.T * Y, r"factor out $\theta$")


@derivation
def ridge_hessian(d):
    r"""The Hessian. The gradient is linear in $\theta$, so the curvature is the same everywhere."""
    d.show(Eq(hessian(J(theta), theta), X.T * X))
    d.show(Eq(hessian(J_ridge(theta), theta), X.T * X + lam * I))


shrunk = define("shrunk", (X.T * X + lam * I).I * X.T * Y, latex=r"\hat\theta_\lambda", title="The ridge solution")


@derivation(covers="R18")
def ridge(d):
    """The ridge solution is the one minimiser. The argument is the same as before, and now needs nothing of $X$."""
    away = theta - shrunk
    d.start(J_ridge(theta))
    d.equals(
        J_ridge(shrunk) + half * away.T * (X.T * X + lam * I) * away,
        r"expand about $\hat\theta_\lambda$",
        by=invertible,
    )
    d.show(minimises(shrunk, J_ridge(theta), theta, unique=True), "the last term is positive")


@derivation
def row_space(d):
    r"""The solution is a combination of the samples. So however many features, $m$ unknowns are enough."""
    d.start(shrunk)
    d.equals(X.T * (X * X.T + lam * Identity(m)).I * Y, "push $X^T$ through the inverse")


def as_in_the_notes(function, *arguments):
    return function(*arguments, penalise_intercept=True)


tie(linear.cost, J_ridge(theta), theta, X, Y, lam, call=as_in_the_notes)
tie(linear.gradient, gradient, theta, X, Y, derivative_of=linear.cost)
tie(linear.gradient, ridge_gradient, theta, X, Y, lam, derivative_of=linear.cost, call=as_in_the_notes)
tie(linear.hessian, ridge_hessian, theta, X, Y, lam, derivative_of=linear.gradient, call=as_in_the_notes)
tie(linear.fit, ridge, X, Y, lam, call=as_in_the_notes)

prose(r"""
## Sparing the intercept

A charge on $\theta_0$ makes the fit depend on where zero is. If the feature is a year, the true intercept is huge, and
the penalty bends the slope to avoid it. So the code leaves $\theta_0$ out of the penalty, unless it is passed
`penalise_intercept=True`.
""")

D = define(
    "D",
    diag(stack(indicator(j >= 1), (j, 0, n))),
    title="The penalised entries",
    prose=r"$D\theta$ is $\theta$ with $\theta_0$ set to 0.",
)
J_spared = define(
    "J_spared",
    theta,
    J(theta) + half * lam * theta.T * D * theta,
    latex=r"J_D(#1)",
    title="The ridge cost with a free intercept",
)
ones = assumption(
    for_all(Eq(X[i, 0], 1), (i, 1, m)), title="A column of ones", prose="Every sample has the constant feature."
)


@derivation
def spared_slopes(d):
    """The derivatives with a free intercept. They are the same as before, with $D$ in place of $I$."""
    d.show(Eq(grad(J_spared(theta), theta), (X.T * X + lam * D) * theta - X.T * Y), by=gradient)
    d.show(Eq(hessian(J_spared(theta), theta), X.T * X + lam * D))


@derivation
def spared_definite(d):
    r"""$X^T X + \lambda D$ is positive definite too. The penalty misses only $u_0$, which the ones catch."""
    d.assume(ones)
    d.start(u.T * (X.T * X + lam * D) * u)
    split = d.equals(norm(X * u) ** 2 + lam * Sum(u[j] ** 2, (j, 1, n)))
    why = r"zero needs $u_1 = \dots = u_n = 0$, and then every entry of $Xu$ is $u_0$"
    d.show(Q.positive_definite(X.T * X + lam * D), why, by=split.for_all(u))


c = symbols("c")


@derivation
def centred_quadratic(d):
    """A quadratic with positive curvature is least at its centre."""
    d.assume(Q.positive_definite(A))
    d.show(minimises(u, c + half * (theta - u).T * A * (theta - u), theta, unique=True))


spared = define(
    "spared", (X.T * X + lam * D).I * X.T * Y, latex=r"\hat\theta_D", title="The ridge solution with a free intercept"
)


@derivation
def spared_ridge(d):
    """The solution with a free intercept is the one minimiser."""
    d.assume(ones)
    away = theta - spared
    d.start(J_spared(theta))
    expanded = d.equals(
        J_spared(spared) + half * away.T * (X.T * X + lam * D) * away,
        r"expand about $\hat\theta_D$",
        by=spared_definite,
    )
    least = centred_quadratic.at({A: X.T * X + lam * D, u: spared, c: J_spared(spared)})
    reasons = [spared_definite, expanded.for_all(theta), least]
    d.show(minimises(spared, J_spared(theta), theta, unique=True), "the last term is positive", by=reasons)


tie(linear.cost, J_spared(theta), theta, X, Y, lam)
tie(linear.gradient, spared_slopes[0], theta, X, Y, lam, derivative_of=linear.cost)
tie(linear.hessian, spared_slopes[1], theta, X, Y, lam, derivative_of=linear.gradient)
tie(linear.fit, spared_ridge, X, Y, lam)

prose(r"""
## Curves, and overfitting

Nothing above asks where the columns of $X$ come from. The model has to be linear in $\theta$, not in the input, so
the powers of one input will do as features. Enough powers can follow the noise, and that is where $\lambda$ helps.
""")


def wave(inputs):
    return np.sin(np.pi * inputs)


def noisy_wave(rng):
    inputs = np.linspace(-1, 1, 12)
    return inputs, wave(inputs) + rng.normal(0, 0.3, len(inputs))


@experiment(covers="R28")
def parabola(rng):
    """A parabola by linear regression.

    We draw 400 noisy points from $y = 1 - 2x + 3x^2$ and fit the features $(1, x, x^2)$. The normal equation returns
    the coefficients {{constant}}, {{linear}} and {{quadratic}}.
    """
    inputs = rng.uniform(-2, 2, 400)
    fitted = linear.fit(features.polynomial(inputs, 2), 1 - 2 * inputs + 3 * inputs**2 + rng.normal(0, 0.3, 400))
    assert np.allclose(fitted, [1, -2, 3], atol=0.12)
    return dict(zip(["constant", "linear", "quadratic"], fitted, strict=True))


@experiment(covers="R21")
def repeated_feature(rng):
    r"""The penalty copes with a singular $X^T X$.

    The target is twice a feature, and that feature is entered twice. Plain least squares has no single answer, and
    the fit refuses. With $\lambda = 0.01$ the copies share the weight: {{first copy}} and {{second copy}}.
    """
    inputs = rng.normal(size=50)
    design = features.with_intercept(np.column_stack([inputs, inputs]))
    try:
        linear.fit(design, 2 * inputs)
    except RankError:
        _, first, second = linear.fit(design, 2 * inputs, lam=0.01)
    else:
        raise AssertionError("a singular problem was solved without a penalty")
    assert np.isclose(first, second) and abs(first + second - 2) < 0.01
    return {"first copy": first, "second copy": second}


@experiment(covers="R21")
def overfitting(rng):
    r"""The penalty curbs overfitting.

    A polynomial of degree 11 passes through all of 12 noisy points on a sine wave. Over 40 such data sets, its mean
    squared distance from the wave is {{without a penalty}}. With $\lambda = 0.01$ it is {{with a penalty}}.
    """
    grid, samples = np.linspace(-1, 1, 100), [noisy_wave(rng) for _ in range(40)]
    design, everywhere = features.polynomial(samples[0][0], 11), features.polynomial(grid, 11)
    plain, penalised = (
        np.mean([(everywhere @ linear.fit(design, targets, penalty) - wave(grid)) ** 2 for _, targets in samples])
        for penalty in (0, 0.01)
    )
    assert penalised < plain / 4
    return {"without a penalty": plain, "with a penalty": penalised}


@figure(
    covers="F24",
    slider=("λ", [1e-6, 1e-4, 0.001, 0.01, 0.1, 1, 10]),
    default=0.01,
    alt="A wildly swinging polynomial through twelve points, and a smooth penalised one near the true wave",
)
def polynomial_fits(ax, penalty):
    r"""Degree 11, with and without a penalty. A little $\lambda$ removes the swings, and too much flattens the wave."""
    inputs, targets = noisy_wave(np.random.default_rng(2))
    grid, design = np.linspace(-1, 1, 200), features.polynomial(inputs, 11)
    ax.plot(grid, wave(grid), ":", color="gray", label="true wave")
    for strength, style, label in ((0, "C1--", r"$\lambda = 0$"), (penalty, "C0-", rf"$\lambda = {penalty:g}$")):
        ax.plot(grid, features.polynomial(grid, 11) @ linear.fit(design, targets, strength), style, label=label)
    ax.plot(inputs, targets, "ko", markersize=4)
    ax.set(xlabel="$x$", ylabel="$y$", ylim=(-2.2, 2.2))
    ax.legend(loc="upper left")
