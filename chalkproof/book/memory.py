"""The verifier as a book uses it: steps and hints repeat claims, and so do the rounds of a watch."""

from .. import verifier
from ..memo import memoised

judge = memoised(verifier.judge)
proved = memoised(verifier.proved)
