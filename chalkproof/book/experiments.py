"""Running a seeded experiment."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..notation.expr import NotationError
from ..script.exhibits import ExperimentEntry

_TIMES_TEN = "\N{NO-BREAK SPACE}×\N{NO-BREAK SPACE}10"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def run_experiment(entry: ExperimentEntry, seed: int) -> dict[str, Any]:
    """The fields of its `report.Experiment`. Raises what the experiment raises."""
    import numpy as np

    found = entry.body(np.random.default_rng(seed))
    if not isinstance(found, Mapping | None):
        raise NotationError('an experiment returns its numbers by label, such as {"error": error}')
    numbers = tuple((str(label), _shown(value)) for label, value in (found or {}).items())
    prose = entry.prose
    for label, value in numbers:
        prose = prose.replace("{{" + label + "}}", value)
    return {"numbers": numbers, "prose": prose}


def as_in_print(numbers: str) -> str:
    """With true minus signs and powers of ten."""
    numbers = re.sub(r"(?<=\d)e([-+]?\d+)", lambda found: _TIMES_TEN + str(int(found[1])).translate(_RAISED), numbers)
    return re.sub(r"(?<![a-zA-Z])-", "−", numbers)


def _shown(value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_shown, value))})"
    if isinstance(value, float):
        return as_in_print(f"{value:.0f}" if 1e3 <= abs(value) < 1e6 else f"{value + 0.0:.3g}")
    return str(value)
