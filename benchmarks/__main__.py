"""Every figure beside its baseline and its target, as Markdown: `python -m benchmarks [PART…]`.

U is the time of `python -c "import sympy"` in the same run. Use a quiet machine.
"""

import argparse
from collections.abc import Callable, Iterable

from benchmarks import building, scale


def table(heading: str, rows: Iterable[str]) -> None:
    print(f"| {heading} |\n{'|---' * (heading.count('|') + 1)}|")
    for row in rows:
        print(f"| {row} |", flush=True)


def against(figure: float, target: float | None, unit: str = "") -> str:
    return "" if target is None else f"{target:g}{unit}{' (missed)' * (figure > target)}"


def commands(timings: Iterable[building.Timing]) -> None:
    unit = building.unit()
    rows = (
        f"{what} | {seconds:.2f} | {seconds / unit:.1f} U | {against(seconds / unit, target, ' U')}"
        for what, seconds, target in timings
    )
    table(f"what | seconds | in U = {unit:.2f} s | target", rows)


def verify() -> None:
    from benchmarks import verifying

    rows = verifying.measure()
    ours, theirs = ([row for row in rows if row.engine == engine] for engine in verifying.ENGINES)
    lines = []
    for what, share in (("median", 0.5), ("95th percentile", 0.95)):
        ms, peer_ms = (verifying.milliseconds(each, share) for each in (ours, theirs))
        lines.append(f"{what}, ms | {ms:.1f} | {peer_ms:.1f} | {ms / peer_ms:.2f} | {against(ms / peer_ms, 0.1)}")
    for truth in verifying.SOLVED:
        solved, peer_solved = ([row.solved for row in each if row.truth == truth] for each in (ours, theirs))
        lines.append(f"{truth} steps settled, of {len(solved)} | {sum(solved)} | {sum(peer_solved)} | | ")
    lines.append(f"wrong answers | {sum(row.wrong for row in ours)} | {sum(row.wrong for row in theirs)} | | 0")
    table("`verify` | Chalkproof | SymPy | ratio | target", lines)


def fitting() -> None:
    from benchmarks import fitting

    fitting.report()


PARTS: dict[str, Callable[[], None]] = {
    "check": lambda: commands(building.checking(scale.document(sections=5))),
    "site": lambda: commands(building.publishing()),
    "verify": verify,
    "fitting": fitting,
    "scale": lambda: table("input | command | seconds | peak MB | outcome", scale.rows()),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all by default")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"there is no part called {unknown[0]}")
    for part in parts:
        print(f"\n## {part}\n", flush=True)
        PARTS[part]()


if __name__ == "__main__":
    main()
