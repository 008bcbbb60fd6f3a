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
class IsInteger:
    """The polynomial is an integer."""

    poly: Poly


@dataclass(frozen=True)
class Definite:
    """The matrix is symmetric and positive definite or, unless `strict`, semidefinite."""

    names: tuple[Name, Name]
    poly: Poly
    strict: bool


@dataclass(frozen=True)
class And:
    parts: tuple[Formula, ...]


@dataclass(frozen=True)
class Or:
    parts: tuple[Formula, ...]


@dataclass(frozen=True)
class Implies:
    premise: Formula
    conclusion: Formula


@dataclass(frozen=True)
class ForAll:
    names: tuple[Name, ...]
    body: Formula


@dataclass(frozen=True)
class Exists:
    names: tuple[Name, ...]
    body: Formula


Formula = Literal | IsInteger | Definite | And | Or | Implies | ForAll | Exists
TRUE, FALSE = And(()), Or(())


def every(names: tuple[Name, ...], body: Formula) -> Formula:
    return ForAll(names, body) if names and body != TRUE else body


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return tuple(own for part in formula.parts for own in conjuncts(part)) if isinstance(formula, And) else (formula,)


def negate(formula: Formula) -> Formula:
    match formula:
        case Literal(poly, signs):
            return Literal(poly, ANY & ~signs)
        case And(parts):
            return Or(tuple(map(negate, parts)))
        case Or(parts):
            return And(tuple(map(negate, parts)))
        case Implies(premise, conclusion):
            return And((premise, negate(conclusion)))
        case ForAll(names, body):
            return Exists(names, negate(body))
        case Exists(names, body):
            return ForAll(names, negate(body))
    return Implies(formula, FALSE)


def polys(formula: Formula) -> Iterator[Poly]:
    match formula:
        case Literal(poly) | IsInteger(poly) | Definite(poly=poly):
            yield poly
        case And(parts) | Or(parts):
            for part in parts:
                yield from polys(part)
        case Implies(premise, conclusion):
            yield from polys(premise)
            yield from polys(conclusion)
        case ForAll(body=body) | Exists(body=body):
            yield from polys(body)


def mentions(formula: Formula, name: Name) -> bool:
    return name in free_names(formula)


def free_names(formula: Formula) -> frozenset[Name]:
    match formula:
        case Literal(poly) | IsInteger(poly):
            return poly.free
        case And(parts) | Or(parts):
            return frozenset().union(*map(free_names, parts))
        case Implies(premise, conclusion):
            return free_names(premise) | free_names(conclusion)
    inside = formula.poly.free if isinstance(formula, Definite) else free_names(formula.body)
    return inside.union(*[name.size.free for name in formula.names if name.size]).difference(formula.names)
