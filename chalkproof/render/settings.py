"""The MkDocs settings that a book needs, so that its mkdocs.yml can be five lines. What that file sets is kept."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import Files

from . import rebuilding

_ASSETS = "assets/chalkproof"
_THEME = Path(__file__).parent / "theme"
_FEATURES = ["navigation.sections", "navigation.footer", "content.code.copy", "toc.follow"]
_EXTENSIONS = [
    "admonition",
    "attr_list",
    "md_in_html",
    "pymdownx.highlight",
    "pymdownx.superfences",
    "pymdownx.arithmatex",
]
# A manual's usual pages come in this order, and any others after them.
_MANUAL = [
    "index",
    "tutorial",
    "scripts",
    "probability",
    "densities",
    "documents",
    "commands",
    "ci",
    "site",
    "verdicts",
    "axioms",
    "limits",
    "numeric",
    "benchmarks",
    "contributing",
]
_MODES = [
    ("light", "default", "material/weather-night", "Switch to dark mode"),
    ("dark", "slate", "material/white-balance-sunny", "Switch to light mode"),
]


def apply(config: MkDocsConfig) -> None:
    if config.theme.name != "material":
        raise PluginError("Chalkproof's pages need the Material theme: put `theme: material` in mkdocs.yml")
    _theme(config)
    config.extra_css[:0] = [
        f"{_ASSETS}/{name}.css" for name in ("katex/katex.min", "fonts/fonts", "theme", "marks", "book")
    ]
    config.extra_javascript.insert(0, f"{_ASSETS}/book.js")
    config.markdown_extensions += [name for name in _EXTENSIONS if name not in config.markdown_extensions]
    config.mdx_configs.setdefault("pymdownx.arithmatex", {})["generic"] = True
    config.mdx_configs["toc"] = {"permalink": "#", "title": "On this page", **config.mdx_configs.get("toc", {})}
    config.extra.setdefault("generator", False)
    config.extra.setdefault("polyfills", []).append(f"{_ASSETS}/iframe-worker/shim.js")  # search from disk


def has_plain_markdown(config: MkDocsConfig) -> bool:
    """Whether a page's HTML depends on its text alone. An author's own extension might read other files."""
    return all(name in (*_EXTENSIONS, "toc", "tables", "fenced_code") for name in config.markdown_extensions)


def add_plugins(config: MkDocsConfig) -> None:
    """Search, and Material's support for a site that is opened from disk."""
    from material.plugins.offline.plugin import OfflinePlugin

    config.use_directory_urls = False
    for name, kind in (("material/search", rebuilding.Search), ("material/offline", OfflinePlugin)):
        if name not in config.plugins:
            plugin = kind()
            plugin.load_config({})
            plugin.on_config(config)
            config.plugins[name] = plugin


def _theme(config: MkDocsConfig) -> None:
    theme = config.theme
    theme.dirs.insert(1 if theme.custom_dir else 0, str(_THEME))
    theme.get_env = partial(rebuilding.theme_environment, theme)  # type: ignore[method-assign]
    theme["font"] = False  # Material would fetch its fonts from Google
    theme["features"] = theme["features"] or _FEATURES
    theme["icon"] = {"logo": "material/check-decagram-outline", **(theme["icon"] or {})}
    if theme["favicon"] == "assets/images/favicon.png":
        theme["favicon"] = f"{_ASSETS}/favicon.svg"
    theme.setdefault("palette", [
        {"media": f"(prefers-color-scheme: {mode})", "scheme": scheme, "primary": "custom", "accent": "custom",
         "toggle": {"icon": icon, "name": name}}
        for mode, scheme, icon, name in _MODES
    ])  # fmt: skip
    if not config.site_url:  # it would hold nothing but today's date
        theme.static_templates.discard("sitemap.xml")


def navigation(files: Files, generated: list[str]) -> list[Any]:
    """Home, the generated pages, and then the author's own: each folder is a section, and manual/ is the last."""
    first = [*generated, *(f"manual/{name}.md" for name in _MANUAL)]
    paths = [file.src_uri for file in files.documentation_pages() if not file.inclusion.is_not_in_nav()]
    paths.sort(key=lambda path: (path.startswith("manual/"), first.index(path) if path in first else len(first), path))
    home = next(file.src_uri for file in files if file.dest_uri == "index.html")
    sections: dict[str, list[str]] = {}
    for path in paths:
        folder = path.partition("/")[0] if "/" in path else "reference"
        if path != home:
            sections.setdefault("Chapters" if folder == "book" else folder.capitalize(), []).append(path)
    return [{"Home": home}, *({title: pages} for title, pages in sections.items())]
