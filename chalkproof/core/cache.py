"""Answers that hold in a context, each kept until a new hypothesis bears on what it depended on.

An answer stays true when hypotheses are added. So nothing here can make one wrong, only weaker than it could be.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

Answer = TypeVar("Answer")
Topics = int  # a bit mask; what its bits mean is up to the oracle
EQUATIONS, EVERYTHING = 1, -1  # every answer that is not final depends on the equations


class lazy(Generic[Answer]):
    """`functools.cached_property` without the lock that makes it slow on Python 3.11."""

    def __init__(self, compute: Callable[[Any], Answer]) -> None:
        self.compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type) -> Answer:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return value


class Cache:
    def __init__(self, earlier: Cache | None = None) -> None:
        # Each answer with its dependencies and the version at which it was found; and what changed since each version.
        self.answers: dict[Hashable, tuple[Any, Topics, int]] = dict(earlier.answers) if earlier else {}
        self.changes: list[Topics] = earlier.changes if earlier else [0]
        self.dependencies: Topics = 0  # of the question that is being answered

        # Questions lead to one another in cycles, which are cut off.
        self.pending: dict[Hashable, Any] = {}  # the open questions, and the weak answers found meanwhile
        self.cutoffs = 0  # how often that happened
        self.nesting = 0  # how many of the oracle's own steps are open, inside which it cuts off too

    def invalidate(self, topics: Topics) -> None:
        self.changes = [*(changed | topics for changed in self.changes), 0]

    def recall(
        self, key: Hashable, find: Callable[..., Answer], *args: Any, unknown: Any = None, final: tuple[Any, ...] = ()
    ) -> Answer:
        """`find(*args)`, found once, unless a cutoff may have made it weaker than it could be.

        A question that comes up again while it is open gets the answer `unknown`. Nothing improves on a `final` one.
        """
        key = find, key  # so that the oracle's answers cannot pass for the core's
        entry = self.answers.get(key)
        if entry is not None and not entry[1] & self.changes[entry[2]]:
            self.dependencies |= entry[1]
            return entry[0]
        if self.pending and key in self.pending:
            self.cutoffs += 1
            return self.pending[key]
        outermost, outer, cutoffs, self.dependencies = not self.pending, self.dependencies, self.cutoffs, EQUATIONS
        if unknown is not None:
            self.pending[key] = unknown
        try:
            answer = find(*args)
            if answer in final:
                self.answers[key] = answer, 0, 0
            elif self.cutoffs == cutoffs or (outermost and not self.nesting):
                self.answers[key] = answer, self.dependencies, len(self.changes) - 1
            elif not outermost:
                self.pending[key] = answer
            return answer
        finally:
            self.dependencies |= outer
            if outermost:
                self.pending.clear()
