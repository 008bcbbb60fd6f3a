"""For each of the known faults, the false claim that it lets through."""

from prover_vocabulary import *
from scripts import accepted, showing
from test_mended_faults import UNSOUND

from chalkproof.notation.functions import LOG, SQRT
from chalkproof.verdict import Status
from chalkproof.verifier import verify

VERIFIED = {
    "a pole in a range that grows": (eq(D(total(0 / (b + i), i, 1, t.Indicator(a > 0)), a), 0), a <= 0),
    "a premise ties a symbol": (t.Implies(eq(b, a**2), eq(D(b, a), 0)),),
    "a substitution moves what is tied": (eq(at(b, a, 3), a**2), eq(b, a**2)),
    "a definition narrows nothing": (a > 0, eq(c, LOG(a))),
    "a definition on the integers says nothing between them": (eq(integral(f(k), 0, 1, k), one / 2), eq(f(k), k)),
}

# A true result, a use of it, and a false line that names that use.
REUSED = {
    "a result is used only where its argument is defined": (eq(a - a, 0), lambda own: own.at({a: LOG(b)}), b > 0),
    "a range does not widen a result": (
        eq(SQRT(r**2), r),
        lambda own: own.for_all((r, -2, 2)),
        each(eq(SQRT(r**2), r), r, -2, 2),
    ),
}


def is_proved(name):
    if name in UNSOUND:
        return proves(*UNSOUND[name])
    if name in VERIFIED:
        claim, *given = VERIFIED[name]
        return verify(claim, given).status is Status.PROVED
    statement, use, line = REUSED[name]
    fact = use(showing(statement))
    return bool(accepted(showing(line, by=fact)))
