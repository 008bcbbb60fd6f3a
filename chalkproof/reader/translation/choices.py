"""The points at which a formula can be read in more than one way, and the order in which the ways are tried."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from ...notation.expr import NotationError, Unsupported
from ...notation.shapes import ShapeError
from .. import limits
from ..limits import Unreadable
from ..syntax.nodes import Key
from .sizes import Learnt, Sizes


class Choice(NamedTuple):
    """A departure from the usual reading.

    One with an `excuse` is too much to assume: it can stop an alarm, but proves nothing. The excuse says what was
    assumed. A `repair` is tried only where shapes do not fit.
    """

    subject: Hashable
    excuse: str = ""
    repair: bool = False


ALL_SCALAR = Choice(("all scalar",), "its symbols are scalars; declare their shapes to settle it")


@dataclass
class Choices:
    taken: frozenset[Choice] = frozenset()
    offered: dict[Choice, None] = field(default_factory=dict)

    def depart(self, *subject: Hashable, excuse: str = "", repair: bool = False) -> bool:
        """Whether this reading departs from the usual one here."""
        choice = Choice(subject, excuse, repair)
        self.offered[choice] = None
        return choice in self.taken


@dataclass
class Lessons:
    """What earlier passes over the same reading have found out."""

    sizes: Sizes = field(default_factory=Sizes)
    dimensions: set[str] = field(default_factory=set)  # letters that are sizes
    kinds: dict[Key, str] = field(default_factory=dict)  # of symbols that turned out not to be scalars
    families: set[Key] = field(default_factory=set)  # that turned out not to be entries


R = TypeVar("R")
Taken = frozenset[Choice]
Attempt = tuple[R | NotationError, list[Choice]]  # what came of it, and the departures that it could have made


def attempt(translate: Callable[[Choices, Lessons], R], taken: Taken) -> Attempt[R]:
    """Translate under one set of departures, over again until nothing more is learnt."""
    choices, lessons = Choices(taken), Lessons()
    for _ in range(limits.PASSES):
        try:
            return translate(choices, lessons), list(choices.offered)
        except Learnt:
            continue
        except NotationError as error:
            return error, list(choices.offered)
        except Unsupported as error:
            return Unreadable(str(error)), []
    return Unreadable("too many sizes have to be worked out"), []


def explore(read: Callable[[Taken], Attempt[R]], starts: list[Taken]) -> Iterator[tuple[Taken, R | NotationError]]:
    """The starts, and then their departures that need no excuse: up to two, and repairs if the usual shapes misfit."""
    queue, seen, results = deque(starts), set(starts), set()
    needs_repair = isinstance(read(frozenset())[0], NotationError)
    for _ in range(limits.ATTEMPTS):
        if not queue:
            return
        outcome, offered = read(taken := queue.popleft())
        yield taken, outcome
        result = str(outcome) if isinstance(outcome, NotationError) else outcome, frozenset(offered)
        if result in results:  # the departure changed nothing, so nothing is built on it
            continue
        results.add(result)
        may_repair = needs_repair and isinstance(outcome, ShapeError) and len(taken) < 3
        may_depart = sum(not choice.repair for choice in taken) < 2
        for choice in offered:
            if not choice.excuse and (may_repair if choice.repair else may_depart) and taken | {choice} not in seen:
                seen.add(taken | {choice})
                queue.append(taken | {choice})
