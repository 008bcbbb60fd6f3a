"""What every declaration in a script shares: where it stands, its words, and the sheet that collects it."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import CellType, FrameType, FunctionType
from typing import Any, Self

from ..notation.expr import Expr, NotationError, lift
from ..notation.tree import Named
from .domains import guarded

MAX_LENGTH = 200_000  # nodes in one line
Covers = str | Iterable[str]


@dataclass(eq=False, kw_only=True)
class Entry:
    """Something that a script puts on its page."""

    name: str
    title: str = ""
    prose: str = ""
    covers: Covers = ()
    file: str = ""
    line: int = 0
    sheet: Sheet | None = field(default=None, repr=False)  # None outside a book, as in a notebook

    def declare(self) -> Self:
        frame = caller()
        self.file, self.line = frame.f_code.co_filename, frame.f_lineno
        self.covers = tuple(self.covers.replace(",", " ").split() if isinstance(self.covers, str) else self.covers)
        self.title, self.prose = as_typed(self.title), as_typed(self.prose)
        if sheet := _sheet.get():
            sheet.add(self)
        return self

    @property
    def id(self) -> str:
        return f"{self.sheet.slug}.{self.name}" if self.sheet else self.name


@dataclass(eq=False)
class Sheet:
    """The entries of one script, in order, under names that are unique and fit for anchors."""

    slug: str
    entries: list[Entry] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    before: Entry | None = None

    def add(self, entry: Entry) -> None:
        stem = entry.name = re.sub(r"\W+", "-", entry.name).strip("-") or "item"
        copies = 1
        while entry.name in self.names:
            copies += 1
            entry.name = f"{stem}-{copies}"
        self.names.add(entry.name)
        entry.sheet = self
        self.entries.insert(self.entries.index(self.before) if self.before else len(self.entries), entry)


_sheet: ContextVar[Sheet | None] = ContextVar("sheet", default=None)


@contextmanager
def writing_on(sheet: Sheet | None, before: Entry | None = None) -> Iterator[None]:
    """Collect declarations. Those that a derivation makes in its body go `before` it."""
    token, outer = _sheet.set(sheet), sheet.before if sheet else None
    if sheet:
        sheet.before = before
    try:
        yield
    finally:
        _sheet.reset(token)
        if sheet:
            sheet.before = outer


def caller() -> FrameType:
    """The innermost frame of the author's code."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame


def formula(value: Any) -> Expr:
    """A line as notation. A string is LaTeX, in the names that the author's code can see."""
    if not isinstance(value, str):
        if _length(expr := lift(value), {}) > MAX_LENGTH:
            raise NotationError(f"written out, this has over {MAX_LENGTH:,} parts: name some of them with define")
        return guarded(expr)
    from ..reader import read_line

    frame = caller()
    return guarded(read_line(value, {**frame.f_globals, **frame.f_locals}))


def _length(expr: Expr, known: dict[int, int]) -> int:
    """The nodes that a page would show. A loop can double them at each turn, while sharing them in memory."""
    if id(expr) not in known:
        parts = expr.arguments if isinstance(expr, Named) else expr.children
        known[id(expr)] = 1 + sum(_length(part, known) for part in parts)
    return known[id(expr)]


def as_typed(words: str) -> str:
    """The text without its indentation. Without an r before the quotes, Python makes \\theta a tab and "heta"."""
    if re.search(r"[\a\b\f\v]|\r(?!\n)|\S ?\t[a-z]|\$\nabla", words):
        raise NotationError("Python has read a LaTeX command here as an escape: put an r before the opening quotes")
    return inspect.cleandoc(words)


def listed(value: Any) -> tuple[Any, ...]:
    """One thing, or a list of them."""
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def title_and_prose(docstring: str | None, name: str) -> tuple[str, str]:
    """The first sentence, and the rest."""
    words = inspect.cleandoc(docstring or "").strip()
    if not words:
        return name.replace("_", " ").replace("-", " ").capitalize(), ""
    title, *rest = re.split(r"(?<!\bvs)(?<!\.\w)\.(?:\s+|$)|。\s*|(?<=\?)\s+|\n\s*\n", words, maxsplit=1)
    return " ".join(title.split()), "".join(rest)


class Deferred:
    """A function to be run later, with its names as they stand now: a script may declare x again further down."""

    def __init__(self, function: Callable[..., Any]) -> None:
        if not isinstance(function, FunctionType):
            raise NotationError('this decorator goes on a function, and its options have names, such as covers="R1"')
        self._original, self._names = function, dict(function.__globals__)
        self._cells = tuple(map(_copied, function.__closure__ or ()))

    @property
    def function(self) -> FunctionType:
        original = self._original
        names = {**original.__globals__, **self._names}
        copy = FunctionType(original.__code__, names, original.__name__, original.__defaults__, self._cells)
        copy.__kwdefaults__ = original.__kwdefaults__
        return copy

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)


def _copied(cell: CellType) -> CellType:
    try:
        return CellType(cell.cell_contents)
    except ValueError:  # not yet assigned
        return cell
