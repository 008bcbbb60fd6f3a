"""An instance of a row asks for all that the row assumes."""

from types import SimpleNamespace

import pytest

from chalkproof.core import algebra
from chalkproof.core.formulas import And, Implies, Literal, conjuncts
from chalkproof.core.masks import NIL, NONNEGATIVE, NONZERO, POSITIVE
from chalkproof.core.rewrite import Family
from chalkproof.core.terms import ONE, constant, fresh, standard, term
from chalkproof.core.work import Refused, working
from chalkproof.elaborate.axioms import instance
from chalkproof.notation import tree as t
from chalkproof.notation.functions import EXP, LOG, Function
from chalkproof.search.facts import Facts
from chalkproof.theories.axioms import Axiom

x, r, f = t.Symbol("x"), t.Symbol("r", sign="positive"), Function("f")
n = t.Symbol("n", integer=True, sign="positive")
A = t.Symbol("A", shape=(n, n))
TRACE = Axiom("trace", (), t.Trace(A.T * A) >= 0)


@pytest.fixture(autouse=True)
def budget():
    with working(100_000):
        yield


def test_a_declared_sign_is_a_hypothesis():
    row, u = Axiom("row", (), r + 1 > 0), fresh().value
    theorem = instance(Facts(), row, {r: u})
    assert theorem.conclusion == Implies(And((Literal(u, POSITIVE),)), Literal(u + 1, POSITIVE))
    assert theorem.axioms == {"row"}
    assert instance(Facts(), row, {r: u * u + 1}).conclusion == Literal(u * u + 2, POSITIVE)


def test_a_premise_has_to_be_defined():
    u = fresh().value
    assert (
        Literal(u, POSITIVE) in instance(Facts(), Axiom("row", (LOG(x) > 0,), x > 1), {x: u}).conclusion.premise.parts
    )


def test_a_function_has_to_have_the_slope_that_a_row_takes():
    row, u, z = Axiom("row", (), t.Derivative(f(x), x) ** 2 >= 0), fresh().value, fresh()
    facts = Facts()
    theorem = instance(facts, row, {x: u, f: Family((z,), algebra.magnitude(facts, z.value))})
    (alternatives,) = theorem.conclusion.premise.parts
    assert conjuncts(alternatives.parts[0]) == (Literal(u, NONZERO),)


def test_only_an_unknown_function_takes_a_value():
    with pytest.raises(Refused):
        instance(Facts(), Axiom("row", (), EXP(x) > 0), {EXP: Family((fresh(),), -ONE)})


def test_a_matrix_has_the_size_that_the_row_gives_it():
    two = constant(2)
    ones = Family((fresh(size=two), fresh(size=two)), ONE)
    assert instance(Facts(), TRACE, {n: two, A: ones}).conclusion == Literal(constant(4), NONNEGATIVE)
    with pytest.raises(Refused):
        instance(Facts(), TRACE, {n: constant(3), A: ones})


def test_a_value_is_not_captured_by_the_rows_of_a_matrix():
    two = constant(2)
    with pytest.raises(Refused):
        instance(Facts(), TRACE, {n: two, A: Family((fresh(size=two), fresh(size=two)), standard("row", two).value)})


def test_an_array_of_a_row_declares_nothing_of_its_entries():
    """Or else its first entry, -1, would be positive."""
    p = t.Symbol("p", sign="positive", slots=1)
    with pytest.raises(Refused):
        instance(Facts(), Axiom("row", (), p[1] > 0), {p: Family((fresh(),), -ONE)})


def test_a_reciprocal_in_a_value_cancels_nothing_that_may_be_zero():
    u, z, facts = fresh().value, fresh(), Facts()
    ill_formed = Family((z,), term({u.atom: -1}) * z.value)
    row = Axiom("row", (), t.Relation("=", f(x), 0 * x))
    theorem = instance(facts, row, {x: u, f: ill_formed})
    assert theorem.conclusion == Literal(u * algebra.reciprocal(facts, u), NIL) != Literal(ONE, NIL)


def test_a_likeness_of_a_row_is_no_row():
    with pytest.raises(Refused):
        instance(Facts(), SimpleNamespace(name="row", premises=(), conclusion=x > 0), {x: ONE})
