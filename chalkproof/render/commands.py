"""`chalkproof build` and `chalkproof serve`. Each prints its own messages and returns the exit status."""

from __future__ import annotations

import logging
import os
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any

from ..book.layout import FOLDER

_NEWS = ("Serving on", "built in", "chalkproof:")  # all that is worth showing of what MkDocs says while it serves


def build(root: Path) -> int:
    """Write the site, unless anything fails. Then the last good site stays in place."""

    def run(**options: Any) -> None:
        from mkdocs.commands.build import build
        from mkdocs.config import load_config

        config = load_config(**options, strict=True)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
        print(f"Built {Path(config.site_dir, 'index.html')}")

    return _with_mkdocs(root, run, logging.WARNING)


def serve(root: Path, port: int = 8000) -> int:
    """Serve the site on this machine alone, and build it again at each edit, until Ctrl-C."""

    def run(**options: Any) -> None:
        from mkdocs.commands.serve import serve

        options.pop("site_dir", None)  # a server has a folder of its own
        serve(**options, dev_addr=f"127.0.0.1:{port}")

    return _with_mkdocs(root, run, logging.INFO)


def _with_mkdocs(root: Path, run: Callable[..., None], level: int) -> int:
    os.environ["NO_MKDOCS_2_WARNING"] = "1"  # Material's notice to those who choose their builder themselves
    from mkdocs.config import load_config
    from mkdocs.exceptions import ConfigurationError, MkDocsException

    from .mkdocs_plugin import Failed

    handler, log = logging.StreamHandler(), logging.getLogger("mkdocs")
    handler.addFilter(lambda record: record.levelno > logging.INFO or any(map(record.getMessage().__contains__, _NEWS)))
    log.addHandler(handler)
    log.setLevel(level)
    try:
        with tempfile.TemporaryDirectory() as empty:
            options = _options(root.resolve(), empty)
            if "chalkproof" not in load_config(**options).plugins:
                raise ConfigurationError(f"{root / 'mkdocs.yml'}: error: `plugins` must list chalkproof")
            run(**options)
    except (MkDocsException, OSError, BrokenExecutor) as error:
        print(error.message if isinstance(error, MkDocsException) else f"error: {error}", file=sys.stderr)
        return error.exit_code if isinstance(error, Failed) else 2
    finally:
        log.removeHandler(handler)
    return 0


def _options(root: Path, empty: str) -> dict[str, Any]:
    """The book's mkdocs.yml or, if it has none, what one would say."""
    if (root / "mkdocs.yml").exists():
        return {"config_file": str(root / "mkdocs.yml")}
    return {
        "config_file": os.devnull,
        "config_file_path": str(root / FOLDER),  # MkDocs takes its parent for the root, and watches it
        "site_name": root.name,
        "docs_dir": "site" if (root / "site").is_dir() else empty,
        "site_dir": "build/site",
        "theme": "material",
        "plugins": ["chalkproof"],
    }
