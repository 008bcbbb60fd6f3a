"""Equality up to a constant term, and up to a constant factor."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce

from . import tree as t
from .expr import Expr
from .functions import SIGN
from .scope import fresh, substitute


@dataclass(frozen=True, eq=False)
class Comparison:
    """The parts of an `UpToConstant`."""

    left: Expr
    right: Expr
    variables: tuple[t.Symbol, ...]
    proportional: bool = False
    where: Expr = t.TRUE  # `elaborate.constants` fills this in

    @classmethod
    def of(cls, node: t.UpToConstant) -> Comparison:
        form, variables = node.form, []
        while isinstance(form, t.ForAll):
            variables.append(form.variable)
            form = form.body
        where, equation = form.children
        left, right = equation.children
        return cls(left, right, tuple(variables), node.proportional, where)

    @property
    def statement(self) -> t.UpToConstant:
        equation = t.Relation("=", self.left, self.right)
        return t.UpToConstant(_for_all(t.Implies(self.where, equation), *self.variables), self.proportional)

    @property
    def twins(self) -> dict[t.Symbol, t.Symbol]:
        """A second symbol for each variable."""
        found: dict[t.Symbol, t.Symbol] = {}
        for variable in self.variables:
            found[variable] = fresh(variable, self.statement, *found.values())
        return found

    @property
    def meaning(self) -> Expr:
        """It compares any two points, so that the constant needs no name."""
        twins, f, g = self.twins, self.left, self.right
        other_f, other_g, other_where = (substitute(part, twins) for part in (f, g, self.where))

        def at_two_points(statement: Expr) -> Expr:
            return _for_all(_under(self.where & other_where, statement), *twins, *twins.values())

        if not self.proportional:
            return at_two_points(t.Relation("=", _gap(f, g), _gap(other_f, other_g)))
        same_sign = t.Relation("=", SIGN(f), SIGN(g))
        return at_two_points(t.Relation("=", f * other_g, other_f * g)) & _for_all(
            _under(self.where, same_sign), *twins
        )


def constant(latex: str = "") -> Expr:
    """The "const" of a printed line, followed by some LaTeX. It is never checked."""
    return t.Symbol("const", latex=r"\text{const}" + latex)


def _gap(left: Expr, right: Expr) -> Expr:
    """A literal 0 fits any shape."""
    return left if right == t.ZERO else -right if left == t.ZERO else left - right


def _under(premise: Expr, statement: Expr) -> Expr:
    return statement if premise in (t.TRUE, t.TRUE & t.TRUE) else t.Implies(premise, statement)


def _for_all(statement: Expr, *variables: t.Symbol) -> Expr:
    return reduce(t.ForAll, reversed(variables), statement)
