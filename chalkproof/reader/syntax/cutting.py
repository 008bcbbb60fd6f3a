"""Cuts formulas into chains, and follows each chain across rows, displays and paragraphs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..text import phrases
from ..text.formulas import Formula
from ..text.spans import BLANK_LINE
from ..text.tokens import Token, spell
from ..text.vocabulary import END_MARKS
from .brackets import next_kind, pair_bars, with_depth
from .chains import Chain, Place, Side

SEPARATORS = ("ROW", "AMP", "GAP", "COMMA", "STOP", "ARROW")
JOINING = ("+", "-", r"\cdot", r"\times", "/")
# Arithmetic that was typed in the prose, next to a formula. A hyphen with space around it may be a dash or a bullet.
_OPERAND = r"(?:\d+(?:\.\d+)?|[A-Za-z])"
_OPERATOR = rf"(?:[+×−÷·]|(?<= )\*(?= )|\b(?:{phrases.OPERATION.pattern})\b)"
ARITHMETIC_BEFORE = re.compile(
    rf"(?:(?<![\w.\\{{]){_OPERAND}(?: *{_OPERATOR} *|[/-])?|(?<=\w )[-−]|[√½¼¾]"
    r"|\b(?:twice|half of|minus) |\b(?:exp|log|ln|sin|cos|det|tr)\(?)\Z"
)
ARITHMETIC_AFTER = re.compile(
    rf" *{_OPERATOR} *(?:{_OPERAND}\b|\Z)| *- *{_OPERAND}(?=[.,]?\s*$)|[/^]{_OPERAND}\b|\d|[²³ᵀ]|<su[bp]>\w</su[bp]>"
    r"| (?:squared|cubed)\b"
)
CONTEXT = 300  # characters of prose kept on each side of a chain


def find_chains(formulas: Sequence[Formula]) -> list[Chain]:
    cutter = _Cutter()
    for formula in formulas:
        cutter.read(formula)
    cutter.mark_fragments()
    _place(cutter.chains)
    return cutter.chains


def _has_relation(tokens: Sequence[Token]) -> bool:
    return any(token.kind == "REL" and not depth for token, depth in with_depth(tokens))


def _segments(tokens: Sequence[Token]) -> Iterator[tuple[list[Token], list[Token]]]:
    """Stretches of a formula, each with the separators and words before it."""
    breaks: list[Token] = []
    segment: list[Token] = []
    after_equation = False
    for position, (token, depth) in enumerate(with_depth(tokens)):
        is_operand = [later.kind for later in tokens[position + 1 : position + 2]] == ["REL"] or segment
        if token.text == "to" and after_equation and not depth:
            token = token._replace(kind="ARROW")
        separates = token.kind in SEPARATORS and token.text not in ("|", r"\|")
        if token.kind in ("AMP", "GAP") and segment and next_kind(tokens, position) == "REL":
            continue
        if not depth and (
            separates or (token.kind == "TEXT" and (phrases.CONNECTIVE.match(token.text) or not is_operand))
        ):
            if segment:
                yield from _opened(breaks, segment)
                breaks, segment = [], []
            breaks.append(token)
        else:
            segment.append(token)
            after_equation |= token.text == "=" and not depth
    yield from _opened(breaks, segment)


def _opened(breaks: list[Token], segment: list[Token]) -> Iterator[tuple[list[Token], list[Token]]]:
    """A remark in brackets, such as (since x > 0), is read as if it had none."""
    outer = [token.text for token, depth in with_depth(segment) if not depth]
    inside = segment[1:-1]
    if breaks and outer == ["(", ")"] and (_has_relation(inside) or any(token.kind == "TEXT" for token in inside)):
        yield from _segments([*breaks, Token("TEXT", "(", segment[0].at), *inside])
    else:
        yield breaks, segment


def _is_label(segment: Sequence[Token]) -> bool:
    """Such as (3), (*) or a single word."""
    return all(
        token.kind in ("OPEN", "CLOSE", "NUMBER", "STOP") or token.text[:7] in ("*", r"\mathrm") for token in segment
    )


def _is_mention(chain: Chain) -> bool:
    return not (chain.relations or (chain.formula.span.display and _has_relation(chain.formula.tokens)))


def _is_layout(breaks: Sequence[Token], before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether a term could run on across the separators: space, a dot as in a.b, or a colon as in 6 : 2."""
    if [token.text for token in breaks] == [":"]:
        return bool(before) and "NUMBER" in (before[-1].kind, after[0].kind)
    return [token.kind for token in breaks] == ["STOP"] or all(token.kind in ("ROW", "AMP", "GAP") for token in breaks)


def _is_fragment(chain: Chain) -> bool:
    """Whether it is mathematics without a relation, and no label, remark or mark at the end of a proof."""
    tokens = chain.sides[0].tokens
    if chain.relations or any(token.kind == "TEXT" or token.text in END_MARKS for token in tokens):
        return False
    if any(token.kind == "UNKNOWN" or token.text == r"\mathrm{mod}" for token in tokens) or [
        token.kind for token in tokens
    ] == ["NUMBER"]:
        return True
    return not _is_label(tokens) and not any(re.match(r"\\mathrm\{..+\}", token.text) for token in tokens)


def _outside(prose: str) -> str:
    return f"“{prose.strip()}” stands outside the formula, and may be more of it"


class _Cutter:
    def __init__(self) -> None:
        self.chains: list[Chain] = []
        self.main: Chain | None = None  # the chain that a row starting with a relation continues
        self.current: Chain | None = None
        self.main_end = 0  # the offset at which it ends so far
        self.is_main_alone = False  # whether it starts a line
        self.is_beside = False  # whether the formula stands right after the last, on its line
        self.cuts: list[tuple[Chain, Side, Chain]] = []  # where only layout parts a chain's side from the next chain

    def read(self, formula: Formula) -> None:
        tokens = pair_bars(formula.tokens)
        between = re.sub(r"</?\w+ ?/?>|&\w+;", "", formula.before)
        adjacent = not re.search(r"[\w&|]", between)  # & and | part the cells of a table
        is_close = self.main and formula.span.start - self.main_end < CONTEXT
        self.is_beside = adjacent and "\n" not in formula.before
        if not (adjacent or (formula.span.display and is_close and self.is_main_alone)):
            self.current = None
            self.main = self.main if is_close and self.is_main_alone and not _has_relation(tokens) else None
        lead = formula.before
        for number, (breaks, segment) in enumerate(_segments(tokens)):
            kinds = {token.kind for token in breaks} | ({"ROW", "FORMULA"} if number == 0 else set())
            words = " ".join(token.text for token in breaks if token.kind in ("TEXT", "STOP", "COMMA"))
            if self.main and self.current:
                self.main.sides[-1].remark += words[:CONTEXT]
            lead += words
            if not segment:
                continue
            if chain := self.continued(kinds, segment, breaks):
                if chain is self.current:
                    chain.sides[-1].tokens += (
                        token for token in breaks if token.kind == "COMMA" and "ROW" not in kinds
                    )
                chain.extend(segment)
                chain.sides[-1].remark += lead[-CONTEXT:]
                self.current = chain
            else:
                chain = Chain(formula, lead)
                is_joined = segment[0].text in JOINING and not formula.before.strip()
                is_near = number or (self.is_beside and (is_joined or not (formula.before or formula.span.display)))
                if self.current and is_near and _is_layout(breaks, self.current.sides[-1].tokens, segment):
                    self.cuts.append((self.current, self.current.sides[-1], chain))
                self.start(chain, kinds, segment)
                if number == 0 and (outside := ARITHMETIC_BEFORE.search(formula.before[-CONTEXT:])):
                    chain.sides[0].lost = _outside(outside[0])
            if self.current is self.main:
                self.main_end = formula.span.end
                self.is_main_alone = formula.span.display or bool(re.search(r"\n\W*\Z", formula.before[-80:]))
            lead = ""
        if self.current and (outside := ARITHMETIC_AFTER.match(formula.after)):
            self.current.sides[-1].lost = _outside(outside[0])
        if formula.problem:
            self.chains.append(Chain(formula, lead))

    def mark_fragments(self) -> None:
        """A stretch that is part of no relation may be part of the side next to it, which then was not read whole."""
        for before, side, after in self.cuts:
            if before.relations and _is_fragment(after):
                side.lost = f"“{spell(after.sides[0].tokens)[:40]}” may be more of this side"
            if after.relations and _is_fragment(before) and not before.lead.endswith("for"):
                after.sides[0].lost = f"“{spell(side.tokens)[:40]}” may be more of this side"

    def continued(self, kinds: set[str], segment: list[Token], breaks: list[Token]) -> Chain | None:
        """The chain that this segment goes on with, if any."""
        chain = self.main if "ROW" in kinds and self.current else self.current
        if chain is None or "ARROW" in kinds:
            return None
        last, is_statement = chain.sides[-1].tokens, _has_relation(segment)
        if segment[0].kind == "REL":
            return chain if "ROW" in kinds or "TEXT" not in kinds else None
        if not last or last[-1].text in JOINING:
            return chain
        if "COMMA" in kinds and not kinds & {"ROW", "TEXT", "AMP"}:
            is_short = len(last) < 8 or any(token.kind == "COMMA" for token in last)
            lists_values = not is_statement and is_short and chain.relations[-1:] and chain.relations[-1].text == "="
            return chain if lists_values or (not chain.relations and breaks[0].text == ",") else None
        if segment[0].text in JOINING and not kinds & {"COMMA", "STOP"}:
            is_indented = "FORMULA" not in kinds and (breaks[-1].kind != "ROW" or not is_statement)
            is_open = not chain.formula.ends_sentence and chain.formula.span.display and chain.relations
            return chain if is_indented or (not is_statement and (is_open or "FORMULA" not in kinds)) else None
        return chain if kinds == {"AMP"} and not chain.relations else None

    def start(self, chain: Chain, kinds: set[str], segment: list[Token]) -> None:
        chain.extend(segment)
        if "ARROW" in kinds:
            chain.premise = self.main
        is_loose = not chain.relations and kinds <= {"ROW", "AMP", "GAP"} and self.main and self.main.relations
        if self.main and is_loose and not _is_label(segment):
            self.main.sides[-1].may_go_on = True
        is_equation = any(relation.text == "=" for relation in chain.relations)
        is_note = "FORMULA" in kinds and not is_equation and (self.is_beside or _is_mention(chain))
        if not self.main or not self.main.relations or (kinds & {"ROW", "ARROW"} and not (is_loose or is_note)):
            self.main = chain
        elif "COMMA" in kinds and "TEXT" not in kinds and len(self.main.relations) == 1 and chain.relations:
            self.main = chain if chain.relations[0].text == "=" and len(segment) > 12 else self.main
        chain.is_aside = chain is not self.main and ("FORMULA" not in kinds or self.is_beside)
        self.chains.append(chain)
        self.current = chain


def _place(chains: list[Chain]) -> None:
    sentence = paragraph = 0
    words, previous = "", None
    for position, chain in enumerate(chains):
        lead = chain.lead
        if previous is None or previous.formula is not chain.formula:
            new_paragraph = bool(BLANK_LINE.search(chain.formula.before) and lead.strip())
            paragraph += new_paragraph
            is_continued = phrases.CONTINUES_SENTENCE.match(lead)
            if (previous and previous.formula.ends_sentence) or (new_paragraph and not is_continued):
                sentence, words = sentence + 1, ""
        parts = phrases.SENTENCE_END.split(re.sub(r"\n\s*\n\s*(?=[^\sa-z])", ". ", lead[-2 * CONTEXT :]))
        if len(parts) > 1:
            sentence, words = sentence + 1, "" if parts[-1].strip() else parts[-2]
        chain.sentence = words = (words + parts[-1])[-CONTEXT:]
        words += phrases.FORMULA
        chain.place = Place(position, sentence, paragraph, chain.formula.section)
        chain.trail = chain.formula.after[:CONTEXT]
        if previous and previous.formula is chain.formula:
            previous.trail = lead
        previous = chain
