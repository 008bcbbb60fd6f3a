"""Kinds of numbers to try, and matrices that have a property by construction."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from random import Random

from flint import fmpq, fmpq_mat

from .arithmetic import inverse, mul
from .matrices import SYMMETRIC, diagonal, identity, top_left, transpose
from .values import ONE, ZERO, Value, matrix, zeros

Palette = Sequence[fmpq]


def _both_signs(*magnitudes: fmpq) -> Palette:
    return (*magnitudes, *(-magnitude for magnitude in magnitudes))


MODERATE = _both_signs(*(fmpq(k, 20) for k in range(3, 40) if k != 20))
PLAIN = (ZERO, ONE, ONE, *_both_signs(ONE, fmpq(2), fmpq(3), fmpq(1, 2)))
BITS = (ZERO, ONE)
SIGNS = _both_signs(ONE)
SPARSE = (ZERO, ZERO, ZERO, ONE, -ONE, fmpq(2))
ZEROS = (ZERO,)
POSITIVE = tuple(number for number in MODERATE if number > 0)
NEGATIVE = tuple(-number for number in POSITIVE)
SHARES = (*(fmpq(k, 10) for k in range(1, 10)), fmpq(1, 100), fmpq(99, 100))
WIDE = _both_signs(*map(fmpq, (3, 4, 5, 7, 10, 15, 20, 50)))
FAR = _both_signs(*map(fmpq, (30, 100, 300, 1000, 10**4, 10**6, 10**9, 10**15)))
TINY = _both_signs(*(fmpq(1, k) for k in (10, 30, 100, 1000, 10**4, 10**6, 10**12)))
ANY_SCALE = (*PLAIN, *WIDE, *FAR[:4], *TINY)


@dataclass(frozen=True)
class Style:
    """Each symbol takes its numbers from one of the palettes."""

    palettes: tuple[Palette, ...]
    flat: float = 0  # the chance that all the entries of a symbol are equal
    reach: int = 0  # how far indices stray beyond the sizes

    def palette(self, rng: Random) -> Palette:
        palette = rng.choice(self.palettes)
        return (rng.choice(palette),) if self.flat and rng.random() < self.flat else palette


GENERIC = Style((MODERATE,))
SIMPLE = Style((PLAIN,))
ZERO_OR_ONE = Style((BITS,), reach=1)
ALL_ZERO = Style((ZEROS,))
SIGNED = Style((POSITIVE, NEGATIVE, SHARES))
EXTREME = Style((ANY_SCALE,))
STYLES = (
    SIMPLE,
    ZERO_OR_ONE,
    Style((MODERATE,), reach=2),
    Style((MODERATE, ZEROS, PLAIN), flat=0.3, reach=1),
    Style(((ONE,),)),
    Style((SPARSE,), reach=1),
    Style((WIDE, MODERATE), reach=4),
    ALL_ZERO,
    Style((FAR, MODERATE, PLAIN), flat=0.3),
    SIGNED,
    Style((TINY, MODERATE, SHARES), flat=0.3, reach=1),
    Style((SIGNS, BITS, PLAIN), flat=0.5, reach=2),
    EXTREME,
    Style((PLAIN, MODERATE, FAR, TINY, WIDE), flat=0.8, reach=12),
)


def structured(kinds: Collection[str], size: int, number: Callable[[], fmpq], rng: Random) -> Value:
    """A square matrix with all these properties. Every such rational matrix can come out, or nearly so."""
    definite, semidefinite = "positive_definite" in kinds, "positive_semidefinite" in kinds
    symmetric = any(kind in SYMMETRIC for kind in kinds)
    if "orthogonal" in kinds:
        signs = diagonal([ONE if definite or semidefinite else rng.choice(SIGNS) for _ in range(size)])
        if "diagonal" in kinds:
            return signs
        turn = orthogonal(size, number, rng)
        return mul(mul(turn, signs), transpose(turn)) if symmetric else turn
    if "diagonal" in kinds or (size == 1 and symmetric):
        items = [number() for _ in range(size)]
        return diagonal([abs(x) or ONE if definite else abs(x) if semidefinite else x for x in items])
    lower = [[number() if c <= r else ZERO for c in range(size)] for r in range(size)]
    if not (definite or semidefinite):
        return matrix(size, size, [lower[max(r, c)][min(r, c)] for r in range(size) for c in range(size)])
    for k in range(size if definite else 0):
        lower[k][k] = lower[k][k] or ONE
    factor = fmpq_mat(lower)
    return factor * factor.transpose()


def orthogonal(size: int, number: Callable[[], fmpq], rng: Random) -> Value:
    """A Cayley transform, with its columns shuffled and flipped so that reflections come out too."""
    half = matrix(size, size, [number() if c < r else ZERO for r in range(size) for c in range(size)])
    skew, order = half - transpose(half), rng.sample(range(size), size)
    shuffle = matrix(size, size, [rng.choice(SIGNS) if c == at else ZERO for at in order for c in range(size)])
    return mul(mul(identity(size) - skew, inverse(identity(size) + skew)), shuffle)


def orthonormal(rows: int, columns: int, number: Callable[[], fmpq], rng: Random) -> Value:
    """With orthonormal columns, or rows if there are fewer of those."""
    return top_left(orthogonal(max(rows, columns), number, rng), rows, columns)


def quadric_points(size: int, number: Callable[[], fmpq], rng: Random) -> list[Value]:
    """Square matrices that solve the usual quadratic equations, such as A² = A, A² = I, A² = 0 and AᵀA = I."""
    basis = orthonormal(size, rng.randint(1, size - 1), number, rng)
    shadow, one = mul(basis, transpose(basis)), identity(size)
    shear = shadow * matrix(size, size, [number() for _ in range(size * size)]) * (one - shadow)
    slanted = shadow + shear
    return [orthogonal(size, number, rng), slanted, one - 2 * slanted, shear, shadow, one - 2 * shadow]


def singular(rows: int, columns: int, number: Callable[[], fmpq]) -> Value:
    inner = min(rows, columns) - 1
    if not inner:
        return zeros(rows, columns)
    left, right = (matrix(r, c, [number() for _ in range(r * c)]) for r, c in ((rows, inner), (inner, columns)))
    return mul(left, right)
