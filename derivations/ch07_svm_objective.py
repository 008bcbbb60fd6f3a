r"""From the logistic cost to the SVM.

A support vector machine (SVM) is logistic regression with two changes. The curved cost of a sample becomes a hinge, and
the knob that trades fit against small parameters moves from one term to the other. The first change makes a new
classifier. The second changes nothing, as we shall prove.

Chapters 7 to 10 follow the SVM notes, 《Andrew Ng机器学习入门学习笔记（六）之支持向量机（SVM）》 (*Notes on Andrew Ng's
introduction to machine learning, part 6: support vector machines*). From here on, line numbers point into them.
"""

import numpy as np
import sympy

from chalkproof import *
from derivations.ch01_least_squares import xs, ys
from derivations.ch04_logistic_regression import g, h
from derivations.notation import Y, i, j, lam, m, n, theta, x, y, z
from numeric import logistic, svm

C = symbols("C", nonnegative=True)
a, epsilon = symbols("a", positive=True), symbols("epsilon", positive=True, latex=r"\varepsilon")

prose(r"""
## What one sample costs

Labels are 0 or 1. The logistic model gives a sample the *score* $z = \theta^T x$, and turns the score into a
probability with the sigmoid $g$.
""")


@derivation(covers="S1")
def hypothesis(d):
    """The hypothesis depends on the score alone. So everything about one sample can be drawn against $z$."""
    d.assume(Eq(z, theta.T * x))
    d.start(h(theta, x))
    d.equals(1 / (1 + exp(-z)), "the sigmoid of the score")


@derivation(covers="S2")
def confidence(d):
    """Confidence needs an extreme score. A score far from 0 is enough to make the model all but certain."""
    d.show(Eq(Limit(g(z), z, oo), 1))
    d.show(Eq(Limit(g(z), z, -oo), 0))
    d.say(r"""
        Nothing less will do. To come within $\varepsilon$ of certainty, the score must pass a threshold, and the
        threshold recedes without end as $\varepsilon$ shrinks.
    """)
    d.show(Eq(Limit(log(1 / epsilon - 1), epsilon, 0, "+"), oo))
    d.assume(epsilon < 1)
    d.start(g(z) > 1 - epsilon)
    d.iff(exp(z) > 1 / epsilon - 1, "clear the fraction")
    d.iff(z > log(1 / epsilon - 1), "take logarithms")
    d.start(g(z) < epsilon)
    d.iff(exp(-z) > 1 / epsilon - 1, "clear the fraction")
    d.iff(z < -log(1 / epsilon - 1), "take logarithms")


loss = define(
    "loss",
    z,
    y,
    -y * log(g(z)) - (1 - y) * log(1 - g(z)),
    latex=r"\operatorname{loss}(#1, #2)",
    title="The log cost",
    prose="What logistic regression charges for the score $z$ when the label is $y$.",
)


@derivation(covers="S3")
def one_sample(d):
    """The cost of one sample. It is minus the log of the probability that the model gives to the true label."""
    d.start(-(y * log(h(theta, x)) + (1 - y) * log(1 - h(theta, x))))
    d.equals(-y * log(1 / (1 + exp(-theta.T * x))) - (1 - y) * log(1 - 1 / (1 + exp(-theta.T * x))), "write out $h$")
    d.equals(loss(theta.T * x, y), "a function of the score")


@derivation(covers="S4")
def positive_sample(d):
    """A positive sample wants a high score. Its label switches the second term off."""
    d.start(loss(z, 1))
    d.equals(-log(g(z)), "$1 - y = 0$")
    d.equals(log(1 + exp(-z)), "the log of a reciprocal")
    d.greater_than(0, "no score is free")
    d.say("The slope is negative everywhere, so the cost falls as the score rises, and it falls all the way to 0.")
    d.start(diff(loss(z, 1), z))
    d.equals(sympy.simplify(sympy.diff(to_sympy(loss(z, 1)), to_sympy(z))), "computed by SymPy")
    d.less_than(0)
    d.show(decreasing(loss(z, 1), z))
    d.show(Eq(Limit(loss(z, 1), z, oo), 0))


@derivation(covers="S5")
def negative_sample(d):
    """A negative sample wants a low score. Its cost is the mirror image of the last one."""
    d.start(loss(z, 0))
    d.equals(-log(1 - g(z)), "$y = 0$")
    d.equals(log(1 + exp(z)), "one fraction, then its log")
    d.equals(loss(-z, 1), "the mirror image")
    d.show(increasing(loss(z, 0), z))
    d.show(Eq(Limit(loss(z, 0), z, -oo), 0))


@erratum("false", covers="E24")
def wrong_direction(d):
    """The wrong direction for $y = 0$.

    Line 35 repeats the advice of line 23, to make the score large so that the cost nears 0. For a negative sample that
    is the worst thing to do: a score of 5 costs 5.0067, and a score of −5 costs 0.0067.
    """
    d.written(decreasing(-log(1 - g(z)), z), "a larger score costs less")
    d.corrected(increasing(-log(1 - g(z)), z), "it costs more")
    d.corrected(Eq(Limit(-log(1 - g(z)), z, -oo), 0))


prose("""
## Hinges

Each log cost is nearly flat on the right side of the boundary, and nearly a straight slope on the wrong side. The SVM
keeps those two lines and drops the bend between them. The flat part is now exactly 0, so a sample that is safely
classified has no say in the fit. Most of what is special about SVMs comes from that.
""")

cost1 = define(
    "cost1", z, Max(0, 1 - z), latex=r"\operatorname{cost}_1(#1)", title="The hinge for $y = 1$", covers="S6"
)
cost0 = define(
    "cost0", z, Max(0, 1 + z), latex=r"\operatorname{cost}_0(#1)", title="The hinge for $y = 0$", covers="S6"
)


@figure(covers="F2 F3 F4 F5", panels=2, alt="Two mirrored curves that fall to zero, each beside a hinge")
def hinges(axes):
    """The log costs and their hinges.

    Left: a positive sample. Right: a negative one. The curves only approach 0, but the hinges reach it, at $z = 1$ and
    at $z = -1$.
    """
    scores = np.linspace(-3, 3, 121)
    curves = {1: -np.log(logistic.sigmoid(scores)), 0: -np.log(1 - logistic.sigmoid(scores))}
    for ax, label, hinge, name in zip(axes, (1, 0), (svm.cost1, svm.cost0), ("g(z)", "(1 - g(z))"), strict=True):
        ax.plot(scores, curves[label], "--", color="C0", label=rf"$-\log\,{name}$")
        ax.plot(scores, hinge(scores), color="C3", label=rf"$\mathrm{{cost}}_{label}(z)$")
        ax.set(xlabel="$z$", ylabel=f"cost when $y = {label}$", xticks=range(-3, 4), ylim=(-0.15, 5))
        ax.legend(loc="upper right" if label else "upper left")


@erratum("gap", covers="E25")
def unwritten_hinges(d):
    r"""The hinges are never written down.

    Lines 25 and 37 define them by pictures, which are lost. Lines 65 to 67 put the knees at $\pm 1$, and leave the
    slope open. We chose 1, and lost nothing: a common slope $a$ comes out as a factor, which the constant $C$ below
    absorbs.
    """
    d.corrected(Eq(y * Max(0, a * (1 - z)) + (1 - y) * Max(0, a * (1 + z)), a * (y * cost1(z) + (1 - y) * cost0(z))))


tie(svm.cost1, cost1(z), z)
tie(svm.cost0, cost0(z), z)

prose(r"""
## The objective

Training adds up the costs of all the samples, and adds a penalty on large parameters. The penalty starts at $j = 1$.
The intercept $\theta_0$ only says where the boundary lies, and there is no reason to prefer one near the origin.
""")

binary_labels = assumption(for_all(Contains(ys(i), FiniteSet(0, 1)), (i, 1, m)), title="Every label is 0 or 1")
logistic_objective = define(
    "J_log",
    theta,
    1 / m * Sum(ys(i) * -log(h(theta, xs(i))) + (1 - ys(i)) * -log(1 - h(theta, xs(i))), (i, 1, m))
    + lam / (2 * m) * Sum(theta[j] ** 2, (j, 1, n)),
    latex=r"J_{\mathrm{log}}(#1)",
    title="The logistic objective",
    covers="S7",
)
A = define(
    "A",
    theta,
    Sum(ys(i) * cost1(theta.T * xs(i)) + (1 - ys(i)) * cost0(theta.T * xs(i)), (i, 1, m)),
    title="The total hinge cost",
    prose="How badly the parameters fit the samples.",
)
B = define("B", theta, Rational(1, 2) * Sum(theta[j] ** 2, (j, 1, n)), title="The penalty", prose="How large they are.")
hinge_objective = define(
    "J_hinge",
    theta,
    1 / m * A(theta) + lam / (2 * m) * Sum(theta[j] ** 2, (j, 1, n)),
    latex=r"J_{\mathrm{hinge}}(#1)",
    title="Hinges in place of logs",
    prose="The logistic objective, with each log cost swapped for its hinge.",
    covers="S8",
)
J = define(
    "J",
    theta,
    C * A(theta) + B(theta),
    title="The SVM objective",
    prose=r"The customary form has no $1/m$, and weights the fit by $C$ instead of the penalty by $\lambda$.",
    covers="S11",
)


@derivation(covers="S9")
def dropping_the_mean(d):
    """The factor $1/m$ does not matter. It scales every value alike, so the lowest point stays where it was."""
    d.show(Eq(hinge_objective(theta), (A(theta) + lam * B(theta)) / m), "both terms hold $1/m$")
    d.show(Eq(argmin(hinge_objective(theta), theta), argmin(A(theta) + lam * B(theta), theta)), "$m > 0$")


@derivation(covers="S10")
def c_is_one_over_lambda(d):
    r"""$C$ plays the part of $1/\lambda$.

    Divide by $\lambda$, which is one more positive factor. So a large $C$ means a weak penalty and a close fit.
    """
    d.assume(Eq(C, 1 / lam))
    d.start((A(theta) + lam * B(theta)) / lam)
    d.equals(C * A(theta) + B(theta), r"$C = 1/\lambda$")
    d.show(Eq(argmin(A(theta) + lam * B(theta), theta), argmin(J(theta), theta)), r"$\lambda > 0$")


inputs = stack(stack(xs(i)[j], (j, 1, n)).T, (i, 1, m))  # numeric.svm takes X without its column of ones
ones_first = for_all(Eq(xs(i)[0], 1), (i, 1, m))
tie(svm.cost, J(theta), theta, inputs, Y, C, assuming=[binary_labels, ones_first])

prose("""
## The slope of the objective

The notes leave the minimising to a package. To write one we need the gradient, which exists wherever no sample sits
exactly on a knee.
""")


@derivation
def hinge_slopes(d):
    """A hinge has slope 0 or ±1. Unlike the log cost, it pushes with full strength or not at all."""
    d.assume(Ne(z, 1), Ne(z, -1))
    d.show(Eq(diff(cost1(z), z), -indicator(z < 1)))
    d.show(Eq(diff(cost0(z), z), indicator(z > -1)))


@derivation
def gradient(d):
    """The gradient, away from the knees. Only the samples on the sloping part of their hinge appear in it."""
    score = theta.T * xs(i)
    d.assume(for_all(Ne(score, 1) & Ne(score, -1), (i, 1, m)))
    d.start(grad(J(theta), theta))
    d.equals(C * grad(A(theta), theta) + grad(B(theta), theta), "term by term")
    d.equals(
        C * Sum(((1 - ys(i)) * indicator(score > -1) - ys(i) * indicator(score < 1)) * xs(i), (i, 1, m))
        + stack(indicator(j >= 1) * theta[j], (j, 0, n)),
        "the chain rule",
    )


tie(svm.gradient, gradient, theta, inputs, Y, C, derivative_of=svm.cost, assuming=[binary_labels, ones_first])

typo(
    r"$\sum_i y^{(i)} \operatorname{cost}_1 + (1 - y^{(i)}) \operatorname{cost}_0$",
    r"$\sum_i \left[y^{(i)} \operatorname{cost}_1 + (1 - y^{(i)}) \operatorname{cost}_0\right]$",
    prose="Lines 43, 45, 51, 63 and 233 leave out the brackets. Both terms are summed.",
    covers="E34",
)
