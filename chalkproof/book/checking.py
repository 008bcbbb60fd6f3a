"""Loading a book and checking it, or a part of it, into a `Report`."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path

from ..notation.functions import FUNCTIONS
from ..script.entries import Entry, title_and_prose
from ..script.exhibits import TieEntry
from .discovery import book_contents, is_page
from .documents import read_chapter
from .errors import line_in, problem_from
from .items import Items
from .layout import absolute, reading_order, relative, slug_of
from .ledger import cover, read_ledger
from .loading import Importer, Script
from .parallel import Progress, run_all
from .report import Chapter, Problem, Report
from .source import unchecked
from .ties import tied_to
from .uses import in_order, uses


class Book:
    """The scripts of a book, run as they are asked for. Making one sets aside the book loaded before."""

    def __init__(self, root: Path, experiments: bool = True, seed: int | None = None, ties: bool = True) -> None:
        self.root = root.resolve()
        self.items = Items(self.root, experiments, seed, ties)
        self.importer = Importer(self.root)

    def script(self, path: Path) -> Script:
        self.importer.run(path)
        return self.importer.scripts[path]

    @property
    def scripts(self) -> list[Script]:
        """Those run so far, whether asked for or imported."""
        return sorted(self.importer.scripts.values(), key=lambda script: reading_order(script.path))

    def problems(self, script: Script) -> tuple[Problem, ...]:
        file, found = relative(script.path, self.root), []
        if script.error:
            found.append(cause := problem_from(script.error, self.root, script.path, 1))
            if cause.file != file:
                words = f"the rest of this chapter was not run, because of the error in {cause.file}"
                found.append(Problem(file, line_in(script.error, script.path), words, cause.unusable))
        return tuple(found or unchecked(script.source, file))

    def document(self, path: Path, strict: bool = False) -> Chapter:
        return read_chapter(path, self.root, self.root, slug_of(path, self.root), strict)

    def chapter(self, script: Script, entries: Collection[Entry]) -> Chapter:
        title, prose = title_and_prose(script.docstring, script.sheet.slug)
        return Chapter(
            slug=script.sheet.slug,
            file=relative(script.path, self.root),
            title=title,
            prose=prose,
            source=script.source,
            items=tuple(self.items[entry] for entry in script.sheet.entries if entry in entries),
            problems=self.problems(script),
        )


def check_book(
    root: Path,
    files: Collection[Path] | None = None,
    *,
    only: Collection[str] = (),
    experiments: bool = True,
    ties: bool = True,
    seed: int | None = None,
    strict: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Check the whole book, or these files and folders; with `only`, just the items of those names, ids or ledger ids.

    The results that the chosen ones rest on are checked and reported too. Scripts, and code that they import from
    the book's root, are loaded afresh. Nothing that they raise escapes.
    """
    book, whole = Book(root, experiments, seed, ties), files is None and not only
    contents = book_contents(book.root, None if files is None else map(absolute, files))
    asked = [book.script(path) for path in contents.scripts]
    asked = book.scripts if files is None else asked
    chosen = [entry for script in asked for entry in script.sheet.entries]
    chosen = [entry for entry in chosen if not only or {entry.name, entry.id, *entry.covers} & {*only}]
    entries = dict.fromkeys(in_order(chosen, _beneath))

    work = [entry for entry in entries if book.items.takes_work(entry)]
    declared = [entry for script in book.scripts for entry in script.sheet.entries]
    shared = [*FUNCTIONS.values(), *declared, *(getattr(entry, "function", entry) for entry in declared)]
    outcomes = run_all([partial(book.items.work, entry) for entry in work], shared, progress)
    book.items.outcomes.update(zip(work, outcomes, strict=True))

    # A derivation's body may have declared more, such as a definition of its own.
    entries |= dict.fromkeys(entry for script in asked for entry in script.sheet.entries if not only)
    chapters = [book.chapter(script, entries) for script in book.scripts]
    chapters = [chapter for chapter in chapters if chapter.items or chapter.problems]
    paths = [] if only else contents.documents
    read = run_all([partial(book.document, path, strict) for path in paths], FUNCTIONS.values(), progress)
    pages = [chapter for path, chapter in zip(paths, read, strict=True) if is_page(path, book.root)]
    documents = [chapter for path, chapter in zip(paths, read, strict=True) if not is_page(path, book.root)]
    chapters = sorted([*chapters, *pages], key=lambda chapter: reading_order(Path(chapter.file)))
    rows, problems = read_ledger(contents.ledger, book.root)
    covering = (entry for script in book.scripts for entry in script.sheet.entries if entry in entries)
    ledger, strays = cover(rows, covering if contents.ledger else (), book.root)
    clashes = same_pages((chapter.slug, chapter.file) for chapter in chapters)
    faults = (*contents.problems, *(problems or strays), *clashes)
    omissions = () if only else tuple(contents.omissions)
    return Report(book.root, tuple(chapters), tuple(ledger) if whole else (), faults, tuple(documents), omissions)


def _beneath(entry: Entry) -> list[Entry]:
    try:
        return tied_to(entry) if isinstance(entry, TieEntry) else uses(entry)
    except Exception:  # the entry's own item reports it
        return []


def same_pages(pages: Iterable[tuple[str, str]]) -> Iterable[Problem]:
    """The clashes among chapters, each given as its slug and its file."""
    first: dict[str, str] = {}
    for slug, file in pages:
        if (other := first.setdefault(slug, file)) != file:
            yield Problem(file, 1, f"this and {other} would both be the page {slug}: rename one")
