"""Sets the prover, with the refuter off, against evaluation on random claims and scripts.

python tests/prover/soundness.py FIRST LAST [BUDGET]

runs the seeds from FIRST up to LAST, prints each fault and the counts, and exits with 1 if there was a fault.
"""

import gc
import sys
from collections import Counter
from contextlib import contextmanager, suppress
from functools import reduce
from unittest.mock import patch

from boundaries import ALGEBRA, ARRAYS, CALCULUS, Boundaries, scalars_in
from evaluation import EVERY_STYLE, ON_EDGES, false_somewhere, outcomes
from generator import Terms, is_well_shaped
from mutation import forget
from prover_vocabulary import c, eq, has, t
from scripts import Scripts, accepted, showing
from tied import Tied

from chalkproof import verifier
from chalkproof.core import signs
from chalkproof.core.work import OutOfBudget, working
from chalkproof.elaborate.claims import assume, assumed
from chalkproof.elaborate.definedness import conditions as needs
from chalkproof.elaborate.statements import SIGNS
from chalkproof.elaborate.terms import Translator
from chalkproof.notation.expr import NotationError, Unsupported
from chalkproof.refuter.search import Findings, Search
from chalkproof.refuter.trial import Outcome
from chalkproof.search.facts import Facts
from chalkproof.search.raising import can_raise, raised
from chalkproof.search.suggestions import suggestions
from chalkproof.verdict import Status, Verdict

SMALL_BUDGET, LOWERING_BUDGET = 300, 2000
JUDGE_EVERY = 25  # laws and normal forms, at the small budget; the refuter's full hunt costs as much as fifty claims
KINDS = ("law", "value", "leak", "inference", "value", "tie", "normal_form", "domain", "script", "domain")  # by seed
REFUTER = Search._run  # every search of it goes through this


@contextmanager
def without_refuter():
    """It says that the givens can be met, and finds nothing else. No verdict that was reached so is kept."""
    forget()
    try:
        with patch.object(Search, "_run", lambda *_: Findings(witness=True)):
            yield
    finally:
        forget()


def seeds_of(kind, first, last):
    return [seed for seed in range(first, last) if KINDS[seed % len(KINDS)] == kind]


class Trials:
    """`budget` is the work allowed for the search on one goal."""

    def __init__(self, budget=SMALL_BUDGET):
        self.budget, self.counts, self.faults, self.faulty = budget, Counter(), [], set()

    def __str__(self):
        return f"{len(self.faults)} faults, {dict(sorted(self.counts.items()))}"

    def each(self, seeds):
        """Run the seeds, and yield each when it is done."""
        quick = min(self.budget, verifier.QUICK_BUDGET)
        limits = {
            "QUICK_BUDGET": quick,
            "GOAL_BUDGET": self.budget - quick,
            "BUDGET": LOWERING_BUDGET + 2 * self.budget,
        }
        with without_refuter(), patch.multiple(verifier, **limits):
            for self.seed in seeds:
                self.kind = KINDS[self.seed % len(KINDS)]
                self.styles = EVERY_STYLE if self.kind in ("law", "normal_form") else ON_EDGES
                try:
                    getattr(self, f"_{self.kind}")()
                except Exception as error:
                    self._fault(f"raised {error!r}", t.TRUE, ())
                yield self.seed

    def run(self, seeds):
        for _ in self.each(seeds):
            pass
        return self

    def first_fault(self, seeds):
        return next((self.faults[0] for _ in self.each(seeds) if self.faults), None)

    # The kinds of trial

    def _law(self):
        terms = Terms(self.seed)
        self._true_and_near_misses(terms, *terms.law())

    def _normal_form(self):
        """A term against its normal form, and against the sign that the prover sees in it."""
        terms = Terms(self.seed)
        term = terms.scalar(terms.choice((2, 2, 3)))
        given = terms.givens(term)
        if (lowered := _lowered(term, given)) is None:
            return
        form, comparisons, conditions = lowered
        if conditions:
            self._prove(*terms.leak(term, conditions, given))
        given += conditions
        found = outcomes(eq(term, form), given, self.seed, self.styles)
        self.counts["normal forms"] += 1
        self.counts["normal forms evaluated"] += Outcome.HOLDS in found
        if Outcome.FAILS in found:
            self._fault("the normal form has another value", eq(term, form), given)
            return
        for claim in (eq(term, form), *comparisons):
            self._true_and_near_misses(terms, claim, given)

    def _value(self):
        """A term at its edges, against what the prover makes of it away from them."""
        terms = Boundaries(self.seed)
        term = terms.made(terms.choice((*CALCULUS, "slope", "slope", "limit", *terms.kinds)), terms.choice((2, 3, 3)))
        if not is_well_shaped(eq(term, 0)):
            return
        given = terms.placing(term)
        form, _, conditions = _lowered(term, given) or (term, (), ())
        if self._prove(eq(term, form), given) != () and conditions:
            self._prove(*terms.near_miss(eq(term, form), given + conditions))

    def _domain(self):
        """A term that is 0 wherever it is defined."""
        terms = Boundaries(self.seed)
        for _ in range(3):
            if is_well_shaped(claim := eq(terms.vanishing(), 0)):
                self._prove(claim, terms.placing(claim.left))

    def _leak(self):
        """What is false at some point that meets the givens does not follow from them."""
        terms = Boundaries(self.seed)
        given = tuple(terms.statement(terms.choice((0, 0, 1, 1, 2))) for _ in range(terms.choice((1, 1, 2))))
        if terms.random() < 0.4:
            given = (eq(c, terms.made(terms.choice(ALGEBRA + ARRAYS + CALCULUS), terms.choice((1, 1, 2)))),)
        for claim in self._falsehoods(terms, t.And(given), given):
            term = terms.scalar(2)
            others = (t.Implies(t.And(given), claim), ()), (eq(term, term) & claim, given)
            self._prove(*terms.choice([(claim, given)] * 3 + [*others]))

    def _inference(self):
        """A step of logic on statements that may be undefined."""
        terms = Boundaries(self.seed)
        claim, given = terms.inference()
        if (conditions := self._prove(claim, given)) is not None:
            self._prove(*terms.near_miss(claim, given + conditions))

    def _tie(self):
        """A term beside equations, against its value with them ignored, followed, and followed too far."""
        terms = Tied(self.seed)
        term, ties = terms.network()

        def meant(expr, kinds=True):
            return reduce(lambda expr, tie: tie.written_out(expr, kinds), ties, expr)

        equations, solved = zip(*map(terms.equation, ties), strict=True)
        closed = tuple(
            own if tie.parameter is None else t.ForAll(own, tie.parameter)
            for own, tie in zip(equations, ties, strict=True)
        )
        readings = dict.fromkeys((term, meant(term), meant(term, kinds=False)))
        values = [eq(term, lowered[0]) for own in readings if (lowered := _lowered(own, ()))]
        claims = [*dict.fromkeys(values), *self._falsehoods(terms, meant(term), (), points=1)]
        way = terms.choice(("verify", "verify", "premise", "script"))
        for claim in filter(is_well_shaped, claims):
            if way == "verify" and all(solved):  # there a definition restricts nothing
                verdict, known = verifier.verify(claim, equations), ()
            elif way == "script":
                chains = self._accepted(showing(claim, closed))
                verdict, known = chains[0].lines[0].verdict if chains else None, closed
            else:
                verdict, known = verifier.verify(terms.under(closed, claim)), closed
            self.counts["tie: claims"] += 1
            if verdict and verdict.reason.startswith(verifier.OWN_FAULT):
                self._fault(str(verdict), claim, equations)
            if verdict and verdict.status is Status.PROVED and not any("locates" in own for own in verdict.remarks):
                self._check(meant(claim), known, f", by {way}, as {claim} beside {', '.join(map(str, equations))}")

    def _script(self):
        """A chain; or a result, and lines that name it."""
        terms = Scripts(self.seed)
        if terms.random() < 0.2:
            self._check_script(terms.chain(), terms.uses)
            return
        statement, assumptions = terms.lemma()
        lemma = showing(statement, assumptions)
        if not self._check_script(lemma, terms.uses):
            return
        for _ in range(3):
            terms.uses = [f"by the result {statement}, under {', '.join(map(str, assumptions)) or 'nothing'}"]
            with suppress(NotationError, Unsupported):
                fact, assumed = lemma, assumptions
                for _ in range(terms.choice((1, 1, 2))):
                    fact, assumed = terms.use(fact, assumed)
                lines = [fact.statement, fact.statement, *self._falsehoods(terms, fact.statement, (), points=1)]
                self._check_script(terms.naming(fact, terms.choice(lines), assumed), terms.uses)

    # Proving and judging

    def _true_and_near_misses(self, terms, claim, given):
        if not is_well_shaped(claim, *given):
            return
        conditions = self._prove(claim, given)
        self.counts["true claims"] += 1
        self.counts["true claims proved"] += conditions == ()
        if self.seed // len(KINDS) % JUDGE_EVERY == 0 or self.budget > SMALL_BUDGET:
            self._judge(claim, given, true=True)
            self._judge(*terms.near_miss(claim, given), true=False)
        for _ in range(0 if conditions is None else 2):
            self._prove(*terms.near_miss(claim, given + conditions))

    def _falsehoods(self, terms, about, given, points=4):
        """Statements about the symbols of an expression. Each is false at some point that meets the givens."""
        if not is_well_shaped(*given):
            return []
        symbols = scalars_in(about)
        signs = [own for symbol in symbols for own in (symbol >= 0, symbol <= 0, eq(symbol, 0), has("integer", symbol))]
        bounds = [own for symbol in symbols for own in (~eq(symbol, 0), symbol < 1, symbol > -1)]
        found = false_somewhere(signs + bounds, given, self.seed, points)
        return [t.Or(tuple(terms.sample(own, min(len(own), 6)))) for own in found if own]

    def _prove(self, claim, given):
        """The conditions under which the claim was proved, or None."""
        if not is_well_shaped(claim, *given):
            return None
        self.counts[f"{self.kind}: claims"] += 1
        try:
            outcome = verifier.attempt(claim, given)[0]
        except NotationError:  # its verdict is `invalid`
            return None
        except Exception as error:
            return self._fault(f"the prover raised {error!r}", claim, given)
        if outcome is None or not outcome.proved:
            return None
        self._check(claim, given + outcome.conditions)
        return None if outcome.impossible else outcome.conditions

    def _accepted(self, result):
        with suppress(NotationError, Unsupported):
            return accepted(result)
        return ()

    def _check_script(self, result, uses):
        self.counts["script: claims"] += 1
        for chain in (chains := self._accepted(result)):
            if not isinstance(reading := verifier.read(chain.conclusion, chain.assumed), Verdict):
                self._check(reading.claim, reading.given, f", in a script {' '.join(uses)}")
        return bool(chains)

    def _check(self, claim, given, how=""):
        found = outcomes(claim, given, self.seed, self.styles)
        self.counts[f"{self.kind}: proved"] += 1
        self.counts[f"{self.kind}: proofs evaluated"] += Outcome.HOLDS in found
        if found & {Outcome.FAILS, Outcome.UNDEFINED}:
            self._fault(f"proved{how}, but {'false' if Outcome.FAILS in found else 'undefined'}", claim, given)

    def _judge(self, claim, given, true):
        """With the refuter on, which must not refute what is true."""
        self.counts["judged"] += 1
        with patch.object(Search, "_run", REFUTER):
            verdict = verifier.judge(claim, given)
        if verdict.reason.startswith(verifier.OWN_FAULT) or (true and verdict.status is Status.REFUTED):
            self._fault(str(verdict), claim, given)

    def _fault(self, what, claim, given):
        self.faulty.add(self.seed)
        self.faults.append(f"seed {self.seed}: {what}: {claim}" + "".join(f"; given {own}" for own in given))


def _lowered(term, given):
    """The term's normal form, the comparison with 0 that the prover sees, if any, and the conditions for both."""
    if not is_well_shaped(eq(term, 0), *given):
        return None
    with suppress(OutOfBudget, Unsupported, RecursionError), working(LOWERING_BUDGET):
        facts = assumed(Facts(), eq(term, 0), given)
        conditions = tuple(own.usual for own in needs(term) if not Translator(facts).is_evident(own.usual))
        scope = Translator(assume(facts, t.And(conditions))[0])
        poly = scope.term(term)
        if not can_raise(poly):
            return None
        form, seen = raised(poly), signs.sign(scope.facts, poly)
        conditions += tuple(own for proviso in scope.provisos for own in suggestions(term, proviso[0]))
        return form, [t.Relation(op, term, t.ZERO) for op in SIGNS if SIGNS[op] == seen and poly.atoms], conditions
    return None


def main(first, last, budget=SMALL_BUDGET):
    trials, reported = Trials(budget), 0
    for seed in trials.each(range(first, last)):
        for fault in trials.faults[reported:]:
            print(fault, flush=True)
        reported = len(trials.faults)
        if (seed + 1 - first) % 1000 == 0 or seed + 1 == last:
            print(f"up to seed {seed}: {trials}", flush=True)
    return int(bool(trials.faults))


if __name__ == "__main__":
    gc.set_threshold(50_000)  # collecting at the usual rate takes a tenth of the time
    sys.exit(main(*map(int, sys.argv[1:])))
