"""Blanks out what is neither prose nor maths: code, comments and markup. Every offset stays as it was."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import accumulate

from markdown_it import MarkdownIt

from .sources import Source

MARKDOWN = MarkdownIt("commonmark").disable(["inline", "code", "html_block", "lheading"])
DIRECTIVE = re.compile(r"(?:<!--|%+)\s*chalkproof:", re.I)
HIDDEN_IN_MARKDOWN = re.compile(r"<!--.*?(?:-->|\Z)|(?<![`$])(`+)[^`\n]+\1(?!`)|(?<=\$)`|`(?=\$)", re.S)
HIDDEN_IN_TEX = re.compile(
    r"\\[\\%]|%[^\n]*|\\verb\*?([^\sa-zA-Z])[^\n]*?\1"
    r"|\\begin\{(verbatim|lstlisting|minted|comment|tikzpicture)\}.*?(?:\\end\{\2\}|\Z)",
    re.S,
)
TEX_HEADING = re.compile(r"\\(title|chapter|(?:sub)*section)\*?\{([^\n]{0,200})\}")
FRONT_TITLE = re.compile(r"\A---\n(?:.+\n){0,30}?title: *[\"']?(.+?)[\"']? *\n")


@dataclass
class Markup:
    visible: str = ""
    title: str = ""
    headings: list[int] = field(default_factory=list)
    directives: list[tuple[int, int]] = field(default_factory=list)  # the insides of `chalkproof:` comments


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
    blocks = MARKDOWN.parse(text)
    for position, block in enumerate(blocks):
        first, last = block.map or (0, 0)
        if block.type == "heading_open":
            markup.headings.append(starts[first])
            markup.title = markup.title or blocks[position + 1].content
        elif block.type == "blockquote_open":
            lines[first:last] = (re.sub(r"^[ >]+", lambda mark: blank(mark[0]), line) for line in lines[first:last])
        elif block.type == "fence":
            lines[first:last] = _fence(block.info.strip(), lines[first:last])
    return HIDDEN_IN_MARKDOWN.sub(lambda match: _hide(match, offset, markup), "".join(lines))


def _fence(language: str, lines: list[str]) -> list[str]:
    """GitHub and MyST put displays in fences, and Pandoc puts raw LaTeX there. Any other fence is code."""
    if language not in ("math", "{math}", "{=latex}", "{=tex}") or len(lines) < 3:
        return [blank(line) for line in lines]
    delimiter = "$$" if "math" in language else "  "
    opening, closing = (delimiter + blank(line)[2:] for line in (lines[0], lines[-1]))
    return [opening, *(blank(line) if line.lstrip().startswith(":") else line for line in lines[1:-1]), closing]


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
