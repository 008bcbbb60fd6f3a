"""Checks a document from its file to its steps."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..verdict import Status
from .context.knowledge import Knowledge
from .context.roles import study
from .document import Document, Step
from .judging.outcomes import Outcome, judge_link
from .syntax.chains import EQUALS, Chain, Link, Side, letters_of
from .syntax.cutting import find_chains
from .syntax.quoting import Quoter
from .text.formulas import Formula, formula_at, read_formulas
from .text.markup import Markup, strip_markup
from .text.sources import Source, load
from .text.surroundings import declarations_beside, macros_in, shared_macros
from .text.unread import notes_on_unread

SKIP = re.compile(r"\s*skip\b", re.I)


def check_document(path: Path, root: Path) -> Document:
    """Judge every step. `root` is the folder being checked: macros and declarations are looked for only inside it."""
    source = load(path, root)
    markup, macros = strip_markup(source), shared_macros(source, root)
    declared: list[Formula] = []
    for beside in declarations_beside(path, root):
        macros |= macros_in(beside.text)
        declared += read_formulas(beside, Markup(beside.text), macros, pinned=True)
    formulas = read_formulas(source, markup, macros)
    chains = find_chains([*declared, *formulas])
    knowledge, links = study(chains)
    steps = _Checker(source, markup, formulas, knowledge).steps(chains, links)
    notes = notes_on_unread(source, markup, formulas, root)
    return Document(path, markup.title or path.stem, source.text, steps, tuple(notes))


class _Checker:
    def __init__(self, source: Source, markup: Markup, formulas: list[Formula], knowledge: Knowledge) -> None:
        self.source, self.knowledge, self.formulas = source, knowledge, formulas
        self.quoter = Quoter(source.text, formulas)
        self.misfits: set[str] = set()
        skips = (end for start, end in markup.directives if SKIP.match(source.text, start, end))
        self.waived = {formula_at(self.formulas, end) + 1 for end in skips}

    def steps(self, chains: list[Chain], links: list[Link]) -> tuple[Step, ...]:
        unread = [(chain.formula, cause) for chain in chains if (cause := chain.formula.problem or chain.buried)]
        steps = [
            Step(*self.source.locate(each.span.start), each.span.end, each.span.latex, cause=cause)
            for each, cause in unread
            if not each.pinned
        ]
        for _, group in groupby(links, key=lambda link: link.chain):
            steps += self.chain_steps(list(group))
        return tuple(sorted(steps, key=lambda step: step.end))

    def chain_steps(self, links: list[Link]) -> Iterator[Step]:
        sound: Side | None = None  # the last side before a mistake
        for link in links:
            left = link.sides[0]
            if formula_at(self.formulas, link.chain.relations[link.number].at) in self.waived:
                yield self.step(link, left, Outcome(cause="the document asks for it to be skipped"))
                continue
            outcome = judge_link(self.knowledge, link, left)
            if sound and link.relation in EQUALS and not outcome.holds:
                resumed = judge_link(self.knowledge, link, sound)
                if not resumed.is_mistake or outcome.claim is None:
                    left, outcome = sound, resumed
            outcome = self.once(outcome)
            sound = (sound or left) if outcome.is_mistake and link.relation in EQUALS else None
            if link.relation in EQUALS and not outcome.holds and not outcome.is_mistake:
                is_square = bool(left.node and left.node.kind == "sup")
                if not link.is_restatement or is_square:  # P² = P defines nothing
                    self.knowledge.leave_unsettled(link, link.chain.place.position)
                if link.is_restatement and not (is_square and letters_of(left) & letters_of(link.sides[1])):
                    continue
            yield self.step(link, left, outcome)

    def once(self, outcome: Outcome) -> Outcome:
        """Shapes that do not fit in a definition are one mistake, however often it is used."""
        if outcome.verdict is None or outcome.status != Status.INVALID:
            return outcome
        is_new = outcome.verdict.reason not in self.misfits
        self.misfits.add(outcome.verdict.reason)
        return outcome if is_new else Outcome(cause=f"{outcome.verdict.reason}, as in an earlier step")

    def step(self, link: Link, left: Side, outcome: Outcome) -> Step:
        relation, right = link.chain.relations[link.number], link.sides[1]
        first, last = (right.tokens or [relation])[0], (right.tokens or [relation])[-1]
        latex = self.quoter.quote(left, relation, right)
        end = self.formulas[formula_at(self.formulas, last.at)].span.end
        return Step(
            *self.source.locate(first.at), end, latex, outcome.claim, outcome.given, outcome.verdict, outcome.cause
        )
