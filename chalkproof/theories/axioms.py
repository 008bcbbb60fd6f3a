"""What a row of the table is."""

from __future__ import annotations

from dataclasses import dataclass

from ..notation.expr import Expr


@dataclass(frozen=True, eq=False)
class Axiom:
    """Wherever the premises are true, and so defined, the conclusion is.

    It holds of all values that its symbols declare. An unknown function in it is any function of reals, smooth or not.
    """

    name: str
    premises: tuple[Expr, ...]
    conclusion: Expr


AXIOMS: dict[str, Axiom] = {}


def axiom(name: str, *premises: Expr, then: Expr) -> Axiom:
    assert name not in AXIOMS
    AXIOMS[name] = Axiom(name, premises, then)
    return AXIOMS[name]
