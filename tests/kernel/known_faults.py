"""Puts mended faults back, one at a time, to measure what the random campaign can find.

python tests/kernel/known_faults.py FIRST LAST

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
    """In the `function`, wherever in the package it is, the expression `right` becomes `wrong`."""

    name: str  # that of its false claim, in `witnesses`
    function: str
    right: str
    wrong: str
    when: str = "True"  # elsewhere it stays right


FAULTS = {
    "smoothness near a point": [
        Fault("a pole in a range that grows", "holds_nearby", "name not in index.size.free", "True"),
        Fault("a jump in what a limit needs", "holds_nearby", "smooth(facts, poly, name, place)", "TRUE"),
        Fault("a pole in what a branch needs", "holds_nearby", "negate(of(negate(premise)))", "premise"),
        Fault(
            "a limit is defined nearby, not only at its point",
            "_limit",
            "_provide_nearby(scope, inner, name, (), point)",
            "scope.absorb(inner, lambda own: rewrite.restate(scope.facts, own, {name: point}))",
        ),
        Fault(
            "an integral's ends may tend to a pole",
            "smooth",
            "smooth(facts, atom.body, atom.bound[0], evident=False)",
            "TRUE",
        ),
    ],
    "a sufficient condition taken as necessary": [
        Fault("a real power may have a negative base", "_power", "t.Or((base > 0, integer, counts))", "base > 0"),
        Fault("a matrix power may be negative", "domain", "(exponent >= 0) | invertible", "exponent >= 0"),
        Fault(
            "a series of zeros converges",
            "assume",
            "Given(scope.proviso, formula)",
            "rewrite.All((scope.proviso, formula))",
        ),
        Fault("the last case of a given may be the true one", "_any_decides", "condition.unless(*later)", "condition"),
    ],
    "givens guessed to be definitions": [
        Fault("a premise ties a symbol", "_elaborated", "context.given(premise)", "context"),
        Fault(
            "a substitution moves what is tied",
            "_elaborated",
            "t.ForAll | t.Elementwise",
            "t.ForAll | t.Elementwise | t.At",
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
    ],
    "a declared domain ignored": [
        Fault("a definition on the integers says nothing between them", "expander", "variable.integer", "False"),
        Fault(
            "a range does not widen a result",
            "for_all",
            "declared(replace(symbol, integer=False), symbol).children",
            "()",
        ),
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
        self.faults, self.inside, self.placed = faults, [], set()

    def module(self, name, tree):
        before = len(self.placed)
        self.visit(tree)
        return tree if len(self.placed) > before else None

    def visit(self, node):
        outside = self.inside
        if isinstance(node, ast.FunctionDef):
            self.inside = outside + [fault for fault in self.faults if fault.function == node.name]
        for fault in self.inside if isinstance(node, ast.expr) else ():
            if ast.unparse(node) == ast.unparse(ast.parse(fault.right)):
                self.placed.add(fault.name)
                wrong, when = (ast.parse(source, mode="eval").body for source in (fault.wrong, fault.when))
                return ast.IfExp(ast.BoolOp(ast.And(), [when, reached(fault.name)]), wrong, node)
        node, self.inside = self.generic_visit(node), outside
        return node


def main(first, last):
    faults = [fault for group in FAULTS.values() for fault in group]
    gc.set_threshold(50_000)
    instrument(PuttingBack(faults).module)
    from soundness import Trials, without_refuter
    from witnesses import is_proved

    stale = []
    for fault in faults:
        with switch.on(fault.name), without_refuter():
            if not is_proved(fault.name):
                stale.append(fault.name)
    print(*(f"cannot be put back: {name}\n" for name in stale), end="", sep="", flush=True)

    trials, reaching = Trials(), defaultdict(list)
    for seed in trials.each(range(first, last)):
        for name in switch.reached:
            reaching[name] += [] if seed in trials.faulty else [seed]
        switch.reached.clear()
    print(*trials.faults, trials, sep="\n", flush=True)

    caught = 0
    for cause, group in FAULTS.items():
        print(cause)
        for name in (fault.name for fault in group if fault.name not in stale):
            with switch.on(name):
                found = Trials().first_fault(reaching[name])
            caught += found is not None
            print(f"  {'caught' if found else 'MISSED'}: {name} ({len(reaching[name])} seeds reach it)", flush=True)
            if found:
                print(f"    {found}", flush=True)
    print(f"caught {caught} of {len(faults)}")
    return int(bool(stale or trials.faults))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
