"""Each cost against its derivatives, and each stable form against 500-digit arithmetic."""

import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.differentiate import jacobian

from numeric import families, features, glm, linear, local, logistic, margins, signed, softmax, special, svm

SCORES = [-800, -700, -40, -1e-9, 0, 1e-9, 1, 40, 700, 800]
SHAPES = [(1, 1), (1, 3), (5, 1), (7, 3)]
CASES = {  # model, labels, columns of theta, last argument
    "linear": (linear, [0.3, -1.2, 2], (), 0.7),
    "logistic": (logistic, [0, 1], (), 0.7),
    "signed": (signed, [-1, 1], (), 0.7),
    "softmax": (softmax, [0, 1, 2, 3], (4,), 0.7),
    "softmax, one class": (softmax, [0], (1,), 0.7),
    "gaussian": (glm.GLM(families.gaussian), [0.3, -1.2, 2], (), 0.7),
    "bernoulli": (glm.GLM(families.bernoulli), [0, 1], (), 0.7),
    "local": (local, [0.3, -1.2, 2], (), None),
}


def assert_derivative(function, derivative, at, step=0.5):
    def flat(points):
        return np.apply_along_axis(lambda p: np.ravel(function(p.reshape(at.shape))), 0, points)

    estimate = jacobian(flat, at.ravel(), initial_step=step, maxiter=4)
    assert estimate.error.max() < 1e-6
    assert (np.abs(np.reshape(derivative(at), estimate.df.shape) - estimate.df) <= 10 * estimate.error + 1e-9).all()


def exactly(function, *arguments):
    with mp.workdps(500):
        return float(function(*map(mp.mpf, arguments)))


def g(z):
    return 1 / (1 + mp.exp(-z))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", CASES)
def test_gradient_and_hessian_are_derivatives(name, shape):
    model, labels, columns, last = CASES[name]
    random = np.random.default_rng(0)
    data = random.normal(size=shape), random.choice(labels, shape[0]), last or random.random(shape[0])
    theta = random.normal(size=(shape[1], *columns))
    assert_derivative(lambda t: model.cost(t, *data), lambda t: model.gradient(t, *data), theta)
    assert_derivative(lambda t: model.gradient(t, *data), lambda t: model.hessian(t, *data), theta)


def test_a_gradient_that_is_slightly_off_is_noticed():
    with pytest.raises(AssertionError):
        assert_derivative(lambda t: t @ t, lambda t: 2 * t * [1, 1.001], np.ones(2))


def test_hinge_gradient_away_from_the_knees():
    random = np.random.default_rng(0)
    data = random.normal(size=(9, 2)), random.integers(0, 2, 9), 3
    assert_derivative(lambda t: svm.cost(t, *data), lambda t: svm.gradient(t, *data), np.array([0.2, 1, -2]), 1e-3)


@pytest.mark.parametrize("family", [families.bernoulli, families.gaussian, families.multinomial])
def test_mean_and_variance_are_derivatives_of_a(family):
    eta = np.array([0.4, -1.1] if family is families.multinomial else [0.4])
    assert_derivative(family.a, family.mean, eta)
    assert_derivative(family.mean, family.variance, eta)


def test_exponential_forms_give_the_usual_densities():
    y, phi = np.array([0, 1, 2]), np.array([0.1, 0.2, 0.7])
    assert_allclose(families.bernoulli.density(y[:2], families.bernoulli.natural(0.3)), [0.7, 0.3])
    assert_allclose(families.bernoulli_density(y[:2], 0.3), [0.7, 0.3])
    assert_allclose(families.gaussian.density(y, families.gaussian.natural(0.3)), stats.norm.pdf(y, 0.3))
    assert_allclose(families.gaussian_density(y, 0.3, 2), stats.norm.pdf(y, 0.3, 2))
    assert_allclose(families.multinomial.density(y, families.multinomial.natural(phi)), phi)
    assert_allclose(families.multinomial_density(y, phi), phi)
    assert families.multinomial.T(y, 3).tolist() == [[1, 0], [0, 1], [0, 0]]


def test_gaussian_log_likelihood():
    X, y = features.with_intercept([1, 2, 4]), [1, 0, 3]
    assert linear.log_likelihood([1, 2], X, y, 1.5) == pytest.approx(stats.norm.logpdf(y, X @ [1, 2], 1.5).sum())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("z", SCORES)
@pytest.mark.parametrize(
    "ours, formula",
    [
        (logistic.sigmoid, g),
        (logistic.sigmoid_derivative, lambda z: g(z) * (1 - g(z))),
        (families.bernoulli.a, lambda z: mp.log(1 + mp.exp(z))),
        (lambda z: logistic.cost([z], [[1]], [1]), lambda z: -mp.log(g(z))),
        (lambda z: logistic.cost([z], [[1]], [0]), lambda z: -mp.log(1 - g(z))),
        (lambda z: logistic.gradient([z], [[1]], [1]), lambda z: g(z) - 1),
        (lambda z: logistic.hessian([z], [[1]], [1]), lambda z: g(z) * (1 - g(z))),
        (lambda z: signed.cost([z], [[1]], [-1]), lambda z: -mp.log(1 - g(z))),
        (lambda z: signed.gradient([z], [[1]], [-1]), g),
        (lambda z: softmax.cost([[z, 0, 0]], [[1]], [0]), lambda z: mp.log(1 + 2 * mp.exp(-z))),
        (lambda z: softmax.gradient([[z, 0, 0]], [[1]], [0])[0, 0], lambda z: -2 / (2 + mp.exp(z))),
        (lambda z: softmax.hessian([[z, 0]], [[1]], [0])[0, 0, 0, 0], lambda z: g(z) * (1 - g(z))),
        (lambda z: families.multinomial.a([z, z]), lambda z: mp.log(1 + 2 * mp.exp(z))),
        (lambda z: families.multinomial.mean([z, 0])[1], lambda z: 1 / (2 + mp.exp(z))),
    ],
)
def test_extreme_scores(ours, formula, z):
    assert_allclose(ours(z), exactly(formula, z), rtol=1e-14)


@pytest.mark.parametrize("p", [1e-300, 0.1, 0.5 - 1e-12, 0.5, 0.6, 1 - 1e-15])
def test_logit(p):
    assert_allclose(special.logit(p), exactly(lambda p: mp.log(p / (1 - p)), p), rtol=1e-15)


@pytest.mark.parametrize("scale", [1, 300])
def test_the_fast_losses_agree_with_the_formulas(scale):
    random = np.random.default_rng(0)
    X, y, rows = random.normal(size=(9, 3)), np.arange(9) % 4, scale * random.normal(size=(3, 3))
    Theta, s = np.column_stack([rows.T, np.zeros(3)]), 2.0 * (y % 2) - 1
    value, gradient = softmax.loss(4).value_and_gradient(rows, X, y)
    assert_allclose(value, softmax.cost(Theta, X, y))
    assert_allclose(gradient, softmax.gradient(Theta, X, y).T[:3])
    hessian = softmax.hessian(Theta, X, y)[:, :3, :, :3].transpose(1, 0, 3, 2).reshape(9, 9)
    assert_allclose(softmax.loss(4).hessian(rows, X), hessian, atol=1e-300)
    value, gradient = signed.LOSS.value_and_gradient(rows[:1], X, s)
    assert_allclose(value, signed.cost(rows[0], X, s))
    assert_allclose(gradient, signed.gradient(rows[0], X, s))
    assert_allclose(signed.LOSS.hessian(rows[:1], X), signed.hessian(rows[0], X, s))


def test_geometry():
    assert margins.norm([3, -4]) == 5
    assert margins.norm([-3]) == 3
    assert margins.norm([3e200, 4e200]) == pytest.approx(5e200)
    assert_allclose(margins.projection([3, 4], [[3, 4], [-4, 3], [-5, 0]]), [5, 0, -3], atol=1e-15)
    assert margins.distance([-5, 3, 4], [0, 0]) == -1
    assert margins.margin([0, 2], [[-3], [1], [2]], [0, 1, 1]) == 1
    assert margins.margin([0, 2], [[-3], [1], [2]], [0, 1, 0]) == -2


def test_features():
    assert features.polynomial([2, 3], 2).tolist() == [[1, 2, 4], [1, 3, 9]]
    assert features.polynomial([[2, 3]], 2).tolist() == [[1, 2, 3, 4, 6, 9]]
    assert features.standardise([[1, 0], [1, 4]]).tolist() == [[1, -1], [1, 1]]
    assert features.standardise([6], like=[0, 4]).tolist() == [2]
