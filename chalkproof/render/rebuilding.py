"""Spares a server the parts of MkDocs's work that a save leaves unchanged. Each is kept by all it is made from."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from jinja2 import Environment, FileSystemLoader
from material.plugins.search.plugin import SearchPlugin
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme

from ..memo import recall
from .templating import bytecode_cache

_RENDERED = ("content", "toc", "_title_from_render", "present_anchor_ids")  # what `Page.render` sets


class _Loader(FileSystemLoader):
    """Lists no hidden folder. MkDocs copies none, and Material keeps some 14,000 icons in one."""

    def list_templates(self) -> list[str]:
        return sorted(set(self._names()))

    def _names(self) -> Iterator[str]:
        for top in self.searchpath:
            for place, folders, files in os.walk(top):
                folders[:] = [name for name in folders if not name.startswith(".")]
                yield from (os.path.relpath(os.path.join(place, name), top).replace(os.sep, "/") for name in files)


def theme_environment(theme: Theme) -> Environment:
    """Stands in for `Theme.get_env`."""
    environment = Theme.get_env(theme)
    environment.loader, environment.bytecode_cache = _Loader(theme.dirs), bytecode_cache()
    return environment


def render_if_changed(page: Page, config: MkDocsConfig, files: Files) -> None:
    """Stands in for `Page.render`, where no Markdown extension reads anything but the page."""

    def render() -> dict[str, Any]:
        Page.render(page, config, files)
        return {name: getattr(page, name) for name in _RENDERED}

    addresses = "\0".join(f"{file.src_uri}\0{file.url}" for file in files)
    sources = page.file.src_uri, page.markdown, addresses, config.markdown_extensions, config.mdx_configs
    vars(page).update(recall(("page", sources), render))


class Search(SearchPlugin):
    """Reads a page again only if it has changed."""

    def on_page_context(self, context: Any, *, page: Page, **others: Any) -> None:
        entries, start = self.search_index.entries, len(self.search_index.entries)

        def index() -> tuple[list[Any], str | None]:
            SearchPlugin.on_page_context(self, context, page=page, **others)
            return entries[start:], page.content

        sources = page.url, str(page.content), str(page.title), dict(page.meta), dict(self.config)
        entries[start:], page.content = recall(("search", sources), index)
