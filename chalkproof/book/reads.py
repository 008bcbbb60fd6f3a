"""Which data files the book's code opens, so that nothing made from one outlives a change to it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

Stamps = dict[str, list[int]]  # each file's size and dates, from just before it was first opened
_open: list[Stamps] = []


@contextmanager
def noting(files: Stamps) -> Iterator[None]:
    _listen()
    _open.append(files)
    try:
        yield
    finally:
        _open.pop()


def unchanged(files: Stamps) -> bool:
    return all(_stamp(file) == stamp for file, stamp in files.items())


@cache
def _listen() -> None:
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if _open and event in ("open", "os.listdir", "os.scandir") and isinstance(arguments[0], str | os.PathLike):
        file = os.path.abspath(arguments[0])
        if "site-packages" not in file and not file.endswith((".py", ".pyc")) and not file.startswith("/proc/"):
            if sys._getframe(1).f_code.co_filename.startswith("<frozen importlib"):
                return  # a folder that is searched for modules holds no data
            for files in _open:
                files.setdefault(file, _stamp(file))


def _stamp(file: str) -> list[int]:
    with suppress(OSError):
        status = os.stat(file)
        return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return []
