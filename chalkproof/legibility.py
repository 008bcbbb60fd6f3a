"""Ways in which a line could mean something other than what a reader sees. This can only withhold a verdict."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, pairwise, product

from .notation import tree as t
from .notation.definitions import Definition, Rounded
from .notation.expr import Expr, NotationError
from .notation.functions import EXP, LOG, Function
from .notation.latex import latex, left_out
from .notation.names import GREEK
from .notation.printer import is_matrix, shape_of
from .notation.shapes import SCALAR
from .notation.traversal import base_of, free_symbols, walk

HOLE = t.Symbol("?", latex="?")  # any index or argument
_TRANSPOSE = Definition("T", (), t.ZERO)()
_POWER_OF_E = Definition("e", (), t.E)()
_UNSEEN = re.compile(r"\\(?:left|right|math(?:rm|it|normal)|operatorname|text)\b|\\[;:!]|[\\{},\s]")


class _Misread(NotationError):
    pass


def confusion(claim: Expr, *given: Expr, typeset: bool = True) -> str:
    """Why a claim that is shown with these givens would be misread, if it would. Only when `typeset` is exp an e."""
    if claim in (t.TRUE, t.FALSE) or t.FALSE in given:
        return "SymPy turned a relation into True or False before it could be read: write Eq(a, b, evaluate=False)"
    whole = t.And((claim, *given))
    try:
        things = (thing for thing in _things(whole) if typeset or thing not in (_POWER_OF_E, _TRANSPOSE))
        _tell_apart(combinations(things, 2))
        _check_numbering(whole)
    except _Misread as error:
        return str(error)
    return ""


def namesakes(*statements: Expr) -> str | None:
    """A name that stands for two different free symbols."""
    return next((a.name for a, b in combinations(free_symbols(t.And(statements)), 2) if _alike(a, b)), None)


@lru_cache(maxsize=1 << 12)
def remarks(line: Expr) -> tuple[str, ...]:
    """An index that is both free and bound is legal, but easy to misread."""
    summed = dict.fromkeys(node.variable for node in _as_written(line) if isinstance(node, t.Reduce))
    both = (index for index in summed if index in free_symbols(line))
    return tuple(
        f"{index} is both a free index and a summed one here: another letter would be clearer" for index in both
    )


def _as_written(expr: Expr) -> Iterator[Expr]:
    """Nodes outside the bodies of definitions."""
    stack, seen = [expr], set()
    while stack:
        if (node := stack.pop()) not in seen:
            seen.add(node)
            yield node
            stack.extend(node.arguments if isinstance(node, t.Named) else node.children)


@lru_cache(maxsize=1 << 16)
def _things(expr: Expr) -> tuple[Expr, ...]:
    """All that has a name in the expression, or in the definitions that it uses. Bound names are checked on the way."""
    found = list(_names(expr))
    for part in expr.arguments if isinstance(expr, t.Named) else expr.children:
        found += _things(part)
    if isinstance(expr, t.Named):
        _check_arguments(expr)
        found += _outside(expr.definition.parameters, _things(expr.definition.body))
    elif isinstance(expr, t.Binder):
        found = _outside((expr.variable,), found) + [expr.variable] * (expr.variable in free_symbols(expr))
    return tuple(dict.fromkeys(found))


def _outside(bound: tuple[t.Symbol, ...], things: Iterable[Expr]) -> list[Expr]:
    others = [thing for thing in things if thing not in bound]
    _tell_apart((*combinations(bound, 2), *product(bound, others)))
    return others


def _names(node: Expr) -> Iterator[Expr]:
    """What the node itself names, with holes for its arguments."""
    match node:
        case t.Symbol() | t.Constant() | t.Number():
            yield node
        case t.Named(definition, arguments) if len(arguments) == len(definition.parameters):  # not a row or a column
            holes = (own if own in left_out(definition) else HOLE for own in definition.parameters)
            yield node.value if isinstance(definition, Rounded) else t.Named(definition, tuple(holes), t.ZERO)
        case t.Apply(function, arguments):
            yield from [_POWER_OF_E] * (function == EXP)
            called = replace(function, latex=f"{function.name}(#1)") if function in (EXP, LOG) else function
            yield t.Apply(called, (HOLE,) * len(arguments))
        case t.Marginal():
            # The same name with other ranges is another density.
            yield t.Symbol(node.name, latex=node.latex, part_of=repr((node.slots, node.ranges)))
            slots = (HOLE,) * (len(node.values) - node.values.count(None))
            yield t.Apply(Function(node.name, None, sign="positive", latex=node.latex), slots)
        case t.Identity():
            yield t.Identity(HOLE)
        case t.Indicator(delta=True):
            yield t.Indicator(t.Relation("=", HOLE, HOLE), delta=True)
        case t.Transpose(operand) if not is_matrix(operand):
            yield _TRANSPOSE
        case t.Pow(base, t.Symbol() | t.Named() as exponent) if is_matrix(base) and _look(exponent) == "T":
            yield _TRANSPOSE
        case t.Mul(factors):
            for left, right in pairwise(factors):
                if isinstance(left, t.Symbol) and isinstance(right, t.Add | t.Neg):  # a (b + c) looks like a call
                    yield t.Mul((left, t.Neg(HOLE)))


def _tell_apart(pairs: Iterable[tuple[Expr, Expr]]) -> None:
    for pair in pairs:
        if _alike(*pair):
            name = min((re.split(r"[(\[]|·", str(thing))[0] for thing in pair), key=len)
            raise _Misread(f"two different things are called {name}: declare it once, or give one its own latex=")


@lru_cache(maxsize=1 << 16)
def _alike(first: Expr, second: Expr) -> bool:
    for one, other in ((first, second), (second, first)):
        if one in (_POWER_OF_E, _TRANSPOSE) and (other == t.E or is_matrix(other)):
            return False
        if one == _POWER_OF_E and isinstance(other, t.Symbol) and other.integer and not other.sign:  # an index
            return False
    return any(_covers(*a, b[0]) or _covers(*b, a[0]) for a, b in product(_looks(first), _looks(second)))


def _covers(look: str, filler: str, other: str) -> bool:
    """Whether filling its holes can give the other. Most differ before the first hole, and need no pattern."""
    start, hole, _ = look.partition("?")
    if not hole or not other.startswith(start):
        return look == other
    return re.fullmatch(re.escape(look).replace(r"\?", filler), other) is not None


@lru_cache(maxsize=1 << 12)
def _looks(thing: Expr) -> tuple[tuple[str, str], ...]:
    """Each way in which it prints, with a pattern for all that may fill the holes."""
    forms, filler = [thing], rf"(?:[?A-Za-z]|\d+|{'|'.join(GREEK)})"
    if isinstance(thing, t.Symbol):
        member = t.Indexed(thing, (HOLE,) * thing.slots) if thing.slots else thing
        forms = [member] if thing.shape == SCALAR else [member, member[(HOLE,) * (2 - thing.shape.count(t.ONE))]]
        number = r"\d+" if thing.slots or 0 in thing.first else r"[1-9]\d*"  # θ₀ may stand beside θ₁ … θₙ
        filler = rf"(?:[?i-nt]|{number})"
    return tuple((_look(form).replace("(-?)", "(?)"), filler) for form in forms)


def _look(expr: Expr) -> str:
    return _UNSEEN.sub("", latex(expr))


def _check_arguments(use: t.Named) -> None:
    """In mean(x[i]), where mean sums over i, a reader lets that sum take the i. Substitution does not."""
    for parameter, argument in zip(use.definition.parameters, use.arguments, strict=False):
        for bound, held in product(_bound_around(use.definition, parameter), free_symbols(argument)):
            if _alike(bound, held):
                raise _Misread(
                    f"{use} has two readings, as the definition of {use.definition.name} runs over its own {bound}: "
                    "use another letter in one of them, or write the formula out"
                )


@lru_cache(maxsize=1 << 12)
def _bound_around(definition: Definition, parameter: t.Symbol) -> tuple[t.Symbol, ...]:
    """The variables of the sums, integrals, derivatives and so on that hold the parameter.

    One that indexes the parameter, or stands beside it as another index, is plainly the definition's own.
    """
    nodes = list(walk(definition.body))
    own = set(definition.parameters)
    for node in nodes:
        if isinstance(node, t.Entry | t.Indexed) and parameter in free_symbols(node):
            own.update(free_symbols(node))
    around = (
        node for node in nodes if isinstance(node, t.Binder | t.Derivative) and parameter in free_symbols(node.body)
    )
    return tuple(bound for node in around if (bound := base_of(node.variable)) is not None and bound not in own)


def _check_numbering(whole: Expr) -> None:
    """Equal vectors have equal entries, and the first entry of u is not u₀ inside a definition."""
    nodes = list(walk(whole))
    starts: dict[Expr, set[int]] = {}
    for entry in (node for node in nodes if isinstance(node, t.Entry)):
        own = entry if (base := base_of(entry.matrix)) is None else base
        for side, first, declared in zip(shape_of(entry.matrix) or (), entry.first, own.first, strict=False):
            if side != t.ONE and first != declared:
                raise _Misread(f"{own} counts from {declared}, but a definition counts its entries from {first}")
            starts.setdefault(side, set()).add(first)
    for node in nodes:
        if isinstance(node, t.Relation) and any(
            side != t.ONE and len(starts.get(side, ())) > 1 for side in shape_of(node.left) or ()
        ):
            raise _Misread(f"entries are numbered in two ways beside {node}: declare both sides with the same first=")
