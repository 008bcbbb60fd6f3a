"""Answers that hold under some facts, each kept until a new fact bears on what it looked at.

An answer stays true when facts are added, so one that is kept too long is only weaker than it could be.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Answer = TypeVar("Answer")
Topics = int  # a bit mask. `matching.topic` numbers the kinds of term
REWRITES, EVERYTHING = 1, -1


class Memory:
    def __init__(self, earlier: Memory | None = None) -> None:
        self.answers: dict[Hashable, tuple[Any, Topics, int]] = dict(earlier.answers) if earlier else {}
        self.news: list[Topics] = list(earlier.news) if earlier else [0]  # what has arrived since each moment
        self.looked_at: Topics = 0  # by the question that is being answered
        self.pending: dict[Hashable, Any] = {}  # answers found while an earlier question is open, and so maybe weak
        self.stalls = 0  # how often a question was cut short, so as not to go round in a circle
        self.busy = 0  # the instances and rewrites that are being built

    def hear(self, topics: Topics) -> None:
        self.news = [*(news | topics for news in self.news), 0]

    def recall(self, key: Hashable, find: Callable[..., Answer], *arguments: Any) -> Answer:
        """Find something once, unless an open question may have made the answer weaker than it could be."""
        entry = self.answers.get(key)
        if entry is not None and not entry[1] & self.news[entry[2]]:
            self.looked_at |= entry[1]
            return entry[0]
        if key in self.pending:
            self.stalls += 1
            return self.pending[key]
        outer, stalls, self.looked_at = self.looked_at, self.stalls, REWRITES
        try:
            answer = find(*arguments)
            if self.stalls == stalls or not (self.pending or self.busy):
                self.answers[key] = answer, self.looked_at, len(self.news) - 1
            elif self.pending:
                self.pending[key] = answer
            return answer
        finally:
            self.looked_at |= outer

    def ask(
        self, key: Hashable, unknown: Answer, final: tuple[Answer, ...], find: Callable[..., Answer], *arguments: Any
    ) -> Answer:
        """As `recall`, for a question that may come up again while it is open. It then gets the answer `unknown`.

        No fact can improve on an answer that is `final`.
        """
        entry = self.answers.get(key)
        if entry is not None and not entry[1] & self.news[entry[2]]:
            self.looked_at |= entry[1]
            return entry[0]
        if key in self.pending:
            self.stalls += 1
            return self.pending[key]
        outermost, outer, stalls, self.looked_at = not self.pending, self.looked_at, self.stalls, REWRITES
        self.pending[key] = unknown
        try:
            answer = self.pending[key] = find(*arguments)
            if answer in final:
                self.answers[key] = answer, 0, 0
            elif self.stalls == stalls or (outermost and not self.busy):
                self.answers[key] = answer, self.looked_at, len(self.news) - 1
            return answer
        finally:
            self.looked_at |= outer
            if outermost:
                self.pending = {}
