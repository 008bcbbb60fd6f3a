"""How MkDocs is started on a book. This imports nothing of Material, which reads `ENVIRONMENT` as it is imported."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.exceptions import ConfigurationError

from ..book.layout import FOLDER

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig

ENVIRONMENT = {"NO_MKDOCS_2_WARNING": "1"}  # Material's notice to those who choose their builder themselves
_NEWS = ("Serving on", "built in", "chalkproof:")  # all that is worth showing of what MkDocs says while it serves


def options(config_file: Path, empty: str) -> dict[str, Any]:
    """For `load_config`: the book's mkdocs.yml or, if it has none, what one would say."""
    if config_file.exists():
        return {"config_file": str(config_file)}
    root = config_file.parent
    return {
        "config_file": os.devnull,
        "config_file_path": str(root / FOLDER),  # MkDocs takes its parent for the root, and watches it
        "site_name": root.name,
        "docs_dir": "site" if (root / "site").is_dir() else empty,
        "site_dir": "build/site",
        "theme": "material",
        "plugins": ["chalkproof"],
    }


def file_of(config: MkDocsConfig) -> Path:
    """Where the settings are, or would be."""
    file = Path(config.config_file_path).absolute()
    return file.with_name("mkdocs.yml") if file.name == FOLDER else file


def plugin_of(config: MkDocsConfig) -> Any:
    if "chalkproof" not in config.plugins:
        raise ConfigurationError(f"{config.config_file_path}: error: `plugins` must list chalkproof")
    return config.plugins["chalkproof"]


@contextmanager
def logging_news(level: int) -> Iterator[None]:
    handler, log = logging.StreamHandler(), logging.getLogger("mkdocs")
    handler.addFilter(lambda record: record.levelno > logging.INFO or any(map(record.getMessage().__contains__, _NEWS)))
    log.addHandler(handler)
    log.setLevel(level)
    try:
        yield
    finally:
        log.removeHandler(handler)
