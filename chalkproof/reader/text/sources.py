"""Files into text. Nothing outside the folder being checked is opened."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...notation.expr import lazy
from .. import limits
from ..document import SUFFIXES, DocumentError


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    cells: tuple[tuple[int, int], ...] = ()  # where each Markdown cell of a notebook starts, and its number
    unread_cells: tuple[int, ...] = ()  # the other cells that hold maths

    @lazy
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def locate(self, offset: int) -> tuple[int, int | None]:
        """The line and the cell of an offset."""
        line = bisect_right(self._line_starts, offset)
        if not self.cells:
            return line, None
        start, cell = self.cells[bisect_right(self.cells, offset, key=lambda cell: cell[0]) - 1]
        return line - bisect_right(self._line_starts, start) + 1, cell

    def describe(self, offset: int) -> str:
        line, cell = self.locate(offset)
        return f"line {line}" if cell is None else f"cell {cell}, line {line}"

    def address(self, offset: int) -> str:
        line, cell = self.locate(offset)
        return f"{self.path}:{line}" + (f": in cell {cell}" if cell else "")

    def pages(self) -> Iterator[tuple[int, int]]:
        """The stretches of text that no formula or code block can run out of."""
        starts = [start for start, _ in self.cells] or [0]
        return zip(starts, [*starts[1:], len(self.text)], strict=True)


def load(path: Path, root: Path) -> Source:
    if path.suffix.lower() not in SUFFIXES:
        raise DocumentError(f"{path}: not a kind of document that can be checked ({', '.join(sorted(SUFFIXES))})")
    if not is_inside(path, root):
        raise DocumentError(f"{path}: leads outside {root}, the folder being checked")
    text = read_text(path)
    return _notebook(path, text) if path.suffix.lower() == ".ipynb" else Source(path, text)


def is_inside(path: Path, root: Path) -> bool:
    return path.resolve().is_relative_to(root.resolve())


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise DocumentError(f"{path}: larger than the limit of {limits.FILE_BYTES // 10**6} MB")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DocumentError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise DocumentError(f"{path}:{line}: not UTF-8 text; save it as UTF-8") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise DocumentError(f"{path}:{line}: has a NUL character, so it is not UTF-8 text; save it as UTF-8")
    return text


def _notebook(path: Path, text: str) -> Source:
    import nbformat

    try:
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
        pages = [
            (number, re.sub(r"\r\n?", "\n", cell.source) + "\n\n")
            for number, cell in enumerate(notebook.cells, 1)
            if cell.cell_type == "markdown"
        ]
        unread = tuple(
            number for number, cell in enumerate(notebook.cells, 1) if _hides_maths(cell.cell_type, cell.source)
        )
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError, nbformat.ValidationError) as error:
        line = getattr(error.__cause__, "lineno", 1)
        raise DocumentError(f"{path}:{line}: not a Jupyter notebook ({error.__cause__ or error})") from None
    cells, offset = [], 0
    for number, page in pages:
        cells.append((offset, number))
        offset += len(page)
    return Source(path, "".join(page for _, page in pages), tuple(cells), unread)


def _hides_maths(kind: str, text: str) -> bool:
    """Whether a cell that is not Markdown typesets a formula, or has a derivation that only running it would check."""
    if kind == "raw" or re.match(r"\s*%%(latex|markdown)", text):
        return kind != "markdown" and bool(re.search(r"\$|\\[(\[]|\\begin", text))
    return kind == "code" and bool(re.search(r"""^@(derivation|erratum)\b|\b(Math|Latex)\(r?["'].*=""", text, re.M))
