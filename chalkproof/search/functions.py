"""What the oracle knows of a function's values, from its rows in the table."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from ..core import arithmetic, logic, rewrite, signs
from ..core.factoring import oriented
from ..core.formulas import Formula, Literal, free_names, polys
from ..core.masks import ANY, POSITIVE
from ..core.terms import PI, ZERO, Atom, Poly, descend
from ..core.theorem import Theorem
from ..core.work import Refused
from ..notation.functions import Function
from ..theories.functions import ROWS
from . import axioms
from .clauses import Clause, Clauses

MAX_MULTIPLE, MAX_SHIFT, MAX_FACTORIAL = 8, 3, 200
DEFINITION, DERIVATIVE, PARITY, RANGE = "definition of", "derivative of", "parity of", "range of"
SIGN, VALUES, RECURRENCE = "sign of", "special values of", "recurrence of"
ADDITION, IDENTITY = "addition formula for", "Pythagorean identity for"
WITH_ADDITION = [function for kind, function in ROWS if kind == ADDITION]


def has_slope(function: Function) -> bool:
    return bool(function.slope) or (DERIVATIVE, function) in ROWS


def evaluation(facts: Clauses, atom: Atom) -> Theorem | None:
    """That a value of a function, less a simpler form of it, is zero."""
    function = atom.head.source
    for kind, terms in _simplifications(facts, atom) if facts.knows_functions and function.is_built_in else ():
        row = axioms.generic(facts, ROWS[kind, function])
        for subject, equation in row.subjects:
            if terms or subject == atom:
                values = row.values(facts, terms)
                if theorem := logic.rewriting(facts, equation, subject, values):
                    return theorem
    return None


def sign(facts: Clauses, atom: Atom) -> list[Theorem]:
    """Of a function that has one sign, or that of its argument."""
    if _has(facts, SIGN, atom):
        own = arithmetic.sign(facts, atom.args[0])
        with suppress(Refused):  # the atom may have become something else
            lemmas = [] if own.literal.signs == ANY else [own, *_instance(facts, SIGN, atom)]
            return [logic.tautology(facts, Literal(atom.value, own.literal.signs), *lemmas)]
        return []
    return [own for own in bounds(facts, atom) if own.literal.poly == atom.value]


def bounds(facts: Clauses, atom: Atom) -> list[Theorem]:
    return _instance(facts, RANGE, atom) if _has(facts, RANGE, atom) else []


def identities(facts: Clauses, formula: Formula) -> Iterator[Clause]:
    """The equations among values of functions in the formula, which no rewrite finds, if they are new here."""
    for atom in unnoted(facts, formula):
        facts.noted |= {atom}
        names = tuple(sorted(atom.free - (fixed := free_names(formula))))
        if all(name.size is None or name.size.free <= fixed for name in names):
            yield from (Clause(names, theorem, -1) for theorem in _instance(facts, IDENTITY, atom))
            yield from (Clause(names, theorem, -1) for theorem in bounds(facts, atom))


def unnoted(facts: Clauses, formula: Formula) -> list[Atom]:
    atoms = (atom for atom in descend(*polys(formula)) if atom.kind == "fn" and atom not in facts.noted)
    return [atom for atom in atoms if _has(facts, IDENTITY, atom)]


def doubled(facts: Clauses, function: Function, poly: Poly) -> Theorem:
    """f(u + u), by the function's addition formula."""
    theorem = axioms.evidently(facts, ROWS[ADDITION, function], {"x": poly, "y": poly})
    assert theorem
    return theorem


def _has(facts: Clauses, kind: str, atom: Atom) -> bool:
    return facts.knows_functions and (kind, atom.head.source) in ROWS and not any(atom.orders)


def _instance(facts: Clauses, kind: str, atom: Atom) -> list[Theorem]:
    theorem = axioms.evidently(facts, ROWS[kind, atom.head.source], {"x": atom.args[0]})
    return list(axioms.split(theorem)) if theorem else []


def _simplifications(facts: Clauses, atom: Atom) -> Iterator[tuple[str, axioms.Terms]]:
    """The kinds of row that are worth trying, each with the terms at which its left side is the atom."""
    arg = rewrite.safely(facts, atom.args[0])
    if atom.orders == (1,) and (DERIVATIVE, atom.head.source) in ROWS:
        yield DERIVATIVE, {"x": arg}
    if facts.spelled_out and _has(facts, DEFINITION, atom):
        yield DEFINITION, {"x": arg}
    if _has(facts, PARITY, atom) and arg and oriented(arg)[0] < 0:
        yield PARITY, {"x": -arg}
    if _has(facts, VALUES, atom) and not atom.free:
        yield VALUES, {}
    if _has(facts, ADDITION, atom) and (step := _first_summand(arg)):
        yield ADDITION, {"x": step, "y": arg - step}
    shifts = _has(facts, RECURRENCE, atom) and -MAX_SHIFT < arg.offset - 1 < MAX_FACTORIAL
    if shifts and signs.sign(facts, arg - 1) == POSITIVE:
        yield RECURRENCE, {"x": arg - 1}


def _first_summand(arg: Poly) -> Poly:
    """Of a sum or a small multiple, and otherwise zero."""
    if not arg:
        return ZERO
    monomial = min(arg.terms)
    step, weight = Poly({monomial: 1}), arg.terms[monomial]
    if len(arg.terms) > 1:
        return step * weight
    if step == PI and Fraction(1, 2) < weight <= MAX_MULTIPLE:
        return step * Fraction(1, 2)
    return step if monomial and weight.denominator == 1 and 1 < weight <= MAX_MULTIPLE else ZERO
