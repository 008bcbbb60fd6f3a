"""The search for a claim about random variables: one ordinary search on each of a few finite sample spaces.

Every expectation exists on them, so they say nothing of whether one does in general.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod

from ..notation import tree as t
from ..notation.almost_sure import explicit
from ..notation.expr import Expr, NotationError, Unsupported, lift
from ..notation.latex import latex
from ..notation.meaning import meaning
from ..notation.randomness import has_chance
from ..notation.shapes import SCALAR
from ..notation.traversal import conjuncts, free_symbols, walk
from ..verdict import Counterexample
from .drawn import DrawnSpace, in_moments
from .search import Findings, Search
from .spaces import Layout, Plan, Space

PLANS = (
    Plan((1, 1), rows=True),
    Plan((1, 1)),
    Plan((1, 1), tied=True),
    Plan((1, 1), coarse=True),
    Plan((1, 2), members=3),
    Plan((1, 1), parity=True),
    Plan((1, 1, 2)),
    Plan((1, 1, 1, 1), members=1),
    Plan((0, 0)),
    Plan((1, 2), members=1, coarse=True),
    Plan((0, 0, 0), members=1),
)
EFFORT = 4  # where a mean is worked out afresh at each outcome
HUNTED = 2  # how many spaces get a hard search
UNTESTED = {
    t.Integrable: "no sample space that is tried has heavy tails",
    t.Regularity: "it can only be assumed",
    t.Distributed: "only a few moments were compared with those of the law",
}
Values = dict[Expr, Expr]


def search_for(claim: Expr, given: tuple[Expr, ...]) -> Search | SpacesSearch:
    with suppress(RecursionError):  # the ordinary search says that it is nested too deeply
        if any(map(has_chance, (claim, *given))):
            return SpacesSearch(claim, given)
    return Search(claim, given)


def probe(claim: Expr, given: tuple[Expr, ...]) -> Findings:
    """Find a point that meets the givens, and try the claim at one or two."""
    return search_for(claim, given).probe()


def hunt(claim: Expr, given: tuple[Expr, ...], brief: bool = False) -> Findings:
    """Look hard for a point at which the claim fails or is undefined.

    A `brief` hunt makes only the first few tries, which expose nearly every false claim. It is no hard search.
    """
    return search_for(claim, given).hunt(brief)


class SpacesSearch:
    def __init__(self, claim: Expr, given: tuple[Expr, ...]) -> None:
        self.claim, self.given = claim, given
        self.obstacle = ""
        self.refusals: dict[Space, str] = {}  # why the claim cannot be evaluated there
        self.searches = self._searches()
        self.current: tuple[Space, Search] | None = None  # the one with the witness

    def probe(self) -> Findings:
        found = Findings()
        for self.current in self.searches:  # noqa: B020
            if (found := self._on(*self.current, Search.probe)).witness:
                return found
        return replace(found, obstacle=self.obstacle or found.obstacle)

    def confirm(self) -> Findings:
        assert self.current is not None or self.obstacle
        return self._on(*self.current, Search.confirm) if self.current else Findings(obstacle=self.obstacle)

    def hunt(self, brief: bool) -> Findings:
        results: list[Findings] = []
        met: list[tuple[Space, Search]] = []
        for pair in self.searches:
            results.append(self._on(*pair, lambda own: own.hunt(brief=True)))
            met += [pair] * results[-1].witness
            if results[-1].counterexample or (brief and len(met) == HUNTED):
                break
        for pair in () if brief else dict.fromkeys((*met[:HUNTED], *met[-1:])):
            if not results[-1].counterexample:
                results.append(self._on(*pair, lambda own: own.hunt(brief=False)))
        if not results:
            return Findings(obstacle=self.obstacle)
        best = max(results, key=lambda own: (bool(own.counterexample), own.witness, not own.untested, own.points))
        return replace(best, undefined=next((own.undefined for own in results if own.undefined), None))

    def _searches(self) -> Iterator[tuple[Space, Search]]:
        seen, nodes = set(), list(walk(self.claim))
        has_laws = any(isinstance(node, t.Distributed) for own in self.given for node in walk(own))
        for plan in PLANS:
            try:
                layout = Layout.of(self.claim, self.given, plan.rows)
                space = DrawnSpace(layout, plan, self.given) if has_laws else Space(layout, plan)
                given = (*space.assumptions, *map(space.given, self.given))
            except (Unsupported, NotationError) as error:
                self.obstacle = self.obstacle or str(error)
                continue
            problem = self._target(space), tuple(part for own in given for part in conjuncts(own))
            if problem not in seen and (layout.conditions or not plan.coarse):
                seen.add(problem)
                nested = layout.conditions or any(isinstance(own, t.Independent | t.IndependentFamily) for own in nodes)
                yield space, Search(*problem, effort=EFFORT if nested or has_laws else 1)

    def _target(self, space: Space) -> Expr:
        """The claim on this space. If it cannot be put there, the givens can still be met."""
        try:
            target = space.lowered(explicit(in_moments(self.claim)))
            for node in (own for own in walk(target) if isinstance(own, t.Moment)):
                meaning(node)  # raises if it has no formula
            return target
        except (Unsupported, NotationError) as error:
            self.refusals[space] = str(error)
            return t.TRUE

    def _on(self, space: Space, own: Search, work: Callable[[Search], Findings]) -> Findings:
        found, kinds = work(own), set(map(type, walk(self.claim)))
        if found.witness and space in self.refusals:
            return Findings(witness=True, obstacle=self.refusals[space])
        if found.counterexample and t.Distributed in kinds:
            note = "; ".join(filter(None, ("a moment differs from that of the law", found.counterexample.note)))
            found = replace(found, counterexample=replace(found.counterexample, note=note))
        return replace(
            found,
            counterexample=found.counterexample and _tabulated(space, found.counterexample),
            undefined=found.undefined and _tabulated(space, found.undefined),
            special_sizes="",  # they are those of this space
            untested=next((why for kind, why in UNTESTED.items() if kind in kinds), found.untested),
        )


def _tabulated(space: Space, found: Counterexample) -> Counterexample:
    """With a list over the outcomes for the probabilities, and for each random variable."""
    values = dict(found.values)
    symbols = [own for own in space.layout.symbols if any(own in clique for clique in space.layout.cliques)]
    names = {own.name for own in symbols}
    cells = [own for own in values if isinstance(own, t.Indexed) and own.base.part_of in names]
    members = dict.fromkeys(own for symbol in symbols for own in _members(space, symbol, cells))
    free = space.outcome()[: space.width]
    used = free_symbols(t.And(tuple(space.value(*own, free) for own in members)))
    choices = [range(1, space.sides + 1) if name in used else [1] for name in free]
    outcomes = [tuple(map(lift, own)) for own in product(*choices)]
    weights = [
        prod(_number(space.weight(at, own[at]), values) for at, name in enumerate(free) if name in used)
        for own in outcomes
    ]
    table: Values = {t.Symbol("P(ω)", latex=r"\mathbb{P}(\omega)"): t.Grid((tuple(map(lift, weights)),))}
    for symbol, indices in members:
        member = symbol[indices] if indices else symbol
        row = [_looked_up(space.value(symbol, indices, own), values) for own in outcomes]
        if any(isinstance(own, t.Grid | t.Filled) for own in row):
            table |= {_at(member, str(k)): own for k, own in enumerate(row, 1)}
        else:
            table[_at(member, "ω")] = t.Grid((tuple(row),))
    places = [own for own in values if isinstance(own, t.Symbol) and own.name.startswith("outcome ")]
    is_one = len({own.name.split()[1] for own in places}) == 1
    chosen = {int(own.name.split()[2]): values[own] for own in places if is_one}
    at = next(
        k for k, own in enumerate(outcomes, 1) if all(own[c] == v or free[c] not in used for c, v in chosen.items())
    )
    notes = [f"the outcomes are ω = {', '.join(map(str, range(1, len(outcomes) + 1)))}", space.note, found.note]
    notes[0] += f", and this is at ω = {at}" * bool(chosen)
    hidden = {*cells, *(own for own in values if any(" " in symbol.name for symbol in free_symbols(own)))}
    others = {name: value for name, value in values.items() if name not in hidden}
    shown = (*others.items(), *(table.items() if members else ()))
    return replace(found, values=shown, note="; ".join(filter(None, notes if members else notes[1:])))


def _members(space: Space, symbol: t.Symbol, cells: list[t.Indexed]) -> Iterator[tuple[t.Symbol, tuple[Expr, ...]]]:
    """Those that the counterexample has a value for. The rows of a vector count as members if they are independent."""
    is_split = symbol in space.layout.split
    for cell in (own for own in cells if own.base.part_of == symbol.name):
        indices = cell.indices[: max(symbol.slots, is_split)]
        stands_for_all = is_split and symbol in space.layout.alike and indices[0] == lift(space.members[0])
        yield from ((symbol, (lift(k), *indices[1:])) for k in space.members if stands_for_all)
        yield symbol, indices


def _at(member: Expr, outcome: str) -> t.Symbol:
    return t.Symbol(f"{member}({outcome})", latex=latex(member) + "(" + outcome.replace("ω", r"\omega") + ")")


def _looked_up(cell: Expr, values: Values) -> Expr:
    """A value that nothing read may be any that is allowed."""
    assert isinstance(cell, t.Indexed)
    key = t.Indexed(cell.base, tuple(lift(_number(index, values)) for index in cell.indices))
    spare = lift(-1 if cell.base.sign in ("negative", "nonpositive") else 1)
    return values.get(key, spare if cell.base.shape == SCALAR else t.Filled(spare, cell.base.shape))


def _number(expr: Expr, values: Values) -> Fraction:
    """Of a weight or an index at a fixed outcome."""
    match values.get(expr, expr):
        case t.Number(value):
            return value
        case t.Neg(operand):
            return -_number(operand, values)
        case t.Add(terms):
            return sum((_number(term, values) for term in terms), Fraction(0))
        case t.Mul(factors):
            return prod((_number(factor, values) for factor in factors), start=Fraction(1))
        case t.Piecewise(((first, test), (second, _))):
            equations = test.statements if isinstance(test, t.Or) else (test,)
            holds = any(len({_number(side, values) for side in own.children}) == 1 for own in equations)
            return _number(first if holds else second, values)
    raise Unsupported(f"the counterexample has no value for {expr}")
