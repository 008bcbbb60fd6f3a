"""Drawing the book's figures as SVG. A figure is drawn again only when something that it depends on has changed."""

from __future__ import annotations

import hashlib
import json
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from ..book import reads
from ..book.errors import problem_from
from ..book.fingerprint import fingerprint
from ..book.layout import PACKAGE
from ..book.parallel import run_all
from ..book.report import Figure, Problem, Report

CACHE = "build/.figures"
_read: reads.Stamps = {}  # files opened in this run of drawing, since a figure may reuse what an earlier one loaded


@dataclass(frozen=True)
class Drawing:
    frames: list[str]  # an SVG for each of the slider's values
    files: reads.Stamps  # the data that it read

    @property
    def size(self) -> tuple[int, ...]:
        """In CSS pixels."""
        return tuple(
            round(float(side) * 4 / 3) for side in re.findall(r'(?:width|height)="([\d.]+)pt"', self.frames[0][:400])
        )


def draw_figures(report: Report) -> dict[str, Drawing | Problem]:
    """Each figure's drawing by its id, or what went wrong."""
    figures, folder = report.all(Figure), report.root / CACHE
    done: dict[str, Drawing | Problem] = {}
    places: dict[str, Path] = {}
    jobs = []
    for figure in figures:
        found = fingerprint((figure.recipe(), _values(figure), figure.panels, _tools()), report.root)
        if found.digest:
            places[figure.id] = folder / f"{found.digest}.json"
            if drawing := _recall(places[figure.id]):
                done[figure.id] = drawing
                continue
        for memo in found.caches:  # so that a file behind one is seen being read
            memo.cache_clear()
        states = [(generator, generator.state) for generator in found.generators]
        jobs += [partial(_frame, figure, value, states, report.root) for value in _values(figure)]

    if jobs:
        import_module(".canvas", __package__)  # before any fork, so that it is done once
        _read.clear()
    frames = iter(run_all(jobs))
    for figure in figures:
        if figure.id not in done:
            done[figure.id] = drawn = _joined([next(frames) for _ in _values(figure)])
            if figure.id in places and isinstance(drawn, Drawing):
                _keep(drawn, places[figure.id])
    if report.ok:  # a broken script hides its figures only for now
        for unused in set(folder.glob("*.json")) - set(places.values()):
            unused.unlink(missing_ok=True)
    return done


def frame_path(figure: Figure, frame: int, mode: str) -> str:
    """In the site. The mode is light or dark."""
    return f"figures/{figure.chapter}/{figure.name}-{frame}-{mode}.svg"


def _values(figure: Figure) -> tuple[Any, ...]:
    return figure.slider.values if figure.slider else (None,)


def _frame(figure: Figure, value: Any, states: list[tuple[Any, Any]], root: Path) -> Drawing | Problem:
    from .canvas import as_svg

    # No frame may depend on which others this process happened to draw before it.
    np.random.seed(0)
    for generator, state in states:
        generator.state = state
    try:
        with reads.noting(_read):
            svg = as_svg(lambda canvas: figure.draw(canvas, value), figure.panels)
    except (Exception, SystemExit) as error:
        return problem_from(error, root, figure.file, figure.line)
    return Drawing([svg], dict(_read))


def _joined(frames: list[Drawing | Problem]) -> Drawing | Problem:
    whole = Drawing([], {})
    for frame in frames:
        if isinstance(frame, Problem):
            return frame
        whole.frames.extend(frame.frames)
        whole.files.update(frame.files)
    return whole


@cache
def _tools() -> list[str]:
    """What every figure depends on: the libraries beneath it, and Chalkproof's own code."""
    code = b"".join(file.read_bytes() for file in sorted(PACKAGE.rglob("*.py")))
    return [sys.version, *map(version, ["matplotlib", "numpy", "scipy"]), hashlib.sha256(code).hexdigest()]


def _recall(place: Path) -> Drawing | None:
    with suppress(OSError, ValueError):  # absent, or cut short
        drawing = Drawing(**json.loads(place.read_bytes()))
        if reads.unchanged(drawing.files):
            return drawing
    return None


def _keep(drawing: Drawing, place: Path) -> None:
    with suppress(OSError):  # the site can do without its cache
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_text(json.dumps(vars(drawing)), encoding="ascii")
