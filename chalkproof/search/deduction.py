"""Forward reasoning from the rows of the table. Whatever cannot be shown raises `Refused`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from ..core import logic
from ..core.formulas import And, ForAll, Formula, Implies, Literal, Or, conjuncts, negate, polys
from ..core.goal import Goal
from ..core.terms import descend
from ..core.theorem import Theorem
from ..core.work import Refused
from ..elaborate.axioms import instance
from ..notation import tree as t
from ..notation.traversal import free_symbols, walk
from ..theories.axioms import Axiom
from .clauses import Clauses


def deduce(facts: Clauses, row: Axiom, *lemmas: Theorem, universal: Sequence[Theorem] = (), **values: Any) -> Theorem:
    """The row's conclusion, at values that are given by name. Its premises are among the lemmas, or easy."""
    found = instance(facts, row, {own: values[own.name] for own in _variables(row)})
    if not isinstance(both := found.conclusion, Implies):
        return found
    stated = {part for lemma in lemmas for part in conjuncts(lemma.conclusion)}
    met = [_premise(facts, own, lemmas, universal) for own in conjuncts(both.premise) if own not in stated]
    return logic.tautology(facts, both.conclusion, found, *lemmas, *met)


def follows(facts: Clauses, formula: Formula, *lemmas: Theorem) -> Theorem:
    """A formula that the lemmas state, perhaps in another form."""
    if set(conjuncts(formula)) <= {part for lemma in lemmas for part in conjuncts(lemma.conclusion)}:
        return logic.tautology(facts, formula, *lemmas)
    inner = facts.suppose(*(lemma.conclusion for lemma in lemmas))
    return logic.tautology(facts, formula, logic.export(facts, establish(inner, formula)), *lemmas)


def establish(facts: Clauses, formula: Formula, universal: Sequence[Theorem] = ()) -> Theorem:
    """A formula that is evident once it is taken apart. Each `universal` is used at its first quantified name."""
    match formula:
        case And(parts):
            return logic.tautology(facts, formula, *(establish(facts, part, universal) for part in parts))
        case ForAll(names, body):
            return logic.generalise(establish(facts, body, [_at(facts, own, names[0]) for own in universal]), names)
        case Implies(premise, conclusion):
            waiting = [own for own in universal if isinstance(own.conclusion, ForAll)]
            ready = [own for own in universal if own not in waiting]
            inner = facts.assume(premise, *(own.conclusion for own in ready))
            return logic.tautology(facts, formula, logic.export(facts, establish(inner, conclusion, waiting)), *ready)
        case Or(parts):
            for part in reversed(parts):
                with suppress(Refused):
                    others = And(tuple(negate(own) for own in parts if own is not part and isinstance(own, Literal)))
                    inner_goal = Implies(others, part) if others.parts else part
                    return logic.tautology(facts, formula, establish(facts, inner_goal, universal))
    goal = Goal(facts, formula)
    if (theorem := logic.evident(facts, goal.formula)) is None:
        raise Refused
    return goal.solve(theorem)


def with_operators(facts: Clauses, opaque: bool) -> Clauses:
    """The same facts, with limits, integrals and series left standing, as a row has to name them, or worked out."""
    inner = facts.suppose()
    inner.opaque = opaque
    inner.forget()
    return inner


def _premise(facts: Clauses, formula: Formula, lemmas: Sequence[Theorem], universal: Sequence[Theorem]) -> Theorem:
    if isinstance(formula, Implies):  # it is asked only where the premises before it hold, and they do
        return logic.tautology(facts, formula, _premise(facts, formula.conclusion, lemmas, universal))
    if all(atom.kind != "op" for atom in descend(*polys(formula))):
        return establish(facts, formula, universal)
    if isinstance(formula, Literal):
        return follows(facts, formula, *lemmas)
    return logic.export(facts, establish(with_operators(facts, opaque=False), formula, universal))


def _at(facts: Clauses, theorem: Theorem, name: Any) -> Theorem:
    if not isinstance(theorem.conclusion, ForAll):
        return theorem
    (own,), (body,) = logic.eliminate(facts, theorem)
    return logic.instantiate(facts, body, {own: name})


@cache
def _variables(row: Axiom) -> list[Any]:
    whole = t.And((*row.premises, row.conclusion))
    functions = (node.function for node in walk(whole) if isinstance(node, t.Apply) and node.function.is_unknown)
    return [*free_symbols(whole), *dict.fromkeys(functions)]
