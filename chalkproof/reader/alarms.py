"""Decides whether a counterexample shows a mistake. Most equations in real notes are not meant as identities."""

from __future__ import annotations

from dataclasses import replace
from difflib import SequenceMatcher

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import FUNCTIONS
from ..notation.scope import free_symbols, walk
from ..notation.text import text
from ..verdict import Status
from ..verifier import judge
from . import phrases
from .knowledge import Knowledge, Meaning
from .readings import Reading
from .roles import Link, head_of
from .slips import is_slip
from .symbols import plain_name
from .syntax import Node
from .vocabulary import PROBABILITIES
from .usage import expectation, usage

REVERSED: dict[str, t.Comparison] = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<=", "!=": "="}
CLOSE = 30  # chains, within which the latest of several definitions is surely the one meant
FAR = 120  # chains, beyond which a definition may have been forgotten


def is_calculation(link: Link) -> bool:
    """Whether the link stands in a chain, or works out a derivative."""
    left = link.sides[0].node
    return not is_restatement(link) and (len(link.chain.relations) > 1 or bool(left and usage(left).variables))


def is_inference(link: Link) -> bool:
    return link.number == 0 and link.chain.premise is not None


def is_restatement(link: Link) -> bool:
    """Whether the link gives a formula for a name, and so would be a definition if the name had none."""
    head = None if is_inference(link) else head_of(link.sides[0].node)
    return (
        link.number == 0
        and head is not None
        and not head[0].text.endswith("'")
        and not expectation(head[0].items[0])
        and not _is_evaluation(head[0])
    )


def _is_evaluation(head: Node) -> bool:
    """Such as f(2) or σ(-x), and unlike p(y | x)."""
    return head.kind == "run" and head.parts[0].key.letter not in PROBABILITIES


def doubt_in_words(link: Link) -> str:
    """Why the words around a link forbid calling it wrong, if they do."""
    chain = link.chain
    after = "" if chain.formula.ends_sentence else phrases.SENTENCE_END.split(chain.trail)[0]
    if found := phrases.LEANS.search(" ".join((chain.sentence, after, *(side.remark for side in link.sides)))):
        return f"the words around it (“{found[0]}”) say that it is not exact"
    if link.relation == "=?":
        return "the note on its equals sign may justify it"
    if {"<", ">"} <= {relation.text for relation in chain.relations}:
        return "< and > may be brackets"
    if any(side.may_go_on for side in link.sides):
        return "a side may go on past where it was read"
    if not (is_calculation(link) or is_inference(link)) and (
        found := phrases.SOLVES.search(chain.sentence[-120:] + after[:60])
    ):
        return f"the words around it (“{found[0]}”) make it a condition, not an identity"
    return ""


def doubt_in_form(knowledge: Knowledge, link: Link, reading: Reading) -> str:
    """Why the form of a false claim does not show a mistake, if it does not."""
    claim = reading.claim
    for meaning in reading.meanings:
        if _may_be_stale(knowledge, link, meaning):
            return f"{plain_name(str(meaning.head))} may no longer be as it was defined"
    left, right = _unknowns(claim.left), _unknowns(claim.right)
    if (left or right) and any(side == t.ZERO or isinstance(side, t.Filled) for side in (claim.left, claim.right)):
        return "it sets something to zero, which is not an identity"
    if is_restatement(link):
        words = link.chain.sentence[-120:]
        is_rewriting = phrases.CONCLUDES.search(words) or not (
            phrases.DEFINES.search(words) or _is_variant(link, reading)
        )
        return "" if is_rewriting and left and set(left) == set(right) else "it may be a new definition"
    return ""


def doubt_without_slip(link: Link, reading: Reading) -> str:
    """The doubt that remains about a claim which is not plainly a calculation, unless it is one slip from true."""
    claim = reading.claim
    left, right = _unknowns(claim.left), _unknowns(claim.right)
    new, lost = [name for name in right if name not in left], [name for name in left if name not in right]
    parts = list(walk(claim.left))
    is_derivative = any(isinstance(part, t.Derivative) for part in parts)
    is_worked = is_calculation(link) or any(isinstance(part, t.Reduce | t.Integral | t.Named) for part in parts)
    if is_inference(link):
        premises = {symbol for given in reading.given for symbol in free_symbols(given)}
        is_closed = set(left + right) <= premises and not reading.hesitations and claim.op == "="
        is_one_slip = is_closed and is_slip(claim, reading.given, may_drop=True)
        return "" if is_one_slip else "it does not follow from the equation before it alone"
    if claim.op != "=":
        is_reversed = left and is_calculation(link) and not (new or lost or reading.hesitations)
        is_reversed = (
            is_reversed and judge(replace(claim, op=REVERSED[claim.op]), reading.given).status == Status.PROVED
        )
        return "it may be a condition, not an identity" if (left or right) and not is_reversed else ""
    if reading.hesitations:
        doubt = reading.hesitations[0]
    elif new:
        doubt = f"{text(new[0])} stands on one side only; define it to settle the step"
    elif is_restatement(link) and not phrases.CONCLUDES.search(link.chain.sentence[-120:]):
        doubt = "it may be a new definition"
    elif (
        not left
        or (is_derivative and right and not any(symbol.integer and not symbol.sign for symbol in lost))
        or (is_worked and not lost)
    ):
        return ""
    elif lost and right:
        doubt = f"{text(lost[0])} stands on one side only; say what is known of it to settle the step"
    else:
        doubt = "it may be an equation to solve, not an identity"
    may_be_slip = not (new or lost) if reading.hesitations else not new or len(new) == 1 and is_calculation(link)
    return "" if may_be_slip and is_slip(claim, reading.given, may_drop=not reading.hesitations) else doubt


def _is_variant(link: Link, reading: Reading) -> bool:
    """Whether a formula looks much like the definition before it, as another version would and a rewriting would not."""
    new = str(link.sides[1].node)
    return len(new) < 40 or any(SequenceMatcher(None, str(old.body), new).ratio() > 0.75 for old in reading.meanings)


def _may_be_stale(knowledge: Knowledge, link: Link, meaning: Meaning) -> bool:
    others = [other for other in knowledge.meanings.around(meaning.subject, link.chain) if other is not meaning]
    is_one_of_cases = any(other.chain.place.sentence == meaning.chain.place.sentence for other in others)
    is_reused = sum(other.position < meaning.position and other.body != meaning.body for other in others) > 0
    distance = abs(meaning.position - link.chain.place.position)
    return not meaning.chain.formula.pinned and (is_one_of_cases or distance > (CLOSE if is_reused else FAR))


def _unknowns(side: Expr) -> list[t.Symbol]:
    """What a side depends on, apart from the sizes of its arrays. An unknown function counts as a symbol."""
    arrays = (part for part in walk(side) if isinstance(part, t.Symbol | t.Identity | t.Filled))
    sizes = {size for array in arrays for child in array.children for size in free_symbols(child)}
    calls = (part.function for part in walk(side) if isinstance(part, t.Apply))
    functions = [t.Symbol(function.name) for function in calls if FUNCTIONS.get(function.name) is not function]
    return [symbol for symbol in free_symbols(side) if symbol.latex and symbol not in sizes] + functions
