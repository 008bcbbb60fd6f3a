"""Blanks out what is neither prose nor maths: code, comments and markup. Every offset stays as it was."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate

from markdown_it import MarkdownIt

from .sources import Source
from .spans import find_spans

MARKDOWN = MarkdownIt("commonmark").disable(["inline", "code", "html_block", "lheading"])
DIRECTIVE = re.compile(r"(?:<!--|%+)\s*chalkproof:", re.I)
HIDDEN_IN_MARKDOWN = re.compile(r"<!--.*?(?:-->|\Z)|(?<![`$])(`+)[^`\n]+\1(?!`)|(?<=\$)`|`(?=\$)", re.S)
HIDDEN_IN_TEX = re.compile(
    r"\\[\\%]|%[^\n]*|\\(?:url|href)\{[^{}\n]*\}|\\verb\*?([^\sa-zA-Z])[^\n]*?\1"
    r"|\\begin\{(verbatim|lstlisting|minted|comment|tikzpicture)\}.*?(?:\\end\{\2\}|\Z)",
    re.S,
)
TEX_HEADING = re.compile(r"\\(title|chapter|(?:sub)*section)\*?\{([^\n]{0,200})\}")
SIGN_OF_MATHS = re.compile(r"\$|\\[(\[]|\\begin|\bmath\b")
MATH_ROLE = re.compile(r"(?:\{math\}|:math:)`")
# MyST's directives, such as {note} and {prf:proof}. Braces around the name of a language make a chunk of code.
TYPESET_FENCE = re.compile(
    r"\{(?:\w+:\w+|admonition|attention|caution|card|danger|dropdown|error|eval-rst|example|exercise|figure|hint"
    r"|important|lemma|margin|note|proof|seealso|sidebar|solution|tab-\w+|theorem|tip|toggle|topic|warning)[ ,}]"
)
FRONT_TITLE = re.compile(r"\A---\n(?:.+\n){0,30}?title: *[\"']?(.+?)[\"']? *\n")


@dataclass
class Markup:
    visible: str = ""
    title: str = ""
    headings: list[int] = field(default_factory=list)
    directives: list[tuple[int, int]] = field(default_factory=list)  # the insides of `chalkproof:` comments
    unread: list[int] = field(default_factory=list)  # where maths is hidden as if it were code


def strip_markup(source: Source) -> Markup:
    markup = Markup()
    suffix = source.path.suffix.lower()
    if suffix == ".tex":
        markup.visible = HIDDEN_IN_TEX.sub(lambda match: _hide(match, 0, markup), source.text)
        headings = list(TEX_HEADING.finditer(markup.visible))
        markup.headings = [heading.start() for heading in headings]
        markup.title = headings[0][2] if headings else ""
    else:
        front = FRONT_TITLE.match(source.text)
        markup.title = front[1] if front else ""
        markup.visible = "".join(_markdown(source.text[start:end], start, markup) for start, end in source.pages())
    return markup


def blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def _markdown(text: str, offset: int, markup: Markup) -> str:
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    starts = [offset, *(offset + length for length in accumulate(map(len, lines)))]
    typed, blocks = list(lines), MARKDOWN.parse(text)
    quoted: set[int] = set()
    for position, block in enumerate(blocks):
        first, last = block.map or (0, 0)
        if block.type == "heading_open":
            markup.headings.append(starts[first])
            markup.title = markup.title or blocks[position + 1].content
        elif block.type == "blockquote_open":
            quoted.update(range(first, last))
            lines[first:last] = map(_unquoted, lines[first:last])
        elif block.type == "fence":
            is_open = last - first < 2 or block.markup not in lines[last - 1]
            if (is_open or TYPESET_FENCE.match(block.info.strip())) and SIGN_OF_MATHS.search(
                block.info + block.content
            ):
                markup.unread.append(starts[first])
            lines[first:last] = _fence(block.info.strip(), lines[first:last])
    text = "".join(lines)
    markup.unread += (offset + role.start() for role in MATH_ROLE.finditer(text))
    code = [match.start() for match in HIDDEN_IN_MARKDOWN.finditer(text) if re.match("`.", match[0])]
    text = HIDDEN_IN_MARKDOWN.sub(lambda match: _hide(match, offset, markup), text)
    text = _with_backticks(text, code) if code else text
    return _with_relations(text, typed, quoted) if quoted else text


def _with_backticks(text: str, code: list[int]) -> str:
    """Inside a formula, backticks make no code: what they hold is part of the line, which then cannot be read."""
    characters = list(text)
    for span in find_spans(text, 0, len(text)):
        for start in code[bisect_right(code, span.start) : bisect_right(code, span.end - 1)]:
            characters[start] = "`"
    return "".join(characters)


def _unquoted(line: str) -> str:
    return re.sub(r"^(?:[ \t]|[-*+] |\d+[.)] )*>[ \t>]*", lambda marks: marks[0].replace(">", " "), line)


def _with_relations(text: str, typed: list[str], quoted: set[int]) -> str:
    """Puts back each > that starts a line of a formula, beyond those that quote the formula's first line."""
    starts, characters = [0, *accumulate(map(len, typed))], list(text)
    depths: dict[int, int] = {}  # of the lines that start inside a formula

    def marks(line: int) -> list[int]:
        blanked = zip(typed[line], _unquoted(typed[line]), strict=True) if line in quoted else ()
        return [starts[line] + column for column, (old, new) in enumerate(blanked) if old != new]

    marked = list(text)  # a line that holds only > is not blank
    for offset in (offset for line in quoted for offset in marks(line)):
        marked[offset] = ">"
    for span in find_spans("".join(marked), 0, len(text)):
        first, last = (bisect_right(starts, offset) - 1 for offset in (span.start, span.end - 1))
        for line in range(first + 1, last + 1):
            depths[line] = depths[first] if first in depths else depths.setdefault(first, len(marks(first)))
            for offset in marks(line)[depths[line] :]:
                characters[offset] = ">"
    return "".join(characters)


def _fence(language: str, lines: list[str]) -> list[str]:
    """GitHub and MyST put displays in fences, and Pandoc puts raw LaTeX there. Any other fence is code."""
    if language not in ("math", "{math}", "{=latex}", "{=tex}") or len(lines) < 3:
        return [blank(line) for line in lines]
    delimiter = "$$" if "math" in language else "  "
    opening, closing = (delimiter + blank(line)[2:] for line in (lines[0], lines[-1]))
    return [opening, *(blank(line) if re.match(r"\s*:[\w-]+:", line) else line for line in lines[1:-1]), closing]


def _hide(match: re.Match[str], offset: int, markup: Markup) -> str:
    text = match[0]
    if text in ("\\\\", "\\%"):
        return text
    if directive := DIRECTIVE.match(text):
        inside = text[directive.end() :].removesuffix("-->")
        start = offset + match.start() + directive.end()
        markup.directives.append((start, start + len(inside)))
        return (blank(directive[0]) + inside).ljust(len(text))
    return blank(text)
