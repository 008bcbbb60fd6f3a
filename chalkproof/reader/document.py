"""What checking a document gives back."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ..notation.expr import Expr
from ..verdict import Status, Verdict

SUFFIXES = frozenset({".md", ".markdown", ".qmd", ".rmd", ".txt", ".tex", ".ipynb"})
SKIPPED = "skipped"


class DocumentError(Exception):
    """A document that cannot be used at all. The message names the file, the line if there is one, and the cause."""


@dataclass(frozen=True)
class Step:
    """One relation between two neighbouring expressions. Without a verdict it was skipped, and `cause` says why."""

    line: int  # from 1, within the cell in a notebook
    cell: int | None  # from 1, counting cells of every kind
    end: int  # the offset in `Document.text` just past the closing delimiter of the maths that holds the step
    latex: str  # both sides and the relation, as typed
    claim: Expr | None = None
    given: tuple[Expr, ...] = ()
    verdict: Verdict | None = None
    cause: str = ""

    @property
    def status(self) -> str:
        return self.verdict.status.value if self.verdict else SKIPPED

    @property
    def reason(self) -> str:
        return self.verdict.reason if self.verdict else self.cause

    @property
    def is_mistake(self) -> bool:
        """Whether the step is an alarm. `conditional` is not: documents rarely state their domains."""
        return self.status in (Status.REFUTED, Status.INVALID)


@dataclass(frozen=True)
class Document:
    """`text` has Unix line ends. For a notebook it is the Markdown cells, with blank lines between them."""

    path: Path
    title: str
    text: str
    steps: tuple[Step, ...]
    notes: tuple[str, ...] = ()  # on mathematics that was not read, such as formulas that have no delimiters
