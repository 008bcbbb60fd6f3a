"""The chain rule by substitution: a name that moves with a variable gives way to its value."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.scope import fresh, substitute
from ..notation.shapes import SCALAR, is_whole, shape, size
from ..notation.traversal import base_of, conjuncts, free_symbols
from .equations import Context, Equation, Name, names_in, reference, references


def unclear(equation: Equation | Expr, term: Expr | str, variable: Expr | str) -> Unsupported:
    return Unsupported(
        f"{equation} ties {term} to {variable}, and how it moves with {variable} is unclear:"
        " write the expression in the claim, or rename the symbol that is to stay constant"
    )


@dataclass(frozen=True)
class Solution:
    """An equation, read as giving `value` to the reference `left`."""

    equation: Equation
    left: Expr
    value: Expr

    @property
    def name(self) -> Name:
        name = reference(self.left)[0]
        assert name is not None
        return name


def solutions(base: Name, equations: list[Equation]) -> list[Solution]:
    """Outwards from the variable, each equation that gives a name in terms of what moves, on whichever side."""
    moving: set[Name | None] = {base}
    found: list[Solution] = []
    rest = [Solution(own, *pair) for own in equations for pair in own.solved]
    rest = [own for own in rest if own.name in own.equation.names and not _is_circular(own, base)]
    while ready := [own for own in rest if moving & names_in(own.value)]:
        found.append(first := min(ready, key=lambda own: own.name in moving))
        moving.add(first.name)
        rest = [own for own in rest if own.equation != first.equation]
    return found


def _is_circular(solution: Solution, base: Name) -> bool:
    """A member may be given by other members. A whole symbol, or a function, may not be given by itself."""
    if isinstance(solution.left, t.Indexed | t.Entry):
        return base in free_symbols(t.And(reference(solution.left)[1]))
    return solution.name == base or solution.name in names_in(solution.value)


@dataclass(frozen=True)
class Follower:
    variable: Expr
    solutions: list[Solution]
    elaborated: Callable[[Expr, Context], Expr]

    def step(self, body: Expr, context: Context, taken: frozenset[Name | None] = frozenset()) -> Expr:
        """The body, one equation nearer to the variable. Binders and derivatives further out have `taken` names."""
        defined = {own.name for own in self.solutions}

        @cache
        def visit(node: Expr) -> Expr:
            if defined.isdisjoint(names_in(node)):
                return node
            if reference(node)[0] in defined and (value := self._value(node, context, taken)) is not None:
                return value
            match node:
                case t.Indexed(base, indices):
                    return t.Indexed(base, tuple(map(visit, indices)))
                case t.Derivative(_, t.Symbol() as by) if by in defined:
                    copy = fresh(by, node)
                    return visit(t.At(substitute(node, {by: copy}), copy, by))
                case t.Derivative(inner, by):
                    if visit(by) != by:
                        raise unclear(self.solutions[0].equation, by, self.variable)
                    return t.Derivative(self.step(inner, context, taken | {base_of(by)}), by)
                case t.Binder(_, bound):
                    inside = replace(self, solutions=[own for own in self.solutions if own.name != bound])
                    return map_binder(node, lambda own: inside.step(own, context.inside(node), taken | {bound}), visit)
            return node.map(visit)

        return visit(body)

    def _value(self, use: Expr, context: Context, taken: frozenset[Name | None]) -> Expr | None:
        """What stands for a reference, or None if that is left to the matrix of which it is an entry."""
        name, indices = reference(use)
        own = [solution for solution in self.solutions if solution.name == name]
        depths = {len(reference(solution.left)[1]) for solution in own}
        if max(depths) < len(indices):
            return None
        if self._is_independent(use, own[0].equation, context):
            return use
        if min(depths) > len(indices):
            return self.step(_entry_by_entry(use), context, taken)
        values: dict[Expr, Equation] = {}
        doubts = []
        for solution in own:
            try:
                if (value := self._instance(solution, use, context, taken)) is not None:
                    values[value] = solution.equation
            except Unsupported as doubt:
                doubts.append(doubt)
        if len(values) > 1 or (doubts and not values):
            raise unclear(own[-1].equation, use, self.variable) if values else doubts[0]
        for value, equation in values.items():
            context.remarks[f"{own[0].name.name} moves with {self.variable}, by {equation}"] = None
            return self.elaborated(value, context)
        return use

    def _is_independent(self, use: Expr, equation: Equation, context: Context) -> bool:
        """Whether it is the variable itself, or comes before the variable in a recurrence."""
        (name, indices), (base, at) = reference(use), reference(self.variable)
        differ = tuple(t.Relation("!=", a, b) for a, b in zip(indices, at, strict=False) if size(a) != size(b))
        if name == base and not differ:
            return True
        if indices and at and self._runs_forwards() and context.proves(indices[0] < at[0]):
            return True
        if name == base and not context.proves(t.Or(differ)):
            raise unclear(equation, use, self.variable)
        return False

    def _runs_forwards(self) -> bool:
        """Whether no member that moves is given by one with a later first index."""
        moving = {base_of(self.variable), *(own.name for own in self.solutions)}
        for own in self.solutions:
            defined = reference(own.left)[1]
            for used in (indices for name, indices in map(reference, references(own.value)) if name in moving):
                lag = size(defined[0] - used[0]) if defined and used else None
                if not isinstance(lag, t.Number) or lag.value < 0:
                    return False
        return True

    def _instance(self, solution: Solution, use: Expr, context: Context, taken: frozenset[Name | None]) -> Expr | None:
        """The value that the equation gives to this reference, or None if it surely speaks of others only."""
        equation, patterns, indices = solution.equation, reference(solution.left)[1], reference(use)[1]
        doubt = unclear(equation, use, self.variable)
        values: dict[t.Symbol, Expr] = {}
        tests = list(equation.conditions)
        for pattern, index in zip(patterns, indices, strict=False):
            free = [own for own in equation.bound if own in free_symbols(pattern) and own not in values]
            if free and not set(equation.bound) & set(free_symbols(offset := size(pattern - free[0]))):
                values[free[0]] = index if offset == t.ZERO else size(index - offset)
            elif size(pattern) != size(index):
                tests.append(t.Relation("=", pattern, index))
        moving = {base_of(self.variable), *(own.name for own in self.solutions)}
        fixed = names_in(t.And((*patterns, *equation.conditions))).difference(equation.bound)
        is_current = equation in context.equations and equation.certain and not taken & equation.names - {solution.name}
        fits = len(values) == len(equation.bound) and len(patterns) == len(indices)
        if not (is_current and fits) or fixed & moving or any(shape(index) != SCALAR for index in indices):
            raise doubt
        needs = [need for test in tests for need in conjuncts(substitute(test, values))]
        if moving & names_in(t.And(tuple(needs))):
            raise doubt
        if all(_is_plain(need, context) for need in needs) or context.proves(t.And(tuple(needs))):
            return substitute(solution.value, values)
        # Of p[i] = …, with one fixed i, a reader may well take it that it gives p[j] too.
        if names_in(t.And(patterns)) <= set(equation.bound) and context.proves(t.Not(t.And(tuple(needs)))):
            return None
        raise doubt


def _is_plain(need: Expr, context: Context) -> bool:
    """What needs no proof."""
    unbound = set(context.bound).isdisjoint(free_symbols(need))
    whole = isinstance(need, t.Property) and need.name == "integer" and is_whole(need.operand)
    return need in context.facts or (whole and unbound)


def _entry_by_entry(matrix: Expr) -> Expr:
    row, column = (fresh(t.Symbol(name, integer=True), matrix) for name in "ij")
    rows, columns = shape(matrix)
    line: Expr = t.Entry(matrix, t.ONE if rows == t.ONE else row, t.ONE if columns == t.ONE else column, (1, 1))
    line = line if columns == t.ONE else t.Stack(line, column, t.ONE, columns).T
    return line if rows == t.ONE else t.Stack(line, row, t.ONE, rows)


def map_binder(binder: t.Binder, inner: Callable[[Expr], Expr], outer: Callable[[Expr], Expr]) -> t.Binder:
    """The binder with `inner` applied where its variable is bound, and `outer` to its other parts."""
    parts = zip(binder.__match_args__, binder.parts, strict=True)
    changes = {
        name: (inner if name in ("body", "where") else outer)(part)
        for name, part in parts
        if isinstance(part, Expr) and name != "variable"
    }
    return replace(binder, **changes)  # type: ignore[arg-type]
