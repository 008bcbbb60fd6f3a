"""What is known in a context, as clauses that can be looked up by the terms that they speak of."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..core import logic
from ..core.cache import Topics, lazy
from ..core.context import Context
from ..core.formulas import And, ForAll, Formula, Implies, Literal, Or, free_names, polys
from ..core.terms import Atom, Name, Poly, descend
from ..core.theorem import Theorem
from ..core.work import Refused, current
from .matching import Values, guesses, layout, topics_of

SIGN_DEPENDENT = {"abs", "pos", "zero", "recip", "power", "prod"}  # the kinds that a new sign can simplify
MAX_INSTANCE = 3  # terms


class Clause:
    """A theorem to be used at any values of the names. Its hypotheses are the guards, and its conclusion the fact."""

    def __init__(self, names: tuple[Name, ...], theorem: Theorem, origin: int) -> None:
        self.names, self.theorem = names, theorem
        self.guards, self.fact = theorem.hypotheses, theorem.conclusion
        self.origin = origin  # the position of the given that it came from

    def giving(self, theorem: Theorem) -> Clause:
        """A consequence, in the same names."""
        return Clause(self.names, theorem, self.origin)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Clause) and self._key == other._key

    def __hash__(self) -> int:
        return self._hash

    @lazy
    def _key(self) -> tuple[object, ...]:
        return self.names, self.guards, self.fact

    @lazy
    def _hash(self) -> int:
        return hash(self._key)

    @property
    def literal(self) -> Literal:
        return self.theorem.literal

    @lazy
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(atom for poly in polys(self.fact) for atom in poly.atoms)

    @lazy
    def free(self) -> frozenset[Name]:
        return free_names(self.formula)

    @lazy
    def topics(self) -> Topics:
        """Of the terms that an instance could have."""
        exactly = all(name.integer and not layout(name) for name in self.names)
        return topics_of([m for poly in polys(self.fact) for m in poly.terms if m], exactly, not exactly)

    @lazy
    def is_plain(self) -> bool:
        return all(atom.is_plain for poly in polys(self.formula) for atom in poly.atoms)

    @lazy
    def is_product(self) -> bool:
        """Whether it gives the sign of one term of several factors."""
        return isinstance(self.fact, Literal) and len(self.fact.poly.terms) == 1 < len(self.fact.poly.atoms)

    @lazy
    def depends_on_signs(self) -> bool:
        """Whether a new sign could simplify it."""
        kinds = {atom.kind for atom in descend(*polys(self.fact))}
        return bool(self.guards or kinds & SIGN_DEPENDENT) or isinstance(self.fact, Or) or self.is_product

    @lazy
    def formula(self) -> Formula:
        body = Implies(And(self.guards), self.fact) if self.guards else self.fact
        return ForAll(self.names, body) if self.names else body

    @lazy
    def closed(self) -> Theorem:
        """The theorem of its formula."""
        return logic.generalise(logic.discharge(self.theorem), self.names)


@dataclass(frozen=True)
class Rewrite:
    """An equation, used to replace an atom by its value."""

    atom: Atom
    value: Poly
    clause: Clause  # of atom - value = 0
    source: Clause  # as it was stated


class Clauses(Context):
    """The oracle's store. Only `notes` and the cache change once the context is made."""

    def __init__(self) -> None:
        super().__init__()
        self.clauses: dict[Clause, None] = {}
        self.rewrites: dict[bytes, tuple[Rewrite, ...]] = {}
        self.subject: Name | None = None  # what a new equation is solved for, if it can be
        self.knows_functions = True  # whether the rows about functions are used
        self.noted: frozenset[Atom] = frozenset()  # the values of functions whose identities are among the clauses
        self.notes: dict[Any, Any] = {}  # the tactics' own
        self.applying: set[Clause | Atom] = set()  # the equations being used as rewrites, and the means being valued
        self.building = 0  # how many instances are being built that may ask for signs
        self.opaque = False  # whether limits, integrals and series are left standing
        self.evaluating: tuple[Atom, ...] = ()  # those that are being worked out

    def instance(self, clause: Clause, values: Values) -> Theorem | None:
        """The clause's fact at these values, if they are evidently ones that it speaks of."""
        if not clause.names and not clause.guards:
            current().consulted.add(clause.origin)
            return clause.theorem
        return self.cache.recall((clause, *[values[name] for name in clause.names]), _instance, self, clause, values)

    def about(self, kind: type, poly: Poly) -> Iterator[Theorem]:
        """Facts of one kind that may have a term in common with the polynomial."""
        topics = topics_of(poly.terms)
        self.cache.dependencies |= topics
        for clause in [own for own in self.clauses if own.topics & topics and isinstance(own.fact, kind)]:
            if self._is_cheap(clause):
                for values in guesses(clause.names, clause.atoms, poly.atoms):
                    if (theorem := self.instance(clause, values)) is not None:
                        yield theorem

    def _is_cheap(self, clause: Clause) -> bool:
        """Building an instance asks for signs, which would ask for more instances: allow that only one level deep."""
        if clause.is_plain or not (clause.names or clause.guards):
            return True
        small = all(len(poly.terms) <= MAX_INSTANCE for poly in polys(clause.fact))
        self.cache.cutoffs += small and self.building > 0
        return small and not self.building


def _instance(facts: Clauses, clause: Clause, values: Values) -> Theorem | None:
    nested = not clause.is_plain
    facts.building += nested
    facts.cache.nesting += nested
    try:
        theorem = logic.instance(facts, clause.theorem, {name: values[name] for name in clause.names})
    except Refused:
        return None
    finally:
        facts.building -= nested
        facts.cache.nesting -= nested
    if theorem is not None:
        current().consulted.add(clause.origin)
    return theorem
