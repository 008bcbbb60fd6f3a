r"""Logistic regression.

When the target is a class, 0 or 1, a line is the wrong shape: it leaves the range of a probability. Logistic regression
keeps the linear score $\theta^T x$ and bends it into $(0, 1)$. The plan is then that of the first chapter: write down
the likelihood, take its logarithm, and differentiate. The gradient turns out to look just like that of least squares.
The notes cover this on lines 97 to 184.
"""

import numpy as np
import sympy

from chalkproof import *
from derivations.ch01_least_squares import xs, ys
from derivations.ch02_normal_equation import D
from derivations.notation import X, Y, i, j, lam, m, n, s, theta, x, y, z
from numeric import descent, features, logistic, signed, special, svm

half = Rational(1, 2)

prose("## The sigmoid")

g = define(
    "g",
    z,
    1 / (1 + exp(-z)),
    title="The sigmoid",
    prose="It turns any score $z$ into a probability. On a column it acts entry by entry.",
    covers="R33",
)


@figure(covers="F1", alt="An S-shaped curve that rises from 0 to 1 through one half, above its bell-shaped slope")
def sigmoid(ax):
    r"""The sigmoid and its slope. It passes through $\tfrac12$ at $z = 0$, and never quite reaches 0 or 1."""
    scores = np.linspace(-7, 7, 141)
    ax.hlines([0, 1], -7, 7, color="0.6", linestyle=":", linewidth=1)
    ax.plot(scores, special.sigmoid(scores), label="$g(z)$")
    ax.plot(scores, special.sigmoid_derivative(scores), "--", label="$g'(z)$")
    ax.plot(0, special.sigmoid(0), "ko", markersize=4)
    ax.set(xlabel="$z$", ylabel="value", yticks=[0, 0.25, 0.5, 0.75, 1])
    ax.legend(loc="center left")


@derivation(covers="R38")
def sigmoid_slope(d):
    """The slope of the sigmoid. It can be read off the value, and this is what makes the gradient below so simple."""
    d.start(diff(g(z), z))
    d.equals(sympy.diff(to_sympy(g(z)), to_sympy(z)), "differentiated by SymPy")
    d.equals(1 / (1 + exp(-z)) * (exp(-z) / (1 + exp(-z))), "split the square")
    d.equals(1 / (1 + exp(-z)) * (1 - 1 / (1 + exp(-z))), "add and subtract 1 above")
    d.equals(g(z) * (1 - g(z)))


@derivation(covers="R42")
def complement(d):
    """The other class. Its probability is the sigmoid of the opposite score."""
    d.start(1 - g(z))
    d.equals(exp(-z) / (1 + exp(-z)), "one denominator")
    d.equals(1 / (1 + exp(z)), "multiply through by $e^z$")
    d.equals(g(-z))


@derivation
def stable_forms(d):
    r"""Forms that cannot overflow.

    A floating-point number cannot hold $e^{800}$. The code therefore uses these forms of $g$ and of the *softplus*
    $\log(1 + e^z)$, in which no exponent is positive.
    """
    d.show(Eq(g(z), exp(Min(z, 0)) / (1 + exp(-Abs(z)))))
    d.show(Eq(log(1 + exp(z)), Max(z, 0) + log(1 + exp(-Abs(z)))))
    d.show(Eq(g(z) * (1 - g(z)), (exp(-Abs(z) / 2) / (1 + exp(-Abs(z)))) ** 2))
    d.say("An error near 0 would lose its digits in a subtraction. For a label of 0 or 1, this form has only one term.")
    d.show(Eq(g(z) - y, (1 - y) * g(z) - y * g(-z)))


tie(special.sigmoid, stable_forms[0], z)
tie(special.softplus, stable_forms[1], z)
tie(special.sigmoid_derivative, sigmoid_slope, z, derivative_of=special.sigmoid)

prose("## The model and its likelihood")

h = define(
    "h",
    theta,
    x,
    g(theta.T * x),
    latex="h_{#1}(#2)",
    title="The logistic hypothesis",
    prose="In this chapter $h$ is the probability of class 1.",
    covers="R33",
)
p = define(
    "p",
    y,
    x,
    theta,
    Piecewise((h(theta, x), Eq(y, 1)), (1 - h(theta, x), Eq(y, 0))),
    latex=r"p(#1 \mid #2; #3)",
    title="The probability of a label",
    covers="R33",
)
binary = assumption(for_all(Contains(ys(i), FiniteSet(0, 1)), (i, 1, m)), title="Labels 0 and 1")
L = define(
    "L",
    theta,
    Product(p(ys(i), xs(i), theta), (i, 1, m)),
    title="The likelihood",
    prose=r"The samples are independent, so the probability $P(y \mid X; \theta)$ of all the labels is a product.",
    covers="R35",
)
h_i = h(theta, xs(i))


@derivation(covers="R34")
def both_labels(d):
    """Both labels in one formula. An exponent of 0 switches a factor off, and unlike cases, powers have easy logs."""
    d.assume(Contains(y, FiniteSet(0, 1)))
    d.show(Eq(p(y, x, theta), h(theta, x) ** y * (1 - h(theta, x)) ** (1 - y)))


@derivation(covers="R35")
def likelihood(d):
    """The likelihood, written out. Use that formula for each sample."""
    d.assume(binary)
    d.start(L(theta))
    d.equals(Product(p(ys(i), xs(i), theta), (i, 1, m)), "independent samples")
    each = both_labels.at({x: xs(i), y: ys(i)}).for_all((i, 1, m))
    d.equals(Product(h_i ** ys(i) * (1 - h_i) ** (1 - ys(i)), (i, 1, m)), by=each)


ell = define(
    "ell",
    theta,
    log(Product(h_i ** ys(i) * (1 - h_i) ** (1 - ys(i)), (i, 1, m))),
    latex=r"\ell(#1)",
    title="The log-likelihood",
)


@derivation(covers="R36")
def log_likelihood(d):
    """The log-likelihood as a sum. Every logarithm is defined, because $h$ is strictly between 0 and 1."""
    d.assume(binary)
    d.start(log(L(theta)))
    d.equals(ell(theta), by=likelihood)
    d.equals(Sum(ys(i) * log(h_i) + (1 - ys(i)) * log(1 - h_i), (i, 1, m)), "the log of a product")


prose("## The gradient")


@derivation(covers="R37")
def one_sample(d):
    """The derivative for one sample. The sigmoid's slope cancels both denominators, and leaves error times feature."""
    score = g(theta.T * x)
    outer = y * (1 / score) - (1 - y) * (1 / (1 - score))
    d.assume(between(j, 0, n))
    d.start(diff(y * log(h(theta, x)) + (1 - y) * log(1 - h(theta, x)), theta[j]))
    d.equals(outer * diff(score, theta[j]), "the chain rule")
    d.equals(outer * score * (1 - score) * diff(theta.T * x, theta[j]), "$g' = g(1 - g)$", by=sigmoid_slope)
    d.equals((y * (1 - score) - (1 - y) * score) * x[j], "cancel")
    d.equals((y - y * score - score + y * score) * x[j], "multiply out")
    d.equals((y - h(theta, x)) * x[j])


@erratum("gap", covers="E5")
def one_for_all(d):
    r"""One sample stands for all, again. Line 117 drops the sum from $\ell$, which needs $m = 1$."""
    claim = Eq(diff(ell(theta), theta[j]), (ys(1) - h(theta, xs(1))) * xs(1)[j])
    d.assume(binary, between(j, 0, n))
    d.written(claim, witness={m: 2, n: 1, j: 1, X: [[1, 1], [1, 1]], Y: [0, 0], theta: [0, 0]})
    d.assume(Eq(m, 1))
    d.corrected(claim)


@derivation(covers="R37")
def gradient(d):
    r"""The gradient over all samples.

    We want $\ell$ high, so we climb: $\theta := \theta + \alpha \nabla_\theta \ell$. That is the least-squares update
    to the letter, with a different $h$. The next chapter explains the coincidence.
    """
    d.start(grad(ell(theta), theta))
    d.equals(Sum((ys(i) - h_i) * xs(i), (i, 1, m)), "one term for each sample")
    d.equals(X.T * (Y - g(X * theta)), "stack the errors")


spread = define("S", diag(stack(h_i * (1 - h_i), (i, 1, m))), title="The variance of each label")


@derivation
def curvature(d):
    r"""The Hessian. It is that of a weighted least-squares cost, upside down, so $\ell$ has no false peaks."""
    d.start(hessian(ell(theta), theta))
    d.equals(-Sum(h_i * (1 - h_i) * xs(i) * xs(i).T, (i, 1, m)), "$g' = g(1 - g)$", by=sigmoid_slope)
    d.equals(-X.T * spread * X, "stack the samples")
    d.show(Q.positive_semidefinite(X.T * spread * X), "every weight is positive")


tie(logistic.probability, h(theta, x), theta, x)
tie(logistic.predict, indicator(h(theta, x) >= half), theta, x)
tie(logistic.log_likelihood, log_likelihood, theta, X, Y)


def overlapping_classes(rng, count):
    design = features.with_intercept(rng.normal(size=(count, 2)))
    return design, (rng.random(count) < logistic.probability([0.5, 2, -1], design)).astype(int)


@experiment(covers="R39")
def ascent(rng):
    r"""Ascent finds the parameters.

    We draw 1,000 labels from the model with $\theta = (0.5, 2, -1)$. Batch ascent raises $\ell$ at each of its
    {{steps}} steps, and ends at ({{θ₀}}, {{θ₁}}, {{θ₂}}). Three passes of the one-sample rule come within
    {{stochastic gap}} of that log-likelihood, per sample.
    """
    design, labels = overlapping_classes(rng, 1000)
    path = descent.batch(logistic, design, labels, 0.005)
    assert path.falls and np.allclose(path.theta, [0.5, 2, -1], atol=0.6)
    online = np.zeros(3)
    for rate in (0.05, 0.02, 0.005):
        for sample, label in zip(design, labels, strict=True):
            online += rate * (label - special.sigmoid(online @ sample)) * sample
    gap = (logistic.cost(online, design, labels) - path.costs[-1]) / 1000
    assert 0 <= gap < 0.005
    fitted = dict(zip(["θ₀", "θ₁", "θ₂"], path.theta, strict=True))
    return {"steps": len(path.thetas) - 1, **fitted, "stochastic gap": gap}


prose("## What the score means")

chance = symbols("p")
odds = define("odds", chance, chance / (1 - chance), latex=r"\operatorname{odds}(#1)", title="Odds", covers="R40")
logit = define("logit", chance, log(odds(chance)), latex=r"\operatorname{logit}(#1)", title="Log-odds", covers="R40")


@derivation(covers="R41")
def log_odds(d):
    r"""The log-odds are linear. So adding 1 to feature $j$ multiplies the odds of class 1 by $e^{\theta_j}$."""
    small = exp(-(theta.T * x))
    d.start(logit(h(theta, x)))
    d.equals(log(h(theta, x) / (1 - h(theta, x))))
    d.equals(log((1 / (1 + small)) / (small / (1 + small))), "write out $h$")
    d.equals(theta.T * x, "cancel")


@derivation
def logit_near_half(d):
    r"""The logit near $\tfrac12$. The log of odds close to 1 loses digits, so there the code uses this form."""
    d.assume(chance > 0, chance < 1)
    d.show(Eq(logit(chance), 2 * atanh(2 * chance - 1)))


tie(special.logit, logit(chance), chance, of=log_odds, assuming=[chance > 0, chance < 1])

prose(r"""
## The loss, in two codings

Turned upside down, the log-likelihood is a *loss* to minimise. It is usually met in one of two forms, according to
whether the classes are called 0 and 1 or $-1$ and 1. They are the same function.
""")

f = define("f", i, theta.T * xs(i), latex="f_{#1}", title="The score of a sample")
p_ = define("p", i, 1 / (1 + exp(-f(i))), latex="p_{#1}", title="Its probability of class 1")
if_one, if_other = log(1 + exp(-f(i))), log(1 + exp(f(i)))


@erratum("gap", covers="E10")
def undefined_score(d):
    r"""$f_i$ is not defined. Line 162 uses it unannounced. It has to be the score, for $p_i$ to be the model's."""
    anything = family("f")
    claim = Eq(h_i, 1 / (1 + exp(-anything[i])))
    d.assume(between(i, 1, m))
    d.written(claim)
    d.assume(Eq(anything[i], theta.T * xs(i)))
    d.corrected(claim)


@derivation(covers="R43")
def zero_one_loss(d):
    """The loss for labels 0 and 1. Each sample pays one of two softplus terms, and its label picks which."""
    d.start(-ell(theta))
    d.equals(-log(Product(p_(i) ** ys(i) * (1 - p_(i)) ** (1 - ys(i)), (i, 1, m))))
    d.equals(-Sum(log(p_(i) ** ys(i) * (1 - p_(i)) ** (1 - ys(i))), (i, 1, m)), "the log of a product")
    inserted = (1 / (1 + exp(-f(i)))) ** ys(i) * (1 / (1 + exp(f(i)))) ** (1 - ys(i))
    d.equals(-Sum(log(inserted), (i, 1, m)), "the other class", by=complement.at({z: f(i)}).for_all((i, 1, m)))
    d.equals(Sum(ys(i) * if_one + (1 - ys(i)) * if_other, (i, 1, m)), "bring the exponents down")


@erratum("slip", covers="E11")
def stray_index(d):
    """The loss has a stray index. On lines 166 and 176 it sums over every sample, so it cannot depend on one $i$."""
    d.quote(r"\operatorname{loss}(y_i, \hat y_i) = -\ell(\theta)")
    loss = Sum(ys(i) * if_one + (1 - ys(i)) * if_other, (i, 1, m))
    d.corrected(Eq(loss, -ell(theta)), r"this is $\operatorname{loss}(y, \hat y)$", by=zero_one_loss)


prose(r"With labels $-1$ and 1, the switches become $(1 + y)/2$ and $-(y - 1)/2$, which again take the values 0 and 1.")

signs = assumption(for_all(Contains(ys(i), FiniteSet(-1, 1)), (i, 1, m)), title="Labels −1 and 1")
on, off = (1 + ys(i)) / 2, -(ys(i) - 1) / 2


@derivation(covers="R44")
def switches(d):
    """The new switches work. They pick the probability of the label that was seen."""
    d.assume(Contains(y, FiniteSet(-1, 1)))
    seen = Piecewise((g(z), Eq(y, 1)), (1 - g(z), True))
    d.show(Eq(seen, g(z) ** ((1 + y) / 2) * (1 - g(z)) ** (-(y - 1) / 2)))


L_signed = define(
    "L_signed",
    theta,
    Product(p_(i) ** on * (1 - p_(i)) ** off, (i, 1, m)),
    latex=r"L_\pm(#1)",
    title="The likelihood for signed labels",
)


@derivation(covers="R44")
def signed_loss(d):
    """The loss for labels −1 and 1. The steps are the same, with the new exponents."""
    d.start(-log(L_signed(theta)))
    d.equals(-Sum(log(p_(i) ** on * (1 - p_(i)) ** off), (i, 1, m)), "the log of a product")
    inserted = (1 / (1 + exp(-f(i)))) ** on * (1 / (1 + exp(f(i)))) ** off
    d.equals(-Sum(log(inserted), (i, 1, m)), "the other class", by=complement.at({z: f(i)}).for_all((i, 1, m)))
    d.equals(Sum(half * (1 + ys(i)) * if_one - half * (ys(i) - 1) * if_other, (i, 1, m)), "bring the exponents down")


@erratum("false", covers="E12")
def sunken_one(d):
    """The −1 slips into a subscript.

    Lines 172 and 174 thereby use the previous sample's label. The first sample has none, and the later ones can get
    the wrong factor.
    """
    seen = Piecewise((p_(i), Eq(ys(i), 1)), (1 - p_(i), True))
    d.assume(signs, between(i, 1, m))
    d.assume(i >= 2)
    point = {m: 2, n: 1, i: 2, X: [[1, 0], [1, 0]], Y: [1, 1], theta: [0, 0]}
    d.written(Eq(seen, p_(i) ** on * (1 - p_(i)) ** (-ys(i - 1) / 2)), witness=point)
    d.corrected(Eq(seen, p_(i) ** on * (1 - p_(i)) ** off), by=switches.at({y: ys(i), z: f(i)}))


margin_loss = define(
    "margin_loss",
    theta,
    Sum(log(1 + exp(-ys(i) * f(i))), (i, 1, m)),
    latex=r"\operatorname{loss}(#1)",
    title="The loss of the margins",
    prose="The *margin* $y^{(i)} f_i$ is positive when a sample is on its own side of the boundary.",
)


@derivation(covers="R45")
def margins(d):
    r"""Only the margin matters.

    A sample's term is one softplus or the other, and the label is just the sign that tells them apart. Putting
    $(1 + y)/2$ for the label in the loss for 0 and 1 gives the same total.
    """
    score = symbols("f")
    term = half * (1 + y) * log(1 + exp(-score)) - half * (y - 1) * log(1 + exp(score))
    d.show(implies(Eq(y, 1), Eq(term, log(1 + exp(-score)))))
    d.show(implies(Eq(y, -1), Eq(term, log(1 + exp(score)))))
    d.assume(signs)
    d.start(-log(L_signed(theta)))
    d.equals(Sum(log(1 + exp(-ys(i) * f(i))), (i, 1, m)), "both cases at once", by=signed_loss)
    d.equals(Sum(on * if_one + (1 - on) * if_other, (i, 1, m)), "relabelled as 0 and 1")


@erratum("slip", covers="E13")
def case_outside_sum(d):
    """A case on an index that is summed. Lines 180 and 182 fix one label and then sum over all. Cases go inside."""
    d.assume(signs)
    d.quote(r"y_i = 1: \quad \sum_{i=1}^m \log(1 + e^{-f_i})")
    cases = Piecewise((if_one, Eq(ys(i), 1)), (if_other, True))
    d.corrected(Eq(margin_loss(theta), Sum(cases, (i, 1, m))))


@figure(
    covers="F22", panels=2, alt="Two mirrored loss curves, and one loss against the margin beside a hinge and a step"
)
def losses(axes):
    """The logistic loss in both codings.

    Left: against the score, each label has its own curve. Right: against the margin, one curve serves both. It is a
    smooth stand-in for counting mistakes, and close to the hinge that support vector machines use.
    """
    scores, (left, right) = np.linspace(-3, 3, 121), axes
    for label, style in ((1, "-"), (0, "--")):
        left.plot(scores, [logistic.cost([score], [[1]], [label]) for score in scores], style, label=f"$y = {label}$")
    left.set(xlabel="score $f$", ylabel="loss", ylim=(-0.1, 4.1))
    right.plot(scores, [signed.cost([score], [[1]], [1]) for score in scores], label="logistic")
    right.plot(scores, svm.cost1(scores), "C3--", label="hinge")
    right.plot([-3, 0, 0, 3], [1, 1, 0, 0], "k:", label="0–1")
    right.set(xlabel="margin $yf$", ylabel="loss", ylim=(-0.1, 4.1))
    left.legend(loc="upper center")
    right.legend(loc="upper right")


prose(r"""
## When there is no best fit

If some $\theta$ classifies every sample correctly, a longer one does the same with more confidence, and the loss
can always be lowered. The code has to notice this, and it has a cheap test.
""")


@erratum("gap", covers="E9")
def separable(d):
    r"""Separable data have no best $\theta$.

    Lines 135 and 380 expect ascent to arrive somewhere. But if some $u$ gives every sample a positive margin, then
    adding $u$ lowers the loss from any $\theta$ at all. The classes must overlap, or the cost needs a penalty.
    """
    u = vector("u", n + 1, first=0)
    d.assume(for_all(ys(i) * (u.T * xs(i)) > 0, (i, 1, m)))
    d.written(
        margin_loss(theta) <= margin_loss(theta + u),
        r"what a best $\theta$ would satisfy",
        witness={m: 2, n: 1, X: [[1, -1], [1, 1]], Y: [-1, 1], theta: [0, 1], u: [0, 9]},
    )
    d.corrected(margin_loss(theta + u) < margin_loss(theta), "every margin grows")


terms = vector("t", m, positive=True)


@derivation
def one_term(d):
    """One positive term is at most the sum. So a small total loss bounds the loss of every sample."""
    d.assume(between(j, 1, m))
    d.show(terms[j] <= Sum(terms[s], (s, 1, m)))


@derivation
def small_loss(d):
    r"""A loss below $\log 2$ means separation. One sample on the wrong side, or on the boundary, costs that much."""
    d.assume(margin_loss(theta) < log(2), between(j, 1, m))
    each = stack(log(1 + exp(-ys(i) * f(i))), (i, 1, m))
    d.start(log(1 + exp(-ys(j) * f(j))))
    d.at_most(margin_loss(theta), by=one_term.at({terms: each}))
    cheap = d.less_than(log(2))
    d.show(ys(j) * f(j) > 0, by=cheap)


penalty = define(
    "penalty",
    theta,
    half * lam * Sum(theta[j] ** 2, (j, 1, n)),
    latex=r"R(#1)",
    title="The penalty",
    prose=r"It stops $\theta$ from running away. The intercept only reflects how common each class is, and goes free.",
)


@derivation
def penalty_slopes(d):
    """The derivatives of the penalty. They are those of ridge regression, with the intercept struck out."""
    d.show(Eq(grad(penalty(theta), theta), lam * D * theta))
    d.show(Eq(hessian(penalty(theta), theta), lam * D))


@derivation
def penalised(d):
    """The penalised cost for labels 0 and 1. These are the derivatives that the code uses."""
    cost = -ell(theta) + penalty(theta)
    d.show(Eq(grad(cost, theta), X.T * (g(X * theta) - Y) + lam * D * theta), by=[gradient, penalty_slopes[0]])
    d.show(Eq(hessian(cost, theta), X.T * spread * X + lam * D), by=[curvature[0], penalty_slopes[1]])


@derivation
def penalised_margins(d):
    """The penalised cost for labels −1 and 1. A sample pulls as hard as its wrong class is probable."""
    cost = margin_loss(theta) + penalty(theta)
    pulls = Sum(ys(i) * g(-ys(i) * f(i)) * xs(i), (i, 1, m))
    d.show(Eq(grad(cost, theta), -pulls + lam * D * theta), by=penalty_slopes[0])
    d.assume(signs)
    d.show(Eq(hessian(cost, theta), X.T * spread * X + lam * D), "the same for either sign", by=penalty_slopes[1])


arguments = theta, X, Y, lam
tie(logistic.cost, zero_one_loss.right + penalty(theta), *arguments, of=zero_one_loss, assuming=binary)
tie(logistic.gradient, penalised[0], *arguments, derivative_of=logistic.cost, assuming=binary)
tie(logistic.hessian, penalised[1], *arguments, derivative_of=logistic.gradient, assuming=binary)
tie(signed.predict, 2 * indicator(h(theta, x) >= half) - 1, theta, x)
tie(signed.cost, margin_loss(theta) + penalty(theta), *arguments, of=margins)
tie(signed.gradient, penalised_margins[0], *arguments, derivative_of=signed.cost, assuming=signs)
tie(signed.hessian, penalised_margins[1], *arguments, derivative_of=signed.gradient)
