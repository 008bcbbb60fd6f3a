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
    "linearity of expectation": "The mean of a finite sum of constant multiples is that sum of the means.",
    "monotonicity of expectation": "An integrable variable that almost surely has a sign has a mean of that sign.",
    "existence of expectations": "Bounded variables, and those with all moments, are closed under sums and products. "
    "Integrable ones are closed under sums and bounded multiples, and include a product of two with finite variance.",
    "taking out what is known": "A conditional mean is linear, and a function of what is given counts as a constant.",
    "tower rule": "The mean of a conditional mean is the mean, also given less than that one is.",
    "independence": "The mean of a product of independent integrable variables is the product of their means. "
    "To be given what is independent of a variable leaves its mean as it is.",
    "means under a law": "A variable with a law lies in its support, and the mean of a function of it is the sum or "
    "integral of that function times the density. A normal one has the mean and covariance that its law names.",
    "Isserlis' theorem": "Under a normal law, the mean of a polynomial is the sum over all pairings of its centred "
    "factors of the products of their covariances, and that of exp(L), for an affine L, is exp(E[L] + Var(L)/2).",
    "uniqueness of Laplace transforms": "Two laws with the same finite E[exp(tX)] for all t < 0 are the same.",
    "affine maps of normal variables": "An affine function of independent normal variables is normal.",
    "identical distribution": "One function of any member of an i.i.d. family has one mean.",
    "functions of independent variables": "Functions of different independent variables are independent.",
}


def axiom(name: str, *premises: Expr, then: Expr) -> Axiom:
    assert name not in AXIOMS
    AXIOMS[name] = Axiom(name, premises, then, sys._getframe(1).f_globals["__name__"])
    return AXIOMS[name]


def equal(left: Expr, right: Expr | int) -> Expr:
    return Relation("=", left, lift(right))


def converges(term: Expr) -> Expr:
    return Property("convergent", term)
