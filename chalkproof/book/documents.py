"""A document as a chapter: its text in pieces, each followed by the steps found in it."""

from __future__ import annotations

import re
from itertools import groupby
from pathlib import Path
from typing import Any

from .. import reader
from .hints import hints
from .layout import relative
from .report import Chain, Chapter, Derivation, Item, Problem, Prose, Standing, Step

MAX_HINTED = 20


def read_chapter(path: Path, folder: Path, root: Path, slug: str, strict: bool = False) -> Chapter:
    """Nothing outside `folder` is read, and files are named from `root`."""
    file = relative(path, root)
    try:
        document = reader.check_document(path, folder)
    except reader.DocumentError as error:
        return Chapter(slug=slug, file=file, title=path.stem, problems=(_problem(str(error), path, file),))
    text, items = document.text, list[Item]()
    hinted = [step for step in document.steps if step.is_mistake][:MAX_HINTED]

    def add(kind: type[Item], line: int, **fields: Any) -> None:
        name = f"{'steps' if kind is Derivation else 'prose'}-{len(items) // 2 + 1}"
        items.append(kind(id=f"{slug}.{name}", name=name, chapter=slug, file=file, line=line, **fields))

    def paragraph_end(step: reader.Step) -> int:
        gap = text.find("\n\n", step.end)
        return len(text) if gap < 0 else gap

    heading = re.match(r"(?s:---\n.*?\n---\n)?\s*(?:# .*)?", text)
    start = heading.end() if heading else 0
    for end, found in groupby(sorted(document.steps, key=paragraph_end), paragraph_end):
        steps = [_step(step, file, strict, step in hinted) for step in found]
        add(Prose, steps[0].line, prose=text[start:end].strip("\n"))
        chains = tuple(Chain((step,)) for step in steps)
        add(Derivation, steps[0].line, chains=chains, standing=Standing.worst(*(step.standing for step in steps)))
        start = end
    add(Prose, text.count("\n", 0, start) + 1, prose=text[start:].strip("\n"))
    return Chapter(slug=slug, file=file, title=document.title, source=text, items=tuple(items), notes=document.notes)


def _step(step: reader.Step, file: str, strict: bool, hinted: bool) -> Step:
    proved = step.status == "proved"
    ok = proved if strict else not step.is_mistake
    return Step(
        file=file,
        line=step.line,
        cell=step.cell,
        expr=step.claim,
        quoted=step.latex,
        claim=step.claim,
        given=step.given,
        verdict=step.verdict,
        skipped="" if step.verdict else step.cause,
        ok=ok,
        standing=Standing.PROVED if proved else Standing.UNCHECKED if ok else Standing.FAILED,
        hints=hints(step.claim, step.given) if hinted and step.claim is not None else (),
        remarks=step.verdict.remarks if step.verdict else (),
    )


def _problem(message: str, path: Path, file: str) -> Problem:
    """The reader's message already opens with the file, and perhaps a line."""
    opening = re.match(rf".*?{re.escape(path.name)}(?::(\d+))?: ", message)
    return Problem(file, int(opening[1] or 1), message[opening.end() :]) if opening else Problem(file, 1, message)
