"""Verdicts are remembered while the process lives, so that a save re-judges only the steps that changed."""

from functools import lru_cache

from ..notation.expr import Expr
from ..verdict import Verdict


@lru_cache(maxsize=1 << 14)
def judge(claim: Expr, given: tuple[Expr, ...]) -> Verdict:
    from .. import verifier

    return verifier.judge(claim, given)
