"""What the pages count and index across a book. Nothing short of a proof is counted as one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ..book.report import Chapter, Definition, Derivation, Erratum, Item, Report, Standing, Step
from ..notation import tree as t
from ..notation.latex import latex
from ..notation.traversal import free_symbols


def mark(step: Step) -> str:
    """The word that stands beside a line: its verdict, unless it rests on something weaker than a proof."""
    if step.role != "written" and step.standing in (Standing.TESTED, Standing.CITED, Standing.BLOCKED):
        return step.standing.value
    return step.status


def steps(items: Iterable[Item]) -> Counter[str]:
    """How many steps bear each mark, apart from the lines that an erratum quotes."""
    lines = (step for item in items if isinstance(item, Derivation) for step in item.steps)
    return Counter(mark(step) if step.ok else "failed" for step in lines if step.role != "written" or not step.ok)


def standing(chapter: Chapter) -> Standing:
    """The worst of its results, unless anything in it fails."""
    if chapter.problems or not all(item.ok for item in chapter.items):
        return Standing.FAILED
    results = [item.standing for item in chapter.items if isinstance(item, Derivation) and item.steps]
    return Standing.worst(*results or [Standing.UNCHECKED])


def caught(report: Report, name: str = "") -> Erratum | None:
    """The erratum that has this id or covers this row; failing that, the first with a counterexample."""
    errata = report.all(Erratum)
    named = (erratum for erratum in errata if name in (erratum.id, *erratum.covers))
    refuted = (erratum for erratum in errata if any(step.status == "refuted" for step in erratum.steps))
    return next(named, None) or next(refuted, None)


@dataclass(frozen=True)
class Meaning:
    """One way in which a letter is declared."""

    kind: str  # with $maths$
    chapters: dict[int, Chapter]  # by number


def symbols(report: Report) -> dict[str, list[Meaning]]:
    """The TeX of each free symbol, in the order of their names."""
    found: dict[t.Symbol, dict[int, Chapter]] = {}
    for number, chapter in enumerate(report.chapters, 1):
        for item in chapter.items:
            lines = item.conclusions if type(item) is Derivation and item.title else ()
            for symbol in free_symbols(t.And((item.body,) if isinstance(item, Definition) else lines)):
                found.setdefault(symbol, {})[number] = chapter
    table: dict[str, dict[str, dict[int, Chapter]]] = {}
    for symbol in sorted(found, key=lambda symbol: (symbol.name.casefold(), symbol.name, symbol.slots)):
        indices = tuple(t.Symbol(letter, integer=True) for letter in "ijklmnpqrs"[: symbol.slots])
        name = latex(t.Indexed(symbol, indices) if indices else symbol)
        table.setdefault(name, {}).setdefault(_kind(symbol), {}).update(found[symbol])
    return {
        name: [Meaning(kind, dict(sorted(used.items()))) for kind, used in kinds.items()]
        for name, kinds in table.items()
    }


def _kind(symbol: t.Symbol) -> str:
    rows, columns = (f"({latex(side)})" if isinstance(side, t.Add) else latex(side) for side in symbol.shape)
    entries = " ".join(filter(None, [symbol.sign, "integer" if symbol.integer else ""]))
    if symbol.shape == (t.ONE, t.ONE):
        return entries if symbol.integer else f"{entries or 'real'} number"
    shape = f"vector of length ${latex(symbol.shape[0])}$" if columns == "1" else rf"${rows} \times {columns}$ matrix"
    return shape + (", counted from 0" if symbol.first[0] == 0 else "") + (f", {entries}" if entries else "")
