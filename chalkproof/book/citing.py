"""Citing the results that a step names, or telling the author why one cannot be used. This can only lose a proof."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ..elaborate.lemmas import Lemma
from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.traversal import conjuncts, walk
from ..script.facts import Fact
from ..search.citations import Citation
from ..verdict import Status, Verdict
from .memory import judge, proved

Statements = tuple[Expr, ...]
FAULTS = (Status.REFUTED, Status.INVALID, Status.CONDITIONAL)


class Cited(NamedTuple):
    by: tuple[Citation, ...] = ()
    statements: Statements = ()  # to show as given by them
    refusal: Verdict | None = None  # if one cannot be used


def cite(claim: Expr, assumed: Statements, facts: tuple[Fact, ...]) -> Cited:
    """In an implication, the premise counts towards what a result needs."""
    premise = claim.premise if isinstance(claim, t.Implies) else None
    by: tuple[Citation, ...] = ()
    named: Statements = ()
    for fact in facts:
        meant = fact.as_read
        needs = {need: _proved(need, assumed, by) for need in meant.needs if need not in assumed}
        unmet = tuple(need for need, lemma in needs.items() if lemma is None)
        for need in unmet:
            if premise is None or (lemma := _proved(t.Implies(premise, need), assumed, by)) is None:
                return Cited(refusal=_without(fact, unmet, judge(claim, assumed, ())))
            needs[need] = lemma
        repeats_premise = premise is not None and not {*conjuncts(premise)}.isdisjoint(walk(t.And(meant.statements)))
        proofs = tuple(filter(None, needs.values()))
        by += (Citation(fact.origin.lemmas, meant.uses, meant.statements, proofs, bool(unmet) or repeats_premise),)
        named += tuple(own if premise is None or not unmet else t.Implies(premise, own) for own in meant.statements)
    return Cited(by, tuple(own for own in dict.fromkeys(named) if own not in assumed))


def _proved(need: Expr, assumed: Statements, by: tuple[Citation, ...]) -> Lemma | None:
    """The earlier results may help, or be in the way."""
    return proved(need, assumed, by) or proved(need, assumed, ())


def _without(fact: Fact, unmet: Statements, alone: Verdict) -> Verdict:
    """The verdict where a fact cannot be used. A fault in the step itself comes first."""
    reason = f"{fact.source.name} cannot be used here, as what it assumes has not been shown"
    if alone.status in FAULTS:
        return replace(alone, remarks=(*alone.remarks, f"{reason}: {', '.join(map(str, unmet))}"))
    return Verdict(Status.UNDECIDED, reason, conditions=unmet)
