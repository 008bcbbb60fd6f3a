"""Where a formula changes branch, and where its domain ends. A boundary may be missed, or lie out of reach."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, Unsupported
from ..notation.functions import ABS, LOG, MAX, MIN
from ..notation.meaning import meaning
from ..notation.scope import substitute
from ..notation.shapes import SCALAR, is_infinite, shape
from ..notation.traversal import free_symbols, walk

Path = tuple[Expr, ...]


class Boundary(NamedTuple):
    equation: t.Relation
    path: Path  # the conditions under which it makes a difference


def boundaries(expr: Expr) -> list[Boundary]:
    """Outermost first. Of a sum or a matrix, one term or entry stands for all."""
    found: dict[tuple[frozenset[Expr], Path], Boundary] = {}
    seen: set[tuple[Expr, Path]] = set()
    queue: list[tuple[Expr, Path, int]] = [(expr, (), 0)]
    for node, path, depth in queue:
        if (node, path) in seen or not free_symbols(node):
            continue
        seen.add((node, path))
        try:
            for left, right in _switches(node):
                if left != right and not (isinstance(left, t.Symbol) and left.sign == "positive" and right == t.ZERO):
                    equation = t.Relation("=", _first_entry(left), _first_entry(right))
                    found.setdefault((frozenset(equation.children), path), Boundary(equation, path))
            deeper = depth + isinstance(node, t.Reduce | t.Stack)
            queue += [(part, (*path, *more), deeper) for part, more in _parts(node, depth)]
        except (NotationError, Unsupported):  # a substitution has no meaning there
            continue
    return list(found.values())


def _switches(node: Expr) -> Iterator[tuple[Expr, ...]]:
    """Pairs of terms that are equal on a boundary."""
    match node:
        case t.Relation(_, left, right):
            yield left, right
        case t.Apply(function, arguments) if function in (ABS, MAX, MIN):
            yield from combinations((*arguments, t.ZERO) if function is ABS else arguments, 2)
        case t.Reduce(kind="max" | "min"):
            yield _term(node, node.lower), _term(node, node.upper)
        case t.Apply(function, (argument,)) if function is LOG and _is_arithmetic(argument):
            yield argument, t.ZERO
        case t.Div(_, edge) if _is_arithmetic(edge):
            yield edge, t.ZERO
        case t.Pow(edge, exponent) if not _is_count(exponent) and shape(edge) == SCALAR and _is_arithmetic(edge):
            yield edge, t.ZERO


def _parts(node: Expr, depth: int) -> Iterator[tuple[Expr, Path]]:
    """The children, with no bound variable left in them, and what must hold for each to matter."""
    if (written := meaning(node)) is not None:
        yield written, ()
        return
    match node:
        case t.Piecewise(branches):
            for place, (value, condition) in enumerate(branches):
                reached = tuple(~earlier for _, earlier in branches[:place])
                yield from ((condition, reached), (value, (*reached, condition)))
        case t.And(parts) | t.Or(parts):
            for part in parts:
                yield part, tuple(other if isinstance(node, t.And) else ~other for other in parts if other != part)
        case t.Apply(function, arguments) if function.meaning and function not in (MAX, MIN):
            yield function.meaning(*map(_first_entry, arguments)), ()
        case t.Reduce() | t.Stack():  # nested ranges take opposite ends, so that xᵢ − xⱼ does not vanish
            yield _term(node, node.upper if depth % 2 and not is_infinite(node.upper) else node.lower), ()
        case t.At():
            yield _term(node, node.point), ()
        case t.Elementwise():
            yield _term(node, _first_entry(node.matrix)), ()
        case t.Binder():
            pass
        case _:
            yield from ((child, ()) for child in node.children)


def _term(binder: t.Binder, at: Expr) -> Expr:
    return substitute(binder.body, {binder.variable: at})


def _first_entry(expr: Expr) -> Expr:
    return expr if shape(expr) == SCALAR else t.Entry(expr, t.ZERO, t.ZERO)


def _is_count(exponent: Expr) -> bool:
    return isinstance(exponent, t.Number) and exponent.value.denominator == 1 and exponent.value >= 0


def _is_arithmetic(expr: Expr) -> bool:
    """Whether its zeros are quick to find. Others, such as 1 + eᶻ, seldom have any."""
    plain = t.Symbol | t.Indexed | t.Entry | t.Number | t.Add | t.Neg | t.Mul | t.Div | t.Pow | t.Transpose
    return all(isinstance(node, plain) for node in walk(expr)) and not all(s.integer for s in free_symbols(expr))
