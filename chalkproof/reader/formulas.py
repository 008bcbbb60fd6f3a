"""A document as a sequence of formulas, each with its tokens and the prose around it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import merge

from .document import DocumentError
from .limits import Unreadable
from .macros import Macro, MacroLimit, expand, find_macros
from .markup import Markup, blank
from .sources import Source
from .spans import BARE_LATEX, BLANK_LINE, Span, find_spans
from .tokens import Token, lone_letters, tokenize

CHINESE_SUBJECT = re.compile(r"(?<![A-Za-z\\])[A-Za-z](?=[为是][^\W\d_]{0,6}[阵量数])")
SAYS_TRANSPOSE = re.compile(r"prime[^.]{0,60}transpos|transpos[^.]{0,60}prime|撇[^。]{0,20}转置", re.I)
LOOKS_TRANSPOSED = re.compile(r"(BOLD:\S+|NAME:[A-Z])( SUB:_ LBRACE:\{ \S+ RBRACE:\})? PRIME:' (BOLD:|\1)")


@dataclass
class Formula:
    span: Span
    tokens: list[Token]
    before: str  # the prose since the last formula
    section: int
    pinned: bool  # in a declaration that does not render
    after: str = ""  # the prose up to the next formula
    problem: str = ""  # why there are no tokens

    @cached_property
    def ends_sentence(self) -> bool:
        return [token.kind for token in self.tokens if token.kind not in ("GAP", "ROW")][-1:] == ["STOP"]


@dataclass
class Contents:
    formulas: list[Formula]
    undelimited: list[int]  # the offsets of LaTeX commands that stand in the prose


def read_formulas(source: Source, markup: Markup, shared: Mapping[str, Macro], pinned: bool = False) -> Contents:
    definitions = list(find_macros(markup.visible))
    text = _without(markup.visible, [(start, end) for start, end, _, _ in definitions])
    macros = dict(shared) | {name: macro for _, _, name, macro in reversed(definitions)}
    contents, position = Contents([], []), 0
    definitions.reverse()
    spans = list(_spans(source, text))
    lone = lone_letters(" ".join([*(span.latex for span in spans), *(macro.body for macro in macros.values())]))
    for span in spans:
        while definitions and definitions[-1][0] < span.start:
            _, _, name, macros[name] = definitions.pop()
        directive = bisect_right(markup.directives, span.start, key=lambda directive: directive[0]) - 1
        in_directive = directive >= 0 and span.start < markup.directives[directive][1]
        section = bisect_right(markup.headings, span.start)
        formula = Formula(span, [], text[position : span.start], section, pinned or in_directive)
        try:
            formula.tokens = tokenize(expand(span.latex, span.inside, macros), lone)
        except MacroLimit as error:
            raise DocumentError(f"{source.address(span.start)}: {error}") from None
        except Unreadable as error:
            formula.problem = str(error)
        contents.formulas.append(formula)
        contents.undelimited += (match.start() for match in BARE_LATEX.finditer(text, position, span.start))
        position = span.end
    contents.undelimited += (match.start() for match in BARE_LATEX.finditer(text, position))
    for formula, after in zip(contents.formulas[::-1], _gaps_backwards(contents.formulas, text), strict=False):
        formula.after = after
    if _prime_is_transpose(contents.formulas, text):
        for formula in contents.formulas:
            formula.tokens = list(_transposed(formula.tokens))
    return contents


def formula_at(formulas: Sequence[Formula], offset: int) -> int:
    """The number of the last formula that starts at or before the offset."""
    return bisect_right(formulas, offset, key=lambda formula: formula.span.start) - 1


def starts_paragraph(formula: Formula) -> bool:
    return bool(BLANK_LINE.search(formula.before))


def _gaps_backwards(formulas: list[Formula], text: str) -> Iterator[str]:
    yield text[formulas[-1].span.end :]
    yield from (formula.before for formula in reversed(formulas))


def _without(text: str, stretches: list[tuple[int, int]]) -> str:
    parts, position = [], 0
    for start, end in stretches:
        parts += [text[position:start], blank(text[start:end])]
        position = end
    return "".join(parts) + text[position:]


def _spans(source: Source, text: str) -> Iterator[Span]:
    """Delimited maths, and the bare letter in a Chinese phrase such as A为对称阵."""
    delimited = [span for start, end in source.pages() for span in find_spans(text, start, end)]
    prose = _without(text, [(span.start, span.end) for span in delimited])
    bare = (
        Span(match.start(), match.end(), match.start(), match[0], False) for match in CHINESE_SUBJECT.finditer(prose)
    )
    return merge(delimited, bare, key=lambda span: span.start)


def _prime_is_transpose(formulas: list[Formula], text: str) -> bool:
    primed = [formula.tokens for formula in formulas if any(token.kind == "PRIME" for token in formula.tokens)]
    if not primed or SAYS_TRANSPOSE.search(text):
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
