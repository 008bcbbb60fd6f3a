"""Inequalities and independence. A random variable in a row has moments of every order, as a declared one does.

Source: Williams, Probability with Martingales, chapters 6 and 7.
"""

from __future__ import annotations

from ..notation import tree as t
from ..notation.functions import Function
from .axioms import axiom, equal

X, Y = (t.Symbol(name, random=True) for name in "XY")
j, k = (t.Symbol(name, integer=True, sign="positive") for name in "jk")
z, f = t.Symbol("z"), Function("f")
E = t.Expectation

CAUCHY_SCHWARZ = axiom("Cauchy–Schwarz inequality for expectations", then=E(X * Y) ** 2 <= E(X**2) * E(Y**2))
JENSEN = axiom("Jensen's inequality", t.Convex(f(z), z), t.Integrable(f(X)), then=f(E(X)) <= E(f(X)))
MIXED_MOMENTS = axiom(
    "moments of independent variables",
    t.Independent((t.Jointly((X,)), t.Jointly((Y,)))),
    then=equal(E(X**j * Y**k), E(X**j) * E(Y**k)),
)
