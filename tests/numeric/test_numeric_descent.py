from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import gammaln
from sklearn.datasets import load_iris
from sklearn.linear_model import Ridge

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


METHODS = [(descent.batch, 1e-6), (descent.newton, 1e-6), (descent.minibatch, 5e-3), (descent.stochastic, 5e-3)]
TIMESTAMPS = X * [1, 100, 1] + [0, 1.7e9, 0]
AWKWARD = {
    "offset in y": (X, y + 1.7e9),
    "offset in y, no noise": (X, X @ [1.7e9, 1, 2]),
    "one slope dwarfs the other": (X, y + 1e6 * X[:, 1]),
    "tiny y": (X, 1e-12 * y),
    "seconds": (TIMESTAMPS, y),
    "nanoseconds, and an offset in y": (X * [1, 1e14, 1] + [0, 1.7e18, 0], y - 1.7e9),
    "start and end times": (with_intercept(1.7e9 + X[:, 1:] @ [[1e6, 1e6], [0, 100]]), y),
}


@pytest.mark.filterwarnings("ignore::scipy.linalg.LinAlgWarning")  # the peer's, about units
@pytest.mark.parametrize("model, lam", [(linear, 0), (linear, 1), (glm.GLM(families.gaussian), 0)])
@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("method, error", METHODS)
def test_offsets_and_scales_change_no_slope(method, error, case, model, lam):
    design, targets = AWKWARD[case]
    centred = design[:, 1:] - design[:, 1:].mean(axis=0)
    theta, peer = method(model, design, targets, lam=lam).theta, Ridge(lam).fit(centred, targets)
    noise = (targets - peer.predict(centred)).std() / centred.std(axis=0)
    assert (np.abs(theta[1:] - peer.coef_) <= error * np.maximum(np.abs(peer.coef_), noise)).all()
    assert_allclose(design @ theta, peer.predict(centred), rtol=0, atol=error * targets.std())


@pytest.mark.parametrize("model, labels", MODELS[1:])
@pytest.mark.parametrize("method, error", METHODS)
def test_classifiers_on_timestamps(method, error, model, labels):
    theta = method(model, TIMESTAMPS, labels, start="random").theta
    theta = theta - theta[:, -1:] if model is softmax else theta
    assert_allclose(TIMESTAMPS @ theta, X @ model.fit(X, labels), atol=10 * error)


@pytest.mark.parametrize("method", [descent.batch, descent.minibatch, descent.newton])
def test_a_wrong_slope_beside_the_right_offset_is_not_converged(method):
    limit = {descent.batch: {"alpha": 1e-9, "steps": 1}, descent.minibatch: {"alpha": 1e-9, "epochs": 1}}.get(method)
    start = linear.fit(X, y + 1.7e9) + [0, 0, 0.01]
    path = method(linear, X, y + 1.7e9, start=start, **limit or {"steps": 2})
    assert path.converged == (method is descent.newton)


def test_the_ladder_is_not_misled_by_the_rounding_of_an_offset():
    assert descent.best_rate(descent.ladder(linear, X, y + 1e12, steps=300)) == 0.03


def test_the_default_rate_copes_with_steep_and_with_flat_costs():
    poisson = families.Family(a=np.exp, mean=np.exp, variance=np.exp, natural=np.log, log_b=lambda y: -gammaln(y + 1))
    model, counts = glm.GLM(poisson), np.round(np.exp(7 + y / 5))
    assert_allclose(descent.batch(model, X, counts).theta, model.fit(X, counts), rtol=1e-7)
    x, species = load_iris(return_X_y=True)
    Theta = descent.minibatch(softmax, with_intercept(x), species, lam=1).theta
    assert_allclose(Theta - Theta[:, -1:], softmax.fit(with_intercept(x), species, 1), rtol=5e-3, atol=5e-3)


@pytest.mark.parametrize("method", [descent.batch, descent.newton])
def test_a_model_that_centring_would_change(method):
    parts = "cost", "gradient", "hessian"
    notes = SimpleNamespace(**{part: partial(getattr(linear, part), penalise_intercept=True) for part in parts})
    assert_allclose(
        method(notes, X + [0, 5, 0], y, lam=2).theta, Ridge(2, fit_intercept=False).fit(X + [0, 5, 0], y).coef_
    )
    pulled = SimpleNamespace(  # towards θ = 0, whatever lam is
        **{part: lambda theta, X, y, lam, part=part: getattr(notes, part)(theta, X, y, 2) for part in parts}
    )
    assert_allclose(
        method(pulled, X + [0, 5, 0], y).theta, linear.fit(X + [0, 5, 0], y, 2, penalise_intercept=True), 1e-6
    )
