"""How deep in brackets each token is, and which vertical bars are brackets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..text.tokens import Token

OPENERS, CLOSERS = ("OPEN", "LBRACE", "BEGIN"), ("CLOSE", "RBRACE", "END")
OPERAND_ENDS = (*CLOSERS, "NAME", "BOLD", "NUMBER", "PRIME", "BANG")


def pair_bars(tokens: Sequence[Token]) -> list[Token]:
    out: list[Token] = []
    waiting: list[list[int]] = [[]]  # for each level of brackets, where its unclosed bars are in `out`
    for token in tokens:
        if token.kind == "BAR":
            _place(token, out, waiting[-1])
            continue
        if token.kind in OPENERS:
            waiting.append([])
        elif token.kind in (*CLOSERS, "REL", "ROW"):
            _give_up(out, waiting[-1])
            if token.kind in CLOSERS and len(waiting) > 1:
                waiting.pop()
        out.append(token)
    _give_up(out, waiting[-1])
    return out


def _place(bar: Token, out: list[Token], waiting: list[int]) -> None:
    may_close = bool(waiting) and (out[-1].kind in OPERAND_ENDS or out[-1].text == r"\cdot")
    if bar.text == "||" and may_close and out[waiting[-1]].text == "|":  # as in |a||b|
        for _ in range(2):
            _place(bar._replace(text="|"), out, waiting)
        return
    text = r"\|" if bar.text == "||" else bar.text
    if may_close and out[waiting[-1]].text == text:
        waiting.pop()
        out.append(Token("CLOSE", text, bar.at))
    else:
        waiting.append(len(out))
        out.append(Token("OPEN", text, bar.at))


def _give_up(out: list[Token], waiting: list[int]) -> None:
    while waiting:
        position = waiting.pop()
        evaluates = [token.kind for token in out[position + 1 : position + 2]] in (["SUB"], ["SUP"])
        out[position] = out[position]._replace(kind="OP" if evaluates else "COMMA")


def with_depth(tokens: Sequence[Token]) -> Iterator[tuple[Token, int]]:
    """A bracket that a row leaves open is given up where a new row starts with a relation."""
    depth = tables = 0
    for position, token in enumerate(tokens):
        if token.kind == "ROW" and not tables and next_kind(tokens, position) == "REL":
            depth = 0
        depth = max(depth - (token.kind in CLOSERS), 0)
        yield token, depth
        depth += token.kind in OPENERS
        tables += (token.kind == "BEGIN") - (token.kind == "END")


def next_kind(tokens: Sequence[Token], position: int) -> str:
    """Of the next token that is not space."""
    return next((later.kind for later in tokens[position + 1 : position + 6] if later.kind not in ("AMP", "GAP")), "")
