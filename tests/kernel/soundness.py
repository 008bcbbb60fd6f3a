"""Sets the prover against evaluation on random claims.

python tests/kernel/soundness.py FIRST LAST [BUDGET]

runs the seeds from FIRST up to LAST, prints each fault and the counts, and exits with 1 if there was a fault.
"""

import gc
import sys
from collections import Counter
from contextlib import suppress
from unittest.mock import patch

from flint import ctx
from generator import Terms, is_well_shaped
from kernel_vocabulary import eq, t

from chalkproof import verifier
from chalkproof.core import signs
from chalkproof.core.work import OutOfBudget, working
from chalkproof.elaborate.claims import assume, assumed
from chalkproof.elaborate.definedness import conditions as needs
from chalkproof.elaborate.statements import SIGNS
from chalkproof.elaborate.terms import Translator
from chalkproof.notation.expr import NotationError, Unsupported
from chalkproof.refuter.cases import cases
from chalkproof.refuter.draws import GENERIC, SIMPLE, STYLES
from chalkproof.refuter.trial import Outcome, Problem, Scenario
from chalkproof.search.facts import Facts
from chalkproof.search.raising import raised
from chalkproof.search.suggestions import suggestions
from chalkproof.verdict import Status

SMALL_BUDGET, LOWERING_BUDGET = 300, 2000
POINTS, STEPS_A_POINT = 8, 3000
JUDGE_EVERY = 500  # seeds, at the small budget; the refuter's full hunt costs as much as fifty claims


class Trials:
    """`budget` is the work allowed for the search on one goal."""

    def __init__(self, budget=SMALL_BUDGET):
        self.budget, self.counts, self.faults = budget, Counter(), []

    def run(self, seed):
        self.seed, self.terms = seed, Terms(seed)
        quick = min(self.budget, verifier.QUICK_BUDGET)
        budgets = {
            "QUICK_BUDGET": quick,
            "GOAL_BUDGET": self.budget - quick,
            "BUDGET": LOWERING_BUDGET + 2 * self.budget,
        }
        with patch.multiple(verifier, **budgets):
            for claim, given in self._true_claims():
                conditions = self._prove("true", claim, given)
                if seed % JUDGE_EVERY < 2 or self.budget > SMALL_BUDGET:
                    self._judge(claim, given, true=True)
                    self._judge(*self.terms.near_miss(claim, given), true=False)
                for _ in range(0 if conditions is None else 2):
                    self._prove("near miss", *self.terms.near_miss(claim, given + conditions))

    def _true_claims(self):
        """A law; or a term against its normal form, and against the sign that the kernel sees in it."""
        if self.seed % 2:
            claim, given = self.terms.law()
            return [(claim, given)] if is_well_shaped(claim, *given) else []
        term = self.terms.scalar(self.terms.choice((2, 2, 3)))
        given = self.terms.givens(term)
        if not is_well_shaped(eq(term, 0), *given):
            return []
        try:
            with working(LOWERING_BUDGET):
                facts = assumed(Facts(), eq(term, 0), given)
                conditions = tuple(own.usual for own in needs(term) if not Translator(facts).is_evident(own.usual))
                scope = Translator(assume(facts, t.And(conditions))[0])
                poly = scope.term(term)
                form, seen = raised(poly), signs.sign(scope.facts, poly)
                conditions += tuple(own for proviso in scope.provisos for own in suggestions(term, proviso[0]))
        except (OutOfBudget, Unsupported, RecursionError):
            return []
        except Exception as error:
            self._fault(f"lowering raised {error!r}", eq(term, 0), given)
            return []
        if conditions:
            self._prove("near miss", *self.terms.leak(term, conditions, given))
        given += conditions
        claims = [eq(term, form), *(t.Relation(op, term, t.ZERO) for op in SIGNS if SIGNS[op] == seen and poly.atoms)]
        found = self._evaluate(claims[0], given)
        self.counts["normal forms"] += 1
        self.counts["normal forms evaluated"] += Outcome.HOLDS in found
        if Outcome.FAILS in found:
            self._fault("the normal form has another value", claims[0], given)
            return []
        return [(claim, given) for claim in claims if is_well_shaped(claim, *given)]

    def _prove(self, kind, claim, given):
        """The conditions under which the claim was proved, or None."""
        self.counts["claims"] += 1
        self.counts[f"{kind}: claims"] += 1
        try:
            outcome = verifier.attempt(claim, given)[0]
        except Exception as error:
            self._fault(f"the prover raised {error!r}", claim, given)
            return None
        if outcome is None or not outcome.proved:
            return None
        self.counts[f"{kind}: {'proved under conditions' if outcome.conditions else 'proved'}"] += 1
        found = self._evaluate(claim, given + outcome.conditions)
        self.counts["proofs evaluated"] += Outcome.HOLDS in found
        if Outcome.FAILS in found:
            self._fault("proved, but false", claim, given + outcome.conditions)
        elif Outcome.UNDEFINED in found and not outcome.conditions:
            self._fault("proved, but undefined", claim, given)
        return None if outcome.impossible else outcome.conditions

    def _judge(self, claim, given, true):
        self.counts["judged"] += 1
        verdict = verifier.judge(claim, given)
        if verdict.reason.startswith(verifier.OWN_FAULT) or (true and verdict.status is Status.REFUTED):
            self._fault(str(verdict), claim, given)

    def _evaluate(self, claim, given):
        """What the claim does at a few points that meet the givens: small sizes, empty ranges and plain numbers."""
        problem, found = Problem(claim, given, self.seed), set()
        with ctx.workprec(192), suppress(NotationError, Unsupported, RecursionError):
            scenarios = [Scenario(problem, case) for case in cases(claim, given)]
            misses = 0
            for turn in range(POINTS if scenarios else 0):
                scenario, rng = scenarios[turn % len(scenarios)], problem.rng
                symbols = [problem.machine.symbols[slot] for slot in scenario.sizes]
                sizes = [rng.choice((int(symbol.sign == "positive"), 1, 2, 3)) for symbol in symbols]
                problem.allow(STEPS_A_POINT)
                outcome = Outcome.OPEN
                with problem.at_most(STEPS_A_POINT):
                    if trial := scenario.start(sizes, (GENERIC, SIMPLE)[turn] if turn < 2 else rng.choice(STYLES)):
                        outcome = trial.judge()
                found.add(outcome)
                misses += outcome is Outcome.OPEN
                if misses == 3:
                    break
        return found

    def _fault(self, what, claim, given):
        self.faults.append(f"seed {self.seed}: {what}: {claim}" + "".join(f"; given {own}" for own in given))


def main(first, last, budget=SMALL_BUDGET):
    trials = Trials(budget)
    for seed in range(first, last):
        reported = len(trials.faults)
        trials.run(seed)
        for fault in trials.faults[reported:]:
            print(fault, flush=True)
        if (seed + 1 - first) % 1000 == 0 or seed + 1 == last:
            print(f"up to seed {seed}: {len(trials.faults)} faults, {dict(sorted(trials.counts.items()))}", flush=True)
    return int(bool(trials.faults))


if __name__ == "__main__":
    gc.set_threshold(50_000)  # collecting at the usual rate takes a tenth of the time
    sys.exit(main(*map(int, sys.argv[1:])))
