"""Gives a step its verdict: proved if a plausible reading is, and refuted only if every reading is."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, islice

from ...notation.expr import Expr
from ...verdict import Status, Verdict
from ...verifier import is_tied
from ..context.knowledge import Knowledge
from ..syntax.chains import EQUALS, Link, Side
from ..translation.readings import DeclaredMisfit, Reading, Readings
from .alarms import doubt_in_words, first_doubt
from .excuses import distinct_indices, rounding
from .questions import can_be_met, cheap_givens, verdict_on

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
    if left.lost or right.lost:
        return Outcome(cause=left.lost or right.lost)
    readings = Readings(knowledge, link.chain, left.node, "=" if link.relation in EQUALS else link.relation, right.node)
    refuted: list[Reading] = []
    unsettled: list[Outcome] = []
    for reading in readings.plausible():
        outcome = _judged(reading)
        if outcome.holds:
            return outcome
        if outcome.is_mistake:
            refuted.append(reading)
        elif len(unsettled := [*unsettled, outcome]) == HARD_TRIES:
            break
    if unsettled:
        return unsettled[0]
    if not refuted and isinstance(readings.error, DeclaredMisfit) and link.is_calculation and not doubt_in_words(link):
        fits_so_far = Readings(knowledge, link.chain, left.node, "=", left.node).error is None
        if fits_so_far:  # otherwise the declarations are in doubt, and not the step
            return Outcome(verdict=Verdict(Status.INVALID, f"{readings.error}, with the shapes as declared"))
    return _blamed(knowledge, link, readings, refuted, rounding(left, right))


def _judged(reading: Reading) -> Outcome:
    """Equations are dear to meet, so a proof without them is tried first."""
    claim, outcome = reading.claim, Outcome()
    cheap = reading.given if is_tied(claim, reading.given) else cheap_givens(reading.given)
    for given in dict.fromkeys((cheap, reading.given)):
        if not can_be_met(given):
            unmet = Outcome(claim, given, cause="no values were found that meet what the document assumes")
            return outcome if outcome.holds else unmet
        if (outcome := _outcome(claim, given)).status == Status.PROVED:
            break
    return outcome


def _outcome(claim: Expr, given: tuple[Expr, ...]) -> Outcome:
    verdict = verdict_on(claim, given)
    if verdict.status == Status.INVALID:  # the reader gathered the givens, so a clash among them is no mistake
        return Outcome(claim, given, cause=verdict.reason)
    return Outcome(claim, tuple(each for each in given if each not in verdict.unused), replace(verdict, unused=()))


def _blamed(knowledge: Knowledge, link: Link, readings: Readings, refuted: list[Reading], unit: Fraction) -> Outcome:
    """The outcome for a step that no plausible reading makes true."""
    excused = readings.excused()
    failed = refuted or list(islice(excused, 1))
    if not failed:
        return Outcome(cause=str(readings.error))
    claim, given = failed[0].claim, failed[0].given
    cause = first_doubt(knowledge, link, failed, excused if refuted else chain(failed, excused), unit)
    if cause := cause or ("" if readings.are_all_tried else "it has too many readings to try them all"):
        return Outcome(claim, given, cause=cause) if refuted else Outcome(cause=f"{readings.error}; {cause}")
    for telling in (given + distinct_indices(claim), given):  # a counterexample with i ≠ j says more
        if (verdict := verdict_on(claim, telling)).status == Status.REFUTED:
            return Outcome(claim, telling, verdict)
    return Outcome(claim, given, cause=f"it was not refuted for certain: {verdict.reason}")
