"""Finds the maths in text, whichever delimiters it uses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .. import limits

DISPLAYS = "equation|align|aligned|alignat|flalign|gather|multline|eqnarray|displaymath|split"
OPENER = re.compile(rf"\\\\[(\[](?![-\d.]+(?:pt|em|ex|mm|cm))|\\[(\[]|\\begin\{{(?:{DISPLAYS})\*?\}}|\\[$\\]|\$\$?")
CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]"}
BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
WORDS_IN_MATHS = re.compile(r"\\(?:text\w*|mbox|mathrm|intertext|tag|label)\s*\{[^{}]*\}|%.*")
PROSE = re.compile(r"(?<![\\\w])[A-Za-z]{2,20},? [a-z]{2,20},? [a-z]{2,20} [a-z]|[\u4e00-\u9fff]{6}|^#+ \w", re.M)


@dataclass(frozen=True)
class Span:
    """`start` and `end` take in the delimiters; `latex` begins at `inside`."""

    start: int
    end: int
    inside: int
    latex: str
    display: bool


def find_spans(text: str, start: int, end: int) -> Iterator[Span]:
    next_closer: dict[str, int] = {}  # remembered, so that many unclosed openers cost one search
    position = start
    while opener := OPENER.search(text, position, end):
        position = opener.end()
        is_environment = opener[0].startswith(r"\begin")
        closer = opener[0].replace("begin", "end", 1) if is_environment else CLOSERS.get(opener[0])
        if closer is None:
            continue
        if next_closer.get(closer, -1) < position:
            next_closer[closer] = _find(text, closer, position, end)
        close = next_closer[closer]
        if close == end or close - position > limits.FORMULA_CHARACTERS:
            continue
        if not is_environment and _is_stray(opener[0], text, position, close):
            continue
        position = close + len(closer)
        inside, stop = (opener.start(), position) if is_environment else (opener.end(), close)
        display = is_environment or _stands_alone(text, opener.start(), position) or opener[0].endswith("[")
        yield Span(opener.start(), position, inside, _unescaped(text[inside:stop], opener[0]), display)


def _find(text: str, closer: str, start: int, end: int) -> int:
    found = text.find(closer, start, end)
    while found > 0 and closer == "$" and text[found - 1] == "\\" and text[found - 2] != "\\":
        found = text.find(closer, found + 1, end)
    return end if found < 0 else found


def _is_stray(opener: str, text: str, start: int, close: int) -> bool:
    """Whether the delimiter is a price or a leftover, which would turn the prose after it into maths."""
    broken = BLANK_LINE.search(text, start, close)
    if opener == "$":
        return bool(broken) or (text[start].isdigit() and text[close + 1 : close + 2].isdigit())
    if opener != "$$":
        return text.find(opener, start, close) >= 0 and text.find("\\" + opener, start, close) < 0
    latex = text[start:close]
    return bool(broken) and (not re.search(r"[\\=]", latex) or bool(PROSE.search(WORDS_IN_MATHS.sub("", latex))))


def _stands_alone(text: str, start: int, end: int) -> bool:
    before, after = text[max(start - 80, 0) : start].rpartition("\n")[2], text[end : end + 80].partition("\n")[0]
    return not re.search(r"[^\W\d]|\$", before + after)


def _unescaped(latex: str, opener: str) -> str:
    """Undo the backslashes that were added to get past Markdown, keeping the length."""
    if opener.startswith("\\\\") or (r"\\}" in latex and r"\\{" in latex):
        latex = re.sub(r"\\\\(\\\\|[{}|,;!])", lambda match: ("\\" + match[1][-1]).rjust(len(match[0])), latex)
    return re.sub(r"(?<!\\)\\([_*])", r" \1", latex).replace("&lt;", "   <").replace("&gt;", "   >")
