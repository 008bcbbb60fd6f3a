"""Markup that joins a page last.

Typeset maths is some fifty times the size of its TeX. While Markdown and the search index read a page, such markup
stands there as a short token that holds only the words worth finding.
"""

from __future__ import annotations

import html
import re

from markupsafe import Markup

from ..memo import memoised
from . import katex

_SHORT = 20  # signs in a formula that is never broken across lines
_TOKEN = re.compile(r'<(span|div) data-insert="(\d+)">.*?</\1>', re.DOTALL)
_ARITHMATEX = re.compile(r'<(span|div) class="arithmatex">\s*\\[(\[](.*?)\\[)\]]\s*</\1>', re.DOTALL)


class Inserts:
    def __init__(self) -> None:
        self._held: list[str] = []
        self.faults: list[str] = []  # such as TeX that could not be typeset

    def block(self, markup: str) -> Markup:
        return self._token("div", self.restore(markup), "")

    def maths(self, tex: str, display: bool = False) -> Markup:
        """Maths in running text, or on a line of its own. What KaTeX refuses is shown as typed."""
        try:
            if display:
                return self.block(f'<div class="cp-display cp-scroll">{katex.typeset(tex, True)}</div>')
            return self._token("span", *_inline(tex))
        except katex.TexError as error:
            return self._refused(tex, error)

    def formula(self, tex: str) -> Markup:
        """Maths at full size for use inside a block, where no token is needed."""
        try:
            return Markup(katex.typeset(r"\displaystyle " + tex))
        except katex.TexError as error:
            return self._refused(tex, error)

    def take_maths(self, page: str) -> str:
        """The page with a token for each formula that Markdown's arithmatex extension marked."""
        return _ARITHMATEX.sub(lambda found: self.maths(html.unescape(found[2]), found[1] == "div"), page)

    def restore(self, page: str) -> str:
        return _TOKEN.sub(lambda found: self._held[int(found[2])], str(page))

    def _token(self, tag: str, markup: str, words: str) -> Markup:
        self._held.append(markup)
        return Markup(f'<{tag} data-insert="{len(self._held) - 1}">{words}</{tag}>')

    def _refused(self, tex: str, error: katex.TexError) -> Markup:
        self.faults.append(f"cannot typeset ${tex.strip()}$: {error}")
        return Markup('<code class="cp-untypeset" title="{}">{}</code>').format(str(error), tex)


@memoised
def _inline(tex: str) -> tuple[str, str]:
    """The markup, and the words that stand for it."""
    markup, words = katex.typeset(tex), katex.as_text(tex)
    if len(re.sub("<.*?>| ", "", words)) <= _SHORT:
        markup = markup.replace('class="katex"', 'class="katex cp-whole"', 1)
    return markup, words
