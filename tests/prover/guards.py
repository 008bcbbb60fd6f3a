"""Drops each guard of the trusted code in turn, and expects a test to fail.

python tests/prover/guards.py [PYTEST ARGUMENTS]

One pass records which tests make each guard act, and only those are run again without it. The guards are found in the
source: each conjunct of a `need`, each disjunct of a test before `raise Refused`, each call that asks for or passes on
a proviso, and each entry of the definedness table. It exits with 1 if one of them survives.
"""

import ast
import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import pytest
from _pytest.runner import runtestprotocol
from mutation import forget, instrument, reached, switch

TRUSTED = ("chalkproof.core", "chalkproof.elaborate")
TABLE = ("domain", "_nonzero", "_power")  # in elaborate/definedness.py
TESTS = [Path(__file__).parents[1] / own for own in ("core", "elaborate", "prover/test_side_conditions.py")]
SLOW = "not at_random and not sealed"  # and a guard deserves a test of its own


def either(name, mutant, original):
    return ast.IfExp(reached(name), mutant, original)


class Dropping(ast.NodeTransformer):
    def __init__(self):
        self.guards = []

    def module(self, name, tree):
        self.file = name.replace(".", "/") + ".py"
        return self.visit(tree) if name.startswith(TRUSTED) else None

    def guard(self, node):
        self.guards.append(f"{self.file}:{node.lineno}:{node.col_offset + 1}: {ast.unparse(node)}")
        return self.guards[-1]

    def visit_Expr(self, node):
        if isinstance(call := node.value, ast.Call):
            name = getattr(call.func, "attr", getattr(call.func, "id", ""))
            if name == "need":
                call.args[0] = self.needed(call.args[0])
            elif "provide" in name or name == "absorb":
                node.value = either(self.guard(call), ast.Constant(None), call)
        return node

    def needed(self, test):
        match test:
            case ast.BoolOp(ast.And(), parts):
                test.values = list(map(self.needed, parts))
            case ast.Call(ast.Name("all"), [ast.GeneratorExp(ast.BoolOp(ast.And())) as each]):
                each.elt = self.needed(each.elt)
            case _:
                return ast.BoolOp(ast.Or(), [test, reached(self.guard(test))])
        return test

    def visit_If(self, node):
        match node.body:
            case [ast.Raise(ast.Name("Refused"))] if ast.unparse(node.test) != "not condition":  # `need` itself
                is_or = isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.Or)
                parts = [
                    ast.BoolOp(ast.And(), [part, ast.UnaryOp(ast.Not(), reached(self.guard(part)))])
                    for part in (node.test.values if is_or else [node.test])
                ]
                node.test = ast.BoolOp(ast.Or(), parts) if is_or else parts[0]
        return self.generic_visit(node)

    def visit_FunctionDef(self, node):
        if self.file.endswith("definedness.py") and node.name in TABLE:
            for statement in [own for own in ast.walk(node) if isinstance(own, ast.Return)]:
                statement.value = self.entries(statement.value)
        return self.generic_visit(node)

    def entries(self, listed):
        """An expression for several conditions, with a way to drop each."""
        match listed:
            case ast.List(items) | ast.Tuple(items):
                listed.elts = list(map(self.entry, items))
            case ast.IfExp(_, one, other):
                listed.body, listed.orelse = self.entries(one), self.entries(other)
            case ast.ListComp(ast.Name(), [*_, last]) | ast.GeneratorExp(ast.Name(), [*_, last]):
                last.iter = self.entries(last.iter)
            case ast.ListComp(item):
                listed.elt = self.entry(item)
            case _:
                return either(self.guard(listed), ast.List([], ast.Load()), listed)
        return listed

    def entry(self, item):
        if isinstance(item, ast.Starred):
            return ast.Starred(self.entries(item.value), ast.Load())
        if isinstance(item, ast.IfExp):
            return ast.IfExp(item.test, self.entry(item.body), self.entry(item.orelse))
        return either(self.guard(item), ast.parse("t.TRUE", mode="eval").body, item)


class Run:
    """A pytest plugin, in place of its usual loop."""

    def __init__(self, guards):
        self.guards, self.complaints = guards, []

    def pytest_runtestloop(self, session):
        reaching = defaultdict(list)
        for test in session.items:
            forget()
            switch.reached.clear()
            reports = runtestprotocol(test, log=False)
            if any(report.failed for report in reports):
                self.complaints.append(f"fails with every guard in place: {test.nodeid}")
                continue
            for guard in switch.reached:
                reaching[guard].append((sum(report.duration for report in reports), test))
        for guard in self.guards:
            tests = [test for _, test in sorted(reaching[guard], key=lambda timed: timed[0])]
            with switch.on(guard):
                if not any(report.failed for test in tests for report in runtestprotocol(test, log=False)):
                    self.complaints.append(f"survives {len(tests)} tests: {guard}")
        return True


def main(*arguments):
    dropping = Dropping()
    instrument(dropping.module)
    for package in map(import_module, TRUSTED):
        for module in iter_modules(package.__path__):
            import_module(f"{package.__name__}.{module.name}")
    run = Run(dropping.guards)
    status = pytest.main(
        ["-q", "--tb=no", "--no-summary", "-p", "no:cacheprovider", *(arguments or ("-k", SLOW, *map(str, TESTS)))],
        [run],
    )
    print(*run.complaints, f"{len(run.guards)} guards, {len(run.complaints)} complaints", sep="\n")
    return int(bool(status or run.complaints))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
