"""Running a job again whenever a file that it used changes, each time in a new process.

A round inherits imported libraries and the results in `memo`, and nothing of any book, so it finds what a fresh
command would.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TypeVar

from .. import memo
from . import reads
from .parallel import follow_parent

Value = TypeVar("Value")
POLL_SECONDS = 0.04
SLOW_SECONDS = 3
SPARE_ROUNDS = 2  # in a row, for changes that may be the job's own doing
_SOURCES = (".py", ".md", ".tex", ".yml")  # saving one stops a round at once, even one that would never end
_PRELOADED = (
    "chalkproof.book.watching",
    "chalkproof.reader.checking",
    "numpy.random",
    "scipy.linalg",
    "scipy.special",
    "sympy",
)


@dataclass(frozen=True)
class Crash:
    """A round that gave no result."""

    message: str


class Rounds:
    """The job must be picklable. `close` removes `folder`, in which it may keep files that are not to be watched."""

    def __init__(self, preload: Iterable[str] = ()) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="chalkproof-", ignore_cleanup_errors=True)
        self.folder, self._directory = Path(self._scratch.name), os.getcwd()
        (self.folder / "memo").mkdir()
        self._journal = reads.Journal(self.folder / "journal")
        self._spare_rounds, self._unsure = 0, False
        self.is_slow = False  # whether the last round took long enough to repay a first pass
        can_fork = sys.platform == "linux" and len(os.fsencode(tempfile.gettempdir())) < 75  # a socket's path is short
        self._context: Any = multiprocessing.get_context("forkserver" if can_fork else "spawn")
        self._context.set_forkserver_preload([*_PRELOADED, *preload])

    def close(self) -> None:
        self._scratch.cleanup()

    def run(
        self,
        job: Callable[[], Value | Crash],
        waiting: Callable[[], None] = lambda: None,
        first_pass: Callable[[], object] | None = None,
        show_first_pass: Callable[[], None] = lambda: None,
    ) -> Value | Crash:
        """One round, begun again if a source is saved meanwhile. `waiting` is called often while it runs.

        A `first_pass` is a quick part of the job, which is run before it in a process of its own.
        """
        outcome, earlier = None, self._journal.restamped()
        while outcome is None:
            try:
                if first_pass:
                    if (early := self._attempt(first_pass, waiting)) is None:
                        continue
                    if not isinstance(early, Crash):
                        show_first_pass()
                start = time.monotonic()
                outcome = self._attempt(job, waiting)
                if not isinstance(outcome, Crash | None):
                    self.is_slow = time.monotonic() - start > SLOW_SECONDS
            except (OSError, EOFError) as error:
                outcome = Crash(f"the check could not be started: {error}")
        self._journal.catch_up()
        if isinstance(outcome, Crash):
            self._journal.include(earlier)
        self._unsure = self._journal.settle()
        return outcome

    def wait(self) -> None:
        """Until another round is due."""
        if self._unsure and self._spare_rounds < SPARE_ROUNDS:
            self._spare_rounds += 1
            return
        self._spare_rounds = 0
        while True:
            start = time.process_time()
            if self._journal.changes():
                return
            time.sleep(POLL_SECONDS + 20 * (time.process_time() - start))

    def _attempt(self, job: Callable[[], Value | Crash], waiting: Callable[[], None]) -> Value | Crash | None:
        self._journal = reads.Journal(self._journal.file)
        os.chdir(self._directory)  # it may have been removed and made again
        receiver, sender = self._context.Pipe(duplex=False)
        process = self._context.Process(target=_round, args=(job, sender, self._journal.file, gc.get_threshold()))
        with receiver, sender:
            _start(process)
            try:
                while not wait([receiver, process.sentinel], 5 * POLL_SECONDS):
                    waiting()
                    if self._journal.edited(_SOURCES):
                        return None
                if receiver.poll():
                    return receiver.recv()
            finally:
                process.kill()
                process.join()
        return Crash(f"the process that ran the book ended suddenly, with status {process.exitcode}")


def _start(process: multiprocessing.Process) -> None:
    """The first start launches `python -c`, which would take a book's random.py for the library's."""
    own = {"PYTHONSAFEPATH": "1"}.items() - os.environ.items()
    os.environ.update(own)
    try:
        process.start()
    finally:
        for name, _ in own:
            del os.environ[name]


def _round(job: Callable[[], object], sender: Connection, journal: Path, thresholds: tuple[int, ...]) -> None:
    follow_parent()
    multiprocessing.set_start_method(None, force=True)  # a book's own processes start as they do in a plain check
    gc.freeze()
    gc.set_threshold(*thresholds)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    sys.dont_write_bytecode = True  # it is dated to the second, and two saves can be quicker
    memo.folder = journal.with_name("memo")
    try:
        outcome: object = _changed_library()
        reads.record(journal)
        outcome = outcome or job()
    except BaseException as error:
        traceback.print_exc()
        outcome = Crash(traceback.format_exception_only(error)[-1].strip())
    sys.stdout.flush()
    sys.stderr.flush()
    sender.send(outcome)


def _changed_library() -> Crash | None:
    """What was imported before the round began cannot be imported again."""
    files = {vars(module).get("__file__") for module in list(sys.modules.values()) if hasattr(module, "__dict__")}
    now = {file: reads.stamp(reads.Use.READ, file)[1:3] for file in files if file}
    first = memo.recall("libraries", lambda: now)
    changed = next((file for file in now if now[file] != first.get(file, now[file])), None)
    return Crash(f"{changed} has changed since this command began: start it again") if changed else None
