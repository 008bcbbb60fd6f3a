"""The verdict on a step that names earlier results. A slip here would be a false proof.

A result is given to the step only once all that it needs has been proved there. In an implication, the premise counts
towards that.
"""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from .. import refuter
from ..notation import tree as t
from ..notation.expr import Expr, NotationError, Unsupported
from ..notation.scope import conjuncts, free_symbols
from ..notation.shapes import check
from ..script.facts import Fact
from ..verdict import Status, Verdict
from ..verifier import as_written, read
from .memory import judge

Statements = tuple[Expr, ...]
FAULTS = (Status.REFUTED, Status.INVALID, Status.CONDITIONAL)


def judge_by(claim: Expr, assumed: Statements, facts: tuple[Fact, ...]) -> tuple[Verdict, Statements]:
    """The verdict, and what the facts gave beyond the assumptions."""
    if isinstance(reading := read(claim, assumed), Verdict):
        return reading, ()
    verdict, named = _judge_by(reading.claim, reading.given, tuple(fact.checked for fact in facts))
    return as_written(verdict, reading, assumed), named


def _judge_by(claim: Expr, assumed: Statements, facts: tuple[Fact, ...]) -> tuple[Verdict, Statements]:
    premise = claim.premise if isinstance(claim, t.Implies) else t.TRUE
    stated = frozenset(conjuncts(premise))
    known: Statements = ()
    granted: Statements = ()  # these hold only where the premise does
    for fact in facts:
        unmet = tuple(need for need in fact.needs if not _follows(need, assumed, known))
        if not all(stated and _follows(t.Implies(premise, need), assumed, known) for need in unmet):
            return _without(fact, unmet, judge(claim, assumed, ())), ()
        usable = tuple(_knowing(stated, statement) for statement in fact.statements)
        if unmet or usable != fact.statements:
            granted += usable
        else:
            known += tuple(new for new in dict.fromkeys(usable) if new not in (*assumed, *known))
    if not granted or not isinstance(claim, t.Implies):
        return judge(claim, assumed, known), known
    if not _is_false(claim, assumed):  # a false fact in the premise would hide the counterexample
        claim = t.Implies(t.And((premise, *granted)), claim.conclusion)
    return judge(claim, assumed, known), (*known, t.Implies(premise, t.And(granted)))


def _follows(need: Expr, assumed: Statements, known: Statements) -> bool:
    return need in (*assumed, *known) or any(judge(need, assumed, more).status == Status.PROVED for more in ((), known))


def _without(fact: Fact, unmet: Statements, alone: Verdict) -> Verdict:
    """The verdict where a fact cannot be used. A fault in the step itself comes first."""
    reason = f"{fact.source.name} cannot be used here, as what it assumes has not been shown"
    if alone.status in FAULTS:
        return replace(alone, remarks=(*alone.remarks, f"{reason}: {', '.join(map(str, unmet))}"))
    return Verdict(Status.UNDECIDED, reason, conditions=unmet)


def _knowing(stated: frozenset[Expr], statement: Expr) -> Expr:
    """The statement without those of its premises that are stated word for word: some are too large to prove again."""
    match statement:
        case t.Implies(premise, conclusion):
            return t.Implies(_struck_out(stated, premise), conclusion)
        case t.ForAll(body, variable):
            outside = frozenset(part for part in stated if variable not in free_symbols(part))
            return replace(statement, body=_knowing(outside, body))
    return statement


def _struck_out(stated: frozenset[Expr], premise: Expr) -> Expr:
    if isinstance(premise, t.And):
        return t.And(tuple(_struck_out(stated, part) for part in premise.statements))
    return t.TRUE if premise in stated else premise


@lru_cache(maxsize=1 << 12)
def _is_false(claim: Expr, given: Statements) -> bool:
    try:
        check(t.And((claim, *given)))
        return refuter.probe(claim, given).counterexample is not None
    except (NotationError, Unsupported):  # the verifier says so
        return False
