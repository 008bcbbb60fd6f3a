"""LaTeX, Markdown and notebooks into notation. A document is data: nothing in it is ever run.

The stages, each feeding the next:

- text: `sources`, `markup`, `spans`, `macros`, `tokens`, `formulas`
- structure: `chains`, `parser`, `syntax`
- what the document says: `phrases`, `links`, `roles`, `declarations`, `usage`, `knowledge`, `setting`
- notation, once for each reading: `readings`, `translator` and its parts, `assumptions`
- verdicts: `judging`, `alarms`, `excuses`, `slips`, `quoting`, `checking`
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .document import SKIPPED, SUFFIXES, Document, DocumentError, Step

if TYPE_CHECKING:
    from .checking import check_document
    from .script_lines import read_line

__all__ = ["SKIPPED", "SUFFIXES", "Document", "DocumentError", "Step", "check_document", "read_line"]
_ON_FIRST_USE = {"check_document": ".checking", "read_line": ".script_lines"}  # so that a book of scripts starts fast


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_ON_FIRST_USE[name], __name__), name)
