"""Instances of exp(u) ≥ 1 + u that might bound the logarithms and exponentials of a polynomial."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from ..core import algebra, signs, sums
from ..core.factoring import primitive
from ..core.masks import NEGATIVE, NONZERO, POSITIVE
from ..core.terms import ONE, ZERO, Atom, Poly, add, term
from . import known
from .facts import Facts
from .known import Known

MAX_TANGENTS = 40


def tangents(facts: Facts, poly: Poly) -> Iterator[Known]:
    candidates = dict.fromkeys(islice((*_for_logs(facts, poly), *_for_exponentials(facts, poly)), MAX_TANGENTS))
    for names, weight, point in candidates:
        if point and all(-8 <= k <= 8 for k in point.terms.values()):
            yield (known.tangent(facts, point) * known.evident(facts, weight)).total(names)


def _under(facts: Facts, poly: Poly, kind: str) -> dict[sums.Names, Poly]:
    """The terms, with the sums left open on which their atoms of this kind depend."""

    def choose(names: sums.Names, body: Poly) -> list[sums.Names]:
        return [tuple(name for name in names if any(name in atom.free for atom in body.atoms if atom.kind == kind))]

    return sums.summands(facts, poly, choose)


def _log_weights(poly: Poly) -> dict[Atom, Poly]:
    found: dict[Atom, Poly] = {}
    for monomial, weight in poly.terms.items():
        logs = [atom for atom, k in monomial if atom.kind == "log" and k == 1]
        if len(logs) == 1:
            found[logs[0]] = found.get(logs[0], ZERO) + term({**dict(monomial), logs[0]: 0}) * weight
    return found


def _for_logs(facts: Facts, poly: Poly) -> Iterator[tuple[sums.Names, Poly, Poly]]:
    """Logarithms that share a weight are bounded together, with any that stand outside the sum spread over it."""
    groups = {names: _log_weights(body) for names, body in _under(facts, poly, "log").items()}
    outside = add(atom.value * weight for atom, weight in groups.get((), {}).items())
    for names, logs in groups.items():
        for weight in dict.fromkeys(primitive(weight)[1] for weight in logs.values()):
            side = signs.sign(facts, weight)
            if side & NONZERO == NONZERO:
                continue
            weight = -weight if side & NEGATIVE else weight
            lead = max(weight.terms)
            alike = [
                atom.value * (Fraction(own.terms[lead]) / weight.terms[lead])
                for atom, own in logs.items()
                if primitive(own)[1] in (weight, -weight)
            ]
            spread = outside * algebra.reciprocal(facts, sums.total(facts, names, weight)) if names else ZERO
            for inner in dict.fromkeys([add(alike), add(alike) + spread, *alike[: 3 if not names else 0]]):
                unit = Fraction(primitive(inner)[0])
                for scale in dict.fromkeys([1 / unit, Fraction(1), *([2 / unit] if not names else [])]):
                    yield names, weight, -inner * scale


def _for_exponentials(facts: Facts, poly: Poly) -> Iterator[tuple[sums.Names, Poly, Poly]]:
    """An exponential that is added lies above its tangent at 0, and at each exponential that is subtracted."""
    groups = _under(facts, poly, "exp")
    for names, body in groups.items():
        lower = [m for own in dict.fromkeys([(), names]) for m, k in groups.get(own, ZERO).terms.items() if k < 0]
        centres = dict.fromkeys([ONE, *(term({a: k for a, k in monomial if a.kind == "exp"}) for monomial in lower)])
        rising: dict[Poly, Poly] = {}
        for monomial, k in body.terms.items():
            growth = term({atom: e for atom, e in monomial if atom.kind == "exp"})
            rising[growth] = (
                rising.get(growth, ZERO) + term({atom: e for atom, e in monomial if atom.kind != "exp"}) * k
            )
        for growth, weight in rising.items():
            if signs.sign(facts, weight) & NONZERO == POSITIVE:
                for centre in centres:
                    yield names, weight * centre, algebra.log(facts, growth) - algebra.log(facts, centre)
