"""Where a book keeps things. This imports nothing heavy, since pytest asks it about every project."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]  # Chalkproof itself, which may lie inside a book
FOLDER = "derivations"
LEDGER = f"{FOLDER}/ledger.csv"


def find_root(path: Path) -> Path | None:
    """The nearest folder at or above the path that holds derivations/."""
    path = path.resolve()
    return next((folder for folder in (path, *path.parents) if (folder / FOLDER).is_dir()), None)


def is_chapter(path: Path, root: Path) -> bool:
    """Whether the file is run, or read, without anything importing it."""
    if path.suffix not in (".py", ".md") or not path.is_relative_to(root / FOLDER):
        return False
    hidden = any(part.startswith(("_", ".")) for part in path.relative_to(root).parts)
    return not hidden and not re.fullmatch(r"conftest\.py|test_.*\.py|README\.md", path.name)


def chapter_files(root: Path) -> list[Path]:
    return sorted((path for path in (root / FOLDER).rglob("*.*") if is_chapter(path, root)), key=reading_order)


def reading_order(path: Path) -> list[list[str | int]]:
    """Sorts ch2 before ch10."""
    pieces = (re.split(r"([0-9]+)", part.casefold()) for part in path.parts)
    return [[int(piece) if place % 2 else piece for place, piece in enumerate(part)] for part in pieces]


def slug_of(path: Path, root: Path) -> str:
    """A chapter's name without its number, so that links outlive a change of order."""
    parts = path.relative_to(root / FOLDER if root / FOLDER in path.parents else path.parent).with_suffix("").parts
    words = "-".join(re.sub(r"^(?:ch|chapter|part|c|p)?_?[0-9]+[a-z]?[_\- ]+(?=.)", "", part) for part in parts)
    return re.sub(r"[\W_]+", "-", words).strip("-").lower() or "chapter"


@lru_cache(maxsize=1 << 10)
def relative(file: str | Path, root: Path) -> str:
    path = Path(file)
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
