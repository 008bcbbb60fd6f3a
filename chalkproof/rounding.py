"""No verdict rests on the rounding error of a float that has no plain reading, such as `math.sqrt(2)`."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache

from .notation import tree as t
from .notation.definitions import Rounded
from .notation.expr import Expr
from .verdict import Status, Verdict

ERROR = Fraction(1, 10**9)  # absolute below 1, as 0.1 + 0.2 - 0.3 is nothing but error


def despite_rounding(verdict: Verdict, claim: Expr, given: tuple[Expr, ...], judge: Callable[..., Verdict]) -> Verdict:
    """The verdict, if it stands for every number near each such float. Otherwise it is undecided."""
    floats = _floats(t.And((claim, *given)))
    if not floats or verdict.status == Status.UNDECIDED:
        return verdict
    unknowns = {own: t.Symbol(f"float {place}") for place, own in enumerate(floats)}

    @cache
    def loosened(node: Expr) -> Expr:
        return unknowns[node] if node in unknowns else node.map(loosened)

    # A counterexample for one number near the float says nothing of the number that was meant.
    if verdict.status != Status.REFUTED:
        near = (bound for own, unknown in unknowns.items() for bound in _near(unknown, own))
        if judge(loosened(claim), (*map(loosened, given), *near)).status == verdict.status:
            return verdict
    reason = (
        f"Python has rounded {floats[0]}, and the verdict may rest on that: "
        f'write it as a formula, such as sqrt(2), or as Rational("{floats[0]}") if it is exact'
    )
    return Verdict(Status.UNDECIDED, reason)


def _near(unknown: t.Symbol, rounded: Expr) -> tuple[Expr, Expr]:
    (number,) = rounded.children
    assert isinstance(number, t.Number)
    radius = ERROR * max(number.value, Fraction(1))
    return unknown >= number.value - radius, unknown <= number.value + radius


@lru_cache(maxsize=1 << 16)
def _floats(expr: Expr) -> tuple[Expr, ...]:
    if isinstance(expr, t.Named) and isinstance(expr.definition, Rounded):
        return (expr,)
    return tuple(dict.fromkeys(own for child in expr.children for own in _floats(child)))
