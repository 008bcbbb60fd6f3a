"""Sums of a polynomial in k times the terms of a geometric, exponential or binomial series."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ..core import algebra, arithmetic, rewrite
from ..core.factoring import cancelled, divide, factor
from ..core.formulas import conjuncts
from ..core.masks import NONNEGATIVE
from ..core.rewrite import Family
from ..core.terms import ONE, ZERO, Atom, Name, Poly, collect, constant, fresh, is_natural, multiply, term, whole
from ..core.theorem import Theorem
from ..core.work import Refused, need
from ..elaborate.limits import SERIES
from ..notation.functions import GAMMA
from ..theories import series as rows
from .clauses import Clauses
from .deduction import deduce, follows
from .operators import Evaluation, Linear, Terms, require


def series(facts: Clauses, name: Name, body: Poly) -> Evaluation:
    total, terms = Linear(facts, SERIES, (), name, rows.LINEARITY), []
    if not body:
        return total.by(rows.EXPONENTIAL, f=total.of(ZERO), x=ZERO, q=ZERO)
    with suppress(Refused):
        return total.combined(body, [(ONE, _from_an_earlier_term(total, cancelled(body)))])
    for monomial, weight in collect(cancelled(body), name).items():
        terms += [(weight * share, own) for share, own in _standard(total, monomial)]
    return total.combined(body, terms)


def is_binomial(atom: Atom) -> bool:
    """Whether a finite sum divides by two factorials of its index."""
    factorials = [own for own, k in atom.body.monomial if k == -1 and _is_gamma(own)]
    return len(atom.bound) == 1 and len(factorials) == 2


def binomial(facts: Clauses, atom: Atom) -> Theorem:
    """That the sum less its closed form is zero. The normal form may read it from either end."""
    (index,), top = atom.bound, rewrite.refresh(facts, atom.bound[0].extent) - 1
    need({own.args[0] for own in atom.body.atoms if _is_gamma(own)} == {index.value + 1, top - index.value + 1})
    with suppress(Refused):
        return _binomial(facts, atom, top, atom.body)
    return _binomial(facts, atom, top, rewrite.substitute(facts, atom.body, {index: top - index.value}))


def _binomial(facts: Clauses, atom: Atom, top: Poly, body: Poly) -> Theorem:
    need(len(body.terms) == 1)
    (index,), powers, k = atom.bound, dict(body.monomial), fresh(integer=True, signs=NONNEGATIVE)
    against = [own for own in powers if own.kind == "power" and own.args[1] == top - index.value]
    rest = divide(body, {own: e for own, e in powers.items() if _is_gamma(own) or own in against})
    degree, rest = _degree(rewrite.refresh(facts, rest, {index: k.value}), k)
    ratio, b = _ratio(facts, rest, k), multiply(own.args[0] for own in against)
    need(k not in ratio.free and index not in b.free)
    parts = []
    for q, share in _falling(degree):
        found = deduce(facts, rows.BINOMIAL_THEOREM, f=Family((k,), rest), x=ratio, b=b, n=top, q=q)
        parts.append((share, follows(facts, conjuncts(found.conclusion)[-1], found)))
    scale = algebra.reciprocal(facts, algebra.apply(facts, GAMMA, (top + 1,)))
    theorem = arithmetic.multiply(facts, arithmetic.linear(facts, parts), arithmetic.sign(facts, scale))
    need(atom not in (atom.value - theorem.literal.poly).atoms)
    return theorem


def _standard(total: Linear, monomial: Poly) -> Terms:
    facts, k = total.facts, total.name
    try:
        degree, rest = _degree(monomial, k)
        ratio = _ratio(facts, rest, k)
    except Refused:
        return [(ONE, total.as_given(monomial))]
    row, x, s = rows.GEOMETRIC, ratio, ONE
    if k in ratio.free:
        row, x = rows.EXPONENTIAL, cancelled(ratio * (k.value + 1))
    if k in x.free:
        moving = [(collect(part, k), e) for part, e in factor(x)[1] if k in part.free]
        need(len(moving) == 1 and moving[0][1] == 1 and moving[0][0].keys() <= {ONE, k.value})
        line = moving[0][0]
        row, s = rows.BINOMIAL_SERIES, line.get(ONE, ZERO) * algebra.reciprocal(facts, line[k.value])
        x = collect(x, k)[k.value]
    if row is not rows.EXPONENTIAL:
        require(facts, 1 - x, 1 + x)
    return [(constant(share), total.by(row, f=total.of(rest), x=x, s=s, q=q)) for q, share in _falling(degree)]


def _from_an_earlier_term(total: Linear, body: Poly) -> Evaluation:
    """Where the terms divide by (k + m)! for some m > 0, they are the tail of a series that divides by k!."""
    facts, k = total.facts, total.name
    offsets = [own.args[0] - k.value for own in body.atoms if own.kind == "base" and k in own.free]
    need(offsets and all(own.is_constant and is_natural(own.offset) for own in offsets))
    divisors = {own: -1 for own in body.atoms if own.kind == "base" and k in own.free}
    moving = {own: e for own, e in next(iter(body.terms)) if k in own.free and own.kind not in ("var", "base")}
    step = cancelled(_ratio(facts, term(moving), k) * (k.value + 1))
    need(k not in step.free and any(_is_gamma(own) and e == -1 for own, e in moving.items()))
    last = max(offsets, key=lambda own: own.offset)
    rest = cancelled(divide(body, moving) * (k.value + last) * term({whole(step): -1}))
    # One step back, the divisors k + 1 … k + m - 1 keep their places, and the polynomial above them moves.
    below = term({own: -1 for own in divisors if own.args[0] != k.value + last})
    above = cancelled(rest * algebra.reciprocal(facts, below))
    earlier = rewrite.refresh(facts, rewrite.substitute(facts, above, {k: k.value - 1}) * below * term(moving))
    found = series(facts, k, earlier)
    return total.by(rows.SHIFT, found.theorem, f=found.body, A=found.value)


def _degree(monomial: Poly, k: Name) -> tuple[int, Poly]:
    """p and the rest, where the monomial is kᵖ times the rest."""
    need(len(monomial.terms) == 1)
    degree = dict(monomial.monomial).get(k.value.atoms[0], 0)
    need(is_natural(degree))
    return int(degree), divide(monomial, {k.value.atoms[0]: degree})


def _ratio(facts: Clauses, monomial: Poly, k: Name) -> Poly:
    """Of a term to the one before it, if that is a rational function of k."""
    moving = {atom: e for atom, e in monomial.monomial if k in atom.free}
    ratio = divide(rewrite.refresh(facts, term(moving), {k: k.value + 1}), moving)
    need(all(atom.kind in ("var", "base") and not atom.slots for atom in ratio.atoms if k in atom.free))
    return ratio


def _falling(degree: int) -> Iterator[tuple[Poly, int]]:
    """The weights that write kᵖ in the falling powers of k: Stirling numbers."""
    row = [1]
    for _ in range(degree):
        row = [q * same + lower for q, (same, lower) in enumerate(zip([*row, 0], [0, *row], strict=True))]
    return ((constant(q), weight) for q, weight in enumerate(row) if weight)


def _is_gamma(atom: Atom) -> bool:
    return atom.kind == "fn" and atom.head.source == GAMMA
