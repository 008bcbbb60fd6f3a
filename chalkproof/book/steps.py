"""Judging the lines that a derivation recorded. What they rest on is counted later, in `items`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from .. import legibility
from ..elaborate.lemmas import is_transitive, pattern
from ..notation import tree as t
from ..notation.expr import Expr, NotationError, Unsupported
from ..notation.shapes import check, shape
from ..rounding import despite_rounding
from ..script.domains import is_statement
from ..script.origins import Origin
from ..script.recorder import Line, shown_by
from ..script.results import ErratumEntry, Result
from ..search.citations import Citation
from ..verdict import Status, Verdict
from ..verifier import as_written, is_tied, read, status_of
from .advice import advice
from .citing import cite
from .hints import hints
from .kinds import kinds, shapes
from .layout import relative
from .memory import judge
from .report import Chain, Standing, Step
from .witness import witness

ACCEPTED = {
    "": {Status.PROVED},
    "tested": {Status.PROVED, Status.TESTED},
    "cited": {Status.PROVED, Status.TESTED, Status.UNDECIDED},
}
EXPECTED = {
    "false": [Status.REFUTED],
    "ill-formed": [Status.INVALID],
    "gap": [Status.CONDITIONAL, Status.REFUTED],
    "slip": list(Status),
}
MAX_HINTED = 5  # failing steps of one chain that get hints, each of which costs many verdicts


def judge_chains(result: Result, root: Path) -> tuple[Chain, ...]:
    return tuple(
        Chain(_judge_lines(chain.lines, result, root), chain.prose, chain.assumed, chain.conclusion)
        for chain in result.record.chains
    )


def conclusion_fault(chain: Chain) -> str:
    """Each step can be right while the ends of the chain do not go together: a literal 0 fits any shape."""
    if chain.conclusion is None or not all(step.ok for step in chain.lines):
        return ""
    return _misfit(chain.conclusion) or legibility.confusion(chain.conclusion)


def _judge_lines(lines: list[Line], result: Result, root: Path) -> tuple[Step, ...]:
    """After a wrong line, a line that follows from the last good one instead is not a second mistake."""
    steps: list[Step] = []
    good: int | None = None  # the line before the first mistake that is not yet behind us
    mistakes = 0
    for place, line in enumerate(lines):
        step = _judge_line(line, root)
        if line.role == "written":
            assert isinstance(result, ErratumEntry)
            step = _as_expected(step, line, result)
        elif step.ok:
            if all(earlier.ok for earlier in steps) and (gap := _gap(lines[place - 1] if place else None, line)):
                step = replace(step, verdict=gap, ok=False, standing=Standing.FAILED)
        elif good is not None and (again := _from_line(lines[good : place + 1], root)).ok:
            step, good = again, None
        elif place and (fault := _misfit(lines[place - 1].expr)) and not _misfit(line.expr):
            why = f"the line above is ill-formed: {fault}"
            step = replace(step, verdict=None, skipped=why, ok=True, standing=Standing.UNCHECKED)
        else:
            good = place - 1 if good is None and place else good
            mistakes += 1
            step = _hinted(step, lines[: place + 1]) if mistakes <= MAX_HINTED else step
        steps.append(step)
    return tuple(steps)


def _gap(above: Line | None, line: Line) -> Verdict | None:
    """Why what the chain has shown so far, which later steps may cite, does not follow from its steps.

    It need not: a new assumption or premise can change what a derivative means.
    """
    if line.shown is None or line.claim is None:
        return None
    links = Origin(((line.claim, line.assumptions),), line.shown.source).lemmas
    links += above.shown.lemmas if above and above.shown else ()
    ((statement, assumptions),) = line.shown.shown
    if isinstance(reading := read(statement, assumptions), Verdict):
        if _misfit(statement):
            return None  # it is no lemma, and `conclusion_fault` speaks if the chain ends here
        verdict = reading
    else:
        (lemma,) = line.shown.lemmas
        if lemma in links or is_transitive(lemma, links):
            return None
        if (own := pattern(lemma, links, line.claim.children)) and status_of(*own) == Status.PROVED:
            return None
        if (verdict := judge(reading.claim, reading.given, (Citation(links),))).status == Status.PROVED:
            return None
    cause = (
        "an equation changes how the chain is read, and"
        if is_tied(statement, assumptions)
        else "its chain concludes more:"
    )
    return Verdict(Status.UNDECIDED, f"the step holds, but {cause} {statement} is {verdict}")


def _hinted(step: Step, lines: list[Line]) -> Step:
    """The step of the last line, with what would mend it. That may be an edit of a side that no step has checked."""
    if step.claim is None or step.status not in ("refuted", "invalid"):
        return step
    whole = all(line.claim is None for line in lines[:-1])
    return replace(step, hints=hints(step.claim, lines[-1].assumptions, whole))


def _from_line(lines: list[Line], root: Path) -> Step:
    """The last of the lines, judged against the first."""
    first, last, claim = lines[0], lines[-1], shown_by(lines)
    step = _judge_line(replace(last, claim=claim, by=tuple(fact for line in lines[1:] for fact in line.by)), root)
    return replace(step, remarks=(*step.remarks, f"checked against line {first.line}, the last before the mistake"))


def _judge_line(line: Line, root: Path) -> Step:
    step = Step(
        file=relative(line.file, root),
        line=line.line,
        link=line.link,
        expr=line.expr,
        slack=line.slack,
        quoted=line.quoted,
        reason=line.reason,
        role=line.role,
        mark=line.mark,
        citation=line.citation,
        claim=line.claim,
        by=tuple(dict.fromkeys(fact.source.id for fact in line.by)),
        remarks=legibility.remarks(line.expr) if line.expr is not None else (),
    )
    if line.claim is None:
        fault = _misfit(line.expr)
        if not fault or line.expr is None:
            return step
        invalid = Verdict(Status.INVALID, fault)
        return replace(step, verdict=invalid, ok=False, standing=Standing.FAILED, remarks=advice(line.expr, invalid))
    verdict, named = _verdict(line.claim, line)
    ok = verdict.status in ACCEPTED[line.mark] and not (verdict.status == Status.UNDECIDED and verdict.conditions)
    standing = Standing.PROVED if verdict.status == Status.PROVED else Standing(line.mark or "failed")
    judged = (line.claim, *line.assumptions, *named)
    return replace(
        step,
        given=(*line.assumptions, *named),
        declared=(*shapes(judged), *kinds(judged)),
        verdict=verdict,
        ok=ok,
        follows=verdict.status == Status.REFUTED and bool(named) and _implied(line.claim, named, line),
        standing=standing if ok else Standing.FAILED,
        remarks=(*verdict.remarks, *step.remarks, *(() if ok else advice(line.claim, verdict))),
    )


def _verdict(claim: Expr, line: Line) -> tuple[Verdict, tuple[Expr, ...]]:
    """With what the results that the line names gave it."""
    if fault := legibility.confusion(claim, *line.assumptions):
        return Verdict(Status.INVALID, fault), ()
    if isinstance(reading := read(claim, line.assumptions), Verdict):
        return reading, ()
    by, named, refusal = cite(reading.claim, reading.given, line.by)
    verdict = as_written(refusal or judge(reading.claim, reading.given, by), reading, line.assumptions)
    verdict = despite_rounding(verdict, claim, (*line.assumptions, *named), judge)
    if verdict.status != Status.PROVED and (name := legibility.namesakes(claim, *line.assumptions, *named)):
        remark = f"the result named in by= is about another {name}: use .at({{its {name}: this one}})"
        verdict = replace(verdict, remarks=(*verdict.remarks, remark))
    return verdict, named


def _implied(claim: Expr, facts: tuple[Expr, ...], line: Line) -> bool:
    if isinstance(reading := read(claim, line.assumptions), Verdict):
        return False
    return judge(t.Implies(t.And(facts), reading.claim), reading.given).status == Status.PROVED


def _misfit(line: Expr | None) -> str:
    try:
        if line is not None:
            check(line) if is_statement(line) else shape(line)
    except NotationError as error:
        return str(error)
    except Unsupported:
        pass  # the verifier says so, at the step that uses the line
    return ""


def _as_expected(step: Step, line: Line, erratum: ErratumEntry) -> Step:
    """An erratum's wrong line passes by failing."""
    if step.verdict is None or step.claim is None:
        return step
    expected, complaints, shown = EXPECTED[erratum.fault], [], None
    if step.verdict.status not in expected:
        complaints.append(f'an erratum that is "{erratum.fault}" must be {" or ".join(expected)}')
    if line.witness is not None:
        try:
            if isinstance(reading := read(step.claim, line.assumptions), Verdict):
                raise Unsupported(reading.reason)
            shown = witness(reading.claim, reading.given, line.witness)
        except (NotationError, Unsupported) as error:
            complaints.append(f"the witness is wrong: {error}")
    standing = Standing.FAILED if complaints else Standing.UNCHECKED
    return replace(step, ok=not complaints, standing=standing, hints=tuple(complaints), witness=shown)
