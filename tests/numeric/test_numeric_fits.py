"""Fitted regressions against exact arithmetic, scikit-learn and statsmodels."""

import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose
from scipy.special import gammaln
from sklearn import datasets
from sklearn.linear_model import LogisticRegression, Ridge
from statsmodels.datasets import anes96, cpunish, longley, spector
from statsmodels.discrete.discrete_model import Logit, MNLogit, Poisson
from statsmodels.regression.linear_model import WLS

from numeric import families, features, glm, linear, local, logistic, signed, softmax
from numeric.features import with_intercept

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def shipped(dataset):
    data = dataset.load()
    return with_intercept(data.exog), np.asarray(data.endog)


def polynomial(low, high, noise):
    x = np.linspace(low, high, 30)
    return features.polynomial(x, 8), np.exp(x / high) + noise * np.random.default_rng(0).normal(size=30)


def exact_least_squares(X, y, penalties):
    X, y = (sympy.Matrix(a).applyfunc(sympy.Rational) for a in (X, y))
    gram = X.T * X + sympy.diag(*map(sympy.Rational, penalties))
    return np.array(gram.to_DM().to_field().lu_solve((X.T * y).to_DM().to_field()).to_Matrix(), float).ravel()


@pytest.mark.parametrize("lam, notes", [(0, False), (2.0**-30, False), (2.0**-30, True)])
@pytest.mark.parametrize(
    "X, y", [shipped(longley), *(polynomial(*ends, noise) for ends in [(0, 1), (1, 2), (0, 100)] for noise in (0, 1))]
)
def test_ill_conditioned_data_keep_more_digits_than_lstsq(X, y, lam, notes):
    n = X.shape[1]
    penalties = lam * np.append(notes, np.ones(n - 1))
    exact = exact_least_squares(X, y, penalties)
    lstsq = np.linalg.lstsq(np.vstack([X, np.diag(np.sqrt(penalties))]), np.append(y, np.zeros(n)))[0]
    assert np.abs(linear.fit(X, y, lam, penalise_intercept=notes) / exact - 1).max() <= min(
        1e-7, np.abs(lstsq / exact - 1).max()
    )


@pytest.mark.parametrize("offset", [0, 30, 1e5])
def test_large_least_squares_at_each_level_of_care(offset):
    random = np.random.default_rng(0)
    X, theta = with_intercept(random.integers(-3, 4, (70_000, 5)) + offset), np.arange(1.0, 7)
    assert_allclose(linear.fit(X, X @ theta), theta, rtol=1e-11)


@pytest.mark.parametrize("lam", [0, 0.5])
def test_ridge_on_diabetes(lam):
    x, y = datasets.load_diabetes(return_X_y=True, scaled=False)
    X = with_intercept(x)
    peer, whole = Ridge(lam, solver="svd").fit(x, y), Ridge(lam, fit_intercept=False, solver="svd").fit(X, y)
    assert_allclose(linear.fit(X, y, lam), [peer.intercept_, *peer.coef_], rtol=1e-9)
    assert_allclose(linear.fit(X, y, lam, penalise_intercept=True), whole.coef_, rtol=1e-9)


@pytest.mark.parametrize("fit", [linear.fit, glm.GLM(families.gaussian).fit])
@pytest.mark.parametrize("first, offset", [(1990, 0), (1.7e9, 0), (0, 1.7e9), (1.7e9, 1.7e9)])
def test_the_slope_of_ridge_does_not_depend_on_where_zero_is(first, offset, fit):
    x = np.arange(30.0)
    assert_allclose(fit(with_intercept(first + x), 2 * x + offset, 1)[1], 2 * 2247.5 / 2248.5, rtol=1e-7)


@pytest.mark.parametrize("notes", [False, True])
def test_the_rate_limit_follows_the_penalty(notes):
    X, y = shipped(spector)
    largest = np.linalg.eigvalsh(linear.hessian(np.zeros(4), X, y, 1e4, penalise_intercept=notes))[-1]
    assert_allclose(linear.rate_limit(X, 1e4, penalise_intercept=notes), 2 / largest, rtol=1e-12)


@pytest.mark.parametrize("n", [30, 20_000])
def test_ridge_with_more_features_than_samples(n):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(10, n)), random.normal(size=10)
    expected, peer = X.T @ np.linalg.solve(X @ X.T + 2 * np.eye(10), y), Ridge(2).fit(X + 100, y)
    assert_allclose(linear.fit(X, y, 2, penalise_intercept=True), expected, atol=1e-14)
    assert_allclose(linear.fit(with_intercept(X + 100), y, 2), [peer.intercept_, *peer.coef_], rtol=1e-8, atol=1e-12)


def test_local_regression():
    x = np.linspace(0, 6, 40)
    X, y = with_intercept(x), np.sin(x)
    w = local.weights(X, [1, 2], 0.5)
    assert_allclose(w, np.exp(-2 * (x - 2) ** 2))
    assert_allclose(local.fit(X, y, w), WLS(y, X, w).fit().params)
    assert_allclose(local.predict(X, y, [1, 2], 0.5), local.fit(X, y, w) @ [1, 2])
    assert_allclose(local.predict(X, y, X, 1e6), linear.predict(linear.fit(X, y), X))
    assert_allclose(local.predict(X, 2 * x, [[1, 50]], 1), [100])  # every weight underflows here


def test_logistic_in_both_codings_and_as_a_glm():
    X, y = shipped(spector)
    reference = Logit(y, X).fit(disp=0)
    for theta in logistic.fit(X, y), signed.fit(X, 2 * y - 1), glm.GLM(families.bernoulli).fit(X, y):
        assert_allclose(theta, reference.params, rtol=1e-9)
    assert_allclose(logistic.log_likelihood(theta, X, y), reference.llf)
    assert_allclose(logistic.probability(theta, X), reference.predict())
    assert (logistic.predict(theta, X) == (reference.predict() >= 0.5)).all()
    assert (signed.predict(theta, X) == 2 * logistic.predict(theta, X) - 1).all()


def test_softmax_on_the_election_study():
    X, y = shipped(anes96)
    Theta, reference = softmax.fit(X, y), MNLogit(y, X).fit(disp=0)
    assert not Theta[:, -1].any()
    assert_allclose(Theta[:, 1:] - Theta[:, :1], reference.params, atol=1e-6)
    assert_allclose(softmax.probability(Theta, X), reference.predict(), atol=1e-7)
    assert (softmax.predict(Theta, X) == reference.predict().argmax(axis=1)).all()


@pytest.mark.parametrize("lam", [1e-3, 1, 100])
@pytest.mark.parametrize("load", [datasets.load_breast_cancer, datasets.load_iris, datasets.load_wine])
def test_penalised_fits_on_unscaled_features(load, lam):
    x, y = load(return_X_y=True)
    peer = LogisticRegression(C=1 / lam, solver="newton-cholesky", tol=1e-13, max_iter=200).fit(x, y)
    Theta = np.vstack([peer.intercept_, peer.coef_.T])
    expected, model = (Theta[:, 0], logistic) if y.max() == 1 else (Theta - Theta[:, -1:], softmax)
    assert_allclose(model.fit(with_intercept(x), y, lam), expected, atol=1e-6 * np.abs(expected).max())


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_gaussian_glm_is_least_squares(scale):
    X, y = shipped(longley)
    assert_allclose(glm.GLM(families.gaussian).fit(X, scale * y), linear.fit(X, scale * y), rtol=1e-8)


def test_a_glm_from_a_new_family():
    poisson = families.Family(a=np.exp, mean=np.exp, variance=np.exp, natural=np.log, log_b=lambda y: -gammaln(y + 1))
    X, y = shipped(cpunish)
    model = glm.GLM(poisson)
    theta, reference = model.fit(X, y), Poisson(y, X).fit(disp=0, maxiter=200)
    assert_allclose(theta, reference.params, rtol=1e-8)
    assert_allclose(model.cost(theta, X, y), -reference.llf)
    assert_allclose(model.predict(theta, X), reference.predict())


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("twist", ["none", "rare feature", "outlier", "offset", "sorted", "periodic"])
def test_large_data_where_thinning_could_mislead(twist, k):
    random = np.random.default_rng(0)
    x = random.normal(size=(70_000, 3))
    y = (x[:, :k] + random.gumbel(size=(len(x), k))).argmax(axis=1)
    if twist == "rare feature":
        x[:, 2], x[1:7, 2], y[1:7] = 0, 1, np.arange(6) % k
    elif twist == "outlier":
        x[5], y[5] = [1e7, -1e7, 0], 1
    elif twist == "offset":
        x += 1e3
    elif twist == "sorted":
        x, y = x[y.argsort()], np.sort(y)
    elif twist == "periodic":
        y[::8] = 0
    X, model = with_intercept(x), logistic if k == 2 else softmax
    gradient = model.gradient(model.fit(X, y), X, y)
    assert np.abs(gradient.T / np.abs(X).sum(axis=0)).max() < 1e-6


@pytest.mark.parametrize("model, k", [(logistic, 2), (softmax, 3)])
def test_classifiers_with_more_features_than_samples(model, k):
    X, y = with_intercept(np.random.default_rng(0).normal(size=(12, 20_000))), np.arange(12) % k
    theta = model.fit(X, y, 2)
    assert_allclose(model.gradient(theta if k == 2 else theta - theta.mean(axis=1)[:, None], X, y, 2), 0, atol=1e-8)


def test_a_tiny_penalty_on_separable_classes():
    X, y = with_intercept([-2, -1, 1, 2]), [0, 0, 1, 1]
    slope = logistic.fit(X, y, 1e-20)[1]
    assert_allclose(2 * np.exp(-slope), 1e-20 * slope, rtol=1e-6)
