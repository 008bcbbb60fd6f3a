"""What would mend a failing step. A hint is given only if the verifier proves the mended step."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, Unsupported
from ..notation.scope import free_symbols, walk
from ..notation.shapes import SCALAR, check, shape
from ..verdict import Status
from .edits import Edit, edits
from .memory import judge

MAX_TRIES = 200


def hints(claim: Expr, given: tuple[Expr, ...], whole: bool = False) -> tuple[str, ...]:
    """One edit and one assumption at most. Only the right side, the new line, is edited unless `whole`."""
    tries = islice(((words, new) for words, new in _mended(claim, whole) if _fits(new)), MAX_TRIES)
    mended = (words for words, new in tries if _proved(new, given))
    assumed = (words for words, extra in _assumptions(claim) if _fits(claim) and _proved(claim, (*given, extra)))
    return (*islice(mended, 1), *islice(assumed, 1), *_floats(claim))


def _proved(claim: Expr, given: tuple[Expr, ...]) -> bool:
    return judge(claim, given).status == Status.PROVED


def _fits(claim: Expr) -> bool:
    try:
        check(claim)
    except (NotationError, Unsupported):
        return False
    return True


def _mended(claim: Expr, whole: bool) -> Iterator[tuple[str, Expr]]:
    if not isinstance(claim, t.Relation | t.Implies | t.Iff):
        yield from ((_words(edit, None), edit.line) for edit in edits(claim))
        return
    left, right = claim.children
    joined: Callable[[Expr, Expr], Expr] = partial(type(claim), *claim.parts[:-2])

    def side(line: Expr, put: Callable[[Expr], Expr], where: str) -> Iterator[tuple[str, Expr]]:
        return ((_words(edit, line) + where, put(edit.line)) for edit in edits(line))

    if isinstance(claim, t.Relation):
        yield from ((_words(e, None), e.line) for e in islice(edits(claim), 2) if e.kind == "relation")
    yield from side(right, lambda new: joined(left, new), "")
    if whole:
        yield from side(left, lambda new: joined(new, right), ", in the side before")


def _words(edit: Edit, line: Expr | None) -> str:
    match edit.kind:
        case "sign":
            return f"holds if the sign of {'the whole line' if edit.old is line else edit.old} is flipped"
        case "factor":
            part = "" if edit.old is line else f"{edit.old} is "
            return f"{part}off by a factor of 2: holds with {edit.new}"
        case "transpose" if isinstance(edit.new, t.Transpose):
            return f"needs a transpose: holds with {edit.new} for {edit.old}"
        case "relation" if isinstance(edit.old, t.Relation) and isinstance(edit.new, t.Relation):
            return f"holds with {edit.new.op} for {edit.old.op}"
    return f"holds with {edit.new} for {edit.old}"


def _assumptions(claim: Expr) -> Iterator[tuple[str, Expr]]:
    for symbol in free_symbols(claim):
        rows, columns = symbol.shape
        if symbol.slots or symbol.integer:
            continue
        if shape(symbol) == SCALAR:
            yield f"holds if {symbol} > 0", symbol > 0
        elif rows == columns:
            yield f"holds if {symbol} is symmetric", t.Property("symmetric", symbol)


def _floats(claim: Expr) -> Iterator[str]:
    for node in walk(claim):
        if isinstance(node, t.Number) and node.value.denominator > 10**10:
            yield f"{float(node.value)} is a rounded Python float: for the exact value use pi, sqrt or Rational"
            return
