"""`chalkproof check --watch`: checking again whenever a file is saved."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import click

from . import reads
from .command import Check
from .layout import FOLDER, find_root
from .rounds import Crash, Rounds
from .signals import interrupted_by_termination
from .targets import Refusal


def watch(check: Check) -> int:
    """Until Ctrl-C. Returns the status of the last check that ended."""
    status, roots = 1, [root for path in check.paths if (root := find_root(path))]
    rounds = Rounds()
    with suppress(KeyboardInterrupt), interrupted_by_termination(), closing(rounds):
        while True:
            first_pass = partial(_check, check, roots, check.run_steps) if rounds.is_slow else None
            outcome = rounds.run(partial(_check, check, roots, check.run, clear=not first_pass), first_pass=first_pass)
            status = 2 if isinstance(outcome, Crash) else outcome
            if isinstance(outcome, Crash):
                click.echo(f"Error: {outcome.message}", err=True)
                click.secho("Failed: the check was not finished.", fg="red", bold=True, err=check.as_json)
            click.echo("Watching for changes. Ctrl-C stops.", err=True)
            rounds.wait()
    return status


def _check(check: Check, roots: list[Path], run: Callable[[], int], clear: bool = True) -> int | Crash:
    if clear:
        click.clear()
    reads.probe_all(root / "data" for root in roots)
    # A book without its chapters would pass as a folder of documents.
    needed = [*check.paths, *(root / FOLDER for root in roots if root in map(Path.resolve, check.paths))]
    if missing := [path for path in needed if not path.exists()]:
        return Crash(f"{missing[0]} does not exist")
    try:
        return run()
    except Refusal as refusal:
        return Crash(str(refusal))
