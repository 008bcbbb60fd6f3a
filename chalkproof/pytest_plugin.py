"""Collects a book's chapters as tests. A project with no derivations/ folder pays for a look at each path alone."""

from __future__ import annotations

from pathlib import Path

import pytest

from .book.layout import FOLDER, LEDGER, is_chapter


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if (root := _book_of(file_path)) is None:
        return None
    if file_path.suffix == ".py" and parent.session.isinitpath(file_path):
        return None  # pytest makes a module of a file that is named outright, through the hook below
    return _collector(file_path, root, parent)


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    root = _book_of(module_path)
    return _collector(module_path, root, parent) if root else None


def _book_of(path: Path) -> Path | None:
    """The root, for a chapter or a ledger. Other projects have derivations/ too: a book also names chalkproof."""
    root = next((folder.parent for folder in path.parents if folder.name == FOLDER), None)
    if root is None or not (is_chapter(path, root) or path == root / LEDGER):
        return None
    clues = (path, root / "mkdocs.yml", *(root / FOLDER).glob("*.py"))
    return root if any(clue.is_file() and b"chalkproof" in clue.read_bytes() for clue in clues) else None


def _collector(path: Path, root: Path, parent: pytest.Collector) -> pytest.Collector:
    from .book.collectors import ChapterFile, LedgerFile

    return (LedgerFile if path.suffix == ".csv" else ChapterFile).from_parent(parent, path=path, root=root)
