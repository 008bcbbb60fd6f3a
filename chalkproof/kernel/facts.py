"""What is known at a point of a proof. `assume` adds only consequences of what it is told."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from ..notation.expr import lazy
from . import matrices, rewrite, signs
from .factoring import factor
from .formulas import (
    FALSE,
    All,
    Definite,
    Either,
    Every,
    Formula,
    Given,
    Literal,
    Some,
    Whole,
    conjuncts,
    free_names,
    negate,
    polys,
)
from .matching import Values, guesses, outline, solve
from .terms import (
    ANY,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Atom,
    Name,
    Poly,
    descend,
    fresh,
)
from .work import current, spend

UNSETTLED = {"abs", "pos", "zero", "recip", "power", "prod"}  # the kinds that a new sign can simplify
MAX_REPHRASINGS, MAX_INSTANCE = 3, 3


@dataclass(frozen=True)
class Clause:
    """For all values of the names at which the guards hold, the fact holds."""

    names: tuple[Name, ...]
    guards: tuple[Formula, ...]
    fact: Formula
    origin: int = field(default=-1, compare=False)  # the position of the given that it came from

    @lazy
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(atom for poly in polys(self.fact) for atom in poly.atoms)

    @lazy
    def free(self) -> frozenset[Name]:
        return free_names(self.formula)

    @lazy
    def _hash(self) -> int:
        return hash((self.names, self.guards, self.fact))

    def __hash__(self) -> int:
        return self._hash

    @lazy
    def outlines(self) -> frozenset[Any]:
        return frozenset(outline(monomial) for poly in polys(self.fact) for monomial in poly.terms if monomial)

    def may_share(self, outlines: frozenset[Any]) -> bool:
        """Whether an instance could have a term with one of these outlines."""
        if all(name.integer and not name.layout for name in self.names):
            return not self.outlines.isdisjoint(outlines)
        return any(
            a == b and names.difference(self.names) <= others for a, names in self.outlines for b, others in outlines
        )

    @lazy
    def is_plain(self) -> bool:
        return all(atom.is_plain for poly in polys(self.formula) for atom in poly.atoms)

    @lazy
    def unsettled(self) -> bool:
        inner = descend(*polys(self.fact))
        return bool(self.guards) or isinstance(self.fact, Either) or any(atom.kind in UNSETTLED for atom in inner)

    @lazy
    def formula(self) -> Formula:
        body = Given(All(self.guards), self.fact) if self.guards else self.fact
        return Every(self.names, body) if self.names else body


class Facts:
    """Not changed once `assume` has returned it, apart from its caches."""

    def __init__(self) -> None:
        self.clauses: dict[Clause, None] = {}
        self.rules: dict[bytes, tuple[tuple[Atom, Poly, Clause], ...]] = {}  # equations, as rewrites
        self.ruled: frozenset[Name] = frozenset()  # no rule applies to an atom with none of these
        self.symmetric: frozenset[Name] = frozenset()
        self.cuts: tuple[Poly, ...] = ()  # subscripts at which every sum is split
        self.released: frozenset[Name] | None = None  # the definitions that are multiplied out; None for all
        self.spelled_out = True  # whether a function with both a meaning and a slope is replaced by its meaning
        self.subject: Name | None = None
        self.absurd = False
        self.depth = 0  # of the instances that are being built
        self.rewriting: set[Clause] = set()  # so that equations which go round in a circle stop
        self.memo: dict[Any, Any] = {}  # until the next fact
        self.plain: dict[Any, Poly] = {}  # rewrites that no sign bears on: until the next rule
        self.certain: dict[Any, Any] = {}  # answers that more facts cannot improve on
        self.pending: dict[Any, Any] = {}  # answers found while an earlier question is open, and so maybe weak

    def assume(self, *formulas: Formula, origin: int = -1, subject: Name | None = None, **settings: Any) -> Facts:
        """`subject` is the name that an equation should be solved for. `settings` are `cuts`, `released` or `spelled_out`."""
        new = copy(self)
        vars(new).update(settings, clauses=dict(self.clauses), rules=dict(self.rules), subject=subject)
        new.memo, new.pending, new.rewriting, new.depth = {}, {}, set(), 0
        new.certain = dict(self.certain)
        new.plain = {} if settings else dict(self.plain)
        for formula in formulas:
            new._add(Clause((), (), formula, origin))
        new._revisit(self, bool(settings))
        return new

    @property
    def is_busy(self) -> bool:
        """Whether a question is open, so that what is found now may be weaker than it could be."""
        return bool(self.pending or self.rewriting)

    def remembered(self, key: Any, find: Callable[[], Any]) -> Any:
        if (found := self.memo.get(key)) is None:
            found = find()
            if not self.is_busy:
                self.memo[key] = found
        return found

    def holds(self, formula: Formula) -> bool:
        """True only if it does, for all values of the indices in it. False means "not evidently"."""
        match formula:
            case _ if self.absurd:
                return True
            case Literal(poly, allowed):
                return allowed == ANY or not signs.sign(self, poly) & ~allowed
            case Whole(poly):
                return signs.is_integer(self, poly)
            case All(parts):
                return all(map(self.holds, parts))
            case Either(parts) if any(map(self.holds, _merged(parts))):
                return True
            case Given(premise, conclusion):
                return self.holds(conclusion) or (isinstance(premise, Literal) and self.holds(negate(premise)))
            case Every(body=body):
                return self.holds(body) or (not isinstance(body, Literal) and self._is_stated(Clause((), (), formula)))
            case Definite(names, poly, strict):
                return any(
                    other.strict >= strict and matrices.same(self, (names, poly), (other.names, other.poly))
                    for other in self.about(Definite, poly)
                )
        return any(other == formula for poly in list(polys(formula))[:1] for other in self.about(Either, poly))

    def _is_stated(self, wanted: Clause) -> bool:
        """Whether a clause says the same, or more, in other names."""
        match wanted.fact:
            case Every(names, body) if set(names).isdisjoint(wanted.names):
                return self._is_stated(replace(wanted, names=wanted.names + names, fact=body))
            case Given(premise, conclusion):
                return self._is_stated(replace(wanted, guards=wanted.guards + conjuncts(premise), fact=conclusion))
            case All(parts):
                return all(self._is_stated(replace(wanted, fact=part)) for part in parts)
        for clause in [clause for clause in self.clauses if clause.names and clause.free == wanted.free]:
            if (values := _renaming(clause.names, wanted.names)) is not None and self._at(
                clause.fact, values
            ) == wanted.fact:
                guards = [self._at(guard, values) for guard in clause.guards]
                if all(any(self._alike(guard, other) for other in wanted.guards) for guard in guards):
                    current().consulted.add(clause.origin)
                    return True
        return False

    def _alike(self, a: Formula, b: Formula) -> bool:
        if isinstance(a, Every) and isinstance(b, Every) and (values := _renaming(a.names, b.names)) is not None:
            return free_names(a).isdisjoint(b.names) and self._alike(self._at(a.body, values), b.body)
        return a == b

    def instance(self, clause: Clause, values: Values) -> Formula | None:
        """The clause's fact at these values, if they are evidently ones that it speaks of."""
        if not clause.names and not clause.guards:
            current().consulted.add(clause.origin)
            return clause.fact
        key = (clause, *[values[name] for name in clause.names])
        store = self.pending if self.pending and key not in self.memo else {} if self.rewriting else self.memo
        if key not in store:
            self.depth += not clause.is_plain
            try:
                store[key] = self._at(clause.fact, values) if self.admits(clause, values) else None
            finally:
                self.depth -= not clause.is_plain
        return store[key]

    def _at(self, fact: Formula, values: Values) -> Formula:
        if isinstance(fact, Literal):
            return Literal(rewrite.substitute(self, fact.poly, values), fact.signs)
        return rewrite.restate(self, fact, values)

    def admits(self, clause: Clause, values: Values) -> bool:
        spend(3)
        for name in clause.names:
            value = values[name]
            if isinstance(value, Name):
                if name.size is not None or value.integer < name.integer or value.signs & ~name.signs:
                    return False
            elif name.size is not None:
                if not signs.within(self, value, rewrite.substitute(self, name.size, values)):
                    return False
            elif not self.holds(Literal(value, name.signs)) or (name.integer and not signs.is_integer(self, value)):
                return False
        if not all(self.holds(self._at(guard, values)) for guard in clause.guards):
            return False
        current().consulted.add(clause.origin)
        return True

    def about(self, kind: type, poly: Poly) -> Iterator[Any]:
        """Facts of one kind that may have a term in common with the polynomial."""
        outlines = frozenset(map(outline, poly.terms))
        for clause in list(self.clauses):
            if isinstance(clause.fact, kind) and clause.may_share(outlines) and self._is_cheap(clause):
                for values in guesses(clause.names, clause.atoms, poly.atoms):
                    if (fact := self.instance(clause, values)) is not None:
                        yield fact

    def _is_cheap(self, clause: Clause) -> bool:
        """Building an instance asks for signs, which would ask for more instances: allow that only one level deep."""
        if clause.is_plain or not (clause.names or clause.guards):
            return True
        return not self.depth and all(len(poly.terms) <= MAX_INSTANCE for poly in polys(clause.fact))

    def value_of(self, atom: Atom) -> Poly:
        """The atom, rewritten by the first equation that applies."""
        for pattern, value, clause in self.rules.get(_rule_key(atom), ()):
            values = _line_up(clause.names, pattern, atom)
            if values is None or (values and value.atom and value.atom.head == atom.head and _in_order(atom)):
                continue
            same = [rewrite.substitute(self, arg, values) for arg in pattern.args] == list(atom.args)
            if same and pattern.orders == atom.orders and clause not in self.rewriting:
                self.rewriting.add(clause)
                try:
                    if self.admits(clause, values):
                        return rewrite.refresh(self, value, values)
                finally:
                    self.rewriting.remove(clause)
        return atom.value

    def _add(self, clause: Clause, rephrasings: int = MAX_REPHRASINGS) -> None:
        def add(*formulas: Formula) -> None:
            for formula in formulas:
                self._add(replace(clause, fact=formula), rephrasings - 1)

        if self.rules and isinstance(clause.fact, Literal) and not clause.guards:
            clause = replace(clause, fact=rewrite.restate(self, clause.fact))
        match clause.fact:
            case All(parts):
                for part in parts:
                    self._add(replace(clause, fact=part))
            case Every(names, body):
                if not set(names).isdisjoint(clause.names):
                    names, body = rewrite.renamed(self, names, body)
                idle = (name for name in names if name not in free_names(body) and len(names) == 1)
                if any(name.size is None or self.holds(Literal(name.size, POSITIVE)) for name in idle):
                    names = ()
                self._add(replace(clause, names=clause.names + names, fact=body))
            case Given(premise, conclusion):
                guards = tuple(guard for guard in conjuncts(premise) if not self.holds(guard))
                self._add(replace(clause, guards=clause.guards + guards, fact=conclusion))
            case Some(names, body) if not clause.names and not clause.guards:
                values, ranges = constants(self, names)
                add(*ranges, rewrite.restate(self, body, values))
            case Either(parts):
                parts = tuple(part for part in parts if not self.holds(negate(part)))
                if len(parts) == 1:
                    self._add(replace(clause, fact=parts[0]))
                elif not parts and clause.guards and all(isinstance(guard, Literal) for guard in clause.guards):
                    self._add(replace(clause, guards=(), fact=negate(All(clause.guards))))
                elif self._store(replace(clause, fact=Either(parts))):
                    if not (parts or clause.names or clause.guards):
                        self.absurd = True
                        current().consulted.add(clause.origin)
                    add(*_hull(parts))
            case Definite(names, poly, strict) if (
                (poly or strict) and not self.holds(clause.fact) and self._store(clause)
            ):
                add(*matrices.consequences(self, names, poly, strict))
            case Literal(poly, allowed) if poly.is_constant:
                if not self.holds(clause.fact):
                    self._add(replace(clause, fact=FALSE))
            case Literal(poly, allowed) if allowed != ANY and clause not in self.clauses:
                small = len(poly.terms) <= (signs.MAX_TERMS if not clause.names else 2)
                known = signs.sign(self, poly) if small or not clause.names else ANY
                if not known & allowed and not clause.names and not clause.guards:
                    self._add(replace(clause, fact=FALSE))
                self._store(clause)
                if allowed == NONZERO:
                    self._store(replace(clause, fact=Literal(poly, allowed & known)))
                allowed &= known
                if allowed == NIL:
                    self._orient(replace(clause, fact=Literal(poly, NIL)))
                if rephrasings > 0 and (small or not allowed & NIL or allowed == NIL):
                    add(*self._rephrased(poly, allowed))
            case Whole() | Some():
                self._store(clause)

    def _revisit(self, before: Facts, everything: bool) -> None:
        """Simplify the clauses that what is new may bear on. Forgetting the old form of one loses nothing."""
        news = frozenset().union(*(clause.free for clause in self.clauses if clause not in before.clauses))
        rules = [rule for key, own in self.rules.items() if own != before.rules.get(key) for rule in own]
        changed = frozenset().union(*([atom.head] if atom.kind == "var" else atom.free for atom, _, _ in rules))
        for clause in list(self.clauses):
            if everything or not clause.free.isdisjoint(news if clause.unsettled else changed):
                formula = rewrite.restate(self, clause.formula)
                if formula != clause.formula or clause.guards or isinstance(clause.fact, Either):
                    self._add(Clause((), (), formula, clause.origin))
                replaced = formula != clause.formula or any(map(self.holds, clause.guards))
                if replaced and not self.is_rewrite(clause) and isinstance(clause.fact, Literal):
                    self.clauses.pop(clause, None)

    def is_rewrite(self, clause: Clause) -> bool:
        return any(rule[2] == clause for group in self.rules.values() for rule in group)

    def _store(self, clause: Clause) -> bool:
        if clause in self.clauses:
            return False
        spend(10)
        self.clauses[clause] = None
        self.memo = {}
        return True

    def _rephrased(self, poly: Poly, allowed: int) -> list[Formula]:
        found: list[Formula] = [Literal(other, allowed) for other in signs.equivalents(self, poly)]
        if not allowed & NIL:
            parts = [part for part, _ in factor(poly)[1]]
            found += [Literal(part, NONZERO) for part in parts if part not in (poly, -poly)]
            atoms = [part.atom for part in parts if part.atom]
            found += [Every(atom.bound, Literal(atom.body, NONZERO)) for atom in atoms if atom.kind == "prod"]
            found += [Literal(atom.args[0], NONZERO) for atom in atoms if atom.kind == "abs"]
        elif allowed == NIL:
            scale, factors = factor(poly)
            if scale and (parts := [part for part, k in factors if k > 0]) not in ([poly], [-poly]):
                found.append(Either(tuple(Literal(part, NIL) for part in parts)))
            if (atom := poly.atom) and atom.kind == "sum" and self.holds(Literal(atom.body, NONNEGATIVE)):
                found.append(Every(atom.bound, Literal(atom.body, NIL)))
            elif atom and atom.kind == "abs":
                found.append(Literal(atom.args[0], NIL))
        return found

    def _orient(self, clause: Clause) -> None:
        """Use an equation as a rewrite, if it gives one atom in terms of others."""
        assert isinstance(clause.fact, Literal)
        poly = clause.fact.poly
        lone = [(m[0][0], weight) for m, weight in poly.terms.items() if len(m) == 1 and m[0][1] == 1]
        for atom, weight in sorted(
            lone, key=lambda pair: (pair[0].head == self.subject, _eagerness(pair[0])), reverse=True
        ):
            value = atom.value - poly * (1 / Fraction(weight))
            mirrored = value.atom and value.atom.head == atom.head and value.atom.args == atom.args[::-1]
            if mirrored and clause.names and atom.kind == "var":
                self.symmetric |= {atom.head}
            elif not self._defines(atom, value, clause):
                continue
            key = _rule_key(atom)
            self.ruled |= {atom.head} if atom.kind == "var" else atom.free.difference(clause.names)
            self.rules[key] = (*self.rules.get(key, ()), (atom, value, clause))
            self.memo, self.plain = {}, {}
            if (declared := signs.intrinsic(self, atom)) != ANY:
                self._add(replace(clause, fact=Literal(value, declared)), 1)
            return

    def _defines(self, atom: Atom, value: Poly, clause: Clause) -> bool:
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
        kin = [other for other in descend(value) if other.head == atom.head]
        if kin and (clause.names or atom in kin or value.height or any(a not in value.atoms for a in kin)):
            return False
        return not signs.is_integer(self, atom.value) or signs.is_integer(self, value)


def constants(facts: Facts, names: tuple[Name, ...]) -> tuple[Mapping[Name, Any], list[Formula]]:
    """New names for arbitrary values of quantified ones, and the ranges that they lie in."""
    values: dict[Name, Any] = {}
    ranges: list[Formula] = []
    for name in names:
        own = fresh(name.integer, name.signs, source=name.source)
        if name.size is not None:
            ranges.append(Literal(rewrite.substitute(facts, name.size, values) - own.value, POSITIVE))
        values[name] = own
    return values, ranges


def _renaming(old: tuple[Name, ...], new: tuple[Name, ...]) -> Values | None:
    kinds = ([(name.size, name.integer, name.signs) for name in names] for names in (old, new))
    return dict(zip(old, new, strict=True)) if next(kinds) == next(kinds) else None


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


def _merged(parts: tuple[Formula, ...]) -> list[Formula]:
    """Alternatives, with those about one polynomial made into one."""
    allowed: dict[Poly, int] = {}
    for part in parts:
        if isinstance(part, Literal):
            allowed[part.poly] = allowed.get(part.poly, 0) | part.signs
    return [*(Literal(*pair) for pair in allowed.items()), *(part for part in parts if not isinstance(part, Literal))]


def _hull(parts: tuple[Formula, ...]) -> list[Formula]:
    """The bounds of something that equals one of a few numbers."""
    equations = [part.poly for part in parts if isinstance(part, Literal) and part.signs == NIL]
    if len(equations) < max(len(parts), 1) or not all((poly - equations[0]).is_constant for poly in equations):
        return []
    ordered = sorted(equations, key=lambda poly: poly.offset)
    bounds: list[Formula] = [Literal(ordered[-1], NONNEGATIVE), Literal(ordered[0], NONPOSITIVE)]
    element = ordered[0] - ordered[0].offset
    bounds += [Literal(element, NONZERO)] * all(poly.offset for poly in ordered)
    return bounds + [Whole(element)] * all(poly.offset.denominator == 1 for poly in ordered)
