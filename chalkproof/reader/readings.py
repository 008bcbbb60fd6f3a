"""The readings of a step, the most usual first."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, Unsupported
from ..notation.scope import free_symbols, walk
from ..notation.shapes import ShapeError, check
from . import limits
from .assumptions import as_givens, earlier_equations, premise_of, stated_facts
from .chains import Chain
from .choices import Choice, Choices
from .knowledge import Knowledge, Meaning
from .limits import Unreadable
from .setting import Setting
from .sizes import Learnt, Misfit
from .symbols import plain_name
from .syntax import Key, Node
from .translator import Lessons, Translator
from .usage import usage

R = TypeVar("R")
Taken = frozenset[Choice]
Attempt = tuple[R | NotationError, list[Choice]]  # what came of it, and the departures that it could have made


@dataclass(frozen=True)
class Reading:
    claim: t.Relation
    given: tuple[Expr, ...]
    excuse: str  # what it assumes beyond the text, if that is too much for a proof
    doubts: tuple[str, ...]
    hesitations: tuple[str, ...]
    meanings: tuple[Meaning, ...]  # the definitions of its symbols
    topics: frozenset[str]


class DeclaredMisfit(ShapeError):
    """Shapes that the document declared in full, and that do not fit."""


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
    """The starts, and then their departures that need no excuse: up to two, and repairs where shapes do not fit."""
    queue, seen = deque(starts), set(starts)
    for _ in range(limits.ATTEMPTS):
        if not queue:
            return
        outcome, offered = read(taken := queue.popleft())
        yield taken, outcome
        may_repair = isinstance(outcome, ShapeError) and len(taken) < 3
        may_depart = sum(not choice.repair for choice in taken) < 2
        for choice in offered:
            if not choice.excuse and (may_repair if choice.repair else may_depart) and taken | {choice} not in seen:
                seen.add(taken | {choice})
                queue.append(taken | {choice})


class Readings:
    def __init__(self, knowledge: Knowledge, chain: Chain, left: Node, relation: str, right: Node) -> None:
        self.relation = relation
        self.sparing = Setting(knowledge, chain, (left, right))
        self._thorough: Setting | None = None
        self._attempts: dict[Taken, Attempt[Reading]] = {}
        self._seen: set[tuple[Expr, tuple[Expr, ...]]] = set()

    @property
    def error(self) -> NotationError | None:
        """Why the usual reading fails, if it does."""
        outcome = self._attempt(frozenset())[0]
        return outcome if isinstance(outcome, NotationError) else None

    @property
    def are_all_tried(self) -> bool:
        return self.sparing.work.left > 0

    def plausible(self) -> Iterator[Reading]:
        return self._from([frozenset()])

    def excused(self) -> Iterator[Reading]:
        """Those that assume one thing more than the text says."""
        outcome, offered = self._attempt(frozenset())
        misfits = isinstance(outcome, ShapeError)
        return self._from(
            [frozenset([choice]) for choice in offered if choice.excuse and (misfits or not choice.repair)]
        )

    def _from(self, starts: list[Taken]) -> Iterator[Reading]:
        readings = (outcome for _, outcome in explore(self._attempt, starts) if isinstance(outcome, Reading))
        return islice(filter(self._is_new, readings), limits.READINGS)

    def _is_new(self, reading: Reading) -> bool:
        known = len(self._seen)
        self._seen.add((reading.claim, reading.given))
        return len(self._seen) > known

    def _attempt(self, taken: Taken) -> Attempt[Reading]:
        if taken not in self._attempts:
            self._attempts[taken] = attempt(self._translate, taken)
        return self._attempts[taken]

    def _translate(self, choices: Choices, lessons: Lessons) -> Reading:
        setting = self.sparing
        if setting.unexpanded and choices.depart("thorough", excuse=self._staleness()):
            setting = self._thorough = self._thorough or setting.thorough()
        return _read(Translator(setting, choices, lessons), self.relation)

    def _staleness(self) -> str:
        """A value that a symbol was given in some other sentence proves nothing here."""
        for meaning in self.sparing.unexpanded:
            here = self.sparing.chain.place
            is_elsewhere = meaning.chain.place.sentence != here.sentence or meaning.position > here.position
            if meaning.is_value and is_elsewhere and not meaning.chain.formula.pinned:
                return f"{plain_name(str(meaning.head))} still has the value that it was given"
        return ""


def _read(reader: Translator, relation: str) -> Reading:
    try:
        claim = reader.relation(relation, *reader.setting.sides)
    except Misfit as error:
        raise (DeclaredMisfit(str(error)) if _shapes_are_declared(reader) else error) from None
    assert isinstance(claim, t.Relation)
    given = [*stated_facts(reader, claim)]
    if premise := premise_of(reader.setting):
        given += as_givens(reader, claim, premise, always=True)
    for fact in earlier_equations(reader):
        if fact.statement is None:
            reader.doubt("it may rest on an earlier equation that could not be read")
        elif reader.choices.depart("lean", fact, excuse=f"{fact.statement}, as written earlier"):
            given += as_givens(reader, claim, fact)
    reader.ranges.settle()
    given += [*reader.ranges.of_free_indices(claim), *reader.ranges.implied_of(claim)]
    check(t.And((claim, *given)))
    _doubt_relatives(reader, claim)
    excuse = next((choice.excuse for choice in reader.choices.taken if choice.excuse), "")
    return Reading(
        claim,
        tuple(dict.fromkeys(given)),
        excuse,
        tuple(reader.doubts),
        tuple(reader.hesitations),
        (*reader.calls.used, *reader.setting.unexpanded),
        frozenset(reader.setting.topics),
    )


def _shapes_are_declared(reader: Translator) -> bool:
    setting = reader.setting
    guessed = (key.is_capital for key in reader.symbols.guessed.values())
    has_values = any(meaning.is_value for meaning in reader.calls.used) or Key("1", bold=True) in setting.usage.keys
    declarations = [found for found in map(setting.declaration, setting.usage.keys) if found and found.sides]
    if not declarations:
        return False
    return not (any(guessed) or has_values or reader.doubts) and all(
        each.is_near(setting.chain) for each in declarations
    )


def _doubt_relatives(reader: Translator, claim: Expr) -> None:
    """Symbols that were read as unrelated, although the document may relate them."""
    setting, present = reader.setting, {symbol.latex for symbol in free_symbols(claim)}
    keys = [key for key in reader.symbols.made if key.template() in present]
    if Key("i") in keys and "i" not in setting.around.indices:
        reader.doubt("i may be the imaginary unit")
    if operators := [key for key in keys if key.letter == "E" and not key.lowered and not setting.declaration(key)]:
        reader.hesitate(f"{plain_name(operators[0].text)} may be an expectation")
    for meaning in reader.calls.used:
        if any(key.text == meaning.head.text and key != meaning.head.key for key in keys):
            reader.hesitate(f"{plain_name(meaning.head.text)} is written in more than one way")
    is_open = any(isinstance(part, t.Reduce) and reader.sizes.is_unknown(part.upper) for part in walk(claim))
    if is_open and any(
        index.kind == "number" for name in setting.usage.names if name.kind == "name" for index in name.parts
    ):
        reader.doubt("the limits of a sum are not stated")
    for key in keys:
        if any(other != key and other.text == key.text for other in keys):
            reader.hesitate(f"{plain_name(key.text)} is written in more than one way")
        is_mean = key.text.startswith(r"\bar") and any(other.text == key.letter for other in keys)
        if is_mean and not any(meaning.head.key == key for meaning in setting.unexpanded):
            reader.hesitate(f"{plain_name(key.text)} may be a mean; define it to settle the step")
        recurrences = setting.knowledge.recurrences.around(key, setting.chain)
        members = [
            {name for name in usage(side).names if name.kind == "name" and name.key == key} for side in setting.sides
        ]
        if any(each.is_near(setting.chain) for each in recurrences) and members[0] != members[1]:
            reader.doubt(f"it may use the recurrence for {plain_name(key.text)}")
