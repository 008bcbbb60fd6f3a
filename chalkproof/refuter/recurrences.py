"""Givens that define a family at infinitely many indices, outright or by recurrence. They hold by construction."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.shapes import SCALAR, is_infinite, linear, shape
from ..notation.traversal import free_symbols, walk
from .arithmetic import inverse, mul
from .compiler import Scope
from .machine import Machine
from .matrices import linear_part
from .point import Point, Rule
from .structure import SIGNS, Signs, degree, narrowed, signs
from .values import Unsure, Value, dimensions, entries, integer, matrix


@dataclass
class Definition:
    """`family[variables + shifts] = value` wherever `guard` holds. The value may use earlier members."""

    machine: Machine
    family: t.Symbol
    variables: list[t.Symbol]
    shifts: list[int]
    guard: Expr
    value: Expr
    varying: dict[t.Symbol, Signs]
    both_ways: bool = False  # a recurrence over all the integers, which is run backwards from member 0 too

    def member(self, point: Point, indices: tuple[Any, ...], known: dict[Any, Value] | None = None) -> Value | None:
        """None for a member that is left free."""
        known = {} if known is None else known
        if not all(type(at) is int for at in indices):
            raise Unsure("a defined family is read at an index that is not fixed")
        if indices in known:
            return known[indices]
        slot = self.machine.slot(self.family)

        def family(at: tuple[Any, ...]) -> Value:
            value = self.member(point, at, known)
            return point.stored(slot, at) if value is None else value

        if self.both_ways and indices[0] <= 0:
            value = None if indices[0] == 0 else self._backward(indices[0], family)
        else:
            scope = self._scope(indices, family)
            holds = self._run(self.guard, scope)
            if holds is None:
                raise Unsure("a condition could not be settled")
            value = self._run(self.value, scope) if holds else None
        known[indices] = value
        return value

    def _scope(self, indices: tuple[int, ...], family: Callable[..., Value]) -> Scope:
        triples = zip(self.variables, indices, self.shifts, strict=True)
        scope = {self.machine.slot(variable): integer(at - shift) for variable, at, shift in triples}
        return {**scope, self.machine.slot(self.family): family}

    def _run(self, expr: Expr, scope: Scope) -> Any:
        code = self.machine.compile(expr)
        self.machine.spend(code.weight + 8)
        return code.run(scope)

    def _backward(self, at: int, family: Callable[..., Value]) -> Value:
        """The member from which the step leads to the next one. The step is affine, and the same throughout."""
        target = family((at + 1,))
        rows, columns = dimensions(target)

        def step(member: Value) -> Value:
            return self._run(self.value, self._scope((at + 1,), lambda indices: member))

        self.machine.spend((rows * columns) ** 3 // 4)
        offset, slopes = linear_part(step, rows, columns)
        solution = mul(inverse(slopes), matrix(rows * columns, 1, entries(target - offset)))
        return matrix(rows, columns, entries(solution))

    def is_total(self, scope: Scope) -> bool:
        """Whether the value is defined, and of the family's sign, at every index."""
        found = signs(self.value, narrowed(self.varying, self.guard), self.machine, scope)
        if self.both_ways:
            self.machine.read(self.machine.slot(self.family), (-1,))  # raises unless the step can be undone
        return found <= SIGNS[self.family.sign]


def definition(
    node: t.ForAll, machine: Machine, taken: Collection[int]
) -> tuple[int, Rule, Callable[[Scope], bool]] | None:
    """The family's slot, the rule for its members, and what must hold for the rule to work.

    None unless the given is a recurrence, or a definition in which an index serves as a number.
    """
    variables, guards, body = _quantifiers(node)
    if not (isinstance(body, t.Relation) and body.op == "=" and isinstance(body.left, t.Indexed)):
        return None
    family, value = body.left.base, body.right
    places = [_shifted(at) for at in body.left.indices]
    order = [place[0] for place in places if place is not None]
    if len(order) != len(places) or sorted(map(repr, order)) != sorted(map(repr, variables)):
        return None
    others = {machine.slot(symbol) for symbol in free_symbols(value) if symbol != family}
    if family.integer or shape(value) != shape(body.left) or others.union([machine.slot(family)]) & set(taken):
        return None
    varying = dict.fromkeys(variables, SIGNS[None])
    shifts = [place[1] for place in places if place is not None]
    rule = Definition(machine, family, order, shifts, t.And(tuple(guards)), value, varying)
    if family in free_symbols(value):
        if not _is_well_founded(rule, guards):
            return None
    elif not any(_serves_as_number(value, variable) for variable in variables):
        return None
    return machine.slot(family), rule.member, rule.is_total


def _quantifiers(node: Expr) -> tuple[list[t.Symbol], list[Expr], Expr]:
    """The integer variables, the plain bounds on them, and the statement inside."""
    variables: list[t.Symbol] = []
    guards: list[Expr] = []
    while True:
        match node:
            case t.ForAll(body, variable, lower, upper) if variable.integer and variable.shape == SCALAR:
                limits = [(op, at) for op, at in ((">=", lower), ("<=", upper)) if at is not None]
                if not limits and variable.sign:
                    limits = [(t.SIGN_TESTS[variable.sign], t.ZERO)]
                guards += [t.Relation(op, variable, at) for op, at in limits if not is_infinite(at)]  # type: ignore[arg-type]
                variables.append(variable)
                node = body
            case t.Implies(t.Relation(_, t.Symbol() as left, t.Number()) as guard, body) if left in variables:
                guards.append(guard)
                node = body
            case _:
                return variables, guards, node


def _shifted(index: Expr) -> tuple[t.Symbol, int] | None:
    terms = linear(index)
    shift = terms.pop(t.ONE, 0)
    match [*terms.items()]:
        case [(t.Symbol() as variable, 1)] if shift == int(shift):
            return variable, int(shift)
    return None


def _serves_as_number(expr: Expr, variable: t.Symbol) -> bool:
    if variable not in free_symbols(expr):
        return False
    if isinstance(expr, t.Indexed):
        return any(_shifted(at) is None and _serves_as_number(at, variable) for at in expr.indices)
    if isinstance(expr, t.Indicator):
        return False
    return expr == variable or any(_serves_as_number(child, variable) for child in expr.children)


def _is_well_founded(rule: Definition, guards: list[Expr]) -> bool:
    """Whether each member rests on earlier ones only, from a first index or by a step that can be undone."""
    if len(rule.variables) != 1:
        return False
    (variable,), (shift,), nodes = rule.variables, rule.shifts, list(walk(rule.value))
    if any(isinstance(node, t.Binder) and node.variable in (variable, rule.family) for node in nodes):
        return False
    members = [node for node in nodes if isinstance(node, t.Indexed) and node.base == rule.family]
    places = [_shifted(member.indices[0]) for member in members]
    lags = {shift - place[1] if place and place[0] == variable else 0 for place in places}
    if not lags or min(lags) < 1 or any(isinstance(node, t.Derivative) for node in nodes):
        return False
    if any(isinstance(guard, t.Relation) and guard.op in (">", ">=") for guard in guards):
        return True
    rule.both_ways = True
    return lags == {1} and not guards and not rule.family.sign and _is_steady(rule.value, rule, variable)


def _is_steady(expr: Expr, rule: Definition, variable: t.Symbol) -> bool:
    """Whether the term is affine in the family, with a slope that does not depend on the index."""
    if rule.family not in free_symbols(expr) or isinstance(expr, t.Indexed):
        return True
    if degree(expr, rule.family, rule.machine.stand_in) > 1:
        return False
    if isinstance(expr, t.Named):
        return _is_steady(expr.value, rule, variable)
    rest = [child for child in expr.children if rule.family not in free_symbols(child)]
    if not isinstance(expr, t.Add) and any(variable in free_symbols(child) for child in rest):
        return False
    plain = isinstance(expr, t.Add | t.Neg | t.Mul | t.Div | t.Transpose)
    return plain and all(_is_steady(child, rule, variable) for child in expr.children)
