"""What there is to check in a book or a folder. `check`, `pytest` and `build` all ask here.

A file that may hold mathematics is either listed to be read, or named with the reason why it is not.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from .. import reader
from .layout import FOLDER, LEDGER, holds_results, is_script, reading_order, relative, walk
from .report import Omission, Problem

OFFICE = {".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".odp", ".epub", ".nb", ".mlx"}
_CODE = "c cc cpp css h java jl js json m r rs sh ts yaml yml toml"
_LATEX = "aux bbl bib blg bst chalk cls fls idx lof log lot nav out sty tikz pgf toc"
_DATA = "csv tsv dat npy npz parquet pkl pt pyc gz zip eps gif jpeg jpg png svg webp mp4 wav"
NOT_NOTES = {f".{suffix}" for suffix in f"{_CODE} {_LATEX} {_DATA}".split()}
MATHS = re.compile(
    rb"\$\$[^$]{1,500}\$\$|\$ ?[^$\n]{0,200}[=<>^][^$\n]{0,200}\$(?![\w({@<^*])|\\[(\[][^=]{0,200}=.{0,500}?\\[)\]]"
    rb"|\\(?:frac|sum|begin\{(?:equation|align))|\bmath::|:math:|<math\b|\b(?:stem|latexmath)[:\]]|inset Formula",
    re.S,
)
IMPORTS_CHALKPROOF = re.compile(rb"^(?:\xef\xbb\xbf)?(?:from|import) chalkproof\b", re.M)
LEDGER_HEADER = re.compile(rb"\bid\b.*\bkind\b", re.I)
DRAFT = "its name, or its folder's, starts with _"
SAMPLE_BYTES = 1 << 20  # of a file of unknown kind, searched for maths
KINDS = ", ".join(sorted(reader.SUFFIXES))


@dataclass
class Contents:
    """Problems and omissions name their files from `root`."""

    root: Path
    scripts: list[Path] = field(default_factory=list)
    documents: list[Path] = field(default_factory=list)
    ledger: Path | None = None
    problems: list[Problem] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)

    def refuse(self, path: Path, cause: str) -> None:
        self.problems.append(Problem(relative(path, self.root), 1, cause))

    def omit(self, path: Path, cause: str, is_gap: bool = True) -> None:
        self.omissions.append(Omission(relative(path, self.root), cause, is_gap))

    def report_error(self, error: OSError) -> None:
        path = Path(error.filename)
        if not os.path.islink(path) or is_document(path) or path.suffix == ".py":
            self.refuse(path, f"cannot be read: {error.strerror}")
        elif path.suffix.lower() not in NOT_NOTES:
            self.omit(path, "it is a link that leads nowhere")

    def may_hold(self, pattern: re.Pattern[bytes], path: Path) -> bool:
        """Nothing is ruled out of a file that cannot be opened, or that leads outside the root."""
        if not path.resolve().is_relative_to(self.root):
            return True
        try:
            with path.open("rb") as file:
                sample = file.read(SAMPLE_BYTES)
        except OSError:
            return True
        return b"\0" not in sample and bool(pattern.search(sample))


def book_contents(root: Path, parts: Iterable[Path] | None = None) -> Contents:
    """All of derivations/, or these files and folders. A file that is named is read, whatever it is called."""
    contents, helpers, others = Contents(root), list[Path](), []
    for part in [root / FOLDER] if parts is None else parts:
        for path in walk(part, contents.report_error) if part.is_dir() else [part]:
            is_draft = path != part and any(name.startswith("_") for name in path.relative_to(part).parts)
            if path.suffix == ".py":
                (contents.scripts if path == part or (not is_draft and is_script(path)) else helpers).append(path)
            elif path.suffix.lower() == ".py":
                contents.refuse(path, "Python runs it only if its name ends in .py, in lower case")
            elif path.suffix.lower() == ".md" and is_draft:
                if contents.may_hold(MATHS, path):
                    contents.omit(path, DRAFT, is_gap=False)
            elif is_document(path):
                contents.documents.append(path)
            else:
                others.append(path)
    contents.scripts = sorted(set(contents.scripts), key=reading_order)
    contents.documents = with_included(contents.documents, root)
    _name_unrun(contents, helpers)
    _name_unread(contents, others)
    _find_ledger(contents, others)
    return contents


def folder_contents(folder: Path, book: Contents | None = None, depth: int | None = None) -> Contents:
    """The documents in a folder, apart from those of the book that it holds, and down to `depth` subfolders."""
    contents, others = Contents(folder), []

    def is_entered(path: Path) -> bool:
        if (book and path == folder / FOLDER) or (depth and len(path.relative_to(folder).parts) > depth):
            return False
        if path.is_symlink() and not path.resolve().is_relative_to(folder):
            contents.omit(path, "it is a link to a folder outside the one being checked: name it to check it")
            return False
        if path.name == "build" and not (path / "site").is_dir():
            contents.omit(path, "a folder of this name is taken for output: name it to check it", is_gap=False)
        return path.name != "build"

    for path in walk(folder, contents.report_error, is_entered):
        if is_document(path):
            contents.documents.append(path)
        elif path.suffix.lower() != ".py":
            others.append(path)
        elif is_script(path) and contents.may_hold(IMPORTS_CHALKPROOF, path):
            contents.omit(path, "a script is run only if it, or its book, is named", is_gap=book is None)
    read = set(book.documents if book else ())
    contents.documents = [path for path in with_included(contents.documents, folder) if path not in read]
    _name_unread(contents, others)
    return contents


def beside_book(root: Path) -> list[Omission]:
    """The mathematics that lies near a book and is no part of it. The whole root may be too large to search.

    Notes there are a gap, since their author may take them to be checked. A README only describes the project.
    """
    book = book_contents(root)
    beside = folder_contents(root, book, depth=1)
    cause = f"it is outside {FOLDER}/: give `chalkproof check` the book's folder to check all"
    documents = (path for path in beside.documents if beside.may_hold(MATHS, path))
    return [
        *(Omission(relative(path, root), cause, path.stem.lower() != "readme") for path in documents),
        *(Omission(omission.file, cause, False) for omission in beside.omissions if omission.is_gap),
    ]


def is_document(path: Path) -> bool:
    return path.suffix.lower() in reader.SUFFIXES


def is_page(path: Path, root: Path) -> bool:
    """Whether a book's document is published as well as checked."""
    if path.suffix.lower() != ".md" or path.stem.lower() == "readme" or root / FOLDER not in path.parents:
        return False
    return not any(name.startswith("_") for name in path.relative_to(root).parts)


def with_included(documents: Iterable[Path], root: Path) -> list[Path]:
    """The documents, and those inside the root that they include, each once."""
    found = {path.resolve(): path for path in documents}
    pending = list(found.values())
    while pending:
        for path in reader.included_documents(pending.pop(), root):
            if path not in found:
                found[path] = path
                pending.append(path)
    return sorted(found.values(), key=reading_order)


def _name_unrun(contents: Contents, helpers: list[Path]) -> None:
    """The Python files that have results in them, and that are no chapters."""
    for path in filter(holds_results, helpers):
        name = re.compile(rb"\b%b\b" % re.escape(os.fsencode(path.stem)))
        if path.stem in ("__init__", "conftest"):
            contents.refuse(path, "nothing checks the results in a file of this name: move them to a chapter")
        elif not any(contents.may_hold(name, other) for other in (*contents.scripts, *helpers) if other != path):
            contents.omit(path, DRAFT, is_gap=False)


def _name_unread(contents: Contents, files: Iterable[Path]) -> None:
    sources = {path.with_suffix("") for path in contents.documents}
    for path in files:
        suffix = path.suffix.lower()
        if suffix in (".pdf", ".html") and path.with_suffix("") in sources:
            continue  # made from a document that is read
        if suffix == ".pdf":  # most are figures
            contents.omit(path, "a PDF is not read", is_gap=False)
        elif suffix in OFFICE or (suffix not in NOT_NOTES and contents.may_hold(MATHS, path)):
            contents.omit(path, f"not a kind of document that can be checked ({KINDS})")


def _find_ledger(contents: Contents, others: Iterable[Path]) -> None:
    """Its name may be in any case. A table that only looks like the ledger must not leave the book without one."""
    root = contents.root
    tables = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods", ".numbers", "")
    named = sorted((root / FOLDER).glob("[Ll][Ee][Dd][Gg][Ee][Rr]*"))
    candidates = [path for path in named if path.suffix.lower() in tables and not path.is_dir()]
    ledgers = [path for path in candidates if relative(path, root).lower() == LEDGER]
    contents.ledger = ledgers.pop() if ledgers else None
    for path in ledgers if contents.ledger else candidates:
        contents.refuse(path, f"this is not read: a book has one ledger, saved as CSV in {LEDGER}")
    for path in (*root.glob("[Ll]edger.csv"), *others):
        if path.name.lower() == "ledger.csv" and path not in candidates and contents.may_hold(LEDGER_HEADER, path):
            contents.omit(path, f"a ledger is read only as {LEDGER}")
