"""The state of one verification: its budget, its names and its ways to stop. Work is counted, so verdicts repeat."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any


class OutOfBudget(Exception):
    pass


class Unsupported(Exception):
    """A meaningful expression that Chalkproof has no method for, or one past a limit."""


class Refused(Exception):
    """A step was asked for whose conditions do not hold."""


def need(condition: object) -> None:
    if not condition:
        raise Refused


@dataclass
class Work:
    left: int
    serial: int = 0
    table: dict[Any, Any] = field(default_factory=dict)  # names, and results that no fact bears on
    atoms: dict[Any, Any] = field(default_factory=dict)  # each is made once
    consulted: set[int] = field(default_factory=set)  # positions of the givens that were looked at
    axioms: frozenset[str] = frozenset()  # on which a sign or a normal form has rested, in any context


_current: ContextVar[Work] = ContextVar("work")
current = _current.get


@contextmanager
def working(budget: int) -> Iterator[Work]:
    token = _current.set(Work(budget))
    try:
        yield current()
    finally:
        _current.reset(token)


def spend(amount: int) -> None:
    """One unit is about one product of two monomials."""
    work = current()
    if work.left < amount:
        raise OutOfBudget
    work.left -= amount


@contextmanager
def allowance(amount: int) -> Iterator[None]:
    """Abandon the block once it has spent this much, and keep the rest of the budget for what follows."""
    work = current()
    reserve = max(work.left - amount, 0)
    work.left -= reserve
    try:
        yield
    except OutOfBudget:
        if not reserve:
            raise
    finally:
        work.left += reserve
