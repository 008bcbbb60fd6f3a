import subprocess
import sys

import pytest

from chalkproof.notation import tree as t
from chalkproof.notation.definitions import Definition
from chalkproof.notation.expr import NotationError
from chalkproof.notation.functions import EXP, LOG
from chalkproof.reader import read_line

m, n = (t.Symbol(name, integer=True, sign="positive") for name in "mn")
i, j = (t.Symbol(name, integer=True) for name in "ij")
z, lam = t.Symbol("z"), t.Symbol("lambda")
X, theta, v = t.Symbol("X", shape=(m, n)), t.Symbol("theta", shape=(n, t.ONE)), t.Symbol("v", shape=(n, t.ONE))
x = t.Symbol("x", shape=(n, t.ONE), slots=1, latex="x^{(#1)}")
y = t.Symbol("y", slots=1)
g = Definition("g", (z,), 1 / (1 + EXP(-z)))
h = Definition("h", (v, theta), g(theta.T * v), latex="h_{#2}(#1)")
r = Definition("r", (), X * theta)()
NAMES = dict(globals())


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"X^\top X \theta", X.T * X * theta),
        (r"$(X^T X + \lambda I)^{-1}$", (X.T * X + lam * t.Identity(n)).I),
        (r"\sum_{i=1}^m y_i \theta^T x^{(i)}", t.Reduce(y[i] * theta.T * x[i], i, "sum", t.ONE, m)),
        (r"\sum_j \theta_j", t.Reduce(theta[j], j, "sum", t.ONE, n)),
        (r"x_j^{(i)} X_{ij}", x[i][j] * X[i, j]),
        (r"\log g(z)", LOG(g(z))),
        (r"h_\theta(x^{(i)})", h(x[i], theta)),
        (r"\nabla_\theta \|r\|^2", t.Derivative(t.Norm(r) ** 2, theta)),
        (r"z (1 - z)", z * (1 - z)),
        (r"0 < z \le 1", t.And((t.Relation("<", t.ZERO, z), z <= 1))),
    ],
)
def test_a_line_is_read_with_the_script_s_own_names(latex, expected):
    assert read_line(latex, NAMES) == expected


@pytest.mark.parametrize(
    ("latex", "message"),
    [
        ("w + 1", "w is not declared"),
        ("f(z)", "defines no f"),
        ("X X", "cannot multiply"),
        ("(z + 1", "not closed"),
        (r"\sum_i y_i", "limits of a sum"),
        (r"\oint z", r"no meaning is known for \\oint"),
        ("\frac{1}{2}", "keep the backslashes"),
    ],
)
def test_a_bad_line_says_what_is_wrong(latex, message):
    with pytest.raises(NotationError, match=message):
        read_line(latex, NAMES)


def test_the_reader_does_not_import_sympy():
    code = "import sys; from chalkproof.reader import check_document, read_line; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
