"""Finds the mathematics in a document that was not read, so that it is never taken to have passed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from .formulas import Formula, without
from .macros import find_macros
from .markup import Markup
from .sources import Source, is_inside
from .surroundings import missing_parts, parts_of

BARE_LATEX = re.compile(r"\\(?:d?frac|sum|prod|int|sqrt|partial|nabla|theta|alpha|beta|lambda|sigma)(?![a-z])")
BARE_COMMANDS = 3  # that stand in the prose, before they count without a relation
RELATION = re.compile(r"(?<![=!<>-])=(?![=>\"'])|[≤≥]|(?<=[\w)]) [<>] |\\[lg]eq?(?![a-z])")
OPERATION = re.compile(
    rf"[\w)}}]\^[\w({{\\-]|[²³√∑∫∂]|(?:\b\w|[\d)])(?: ?\+ ?| [-*/×] )(?:\w\b|[\d(])|&=|{BARE_LATEX.pattern}"
)
# Where an equals sign sets an option or makes an address.
NOT_PROSE = re.compile(
    r"://\S+|\]\([^()\s]*\)|<[a-zA-Z][^<>]*>|\\(?:url|href|\w*set(?:up)?|setlength|label)\{[^{}]*\}"
    r"|(?<=[a-z}])\[[^\[\]=]*=[^\[\]]*\]|\{[#.][^{}\n]*\}|\A---\n(?:.*\n){0,60}?---\n"
)


def notes_on_unread(source: Source, markup: Markup, formulas: Sequence[Formula], root: Path) -> Iterator[str]:
    if bare := _undelimited(markup, formulas):
        yield (
            f"mathematics stands in the text without delimiters, first on {source.describe(bare[0])}, "
            r"and was not checked: put each formula between $…$ or \(…\)"
        )
    if markup.unread:
        place = source.describe(min(markup.unread))
        yield f"the mathematics in a directive, a role or a fence that is not closed, first on {place}, was not checked"
    if source.unread_cells:
        yield f"the mathematics in cell {source.unread_cells[0]} was not checked: only Markdown cells are read"
    for part in parts_of(source.path, source.text, root):
        if not is_inside(part, root):
            yield f"it includes {part.name} from outside the folder being checked, which was not read"
    for name in dict.fromkeys(missing_parts(source.path, markup.visible, root)):
        yield f"it includes {name}, which was not read: no document of that name is in the folder being checked"


def _undelimited(markup: Markup, formulas: Sequence[Formula]) -> list[int]:
    """The offsets of what looks like mathematics in the prose: a relation beside an operation, or much LaTeX."""
    prose = without(markup.visible, [(start, end) for start, end, _, _ in find_macros(markup.visible)])
    prose = without(prose, [(formula.span.start, formula.span.end) for formula in formulas])
    prose = without(prose, [match.span() for match in NOT_PROSE.finditer(prose)])
    commands = [match.start() for match in BARE_LATEX.finditer(prose)]
    lines = re.finditer(r".+(?:\n[ \t&]*=.*)*", prose)
    equations = [line.start() for line in lines if RELATION.search(line[0]) and OPERATION.search(line[0])]
    equations += (formula.span.end for formula in formulas[:-1] if formula.after.strip(" ") == "=")
    return sorted(equations + commands * (len(commands) >= BARE_COMMANDS))
