"""Checks LaTeX, Markdown and notebooks as they are. A document is data: nothing in it is ever run.

`checking.check_document` takes it through five packages, each of which imports only those before it:

- `text`: the file into formulas, with the prose around them
- `syntax`: formulas into chains of parsed sides
- `context`: chains into what is known of each symbol, and the links that claim something
- `translation`: each such link into notation, once for each reading
- `judging`: its readings into one verdict

`script_lines.read_line` translates one LaTeX string under a script's own names.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .document import SKIPPED, SUFFIXES, Document, DocumentError, Step

if TYPE_CHECKING:
    from .checking import check_document
    from .script_lines import read_line
    from .text.surroundings import included_documents

__all__ = [
    "SKIPPED",
    "SUFFIXES",
    "Document",
    "DocumentError",
    "Step",
    "check_document",
    "included_documents",
    "read_line",
]
# So that a book of scripts starts fast.
_ON_FIRST_USE = {
    "check_document": ".checking",
    "included_documents": ".text.surroundings",
    "read_line": ".script_lines",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_ON_FIRST_USE[name], __name__), name)
