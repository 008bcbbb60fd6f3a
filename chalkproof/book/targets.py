"""What the paths on a command line stand for: books, their chapters, and documents."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from .layout import FOLDER, LEDGER, chapter_files, find_root, reading_order

FOREIGN = ("build", "node_modules", "site-packages", "__pycache__")  # folders that hold nobody's notes


class Refusal(Exception):
    """The command line names nothing that can be checked."""


def books_and_documents(paths: Iterable[Path]) -> tuple[dict[Path, list[Path] | None], dict[Path, Path]]:
    """The chapters asked of each book, or None for all; and each document, with the folder that it may read."""
    books: dict[Path, list[Path] | None] = {}
    documents: dict[Path, Path] = {}
    for path in dict.fromkeys(path.resolve() for path in paths):
        root = find_root(path)
        inside = root is not None and root / FOLDER in path.parents
        if root and path in (root, root / FOLDER, root / LEDGER):
            books[root] = None
            others = (file for file in _files_under(root / FOLDER) if file.suffix not in (".py", ".md", ".csv"))
            documents |= dict.fromkeys(_documents(others), root)
        elif (inside and (path.is_dir() or path.suffix == ".md")) or (path.suffix == ".py" and path.is_file()):
            root = root or path.parent
            files = [file for file in chapter_files(root) if path in file.parents] if path.is_dir() else [path]
            if (asked := books.setdefault(root, [])) is not None:
                asked += (file for file in files if file not in asked)
        elif path.is_dir():
            documents |= dict.fromkeys(_documents(_files_under(path)), path)
        elif _documents([path]):
            documents[path] = path.parent
        else:
            raise Refusal(f"{path.name} is neither a script nor a document ({', '.join(sorted(_suffixes()))})")
    return books, documents


def _documents(files: Iterable[Path]) -> list[Path]:
    return sorted((file for file in files if file.suffix.lower() in _suffixes()), key=reading_order)


def _suffixes() -> frozenset[str]:
    from ..reader import SUFFIXES

    return SUFFIXES


def _files_under(folder: Path) -> Iterator[Path]:
    for place, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in FOREIGN]
        yield from (Path(place, name) for name in files if not name.startswith("."))
