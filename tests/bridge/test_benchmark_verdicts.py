"""The verdict on each of the benchmark's steps: none is wrong, and all are settled but those named here."""

import pytest

from benchmarks.cases import BATCHES, load
from benchmarks.verifying import SOLVED, WRONG
from chalkproof import verify
from chalkproof.verifier import OWN_FAULT

# A step leaves this list once it is settled. None may join it.
UNSETTLED = {
    "cayley-transform-is-orthogonal",
    "effective-dimension-below-trace",
    "gaussian-kernel-from-its-spectrum",
    "haar-step-keeps-energy",
    "harmonics-have-equal-power",
    "kaplan-meier-below-nelson-aalen",
    "logarithm-of-a-residual-flow",
    "pass-rate-estimator-as-a-product",
    "rademacher-is-sub-gaussian",
    "root-step-sizes-add-up",
    "squared-steps-are-summable",
    "subsampling-amplifies-privacy",
    "variance-of-a-bounded-variable",
}
CASES = [case for batch in BATCHES for case in load(batch)]


def test_each_name_is_that_of_one_step():
    names = {case.name for case in CASES}
    assert len(names) == len(CASES) == 700
    assert names >= UNSETTLED


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_verdict(case):
    verdict = verify(case.claim, case.given)
    said = f"the step is {case.truth}, and the verdict is {verdict}"
    assert verdict.status not in WRONG[case.truth], said
    assert OWN_FAULT not in verdict.reason
    if case.name in UNSETTLED:
        assert verdict.status not in SOLVED[case.truth], "it is settled now: take it out of UNSETTLED"
    else:
        assert verdict.status in SOLVED[case.truth], said
