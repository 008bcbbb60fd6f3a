"""Collects macro definitions and expands their uses. This is substitution only: no TeX is run."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from .. import limits
from ..limits import Unreadable

PIECE = re.compile(r"%[^\n]*\n|\\[a-zA-Z]+|\\.|#\d|\s+|.", re.S)
DEFINER = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|(?P<operator>DeclareMathOperator)|g?def)\*?\s*"
    r"(?:\{\s*(?P<braced>\\[a-zA-Z]+|\\\d)\s*\}|(?P<bare>\\[a-zA-Z]+|\\\d))\s*"
    r"(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]\n]{0,80})\])?|(?P<slots>(?:#\d)*))\s*(?=\{)"
)
BRACE = re.compile(r"\\.|[{}]", re.S)


class MacroLimit(Unreadable):
    """Macros that call themselves, or that multiply."""


class Piece(NamedTuple):
    """A command, a character or a run of space, and the offset of the text that it came from."""

    text: str
    at: int


@dataclass(frozen=True)
class Macro:
    body: str
    arity: int = 0
    default: str | None = None  # of an optional first argument


def find_macros(text: str) -> Iterator[tuple[int, int, str, Macro]]:
    """The start, end, name and meaning of each definition."""
    position = 0
    while match := DEFINER.search(text, position):
        depth, position = 0, min(match.end() + limits.MACRO_SIZE, len(text))
        for brace in BRACE.finditer(text, match.end(), position):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if depth == 0:
                body, position = text[match.end() + 1 : brace.start()], brace.end()
                arity = int(match["count"] or len(match["slots"]) // 2)
                macro = Macro(rf"\operatorname{{{body}}}" if match["operator"] else body, arity, match["default"])
                yield match.start(), position, match["braced"] or match["bare"], macro
                break


# What common packages define, and what authors nearly always mean by these names.
CUSTOMARY = {
    r"\R": Macro(r"\mathbb{R}"),
    r"\E": Macro(r"\mathbb{E}"),
    r"\T": Macro(r"\top"),
    r"\dd": Macro("d"),
    r"\norm": Macro(r"\lVert #1\rVert", 1),
    r"\abs": Macro(r"\lvert #1\rvert", 1),
    r"\pdv": Macro(r"\frac{\partial #1}{\partial #2}", 2),
    r"\dv": Macro(r"\frac{d #1}{d #2}", 2),
}


def expand(latex: str, offset: int, macros: Mapping[str, Macro]) -> list[Piece]:
    pending = [
        (Piece(match[0], offset + match.start()), 0) for match in PIECE.finditer(latex) if not _is_comment(match[0])
    ][::-1]
    budget = limits.MACRO_SIZE + limits.MACRO_GROWTH * len(pending)
    done = []
    while pending:
        piece, depth = pending.pop()
        macro = macros.get(piece.text) or CUSTOMARY.get(piece.text)
        if macro is None:
            done.append(piece)
            continue
        if depth >= limits.MACRO_DEPTH:
            raise MacroLimit(f"{piece.text} expands more than {limits.MACRO_DEPTH} macros deep")
        arguments = _arguments(macro, piece, pending)
        for text in reversed(_pieces(macro.body)):
            replacement = arguments.get(text, [(Piece(text, piece.at), depth + 1)])
            pending.extend(reversed(replacement))
            budget -= len(replacement) or 1
            if budget < 0:
                raise MacroLimit(f"macros make this formula over {limits.MACRO_GROWTH} times as long")
    return done


Pending = list[tuple[Piece, int]]  # pieces still to expand, last first, each with the depth of macros that made it


def _is_comment(text: str) -> bool:
    return text[0] == "%" and len(text) > 1


@lru_cache(maxsize=1024)
def _pieces(body: str) -> tuple[str, ...]:
    return tuple(text for text in PIECE.findall(body) if not _is_comment(text))


def _arguments(macro: Macro, use: Piece, pending: Pending) -> dict[str, Pending]:
    arguments = []
    if macro.default is not None:
        given = bool(pending) and pending[-1][0].text == "["
        default = [(Piece(text, use.at), 1) for text in _pieces(macro.default)]
        arguments.append(_take(pending, "[", "]") if given else default)
    while len(arguments) < macro.arity:
        arguments.append(_take(pending, "{", "}"))
    return {f"#{number}": argument for number, argument in enumerate(arguments, 1)}


def _take(pending: Pending, opening: str, closing: str) -> Pending:
    while pending and pending[-1][0].text.isspace():
        pending.pop()
    taken, depth = [], 0
    while pending:
        taken.append(pending.pop())
        depth += {opening: 1, closing: -1}.get(taken[-1][0].text, 0)
        if depth <= 0:
            break
    return taken[1:-1] if len(taken) > 1 else taken
