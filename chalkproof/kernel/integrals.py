"""Definite integrals: by four general families, or by an antiderivative that is checked here.

None as an end of the range stands for -∞ or +∞. An integral is split into terms only where each one converges.
"""

from __future__ import annotations

from fractions import Fraction

from ..core import algebra, binders, rewrite, signs
from ..core.context import Context
from ..core.derivative import derivative
from ..core.formulas import All, Formula, Literal
from ..core.masks import NIL, NONNEGATIVE, POSITIVE
from ..core.terms import ONE, PI, SWITCHES, ZERO, Name, Poly, add, collect, exposed, fresh, is_natural, term
from ..core.theorem import cite
from ..core.work import current
from ..elaborate.smoothness import is_smooth
from ..notation.expr import Unsupported
from ..notation.functions import GAMMA
from . import limits

End = Poly | None
Closed = tuple[Poly, list[Literal]]  # a value, and the conditions under which it is the value
HALF = Fraction(1, 2)


class Divergent(Unsupported):
    """The integral has no value wherever these facts hold."""

    def __init__(self, message: str, facts: Context | None) -> None:
        super().__init__(message)
        self.facts = facts


def between(name: Name, low: End, high: End, allowed: int = POSITIVE) -> Formula:
    gaps = [*([] if low is None else [name.value - low]), *([] if high is None else [high - name.value])]
    return All(tuple(Literal(gap, allowed) for gap in gaps))


def integrate(facts: Context, body: Poly, name: Name, low: End, high: End) -> Closed:
    """Over a range that is known not to be empty."""
    inside = facts.assume(between(name, low, high))
    body = rewrite.refresh(inside, body)
    for atom in exposed(body):
        if atom.kind in SWITCHES and name in atom.free and (edge := _root(facts, atom.args[0], name)) is not None:
            return _split(facts, body, name, low, edge, high)
    values, conditions, rest = [], [], ZERO
    for monomial, weight in collect(body, name).items():
        found = _by_family(facts, monomial, name, low, high) if monomial != ONE else None
        if found is None or any(not signs.sign(facts, condition.poly) & POSITIVE for condition in found[1]):
            rest += monomial * weight
        else:
            values.append(found[0] * weight)
            conditions += found[1]
    if rest:
        try:
            values.append(_by_antiderivative(facts, inside, rest, name, low, high))
        except Divergent as error:
            raise Divergent("a part of an integral diverges", None) if conditions else error from None
    return add(values), conditions


def of_smooth(facts: Context, body: Poly, name: Name, low: Poly, high: Poly) -> Poly:
    """Of a body that is smooth on the whole line, so that the order of the ends does not matter."""
    if (primitive := _antiderivative(facts, body, name)) is None:
        return binders.integral(facts, name, body, low, high)
    return rewrite.substitute(facts, primitive, {name: high}) - rewrite.substitute(facts, primitive, {name: low})


def _antiderivative(facts: Context, body: Poly, name: Name) -> Poly | None:
    if (proposal := current().antiderivative(facts, body, name)) is None:
        return None
    primitive = rewrite.refresh(facts, proposal)
    right = is_smooth(facts, primitive, name) and facts.holds(Literal(derivative(facts, primitive, name) - body, NIL))
    if right:
        cite(facts, "fundamental theorem of calculus")
    return primitive if right else None


def _root(facts: Context, poly: Poly, name: Name) -> Poly | None:
    parts = collect(poly, name)
    if parts.keys() <= {ONE, name.value} and signs.is_nonzero(facts, parts[name.value]):
        return -parts.get(ONE, ZERO) * algebra.reciprocal(facts, parts[name.value])
    return None


def _split(facts: Context, body: Poly, name: Name, low: End, edge: Poly, high: End) -> Closed:
    """The pieces on either side of a kink, which may also lie outside the range."""
    gaps = [ONE if low is None else edge - low, ONE if high is None else high - edge]
    inside = All(tuple(Literal(gap, POSITIVE) for gap in gaps))
    cases: list[tuple[Formula, list[tuple[End, End]]]] = [
        (inside, [(low, edge), (edge, high)]),
        *((Literal(-gap, NONNEGATIVE), [(low, high)]) for gap in gaps),
    ]
    values, conditions = [], []
    for case, ranges in cases:
        if weight := algebra.indicator(facts, case):
            for value, needed in (integrate(facts.assume(case), body, name, *ends) for ends in ranges):
                values.append(weight * rewrite.refresh(facts, value))
                conditions += [Literal(rewrite.refresh(facts, own.poly), POSITIVE) for own in needed]
    return add(values), conditions


def _by_antiderivative(facts: Context, inside: Context, body: Poly, name: Name, low: End, high: End) -> Poly:
    if (primitive := _antiderivative(inside, body, name)) is not None:
        first, last = _at_end(facts, primitive, name, low, 1, high), _at_end(facts, primitive, name, high, -1, low)
        if isinstance(first, Poly) and isinstance(last, Poly):
            return rewrite.refresh(facts, last - first)
        if isinstance(first, int) or isinstance(last, int):
            raise Divergent("an integral diverges", facts)
    if low is not None and high is not None:
        closed = facts.assume(between(name, low, high, NONNEGATIVE))
        body = rewrite.refresh(facts, body)
        if is_smooth(closed, body, name):
            return binders.integral(facts, name, body, low, high)
    raise Unsupported("an integral has no closed form that Chalkproof knows, and may diverge")


def _at_end(facts: Context, poly: Poly, name: Name, end: End, inwards: int, other: End) -> limits.Extended | None:
    step = fresh(signs=POSITIVE)
    at = step.value * -inwards if end is None else end + step.value * inwards
    near = facts if other is None else facts.assume(Literal((other - at) * inwards, POSITIVE))
    return limits.limit(near, rewrite.refresh(near, poly, {name: at}), step, far=end is None)


def _by_family(facts: Context, monomial: Poly, name: Name, low: End, high: End) -> Closed | None:
    if low is None and high is None:
        return _gaussian(facts, rewrite.refresh(facts, monomial), name) or _sum(
            [_by_family(facts, monomial, name, None, ZERO), _by_family(facts, monomial, name, ZERO, None)]
        )
    x = fresh(signs=POSITIVE)
    if low is not None and high is not None:
        unit = facts.assume(Literal(1 - x.value, POSITIVE))
        scaled = rewrite.refresh(unit, monomial, {name: low + (high - low) * x.value}) * (high - low)
        if is_smooth(facts, rewrite.refresh(facts, monomial), name):
            return None  # an antiderivative does better
        return _sum([_powers(unit, part, x, True, weight) for part, weight in collect(scaled, x).items()])
    point = (high or ZERO) - x.value if low is None else low + x.value
    moved = rewrite.refresh(facts, monomial, {name: point})
    if found := _sum([_powers(facts, part, x, False, weight) for part, weight in collect(moved, x).items()]):
        return found
    y = fresh()
    stretched = rewrite.refresh(facts, moved * x.value, {x: algebra.exp(facts, y.value)})
    return _sum([_gaussian(facts, part, y, weight) for part, weight in collect(stretched, y).items()])


def _sum(parts: list[Closed | None]) -> Closed | None:
    found = [part for part in parts if part is not None]
    if len(found) < len(parts):
        return None
    return add(value for value, _ in found), [condition for _, own in found for condition in own]


def _exponent(facts: Context, monomial: Poly, name: Name, plain: Poly) -> tuple[int, dict[Poly, Poly]] | None:
    """p and the terms of L, where the monomial is `plain` to the natural power p, times exp(L)."""
    powers = dict(monomial.monomial) if len(monomial.terms) == 1 else {}
    degree = powers.get(plain.atoms[0], 0)
    if is_natural(degree):
        powers.pop(plain.atoms[0], None)
    if len(monomial.terms) != 1 or signs.sign(facts, term(powers)) != POSITIVE:
        return None
    return int(degree) if is_natural(degree) else 0, collect(algebra.log(facts, term(powers)) + 1, name)


def _gaussian(facts: Context, monomial: Poly, x: Name, weight: Poly = ONE) -> Closed | None:
    """xᵖ exp(b x - a x²) over the whole line."""
    found = _exponent(facts, monomial, x, x.value)
    if found is None or not {x.value**2} <= found[1].keys() <= {ONE, x.value, x.value**2}:
        return None
    cite(facts, "Gaussian integral")
    degree, parts = found
    rate, slope = -parts[x.value**2], parts.get(x.value, ZERO)
    variance = algebra.reciprocal(facts, rate) * HALF
    mean = slope * variance
    moments = [ONE, mean]
    for order in range(1, degree):
        moments.append(mean * moments[-1] + variance * moments[-2] * order)
    peak = algebra.exp(facts, mean * slope * HALF + parts.get(ONE, ZERO) - 1)
    return weight * peak * algebra.power(facts, PI * variance * 2, HALF) * moments[degree], [Literal(rate, POSITIVE)]


def _powers(facts: Context, monomial: Poly, x: Name, bounded: bool, weight: Poly) -> Closed | None:
    """xˢ⁻¹ (log x)ᵖ times (1 - x)ᵝ on (0, 1), or times exp(-b x^q) or (c + d x^q)ᵝ on (0, ∞)."""
    log_x = algebra.log(facts, x.value)
    if (found := _exponent(facts, monomial, x, log_x)) is None:
        return None
    degree, parts = found
    scale = weight * algebra.exp(facts, parts.pop(ONE, ZERO) - 1)
    actual = parts.pop(log_x, ZERO) + 1
    if len(parts) > 1 or not (parts or bounded):
        return None
    shape = fresh()
    other, beta = next(iter(parts.items()), (algebra.log(facts, 1 - x.value), ZERO))
    family = _beta(facts, shape.value, other, beta, x) if bounded else _gamma(facts, shape.value, other, beta, x)
    if family is None:
        return None
    cite(facts, "Euler's beta and gamma integrals")
    value, needed = family
    for _ in range(degree):
        value = derivative(facts, value, shape)
    value, *needed = (rewrite.substitute(facts, own, {shape: actual}) for own in (value, *needed))
    return scale * value, [Literal(own, POSITIVE) for own in needed]


def _beta(facts: Context, s: Poly, other: Poly, beta: Poly, x: Name) -> tuple[Poly, list[Poly]] | None:
    if other != algebra.log(facts, 1 - x.value):
        return None
    return _beta_function(facts, s, beta + 1), [s, beta + 1]


def _gamma(facts: Context, s: Poly, other: Poly, beta: Poly, x: Name) -> tuple[Poly, list[Poly]] | None:
    logarithmic = other.atom is not None and other.atom.kind == "log"
    parts = collect(other.atoms[0].args[0], x) if logarithmic else {other: -beta}
    fixed = parts.pop(ONE, ZERO)
    if len(parts) != 1 or next(iter(parts)).atoms != x.value.atoms:
        return None
    ((monomial, rate),) = parts.items()
    q = Fraction(monomial.monomial[0][1])
    s *= 1 / q
    if not logarithmic:
        scale = algebra.exp(facts, -s * algebra.log(facts, rate))
        return scale * algebra.apply(facts, GAMMA, (s,)) * (1 / abs(q)), [s, rate]
    scale = algebra.exp(facts, (beta + s) * algebra.log(facts, fixed) - s * algebra.log(facts, rate))
    return scale * _beta_function(facts, s, -beta - s) * (1 / abs(q)), [s, -beta - s, fixed * rate]


def _beta_function(facts: Context, a: Poly, b: Poly) -> Poly:
    first, second, both = (algebra.apply(facts, GAMMA, (arg,)) for arg in (a, b, a + b))
    return first * second * algebra.reciprocal(facts, both)
