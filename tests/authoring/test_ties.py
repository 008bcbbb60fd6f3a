"""Wrong numpy code fails its tie wherever it is wrong, and right code passes however it rounds."""

import pytest

SETTING = """
import math
import numpy as np
p, s = symbols("p s", positive=True)
q, k = symbols("q", nonnegative=True), symbols("k", integer=True, nonnegative=True)
v = vector("v", n)
sigmoid = lambda z: 1 / (1 + np.exp(-z))
softmax = stack(exp(u[i]) / Sum(exp(u[j]), (j, 1, n)), (i, 1, n))
mean = Sum(u[i], (i, 1, n)) / n
argmax = minimum(j, (j, 1, n), where=for_all(u[j] >= u[i], (i, 1, n)))
loss = Sum(log(1 + exp((X * theta)[i])) - y[i] * (X * theta)[i], (i, 1, m))
labels = for_all(Contains(y[i], FiniteSet(0, 1)), (i, 1, m))
def entropy(h, y):
    return -y @ np.log(h) - (1 - y) @ np.log(1 - h)
"""


def tie(book, arguments):
    return list(book.check(f"{SETTING}tie({arguments})").items.values())[-1]


WRONG = {
    "a change behind call=": (
        "lambda u: u.sort() or u[-1], maximum(u[i], (i, 1, n)), u, call=lambda f, u: f(u)",
        "changes its argument",
    ),
    "a narrow branch": ("lambda z: z, Piecewise((0, (z > 3.3) & (z < 3.3001)), (z, True)), z", "at z = 3.3000"),
    "a far corner": ("lambda a, b: a, Piecewise((b, (a > 50) & (b < -70)), (a, True)), a, b", "where the formula"),
    "a ball's edge": ("lambda u: u, Piecewise((u, norm(u) <= 25), (25 * u / norm(u), True)), u", "in entry"),
    "a branch on a size": ("lambda u: 1 / len(u), 1 / Min(n, 400), u", "np.full((401,), 1.0)"),
    "a tie at a decimal": ("lambda z: float(z > 0.1), indicator(z >= 0.1), z", "gives 1, at z = 0.1"),
    "a tie on a plane": ("lambda u, v: float(u @ v > 1), indicator(u.T * v >= 1), u, v", "gives 0, where"),
    "a tie for the top": ("lambda u: len(u) - np.argmax(u[::-1]), argmax, u", "at u = [0, 0]"),
    "nan at zero": ("lambda q: q * np.log(q), Piecewise((q * log(q), q > 0), (0, True)), q", "gives nan"),
    "an error at one point": ("lambda z: (z * z - 4) / (z - 2), z + 2, z", "raises ZeroDivisionError"),
    "a clip": ("lambda z: sigmoid(np.clip(z, -30, 30)), 1 / (1 + exp(-z)), z", "gives 9.357622969e-14"),
    "a clip inside a sum": (
        "lambda t, X, y: entropy(sigmoid(X @ t).clip(1e-7, 1 - 1e-7), y), loss, theta, X, y, assuming=labels",
        "where the formula",
    ),
    "an early asymptote": ("lambda z: z if z > 10 else np.log1p(np.exp(z)), log(1 + exp(z)), z", "where the formula"),
    "a floor at 1e-15": ("lambda p: np.log(max(p, 1e-15)), log(p), p", "e-30"),
    "an epsilon at an edge": ("lambda p: np.log(1 - p + 1e-10), log(1 - p), p, assuming=p < 1", "at p = 0.99"),
    "an epsilon in softmax": ("lambda u: np.exp(u) / (np.exp(u).sum() + 1e-9), softmax, u", "at u = [-"),
    "a cut-off rank": ("lambda A: np.linalg.pinv(A, 1e-4), A.I, A", "in entry"),
    "a dropped batch": ("lambda u: u[:128].sum() / len(u), mean, u", "at u = np.full((131,), 1.0)"),
    "a branch in the code": ("lambda u: u.mean() if len(u) < 1000 else u[::2].mean(), mean, u", "where the formula"),
    "a guard against overflow": ("lambda z: np.exp(min(z, 700)), exp(z), z", "gives 1.014232055e+304"),
    "a capped count": ("lambda k: math.factorial(min(k, 12)), factorial(k), k", "at k = 19"),
    "single precision": ("lambda u: np.sum(u.astype('float32') ** 2), u.T * u, u", "where the formula"),
    "rounding": ("lambda u: u.round(6), u, u", "in entry"),
    "state": ("lambda u, seen={}: seen.setdefault(len(u), u @ u), u.T * u, u", "where the formula"),
    "a small entry": ("lambda z: [1e20 * z, 2 * z], Matrix([10**20 * z, z]), z", "in entry [1]"),
    "a small value": ("lambda z: 0.0, z / 10**40, z", "gives 0, where"),
    "sorting in place": ("lambda u: u.sort() or u[-1], maximum(u[i], (i, 1, n)), u", "changes its argument u"),
    "complex": ("lambda u: np.fft.fft(u)[0] / len(u), mean, u", "returns complex numbers"),
    "text": ("lambda z: str(z), z, z", "returns a str, not numbers"),
    "nothing to compare": ("lambda z: 7.0, (z + 10**30) - 10**30, z", "cannot be checked"),
}

RIGHT = {
    "overflow": "lambda z: math.exp(z) / (1 + math.exp(z)), 1 / (1 + exp(-z)), z",
    "overflow without a word": "lambda z: math.exp(z) * math.exp(z) / 10**6, exp(z) ** 2 / 10**3 / 10**3, z",
    "recursion": "(f := lambda u: u[0] + f(u[1:]) if len(u) else 0), Sum(u[i], (i, 1, n)), u",
    "a harmless clip": "lambda z: sigmoid(np.clip(z, -500, 500)), 1 / (1 + exp(-z)), z",
    "saturation": "lambda z: 1 - np.tanh(z) ** 2, 1 / cosh(z) ** 2, z",
    "a naive formula": "lambda z: np.logaddexp(0, z), -log(1 - 1 / (1 + exp(-z))), z",
    "a naive loss": "lambda t, X, y: entropy(sigmoid(X @ t), y), loss, theta, X, y, assuming=labels",
    "a naive softmax": "lambda u: np.exp(u) / np.exp(u).sum(), softmax, u",
    "a shifted softmax": "lambda u: np.exp(u - np.logaddexp.reduce(u)), softmax, u",
    "cancellation near 0": "lambda z: (1 - np.cos(z)) / z**2, 2 * sin(z / 2) ** 2 / z**2, z",
    "cancellation far out": "lambda a, b: (a + b + abs(a - b)) / 2, Max(a, b), a, b",
    "an expanded square": "lambda u, v: np.sqrt(max(u @ u - 2 * u @ v + v @ v, 0)), norm(u - v), u, v",
    "underflow": "lambda u, s: np.log(np.prod(np.exp(-(u**2) / s))), -u.T * u / s, u, s",
    "rounding onto a jump": "lambda z: float(sigmoid(z) >= 0.5), indicator(z >= 0), z",
    "the other side of a kink": "lambda z: z - np.clip(z, -0.1, 0.1), sign(z) * Max(Abs(z) - 0.1, 0), z",
    "the first of the top": "lambda u: np.argmax(u) + 1, argmax, u",
    "another factorisation": "lambda X, y: np.linalg.lstsq(X, y, None)[0], (X.T * X).I * X.T * y, X, y",
    "an integral": "lambda z: 1 - np.exp(-z), Integral(exp(-a), (a, 0, z)), z",
    "an exact zero": "lambda u: np.sum(u - u.mean()), Sum(u[j] - mean, (j, 1, n)), u",
    "a call that writes first": "lambda u: -u.sum(), Sum(u[j], (j, 1, n)), u, call=lambda f, u: f(u.__imul__(-1))",
    "a copy to work on": "lambda u: u.sort() or u[-1], maximum(u[i], (i, 1, n)), u, call=lambda f, u: f(u.copy())",
}


@pytest.mark.parametrize("case", WRONG)
def test_wrong_code_fails(book, case):
    arguments, cause = WRONG[case]
    item = tie(book, arguments)
    assert item.standing == "failed"
    assert cause in item.problems[0].message


@pytest.mark.parametrize("case", RIGHT)
def test_right_code_passes(book, case):
    item = tie(book, RIGHT[case])
    assert (item.standing, item.problems) == ("tested", ())
    assert item.comparisons > 10


def test_the_count_is_of_distinct_points_at_which_the_code_agreed(book):
    report = book.check("""
        from pathlib import Path
        def double(z):
            with Path("calls").open("a") as calls:
                print(z, file=calls)
            return 2 * z
        tie(double, 2 * z, z)
    """)
    (item,) = report.items.values()
    assert item.comparisons == len(set((book.root / "calls").read_text().split())) > 10


def test_points_lost_to_overflow_are_not_counted(book):
    naive = tie(book, "lambda z: np.log(1 + np.exp(z)), log(1 + exp(z)), z")
    stable = tie(book, "lambda z: np.logaddexp(0, z), log(1 + exp(z)), z")
    assert 10 < naive.comparisons < stable.comparisons
