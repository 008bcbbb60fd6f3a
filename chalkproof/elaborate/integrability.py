"""When an expectation exists, from how its body is built.

Bounded variables, and those with moments of every order, are each closed under sums and products. Integrable ones are
closed under sums, and under products with bounded ones. Source: Williams, Probability with Martingales, chapter 6.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from ..core import algebra, rewrite, signs
from ..core.context import Context
from ..core.formulas import Literal
from ..core.masks import NEGATIVE, NONNEGATIVE, POSITIVE
from ..core.terms import Atom, Monomial, Name, Poly, Rational, add
from ..core.theorem import Theorem
from ..core.work import need
from .axioms import method
from .chance import INTEGRABLE, MEAN, MOMENTS, Chance, moments, true

NAME = "existence of expectations"
Guesses = Callable[[Name, Poly], Iterable[Poly]]  # at floors of a term that are free of the outcome. They are checked


class Tail(IntEnum):
    """Each implies those before it."""

    INTEGRABLE = auto()
    MOMENTS = auto()
    BOUNDED = auto()


def by_structure(context: Context, atom: Atom, guesses: Guesses, less: Sequence[tuple[Poly, Theorem]] = ()) -> Theorem:
    """The predicate. Its body may first lose constant multiples of others that facts say the same of."""
    need(INTEGRABLE.heads(atom) or MOMENTS.heads(atom))
    outcome, body = atom.bound[0], atom.body
    for weight, fact in less:
        (other,) = fact.literal.poly.atoms
        need(fact.conclusion == true(other.value) and other.head == atom.head and not other.bound[1:])
        need(outcome not in other.free | weight.free and weight.free <= atom.free | other.free)
        body -= rewrite.safely(context, other.body, {other.bound[0]: outcome}) * rewrite.safely(context, weight)
    need(_Tails(context, outcome, guesses).poly(body, Tail.INTEGRABLE if INTEGRABLE.heads(atom) else Tail.MOMENTS))
    return method(context, NAME, true(atom.value), *(fact for _, fact in less))


def of_a_square(context: Context, atom: Atom, guesses: Guesses, root: Poly, other: Poly) -> Theorem:
    """That the square of the root is integrable, if that of another is, and they differ by a variable with moments."""
    (outcome,), root, other = atom.bound, rewrite.safely(context, root), rewrite.safely(context, other)
    need(INTEGRABLE.heads(atom) and atom.body == root * root)
    need(context.holds(true(INTEGRABLE(context, atom.bound, other * other))))
    need(_Tails(context, outcome, guesses).poly(root - other, Tail.MOMENTS))
    return method(context, NAME, true(atom.value), about=other.free - {outcome})


@dataclass(frozen=True)
class _Tails:
    """Each "yes" holds at all values of the other names, with indices in range."""

    context: Context
    outcome: Name
    guesses: Guesses

    def poly(self, poly: Poly, wanted: Tail) -> bool:
        return all(self.term(monomial, wanted) for monomial in poly.terms) or self.is_bounded(poly)

    def term(self, monomial: Monomial, wanted: Tail) -> bool:
        factors = tuple(own for own in monomial if self.outcome in own[0].free)
        if all(self.factor(atom, k, max(wanted, Tail.MOMENTS)) for atom, k in factors):
            return True
        rest = tuple(own for own in factors if not self.factor(*own, Tail.BOUNDED))
        if len(rest) == 1 and 0 < rest[0][1] <= 1 and self.factor(*rest[0], wanted):
            return True
        stated = {Tail.INTEGRABLE: (INTEGRABLE, MOMENTS), Tail.MOMENTS: (MOMENTS,), Tail.BOUNDED: ()}[wanted]
        parts = [Poly({own: 1}) for own in dict.fromkeys((rest, factors))]
        if any(map(self.is_bounded, parts)) or any(self.holds(each, part) for each in stated for part in parts):
            return True
        if (share := self.share(factors)) is not None and self.poly(Poly({factors: 1}) * share, wanted):
            return True
        wild = [Poly({(own,): 1}) for own in rest if not self.factor(*own, Tail.MOMENTS)]
        is_pair = len(wild) == 1 or len(wild) == len(rest) == 2  # a product of two with integrable squares
        is_first = all(abs(k) == 1 for own in wild for _, k in own.monomial)  # or there would be no end
        return wanted == Tail.INTEGRABLE and is_pair and is_first and all(self.holds(INTEGRABLE, u * u) for u in wild)

    def share(self, factors: Monomial) -> Poly | None:
        """The reciprocal of a factor u/(u + v) with positive terms, such as a logistic function."""
        for total in (atom for atom, k in factors if atom.kind == "base" and k <= -1):
            terms = [Poly({monomial: weight}) for monomial, weight in total.args[0].terms.items()]
            present = (own for own in terms if own.atoms and set(own.atoms) <= set(dict(factors)))
            if all(signs.sign(self.context, own) == POSITIVE for own in terms) and (part := next(present, None)):
                return Poly({((total, 1),): 1}) * algebra.reciprocal(self.context, part)
        return None

    def holds(self, predicate: Chance, body: Poly) -> bool:
        return self.context.holds(true(predicate(self.context, (self.outcome,), body)))

    def factor(self, atom: Atom, k: Rational, wanted: Tail) -> bool:
        """With `INTEGRABLE`, the power is at most the first."""
        if atom.kind == "exp":
            exponent = atom.args[0] * k
            return self.poly(exponent, Tail.BOUNDED) or self.has_floor(-exponent)
        inner = atom.args[0] if atom.kind in ("base", "held", "recip") else atom.value
        if (k < 0) != (atom.kind == "recip"):
            return self.avoids_zero(inner)
        return self.poly(inner, wanted) if inner.atom != atom else self.atom(atom, wanted) or self.is_bounded(inner)

    def atom(self, atom: Atom, wanted: Tail) -> bool:
        context, outcome = self.context, self.outcome
        if any(outcome in name.size.free for name in atom.bound if name.size) or not context.fixed.isdisjoint(
            atom.bound
        ):
            return False
        match atom.kind:
            case "pos" | "zero" | "alt":
                return True
            case "abs":
                return self.poly(atom.args[0], wanted)
            case "sum" | "max":
                return self.poly(atom.body, wanted)
            case "prod" | "det":
                return self.poly(atom.body, max(wanted, Tail.MOMENTS))
            case "log":
                return self.logarithm(atom.args[0], wanted)
            case "power" if outcome not in atom.args[1].free and context.holds(Literal(atom.args[1], NONNEGATIVE)):
                return self.poly(atom.args[0], max(wanted, Tail.MOMENTS))
            case "fn" if atom.head.source.domain is None:  # it is continuous everywhere
                return all(self.poly(arg, Tail.BOUNDED) for arg in atom.args)
            case "op" if MEAN.heads(atom) and atom.args[:1] == (outcome.value,):
                is_plain = outcome not in atom.body.free | atom.args[1].free
                return is_plain and _Tails(context, atom.bound[0], self.guesses).poly(atom.body, wanted)
            case "var" if atom.args and not any(outcome in arg.free for arg in atom.args[1:]):
                if atom.args[0] == outcome.value:
                    return wanted < Tail.BOUNDED and context.holds(moments(context, atom.head, len(atom.args)))
        moving = [arg for arg in atom.args if outcome in arg.free]  # an array at finitely many places
        is_whole = atom.kind == "var" and all(signs.is_integer(context, arg) for arg in moving)
        return is_whole and bool(moving) and all(self.poly(arg, Tail.BOUNDED) for arg in moving)

    def logarithm(self, argument: Poly, wanted: Tail) -> bool:
        """log |u| is less than |u|. That of a sum of positive terms is within a constant of the largest logarithm."""
        if self.avoids_zero(argument) and self.poly(argument, wanted):
            return True
        terms = [Poly({monomial: weight}) for monomial, weight in argument.terms.items()]
        positive = len(terms) > 1 and all(signs.sign(self.context, own) == POSITIVE for own in terms)
        return positive and self.poly(
            add(algebra.log(self.context, own) ** 2 for own in terms), max(wanted, Tail.MOMENTS)
        )

    def is_bounded(self, poly: Poly) -> bool:
        return self.has_floor(poly) and self.has_floor(-poly)

    def avoids_zero(self, poly: Poly) -> bool:
        return self.has_floor(-poly if signs.sign(self.context, poly) == NEGATIVE else poly, positive=True)

    def has_floor(self, poly: Poly, positive: bool = False) -> bool:
        holds = self.context.holds
        floors = (
            rewrite.safely(self.context, own)
            for own in self.guesses(self.outcome, poly)
            if self.outcome not in own.free
        )
        return any(
            (not positive or holds(Literal(floor, POSITIVE))) and holds(Literal(poly - floor, NONNEGATIVE))
            for floor in floors
            if all(name.is_fixed or name in poly.free for name in floor.free)
        )
