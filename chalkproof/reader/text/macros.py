"""Collects macro definitions and expands their uses. This is substitution only: no TeX is run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from .. import limits
from ..limits import Unreadable
from .customary import CUSTOMARY

PIECE = re.compile(r"%[^\n]*\n|\\[a-zA-Z]+|\\.|#\d|\s+|.", re.S)
DEFINER = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|(?P<operator>DeclareMathOperator)|g?def)\*?\s*"
    r"(?:\{\s*\\(?:[a-zA-Z]+|\d)\s*\}|\\(?:[a-zA-Z]+|\d))\s*"
    r"(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]\n]{0,80})\])?|(?P<slots>(?:#\d)*))\s*(?=\{)"
)
ANY_DEFINER = re.compile(
    r"\\(?:(?P<let>let)|(?P<paired>DeclarePairedDelimiter)|[egx]?def|(?:re)?new(?:command|robustcmd)x?|providecommand"
    r"|(?:New|Renew|Provide|Declare)[A-Za-z]*(?:Command|Delimiter|Symbol|Operator)[A-Za-z]*)(?![a-zA-Z])\*?\s*"
    r"\{?\s*(?P<name>\\[a-zA-Z]+|\\\d)\s*\}?"
    r"(?(let)\s*=?\s*(?P<other>\\[a-zA-Z]+)?)"
    r"(?(paired)(?:\s*\{?(?P<left>\\[a-zA-Z]+|\\?[^\w\s{}])\}?\s*\{?(?P<right>\\[a-zA-Z]+|\\?[^\w\s{}])\}?)?)"
)
MAX_ARGUMENTS = 4  # that are looked for after a customary macro
BRACE = re.compile(r"\\.|[{}]", re.S)


class MacroLimit(Unreadable):
    """Macros that call themselves, or that multiply."""


class Piece(NamedTuple):
    """A command, a character or a run of space, and the offset of the text that it came from."""

    text: str
    at: int


@dataclass(frozen=True)
class Macro:
    body: str | None  # None if its definition could not be read
    arity: int = 0
    default: str | None = None  # of an optional first argument
    has_star: bool = False  # whether a * after its name is part of it


def _unknown(name: str) -> str:
    """A command that no table has, even if the name alone is a familiar one."""
    return f"{name} as it is used here"


def find_macros(text: str) -> Iterator[tuple[int, int, str, Macro]]:
    """The start, end, name and meaning of each definition. One that cannot be read leaves its name unknown."""
    position, known = 0, dict[str, Macro]()
    redefined = {match["name"] for match in ANY_DEFINER.finditer(text)}
    while match := ANY_DEFINER.search(text, position):
        name, position = match["name"], match.end()
        if plain := _plain_definition(text, match.start()):
            position, macro = plain
        elif match["other"] and match["other"] not in redefined:
            macro = Macro(match["other"])
        elif match["left"]:
            macro = Macro(f"{match['left']} #2{match['right']}", 2, "", has_star=True)
        else:
            macro = Macro(None)
        if name not in known or not match[0].lower().startswith(r"\provide"):
            known[name] = macro
        yield match.start(), position, name, known[name]


def _plain_definition(text: str, start: int) -> tuple[int, Macro] | None:
    """Its end and its meaning, if it is of the kind that only substitutes."""
    if (match := DEFINER.match(text, start)) is None:
        return None
    depth = 0
    for brace in BRACE.finditer(text, match.end(), match.end() + limits.MACRO_SIZE):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            body, arity = text[match.end() + 1 : brace.start()], int(match["count"] or len(match["slots"]) // 2)
            body = rf"\operatorname{{{body}}}" if match["operator"] else body
            return brace.end(), Macro(body, arity, match["default"])
    return None


def expand(latex: str, offset: int, macros: Mapping[str, Macro]) -> list[Piece]:
    pending = [
        (Piece(match[0], offset + match.start()), 0) for match in PIECE.finditer(latex) if not _is_comment(match[0])
    ][::-1]
    budget = limits.MACRO_SIZE + limits.MACRO_GROWTH * len(pending)
    done = []
    while pending:
        piece, depth = pending.pop()
        macro = macros.get(piece.text)
        if macro is None and piece.text not in CUSTOMARY:
            done.append(piece)
            continue
        body, arguments = _use(macro, piece, pending) if macro else _customary_use(piece, pending)
        if body is None:
            done.append(Piece(_unknown(piece.text), piece.at))
            continue
        if depth >= limits.MACRO_DEPTH:
            raise MacroLimit(f"{piece.text} expands more than {limits.MACRO_DEPTH} macros deep")
        for text in reversed(_pieces(body)):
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


def _customary_use(use: Piece, pending: Pending) -> tuple[str | None, dict[str, Pending]]:
    """The body that fits the arguments which follow, and those arguments. If none does, they are left in place."""
    forms, form = CUSTOMARY[use.text], ""
    taken: list[tuple[str, Pending]] = []
    if "" not in forms:
        _drop_star(pending)
    while len(taken) < MAX_ARGUMENTS and (opening := _next(pending)) in ("{", "[")[: 1 if taken else 2]:
        form += (pair := "{}" if opening == "{" else "[]")
        taken.append((pair, _take(pending, *pair)))
    if form not in forms:
        for pair, argument in reversed(taken):
            pending += reversed([(Piece(pair[0], use.at), 0), *argument, (Piece(pair[1], use.at), 0)])
    return forms.get(form), _numbered(argument for _, argument in taken)


def _next(pending: Pending) -> str:
    return next((piece.text for piece, _ in reversed(pending) if not piece.text.isspace()), "")


def _drop_star(pending: Pending) -> None:
    if pending and pending[-1][0].text == "*":
        pending.pop()


def _numbered(arguments: Iterable[Pending]) -> dict[str, Pending]:
    return {f"#{number}": argument for number, argument in enumerate(arguments, 1)}


def _use(macro: Macro, use: Piece, pending: Pending) -> tuple[str | None, dict[str, Pending]]:
    """A macro's body and its arguments."""
    arguments = []
    if macro.has_star:
        _drop_star(pending)
    if macro.default is not None:
        given = _next(pending) == "["
        default = [(Piece(text, use.at), 1) for text in _pieces(macro.default)]
        arguments.append(_take(pending, "[", "]") if given else default)
    while len(arguments) < macro.arity:
        arguments.append(_take(pending, "{", "}"))
    return macro.body, _numbered(arguments)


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
