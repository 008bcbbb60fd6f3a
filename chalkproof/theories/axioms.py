"""What a row of the table is."""

from __future__ import annotations

import sys
from dataclasses import dataclass

from ..notation.expr import Expr, lift
from ..notation.tree import Property, Relation


@dataclass(frozen=True, eq=False)
class Axiom:
    """Wherever the premises are true, and so defined, the conclusion is.

    It holds of all values that its symbols declare. An unknown function in it is any function of reals, smooth or not.
    """

    name: str
    premises: tuple[Expr, ...]
    conclusion: Expr
    topic: str = ""  # the module that states it, whose docstring names the source


AXIOMS: dict[str, Axiom] = {}
# What trusted code works out, as no one statement can say it. A proof names these as it does the rows.
METHODS = {
    "interval arithmetic": "A term without variables lies in the interval that Arb's ball arithmetic gives for it.",
    "rules of differentiation": "Where a formula is smooth, the sum, product and chain rules give its derivative.",
}


def axiom(name: str, *premises: Expr, then: Expr) -> Axiom:
    assert name not in AXIOMS
    AXIOMS[name] = Axiom(name, premises, then, sys._getframe(1).f_globals["__name__"])
    return AXIOMS[name]


def equal(left: Expr, right: Expr | int) -> Expr:
    return Relation("=", left, lift(right))


def converges(term: Expr) -> Expr:
    return Property("convergent", term)
