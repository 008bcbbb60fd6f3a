"""A set of possible signs is a bit mask. No operation here leaves out a sign that its result can have."""

from fractions import Fraction

NEGATIVE, NIL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7
DECIDED = (0, NEGATIVE, NIL, POSITIVE)  # with none, the hypotheses cannot hold
DECLARED = {
    None: ANY,
    "positive": POSITIVE,
    "nonnegative": NONNEGATIVE,
    "negative": NEGATIVE,
    "nonpositive": NONPOSITIVE,
    "nonzero": NONZERO,
}


def of_number(value: int | Fraction) -> int:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NIL


def flipped(signs: int) -> int:
    return (signs & NIL) | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


def of_product(a: int, b: int) -> int:
    return (b if a & POSITIVE else 0) | (flipped(b) if a & NEGATIVE else 0) | (NIL if a & NIL and b else 0)


def of_sum(a: int, b: int) -> int:
    if (a & POSITIVE and b & NEGATIVE) or (a & NEGATIVE and b & POSITIVE):
        return ANY
    return (a | b) & NONZERO | a & b & NIL


def of_power(signs: int, exponent: int | Fraction) -> int:
    if exponent.denominator != 1 or exponent % 2 == 0:
        signs = signs & NIL | (POSITIVE if signs & NONZERO else 0)
    return signs & NONZERO if exponent < 0 else signs
