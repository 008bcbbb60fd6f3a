"""Adds, multiplies and compares terms whose shapes may still be partly unknown."""

from __future__ import annotations

from collections.abc import Sequence

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.shapes import SCALAR, ShapeError, describe, product_shape, shape
from .sizes import Misfit, Sizes


def is_scalar(term: Expr) -> bool:
    return shape(term) == SCALAR


def is_column(term: Expr) -> bool:
    return shape(term)[1] == t.ONE and not is_scalar(term)


def is_row(term: Expr) -> bool:
    return shape(term)[0] == t.ONE and not is_scalar(term)


def match(sizes: Sizes, action: str, first: Expr, second: Expr) -> None:
    left, right = shape(first), shape(second)
    if not (sizes.equate(left[0], right[0]) and sizes.equate(left[1], right[1])):
        is_loose = SCALAR in (left, right) or (t.ONE in left + right and (action == "add" or left == right[::-1]))
        raise (ShapeError if is_loose else Misfit)(f"cannot {action} {describe(left)} and {describe(right)}")


def squared(sizes: Sizes, term: Expr) -> Expr:
    sizes.equate(*shape(term))
    return term


def multiply(sizes: Sizes, factors: Sequence[Expr]) -> Expr:
    done: list[Expr] = []
    so_far, position = SCALAR, 0
    while position < len(factors):
        factor, position = factors[position], position + 1
        if is_row(factor) and so_far[1] != t.ONE:  # as in A xᵀy, where a scalar stands unbracketed
            end = next((end for end in range(position, len(factors)) if is_column(factors[end])), None)
            if end is not None:
                factor, position = multiply(sizes, [factor, *factors[position : end + 1]]), end + 1
        own = shape(factor)
        if SCALAR not in (so_far, own) and not sizes.equate(so_far[1], own[0]):
            error = ShapeError if so_far == own and t.ONE in own else Misfit
            raise error(f"cannot multiply {describe(so_far)} by {describe(own)}")
        so_far = product_shape(so_far, own)
        done.append(factor)
    return done[0] if len(done) == 1 else t.Mul(tuple(done))


def dot(sizes: Sizes, left: Expr, right: Expr) -> Expr:
    """A product written with a dot, which between two vectors is the inner product."""
    if is_column(left) and is_column(right):
        left = t.Transpose(left)
    elif is_row(left) and is_row(right):
        right = t.Transpose(right)
    return multiply(sizes, [*(left.factors if isinstance(left, t.Mul) else [left]), right])
