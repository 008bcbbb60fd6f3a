"""Rigorous rational bounds on a polynomial without variables, by ball arithmetic."""

from __future__ import annotations

from fractions import Fraction

from flint import arb, ctx, fmpq

from ..core.terms import Atom, Poly, Rational

PRECISION, MAX_EXPONENT = 256, 4000


def enclose(poly: Poly) -> tuple[Fraction, Fraction] | None:
    with ctx.workprec(PRECISION):
        ball = _ball(poly)
        if not ball.is_finite():
            return None
        ends = [end.man_exp() for end in (ball.lower(), ball.upper())]
    if any(abs(exponent) > MAX_EXPONENT for _, exponent in ends):
        return None
    low, high = (int(mantissa) * Fraction(2) ** int(exponent) for mantissa, exponent in ends)
    return low, high


def _ball(poly: Poly) -> arb:
    total = arb(0)
    for monomial, weight in poly.terms.items():
        product = _number(weight)
        for atom, exponent in monomial:
            product *= _atom(atom) ** _number(exponent)
        total += product
    return total


def _number(value: Rational) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def _atom(atom: Atom) -> arb:
    match atom.kind:
        case "pi":
            return arb.pi()
        case "base":
            return _ball(atom.args[0])
        case "exp":
            return _ball(atom.args[0]).exp()
        case "log":
            return abs(_ball(atom.args[0])).log()
        case "fn" if atom.head.source.evaluate and not any(atom.orders):
            argument = _ball(atom.args[0])
            if atom.head.source.domain is None or argument > 0:  # every domain in the table holds the positive numbers
                return getattr(argument, atom.head.source.evaluate)()
    return arb("nan")
