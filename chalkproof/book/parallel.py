"""Sharing jobs among forked copies of this process, which already hold the loaded book."""

from __future__ import annotations

import gc
import io
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

from .signals import TERMINATING

Outcome = TypeVar("Outcome")
Progress = Callable[[int, int], None]  # jobs done, and in all
MIN_JOBS = 12  # fewer do not repay a fork, whose caches all start cold
MAX_WORKERS = 4
_FOLLOWER = "follows the parent"  # a thread that holds no lock, so it is safe to fork beside

_jobs: Sequence[Callable[[], Any]] = ()
_shared: dict[int, object] = {}


def run_all(
    jobs: Sequence[Callable[[], Outcome]],
    shared: Iterable[object] = (),
    progress: Progress | None = None,
) -> list[Outcome]:
    """Each job's outcome, in order. The `shared` objects, which may hold lambdas, come back as themselves."""
    outcomes = []
    for outcome in _outcomes(jobs, shared):
        outcomes.append(outcome)
        if progress:
            progress(len(outcomes), len(jobs))
    return outcomes


def _outcomes(jobs: Sequence[Callable[[], Outcome]], shared: Iterable[object]) -> Iterator[Outcome]:
    global _jobs, _shared
    safe = sys.platform == "linux" and sum(thread.name != _FOLLOWER for thread in threading.enumerate()) == 1
    workers = min(len(os.sched_getaffinity(0)), MAX_WORKERS) if safe else 1
    if workers < 2 or len(jobs) < MIN_JOBS:
        yield from (job() for job in jobs)
        return
    _jobs, _shared = jobs, {id(thing): thing for thing in shared}
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), follow_parent)
    gc.freeze()  # or each worker's first collection would copy all of this process
    try:
        for future in [pool.submit(_run, place) for place in range(len(jobs))]:
            yield _Unpickler(io.BytesIO(future.result())).load()
    except BrokenExecutor:
        raise BrokenExecutor("a worker process died, perhaps for lack of memory") from None
    except BaseException:  # after Ctrl-C, no job is worth waiting for
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise
    finally:
        pool.shutdown()
        gc.unfreeze()
        _jobs, _shared = (), {}


def follow_parent() -> None:
    """A worker dies quietly on Ctrl-C, and does not outlive a parent that was killed."""

    def wait() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    for number in (signal.SIGINT, *TERMINATING):
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=wait, name=_FOLLOWER, daemon=True).start()


def _run(place: int) -> bytes:
    _Pickler(data := io.BytesIO()).dump(_jobs[place]())
    return data.getvalue()


class _Pickler(pickle.Pickler):
    def persistent_id(self, thing: object) -> int | None:
        return id(thing) if id(thing) in _shared else None


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, key: int) -> object:
        return _shared[key]
