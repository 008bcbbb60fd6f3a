"""`chalkproof check --watch`: checking again whenever a file is saved."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click

from .command import Check
from .layout import find_root
from .targets import Refusal

POLL_SECONDS = 0.2
FOREIGN = ("build", "node_modules", "site-packages", "__pycache__")


def watch(check: Check) -> int:
    """Until Ctrl-C. One process does the work, so that it remembers its verdicts."""
    status, seen = 0, None
    try:
        while True:
            if (now := stamps(check.paths)) != seen:
                seen = now
                click.clear()
                try:
                    status = check.run(fork=False)
                except Refusal as refusal:
                    status = 2
                    click.echo(f"Error: {refusal}", err=True)
                click.echo("Watching for changes. Ctrl-C stops.", err=True)
            time.sleep(POLL_SECONDS)
    except KeyboardInterrupt:
        return status


def stamps(paths: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    """The date and size of each file that a check of the paths may read."""
    from ..reader import SUFFIXES

    found = {}
    for folder in {find_root(path) or (path if path.is_dir() else path.parent) for path in paths}:
        for place, folders, files in os.walk(folder):
            folders[:] = [name for name in folders if not name.startswith(".") and name not in FOREIGN]
            for file in (Path(place, name) for name in files if not name.startswith(".")):
                if file.suffix in (".py", ".csv", ".chalk", *SUFFIXES):
                    with suppress(OSError):  # an editor is replacing it
                        found[file] = ((stat := file.stat()).st_mtime_ns, stat.st_size)
    return found
