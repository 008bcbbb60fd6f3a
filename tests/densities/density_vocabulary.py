"""Symbols for the tests of densities, and a verdict with and without the refuter."""

from chalkproof import *
from chalkproof import verifier

m, n, K, L, M = sizes("m n K L M")
i, j, k = indices("i j k")
a, b, c, w, z, p, q = symbols("a b c w z p q")
r, s = symbols("r s", positive=True)
u, v, x, phi = vector("u", n), vector("v", n), vector("x", n), vector("phi", K, positive=True)
A, B = matrix("A", n, n), matrix("B", n, n)


def verdict(claim, *given):
    reading = verifier.read(claim, given)
    return reading if isinstance(reading, Verdict) else verifier.judge(reading.claim, reading.given)


def prover_alone_accepts(monkeypatch, claim, *given):
    reading = verifier.read(claim, given)
    monkeypatch.setattr(verifier, "GOAL_BUDGET", 10_000)
    outcome = None if isinstance(reading, Verdict) else verifier.attempt(reading.claim, reading.given)[0]
    return bool(outcome and outcome.proved and not outcome.conditions)
