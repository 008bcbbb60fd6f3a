"""A document as a sequence of formulas, each with its tokens and the prose around it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import merge
from itertools import pairwise

from ...notation.expr import lazy
from ..document import DocumentError
from ..limits import Unreadable
from . import phrases
from .macros import Macro, MacroLimit, expand, find_macros
from .markup import Markup, blank
from .sources import Source
from .spans import Span, find_spans
from .tokens import Token, lone_letters, tokenize

LOOKS_TRANSPOSED = re.compile(r"(BOLD:\S+|NAME:[A-Z])( SUB:_ LBRACE:\{ \S+ RBRACE:\})? PRIME:' (BOLD:|\1)")


@dataclass
class Formula:
    span: Span
    tokens: list[Token]
    before: str  # the prose since the last formula
    after: str  # and up to the next
    section: int
    pinned: bool  # in a declaration that does not render
    problem: str = ""  # why there are no tokens

    @lazy
    def ends_sentence(self) -> bool:
        return [token.kind for token in self.tokens if token.kind not in ("GAP", "ROW")][-1:] == ["STOP"]


def read_formulas(source: Source, markup: Markup, shared: Mapping[str, Macro], pinned: bool = False) -> list[Formula]:
    """Each macro means what it was last defined to or, before any definition, what it will first be defined to."""
    definitions = list(find_macros(markup.visible))
    text = without(markup.visible, [(start, end) for start, end, _, _ in definitions])
    definitions.reverse()
    macros = dict(shared) | {name: macro for _, _, name, macro in definitions}
    spans = list(_spans(source, text))
    lone = lone_letters(" ".join([*(span.latex for span in spans), *(macro.body or "" for macro in macros.values())]))
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
    prose = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    formulas = []
    for span, (before, after) in zip(spans, pairwise(prose), strict=True):
        while definitions and definitions[-1][0] < span.start:
            _, _, name, macros[name] = definitions.pop()
        directive = bisect_right(markup.directives, span.start, key=lambda directive: directive[0]) - 1
        is_pinned = pinned or (directive >= 0 and span.start < markup.directives[directive][1])
        formula = Formula(span, [], before, after, bisect_right(markup.headings, span.start), is_pinned)
        try:
            formula.tokens = tokenize(expand(span.latex, span.inside, macros), lone)
        except MacroLimit as error:
            raise DocumentError(f"{source.address(span.start)}: {error}") from None
        except Unreadable as error:
            formula.problem = str(error)
        formulas.append(formula)
    if _prime_is_transpose(formulas, text):
        for formula in formulas:
            formula.tokens = list(_transposed(formula.tokens))
    return formulas


def formula_at(formulas: Sequence[Formula], offset: int) -> int:
    """The number of the last formula that starts at or before the offset."""
    return bisect_right(formulas, offset, key=lambda formula: formula.span.start) - 1


def without(text: str, stretches: list[tuple[int, int]]) -> str:
    parts, position = [], 0
    for start, end in stretches:
        parts += [text[position:start], blank(text[start:end])]
        position = end
    return "".join(parts) + text[position:]


def _spans(source: Source, text: str) -> Iterator[Span]:
    """Delimited maths, and the bare letter in a Chinese phrase such as A为对称阵."""
    delimited = [span for start, end in source.pages() for span in find_spans(text, start, end)]
    prose = without(text, [(span.start, span.end) for span in delimited])
    bare = (
        Span(match.start(), match.end(), match.start(), match[0], False)
        for match in phrases.CHINESE_SUBJECT.finditer(prose)
    )
    return merge(delimited, bare, key=lambda span: span.start)


def _prime_is_transpose(formulas: list[Formula], text: str) -> bool:
    primed = [formula.tokens for formula in formulas if any(token.kind == "PRIME" for token in formula.tokens)]
    if not primed or phrases.SAYS_TRANSPOSE.search(text):
        return bool(primed)
    spelt = (" ".join(f"{token.kind}:{token.text}" for token in tokens) for tokens in primed)
    transposes = sum(token.text == r"\top" for formula in formulas for token in formula.tokens) + text.count("^T")
    return sum(len(LOOKS_TRANSPOSED.findall(formula)) for formula in spelt) > transposes


def _transposed(tokens: list[Token]) -> Iterator[Token]:
    for position, token in enumerate(tokens):
        if token.kind == "PRIME" and tokens[position - 1][:2] not in (("NAME", letter) for letter in "fgh"):
            script = (("SUP", "^"), ("LBRACE", "{"), ("NAME", r"\top"), ("RBRACE", "}"))
            yield from (Token(kind, text, token.at) for kind, text in script)
        else:
            yield token
