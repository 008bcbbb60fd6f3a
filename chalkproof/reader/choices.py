"""The points at which a formula can be read in more than one way."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple


class Choice(NamedTuple):
    """A departure from the usual reading.

    One with an `excuse` is too much to assume: it can stop an alarm, but proves nothing. The excuse says what was
    assumed. A `repair` is tried only where shapes do not fit.
    """

    subject: Hashable
    excuse: str = ""
    repair: bool = False


@dataclass
class Choices:
    taken: frozenset[Choice] = frozenset()
    offered: dict[Choice, None] = field(default_factory=dict)

    def depart(self, *subject: Hashable, excuse: str = "", repair: bool = False) -> bool:
        """Whether this reading departs from the usual one here."""
        choice = Choice(subject, excuse, repair)
        self.offered[choice] = None
        return choice in self.taken
