"""What a document has said of its symbols, and where each saying holds."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from ..syntax.chains import Chain, Link, letters_of
from ..syntax.nodes import Key, Node
from ..syntax.usage import Usage, usage_of
from ..text.phrases import DEFINES

Kind = Literal["scalar", "vector", "row", "matrix"]
NEARBY = 25  # chains over which a saying holds, and twice as many within its section
RECALLED = 12  # sayings about one name that are considered


@dataclass(frozen=True, eq=False)
class Saying:
    chain: Chain
    position: float  # from where it holds: before its own chain, if that is a "where" clause

    def distance(self, chain: Chain) -> float:
        """In chains. A declaration that does not render is never far."""
        return 0 if self.chain.formula.pinned else abs(self.position - chain.place.position)

    def is_near(self, chain: Chain) -> bool:
        reach = NEARBY * (2 if self.chain.place.section == chain.place.section else 1)
        return self.chain.formula.pinned or abs(self.chain.place.position - chain.place.position) <= reach

    def is_beside(self, chain: Chain) -> bool:
        """Whether a case such as "if y = 1" still holds."""
        return self.chain.formula.pinned or abs(self.chain.place.paragraph - chain.place.paragraph) <= 1


@dataclass(frozen=True, eq=False)
class Meaning(Saying):
    """A definition. `head` is a name, or a phrase such as p(y | x) that stands for its body wherever it recurs."""

    head: Node
    parameters: tuple[Node, ...]
    body: Node | None  # None if it could not be read
    letters: frozenset[str]  # that the body rests on
    subject: Key | Node  # a Key if it holds for all indices
    is_case: bool  # given under "if" or "when"

    @property
    def is_value(self) -> bool:
        return self.body is not None and not self.body.letters

    def holds_at(self, chain: Chain) -> bool:
        """A formula lasts, but a number from an example does not. A solution does not define what came before it."""
        if self.position > chain.place.position:
            is_announced = self.chain.formula is chain.formula or DEFINES.search(self.chain.sentence)
            return bool(is_announced and not self.chain.premise and not self.is_case)
        return not self.is_value or (self.is_beside(chain) if self.is_case else self.is_near(chain))


@dataclass(frozen=True, eq=False)
class Declaration(Saying):
    kind: Kind
    sides: tuple[Node, ...] = ()


@dataclass(frozen=True, eq=False)
class Fact(Saying):
    """A `relation`, or a `quality` of its one part, or a `range` of (index, lower, upper)."""

    statement: Node | None  # None if it could not be read
    letters: frozenset[str]

    @property
    def is_special(self) -> bool:
        """Whether it calls a number prime, even or the like, which no given can say."""
        return self.statement is not None and self.statement.text == "special_integer"


S = TypeVar("S", bound=Saying)


class Sayings(Generic[S]):
    def __init__(self) -> None:
        self._by_subject: dict[Hashable, list[S]] = defaultdict(list)

    def add(self, subject: Hashable, saying: S) -> None:
        insort(self._by_subject[subject], saying, key=_position)

    def around(self, subject: Hashable, chain: Chain) -> list[S]:
        sayings = self._by_subject.get(subject, [])
        middle = bisect_left(sayings, chain.place.position, key=_position)
        return sayings[max(middle - RECALLED, 0) : middle + RECALLED]

    def before(self, subject: Hashable, chain: Chain) -> Iterator[S]:
        """The nearest first."""
        sayings = self._by_subject.get(subject, [])
        end = bisect_left(sayings, chain.place.position, key=_position)
        return (saying for saying in reversed(sayings[max(end - RECALLED, 0) : end]) if saying.chain is not chain)

    def nearest_first(self, subject: Hashable, chain: Chain) -> Iterator[S]:
        """Those before the chain, and then any that come straight after it."""
        yield from self.before(subject, chain)
        for saying in self.around(subject, chain):
            is_next = saying.chain.place.sentence <= chain.place.sentence + 1 and saying.is_beside(chain)
            if is_next and 0 < saying.position - chain.place.position < RECALLED:
                yield saying

    def nearest(self, subject: Hashable, chain: Chain) -> S | None:
        return next(self.nearest_first(subject, chain), None)


def _position(saying: Saying) -> float:
    return saying.position


@dataclass
class Knowledge:
    meanings: Sayings[Meaning] = field(default_factory=Sayings)
    signatures: Sayings[Meaning] = field(default_factory=Sayings)  # those such as L(θ | y), by the Key of L
    declarations: Sayings[Declaration] = field(default_factory=Sayings)  # by Key
    facts: Sayings[Fact] = field(default_factory=Sayings)  # by each letter
    unsettled: Sayings[Fact] = field(default_factory=Sayings)  # all under None
    recurrences: Sayings[Saying] = field(default_factory=Sayings)  # by Key
    listings: Sayings[Declaration] = field(default_factory=Sayings)  # x_1, …, x_n by Key, with its two ends
    random: set[Key] = field(default_factory=set)
    usage: dict[int, Usage] = field(default_factory=lambda: defaultdict(Usage))  # by section
    topics: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))

    def leave_unsettled(self, link: Link, position: float) -> None:
        """An equation that was neither proved nor assumed may be a condition that later steps lean on."""
        self.unsettled.add(None, Fact(link.chain, position, link.equation, letters_of(*link.sides)))

    def unsettled_near(self, chain: Chain) -> list[Fact]:
        return [fact for fact in self.unsettled.before(None, chain) if fact.is_near(chain)]

    def meaning(self, use: Node, chain: Chain) -> Meaning | None:
        subjects: list[Hashable] = [use, use.key] if use.kind == "name" else [use]
        if use.kind == "name" and use.text.endswith("'"):
            base = use.key._replace(text=use.text.rstrip("'"))
            if (function := self.meanings.nearest(base, chain)) and len(function.parameters) == 1:
                return function
        usable = (
            (each for each in self.meanings.nearest_first(subject, chain) if each.holds_at(chain))
            for subject in subjects
        )
        found = [meaning for meanings in usable if (meaning := next(meanings, None))]
        if not found and use.kind == "name":
            return self._abbreviated(use, chain)
        return max(found, key=lambda meaning: (meaning.position < chain.place.position, meaning.position), default=None)

    def _abbreviated(self, name: Node, chain: Chain) -> Meaning | None:
        """The L of ∂L/∂θ stands for L(θ | y), if that is the only L about."""
        near = [each for each in self.signatures.before(name.key, chain) if each.is_near(chain)]
        if len(near) != 1 or near[0].head.parts[0] != name:
            return None
        used = usage_of(chain.nodes)
        return near[0] if name in used.differentiated and used.variables <= near[0].head.letters else None
