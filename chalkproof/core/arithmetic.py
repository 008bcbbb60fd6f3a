"""The rules of arithmetic. They check certificates, which the search finds: each holds for any, or raises `Refused`."""

from __future__ import annotations

from collections.abc import Iterable

from . import algebra, logic, masks, signs, sums
from .context import Context
from .factoring import factor
from .formulas import And, ForAll, Formula, Implies, IsInteger, Literal, Or, negate
from .masks import ANY, NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from .rewrite import safely
from .terms import ONE, Monomial, Name, Poly, Rational, add, constant
from .theorem import Theorem, derive
from .work import need


def sign(context: Context, poly: Poly) -> Theorem:
    poly = safely(context, poly)
    return derive(context, Literal(poly, signs.sign(context, poly)), about=poly.free)


def termwise(context: Context, poly: Poly) -> Theorem:
    """As `sign`, for the oracle: it is asked about the parts alone."""
    poly = safely(context, poly)
    return derive(context, Literal(poly, signs.termwise(context, poly)), about=poly.free)


def linear(context: Context, terms: Iterable[tuple[Rational, Theorem]], offset: Rational = 0) -> Theorem:
    """A linear combination."""
    parts, premises, allowed = [constant(offset)] if offset else [], [], masks.of_number(offset)
    for weight, theorem in terms:
        parts.append(theorem.literal.poly * weight)
        premises.append(theorem)
        allowed = masks.of_sum(allowed, masks.of_product(masks.of_number(weight), theorem.literal.signs))
    return derive(context, Literal(parts[0] if len(parts) == 1 else add(parts), allowed), *premises)


def multiply(context: Context, a: Theorem, b: Theorem) -> Theorem:
    """A product, or a square."""
    left, right = a.literal, b.literal
    square = left.poly == right.poly
    allowed = masks.of_power(left.signs & right.signs, 2) if square else masks.of_product(left.signs, right.signs)
    product = safely(context, left.poly) * safely(context, right.poly)
    return derive(context, Literal(product, allowed), a, b, about=left.poly.free | right.poly.free)


def factors(context: Context, poly: Poly, *known: Theorem) -> Theorem:
    """The sign of a polynomial from those of its factors, which are evident or known."""
    poly, stated = safely(context, poly), {theorem.literal.poly: theorem.literal.signs for theorem in known}
    scale, parts = factor(poly)
    allowed = masks.of_number(scale)
    for part, k in parts:
        own = stated[part] if part in stated else signs.sign(context, part)
        allowed = masks.of_product(allowed, masks.of_power(own, k))
    return derive(context, Literal(poly, allowed), *known, about=poly.free)


def total(context: Context, theorem: Theorem, names: tuple[Name, ...]) -> Theorem:
    """Of a sum whose terms have these signs: its sign; that if no range is empty; and what follows if it is zero."""
    need(all(name.size is not None and signs.is_integer(context, name.size) for name in names))
    body, allowed = theorem.literal.poly, theorem.literal.signs
    each = logic.generalise(derive(context, theorem.conclusion, theorem, about=(*names, *body.free)), names)
    value, joint = sums.total(context, names, safely(context, body)), masks.of_sum(allowed, allowed)
    nonempty = tuple(Literal(name.extent, POSITIVE) for name in names)
    parts = (
        Literal(value, joint if joint & NIL or all(map(context.holds, nonempty)) else joint | NIL),
        Implies(And(nonempty), Literal(value, joint)),
        Implies(Literal(value, NIL), ForAll(names, Literal(body, ANY if joint == ANY else NIL))),
    )
    return derive(context, And(parts), each)


def rounding(context: Context, theorem: Theorem) -> Theorem:
    """A positive integer is at least 1."""
    poly = theorem.literal.poly
    need(not theorem.literal.signs & NONPOSITIVE and signs.is_integer(context, poly))
    return derive(context, Literal(poly - 1, NONNEGATIVE), theorem, about=poly.free)


def whole(context: Context, equation: Theorem, offset: int) -> Theorem:
    """What differs from zero by a whole number is whole."""
    need(equation.literal.signs == NIL and isinstance(offset, int))
    return derive(context, IsInteger(equation.literal.poly + offset), equation)


def cancel(context: Context, poly: Poly) -> Theorem:
    """It has the same sign without its factors of known sign."""
    return _same_sign(context, poly, signs.without_signed_factors(context, safely(context, poly)))


def monotone(context: Context, function: str, a: Poly, b: Poly, weight: Poly = ONE) -> Theorem:
    """a - b has the sign of f(wa) - f(wb), for w > 0 and arguments among which f increases."""
    apply, domain = {
        "exp": (algebra.exp, ANY),
        "log": (algebra.log, POSITIVE),
        "square": (lambda _, poly: poly * poly, NONNEGATIVE),
    }[function]
    left, right, weight = (safely(context, poly) for poly in (a, b, weight))
    need(context.holds(And((Literal(weight, POSITIVE), Literal(left, domain), Literal(right, domain)))))
    return _same_sign(context, a - b, apply(context, left * weight) - apply(context, right * weight), a, b, weight)


def indicator(context: Context, literal: Literal) -> Theorem:
    """An indicator is 1 or 0, as its condition holds or fails."""
    value = algebra.indicator(context, Literal(safely(context, literal.poly), literal.signs))
    cases = And((literal, Literal(value - 1, NIL))), And((negate(literal), Literal(value, NIL)))
    return derive(context, Or(cases), about=literal.poly.free)


def reciprocal(context: Context, poly: Poly) -> Theorem:
    """u · (1/u) = [u ≠ 0]."""
    poly = safely(context, poly)
    gap = poly * algebra.reciprocal(context, poly) - algebra.indicator(context, Literal(poly, NONZERO))
    return derive(context, Literal(gap, NIL), about=poly.free)


def bounds(context: Context, monomial: Monomial) -> list[Theorem]:
    """What holds of an index, a product of indicators, an absolute value or a product, by its definition."""
    value, found = Poly({monomial: 1}), list[Formula]()
    atom = value.atom
    if all(own.kind in ("pos", "zero", "alt") for own, _ in monomial):
        found = [Literal(value - 1, NONPOSITIVE), Literal(value + 1, NONNEGATIVE)]
    elif atom and atom.kind == "var" and atom.head.size is not None:
        found = [Literal(atom.head.size - value, POSITIVE)]
    elif atom and atom.kind == "abs":
        found = [Literal(value + atom.args[0] * side, NONNEGATIVE) for side in (-1, 1)]
        found.append(_same_zeros(value, atom.args[0]))
    elif atom and atom.kind == "prod":
        found = [Implies(Literal(value, NONZERO), ForAll(atom.bound, Literal(atom.body, NONZERO)))]
    return [derive(context, formula, about=value.free) for formula in found]


def _same_sign(context: Context, a: Poly, b: Poly, *others: Poly) -> Theorem:
    cases = tuple(And((Literal(a, side), Literal(b, side))) for side in (NEGATIVE, NIL, POSITIVE))
    return derive(context, Or(cases), about=a.free.union(*[poly.free for poly in others]))


def _same_zeros(a: Poly, b: Poly) -> Formula:
    return Or(tuple(And((Literal(a, side), Literal(b, side))) for side in (NIL, NONZERO)))
