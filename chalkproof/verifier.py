"""The verdict on one claim: refute first, then prove, and if neither works, search hard."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import Any

from . import refuter
from .core.goal import Goal
from .core.theorem import Theorem
from .core.work import OutOfBudget, working
from .elaborate import claims
from .elaborate.chance import states_law
from .elaborate.constants import sets_range
from .elaborate.conventions import make_explicit, only_names
from .elaborate.dependence import Reading, follow_ties
from .elaborate.equations import ties
from .elaborate.lemmas import Lemma
from .explaining import leftover, method
from .legibility import confusion
from .notation import tree as t
from .notation.almost_sure import explicit
from .notation.expr import Expr, NotationError, Unsupported, lift
from .notation.shapes import check
from .notation.text import text
from .notation.traversal import free_symbols, walk
from .refuter.values import FLINT
from .rounding import despite_rounding
from .search import inverses, probability
from .search.citations import Citation, theorems
from .search.facts import Facts
from .search.prover import Prover
from .search.suggestions import sufficient, suggestions
from .verdict import Status, Verdict

BUDGET, GOAL_BUDGET, QUICK_BUDGET = 1_000_000, 120_000, 5_000
NOWHERE_DEFINED = "the claim is undefined wherever the givens hold"
OWN_FAULT = "this is a fault in Chalkproof"
TOO_BIG = "the claim is too big for the work budget"
TOO_DEEP = "the claim is nested too deeply"

# Whether a statement is false under some conditions, by a brief hunt or a full one. It only saves work.
Doubt = Callable[[Expr, tuple[Expr, ...], bool], bool]


def verify(claim: Any, given: Iterable[Any] = ()) -> Verdict:
    """Judge a claim in plain SymPy, reading definitions and running indices out of the givens."""
    try:
        stated = tuple(map(lift, given if isinstance(given, Iterable) else [given]))
        if cause := confusion(claim := lift(claim), *stated, typeset=False):
            raise Unsupported(cause)
        reading = make_explicit(claim, stated, status_of)
    except Exception as error:
        return _refusal(error)
    verdict = despite_rounding(judge(reading.claim, reading.given), reading.claim, reading.given, judge)
    return as_written(verdict, reading, stated)


@lru_cache(maxsize=1 << 12)
def read(claim: Expr, given: tuple[Expr, ...]) -> Reading | Verdict:
    """What a line of a script or a document means beside its givens, or the verdict if that is unclear."""
    try:
        check(t.And((claim, *given)))
        return follow_ties(claim, given, status_of)
    except Exception as error:
        return _refusal(error)


def is_tied(claim: Expr, given: tuple[Expr, ...]) -> bool:
    """Whether the givens bear on what the claim means, so that it cannot be judged without them."""
    reading = read(claim, given)
    return reading.status == Status.UNDECIDED if isinstance(reading, Verdict) else bool(reading.remarks)


def as_written(verdict: Verdict, reading: Reading, given: tuple[Expr, ...]) -> Verdict:
    """The verdict on a reading, with what was inferred, and in terms of the user's own givens."""
    idle = (own for own, fact in zip(given, reading.given, strict=False) if fact in verdict.unused)
    unused = tuple(own for own in idle if not (reading.remarks and ties(own) or sets_range(own, reading.claim)))
    return replace(verdict, unused=unused, remarks=(*reading.remarks, *verdict.remarks))


@lru_cache(maxsize=1 << 12)
def status_of(claim: Expr, given: tuple[Expr, ...]) -> Status:
    return judge(claim, given).status


def judge(claim: Expr, given: tuple[Expr, ...] = (), by: tuple[Citation, ...] = ()) -> Verdict:
    """Judge a claim in notation. Nothing is inferred. A proof holds if the lemmas that are cited do."""
    try:
        for statement in (claim, *given):
            check(statement)
        with FLINT, _collecting_later():
            return _judge(explicit(claim), given, by)
    except Exception as error:
        return _refusal(error)


def proved(claim: Expr, given: tuple[Expr, ...], by: tuple[Citation, ...]) -> Lemma | None:
    """The claim as a lemma, if it is proved. It holds if the lemmas that are cited do."""
    verdict = judge(claim, given, by)
    return Lemma.of(Reading(claim, given), verdict.axioms) if verdict.status == Status.PROVED else None


def attempt(
    claim: Expr, given: tuple[Expr, ...], is_false: Doubt = lambda *_: False, by: tuple[Citation, ...] = ()
) -> tuple[claims.Outcome | None, str, tuple[Expr, ...]]:
    """The prover's outcome, or why there is none; and the givens that it did not look at."""
    if states_law(claim, *given, *(lemma.statement for own in by for lemma in (*own.lemmas, *own.needs))):
        by = tuple(own for own in by if all(lemma.holds_beside_a_law for lemma in (*own.lemmas, *own.needs)))
    needed = [statement for statement in given if by or not only_names(statement, claim, given)]
    # A lemma that assumes no more than is given needs no replay, if it is used as it stands.
    plain = [own for own in by if own.is_plain and all({*lemma.premises} <= {*given} for lemma in own.lemmas)]
    known = {lemma.conclusion: None for own in plain for lemma in own.lemmas if lemma.conclusion not in given}
    cited = (lemma.conclusion for own in by for lemma in own.lemmas)
    search = _Search(claim, (*given, *cited), is_false, tuple(own for own in by if own not in plain))
    with working(BUDGET) as work:
        try:
            facts = claims.assumed(Facts(), claim, (*needed, *known))
            outcome = claims.settle(facts, claim, search)
        except OutOfBudget:
            return None, TOO_BIG, ()
        except Unsupported as error:
            return None, str(error), ()
        except RecursionError:
            return None, TOO_DEEP, ()
    axioms = {*outcome.axioms, *(name for citation in by for need in citation.needs for name in need.axioms)}
    outcome = replace(outcome, axioms=tuple(sorted(axioms - {Lemma.name})))
    return outcome, "", tuple(own for position, own in enumerate(needed) if position not in work.consulted)


@dataclass(frozen=True)
class _Search:
    claim: Expr
    stated: tuple[Expr, ...]  # the givens, and what the cited lemmas say
    is_false: Doubt
    by: tuple[Citation, ...]
    suggest = staticmethod(suggestions)
    sufficient = staticmethod(sufficient)

    def recall(self, under_premise: bool) -> list[Callable[[Any], list[Theorem]]]:
        cited = [partial(theorems, citation=own) for own in self.by if own.under_premise == under_premise]
        return [partial(inverses.from_premises, claim=self.claim), *cited] if under_premise else [*cited]

    def work(self, goals: list[Goal], statement: Expr, conditions: tuple[Expr, ...]) -> None:
        """Prove and doubt by turns, harder each time. A second goal may hold where the first is false."""
        probability.remember(goals[0], statement)
        inverses.remember(goals[0], statement, (self.claim, *self.stated))
        provers, hopeless = [Prover(goal) for goal in goals], False
        budget = GOAL_BUDGET // len(goals) ** 2
        for share, brief in ((QUICK_BUDGET, True), (budget // 2, False)):
            if any(prover.run(share) for prover in reversed(provers[hopeless:])):
                return
            if conditions and statement is not self.claim:
                return  # the verdict is conditional already, and one more condition does no harm
            hopeless = hopeless or self.is_false(statement, conditions, brief)
        any(prover.run(budget) for prover in provers[hopeless:])


def _judge(claim: Expr, given: tuple[Expr, ...], by: tuple[Citation, ...]) -> Verdict:
    search = refuter.search_for(claim, given)
    found = search.probe()
    if found.counterexample:
        return _refuted(found)
    hunt = cache(refuter.hunt)

    def is_false(statement: Expr, conditions: tuple[Expr, ...], brief: bool) -> bool:
        if statement is claim:
            evaluable = found.points or found.undefined or isinstance(claim, t.Relation)
            return bool(evaluable) and hunt(claim, given, brief).counterexample is not None
        whole = hunt(claim, given, True)  # where it is undefined, some condition is false, so look hard for that
        brief = brief and not whole.undefined
        return bool(whole.counterexample or hunt(statement, (*given, *conditions), brief).counterexample)

    outcome, obstacle, idle = attempt(claim, given, is_false, by)
    apart = () if outcome and outcome.proved else sum(refuter.unrelated(given, claim), ())
    if apart and not hunt(claim, given, True).counterexample:  # the search may have lost its way among them
        second, _, unused = attempt(claim, tuple(own for own in given if own not in apart), is_false, by)
        if second and second.proved:
            outcome, idle = second, tuple(own for own in given if own in apart or own in unused)
    if outcome and outcome.impossible:
        reason = NOWHERE_DEFINED if outcome.conditions else "the givens contradict each other"
        return Verdict(Status.INVALID, reason, conditions=outcome.conditions)
    granted = tuple(f"the usual regularity grants that {own}" for own in (outcome.granted if outcome else ()))
    is_proved = outcome is not None and outcome.proved and not outcome.conditions
    if is_proved and (found := search.confirm()).counterexample:
        return _refuted(found)
    if outcome and is_proved and found.witness and not found.undefined:
        remarks = (f"the givens were met only at {found.special_sizes}",) * bool(found.special_sizes) + granted
        return Verdict(
            Status.PROVED,
            method(outcome.goal),
            unused=idle,
            remarks=remarks,
            axioms=outcome.axioms,
            points=found.points,
        )

    undefined, found = found.undefined, hunt(claim, given, True)
    if not (found.counterexample or (found.points and outcome and outcome.proved and outcome.conditions)):
        found = hunt(claim, given, False)
    found = replace(found, undefined=found.undefined or undefined)
    if found.counterexample:
        return _refuted(found)
    if not found.witness:
        if _contradictory(given):
            return Verdict(Status.INVALID, "the givens contradict each other")
        return Verdict(Status.UNDECIDED, f"no point was found that meets the givens: {found.obstacle}")
    if outcome and found.undefined and not found.points and _contradictory(given + outcome.conditions):
        return Verdict(Status.INVALID, f"{NOWHERE_DEFINED}: {found.undefined}", conditions=outcome.conditions)
    if found.undefined and _is_constant(claim):
        return Verdict(Status.INVALID, f"the claim is undefined: {found.undefined}")
    if outcome and outcome.proved and outcome.conditions:
        for constant in filter(_is_constant, outcome.conditions):
            if (tried := hunt(constant, (), True)).counterexample or tried.undefined:
                return Verdict(Status.UNDECIDED, f"not proved, as it does not hold that {text(constant)}")
        reason = f"true once it is given that: {'; '.join(map(text, outcome.conditions))}"
        return Verdict(
            Status.CONDITIONAL, reason, conditions=outcome.conditions, remarks=granted, axioms=outcome.axioms
        )
    if found.undefined:
        conditions = outcome.conditions if outcome else ()
        return Verdict(Status.UNDECIDED, f"not proved, and undefined at {found.undefined}", conditions=conditions)
    if outcome and outcome.proved:
        return Verdict(Status.PROVED, method(outcome.goal), remarks=granted, axioms=outcome.axioms, points=found.points)
    if outcome is None or not found.points:
        return Verdict(
            Status.UNDECIDED, obstacle or f"no proof was found, and it cannot be evaluated: {found.obstacle}"
        )
    if found.untested:
        return Verdict(Status.UNDECIDED, f"no proof was found, and it could not be tested: {found.untested}")
    reason = f"no proof was found, and no counterexample at {found.points} point{'s' * (found.points > 1)}"
    return Verdict(Status.TESTED, reason, leftover=leftover(outcome.goal), points=found.points)


@contextmanager
def _collecting_later() -> Iterator[None]:
    """A verdict makes many objects that all die with it. Sifting them meanwhile can take a third of its time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _refusal(error: Exception) -> Verdict:
    if isinstance(error, NotationError):
        return Verdict(Status.INVALID, str(error))
    if isinstance(error, RecursionError | Unsupported):
        return Verdict(Status.UNDECIDED, str(error) if isinstance(error, Unsupported) else TOO_DEEP)
    return Verdict(Status.UNDECIDED, f"{OWN_FAULT}: {error!r}")


def _refuted(found: refuter.Findings) -> Verdict:
    return Verdict(Status.REFUTED, f"false at {found.counterexample}", found.counterexample)


def _is_constant(expr: Expr) -> bool:
    unknown = (node for node in walk(expr) if isinstance(node, t.Apply) and node.function.is_unknown)
    return not free_symbols(expr) and next(unknown, None) is None


def _contradictory(given: tuple[Expr, ...]) -> bool:
    outcome = attempt(t.FALSE, given)[0]
    return outcome is not None and outcome.proved
