"""Gives a step its verdict: proved if a plausible reading is, and refuted only if every reading is."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import chain

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.scope import walk
from ..refuter import hunt, probe
from ..verdict import Status, Verdict
from ..verifier import judge
from .alarms import doubt_in_form, doubt_in_words, doubt_without_slip
from .chains import Side
from .excuses import distinct_indices, excuses
from .knowledge import Knowledge
from .links import EQUALS, Link
from .readings import DeclaredMisfit, Reading, Readings
from .slips import is_sign_slip

HARD_TRIES = 2  # readings of one step that may each take the verifier's whole budget


@dataclass(frozen=True)
class Outcome:
    claim: Expr | None = None
    given: tuple[Expr, ...] = ()
    verdict: Verdict | None = None
    cause: str = ""

    @property
    def status(self) -> Status | None:
        return self.verdict.status if self.verdict else None

    @property
    def holds(self) -> bool:
        return self.status in (Status.PROVED, Status.CONDITIONAL)

    @property
    def is_mistake(self) -> bool:
        return self.status in (Status.REFUTED, Status.INVALID)


def judge_link(knowledge: Knowledge, link: Link, left: Side) -> Outcome:
    """Compare the right side of the link with `left`, which is its left side or one further up the chain."""
    right = link.sides[1]
    if link.relation == "approx":
        return Outcome(cause="an approximation")
    if left.node is None or right.node is None:
        return Outcome(cause=left.problem or right.problem)
    readings = Readings(knowledge, link.chain, left.node, "=" if link.relation in EQUALS else link.relation, right.node)
    refuted: list[Reading] = []
    unsettled: list[Outcome] = []
    for reading in readings.plausible():
        outcome = _judged(reading)
        if outcome is None:
            refuted.append(reading)
        elif outcome.holds:
            return outcome
        elif len(unsettled := [*unsettled, outcome]) == HARD_TRIES:
            break
    if unsettled:
        return unsettled[0]
    if not refuted and isinstance(readings.error, DeclaredMisfit) and link.is_calculation and not doubt_in_words(link):
        fits_so_far = Readings(knowledge, link.chain, left.node, "=", left.node).error is None
        if fits_so_far:  # otherwise the declarations are in doubt, and not the step
            return Outcome(verdict=Verdict(Status.INVALID, f"{readings.error}, with the shapes as declared"))
    return _blamed(knowledge, link, readings, refuted, _rounding(left, right))


def _judged(reading: Reading) -> Outcome | None:
    """None if the reading is false. Equations are dear to meet, so a proof without them is tried first."""
    claim = reading.claim
    plain = tuple(given for given in reading.given if not _is_dear(given))
    outcome = None
    for given in (plain, reading.given)[: 1 + (plain != reading.given)]:
        if given != plain and not _can_be_met(tuple(filter(_is_dear, given))):
            unmet = Outcome(claim, given, cause="no values were found that meet what the document assumes")
            return outcome if outcome and outcome.holds else unmet
        verdict = None if _is_false(claim, given) else judge(claim, given)
        outcome = _outcome(claim, given, verdict) if verdict and verdict.status != Status.REFUTED else None
        if outcome and outcome.status == Status.PROVED:
            break
    return outcome


def _is_false(claim: Expr, given: tuple[Expr, ...]) -> bool:
    """A cheap first look, since a search for a proof of a false claim is the dearest thing there is."""
    findings = probe(claim, given)
    return bool(
        findings.counterexample or ((findings.undefined or not findings.points) and hunt(claim, given).counterexample)
    )


def _outcome(claim: Expr, given: tuple[Expr, ...], verdict: Verdict) -> Outcome:
    if verdict.status == Status.INVALID:  # the reader gathered the givens, so a clash among them is no mistake
        return Outcome(claim, given, cause=verdict.reason)
    return Outcome(claim, tuple(each for each in given if each not in verdict.unused), replace(verdict, unused=()))


def _is_dear(given: Expr) -> bool:
    if isinstance(given, t.ForAll):
        return _is_dear(given.body)
    return isinstance(given, t.Relation) and (given.op == "=" or sum(1 for _ in walk(given)) > 12)


@lru_cache(maxsize=256)
def _can_be_met(given: tuple[Expr, ...]) -> bool:
    return probe(t.TRUE, given).witness


def _blamed(
    knowledge: Knowledge, link: Link, readings: Readings, refuted: list[Reading], rounding: Fraction
) -> Outcome:
    """The outcome for a step that no plausible reading makes true."""
    excused = readings.excused()
    first = refuted[0] if refuted else next(excused, None)
    if first is None:
        return Outcome(cause=str(readings.error))
    # A slip may show only once the definitions are written out.
    fullest = max(refuted or [first], key=lambda reading: sum(1 for _ in walk(reading.claim)))
    cause = (
        doubt_in_words(link, fullest)
        or next((doubt for reading in refuted or [first] for doubt in reading.doubts), "")
        or doubt_in_form(knowledge, link, first)
        or next(filter(None, map(_excused_by, excused if refuted else chain([first], excused))), "")
        or _taken_for_granted(first, rounding)
        or _doubt_in_both(knowledge, link, first, fullest)
        or ("" if readings.are_all_tried else "it has too many readings to try them all")
    )
    if cause:
        return (
            Outcome(first.claim, first.given, cause=cause) if refuted else Outcome(cause=f"{readings.error}; {cause}")
        )
    for given in (first.given + distinct_indices(first.claim), first.given):  # the more telling counterexample first
        if (verdict := judge(first.claim, given)).status == Status.REFUTED:
            return Outcome(first.claim, given, verdict)
    return Outcome(first.claim, first.given, cause=f"it was not refuted for certain: {verdict.reason}")


def _doubt_in_both(knowledge: Knowledge, link: Link, first: Reading, fullest: Reading) -> str:
    doubt = doubt_without_slip(knowledge, link, first)
    if not doubt or fullest is first or not link.is_calculation or doubt_in_form(knowledge, link, fullest):
        return doubt
    return (
        "" if not doubt_without_slip(knowledge, link, fullest) and is_sign_slip(fullest.claim, fullest.given) else doubt
    )


def _excused_by(reading: Reading) -> str:
    if reading.doubts:
        return reading.doubts[0]
    return f"it seems to hold only if {reading.excuse}" if _survives(reading.claim, reading.given) else ""


def _taken_for_granted(reading: Reading, rounding: Fraction) -> str:
    for words, claim, further in excuses(reading, rounding):
        if _survives(claim, reading.given + further):
            return f"it holds only if {words}; say so to settle it"
    return ""


def _survives(claim: Expr, given: tuple[Expr, ...]) -> bool:
    if not _can_be_met(tuple(filter(_is_dear, given))):
        return False
    findings = hunt(claim, given)
    return (
        findings.witness
        and not findings.counterexample
        and (bool(findings.points) or judge(claim, given).status != Status.REFUTED)
    )


def _rounding(left: Side, right: Side) -> Fraction:
    """One unit in the last decimal place of the result, or 0 if the step has no decimals."""
    before, after = (
        max((len(token.text.partition(".")[2]) for token in side.tokens if token.kind == "NUMBER"), default=0)
        for side in (left, right)
    )
    return Fraction(1, 10 ** (after or before)) if before or after else Fraction(0)
