"""TeX to HTML, by the vendored KaTeX running in QuickJS."""

from __future__ import annotations

import html
import threading
from collections.abc import Callable
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

from ..memo import memoised

_RENDER = r"""(tex, displayMode) => {
    const macros = {"\\label": "\\@firstoftwo{}{#1}", "\\mbox": "\\text{#1}"};
    try { return katex.renderToString(tex, {displayMode, macros, strict: false, maxSize: 50}); }
    catch (error) { return "!" + (error.rawMessage || error.message); }
}"""
_SCRIPTS = {
    "msub": "{}<sub>{}</sub>",
    "munder": "{}<sub>{}</sub>",
    "msup": "{}<sup>{}</sup>",
    "msubsup": "{}<sub>{}</sub><sup>{}</sup>",
    "munderover": "{}<sub>{}</sub><sup>{}</sup>",
    "mover": "{0}",
}
_ONE = r"{\html@mathml{\mathrm{1\kern-0.25em l}}{\mathbb{1}}}"  # KaTeX's fonts have no double-struck 1
_RAISED = {"T": "ᵀ", "⊤": "ᵀ", "2": "²", "−1": "⁻¹", "(i)": "⁽ⁱ⁾", "′": "′"}
_SPACED = frozenset("=≠<>≤≥≈∈→⇒⇔∼")
_threads = threading.local()  # a QuickJS context belongs to the thread that made it


class TexError(Exception):
    """TeX that KaTeX cannot typeset."""


@memoised
def typeset(tex: str, display: bool = False) -> str:
    """HTML for the eye with MathML for screen readers. KaTeX escapes all text and makes no links."""
    markup = _renderer()(tex.replace(r"\mathbb{1}", _ONE), display)
    if markup.startswith("!"):
        raise TexError(markup[1:])
    return markup


def as_text(tex: str) -> str:
    """The formula as a line of text with <sub> and <sup>, for search hits and tables of contents."""
    return _flatten(_mathml(typeset(tex))).strip()


@memoised
def width(tex: str) -> float:
    """A rough width in ems, to choose a layout by."""
    return _width(_mathml(typeset(r"\displaystyle " + tex)))


def _renderer() -> Callable[[str, bool], str]:
    if not hasattr(_threads, "render"):
        import quickjs

        _threads.context = quickjs.Context()
        _threads.context.eval((Path(__file__).parent / "vendor" / "katex.min.js").read_text(encoding="utf-8"))
        _threads.render = _threads.context.eval(_RENDER)
    return _threads.render


def _mathml(markup: str) -> Element:
    formula = markup[markup.index("<semantics>") + len("<semantics>") : markup.index("<annotation")]
    return fromstring(f"<mrow>{formula}</mrow>")


def _flatten(node: Element) -> str:
    parts = [_flatten(child) for child in node]
    if node.tag == "msup" and parts[1] in _RAISED:
        return parts[0] + _RAISED[parts[1]]
    if node.tag in _SCRIPTS:
        return _SCRIPTS[node.tag].format(*(part.replace(" ", "") for part in parts))
    if node.tag == "mfrac":
        return "/".join(f"({part})" if len(child) > 2 else part for child, part in zip(node, parts, strict=True))
    if node.tag == "msqrt":
        return f"√({''.join(parts)})"
    text = (node.text or "").replace("\N{FUNCTION APPLICATION}", " ")
    return (f" {html.escape(text)} " if text in _SPACED else html.escape(text)) + "".join(parts)


def _width(node: Element) -> float:
    parts = [_width(child) for child in node]
    if node.tag in _SCRIPTS:
        return parts[0] + 0.6 * max(parts[1:])
    if node.tag in ("mfrac", "mtable"):
        return max(parts, default=0) + 0.3
    text = node.text or ""
    return sum(parts) + (1.3 if text in _SPACED or text in ("+", "−", "∑", "∏") else 0.53 * len(text))
