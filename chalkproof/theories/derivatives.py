"""Consequences of the mean value theorem. A statement about a derivative includes that it exists.

Source: Rudin, Principles of Mathematical Analysis, chapter 5.
"""

from __future__ import annotations

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import Function
from .axioms import axiom, equal

a, b, x, z = (t.Symbol(name) for name in "abxz")
f, g = Function("f"), Function("g")
slope = t.Derivative(f(z), z)


def _throughout(statement: Expr, is_open: bool = False) -> Expr:
    return t.ForAll(t.Implies(t.Between(z, a, b, (is_open, is_open)), statement), z)


CONSTANT = axiom("constant function theorem", a <= b, _throughout(equal(slope, 0)), then=equal(f(b), f(a)))
INCREASING = axiom("increasing function theorem", a <= b, _throughout(slope >= 0), then=f(b) >= f(a))
STRICTLY_INCREASING = axiom(
    "strictly increasing function theorem",
    a < b,
    _throughout(equal(slope, g(z))),
    _throughout(g(z) > 0, is_open=True),
    then=f(b) > f(a),
)
CONCAVE = axiom(
    "minimum principle for concave functions",
    t.Between(x, a, b),
    _throughout(t.Derivative(slope, z) <= 0),
    then=(f(x) >= f(a)) | (f(x) >= f(b)),
)
