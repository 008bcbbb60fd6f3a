"""Sums of a polynomial in i times the terms of a geometric, exponential or binomial series."""

from __future__ import annotations

from fractions import Fraction

from ..core import algebra, rewrite, signs
from ..core.context import Context
from ..core.factoring import cancelled
from ..core.formulas import Literal
from ..core.masks import NONNEGATIVE, POSITIVE
from ..core.terms import ONE, ZERO, Name, Poly, add, collect, is_natural, multiply
from ..core.theorem import cite
from ..notation.expr import Unsupported
from ..notation.functions import GAMMA

# The power of i!, the number of other gamma functions, and how many of those are rising factorials.
FAMILIES = (0, 0, 0), (-1, 0, 0), (-1, 1, 1)  # geometric, exponential, negative binomial


class _Term:
    """scale · iᵖ · ratioⁱ · against^(top - i), times gamma functions of i."""

    def __init__(self, facts: Context, monomial: Poly, index: Name, top: Poly | None = None) -> None:
        self.scale, self.degree, self.ratio, self.against = ONE, 0, ONE, ONE
        self.gammas: dict[Poly, Fraction | int] = {}
        self.understood = True
        for atom, k in monomial.monomial:
            parts = collect(atom.args[-1], index) if atom.args else {}
            linear = parts.keys() <= {ONE, index.value}
            slope, start = parts.get(index.value, ZERO), parts.get(ONE, ZERO)
            base = -ONE if atom.kind == "alt" else atom.args[0] if atom.args else ONE
            geometric = atom.kind in ("power", "alt") and index not in base.free and is_natural(k)
            if atom.head == index and is_natural(k):
                self.degree = int(k)
            elif atom.kind == "fn" and atom.head.source == GAMMA:
                self.gammas[atom.args[0]] = k
            elif atom.kind == "exp" and linear and not start:
                self.ratio *= algebra.exp(facts, slope * k)
            elif geometric and k == 1 and top is not None and atom.args[1:] == (top - index.value,):
                self.against *= base
            elif geometric and linear and _counts(facts, slope, start):
                self.ratio *= algebra.general_power(facts, base, slope * k)
                self.scale *= algebra.general_power(facts, base, start * k)
            else:
                self.understood = False

    def falling(self) -> list[int]:
        """The weights that write iᵖ in the falling powers of i: Stirling numbers."""
        row = [1]
        for _ in range(self.degree):
            row = [q * same + lower for q, (same, lower) in enumerate(zip([*row, 0], [0, *row], strict=True))]
        return row


def infinite(facts: Context, index: Name, body: Poly) -> tuple[Poly, list[Literal]]:
    """The sum from 0, and the conditions for each of its parts to converge."""
    values, conditions = [], []
    for monomial, weight in collect(cancelled(body), index).items():
        found = _Term(facts, monomial, index)
        factorial = found.gammas.pop(index.value + 1, 0)
        rising = [
            arg - index.value for arg, k in found.gammas.items() if k == 1 and index not in (arg - index.value).free
        ]
        if not found.understood or (factorial, len(found.gammas), len(rising)) not in FAMILIES:
            raise Unsupported("an infinite sum has no closed form that Chalkproof knows")
        cite(facts, "binomial series" if rising else "exponential series" if factorial else "geometric series")
        if factorial and not rising:
            moments = [algebra.exp(facts, found.ratio)] * (found.degree + 1)
        else:
            shape = rising[0] if rising else ONE
            conditions += [Literal(gap, POSITIVE) for gap in (1 - found.ratio, 1 + found.ratio, shape)]
            moments = [
                algebra.apply(facts, GAMMA, (shape + q,)) * algebra.general_power(facts, 1 - found.ratio, -shape - q)
                for q in range(found.degree + 1)
            ]
        values.append(
            weight * found.scale * add(found.ratio**q * moments[q] * w for q, w in enumerate(found.falling()))
        )
    return add(values), conditions


def binomial(facts: Context, index: Name, body: Poly) -> Poly | None:
    """The whole sum by the binomial theorem, if every term is of that form."""
    if not any(atom.kind == "fn" and atom.head.source == GAMMA and index in atom.free for atom in body.atoms):
        return None
    top, values = rewrite.refresh(facts, index.extent) - 1, []
    for monomial, weight in collect(cancelled(body), index).items():
        found = _Term(facts, monomial, index, top)
        if not found.understood or found.gammas != {index.value + 1: -1, top - index.value + 1: -1}:
            return None
        for q, w in enumerate(found.falling()):
            falling = multiply(top - step for step in range(q))
            rest = algebra.general_power(facts, found.ratio + found.against, top - q)
            values.append(weight * found.scale * falling * found.ratio**q * rest * w)
    if not facts.holds(Literal(top, NONNEGATIVE)):
        return None
    cite(facts, "binomial theorem")
    return add(values) * algebra.reciprocal(facts, algebra.apply(facts, GAMMA, (top + 1,)))


def _counts(facts: Context, *polys: Poly) -> bool:
    return all(signs.is_integer(facts, poly) and facts.holds(Literal(poly, NONNEGATIVE)) for poly in polys)
