"""Dates, missing values and column names, as pandas and numpy hold them."""

import copy
import datetime
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from numeric import descent, families, features, glm, kernels, linear, local, logistic, margins, signed, softmax, svm
from numeric.errors import DataError
from numeric.features import with_intercept

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
DAYS = np.arange("2020-01-01", "2020-01-09", dtype="datetime64[D]")
GAP = np.where(np.arange(8) == 2, np.datetime64("NaT"), DAYS)
frame = pd.DataFrame({"age": [0.0, 1, 2, 3, 4, 5, 1, 3], "dose": [1.0, 3, 0, 2, 4, 1, 1, 3]})
swapped, y = frame[["dose", "age"]], np.array([0, 1, 1, 0, 1, 1, 0, 0])
DATES = [
    lambda days: days,
    lambda days: days.astype("datetime64[ns]"),
    lambda days: list(days.astype("datetime64[ns]")),
    lambda days: days.tolist(),
    lambda days: days.astype("datetime64[s]").tolist(),
    lambda days: days - np.datetime64(0, "D"),
    lambda days: pd.Series(days),
    lambda days: pd.Series(days).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
    lambda days: pd.Series(days) - pd.Timestamp(0),
    lambda days: pd.Series(days).astype("category"),
    lambda days: pd.DataFrame({"when": days, "dose": frame.dose}),
    lambda days: pd.DataFrame({"when": days, "dose": frame.dose}).to_numpy(),
    lambda days: [[day - np.datetime64(0, "s"), 1] for day in days],
    lambda days: np.ma.array(DAYS, mask=np.isnat(days)),
]


@pytest.mark.parametrize("container", DATES)
def test_dates_are_days_in_every_container(container):
    assert_allclose(with_intercept(container(DAYS))[:, 1], 18262 + np.arange(8), rtol=1e-15)
    with pytest.raises(DataError, match=r"x\[2, 0\] is NaN"):
        with_intercept(container(GAP))


def test_a_number_beside_a_duration_stays_a_number():
    assert with_intercept([[np.timedelta64(12, "h"), 3]]).tolist() == [[1, 0.5, 3]]


@pytest.mark.parametrize(
    "fit", [linear.fit, logistic.fit, softmax.fit, svm.fit, lambda X, y: descent.batch(linear, X, y)]
)
@pytest.mark.parametrize(
    "column",
    [
        GAP,
        GAP.astype("int64"),
        *(frame.age.where(frame.index != 2).astype(kind) for kind in ("Int64", "Float32", "category", "float16")),
        pd.array([True, False, None, *[True] * 5], "boolean"),
        np.array([1, 2, pd.NA, 4, 5, 6, 7, 8], object),
    ],
)
def test_a_missing_value_is_found_by_every_fit(fit, column):
    with pytest.raises(DataError, match=r"X\[2, 1\] is (NaN|.*a missing date)"):
        fit(pd.DataFrame({"one": 1, "x": column}), y)


@pytest.mark.parametrize(
    "targets", [GAP, GAP - DAYS[0], [1, 2, None, *range(5)], list(np.ma.masked_equal(range(8), 2))]
)
def test_a_missing_target(targets):
    with pytest.raises(DataError, match=r"y\[2\] is NaN"):
        linear.fit(with_intercept(frame), targets)


def test_masked_rows_in_a_list():
    with pytest.raises(DataError, match=r"x\[5, 0\] is NaN"):
        with_intercept(list(np.ma.masked_equal(frame.to_numpy(), 5)))


def test_dates_in_another_unit_get_the_same_prediction():
    theta = linear.fit(with_intercept(DAYS.astype("datetime64[ns]")), 2 * np.arange(8))
    assert_allclose(linear.predict(theta, with_intercept([datetime.date(2020, 1, 11)])), [20])


def regression(model, design=with_intercept, labels=y):
    return lambda new: model.predict(model.fit(design(frame), labels, 1), design(new))


USES = [
    *(regression(model) for model in (linear, logistic, softmax, glm.GLM(families.bernoulli))),
    regression(signed, labels=2 * y - 1),
    regression(linear, lambda x: features.polynomial(x, 2)),
    regression(linear, lambda x: with_intercept(features.standardise(x))),
    regression(linear, lambda x: with_intercept(x)[np.arange(8)]),
    lambda new: linear.predict(linear.fit(frame, y), new),
    lambda new: linear.predict(descent.newton(linear, frame, y).theta, new),
    lambda new: linear.predict(local.fit(frame, y, np.ones(8)), new),
    lambda new: linear.predict(pickle.loads(pickle.dumps(copy.deepcopy(linear.fit(frame, y)))), new),
    lambda new: linear.cost(linear.fit(frame, y), new, y),
    lambda new: softmax.gradient(softmax.fit(frame, y), new, y),
    lambda new: local.predict(frame, y, new, 2),
    lambda new: features.standardise(new, like=frame),
    lambda new: kernels.gaussian()(frame, new),
    lambda new: svm.fit(frame, y).decision(new),
    lambda new: svm.fit(frame, y, kernel=kernels.linear()).decision(new),
    lambda new: svm.fit_landmarks(frame, y).decision(new),
    lambda new: svm.one_against_all(frame, y).decision(new),
    lambda new: svm.cost(svm.fit(frame, y, kernel=kernels.linear()).theta, new, y),
    lambda new: margins.margin(svm.fit(frame, y, kernel=kernels.linear()).theta, new, y),
]


@pytest.mark.parametrize("use", USES)
def test_columns_must_be_those_that_were_fitted(use):
    assert_allclose(use(frame.copy()), use(frame.to_numpy()), atol=1e-12)
    for other in swapped, frame.rename(columns={"dose": "weight"}):
        with pytest.raises(DataError, match=r"same order: frame\[\['age', 'dose'\]\]"):
            use(other)


def test_a_row_of_a_frame_and_numbered_columns_are_checked_too():
    machine, numbered = svm.fit(frame, y), pd.DataFrame(frame.to_numpy())
    assert machine.decision(frame.iloc[3]) == pytest.approx(machine.decision(numbered)[3])
    with pytest.raises(DataError, match="same order"):
        machine.decision(swapped.iloc[3])
    with pytest.raises(DataError, match="same order"):
        svm.fit(numbered, y).decision(numbered[[1, 0]])


def test_an_array_with_names_behaves_as_any_other():
    X = with_intercept(frame)
    theta = linear.fit(X, y)
    assert type(X @ theta) is type(theta[1:]) is type(X[:, ::-1]) is np.ndarray
    assert type(theta @ theta) is type(X.sum()) is type(X[0, 0]) is np.float64
    assert repr(theta).startswith("array(")
    assert_array_equal(linear.predict(theta, frame.assign(const=1)[["const", "age", "dose"]]), X @ theta)
    theta *= 2
    assert_allclose(theta, 2 * linear.fit(np.array(X), y))
