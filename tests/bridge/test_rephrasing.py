"""A verdict does not depend on the way a step is put. REPHRASED=700 tries the whole benchmark."""

import os
from random import Random

import pytest
from rephrasing import REPHRASINGS

from benchmarks.cases import BATCHES, load
from chalkproof import Eq, Identity, OneMatrix, ZeroMatrix, exists, indices, matrix, sizes, symbols
from chalkproof.elaborate.conventions import make_explicit
from chalkproof.notation.expr import lift
from chalkproof.verdict import Status
from chalkproof.verifier import judge, status_of

CASES = [case for batch in BATCHES for case in load(batch) if case.truth != "unsafe"]
# Steps that have depended on it, so that the sample need not be large.
DELICATE = {"determinant-from-spectrum", "decoder-mean-gradient", "blend-variance", "newton-direction-descends"}
SAMPLE = {own.name for own in Random(1).sample(CASES, min(int(os.environ.get("REPHRASED", 30)), len(CASES)))}


@pytest.mark.parametrize("case", [own for own in CASES if own.name in DELICATE | SAMPLE], ids=lambda c: c.name)
def test_rephrasing_keeps_the_verdict(case):
    reading = make_explicit(lift(case.claim), tuple(map(lift, case.given)), status_of)
    status = judge(reading.claim, reading.given).status
    if status not in (Status.PROVED, Status.REFUTED):
        pytest.skip("it is not settled as it stands")
    for rephrased in REPHRASINGS:
        if step := rephrased(reading.claim, reading.given, Random(case.name)):
            assert judge(*step).status == status, rephrased.__name__


def test_unrelated_givens_are_met_apart():
    """Each pair is met at few sizes, so all are hardly ever met by one try."""
    given, a = (), symbols("a")
    for name in "AB":
        m, n = sizes(f"m_{name} n_{name}")
        X = matrix(name, m, n)
        given += Eq(X.T * OneMatrix(m, 1), ZeroMatrix(n, 1)), Eq(X.T * X, Identity(n))
    assert judge(a**2 >= 0, given).status == Status.PROVED


def test_exists_is_the_dual_of_for_all():
    (a, b), i = symbols("a b"), indices("i")
    assert str(exists(a > b, a)) == "a > b for some a"
    assert judge(b >= 0, (exists(Eq(b, a**2), a),)).status == Status.PROVED
    assert judge(b > 0, (exists(Eq(b, a**2), a),)).status == Status.REFUTED
    assert judge(exists(Eq(i**2, 16), (i, 1, 3))).status == Status.REFUTED
