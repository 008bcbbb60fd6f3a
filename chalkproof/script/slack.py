"""Dropping a constant term or a constant factor, in one statement and along a chain."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..notation import tree as t
from ..notation.constants import Comparison, constant
from ..notation.expr import Expr, NotationError, lift
from ..notation.latex import latex
from .entries import listed
from .vocabulary import variable


@dataclass(frozen=True)
class Slack:
    """A term, or a positive factor, that does not depend on the variables."""

    variables: tuple[t.Symbol, ...]
    is_factor: bool = False

    def between(self, left: Expr, right: Expr) -> Expr:
        return Comparison(left, right, self.variables, self.is_factor).statement

    @property
    def sign(self) -> str:
        return rf"\overset{{{self._listed}}}{{\propto}}"

    def added_to(self, line: Expr) -> Expr:
        """The line as its chain shows it."""
        return line if self.is_factor else line + constant(rf"\text{{ in }} {self._listed}")

    @property
    def _listed(self) -> str:
        return ", ".join(map(latex, self.variables))


def equal_up_to_constant(left: Any, right: Any, over: Any) -> Expr:
    """That the difference is the same for all values of a symbol, or of a list of them."""
    return Slack(varying(over)).between(lift(left), lift(right))


def proportional(left: Any, right: Any, over: Any) -> Expr:
    """That one is a positive multiple of the other, with one factor for all values of a symbol or a list of them."""
    return Slack(varying(over), is_factor=True).between(lift(left), lift(right))


def varying(over: Any) -> tuple[t.Symbol, ...]:
    if not (variables := tuple(dict.fromkeys(map(variable, listed(over))))):
        raise NotationError("name the symbol on which the constant does not depend, as in in_=w or up_to_constant_in=w")
    return variables


def weakest(first: Slack | None, second: Slack | None) -> Slack | None:
    """What two stretches of a chain drop together."""
    if first is None or second is None:
        return first or second
    if first.is_factor != second.is_factor:
        raise NotationError("a chain drops constant terms or constant factors, not both: open another with d.start")
    if not (shared := tuple(symbol for symbol in first.variables if symbol in second.variables)):
        raise NotationError("the constants of this chain are constant in no one symbol: open another with d.start")
    return replace(first, variables=shared)
