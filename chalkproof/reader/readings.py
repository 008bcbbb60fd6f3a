"""The readings of a step, the most usual first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from heapq import heappop, heappush
from itertools import count
from typing import TypeVar

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, Unsupported
from ..notation.scope import free_symbols
from ..notation.shapes import ShapeError, check
from . import limits
from .assumptions import as_givens, earlier_equations, stated_facts
from .chains import Chain
from .choices import Choice, Choices
from .knowledge import Knowledge, Meaning
from .limits import Unreadable
from .setting import Setting
from .sizes import Learnt, Misfit
from .symbols import plain_name
from .syntax import Node
from .translator import Lessons, Translator

PASSES = 80
R = TypeVar("R")


@dataclass(frozen=True)
class Reading:
    claim: t.Relation
    given: tuple[Expr, ...]
    excuse: str  # what it assumes beyond the text, if that is too much for a proof
    doubts: tuple[str, ...]
    meanings: tuple[Meaning, ...]  # the definitions written out in it
    topics: frozenset[str]


class DeclaredMisfit(ShapeError):
    """Shapes that the document declared in full, and that do not fit."""


def explore(read: Callable[[Choices], R]) -> Iterator[tuple[frozenset[Choice], R | NotationError]]:
    """What `read` gives under each set of departures: those with no excuse first, and then the smallest."""
    serial = count()
    queue: list[tuple[bool, int, int, frozenset[Choice]]] = [(False, 0, 0, frozenset())]
    seen = {frozenset[Choice]()}
    for _ in range(limits.ATTEMPTS):
        if not queue:
            return
        choices = Choices(heappop(queue)[-1])
        outcome: R | NotationError
        try:
            outcome = read(choices)
        except NotationError as error:
            outcome = error
        except Unsupported as error:
            outcome = Unreadable(str(error))
        yield choices.taken, outcome
        misfits = isinstance(outcome, ShapeError)
        depth = sum(not choice.repair for choice in choices.taken)
        for choice in choices.offered:
            taken = choices.taken | {choice}
            if taken not in seen and (misfits and len(taken) <= 3 if choice.repair else depth < 2):
                seen.add(taken)
                is_last_resort = any(each.excuse and each.subject != ("all scalar",) for each in taken)
                heappush(queue, (len(taken) + is_last_resort > 1, len(taken), next(serial), taken))


def until_settled(translate: Callable[[Lessons], R]) -> R:
    lessons = Lessons()
    for _ in range(PASSES):
        try:
            return translate(lessons)
        except Learnt:
            continue
    raise Unreadable("too many sizes have to be worked out")


def read_step(
    knowledge: Knowledge, chain: Chain, left: Node, relation: str, right: Node
) -> Iterator[Reading | NotationError]:
    @cache
    def setting(thorough: bool) -> Setting:
        return Setting(knowledge, chain, (left, right), thorough)

    def read(choices: Choices) -> Reading:
        thorough = False
        if spare := setting(False).unexpanded:
            is_value = [meaning for meaning in spare if meaning.body and not meaning.body.letters]
            far = [meaning for meaning in is_value if meaning.chain.place.sentence != chain.place.sentence]
            far += [meaning for meaning in spare if not meaning.is_near(chain)]
            thorough = choices.depart(
                "thorough", excuse=f"{plain_name(str(far[0].head))} is as defined earlier" if far else ""
            )
        return until_settled(lambda lessons: _read(Translator(setting(thorough), choices, lessons), relation))

    seen = set()
    for _, outcome in explore(read):
        if isinstance(outcome, Reading):
            if (outcome.claim, outcome.given) in seen:
                continue
            seen.add((outcome.claim, outcome.given))
        yield outcome


def _read(reader: Translator, relation: str) -> Reading:
    setting = reader.setting
    try:
        claim = reader.relation(relation, *setting.sides)
    except Misfit as error:
        is_declared = not any(
            key
            for symbol, key in reader.symbols.guessed.items()
            if symbol.shape != (t.ONE, t.ONE) or key.is_capital or key.bold
        )
        raise DeclaredMisfit(str(error)) if is_declared and not reader.doubts else error from None
    assert isinstance(claim, t.Relation)
    given = [*stated_facts(reader, claim)]
    earlier = earlier_equations(reader)
    if any(fact.statement is None for fact in earlier):
        reader.doubt("it may rest on an earlier equation that could not be read")
    for fact in earlier[:4]:
        if reader.choices.depart("lean", fact, excuse=f"{plain_name(str(fact.statement))}, as written earlier"):
            given += as_givens(reader, claim, [fact])
    reader.ranges.settle()
    check(claim)
    given += [*reader.ranges.of_free_indices(claim), *reader.ranges.implied]
    _doubt_relatives(reader, claim)
    excuses = sorted(choice.excuse for choice in reader.choices.taken if choice.excuse)
    return Reading(
        claim,
        tuple(dict.fromkeys(given)),
        " and ".join(excuses),
        tuple(reader.doubts),
        tuple(reader.calls.used),
        frozenset(setting.topics),
    )


def _doubt_relatives(reader: Translator, claim: Expr) -> None:
    """Symbols that were read as unrelated, although the document may relate them."""
    present = {symbol.name for symbol in free_symbols(claim)}
    keys = [key for key in reader.symbols.made if plain_name(key.text) in present]
    for key in keys:
        if any(other != key and other.text == key.text for other in keys):
            reader.doubt(f"{plain_name(key.text)} is written in more than one way")
        recurrence = next(reader.setting.knowledge.recurrences.before(key, reader.setting.chain), None)
        own = reader.setting.chain.sides[0].node
        is_own = (
            own
            and own.kind == "name"
            and own.key == key
            and len({name for name in reader.setting.around.names if name.kind == "name" and name.key == key}) > 1
        )
        if key.raised + key.lowered and (is_own or recurrence and recurrence.is_near(reader.setting.chain)):
            reader.doubt(f"it may use the recurrence for {plain_name(key.text)}")
