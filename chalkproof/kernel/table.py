"""The rows of the function table, applied to polynomials."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..core import rewrite
from ..core.context import Context
from ..core.formulas import Formula
from ..core.terms import Poly
from ..notation.expr import Expr
from ..notation.tree import Symbol


def statement(facts: Context, row: Callable[..., Expr], *args: Poly) -> Formula:
    scope, symbols = _scope(facts, args)
    return rewrite.restate(facts, scope.statement(row(*symbols)))


def _scope(facts: Context, args: tuple[Poly, ...]) -> tuple[Any, list[Symbol]]:
    from ..elaborate.terms import Translator  # which itself builds its terms with these rows

    symbols = [Symbol(f"argument {position}") for position in range(len(args))]
    return Translator(facts, dict(zip(symbols, args, strict=True))), symbols
