"""Terms of the core, written without notation."""

from chalkproof.core.formulas import Literal
from chalkproof.core.masks import NEGATIVE, NIL, NONNEGATIVE, NONZERO, POSITIVE
from chalkproof.core.terms import Atom, Name, Poly
from chalkproof.core.work import working

with working(1000):
    A, B, X = Name("a#-1"), Name("b#-2"), Name("x#-3")
    R, N = Name("r#-4", signs=POSITIVE), Name("n#-5", integer=True, signs=NONNEGATIVE)
    I, J = (Name(label, size=N.value) for label in ("i#-6", "j#-7"))
    a, b, r, n, i, j = (name.value for name in (A, B, R, N, I, J))


def x(place):
    return Atom("var", (place,), X).value


def forged_reciprocal(term):
    """A negative exponent, whether or not the term may be zero."""
    return Poly({((term.atom, -1),): 1})


def positive(term):
    return Literal(term, POSITIVE)


def negative(term):
    return Literal(term, NEGATIVE)


def nonnegative(term):
    return Literal(term, NONNEGATIVE)


def nonzero(term):
    return Literal(term, NONZERO)


def zero(term):
    return Literal(term, NIL)
