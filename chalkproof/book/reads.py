"""A journal of the files that a process and its forks depend on, so that a watcher knows when to run it again."""

from __future__ import annotations

import json
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from enum import StrEnum
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

Stamp = list[int]
_NOT_FILES = ("/dev/", "/proc/", "/sys/")
_stat, _listdir = os.stat, os.listdir
_paused = ContextVar("paused", default=False)


class Use(StrEnum):
    READ = "read"
    LISTED = "listed"
    PROBED = "probed"  # asked about, or handed to a library that may read or write it unseen
    WRITTEN = "written"


_EVENTS = {  # each audit event's use of a file, and which of its arguments names the file
    "open": (Use.READ, 0),
    "import": (Use.READ, 1),
    "os.listdir": (Use.LISTED, 0),
    "os.scandir": (Use.LISTED, 0),
    "sqlite3.connect": (Use.PROBED, 0),
    "ctypes.dlopen": (Use.PROBED, 0),
    "os.rename": (Use.WRITTEN, 1),
    "os.remove": (Use.WRITTEN, 0),
}


def stamp(use: Use, path: str) -> Stamp:
    """Changes whenever what that use of the path finds may have changed."""
    try:
        status = _stat(path)
        if not stat.S_ISDIR(status.st_mode):
            return [status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        names = _listdir(path) if use == Use.LISTED else []
    except (OSError, ValueError):
        return []
    shown = sorted(name for name in names if not name.startswith(".") and name != "__pycache__")
    return [status.st_mode, zlib.crc32(ascii(shown).encode())]


def record(journal: Path) -> None:
    """For the rest of this process, write down each file as it is just before it is first used.

    The journal's own folder is left out, and so is a file that the output is sent to.
    """
    descriptor = os.open(journal, os.O_WRONLY | os.O_APPEND)
    ignored, outputs = (*_NOT_FILES, str(journal.parent)), [os.fstat(stream).st_ino for stream in (1, 2)]
    seen: set[tuple[Use, str]] = set()

    def note(use: Use, file: object) -> None:
        if _paused.get() or not isinstance(file, str | bytes | os.PathLike):
            return
        if (path := os.fsdecode(file)).startswith(ignored):
            return
        with suppress(OSError, ValueError):
            path = source_from_cache(path) if path.endswith(".pyc") else path
            if (key := (use, path if os.path.isabs(path) else os.path.join(os.getcwd(), path))) not in seen:
                seen.add(key)  # first, since stamping a folder lists it
                if not (found := stamp(*key)) or found[0] not in outputs:
                    os.write(descriptor, f"{json.dumps([*key, found])}\n".encode())

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS:
            use, place = _EVENTS[event]
            writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            file = arguments[place]
            if event == "sqlite3.connect" and isinstance(file, str | os.PathLike):
                file = os.fsdecode(file).removeprefix("file:").partition("?")[0]
                note(use, f"{file}-wal")  # a commit may change only the write-ahead log
            if writes and arguments[2] & os.O_RDWR and not arguments[2] & (os.O_TRUNC | os.O_EXCL):
                note(use, file)  # as a memory map or a shelf is opened, even to be read
            note(Use.WRITTEN if writes else use, "." if file is None and use == Use.LISTED else file)
        elif event == "subprocess.Popen":  # any word of a command may name a file that the program reads
            _, command, folder, _ = arguments
            for word in (word for part in _listed(command) for word in {part, *part.split()}):
                note(Use.PROBED, os.path.join(os.fsdecode(folder or ""), word))

    def noting(probe: Callable[..., Any]) -> Callable[..., Any]:
        def noted(path: Any, *arguments: Any, **options: Any) -> Any:
            note(Use.PROBED, path)
            return probe(path, *arguments, **options)

        for supported in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if probe in supported:
                supported.add(noted)
        return noted

    sys.addaudithook(audit)
    for name in ("stat", "lstat", "access"):  # these raise no audit event, and `exists()` is one of them
        noted = noting(getattr(os, name))
        setattr(os, name, noted)
        setattr(sys.modules[os.name], name, noted)  # where `import` finds it


def _listed(command: Any) -> list[str]:
    return list(map(os.fsdecode, [command] if isinstance(command, str | bytes | os.PathLike) else command))


@contextmanager
def unrecorded() -> Iterator[None]:
    token = _paused.set(True)
    try:
        yield
    finally:
        _paused.reset(token)


def probe_all(paths: Iterable[str | Path]) -> None:
    """Put these files and all in these folders in the journal, for whatever reads them unseen by Python."""
    for path in paths:
        for file in (Path(path), *Path(path).rglob("[!.]*")):
            os.path.exists(file)


class Journal:
    """The watcher's side: what has been recorded so far, and what has changed since."""

    def __init__(self, file: Path) -> None:
        self.file, self._offset = file, 0
        self._stamps: dict[tuple[Use, str], Stamp] = {}
        self._written: set[str] = set()
        file.write_bytes(b"")

    def catch_up(self) -> None:
        with self.file.open("rb") as lines:
            lines.seek(self._offset)
            for line in lines:
                if line.endswith(b"\n"):
                    self._offset += len(line)
                    use, path, found = json.loads(line)
                    self._stamps.setdefault((Use(use), path), found)
                    if use == Use.WRITTEN:
                        self._written.add(path)

    def changes(self, suffixes: str | tuple[str, ...] = "") -> list[tuple[Use, str]]:
        watched = (key for key in self._stamps if key[0] != Use.WRITTEN and key[1].endswith(suffixes))
        return [key for key in watched if stamp(*key) != self._stamps[key]]

    def edited(self, suffixes: str | tuple[str, ...] = "") -> bool:
        """Whether a file that was read has changed, other than by the process's own hand."""
        changes = self.changes(suffixes)
        self.catch_up()  # after looking, since a write is recorded before it is made
        return any(use == Use.READ and path not in self._written for use, path in changes)

    def settle(self) -> bool:
        """Take every file as it now is. Returns whether any had changed that the process is not known to write."""
        changes = self.changes()
        for key in changes:
            if key[0] != Use.READ or key[1] in self._written:
                self._stamps[key] = stamp(*key)
        return any(path not in self._written for _, path in changes)

    def restamped(self) -> dict[tuple[Use, str], Stamp]:
        return {key: stamp(*key) for key in self._stamps}

    def include(self, earlier: dict[tuple[Use, str], Stamp]) -> None:
        """Also watch what an earlier process used, as one that stopped short may not have come to it."""
        self._stamps = earlier | self._stamps
