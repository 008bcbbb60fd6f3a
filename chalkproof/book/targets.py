"""What the paths on a command line stand for: books, parts of books, and documents."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from .discovery import KINDS, Contents, book_contents, folder_contents, is_document, with_included
from .layout import FOLDER, LEDGER, absolute, find_root, relative


class Refusal(Exception):
    """The command line names nothing that can be checked."""


def books_and_folders(paths: Iterable[Path]) -> tuple[dict[Path, list[Path] | None], list[Contents]]:
    """The parts asked of each book, or None for all; and the other documents, by the folder that they may read."""
    books: dict[Path, list[Path] | None] = {}
    folders = []
    for path in dict.fromkeys(map(absolute, paths)):
        root = find_root(path)
        inside = root is not None and root / FOLDER in path.parents
        if root and (path == root or relative(path, root).lower() in (FOLDER, LEDGER)):
            books[root] = None
            if path == root:
                folders.append(folder_contents(root, book_contents(root)))
        elif (inside and (path.is_dir() or is_document(path))) or (path.suffix == ".py" and path.is_file()):
            if (asked := books.setdefault(root or path.parent, [])) is not None:
                asked.append(path)
        elif path.is_dir():
            folders.append(folder_contents(path))
        elif is_document(path):
            folders.append(Contents(path.parent, documents=with_included([path], path.parent)))
        else:
            raise Refusal(f"{path.name} is neither a script nor a document ({KINDS})")
    return books, folders
