"""A derivation as a notebook shows it: checked, and typeset in Markdown."""

from __future__ import annotations

from pathlib import Path

from ..notation.latex import latex
from ..script.results import Result
from .items import Items
from .report import Chain, Derivation, Step
from .terminal import Printer

LINKS = {"<=": r"\le", ">=": r"\ge", "implies": r"\implies", "iff": r"\iff"}


def markdown(result: Result) -> str:
    item = Items(Path(result.file).parent)[result]
    parts = [f"**{item.title}** ({item.standing})", item.prose]
    if isinstance(item, Derivation) and (declared := (*item.shapes, *item.declared)):
        parts.append(f"Let {', '.join(f'${latex(statement)}$' for statement in declared)}.")
    for chain in item.chains if isinstance(item, Derivation) else ():
        assumed = ", ".join(f"${latex(statement)}$" for statement in chain.assumed)
        parts += [chain.prose, assumed and f"Assume {assumed}.", _aligned(chain)]
    if isinstance(item, Derivation) and item.inherited:
        parts.append(f"Rests on {', '.join(item.inherited)}.")
    failures = Printer(lambda file: "line").failures([item], item.problems)
    return "\n\n".join(part for part in (*parts, *(f"```text\n{words}\n```" for words in failures)) if part)


def _aligned(chain: Chain) -> str:
    def row(step: Step) -> str:
        link, line = step.typeset(LINKS)
        return rf"&{link} {step.quoted if line is None else latex(line)} && \text{{{step.status}}}"

    return "$$\\begin{aligned}\n" + " \\\\\n".join(map(row, chain.lines)) + "\n\\end{aligned}$$"


Result.markdown = markdown
