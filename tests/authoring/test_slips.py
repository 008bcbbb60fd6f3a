"""What a newcomer types either does what was meant, or is told what to write."""

import numpy as np
import pytest

from chalkproof import Sum, evaluate, family, indices, sizes
from chalkproof.book.terminal import failures
from chalkproof.notation.expr import NotationError

NUMPY = "\nimport numpy as np"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("np.linalg.inv(A)", "A.I"),
        ("inv(A)", "A.I"),
        ("np.linalg.norm(u)", "write norm("),
        ("np.linalg.det(A)", "write det("),
        ("A - a * I", "Identity(n)"),
        ("a * c", "c is not defined: declare it"),
        ("max(a, b)", "Max(a, b)"),
        ("X[i, :]", "row(X, i)"),
        ("(lambda two: two(a + b))(2)", "a * is missing"),
        ("A - a", "a * Identity(n)"),
        ("u + 1", "OneMatrix"),
        ("u**2", "norm(v) ** 2"),
        ("A / A", "A.I"),
        ("A[0, 0]", "count from 1"),
        ("Sum(u[i], (i, 0, n - 1))", "count from 1"),
    ],
)
def test_a_slip_says_what_to_write(book, line, advice):
    book.derive(f"d.start({line})", f"d.equals({line})", before=NUMPY)
    assert advice in failures(book.check())


def test_a_missing_import_is_named(book):
    book.write("derivations/one.py", "n = sizes('n')")
    printed = book.run("check").stdout
    assert "from chalkproof import *" in printed
    assert "no steps; an error" in printed


def test_a_derivation_without_its_decorator_does_not_pass(book):
    (problem,) = book.check("\ndef forgotten(d):\n    d.show(Eq(a, b))").problems
    assert (problem.line, problem.message) == (2, "nothing checks forgotten: put @derivation above it")
    assert book.derive("helper(d)", before="\ndef helper(d):\n    d.show(Eq(a, a))").ok
    assert book.check().ok


def test_the_number_of_samples_follows_from_the_data():
    m, i, x, y = sizes("m"), indices("i"), family("x", sizes("n")), family("y")
    total, data = Sum(y[i] * x[i], (i, 1, m)), np.array([[1, 2], [3, 4], [5, 6]])
    assert evaluate(total, {x: data, y: [1, 1, 1]}).tolist() == [9, 12]
    assert evaluate(total, {x: data, y: [1, 1, 1], m: 2}).tolist() == [4, 6]
    with pytest.raises(NotationError, match="m has no value: add it"):
        evaluate(total, {x: data, y: [1, 1]})


@pytest.mark.parametrize(
    ("results", "complaint"),
    [
        ("(A * u, u.T * u)", ""),
        ("(None, u.T * u)", ""),
        ("(A * u, 2 * u.T * u)", "where the formula gives"),
        ("(None, None, u)", "an output 3"),
        ("A * u", "give a tuple of results"),
    ],
)
def test_a_function_with_two_outputs(book, results, complaint):
    report = book.check(f"\ndef both(A, u):\n    return A @ u, u @ u\ntie(both, {results}, A, u)")
    assert report.items
    assert report.ok == (not complaint)
    assert complaint in failures(report)


@pytest.mark.parametrize(
    ("call", "cause"), [("u.T * A * A * u, A, u", "in the order u, A"), ("u.T * A * A * u, u, A", "assuming=")]
)
def test_a_failing_tie_names_its_likely_cause(book, call, cause):
    code = "\ndef square(u, A):\n    return ((A @ u) ** 2).sum()"
    assert cause in failures(book.check(f"{code}\ntie(square, {call})"))


def test_a_corrected_term_can_be_continued(book):
    lines = "d.written(u * u)\n    d.corrected(u.T * u)\n    d.equals(norm(u) ** 2)"
    before = f"\n@erratum('ill-formed')\ndef mistake(d):\n    {lines}"
    assert book.derive("d.show(Eq(mistake.left, mistake.right), by=mistake)", before=before).standing == "proved"
