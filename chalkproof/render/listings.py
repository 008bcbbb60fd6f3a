"""Python source, highlighted."""

from __future__ import annotations

from itertools import takewhile
from textwrap import dedent

from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from ..memo import memoised

_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(wrapcode=True)


@memoised
def listing(source: str) -> Markup:
    return Markup(highlight(dedent(source), _LEXER, _FORMATTER).replace('<span class="w"> </span>', " "))


def statement(lines: list[str], number: int) -> str:
    """The line of that number, with those that continue it."""
    first, *rest = lines[number - 1 : number + 20] or [""]
    indent = first[: len(first) - len(first.lstrip())]
    return "\n".join([first, *takewhile(lambda line: line.startswith((indent + " ", indent + ")")), rest)])
