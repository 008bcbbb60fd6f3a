"""Where a long formula may break: by choice at a clause, then at a relation, a term, a factor, or in a bracket."""

from __future__ import annotations

import re
from itertools import pairwise

from ..memo import memoised
from ..notation.expr import Expr
from ..notation.latex import latex_pieces
from . import katex

_UNBROKEN = 11  # ems that fit on any screen
_CLAUSE = re.compile(r"\\(?:implies|iff|text|quad)\b")
_RELATION = re.compile(r"[=<>]|\\(?:le|ge|ne|in|propto)\b")
_TERM = re.compile(r"[-+]")
_TOKEN = re.compile(
    r"(?P<open>\\left(?![a-z])(?:\\[a-zA-Z]+|\\?.)|\\begin|\\l[vV]ert|\\?[({[])"
    r"|(?P<close>\\right(?![a-z])(?:\\[a-zA-Z]+|\\?.)|\\end|\\r[vV]ert|\\?[]})])"
    r"|(?P<sign> [-+] | \\text\{ (?:and|or) \})"
)

Pieces = str | list["Pieces"]  # TeX, nested so that a line breaks at the outermost place that serves


@memoised
def pieces(expr: Expr, before: str = "") -> Pieces:
    first, *rest = map(enlarged, latex_pieces(expr))
    parts = [f"{before} {first}", *("{}" + piece for piece in rest)]
    if sum(map(width, parts)) <= _UNBROKEN:  # to measure a long formula whole would be to typeset it twice
        return " ".join([before, first, *rest])
    return _nested(parts, [_CLAUSE, _RELATION, _TERM])


def _nested(parts: list[str], signs: list[re.Pattern[str]]) -> Pieces:
    if len(parts) == 1 or sum(map(width, parts)) <= _UNBROKEN / 2:
        return _opened(" ".join([parts[0], *(part.removeprefix("{}") for part in parts[1:])]))
    if not signs:
        return list(map(_opened, parts))
    groups = [[parts[0]]]
    for part in parts[1:]:
        if signs[0].match(part.removeprefix("{}").removeprefix(r"\,").lstrip()):
            groups.append([])
        groups[-1].append(part)
    nested = [_nested(group, signs[1:]) for group in groups]
    return nested if len(nested) > 1 else nested[0]


def enlarged(tex: str) -> str:
    """A bracket around a sum that has brackets of its own is set a size larger, so that the eye can pair them."""
    tex = re.sub(r"(?<=[A-Za-z}])(?=\\left[([])", r"\\mathopen{}", tex)  # no gap after a function's name
    opened: list[re.Match[str]] = []
    sums = set()
    edits: list[tuple[int, str]] = []
    for token in _TOKEN.finditer(tex):
        if token["open"]:
            opened.append(token)
        elif token["sign"] and opened:
            sums.add(opened[-1])
        elif token["close"] and opened and (first := opened.pop()) in sums and (first[0], token[0]) == ("(", ")"):
            is_outermost = not any(outer in sums or outer[0] == "{" for outer in opened)
            if is_outermost and re.search(r"(?<!\^\{)\(", tex[first.end() : token.start()]):
                edits = [edit for edit in edits if edit[0] < first.start()]  # it may not have seemed a sum till now
                edits += [(first.start(), r"\bigl"), (token.start(), r"\bigr")]
    for place, size in reversed(edits):
        tex = tex[:place] + size + tex[place:]
    return tex


def _opened(piece: str) -> Pieces:
    """A long bracket, cut before each of its own terms. Tall brackets keep their height across the cuts."""
    if width(piece) <= _UNBROKEN:
        return piece
    opened: list[re.Match[str]] = []
    cuts: list[int] = []
    for token in _TOKEN.finditer(piece):
        if token["open"]:
            opened.append(token)
            cuts = cuts if len(opened) > 1 else []
        elif token["sign"] and len(opened) == 1:
            cuts.append(token.start())
        elif token["close"] and opened:
            first = opened.pop()
            if opened or not cuts or not first[0].endswith("(") or not token[0].endswith(")"):
                continue
            inside = piece[first.end() : token.start()].removesuffix(r"\bigr")
            if width(inside) < _UNBROKEN * 0.7:
                continue
            parts = [piece[start:end] for start, end in pairwise([0, *cuts, None])]
            if first[0] == r"\left(":
                height = rf"\mathllap{{\phantom{{{inside}}}}}"  # \vphantom would reach out to the right, and scroll
                parts[0] += rf"{height}\right.\kern-0.29em"
                parts[-1] = rf"\kern-0.12em\left.{height}{parts[-1]}"
            return [parts[0], *("{}" + part for part in parts[1:])]
    return piece


def width(formula: str) -> float:
    try:
        return katex.width(formula)
    except katex.TexError:  # it is reported where it is shown
        return 0
