"""Time `numeric` beside scikit-learn: `python -m benchmarks.fitting [--all-cores] [WORD…]`.

A regression counts if every coefficient is within 10⁻⁶ of the optimum, relative to the largest. Each of scikit-learn's
solvers gets the loosest tolerance at which it counts, and the fastest of them is the peer. The two SVMs both stop at a
gap of 10⁻³, and their error is the largest difference of a score from a solution a thousand times tighter.
Times are the best of several alternating runs: CPU time on one thread, or wall time with --all-cores.
"""

import argparse
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from numeric import features, kernels, linear, logistic, softmax, svm
from numeric.checks import Array

ACCURACY = 1e-6
TOLERANCES = [10.0**-power for power in range(3, 13)]
SIZES = [(500, 10), (100_000, 50)]
CLASSES = 5

Clock = Callable[[], float]
Solver = Callable[[float], Array]  # tolerance ↦ coefficients


@dataclass(frozen=True)
class Row:
    task: str
    seconds: float
    error: float
    peer: str
    peer_seconds: float
    peer_error: float
    target: float  # the most that `ratio` should be

    @property
    def ratio(self) -> float:
        return self.seconds / self.peer_seconds


def rows(words: Sequence[str] = (), all_cores: bool = False) -> list[Row]:
    """One row for each task whose name holds all the words."""
    clock = time.perf_counter if all_cores else time.process_time
    with threadpool_limits(None if all_cores else 1), warnings.catch_warnings(action="ignore"):
        return [run(task, clock) for task, run in _tasks() if all(word in task for word in words)]


def svm_memory(m: int = 30_000) -> tuple[float, float]:
    """The peak of the megabytes allocated while an SVM trains on m samples, and the CPU seconds."""
    X, y = _curved_classes(m)
    tracemalloc.start()
    with threadpool_limits(1):
        seconds = _time(lambda: svm.fit(X, y, 1, kernels.gaussian(np.sqrt(5))), time.process_time)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6, seconds


def _tasks() -> Iterator[tuple[str, Callable[[str, Clock], Row]]]:
    for m, n in SIZES:
        for kind in ("independent", "correlated"):
            data = partial(_design, m, n, kind)
            yield f"least squares {m}×{n} {kind}", partial(_least_squares, data, 0)
            yield f"ridge {m}×{n} {kind}", partial(_least_squares, data, 1)
            yield f"logistic {m}×{n} {kind}", partial(_classification, data, 2)
            yield f"softmax {m}×{n} {kind}", partial(_classification, data, CLASSES)
        yield f"least squares {m}×{n} unscaled", partial(_least_squares, partial(_design, m, n, "unscaled"), 0)
    for C in (1, 10, 100):
        yield f"svm 3000×10 C={C}", partial(_svm, C)


def _design(m: int, n: int, kind: str, k: int) -> tuple[Array, Array]:
    """X, whose n columns include the ones, and k true scores for each sample."""
    random = np.random.default_rng(0)
    x = random.standard_normal((m, n - 1))
    scores = x @ random.standard_normal((n - 1, k)) * 1.5 / np.sqrt(n)
    if kind == "correlated":
        x = x + random.standard_normal((m, 1)) + 1
    if kind == "unscaled":
        x = (x + 5) * np.geomspace(0.01, 1000, n - 1)
    return features.with_intercept(x), scores


def _curved_classes(m: int) -> tuple[Array, Array]:
    random = np.random.default_rng(0)
    X = random.standard_normal((m, 10))
    return X, (X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + X[:, 3] + 0.5 * random.standard_normal(m) > 0).astype(float)


def _least_squares(data: Callable[[int], tuple[Array, Array]], lam: float, task: str, clock: Clock) -> Row:
    X, scores = data(1)
    x, y = X[:, 1:].copy(), scores[:, 0] + np.random.default_rng(1).standard_normal(len(X))

    def ridge(solver: str, tol: float) -> Array:
        if lam == 0:  # the column of ones does as well as an intercept, and saves centring X
            return Ridge(0, solver=solver, tol=tol, fit_intercept=False).fit(X, y).coef_
        model = Ridge(lam, solver=solver, tol=tol).fit(x, y)
        return np.append(model.intercept_, model.coef_)

    solvers: dict[str, Solver] = {name: partial(ridge, name) for name in ("cholesky", "lsqr", "sparse_cg", "svd")}
    if lam == 0:
        solvers["lstsq"] = lambda _: LinearRegression(fit_intercept=False).fit(X, y).coef_
    return _race(task, partial(linear.fit, X, y, lam), solvers, ridge("svd", 0), clock)


def _classification(data: Callable[[int], tuple[Array, Array]], k: int, task: str, clock: Clock) -> Row:
    X, scores = data(k)
    x, y = X[:, 1:].copy(), (scores + np.random.default_rng(1).gumbel(size=scores.shape)).argmax(axis=1)

    def peer(solver: str, tol: float) -> Array:
        model = LogisticRegression(C=1, solver=solver, tol=tol, max_iter=1000).fit(x, y)
        Theta = np.vstack([model.intercept_, model.coef_.T])
        return Theta[:, 0] if k == 2 else Theta - Theta[:, -1:]

    # liblinear penalises the intercept, so it solves another problem. sag and saga are many times slower.
    solvers: dict[str, Solver] = {name: partial(peer, name) for name in ("lbfgs", "newton-cholesky", "newton-cg")}
    ours = partial(logistic.fit if k == 2 else softmax.fit, X, y, 1)
    return _race(task, ours, solvers, peer("newton-cholesky", 1e-13), clock)


def _race(task: str, ours: Callable[[], Array], solvers: dict[str, Solver], optimum: Array, clock: Clock) -> Row:
    def error(theta: Array) -> float:
        return float(np.abs(theta - optimum).max() / np.abs(optimum).max())

    peers = {}
    for name, solver in solvers.items():
        if tolerance := next((tol for tol in TOLERANCES if error(solver(tol)) <= ACCURACY), None):
            peers[name] = partial(solver, tolerance)
    seconds, *others = _best_times([ours, *peers.values()], clock)
    peer_seconds, peer = min(zip(others, peers, strict=True))
    return Row(task, seconds, error(ours()), peer, peer_seconds, error(peers[peer]()), target=0.5)


def _svm(C: float, task: str, clock: Clock) -> Row:
    X, y = _curved_classes(3000)
    ours = partial(svm.fit, X, y, C, kernels.gaussian(np.sqrt(5)))
    peer = partial(SVC(C=C, gamma=0.1).fit, X, y)
    exact = SVC(C=C, gamma=0.1, tol=1e-6).fit(X, y).decision_function(X)
    error, peer_error = (float(np.abs(z - exact).max()) for z in (ours().decision(X), peer().decision_function(X)))
    seconds, peer_seconds = _best_times([ours, peer], clock)
    return Row(task, seconds, error, "libsvm", peer_seconds, peer_error, target=1)


def _best_times(runs: list[Callable[[], Any]], clock: Clock) -> list[float]:
    rounds = [[_time(run, clock) for run in runs]]
    repeats = int(np.clip(1 / sum(rounds[0]), 3, 50))
    rounds += [[_time(run, clock) for run in runs] for _ in range(repeats)]
    return np.min(rounds, axis=0).tolist()


def _time(run: Callable[[], Any], clock: Clock) -> float:
    start = clock()
    run()
    return clock() - start


def report(words: Sequence[str] = (), all_cores: bool = False) -> None:
    print("| task | ms | error | peer | its ms | its error | ratio | target |\n" + "|---" * 8 + "|")
    for row in rows(words, all_cores):
        print(
            f"| {row.task} | {row.seconds * 1e3:.2f} | {row.error:.0e} | {row.peer} | {row.peer_seconds * 1e3:.2f} "
            f"| {row.peer_error:.0e} | {row.ratio:.2f} | {row.target:g}{' (missed)' * (row.ratio > row.target)} |"
        )
    if all(word in "svm memory" for word in words):
        print("\nThe SVM on 30,000 samples allocates at most {:.0f} MB and takes {:.1f} s.".format(*svm_memory()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the tasks whose names hold all these words")
    parser.add_argument("--all-cores", action="store_true", help="use every core, and measure wall time")
    options = parser.parse_args()
    report(options.words, options.all_cores)


if __name__ == "__main__":
    main()
