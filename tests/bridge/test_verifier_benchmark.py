"""The benchmark's steps are well formed, and its runner scores them as it says."""

import os
import time

import pytest
import sympy

from benchmarks import verifying
from benchmarks.cases import BATCHES, Case, load
from chalkproof.elaborate.conventions import make_explicit
from chalkproof.notation.from_sympy import from_sympy
from chalkproof.notation.shapes import check
from chalkproof.verifier import status_of

x = sympy.Symbol("x", real=True)


@pytest.mark.parametrize("batch", BATCHES)
def test_a_batch_is_fifty_open_steps(batch):
    cases = load(batch)
    assert len({case.name for case in cases}) == len(cases) == 50
    for case in cases:
        assert not {case.claim, *case.given} & {sympy.true, sympy.false}, case.name
        reading = make_explicit(from_sympy(case.claim), tuple(map(from_sympy, case.given)), status_of)
        for statement in (reading.claim, *reading.given):
            check(statement)


def test_proving_everything_is_scored_as_wrong():
    rows = verifying.measure([1], {"credulous": lambda claim, given: "proved"})
    assert verifying.summary(rows).split()[:8] == ["true", "38/38", "false", "0/9", "unsafe", "0/3", "wrong", "12"]


@pytest.mark.parametrize(
    ("engine", "limit", "status"),
    [
        (lambda claim, given: time.sleep(60), 0.1, "timed out"),
        (lambda claim, given: 1 / 0, 30, "raised ZeroDivisionError"),
        (lambda claim, given: os._exit(1), 30, "died"),
    ],
)
def test_an_engine_that_fails_does_not_stop_the_run(engine, limit, status):
    assert verifying.answer(engine, Case("any", "true", x > 0, ()), limit)[0] == status


def test_the_baseline_can_prove_and_refute():
    assert verifying.with_sympy(sympy.Eq(sympy.Derivative(x**2, x), 6), (sympy.Eq(x, 3),)) == "proved"
    assert verifying.with_sympy(sympy.Le(x**2 + 1, 0, evaluate=False), ()) == "refuted"
