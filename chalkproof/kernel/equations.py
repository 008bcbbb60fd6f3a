"""Equations that give one atom in terms of others, used as rewrites."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from ..core import rewrite, signs
from ..core.formulas import Literal
from ..core.masks import ANY, POSITIVE
from ..core.memory import EVERYTHING
from ..core.terms import SWITCHES, Atom, Name, Poly, descend
from . import assuming
from .clauses import Clause
from .matching import Values, solve

if TYPE_CHECKING:
    from .facts import Facts


def value_of(facts: Facts, atom: Atom) -> Poly:
    """The atom, rewritten by the first equation that applies."""
    for pattern, value, clause in facts.rules.get(_rule_key(atom), ()):
        values = _line_up(clause.names, pattern, atom)
        if values is None or (values and value.atom and value.atom.head == atom.head and _in_order(atom)):
            continue
        same = [rewrite.substitute(facts, arg, values) for arg in pattern.args] == list(atom.args)
        facts.memory.stalls += same and clause in facts.memory.rewrites
        if same and pattern.orders == atom.orders and clause not in facts.memory.rewrites:
            facts.memory.rewrites.add(clause)
            try:
                if facts.admits(clause, values):
                    return rewrite.refresh(facts, value, values)
            finally:
                facts.memory.rewrites.remove(clause)
    return atom.value


def orient(facts: Facts, clause: Clause) -> None:
    """Use an equation as a rewrite, if it gives one atom in terms of others."""
    assert isinstance(clause.fact, Literal)
    poly = clause.fact.poly
    lone = [(m[0][0], weight) for m, weight in poly.terms.items() if len(m) == 1 and m[0][1] == 1]
    for atom, weight in sorted(
        lone, key=lambda pair: (pair[0].head == facts.subject, _eagerness(pair[0])), reverse=True
    ):
        value = atom.value - poly * (1 / Fraction(weight))
        mirrored = value.atom and value.atom.head == atom.head and value.atom.args == atom.args[::-1]
        if mirrored and clause.names and atom.kind == "var":
            facts.symmetric |= {atom.head}
        elif not _defines(facts, atom, value, clause):
            continue
        key = _rule_key(atom)
        facts.ruled |= {atom.head} if atom.kind == "var" else atom.free.difference(clause.names)
        facts.rules[key] = (*facts.rules.get(key, ()), (atom, value, clause))
        facts.memory.hear(EVERYTHING)
        if (declared := signs.intrinsic(facts, atom)) != ANY:
            assuming.add(facts, replace(clause, fact=Literal(value, declared)), 1)
        return


def _defines(facts: Facts, atom: Atom, value: Poly, clause: Clause) -> bool:
    if atom.kind not in ("var", "fn"):
        simpler = all(other.kind != atom.kind or atom.kind == "det" for other in descend(value))
        return atom.kind in ("sum", "det") and not clause.names and simpler and atom not in descend(value)
    if (
        any(name.layout for name in clause.names)
        or atom.head.size is not None
        or atom.head in clause.names
        or _line_up(clause.names, atom, atom) is None
    ):
        return False
    real = [name for name in clause.names if not name.integer]
    if any(other.kind in SWITCHES and not other.free.isdisjoint(real) for other in descend(value)):
        return False  # it would bring a kink under a derivative, unnoticed
    kin = [other for other in descend(value) if other.head == atom.head]
    if kin and (clause.names or atom in kin or value.height or any(a not in value.atoms for a in kin)):
        return False
    return not signs.is_integer(facts, atom.value) or signs.is_integer(facts, value)


def is_rewrite(facts: Facts, clause: Clause) -> bool:
    return any(rule[2] == clause for group in facts.rules.values() for rule in group)


def _rule_key(atom: Atom) -> bytes:
    return atom.head if atom.kind in ("var", "fn") else atom


def _line_up(names: tuple[Name, ...], pattern: Atom, atom: Atom) -> Values | None:
    values: Values = {}
    for wanted, actual in zip(pattern.args, atom.args, strict=False):
        open_names = [name for name in names if name in wanted.free]
        if len(open_names) == 1 and (value := solve(open_names[0], wanted, actual)) is not None:
            values.setdefault(open_names[0], value)
    return values if len(values) == len(names) else None


def _in_order(atom: Atom) -> bool:
    """A symmetry is used in one direction only."""
    return [arg.key for arg in atom.args] <= [arg.key for arg in reversed(atom.args)]


def _eagerness(atom: Atom) -> tuple[bool, bool, bool, bytes]:
    """Which atom of an equation to rewrite first. Sizes come last, because ranges are written in them."""
    return atom.kind == "var", not atom.head.integer, atom.head.signs != POSITIVE, atom
