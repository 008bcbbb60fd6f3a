"""What was probably meant by a line that is ill-formed or undefined. Unlike a hint, advice is not proved."""

from __future__ import annotations

import re

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.traversal import walk
from ..verdict import Status, Verdict

# What the verifier says of a habit from numpy, and what to write instead.
HABITS = (
    (r"cannot add (?:(.+)×\1 and a scalar|a scalar and (.+)×\2)$", "nothing broadcasts: write a * Identity(n)"),
    (r"cannot add .*a scalar", "nothing broadcasts: write a * OneMatrix(rows, columns)"),
    (r"a power needs a square matrix", "write norm(v) ** 2 for a squared length, or HadamardProduct(v, v) by entries"),
    (r"a divisor must be a scalar", "multiply by the inverse, A.I"),
)


def advice(line: Expr, verdict: Verdict) -> tuple[str, ...]:
    if (verdict.conditions or verdict.status == Status.INVALID) and _counts_from_zero(line):
        return ("entries count from 1, unless the vector or matrix is declared with first=0",)
    return next(((words,) for pattern, words in HABITS if re.search(pattern, verdict.reason)), ())


def _counts_from_zero(line: Expr) -> bool:
    zeros = {t.ZERO, *(node.variable for node in walk(line) if isinstance(node, t.Reduce) and node.lower == t.ZERO)}
    entries = (node for node in walk(line) if isinstance(node, t.Entry))
    return any(
        index in zeros and first == 1
        for entry in entries
        for index, first in zip((entry.row, entry.column), entry.first, strict=True)
    )
