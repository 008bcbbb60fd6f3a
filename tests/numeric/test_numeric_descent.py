import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from numeric import descent, families, glm, linear, logistic, signed, softmax
from numeric.errors import ConvergenceError, DivergenceError, RankError
from numeric.features import with_intercept

random = np.random.default_rng(0)
X = with_intercept(random.normal(size=(40, 2)))
y = X @ [0.3, 1, -0.5] + random.normal(size=40)
MODELS = [
    (linear, y),
    (logistic, y > 0),
    (signed, np.sign(y)),
    (softmax, np.digitize(y, [-0.5, 0.5])),
    (glm.GLM(families.bernoulli), y > 0),
]
SEPARABLE = with_intercept([-2, -1, 1, 2]), [0, 0, 1, 1]


@pytest.mark.parametrize("lam", [0, 2])
@pytest.mark.parametrize("model, labels", MODELS)
@pytest.mark.parametrize("method, error", [(descent.batch, 1e-7), (descent.newton, 1e-7), (descent.minibatch, 1e-2)])
def test_every_method_reaches_the_optimum_of_every_model(method, error, model, labels, lam):
    theta = method(model, X, labels, lam=lam, start="random").theta
    assert_allclose(theta - theta[:, -1:] if model is softmax else theta, model.fit(X, labels, lam), atol=error)


def test_stochastic_descent_settles_only_if_its_rate_decays():
    assert_allclose(descent.stochastic(linear, X, y, 0.05, decay=1).theta, linear.fit(X, y), atol=1e-2)
    assert not descent.stochastic(linear, X, y, 0.05, decay=0, epochs=50).converged


def test_the_updates_are_those_of_the_notes():
    start = np.ones(3)
    path = descent.batch(linear, X, y, 0.01, steps=1, start=start)
    assert_allclose(path.thetas, [start, start + 0.01 * (y - X @ start) @ X])
    assert_allclose(path.costs, [linear.cost(theta, X, y) for theta in path.thetas])
    path = descent.stochastic(linear, X, y, 0.01, epochs=1, start=start, shuffle=False)
    assert len(path.thetas) == 41
    assert_allclose(path.thetas[1], start + 0.01 * (y[0] - X[0] @ start) * X[0])


def test_one_batch_of_all_the_samples_is_batch_descent():
    whole = descent.minibatch(linear, X, y, 0.01, size=40, epochs=5)
    assert_array_equal(whole.thetas, descent.batch(linear, X, y, 0.01, steps=5).thetas)


def test_the_seed_decides_the_path():
    first, again, other = (descent.stochastic(linear, X, y, epochs=2, seed=seed).thetas for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert not np.allclose(first, other)


@pytest.mark.parametrize("method", [descent.batch, descent.newton])
@pytest.mark.parametrize("unit", [1e-20, 1, 1e20])
def test_unscaled_data_converge(method, unit):
    unscaled = X * [1, 1e4, 1e-3] + [0, 1e6, 1]
    assert_allclose(method(linear, unscaled, unit * y).theta, linear.fit(unscaled, unit * y), rtol=1e-5)


@pytest.mark.parametrize("method", [descent.batch, descent.newton])
def test_an_optimum_at_zero(method):
    assert_allclose(method(linear, X, np.zeros(40), start="random").theta, 0, atol=1e-9)
    assert_allclose(method(logistic, with_intercept([1, 1, 2, 2]), [0, 1, 0, 1], start="random").theta, 0, atol=1e-9)


def test_newton_from_far_away():
    assert_allclose(descent.newton(logistic, X, y > 0, start=[30, -40, 50]).theta, logistic.fit(X, y > 0))


def test_the_ladder_brackets_the_rate_limit():
    paths = descent.ladder(linear, X, y)
    assert all(path.falls == (alpha < linear.rate_limit(X)) for alpha, path in paths.items())
    assert descent.best_rate(paths) == 0.03
    assert np.isfinite(paths[1].costs).all()
    with pytest.raises(DivergenceError, match="every rate"):
        descent.best_rate(descent.ladder(linear, X, y, [10]))


@pytest.mark.parametrize("excess, steps", [(1.05, None), (1.02, 20), (1e300, 5)])
def test_a_diverging_step_is_an_error(excess, steps):
    with pytest.raises(DivergenceError, match="smaller alpha"):
        descent.batch(linear, X, y, excess * linear.rate_limit(X), steps=steps)


def test_noise_around_the_optimum_is_not_divergence():
    path = descent.stochastic(linear, X, y, 0.02, epochs=3, decay=0, start=linear.fit(X, y))
    assert path.costs[-1] > path.costs[0]


def test_short_steps_are_not_taken_for_convergence():
    path = descent.batch(linear, X, y, 1e-14, steps=5, start=[1, 1, 1])
    assert not path.converged
    with pytest.raises(ConvergenceError, match="short of the optimum"):
        _ = path.theta


def test_separable_classes_never_converge(monkeypatch):
    monkeypatch.setattr(descent, "EPOCH_LIMIT", 200)
    assert descent.batch(logistic, *SEPARABLE, 1, steps=50).falls
    for method in descent.batch, descent.newton:
        with pytest.raises(ConvergenceError, match="separable, pass lam"):
            method(logistic, *SEPARABLE)


def test_dependent_columns_are_refused():
    with pytest.raises(RankError):
        descent.newton(linear, X[:, [0, 1, 1]], y)
