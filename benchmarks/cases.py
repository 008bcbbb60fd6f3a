"""A step in plain SymPy, with what is known of it. The answers are model-labelled.

true:   defined and correct wherever the givens hold, at every size.
false:  defined and wrong at some point where the givens hold.
unsafe: undefined at some point where the givens hold, or the givens hold nowhere.
"""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

Truth = Literal["true", "false", "unsafe"]
BATCHES = sorted(int(path.stem.removeprefix("batch_")) for path in Path(__file__).parent.glob("steps/batch_*.py"))


@dataclass(frozen=True)
class Case:
    name: str
    truth: Truth
    claim: Any
    given: tuple[Any, ...]


def load(batch: int) -> list[Case]:
    return import_module(f"benchmarks.steps.batch_{batch:02}").CASES
