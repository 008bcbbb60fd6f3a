"""The formulas that an item shows, and which lines of a chain share a row."""

from __future__ import annotations

from dataclasses import dataclass

from ..book.report import Assumption, Chain, Definition, Derivation, Item, Report, Step
from ..memo import memoised
from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.latex import latex
from ..script.domains import is_statement
from .breaking import Pieces, enlarged, pieces, width

LINKS = {
    "=": "=",
    "<": "<",
    "<=": r"\le",
    ">": ">",
    ">=": r"\ge",
    "implies": r"\Longrightarrow\;",
    "iff": r"\Longleftrightarrow\;",
}
# Widths in ems.
_LEAD, _LEAD_ON_A_PHONE = 10, 3.2


@dataclass(frozen=True)
class Row:
    step: Step
    pieces: Pieces
    lead: str = ""  # the chain's first line, where it is short enough to stand left of the first link

    @property
    def long_lead(self) -> bool:
        return bool(self.lead) and width(self.lead) > _LEAD_ON_A_PHONE


def rows(chain: Chain) -> list[Row]:
    found = [Row(step, _line(step)) for step in chain.lines]
    first = chain.lines[0]
    is_bare = first.expr is not None and not (first.status or first.reason or first.role or first.remarks)
    if is_bare and len(found) > 1 and not isinstance(first.expr, t.Statement) and width(lead := tex(first)) <= _LEAD:
        found[:2] = [Row(found[1].step, found[1].pieces, enlarged(lead))]
    return found


def tex(step: Step) -> str:
    """The line without its link."""
    return step.quoted if step.expr is None else printed(step.expr)


def stated(item: Item) -> tuple[Expr, ...]:
    """What a definition, a hypothesis or a result says."""
    if isinstance(item, Definition):
        return (t.Iff(item.left, item.body) if is_statement(item.body) else t.Relation("=", item.left, item.body),)
    if isinstance(item, Assumption):
        return item.statements
    return item.conclusions if isinstance(item, Derivation) else ()


def inherited(item: Derivation, report: Report) -> list[Item]:
    """What a result rests on, apart from hypotheses that it shows as its own."""
    beneath = (report.items[name] for name in item.inherited if name in report.items)
    own = set(item.assumptions)
    return [it for it in beneath if not (isinstance(it, Assumption) and it.statements and own >= set(it.statements))]


def assignment(name: Expr, value: Expr) -> str:
    """Part of a counterexample, in which a column lies flat."""
    if isinstance(value, t.Grid) and all(len(row) == 1 for row in value.rows):
        entries = ", ".join(printed(entry) for (entry,) in value.rows)
        return f"{printed(name)} = " + (entries if len(value.rows) == 1 else f"({entries})^T")
    return f"{printed(name)} = {printed(value)}"


@memoised
def printed(expr: Expr) -> str:
    return latex(expr)


def _line(step: Step) -> Pieces:
    sign, line = step.typeset(LINKS)
    link = "{}" + sign if sign else ""
    return f"{link} {step.quoted}" if line is None else pieces(line, link)
