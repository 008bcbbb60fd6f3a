"""Check a derivation line by line, for all sizes."""

from importlib import import_module
from typing import Any

# Names load on first use, so that the pytest plugin and `--help` cost nothing.
_HOMES = {"verify": "verifier", "Status": "verdict", "Verdict": "verdict"}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'chalkproof' has no attribute {name!r}")
    return getattr(import_module(f"chalkproof.{_HOMES[name]}"), name)
