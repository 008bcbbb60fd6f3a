"""One frame as SVG. Importing this loads matplotlib."""

from __future__ import annotations

import io
from collections.abc import Callable
from functools import lru_cache

from matplotlib import rcParams, style
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.figure import Figure

from . import plot_style

_STYLE = plot_style.settings()
_TEXT_SETTINGS = [name for name in rcParams if name.startswith(("font.", "mathtext.", "text."))]


class _Canvas(FigureCanvasSVG):
    def get_renderer(self) -> RendererSVG:
        """For the layout to measure text with. A renderer remembers its measurements, so frames share one."""
        return _ruler(repr([rcParams[name] for name in _TEXT_SETTINGS]))


@lru_cache(maxsize=8)
def _ruler(text_settings: str) -> RendererSVG:
    return RendererSVG(1, 1, io.StringIO())


def as_svg(draw: Callable[[Figure], None], panels: tuple[int, int]) -> str:
    with style.context(["default", _STYLE]):
        canvas, svg = _Canvas(Figure(figsize=plot_style.size(*panels))), io.StringIO()
        draw(canvas.figure)
        canvas.print_svg(svg, metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))  # savefig draws twice
    return plot_style.tidy(svg.getvalue())
