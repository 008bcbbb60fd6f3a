"""Turns notation into closures that evaluate it at a point, within a budget of steps."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from operator import add
from typing import Any, NamedTuple

from flint import arb

from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.functions import ABS, DIGAMMA, EXP, MAX, MIN, Function
from ..notation.meaning import meaning
from ..notation.scope import base_of
from ..notation.shapes import SCALAR, is_infinite, shape
from . import calculus
from . import matrices as mx
from . import values as v
from .symmetry import is_symmetric_in_form
from .values import ONE, ZERO, Jet, Undefined, Unsure, Value, dimensions, entries, matrix, mul, whole

Scope = dict[int, Value]  # the bound variables, by slot; a family is a function of its indices
Run = Callable[[Scope], Any]
WORTH_REMEMBERING = 6


class OutOfSteps(Exception):
    """The work budget is spent."""


class Code(NamedTuple):
    run: Run
    slots: frozenset[int]  # every symbol that it mentions
    weight: int  # roughly the steps of one run, loops aside


class Machine:
    """A statement evaluates to True, False, or None where it is defined but balls leave it open."""

    def __init__(
        self, stand_in: Callable[[Function, int], Function] = lambda row, arity: row, largest_side: int = 64
    ) -> None:
        self.largest_side = largest_side
        self.stand_in = stand_in  # gives an unknown function a formula
        self.counts: set[int] = set()  # the slots that say how far a range goes
        self.subscripts: set[int] = set()
        self.symbols: list[t.Symbol] = []
        self.read: Callable[[int, tuple[Any, ...]], Value] = lambda slot, indices: v.UNKNOWN
        self.steps = 0
        self.limit = 0
        self._slots: dict[t.Symbol, int] = {}
        self._codes: dict[Expr, Code] = {}
        self._shared: dict[Expr, Code] = {}
        self._routines: dict[tuple[Function, int], Callable[..., Value]] = {}
        self._children: list[Code] = []
        self._memory: dict[tuple[int, ...], tuple[Value, list[Value]]] = {}
        self._level = 1  # level 0 is left to whoever varies the point itself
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
                run = getattr(self, "_" + type(expr).__name__.lower(), self._shorthand)(expr)
            finally:
                children, self._children = self._children, outer
            slots = frozenset((self.slot(expr),) if type(expr) is t.Symbol else ())
            weight = 1
            for child in children:
                slots, weight = slots | child.slots, weight + child.weight
            code = Code(run, slots, weight)
            if type(expr) in (t.Reduce, t.Inverse, t.Determinant, t.Derivative, t.Integral):
                code = self._shared[expr] = self._remembered(code)
            self._codes[expr] = code
        elif code.weight >= WORTH_REMEMBERING:
            code = self._shared.get(expr) or self._shared.setdefault(expr, self._remembered(code))
        return code

    def _run(self, expr: Expr) -> Run:
        code = self.compile(expr)
        self._children.append(code)
        return code.run

    def _subscript(self, expr: Expr) -> Run:
        run = self._run(expr)
        self.subscripts |= self._children[-1].slots
        return run

    def _count(self, expr: Expr) -> Run:
        run = self._run(expr)
        self.counts |= self._children[-1].slots
        return run

    def _loop(self, expr: Expr) -> tuple[Run, int]:
        return self._run(expr), self._children[-1].weight + 1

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

    def _shorthand(self, node: Expr) -> Run:
        written = meaning(node)
        return self._run(written) if written is not None else _refuse(f"a {type(node).__name__} cannot be evaluated")

    def _number(self, node: t.Number) -> Run:
        value = v.rational(node.value)
        return lambda scope: value

    def _constant(self, node: t.Constant) -> Run:
        if node.name == "oo":
            return _refuse("infinity cannot be evaluated")
        return lambda scope: arb.pi() if node.name == "pi" else arb.const_e()

    def _symbol(self, node: t.Symbol) -> Run:
        slot = self.slot(node)
        if node.slots:
            return lambda scope: scope.get(slot) or partial(self.read, slot)
        return lambda scope: scope[slot] if slot in scope else self.read(slot, ())

    def _indexed(self, node: t.Indexed) -> Run:
        self._run(node.base)
        slot, indices = self.slot(node.base), self._indices(node)
        return lambda scope: scope[slot](indices(scope)) if slot in scope else self.read(slot, indices(scope))

    def _indices(self, node: t.Indexed) -> Callable[[Scope], tuple[Any, ...]]:
        runs = list(map(self._subscript, node.indices))
        return lambda scope: tuple([v.index(run(scope)) for run in runs])

    def _position(self, node: t.Entry) -> Callable[[Scope, Value], tuple[int, int]]:
        row, column = self._subscript(node.row), self._subscript(node.column)

        def position(scope: Scope, value: Value) -> tuple[int, int]:
            r, c = whole(row(scope)) - node.first[0], whole(column(scope)) - node.first[1]
            rows, columns = dimensions(value)
            if not (0 <= r < rows and 0 <= c < columns):
                raise Undefined("it takes an entry outside a matrix")
            return r, c

        return position

    def _entry(self, node: t.Entry) -> Run:
        whole_matrix, position = self._run(node.matrix), self._position(node)
        return lambda scope: v.entry(value := whole_matrix(scope), *position(scope, value))

    def _fold(self, combine: Callable[[Value, Value], Value], parts: tuple[Expr, ...]) -> Run:
        first, *rest = map(self._run, parts)
        if len(rest) == 1:
            second = rest[0]
            return lambda scope: combine(first(scope), second(scope))
        return lambda scope: reduce(combine, [run(scope) for run in rest], first(scope))

    def _unary(self, function: Callable[[Value], Value], operand: Expr) -> Run:
        run = self._run(operand)
        return lambda scope: function(run(scope))

    def _charged(self, function: Callable[..., Value], degree: int) -> Callable[..., Value]:
        """For work that grows as a power of the side of the first argument."""

        def charged(value: Value, *others: Value) -> Value:
            self.spend(1 + max(dimensions(value)) ** degree // 4)
            return function(value, *others)

        return charged

    def _add(self, node: t.Add) -> Run:
        return self._fold(add, node.terms or (t.ZERO,))

    def _neg(self, node: t.Neg) -> Run:
        return self._unary(lambda value: -value, node.operand)

    def _mul(self, node: t.Mul) -> Run:
        return self._fold(self._times, node.factors or (t.ONE,))

    def _times(self, a: Value, b: Value) -> Value:
        if type(a) in v.SCALARS and type(b) in v.SCALARS:
            return a * b
        (rows, inner), columns = dimensions(a), dimensions(b)[1]
        self.spend(1 + rows * inner * columns // 24)
        return mul(a, b)

    def _hadamard(self, node: t.Hadamard) -> Run:
        return self._fold(self._charged(mx.hadamard, 2), node.factors)

    def _div(self, node: t.Div) -> Run:
        return self._fold(v.divide, (node.numerator, node.denominator))

    def _pow(self, node: t.Pow) -> Run:
        if (written := meaning(node)) is not None:
            return self._run(written)

        def power(base: Value, exponent: Value) -> Value:
            side = dimensions(base)[0]
            self.spend((1 + side**3 // 8) * min(exponent.height_bits(), 80) if type(exponent) is type(ONE) else 4)
            if side == 1:
                return v.power(base, exponent)
            return v.power(base, exponent) if whole(exponent) else mx.identity(side)

        return self._fold(power, (node.base, node.exponent))

    def _transpose(self, node: t.Transpose) -> Run:
        return self._unary(mx.transpose, node.operand)

    def _inverse(self, node: t.Inverse) -> Run:
        return self._unary(self._charged(v.inverse, 3), node.operand)

    def _trace(self, node: t.Trace) -> Run:
        return self._unary(mx.trace, node.operand)

    def _determinant(self, node: t.Determinant) -> Run:
        return self._unary(self._charged(mx.determinant, 3), node.operand)

    def _diag(self, node: t.Diag) -> Run:
        return self._unary(self._charged(lambda value: mx.diagonal(entries(value)), 2), node.operand)

    def _identity(self, node: t.Identity) -> Run:
        self._count(node.size)
        return lambda scope: mx.identity(self.size(node.size, scope))

    def _filled(self, node: t.Filled) -> Run:
        value, *_ = self._run(node.value), *map(self._count, node.shape)
        return lambda scope: self._fill(value(scope), node.shape, scope)

    def _fill(self, value: Value, sides: tuple[Expr, Expr], scope: Scope) -> Value:
        rows, columns = (self.size(side, scope) for side in sides)
        self.spend(rows * columns // 4)
        return matrix(rows, columns, [value] * (rows * columns))

    def _grid(self, node: t.Grid) -> Run:
        runs = [self._run(item) for row in node.rows for item in row]
        return lambda scope: matrix(len(node.rows), len(node.rows[0]), [run(scope) for run in runs])

    def _apply(self, node: t.Apply) -> Run:
        routine, runs = self._routine(node.function, len(node.arguments)), list(map(self._run, node.arguments))

        def run(scope: Scope) -> Value:
            arguments = [argument(scope) for argument in runs]
            rows, columns = max(map(dimensions, arguments))
            self.spend(2 * rows * columns)
            if rows == columns == 1:
                return routine(*arguments)
            spread = [items if len(items) > 1 else items * (rows * columns) for items in map(entries, arguments)]
            return matrix(rows, columns, list(map(routine, *spread)))

        return run

    def _routine(self, function: Function, arity: int) -> Callable[..., Value]:
        """A row of the function table, on scalars."""
        if function is EXP:
            return v.exp
        if function is ABS:
            return v.absolute
        if function is MAX:
            return lambda *values: reduce(v.greater, values)
        if function is MIN:
            return lambda *values: reduce(_lesser, values)
        if (function, arity) not in self._routines:
            self._routines[function, arity] = self._from_row(self.stand_in(function, arity), arity)
        return self._routines[function, arity]

    def _from_row(self, row: Function, arity: int) -> Callable[..., Value]:
        domain, written, slope = (self._formula(part, arity) for part in (row.domain, row.meaning, row.slope))

        def routine(*arguments: Value) -> Value:
            if domain and not _settled(domain(*arguments)):
                raise Undefined(f"it takes {row.name} outside its domain")
            if written:
                return written(*arguments)
            if not (row.evaluate or slope):
                raise Unsupported(f"{row.name} has no values")
            if type(arguments[0]) is not Jet:
                ball = arb(arguments[0])
                known = row.evaluate and ball.is_finite()
                return v.exact_if_possible(getattr(ball, row.evaluate)()) if known else v.UNKNOWN
            if row is DIGAMMA:
                return v.polygamma(0, arguments[0])
            if not slope:
                raise Unsupported(f"{row.name} has no known slope")
            return v.compose(arguments[0], routine, slope)

        return routine

    def _formula(self, formula: Callable[..., Expr] | None, arity: int) -> Callable[..., Any] | None:
        """Compiled on first use, since a slope may mention its own function."""
        if formula is None:
            return None
        compiled: list[tuple[Code, list[int]]] = []

        def call(*arguments: Value) -> Any:
            if not compiled:
                parameters = [t.Symbol(f"#{k}") for k in range(arity)]
                compiled.append((self.compile(formula(*parameters)), list(map(self.slot, parameters))))
            code, slots = compiled[0]
            self.spend(code.weight)
            return code.run(dict(zip(slots, arguments, strict=True)))

        return call

    def _piecewise(self, node: t.Piecewise) -> Run:
        branches = [(self._run(value), self._run(condition)) for value, condition in node.branches]

        def run(scope: Scope) -> Value:
            for value, condition in branches:
                if _settled(condition(scope)):
                    return value(scope)
            raise Undefined("none of its cases applies")

        return run

    def _deeper(self, load: int, work: Callable[[int], Value]) -> Value:
        """Do work with jets of a new level, on which each step costs `load` times as much."""
        self._level, self._load = self._level + 1, self._load * load
        try:
            return work(self._level - 1)
        finally:
            self._level, self._load = self._level - 1, self._load // load

    def _derivative(self, node: t.Derivative) -> Run:
        body, weight = self._loop(node.body)
        symbol = base_of(node.variable)
        assert symbol is not None
        holder, positions = node.variable, []
        while isinstance(holder, t.Entry):
            positions.append(self._position(holder))
            holder = holder.matrix
        slot, current, family = self.slot(symbol), self._run(holder), self._run(symbol)
        indices = self._indices(holder) if isinstance(holder, t.Indexed) else None
        by_scalar, of_scalar = shape(node.variable) == SCALAR, shape(node.body) == SCALAR

        def run(scope: Scope) -> Value:
            start = current(scope)
            rows, columns = dimensions(start)
            places = range(rows * columns)
            if positions:
                r, c = positions[-1](scope, start)
                places = range(r * columns + c, r * columns + c + 1)
                for position in positions[:-1]:
                    position(scope, ZERO)

            def curve(value: Value) -> Value:
                self.spend(weight + rows * columns // 4)
                bound = _overlay(family(scope), indices(scope), value) if indices else value
                return body({**scope, slot: bound})

            units = (v.unit(rows, columns, place) for place in places)
            slopes = [self._deeper(3, partial(calculus.slope, curve, start, unit)) for unit in units]
            if by_scalar:
                return slopes[0]
            if of_scalar:
                return matrix(rows, columns, slopes)
            items = [item for slope in slopes for item in entries(slope)]
            return matrix(len(slopes), len(items) // len(slopes), items)

        return run

    def _integral(self, node: t.Integral) -> Run:
        if is_infinite(node.lower) or is_infinite(node.upper):
            return _refuse("an improper integral cannot be evaluated")
        (body, weight), slot = self._loop(node.body), self.slot(node.variable)
        lower, upper = self._run(node.lower), self._run(node.upper)
        top, bottom = node.body.children if isinstance(node.body, t.Div) else (t.ONE, t.ONE)
        flipped = self.compile(bottom / top).run

        def run(scope: Scope) -> Value:
            def curve(value: Value) -> Value:
                load = calculus.ERROR_TERM_LOAD if type(value) is Jet and value.level == level else 1
                self.spend(load * (weight + 4))
                return self._deeper(load, lambda _: body({**scope, slot: value}))

            def reciprocal(value: Value) -> Value:
                return self._deeper(1, lambda _: flipped({**scope, slot: value}))

            level = self._level
            return calculus.integral(curve, reciprocal, lower(scope), upper(scope), level)

        return run

    def _limit(self, node: t.Limit) -> Run:
        return _refuse("a limit cannot be evaluated")

    def _at(self, node: t.At) -> Run:
        body, point, slot = self._run(node.body), self._run(node.point), self.slot(node.variable)
        return lambda scope: body({**scope, slot: point(scope)})

    def _elementwise(self, node: t.Elementwise) -> Run:
        (body, weight), source, slot = self._loop(node.body), self._run(node.matrix), self.slot(node.variable)

        def run(scope: Scope) -> Value:
            value = source(scope)
            items = entries(value)
            self.spend(weight * len(items))
            return matrix(*dimensions(value), [body({**scope, slot: item}) for item in items])

        return run

    def _each(self, node: t.Binder, lower: Expr, upper: Expr, where: Expr | None = None) -> Run:
        """The list of the body's values over a range."""
        if is_infinite(lower) or is_infinite(upper):
            return _refuse("an infinite sum or range cannot be evaluated")
        (body, weight), slot = self._loop(node.body), self.slot(node.variable)
        first, last = self._subscript(lower), self._count(upper)
        chosen, extra = (None, 0) if where is None else self._loop(where)

        def run(scope: Scope) -> list[Value]:
            start, stop, inner, items = whole(first(scope)), whole(last(scope)) + 1, dict(scope), []
            self.spend((weight + extra) * max(stop - start, 0))
            for k in range(start, stop):
                inner[slot] = v.integer(k)
                if chosen is None or _settled(chosen(inner)):
                    items.append(body(inner))
            return items

        return run

    def _reduce(self, node: t.Reduce) -> Run:
        terms = self._each(node, node.lower, node.upper, node.where)
        combine = {"sum": add, "product": mul, "max": v.greater, "min": _lesser}[node.kind]

        def run(scope: Scope) -> Value:
            if items := terms(scope):
                return reduce(combine if len(items) < 16 else lambda a, b: v.tame(combine(a, b)), items)
            if node.kind in ("min", "max"):
                raise Undefined(f"it takes the {node.kind}imum of nothing")
            return self._fill(ZERO, shape(node), scope) if node.kind == "sum" else ONE

        return run

    def _stack(self, node: t.Stack) -> Run:
        rows = self._each(node, node.lower, node.upper)

        def run(scope: Scope) -> Value:
            if not (found := rows(scope)):
                raise Unsure("a matrix would have no rows")
            return matrix(len(found), dimensions(found[0])[1], [item for row in found for item in entries(row)])

        return run

    def _relation(self, node: t.Relation) -> Run:
        if isinstance(node.left, t.Optimisers):
            return self._shorthand(node)
        if _unnamed(node.left) == _unnamed(node.right):
            return self._unary(lambda value: node.op in ("=", "<=", ">="), node.left)
        return self._fold(partial(v.compare, node.op), (node.left, node.right))

    def _property(self, node: t.Property) -> Run:
        test = partial(mx.has_property, node.name, known_symmetric=is_symmetric_in_form(node.operand))
        return self._unary(self._charged(test, 3), node.operand)

    def _not(self, node: t.Not) -> Run:
        return self._unary(lambda truth: None if truth is None else not truth, node.statement)

    def _and(self, node: t.And) -> Run:
        return self._until(False, node.statements)

    def _or(self, node: t.Or) -> Run:
        return self._until(True, node.statements)

    def _implies(self, node: t.Implies) -> Run:
        return self._until(True, (t.Not(node.premise), node.conclusion))

    def _until(self, decisive: bool, statements: tuple[Expr, ...]) -> Run:
        runs = list(map(self._run, statements))

        def run(scope: Scope) -> bool | None:
            result: bool | None = not decisive
            for part in runs:
                try:
                    truth = part(scope)
                except Undefined:
                    if result is None:
                        raise Unsure("a part may or may not be reached") from None
                    raise
                if truth is decisive:
                    return decisive
                result = None if truth is None else result
            return result

        return run

    def _forall(self, node: t.ForAll) -> Run:
        if node.lower is None or node.upper is None:
            return _refuse(f"a statement about every {node.variable.name} cannot be evaluated")
        instances = self._each(node, node.lower, node.upper)
        return lambda scope: False if False in (found := instances(scope)) else None if None in found else True


def _unnamed(expr: Expr) -> Expr:
    return _unnamed(expr.value) if isinstance(expr, t.Named) else expr


def _lesser(a: Value, b: Value) -> Value:
    return -v.greater(-a, -b)


def _settled(truth: bool | None) -> bool:
    if truth is None:
        raise Unsure("a condition could not be settled")
    return truth


def _overlay(family: Callable[[tuple[int, ...]], Value], at: tuple[int, ...], value: Value) -> Callable[..., Value]:
    def member(indices: tuple[int, ...]) -> Value:
        same = all(a is b or not v.sign((ZERO + a) - (ZERO + b)) for a, b in zip(indices, at, strict=True))
        return value if same else family(indices)

    return member


def _refuse(reason: str) -> Run:
    def run(scope: Scope) -> Any:
        raise Unsupported(reason)

    return run
