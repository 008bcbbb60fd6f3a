"""Data as people pass them, and the errors for data that cannot be used."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import numeric
from numeric import families, glm, kernels, linear, local, logistic, margins, signed, softmax, svm
from numeric.errors import DataError, RankError, SeparationError
from numeric.features import with_intercept

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
X = with_intercept([[0, 1], [1, 3], [2, 0], [3, 2], [4, 4], [5, 1], [1, 1], [3, 3]])
y = np.array([0, 1, 1, 0, 1, 1, 0, 0.0])
bernoulli = glm.GLM(families.bernoulli)
CLASSIFIERS = [logistic.fit, softmax.fit, bernoulli.fit]
FITS = [linear.fit, *CLASSIFIERS, lambda X, y: svm.fit(X, y).theta]


def spoiled(array, place, value):
    array = array.copy()
    array[place] = value
    return array


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize(
    "data",
    [
        (X.tolist(), y.tolist()),
        (X.astype(np.uint8), y.astype(np.uint8)),
        (X.astype(np.float32), y > 0),
        (np.asfortranarray(X), y[:, None]),
        (pd.DataFrame(X), pd.Series(y)),
        (pd.DataFrame(X).convert_dtypes(), pd.DataFrame(y)),
    ],
)
def test_every_container_gives_the_same_fit(fit, data):
    assert_allclose(fit(*data), fit(X, y))


@pytest.mark.parametrize("fit", FITS)
def test_the_data_are_left_as_they_were(fit):
    copies = X.copy(), y.copy()
    fit(*copies)
    assert (copies[0] == X).all() and (copies[1] == y).all()


def test_columns_do_not_broadcast_in_a_cost():
    assert linear.cost(np.ones((3, 1)), X, y[:, None]) == linear.cost(np.ones(3), X, y)


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize(
    "data, message",
    [
        ((spoiled(X, (2, 1), np.nan), y), r"X\[2, 1\] is NaN\. Drop"),
        ((spoiled(X, (2, 0), -np.inf), y), r"X\[2, 0\] is infinite"),
        ((X, spoiled(y, 3, np.nan)), r"y\[3\] is NaN"),
        ((np.ma.masked_equal(X, 5), y), r"X\[5, 1\] is NaN"),
        ((X, y[1:]), "needs 8 entries, one for each row of X"),
        ((X, np.eye(8)), "single column"),
        ((X[:, 1], y), "reshape"),
        ((X[:0], y[:0]), "empty"),
        ((X, ["yes"] * 8), "Encode text"),
        (([[1, 2], [1]], [0, 1]), "same length"),
        ((X * 1j, y), "complex"),
        ((sparse.csr_array(X), y), "toarray"),
    ],
)
def test_unusable_data(fit, data, message):
    with pytest.raises(DataError, match=message):
        fit(*data)


@pytest.mark.parametrize("fit", [linear.fit, logistic.fit, softmax.fit])
@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("row", [8, 9])
def test_a_missing_value_in_large_data(fit, value, row):
    with pytest.raises(DataError, match=rf"X\[{row}, 1\]"):
        fit(
            spoiled(np.tile(X, (1001, 1))[np.random.default_rng(0).permutation(8008)], (row, 1), value),
            np.tile(y, 1001),
        )


@pytest.mark.parametrize("fit", [linear.fit, *CLASSIFIERS])
@pytest.mark.parametrize(
    "column, message", [(0.1 * X[:, 1] + 0.3, r"columns \[0, 1, 3\] are linearly"), (0 * y, "column 3 is zero")]
)
def test_dependent_columns_need_a_penalty(fit, column, message):
    wider = np.column_stack([X, column])
    with pytest.raises(RankError, match=f"{message}.*lam > 0"):
        fit(wider, y)
    assert np.isfinite(fit(wider, y, 1)).all()


@pytest.mark.parametrize("fit", CLASSIFIERS)
@pytest.mark.parametrize("copies", [1, 3001])
@pytest.mark.parametrize(
    "x, labels",
    [([-1, 1], [0, 1]), ([-2, -1, 0, 0, 1], [0, 0, 0, 1, 1]), ([0, 0, 1], [0, 1, 1]), ([0, 0, 1], [0, 1, 0])],
)
def test_separable_classes_need_a_penalty(fit, x, labels, copies):
    data = with_intercept(x * copies), labels * copies
    with pytest.raises(SeparationError, match="separable.*lam > 0"):
        fit(*data)
    assert np.isfinite(fit(*data, 1)).all()


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: logistic.fit(X, 2 * y - 1), r"must be 0 or 1, but y\[0\] is -1"),
        (lambda: logistic.cost([0, 0, 0], X, y + 1), "must be 0 or 1"),
        (lambda: signed.fit(X, y), "must be -1 or 1"),
        (lambda: svm.fit(X, y + 1), "must be 0 or 1"),
        (lambda: logistic.fit(X, 0 * y, 1), "only one class"),
        (lambda: svm.fit(X, 0 * y), "only one class"),
        (lambda: softmax.fit(X, y + 1), "no sample has the label 0"),
        (lambda: softmax.fit(X, y * 1e15), "no sample has the label 1"),
        (lambda: softmax.fit(X, y / 2), "whole numbers"),
        (lambda: softmax.cost(np.zeros((3, 2)), X, y + 1), "from 0 to 1"),
        (lambda: logistic.fit(X[:, 1:], y, 1), "with_intercept"),
        (lambda: linear.fit(X[:, 1:], y, 1), "with_intercept.*penalise_intercept=True"),
        (lambda: numeric.descent.batch(linear, X[:, 1:], y, lam=1), "with_intercept"),
        (lambda: linear.fit(X[:2], y[:2]), "3 columns but only 2 rows"),
        (lambda: linear.fit(X, y, -1), "lam must be"),
        (lambda: linear.fit(X * [1, 1e200, 1], y), "Column 1 .* Rescale"),
        (lambda: linear.predict([1, 2], X), "needs 2 columns"),
        (lambda: local.predict(X, y, [1, 0, 1], 1e-3), "larger tau"),
        (lambda: local.fit(X, y, -y), "0 or more"),
        (lambda: svm.fit(X, y, 0), "C must be"),
        (lambda: svm.fit(X, y, kernel="rbf"), "not a kernel"),
        (lambda: svm.fit(X, y, kernel=lambda A, B: 1.0), "must return a table"),
        (lambda: svm.fit(X * 1e9, y, kernel=kernels.polynomial(40)), "overflow"),
        (lambda: svm.fit(X, y).decision(X[:, 1:]), "needs 3 columns"),
        (lambda: kernels.gaussian(0), "sigma must be"),
        (lambda: margins.projection([0, 0], [1, 2]), "no direction"),
        (lambda: logistic.logit(2), "between 0 and 1"),
        (lambda: glm.GLM(families.multinomial), "use softmax"),
    ],
)
def test_errors_name_the_cause(call, message):
    with pytest.raises(DataError, match=message):
        call()


def test_importing_is_cheap():
    script = """
import sys, numeric
assert "numpy" not in sys.modules
assert numeric.linear.fit([[2]], [1]) == 0.5
from numeric import *
assert not {"scipy", "chalkproof"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(numeric.__file__).parents[1], check=True)
