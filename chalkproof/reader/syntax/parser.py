"""Tokens into syntax."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import lark

from .. import limits
from ..limits import Unreadable
from ..text import phrases
from ..text.tokens import Token
from .brackets import CLOSERS, OPENERS
from .ellipses import without_dots
from .nodes import DOTS, TIMES, TRANSPOSES, Node, bracket, is_index, is_shape, negated, run, total

GRAMMAR = """
?start: listing
?listing: relation (COMMA relation)*
?relation: sum (REL sum)*
sum: SIGN* product (SIGN+ product)*
product: item+
?item: atom
     | item SUB argument -> subscript
     | item SUP argument -> superscript
     | item PRIME -> prime
     | item BANG -> factorial
?atom: (NAME | BOLD | NUMBER | OP) -> leaf
     | OPEN listing CLOSE -> enclosed
     | BINARY argument argument -> binary
     | BEGIN row (ROW row)* END -> table
argument: LBRACE (listing | SIGN) RBRACE
row: listing (AMP listing)*
%declare NAME BOLD NUMBER OP SIGN REL COMMA OPEN CLOSE LBRACE RBRACE SUB SUP PRIME BANG BINARY BEGIN END ROW AMP
"""
TOO_DEEP = f"the formula is nested more than {limits.NESTING} deep"
Terminals = tuple[tuple[str, str], ...]


def parse(tokens: Sequence[Token]) -> Node:
    if len(tokens) > limits.SIDE_TOKENS:
        raise Unreadable(f"one side has more than {limits.SIDE_TOKENS} symbols")
    return _parse(tuple((token.kind, token.text) for token in _meaningful(tokens)))


def _meaningful(tokens: Sequence[Token]) -> list[Token]:
    """Without layout, and without the words and punctuation of a table of cases."""
    kept: list[Token] = []
    depth = tables = 0
    for token in tokens:
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
        tables += (token.kind == "BEGIN") - (token.kind == "END")
        if depth > limits.NESTING:
            raise Unreadable(TOO_DEEP)
        if token.kind == "UNKNOWN":
            raise Unreadable(f"no meaning is known for {token.text}")
        if token.kind in ("AMP", "ROW", "END"):
            while kept and kept[-1].kind in ("COMMA", "STOP", "ROW" if token.kind == "END" else "STOP"):
                kept.pop()
        if token.kind == "TEXT":
            word = token.text.strip(" ,.;").lower()
            if not tables or word not in phrases.CASE_WORDS + phrases.LAST_CASE_WORDS:
                raise Unreadable(f"the words “{token.text.strip()}” stand inside the formula")
            kept += [Token("NAME", "otherwise", token.at)] * (word in phrases.LAST_CASE_WORDS)
        elif token.kind != "GAP" and (tables or token.kind not in ("AMP", "ROW")):
            kept.append(token)
    return kept


@lru_cache(maxsize=1 << 12)
def _parse(terminals: Terminals) -> Node:
    try:
        node = _parser().parse(terminals)  # type: ignore[arg-type]
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            raise Unreadable("the formula is incomplete, or a bracket is not closed") from None
        raise Unreadable(f"cannot read the formula at “{error.token}”") from None
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    assert isinstance(node, Node)
    if _height(node) > 2 * limits.NESTING:
        raise Unreadable(TOO_DEEP)
    return node


def _height(node: Node) -> int:
    """Each operator in a run counts as a level, since it may take in all that follows."""
    highest, pending = 0, [(node, 1)]
    while pending:
        node, height = pending.pop()
        height += sum(part.core.kind == "op" and not part.is_op(r"\cdot", r"\times") for part in node.parts)
        highest = max(highest, height)
        pending += ((part, height + 1) for part in node.parts)
    return highest


@cache
def _parser() -> lark.Lark:
    return lark.Lark(GRAMMAR, parser="lalr", lexer=_Lexer, transformer=_Builder())


class _Lexer(lark.lexer.Lexer):
    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, terminals: Terminals) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(kind, text) for kind, text in terminals)


class _Builder(lark.Transformer[lark.Token, Node]):
    def leaf(self, parts: list[lark.Token]) -> Node:
        kind = {"NAME": "name", "BOLD": "name", "NUMBER": "number", "OP": "op"}[parts[0].type]
        return Node(kind, parts[0].value, bold=parts[0].type == "BOLD")

    def listing(self, parts: list[Any]) -> Node:
        return Node("list", " ".join(parts[1::2]), tuple(parts[::2]))

    def relation(self, parts: list[Any]) -> Node:
        return Node("relation", " ".join(parts[1::2]), tuple(parts[::2]))

    def sum(self, parts: list[Any]) -> Node:
        terms: list[Node] = []
        negative = False
        for part in parts:
            if not isinstance(part, Node):
                negative ^= part == "-"
                continue
            term, negative = negated(part, negative), False
            if terms and terms[-1].kind == "run" and terms[-1].parts[-1].is_op(*TIMES):
                term = run([*terms.pop().parts, bracket(term)])  # the sign in a · -b
            terms.append(term)
        return total(without_dots(terms, r"\sum"))

    def product(self, parts: list[Node]) -> Node:
        factors = [part for part in parts if not part.is_op(r"\cdot", r"\times")]
        return run(whole if DOTS in parts and DOTS not in (whole := without_dots(factors, r"\prod")) else parts)

    def enclosed(self, parts: list[Any]) -> Node:
        opening, inside, closing = parts
        is_matrix = inside.kind == "table" and inside.text in ("array", "matrix", "smallmatrix") and opening in "(["
        return inside if is_matrix else Node("bracket", opening + closing, (inside,))

    def binary(self, parts: list[Any]) -> Node:
        return Node(parts[0].value, parts=tuple(parts[1:]))

    def table(self, parts: list[Any]) -> Node:
        return Node("table", parts[0].value, tuple(parts[1:-1:2]))

    def row(self, parts: list[Any]) -> Node:
        return Node("row", parts=tuple(parts[::2]))

    def argument(self, parts: list[Any]) -> Node:
        return parts[1] if isinstance(parts[1], Node) else Node("op", parts[1].value)

    def factorial(self, parts: list[Any]) -> Node:
        return Node("bang", parts=(parts[0],))

    def prime(self, parts: list[Any]) -> Node:
        base = parts[0]
        return replace(base, text=base.text + "'") if base.kind == "name" else Node("prime", parts=(base,))

    def subscript(self, parts: list[Any]) -> Node:
        base, _, script = parts
        name = base.core
        if name.kind != "name":
            return Node("sub", parts=(base, script))
        if is_index(script):
            return base.with_core(replace(name, parts=name.parts + _indices(script)))
        if is_shape(script):
            return Node("sub", parts=(base, script))
        return base.with_core(replace(name, text=f"{name.text}_{{{script}}}"))

    def superscript(self, parts: list[Any]) -> Node:
        base, _, script = parts
        if base.kind == "name" and base.text != "e" and not base.text.startswith(r"\mathbb{R"):
            inside = script.parts[0] if script.kind == "bracket" and script.text in ("()", "[]") else None
            if inside is None and base.bold and not base.key.is_capital and script.letters and script not in TRANSPOSES:
                inside = script  # a vector has no powers
            if inside is not None and is_index(inside) and (len(inside.letters) < 2 or inside.kind == "list"):
                raised = (*base.parts[: base.raised], *inside.entries)
                return replace(base, parts=raised + base.parts[base.raised :], raised=len(raised))
            if script.kind == "op" or (script.is_letter and script.text.startswith(r"\mathrm")):
                return replace(base, text=f"{base.text}^{{{script}}}")
            if script.kind == "run" and script.parts[-1] in TRANSPOSES and len(script.parts) == 2:
                lead = script.parts[0]  # as in x^{(i)T} and w^{*T}
                if lead.kind in ("bracket", "op"):
                    return Node("sup", parts=(self.superscript([base, _, lead]), script.parts[1]))
        return Node("sup", parts=(base, script))


def _indices(script: Node) -> tuple[Node, ...]:
    """The subscripts in x_{ij}, x_{i,j} and x_{12} are two indices each."""
    if script.kind == "number" and len(script.text) == 2 and "0" not in script.text:
        return tuple(Node("number", digit) for digit in script.text)
    return script.scripts
