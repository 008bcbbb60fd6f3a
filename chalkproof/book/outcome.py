"""What a whole run comes to. Only what was checked can pass."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .report import Derivation, Experiment, Item, Report, Standing, Step, Tie


@dataclass(frozen=True)
class Outcome:
    reports: Sequence[Report]
    strict: bool = False

    @property
    def items(self) -> list[Item]:
        return [item for report in self.reports for item in report.every_item]

    @property
    def steps(self) -> list[Step]:
        return [step for item in self.items if isinstance(item, Derivation) for step in item.steps]

    @property
    def unsettled(self) -> list[Step]:
        """The steps of documents that were skipped, or neither proved nor refuted."""
        passing = (step for step in self.steps if step.ok and not step.mark and step.role != "written")
        return [step for step in passing if step.status in ("skipped", "tested", "undecided")]

    @property
    def unread(self) -> list[str]:
        """The files with mathematics, in the whole or in a part, that was not read."""
        files = [chapter.file for report in self.reports for chapter in report.files if chapter.notes]
        return files + [omission.file for report in self.reports for omission in report.omissions if omission.is_gap]

    @property
    def is_empty(self) -> bool:
        """Whether nothing was checked."""
        runs = (item for item in self.items if isinstance(item, Experiment | Tie))
        judged = any(step.verdict and step.mark != "cited" for step in self.steps)
        return not judged and all(run.standing == Standing.UNCHECKED for run in runs)

    @property
    def exit_status(self) -> int:
        fails_strict = self.strict and (self.is_empty or bool(self.unread))
        return max([int(fails_strict), *(report.exit_status for report in self.reports)])

    @property
    def name(self) -> str:
        if self.exit_status:
            return "failed"
        if self.is_empty:
            return "nothing checked"
        return "partly checked" if self.unsettled or self.unread else "passed"
