"""Data that were rounded to float32 or float16 before they came here."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import datasets
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import linear_kernel, polynomial_kernel, rbf_kernel, sigmoid_kernel
from sklearn.svm import SVC

from numeric import descent, families, features, glm, kernels, linear, local, logistic, softmax, svm
from numeric.errors import ConvergenceError, DataError, RankError
from numeric.features import with_intercept

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
random = np.random.default_rng(0)
x, y = random.normal(size=(200, 3)), random.integers(0, 2, 200)
IRIS, SPECIES = datasets.load_iris(return_X_y=True)
FITS = [
    linear.fit,
    logistic.fit,
    softmax.fit,
    glm.GLM(families.bernoulli).fit,
    lambda X, y: local.fit(X, y, np.linspace(1, 2, len(y))),
    lambda X, y: local.predict(X, y, X[0], 5),
    lambda X, y: descent.newton(linear, X, y),
]


def dependent(kind):
    a, b, c = x.astype(kind).T
    shares, celsius = np.exp(x).astype(kind), 20 + 5 * a
    return [
        np.column_stack([a, b, a + b]),
        np.column_stack([celsius, c, celsius * 1.8 + 32]),
        shares / shares.sum(axis=1, keepdims=True),
        pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "sum": (x[:, 0] + x[:, 1]).astype(kind)}),
    ]


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize("kind", ["float32", "float16"])
def test_columns_that_are_dependent_but_for_rounding(fit, kind):
    for table in dependent(kind):
        with pytest.raises(RankError, match=f"linearly dependent, to within the rounding of {kind}"):
            fit(with_intercept(table), y)


@pytest.mark.parametrize("prepare", [features.standardise, np.ndarray.tolist, lambda x: np.tile(x, (200, 1))])
def test_the_dependence_is_still_seen_after_preparation(prepare):
    X = with_intercept(prepare(dependent("float32")[0]))
    with pytest.raises(RankError, match=r"columns \[1, 2, 3\]"):
        logistic.fit(X, np.resize(y, len(X)))
    assert np.abs(linear.fit(X, np.resize(y, len(X)), 1)).max() < 1


@pytest.mark.parametrize(
    "table",
    [
        (x @ [[1, 1], [0, 1e-4], [0, 0]]).astype("float32"),
        (x @ [[1, 1], [0, 2e-2], [0, 0]]).astype("float16"),
        x @ [[1, 1], [0, 1e-8], [0, 0]],
        (1.7e9 + 500 * x).astype("float32"),
        1000 + np.round(x) / 2,
        features.polynomial(np.arange(1900, 2100), 3)[:, 1:],
        features.polynomial(np.linspace(0, 1, 2049)[-1601::8][:200] + np.arange(200) % 2 / 2048, 10)[:, 1:],
        datasets.load_breast_cancer().data[:200].astype("float32"),
    ],
)
def test_columns_that_are_only_nearly_dependent_are_fitted(table):
    X, scaled = with_intercept(table), (table - table.mean(axis=0, dtype=float)) / table.std(axis=0, dtype=float)
    assert_allclose(X @ linear.fit(X, y), LinearRegression(tol=1e-15).fit(scaled, y).predict(scaled), atol=1e-5)


@pytest.mark.parametrize("kernel", [linear_kernel, polynomial_kernel, rbf_kernel])
@pytest.mark.parametrize("kind", ["float32", "float16"])
def test_rounding_does_not_fail_mercers_condition(kernel, kind):
    M = kernel(IRIS.astype("float32")).astype(kind)
    assert kernels.is_mercer(M) and kernels.is_mercer(M.tolist())


@pytest.mark.parametrize("kind", ["float64", "float32", "float16"])
def test_an_invalid_kernel_fails_at_any_precision(kind):
    def kernel(A, B):
        return sigmoid_kernel(A, B).astype(kind)

    assert not kernels.is_mercer(kernel(x, x))
    with pytest.raises(DataError, match="Mercer"):
        svm.fit(x, y, kernel=kernel)


def test_a_small_negative_eigenvalue_is_rounding_only_in_a_short_type():
    M = x @ x.T - 1e-6 * np.eye(200)
    assert not kernels.is_mercer(M) and kernels.is_mercer(M.astype("float32"))
    assert not kernels.is_mercer((M - 1e-2 * np.eye(200)).astype("float32"))


@pytest.mark.parametrize("C", [1, 100])
@pytest.mark.parametrize("kernel, name", [(linear_kernel, "linear"), (rbf_kernel, "rbf")])
@pytest.mark.parametrize("X, labels", [(IRIS, SPECIES == 1), (x, y + x[:, 0] > 0.5)])
def test_a_float32_kernel_gives_the_machine_of_libsvm(X, labels, kernel, name, C):
    machine = svm.fit(X, labels, C, lambda A, B: kernel(A.astype("float32"), B.astype("float32")))
    peer = SVC(C=C, kernel=name, gamma="auto", tol=1e-6).fit(X, labels)
    assert_allclose(machine.decision(X), peer.decision_function(X), atol=1e-3 * C)


def test_a_float32_kernel_that_is_too_coarse_is_an_error():
    X, labels = datasets.load_breast_cancer(return_X_y=True)
    with pytest.raises(ConvergenceError, match="float64"):
        svm.fit(X, labels, 1, lambda A, B: (A @ B.T).astype("float32"))
