"""The author's words as HTML. They stay text: no tag, attribute or script of theirs reaches a page."""

from __future__ import annotations

import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor
from markupsafe import Markup, escape

from ..memo import memoised
from .inserts import Inserts

_CODE_OR_MATHS = re.compile(r"`([^`]+)`|(?<!\\)\$(?!\s)((?:\\.|[^$`\\])+?)(?<!\s)\$(?!\d)")
_DISPLAY = re.compile(r"(`+)[\s\S]*?\1|^[ \t]*(\$\$(?:(?!\$\$)[\s\S])+\$\$|\\\[[\s\S]+?\\\])[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"(`+)[\s\S]*?\1|(<!--[\s\S]*?-->)")
_PAGE = re.compile(r"(?:https?://|mailto:|//)\w|(?!//)[^:&]*(?:[#?]|$)", re.IGNORECASE)


def line(text: str, inserts: Inserts) -> Markup:
    """A title or a reason: as typed, apart from $maths$ and `code`."""
    if not _CODE_OR_MATHS.search(text):
        return escape(text)
    parts, done = [], 0
    for found in _CODE_OR_MATHS.finditer(text):
        parts.append(escape(text[done : found.start()]))
        parts.append(Markup("<code>{}</code>").format(found[1]) if found[1] else inserts.maths(found[2]))
        done = found.end()
    return Markup("").join([*parts, escape(text[done:])])


def paragraphs(text: str, inserts: Inserts) -> Markup:
    """Markdown with maths."""
    return Markup(inserts.take_maths(_html(text)))


@memoised
def _html(text: str) -> str:
    text = _COMMENT.sub(lambda found: "" if found[2] else found[0], text)
    # Markdown sees a display only between blank lines, which few people leave.
    text = _DISPLAY.sub(
        lambda found: "\n{}\n".format(re.sub(r"\n\s*\n", "\n", found[2])) if found[2] else found[0], text
    )
    return _markdown().reset().convert(text)


@lru_cache(maxsize=1)
def _markdown() -> Markdown:
    markdown = Markdown(
        extensions=["tables", "fenced_code", "sane_lists", "pymdownx.arithmatex"],
        extension_configs={"pymdownx.arithmatex": {"generic": True}},
    )
    markdown.preprocessors.deregister("html_block")
    markdown.inlinePatterns.deregister("html")
    markdown.treeprocessors.register(_Links(markdown), "links", -10)  # once backslash escapes are undone
    return markdown


class _Links(Treeprocessor):
    """Keeps links to pages only, and turns an image from another site into a link, so that nothing is fetched."""

    def run(self, root: Element) -> None:
        for image in list(root.iter("img")):
            source = image.get("src", "")
            if not re.fullmatch(r"/?\w[\w./ %-]*|\.[\w./ %-]+", source):
                image.tag, image.text, image.attrib = "a", image.get("alt") or source, {"href": source}
        for link in root.iter("a"):
            target = link.get("href", "")
            if not _PAGE.match(target):
                link.attrib.clear()
            elif "//" not in target:
                link.set("href", re.sub(r"\.md(?=#|$)", ".html", target))
