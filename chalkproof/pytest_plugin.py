"""Collects a book's files as tests. A project with no derivations/ folder pays for a look at each path alone."""

from __future__ import annotations

import os
from collections.abc import Generator
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from .book.layout import FOLDER, absolute, holds_tests, walk

if TYPE_CHECKING:
    from .book.discovery import Contents

CONTENTS = pytest.StashKey[dict[Path, "Contents | None"]]()


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """A book's folder may be called dist or build, which pytest would pass over."""
    is_passed_over = any(fnmatch(collection_path.name, pattern) for pattern in config.getini("norecursedirs"))
    if is_passed_over and (contents := _contents(collection_path, config)):
        folder = absolute(collection_path)
        if any(folder in path.parents for path in (*contents.scripts, *contents.documents)):
            return False
    return None


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    """A script that also holds ordinary tests is collected both ways."""
    found = yield
    if (contents := _contents(file_path, parent.config)) is None:
        return found
    from .book.collectors import collector_of

    if (kind := collector_of(absolute(file_path), contents, parent.session.isinitpath(file_path))) is None:
        return found
    others = [each for each in found if type(each) is not pytest.Module or holds_tests(file_path)]
    return [kind.from_parent(parent, path=file_path, contents=contents), *others]


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    is_folder = isinstance(collector, pytest.Directory) and collector.path.name == FOLDER
    if is_folder and report.passed and (contents := _contents(collector.path, collector.config)):
        from .book.collectors import BookFolder

        report.result.append(BookFolder.from_parent(collector, name="book", contents=contents))
    return report


def _contents(path: Path, config: pytest.Config) -> Contents | None:
    """Of the book whose derivations/ holds the path."""
    root = next((folder.parent for folder in (path, *path.parents) if folder.name == FOLDER), None)
    if root is None:
        return None
    books = config.stash.setdefault(CONTENTS, {})
    if root not in books:
        books[root] = None
        if _is_book(root):
            from .book.discovery import book_contents

            books[root] = book_contents(root.resolve())
    return books[root]


def _is_book(root: Path) -> bool:
    """Other projects have derivations/ too: a book also names chalkproof."""
    scripts = (path for path in walk(root / FOLDER, lambda error: None) if path.suffix.lower() == ".py")
    clues = (clue for clue in (root / "mkdocs.yml", *scripts) if os.access(clue, os.R_OK))
    return any(b"chalkproof" in clue.read_bytes() for clue in clues)
