"""What a process remembers while it lives, so that after a save it does again only what the change can affect."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from .. import verifier
from . import reads

judge = lru_cache(maxsize=1 << 14)(verifier.judge)
MAX_RUNS = 1 << 12


class Runs:
    """The outcomes of ties and experiments that passed, each by a digest of all that it depends on."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._outcomes: dict[str, tuple[dict[str, Any], reads.Stamps]] = {}
        self._read: reads.Stamps = {}

    def begin(self) -> None:
        """A run counts the files that were read before it in the same check, as it may reuse what they loaded."""
        self._read = {}
        if len(self._outcomes) > MAX_RUNS:
            self._outcomes.clear()

    def outcome(self, run: Callable[[], dict[str, Any]], inputs: object) -> dict[str, Any]:
        from .fingerprint import fingerprint

        found = fingerprint(inputs, self._root)
        if found.digest is None or found.generators:  # not to run it would change what a later one draws
            return run()
        if (kept := self._outcomes.get(found.digest)) and reads.unchanged(kept[1]):
            return kept[0]
        for memo in found.caches:  # so that a file behind one is seen being read
            memo.cache_clear()
        with reads.noting(self._read):
            outcome = run()
        self._outcomes[found.digest] = outcome, dict(self._read)
        return outcome


runs_of = lru_cache(maxsize=4)(Runs)
