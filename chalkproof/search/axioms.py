"""Rows of the axiom table at the search's own terms. A row is translated once, and the core substitutes in that."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..core import logic, rewrite
from ..core.cache import lazy
from ..core.formulas import And, Implies
from ..core.masks import DECLARED
from ..core.terms import Atom, Name, Poly, fresh
from ..core.theorem import Theorem
from ..core.work import Refused, need
from ..elaborate.axioms import instance
from ..elaborate.terms import Translator
from ..notation import tree as t
from ..notation.traversal import conjuncts, free_symbols
from ..theories.axioms import Axiom
from .clauses import Clauses

Array = tuple[tuple[Name, ...], Poly]  # its axes, and its entry there
Terms = dict[str, Poly | Array]  # by the name of the row's symbol. Sizes are read off the arrays


@dataclass
class Generic:
    """A row at new names, as a theorem that holds in every context. Its premises are the theorem's hypotheses."""

    row: Axiom
    names: dict[t.Symbol, Name]
    scope: Clauses  # where it was translated
    theorem: Theorem

    @lazy
    def parts(self) -> list[Theorem]:
        """The conjuncts of the conclusion. What they need to be defined comes first, so count from the end."""
        return list(split(self.theorem))

    @lazy
    def subjects(self) -> list[tuple[Atom, Theorem]]:
        """Each equation, with the atom on its left."""
        translator, equations = Translator(self.scope, self.names), conjuncts(self.row.conclusion)
        atoms = [translator.term(own.children[0]).atoms[0] for own in equations]
        return list(zip(atoms, self.parts[-len(atoms) :], strict=True))

    def values(self, facts: Clauses, terms: Terms) -> dict[Name, rewrite.Value]:
        values: dict[Name, rewrite.Value] = {}
        for symbol, name in self.names.items():
            if isinstance(term := terms.get(symbol.name), tuple):
                values[name] = rewrite.Family(term[0], rewrite.refresh(facts, term[1]))
                sides: list[Any] = [side for side in symbol.shape if side != t.ONE]
                for side, axis in zip(sides, term[0], strict=True):
                    need(values.setdefault(self.names[side], axis.extent) == axis.extent)
            elif term is not None:
                values[name] = rewrite.refresh(facts, term)
        return values


def generic(facts: Clauses, row: Axiom) -> Generic:
    root: Any = facts.outer[0] if facts.outer else facts
    if row not in root.notes:
        scope = root.with_form(spelled_out=False)
        scope.knows_functions = False  # or a row would simplify itself away
        symbols = free_symbols(t.And((*row.premises, row.conclusion)))
        names: dict[Any, Name] = {symbol: fresh(symbol.integer, DECLARED[symbol.sign]) for symbol in symbols}
        theorem = logic.export(root, instance(scope, row, names))
        if isinstance(theorem.conclusion, Implies):
            (theorem,) = logic.eliminate(root, theorem)[1]
        root.notes[row] = Generic(row, names, scope, theorem)
    return root.notes[row]


def applied(facts: Clauses, row: Axiom, terms: Terms) -> Theorem:
    """With its premises, and that each term is of its symbol's kind, as hypotheses."""
    own = generic(facts, row)
    return logic.instantiate(facts, own.theorem, own.values(facts, terms))


def evidently(facts: Clauses, row: Axiom, terms: Terms) -> Theorem | None:
    """Its conclusion, if its premises are evident."""
    own = generic(facts, row)
    return logic.instance(facts, own.theorem, own.values(facts, terms))


def entry(facts: Clauses, row: Axiom, terms: Terms, place: tuple[Poly, Poly], part: int = -1) -> Theorem:
    """One entry of an equation between matrices, if its premises are evident."""
    axes, general = facts.cache.recall((row, part, *terms.items()), _entries, facts, row, terms, part)
    at = {axis: rewrite.refresh(facts, value) for axis, value in zip(axes, place, strict=True)}
    if general is None or (theorem := logic.instance(facts, general, at)) is None:
        raise Refused
    return theorem


def _entries(facts: Clauses, row: Axiom, terms: Terms, part: int) -> tuple[list[Name], Theorem | None]:
    own = generic(facts, row)
    root: Any = own.theorem.scope
    values, (axes, (body,)) = own.values(facts, terms), logic.eliminate(root, own.parts[part])
    new = [fresh(size=rewrite.substitute(facts, axis.extent, values)) for axis in axes]
    return new, logic.instance(facts, body, values | dict(zip(axes, new, strict=True)))


def split(theorem: Theorem) -> Iterator[Theorem]:
    if isinstance(theorem.conclusion, And):
        scope: Any = theorem.scope
        for part in logic.eliminate(scope, theorem)[1]:
            yield from split(part)
    else:
        yield theorem
