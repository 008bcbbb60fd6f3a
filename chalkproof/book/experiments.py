"""Running a seeded experiment."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..notation.expr import NotationError
from ..script.exhibits import ExperimentEntry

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


def _shown(value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_shown, value))})"
    if isinstance(value, float):
        digits, _, power = (f"{value:.0f}" if 1e3 <= abs(value) < 1e6 else f"{value + 0.0:.3g}").partition("e")
        return (
            f"{digits}\N{NO-BREAK SPACE}×\N{NO-BREAK SPACE}10{str(int(power)).translate(_RAISED)}" if power else digits
        ).replace("-", "−")
    return str(value)
