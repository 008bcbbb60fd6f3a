"""The report as text. pytest and the site's build print the same words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from textwrap import shorten

from click import style

from ..notation import tree as t
from .discovery import beside_book
from .outcome import Outcome
from .report import Derivation, Experiment, Item, Omission, Problem, Report, Row, Standing, Step, Tie

COLOURS = {"proved": "green", "tested": "yellow", "cited": "yellow", "skipped": "yellow", "conditional": "yellow"}
SIGNS = {"passed": "ok  ", "partly checked": "part", "nothing checked": "none", "failed": "FAIL"}
OUTCOME_COLOURS = {"passed": "green", "partly checked": "yellow", "nothing checked": "yellow", "failed": "red"}
MAX_NAMED = 8  # files left out for one cause, unless every step is shown
MAX_FORMULA = 600  # characters
MAX_LEFTOVER = 240  # a longer one is a thicket of indices, and suggests no line


@dataclass(frozen=True)
class Printer:
    """`locate` turns a file named from the book's root into the name to print."""

    locate: Callable[[str], str] = str
    colour: bool = False

    def paint(self, words: str, colour: str | None = None, bold: bool = False) -> str:
        return style(words, fg=colour, bold=bold) if self.colour else words

    def head(self, file: str, line: int, label: str, words: str, colour: str = "red", cell: int | None = None) -> str:
        place = f"{self.locate(file)}:{line}:" if cell is None else f"{self.locate(file)}:cell {cell}:{line}:"
        return f"{self.paint(place, bold=True)} {self.paint(label + ':', colour, bold=True)} {words}"

    def problem(self, problem: Problem) -> str:
        return self.head(problem.file, problem.line, "error" if problem.unusable else "failed", problem.message)

    def row(self, row: Row) -> str:
        return self.head(row.file, row.line, "uncovered", f"nothing covers {row.id} ({row.kind}): {row.title}")

    def step(self, item: Item, step: Step) -> str:
        reason = step.verdict.reason if step.verdict else step.skipped
        if step.verdict and step.verdict.counterexample and step.status == "refuted":
            reason = "this step is false"  # the rows below give the point
        colour = COLOURS.get(step.status, "yellow") if step.ok else "red"
        label = f"{step.status}{', as expected' if step.role == 'written' and step.ok else ''}"
        if step.status == "proved" and step.standing in (Standing.TESTED, Standing.CITED):
            label, colour = f"proved from what is {step.standing}", "yellow"
        words = f"{reason} [{item.name}]" if item.title else reason
        lines = [self.head(step.file, step.line, label, words, colour, step.cell)]
        lines += (f"    {self.paint(f'{name:<10}', 'cyan')}{value}" for name, value in _details(step) if value)
        return "\n".join(lines)

    def failures(self, items: Iterable[Item], problems: Iterable[Problem] = ()) -> list[str]:
        found = [self.step(item, step) for item in items for step in getattr(item, "steps", ()) if not step.ok]
        return [*found, *map(self.problem, problems)]

    def report(self, report: Report, every_step: bool = False) -> Iterator[str]:
        """A line for each chapter, then a block for each thing that fails or is worth a remark."""
        for chapter in report.files:
            well = not chapter.problems and all(item.ok and item.standing != Standing.BLOCKED for item in chapter.items)
            name = Outcome([Report(report.root, (chapter,))]).name if well else "failed"
            sign = self.paint(SIGNS[name], OUTCOME_COLOURS[name], bold=not well)
            stopped = chapter.problems or any(item.problems for item in chapter.items if isinstance(item, Derivation))
            yield f"{sign} {self.locate(chapter.file)}: {summary(chapter.items)}{'; an error' if stopped else ''}"
            yield from (f"     {note}" for note in chapter.notes)
        yield from self.omissions(report.omissions, every_step)
        for item, step in report.steps():
            if every_step or not step.ok:
                yield "\n" + self.step(item, step)
            elif step.role != "written":
                yield from (self.head(step.file, step.line, "note", said, "cyan", step.cell) for said in step.remarks)
        for item in report.all(Derivation):
            if item.standing == Standing.PROVED and item.unneeded:
                words = f"{item.name} does not need to assume {', '.join(map(str, item.unneeded))}"
                yield self.head(item.file, item.line, "note", words, "cyan")
        yield from ("\n" + self.problem(problem) for problem in report.problems)
        yield from map(self.row, report.uncovered)

    def omissions(self, omissions: Iterable[Omission], every_file: bool = False) -> Iterator[str]:
        by_cause: dict[str, list[str]] = {}
        for omission in omissions:
            by_cause.setdefault(omission.cause, []).append(self.locate(omission.file))
        for cause, files in by_cause.items():
            named = files if every_file else files[:MAX_NAMED]
            others = f" and {len(files) - len(named)} more" * (named != files)
            yield f"{self.paint('not read:', 'yellow')} {', '.join(named)}{others}: {cause}"

    def outcome(self, outcome: Outcome) -> str:
        """The last word, with how much was checked and how much was not."""
        words = summary(outcome.items)
        if count := len(outcome.unread):
            words += f"; mathematics in {count} file{'s' * (count != 1)} was not read"
        if outcome.strict and outcome.is_empty:
            words += "; nothing was checked"
        return f"{self.paint(outcome.name.capitalize(), OUTCOME_COLOURS[outcome.name], bold=True)}: {words}."


def _details(step: Step) -> Iterator[tuple[str, str]]:
    def shown(*formulas: object) -> str:
        return shorten(", ".join(map(str, formulas)), MAX_FORMULA, placeholder=" …")

    claim, verdict = step.claim, step.verdict
    yield "typed", " ".join(step.quoted.split())
    if step.standing == Standing.BLOCKED:
        return
    if isinstance(claim, t.Relation):
        yield "left", "   " + shown(claim.left)
        yield "right", f"{claim.op:<3}{shown(claim.right)}"
    elif claim is not None or step.expr is not None:
        yield "line", shown(step.expr if claim is None else claim)
    yield "given", shown(*step.given)
    yield "declared", shown(*step.declared)
    if verdict and (point := verdict.counterexample):
        yield "at", ", ".join(f"{name} = {value}" for name, value in point.values)
        yield "there", point.left and f"left is {point.left}, right is {point.right}"
        yield "note", point.note
    yield "witness", str(step.witness or "")
    if verdict:
        leftover = "" if verdict.leftover is None else str(verdict.leftover)
        yield "needs", shown(*verdict.conditions)
        yield "left over", leftover if len(leftover) <= MAX_LEFTOVER else ""
        yield "unneeded", shown(*verdict.unused)
        yield "confirmed", verdict.confirmation
    yield from (("hint", hint) for hint in step.hints)
    yield from (("note", remark) for remark in step.remarks)
    if step.status == "tested" and not step.ok and not step.quoted:
        first = "insert a line between these two" if step.link else "show a smaller step first"
        yield "hint", f"{first}, name a result in by=, or accept the step with tested=True"


def summary(items: Iterable[Item]) -> str:
    """Counts in which nothing short of a proof passes for one."""
    counts: dict[str, Counter[str]] = {"step": Counter(), "experiment": Counter(), "tie": Counter()}
    for item in items:
        if isinstance(item, Derivation):
            counts["step"].update(map(_outcome, item.steps))
        elif isinstance(item, Experiment | Tie):
            counts[item.kind][{Standing.TESTED: "passed", Standing.FAILED: "failed"}.get(item.standing, "not run")] += 1
    parts = [_counted(noun, outcomes) for noun, outcomes in counts.items() if outcomes]
    return "; ".join(parts) or "no steps"


def _outcome(step: Step) -> str:
    if step.ok and step.role == "written":
        return "wrong as expected"
    if step.standing in (Standing.TESTED, Standing.CITED, Standing.BLOCKED):
        return step.standing.value if step.mark or not step.ok else f"resting on what is {step.standing}"
    return step.status


def _counted(noun: str, outcomes: Counter[str]) -> str:
    total = f"{outcomes.total()} {noun}{'s' * (outcomes.total() != 1)}"
    if len(outcomes) == 1:
        return f"{total} {next(iter(outcomes))}"
    order = sorted(outcomes, key=lambda outcome: (outcome not in ("proved", "passed"), outcome))
    return f"{total} ({', '.join(f'{outcomes[outcome]} {outcome}' for outcome in order)})"


def failures(report: Report) -> str:
    """All that fails, and nothing else."""
    printer = Printer()
    return "\n\n".join([*printer.failures(report.every_item, report.problems), *map(printer.row, report.uncovered)])


def extent(report: Report) -> Iterator[str]:
    """How much of a book without a mistake was checked, and what was not."""
    yield from (f"{file.file}: {note}" for file in report.files for note in file.notes)
    report = replace(report, omissions=(*report.omissions, *beside_book(report.root)))
    yield from Printer().omissions(report.omissions)
    yield Printer().outcome(Outcome([report]))
