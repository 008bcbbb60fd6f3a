"""The report of a checked book: plain data, read by the terminal, pytest, JSON and the site.

`checking.check_book(root)` makes it. Formulas are notation, for `notation.latex` or `notation.text` to print.
Hints and messages are plain text, titles and reasons may hold $maths$, and `prose` and `caption` are Markdown.
Files are relative to the book's root, with forward slashes. Items refer to one another by `id`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

from ..notation.expr import Expr
from ..script.recorder import Link
from ..script.results import Fault
from ..script.slack import Slack
from ..verdict import Counterexample, Verdict


class Standing(StrEnum):
    """How far something can be trusted, counting all that it rests on. From best to worst."""

    PROVED = "proved"
    TESTED = "tested"  # an experiment or tie that passed, or a result that rests on a step marked as tested
    CITED = "cited"  # an outside theorem or remark, or a result that rests on one
    UNCHECKED = "unchecked"  # holds nothing to check (a definition, prose, a figure), or was not run
    BLOCKED = "blocked"  # its own steps pass, but it rests on something that fails
    FAILED = "failed"

    @staticmethod
    def worst(*standings: Standing) -> Standing:
        return max(standings, key=list(Standing).index, default=Standing.PROVED)


@dataclass(frozen=True)
class Problem:
    """Something other than a verdict that went wrong. With `unusable`, the input could not be run or read."""

    file: str
    line: int
    message: str
    unusable: bool = True


@dataclass(frozen=True)
class Omission:
    """A file or folder that was not read. A gap is one that was asked for, and may hold mathematics."""

    file: str
    cause: str
    is_gap: bool = True


@dataclass(frozen=True, kw_only=True)
class Step:
    """One line of a chain. A line with no `verdict` opens a chain, is only quoted, or was `skipped`."""

    file: str
    line: int
    cell: int | None = None
    link: Link = ""  # "=", "<", "<=", ">", ">=", "implies", "iff" or "proportional"; empty on a first line
    expr: Expr | None = None  # the line as written
    slack: Slack | None = None  # the constant that its chain has dropped so far
    quoted: str = ""  # LaTeX that is shown but not checked, in place of `expr`
    reason: str = ""  # the author's words
    role: Literal["", "written", "corrected"] = ""  # in an erratum; a "written" line is `ok` if it fails as it should
    mark: Literal["", "tested", "cited"] = ""  # the author accepts less than a proof
    citation: str = ""  # the outside source of a step marked as cited
    claim: Expr | None = None  # exactly what was judged,
    given: tuple[Expr, ...] = ()  # and from what
    declared: tuple[Expr, ...] = ()  # the shapes and kinds of what those hold
    by: tuple[str, ...] = ()  # ids of the results that the step names
    verdict: Verdict | None = None
    follows: bool = False  # it is refuted, yet follows from the results that it names: the fault may be theirs
    skipped: str = ""  # why a document's step has no verdict
    ok: bool = True
    standing: Standing = Standing.UNCHECKED
    hints: tuple[str, ...] = ()  # on a failing step: "holds if the sign of … is flipped"
    remarks: tuple[str, ...] = ()  # the verdict's remarks, and the book's own
    witness: Counterexample | None = None  # the author's own point at which a "written" line fails, recomputed

    def typeset(self, links: Mapping[str, str]) -> tuple[str, Expr | None]:
        """The link in LaTeX, and the line with its "+ const"."""
        link = links.get(self.link, self.link)
        if self.slack is None or self.expr is None:
            return link, self.expr
        return self.slack.sign if self.link == "proportional" else link, self.slack.added_to(self.expr)

    @property
    def status(self) -> str:
        """The verdict's status, "skipped", or empty for a line that claims nothing."""
        return self.verdict.status.value if self.verdict else "skipped" if self.skipped else ""


@dataclass(frozen=True)
class Chain:
    """Lines to align on their links. A single statement is a chain of one line."""

    lines: tuple[Step, ...]
    prose: str = ""  # said before the chain
    assumed: tuple[Expr, ...] = ()  # assumptions made since the chain before
    conclusion: Expr | None = None  # first line to last; None for an erratum's wrong line


@dataclass(frozen=True, kw_only=True)
class Item:
    id: str  # "<chapter slug>.<name>"
    name: str  # unique in its chapter, and fit for an anchor
    chapter: str  # the slug
    file: str
    line: int
    title: str = ""
    prose: str = ""
    source: str = ""  # the part of the script that states it
    covers: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()  # the definitions and results that it names directly
    standing: Standing = Standing.UNCHECKED
    problems: tuple[Problem, ...] = ()

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    @property
    def ok(self) -> bool:
        return self.standing != Standing.FAILED


@dataclass(frozen=True, kw_only=True)
class Prose(Item):
    """Text between the other items."""


@dataclass(frozen=True, kw_only=True)
class Remark(Item):
    """A sentence or two from outside, to be marked as not checked."""


@dataclass(frozen=True, kw_only=True)
class Definition(Item):
    left: Expr  # the name at its own parameters
    body: Expr
    declared: tuple[Expr, ...] = ()  # what its parameters must be


@dataclass(frozen=True, kw_only=True)
class Assumption(Item):
    """A named hypothesis, or what the author declares of a function of their own."""

    statements: tuple[Expr, ...]


@dataclass(frozen=True, kw_only=True)
class Derivation(Item):
    """In a document it has no title, and holds the steps found in the prose just before it."""

    chains: tuple[Chain, ...] = ()
    closing: str = ""  # said after the last chain
    assumptions: tuple[Expr, ...] = ()  # stated in the script
    declared: tuple[Expr, ...] = ()  # what its symbols and functions were declared to be, such as σ > 0
    shapes: tuple[Expr, ...] = ()  # of its vectors and matrices
    inherited: tuple[str, ...] = ()  # ids of every Theorem, Assumption, and result with a marked step beneath it
    cited_axioms: tuple[str, ...] = ()  # those of the results that its steps name

    @property
    def axioms(self) -> tuple[str, ...]:
        """The names of all on which it rests. An erratum does not rest on its wrong line."""
        verdicts = (step.verdict for step in self.steps if step.verdict and step.role != "written")
        return tuple(sorted({name for own in verdicts for name in own.axioms}.union(self.cited_axioms), key=str.lower))

    @property
    def steps(self) -> tuple[Step, ...]:
        """The lines that claim something."""
        return tuple(line for chain in self.chains for line in chain.lines if line.status)

    @property
    def unneeded(self) -> tuple[Expr, ...]:
        """Assumptions that no proof used. A step that names a result may have used any of them to do so."""
        return tuple(
            assumption
            for assumption in self.assumptions
            if all(
                step.verdict and not step.by and assumption in step.verdict.unused
                for step in self.steps
                if assumption in step.given
            )
        )

    @property
    def conclusions(self) -> tuple[Expr, ...]:
        return tuple(chain.conclusion for chain in self.chains if chain.conclusion is not None)


@dataclass(frozen=True, kw_only=True)
class Theorem(Derivation):
    """An outside theorem: one step, marked as cited, which passes unless the verifier finds a fault in it."""


@dataclass(frozen=True, kw_only=True)
class Erratum(Derivation):
    """Its standing is that of the correction, or failed if the wrong line does not fail as the script says."""

    fault: Fault  # "false", "ill-formed", "gap", "slip" or "typo"
    missing: tuple[Expr, ...] = ()  # assumptions that only the correction has
    written: str = ""  # a typo and its correction, in Markdown
    corrected: str = ""


@dataclass(frozen=True)
class Slider:
    label: str
    values: tuple[Any, ...]
    default: int  # a position in `values`


@dataclass(frozen=True, kw_only=True)
class Figure(Item):
    """`draw(figure, value)` draws on an empty matplotlib Figure; `value` is one of the slider's, or None.

    Checking never calls it. `errors.problem_from` turns what it raises into a `Problem`.
    """

    caption: str
    alt: str
    draw: Callable[[Any, Any], None] = field(compare=False)
    slider: Slider | None = None
    panels: tuple[int, int] = (1, 1)  # rows and columns of axes, for choosing a size


@dataclass(frozen=True, kw_only=True)
class Experiment(Item):
    """Its standing is tested, failed, or unchecked if it was not run."""

    seed: int = 0
    numbers: tuple[tuple[str, str], ...] = ()  # each label with its value, formatted


@dataclass(frozen=True, kw_only=True)
class Tie(Item):
    """A numpy function, compared with a formula. Errors are relative, and the largest seen at ordinary points."""

    function: str  # "numeric.linear.gradient"
    code: str  # the function's source
    formula: Expr | None
    result: str = ""  # id of the derivation or definition that it is tied to
    sizes: tuple[str, ...] = ()  # "m = 3, n = 2", for each choice of sizes
    comparisons: int = 0  # the points at which it was seen to agree with the formula
    formula_error: float | None = None
    derivative_of: str = ""  # the function whose finite differences it was compared with
    difference_error: float | None = None


@dataclass(frozen=True, kw_only=True)
class Chapter:
    slug: str  # the file's name without its number: ch03_least_squares.py is "least-squares"
    file: str
    title: str
    prose: str = ""
    source: str = ""
    items: tuple[Item, ...] = ()  # in source order
    problems: tuple[Problem, ...] = ()  # those outside any item, such as a script that raises
    notes: tuple[str, ...] = ()  # on the mathematics in a document that was not read


@dataclass(frozen=True)
class Row:
    """A row of derivations/ledger.csv, with the ids of the items behind it."""

    id: str
    place: str
    title: str
    kind: str  # prove, define, run, cite, erratum or figure
    file: str
    line: int
    items: tuple[str, ...] = ()


Kind = TypeVar("Kind", bound=Item)


@dataclass(frozen=True)
class Report:
    root: Path
    chapters: tuple[Chapter, ...] = ()
    ledger: tuple[Row, ...] = ()  # empty if there is none, or if only a part of the book was checked
    ledger_problems: tuple[Problem, ...] = ()  # and any others of the book as a whole
    documents: tuple[Chapter, ...] = ()  # those that are checked, but are no pages of the site
    omissions: tuple[Omission, ...] = ()

    @property
    def files(self) -> tuple[Chapter, ...]:
        return (*self.chapters, *self.documents)

    @property
    def every_item(self) -> list[Item]:
        return [item for file in self.files for item in file.items]

    @cached_property
    def items(self) -> dict[str, Item]:
        """Every item of the chapters by its id, in the book's order."""
        return {item.id: item for chapter in self.chapters for item in chapter.items}

    def all(self, kind: type[Kind]) -> list[Kind]:
        """The items of exactly this class."""
        return [item for item in self.items.values() if type(item) is kind]

    def steps(self) -> Iterator[tuple[Derivation, Step]]:
        return ((item, step) for item in self.every_item if isinstance(item, Derivation) for step in item.steps)

    def used_by(self, item: Item) -> list[Item]:
        return self._users.get(item.id, [])

    def ties(self, item: Item) -> list[Tie]:
        return [user for user in self.used_by(item) if isinstance(user, Tie) and user.result == item.id]

    @cached_property
    def _users(self) -> dict[str, list[Item]]:
        users: dict[str, list[Item]] = {}
        for item in self.items.values():
            for used in item.uses:
                users.setdefault(used, []).append(item)
        return users

    @property
    def problems(self) -> list[Problem]:
        """Every problem, wherever it arose, once."""
        holders: list[Chapter | Item] = [*self.files, *self.every_item]
        return list(dict.fromkeys([*(p for holder in holders for p in holder.problems), *self.ledger_problems]))

    @property
    def uncovered(self) -> list[Row]:
        return [row for row in self.ledger if not row.items]

    @property
    def exit_status(self) -> int:
        """0 if all is well, 1 if something fails, 2 if some input could not be used."""
        if any(problem.unusable for problem in self.problems):
            return 2
        return int(bool(self.problems or self.uncovered) or not all(item.ok for item in self.every_item))

    @property
    def ok(self) -> bool:
        return self.exit_status == 0
