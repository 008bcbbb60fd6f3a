"""Each law of expectation and independence refuses to be misapplied, whatever the search asks of it."""

import pytest

from chalkproof.core import binders, rewrite, sums
from chalkproof.core.context import Context
from chalkproof.core.formulas import Literal
from chalkproof.core.masks import NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from chalkproof.core.terms import ONE, ZERO, Atom, Name, constant, fresh
from chalkproof.core.theorem import axiom
from chalkproof.core.work import Refused, working
from chalkproof.elaborate import expectations as laws
from chalkproof.elaborate import integrability
from chalkproof.elaborate.chance import FAMILY, IID, INDEPENDENT, INTEGRABLE, MEAN, MOMENTS, VARIABLE, true

with working(1000):
    W, V, A = Name("w#-1"), Name("v#-2"), Name("a#-3")
    I, J, SHORT = (Name(f"i#-{at}", size=constant(size)) for at, size in ((4, 20), (5, 20), (6, 19)))
    w, v, i, j, short = (name.value for name in (W, V, I, J, SHORT))


def variable(name):
    return lambda *args: Atom("var", args, name).value


X, Y, Z = (variable(Name(f"{letter}#-7")) for letter in "XYZ")
SIGN, COUNT = variable(Name("S#-8", signs=NONZERO)), variable(Name("K#-9", integer=True, signs=NONNEGATIVE))


class Generous(Context):
    """Whatever it is asked about is integrable, and each subscript is in range. A plain `Context` knows nothing."""

    def find_signs(self, poly, signs):
        is_integrable = poly.atom and INTEGRABLE.heads(poly.atom)
        return [axiom(self, "test", Literal(poly, POSITIVE))] if is_integrable or poly.offset in (19, 20) else []


def of(operator, body, *args):
    return operator(Context(), (W,), body, *args).atom


def told(body):
    return of(VARIABLE, body).value


def given(body, known):
    return of(MEAN, body, v, told(known))


def stated(context, predicate, signs=POSITIVE):
    return axiom(context, "test", Literal(predicate.value, signs))


def independent(*groups, known=ZERO):
    return INDEPENDENT(Context(), (), ZERO, known, *groups).atom


def family(kind=IID, member=None, index=I, known=ZERO):
    return kind(Context(), (index,), told(X(w, index.value) if member is None else member), known).atom


def inside(atom, poly):
    """At the outcome that the atom binds."""
    return rewrite.substitute(Context(), poly, {W: atom.bound[0]})


def product(factor, index=I):
    return sums.product(Context(), index, factor)


def factorise(context, atom, fact, first):
    laws.factorisation(context, atom, stated(context, fact), inside(atom, first).atoms)


def multiply(context, operator, factor, fact=None, index=I, args=(), claimed=None):
    atom = of(operator, product(factor, index), *args)
    factor = inside(atom, factor if claimed is None else claimed)
    laws.product_rule(context, atom, stated(context, fact or family()), index, factor)


def multiply_a_random_number(context):
    atom = of(MEAN, product(X(w, (index := fresh(size=COUNT(w))).value), index))
    index = fresh(size=inside(atom, COUNT(w)))
    laws.product_rule(context, atom, stated(context, family()), index, inside(atom, X(w, index.value)))


def as_first(context, atom, place=j, function=None, fact=None):
    function = inside(atom, X(w, i) if function is None else function)
    laws.same_law(context, atom, stated(context, fact or family()), I, function, inside(atom, place))


def follows(context, atom, fact, signs=POSITIVE):
    laws.functions(context, atom, stated(context, fact, signs))


def exists(context, atom, *less, signs=POSITIVE):
    less = [(weight, stated(context, fact, signs)) for weight, fact in less]
    integrability.by_structure(context, atom, lambda *_: (), less)


def square(context, atom, root, other):
    integrability.of_a_square(context, atom, lambda *_: (), inside(atom, root), inside(atom, other))


def closed_sum(body):
    """As it stands, where `sums.total` would take it apart."""
    bound, closed = binders.close(Context(), (I,), body)
    return Atom("sum", bound=bound, body=closed)


def pair(known=ZERO):
    return independent(told(X(w)), told(Y(w)), known=known)


def mean_given(body, known):
    return MEAN(Context(), (V,), body, w, told(known))


MISUSES = {
    "linearity of a predicate": lambda: laws.linearity(Generous(), of(INTEGRABLE, X(w) + Y(w))),
    "linearity that changes nothing": lambda: laws.linearity(Generous(), of(MEAN, X(w))),
    "a product of means as a sum": lambda: laws.sum_of_means(Generous(), product(of(MEAN, X(w, i)).value).atom),
    "a sum with another term beside the mean": lambda: laws.sum_of_means(
        Generous(), closed_sum(of(MEAN, X(w, i)).value + Y(i))
    ),
    "the mean of ±1 is not 0": lambda: laws.monotonicity(Generous(), W, X(w), NONZERO, ()),
    "a sign at whole outcomes only": lambda: laws.monotonicity(Generous(), fresh(integer=True), ONE, POSITIVE, ()),
    "a sign at positive outcomes only": lambda: laws.monotonicity(Generous(), fresh(signs=POSITIVE), ONE, POSITIVE, ()),
    "what is positive is integrable": lambda: laws.mean_sign(Generous(), of(INTEGRABLE, X(w) ** 2 + 1)),
    "the mean of ±1 is evidently not 0": lambda: laws.mean_sign(Generous(), of(MEAN, SIGN(w))),
    "the sign of a mean that may not exist": lambda: laws.mean_sign(Context(), of(MEAN, X(w) ** 2)),
    "the tower rule for a predicate": lambda: laws.tower(Generous(), of(INTEGRABLE, X(w)), told(Y(w))),
    "a tower on other information": lambda: laws.tower(Generous(), given(X(w), Y(w)), told(Z(w))),
    "a tower with no mean": lambda: laws.tower(Context(), of(MEAN, X(w)), told(Y(w))),
    "moments from a mean": lambda: laws.collapse(Generous(), of(MOMENTS, mean_given(X(v), Y(w)))),
    "a collapse that loses a term": lambda: laws.collapse(Generous(), of(MEAN, mean_given(X(v), Y(w)) + Z(w))),
    "moments that factorise": lambda: factorise(Generous(), of(MOMENTS, X(w) * Y(w)), pair(), X(w)),
    "independence without its condition": lambda: factorise(Generous(), of(MEAN, X(w) * Y(w)), pair(told(Z(w))), X(w)),
    "a factorisation that loses a weight": lambda: factorise(Generous(), of(MEAN, X(w) * Y(w) * 2), pair(), X(w)),
    "two factors of one group": lambda: factorise(
        Generous(), of(MEAN, X(w) * Y(w)), independent(told(X(w)) + told(Y(w)), told(Z(w))), X(w)
    ),
    "a member and a sum that holds it": lambda: factorise(
        Generous(), of(MEAN, X(w, ZERO) * sums.total(Context(), (J,), X(w, j))), family(), X(w, ZERO)
    ),
    "factors with no means": lambda: factorise(Context(), of(MEAN, X(w) * Y(w)), pair(), X(w)),
    "a product that may be a square": lambda: factorise(
        Generous(), of(INTEGRABLE, X(w, i) * X(w, j)), family(), X(w, i)
    ),
    "moments of a product": lambda: multiply(Generous(), MOMENTS, X(w, i)),
    "a family without its condition": lambda: multiply(Generous(), MEAN, X(w, i), family(known=told(Z(w)))),
    "a product that captures its condition's index": lambda: multiply(
        Generous(), MEAN, X(w, i), family(index=J, known=told(Y(w, i))), args=(v, told(Y(w, i)))
    ),
    "a product of a random number of factors": lambda: multiply_a_random_number(Generous()),
    "another product": lambda: multiply(Generous(), MEAN, X(w, i), claimed=X(w, i) ** 2),
    "factors that overlap": lambda: multiply(Generous(), MEAN, X(w, short) * X(w, short + 1), index=SHORT),
    "one factor many times": lambda: multiply(Generous(), MEAN, X(w, ZERO) + Y(i)),
    "a product of what has no mean": lambda: multiply(Context(), MEAN, X(w, i)),
    "one law, from independence alone": lambda: as_first(Generous(), of(MEAN, X(w, j)), fact=family(FAMILY)),
    "one law, given more": lambda: as_first(Generous(), given(X(w, j), Y(w))),
    "a member chosen at random": lambda: as_first(Generous(), of(MEAN, X(w, COUNT(w))), COUNT(w)),
    "a function of two members": lambda: as_first(
        Generous(), of(MEAN, X(w, ZERO) * X(w, j)), function=X(w, ZERO) * X(w, i)
    ),
    "a member beyond the family": lambda: as_first(Generous(), of(MEAN, X(w, constant(25))), constant(25)),
    "an index that is in use": lambda: as_first(Generous(), of(MEAN, X(w, i)), i),
    "another variable": lambda: as_first(Generous(), of(MEAN, Y(w))),
    "integrable, as the first may not be": lambda: as_first(Context(), of(INTEGRABLE, X(w, j))),
    "moments, from one law": lambda: as_first(Generous(), of(MOMENTS, X(w, j))),
    "equal means that may not exist": lambda: as_first(Context(), of(MEAN, X(w, j))),
    "independence, given more": lambda: follows(Generous(), pair(told(Z(w))), pair()),
    "independence, given less": lambda: follows(Generous(), pair(), pair(told(Z(w)))),
    "independent of itself": lambda: follows(Generous(), independent(told(X(w)), told(X(w))), pair()),
    "i.i.d., from independence alone": lambda: follows(Generous(), family(), family(FAMILY)),
    "a family that overlaps": lambda: follows(
        Generous(), family(FAMILY, X(w, short) * X(w, short + 1), SHORT), family()
    ),
    "a family of one variable": lambda: follows(Generous(), family(FAMILY, X(w, ZERO)), family()),
    "independence, from another predicate": lambda: follows(Generous(), pair(), of(INTEGRABLE, X(w))),
    "independence, from its denial": lambda: follows(Generous(), pair(), pair(), NONPOSITIVE),
    "independence, from an inequality": lambda: laws.functions(
        context := Generous(), pair(), axiom(context, "test", true(A.value + 1))
    ),
    "information that is no variable": lambda: laws.sources(Generous(), X(w), W, A.value),
    "nor is what it tells": lambda: laws.is_coarser(Generous(), of(MEAN, X(w)).value, ZERO),
    "information that moves with the outcome": lambda: laws.sources(
        Generous(), X(w), W, VARIABLE(Context(), (V,), Y(v) * w)
    ),
    "the outcome as a variable of its name": lambda: laws.places(
        Generous(), independent(VARIABLE(Context(), (V,), variable(W)(v))), w, W
    ),
    "a variable that is in no group": lambda: laws.places(Generous(), pair(), Z(w), W),
    "a mean that exists is positive": lambda: exists(Context(), of(MEAN, -ONE)),
    "integrable, from its denial": lambda: exists(
        Context(), of(INTEGRABLE, X(w)), (ONE, of(INTEGRABLE, X(w))), signs=NONPOSITIVE
    ),
    "moments, from a mean": lambda: exists(Context(), of(MOMENTS, X(w)), (ONE, of(INTEGRABLE, X(w)))),
    "a fact about a whole array": lambda: exists(
        Context(), of(MOMENTS, ONE), (ZERO, MOMENTS(Context(), (W, V), X(w, v)).atom)
    ),
    "a product, from its multiples of one factor": lambda: exists(
        Context(), atom := of(INTEGRABLE, X(w) * Y(w)), (ONE, of(INTEGRABLE, X(w) * inside(atom, Y(w))))
    ),
    "a weight whose range may be empty": lambda: exists(Context(), of(INTEGRABLE, ONE), (i, of(INTEGRABLE, ONE))),
    "everything is integrable": lambda: exists(Context(), of(INTEGRABLE, X(w))),
    "moments, from a square": lambda: square(Generous(), of(MOMENTS, X(w) ** 2), X(w), X(w)),
    "the square of something else": lambda: square(Generous(), of(INTEGRABLE, Y(w)), X(w), X(w)),
    "a square, from itself": lambda: square(Context(), of(INTEGRABLE, X(w) ** 2), X(w), X(w)),
    "a square, from any other": lambda: square(Generous(), of(INTEGRABLE, X(w) ** 2), X(w), Y(w)),
}


@pytest.mark.parametrize("name", MISUSES)
def test_is_refused(name):
    with working(100_000), pytest.raises(Refused):
        MISUSES[name]()
