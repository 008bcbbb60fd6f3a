"""Keeping a server's site up to date. Each build is a round, and one that fails turns every page into its error."""

from __future__ import annotations

import html
import logging
import os
import pickle
import shutil
import tempfile
import time
from functools import partial
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import get_plugin_logger

from ..book import reads
from ..book.rounds import Crash, Rounds
from . import configuration

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

log = get_plugin_logger("chalkproof")
PATIENCE_SECONDS = 10  # the least that a round may take before the pages stop showing the one before
_PRELOADED = (
    "chalkproof.render.mkdocs_plugin",
    "chalkproof.render.canvas",
    "material.plugins.offline.plugin",
    "pymdownx.superfences",
)
_NOTICE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{0}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<body style="margin: 2em; font: 1rem/1.5 system-ui, sans-serif; color: #222; background: #fff5f3">
<main class="cp-problem cp-failed"><h1 style="color: #b3261e">{0}</h1>
<pre style="white-space: pre-wrap">{1}</pre><p>This page reloads by itself.</p></main></body></html>"""


class Preview:
    def __init__(self, config_file: Path, site: Path, url: str | None) -> None:
        os.environ.update(configuration.ENVIRONMENT)
        self._site, self._seconds = site, 0.0
        self._rounds = Rounds(_PRELOADED)
        self._draft = self._rounds.folder / "site"
        self._job = partial(_build, config_file, self._draft, url)
        self._server: LiveReloadServer | None = None

    def close(self) -> None:
        self._rounds.close()

    def refresh(self) -> None:
        start, overdue = time.monotonic(), False

        def waiting() -> None:
            nonlocal overdue
            if self._server and not overdue and time.monotonic() - start > max(PATIENCE_SECONDS, 2 * self._seconds):
                overdue = True
                self._notice("Still checking", "This takes much longer than the last check. A script may never end.")
                self._reload()

        def show_first_pass() -> None:
            self._publish()
            self._reload()

        first_pass = partial(self._job, is_first_pass=True) if self._server and self._rounds.is_slow else None
        outcome = self._rounds.run(self._job, waiting, first_pass, show_first_pass)
        self._seconds = time.monotonic() - start
        if isinstance(outcome, Crash):
            log.info(f"the site was not built: {outcome.message}")
            self._notice("The site was not built", outcome.message)
        else:
            self._publish()

    def take_over(self, server: LiveReloadServer) -> None:
        """MkDocs's own loop watches a fixed list of folders, and after an error leaves the last pages up."""
        self._server, missing = server, server.error_handler

        def error_page(code: int) -> bytes:
            """It reloads too, since a chapter that was removed may come back."""
            return server._inject_js_into_html(missing(code) or b"", server._visible_epoch)

        server.error_handler, server._build_loop = error_page, partial(self._loop, server)  # type: ignore[method-assign]

    def _loop(self, server: LiveReloadServer) -> None:
        server.observer.unschedule_all()
        while True:
            if self._seconds:
                self._rounds.wait()
            server._wanted_epoch += 1  # requests wait until that one is visible
            self.refresh()
            self._reload()

    def _publish(self) -> None:
        if self._server:
            self._server._wanted_epoch += 1  # no request is answered from half a site
        shutil.rmtree(self._site, ignore_errors=True)
        shutil.move(self._draft, self._site)

    def _reload(self) -> None:
        assert self._server
        with self._server._epoch_cond:
            self._server._visible_epoch = self._server._wanted_epoch = self._server._wanted_epoch + 1
            self._server._epoch_cond.notify_all()

    def _notice(self, title: str, words: str) -> None:
        page = _NOTICE.format(title, html.escape(words)).encode(errors="backslashreplace")
        for file in {*self._site.rglob("*.html"), self._site / "index.html", self._site / "404.html"}:
            file.write_bytes(page)


def _build(config_file: Path, site: Path, url: str | None, is_first_pass: bool = False) -> bool | Crash:
    logging.getLogger("mkdocs").addHandler(errors := BufferingHandler(capacity=1 << 20))
    errors.setLevel(logging.ERROR)
    try:
        with configuration.logging_news(logging.INFO), tempfile.TemporaryDirectory(dir=site.parent) as empty:
            options = {**configuration.options(config_file, empty), "site_dir": str(site)}
            config = load_config(**options)
            plugin, drawings = configuration.plugin_of(config), site.with_name("drawings")
            plugin.is_round = True
            plugin.earlier_drawings = pickle.loads(drawings.read_bytes()) if is_first_pass else None
            reads.probe_all([config_file.parent / "data", *config.watch])
            config.site_url = url
            config.plugins.on_startup(command="serve", dirty=False)
            try:
                build(config, serve_url=url)
            finally:
                config.plugins.on_shutdown()
            if not is_first_pass:
                drawings.with_suffix(".new").write_bytes(pickle.dumps(plugin.site.drawings))
                drawings.with_suffix(".new").replace(drawings)  # a round may be killed at any moment
    except MkDocsException as error:
        return Crash("\n".join([*(record.getMessage() for record in errors.buffer), error.message]))
    return True
