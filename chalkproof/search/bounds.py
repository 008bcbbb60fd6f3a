"""The linear consequences of the facts, with each monomial as an unknown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from ..core import arithmetic
from ..core.formulas import Literal
from ..core.masks import ANY, DECIDED
from ..core.signs import said_of
from ..core.terms import Monomial, Poly, Rational
from ..core.theorem import Theorem
from ..elaborate.axioms import enclosure
from . import expectations, functions
from .clauses import Clauses
from .linear import Row, bounds, rows_of

Need = tuple[Monomial, int]  # with 1 for a bound from below, and -1 for one from above
MAX_UNKNOWNS = 24


def stated(facts: Clauses, poly: Poly, known: int) -> Iterator[Theorem]:
    """Theorems about it: the facts themselves, and then what follows from those that share monomials with it."""
    direct = list(facts.about(Literal, poly))
    for theorem in direct:
        known &= said_of(theorem.literal, poly)
        yield theorem
    wanted = known not in DECIDED and len(poly.terms) <= MAX_UNKNOWNS and (direct or len(poly.terms) > 1)
    if wanted and (rows := _connected(facts, poly, _rows(facts, direct))):
        yield from bounds(facts, poly, rows, known)


def _connected(facts: Clauses, poly: Poly, direct: list[Row]) -> list[Row]:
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


def _about(facts: Clauses, monomial: Monomial) -> list[Row]:
    return facts.cache.recall(monomial, _find_about, facts, monomial)


def _find_about(facts: Clauses, monomial: Monomial) -> list[Row]:
    theorems = [*facts.about(Literal, Poly({monomial: 1})), *_own_bounds(facts, monomial)]
    return _rows(
        facts, [own for own in theorems if isinstance(own.conclusion, Literal) and monomial in own.literal.poly.terms]
    )


def _rows(facts: Clauses, theorems: Iterable[Theorem]) -> list[Row]:
    keyed = (((own.literal.poly.contents, own.literal.signs, own.indices), own) for own in theorems)
    return [row for key, own in keyed for row in facts.cache.recall(key, rows_of, facts, own)]


def _own_bounds(facts: Clauses, monomial: Monomial) -> Iterator[Theorem]:
    """What holds of a monomial whatever the facts are."""
    value = Poly({monomial: 1})
    if (own := arithmetic.termwise(facts, value)).literal.signs != ANY:
        yield own
    if value.atom and value.atom.kind == "fn":
        yield from functions.sign(facts, value.atom)
        yield from functions.bounds(facts, value.atom)
    if value.atom and expectations.is_chance(value.atom):
        yield from expectations.signs_of(facts, value.atom)
    yield from (not value.free and enclosure(facts, value)) or arithmetic.bounds(facts, monomial)
