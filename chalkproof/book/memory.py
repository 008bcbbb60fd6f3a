"""Verdicts are remembered while the process lives, so that a save re-judges only the steps that changed."""

from functools import lru_cache

from .. import verifier

judge = lru_cache(maxsize=1 << 14)(verifier.judge)
