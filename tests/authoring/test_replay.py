"""A slip in recording or showing how a result is used can only lose a proof. The refuter is off, so it hides none."""

from dataclasses import replace

import pytest

from chalkproof import verifier
from chalkproof.book import memory
from chalkproof.notation import tree as t
from chalkproof.script import facts, recorder
from chalkproof.search import citations
from chalkproof.verdict import Status, Verdict

RESULTS = """
k, p, F = indices("k"), symbols("p", positive=True), function("F")
w, v = vector("w", n, positive=True), vector("v", n)
gains, scores = family("g", positive=True), family("s")
def stated(statement, *assuming):
    return theorem(statement, assuming=list(assuming), title="Stated")
above = stated(F(a) > 0, a > 1)
signed, whole = stated(F(p) > 0), stated(F(k) > 0)
weighted, gained = stated(F(w.T * u) > 0), stated(F(gains[1]) > 0)
ranged, every = stated(for_all(F(i) > 0, (i, 1, n))), stated(for_all(F(p) > 0, p))
summed, sloped = stated(Eq(F(a), Sum(a, (i, 1, 2)))), stated(Eq(F(a), diff(a * z, z)))
lowest = stated(minimises(u, F(theta.T * v), theta))
"""
CACHES = (memory.judge, memory.proved, verifier.status_of, verifier.read)


@pytest.fixture(autouse=True)
def prover_alone(monkeypatch):
    def judge(claim, given, by):
        outcome = verifier.attempt(claim, given, by=by)[0]
        proved = outcome and outcome.proved and not outcome.conditions
        return Verdict(Status.PROVED, "") if proved else Verdict(Status.UNDECIDED, "no proof")

    monkeypatch.setattr(verifier, "_judge", judge)
    for cache in CACHES:
        cache.cache_clear()
    yield
    for cache in CACHES:
        cache.cache_clear()


def proved(book, *uses, assuming="a >= a"):
    """Whether the statement of each fact is proved by it. Nothing but the prover may have stopped it."""
    lines = [f"fact = {use}; d.show(fact.statement, by=fact)" for use in uses]
    item = book.derive(f"d.assume({assuming})", *lines, before=RESULTS)
    assert not item.problems
    assert {step.verdict.reason for step in item.steps} <= {"", "no proof"}
    return [step.status == "proved" for step in item.steps]


@pytest.fixture
def needs_are_dropped(monkeypatch):
    monkeypatch.setattr(facts.Fact, "as_read", property(lambda fact: replace(fact, needs=())))
    monkeypatch.setattr(facts, "requirements", lambda *_: ())


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("above.at({a: 2})", "above.fact"),
        ("above.at({a: b**2 + 2})", "above.at({a: b})"),
        ("above.at({a: b**2 + 2}).for_all(b)", "above.for_all(a)"),
        ("above.for_all((a, 2, n))", "above.for_all((a, 1, n))"),
        ("above.for_all((a, 2, oo))", "above.for_all((a, 0, oo))"),
        ("signed.at({p: exp(a)})", "signed.at({p: a})"),
        ("signed.for_all((p, 1, 2))", "signed.for_all((p, -2, 2))"),
        ("whole.at({k: 2 * i})", "whole.at({k: a})"),
        ("weighted.at({w: 2 * w})", "weighted.at({w: v})"),
        ("weighted.at({u: a, w: p})", "weighted.at({u: a, w: b})"),
        ("gained.at({gains: family('h', positive=True)})", "gained.at({gains: scores})"),
        ("ranged.instance(n)", "ranged.instance(n + 1)"),
        ("ranged.instance(1)", "ranged.instance(Rational(1, 2))"),
        ("every.instance(exp(a))", "every.instance(a)"),
    ],
)
def test_a_dropped_need(book, needs_are_dropped, right, wrong):
    assert proved(book, right, wrong) == [True, False]


def test_an_empty_range_or_size(book, needs_are_dropped, monkeypatch):
    monkeypatch.setattr(recorder, "nonempty", lambda _: ())
    before = RESULTS + "long = stated((norm(vector('e', k)) >= 0) & (k >= 1))"
    lines = "d.show(k >= 1, by=long)", "d.show(F(a) > 0, by=above.for_all((i, 1, 0)))"
    assert [step.status for step in book.derive(*lines, before=before).steps] == ["undecided"] * 2


def test_a_captured_variable(book, monkeypatch):
    def blindly(node, values):
        return values[node] if node in values else node.map(lambda part: blindly(part, values))

    monkeypatch.setattr(facts, "_taken", lambda _: [])
    monkeypatch.setattr(facts, "replaced", blindly)
    uses = "summed.at({a: j})", "summed.at({a: i})", "sloped.at({a: b})", "sloped.at({a: z})"
    assert proved(book, *uses) == [True, False, True, False]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda use: citations.Substitution(()),
        lambda use: citations.Substitution(tuple((old, new + 1) for old, new in use.values)),
        lambda use: citations.Generalisation(use.values[0][0], None, None),
        lambda use: citations.Specialisation(use.values[0][1], (t.ONE,)),
    ],
)
def test_a_wrong_record(book, needs_are_dropped, monkeypatch, spoil):
    then = facts.Fact._then
    monkeypatch.setattr(facts.Fact, "_then", lambda fact, use, *rest: then(fact, spoil(use), *rest))
    assert proved(book, "above.at({a: b})", assuming="a > 1, b > 0") == [False]


def test_a_replay_that_leaves_out_a_hypothesis(book, needs_are_dropped, monkeypatch):
    def cut(context, theorem, proof):
        return citations.logic.tautology(context, theorem.conclusion, theorem)

    monkeypatch.setattr(citations, "_cut", cut)
    assert proved(book, "above.at({a: 2})", "above.at({a: b})") == [True, False]


def test_a_quantifier_follows_its_size(book):
    uses = "lowest.at({u: y, v: X * v})", "lowest.at({u: a, v: b})", "lowest.at({u: y, v: X * v}).instance(2 * y)"
    assert proved(book, *uses, "weighted.for_all(u).at({n: m})") == [True] * 4


@pytest.mark.parametrize(
    ("lines", "link"),
    [
        ("d.start(a); d.less_than(a + 1); d.greater_than(a - 1)", "<"),
        ("d.start(a); d.at_most(a + 0); d.equals(1 * a)", "<"),
        ("d.start(a); d.equals(a + 0); d.at_most(a + b**2)", "="),
        ("d.start(a > 2); d.iff(a - 2 > 0); d.implies(a > 0)", "iff"),
    ],
)
def test_a_wrong_join(book, monkeypatch, lines, link):
    monkeypatch.setattr(recorder, "join", lambda first, second: first if first == second else link)
    item = book.derive(lines)
    assert [step.ok for step in item.steps] == [True, False]
    assert "the step holds, but" in item.steps[1].verdict.reason


def test_a_chain_goes_through_terms_that_the_prover_cannot_read(book):
    lines = "d.start(Limit(F(z), z, 0))", "d.equals(Limit(F(-z), z, 0), cited='A book')", "d.equals(oo, cited='A book')"
    assert book.derive(*lines, before="\nF = function('F')").standing == "cited"


def test_a_wrong_conclusion_is_no_lemma(book, monkeypatch):
    monkeypatch.setattr(recorder, "join", lambda first, second: first)
    item = book.derive("d.start(a); d.less_than(a + 1)", "d.show(a < a - 1, by=d.greater_than(a - 1))")
    assert [step.standing for step in item.steps] == ["proved", "failed", "blocked"]


def test_a_chain_through_infinity_does_not_make_its_ends_finite(book):
    item = book.derive(
        "one, other = Limit(z, z, oo), Limit(2 * z, z, oo)",
        "d.start(one); d.equals(oo); both = d.equals(other)",
        "d.show(Eq(one - other, 0), by=both)",
    )
    assert [step.status for step in item.steps] == ["proved", "undecided", "undecided"]
