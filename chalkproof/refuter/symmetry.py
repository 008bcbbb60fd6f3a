"""Matrices that are symmetric by their very form. Balls alone could never show that two entries are equal.

A yes is certain wherever the matrix is defined. A no says nothing.
"""

from __future__ import annotations

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.shapes import SCALAR, shape


def is_symmetric_in_form(expr: Expr) -> bool:
    if shape(expr) == SCALAR:
        return True
    match expr:
        case t.Diag() | t.Identity() | t.Filled():
            return shape(expr)[0] == shape(expr)[1]
        case t.Named(value=part) | t.Neg(part) | t.Inverse(part) | t.Transpose(part) | t.Div(part) | t.Pow(part):
            return is_symmetric_in_form(part)
        case t.Reduce(part) | t.At(part) | t.Elementwise(matrix=part):
            return is_symmetric_in_form(part)
        case t.Add(parts) | t.Hadamard(parts) | t.Apply(_, parts):
            return all(map(is_symmetric_in_form, parts))
        case t.Derivative(t.Derivative(body, inner), outer):
            return inner == outer and shape(body) == SCALAR
        case t.Mul():
            factors = _factors(expr)
            pairs = zip(factors, reversed(factors), strict=True)
            return all(a == b.T or b == a.T or (a == b and is_symmetric_in_form(a)) for a, b in pairs)
    return False


def _factors(expr: Expr) -> list[Expr]:
    """The matrices of a product, without its scalars."""
    if shape(expr) == SCALAR:
        return []
    return [part for factor in expr.factors for part in _factors(factor)] if isinstance(expr, t.Mul) else [expr]
