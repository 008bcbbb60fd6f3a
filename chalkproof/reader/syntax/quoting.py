"""Quotes a step as it was typed, without the layout around it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from ..text.formulas import Formula, formula_at
from ..text.macros import BRACE, PIECE
from ..text.tokens import Token
from .chains import Side
from .cutting import SEPARATORS

LAYOUT = re.compile(
    r"^=|(?<!\\)%.*|\\(?:begin|end)\{(?!\w*matrix|array|d?cases)\w+\*?\}|\\(?:label|tag)\{[^{}]*\}|\\no(?:number|tag)"
)


class Quoter:
    def __init__(self, text: str, formulas: Sequence[Formula]) -> None:
        self.text, self.formulas = text, formulas
        kinds = (*SEPARATORS, "REL", "TEXT")
        self.separators = sorted(token.at for formula in formulas for token in formula.tokens if token.kind in kinds)

    def quote(self, left: Side, relation: Token, right: Side) -> str:
        sign = "=" if relation.text == "=?" else self.text[relation.at : self._after(relation.at)]
        return f"{self._side(left)} {sign} {self._side(right)}".strip()

    def _after(self, offset: int) -> int:
        piece = PIECE.match(self.text, offset)
        return piece.end() if piece else offset

    def _side(self, side: Side) -> str:
        """The text between the separators around it."""
        if not side.tokens:
            return ""
        first, last = min(token.at for token in side.tokens), max(token.at for token in side.tokens)
        opening, closing = (self.formulas[formula_at(self.formulas, offset)].span for offset in (first, last))
        before, after = bisect_left(self.separators, first), bisect_right(self.separators, last)
        start = max(opening.inside, self._after(self.separators[before - 1]) if before else 0)
        stop = min([closing.inside + len(closing.latex), *self.separators[after : after + 1]])
        return " ".join(_balanced(LAYOUT.sub("", self.text[start:stop])).split())


def _balanced(latex: str) -> str:
    """Without the halves of groups that reach past the side, as in {\\rm{ = }}."""
    unclosed: list[int] = []
    unopened: list[int] = []
    for brace in BRACE.finditer(latex):
        if brace[0] == "{":
            unclosed.append(brace.start())
        elif brace[0] == "}" and unclosed:
            unclosed.pop()
        elif brace[0] == "}":
            unopened.append(brace.start())
    stray = {*unclosed, *unopened}
    return "".join(char for place, char in enumerate(latex) if place not in stray).removesuffix(r"\rm")
