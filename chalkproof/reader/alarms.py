"""Decides whether a counterexample shows a mistake. Most equations in real notes are not meant as identities."""

from __future__ import annotations

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import FUNCTIONS
from ..notation.scope import free_symbols, walk
from ..notation.text import text
from . import phrases
from .knowledge import Knowledge
from .readings import Reading
from .roles import Link, head_of
from .slips import is_slip
from .symbols import plain_name

FAR = 120  # chains, beyond which a definition may have been forgotten


def doubt_in_words(link: Link) -> str:
    """Why the words around a link forbid calling it wrong, if they do."""
    chain = link.chain
    after = phrases.SENTENCE_END.split(chain.trail)[0] if not chain.formula.span.latex.rstrip().endswith(".") else ""
    words = " ".join((chain.sentence, after, *(side.remark for side in link.sides)))
    if found := phrases.LEANS.search(words):
        return f"the words around it (“{found[0]}”) say that it is not exact"
    if link.relation == "=?":
        return "the note on its equals sign may justify it"
    if any(side.may_go_on for side in link.sides):
        return "a side may go on past where it was read"
    if len(chain.relations) == 1 and (found := phrases.SOLVES.search(chain.sentence[-120:] + after[:60])):
        return f"the words around it (“{found[0]}”) make it a condition, not an identity"
    if chain.premise:
        return "it follows from an equation, and is not an identity"
    return ""


def doubt_in_form(knowledge: Knowledge, link: Link, reading: Reading) -> str:
    """Why the form of a false claim does not show a mistake, if it does not."""
    claim = reading.claim
    if reading.doubts:
        return reading.doubts[0]
    for meaning in reading.meanings:
        subject = meaning.head.key if meaning.head.kind == "name" else meaning.head
        is_far = abs(meaning.position - link.chain.place.position) > FAR and not meaning.chain.formula.pinned
        if is_far or not meaning.is_near(link.chain) and knowledge.meanings.count(subject) > 1:
            return f"{plain_name(str(meaning.head))} may no longer be as it was defined"
    left, right = _unknowns(claim.left), _unknowns(claim.right)
    if claim.op != "=":
        return "it may be a condition, not an identity" if left or right else ""
    if (left or right) and any(_is_zero(side) for side in (claim.left, claim.right)):
        return "it sets something to zero, which is not an identity"
    if new := [name for name in right if name not in left]:
        return f"{new[0]} stands on one side only; define it to settle the step"
    if is_restatement(link):
        words = link.chain.sentence[-120:]
        return "" if phrases.CONCLUDES.search(words) and set(left) == set(right) else "it may be a new definition"
    return ""


def doubt_without_slip(link: Link, reading: Reading) -> str:
    """The doubt that remains about a claim which is not plainly a calculation, unless it is one slip from true."""
    claim = reading.claim
    left, right = _unknowns(claim.left), _unknowns(claim.right)
    lost = [name for name in left if name not in right]
    is_derivative = any(isinstance(part, t.Derivative) for part in walk(claim.left))
    is_worked = len(link.chain.relations) > 1 or any(
        isinstance(part, t.Reduce | t.Integral | t.Named) for part in walk(claim.left)
    )
    has_functions = any(isinstance(part, t.Apply) and part.function.name not in FUNCTIONS for part in walk(claim))
    if not has_functions and (not left or is_derivative and right or is_worked and not lost):
        return ""
    if is_slip(claim, reading.given):
        return ""
    if lost and right:
        return f"{lost[0]} stands on one side only; say what is known of it to settle the step"
    return "it may be an equation to solve, not an identity"


def is_restatement(link: Link) -> bool:
    """Whether the link gives a formula for a name, and so would be a definition if the name had none."""
    head = head_of(link.sides[0].node)
    return link.number == 0 and head is not None and not head[0].text.endswith("'") and head[0].kind != "run"


def _is_zero(side: Expr) -> bool:
    return side == t.ZERO or isinstance(side, t.Filled)


def _unknowns(side: Expr) -> list[str]:
    """The names of what a side depends on, without the sizes of its arrays."""
    sizes = {
        size for part in walk(side) if isinstance(part, t.Symbol | t.Identity | t.Filled) for size in part.children
    }
    symbols = [
        symbol for symbol in free_symbols(side) if not (symbol.integer and (symbol in sizes or not symbol.latex))
    ]
    functions = [
        part.function.name for part in walk(side) if isinstance(part, t.Apply) and part.function.name not in FUNCTIONS
    ]
    return [*(text(symbol) for symbol in symbols if not symbol.integer or symbol.sign is None or True), *functions]
