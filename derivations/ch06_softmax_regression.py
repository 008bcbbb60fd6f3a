r"""Softmax regression.

With $k$ classes the coin becomes a die. We follow the recipe of the last chapter: put the distribution in exponential
form, solve for the probabilities, and make the natural parameters linear. The softmax function comes out where the
sigmoid did, and the gradient is once more error times feature. This is the rest of the notes, from line 248.
"""

import numpy as np
import sympy

from chalkproof import *
from derivations.ch01_least_squares import xs
from derivations.ch02_normal_equation import D
from derivations.ch04_logistic_regression import g
from derivations.notation import X, i, j, k, l, lam, m, n, s, x
from numeric import descent, families, features, softmax, special

y, e = indices("y"), indices("d")
phi, eta = vector("phi", k, latex=r"\varphi"), vector("eta", k)


def is_class(label, index):
    return indicator(Eq(label, index))


prose("## A die")

die = distribution(
    "p",
    y,
    phi,
    phi[y],
    over=(1, k),
    latex="p(#1; #2)",
    title="One draw from $k$ classes",
    prose=r"This is the *multinomial* distribution for one draw: class $i$ has probability $\varphi_i$.",
    covers="R56",
)
total = assumption(Eq(Sum(phi[i], (i, 1, k)), 1), title="The probabilities add up to 1", covers="R56")
possible = assumption(for_all(phi[i] > 0, (i, 1, k)), title="Every class is possible")


@derivation(covers="R57")
def last_probability(d):
    """The last probability is not free. So the family will have only $k - 1$ parameters."""
    d.assume(total)
    d.show(Eq(phi[k], 1 - Sum(phi[i], (i, 1, k - 1))))


T = define(
    "T",
    y,
    Piecewise((column(Identity(k - 1), y), y < k), (ZeroMatrix(k - 1), True)),
    title="The statistic",
    prose=r"""Class numbers are only names, so $T$ turns them into columns of $k - 1$ entries: a column of the identity
    for each class but the last, which gets zeros.""",
    covers="R58",
)


@derivation(covers="R59")
def entries(d):
    """The entries of $T$ are indicators. Entry $i$ answers the question “is it class $i$?”."""
    d.assume(between(y, 1, k), between(i, 1, k - 1))
    d.show(Eq(T(y)[i], is_class(y, i)))


@derivation(covers="R59")
def second_class(d):
    """For example, class 2. Its third entry exists once there are four classes."""
    d.assume(k >= 4)
    d.show(And(Eq(T(2)[2], 1), Eq(T(2)[3], 0)))


@derivation(covers="R60")
def mean_statistic(d):
    """The mean of $T$. The mean of an indicator is the probability of what it indicates."""
    d.assume(between(i, 1, k - 1))
    d.start(Expectation(T(y)[i], die(y, phi)))
    d.equals(Sum(T(y)[i] * phi[y], (y, 1, k)))
    d.equals(Sum(is_class(y, i) * phi[y], (y, 1, k)), by=entries.for_all((y, 1, k)))
    d.equals(phi[i], "one term survives")
    d.equals(Probability(Eq(y, i), die(y, phi), latex="p(y = i)"))


natural = define(
    "natural",
    stack(log(phi[i] / phi[k]), (i, 1, k - 1)),
    latex=r"\eta",
    title="The natural parameter",
    prose="Each entry is the log-odds of one class against the last.",
)
partition = define("partition", -log(phi[k]), latex=r"a(\eta)", title="The log-partition function")


@derivation(covers="R61")
def die_form(d):
    """The die fits the pattern.

    As for the coin, indicators in the exponents pick one factor. The last indicator follows from the others, and
    removing it leaves $k - 1$ terms that are linear in $T$, with $b(y) = 1$.
    """
    first = (i, 1, k - 1)
    d.assume(possible, between(y, 1, k), k >= 2)
    d.start(die(y, phi))
    d.equals(Product(phi[i] ** is_class(y, i), (i, 1, k)), "all factors but one are 1")
    d.equals(Product(phi[i] ** is_class(y, i), first) * phi[k] ** (1 - Sum(is_class(y, i), first)), "one class occurs")
    d.equals(Product(phi[i] ** T(y)[i], first) * phi[k] ** (1 - Sum(T(y)[i], first)), by=entries.for_all(first))
    d.equals(exp(Sum(T(y)[i] * log(phi[i]), first) + (1 - Sum(T(y)[i], first)) * log(phi[k])), "exp of log")
    d.equals(exp(Sum(T(y)[i] * log(phi[i] / phi[k]), first) + log(phi[k])), "collect the terms in $T$")
    d.equals(exp(natural.T * T(y) - partition), "name the parts")


@erratum("gap", covers="E14")
def impossible_class(d):
    r"""A class of probability zero has no $\eta$. Lines 304 to 321 divide by $\varphi_k$ and take logs."""
    d.assume(total, for_all(phi[i] >= 0, (i, 1, k)), between(j, 1, k))
    claim = Eq(exp(log(phi[j] / phi[k])), phi[j] / phi[k])
    d.written(claim)
    d.assume(possible)
    d.corrected(claim)


typo(
    r"$\alpha(\eta)$", r"$a(\eta)$", prose=r"Lines 308 and 310. The letter $\alpha$ is the learning rate.", covers="E21"
)

prose(r"""
## The softmax function

A model will supply $\eta$, so we need the way back to $\varphi$. It is tidier to give the last class an entry too.
""")

log_odds = assumption(for_all(Eq(eta[i], log(phi[i] / phi[k])), (i, 1, k)), title="Log-odds against the last class")
Z = Sum(exp(eta[e]), (e, 1, k))
soft = define(
    "softmax", i, eta, exp(eta[i]) / Z, latex=r"\operatorname{softmax}_{#1}(#2)", title="The softmax function"
)


@derivation(covers="R62")
def inversion(d):
    r"""The probabilities from $\eta$. Undo the log, and let the total of 1 determine $\varphi_k$."""
    d.assume(possible, total, log_odds)
    d.start(eta[k])
    d.equals(log(phi[k] / phi[k]))
    d.equals(0)
    d.show(for_all(Eq(exp(eta[i]), phi[i] / phi[k]), (i, 1, k)), "undo the log")
    each = d.implies(for_all(Eq(phi[k] * exp(eta[i]), phi[i]), (i, 1, k)))
    d.implies(Eq(phi[k] * Z, Sum(phi[e], (e, 1, k))), "sum over the classes")
    d.implies(Eq(phi[k] * Z, 1))
    last = d.implies(Eq(phi[k], 1 / Z))
    d.assume(between(i, 1, k))
    d.start(phi[i])
    d.equals(phi[k] * exp(eta[i]), by=each)
    d.equals(exp(eta[i]) / Z, by=last)


@erratum("slip", covers="E15")
def reused_letter(d):
    """One letter is both free and summed. Lines 323 and 337 are legal, but invite cancelling what does not cancel."""
    d.assume(between(i, 1, k))
    d.written(Eq(soft(i, eta), exp(eta[i]) / Sum(exp(eta[i]), (i, 1, k))))
    d.corrected(Eq(soft(i, eta), exp(eta[i]) / Z))


@derivation
def shift(d):
    r"""Only differences of scores matter.

    Adding one number to every score changes no probability. The code subtracts the largest score, so that no
    exponential can overflow, and takes logarithms in the same way.
    """
    c = symbols("c")
    d.assume(between(i, 1, k))
    d.show(Eq(soft(i, eta - c * OneMatrix(k)), soft(i, eta)))
    largest = maximum(eta[l], (l, 1, k))
    d.show(Eq(log(Z), largest + log(Sum(exp(eta[e] - largest), (e, 1, k)))), "log-sum-exp")
    d.show(Eq(log(soft(i, eta)), eta[i] - largest - log(Sum(exp(eta[e] - largest), (e, 1, k)))))


free = vector("eta", k - 1)
a = define(
    "a",
    free,
    log(1 + Sum(exp(free[e]), (e, 1, k - 1))),
    title=r"The log-partition function, in $\eta$",
    prose=r"Here $\eta$ has its $k - 1$ free entries, and the 1 stands for the last class.",
)
shares = stack(exp(free[i]) / (1 + Sum(exp(free[e]), (e, 1, k - 1))), (i, 1, k - 1))
expected = define("expected", shares, latex=r"\varphi_{<k}", title="The first $k - 1$ probabilities")


@derivation
def die_moments(d):
    r"""The die's moments. This $a$ is the one that we found, and its derivatives are the mean and variance of $T$."""
    d.show(Eq(grad(a(free), free), expected))
    d.show(Eq(hessian(a(free), free), diag(expected) - expected * expected.T))
    d.assume(possible, total)
    d.start(a(natural))
    d.equals(log(1 + Sum(phi[e], (e, 1, k - 1)) / phi[k]))
    d.equals(-log(phi[k]), by=last_probability)


multinomial, a_die = families.multinomial, [possible, total, between(y, 1, k), k >= 2]
tie(special.softmax, stack(soft(i, eta), (i, 1, k)), eta)
tie(special.log_softmax, stack(shift[2].right, (i, 1, k)), eta, of=shift)
tie(families.multinomial_density, die(y, phi), y - 1, phi, assuming=a_die)
tie(multinomial.density, die_form, y - 1, natural, assuming=total)
tie(multinomial.natural, natural, phi, assuming=a_die)
tie(multinomial.mean, die_moments[0], free, derivative_of=multinomial.a)
tie(multinomial.variance, die_moments[1], free, derivative_of=multinomial.mean)

prose(r"""
## The model

Each class gets its own parameters. From here on, $\theta_j$ is a whole column, the one for class $j$.
""")

theta = family("theta", n + 1, first=0, latex=r"\theta_{#1}")
linear_scores = assumption(
    for_all(Eq(eta[i], theta[i].T * x), (i, 1, k - 1)),
    Eq(theta[k], ZeroMatrix(n + 1)),
    title="A linear score for each class",
    prose=r"The last class is the reference, and $\theta_k = 0$ keeps its score at 0.",
    covers="R63",
)
chance = define(
    "chance",
    j,
    x,
    exp(theta[j].T * x) / Sum(exp(theta[e].T * x), (e, 1, k)),
    latex=r"\varphi_{#1}(#2)",
    title="The softmax model",
)


@derivation(covers="R64")
def model(d):
    """The probability of a class. Put the scores into the softmax function."""
    d.assume(possible, total, log_odds, linear_scores, between(i, 1, k))
    cases = d.show(Or(i < k, Eq(i, k)))
    scores = d.show(Eq(eta[i], theta[i].T * x), "the last class too", by=[cases, inversion[0]]).for_all((i, 1, k))
    d.start(Probability(Eq(y, i), die(y, phi), latex=r"p(y = i \mid x; \theta)"))
    d.equals(phi[i])
    d.equals(exp(eta[i]) / Z, by=inversion[2])
    d.equals(exp(theta[i].T * x) / Sum(exp(theta[e].T * x), (e, 1, k)), by=scores)


chances = stack(chance(j, x), (j, 1, k))
h = define(
    "h",
    Expectation(T(y), die(y, chances), latex=r"\mathrm{E}[T(y) \mid x; \theta]"),
    latex=r"h_\theta(x)",
    title="The hypothesis",
    prose="As in any GLM, it is the mean of the statistic.",
)


@derivation(covers="R65")
def hypothesis(d):
    """The hypothesis lists the probabilities. It holds all of them but the last."""
    d.assume(k >= 2)
    d.start(h)
    d.equals(Sum(chance(y, x) * T(y), (y, 1, k)), "the mean of $T$")
    d.equals(stack(chance(i, x), (i, 1, k - 1)), "one term in each entry")


@derivation(covers="R66")
def two_classes(d):
    """Two classes give logistic regression. So the sigmoid is a softmax against a score of zero."""
    d.assume(Eq(k, 2), Eq(theta[2], ZeroMatrix(n + 1)))
    d.start(chance(1, x))
    d.equals(exp(theta[1].T * x) / (exp(theta[1].T * x) + 1))
    d.equals(g(theta[1].T * x))


prose("## The likelihood and its gradient")

ys = family("y", integer=True, latex="y^{(#1)}")
labelled = assumption(for_all(between(ys[i], 1, k), (i, 1, m)), title="Labels 1 to $k$")
phis = define("phi", j, i, chance(j, xs(i)), latex=r"\varphi_{#1}^{(#2)}", title="The probabilities for one sample")
L = define(
    "L",
    Product(phis(ys[i], i), (i, 1, m)),
    latex=r"L(\theta)",
    title="The likelihood",
    prose=r"Each factor is $p(y^{(i)} \mid x^{(i)}; \theta)$, the probability of the class that we saw.",
)
ell = define("ell", log(L), latex=r"\ell(\theta)", title="The log-likelihood")
samples, own, other = (i, 1, m), is_class(ys[i], j), is_class(ys[i], s)


def over_others(term):
    return Sum(term, (s, 1, k), where=Ne(s, j))


@derivation(covers="R67")
def log_likelihood(d):
    r"""The log-likelihood. We will differentiate by one $\theta_j$, so the last line sets class $j$ apart."""
    d.assume(labelled)
    d.start(L)
    d.equals(Product(phis(ys[i], i), samples), "independent samples")
    product = d.equals(Product(Product(phis(s, i) ** other, (s, 1, k)), samples), "all factors but one are 1")
    d.start(ell)
    d.equals(Sum(Sum(other * log(phis(s, i)), (s, 1, k)), samples), "the log of a product", by=product)
    d.assume(between(j, 1, k))
    d.equals(Sum(own * log(phis(j, i)) + over_others(other * log(phis(s, i))), samples), "split off class $j$")


@erratum("slip", covers="E16")
def lost_sample(d):
    """The probabilities lose their sample index. On lines 356 to 378, one set of them seems to serve every sample."""
    d.assume(labelled)
    d.written(Eq(ell, Sum(Sum(own * log(chance(j, x)), (j, 1, k)), samples)))
    d.corrected(Eq(ell, Sum(Sum(own * log(phis(j, i)), (j, 1, k)), samples)))


u = define("u", j, exp(theta[j].T * x), latex="u_{#1}", title="The weight of a class")
U = define("Z", Sum(u(e), (e, 1, k)), title="The total weight", prose=r"With these, $\varphi_j(x) = u_j / Z$.")
inner, twice = grad(theta[j].T * x, theta[j]), grad(exp(theta[j].T * x), theta[j])


@derivation
def one_share(d):
    """A share of a total. Raising one score $t$ raises its weight and the total, while the rest, $r$, stays put."""
    t, rest = symbols("t"), symbols("r", positive=True)
    share = exp(t) / (exp(t) + rest)
    d.start(diff(share, t))
    d.equals(sympy.diff(to_sympy(share), to_sympy(t)), "differentiated by SymPy")
    d.equals(share * (1 - share), "the sigmoid's rule again")


@derivation(covers="R69")
def own_class(d):
    r"""A class's own parameters. The same happens to $\varphi_j$, and the chain rule adds a factor $x$."""
    d.assume(between(j, 1, k))
    d.start(grad(chance(j, x), theta[j]))
    d.equals((u(j) * U - u(j) ** 2) / U**2 * inner, "the quotient rule")
    d.equals((u(j) / U - u(j) ** 2 / U**2) * x, "split the fraction")
    d.equals(chance(j, x) * (1 - chance(j, x)) * x)


two_to_one = {k: 2, n: 1, j: 1, x: [1, 0], theta: [[log(2), 0], [0, 0]]}


@erratum("false", covers="E17")
def counted_twice(d):
    """The exponential is counted twice. On line 364 the fraction already holds its derivative."""
    d.assume(between(j, 1, k))
    slope, fraction = grad(chance(j, x), theta[j]), (u(j) * U - u(j) ** 2) / U**2
    d.written(Eq(slope, fraction * twice), witness=two_to_one)
    d.corrected(Eq(slope, fraction * inner))


@erratum("false", covers="E18")
def missing_brackets(d):
    """Missing brackets.

    On line 366, $x$ multiplies only the second term. For a column $x$ that takes a column from a number, so we read
    the line one entry at a time. It is false even then.
    """
    d.assume(k >= 2, between(j, 1, k), between(l, 0, n))
    slope = grad(chance(j, x), theta[j])[l]
    point = {k: 2, n: 1, j: 1, l: 1, x: [1, 2], theta: [[0, 0], [0, 0]]}
    d.written(Eq(slope, u(j) / U - u(j) ** 2 / U**2 * x[l]), witness=point)
    d.corrected(Eq(slope, (u(j) / U - u(j) ** 2 / U**2) * x[l]))


another = between(j, 1, k), between(s, 1, k), Ne(s, j)


@derivation(covers="R70")
def other_class(d):
    r"""Another class's parameters. Now $\theta_j$ is in the total alone: what class $j$ gains, the others lose."""
    d.assume(*another)
    d.start(grad(chance(s, x), theta[j]))
    d.equals(-(u(s) * u(j) / U**2) * inner, "only $Z$ varies")
    d.equals(-chance(s, x) * chance(j, x) * x)


@erratum("false", covers="E19")
def counted_twice_again(d):
    """The exponential is counted twice again. Line 370 repeats the slip, and the next line silently undoes it."""
    d.assume(*another)
    slope, fraction = grad(chance(s, x), theta[j]), -(u(s) * u(j) / U**2)
    d.written(Eq(slope, fraction * twice), witness={**two_to_one, s: 2})
    d.corrected(Eq(slope, fraction * inner))


@derivation(covers="R68 R71")
def gradient(d):
    r"""The softmax gradient.

    Each logarithm leaves a $1/\varphi$, which cancels against the two derivatives above. A sample is in exactly one
    class, so the other indicators add up to one minus its own. What remains is what happened, less what was predicted.
    """
    mine = phis(j, i)
    d.assume(labelled, between(j, 1, k))
    d.start(grad(ell, theta[j]))
    chained = own / mine * grad(mine, theta[j]) + over_others(other / phis(s, i) * grad(phis(s, i), theta[j]))
    d.equals(Sum(chained, samples), "the chain rule")
    d.equals(
        Sum((own * (1 - mine) - over_others(other * mine)) * xs(i), samples),
        "insert both derivatives",
        by=own_class.at({x: xs(i)}).for_all(samples),
    )
    d.equals(Sum(xs(i) * (own * (1 - mine) - (1 - own) * mine), samples), "exactly one class")
    d.equals(Sum(xs(i) * (own - mine), samples), "cancel")


@erratum("gap", covers="E20")
def last_class(d):
    r"""The last class is left out.

    Lines 374 to 380 give no range for $j$. Since $\theta_k$ is held at 0, only $j < k$ is updated. They also classify
    with $h_\theta(x)$, which lacks $\varphi_k$. Its largest entry is the most probable class only if it beats that too.
    """
    d.assume(possible, total, between(j, 1, k - 1), for_all(phi[j] >= phi[i], (i, 1, k - 1)))
    claim = for_all(phi[j] >= phi[i], (i, 1, k))
    d.written(claim, witness={k: 3, j: 2, phi: [0.1, 0.2, 0.7]})
    d.assume(phi[j] >= 1 - Sum(phi[i], (i, 1, k - 1)))
    d.corrected(And(for_all(phi[j] >= phi[i], (i, 1, k - 1)), phi[j] >= phi[k]), by=last_probability)


prose(r"""
## Fitting

As with two classes, separable data have no best parameters, and a penalty is the cure. It charges all $k$ columns
alike, so that it does not matter which class comes last, and spares the intercepts.
""")

cost = define(
    "cost",
    -ell + Rational(1, 2) * lam * Sum(Sum(theta[e][l] ** 2, (l, 1, n)), (e, 1, k)),
    latex=r"J(\theta)",
    title="The penalised cost",
)


@derivation
def penalised(d):
    """Its gradient and Hessian. The Hessian has a block for each pair of classes."""
    d.assume(labelled, between(j, 1, k))
    d.show(Eq(grad(cost, theta[j]), Sum(xs(i) * (phis(j, i) - own), samples) + lam * D * theta[j]), by=gradient)
    d.assume(between(s, 1, k))
    block = Sum(phis(j, i) * (is_class(j, s) - phis(s, i)) * xs(i) * xs(i).T, samples)
    d.show(Eq(diff(cost, theta[j], theta[s]), block + lam * is_class(j, s) * D))


mean = define("mean", Sum(theta[s], (s, 1, k)) / k, latex=r"\bar\theta", title="The mean of the columns")


@derivation
def centring(d):
    r"""The penalty centres the columns.

    Taking one column $c$ from every $\theta_j$ changes no probability, so the penalty alone decides $c$, and prefers
    the mean. The code can therefore hold $\theta_k = 0$, and charge for the centred columns.
    """
    c = vector("c", n + 1, first=0)
    shifted = exp((theta[j] - c).T * x) / Sum(exp((theta[e] - c).T * x), (e, 1, k))
    d.show(Eq(shifted, chance(j, x)))
    d.start(Sum(norm(D * (theta[e] - c)) ** 2, (e, 1, k)))
    d.equals(Sum(norm(D * (theta[e] - mean)) ** 2, (e, 1, k)) + k * norm(D * (c - mean)) ** 2, "expand about the mean")
    d.at_least(Sum(norm(D * (theta[e] - mean)) ** 2, (e, 1, k)))
    d.equals(Sum(norm(D * theta[e]) ** 2, (e, 1, k)) - k * norm(D * mean) ** 2, "the form in the code")


def one_block(function, varied, Theta, design, labels, strength, j, s):
    """The part of a gradient or a Hessian that belongs to classes j and s, as a function of θₛ."""
    j, s = int(j) - 1, int(s) - 1
    Theta[:, s] = varied
    value = function(Theta, design, labels, strength)[:, j]
    return value if value.ndim == 1 else value[:, :, s]


Theta, labels = stack(theta[j].T, (j, 1, k)).T, stack(ys[i] - 1, samples)
arguments, classes = (Theta, X, labels, lam), [labelled, k >= 2]
tie(softmax.probability, chances, Theta, x)
winner = minimum(j - 1, (j, 1, k), where=for_all(theta[j].T * x >= theta[s].T * x, (s, 1, k)))
tie(softmax.predict, winner, Theta, x, prose="The most probable class has the top score. The code counts from 0.")
tie(softmax.log_likelihood, ell, Theta, X, labels, assuming=classes)
tie(softmax.cost, cost, *arguments, assuming=classes)
columns = stack(penalised[0].right.T, (j, 1, k)).T
tie(softmax.gradient, columns, *arguments, of=penalised, derivative_of=softmax.cost, assuming=classes)
tie(
    softmax.hessian,
    penalised[1],
    theta[s],
    *arguments,
    j,
    s,
    call=one_block,
    derivative_of=softmax.gradient,
    assuming=classes,
)


def three_clouds(rng, count):
    classes = np.arange(count) % 3
    centres = np.array([[-1.5, -0.8], [1.5, -0.8], [0, 1.6]])
    return features.with_intercept(centres[classes] + rng.normal(size=(count, 2))), classes


@experiment(covers="R72")
def ascent(rng):
    r"""Ascent, then prediction.

    On 300 points from three overlapping clouds, {{steps}} steps of ascent come within {{gap}} of the probabilities that
    Newton's method finds. Choosing the most probable class is right for {{percent right}}% of new points.
    """
    design, classes = three_clouds(rng, 300)
    path = descent.batch(softmax, design, classes, 0.01, tolerance=1e-4)
    best = softmax.probability(softmax.fit(design, classes), design)
    gap = np.abs(softmax.probability(path.theta, design) - best).max()
    new, truth = three_clouds(rng, 900)
    accuracy = np.mean(softmax.predict(path.theta, new) == truth)
    assert path.falls and gap < 1e-3 and accuracy > 0.8
    return {"steps": len(path.thetas) - 1, "gap": gap, "percent right": 100 * accuracy}


@figure(covers="F23", alt="Three clouds of points, in three regions whose straight borders meet at one point")
def regions(ax):
    """Three classes and their regions.

    Two classes tie where their scores are equal, so the borders are straight. Inside a dotted line, a class has a
    probability of at least 0.9.
    """
    design, classes = three_clouds(np.random.default_rng(0), 150)
    across, up = np.meshgrid(np.linspace(-4.5, 4.5, 60), np.linspace(-3.8, 4.4, 60))
    grid = features.with_intercept(np.column_stack([across.ravel(), up.ravel()]))
    predicted = softmax.probability(softmax.fit(design, classes), grid).T.reshape(3, 60, 60)
    for index, marker in enumerate("ox^"):
        colour, lead = f"C{index}", np.log(predicted[index] / np.delete(predicted, index, axis=0).max(axis=0))
        ax.contourf(across, up, lead, levels=[0, lead.max()], colors=[colour], alpha=0.15)
        ax.contour(across, up, predicted[index], levels=[0.9], colors=[colour], linestyles=":", linewidths=1)
        ax.plot(*design[classes == index, 1:].T, marker, color=colour, markersize=4, label=f"class {index + 1}")
    ax.set(xlabel="$x_1$", ylabel="$x_2$")
    ax.legend(loc="upper left")


cite(
    "Logistic and softmax regression are a good first try on a real problem: they are quick to fit, and each "
    "coefficient has a meaning. Typical uses are sorting mail, diagnosis and recommendation.",
    title="In practice",
    covers="R73",
)
cite(
    "A linear model is only as good as its features. They can be chosen from knowledge of the subject, ranked by a "
    "random forest, or condensed by principal component or linear discriminant analysis.",
    title="Choosing features",
    covers="R74",
)

prose("## Typos in the regression notes\n\nNone of these changes a result.")
typo(
    "多, 乘性相加, 另",
    "都 (“all”), 乘性 (“multiplicative”), 令 (“set”)",
    title="Words",
    prose="Lines 17 and 53.",
    covers="E23",
)
typo(
    r"$\sum_i a_i + b_i$, $\;\log it(p)$, $\;p(y; \eta$, $\;eta$",
    r"$\sum_i (a_i + b_i)$, $\;\operatorname{logit}(p)$, $\;p(y; \eta)$, $\;\eta$",
    title="Symbols",
    prose="Lines 115, 141, 192 and 228.",
    covers="E23",
)
typo(
    "for any non-zero vector; the model predicts $T(y)$",
    "for any $u$; the model predicts the mean of $T(y)$",
    title="Omissions",
    prose="Lines 59 and 226.",
    covers="E23",
)
