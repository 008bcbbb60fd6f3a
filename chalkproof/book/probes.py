"""The points at which a tie is checked, plainest first, so that a failure shows a point that is easy to recompute."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain

from ..notation import tree as t
from ..notation.expr import Expr, lift
from ..notation.shapes import SCALAR, shape
from ..notation.traversal import free_symbols
from ..refuter import draws
from ..refuter.branches import Boundary, boundaries
from ..refuter.samples import Line, Reading, Sample, Sampler

TRIES = 8  # to meet the assumptions at a point where the formula is defined
STEPS, LARGE_STEPS, BOUNDARY_STEPS = 5_000_000, 50_000, 10_000  # of the refuter's machine, for one try
MOST_BOUNDARIES = 40
LONG, LONGEST = 131, 1031  # past the usual sizes of a batch, and multiples of none
ONES = draws.Style(((draws.ONE,),))
ZEROS, SPARSE = draws.Style((draws.ZEROS,)), draws.Style((draws.SPARSE,))
MANY_DIGITS = draws.Style(([number * 22 / 21 for number in draws.MODERATE],))  # for code that rounds
POWERS_OF_TWO = draws.Style(([sign * draws.ONE * 2**power / 2 for sign in (1, -1) for power in range(3)],))
INTEGERS = 0, 19, -19  # 19! still fits in 64 bits
TEN = Fraction(10)

Ladders = Sequence[Sequence[Fraction]]  # of factors, each leading away from 1


def _powers(*exponents: int) -> list[Fraction]:
    return [Fraction(1), *(TEN**exponent for exponent in exponents)]


COARSE = _powers(1, 3, 9), _powers(-3, -9, -30)
DENSE = [Fraction(factor) for factor in (1, 1.5, 2, 3, 5, 7, 10, 14, 20, 30, 50, 100, 300, 10**3, 10**4, 10**6, 10**9)]
FINE = [*DENSE, TEN**15], [*(1 / factor for factor in DENSE), TEN**-12, TEN**-30]
BESIDE = [1 / TEN, Fraction(1)], _powers(-2, -6, -12)


@dataclass(frozen=True)
class Ray:
    """Factors along a line, from one at which floats should do well to the most extreme."""

    line: Line
    factors: Sequence[Fraction]


def ordinary(sampler: Sampler) -> Iterator[tuple[Sample, Reading]]:
    """Moderate values at small sizes: all 1, each 1 alone, equal sizes, and unequal sizes in both orders."""
    count = len(sampler.sizes)
    rising = list(range(2, count + 2))
    singles = [[1 if place == one else size + 1 for place, size in enumerate(rising)] for one in range(count)]
    wide = [2 * size - 1 for size in rising]
    tall = [size + 2 for size in reversed(wide)]
    plans = [[1] * count, *(singles if count > 1 else []), rising, rising[::-1], [4] * count, wide, tall]
    for sizes, style in [*((sizes, draws.GENERIC) for sizes in plans), (rising[::-1], MANY_DIGITS)]:
        for _ in range(TRIES):
            if (sample := sampler.draw(sizes, STEPS, style)) and (reading := sample.read()):
                yield sample, reading
                break


def others(sampler: Sampler, samples: Sequence[Sample]) -> Iterator[Ray]:
    """All the rest, from the ordinary samples."""
    base = min(samples, key=lambda sample: (1 in sample.sizes, sum(sample.sizes)))
    sizes, largest = base.sizes, max(samples, key=lambda sample: sum(sample.sizes))
    for style, at in ((ZEROS, sizes), (ONES, sizes), (draws.SIMPLE, sizes), (SPARSE, largest.sizes)):
        if sample := sampler.draw(at, BOUNDARY_STEPS, style):
            yield _at(sample)
    edges = (boundaries(given) for given in sampler.given if not isinstance(given, t.Relation) or given.op != "=")
    for boundary in [*boundaries(sampler.formula), *chain.from_iterable(edges)][:MOST_BOUNDARIES]:
        yield from _across(sampler, boundary, sizes)
    for symbol in sampler.symbols:
        if symbol.integer and not symbol.slots and symbol.shape == SCALAR and symbol not in sampler.sizes:
            for value in INTEGERS:
                if sample := sampler.draw(sizes, BOUNDARY_STEPS, steering=(t.Relation("=", symbol, lift(value)),)):
                    yield _at(sample)
    yield from _scalings(sampler, base)
    for large in _large_sizes(sampler):
        if sample := sampler.draw(large, LARGE_STEPS, hints=largest.tiled(large)):
            yield _at(sample)
            if LONG in large and sample.steps < LARGE_STEPS / 2 and t.ONE in shape(sampler.formula):  # it was quick
                longest = [LONGEST if size == LONG else size for size in large]
                if sample := sampler.draw(longest, LARGE_STEPS, hints=largest.tiled(longest)):
                    yield _at(sample)


def _at(sample: Sample) -> Ray:
    """One point, on a line that leads back to smaller values."""
    return Ray(sample.scaled(), (1 / TEN, Fraction(1)))


def _scalings(sampler: Sampler, base: Sample) -> Iterator[Ray]:
    """Each symbol grows and shrinks, alone and with the rest; then with all entries of one sign; then one entry."""
    symbols = base.scalable
    alone = len(symbols) == 1  # which leaves time for more factors
    scalars = all(symbol.shape == SCALAR and not symbol.slots for symbol in symbols)
    for group in [[symbol] for symbol in symbols] + [symbols] * (len(symbols) > 1):
        signs = (1, -1) if alone or scalars else (1,)
        yield from _rays(base.scaled(group), FINE if alone else COARSE, signs)
    positive = sampler.draw(base.sizes, BOUNDARY_STEPS, ONES if scalars else draws.Style((draws.POSITIVE,)))
    if positive and positive.read():
        ladder = DENSE[:7] if scalars else _powers(2, 4) if alone else _powers(2)
        for symbol in symbols:
            yield from _rays(positive.scaled([symbol]), [ladder], (1, -1))
    for symbol in symbols:
        if symbol.shape != SCALAR or symbol.slots:
            yield from _rays(base.lopsided(symbol), [_powers(6)], (1,))


def _across(sampler: Sampler, boundary: Boundary, sizes: list[int]) -> Iterator[Ray]:
    """The boundary itself, in numbers that floats hold exactly if possible, and the way to it from both sides."""
    equation, path = boundary
    ways = [(equation, *path)] * 2 + [(equation,)] * bool(path)
    sample = next(filter(None, (sampler.draw(sizes, BOUNDARY_STEPS, POWERS_OF_TWO, way) for way in ways)), None)
    if sample:
        yield _at(sample)
        if moving := [symbol for symbol in sample.movable() if symbol in free_symbols(equation)]:
            freest = min(moving, key=sampler.constrained.__contains__)
            yield from _rays(sample.shifted(freest), BESIDE, (1, -1))
            return
    for op in ("<", ">"):
        side: Expr = t.Relation(op, equation.left, equation.right)
        if sample := sampler.draw(sizes, BOUNDARY_STEPS, draws.GENERIC, (side, *path)):
            yield _at(sample)


def _rays(line: Line, ladders: Ladders, signs: tuple[int, ...]) -> Iterator[Ray]:
    return (Ray(line, [sign * factor for factor in ladder]) for sign in signs for ladder in ladders)


def _large_sizes(sampler: Sampler) -> Iterator[list[int]]:
    """Past 10, unequal in both orders. Then each side of an argument alone is long."""
    rising = [11 + 2 * place for place in range(len(sampler.sizes))]
    if rising:
        yield from (rising, [16, *reversed(rising[:-1])])
    sides = {size for argument in sampler.arguments for side in shape(argument) for size in free_symbols(side)}
    for long in sampler.sizes:
        if long in sides:
            yield [LONG if size == long else 2 for size in sampler.sizes]
