"""What the search recalls of earlier steps is not believed without a theorem."""

from types import SimpleNamespace

import pytest

from chalkproof.core import logic
from chalkproof.core.formulas import FALSE
from chalkproof.core.work import Refused, working
from chalkproof.elaborate.claims import settle
from chalkproof.notation import tree as t
from chalkproof.search.facts import Facts


def test_an_assumed_contradiction_proves_nothing():
    search = SimpleNamespace(
        recall=lambda under_premise: [lambda facts: [logic.assume(facts, FALSE)]], work=lambda *_: None
    )
    with working(10_000), pytest.raises(Refused):
        settle(Facts(), t.Symbol("a") > 0, search)
