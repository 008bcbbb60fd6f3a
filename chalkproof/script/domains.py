"""A definition holds only for arguments of the sign and kind that its parameters declare.

A use is left as it is where the symbols in its arguments declare enough, and is guarded otherwise. A guard is never
wrong, but may make a proof harder to find.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache, lru_cache

from ..notation import tree as t
from ..notation.expr import Expr, NotationError
from ..notation.meaning import declared
from ..notation.scope import fresh
from ..notation.shapes import SCALAR, is_infinite, shape
from ..notation.traversal import base_of, free_symbols, walk
from ..verdict import Status

IMPLIED = {"positive": ("nonnegative", "nonzero"), "negative": ("nonpositive", "nonzero")}


def requirements(symbol: t.Symbol, value: Expr) -> tuple[Expr, ...]:
    """What must be shown for the value to be of the sign and kind that the symbol declares."""
    if _declares_as_much(value, symbol):
        return ()
    if symbol.slots:
        raise NotationError(f"a family that stands for {symbol.name} must be declared {symbol.sign or 'integer'} too")
    return _declared(symbol, value)


def fits(symbol: t.Symbol, value: Expr) -> bool:
    """Whether that is so with nothing assumed."""
    return _declares_as_much(value, symbol) or (not symbol.slots and all(map(_always, _declared(symbol, value))))


@lru_cache(maxsize=1 << 12)
def status(claim: Expr) -> Status:
    from ..verifier import judge

    return judge(claim, ()).status


def only_where(needs: Iterable[Expr], value: Expr) -> Expr:
    """The value, made undefined where a need is not met."""
    if not (needs := tuple(needs)):
        return value
    if is_statement(value):
        met = t.Relation("=", only_where(needs, t.ZERO), t.ZERO)  # true or undefined
        return met & t.Implies(met, value)  # `met & value` would be false where the value is
    return t.Piecewise(((value, t.And(needs)),))


def is_statement(expr: Expr) -> bool:
    return is_statement(expr.value) if isinstance(expr, t.Named) else isinstance(expr, t.Statement)


def guarded(expr: Expr, loose: Collection[t.Symbol] = ()) -> Expr:
    """The formula, with no use of a definition trusting a symbol that is `loose`, or that a range overrides."""
    if not loose and not _oversteps(expr):
        return expr
    bound = (node.variable for node in walk(expr) if isinstance(node, t.Binder))
    doubtful = {*loose, *bound}  # one range may end at the variable of another

    @cache
    def visit(node: Expr) -> Expr:
        if isinstance(node := node.map(visit), t.Named):
            pairs = zip(node.definition.parameters, node.arguments, strict=False)  # a row or a column has no parameters
            needs = (need for pair in pairs if doubtful & {*free_symbols(pair[1])} for need in _declared(*pair))
            return replace(node, value=only_where(needs, node.value))
        return node

    return visit(expr)


@lru_cache(maxsize=1 << 12)
def _oversteps(expr: Expr) -> bool:
    """Whether a range overrides what its variable declares, in a formula where a definition may depend on that."""
    nodes = list(walk(expr))
    parameters = (symbol for node in nodes if isinstance(node, t.Named) for symbol in node.definition.parameters)
    matters = any(symbol.sign or symbol.integer for symbol in parameters)
    return matters and not all(_keeps_its_kind(node) for node in nodes if isinstance(node, t.Binder))


def _keeps_its_kind(binder: t.Binder) -> bool:
    """Whether the variable is what it declares, at every value that the binder gives it."""
    symbol = binder.variable
    down = symbol.sign in ("negative", "nonpositive")

    def beyond_zero(end: Expr, strictly: bool) -> bool:
        if is_infinite(end):
            return (end == t.INFINITY) != down
        least, most = (end, t.ZERO) if down else (t.ZERO, end)
        return _always(least < most if strictly else least <= most)

    match binder:
        case t.At(point=point):
            return fits(symbol, point)
        case t.Integral(lower=lower, upper=upper):
            return not symbol.integer and (not symbol.sign or all(beyond_zero(end, False) for end in (lower, upper)))
        case t.Convex():
            return not symbol.integer and symbol.sign != "nonzero"
        case t.Limit(point=point, side=side):
            whole = not symbol.integer or is_infinite(point)
            return whole and (not symbol.sign or beyond_zero(point, side != ("-" if down else "+")))
        case t.Reduce() | t.Stack() | t.ForAll() if binder.lower is not None and binder.upper is not None:
            nearest = binder.upper if down else binder.lower
            return not symbol.sign or beyond_zero(nearest, symbol.sign not in ("nonnegative", "nonpositive"))
    return True


def _always(claim: Expr) -> bool:
    return status(claim) == Status.PROVED


def _declared(symbol: t.Symbol, value: Expr) -> tuple[Expr, ...]:
    """That each entry of the value is what the symbol declares."""
    if not (symbol.sign or symbol.integer) or shape(value) == SCALAR:
        return declared(symbol, value).children
    row, column = (fresh(t.Symbol(name, integer=True), value) for name in "rc")
    rows, columns = shape(value)
    each = declared(symbol, t.Entry(value, row, column, (1, 1)))
    return (t.ForAll(t.ForAll(each, column, t.ONE, columns), row, t.ONE, rows),)


def _declares_as_much(value: Expr, wanted: t.Symbol) -> bool:
    given = base_of(value)
    sign, integer = (None, False) if given is None else (given.sign, given.integer)
    return integer >= wanted.integer and wanted.sign in (None, sign, *IMPLIED.get(sign or "", ()))
