"""SymPy's symbols and assumptions, as notation's declarations and back, and the two matrix classes SymPy lacks."""

from __future__ import annotations

from functools import cache
from typing import Any

import sympy
from sympy.core.facts import InconsistentAssumptions
from sympy.core.symbol import Str
from sympy.matrices.expressions.matexpr import MatrixElement

from .tree import Sign, Symbol

SIGNS: tuple[Sign, ...] = ("positive", "negative", "nonnegative", "nonpositive", "nonzero")  # strongest first


class Name(str):
    """The name of a SymPy symbol that stands for `origin`, which declares more than SymPy can hold."""

    origin: Symbol

    def __new__(cls, origin: Symbol) -> Name:
        name = super().__new__(cls, origin.name)
        name.origin = origin
        return name

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.origin,)

    # SymPy caches by equality, and would otherwise hand back a namesake.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Name) and self.origin == other.origin

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def assumptions(integer: bool, sign: Sign | None) -> dict[str, bool]:
    return {"integer" if integer else "real": True, **({sign: True} if sign else {})}


@cache
def declaration(facts: frozenset[tuple[str, bool]]) -> tuple[bool, Sign | None] | None:
    """The integrality and sign that say exactly these facts of a real number, or None if none do."""
    stated = dict(facts)
    if not stated.get("real", not (stated.get("complex") or stated.get("extended_real"))):
        return None
    try:
        known = sympy.Symbol("x", **{**stated, "real": True}).assumptions0
    except InconsistentAssumptions:
        return None
    integer, sign = known.get("integer", False), next((sign for sign in SIGNS if known.get(sign)), None)
    return (integer, sign) if sympy.Symbol("x", **assumptions(integer, sign)).assumptions0 == known else None


def family(origin: Symbol) -> sympy.IndexedBase:
    """A family of matrices takes two more indices, for the row and the column."""
    is_plain = origin == Symbol(origin.name, origin.integer, origin.sign, slots=origin.slots)
    return sympy.IndexedBase(
        sympy.Symbol(origin.name if is_plain else Name(origin), **assumptions(origin.integer, origin.sign))
    )


class Member(sympy.MatrixSymbol):
    """One of a family of matrices, which SymPy lacks."""

    def __new__(cls, name: Any, *shape_and_indices: Any) -> Member:
        return sympy.Basic.__new__(cls, Str(name) if isinstance(name, str) else name, *shape_and_indices)

    @property
    def indices(self) -> tuple[Any, ...]:
        return self.args[3:]

    @property
    def free_symbols(self) -> set[Any]:
        return {self}.union(*(index.free_symbols for index in self.indices))

    def _entry(self, row: Any, column: Any, **options: Any) -> Any:
        origin = self.name.origin
        return family(origin)[(*self.indices, row + origin.first[0], column + origin.first[1])]

    def _sympystr(self, printer: Any) -> str:
        return f"{self.name}[{', '.join(map(printer._print, self.indices))}]"

    def _latex(self, printer: Any) -> str:
        return f"{{{printer._print(sympy.Symbol(str(self.name)))}^{{({','.join(map(printer._print, self.indices))})}}}}"


class Shaped(sympy.MatrixExpr):
    """A sum, derivative or case split whose value is a matrix. SymPy would not add or multiply it as one."""

    @property
    def shape(self) -> tuple[Any, ...]:
        return self.args[1:]

    def doit(self, **hints: Any) -> Any:
        inner = self.args[0].doit(**hints) if hints.get("deep", True) else self.args[0]
        return inner if inner.is_Matrix else Shaped(inner, *self.shape)

    def _entry(self, row: Any, column: Any, **options: Any) -> Any:
        return MatrixElement(self, row, column)

    def _eval_derivative(self, variable: Any) -> Any:
        return Shaped(sympy.Derivative(self.args[0], variable), *self.shape)

    def _sympystr(self, printer: Any) -> str:
        return f"({printer._print(self.args[0])})"

    def _latex(self, printer: Any) -> str:
        return rf"\left({printer._print(self.args[0])}\right)"
