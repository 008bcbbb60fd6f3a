"""Evaluates claims directly at chosen points, in exact rationals and balls. It shares no algebra with the kernel."""

from .floats import EvaluationError, SamplingError, evaluate, sample
from .search import Findings, hunt, probe

__all__ = ["EvaluationError", "Findings", "SamplingError", "evaluate", "hunt", "probe", "sample"]
