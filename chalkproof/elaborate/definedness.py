"""Where a line is defined, read off the tree as it was written, before anything can cancel.

A statement is true, false or undefined, with Kleene's strong connectives. It is true exactly where its conditions
hold and it holds of total functions, in which 1/0 has some value. The conditions are necessary as well as sufficient,
so a given supplies its own. That a derivative exists, and that an integrand or the body of a limit is defined, are
provisos of the translation.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from ..notation import tree as t
from ..notation.almost_sure import has_many_null_sets
from ..notation.expr import Expr
from ..notation.laws import valid
from ..notation.meaning import meaning
from ..notation.randomness import is_random
from ..notation.scope import fresh, substitute
from ..notation.shapes import SCALAR, ShapeError, is_infinite, is_whole, linear, shape, size, subscript
from ..notation.traversal import conjuncts, free_symbols


@dataclass(frozen=True)
class Condition:
    exact: Expr
    sufficient: tuple[Expr, ...]  # each implies it. The first is what a reader would ask for: x > 0 for a power of x

    @property
    def usual(self) -> Expr:
        return self.sufficient[0]

    def inside(self, wrap: Callable[[Expr], Expr]) -> Condition:
        return Condition(wrap(self.exact), tuple(map(wrap, self.sufficient)))

    def unless(self, *others: Expr) -> Condition:
        return Condition(t.Or((self.exact, *others)), self.sufficient)


Table = Callable[[Expr], Iterable[Expr]]


def domain(node: Expr) -> list[Expr]:
    """What one constructor asks of its parts. Of alternatives, the usual one comes first."""
    match node:
        case t.Div(_, divisor):
            return _nonzero(divisor)
        case t.Pow(base, exponent) if shape(base) == SCALAR:
            return _power(base, exponent)
        case t.Pow(base, exponent):
            invertible = t.Property("invertible", base)
            return [whole(exponent), invertible if (_rational(exponent) or 0) < 0 else (exponent >= 0) | invertible]
        case t.Distributed(law=law):
            return conjuncts(valid(law))
        case t.Expectation(body):
            return [t.Integrable(body)] * is_random(body)
        case t.Inverse(matrix):
            return [t.Property("invertible", matrix)]
        case t.Apply(function, arguments) if function.domain and not function.extends:
            return [function.domain(*arguments)]
        case t.Entry(matrix, row, column, first):
            axes = zip((row, column), first, shape(matrix), strict=True)
            return [own for at, low, n in axes for own in (whole(at), at >= low, at <= size(n + (low - 1)))]
        case t.Reduce(kind="min" | "max"):
            return [whole(node.lower), whole(node.upper), node.lower <= node.upper]
        case t.Reduce() | t.ForAll():
            return [whole(end) for end in (node.lower, node.upper) if end is not None and not is_infinite(end)]
    indices = node.indices if isinstance(node, t.Indexed) else (node.lower,) if isinstance(node, t.Stack) else ()
    sides = [side for side in sizes(node) if not (isinstance(node, t.Symbol | t.Indexed) and _counts(side))]
    return [*map(whole, indices), *(own for side in sides for own in (whole(side), size(side) >= 0))]


@lru_cache(maxsize=1 << 14)
def conditions(expr: Expr, asserted: bool = False, table: Table = domain) -> tuple[Condition, ...]:
    """For it to be defined; inner ones come first. An `asserted` statement is to be true, so no false part decides."""
    converges = t.Property("convergent", expr)  # asked last, as it presupposes the others
    last = [Condition(converges, (converges,))] if table is domain and _may_diverge(expr) else []
    return tuple(dict.fromkeys((*_conditions(expr, asserted, table), *last)))


def supplied(statement: Expr) -> list[Condition]:
    """Those of its conditions that a true statement passes on. The others say little, or too much of each outcome."""
    simple = (own for own in conditions(statement, True) if own.exact in own.sufficient)
    return [own for own in simple if not has_many_null_sets(own.exact)]


def whole(expr: Expr) -> Expr:
    return t.Property("integer", expr)


def sizes(node: Expr) -> list[Expr]:
    """The sizes that a term brings in, before anything in them has cancelled."""
    match node:
        case t.Symbol(shape=sides) | t.Indexed(t.Symbol(shape=sides)) | t.Filled(shape=sides):
            return [side for side in sides if side != t.ONE]
        case t.Identity(side):
            return [side]
        case t.Stack(lower=lower, upper=upper):
            return [upper - lower + 1]
    return []


def entrywise(node: t.Apply | t.Elementwise) -> tuple[Expr, dict[t.Symbol, Expr]]:
    """A function of matrices as a scalar body, and the matrix whose entries each of its variables takes."""
    if isinstance(node, t.Elementwise):
        return node.body, {node.variable: node.matrix}
    holes = {fresh(t.Symbol(f"x{k}"), node): argument for k, argument in enumerate(node.arguments)}
    return t.Apply(node.function, tuple(holes)), holes


def _conditions(expr: Expr, asserted: bool, table: Table) -> Iterator[Condition]:
    def of(*parts: Expr | None, asserted: bool = False) -> list[Condition]:
        return [own for part in parts if part is not None for own in conditions(part, asserted, table)]

    if isinstance(expr, t.Optimum):  # its body may never look at the point
        yield from of(expr.point)
    if (written_out := meaning(expr)) is not None:
        yield from of(written_out, asserted=asserted)
        return
    asked = (exact for exact in table(expr) if not _is_trivial(exact))
    own = [Condition(exact, exact.statements if isinstance(exact, t.Or) else (exact,)) for exact in asked]
    match expr:
        case t.Property("convergent", operand):
            yield from (inner for inner in of(operand) if inner.exact != expr)
        case t.Relation("=", t.Limit() as limit, end) | t.Relation("=", end, t.Limit() as limit) if is_infinite(end):
            yield from of(finite := t.Property("convergent", limit))
            extended = t.Or((*(t.Relation("=", limit, side) for side in (t.INFINITY, -t.INFINITY)), finite))
            yield from [] if asserted or table is not domain else [Condition(extended, (extended,))]
        case t.Implies(premise, conclusion):
            yield from of(~premise | conclusion, asserted=asserted)
        case t.And(parts) if asserted:
            yield from of(*parts, asserted=asserted)
        case t.And(parts) | t.Or(parts):
            yield from _any_decides(parts, isinstance(expr, t.Or), asserted, table)
        case t.ForAll(body, variable, lower, upper):
            yield from (*of(lower, upper), *own)
            each = _for_each(of(body, asserted=asserted), variable, lower, upper)
            if each and not asserted:  # one value at which the body is false decides
                decided = ~t.ForAll(~_has(body, False, table), variable, lower, upper)
                each = [condition.unless(decided) for condition in each]
            yield from each
        case t.Piecewise(((value, test), *rest)):
            yield from of(test)
            if rest:
                yield from (*_where(test, of(value)), *_where(~test, of(t.Piecewise(tuple(rest)))))
            else:
                yield from (*([Condition(test, (test,))] if test != t.TRUE and table is domain else []), *of(value))
        case t.Reduce() | t.Stack():
            where = getattr(expr, "where", None)
            inner = of(expr.body) if where is None else [*of(where), *_where(where, of(expr.body))]
            yield from (*of(expr.lower, expr.upper), *own, *_for_each(inner, expr.variable, expr.lower, expr.upper))
        case t.At(body, variable, point):
            yield from of(point)
            yield from (inner.inside(lambda part: substitute(part, {variable: point})) for inner in of(body))
        case t.Stochastic():
            inner = of(*expr.children, asserted=asserted and isinstance(expr, t.AlmostSurely))
            yield from (each.inside(_surely) for each in (*inner, *own))
        case t.Integral(lower=lower, upper=upper):
            yield from (*of(lower, upper), *own)
        case t.Limit(point=point):
            yield from (*of(point), *own)
        case t.Apply() | t.Elementwise() if isinstance(expr, t.Elementwise) or shape(expr) != SCALAR:
            body, holes = entrywise(expr)
            yield from of(*holes.values())
            yield from (inner.inside(lambda part: _for_entries(part, holes)) for inner in of(body))
        case t.Apply(function, arguments) if function.meaning and not function.stays_whole:
            yield from (*of(*arguments), *own, *of(function.meaning(*arguments)))
        case _:
            yield from (*of(*expr.children), *own)


def _may_diverge(node: Expr) -> bool:
    if isinstance(node, t.Reduce):
        return node.kind == "sum" and node.upper == t.INFINITY
    return isinstance(node, t.Integral | t.Limit) and shape(node.variable) == SCALAR


def _any_decides(parts: tuple[Expr, ...], decisive: bool, asserted: bool, table: Table) -> Iterator[Condition]:
    """A part has to be defined only where no other has the value that decides the whole."""
    for position, part in enumerate(parts):
        inner = list(conditions(part, asserted and position == len(parts) - 1, table))
        if inner and (later := tuple(_has(other, decisive, table) for other in parts[position + 1 :])):
            inner = [condition.unless(*later) for condition in inner]
        earlier = tuple(_opposite(other) if decisive else other for other in parts[:position])
        yield from _where(t.And(earlier) if earlier[1:] else earlier[0], inner) if earlier else inner


def _has(statement: Expr, truth: bool, table: Table) -> Expr:
    """That the statement is defined and has this truth value."""
    needs = (condition.exact for condition in conditions(statement, truth, table))
    return t.And((*needs, statement if truth else _opposite(statement)))


def _opposite(statement: Expr) -> Expr:
    return statement.statement if isinstance(statement, t.Not) else ~statement


def _surely(event: Expr) -> Expr:
    return t.AlmostSurely(event) if is_random(event) else event


def _where(test: Expr, inner: list[Condition]) -> list[Condition]:
    return [condition.inside(lambda part: t.Implies(test, part)) for condition in inner]


def _for_each(inner: list[Condition], variable: t.Symbol, lower: Expr | None, upper: Expr | None) -> list[Condition]:
    def is_met(bound: Expr) -> bool:
        if lower is None or upper is None or not isinstance(bound, t.Relation) or bound.left != variable:
            return False
        at_the_end = replace(bound, left=lower if bound.op == ">=" else upper)
        return variable not in free_symbols(at_the_end) and _is_trivial(at_the_end)

    found = []
    for condition in (condition for condition in inner if not is_met(condition.usual)):
        each = condition.inside(lambda part: t.ForAll(part, variable, lower, upper))
        idle = () if variable in free_symbols(condition.usual) else (condition.usual,)
        found.append(Condition(each.exact, idle + each.sufficient))
    return found


def _for_entries(statement: Expr, holes: dict[t.Symbol, Expr]) -> Expr:
    """That a statement about scalars holds of all entries of the matrices."""
    model = max(holes.values(), key=lambda matrix: shape(matrix) != SCALAR)
    i, j = (fresh(t.Symbol(letter, integer=True), statement, *holes.values()) for letter in "ij")
    try:
        first = subscript(model, (i, j)).first  # type: ignore[attr-defined]
    except ShapeError:
        first = (1, 1)
    axes = [(index, size(t.ZERO + low), n) for index, low, n in zip((i, j), first, shape(model), strict=True)]
    row, column = (low if n == t.ONE else index for index, low, n in axes)
    entries = {hole: m if shape(m) == SCALAR else t.Entry(m, row, column, first) for hole, m in holes.items()}
    statement = substitute(statement, entries)
    for index, low, n in reversed(axes):
        statement = statement if n == t.ONE else t.ForAll(statement, index, low, size(n + low - 1))
    return statement


def _is_trivial(statement: Expr) -> bool:
    """Only saves work. Where a binder overrides a declared integer, `Scope.integer` still asks for one."""
    match statement:
        case t.Property("integer", index):
            return is_whole(index)
        case t.Relation(">=", high, low) | t.Relation("<=", low, high):
            return all(term == t.ONE and weight > 0 for term, weight in linear(high - low).items())
    return False


def _counts(side: Expr) -> bool:
    """Whether a declared size, which no binder can change, is a counting number."""
    terms = linear(side).items()
    return is_whole(side) and all(k > 0 and (n == t.ONE or getattr(n, "sign", None) == "positive") for n, k in terms)


def _nonzero(expr: Expr) -> list[Expr]:
    match expr:
        case t.Mul(factors) if all(shape(factor) == SCALAR for factor in factors):
            return [own for factor in factors for own in _nonzero(factor)]
        case t.Pow(base, t.Number(k)) if k > 0 and k.denominator == 1 and not isinstance(base, t.Norm):
            return _nonzero(base)
    return [] if _rational(expr) else [t.Relation("!=", expr, t.ZERO)]


def _power(base: Expr, exponent: Expr) -> list[Expr]:
    """A negative base needs an integer exponent, and a base of 0 one that is not negative."""
    if (k := _rational(exponent)) is None:
        integer, counts, nonzero = whole(exponent), exponent >= 0, t.Relation("!=", base, t.ZERO)
        return [t.Or((base > 0, integer, counts)), (base >= 0) | integer, nonzero | counts]
    if k.denominator == 1:
        return _nonzero(base) if k < 0 else []
    return [base > 0 if k < 0 else base >= 0]


def _rational(expr: Expr) -> Fraction | None:
    match expr:
        case t.Number(value):
            return value
        case t.Neg(operand) if own := _rational(operand):
            return -own
        case t.Div(above, below) if (top := _rational(above)) and (bottom := _rational(below)):
            return top / bottom
    return None
