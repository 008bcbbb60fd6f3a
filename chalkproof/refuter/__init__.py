"""Evaluates claims directly at chosen points, in exact rationals and balls. It shares no algebra with the prover.

A counterexample, an undefined point and a witness are certain, unless they say that they rest on a numerical estimate
of a limit, a series or an improper integral. Finding none proves nothing.

From the bottom up:
- numbers: `values`, `arithmetic`, `matrices`, `calculus`; `limits`, `series`, `quadrature`
- evaluating: `machine`, with its rules in `terms`, `calls`, `binders`, `analysis` and `statements`;
  `unknowns`, `symmetry`
- points: `point`, `draws`
- meeting the givens: `requirements` (with `ordering`, `groups`, `recurrences`, `structure`) makes `goals`, which
  `solver` meets by `moves` and `equations`
- looking: `search` makes each `trial` of a claim's `cases`; then come `descent`, `shrinking` and `report`
- for random variables: `outcomes` runs a search on each of a few finite `spaces`, some with `drawn` variables
- for numpy code and figures: `floats`; for ties also `samples`, with `branches` and `roundoff`
"""

from .floats import EvaluationError, SamplingError, evaluate, sample
from .groups import unrelated
from .outcomes import hunt, probe, search_for
from .search import Findings

__all__ = [
    "EvaluationError",
    "Findings",
    "SamplingError",
    "evaluate",
    "hunt",
    "probe",
    "sample",
    "search_for",
    "unrelated",
]
