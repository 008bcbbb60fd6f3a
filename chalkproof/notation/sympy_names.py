"""SymPy's symbols and assumptions, as notation's declarations and back."""

from __future__ import annotations

from functools import cache
from typing import Any

import sympy
from sympy.core.facts import InconsistentAssumptions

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
