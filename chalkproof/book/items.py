"""Turning a script's entries into the report's items, each with the standing of all that it rests on."""

from __future__ import annotations

import linecache
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..notation import tree as t
from ..script.definitions import AssumptionEntry, DefinitionEntry
from ..script.entries import Entry
from ..script.exhibits import ExperimentEntry, FigureEntry, RemarkEntry, TieEntry
from ..script.facts import Fact
from ..script.results import ErratumEntry, Result, TheoremEntry
from ..verdict import Status, Verdict
from . import report as r
from .errors import problem_from
from .experiments import run_experiment
from .kinds import kinds, shapes
from .layout import relative
from .report import Standing
from .source import statement_at
from .steps import conclusion_fault, judge_chains
from .ties import describe_tie, run_tie
from .uses import formulas, own_functions, uses

Outcome = dict[str, Any]  # the fields of an item that take work to find


class Items:
    """Each entry's item, made on first use. `outcomes` may be filled beforehand, by other processes."""

    def __init__(self, root: Path, experiments: bool = True, seed: int | None = None, ties: bool = True) -> None:
        self.root, self.experiments, self.seed, self.ties = root, experiments, seed, ties
        self.outcomes: dict[Entry, Outcome] = {}
        self._made: dict[Entry, r.Item] = {}

    def takes_work(self, entry: Entry) -> bool:
        if isinstance(entry, TieEntry):
            return self.ties
        return isinstance(entry, Result) or (self.experiments and isinstance(entry, ExperimentEntry))

    def work(self, entry: Entry) -> Outcome:
        """Judge or run one entry. This depends on no other entry's outcome."""
        try:
            if isinstance(entry, Result):
                return {"chains": judge_chains(entry, self.root)}
            if isinstance(entry, TieEntry):
                return {**run_tie(entry), "standing": Standing.TESTED}
            assert isinstance(entry, ExperimentEntry)
            return {**run_experiment(entry, self._seed(entry)), "standing": Standing.TESTED}
        except (Exception, SystemExit) as error:
            return self._failure(entry, error)

    def __getitem__(self, entry: Entry) -> r.Item:
        if entry not in self._made:
            try:
                self._made[entry] = self._make(entry)
            except Exception as error:  # the author's own code, such as a function's derivative, runs here too
                self._made[entry] = r.Prose(**self._heading(entry), **self._failure(entry, error))
        return self._made[entry]

    def _failure(self, entry: Entry, error: BaseException) -> Outcome:
        return {"problems": (problem_from(error, self.root, entry.file, entry.line),), "standing": Standing.FAILED}

    def _seed(self, entry: ExperimentEntry) -> int:
        return entry.seed if self.seed is None else self.seed

    def _heading(self, entry: Entry) -> Outcome:
        return {
            "id": entry.id,
            "name": entry.name,
            "chapter": entry.sheet.slug if entry.sheet else "",
            "file": relative(entry.file, self.root),
            "line": entry.line,
            "title": entry.title,
            "prose": entry.prose,
            "covers": entry.covers,
            "source": statement_at("".join(linecache.getlines(entry.file)), entry.line),
        }

    def _make(self, entry: Entry) -> r.Item:
        if self.takes_work(entry) and entry not in self.outcomes:
            self.outcomes[entry] = self.work(entry)
        fields = {**self._heading(entry), "uses": _ids(uses(entry)), **self.outcomes.get(entry, {})}
        match entry:
            case Result():
                return self._result(entry, fields)
            case DefinitionEntry(definition=definition):
                left = t.Named(definition, definition.parameters, definition.body)
                return r.Definition(**fields, left=left, body=definition.body, declared=kinds(definition.parameters))
            case AssumptionEntry():
                return r.Assumption(**fields, statements=entry.statements())
            case FigureEntry():
                slider = r.Slider(entry.label, entry.values, entry.default) if entry.values else None
                fields |= {"caption": entry.caption, "alt": entry.alt}
                return r.Figure(**fields, draw=entry.draw, slider=slider, panels=entry.panels)
            case ExperimentEntry():
                return r.Experiment(**fields, seed=self._seed(entry))
            case TieEntry():
                return r.Tie(**{**fields, **describe_tie(entry)})
            case RemarkEntry():
                return r.Remark(**fields, standing=Standing.CITED)
        return r.Prose(**fields)

    def _result(self, entry: Result, fields: Outcome) -> r.Derivation:
        record, chains = entry.record, self._resting(entry, fields.get("chains", ()))
        problems = (*fields.get("problems", ()), *self._faults(entry, chains))
        lines = (line for chain in chains for line in chain.lines if line.standing != Standing.UNCHECKED)
        standings = [line.standing for line in lines]
        if isinstance(entry, TheoremEntry) and standings == [Standing.PROVED]:
            standings = [Standing.CITED]  # it is shown as the author offered it
        fields |= {
            "chains": chains,
            "closing": record.said,
            "problems": problems,
            "standing": Standing.FAILED if problems else Standing.worst(*standings or [Standing.UNCHECKED]),
            "assumptions": record.assumptions,
            "declared": kinds(formulas(entry)),
            "shapes": shapes(formulas(entry)),
            "inherited": self._inherited(entry),
            "cited_axioms": self._cited_axioms(entry),
        }
        if not isinstance(entry, ErratumEntry):
            return (r.Theorem if isinstance(entry, TheoremEntry) else r.Derivation)(**fields)
        wrong = [line for chain in record.chains for line in chain.lines if line.role == "written"]
        missing = record.assumptions[len(wrong[0].assumptions) :] if wrong else ()
        return r.Erratum(**fields, fault=entry.fault, missing=missing, written=entry.written, corrected=entry.corrected)

    def _resting(self, entry: Result, judged: tuple[r.Chain, ...]) -> tuple[r.Chain, ...]:
        """The chains, with no step standing better than the facts that it was given."""
        done: list[list[r.Step]] = []

        def standing(fact: Fact) -> Standing:
            if fact.source is entry and (reach := fact.origin.reach):
                steps = done[reach[0]][: reach[1]]
                return Standing.worst(*(step.standing for step in steps if step.status))
            return self[fact.source].standing

        for recorded, chain in zip(entry.record.chains, judged, strict=False):
            done.append([])
            for line, step in zip(recorded.lines, chain.lines, strict=True):
                beneath = Standing.worst(*map(standing, line.by))
                if (step.ok or step.follows) and beneath in (Standing.BLOCKED, Standing.FAILED):
                    source = next(fact.source for fact in line.by if standing(fact) == beneath)
                    name = "an earlier step" if source is entry else source.name
                    verdict = Verdict(Status.UNDECIDED, f"it rests on {name}, which fails")
                    step = replace(step, verdict=verdict, ok=False, standing=Standing.BLOCKED)
                done[-1].append(replace(step, standing=Standing.worst(step.standing, beneath)) if step.ok else step)
        return tuple(replace(chain, lines=tuple(lines)) for chain, lines in zip(judged, done, strict=True))

    def _faults(self, entry: Result, chains: tuple[r.Chain, ...]) -> list[r.Problem]:
        """A body that raised, or that checks less than it seems to."""
        if entry.error:
            return [problem_from(entry.error, self.root, entry.file, entry.line)]
        lone = [chain.lines[0] for chain in chains if len(chain.lines) == 1]
        if idle := next((line for line in lone if not line.status and not line.role), None):
            return [r.Problem(idle.file, idle.line, "nothing follows this d.start: add a step, or use d.show")]
        for chain in chains:
            if fault := conclusion_fault(chain):
                last = chain.lines[-1]
                return [r.Problem(last.file, last.line, f"this chain concludes {chain.conclusion}, but {fault}")]
        steps = [line for chain in entry.record.chains for line in chain.lines if line.claim is not None]
        wrong = [step for step in steps if step.role == "written"]
        lack = ""
        if not isinstance(entry, ErratumEntry):
            lack = "" if steps else "has no steps"
        elif entry.fault in ("false", "ill-formed"):
            lack = "" if 0 < len(wrong) < len(steps) else "needs both d.written and a correction"
        return [r.Problem(relative(entry.file, self.root), entry.line, f"{entry.name} {lack}")] if lack else []

    def _inherited(self, entry: Result) -> tuple[str, ...]:
        facts = (fact for chain in entry.record.chains for line in chain.lines for fact in line.by)
        named = (statement for fact in facts for statement in (*fact.statements, *fact.needs))
        found = [*_ids([*entry.record.hypotheses, *own_functions([*formulas(entry), *named])])]
        for used in uses(entry):
            if isinstance(used, Result) and isinstance(item := self[used], r.Derivation):
                marked = isinstance(item, r.Theorem) or any(s.mark and s.status != "proved" for s in item.steps)
                discharged = _ids(it for it in used.record.hypotheses if not it.function)  # proved where it was used
                found += [*([item.id] if marked else []), *(name for name in item.inherited if name not in discharged)]
        return tuple(dict.fromkeys(found))

    def _cited_axioms(self, entry: Result) -> tuple[str, ...]:
        cited = (self[used] for used in uses(entry) if isinstance(used, Result))
        return tuple(name for item in cited if isinstance(item, r.Derivation) for name in item.axioms)


def _ids(entries: Iterable[Entry]) -> tuple[str, ...]:
    return tuple(entry.id for entry in entries)
