"""The guards that the near misses of `test_core_rules.py` leave untried, each with the false theorem that it stops."""

from fractions import Fraction

import pytest
from core_vocabulary import *

from chalkproof.core import algebra, arithmetic, binders, logic, sums
from chalkproof.core.formulas import TRUE, Definite, Exists, ForAll, IsInteger
from chalkproof.core.goal import induction
from chalkproof.core.rewrite import Family
from chalkproof.core.terms import ONE, ZERO, fresh
from chalkproof.core.theorem import axiom
from chalkproof.core.work import Refused
from chalkproof.search.facts import Facts

HALF = Fraction(1, 2)
NEAR_MISSES = {}


def stops(false_theorem):
    return lambda misuse: NEAR_MISSES.setdefault(false_theorem, misuse)


def bound_name(context):
    return binders.close(context, (A,), a)[0][0]


@stops("arithmetic on a statement that compares nothing")
def _(root):
    arithmetic.linear(root, [(1, logic.evident(root, IsInteger(n)))])


@stops("anything, in a context that was told that it is absurd")
def _(root):
    root.with_form(absurd=True)


@stops("that an index is in range, from a cut at it")
def _(root):
    root.with_form(cuts=(i,))


@stops("that the variable of every integral is positive")
def _(root):
    root.assume(positive(bound_name(root).value))


@stops("the sign of a sum over all reals")
def _(root):
    arithmetic.total(root, logic.evident(root, nonnegative(a * a)), (A,))


@stops("the sign of a sum whose range ends at its own index")
def _(root):
    inner = fresh(size=i)
    arithmetic.total(root, logic.evident(root, positive(ONE)), (I, inner))


@stops("that 1/2 is whole")
def _(root):
    arithmetic.whole(root, logic.evident(root, zero(ZERO)), HALF)


@stops("a statement that binds one name twice")
def _(root):
    logic.generalise(logic.evident(root, nonnegative(a * a)), (A, A))


@stops("a statement about every n, with a free index below that n")
def _(root):
    logic.generalise(logic.tautology(root, Literal(x(i), NONZERO | NIL)), (N,))


@stops("x(a) = b - 1, from x(a) = x(b) - 1 with another function for x")
def _(root):
    logic.rewriting(root, axiom(root, "test", zero(x(a) - x(b) + 1)), x(a).atom, {X: Family((A,), a)})


@stops("that a limit of a is b, from the same at a")
def _(root):
    held = binders.operator(root, "limit", (), (R,), a * r)
    logic.rewriting(root, axiom(root, "test", zero(held - a)), held.atom, {A: b})


@stops("a witness from an empty range")
def _(root):
    inner = root.assume(TRUE)
    logic.choose(inner, axiom(inner, "test", ForAll((I,), positive(x(i)))))


@stops("one witness for every value of a bound variable")
def _(root):
    inner = root.assume(TRUE)
    logic.choose(inner, axiom(inner, "test", Exists((B,), zero(b - bound_name(root).value))))


@stops("that a real function is whole, as an integer one is")
def _(root):
    whole = fresh(integer=True)
    logic.instantiate(root, logic.evident(root, IsInteger(whole.value)), {whole: Family((), a)})


@stops("that a real is whole, as an integer is")
def _(root):
    whole = fresh(integer=True)
    logic.instantiate(root, logic.evident(root, IsInteger(whole.value)), {whole: A})


@stops("that every index is positive, as one is assumed to be")
def _(root):
    sums.total(root.assume(positive(i)), (I,), algebra.indicator(root, positive(i)))


@stops("that a triangle has n times i points")
def _(root):
    sums.total(root, (I, fresh(size=i)), ONE)


@stops("a binder with its own variable free in its range")
def _(root):
    binders.close(root, (N, I), x(i))


@stops("that a bound variable is what its namesake is assumed to be")
def _(root):
    binders.close(root.assume(positive(a)), (A,), a)


@stops("what holds at 1/2, 3/2 and so on, of an integer")
def _(root):
    induction(root, nonzero(n - 1), N, HALF)


@stops("induction on an index, whose range the steps may leave")
def _(root):
    induction(root, positive(n - i), I, 0)


@stops("induction on a sequence, as if all its members were one number")
def _(root):
    induction(root, zero(Atom("var", (a,), N).value - Atom("var", (b,), N).value), N, 0)


@stops("that a matrix is semidefinite, as its entries are positive")
def _(root):
    logic.weaken(root, logic.assume(root, positive(x(i + j))), Definite((I, J), x(i + j), False))


@stops("that the zero matrix is definite")
def _(root):
    logic.weaken(root, logic.assume(root, Definite((I, J), ZERO, False)), Definite((I, J), ZERO, True))


@stops("that a matrix is semidefinite, as its negative is")
def _(root):
    logic.weaken(root, logic.assume(root, Definite((I, J), ONE, False)), Definite((I, J), -ONE, False))


@pytest.mark.parametrize("false_theorem", NEAR_MISSES)
def test_is_refused(false_theorem):
    with pytest.raises(Refused):
        NEAR_MISSES[false_theorem](Facts())
