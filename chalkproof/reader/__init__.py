"""LaTeX, Markdown and notebooks into notation. A document is data: nothing in it is ever run."""

from .document import SKIPPED, SUFFIXES, Document, DocumentError, Step

__all__ = ["SKIPPED", "SUFFIXES", "Document", "DocumentError", "Step"]
