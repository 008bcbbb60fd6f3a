"""The command line. Each command imports what it needs, so that `--help` is instant."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Any

import click

from .book.layout import FOLDER, find_root

EXISTING = click.Path(exists=True, path_type=Path)


class Unusable(click.ClickException):
    exit_code = 2


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="chalkproof", message="%(package)s %(version)s")
def main() -> None:
    """Check a derivation line by line, for all sizes, and publish it.

    Exit status: 0 if all is well, 1 if a step fails, 2 if the input could not be used.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers fill the cores, and idle threads would spin
    gc.set_threshold(50_000, 20, 100)  # formulas are many, and live long
    atexit.register(gc.freeze)  # a last collection would take a tenth of a short run
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]


@main.command()
@click.argument("paths", nargs=-1, type=EXISTING)
@click.option("-k", "--only", multiple=True, metavar="NAME", help="Check one item, by its name or its ledger id.")
@click.option("-v", "--verbose", is_flag=True, help="Show every step, and how it was read.")
@click.option("--strict", is_flag=True, help="Fail unless all the mathematics is read and proved.")
@click.option("--experiments/--no-experiments", default=None, help="By default they run for a whole book, or by name.")
@click.option("--seed", type=click.IntRange(min=0), help="Run the experiments with this seed.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved.")
def check(paths: tuple[Path, ...], watch: bool, **options: Any) -> None:
    """Check the book here, or these chapters, documents and folders."""
    from .book import watching
    from .book.command import Check
    from .book.targets import Refusal

    try:
        command = Check(paths or (_root(Path.cwd()),), book_only=not paths, **options)
        sys.exit(watching.watch(command) if watch else command.run())
    except Refusal as refusal:
        raise Unusable(str(refusal)) from None


@main.command()
@click.argument("book", type=EXISTING, default=".")
def build(book: Path) -> None:
    """Check the book, and write its site to build/site."""
    from . import render

    sys.exit(render.build(_root(book)))


@main.command()
@click.argument("book", type=EXISTING, default=".")
@click.option("-p", "--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
def serve(book: Path, port: int) -> None:
    """Serve the site on this machine, and show each edit as it is saved."""
    from . import render

    sys.exit(render.serve(_root(book), port))


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--notes", is_flag=True, help="Start from the whole book on regression and SVMs.")
def new(folder: Path, notes: bool) -> None:
    """Start a book in FOLDER. No file is ever overwritten."""
    from .starter import create

    try:
        create(folder, notes)
    except OSError as error:
        raise Unusable(f"{error.filename or folder}: {error.strerror}") from None
    click.echo(f"Made a book in {folder}. Go there, and run chalkproof check, pytest or chalkproof serve.")


def _root(path: Path) -> Path:
    if root := find_root(path):
        return root
    raise Unusable(f"there is no {FOLDER}/ in or above {path}: name a file, or start a book with chalkproof new DIR")
