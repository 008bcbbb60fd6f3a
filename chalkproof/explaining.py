"""What a verdict says of how a goal was proved, or of what is left of it."""

from __future__ import annotations

from .core.formulas import ForAll, Literal
from .core.goal import Goal
from .core.work import working
from .notation.expr import Expr
from .search.raising import can_raise, raised

MAX_LEFTOVER = 12  # terms; more than this helps nobody
BUDGET = 100_000


def leftover(goal: Goal) -> Expr | None:
    formula = goal.formula
    while isinstance(formula, ForAll):
        formula = formula.body
    if not isinstance(formula, Literal) or len(formula.poly.terms) > MAX_LEFTOVER or not can_raise(formula.poly):
        return None
    with working(BUDGET):
        return raised(formula.poly)


def method(goal: Goal) -> str:
    words = {
        "combination": "a linear combination of known facts",
        "cases": "a case split",
        "pointwise": "comparing sums term by term",
        "split_ranges": "splitting ranges",
        "theorem": "a general theorem",
        "induction": "induction",
        "mean_value": "the mean value theorem",
        "concavity": "the sign of a second derivative",
        "squares": "comparing squares",
        "contradiction": "contradiction",
        "change_of_variable": "a change of variable",
    }
    used = [words[name] for name in dict.fromkeys(goal.methods) if name in words]
    return "for all sizes, by the normal form" + "".join(f"{' and' if own == used[-1] else ','} {own}" for own in used)
