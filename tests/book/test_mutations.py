"""The checking is real: slips made in the book's steps are caught.

By default a seeded slice of the steps get one slip each. `CHALKPROOF_MUTANTS=all` tries every slip in every step.
"""

import os
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from chalkproof import refuter, verifier
from chalkproof.book.checking import Book
from chalkproof.book.edits import edits
from chalkproof.book.steps import _judge_line
from chalkproof.notation.expr import NotationError, Unsupported
from chalkproof.notation.shapes import check
from chalkproof.script.results import Result

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted((ROOT / "derivations").glob("ch*.py"))
EVERY = os.environ.get("CHALKPROOF_MUTANTS") == "all"
KINDS = ("sign", "factor", "index", "transpose", "order", "power", "relation")
STEPS = 12  # of each chapter, in the slice
FOR_THE_PROVER = 1  # mutants a chapter: without the refuter to stop it, a failing search takes about a second


def steps_of(chapter):
    """Every line that claims something, except those that errata expect to fail."""
    script = Book(ROOT).script(chapter)
    assert not script.error
    results = [entry for entry in script.sheet.entries if isinstance(entry, Result)]
    lines = [line for result in results for chain in result.record.chains for line in chain.lines]
    return [line for line in lines if line.claim is not None and line.role != "written"]


def mutants(line, random):
    """The edits of a step's claim, on either side. The slice takes each kind as often as the next."""
    found = list(edits(line.claim))
    kinds = [kind for kind in KINDS if any(edit.kind == kind for edit in found)]
    if EVERY or not kinds:
        return found
    kind = random.choice(kinds)
    return [random.choice([edit for edit in found if edit.kind == kind])]


def fits(claim):
    try:
        check(claim)
    except (NotationError, Unsupported):
        return False
    return True


def is_false(claim, assumptions):
    """Whether direct evaluation finds a point at which it fails. Many edits leave a line true."""
    return refuter.hunt(claim, assumptions).counterexample is not None


def place(line, edit):
    return f"{Path(line.file).name}:{line.line} with {edit.old} changed to {edit.new}"


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_no_wrong_mutant_passes(chapter):
    random, steps, caught = Random(chapter.name), steps_of(chapter), Counter()
    steps = steps if EVERY else random.sample(steps, min(STEPS, len(steps)))
    for line in steps:
        for edit in mutants(line, random):
            if not fits(edit.line) or is_false(edit.line, line.assumptions):
                assert not _judge_line(replace(line, claim=edit.line), ROOT).ok, place(line, edit)
                caught[edit.kind] += 1
    print(f"{chapter.name}: {len(steps)} steps, {caught.total()} wrong mutants caught: {dict(caught)}")
    assert caught.total() >= len(steps) / 4 and len(caught) >= 2


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_the_prover_alone_proves_no_false_mutant(chapter):
    """A verdict asks the refuter first, which could hide an unsound proof from the test above."""
    random, steps, tried = Random(chapter.name), steps_of(chapter), 0
    for line in random.sample(steps, len(steps)):
        usable = [fact for fact in line.by if set(fact.needs) <= set(line.assumptions)]
        given = (*line.assumptions, *(statement for fact in usable for statement in fact.statements))
        for edit in mutants(line, random):
            if fits(edit.line) and is_false(edit.line, line.assumptions):
                outcome = verifier.attempt(edit.line, given)[0]
                assert not (outcome and outcome.proved and not outcome.conditions), place(line, edit)
                tried += 1
        if tried >= FOR_THE_PROVER and not EVERY:
            break
    assert tried >= FOR_THE_PROVER


def test_one_flipped_sign_fails_pytest_at_its_line(tmp_path):
    for folder in ("derivations", "numeric"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    chapter = tmp_path / "derivations" / "ch07_svm_objective.py"
    source, right, wrong = chapter.read_text("utf-8"), "d.equals(log(1 + exp(-z))", "d.equals(log(1 + exp(z))"
    assert source.count(right) == 1
    chapter.write_text(source.replace(right, wrong), "utf-8")
    number = source[: source.index(right)].count("\n") + 1

    command = [sys.executable, "-m", "pytest", "-q", str(chapter)]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=120)

    assert run.returncode == 1, run.stdout
    assert f"ch07_svm_objective.py:{number}" in run.stdout and "refuted" in run.stdout
    assert "1 failed" in run.stdout and "Traceback" not in run.stdout
