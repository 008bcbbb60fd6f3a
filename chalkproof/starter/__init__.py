"""`chalkproof new`: the files that a book starts with."""

from __future__ import annotations

import errno
import json
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

HERE = Path(__file__).parent
PARTS = ("derivations", "numeric", "site")  # as in the wheel's list in pyproject.toml
SETTINGS = "site_name: {}\ndocs_dir: site\nsite_dir: build/site\ntheme: material\nplugins: [chalkproof]\n"
IGNORED = "/build/\n__pycache__/\n.pytest_cache/\n"


def create(folder: Path, notes: bool = False) -> None:
    """Write every file, or none: nothing is overwritten, and a full disk or Ctrl-C leaves nothing behind."""
    title = json.dumps("Regression and SVMs" if notes else folder.resolve().name, ensure_ascii=False)
    made = {"mkdocs.yml": SETTINGS.format(title), ".gitignore": IGNORED}
    files = _read(_source(notes)) | {Path(name): text.encode(errors="replace") for name, text in made.items()}
    for name in files:
        blocked = [part for part in name.parents if (folder / part).exists() and not (folder / part).is_dir()]
        if blocked or (folder / name).exists() or (folder / name).is_symlink():
            words = "this already exists, so nothing was written"
            raise FileExistsError(errno.EEXIST, words, str(folder / (blocked or [name])[0]))
    with ExitStack() as undo:
        for name, content in files.items():
            for parent in reversed((folder / name).parents):
                if not parent.exists():
                    undo.callback(_remove, parent.rmdir)
                    parent.mkdir()
            with (folder / name).open("xb") as file:
                undo.callback(_remove, (folder / name).unlink)
                file.write(content)
        undo.pop_all()


def _remove(removal: Callable[[], None]) -> None:
    with suppress(OSError):  # the fault to report is the one that stopped the writing
        removal()


def _source(notes: bool) -> Path:
    """A wheel carries the notes beside the small book. In a checkout they are the repository's own book."""
    if not notes:
        return HERE / "small"
    return HERE / "notes" if (HERE / "notes").is_dir() else HERE.parents[1]


def _read(root: Path) -> dict[Path, bytes]:
    paths = (path for part in PARTS for path in sorted((root / part).rglob("*")))
    return {path.relative_to(root): path.read_bytes() for path in paths if path.is_file() and path.suffix != ".pyc"}
