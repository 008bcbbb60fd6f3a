"""A book's items as pytest's tests. Each is checked when its test runs, so `-k` and `-n` save time."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from ..script.definitions import AssumptionEntry
from ..script.entries import Entry
from ..script.exhibits import ExperimentEntry, FigureEntry, TieEntry
from ..script.results import Result
from .checking import Book
from .errors import problem_from
from .layout import chapter_files
from .ledger import cover, read_ledger
from .report import Figure, Problem
from .terminal import Printer

BOOKS = pytest.StashKey[dict[Path, Book]]()


class Failure(Exception):
    pass


class Check(pytest.Item):
    """`failures` gives a block of text for each thing that is wrong."""

    def __init__(self, *, failures: Callable[[], list[str]], line: int = 1, **options: Any) -> None:
        super().__init__(**options)
        self.failures, self.line = failures, line

    def runtest(self) -> None:
        if failures := self.failures():
            raise Failure("\n\n".join(failures))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if isinstance(excinfo.value, Failure) else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, self.name


class BookFile(pytest.File):
    def __init__(self, *, root: Path, **options: Any) -> None:
        super().__init__(**options)
        self.root = root.resolve()
        self.printer = Printer(lambda file: os.path.relpath(self.root / file, self.config.invocation_params.dir))

    @property
    def book(self) -> Book:
        books = self.config.stash.setdefault(BOOKS, {})
        if self.root not in books:
            books[self.root] = Book(self.root)
        books[self.root].importer.activate()  # another book, or a test, may have loaded one since
        return books[self.root]

    def check(self, name: str, failures: Callable[[], list[str]], line: int = 1) -> Check:
        return Check.from_parent(self, name=name, failures=failures, line=line)


class ChapterFile(BookFile):
    def collect(self) -> Iterator[Check]:
        if self.path.suffix == ".md":
            yield self.check("steps", self._document)
            return
        script = self.book.script(self.path.resolve())
        if problems := self.book.problems(script):
            # A failing test, since an error in collection would stop the other chapters from running.
            yield self.check("script", partial(self.printer.failures, (), problems), problems[-1].line)
        for entry in list(script.sheet.entries):
            own_function = isinstance(entry, AssumptionEntry) and entry.function
            if own_function or isinstance(entry, Result | FigureEntry | ExperimentEntry | TieEntry):
                test = self.check(entry.name, partial(self._entry, entry), entry.line)
                test.extra_keyword_matches.update(entry.covers)
                yield test

    def _document(self) -> list[str]:
        chapter = self.book.document(self.path.resolve())
        return self.printer.failures(chapter.items, chapter.problems)

    def _entry(self, entry: Entry) -> list[str]:
        item = self.book.items[entry]
        return self.printer.failures([item], self._drawn(item) if isinstance(item, Figure) else item.problems)

    def _drawn(self, figure: Figure) -> list[Problem]:
        """The default frame. The site's build draws them all."""
        from matplotlib.figure import Figure as Canvas

        try:
            figure.draw(Canvas(), figure.slider and figure.slider.values[figure.slider.default])
        except Exception as error:
            return [problem_from(error, self.root, self.root / figure.file, figure.line)]
        return []


class LedgerFile(BookFile):
    def collect(self) -> Iterator[Check]:
        yield self.check("coverage", self._coverage)

    def _coverage(self) -> list[str]:
        for path in chapter_files(self.root):
            if path.suffix == ".py":
                self.book.script(path)
        rows, problems = read_ledger(self.root)
        results = [entry for script in self.book.scripts for entry in script.sheet.entries if isinstance(entry, Result)]
        for result in results:
            result.record  # noqa: B018  (a body may declare more)
        entries = (entry for script in self.book.scripts for entry in script.sheet.entries)
        rows, strays = cover(rows, entries, self.root)
        uncovered = (self.printer.row(row) for row in rows if not row.items)
        return [*self.printer.failures((), problems or strays), *uncovered]
