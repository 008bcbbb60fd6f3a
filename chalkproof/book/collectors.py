"""A book's items as pytest's tests. Each is checked when its test runs, so `-k` and `-n` save time."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from ..script.definitions import AssumptionEntry
from ..script.entries import Entry
from ..script.exhibits import ExperimentEntry, FigureEntry, TieEntry
from ..script.results import Result
from .checking import Book, same_pages
from .discovery import Contents, beside_book, is_document, is_page
from .errors import problem_from
from .layout import absolute, is_script, relative, slug_of
from .ledger import cover, read_ledger
from .outcome import Outcome
from .report import Figure, Problem, Report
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


class BookNode(pytest.Collector):
    def __init__(self, *, contents: Contents, **options: Any) -> None:
        super().__init__(**options)
        self.contents, self.root = contents, contents.root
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


class ScriptFile(BookNode, pytest.File):
    def collect(self) -> Iterator[Check]:
        script = self.book.script(absolute(self.path))
        if problems := self.book.problems(script):
            # A failing test, since an error in collection would stop the other chapters from running.
            yield self.check("script", partial(self.printer.failures, (), problems), problems[-1].line)
        for entry in list(script.sheet.entries):
            own_function = isinstance(entry, AssumptionEntry) and entry.function
            if own_function or isinstance(entry, Result | FigureEntry | ExperimentEntry | TieEntry):
                test = self.check(entry.name, partial(self._entry, entry), entry.line)
                test.extra_keyword_matches.update(entry.covers)
                yield test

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


class DocumentFile(BookNode, pytest.File):
    def collect(self) -> Iterator[Check]:
        yield self.check("steps", partial(_document_failures, self, absolute(self.path)))


class BookFolder(BookNode):
    """What belongs to no one file of derivations/."""

    def collect(self) -> Iterator[Check]:
        contents = self.contents
        pages = [*contents.scripts, *(path for path in contents.documents if is_page(path, self.root))]
        slugs = Counter(slug_of(path, self.root) for path in pages)
        pages = [path for path in pages if slugs[slug_of(path, self.root)] > 1]
        pages = [path for path in pages if path.suffix != ".py" or self.book.script(path).sheet.entries]
        clashes = same_pages((slug_of(path, self.root), relative(path, self.root)) for path in pages)
        if problems := [*contents.problems, *clashes]:
            yield self.check("problems", partial(self.printer.failures, (), problems))
        for path in contents.documents:
            if absolute(self.path) not in path.parents:  # one that a chapter includes
                yield self.check(relative(path, self.root), partial(_document_failures, self, path))
        is_whole_project = self.config.args_source != pytest.Config.ArgsSource.ARGS or any(
            self.root.is_relative_to(absolute(Path(argument))) for argument in self.config.args
        )
        beside = beside_book(self.root) if is_whole_project else []
        for omission in (*contents.omissions, *(omission for omission in beside if omission.is_gap)):
            yield self.check(omission.file, partial(pytest.skip, f"not read: {omission.file}: {omission.cause}"))


def _document_failures(node: BookNode, path: Path) -> list[str]:
    """A document without a mistake passes only if it was checked in full."""
    document = node.book.document(path)
    outcome = Outcome([Report(node.root, documents=(document,))])
    if outcome.name not in ("passed", "failed"):
        pytest.skip(" ".join([f"{document.file}:", node.printer.outcome(outcome), *document.notes]))
    return node.printer.failures(document.items, document.problems)


class LedgerFile(BookNode, pytest.File):
    def collect(self) -> Iterator[Check]:
        yield self.check("coverage", self._coverage)

    def _coverage(self) -> list[str]:
        for path in self.contents.scripts:
            self.book.script(path)
        rows, problems = read_ledger(self.contents.ledger, self.root)
        results = [entry for script in self.book.scripts for entry in script.sheet.entries if isinstance(entry, Result)]
        for result in results:
            result.record  # noqa: B018  (a body may declare more)
        entries = (entry for script in self.book.scripts for entry in script.sheet.entries)
        rows, strays = cover(rows, entries, self.root)
        uncovered = (self.printer.row(row) for row in rows if not row.items)
        return [*self.printer.failures((), problems or strays), *uncovered]


def collector_of(path: Path, contents: Contents, is_named: bool) -> type[BookNode] | None:
    """A file that is named outright is checked whatever it is called, as `chalkproof check` does."""
    if path in contents.scripts or (is_named and path.suffix == ".py" and is_script(path)):
        return ScriptFile
    if path in contents.documents or (is_named and is_document(path)):
        return DocumentFile
    return LedgerFile if path == contents.ledger else None
