"""A site is built beside its folder and takes that folder's place only when it is whole."""

from __future__ import annotations

import glob
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from ..book.signals import interrupted_by_termination

if sys.platform != "win32":
    import fcntl


class Stage:
    def __init__(self, target: Path) -> None:
        self.target = target.resolve()
        self.target.parent.mkdir(parents=True, exist_ok=True)
        prefix = f".{self.target.name}-"
        with ExitStack() as held:
            held.enter_context(interrupted_by_termination())
            for other in self.target.parent.glob(f"{glob.escape(prefix)}????????"):
                if any((other / name).is_dir() for name in ("new", "old")) and _lock(other, held):  # its build died
                    self._clear(other)
            self._scratch = Path(tempfile.mkdtemp(prefix=prefix, dir=self.target.parent))
            _lock(self._scratch, held)
            self.folder = self._scratch / "new"
            self.folder.mkdir()
            self._held = held.pop_all()

    def publish(self) -> None:
        if self.target.exists():
            self.target.rename(self._scratch / "old")
        self.folder.rename(self.target)
        self.discard()

    def discard(self) -> None:
        """Safe to call again, wherever this or `publish` was interrupted."""
        with self._held:
            self._clear(self._scratch)

    def _clear(self, scratch: Path) -> None:
        old = scratch / "old"
        if old.exists() and not self.target.exists():
            old.rename(self.target)
        for hidden in old.glob(".*"):  # MkDocs leaves these alone, and one may be a repository
            if not (self.target / hidden.name).exists():
                hidden.rename(self.target / hidden.name)
        shutil.rmtree(scratch, ignore_errors=True)


def _lock(folder: Path, held: ExitStack) -> bool:
    """False if another build holds the folder, or if the system cannot tell."""
    if sys.platform != "win32":
        with suppress(OSError):
            held.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
    return False
