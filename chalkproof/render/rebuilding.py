"""Spares a server the parts of MkDocs's work that a save leaves unchanged. Each is kept by all it is made from."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from jinja2 import BytecodeCache, Environment, FileSystemLoader
from jinja2.bccache import Bucket
from material.plugins.search.plugin import SearchPlugin
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme

_RENDERED = ("content", "toc", "_title_from_render", "present_anchor_ids")  # what `Page.render` sets


class _Compiled(BytecodeCache, dict[str, bytes]):
    """The theme's templates. Jinja checks them against their source."""

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self[bucket.key] = bucket.bytecode_to_string()


class _Loader(FileSystemLoader):
    """Lists no hidden folder. MkDocs copies none, and Material keeps some 14,000 icons in one."""

    def list_templates(self) -> list[str]:
        return sorted(set(self._names()))

    def _names(self) -> Iterator[str]:
        for top in self.searchpath:
            for place, folders, files in os.walk(top):
                folders[:] = [name for name in folders if not name.startswith(".")]
                yield from (os.path.relpath(os.path.join(place, name), top).replace(os.sep, "/") for name in files)


_compiled = _Compiled()
# For each page, what it was last made from, and what came of that.
_rendered: dict[str, tuple[object, dict[str, Any]]] = {}
_indexed: dict[str, tuple[object, list[Any], str]] = {}


def theme_environment(theme: Theme) -> Environment:
    """Stands in for `Theme.get_env`."""
    environment = Theme.get_env(theme)
    environment.loader, environment.bytecode_cache = _Loader(theme.dirs), _compiled
    return environment


def render_if_changed(page: Page, config: MkDocsConfig, files: Files) -> None:
    """Stands in for `Page.render`, where no Markdown extension reads anything but the page."""
    path = page.file.src_uri
    sources = (
        page.markdown,
        [(file.src_uri, file.url) for file in files],
        config.markdown_extensions,
        config.mdx_configs,
    )
    if path not in _rendered or _rendered[path][0] != sources:
        Page.render(page, config, files)
        _rendered[path] = sources, {name: getattr(page, name) for name in _RENDERED}
    vars(page).update(_rendered[path][1])


class Search(SearchPlugin):
    """Reads a page again only if it has changed."""

    def on_page_context(self, context: Any, *, page: Page, **others: Any) -> None:
        sources = page.content, page.title, dict(page.meta), dict(self.config)
        entries, start = self.search_index.entries, len(self.search_index.entries)
        if page.url not in _indexed or _indexed[page.url][0] != sources:
            super().on_page_context(context, page=page, **others)
            _indexed[page.url] = sources, entries[start:], page.content or ""
        _, entries[start:], page.content = _indexed[page.url]
