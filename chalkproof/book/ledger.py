"""derivations/ledger.csv: what a book must cover, and which items do."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..script.definitions import AssumptionEntry, DefinitionEntry
from ..script.entries import Entry
from ..script.exhibits import ExperimentEntry, FigureEntry, RemarkEntry
from ..script.results import ErratumEntry, Result, TheoremEntry
from .layout import relative
from .report import Problem, Row

COLUMNS = ("id", "place", "title", "kind")
SEPARATORS = ",;\t|"
MAX_HEADER = 10_000  # characters
NO_HEADER = f"a line above the rows must name the columns: {','.join(COLUMNS)}"
COVERED_BY: dict[str, tuple[type[Entry], ...]] = {
    "prove": (Result,),
    "define": (DefinitionEntry, AssumptionEntry, Result),
    "run": (ExperimentEntry,),
    "cite": (RemarkEntry, TheoremEntry, Result),
    "erratum": (ErratumEntry,),
    "figure": (FigureEntry,),
}


def read_ledger(path: Path | None, root: Path) -> tuple[list[Row], list[Problem]]:
    if path is None:
        return [], []
    file = relative(path, root)
    try:
        (_, header), *lines = _table(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        return [], [Problem(file, 1, f"cannot be read: {error.strerror}")]
    except UnicodeDecodeError as error:
        return [], [Problem(file, error.object.count(b"\n", 0, error.start) + 1, "not UTF-8: save it as CSV UTF-8")]
    except _BadTable as error:
        return [], [Problem(file, *error.args)]
    rows: dict[str, Row] = {}
    problems = []
    for line, cells in lines:
        if any(cells[len(header) :]) or len(cells) <= max(map(header.index, COLUMNS)):
            advice = ": quote any commas or other separators in a cell" * (len(cells) > len(header))
            problems.append(Problem(file, line, f"{len(cells)} cells for {len(header)} columns{advice}"))
            continue
        name, place, title, kind = (cells[header.index(column)] for column in COLUMNS)
        if kind.lower() not in COVERED_BY:
            problems.append(Problem(file, line, f"the kind is {kind!r}, not one of {', '.join(COVERED_BY)}"))
        elif not name or name in rows:
            problems.append(Problem(file, line, f"the id {name!r} is empty, or used twice"))
        else:
            rows[name] = Row(name, place, title, kind.lower(), file, line)
    return list(rows.values()), problems


class _BadTable(Exception):
    """A line, and what is wrong with it."""


def _table(text: str) -> list[tuple[int, list[str]]]:
    """The header and the rows below it, each with its line. The header also shows which separator is in use."""
    lines = text.split("\n")
    for start, line in enumerate(lines):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[:MAX_HEADER]], delimiter=separator, skipinitialspace=True))
            names = [name.strip().lower() for name in cells]
            if set(COLUMNS) <= set(names):
                if twice := [column for column in COLUMNS if names.count(column) > 1]:
                    raise _BadTable(start + 1, f"two columns are called {twice[0]}")
                return [(start + 1, names), *_rows(lines, start + 1, separator)]
            if len(names) >= len(COLUMNS) and COVERED_BY.keys() & names:  # a row, and no title
                raise _BadTable(start + 1, NO_HEADER)
    raise _BadTable(1, NO_HEADER)


def _rows(lines: list[str], start: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    rest = (line.rstrip(" ") + "\n" for line in lines[start:])
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    first = start + 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield first, [" ".join(cell.split()) for cell in cells]
            first = start + reader.line_num + 1
    except csv.Error as error:
        raise _BadTable(first, f"a quoted cell does not end where it should ({error})") from None


def cover(rows: list[Row], entries: Iterable[Entry], root: Path) -> tuple[list[Row], list[Problem]]:
    """A row lists all that name it, once one of them is of a kind that can cover it."""
    behind: dict[str, list[Entry]] = {row.id: [] for row in rows}
    problems = []
    for entry in entries:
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
