"""Gives each step its verdict: proved if a plausible reading is, and refuted only if every reading is."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

from ..notation.expr import Expr, NotationError
from ..refuter import probe
from ..verdict import Status, Verdict
from ..verifier import judge
from . import limits
from .alarms import doubt_in_form, doubt_in_words, doubt_without_slip
from .chains import Side
from .excuses import excuses
from .knowledge import Knowledge
from .readings import DeclaredMisfit, Reading, read_step
from .roles import EQUALS, Link

TRUE = (Status.PROVED, Status.CONDITIONAL)
HARD_TRIES = 2  # readings of one step that may each take the verifier's whole budget


@dataclass(frozen=True)
class Outcome:
    claim: Expr | None = None
    given: tuple[Expr, ...] = ()
    verdict: Verdict | None = None
    cause: str = ""

    @property
    def holds(self) -> bool:
        return self.verdict is not None and self.verdict.status in TRUE

    @property
    def is_mistake(self) -> bool:
        return self.verdict is not None and self.verdict.status in (Status.REFUTED, Status.INVALID)


def judge_link(knowledge: Knowledge, link: Link, left: Side) -> Outcome:
    """Compare the right side of the link with `left`, which is its left side or one further up the chain."""
    right = link.sides[1]
    if link.relation == "approx":
        return Outcome(cause="an approximation")
    if left.node is None or right.node is None:
        return Outcome(cause=left.problem or right.problem)
    relation = "=" if link.relation in EQUALS else link.relation
    errors: list[NotationError] = []
    refuted: list[Reading] = []
    open_outcomes: list[Outcome] = []
    spare: list[Reading] = []
    for reading in islice(
        _only_readings(read_step(knowledge, link.chain, left.node, relation, right.node), errors), limits.READINGS
    ):
        if reading.excuse:
            spare.append(reading)
        elif probe(reading.claim, reading.given).counterexample:
            refuted.append(reading)
        else:
            outcome = _judged(reading)
            if outcome.holds:
                return outcome
            if outcome.verdict and outcome.verdict.status == Status.REFUTED:
                refuted.append(reading)
            elif len(open_outcomes := [*open_outcomes, outcome]) == HARD_TRIES:
                break
    if open_outcomes:
        return open_outcomes[0]
    if not refuted and isinstance(errors[0], DeclaredMisfit) and not doubt_in_words(link):
        return Outcome(verdict=Verdict(Status.INVALID, f"{errors[0]}, with the shapes as declared"))
    if not refuted and not spare:
        return Outcome(cause=str(errors[0]))
    first = (refuted or spare)[0]
    cause = doubt_in_words(link) or doubt_in_form(knowledge, link, first)
    cause = cause or next((doubt for reading in refuted for doubt in reading.doubts), "")
    cause = (
        _excuse(spare, first, _rounding(left, right), thorough=not cause) or cause or doubt_without_slip(link, first)
    )
    outcome = Outcome(first.claim, first.given, cause=cause if refuted or not cause else f"{errors[0]}; {cause}")
    return outcome if cause else _confirmed(outcome)


def _only_readings(outcomes, errors):  # type: ignore[no-untyped-def]
    for outcome in outcomes:
        if isinstance(outcome, Reading):
            yield outcome
        else:
            errors.append(outcome)


def _judged(reading: Reading) -> Outcome:
    verdict = judge(reading.claim, reading.given)
    if verdict.status == Status.INVALID:  # the givens were gathered by the reader, so this is not the author's fault
        return Outcome(reading.claim, reading.given, cause=verdict.reason)
    return Outcome(reading.claim, reading.given, verdict)


def _confirmed(outcome: Outcome) -> Outcome:
    assert outcome.claim is not None
    verdict = judge(outcome.claim, outcome.given)
    return (
        replace(outcome, verdict=verdict)
        if verdict.status == Status.REFUTED
        else replace(outcome, cause=verdict.reason)
    )


def _excuse(spare: list[Reading], first: Reading, rounding: Fraction, thorough: bool) -> str:
    """What would make the step hold, among the things that its author may have meant."""
    for reading in spare if thorough else spare[:2]:
        findings = probe(reading.claim, reading.given)
        if not findings.counterexample and (findings.points or thorough and findings.witness):
            return f"it seems to hold only if {reading.excuse}"
    for words, claim, further in excuses(first, rounding) if thorough else ():
        findings = probe(claim, first.given + further)
        if (
            findings.points
            and not findings.counterexample
            and judge(claim, first.given + further).status != Status.REFUTED
        ):
            return f"it holds only if {words}; say so to settle it"
    return ""


def _rounding(*sides: Side) -> Fraction:
    """One unit in the last place of the shortest decimal, or 0 if there is none."""
    places = [len(token.text.partition(".")[2]) for side in sides for token in side.tokens if token.kind == "NUMBER"]
    last = [len(token.text.partition(".")[2]) for token in sides[-1].tokens if token.kind == "NUMBER"]
    return Fraction(1, 10 ** max(max(last, default=0) or max(places), 1)) if any(places) else Fraction(0)
