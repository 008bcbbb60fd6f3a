"""How to evaluate limits, series and integrals, by the numerical methods of `limits`, `series` and `quadrature`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cmp_to_key, partial
from itertools import pairwise
from typing import Any

from flint import arb

from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.shapes import SCALAR, is_infinite, is_term, shape
from ..notation.traversal import free_symbols, walk
from . import limits, quadrature
from . import values as v
from .arithmetic import divide, inverse, mul, power
from .cases import edges
from .compiler import Compiler, Run, Scope
from .series import FARTHEST, series
from .terms import fill
from .values import FAILURES, ONE, ZERO, Jet, Kink, Undefined, Unsure, Value, centre, compare, whole

Curve = Callable[[Value], Value]
ERROR_TERM_LOAD = 15  # how much more a Gauss–Legendre error term costs than a plain value
WORKING_PRECISION = 448
MAX_HEAD = 5000


def direction(bound: Expr) -> int:
    """1 for oo, -1 for -oo, and 0 for anything finite."""
    return (1 if bound == t.INFINITY else -1) if is_infinite(bound) else 0


def is_limiting(node: Expr) -> bool:
    return isinstance(node, t.Limit | t.Integral) or (
        isinstance(node, t.Reduce) and any(map(is_infinite, node.children))
    )


def _curve(machine: Compiler, variable: t.Symbol, body: Expr) -> Callable[[Scope, Value], Value]:
    (run, weight), slot = machine.loop(body), machine.slot(variable)

    def curve(scope: Scope, value: Value) -> Value:
        machine.spend(weight + 8)
        return run({**scope, slot: value})

    return curve


def _edges(machine: Compiler, variable: t.Symbol, *exprs: Expr) -> list[Callable[[Scope, Value], Value]]:
    """Terms in the variable at whose zeros a branch changes or a domain ends."""
    known = {symbol for expr in exprs for symbol in free_symbols(expr)}
    terms = (term for _, term in edges(*exprs) if shape(term) == SCALAR and variable in free_symbols(term))
    return [_curve(machine, variable, term) for term in terms if known.issuperset(free_symbols(term))]


def _sizes(machine: Compiler, variable: t.Symbol, body: Expr, kind: Any = Expr) -> Callable[[Scope], list[arb]]:
    """The magnitudes of the body's constant parts of a kind, which say how far out it may do something new."""
    fixed = set(free_symbols(body)) - {variable}
    terms = (part for part in walk(body) if isinstance(part, kind) and is_term(part))
    known = (term for term in terms if fixed.issuperset(free_symbols(term)) and not getattr(term, "slots", 0))
    codes = [machine.compile(term) for term in (t.ONE, *known)]

    def sizes(scope: Scope) -> list[arb]:
        found: list[arb] = []
        for code in codes:
            with suppress(Undefined, Unsupported):  # in a branch that is not taken
                found += map(arb.abs_upper, v.components(centre(code.run(scope))))
        return [size for size in found if size.is_finite()]

    return sizes


# Limits


def _limit(machine: Compiler, node: t.Limit) -> Run:
    body, far = _curve(machine, node.variable, node.body), direction(node.point)
    target = machine.part(t.ZERO if far else node.point)

    def run(scope: Scope) -> Value:
        machine.estimated = True
        with v.precision(limits.PRECISION):
            if far:
                return limits.at_infinity(lambda x: body(scope, far * x))
            point = target(scope)
            rows, columns = v.dimensions(point)
            ways = [
                v.matrix(rows, columns, [side * arb(k * turn + 1).sqrt().cos() for k in range(rows * columns)])
                for turn in ((7, 20) if rows * columns > 1 else (0,))
                for side in (1 if mark == "+" else -1 for mark in node.side)
            ]
            return limits.common_limit([partial(lambda way, h: body(scope, point + mul(h, way)), way) for way in ways])

    return run


# Series


def infinite_sum(machine: Compiler, node: t.Reduce) -> Run:
    variable, low, high = node.variable, direction(node.lower), direction(node.upper)
    chosen = node.body
    if node.where is not None:
        chosen = t.Piecewise(((node.body, node.where), (t.Filled(t.ZERO, shape(node)), t.TRUE)))
    for part in walk(chosen):
        if isinstance(part, t.Indexed) and variable in free_symbols(part):
            return machine.refusal(f"a series in the members of {part.base.name} cannot be evaluated")
        if isinstance(part, t.Reduce | t.Stack) and variable in free_symbols(part.upper - part.lower):
            return machine.refusal("a series whose terms are ever longer sums or products cannot be evaluated")
    body, branches = _curve(machine, variable, chosen), _edges(machine, variable, chosen)
    end = machine.subscript(node.lower if not low else node.upper if not high else t.ZERO)
    sizes, rates = (_sizes(machine, variable, chosen, kind) for kind in (Expr, t.Number | t.Symbol))

    def ray(scope: Scope, start: int, side: int) -> Value:
        head = 0
        if machine.careful:  # the pattern of the terms may change anywhere up to the numbers that they mention
            reach = v.approximate(max(*sizes(scope), *((1 / rate).upper() for rate in rates(scope) if rate > 0)))
            head = 2 * int(min(reach, MAX_HEAD)) + abs(start) * (start * side < 0)
            signs = (_signs_beyond(partial(branch, scope), start + side * (head + 1), side) for branch in branches)
            if head > MAX_HEAD or any(len(found) > 1 for found in signs):
                raise Unsure("the terms of a series may change their pattern too far out")
        return series(lambda k: body(scope, start + side * k), head, machine.careful)

    def run(scope: Scope) -> Value:
        if low > 0 or high < 0:
            return fill(machine, ZERO, shape(node), scope)
        machine.estimated, start = True, whole(end(scope))
        with v.precision(WORKING_PRECISION):
            if low and high:
                return ray(scope, 0, 1) + ray(scope, -1, -1)
            return ray(scope, start, low + high)

    return run


def _signs_beyond(curve: Curve, start: int, side: int) -> set[int]:
    offsets = (0, *(2**k for k in range(1, FARTHEST.bit_length())))
    return {v.sign(centre(curve(v.integer(start + side * offset)))) for offset in offsets}


# Integrals


def _integral(machine: Compiler, node: t.Integral) -> Run:
    body, branches = _curve(machine, node.variable, node.body), _edges(machine, node.variable, node.body)
    sizes = _sizes(machine, node.variable, node.body)
    fars = direction(node.lower), direction(node.upper)
    bounds = [machine.part(t.ZERO if far else bound) for far, bound in zip(fars, (node.lower, node.upper), strict=True)]

    def run(scope: Scope) -> Value:
        level = machine.level

        def curve(value: Value) -> Value:
            load = ERROR_TERM_LOAD if type(value) is Jet and value.level == level else 1
            return machine.deeper(load, lambda _: body(scope, value))

        with v.precision(WORKING_PRECISION):
            lower, upper = (far * v.INFINITY if far else bound(scope) for far, bound in zip(fars, bounds, strict=True))
            if not (side := _order(upper, lower)) and type(upper - lower) is not Jet:
                return fill(machine, ZERO, shape(node), scope)
            cuts = [ZERO] * all(fars) + [root for branch in branches for root in _roots(partial(branch, scope))]
            ends = _partition(*((lower, upper) if side >= 0 else (upper, lower)), cuts)
            parts = [_over(machine, curve, a, b, side or 1, partial(sizes, scope)) for a, b in pairwise(ends)]
            return sum(parts[1:], parts[0])

    return run


def _order(a: Value, b: Value) -> int:
    if compare("=", centre(a), centre(b)):
        return 0
    return 1 if v.settled(compare(">", centre(a), centre(b))) else -1


def _partition(lower: Value, upper: Value, cuts: list[Value]) -> list[Value]:
    inside: list[Value] = []
    for cut in cuts:
        is_new = all(compare("!=", centre(cut), centre(other)) for other in inside)
        if is_new and compare("<", centre(lower), centre(cut)) and compare("<", centre(cut), centre(upper)):
            inside.append(cut)
    return [lower, *sorted(inside, key=cmp_to_key(_order)), upper]


def _roots(curve: Curve) -> list[Value]:
    """Those of a line or a parabola, and any at 0 or ±1. Cutting there saves work; a root missed does no harm."""
    with suppress(*FAILURES):
        behind, here, ahead, further = (curve(v.integer(k)) for k in (-1, 0, 1, 2))
        slope, bend = mul(ONE / 2, ahead - behind), mul(ONE / 2, ahead + behind) - here
        if compare("=", centre(further), centre(here + mul(2 * ONE, slope) + mul(4 * ONE, bend))) is False:
            return [v.integer(k) for k, value in enumerate((behind, here, ahead), -1) if v.is_zero(centre(value))]
        if not compare("!=", centre(bend), ZERO):
            return [-divide(here, slope)]
        root = power(mul(slope, slope) - mul(4 * ONE, mul(bend, here)), ONE / 2)
        return [divide(side - slope, bend + bend) for side in (root, -root)]
    return []


def _over(
    machine: Compiler, curve: Curve, lower: Value, upper: Value, side: int, sizes: Callable[[], list[arb]]
) -> Value:
    """Over a range with at most one infinite end, times `side`."""
    far = v.infinite_sign(lower) or v.infinite_sign(upper)
    length = ONE if far else upper - lower

    def scaled(share: Value) -> Value:
        if not far:
            return mul(curve(lower + mul(share, length)), length if side > 0 else -length)
        distance = inverse(share)
        point = lower + (distance - ONE) if far > 0 else upper - (distance - ONE)
        return mul(curve(point), mul(distance, distance if side > 0 else -distance))

    is_proper = not far and all(_is_smooth_at(scaled, end, machine.level) for end in (ZERO, ONE))
    if is_proper and (at_once := quadrature.piece(scaled, ZERO, ONE, machine.level)) is not None:
        return at_once
    machine.estimated |= not (is_proper and machine.careful)
    if not machine.careful:
        with suppress(*FAILURES):
            return quadrature.estimate(scaled)
    if not is_proper:
        quadrature.check_ends(scaled)
    tail = ZERO
    if far:  # beyond every number that the integral mentions
        tail = v.plainest(1 / (2 + 2 * max(sizes()) + abs(arb(centre(lower if far > 0 else upper)))), 2**70)
    return quadrature.enclose(scaled, machine.level, tail)


def _is_smooth_at(curve: Curve, share: Value, level: int) -> bool:
    try:
        curve(arb(share, 1e-30))
        curve(Jet(level, [share, ONE]))
    except (Undefined, Unsure, Kink):
        return False
    return True


RULES: dict[type, Callable[[Compiler, Any], Run]] = {t.Limit: _limit, t.Integral: _integral}
