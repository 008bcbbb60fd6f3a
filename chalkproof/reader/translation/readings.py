"""The readings of a step, the most usual first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ...notation import tree as t
from ...notation.expr import Expr, NotationError
from ...notation.shapes import ShapeError, check
from ...notation.traversal import free_symbols, walk
from .. import limits
from ..context.knowledge import Knowledge, Meaning
from ..context.setting import Setting
from ..syntax.chains import Chain
from ..syntax.nodes import Key, Node, plain_name
from ..syntax.usage import usage
from .assumptions import as_givens, earlier_equations, premise_of, stated_facts
from .choices import Attempt, Choices, Lessons, Taken, attempt, explore
from .sizes import Misfit
from .translator import Translator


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


class Readings:
    def __init__(self, knowledge: Knowledge, chain: Chain, left: Node, relation: str, right: Node) -> None:
        self.relation = relation
        self.sparing = Setting(knowledge, chain, (left, right))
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
            setting = setting.thorough
        return _read(Translator(setting, choices, lessons), self.relation)

    def _staleness(self) -> str:
        """A value that a symbol was given in some other sentence proves nothing here."""
        for meaning in self.sparing.unexpanded:
            here = self.sparing.chain.place
            is_elsewhere = meaning.chain.place.sentence != here.sentence or meaning.position > here.position
            if meaning.is_value and is_elsewhere and not meaning.chain.formula.pinned:
                return f"{meaning.head.plain} still has the value that it was given"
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
    are_near = bool(declarations) and all(each.is_near(setting.chain) for each in declarations)
    return are_near and not (any(guessed) or has_values or reader.doubts)


def _doubt_relatives(reader: Translator, claim: Expr) -> None:
    """Symbols that were read as unrelated, although the document may relate them."""
    setting, present = reader.setting, {symbol.latex for symbol in free_symbols(claim)}
    keys = [key for key in reader.symbols.made if key.template() in present]
    if Key("i") in keys and "i" not in setting.around.indices:
        reader.doubt("i may be the imaginary unit")
    if operators := [key for key in keys if key.letter == "E" and not key.lowered and not setting.declaration(key)]:
        reader.hesitate(f"{plain_name(operators[0].text)} may be an expectation")
    for key in (*(meaning.head.key for meaning in reader.calls.used), *keys):
        if any(other != key and other.text.rstrip("'") == key.text for other in keys):
            reader.hesitate(f"{plain_name(key.text)} is written in more than one way")
    first = setting.sides[0]
    if first.kind == "run" and all(item.is_letter and item.key.is_capital and item.key in keys for item in first.items):
        reader.hesitate(f"{first.plain} may be one name")
    is_open = any(isinstance(part, t.Reduce) and reader.sizes.is_unknown(part.upper) for part in walk(claim))
    indices = (index for name in setting.usage.names if name.kind == "name" for index in name.parts)
    if is_open and any(index.kind == "number" for index in indices):
        reader.doubt("the limits of a sum are not stated")
    for key in keys:
        is_mean = key.text.startswith(r"\bar") and any(other.text == key.letter for other in keys)
        if is_mean and not any(meaning.head.key == key for meaning in setting.unexpanded):
            reader.hesitate(f"{plain_name(key.text)} may be a mean; define it to settle the step")
        if key.text.startswith(r"\hat") and any(each.head.text == key.letter for each in reader.calls.used):
            reader.doubt(f"the formula for {plain_name(key.letter)} may be meant for its estimate")
        recurrences = setting.knowledge.recurrences.around(key, setting.chain)
        members = [
            {name for name in usage(side).names if name.kind == "name" and name.key == key} for side in setting.sides
        ]
        if any(each.is_near(setting.chain) for each in recurrences) and members[0] != members[1]:
            reader.doubt(f"it may use the recurrence for {plain_name(key.text)}")
