"""The givens of a step: what the document has said of the symbols in it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from ...elaborate.equations import has_calculus
from ...notation import tree as t
from ...notation.expr import Expr, NotationError, Unsupported
from ...notation.shapes import check, shape
from ...notation.traversal import free_symbols, walk
from ...refuter import hunt
from ...verifier import is_tied
from ..context.knowledge import Fact
from ..context.setting import Setting
from ..limits import Unreadable
from ..syntax.chains import Chain
from ..syntax.nodes import DOTS, Node, plain_name
from ..syntax.usage import usage
from ..text import phrases
from .sizes import is_scalar
from .translator import Translator

EARLIER = 4  # equations that a step is tried with
SIGNS: dict[str, t.Comparison] = {"positive": ">", "nonnegative": ">=", "nonzero": "!="}


def stated_facts(reader: Translator, claim: Expr) -> Iterator[Expr]:
    setting = reader.setting
    letters = {
        letter for key in (*setting.usage.keys, *reader.symbols.made) for letter in Node("name", key.text).letters
    }
    facts = {fact: None for letter in sorted(letters) for fact in setting.knowledge.facts.before(letter, setting.chain)}
    latest: dict[object, Fact] = {}
    for fact in sorted(facts, key=lambda fact: -fact.position):
        is_equation = fact.statement is not None and fact.statement.text == "="
        may_tie = is_equation and len(fact.letters & letters) > 1 and has_calculus(claim)
        if fact.statement and (may_tie or fact.letters <= letters) and _is_in_force(fact, setting.chain):
            newer = latest.setdefault(_subject(fact.statement), fact)
            if fact.is_special:
                reader.doubt(f"it may rest on what kind of number {fact.statement.parts[0].plain} is")
            elif newer is fact or _goes_with(fact, newer):
                yield from as_givens(reader, claim, fact)


def earlier_equations(reader: Translator) -> list[Fact]:
    """Equations that were neither proved nor assumed, and that speak only of this step's symbols."""
    setting = reader.setting
    letters = {key.text for key in setting.usage.keys}.union(*map(setting.depends_on, setting.unexpanded))
    facts = setting.knowledge.unsettled_near(setting.chain)
    return [fact for fact in facts if fact.letters and fact.letters <= letters][:EARLIER]


def premise_of(setting: Setting) -> Fact | None:
    """The equation before the ⇒, if the step is the one just after it."""
    premise = setting.chain.premise
    if premise is None or setting.sides[0] != setting.chain.sides[0].node:
        return None
    left, right = (side.node for side in premise.sides[-2:]) if premise.relations else (None, None)
    statement = Node("relation", premise.relations[-1].text, (left, right)) if left and right else None
    return Fact(premise, premise.place.position, statement, frozenset())


def _is_in_force(fact: Fact, chain: Chain) -> bool:
    """A case such as i = j ends with its paragraph."""
    statement = fact.statement
    is_case = statement and statement.text in ("=", "!=") and all(part.is_letter for part in statement.parts)
    return fact.is_beside(chain) if is_case else fact.is_near(chain)


def _subject(statement: Node) -> object:
    """A later fact with the same subject takes the place of an earlier one."""
    is_range = statement.kind != "quality" or statement.text in (*SIGNS, "binary")
    used = usage(statement)
    keys = frozenset(key for key in used.keys if key.text not in (r"\infty", *used.indices))
    is_equation = statement.text == "=" and not all(part.is_letter for part in statement.parts)
    return statement.parts[0] if is_equation else (keys, "" if is_range else statement.text)


def _goes_with(fact: Fact, newer: Fact) -> bool:
    """Whether two facts are halves of one, as are "x > 0 and x < 1"."""
    return fact.chain.place.sentence == newer.chain.place.sentence and bool(phrases.AND.fullmatch(newer.chain.lead))


def as_givens(reader: Translator, claim: Expr, fact: Fact, always: bool = False) -> Iterator[Expr]:
    """The fact as a given, if it bears on the claim."""
    doubts, hesitations = len(reader.doubts), len(reader.hesitations)
    try:
        if fact.statement is None:
            raise Unreadable("it could not be parsed")
        given = reader.statement(fact.statement) if always else _for_all_indices(reader, claim, fact.statement)
        check(given)
    except (NotationError, Unsupported):
        if always or fact.statement is None or fact.statement.text == "=" or DOTS in fact.statement.walk():
            reader.doubt("it may rest on an earlier equation that could not be read")
        return
    del reader.doubts[doubts:], reader.hesitations[hesitations:]
    present, mentioned = set(free_symbols(claim)), set(free_symbols(given))
    values = {symbol for symbol in mentioned if not symbol.integer}
    subject = next((symbol for symbol in free_symbols(given) if not symbol.sign), None)
    bears = values <= present and (values or mentioned <= present or subject in present) and mentioned
    if (always or bears or is_tied(claim, (given,))) and not _is_identity(given):
        yield from given.statements if isinstance(given, t.And) else [given]


@lru_cache(maxsize=256)
def _is_identity(given: Expr) -> bool:
    """Such as Σp = 1 for a softmax p. It says nothing, and no rounded point could be shown to meet it."""
    is_equation = isinstance(given, t.Relation) and given.op == "="
    return is_equation and bool((found := hunt(given, (), brief=True)).points) and not found.counterexample


def _for_all_indices(reader: Translator, claim: Expr, statement: Node) -> Expr:
    """What is said of x_i is said of every member."""
    reals = {part.variable.name for part in walk(claim) if isinstance(part, t.Integral) and statement.text == "="}
    bound = {letter for letter in reader.setting.usage.bound if plain_name(letter) not in reals}
    letters = sorted((usage(statement).indices | bound) & statement.letters - reader.setting.around.sizes)
    letters = [letter for letter in letters if not any(part == Node("name", letter) for part in statement.parts)]
    members = [part for part in statement.walk() if part.kind == "name" and part.parts]
    is_one_member = statement.text == "=" and statement.parts[0].kind == "name"
    if is_one_member or len({part.key for part in members}) < len(set(members)):  # as in x_i < x_j
        letters = []
    indices = {Node("name", letter): t.Symbol(plain_name(letter) + "'", integer=True) for letter in letters}
    with reader.binding(indices), reader.ranges.running(dict.fromkeys(indices.values())):
        given = _statement(reader, statement)
    for index in indices.values():
        is_bounded = any(isinstance(part, t.Entry) and index in free_symbols(part) for part in walk(given))
        bounds = reader.sizes.range_of(reader.ranges.count(index)) if is_bounded else (None, None)
        given = t.ForAll(given, index, *bounds)
    return given


def _statement(reader: Translator, statement: Node) -> Expr:
    if statement.kind == "range":
        index, lower, upper = map(reader.term, statement.parts)
        return t.Between(index, lower, upper, integer=True)
    if statement.kind == "quality":
        return _quality(reader, statement.text, reader.term(statement.parts[0]))
    lists = [number for number, side in enumerate(statement.parts) if side.kind == "list"]
    if len(lists) != 1:
        return reader.statement(statement)
    before, listed, after = statement.parts[: lists[0]], statement.parts[lists[0]], statement.parts[lists[0] + 1 :]
    return t.And(tuple(reader.statement(replace(statement, parts=(*before, each, *after))) for each in listed.parts))


def _quality(reader: Translator, quality: str, value: Expr) -> Expr:
    if quality in SIGNS:
        return t.Relation(SIGNS[quality], value, t.ZERO)
    if quality == "binary":
        return t.OneOf(value, (t.ZERO, t.ONE))
    if quality in ("unit", "orthonormal_columns"):
        side = shape(value)[1]
        return t.Relation("=", t.Transpose(value) * value, t.ONE if side == t.ONE else t.Identity(side))
    if quality != "integer" and is_scalar(value):
        raise Unreadable("said of a matrix")
    if quality not in ("integer", "full_column_rank"):
        reader.sizes.squared(value)
    return t.TRUE if quality == "square" else t.Property(quality, value)  # type: ignore[arg-type]
