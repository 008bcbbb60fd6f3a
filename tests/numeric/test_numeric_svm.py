import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import datasets
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from numeric import dual, features, kernels, margins, svm
from numeric.errors import ConvergenceError, DataError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
CANCER = datasets.load_breast_cancer(return_X_y=True)
IRIS, SPECIES = datasets.load_iris(return_X_y=True)


def box(A, B):
    return 1.0 * (cdist(A, B) <= 1)


def gap(machine, X, y, C):
    """How far the optimality conditions are from holding, found afresh from the scores."""
    s = 2.0 * y - 1
    beta, residual = s * machine.alpha, s - machine.decision(X)
    assert machine.alpha.max() <= C
    assert abs(beta.sum()) <= 1e-10 * machine.alpha.sum()
    return max(residual[beta < np.maximum(s * C, 0)].max(), 0) - min(residual[beta > np.minimum(s * C, 0)].min(), 0)


@pytest.mark.parametrize("C", [0.1, 10])
@pytest.mark.parametrize(
    "kernel, options",
    [
        (kernels.linear(), {"kernel": "linear"}),
        (kernels.gaussian(4), {"gamma": 1 / 32}),
        (kernels.polynomial(2, 3), {"kernel": "poly", "degree": 2, "coef0": 3, "gamma": 1}),
        (None, {"gamma": 1 / 30}),
    ],
)
def test_scores_match_libsvm(kernel, options, C):
    X, y = features.standardise(CANCER[0]), CANCER[1]
    machine, peer = svm.fit(X, y, C, kernel), SVC(C=C, tol=1e-9, **options).fit(X, y)
    assert_allclose(machine.decision(X), peer.decision_function(X), rtol=1e-4, atol=1e-4)  # its kernel is float32
    assert_array_equal(machine.predict(X), peer.predict(X))
    assert set(machine.support) == set(peer.support_)


@pytest.mark.parametrize("seed", range(40))
def test_the_primal_meets_the_dual_on_awkward_data(seed):
    random = np.random.default_rng(seed)
    m, C = random.integers(2, 60), 10.0 ** random.integers(-3, 5)
    X = random.normal(size=(m, random.integers(1, 4))).round(seed % 2)  # rounding makes duplicates
    y = np.append([0, 1], random.integers(0, 2, m - 2))
    kernel = [kernels.linear(), kernels.gaussian(1), kernels.polynomial(3)][seed % 3]
    machine, M = svm.fit(X, y, C, kernel, seed=seed if seed % 5 else None), kernel(X, X)
    theta = np.append(machine.theta[0], machine.alpha * (2 * y - 1))
    assert gap(machine, X, y, C) < 1e-6
    assert svm.kernel_cost(theta, M, y, C) == pytest.approx(svm.dual_value(machine.alpha, M, y), abs=1e-6 * C * m)


@pytest.mark.parametrize("C", [1, 1e4])
def test_unscaled_features_converge(C):
    X, y = CANCER[0] + 1e4, CANCER[1]
    assert gap(svm.fit(X, y, C, kernels.linear()), X, y, C) < 1e-4


def test_the_hard_margin():
    X, y = [[0, 0], [-1, -3], [2, 2], [5, 1]], [0, 0, 1, 1]
    machine = svm.fit(X, y, 1e9, kernels.linear())
    assert_allclose(machine.theta, [-1, 0.5, 0.5])
    assert machine.support.tolist() == [0, 2]
    assert margins.margin(machine.theta, X, y) == pytest.approx(1 / margins.norm(machine.theta[1:]))
    assert svm.cost(machine.theta, X, y) == pytest.approx(0.25)


def test_the_two_penalties_give_different_classifiers():
    problem = [[0], [1], [3]], [1, 0, 0], 100, kernels.gaussian(1)
    assert svm.fit_landmarks(*problem).decision([6]) == pytest.approx(0.047, abs=1e-3)
    assert svm.fit(*problem).decision([6]) == pytest.approx(-0.310, abs=1e-3)


def test_the_landmark_form_is_a_linear_machine_on_similarities():
    X, y = IRIS[::2], SPECIES[::2] == 1
    peer = SVC(kernel="linear", tol=1e-9).fit(box(X, X), y)
    assert_allclose(svm.fit_landmarks(X, y, 1, box).decision(IRIS), peer.decision_function(box(IRIS, X)), atol=1e-4)


def test_a_machine_written_by_hand():
    machine = svm.Machine([-0.5, 1, 1, 0], [[0, 0], [9, 0], [0, 9]], kernels.gaussian(1))
    assert_allclose(machine.decision([[0, 0], [0, 9]]), [0.5, -0.5])
    assert svm.Machine([-1, 1]).predict([[0], [1]]).tolist() == [0, 1]


def test_one_against_all():
    model = svm.one_against_all(IRIS, SPECIES, 2, kernels.gaussian(1))
    peer = OneVsRestClassifier(SVC(C=2, gamma=0.5, tol=1e-9)).fit(IRIS, SPECIES)
    assert_allclose(model.decision(IRIS), peer.decision_function(IRIS), atol=1e-5)
    assert_array_equal(model.predict(IRIS), peer.predict(IRIS))


def test_the_gram_matrix_is_never_stored():
    X, y = datasets.make_moons(8000, noise=0.2, random_state=0)
    tracemalloc.start()
    machine = svm.fit(X, y, 1, kernels.gaussian(0.5))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 20
    assert gap(machine, X, y, 1) <= 1e-3


def test_more_free_samples_than_the_working_set_holds(monkeypatch):
    monkeypatch.setattr(dual, "MOST_FREE", 100)
    X, y = features.standardise(CANCER[0]), CANCER[1]
    assert gap(svm.fit(X, y, 10, kernels.gaussian(1.5)), X, y, 10) <= 1e-6


@pytest.mark.parametrize("m, spread, offset", [(3, 1, 0), (300, 1, 0), (300, 1, 1e9), (300, 1e7, 0)])
def test_gaussian_kernel_does_not_cancel(m, spread, offset):
    random = np.random.default_rng(0)
    A = spread * random.normal(size=(m, 3)) + offset
    B = A + random.normal(size=(m, 3))
    assert_allclose(kernels.gaussian(2)(A, B), np.exp(-cdist(A, B, "sqeuclidean") / 8), rtol=1e-12)
    assert kernels.gaussian(2)(A, A.copy()).max() <= 1
    assert (kernels.gaussian(2)(A, A).diagonal() == 1).all()


def test_kernels_on_single_points():
    assert kernels.gaussian(1)([3, 5], [3, 5]) == 1
    assert kernels.polynomial(3, 2)([1, 2], [[3, -4], [0, 0]]).tolist() == [-27, 8]


def test_mercer():
    M = box([[0], [1], [2]], [[0], [1], [2]])
    assert kernels.smallest_eigenvalue(M) == pytest.approx(1 - np.sqrt(2))
    assert not kernels.is_mercer(M)
    assert not kernels.is_mercer([[1, 0.5], [0, 1]])
    assert all(kernels.is_mercer(k(IRIS, IRIS)) for k in (kernels.linear(), kernels.gaussian(), kernels.polynomial(4)))
    with pytest.raises(DataError, match="Mercer"):
        svm.fit(IRIS, SPECIES == 1, kernel=box)


def test_a_kernel_of_your_own():
    machine = svm.fit(IRIS, SPECIES == 1, kernel=lambda A, B: np.exp(-cdist(A, B)))
    assert gap(machine, IRIS, SPECIES == 1, 1) < 1e-6


def test_a_cost_lost_in_rounding_is_an_error():
    with pytest.raises(ConvergenceError, match="smaller C"):
        svm.fit(IRIS, SPECIES == 1, 1e16, kernels.linear(), seed=0)
