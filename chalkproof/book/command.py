"""`chalkproof check`: from the paths on a command line to printed reports and an exit status."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import click

from ..notation.functions import FUNCTIONS
from . import reads
from .as_json import as_json
from .checking import check_book
from .discovery import Contents, beside_book
from .documents import read_chapter
from .layout import FOLDER
from .outcome import Outcome
from .parallel import run_all
from .report import Experiment, Report, Standing
from .targets import Refusal, books_and_folders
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
    book_only: bool = False  # no path was typed, so the one here stands for the book and not for its folder

    def run(self) -> int:
        try:
            with redirect_stdout(sys.stderr):  # a script's own prints must not get into the JSON
                reports = list(self._reports())
        except BrokenExecutor as error:
            raise Refusal(str(error)) from None
        outcome = Outcome(reports, self.strict)
        items, status = outcome.items, outcome.exit_status
        known = {name for item in items for name in (item.name, item.id, *item.covers)}
        if not any(report.problems for report in reports):
            if unknown := [name for name in self.only if name not in known]:
                raise Refusal(f"nothing here is called {unknown[0]}")
            if not any(report.files or report.ledger for report in reports):
                unread = (line for report in reports for line in Printer(_locator(report)).omissions(report.omissions))
                raise Refusal("\n".join([f"there is nothing to check in {', '.join(map(str, self.paths))}", *unread]))
        if self.as_json:
            click.echo(json.dumps(as_json(outcome, _locator), indent=1))
            return status
        colour = _has_colour()
        for report in reports:
            for block in Printer(_locator(report), colour).report(report, self.verbose):
                click.echo(block)
        click.echo("\n" + Printer(colour=colour).outcome(outcome))
        if any(isinstance(item, Experiment) and item.standing == Standing.UNCHECKED for item in items):
            click.echo("Add --experiments to run those too.")
        if not self.verbose and any(step.ok and step.skipped for report in reports for _, step in report.steps()):
            click.echo("Add --verbose to see how each step was read, and why some were skipped.")
        return status

    def run_steps(self) -> int:
        """Says early what is wrong with the steps. It passes nothing, as no tie or experiment is run."""
        with redirect_stdout(sys.stderr), suppress(BrokenExecutor):
            reports = list(replace(self, experiments=False)._reports(ties=False))
            for report in reports:
                for block in Printer(_locator(report), _has_colour()).failures(report.every_item, report.problems):
                    click.echo(f"{block}\n")
            click.echo(f"So far: {summary(Outcome(reports).items)}.\n")
        return 0

    def _reports(self, ties: bool = True) -> Iterator[Report]:
        paths = [path / FOLDER for path in self.paths] if self.book_only else self.paths
        books, folders = books_and_folders(paths)
        read: set[Path] = set()
        for root, chapters in books.items():
            wanted = chapters is None or bool(self.only) or self.seed is not None
            report = check_book(
                root,
                chapters,
                only=self.only,
                experiments=wanted if self.experiments is None else self.experiments,
                ties=ties,
                seed=self.seed,
                strict=self.strict,
                progress=_progress,
            )
            if self.book_only and not self.only:
                with reads.unrecorded():  # these are only named, so a log that grows there must start no round
                    report = replace(report, omissions=(*report.omissions, *beside_book(root)))
            read.update(root / file.file for file in report.files)
            yield report
        if not self.only:
            yield from self._folder_reports(folders, read)

    def _folder_reports(self, folders: list[Contents], read: set[Path]) -> Iterator[Report]:
        """One for each document that is not yet read, and one for what each folder leaves out."""
        widest_last = sorted(folders, key=lambda folder: -len(folder.root.parts))  # it finds the most macros
        tops = {path: folder.root for folder in (*folders, *widest_last) for path in folder.documents}
        tops = {path: top for path, top in tops.items() if path not in read}
        jobs = [partial(read_chapter, path, top, top, path.stem, self.strict) for path, top in tops.items()]
        for top, document in zip(tops.values(), run_all(jobs, FUNCTIONS.values(), _progress), strict=True):
            yield Report(top, documents=(document,))
        for folder in folders:
            yield Report(folder.root, ledger_problems=tuple(folder.problems), omissions=tuple(folder.omissions))


def _locator(report: Report) -> Callable[[str], str]:
    """Names a file so that an editor started here can open it."""
    root = report.root

    def locate(file: str) -> str:
        path = root / file
        near = path.is_relative_to(Path.cwd()) or Path.cwd().is_relative_to(root)
        return Path(os.path.relpath(path)).as_posix() if near else str(path)

    return locate


def _has_colour() -> bool:
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"  # click strips it from a pipe


def _progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        words = f"checking {done}/{total}"
        click.echo("\r" + (words if done < total else " " * len(words) + "\r"), nl=False, err=True)
