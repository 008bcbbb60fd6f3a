"""Python's operators on formulas. They only record: nothing is reordered, cancelled or checked here.

`Expr` declares them, and they are supplied here because they build and print the nodes that derive from it.
"""

from __future__ import annotations

from fractions import Fraction
from math import isfinite
from numbers import Rational
from typing import Any

from . import tree as t
from .definitions import from_float
from .expr import Expr, NotationError, lift
from .functions import ABS
from .latex import latex
from .shapes import subscript
from .text import text


def install() -> None:
    lift.register(object, _from_python)
    operators = {
        "__add__": lambda a, b: t.Add((*(a.terms if isinstance(a, t.Add) else (a,)), lift(b))),
        "__mul__": lambda a, b: t.Mul((*(a.factors if isinstance(a, t.Mul) else (a,)), lift(b))),
        "__truediv__": lambda a, b: t.Div(a, lift(b)),
        "__pow__": lambda a, b: t.Pow(a, lift(b)),
        "__neg__": lambda a: t.Neg(a),
        "__abs__": lambda a: ABS(a),
        "__lt__": lambda a, b: t.Relation("<", a, lift(b)),
        "__le__": lambda a, b: t.Relation("<=", a, lift(b)),
        "__gt__": lambda a, b: t.Relation(">", a, lift(b)),
        "__ge__": lambda a, b: t.Relation(">=", a, lift(b)),
        "__and__": lambda a, b: t.And((a, lift(b))),
        "__or__": lambda a, b: t.Or((a, lift(b))),
        "__invert__": lambda a: t.Not(a),
        "__getitem__": lambda a, key: subscript(a, tuple(map(lift, key if isinstance(key, tuple) else (key,)))),
        "T": property(t.Transpose),
        "I": property(t.Inverse),
        "__str__": lambda a: text(a),
        "_repr_latex_": lambda a: rf"$\displaystyle {latex(a)}$",
        "_sympy_": _to_sympy,
    }
    for name, operator in operators.items():
        setattr(Expr, name, operator)


def _from_python(value: Any) -> Expr:
    if isinstance(value, bool):
        raise NotationError("== and != give Python's True or False: write Eq(a, b) or Ne(a, b)")
    if isinstance(value, Rational):
        return t.Number(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, float) and isfinite(value):
        return from_float(value)
    from .from_sympy import from_sympy  # importing SymPy takes longer than checking a short document

    return from_sympy(value)


def _to_sympy(expr: Expr) -> Any:
    from .to_sympy import to_sympy

    return to_sympy(expr)
