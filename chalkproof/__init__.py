"""Check a derivation line by line, for all sizes."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .script import *  # noqa: F403
    from .verdict import Status as Status
    from .verdict import Verdict as Verdict
    from .verifier import verify as verify

# Names load on first use, so that the pytest plugin and `--help` cost nothing.
_HOMES = {"verify": "verifier", "Status": "verdict", "Verdict": "verdict"}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"chalkproof.{_HOMES[name]}"), name)
    if name == "__all__":
        return [*_HOMES, *import_module("chalkproof.script").__all__]
    is_public = not name.startswith("_") and find_spec(f"chalkproof.{name}") is None  # a module needs no script
    if is_public and name in (script := import_module("chalkproof.script")).__all__:
        import_module("chalkproof.book.notebook")  # with which a notebook shows a result
        return getattr(script, name)
    raise AttributeError(f"module 'chalkproof' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __getattr__("__all__")
