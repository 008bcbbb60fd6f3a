"""The row test: every axiom has an instance and no counterexample, and needs each of its premises."""

import pkgutil
from dataclasses import replace
from importlib import import_module

import pytest
from row_sampler import examine
from written_examples import COUNTEREXAMPLES, POINTS

from chalkproof import refuter, theories
from chalkproof.notation import tree as t
from chalkproof.notation.almost_sure import explicit
from chalkproof.notation.functions import ABS, EXP, LOG, SIN, Function
from chalkproof.notation.randomness import has_chance
from chalkproof.notation.scope import substitute
from chalkproof.notation.shapes import check
from chalkproof.notation.traversal import free_symbols, walk
from chalkproof.refuter.spaces import Layout, Plan, Space
from chalkproof.theories.axioms import AXIOMS, Axiom
from chalkproof.theories.functions import ROWS

for topic in pkgutil.iter_modules(theories.__path__):
    import_module(f"{theories.__name__}.{topic.name}")


def hunted(row):
    """The refuter's own search is better at thin sets, but takes an unknown function to be smooth, and meets no ∀."""
    nodes = walk(t.And((*row.premises, row.conclusion)))
    if any(isinstance(own, t.ForAll) or (isinstance(own, t.Apply) and own.function.is_unknown) for own in nodes):
        return None
    found = refuter.hunt(row.conclusion, row.premises, brief=has_chance(row.conclusion))
    return found.counterexample or found.undefined


def on_three_outcomes(row):
    """A random variable becomes a family, with a member for each outcome."""
    symbols = free_symbols(t.And((*row.premises, row.conclusion)))
    space = Space(Layout.of(t.And(symbols), (), rows=False), Plan((1, 1, 2)))
    *premises, conclusion = (space.lowered(explicit(own)) for own in (*row.premises, row.conclusion))
    return replace(row, premises=tuple(premises), conclusion=conclusion)


def faults(row):
    check(t.And((*row.premises, row.conclusion)))
    written = COUNTEREXAMPLES.get(row.name, {})
    report = examine(on_three_outcomes(row), POINTS.get(row.name, ()), written)
    if report.counterexample is not None:
        return [f"false at {report.counterexample}"]
    if found := hunted(row):
        return [f"false at {found}"]
    idle = (own for at, own in enumerate(row.premises) if at not in report.needed and at not in written)
    return ["no instance"] * (not report.instances) + [f"no counterexample without {own}" for own in idle]


@pytest.mark.parametrize("name", AXIOMS)
def test_row(name):
    assert not faults(AXIOMS[name])


@pytest.mark.parametrize("name", [own.name for (kind, _), own in ROWS.items() if kind == "derivative of"])
def test_a_slope_is_that_of_the_values(name):
    """The refuter's own slopes are written by hand too."""
    own, step = AXIOMS[name], t.ONE / 10**12
    (body, point), slope = own.conclusion.left.children, own.conclusion.right
    quotient = (substitute(body, {point: point + step}) - substitute(body, {point: point - step})) / (2 * step)
    report = examine(replace(own, conclusion=ABS(quotient - slope) < t.ONE / 10**15), excused=range(len(own.premises)))
    assert report.instances and report.counterexample is None


def test_written_examples_belong_to_rows():
    assert POINTS.keys() | COUNTEREXAMPLES.keys() <= AXIOMS.keys()
    for name, written in COUNTEREXAMPLES.items():
        assert all(at < len(AXIOMS[name].premises) and words.strip() for at, words in written.items())


a, b, x, z = (t.Symbol(name) for name in "abxz")
n = t.Symbol("n", integer=True, sign="positive")
A, B = (t.Symbol(name, shape=(n, n)) for name in "AB")
f, g = Function("f"), Function("g")
slope = t.Derivative(f(z), z)


def eq(left, right):
    return t.Relation("=", left, right)


def d(function):
    return t.Derivative(function(x), x)


def semidefinite(matrix):
    return t.Property("positive_semidefinite", matrix)


def row(*premises, then):
    return Axiom("under test", premises, then)


def throughout(statement, ends):
    return t.ForAll(t.Implies((a <= z) & (z <= b) if ends else (a < z) & (z < b), statement), z)


RISING = row(a <= b, throughout(slope >= 0, ends=True), then=f(a) <= f(b))
WRONG = {
    "an equality case": row(then=EXP(x) > 1 + x),
    "a coefficient": row(then=eq(SIN(2 * x), 2.001 * SIN(x) * SIN(x + t.PI / 2))),
    "a domain": row(x >= 0, then=LOG(x) <= x - 1),
    "a constant": row(then=eq(SIN(t.PI / 3), t.ONE / 2)),
    "matrices commute": row(then=t.Relation("=", A * B, B * A)),
    "a singular matrix": row(semidefinite(A), then=t.Determinant(A) > 0),
    "squaring keeps the order": row(semidefinite(B), semidefinite(A - B), then=semidefinite(A * A - B * B)),
    "a jump at an end": replace(RISING, premises=(a <= b, throughout(slope >= 0, ends=False))),
    "a flat stretch": replace(RISING, premises=(a < b, RISING.premises[1]), conclusion=f(a) < f(b)),
    "a kink": row(then=eq(t.Derivative(f(x) ** 2, x), 2 * f(x) * d(f))),
    "a product": row(eq(d(f), a), eq(d(g), b), then=eq(t.Derivative(f(x) * g(x), x), a * b)),
    "ends in the wrong order": row(throughout(f(z) >= 0, ends=True), then=t.Integral(ABS(z), z, a, b) >= 0),
}


@pytest.mark.parametrize("fault", WRONG)
def test_a_wrong_row_fails(fault):
    assert faults(WRONG[fault])[0].startswith("false at")


def test_a_right_row_passes():
    assert not faults(RISING)


def test_a_row_without_an_instance_fails():
    assert "no instance" in faults(row(x > 0, x < 0, then=x > 1))


def test_a_premise_that_is_not_needed_fails():
    assert faults(row(x > 0, a > 0, then=x + a**2 > 0)) == ["no counterexample without a > 0"]
