"""A site is built beside its folder and takes that folder's place only when it is whole."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path


class Stage:
    def __init__(self, target: Path) -> None:
        self.target = target.resolve()
        self.target.parent.mkdir(parents=True, exist_ok=True)
        self._scratch = Path(tempfile.mkdtemp(prefix=f".{self.target.name}-", dir=self.target.parent))
        self.folder = self._scratch / "new"

    def publish(self) -> None:
        old = self._scratch / "old"
        try:
            if self.target.exists():
                self.target.rename(old)
            self.folder.rename(self.target)
        finally:
            if old.exists() and not self.target.exists():
                old.rename(self.target)
            for hidden in old.glob(".*"):  # MkDocs leaves these alone, and one may be a repository
                if not (self.target / hidden.name).exists():
                    hidden.rename(self.target / hidden.name)
        self.discard()

    def discard(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)
