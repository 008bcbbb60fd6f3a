"""The oracle's answers about limits, integrals and series."""

from __future__ import annotations

from contextlib import suppress

from ..core import algebra, arithmetic, logic, rewrite
from ..core.binders import Operator
from ..core.cache import EVERYTHING
from ..core.formulas import And, Exists, ForAll, Formula, Implies, Literal, conjuncts, free_names, negate, polys
from ..core.masks import NIL, NONPOSITIVE, POSITIVE
from ..core.terms import Atom, Poly
from ..core.theorem import Theorem
from ..core.work import Refused, Unsupported, current, need
from ..elaborate.limits import LIMIT, SERIES, asking
from . import limits, series
from .clauses import Clauses
from .deduction import establish, follows, with_operators
from .integrals import Divergent, Range, Undecided
from .operators import Missing

MAX_NESTING = 6


def is_analytic(atom: Atom) -> bool:
    return atom.kind == "op" and isinstance(atom.head.source, Operator)


def is_predicate(atom: Atom) -> bool:
    return is_analytic(atom) and atom.head.source.asks != "value"


def value(facts: Clauses, atom: Atom) -> Theorem | None:
    """That the atom less its closed form is zero."""
    if is_analytic(atom) and atom.head.source.asks == "value":
        return _about(facts, atom)
    return _about(facts, atom) if atom.kind == "sum" and series.is_binomial(atom) else None


def truth(facts: Clauses, atom: Atom) -> Theorem | None:
    """The sign of a predicate."""
    return _about(facts, atom) if is_predicate(atom) else None


def eventually(facts: Clauses, formula: Exists) -> Theorem | None:
    if [name.signs for name in formula.names] == [POSITIVE] and not formula.names[0].integer:
        facts.cache.dependencies = EVERYTHING
        with suppress(Refused, Unsupported):
            return logic.export(facts, limits.eventually(with_operators(facts, opaque=True), formula))
    return None


def for_convergence(facts: Clauses, formula: Formula) -> list[Poly]:
    """Terms that, once positive, make the integrals and series of which it speaks converge."""
    if not any(is_predicate(atom) for poly in polys(formula) for atom in poly.atoms):
        return []
    found: list[Poly] = []
    match formula:
        case And(parts):
            found = [own for part in parts for own in for_convergence(facts, part)]
        case Implies(premise, conclusion):
            found = for_convergence(facts.assume(premise), conclusion)
        case ForAll(names, body) if not any(name.is_bound for name in names):
            found = for_convergence(facts, body)
        case Literal(poly, allowed) if poly.atom and allowed == POSITIVE and not facts.holds(formula):
            found = _wanted(facts, poly.atom) if poly.atom.head.source.asks == "converges" else []
    return [own for own in dict.fromkeys(found) if own.free <= free_names(formula)]


def _wanted(facts: Clauses, atom: Atom) -> list[Poly]:
    found: list[Poly] = []
    while isinstance(answer := _answer(facts, asking(atom, "value")), Missing) and answer.wanted[0] not in found:
        found += answer.wanted
        facts = facts.assume(*(Literal(own, POSITIVE) for own in answer.wanted))
    return found if isinstance(answer, Theorem) and not facts.absurd else []


def _about(facts: Clauses, atom: Atom) -> Theorem | None:
    converges = atom.kind == "op" and atom.head.source.asks == "converges"
    if isinstance(answer := _answer(facts, asking(atom, "value") if converges else atom), Theorem):
        for part in conjuncts(answer.conclusion):
            if isinstance(part, Literal) and atom in part.poly.atoms:
                return logic.tautology(facts, part, answer)
    return None


def _answer(facts: Clauses, atom: Atom) -> Theorem | Missing | None:
    if any(name.is_bound for name in atom.free) or facts.absurd:
        return None
    if facts.opaque or atom in facts.evaluating or len(facts.evaluating) == MAX_NESTING:
        facts.cache.dependencies = EVERYTHING
        return None
    return facts.cache.recall(atom, _find, facts, atom)


def _find(facts: Clauses, atom: Atom) -> Theorem | Missing | None:
    """A failure is not repeated until there is a new hypothesis about one of the atom's names."""
    relevant = (own for own in facts.hypotheses if not atom.free.isdisjoint(free_names(own)))
    failures, key = current().table, (atom, facts.spelled_out, facts.released, *relevant)
    if key not in failures:
        inner = with_operators(facts, opaque=True)
        inner.evaluating += (atom,)
        try:
            return logic.export(facts, series.binomial(inner, atom) if atom.kind == "sum" else _evaluate(inner, atom))
        except (Refused, Unsupported) as error:
            failures[key] = error if isinstance(error, Missing) else None
    facts.cache.dependencies = EVERYTHING
    return failures[key]


def _evaluate(facts: Clauses, atom: Atom) -> Theorem:
    """That it converges to a value, that it does not converge, or that it tends to infinity."""
    operator = atom.head.source._replace(asks="value")
    (name,), body = rewrite.opened(facts, atom)
    body = rewrite.refresh(facts, body)
    if operator == LIMIT:
        limit = limits.limit(facts, body, name)
        if limit is None or (limit.value != 1 if atom.head.source != LIMIT else limit.is_infinite):
            raise Refused
        if limit.is_infinite:
            return follows(facts, Literal(atom.value, POSITIVE), limit.proved.theorem)
        found = limit.proved
    elif operator == SERIES:
        found = series.series(facts, name, body)
    else:
        over = Range(facts, operator, *(rewrite.refresh(facts, end) for end in atom.args))
        try:
            found = over.integrate(over.at(body, name))
        except Divergent as error:
            return follows(facts, Literal(asking(atom, "converges").value, NONPOSITIVE), error.theorem)
        except Undecided as error:
            return _by_cases(facts, atom, Literal(error.poly, POSITIVE))
    return follows(facts, _converges_to(atom, rewrite.refresh(facts, found.value)), found.theorem)


def _by_cases(facts: Clauses, atom: Atom, test: Literal) -> Theorem:
    cases = []
    for case in (test, negate(test)):
        theorem = _evaluate(inner := facts.assume(case), atom)
        need(isinstance(theorem.conclusion, And))
        cases.append((inner, theorem, logic.eliminate(inner, theorem)[1][1]))
    share = algebra.indicator(facts, test)
    first, second = (rewrite.refresh(facts, atom.value - equation.literal.poly) for _, _, equation in cases)
    formula, lemmas = _converges_to(atom, value := share * first + (1 - share) * second), []
    for inner, theorem, equation in cases:
        same = establish(inner, Literal(atom.value - equation.literal.poly - value, NIL))
        joined = logic.tautology(inner, formula, theorem, arithmetic.linear(inner, [(1, equation), (1, same)]))
        lemmas.append(logic.export(facts, joined))
    return logic.tautology(facts, formula, *lemmas)


def _converges_to(atom: Atom, value: Poly) -> Formula:
    return And((Literal(asking(atom, "converges").value, POSITIVE), Literal(atom.value - value, NIL)))
