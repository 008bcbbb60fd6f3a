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

from mkdocs.exceptions import MkDocsException

from ..book.signals import interrupted_by_termination
from . import configuration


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
    os.environ.update(configuration.ENVIRONMENT)
    from mkdocs.config import load_config

    from .mkdocs_plugin import Failed

    try:
        with interrupted_by_termination(), configuration.logging_news(level), tempfile.TemporaryDirectory() as empty:
            options = configuration.options(root.resolve() / "mkdocs.yml", empty)
            configuration.plugin_of(load_config(**options))
            run(**options)
    except (MkDocsException, OSError, BrokenExecutor) as error:
        print(error.message if isinstance(error, MkDocsException) else f"error: {error}", file=sys.stderr)
        return error.exit_code if isinstance(error, Failed) else 2
    return 0
