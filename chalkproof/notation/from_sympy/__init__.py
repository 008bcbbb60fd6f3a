"""Plain SymPy as notation. This is trusted: what has no exact counterpart is refused, never approximated.

Nothing here lets SymPy evaluate, rebuild or deduce anything about the user's terms: it is slow, and it cancels.
"""

from __future__ import annotations

from math import isfinite
from numbers import Rational
from typing import Any

import sympy

from ..expr import Expr, NotationError, Unsupported, lift
from ..traversal import free_symbols
from . import arithmetic, calculus, matrices, names, statements  # noqa: F401  (they register their rules)
from .reader import Reader


def from_sympy(value: Any) -> Expr:
    """Raises `Unsupported` for SymPy that has no counterpart, and `NotationError` for what is not SymPy."""
    if isinstance(value, Expr | Rational) or (isinstance(value, float) and isfinite(value)):
        return lift(value)
    if not isinstance(value, sympy.Basic | sympy.MatrixBase):
        raise NotationError(_advice(value))
    read = Reader()
    try:
        result = read(value)
        for symbol in free_symbols(result) if read.refusals else ():
            if symbol in read.refusals:
                raise Unsupported(read.refusals[symbol])
    except RecursionError:
        raise Unsupported("the expression is nested too deeply") from None
    return result


def _advice(value: Any) -> str:
    if isinstance(value, str):
        return f"the text {value[:40]!r} is not a formula: write it in Python, with symbols and without the quotes"
    if isinstance(value, float):
        return f"{value} is not a real number: write oo for an infinite bound"
    if type(value).__module__.startswith("numpy"):
        return (
            "a numpy value is not a formula: write exp and log, not np.exp and np.log, and Matrix([...]) for an array"
        )
    if isinstance(value, list | tuple):
        return f"a {type(value).__name__} is not a formula: write Matrix([...]) for a matrix, and & between statements"
    if callable(value):
        return f"{getattr(value, '__name__', 'this')} is a function, not a formula: apply it, as in f(x)"
    return f"{'None' if value is None else 'a ' + type(value).__name__} is not a formula: write a SymPy expression"
