"""What would mend a failing step. A hint is given only if the verifier proves the mended step."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice

from .. import refuter
from ..elaborate.dependence import Reading
from ..notation import tree as t
from ..notation.expr import Expr, NotationError, Unsupported
from ..notation.shapes import SCALAR, check, shape
from ..notation.traversal import free_symbols
from ..verdict import Status
from ..verifier import read
from .edits import Edit, edits
from .memory import judge

MAX_TRIES = 300  # at a point or two each
MAX_PROOFS = 4  # of those that survive; a proof that fails is slow
Try = tuple[str, Expr, tuple[Expr, ...]]  # the hint, and the claim and givens that it stands for


def hints(claim: Expr, given: tuple[Expr, ...], whole: bool = False) -> tuple[str, ...]:
    """One edit and one assumption at most. Only the right side, the new line, is edited unless `whole`."""
    if not _survives(t.TRUE, given):
        return ()  # the fault is in the givens
    edited = ((words, new, given) for words, new in _mended(claim, whole))
    assumed = ((words, claim, (*given, extra)) for words, extra in _assumptions(claim))
    return (*_first_proved(edited), *_first_proved(assumed))


def _first_proved(tries: Iterable[Try]) -> Iterator[str]:
    readings = ((words, read(claim, given)) for words, claim, given in islice(tries, MAX_TRIES))
    clear = ((words, own.claim, own.given) for words, own in readings if isinstance(own, Reading))
    likely = islice((each for each in clear if _survives(*each[1:])), MAX_PROOFS)
    return islice((words for words, claim, given in likely if judge(claim, given, ()).status == Status.PROVED), 1)


@lru_cache(maxsize=1 << 12)
def _survives(claim: Expr, given: tuple[Expr, ...]) -> bool:
    try:
        check(t.And((claim, *given)))
    except (NotationError, Unsupported):
        return False
    found = refuter.probe(claim, given)
    return found.witness and not found.counterexample and not found.undefined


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
