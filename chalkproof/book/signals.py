"""Cleaning up when the process is told to end."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

TERMINATING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def interrupted_by_termination() -> Iterator[None]:
    """Signals that would end the process on the spot act as Ctrl-C does, so that `finally` blocks run."""
    with ExitStack() as restoring:
        for number in TERMINATING if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) == signal.SIG_DFL:
                restoring.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        yield
