"""Hands the book's pages to MkDocs."""

from __future__ import annotations

import logging
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils import CountHandler

from ..book import terminal
from ..book.checking import check_book
from ..book.layout import FOLDER
from . import configuration, rebuilding, settings
from .figures import Drawings
from .pages import generate
from .preview import Preview
from .staging import Stage

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

log = get_plugin_logger("chalkproof")
_BANNER = Markup(
    '<div class="cp-problem cp-failed"><p class="cp-label">This book fails, and would not be built</p>'
    '<pre style="max-height: 12em; overflow: auto; white-space: pre-wrap" tabindex="0">{}</pre></div>'
)
_UNFINISHED = (
    '<p class="cp-unfinished" role="status">The steps are checked. Ties and experiments are still running,'
    " and the figures are from before this save.</p>"
)


class Failed(Abort):
    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(f"{message}\n\nThe site was not built. Any earlier one is untouched.")
        self.code = self.exit_code = status  # type: ignore[misc]


class Plugin(BasePlugin):
    """A server's own process runs none of the book: its build is empty, and a `Preview` fills the site in rounds."""

    is_round = False
    earlier_drawings: Drawings | None = None  # given in a first pass, which runs no figure, tie or experiment
    _is_server = False
    _stage: Stage | None = None
    _preview: Preview | None = None

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._is_server = command == "serve" and not self.is_round

    def on_config(self, config: MkDocsConfig) -> None:
        settings.apply(config)
        self._root = Path(config.config_file_path).resolve().parent
        if not (self._root / FOLDER).is_dir():
            raise Failed(f"{self._root} has no {FOLDER}/ folder", 2)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        if self._is_server:
            return
        settings.add_plugins(config)
        self._faults: list[str] = []
        is_whole = self.earlier_drawings is None
        report = check_book(self._root, experiments=is_whole, ties=is_whole)
        if not report.ok:
            self._fail(terminal.failures(report), report.exit_status)
        if not self.is_round:
            print(*terminal.extent(report), sep="\n")
        self.site = generate(report, config.site_name, self.earlier_drawings)
        if problems := self.site.problems:
            words = "\n".join(map(terminal.Printer().problem, problems))
            self._fail(words, 2 if any(problem.unusable for problem in problems) else 1)
        if not self.is_round:
            self._stage, self._warnings = Stage(Path(config.site_dir)), CountHandler(level=logging.WARNING)
            logging.getLogger("mkdocs").addHandler(self._warnings)
            config.site_dir = str(self._stage.folder)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        if self._is_server:
            config.nav = None
            return Files([])
        self._own = {file.src_uri for file in files.documentation_pages()}
        has_home = any(file.dest_uri == "index.html" for file in files)
        for path, page in self.site.pages.items():
            if path not in self._own and not (path == "index.md" and has_home):  # the author's own page wins
                files.append(File.generated(config, path, content=page.markdown))
        config.nav = config.nav or settings.navigation(files, list(self.site.pages))
        return files

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, **_: Any) -> str:
        if self.is_round and settings.has_plain_markdown(config):
            page.render = partial(rebuilding.render_if_changed, page)  # type: ignore[method-assign]
        if (path := page.file.src_uri) not in self._own and path in self.site.pages:
            return markdown
        self.site.expand(markdown, path)
        return self.site.pages[path].markdown

    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        if (path := page.file.src_uri) not in self._own:
            number = f"{list(self.site.pages).index(path)}. " if path.startswith("book/") else ""
            page.meta["title"] = f"{number}{page.title}"  # from anywhere else, Material would unescape it
        inserts = self.site.pages[path].inserts
        inserts.faults.clear()
        html = inserts.take_maths(html)
        if inserts.faults:
            self._fail("\n".join(f"{page.file.src_uri}: error: {fault}" for fault in inserts.faults), 2)
        return html

    @event_priority(-200)  # after the search has read the page
    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        if self.earlier_drawings is not None:
            page.content = _UNFINISHED + (page.content or "")
        if self._faults:
            page.content = str(_BANNER.format("\n\n".join(self._faults))) + (page.content or "")

    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> str:
        return self.site.pages[page.file.src_uri].inserts.restore(output)

    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        for path, content in () if self._is_server else self.site.files.items():
            files.append(File.generated(config, path, content=content))

    @event_priority(-200)  # after every other plugin has written its files
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self._stage:
            if not (config.strict and self._warnings.get_counts()):  # MkDocs looks at these only afterwards
                self._stage.publish()
            config.site_dir = str(self._stage.target)
        self._close_stage()
        if self._is_server:
            self._start_preview(config).refresh()

    def on_build_error(self, *, error: Exception) -> None:
        self._close_stage()

    def on_shutdown(self) -> None:
        self._close_stage()
        if self._preview:
            self._preview.close()
            self._preview = None

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, **_: Any) -> None:
        (self._preview or self._start_preview(config)).take_over(server)  # `mkdocs serve --clean` began with a build

    def _start_preview(self, config: MkDocsConfig) -> Preview:
        self._preview = Preview(configuration.file_of(config), Path(config.site_dir), config.site_url)
        return self._preview

    def _close_stage(self) -> None:
        if self._stage:
            logging.getLogger("mkdocs").removeHandler(self._warnings)
            self._stage.discard()
            self._stage = None

    def _fail(self, message: str, status: int) -> None:
        """A server goes on, and every page says what is wrong."""
        if not self.is_round:
            raise Failed(message, status)
        log.info(f"the book has faults:\n{message}")
        self._faults.append(message)
