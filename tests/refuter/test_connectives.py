"""Statements are true, false or undefined, and the order of their parts does not matter."""

from itertools import product

import pytest
from refuter_vocabulary import a, b, cases, each, eq, i, ne

from chalkproof.notation import tree as t
from chalkproof.notation.functions import LOG, SQRT
from chalkproof.refuter import EvaluationError, evaluate, hunt

FALSE, UNDEFINED, TRUE = range(3)  # in this order, And is the least and Or the greatest
AT_ZERO = {FALSE: a > 0, UNDEFINED: 1 / a > 0, TRUE: a >= 0}


def truth(statement):
    try:
        return TRUE if evaluate(statement, {a: 0}) else FALSE
    except EvaluationError as error:
        assert "undefined" in str(error)
        return UNDEFINED


@pytest.mark.parametrize(("first", "second"), list(product(AT_ZERO, repeat=2)))
def test_truth_tables(first, second):
    parts = AT_ZERO[first], AT_ZERO[second]
    assert truth(t.And(parts)) == min(first, second)
    assert truth(t.Or(parts)) == max(first, second)
    assert truth(t.Implies(*parts)) == max(TRUE - first, second)


@pytest.mark.parametrize(("lower", "upper", "expected"), [(-1, 0, FALSE), (0, 1, UNDEFINED), (1, 2, TRUE)])
def test_for_all_is_a_long_and(lower, upper, expected):
    assert truth(each(1 / i > 0, i, upper, lower)) == expected
    assert truth(each(1 / i < 0, i, -lower, -upper)) == expected


def test_piecewise_takes_its_first_match():
    assert truth(cases((1, 1 / a > 0), (1, t.TRUE)) > 0) == UNDEFINED


@pytest.mark.parametrize("order", [1, -1])
def test_no_case_of_a_given_is_lost(order):
    assert hunt(ne(a, 0), (t.Or((eq(b, 1 / a), eq(a, 0))[::order]),)).counterexample
    assert hunt(a > 0, (t.Implies(t.And((LOG(a) > b, a > 1)[::order]), b < 1),)).counterexample


def test_a_given_with_an_undefined_premise_holds_by_its_conclusion_alone():
    given = (t.Implies(LOG(a) > 0, b > 0),)
    assert hunt(a > 0, given).counterexample
    assert not hunt((a > 0) | (b > 0), given).counterexample


@pytest.mark.parametrize("order", [1, -1])
def test_the_order_of_a_claim_does_not_matter(order):
    guarded, gap = (hunt(t.Or((LOG(a) < a, guard)[::order]), ()) for guard in (a <= 0, a < 0))
    assert (guarded.counterexample, guarded.undefined) == (None, None)
    assert gap.undefined and not gap.counterexample
    assert hunt(t.And((SQRT(a) >= 0, a >= 0)[::order]), ()).counterexample
