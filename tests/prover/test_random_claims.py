"""A seeded slice of `soundness.py`."""

from unittest.mock import patch

from soundness import KINDS, Trials, seeds_of

from chalkproof.core import algebra
from chalkproof.elaborate import claims
from chalkproof.verifier import GOAL_BUDGET


def test_evaluation_contradicts_no_proof():
    trials = Trials().run(range(500))
    assert trials.faults == []
    assert trials.counts["true claims proved"] > 0.7 * trials.counts["true claims"]
    assert trials.counts["normal forms evaluated"] > 0.75 * trials.counts["normal forms"]
    for kind in set(KINDS) - {"leak"}:  # whose claims are all false
        assert trials.counts[f"{kind}: proofs evaluated"] > 0.1 * trials.counts[f"{kind}: claims"] > 0


def test_nor_a_proof_at_the_full_budget():
    assert Trials(GOAL_BUDGET).run(seeds_of("law", 600, 620)).faults == []


def test_a_wrong_rewrite_is_caught():
    with patch.object(algebra, "magnitude", lambda facts, poly: poly):
        assert Trials().first_fault(seeds_of("normal_form", 0, 1000))


def test_a_lost_side_condition_is_caught():
    with patch.object(claims, "conditions", lambda *_: ()):
        assert "proved, but undefined" in Trials().first_fault(seeds_of("domain", 0, 200))
