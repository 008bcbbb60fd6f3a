"""What a document has said of its symbols, and where each saying holds."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from .chains import Chain
from .syntax import Key, Node
from .usage import Usage

NEARBY = 30  # chains over which a saying reaches into the next section
RECALLED = 12  # sayings about one name that are considered


@dataclass(frozen=True, eq=False)
class Saying:
    chain: Chain
    position: float  # from where it holds: before its own chain, if that is a "where" clause

    def is_near(self, chain: Chain) -> bool:
        own, other = self.chain.place, chain.place
        return self.chain.formula.pinned or own.section == other.section or abs(own.position - other.position) <= NEARBY


@dataclass(frozen=True, eq=False)
class Meaning(Saying):
    """A definition. `head` is a name, or a phrase such as p(y | x) that stands for its body wherever it recurs."""

    head: Node
    parameters: tuple[Node, ...]
    body: Node | None  # None if it could not be read


@dataclass(frozen=True, eq=False)
class Declaration(Saying):
    kind: Literal["scalar", "vector", "row", "matrix"]
    sides: tuple[Node, ...] = ()


@dataclass(frozen=True, eq=False)
class Fact(Saying):
    """A `relation`, or a `quality` of its one part, or a `range` of (index, lower, upper)."""

    statement: Node | None  # None if it could not be read
    letters: frozenset[str]


S = TypeVar("S", bound=Saying)


class Sayings(Generic[S]):
    def __init__(self) -> None:
        self._by_subject: dict[Hashable, list[S]] = defaultdict(list)

    def add(self, subject: Hashable, saying: S) -> None:
        insort(self._by_subject[subject], saying, key=_position)

    def count(self, subject: Hashable) -> int:
        return len(self._by_subject.get(subject, ()))

    def before(self, subject: Hashable, chain: Chain) -> Iterator[S]:
        """The nearest first."""
        sayings = self._by_subject.get(subject, [])
        end = bisect_left(sayings, chain.place.position, key=_position)
        return (saying for saying in reversed(sayings[max(end - RECALLED, 0) : end]) if saying.chain is not chain)

    def nearest(self, subject: Hashable, chain: Chain) -> S | None:
        """The last one before the chain or, if there is none, one that comes straight after it."""
        for saying in self.before(subject, chain):
            return saying
        for saying in self._by_subject.get(subject, [])[:2]:
            if saying.chain is not chain and saying.chain.place.sentence <= chain.place.sentence + 1:
                return saying
        return None


def _position(saying: Saying) -> float:
    return saying.position


@dataclass
class Knowledge:
    meanings: Sayings[Meaning] = field(default_factory=Sayings)  # by Key if for all indices, else by Node
    declarations: Sayings[Declaration] = field(default_factory=Sayings)  # by Key
    facts: Sayings[Fact] = field(default_factory=Sayings)  # by each letter
    unsettled: Sayings[Fact] = field(default_factory=Sayings)  # equations that a later step may lean on
    recurrences: Sayings[Saying] = field(default_factory=Sayings)  # by Key
    random: set[Key] = field(default_factory=set)
    usage: dict[int, Usage] = field(default_factory=lambda: defaultdict(Usage))  # by section
    topics: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))

    def meaning(self, use: Node, chain: Chain) -> Meaning | None:
        subjects: list[Hashable] = [use, use.key] if use.kind == "name" else [use]
        if use.kind == "name" and use.text.endswith("'"):
            base = use.key._replace(text=use.text.rstrip("'"))
            if (function := self.meanings.nearest(base, chain)) and len(function.parameters) == 1:
                return function
        found = [meaning for subject in subjects if (meaning := self.meanings.nearest(subject, chain))]
        return max(found, key=lambda meaning: (meaning.position < chain.place.position, meaning.position), default=None)
