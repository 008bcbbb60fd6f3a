"""Guessing an antiderivative, one term at a time. The axiom that uses it has its slope as a premise."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..core import algebra, signs
from ..core.context import Context
from ..core.derivative import derivative
from ..core.factoring import cancelled, divide
from ..core.masks import POSITIVE
from ..core.terms import ONE, ZERO, Atom, Name, Poly, Rational, collect, term
from ..notation.functions import ATAN, ERF
from .functions import has_slope

MAX_CANDIDATES = 60
HALF = Fraction(1, 2)


def antiderivative(facts: Context, body: Poly, name: Name) -> Poly | None:
    """Solve for the weights of candidates, which are drawn from the terms met so far."""
    candidates: dict[Poly, Poly] = {}
    queue = list(collect(body, name))
    for position, monomial in enumerate(queue):
        for candidate in _candidates(facts, monomial, name):
            if name in candidate.free and candidate not in candidates:
                candidates[candidate] = derivative(facts, candidate, name)
                queue += [other for other in collect(candidates[candidate], name) if other not in queue]
        last = position + 1 == len(queue) or len(candidates) > MAX_CANDIDATES
        if (last or position & (position + 1) == 0) and (found := _solve(facts, body, candidates, name)) is not None:
            return found
        if last:
            break
    return None


def _candidates(facts: Context, monomial: Poly, name: Name) -> Iterator[Poly]:
    factors = dict(monomial.monomial)
    if all(atom.kind != "exp" for atom in factors):
        yield monomial * name.value
    yield monomial
    growth = algebra.log(facts, term({atom: k for atom, k in factors.items() if atom.kind == "exp"}))
    if growth:
        yield monomial * algebra.reciprocal(facts, name.value) if factors.get(name.value.atoms[0], 0) >= 1 else monomial
        if (shape := _quadratic(facts, -growth, name)) is not None:
            yield algebra.apply(facts, ERF, (shape[0],))
    for atom, k in factors.items():
        inner = atom.args[0] if atom.kind == "base" else atom.value
        if k < 0 and atom.kind != "exp":
            yield algebra.log(facts, inner)
            yield algebra.power(facts, inner, k + 1)
            if (shape := _quadratic(facts, inner, name)) is not None and signs.sign(facts, shape[1]) == POSITIVE:
                yield algebra.apply(facts, ATAN, (shape[0] * algebra.power(facts, shape[1], -HALF),))
        if atom.kind in ("base", "log") and k != -1:
            yield term({**factors, atom: k + 1})
            yield algebra.power(facts, inner, k + 1)
        if atom.kind == "exp" and len(factors) > 1:
            yield term({**factors, atom: 0})
        if atom.kind == "exp" and any(part.kind == "log" for part in atom.args[0].atoms):
            yield from (monomial * part.args[0] for part in atom.args[0].atoms if part.kind == "log")
        if atom.kind == "fn" and k >= 1:
            rest = term({**factors, atom: k - 1})
            if atom.orders[0]:
                yield rest * algebra.apply(facts, atom.head.source, atom.args, (atom.orders[0] - 1, *atom.orders[1:]))
            elif has_slope(atom.head.source):
                yield from (rest * part for part in collect(derivative(facts, atom.value, name), name))


def _quadratic(facts: Context, poly: Poly, name: Name) -> tuple[Poly, Poly] | None:
    """u and c, where the polynomial is u² + c and u is linear."""
    parts = collect(poly, name)
    if (
        not parts.keys() <= {ONE, name.value, name.value**2}
        or signs.sign(facts, parts.get(name.value**2, ZERO)) != POSITIVE
    ):
        return None
    lead = parts[name.value**2]
    root = (
        algebra.power(facts, lead, HALF) * name.value
        + parts.get(name.value, ZERO) * algebra.power(facts, lead, -HALF) * HALF
    )
    return root, parts.get(ONE, ZERO) - parts.get(name.value, ZERO) ** 2 * algebra.reciprocal(facts, lead * 4)


def _solve(facts: Context, body: Poly, candidates: dict[Poly, Poly], name: Name) -> Poly | None:
    """Gaussian elimination over the other variables, after clearing the denominators that hold the name."""
    polys = [body, *candidates.values()]
    least: dict[Atom, Rational] = {}
    for atom, k in (factor for poly in polys for monomial in poly.terms for factor in monomial):
        if atom.kind == "base" and name in atom.free:
            least[atom] = min(least.get(atom, 0), k)
    target, *columns = (collect(divide(poly, least), name) for poly in polys)
    rows: list[tuple[Poly, dict[Poly, Poly], Poly]] = []
    for candidate, column in zip(candidates, columns, strict=True):
        column, candidate = _reduce(facts, rows, column, candidate)
        pivots = [key for key, weight in column.items() if signs.is_nonzero(facts, weight)]
        if pivots:
            pivot = min(pivots, key=lambda key: len(column[key].terms))
            unit = algebra.reciprocal(facts, column[pivot])
            rows.append((pivot, {key: _tidy(weight * unit) for key, weight in column.items()}, candidate * unit))
    rest, found = _reduce(facts, rows, target, ZERO)
    return None if rest else -found


def _reduce(
    facts: Context, rows: list[tuple[Poly, dict[Poly, Poly], Poly]], column: dict[Poly, Poly], value: Poly
) -> tuple[dict[Poly, Poly], Poly]:
    for pivot, row, source in rows:
        if weight := column.get(pivot):
            column = {
                key: new
                for key in {**column, **row}
                if (new := _tidy(column.get(key, ZERO) - weight * row.get(key, ZERO)))
            }
            value -= weight * source
    return column, value


def _tidy(poly: Poly) -> Poly:
    return cancelled(poly) if any(atom.kind == "base" for atom in poly.atoms) else poly
