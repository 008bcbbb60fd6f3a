"""Equations that give one atom in terms of others, used as rewrites."""

from __future__ import annotations

from fractions import Fraction

from ..core import arithmetic, logic, rewrite, signs
from ..core.cache import EVERYTHING
from ..core.masks import ANY, POSITIVE
from ..core.terms import SWITCHES, Atom, Name, Poly, descend, exact, solve
from ..core.theorem import Theorem
from ..core.work import Refused, current
from ..elaborate.chance import MEAN
from . import expectations, functions
from .clauses import Clause, Clauses, Rewrite
from .matching import Values, layout, transposed


def rewriting(facts: Clauses, atom: Atom) -> Theorem | None:
    """The instance of the first equation that applies to the atom."""
    for rule in facts.rewrites.get(_rule_key(atom), ()):
        pattern, value, clause = rule.atom, rule.value, rule.clause
        values = _line_up(clause.names, pattern, atom)
        if values is None or (values and _is_kin(value.atom, atom) and _in_order(atom)):
            continue
        same = [rewrite.substitute(facts, arg, values) for arg in pattern.args] == list(atom.args)
        facts.cache.cutoffs += same and clause in facts.applying
        if same and pattern.orders == atom.orders and clause not in facts.applying:
            facts.applying.add(clause)
            facts.cache.nesting += 1
            try:
                if theorem := logic.rewriting(facts, clause.theorem, pattern, values):
                    current().consulted.add(clause.origin)
                    return theorem
            except Refused:
                continue
            finally:
                facts.applying.remove(clause)
                facts.cache.nesting -= 1
    return None


def orient(facts: Clauses, clause: Clause) -> Clause | None:
    """Use an equation as a rewrite, if it gives one atom in terms of others. Returns the sign of its value."""
    poly = clause.literal.poly
    lone = [(m[0][0], weight) for m, weight in poly.terms.items() if len(m) == 1 and m[0][1] == 1]
    for atom, weight in sorted(lone, key=lambda own: (own[0].head == facts.subject, _priority(own[0])), reverse=True):
        equation = arithmetic.linear(facts, [(exact(1 / Fraction(weight)), clause.theorem)])
        value = atom.value - equation.literal.poly
        mirrored = value.atom and _is_kin(value.atom, atom) and value.atom.args == transposed(atom.args)
        if mirrored and clause.names and atom.kind == "var":
            facts.symmetric |= {atom.head}
        elif not _defines(facts, atom, value, clause):
            continue
        key, signed = _rule_key(atom), functions.sign(facts, atom) if atom.kind == "fn" else []
        facts.rewritten |= {atom.head} if atom.kind == "var" else atom.free.difference(clause.names)
        facts.rewrites[key] = (*facts.rewrites.get(key, ()), Rewrite(atom, value, clause.giving(equation), clause))
        facts.cache.invalidate(EVERYTHING)
        own = arithmetic.termwise(facts, atom.value)
        own = signed[0] if signed and own.literal.signs == ANY else own
        if own.literal.signs == ANY:
            return None
        return clause.giving(arithmetic.linear(facts, [(1, own), (-1, equation)]))
    return None


def _defines(facts: Clauses, atom: Atom, value: Poly, clause: Clause) -> bool:
    if any(name in value.free and name not in atom.free for name in facts.chosen):
        return False
    if MEAN.heads(atom):
        return expectations.defines(atom, value, clause)
    if atom.kind not in ("var", "fn"):
        simpler = all(other.kind != atom.kind or atom.kind == "det" for other in descend(value))
        return atom.kind in ("sum", "det") and not clause.names and simpler and atom not in descend(value)
    if (
        any(layout(name) for name in clause.names)
        or atom.head.size is not None
        or atom.head in clause.names
        or _line_up(clause.names, atom, atom) is None
    ):
        return False
    real = [name for name in clause.names if not name.integer and atom.head != facts.subject]
    if any(other.kind in SWITCHES and not other.free.isdisjoint(real) for other in descend(value)):
        return False  # it would bring a kink under a derivative, unnoticed
    kin = [other for other in descend(value) if _is_kin(other, atom)]
    if kin and (clause.names or atom in kin or value.height or any(a not in value.atoms for a in kin)):
        return False
    return not signs.is_integer(facts, atom.value) or signs.is_integer(facts, value)


def is_rewrite(facts: Clauses, clause: Clause) -> bool:
    return any(rule.source == clause for group in facts.rewrites.values() for rule in group)


def _is_kin(other: Atom | None, atom: Atom) -> bool:
    """Whether it is no simpler: of the same array or function, and differentiated as often at least."""
    return other is not None and other.head == atom.head and other.orders >= atom.orders


def _rule_key(atom: Atom) -> bytes:
    return atom.head if atom.kind in ("var", "fn") or MEAN.heads(atom) else atom


def _line_up(names: tuple[Name, ...], pattern: Atom, atom: Atom) -> Values | None:
    values: Values = {}
    for wanted, actual in zip(pattern.args, atom.args, strict=False):
        open_names = [name for name in names if name in wanted.free]
        if len(open_names) == 1 and (value := solve(open_names[0], wanted, actual)) is not None:
            values.setdefault(open_names[0], value)
    return values if len(values) == len(names) else None


def _in_order(atom: Atom) -> bool:
    """A symmetry is used in one direction only."""
    return [arg.key for arg in atom.args] <= [arg.key for arg in transposed(atom.args)]


def _priority(atom: Atom) -> tuple[object, ...]:
    """Which atom of an equation to rewrite first. Sizes come last, because ranges are written in them."""
    return expectations.rank(atom), atom.kind == "var", not atom.head.integer, atom.head.signs != POSITIVE, atom
