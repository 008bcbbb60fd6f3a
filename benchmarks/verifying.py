"""Score the verifier beside plain SymPy: `python -m benchmarks.verifying [BATCH…] [-v] [--no-baseline]`.

Each step runs in a forked child, so that none warms a cache for the next. Times are the child's CPU time.
"""

from __future__ import annotations

import argparse
import multiprocessing
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from multiprocessing.connection import Connection
from typing import Any

import sympy

import chalkproof
from benchmarks.cases import BATCHES, Case, Truth, load

Engine = Callable[[Any, tuple[Any, ...]], str]
LIMIT = 10.0  # seconds a step
SOLVED = {"true": {"proved"}, "false": {"refuted"}, "unsafe": {"conditional", "invalid", "refuted"}}
WRONG = {"true": {"refuted", "invalid"}, "false": {"proved", "tested"}, "unsafe": {"proved"}}


@dataclass(frozen=True)
class Row:
    engine: str
    batch: int
    name: str
    truth: Truth
    status: str
    seconds: float

    @property
    def solved(self) -> bool:
        return self.status in SOLVED[self.truth]

    @property
    def wrong(self) -> bool:
        return self.status in WRONG[self.truth]


def with_chalkproof(claim: Any, given: tuple[Any, ...]) -> str:
    return str(chalkproof.verify(claim, given).status)


def with_sympy(claim: Any, given: tuple[Any, ...]) -> str:
    """What a SymPy user would try: work out both sides, put in the givens, and simplify the difference."""
    if not isinstance(claim, sympy.Rel):
        holds = sympy.simplify(_worked_out(claim, given))
        return _status(bool(holds) if holds in (True, False) else None)
    left, right = (_worked_out(side, given) for side in claim.args)
    if left.is_Matrix != right.is_Matrix:
        left, right = (sympy.Trace(side).doit() if side.is_Matrix else side for side in (left, right))
    gap = right - left
    for tidy in (sympy.expand, sympy.simplify):
        tidied = tidy(gap).doit()
        if isinstance(claim, sympy.Eq):
            holds = (tidied.is_ZeroMatrix or tidied == 0 * tidied) if tidied.is_Matrix else tidied.is_zero
            holds = holds or None
        else:
            holds = tidied.is_positive if isinstance(claim, sympy.Lt) else tidied.is_nonnegative
        if holds is not None:
            return _status(holds)
    return _status(gap.equals(0) if isinstance(claim, sympy.Eq) and not gap.is_Matrix else None)


def _worked_out(term: Any, given: tuple[Any, ...]) -> Any:
    term = term.doit()
    for fact in given:
        if isinstance(fact, sympy.Eq):
            term = term.subs(fact.lhs, fact.rhs).doit()
        elif isinstance(fact, sympy.Rel):
            term = term.xreplace({fact: sympy.true, fact.reversed: sympy.true})
    return sympy.refine(term, sympy.And(*(fact for fact in given if isinstance(fact, sympy.AppliedPredicate))))


def _status(holds: bool | None) -> str:
    return "undecided" if holds is None else "proved" if holds else "refuted"


def answer(engine: Engine, case: Case, limit: float = LIMIT) -> tuple[str, float]:
    """The engine's status and the seconds that it took."""

    def work(pipe: Connection) -> None:
        start = time.process_time()
        try:
            status = engine(case.claim, case.given)
        except Exception as error:
            status = f"raised {type(error).__name__}"
        pipe.send((status, time.process_time() - start))

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=work, args=(sender,))
    child.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(limit) else ("timed out", limit)
    except EOFError:
        return "died", limit
    finally:
        child.kill()
        child.join()
        receiver.close()


ENGINES: dict[str, Engine] = {"Chalkproof": with_chalkproof, "SymPy": with_sympy}


def measure(
    batches: Iterable[int] = BATCHES, engines: Mapping[str, Engine] = ENGINES, limit: float = LIMIT
) -> list[Row]:
    """A row for each step and engine."""
    x = sympy.Symbol("x", real=True)
    for engine in engines.values():  # so that no step pays for imports
        engine(sympy.Eq(sympy.exp(x) * (x + 1) ** 2, sympy.exp(x) * (x**2 + 2 * x + 1), evaluate=False), ())
    return [
        Row(name, batch, case.name, case.truth, *answer(engine, case, limit))
        for batch in batches
        for case in load(batch)
        for name, engine in engines.items()
    ]


def milliseconds(rows: Sequence[Row], share: float) -> float:
    """The time within which this share of the steps were answered."""
    return 1000 * sorted(row.seconds for row in rows)[ceil(share * len(rows)) - 1]


def summary(rows: Sequence[Row]) -> str:
    groups = {truth: [row.solved for row in rows if row.truth == truth] for truth in SOLVED}
    counts = "  ".join(f"{truth} {sum(solved):3}/{len(solved):<3}" for truth, solved in groups.items())
    speed = f"median {milliseconds(rows, 0.5):6.1f} ms  95th percentile {milliseconds(rows, 0.95):7.1f} ms"
    return f"{counts}  wrong {sum(row.wrong for row in rows):<3} {speed}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "batches", nargs="*", type=int, metavar="BATCH", help=f"from 1 to {BATCHES[-1]}; all by default"
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="list each step that Chalkproof did not solve")
    parser.add_argument("--no-baseline", action="store_true", help="leave SymPy out")
    parser.add_argument("--limit", type=float, default=LIMIT, help="seconds a step")
    options = parser.parse_args()
    if unknown := sorted(set(options.batches) - set(BATCHES)):
        parser.error(f"there is no batch {unknown[0]}")

    engines = {name: engine for name, engine in ENGINES.items() if not (options.no_baseline and name == "SymPy")}
    batches, everything = options.batches or BATCHES, []
    for batch in batches:
        rows = measure([batch], engines, options.limit)
        everything += rows
        for row in rows:
            if row.engine != "SymPy" and (row.wrong or (options.verbose and not row.solved)):
                print(f"  {'WRONG' if row.wrong else 'open '} {row.name}: is {row.truth}, answered {row.status}")
        for name in engines:
            print(f"batch {batch:<2} {name:<11}", summary([row for row in rows if row.engine == name]), flush=True)
    for name in engines if len(batches) > 1 else ():
        print(f"all      {name:<11}", summary([row for row in everything if row.engine == name]))


if __name__ == "__main__":
    main()
