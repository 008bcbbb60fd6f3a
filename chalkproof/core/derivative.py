"""Formal derivatives. Where they are true ones is decided outside the core."""

from __future__ import annotations

from . import algebra, binders, matrices, rewrite, signs, sums
from .context import Context
from .formulas import Literal
from .masks import NEGATIVE, POSITIVE
from .terms import ZERO, Atom, Name, Poly, add, fresh, multiply
from .work import Unsupported


def derivative(context: Context, poly: Poly, name: Name, place: tuple[Poly, ...] = ()) -> Poly:
    """By name[place]. An indicator counts as constant, and |u| has the slope sign(u)."""
    done: dict[Atom, Poly] = {}

    def of_poly(poly: Poly) -> Poly:
        parts = []
        for monomial, weight in poly.terms.items() if name in poly.free else ():
            for position, (atom, exponent) in enumerate(monomial):
                if name not in atom.free:
                    continue
                if atom not in done:
                    done[atom] = of_atom(atom)
                others = Poly({monomial[:position] + monomial[position + 1 :]: weight * exponent})
                if atom.kind == "exp":
                    parts.append(Poly({monomial: weight * exponent}) * of_poly(atom.args[0]))
                elif done[atom]:
                    inner = atom.args[0] if atom.kind == "base" else atom.value
                    parts.append(others * algebra.power(context, inner, exponent - 1) * done[atom])
        return add(parts)

    def of_atom(atom: Atom) -> Poly:
        if atom.kind == "op" and atom.head.source != binders.INTEGRAL:
            raise Unsupported(f"the derivative of {atom.head.source.name}")
        if atom.bound:
            return of_binder(atom)
        slopes = [] if atom.kind in ("exp", "pos", "zero", "alt") else [of_poly(arg) for arg in atom.args]
        match atom.kind:
            case "var" if any(slopes):
                raise Unsupported("a derivative by a subscript, or through a function that need not be smooth")
            case "var" if atom.head == name:
                return multiply(matrices.delta(context, a, b) for a, b in zip(atom.args, place, strict=True))
            case "fn":
                return add(_partial(context, atom, k) * slope for k, slope in enumerate(slopes) if slope)
            case "log":
                return slopes[0] * algebra.reciprocal(context, atom.args[0])
            case "base" | "held":
                return slopes[0]
            case "recip":
                return -slopes[0] * atom.value**2
            case "abs":
                above, below = (
                    algebra.indicator(context, Literal(atom.args[0], side)) for side in (POSITIVE, NEGATIVE)
                )
                return slopes[0] * (above - below)
            case "power":
                base, exponent = atom.args
                by_base = slopes[0] * exponent * algebra.general_power(context, base, exponent - 1)
                return by_base + slopes[1] * atom.value * algebra.log(context, base)
        return ZERO

    def of_binder(atom: Atom) -> Poly:
        if atom.kind == "max":
            raise Unsupported("the derivative of a minimum or maximum over an index")
        names, body = rewrite.opened(context, atom)
        slope = of_poly(body)
        if atom.kind == "sum":
            return sums.total(context, names, slope)
        if atom.kind == "prod":
            other = fresh(size=names[0].size)
            same = matrices.delta(context, other.value, names[0].value)
            rest = same + (1 - same) * rewrite.substitute(context, body, {names[0]: other})
            if signs.is_nonzero(context, body):
                return atom.value * sums.total(context, names, slope * algebra.reciprocal(context, body))
            return sums.total(context, names, slope * sums.product(context, other, rest))
        if atom.kind == "op":
            ends = (of_poly(end) * rewrite.substitute(context, body, {names[0]: end}) for end in atom.args)
            return binders.operator(context, binders.INTEGRAL, atom.args, names, slope) - next(ends) + next(ends)
        matrix, (left, right) = matrices.of(atom), (index.value for index in names)
        if atom.kind == "det":
            return atom.value * sums.total(context, names, slope * matrices.inverse(context, matrix, right, left))
        if atom.kind == "inv":
            first = matrices.inverse(context, matrix, atom.args[0], left)
            return -sums.total(context, names, first * slope * matrices.inverse(context, matrix, right, atom.args[1]))
        row, column, exponent = atom.args
        before = fresh(size=exponent)
        first = matrices.power(context, matrix, row, left, before.value)
        last = matrices.power(context, matrix, right, column, exponent - 1 - before.value)
        return sums.total(context, (*names, before), first * slope * last)

    return of_poly(poly)


def _partial(context: Context, atom: Atom, position: int) -> Poly:
    orders = tuple(k + (at == position) for at, k in enumerate(atom.orders))
    return algebra.apply(context, atom.head.source, atom.args, orders)
