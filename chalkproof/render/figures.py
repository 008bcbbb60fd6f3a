"""Drawing the book's figures as SVG. None is kept, since nothing can tell all that an author's function reads."""

from __future__ import annotations

import gc
import random
import re
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from ..book.errors import problem_from
from ..book.parallel import run_all
from ..book.report import Figure, Problem, Report


@dataclass(frozen=True)
class Drawing:
    frames: list[str]  # an SVG for each of the slider's values

    @property
    def size(self) -> tuple[int, ...]:
        """In CSS pixels."""
        return tuple(
            round(float(side) * 4 / 3) for side in re.findall(r'(?:width|height)="([\d.]+)pt"', self.frames[0][:400])
        )


Drawings = dict[str, Drawing | Problem]  # each figure's by its id, or what went wrong
_BLANK = '<svg xmlns="http://www.w3.org/2000/svg" width="360pt" height="240pt"/>'


def stand_ins(report: Report, earlier: Drawings) -> Drawings:
    """What keeps each figure's place until it is drawn again."""
    drawings: Drawings = {}
    for figure in report.all(Figure):
        old, count = earlier.get(figure.id), len(_values(figure))
        drawings[figure.id] = (
            old if isinstance(old, Drawing) and len(old.frames) == count else Drawing([_BLANK] * count)
        )
    return drawings


def draw_figures(report: Report) -> Drawings:
    if not (figures := report.all(Figure)):
        return {}
    import_module(".canvas", __package__)  # before any fork, so that it is done once
    states = [(thing, thing.state) for thing in gc.get_objects() if np.random.BitGenerator in type(thing).__mro__]
    jobs = [partial(_frame, figure, value, states, report.root) for figure in figures for value in _values(figure)]
    frames = iter(run_all(jobs))
    return {figure.id: _joined([next(frames) for _ in _values(figure)]) for figure in figures}


def frame_path(figure: Figure, frame: int, mode: str) -> str:
    """In the site. The mode is light or dark."""
    return f"figures/{figure.chapter}/{figure.name}-{frame}-{mode}.svg"


def _values(figure: Figure) -> tuple[Any, ...]:
    return figure.slider.values if figure.slider else (None,)


def _frame(figure: Figure, value: Any, states: list[tuple[Any, Any]], root: Path) -> str | Problem:
    from .canvas import as_svg

    # No frame may depend on which others this process happened to draw before it.
    for generator, state in states:
        generator.state = state
    np.random.seed(0)
    random.seed(0)
    try:
        return as_svg(lambda canvas: figure.draw(canvas, value), figure.panels)
    except (Exception, SystemExit) as error:
        return problem_from(error, root, figure.file, figure.line)


def _joined(frames: list[str | Problem]) -> Drawing | Problem:
    problems = [frame for frame in frames if isinstance(frame, Problem)]
    return problems[0] if problems else Drawing([frame for frame in frames if isinstance(frame, str)])
