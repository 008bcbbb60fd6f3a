"""Pieces of LaTeX into tokens, keeping what a reader of the page would see and dropping how it was typeset."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Sequence
from string import ascii_letters
from typing import NamedTuple

from .. import limits
from ..limits import Unreadable
from . import phrases
from . import vocabulary as words
from .macros import Piece

FUNCTION_IN_RUN = re.compile(r"(.??)(exp|log|ln|sinh?|cosh?|tanh?|max|min|det|sqrt)(.?)")
STYLES = words.BOLD | words.UPRIGHT | words.TEXT | {*words.ALPHABETS, *words.ACCENTS, r"\rm"}
WORDLIKE = re.compile(r"([a-zS])\1|[aeiou].*[aeiou]|^[a-z]+[aeiou][a-z]{2}|^([Vv]ar|[Cc]ov|MSE|MLE|MAP|new|old)$")
SUPERSCRIPTS = {"²": "2", "³": "3", "ᵀ": r"\top"}


class Token(NamedTuple):
    kind: str  # a terminal of the grammar, or ARROW, BAR, GAP, STOP, TEXT or UNKNOWN, which never reach it
    text: str
    at: int


class Group(NamedTuple):
    """What stands between a pair of braces."""

    items: list[Piece | Group]
    at: int
    text: str = "{"


Item = Piece | Group


def tokenize(pieces: Sequence[Piece], lone: Collection[str] = ascii_letters) -> list[Token]:
    """`lone` has the letters that are symbols somewhere in the document, which tells AB from TP."""
    return _Tokenizer(_grouped(pieces), lone).tokens()


def lone_letters(latex: str) -> set[str]:
    return set(re.findall(r"(?<![A-Za-z])[A-Za-z](?![A-Za-z])", re.sub(r"\\[A-Za-z]+|[_^][A-Za-z]", " ", latex)))


def spell(tokens: Sequence[Token]) -> str:
    return "".join(token.text + " " * (token.text[1:].isalpha() and token.text[0] == "\\") for token in tokens).strip()


def _grouped(pieces: Sequence[Piece]) -> list[Item]:
    open_groups: list[list[Item]] = [[]]
    for piece in pieces:
        if piece.text == "{":
            group = Group([], piece.at)
            open_groups[-1].append(group)
            open_groups.append(group.items)
            if len(open_groups) > limits.NESTING:
                raise Unreadable(f"braces are nested more than {limits.NESTING} deep")
        elif piece.text == "}" and len(open_groups) > 1:
            open_groups.pop()
        else:
            open_groups[-1].append(piece)
    return open_groups[0]


def _source(item: Item) -> str:
    return "".join(map(_source, item.items)) if isinstance(item, Group) else item.text


def _is_braced_comma(item: Item) -> bool:
    """As in 1{,}000."""
    return isinstance(item, Group) and _source(item) == ","


def _braced(tokens: list[Token], at: int) -> list[Token]:
    return [Token("LBRACE", "{", at), *tokens, Token("RBRACE", "}", tokens[-1].at if tokens else at)]


def _in_brackets(tokens: list[Token], at: int) -> list[Token]:
    return [Token("OPEN", "(", at), *tokens, Token("CLOSE", ")", tokens[-1].at if tokens else at)]


def _word(text: str, at: int) -> Token:
    if text in words.FUNCTIONS:
        return Token("OP", words.FUNCTIONS[text], at)
    return Token("NAME", text if len(text) == 1 else rf"\mathrm{{{text}}}", at)


class _Tokenizer:
    """Reads one group. Braces that are no command's argument cannot be seen on the page, so they leave no trace."""

    def __init__(self, items: list[Item], lone: Collection[str], depth: int = 0) -> None:
        if depth > 2 * limits.NESTING:
            raise Unreadable(f"commands are nested more than {limits.NESTING} deep")
        self.items, self.position, self.lone, self.depth = items, 0, lone, depth
        self.out: list[Token] = []
        self.tables: list[bool] = []  # for each open environment, whether it is a table or only layout

    def tokens(self) -> list[Token]:
        while self.position < len(self.items):
            self.read(self.next())
        return self.out

    def next(self) -> Item:
        self.position += 1
        return self.items[self.position - 1] if self.position <= len(self.items) else Group([], self.items[-1].at)

    def peek(self) -> str:
        while self.position < len(self.items) and self.items[self.position].text.isspace():
            self.position += 1
        return self.items[self.position].text if self.position < len(self.items) else ""

    def argument(self) -> Item:
        """The next group, or the next piece with any arguments of its own, as in x^\\mathrm{T}."""
        self.peek()
        items = [self.next()]
        while items[-1].text in STYLES:
            self.peek()
            items.append(self.next())
        if items[-1].text in words.TWO_ARGUMENTS and self.peek() == "{":
            items += [self.next(), (self.peek() and self.next()) or Group([], items[0].at)]
        return Group(items, items[0].at)

    def inner(self, *items: Item) -> list[Token]:
        while len(items) == 1 and isinstance(items[0], Group):
            items = tuple(items[0].items)
        return _Tokenizer(list(items), self.lone, self.depth + 1).tokens()

    def rest(self) -> list[Token]:
        items, self.position = self.items[self.position :], len(self.items)
        return self.inner(*items)

    def until(self, closer: str) -> list[Item]:
        """An optional argument, from its opening bracket."""
        start = self.position + 1
        while self.position < len(self.items) and self.next().text != closer:
            pass
        return self.items[start : self.position - 1]

    def emit(self, kind: str, text: str, at: int) -> None:
        self.out.append(Token(kind, text, at))

    def read(self, item: Item) -> None:
        text, at = item.text, item.at
        if isinstance(item, Group):
            self.group(item)
        elif text in words.SPACES:
            self.spaces(at)
        elif text.isspace() or text in words.IGNORED:
            if text == r"\smash" and self.peek() == "[":
                self.until("]")
            if text in (r"\left", r"\right") and self.peek() == ".":
                self.next()
        elif text.isascii() and text.isalpha():
            self.letters(text, at)
        elif text in "0123456789" or (text == "." and self.match(r"\d")):
            self.number(text, at)
        elif text in "_^":
            self.script(text, at)
        elif text == "." and self.take(r"\.\.+"):
            self.emit("OP", r"\dots", at)
        elif text in ":<>=" and self.peek() == "=":
            self.next()
            self.emit("REL", "=" if text == "=" else text + "=", at)
        elif text == "|" and self.take(r"\|"):
            self.emit("BAR", "||", at)
        elif text == r"\sqrt":
            degree = self.inner(*self.until("]")) if self.peek() == "[" else [Token("NUMBER", "2", at)]
            self.out += [Token("BINARY", "root", at), *_braced(self.inner(self.argument()), at), *_braced(degree, at)]
        elif text == r"\Delta" and self.is_before_letter():  # an increment is one name, and no product
            self.decorate(text, self.inner(self.argument()), at)
        elif text == r"\Re" and not self.is_at_set():
            self.emit("UNKNOWN", text, at)  # the real part
        elif text in words.TOKENS:
            self.emit(*words.TOKENS[text], at)
            if text[1:] in words.FUNCTIONS and self.match(r"\[-?\w\] *[({]"):  # in the physics package, a power
                self.emit("UNKNOWN", f"{text}[…]", at)
            if text == "\\\\" and self.match(r"\[-?[\d.]+[a-z]{2}\]"):
                self.until("]")
        elif text.startswith("\\"):
            self.command(text, at)
        else:
            self.character(text, at)

    def is_before_letter(self) -> bool:
        ahead = self.peek()
        return ahead in words.LETTERS | words.BOLD or (ahead.isalpha() and not self.match("[a-z]{3}"))

    def is_at_set(self) -> bool:
        """Whether the piece just read stands where a set does."""
        before = self.out[-1].text if self.out else ""
        after = words.TOKENS.get(self.peek(), ("", self.peek()))[1]
        return before in ("in", "to", "other") or after in ("", "^", "_", "to", r"\times")

    def match(self, pattern: str) -> str:
        """The characters ahead that fit the pattern."""
        ahead = self.items[self.position : self.position + 40]
        found = re.match(pattern, "".join(item.text if len(item.text) == 1 else " " for item in ahead))
        return found[0] if found else ""

    def take(self, pattern: str) -> str:
        text = self.match(pattern)
        self.position += len(text)
        return text

    def group(self, group: Group) -> None:
        tokens = self.inner(group)
        after_function = self.out and self.out[-1].kind == "OP" and self.out[-1].text in words.FUNCTIONS.values()
        is_sum = after_function and any(token.kind == "SIGN" for token in tokens) and tokens[-1].kind != "CLOSE"
        self.out += _in_brackets(tokens, group.at) if is_sum else tokens

    def spaces(self, at: int) -> None:
        """Three or more in a row part two formulas, as a \\quad does."""
        count = 1
        while self.peek() in words.SPACES:
            count += 1
            self.next()
        self.out += [Token("GAP", r"\quad", at)] * (count >= 3)

    def number(self, first: str, at: int) -> None:
        digits = first + self.take(r"\d*")
        while self.position < len(self.items) and _is_braced_comma(self.items[self.position]):
            self.next()
            group = self.take(r"\d+")
            digits += group if len(group) == 3 else "." + group
        self.emit("NUMBER", digits + ("" if "." in digits else self.take(r"\. ?\d+").replace(" ", "")), at)

    def letters(self, first: str, at: int) -> None:
        """A run of letters is a product, unless it spells a function or looks like a word."""
        run = first + self.take("[a-zA-Z]*")
        if run in words.FUNCTIONS and (len(run) > 2 or run == "ln" or self.peek() in ("(", "[", r"\left")):
            parts = [run]
        elif re.fullmatch("tr[A-Z]+", run) or (run == "tr" and self.peek().isupper()):
            parts = ["tr", *run[2:]]
        elif (function := FUNCTION_IN_RUN.fullmatch(run)) and function[2] != "ln" and run != "logit":
            parts = [part for part in function.groups() if part]
        elif self.is_word(run):
            parts = [run]
        else:
            parts = list(run)
        self.out += (_word(part, at) for part in parts)

    def is_word(self, run: str) -> bool:
        if len(run) == 1 or (re.search(r"d[a-z]$|^[ijkl]+$", run) and run != "old"):
            return False
        if len(run) > 2 and WORDLIKE.search(run):
            return True
        is_abbreviation = len(run) > 3 or run.isupper() or (len(run) == 3 and self.peek() in ("(", "[", r"\left"))
        return is_abbreviation and not all(letter in self.lone for letter in run)

    def script(self, mark: str, at: int) -> None:
        if mark == "^" and self.out and self.out[-1].kind in ("NAME", "NUMBER") and (digits := self.take(r"\d\d+")):
            self.emit("UNKNOWN", f"^{digits} without braces", at)  # only the first digit is raised on the page
            return
        argument = self.argument()
        tokens = self.inner(argument)
        if mark == "^" and tokens and all(token.kind == "PRIME" for token in tokens):
            self.out += tokens
        elif tokens:
            if mark == "^" and re.fullmatch(r"\\(math\w+|text\w*|rm|sf) *T", _source(argument).strip()):
                tokens = [Token("NAME", r"\top", at)]
            self.emit("SUB" if mark == "_" else "SUP", mark, at)
            self.out += _braced(tokens, at)

    def command(self, name: str, at: int) -> None:
        if name in words.DROPPED_WITH_ARGUMENT or name == r"\hspace":
            self.take(r"\*")
            if self.peek() == "[":
                self.until("]")
            self.argument()
            self.out += [Token("GAP", r"\quad", at)] * (name == r"\hspace")
        elif name in words.REFERENCES:
            self.argument()
            if self.peek() in ("+", "-", "=", "^") or (self.out and self.out[-1].kind in ("SIGN", "OP", "NUMBER")):
                self.emit("UNKNOWN", name, at)  # it stands for the formula that it refers to
        elif name in (r"\over", r"\choose"):
            above, self.out = self.out, [Token("BINARY", words.TWO_ARGUMENTS[name], self.items[0].at)]
            self.out += _braced(above, at) + _braced(self.rest(), at)
        elif name in words.TWO_ARGUMENTS:
            self.emit("BINARY", words.TWO_ARGUMENTS[name], at)
            self.out += _braced(self.inner(self.argument()), at) + _braced(self.inner(self.argument()), at)
        elif name in words.BOLD or name == r"\bf":
            self.bold(self.rest() if name == r"\bf" else self.inner(self.argument()))
        elif name in words.ALPHABETS or name in words.ACCENTS:
            self.decorate(words.ALPHABETS.get(name) or words.ACCENTS[name], self.inner(self.argument()), at)
        elif name == r"\underline":  # under one letter, it may make another name
            tokens = self.inner(self.argument())
            self.out += [Token("UNKNOWN", name, at)] if [token.kind for token in tokens] == ["NAME"] else tokens
        elif name in words.UPRIGHT or name in words.TEXT:
            self.take(r"\*")
            self.upright(name, self.argument(), at)
        elif name in (r"\underbrace", r"\overbrace"):
            self.out += self.inner(self.argument())
            if self.peek() in ("_", "^"):
                self.next()
                self.argument()
        elif name in (r"\stackrel", r"\overset", r"\underset"):
            self.stacked(self.argument(), self.inner(self.argument()), at)
        elif name in (r"\begin", r"\end"):
            self.environment(name, re.sub(r"(?<!matrix)\*$", "", _source(self.argument())), at)
        elif name == r"\not" and self.peek() == "=":
            self.next()
            self.emit("REL", "!=", at)
        else:
            self.unknown(name, at)

    def unknown(self, name: str, at: int) -> None:
        """The groups that follow may be its arguments, so no part of them is read without it."""
        self.emit("UNKNOWN", name, at)
        while self.peek() == "{":
            self.qualified(name, self.inner(self.next()))

    def qualified(self, unknown: str, tokens: list[Token]) -> None:
        """However these are cut into sides, each one keeps what is unknown."""
        for token in tokens:
            self.out += [token, Token("UNKNOWN", unknown, token.at)] * (token.kind != "UNKNOWN")

    def is_end_of(self, environment: str) -> bool:
        command, *name = self.items[self.position : self.position + 2]
        return command.text == r"\end" and "".join(map(_source, name)).rstrip("*") == environment.rstrip("*")

    def bold(self, tokens: list[Token]) -> None:
        depth = 0
        for token in tokens:
            depth += (token.kind == "LBRACE") - (token.kind == "RBRACE")
            is_name = token.kind == "NAME" or (len(tokens) == 1 and token.text in ("0", "1"))
            self.out.append(token._replace(kind="BOLD") if is_name and depth == 0 else token)

    def decorate(self, command: str, tokens: list[Token], at: int) -> None:
        """An accent or an alphabet makes a new name. A subscript under it still belongs to that name."""
        kinds = [token.kind for token in tokens]
        if kinds[1:2] == ["SUB"] and "SUP" not in kinds and kinds[-1] == "RBRACE":
            tokens, scripts = tokens[:1], tokens[1:]
        else:
            scripts = []
        self.emit("BOLD" if kinds[:1] == ["BOLD"] else "NAME", f"{command}{{{spell(tokens)}}}", at)
        self.out += scripts

    def upright(self, command: str, argument: Item, at: int) -> None:
        text = re.sub(r"\\[ ,;:!]|~", " ", _source(argument))
        is_name = re.fullmatch(r"\s*[A-Za-z][A-Za-z0-9-]*\s*", text)
        if phrases.CONNECTIVE.match(text) and (command in words.TEXT or re.search(r"[a-z]{2}|s\.t", text)):
            self.emit("TEXT", text, at)
        elif phrases.OPERATION.fullmatch(text.strip()):
            self.emit("UNKNOWN", f"“{text.strip()}”", at)
        elif command in words.TYPEFACES and re.fullmatch("[A-SU-Za-z]", text):  # T transposes in any typeface
            self.decorate(words.TYPEFACES[command], self.inner(argument), at)
        elif is_name:
            self.out.append(_word(text.strip(), at))
        elif re.search(r"(?<![\\a-z])[a-z]{2,} +[a-z]{2}", text, re.I):
            self.emit("TEXT", text, at)
        else:
            self.out += self.inner(argument)

    def stacked(self, note: Item, base: list[Token], at: int) -> None:
        if spell(base) == "=":
            is_definition = re.search(r"def|\\Delta|\\triangle|\\vartriangle", _source(note))
            self.emit("REL", ":=" if is_definition else "=?", at)
        elif len(base) == 1 and base[0].kind in ("REL", "ARROW"):
            self.out += base
        else:
            self.out += [*base, Token("SUB", "_", at), *_braced(self.inner(note), at)]

    def environment(self, command: str, name: str, at: int) -> None:
        if command == r"\end":
            self.emit(*(("END", name) if self.tables and self.tables.pop() else ("GAP", "")), at)
            return
        if name not in words.LAYOUTS | words.TABLES:
            self.emit("UNKNOWN", f"the environment {name}", at)
            start = self.position
            while self.position < len(self.items) and not self.is_end_of(name):
                self.position += 1
            self.qualified(f"the environment {name}", self.inner(*self.items[start : self.position]))
            self.position = min(self.position + 2, len(self.items))
            return
        if self.match(r"\[[tbc]\]") and (name.endswith("ed") or name in ("array", "alignedat")):
            self.until("]")
        if name in ("array", "alignat", "alignedat"):
            self.argument()
        bracket = self.out[-1].text if self.out and self.out[-1].kind in ("OPEN", "BAR") else ""
        if bracket == r"\{":
            name = "cases"
            self.out.pop()
        self.tables.append(name in words.TABLES or (name == "array" and bool(bracket)))
        if self.tables[-1]:
            self.emit("BEGIN", name.replace("dcases", "cases"), at)

    def character(self, text: str, at: int) -> None:
        name = unicodedata.name(text[0], "").replace("LAMDA", "LAMBDA").split()
        plain = unicodedata.normalize("NFKC", text)
        if text in SUPERSCRIPTS:
            self.out += [Token("SUP", "^", at), *_braced(self.inner(Piece(SUPERSCRIPTS[text], at)), at)]
        elif name[:1] == ["GREEK"]:
            self.emit("NAME", "\\" + (name[-1].title() if "CAPITAL" in name else name[-1].lower()), at)
        elif name[:1] == ["FULLWIDTH"]:
            self.read(Piece(plain, at))
        elif name[:1] == ["CJK"]:
            self.emit("TEXT", text + self.take(r"[\u4e00-\u9fff]*"), at)
        else:
            self.emit("UNKNOWN", text, at)
