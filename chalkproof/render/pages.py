"""A report as Markdown pages and figure files. This knows nothing of MkDocs, so any builder can use it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ..book import report as r
from ..book.parallel import run_all
from . import axioms, graphs, plot_style
from .figures import Drawing, Drawings, draw_figures, frame_path, stand_ins
from .writer import Page, Writer

_MARKER = re.compile(
    r"^<!-- chalkproof: (counts|contents|caught|symbols|names|marks|axioms)(?: (\S+))? -->$", re.MULTILINE
)


@dataclass
class Site:
    report: r.Report
    drawings: Drawings
    pages: dict[str, Page] = field(default_factory=dict)  # by path, in reading order

    def write(self, path: str, template: str, **context: Any) -> Page:
        writer = Writer(self.report, self.drawings, path)
        return replace(writer.page, markdown=writer.render(template, **context))

    def expand(self, markdown: str, path: str) -> None:
        """Add an author's page, with a live part of the book for each `<!-- chalkproof: NAME -->`."""
        writer = Writer(self.report, self.drawings, path)
        markdown = _MARKER.sub(lambda found: writer.render(f"parts/{found[1]}.html", name=found[2] or ""), markdown)
        self.pages[path] = replace(writer.page, markdown=markdown)

    @property
    def files(self) -> dict[str, bytes]:
        """Figures and pictures, by path."""
        files = {}
        for figure in self.report.all(r.Figure):
            drawing = self.drawings[figure.id]
            for frame, svg in enumerate(drawing.frames if isinstance(drawing, Drawing) else ()):
                files[frame_path(figure, frame, "light")] = svg.encode()
                files[frame_path(figure, frame, "dark")] = plot_style.darken(svg).encode()
        return files | {path: content for page in self.pages.values() for path, content in page.pictures.items()}

    @property
    def problems(self) -> list[r.Problem]:
        """Beyond the report's own."""
        undrawn = (drawing for drawing in self.drawings.values() if isinstance(drawing, r.Problem))
        return list(dict.fromkeys([*undrawn, *(problem for page in self.pages.values() for problem in page.problems)]))


def generate(report: r.Report, name: str, earlier: Drawings | None = None) -> Site:
    """With `earlier` drawings, no figure is drawn."""
    site = Site(report, draw_figures(report) if earlier is None else stand_ins(report, earlier))
    plan: dict[str, dict[str, Any]] = {"index.md": {"template": "index.md", "name": name}}
    for number, chapter in enumerate(report.chapters, 1):
        plan[f"book/{chapter.slug}.md"] = {"template": "chapter.md", "chapter": chapter, "number": number}
    has_nodes = any(map(graphs.is_node, report.items.values()))
    wanted = {"formulas": has_nodes, "errata": report.all(r.Erratum), "graph": has_nodes, "notation": has_nodes}
    for page, is_wanted in {**wanted, "axioms": axioms.used(report), "coverage": report.ledger}.items():
        if is_wanted:
            plan[f"reference/{page}.md"] = {"template": f"{page}.md"}
    jobs = [partial(site.write, path, **context) for path, context in plan.items()]
    site.pages = dict(zip(plan, run_all(jobs), strict=True))
    return site
