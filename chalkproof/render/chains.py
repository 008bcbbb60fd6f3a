"""How a chain is set: which lines share a row, and where a long line may break."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from ..book.report import Assumption, Chain, Definition, Derivation, Item, Step
from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.latex import latex, latex_pieces
from . import katex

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
_LEAD, _LEAD_ON_A_PHONE, _UNBROKEN = 8.5, 3.2, 11

_CLAUSE = re.compile(r"\\(?:implies|iff|text|quad)\b")
_RELATION = re.compile(r"[=<>]|\\(?:le|ge|ne|in)\b")
_TERM = re.compile(r"[-+]")

Pieces = str | list["Pieces"]  # TeX, nested so that a line breaks at the outermost place that serves


@dataclass(frozen=True)
class Row:
    step: Step
    pieces: Pieces
    lead: str = ""  # the chain's first line, where it is short enough to stand left of the first link

    @property
    def long_lead(self) -> bool:
        return bool(self.lead) and _width(self.lead) > _LEAD_ON_A_PHONE


def rows(chain: Chain) -> list[Row]:
    found = [Row(step, _line(step)) for step in chain.lines]
    first = chain.lines[0]
    is_bare = first.expr is not None and not (first.status or first.reason or first.role or first.remarks)
    if is_bare and len(found) > 1 and not isinstance(first.expr, t.Statement) and _width(lead := tex(first)) <= _LEAD:
        found[:2] = [Row(found[1].step, found[1].pieces, lead)]
    return found


def tex(step: Step) -> str:
    """The line without its link."""
    return step.quoted if step.expr is None else printed(step.expr)


def stated(item: Item) -> tuple[Expr, ...]:
    """What a definition, a hypothesis or a result says."""
    if isinstance(item, Definition):
        return (t.Relation("=", item.left, item.body),)
    if isinstance(item, Assumption):
        return item.statements
    return item.conclusions if isinstance(item, Derivation) else ()


def assignment(name: Expr, value: Expr) -> str:
    """Part of a counterexample, in which a column lies flat."""
    if isinstance(value, t.Grid) and all(len(row) == 1 for row in value.rows):
        entries = ", ".join(printed(entry) for (entry,) in value.rows)
        return f"{printed(name)} = " + (entries if len(value.rows) == 1 else f"({entries})^T")
    return f"{printed(name)} = {printed(value)}"


@lru_cache(maxsize=20_000)
def printed(expr: Expr) -> str:
    return latex(expr)


@lru_cache(maxsize=20_000)
def pieces(expr: Expr, before: str = "") -> Pieces:
    whole = f"{before} {printed(expr)}"
    if _width(whole) <= _UNBROKEN:
        return whole
    first, *rest = latex_pieces(expr)
    return _nested([f"{before} {first}", *("{}" + piece for piece in rest)], [_CLAUSE, _RELATION, _TERM])


def _line(step: Step) -> Pieces:
    link = "{}" + LINKS[step.link] if step.link else ""
    return f"{link} {step.quoted}" if step.expr is None else pieces(step.expr, link)


def _nested(parts: list[str], signs: list[re.Pattern[str]]) -> Pieces:
    if len(parts) == 1 or sum(map(_width, parts)) <= _UNBROKEN / 2:
        return " ".join([parts[0], *(part.removeprefix("{}") for part in parts[1:])])
    if not signs:
        return list(parts)
    groups = [[parts[0]]]
    for part in parts[1:]:
        if signs[0].match(part.removeprefix("{}").removeprefix(r"\,").lstrip()):
            groups.append([])
        groups[-1].append(part)
    nested = [_nested(group, signs[1:]) for group in groups]
    return nested if len(nested) > 1 else nested[0]


def _width(formula: str) -> float:
    try:
        return katex.width(formula)
    except katex.TexError:  # it is reported where it is shown
        return 0
