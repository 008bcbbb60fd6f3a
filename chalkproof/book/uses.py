"""The graph's edges, read off the definitions in a formula and the results that its steps name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.traversal import walk
from ..script.definitions import AssumptionEntry, Defined, DefinitionEntry, OwnFunction
from ..script.entries import Entry
from ..script.results import Result

Node = TypeVar("Node")


def uses(entry: Entry) -> list[Entry]:
    """What a result, definition or assumption names directly."""
    named: list[Entry] = []
    if isinstance(entry, Result):
        record = entry.record
        named = [*record.hypotheses, *(fact.source for c in record.chains for line in c.lines for fact in line.by)]
    return [used for used in dict.fromkeys((*named_in(formulas(entry)), *named)) if used is not entry]


def in_order(nodes: Sequence[Node], beneath: Callable[[Node], Sequence[Node]]) -> list[Node]:
    """The nodes and all beneath them, each after what it uses unless that would close a cycle."""
    found, seen = [], set()
    stack = [(node, False) for node in reversed(nodes)]
    while stack:
        node, ready = stack.pop()
        if ready:
            found.append(node)
        elif node not in seen:
            seen.add(node)
            stack += [(node, True), *((used, False) for used in reversed(beneath(node)))]
    return found


def formulas(entry: Entry) -> list[Expr]:
    match entry:
        case Result(record=record):
            lines = (line.expr for chain in record.chains for line in chain.lines if line.expr is not None)
            return [*record.assumptions, *lines]
        case DefinitionEntry():
            return [entry.definition.body]
        case AssumptionEntry():
            return list(entry.statements())
    return []


def named_in(exprs: Iterable[Expr]) -> Iterator[Entry]:
    """The definitions and functions that a reader sees, not those inside their bodies."""
    stack, seen = list(exprs)[::-1], set()
    while stack:
        if (node := stack.pop()) in seen:
            continue
        seen.add(node)
        parts = node.children
        match node:
            case t.Named(Defined(entry=Entry() as entry), arguments):
                parts = arguments
                yield entry
            case t.Apply(OwnFunction(entry=Entry() as entry)):
                yield entry
        stack.extend(reversed(parts))


def own_functions(exprs: Iterable[Expr]) -> Iterator[Entry]:
    """The author's functions, however deep in definitions or in one another's derivatives."""
    pending, seen = [t.And(tuple(exprs))], set()
    while pending:
        for node in walk(pending.pop()):
            match node:
                case t.Apply(OwnFunction(entry=AssumptionEntry() as entry, domain=domain)) if entry not in seen:
                    seen.add(entry)
                    pending.append(t.And((*entry.statements(), domain(t.Symbol("t")) if domain else t.TRUE)))
                    yield entry
