"""The book as a site. `pages.generate` makes the pages, and `mkdocs_plugin` hands them to MkDocs."""

from .commands import build, serve

__all__ = ["build", "serve"]
