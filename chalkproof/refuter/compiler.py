"""Turns notation into closures that evaluate it at a point, within a budget of steps."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any, ClassVar, NamedTuple

from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.functions import Function
from ..notation.meaning import meaning
from ..notation.shapes import SCALAR, shape
from ..notation.traversal import walk
from . import values as v
from .values import Unsure, Value, dimensions, whole

Scope = dict[int, Value]  # the bound variables, by slot; a family is a function of its indices
Run = Callable[[Scope], Any]
WORTH_REMEMBERING = 6


class OutOfSteps(Exception):
    """The work budget is spent."""


class Code(NamedTuple):
    run: Run
    slots: frozenset[int]  # every symbol that it mentions
    weight: int  # roughly the steps of one run, loops aside


class Compiler:
    """A result encloses the true value. `Undefined` is certain too; any other exception says nothing.

    That is short of certain once it has `estimated` a limit, a series or an improper integral. Such an estimate is
    convincing if the machine is `careful`, and otherwise only good enough to search with.
    """

    rules: ClassVar[dict[Any, Callable[..., Run]]]  # for each kind of node

    def __init__(
        self, stand_in: Callable[[Function, int], Function] = lambda row, arity: row, largest_side: int = 64
    ) -> None:
        self.largest_side = largest_side
        self.stand_in = stand_in  # gives an unknown function a formula
        self.counts: set[int] = set()  # the slots that say how far a range goes
        self.subscripts: set[int] = set()
        self.symbols: list[t.Symbol] = []
        self.read: Callable[[int, tuple[Any, ...]], Value] = lambda slot, indices: v.UNKNOWN
        self.careful, self.estimated = True, False
        self.steps = 0
        self.limit = 0
        self._slots: dict[t.Symbol, int] = {}
        self._codes: dict[Expr, Code] = {}
        self._shared: dict[Expr, Code] = {}
        self._children: list[Code] = []
        self._memory: dict[tuple[int, ...], tuple[Value, list[Value]]] = {}
        self.level = 1  # level 0 is left to whoever varies the point itself
        self._load = 1

    def slot(self, symbol: t.Symbol) -> int:
        slot = self._slots.setdefault(symbol, len(self.symbols))
        if slot == len(self.symbols):
            self.symbols.append(symbol)
        return slot

    def spend(self, steps: int) -> None:
        self.steps += steps * self._load
        if self.steps > self.limit:
            raise OutOfSteps

    def evaluate(self, code: Code, scope: Scope) -> Any:
        self._memory.clear()
        self.spend(code.weight + 4)
        return code.run(scope)

    def peek(self, expr: Expr, scope: Scope) -> Any:
        return self.evaluate(self.compile(expr), scope)

    def size(self, side: Expr, scope: Scope) -> int:
        code = self.compile(side)
        if code.weight > 1:
            self._memory.clear()  # it may be asked between two evaluations
        length = whole(code.run(scope))
        if not 1 <= length <= self.largest_side:
            raise Unsure(f"a matrix would have a side of {length}")
        return length

    def compile(self, expr: Expr) -> Code:
        code = self._codes.get(expr)
        if code is None:
            outer, self._children = self._children, []
            try:
                run = self._build(expr)
            finally:
                children, self._children = self._children, outer
            slots = frozenset((self.slot(expr),) if type(expr) is t.Symbol else ())
            weight = 1
            for child in children:
                slots, weight = slots | child.slots, weight + child.weight
            code = Code(run, slots, weight)
            if type(expr) in (t.Reduce, t.Inverse, t.Determinant, t.Derivative, t.Integral, t.Limit):
                code = self._shared[expr] = self._remembered(code)
            self._codes[expr] = code
        elif code.weight >= WORTH_REMEMBERING:
            code = self._shared.get(expr) or self._shared.setdefault(expr, self._remembered(code))
        return code

    def _build(self, expr: Expr) -> Run:
        if isinstance(expr, t.Moment):  # as a polynomial, a stand-in has an exact mean under a normal law
            expr = self._with_stand_ins(expr)
        if (written := meaning(expr)) is not None:
            return self.part(written)
        return self.rules[type(expr)](self, expr)

    def _with_stand_ins(self, expr: Expr) -> Expr:
        if not any(isinstance(node, t.Apply) and node.function.is_unknown for node in walk(expr)):
            return expr
        match expr := expr.map(self._with_stand_ins):
            case t.Apply(row, arguments) if row.is_unknown and not row.domain and shape(expr) == SCALAR:
                formula = self.stand_in(row, len(arguments)).meaning
                return formula(*arguments) if formula else expr
        return expr

    def _remembered(self, code: Code) -> Code:
        inner, slots, memory, tag = code.run, tuple(code.slots), self._memory, id(code.run)

        def run(scope: Scope) -> Any:
            inputs = list(map(scope.get, slots))  # kept, so that their identities are not reused
            key = (tag, *map(id, inputs))
            if key not in memory:
                self.spend(code.weight)
                memory[key] = v.tame(inner(scope)), inputs
            return memory[key][0]

        return Code(run, code.slots, 3)

    # For the rules

    def part(self, expr: Expr) -> Run:
        """Compile a child of the node in hand."""
        code = self.compile(expr)
        self._children.append(code)
        return code.run

    def subscript(self, expr: Expr) -> Run:
        """A part that serves as an index."""
        run = self.part(expr)
        self.subscripts |= self._children[-1].slots
        return run

    def count(self, expr: Expr) -> Run:
        """A part that says how far a range goes."""
        run = self.part(expr)
        self.counts |= self._children[-1].slots
        return run

    def loop(self, expr: Expr) -> tuple[Run, int]:
        """A part that is run many times, and the steps to charge for each."""
        return self.part(expr), self._children[-1].weight + 1

    def fold(self, combine: Callable[[Value, Value], Value], parts: tuple[Expr, ...]) -> Run:
        first, *rest = map(self.part, parts)
        if len(rest) == 1:
            second = rest[0]
            return lambda scope: combine(first(scope), second(scope))
        return lambda scope: reduce(combine, [run(scope) for run in rest], first(scope))

    def unary(self, function: Callable[[Value], Value], operand: Expr) -> Run:
        run = self.part(operand)
        return lambda scope: function(run(scope))

    def charged(self, function: Callable[..., Value], degree: int) -> Callable[..., Value]:
        """For work that grows as a power of the side of the first argument."""

        def charged(value: Value, *others: Value) -> Value:
            self.spend(1 + max(dimensions(value)) ** degree // 4)
            return function(value, *others)

        return charged

    def deeper(self, load: int, work: Callable[[int], Value]) -> Value:
        """Do work with jets of a new level, on which each step costs `load` times as much."""
        self.level, self._load = self.level + 1, self._load * load
        try:
            return work(self.level - 1)
        finally:
            self.level, self._load = self.level - 1, self._load // load

    def refusal(self, reason: str) -> Run:
        """For what has no value here. That matters only if it is reached."""

        def run(scope: Scope) -> Any:
            raise Unsupported(reason)

        return run
