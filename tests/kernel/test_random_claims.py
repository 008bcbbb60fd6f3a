"""A seeded slice of `soundness.py`."""

from unittest.mock import patch

from soundness import Trials

from chalkproof.core import algebra
from chalkproof.elaborate import claims
from chalkproof.verifier import GOAL_BUDGET


def run(seeds, **options):
    trials = Trials(**options)
    for seed in seeds:
        trials.run(seed)
    return trials


def test_evaluation_contradicts_no_proof():
    trials = run(range(700))
    assert trials.faults == []
    assert trials.counts["true: proved"] > 0.7 * trials.counts["true: claims"]
    assert trials.counts["normal forms evaluated"] > 0.8 * trials.counts["normal forms"]


def test_nor_a_proof_at_the_full_budget():
    assert run(range(701, 713), budget=GOAL_BUDGET).faults == []


def test_a_wrong_rewrite_is_caught():
    with patch.object(algebra, "magnitude", lambda facts, poly: poly):
        assert any("another value" in fault for fault in run(range(2, 100, 2)).faults)


def test_a_lost_side_condition_is_caught():
    with patch.object(claims, "conditions", lambda *_: ()):
        assert any("proved, but undefined" in fault for fault in run(range(3, 60)).faults)
