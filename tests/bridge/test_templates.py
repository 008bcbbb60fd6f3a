"""A line with a `latex=` template in it reads as what was checked."""

import pytest

from chalkproof import column, indices, matrix, row, sizes, symbols
from chalkproof.notation.definitions import Definition
from chalkproof.notation.latex import latex

n, (i, j), (a, b, x) = sizes("n"), indices("i j"), symbols("a b x")
A, B = matrix("A", n, n), matrix("B", n, n)


def shown(template, *arguments):
    return Definition("f", (x,) * len(arguments), a, template)(*arguments)


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (row(A + B, i), "{(A + B)}_{i,:}"),
        (column(A.T, i), "{(A^T)}_{:,i}"),
        (row(A, i + 1), "{A}_{i + 1,:}"),
        (shown("{#1}^2", -a), "{(-a)}^2"),
        (shown("e^{-#1}", a + b), "e^{-(a + b)}"),
        (shown(r"\sqrt{1-#1}", a + b), r"\sqrt{1-(a + b)}"),
        (shown(r"\frac{1}{2#1}", 3), r"\frac{1}{2(3)}"),
        (shown(r"\frac{1}{#1}", a + b), r"\frac{1}{a + b}"),
        (shown(r"p(#1 \mid #2)", a + b, -a), r"p(a + b \mid -a)"),
        (shown("{1-a}") * b, "({1-a}) b"),
        (shown("a^{2}+1") * b, "(a^{2}+1) b"),
        (shown("X^T X").I, "(X^T X)^{-1}"),
        (A[i, j] ** -1, "(A_{ij})^{-1}"),
        (A[i, j].T, "(A_{ij})^T"),
        (symbols("d") * a / (symbols("d") * b), r"\frac{d \cdot a}{d \cdot b}"),
        (A[i, j] ** 2, "A_{ij}^2"),
    ],
)
def test_brackets(expr, expected):
    assert latex(expr) == expected
