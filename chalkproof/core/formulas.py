"""Statements about polynomials. Each is true or false at every point, as every term has a value."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from .masks import ANY
from .terms import Name, Poly


@dataclass(frozen=True)
class Literal:
    """The sign of the polynomial is one of `signs`."""

    poly: Poly
    signs: int


@dataclass(frozen=True)
class Whole:
    """The polynomial is an integer."""

    poly: Poly


@dataclass(frozen=True)
class Definite:
    """The matrix is symmetric and positive definite or, unless `strict`, semidefinite."""

    names: tuple[Name, Name]
    poly: Poly
    strict: bool


@dataclass(frozen=True)
class All:
    parts: tuple[Formula, ...]


@dataclass(frozen=True)
class Either:
    parts: tuple[Formula, ...]


@dataclass(frozen=True)
class Given:
    premise: Formula
    conclusion: Formula


@dataclass(frozen=True)
class Every:
    names: tuple[Name, ...]
    body: Formula


@dataclass(frozen=True)
class Some:
    names: tuple[Name, ...]
    body: Formula


Formula = Literal | Whole | Definite | All | Either | Given | Every | Some
TRUE, FALSE = All(()), Either(())


def every(names: tuple[Name, ...], body: Formula) -> Formula:
    return Every(names, body) if names and body != TRUE else body


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return tuple(own for part in formula.parts for own in conjuncts(part)) if isinstance(formula, All) else (formula,)


def negate(formula: Formula) -> Formula:
    match formula:
        case Literal(poly, signs):
            return Literal(poly, ANY & ~signs)
        case All(parts):
            return Either(tuple(map(negate, parts)))
        case Either(parts):
            return All(tuple(map(negate, parts)))
        case Given(premise, conclusion):
            return All((premise, negate(conclusion)))
        case Every(names, body):
            return Some(names, negate(body))
        case Some(names, body):
            return Every(names, negate(body))
    return Given(formula, FALSE)


def polys(formula: Formula) -> Iterator[Poly]:
    match formula:
        case Literal(poly) | Whole(poly) | Definite(poly=poly):
            yield poly
        case All(parts) | Either(parts):
            for part in parts:
                yield from polys(part)
        case Given(premise, conclusion):
            yield from polys(premise)
            yield from polys(conclusion)
        case Every(body=body) | Some(body=body):
            yield from polys(body)


def mentions(formula: Formula, name: Name) -> bool:
    return name in free_names(formula)


def free_names(formula: Formula) -> frozenset[Name]:
    match formula:
        case Literal(poly) | Whole(poly):
            return poly.free
        case All(parts) | Either(parts):
            return frozenset().union(*map(free_names, parts))
        case Given(premise, conclusion):
            return free_names(premise) | free_names(conclusion)
    inside = formula.poly.free if isinstance(formula, Definite) else free_names(formula.body)
    return inside.union(*[name.size.free for name in formula.names if name.size]).difference(formula.names)
