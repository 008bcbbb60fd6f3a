"""The equations that hold at a place in a statement, and the names that they tie together."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ..notation import tree as t
from ..notation.expr import Expr, lazy
from ..notation.functions import Function
from ..notation.meaning import declared, meaning
from ..notation.randomness import is_random
from ..notation.scope import substitute
from ..notation.shapes import linear, size
from ..notation.traversal import base_of, conjuncts, free_symbols, walk
from ..verdict import Status

Name = t.Symbol | Function
Statements = tuple[Expr, ...]
Judge = Callable[[Expr, Statements], Status]  # of a claim under givens, with nothing inferred


def reference(term: Expr) -> tuple[Name | None, tuple[Expr, ...]]:
    """The name and indices of a symbol, a member, an entry or a call of an unknown function. Entries count from 0."""
    match term:
        case t.Symbol():
            return term, ()
        case t.Indexed(base, indices):
            return base, tuple(map(size, indices))
        case t.Apply(function, arguments) if function.is_unknown:
            return function, arguments
        case t.Entry(t.Symbol() | t.Indexed() as matrix, row, column, first):
            name, indices = reference(matrix)
            return name, (*indices, size(row - first[0]), size(column - first[1]))
    return None, ()


def references(expr: Expr) -> Iterator[Expr]:
    """Every reference in it, but not the matrix of an entry or the family of a member."""
    nodes = list(walk(expr))
    found = (child for node in nodes for child in (node.children[1:] if _is_part(node) else node.children))
    return (node for node in dict.fromkeys((expr, *found)) if reference(node)[0] is not None)


def _is_part(node: Expr) -> bool:
    return isinstance(node, t.Indexed | t.Entry) and reference(node)[0] is not None


@lru_cache(maxsize=1 << 14)
def names_in(expr: Expr) -> frozenset[Name]:
    nodes = list(walk(expr))
    calls = (node.function for node in nodes if isinstance(node, t.Apply) and node.function.is_unknown)
    densities = (Function(node.name) for node in nodes if isinstance(node, t.Marginal) and node.table is None)
    return frozenset((*free_symbols(expr), *calls, *densities))


@dataclass(frozen=True)
class Equation:
    """`relation` holds at all values of `bound` that meet `conditions`."""

    relation: t.Relation
    written: Expr  # the relation, before its bound symbols were renamed apart
    given: Expr = t.TRUE
    bound: tuple[t.Symbol, ...] = ()
    conditions: Statements = ()
    certain: bool = True  # not if it is random, or one of several cases, or a binder has since taken one of its symbols

    @lazy
    def names(self) -> frozenset[Name]:
        return names_in(self.relation).difference(self.bound)

    @lazy
    def solved(self) -> list[tuple[Expr, Expr]]:
        """Each side that is a reference, with the other side."""
        left, right = map(_unnamed, self.relation.children)
        return [(own, value) for own, value in ((left, right), (right, left)) if reference(own)[0] is not None]

    def renamed(self, symbols: dict[t.Symbol, t.Symbol]) -> Equation:
        relation, *conditions = (substitute(part, symbols) for part in (self.relation, *self.conditions))
        assert isinstance(relation, t.Relation)
        return replace(self, relation=relation, conditions=tuple(conditions))

    def __str__(self) -> str:
        return str(self.written)


def _unnamed(term: Expr) -> Expr:
    return _unnamed(term.value) if isinstance(term, t.Named) else term


def _equations(statement: Expr, true: bool = True) -> Iterator[Equation]:
    """Those that the statement gives, if it is `true` or else if it is false."""
    match statement:
        case t.Relation(op) if op == ("=" if true else "!="):
            yield Equation(relation := replace(statement, op="="), relation, certain=not is_random(statement))
        case t.Relation():  # to bound ∂y/∂x is to say that y may move with x
            for slope in (own for own in walk(statement) if isinstance(own, t.Derivative)):
                if base_of(slope.variable) not in names_in(slope.body):
                    yield Equation(t.Relation("=", slope, t.ZERO), statement, certain=False)
        case t.Distributed(operand, law):  # it ties the variable to the parameters, in no way that can be followed
            tie = t.Relation("=", t.Norm(operand), t.Add((t.ZERO, *map(t.Norm, law.parameters))))
            yield Equation(tie, statement, certain=False)
        case t.AlmostSurely(event):
            yield from _equations(event, true)
        case t.Not(inner):
            yield from _equations(inner, not true)
        case t.And(parts) | t.Or(parts):
            certain = isinstance(statement, t.And) == true
            yield from (replace(own, certain=own.certain and certain) for p in parts for own in _equations(p, true))
        case t.Implies(premise, conclusion) if true:
            yield from (replace(own, conditions=(premise, *own.conditions)) for own in _equations(conclusion))
        case t.Implies(premise, conclusion):
            yield from _equations(premise & ~conclusion)
        case t.ForAll(body, variable) if true:
            index = replace(variable, name=f"any {variable.name}")
            for own in _equations(body):
                own = replace(own, bound=(index, *own.bound), conditions=(_range(statement), *own.conditions))
                yield own.renamed({variable: index})
        case t.Optimum(body, variable, point, sense, where=where) if true:
            best = t.Optimisers(body, variable, sense, where)
            if names_in(point) - names_in(best):  # not a formula in the data alone
                yield Equation(t.Relation("=", point, best), statement, certain=False)
        case t.Named() | t.OneOf() | t.Iff() if (meant := meaning(statement)) is not None:
            yield from _equations(meant, true)


@lru_cache(maxsize=1 << 12)
def ties(given: Expr) -> tuple[Equation, ...]:
    """Its equations, but for those such as t = 0, which tie nothing to anything."""
    found = (replace(own, given=given) for own in _equations(given))
    return tuple(own for own in found if all(names_in(value) or _is_level_set(left) for left, value in own.solved))


def _pinched(facts: Statements) -> Iterator[Equation]:
    """Those that two opposite bounds make, as z ≥ w and z ≤ w do."""
    spelled = (meaning(own) if isinstance(own, t.Between) else own for own in facts)
    parts = (part for own in spelled if own is not None for part in conjuncts(own))
    bounds = [own for own in parts if isinstance(own, t.Relation) and own.op in ("<=", ">=")]
    gaps = [own.left - own.right if own.op == ">=" else own.right - own.left for own in bounds]
    seen: dict[frozenset[object], Expr] = {}
    for bound, gap in zip(bounds, gaps, strict=True):
        if (opposite := seen.get(frozenset(linear(-gap).items()))) is not None:
            both = t.And((opposite, bound))
            yield from (replace(own, written=both, certain=False) for own in ties(replace(bound, op="=")))
        seen[frozenset(linear(gap).items())] = bound


def _is_level_set(left: Expr) -> bool:
    """F(x, y) = 0 ties y to x."""
    return isinstance(left, t.Apply) and sum(not own.integer for own in free_symbols(left)) > 1


def linked(names: Iterable[Name], equations: Iterable[Equation], integers: bool) -> list[Equation]:
    """The equations that a chain of them leads to from these names.

    Sizes and indices count only with `integers`, or where an equation gives them a value.
    """
    reached, rest = set(names), list(equations)
    found: list[Equation] = []
    while near := [own for own in rest if own.names & reached]:
        reached |= {name for own in near for name in own.names if integers or not is_integer(name)}
        reached |= {name for own in near for left, _ in own.solved if (name := reference(left)[0]) in own.names}
        found, rest = found + near, [own for own in rest if own not in near]
    return found


def is_integer(name: Name) -> bool:
    return isinstance(name, t.Symbol) and name.integer


def _range(binder: t.Binder) -> Expr:
    """What is known of the variable inside."""
    if isinstance(binder, t.Reduce | t.Stack | t.ForAll) and binder.lower is not None and binder.upper is not None:
        return t.Between(binder.variable, binder.lower, binder.upper, integer=True)
    return declared(binder.variable, binder.variable) if isinstance(binder, t.ForAll) else t.TRUE


@dataclass(frozen=True, eq=False)
class Context:
    judge: Judge
    equations: tuple[Equation, ...] = ()
    facts: Statements = ()  # those with no tie and no calculus, whose reading cannot change
    bound: tuple[t.Symbol, ...] = ()
    remarks: dict[str, None] = field(default_factory=dict)  # shared with every context made from this one

    def given(self, *statements: Expr) -> Context:
        parts = [part for statement in statements for part in conjuncts(statement)]
        plain = (part for part in parts if not ties(part) and not has_calculus(part))
        facts = (*self.facts, *plain)
        equations = (*self.equations, *(own for part in parts for own in ties(part)), *_pinched(facts))
        return replace(self, equations=tuple(dict.fromkeys(equations)), facts=facts)

    def cases_on(self, variable: t.Symbol) -> list[Equation]:
        """The equations that hold for some values of the variable only, as y = 1 does in x > 0 ⇒ y = 1."""
        stated = (*self.equations, *(replace(own, given=fact) for fact in self.facts for own in _equations(fact)))
        tests = ((own, own.given if isinstance(own.given, t.Or) else t.And(own.conditions)) for own in stated)
        return [own for own, test in tests if variable in free_symbols(test)]

    def inside(self, binder: t.Binder) -> Context:
        """An integral, a limit or a substitution moves the x of y = x². A sum or a quantifier hides it."""
        variable, hides = binder.variable, isinstance(binder, t.Reduce | t.Stack | t.ForAll | t.Elementwise)

        def is_lost(own: Equation) -> bool:
            is_defined = {reference(side)[0] for side, _ in own.solved} == {variable}
            return is_defined or variable in free_symbols(t.And((*own.conditions, own.relation if hides else t.TRUE)))

        equations = tuple(replace(own, certain=False) if is_lost(own) else own for own in self.equations)
        facts = tuple(fact for fact in self.facts if variable not in free_symbols(fact))
        hidden_end = any(variable in free_symbols(end) for end in _range(binder).children[1:])
        facts += () if hidden_end else (_range(binder),)
        return replace(self, equations=equations, facts=facts, bound=(*self.bound, variable))

    def proves(self, statement: Expr) -> bool:
        """A bound symbol is what its range says, whatever it declares."""
        plain = {own: replace(own, name=f"bound {own.name}", integer=False, sign=None) for own in self.bound}
        whole = {fact.element for fact in self.facts if isinstance(fact, t.Between) and fact.integer}
        plain = {own: replace(new, integer=own in whole) for own, new in plain.items()}
        wanted = set(free_symbols(statement))
        facts = (fact for fact in self.facts if all(own.integer or own in wanted for own in free_symbols(fact)))
        return self.judge(substitute(statement, plain), tuple(substitute(own, plain) for own in facts)) == Status.PROVED


@lru_cache(maxsize=1 << 14)
def has_calculus(expr: Expr) -> bool:
    return any(isinstance(node, t.Derivative | t.Integral | t.Limit | t.At) for node in walk(expr))
