"""The linear consequences of the facts, with each monomial as an unknown. A sign that is left out is impossible."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from ..core import signs
from ..core.enclosure import enclose
from ..core.factoring import oriented
from ..core.formulas import Literal, conjuncts
from ..core.masks import ANY, DECIDED, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE, flipped
from ..core.terms import Monomial, Poly, Rational
from . import table
from .linear import Row, possible_signs, rows_of

if TYPE_CHECKING:
    from .facts import Facts

Need = tuple[Monomial, int]  # with 1 for a bound from below, and -1 for one from above
MAX_UNKNOWNS = 24


def stated_signs(facts: Facts, poly: Poly, so_far: int) -> int:
    """Narrow the signs `so_far` by the facts that are connected to the polynomial through shared monomials."""
    literals = list(facts.about(Literal, poly))
    if not literals and len(poly.terms) == 1:
        return so_far
    for literal in literals:
        if literal.poly.terms.keys() == poly.terms.keys() and oriented(literal.poly)[1] == oriented(poly)[1]:
            same_way = oriented(literal.poly)[0] * oriented(poly)[0] > 0
            so_far &= literal.signs if same_way else flipped(literal.signs)
    if so_far in DECIDED or len(poly.terms) > MAX_UNKNOWNS:
        return so_far
    rows = _connected(facts, poly, _rows(facts, literals))
    return so_far & possible_signs(poly, rows, signs.is_integer(facts, poly)) if rows else so_far


def _connected(facts: Facts, poly: Poly, direct: list[Row]) -> list[Row]:
    """The rows that can take part in a bound: each of their terms is the polynomial's, or can be bounded in turn."""
    offered: dict[Need, list[Row]] = defaultdict(list)
    asked: set[Monomial] = set()

    def offer(rows: list[Row]) -> None:
        for row in rows:
            for need in _needs(row[0], 1):
                offered[need].append(row)

    def is_met(need: Need) -> bool:
        if need[0] not in asked:
            asked.add(need[0])
            offer(_about(facts, need[0]))
        return need in offered

    offer(direct)
    below, above = _needs(poly.terms, 1), _needs(poly.terms, -1)
    for need in below:
        is_met(need)
    if not all(a in offered or b in offered for a, b in zip(below, above, strict=True)):
        return []  # one term can be anything, so the whole can be
    wanted = below + above
    found: dict[int, Row] = {}
    for need in wanted:
        for row in offered.get(need, ()) if len(wanted) < 2 * MAX_UNKNOWNS else ():
            if id(row) not in found:
                others = [own for own in _needs(row[0], -1) if own[0] != need[0] and own not in wanted]
                if all(own[0] in poly.terms or is_met(own) for own in others):
                    found[id(row)] = row
                    wanted += others
    return list(found.values())


def _needs(terms: Mapping[Monomial, Rational], side: int) -> list[Need]:
    """What bounds the sum of the terms on one side."""
    return [(monomial, side if weight > 0 else -side) for monomial, weight in terms.items() if monomial]


def _about(facts: Facts, monomial: Monomial) -> list[Row]:
    return facts.memory.recall(("bounds", monomial), _find_about, facts, monomial)


def _find_about(facts: Facts, monomial: Monomial) -> list[Row]:
    literals = [*facts.about(Literal, Poly({monomial: 1})), *_own_bounds(facts, monomial)]
    return _rows(facts, [literal for literal in literals if monomial in literal.poly.terms])


def _rows(facts: Facts, literals: Iterable[Literal]) -> list[Row]:
    recall = facts.memory.recall
    return [row for own in literals for row in recall((own.poly.contents, own.signs), _as_rows, facts, own)]


def _as_rows(facts: Facts, literal: Literal) -> list[Row]:
    return rows_of(literal.poly, literal.signs, not literal.signs & NIL and signs.is_integer(facts, literal.poly))


def _own_bounds(facts: Facts, monomial: Monomial) -> Iterator[Literal]:
    """What holds of a monomial whatever the facts are."""
    value = Poly({monomial: 1})
    atom = value.atom
    if (own := signs.intrinsic(facts, atom) if atom else signs.of_term(facts, monomial, 1)) != ANY:
        yield Literal(value, own)
    if not value.free and (bounds := enclose(value)):
        yield Literal(value - bounds[0], NONNEGATIVE)
        yield Literal(value - bounds[1], NONPOSITIVE)
    elif all(factor.kind in ("pos", "zero", "alt") for factor, _ in monomial):
        yield Literal(value - 1, NONPOSITIVE)
        yield Literal(value + 1, NONNEGATIVE)
    elif atom and atom.kind == "var" and atom.head.size is not None:
        yield Literal(atom.head.size - value, POSITIVE)
    elif atom and atom.kind == "fn" and atom.head.source.bounds and not any(atom.orders):
        row = table.statement(facts, atom.head.source.bounds, *atom.args, value)
        yield from (part for part in conjuncts(row) if isinstance(part, Literal))
    elif atom and atom.kind == "abs":
        yield Literal(value - atom.args[0], NONNEGATIVE)
        yield Literal(value + atom.args[0], NONNEGATIVE)
