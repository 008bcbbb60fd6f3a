"""Answers that hold under some facts, each kept until a new fact bears on what it looked at.

An answer stays true when facts are added, so one that is kept too long is only weaker than it could be.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Answer = TypeVar("Answer")
Topics = int  # a mask, with its bits from `matching.topics_of`
REWRITES, EVERYTHING = 1, -1  # every answer that is not final depends on the rewrites


class Memory:
    def __init__(self, earlier: Memory | None = None) -> None:
        # Each answer with what it looked at and the moment when it was found; and the news since each moment.
        self.answers: dict[Hashable, tuple[Any, Topics, int]] = dict(earlier.answers) if earlier else {}
        self.news: list[Topics] = earlier.news if earlier else [0]
        self.looked_at: Topics = 0  # by the question that is being answered

        # Questions lead to one another in circles. These cut them short, and `stalls` counts how often.
        self.pending: dict[Hashable, Any] = {}  # the open questions, and the weak answers found meanwhile
        self.instances = 0  # of facts, that are being built
        self.rewrites: set[Hashable] = set()  # the equations that are being applied
        self.stalls = 0

    def hear(self, topics: Topics) -> None:
        self.news = [*(news | topics for news in self.news), 0]

    def recall(
        self, key: Hashable, find: Callable[..., Answer], *args: Any, unknown: Any = None, final: tuple[Any, ...] = ()
    ) -> Answer:
        """`find(*args)`, found once, unless an open question may have made it weaker than it could be.

        A question that comes up again while it is open gets the answer `unknown`. No fact improves on a `final` one.
        """
        entry = self.answers.get(key)
        if entry is not None and not entry[1] & self.news[entry[2]]:
            self.looked_at |= entry[1]
            return entry[0]
        if self.pending and key in self.pending:
            self.stalls += 1
            return self.pending[key]
        outermost, outer, stalls, self.looked_at = not self.pending, self.looked_at, self.stalls, REWRITES
        if unknown is not None:
            self.pending[key] = unknown
        try:
            answer = find(*args)
            if answer in final:
                self.answers[key] = answer, 0, 0
            elif self.stalls == stalls or (outermost and not self.instances and not self.rewrites):
                self.answers[key] = answer, self.looked_at, len(self.news) - 1
            elif not outermost:
                self.pending[key] = answer
            return answer
        finally:
            self.looked_at |= outer
            if outermost:
                self.pending.clear()
