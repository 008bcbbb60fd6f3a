"""`evaluate` against numpy, and `sample` against its givens."""

import numpy as np
import pytest
from refuter_vocabulary import (
    A,
    D,
    S,
    W,
    X,
    a,
    b,
    eq,
    every,
    f,
    has,
    i,
    m,
    n,
    one_of,
    p,
    row,
    square,
    target,
    total,
    u,
    w,
    x,
    y,
)

from chalkproof.notation.functions import EXP, LOG
from chalkproof.refuter import EvaluationError, SamplingError, evaluate, sample


def test_gradient_and_hessian_match_numpy():
    rng = np.random.default_rng(0)
    data, goal, weights = rng.normal(size=(100, 4)), rng.normal(size=100), rng.normal(size=4)
    values, cost = {X: data, target: goal, w: weights}, square(X * w - target) / (2 * m)
    assert evaluate(cost, values) == pytest.approx(np.mean((data @ weights - goal) ** 2) / 2)
    np.testing.assert_allclose(np.ravel(evaluate(D(cost, w), values)), data.T @ (data @ weights - goal) / 100)
    np.testing.assert_allclose(evaluate(D(D(cost, w), w), values), data.T @ data / 100)


def test_family_is_a_sequence_from_one_or_a_mapping():
    assert evaluate(total(i * x[i]), {n: 2, x: [3, 5]}) == 13
    assert evaluate(x[0] + W[1, 2], {x: {0: 1.5}, W: {(1, 2): 2}}) == 3.5
    assert evaluate(row[2], {row: np.array([[1, 2], [3, 4]])}) == [[3], [4]]


def test_matrix_of_size_one_is_still_a_matrix():
    assert evaluate(2 * w, {w: [3]}) == [[6]]


def test_cancellation_does_not_spoil_the_value():
    assert evaluate(LOG(1 + EXP(a)) - a, {a: 50}) == pytest.approx(np.exp(-50), rel=1e-9, abs=0)
    assert evaluate(LOG(1 + EXP(a)), {a: -200}) == pytest.approx(np.exp(-200), rel=1e-9, abs=0)
    assert evaluate(EXP(a) * EXP(-a) - 1, {a: 0.3}) == 0


def test_statement_is_a_bool():
    assert (evaluate(a < 1, {a: 0.5}), evaluate(a < 1, {a: 1})) == (True, False)


@pytest.mark.parametrize(
    ("expr", "values", "cause"),
    [
        (LOG(a), {a: 0}, "undefined here: it takes log outside"),
        (a + b, {a: 1}, "b has no value"),
        (x[0], {x: [1]}, r"x\[0\] has no value"),
        (x[1], {x: 3}, r"x\[1\] has no value"),
        (a, {a: float("nan")}, "not a real number"),
        (a, {a: "1"}, "not a real number"),
        (a, {a: [1, 2]}, "a should be 1×1"),
        (A * w, {A: np.eye(2), w: [1, 2, 3]}, "w should be 2×1, not 3×1"),
        (A, {A: [[1, 2], [3]]}, "not a matrix"),
        (X + w, {}, "cannot add"),
        (f(a), {a: 1}, "f has no values"),
        (total(1), {n: 10**9}, "too large"),
    ],
    ids=range(12),
)
def test_errors_name_the_cause(expr, values, cause):
    with pytest.raises(EvaluationError, match=cause):
        evaluate(expr, values)


def test_sample_meets_the_givens():
    given = (has("positive_definite", S), eq(total(p[i], upper=m), 1), every(one_of(y[i], 0, 1)), eq(u, S * w))
    values = sample([X, S, p, y], given, {m: 30, n: 4}, seed=1)
    assert np.shape(values[X]) == (30, 4)
    assert np.linalg.eigvalsh(values[S]).min() > 0
    assert sum(values[p][(at,)] for at in range(1, 31)) == pytest.approx(1)
    assert set(values[y].values()) == {0, 1}
    np.testing.assert_allclose(values[u], np.dot(values[S], values[w]))
    assert evaluate(total(p[i], upper=m), values) == pytest.approx(1)


def test_sample_follows_its_seed():
    first, again, other = (sample([X], (), {m: 3, n: 2}, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_impossible_sample_is_refused():
    with pytest.raises(SamplingError, match="m = 2, n = 3"):
        sample([X], [has("invertible", square(X))], {m: 2, n: 3}, 0)
