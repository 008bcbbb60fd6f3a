"""Decides whether a counterexample shows a mistake. Most equations in real notes are not meant as identities.

Each function gives the reason for doubt, or "" if it sees none.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from fractions import Fraction
from typing import TypeGuard

from ...notation import tree as t
from ...notation.expr import Expr
from ...notation.functions import FUNCTIONS
from ...notation.text import text
from ...notation.traversal import free_symbols, walk
from ...verdict import Status
from ..context.knowledge import Knowledge, Meaning
from ..syntax.chains import Link, letters_of
from ..syntax.nodes import Node
from ..text import phrases
from ..translation.readings import Reading
from .excuses import excuses
from .questions import length, survives, verdict_on
from .slips import is_sign_slip, is_slip

REVERSED: dict[str, t.Comparison] = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<=", "!=": "="}
CLOSE = 30  # chains, within which the latest of several definitions is surely the one meant
FAR = 120  # chains, beyond which any definition may have been forgotten
NEW_DEFINITION = "it may be a new definition"


def first_doubt(
    knowledge: Knowledge, link: Link, failed: list[Reading], excused: Iterator[Reading], unit: Fraction
) -> str:
    """About a step that is false in each of the `failed` readings. The cheap doubts come first."""
    first = failed[0]
    fullest = max(failed, key=lambda reading: length(reading.claim))  # a slip may show only under the definitions
    doubt = (
        doubt_in_words(link, fullest)
        or next((doubt for reading in failed for doubt in reading.doubts), "")
        or _doubt_in_form(knowledge, link, first)
        or next(filter(None, map(_excused_by, excused)), "")
        or _taken_for_granted(first, unit)
    )
    if doubt or not (doubt := _doubt_without_slip(knowledge, link, first)):
        return doubt
    if fullest is first or not fullest.meanings or not link.is_calculation or _doubt_in_form(knowledge, link, fullest):
        return doubt
    turns_sign = is_sign_slip(fullest.claim, fullest.given) and not _doubt_without_slip(knowledge, link, fullest)
    return "" if turns_sign else doubt


def doubt_in_words(link: Link, reading: Reading | None = None) -> str:
    """An approximation leaves terms out but does not turn a sign, so it is no excuse for a reading that does."""
    chain = link.chain
    after = "" if chain.formula.ends_sentence else phrases.SENTENCE_END.split(chain.trail)[0]
    words = " ".join((chain.sentence, after, *(side.remark for side in link.sides)))
    found = phrases.LEANS.search(words)
    if not found and (found := phrases.APPROXIMATES.search(words)) and reading and link.is_calculation:
        found = None if is_sign_slip(reading.claim, reading.given) else found
    if found:
        return f"the words around it (“{found[0]}”) say that it is not exact"
    if any(phrases.CONSTANT.search(side.remark) for side in link.sides[1:]):
        return "the remark beside it says that a constant is left out"
    if any(side.node and side.node.text == "[]" and side.node.parts[0].kind != "list" for side in link.sides):
        return "the square brackets may round"
    if link.relation == "=?":
        return "the note on its equals sign may justify it"
    if {"<", ">"} <= {relation.text for relation in chain.relations}:
        return "< and > may be brackets"
    if any(side.may_go_on for side in link.sides):
        return "a side may go on past where it was read"
    found = phrases.SOLVES.search(chain.sentence[-120:] + after[:60])
    if found and not (link.is_calculation or link.is_inference):
        return f"the words around it (“{found[0]}”) make it a condition, not an identity"
    return ""


def _doubt_in_form(knowledge: Knowledge, link: Link, reading: Reading) -> str:
    claim = reading.claim
    if doubt := next(filter(None, (_doubt_in_definition(knowledge, link, each) for each in reading.meanings)), ""):
        return doubt
    left, right = _unknowns(claim.left), _unknowns(claim.right)
    has_zero = any(side == t.ZERO or isinstance(side, t.Filled) for side in claim.children)
    if has_zero and (left or right or reading.meanings):
        return "it sets something to zero, which is not an identity"
    is_one_term = not any(isinstance(part, t.Add | t.Binder | t.Derivative) for part in walk(claim.left))
    if is_one_term and left and not right and not (link.is_calculation or link.is_inference):
        return "it gives something a value, which is not an identity"
    for call in () if link.is_calculation or link.is_inference else filter(_is_unknown_call, claim.children):
        if t.Symbol(call.function.name) in {*left} & {*right}:
            return f"it may state a property of {call.function.name}"
    members = [{part for part in walk(side) if isinstance(part, t.Indexed | t.Entry)} for side in claim.children]
    has_sums = any(isinstance(part, t.Reduce | t.Derivative) for part in walk(claim))
    if all(members) and not members[0] & members[1] and not has_sums:
        return "it relates different members of a family, which is not an identity"
    if link.is_restatement:
        may_be_new = phrases.DEFINES.search(link.chain.sentence[-120:]) or _is_variant(link, reading)
        return NEW_DEFINITION if not left or set(left) != set(right) or (may_be_new and not _rewrites(link)) else ""
    return ""


def _doubt_in_definition(knowledge: Knowledge, link: Link, meaning: Meaning) -> str:
    name, chain = meaning.head.plain, meaning.chain
    if _may_be_stale(knowledge, link, meaning):
        return f"{name} may no longer be as it was defined"
    if meaning.is_value and not meaning.is_beside(link.chain) and _puts_in_numbers(*link.nodes):
        return f"it may give {name} a new value"
    if any(relation.text == "approx" for relation in chain.relations):
        return f"{name} was also given approximately, or up to a constant"
    if len(chain.relations) > 1 and str(chain.sides[-1].node) == "0":
        return f"{name} was also said to be zero"
    return ""


def _puts_in_numbers(left: Node | None, right: Node | None) -> bool:
    """Whether the right side is the left one, with numbers for its letters."""
    if not (left and right):
        return False
    is_alike = (left.kind, left.text, len(left.parts)) == (right.kind, right.text, len(right.parts))
    is_filled = left.kind == "name" and right.kind == "number"
    return is_filled or (is_alike and all(map(_puts_in_numbers, left.parts, right.parts)))


def _excused_by(reading: Reading) -> str:
    if reading.doubts:
        return reading.doubts[0]
    return f"it seems to hold only if {reading.excuse}" if survives(reading.claim, reading.given) else ""


def _taken_for_granted(reading: Reading, unit: Fraction) -> str:
    for words, claim, further in excuses(reading, unit):
        if survives(claim, reading.given + further):
            return f"it holds only if {words}; say so to settle it"
    return ""


def _doubt_without_slip(knowledge: Knowledge, link: Link, reading: Reading) -> str:
    """The doubt about a claim that is not plainly a calculation. One slip from a true claim, there is none."""
    claim = reading.claim
    left, right = _unknowns(claim.left), _unknowns(claim.right)
    new, lost = [name for name in right if name not in left], [name for name in left if name not in right]
    if claim.op != "=":
        is_comparable = link.is_calculation and not (new or lost or reading.hesitations)
        is_wrong = not (left or right) or (is_comparable and _holds_reversed(reading))
        return "" if is_wrong else "it may be a condition, not an identity"
    if link.is_inference:
        doubt = "it does not follow from the equation before it alone"
        may_be_slip = not reading.hesitations and {*left, *right} <= set(free_symbols(t.And(reading.given)))
    elif reading.hesitations:
        doubt, may_be_slip = reading.hesitations[0], not (new or lost)
    elif new:
        doubt = f"{text(new[0])} stands on one side only; define it to settle the step"
        may_be_slip = len(new) == 1 and link.is_calculation
    elif link.is_restatement and not _rewrites(link):
        doubt, may_be_slip = NEW_DEFINITION, True
    elif _is_worked_out(knowledge, link, reading, lost):
        return ""
    elif lost and right:
        doubt, may_be_slip = f"{text(lost[0])} stands on one side only; say what is known of it to settle it", True
    else:
        doubt, may_be_slip = "it may be an equation to solve, not an identity", True
    may_drop = not reading.hesitations and doubt != NEW_DEFINITION  # one term more makes a new model
    return "" if may_be_slip and is_slip(claim, reading.given, may_drop) else doubt


def _is_worked_out(knowledge: Knowledge, link: Link, reading: Reading, lost: list[t.Symbol]) -> bool:
    """Whether the right side is plainly the left one evaluated. Only differentiating may lose symbols.

    Otherwise the reader must have followed the text: a symbol in an unsettled equation may have a meaning it missed.
    """
    parts = list(walk(reading.claim.left))
    if _unknowns(reading.claim.right) and any(isinstance(part, t.Derivative) for part in parts):
        return not any(symbol.integer and not symbol.sign for symbol in lost)
    has_function = any(meaning.parameters for meaning in reading.meanings)
    is_worked = link.is_calculation or has_function or any(isinstance(part, t.Reduce | t.Integral) for part in parts)
    is_worked |= isinstance(reading.claim.right, t.Reduce) and reading.claim.right.upper == t.INFINITY
    is_followed = not any(fact.letters & letters_of(*link.sides) for fact in knowledge.unsettled_near(link.chain))
    return is_followed and not lost and (is_worked or not _unknowns(reading.claim.left))


def _holds_reversed(reading: Reading) -> bool:
    return verdict_on(replace(reading.claim, op=REVERSED[reading.claim.op]), reading.given).status == Status.PROVED


def _rewrites(link: Link) -> bool:
    """The words speak of the first row of a display, and not of a list of definitions under it."""
    return bool(link.chain.lead.strip(" ,;") and phrases.REWRITES.search(link.chain.sentence[-120:]))


def _is_variant(link: Link, reading: Reading) -> bool:
    """Whether a formula looks much like the definition before it, as a new version would and a rewriting would not."""
    new = str(link.nodes[1])[:1000]
    likeness = (SequenceMatcher(None, str(old.body)[:1000], new).ratio() for old in reading.meanings)
    return len(new) < 40 or any(ratio > 0.75 for ratio in likeness)


def _may_be_stale(knowledge: Knowledge, link: Link, meaning: Meaning) -> bool:
    others = [other for other in knowledge.meanings.around(meaning.subject, link.chain) if other is not meaning]
    others = [other for other in others if other.chain is not link.chain and other.body != meaning.body]
    is_one_of_cases = any(other.chain.place.sentence == meaning.chain.place.sentence for other in others)
    earlier = [other for other in others if other.position < meaning.position]
    is_one_of_cases |= sum(other.is_near(link.chain) for other in earlier) > 1 and not meaning.is_beside(link.chain)
    is_far = meaning.distance(link.chain) > (CLOSE if earlier else FAR)
    is_far |= meaning.is_value and meaning.chain.place.section != link.chain.place.section  # from another example
    return (is_far or is_one_of_cases) and not meaning.chain.formula.pinned


def _unknowns(side: Expr) -> list[t.Symbol]:
    """What a side depends on, apart from the sizes of its arrays. An unknown function counts as a symbol."""
    arrays = (part for part in walk(side) if isinstance(part, t.Symbol | t.Identity | t.Filled))
    sizes = {size for array in arrays for child in array.children for size in free_symbols(child)}
    functions = [t.Symbol(call.function.name) for call in filter(_is_unknown_call, walk(side))]
    return [symbol for symbol in free_symbols(side) if symbol.latex and symbol not in sizes] + functions


def _is_unknown_call(term: Expr) -> TypeGuard[t.Apply]:
    return isinstance(term, t.Apply) and FUNCTIONS.get(term.function.name) is not term.function
