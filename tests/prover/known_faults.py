"""Puts mended faults back, one at a time, to measure what the random campaign can find.

python tests/prover/known_faults.py FIRST LAST

runs the campaign on those seeds as the code stands, and then with each fault, on the seeds that reach it, until one
catches it. It exits with 1 if the code as it stands has a fault, or if one of these can no longer be put back.
"""

import ast
import gc
import sys
from collections import defaultdict
from typing import NamedTuple

from mutation import instrument, reached, switch


class Fault(NamedTuple):
    """In the `function`, wherever in the package it is, the expression `right` becomes `wrong`. Some take two."""

    name: str  # that of its false claim, in `witnesses`
    function: str
    right: str
    wrong: str
    when: str = "True"  # elsewhere it stays right


def unreplayed(name):
    """Take a script's word for what a result says at other arguments, so that a slip there is a false proof."""
    right = "Citation(fact.origin.lemmas, meant.uses, meant.statements, proofs, bool(unmet) or repeats_premise)"
    return Fault(name, "cite", right, "Citation(tuple(Lemma(unmet, own) for own in meant.statements))")


FAULTS = {
    "smoothness near a point": [
        Fault("a pole in a range that grows", "holds_nearby", "name not in index.size.free", "True"),
        Fault("a jump in what a limit needs", "holds_nearby", "smooth(facts, poly, name, place)", "TRUE"),
        Fault("a pole in what a branch needs", "holds_nearby", "negate(of(negate(premise)))", "premise"),
        Fault(
            "a limit is defined nearby, not only at its point",
            "_by_continuity",
            "_provide_nearby(scope, inner, name, (), point)",
            "scope.absorb(inner, lambda own: rewrite.restate(scope.facts, own, {name: point}))",
        ),
        Fault(
            "an integral's ends may tend to a pole",
            "smooth",
            "smooth(facts, body, own, evident=evident)",
            "TRUE",
        ),
    ],
    "a sufficient condition taken as necessary": [
        Fault("a real power may have a negative base", "_power", "t.Or((base > 0, integer, counts))", "base > 0"),
        Fault("a matrix power may be negative", "domain", "(exponent >= 0) | invertible", "exponent >= 0"),
        Fault(
            "a given slope may lie on a join",
            "assume",
            "Implies(scope.proviso, formula)",
            "rewrite.And((scope.proviso, formula))",
        ),
        Fault("the last case of a given may be the true one", "_any_decides", "condition.unless(*later)", "condition"),
    ],
    "givens guessed to be definitions": [
        Fault("a premise ties a symbol", "_elaborated", "context.given(premise)", "context"),
        Fault(
            "a substitution moves what is tied",
            "_elaborated",
            "t.Elementwise",
            "t.Elementwise | t.At",
        ),
        Fault(
            "a definition narrows nothing",
            "only_names",
            "left is statement.left or not (name.sign or name.integer)",
            "False",
        ),
    ],
    "sizes and infinity without a type": [
        Fault(
            "a pole in a stack's end",
            "_conditions",
            "of(expr.lower, expr.upper)",
            "of()",
            "isinstance(expr, t.Stack)",
        ),
        Fault("a matrix keeps its size", "binding", "own in self.bindings", "False", "own in self.bindings"),
        Fault(
            "an interval from infinity is empty",
            "_between",
            "node.lower == t.INFINITY",
            "False",
            "node.lower == t.INFINITY",
        ),
    ],
    "a fact leaves its scope": [
        Fault(
            "a square under a sum stays there",
            "settle",
            "proof.meets(condition)",
            "proof.meets(condition)"
            " and not setattr(proof.scope, 'facts', assume(proof.scope.facts, condition.usual)[0])",
            "isinstance(condition.exact, t.ForAll)",
        ),
        Fault(
            "a result is used only where its argument is defined", "_defined", "t.Relation('=', value, value)", "t.TRUE"
        ),
        unreplayed("a result is used only where its argument is defined"),
    ],
    "a declared domain ignored": [
        Fault("a definition on the integers says nothing between them", "expander", "variable.integer", "False"),
        Fault(
            "a range does not widen a result",
            "for_all",
            "declared(replace(symbol, integer=False), symbol).children",
            "()",
        ),
        unreplayed("a range does not widen a result"),
    ],
    "capture": [
        Fault(
            "a chord's end is not its share",
            "_convex",
            "fresh(t.Symbol('t'), node, a, b)",
            "fresh(t.Symbol('t'), node)",
            "node.variable.name == 't'",
        ),
    ],
}


class PuttingBack(ast.NodeTransformer):
    def __init__(self, faults):
        self.faults, self.inside, self.changed = faults, [], False

    def module(self, name, tree):
        self.changed = False
        self.visit(tree)
        return tree if self.changed else None

    def visit(self, node):
        outside = self.inside
        if isinstance(node, ast.FunctionDef):
            self.inside = outside + [fault for fault in self.faults if fault.function == node.name]
        here = [own for own in self.inside if ast.dump(parsed(own.right)) == ast.dump(node)]
        node, self.inside = self.generic_visit(node), outside
        for fault in here:
            is_on = ast.BoolOp(ast.And(), [parsed(fault.when), reached(fault.name)])
            node, self.changed = ast.IfExp(is_on, parsed(fault.wrong), node), True
        return node


def parsed(expression):
    return ast.parse(expression, mode="eval").body


def main(first, last):
    gc.set_threshold(50_000)
    instrument(PuttingBack([fault for group in FAULTS.values() for fault in group]).module)
    from soundness import Trials, without_refuter  # only now, as they import the package
    from witnesses import is_proved

    causes = {fault.name: cause for cause, group in FAULTS.items() for fault in group}
    stale = []
    for name in causes:
        with switch.on(name), without_refuter():
            if not is_proved(name):
                stale.append(name)
                print(f"cannot be put back: {name}", flush=True)

    trials, reaching = Trials(), defaultdict(list)
    switch.reached.clear()
    for seed in trials.each(range(first, last)):
        for name in switch.reached if seed not in trials.faulty else ():
            reaching[name].append(seed)
        switch.reached.clear()
    print(*trials.faults, trials, sep="\n", flush=True)

    caught = 0
    for name in (name for name in causes if name not in stale):
        with switch.on(name):
            found = Trials().first_fault(reaching[name])
        caught += found is not None
        print(f"{causes[name]}: {name}\n    {found or f'MISSED by {len(reaching[name])} seeds'}", flush=True)
    print(f"caught {caught} of {len(causes)}")
    return int(bool(stale or trials.faults))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
