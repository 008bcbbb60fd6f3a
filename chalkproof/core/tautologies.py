"""Propositional logic over signs, by a tableau. "Unsatisfiable" holds whatever the terms and the quantifiers mean."""

from __future__ import annotations

from collections.abc import Hashable

from .factoring import oriented
from .formulas import And, Exists, ForAll, Formula, Implies, Literal, Or, negate
from .masks import ANY, NIL, POSITIVE, flipped, of_number
from .work import spend

Signed = tuple[Formula, bool]  # a formula, and whether it is true
Valuation = dict[Hashable, int]  # the signs left to each polynomial; for a formula, POSITIVE is true and NIL false


def is_satisfiable(stack: list[Signed], choices: list[list[Signed]], known: Valuation) -> bool:
    """Whether all of the stack, and one part of each choice, may hold together with what is known."""
    spend(1)
    while stack:
        formula, truth = signed = stack.pop()
        key, left = _narrowed(signed, known)
        if not left:
            return False
        if known.get(key) == left:
            continue
        known[key] = left
        match formula:
            case And(parts) | Or(parts) if isinstance(formula, And) == truth:
                stack += [(part, truth) for part in parts]
            case And(parts) | Or(parts):
                choices.append([(part, truth) for part in parts])
            case Implies(premise, conclusion) if truth:
                choices.append([(premise, False), (conclusion, True)])
            case Implies(premise, conclusion):
                stack += [(premise, True), (conclusion, False)]
            case ForAll() | Exists():
                key, left = _narrowed((negate(formula), not truth), known)
                if not left:
                    return False
                known[key] = left
    if not choices:
        return True
    shortest, *rest = sorted(([part for part in own if _narrowed(part, known)[1]] for own in choices), key=len)
    return any(is_satisfiable([part], list(rest), dict(known)) for part in shortest)


def _narrowed(signed: Signed, known: Valuation) -> tuple[Hashable, int]:
    """What the formula speaks of, and the values that would be left to that."""
    formula, truth = signed
    if not isinstance(formula, Literal):
        return formula, known.get(formula, ANY) & (POSITIVE if truth else NIL)
    scale, unit = oriented(formula.poly)
    allowed = formula.signs if truth else ANY & ~formula.signs
    possible = known.get(unit, of_number(unit.offset) if unit.is_constant else ANY)
    return unit, possible & (allowed if scale > 0 else flipped(allowed))
