"""`chalkproof check`: from the paths on a command line to printed reports and an exit status."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click

from ..notation.functions import FUNCTIONS
from .as_json import as_json
from .checking import check_book
from .parallel import run_all
from .report import Experiment, Report, Standing
from .targets import Refusal, books_and_documents
from .terminal import Printer, summary


@dataclass
class Check:
    paths: tuple[Path, ...]
    only: tuple[str, ...] = ()
    verbose: bool = False
    strict: bool = False
    experiments: bool | None = None
    seed: int | None = None
    as_json: bool = False

    def run(self, fork: bool = True) -> int:
        try:
            with redirect_stdout(sys.stderr):  # a script's own prints must not get into the JSON
                reports = list(self._reports(fork))
        except BrokenExecutor as error:
            raise Refusal(str(error)) from None
        items = [item for report in reports for item in report.items.values()]
        known = {name for item in items for name in (item.name, item.id, *item.covers)}
        if not any(report.problems for report in reports):
            if unknown := [name for name in self.only if name not in known]:
                raise Refusal(f"nothing here is called {unknown[0]}")
            if not any(report.chapters or report.ledger for report in reports):
                raise Refusal(f"there is nothing to check in {', '.join(map(str, self.paths))}")
        status = max(report.exit_status for report in reports)
        if self.as_json:
            click.echo(json.dumps(as_json((report, _locator(report.root)) for report in reports), indent=1))
            return status
        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"  # click strips it from a pipe
        for report in reports:
            for block in Printer(_locator(report.root), colour).report(report, self.verbose):
                click.echo(block)
        verdict = Printer(colour=colour).paint("Failed" if status else "Passed", "red" if status else "green", True)
        click.echo(f"\n{verdict}: {summary(items)}.")
        if any(isinstance(item, Experiment) and item.standing == Standing.UNCHECKED for item in items):
            click.echo("Add --experiments to run those too.")
        if not self.verbose and any(step.ok and step.skipped for report in reports for _, step in report.steps()):
            click.echo("Add --verbose to see how each step was read, and why some were skipped.")
        return status

    def _reports(self, fork: bool) -> Iterator[Report]:
        books, documents = books_and_documents(self.paths)
        for root, chapters in books.items():
            wanted = chapters is None or bool(self.only) or self.seed is not None
            yield check_book(
                root,
                chapters,
                only=self.only,
                experiments=wanted if self.experiments is None else self.experiments,
                seed=self.seed,
                strict=self.strict,
                remember=not fork,
                progress=_progress,
            )
        if documents and not self.only:
            from .documents import read_chapter

            jobs = [partial(read_chapter, path, top, top, path.stem, self.strict) for path, top in documents.items()]
            read = run_all(jobs, FUNCTIONS.values(), fork, _progress)
            yield from (Report(top, (chapter,)) for top, chapter in zip(documents.values(), read, strict=True))


def _locator(root: Path) -> Callable[[str], str]:
    """Names a file so that an editor started here can open it."""

    def locate(file: str) -> str:
        path = root / file
        near = path.is_relative_to(Path.cwd()) or Path.cwd().is_relative_to(root)
        return Path(os.path.relpath(path)).as_posix() if near else str(path)

    return locate


def _progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        words = f"checking {done}/{total}"
        click.echo("\r" + (words if done < total else " " * len(words) + "\r"), nl=False, err=True)
