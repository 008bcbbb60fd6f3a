"""derivations/ledger.csv: what a book must cover, and which items do."""

from __future__ import annotations

import csv
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..script.definitions import AssumptionEntry, DefinitionEntry
from ..script.entries import Entry
from ..script.exhibits import ExperimentEntry, FigureEntry, RemarkEntry
from ..script.results import ErratumEntry, Result, TheoremEntry
from .layout import LEDGER, relative
from .report import Problem, Row

COLUMNS = ("id", "place", "title", "kind")
COVERED_BY: dict[str, tuple[type[Entry], ...]] = {
    "prove": (Result,),
    "define": (DefinitionEntry, AssumptionEntry, Result),
    "run": (ExperimentEntry,),
    "cite": (RemarkEntry, TheoremEntry, Result),
    "erratum": (ErratumEntry,),
    "figure": (FigureEntry,),
}


def read_ledger(root: Path) -> tuple[list[Row], list[Problem]]:
    if not (root / LEDGER).exists():
        return [], []
    try:
        reader = csv.reader((root / LEDGER).read_text(encoding="utf-8-sig").split("\n"), skipinitialspace=True)
        lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader if "".join(cells).strip()]
    except (OSError, UnicodeError, csv.Error) as error:
        return [], [Problem(LEDGER, 1, f"cannot be read as UTF-8 CSV: {error}")]
    header = [name.lower() for name in lines[0][1]] if lines else []
    if not set(COLUMNS) <= set(header):
        return [], [Problem(LEDGER, 1, f"the first line must name the columns: {','.join(COLUMNS)}")]
    rows: dict[str, Row] = {}
    problems = []
    for line, cells in lines[1:]:
        if len(cells) != len(header):
            problems.append(Problem(LEDGER, line, f"{len(cells)} cells for {len(header)} columns: quote any commas"))
            continue
        name, place, title, kind = (cells[header.index(column)] for column in COLUMNS)
        if kind.lower() not in COVERED_BY:
            problems.append(Problem(LEDGER, line, f"the kind is {kind!r}, not one of {', '.join(COVERED_BY)}"))
        elif not name or name in rows:
            problems.append(Problem(LEDGER, line, f"the id {name!r} is empty, or used twice"))
        else:
            rows[name] = Row(name, place, title, kind.lower(), line)
    return list(rows.values()), problems


def cover(rows: list[Row], entries: Iterable[Entry], root: Path) -> tuple[list[Row], list[Problem]]:
    """A row lists all that name it, once one of them is of a kind that can cover it."""
    behind: dict[str, list[Entry]] = {row.id: [] for row in rows}
    problems = []
    for entry in entries if rows else ():
        for name in entry.covers:
            if name in behind:
                behind[name].append(entry)
            else:
                words = f"{name} is not in the ledger"
                problems.append(Problem(relative(entry.file, root), entry.line, words, unusable=False))

    def covered(row: Row) -> Row:
        fit = [entry for entry in behind[row.id] if type(entry) in COVERED_BY[row.kind]]
        return replace(row, items=tuple(dict.fromkeys(entry.id for entry in (*fit, *behind[row.id])))) if fit else row

    return list(map(covered, rows)), problems
