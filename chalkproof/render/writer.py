"""Writing one page from the templates."""

from __future__ import annotations

import html
import posixpath
import re
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote

from markdown.extensions.toc import slugify_unicode
from markupsafe import Markup

from ..book import report as r
from . import chains, listings, prose
from .figures import Drawing, frame_path
from .inserts import Inserts
from .templating import environment

_HEADING = re.compile(r"^<h([1-6])>(.*)</h\1>$", re.MULTILINE)
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")


@dataclass
class Page:
    """Pass `markdown` through Markdown, then through `inserts.restore`."""

    markdown: str = ""
    inserts: Inserts = field(default_factory=Inserts)
    pictures: dict[str, bytes] = field(default_factory=dict)  # by their paths in the site
    problems: list[r.Problem] = field(default_factory=list)


class Writer:
    """What the templates of one page know as `w`."""

    def __init__(self, report: r.Report, drawings: dict[str, Drawing | r.Problem], path: str) -> None:
        self.report, self.drawings, self.page = report, drawings, Page()
        self.inserts = self.page.inserts
        self.line = partial(prose.line, inserts=self.inserts)
        self.level = 2  # of a result's heading, which goes beneath the author's own headings
        self._path = path
        self._chapters = {chapter.slug: chapter for chapter in report.chapters}
        self._lines = {chapter.file: chapter.source.split("\n") for chapter in report.chapters}

    def render(self, template: str, **context: Any) -> str:
        return environment().get_template(template).render(w=self, report=self.report, **context)

    def blame(self, source: r.Item | r.Chapter) -> str:
        """Put down to this source each bad formula or link met since the last call."""
        if not source.file.endswith(".md"):  # a document may have macros of its own, and is shown as typed
            line = source.line if isinstance(source, r.Item) else 1
            self.page.problems += [r.Problem(source.file, line, fault) for fault in self.inserts.faults]
        self.inserts.faults.clear()
        return ""

    def link(self, path: str) -> str:
        return _relative(path, self._path)

    def url(self, target: r.Item | r.Chapter) -> str:
        if isinstance(target, r.Chapter):
            return self.link(f"book/{target.slug}.html")
        return f"{self.link(f'book/{target.chapter}.html')}#{quote(target.name)}"

    def frame(self, figure: r.Figure, frame: int, mode: str) -> str:
        return self.link(frame_path(figure, frame, mode))

    def named(self, ids: list[str]) -> list[r.Item]:
        return [self.report.items[name] for name in ids if name in self.report.items]

    def title(self, target: r.Item | r.Chapter) -> Markup:
        if target.title or isinstance(target, r.Chapter):
            return self.line(target.title)
        if isinstance(target, r.Definition):
            return self.inserts.maths(chains.printed(target.left))
        if isinstance(target, r.Tie):
            return Markup("<code>{}</code>").format(target.function)
        is_typo = isinstance(target, r.Erratum) and target.fault == "typo"
        return self.line("Typo" if is_typo else target.kind.capitalize())

    def heading(self, level: int, title: str, anchor: str = "") -> Markup:
        """In Markdown, so that it joins the table of contents. Markdown's signs become entities, and stay as typed."""
        words = re.sub(r"&#?\w+;|([][\\`*_{}#$])", lambda found: f"&#{ord(found[1])};" if found[1] else found[0], title)
        return Markup(f"\n\n{'#' * level} {' '.join(words.split())}{f' {{#{anchor}}}' if anchor else ''}\n\n")

    def prose(self, text: str, source: r.Item | r.Chapter) -> Markup:
        markup = str(prose.paragraphs(text, self.inserts))
        chapter = self._chapter_of(source)
        targets = re.compile(r'(<a href=|<img alt="[^"]*" src=)"([^":]+)"')
        return Markup(targets.sub(lambda found: f'{found[1]}"{self._resolve(found[2], chapter)}"', markup))

    def sections(self, text: str, source: r.Item | r.Chapter) -> Markup:
        """Prose that stands between the items, whose headings are the page's own."""

        def lift(found: re.Match[str]) -> str:
            self.level = 3
            return self.heading(max(int(found[1]), 2), found[2], _slug(found[2], self._chapter_of(source)))

        return Markup(_HEADING.sub(lift, str(self.prose(text, source))))

    def statement(self, step: r.Step) -> str:
        return listings.statement(self._lines.get(step.file, []), step.line) if step.file.endswith(".py") else ""

    def _chapter_of(self, source: r.Item | r.Chapter) -> r.Chapter:
        return source if isinstance(source, r.Chapter) else self._chapters[source.chapter]

    def _resolve(self, target: str, chapter: r.Chapter) -> str:
        """An author links to a chapter by its slug or its file, and to a picture by its place beside the chapter."""
        path, sign, anchor = target.partition("#")
        place = PurePosixPath(unquote(html.unescape(path)))
        if path.startswith("/"):
            return target
        if place.suffix.lower() in _PICTURES:
            file = (self.report.root / chapter.file).parent.joinpath(place).resolve()
            if file.is_file() and file.is_relative_to(self.report.root):
                copy = f"pictures/{file.relative_to(self.report.root).as_posix()}"
                self.page.pictures[copy] = file.read_bytes()
                return self.link(copy)
        if len(place.parts) > 1 or place.suffix not in ("", ".html", ".py"):
            return self.link(posixpath.join("book", place)) + sign + anchor
        named = (other for other in self.report.chapters if place.stem in (other.slug, Path(other.file).stem))
        other = next(named, None) if path else chapter
        if not other or (anchor and unquote(anchor) not in _anchors(other)):
            self.inserts.faults.append(f"the link to {target.replace('.html', '.md')} leads nowhere")
        return self.url(other) + sign + anchor if other else target


@lru_cache(maxsize=10_000)
def _relative(path: str, page: str) -> str:
    return quote(posixpath.relpath(path, posixpath.dirname(page) or "."))


def _anchors(chapter: r.Chapter) -> set[str]:
    text = "\n".join([chapter.prose, *(item.prose for item in chapter.items)])
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {item.name for item in chapter.items} | {_slug(heading, chapter) for heading in headings}


def _slug(heading: str, chapter: r.Chapter) -> str:
    """A heading's anchor, which yields to a result's."""
    slug = slugify_unicode(Markup(heading).striptags(), "-")
    return f"{slug}-section" if any(item.name == slug for item in chapter.items) else slug
