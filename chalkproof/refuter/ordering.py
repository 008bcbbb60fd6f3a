"""The order in which to meet the givens, so that each undoes the fewest before it."""

from __future__ import annotations

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.traversal import free_symbols


def in_order(statements: list[Expr]) -> list[Expr]:
    """Kinds of values, inequalities, equations, and last definitions, each after those that it uses.

    A constant is no hindrance to anything after it, so a name that is set to one comes first.
    """
    if len(statements) < 2:
        return statements

    def rank(statement: Expr) -> int:
        core = _core(statement)
        if isinstance(core, t.OneOf | t.Property) and isinstance(core.children[0], t.Symbol | t.Indexed):
            return 0
        if isinstance(core, t.Relation) and core.op == "=":
            constant = isinstance(core.left, t.Number) or isinstance(core.right, t.Number)
            return 3 if _defined_name(statement) is None else 1 if constant else 4
        return 3 if isinstance(core, t.Optimum) else 2

    ranks = {statement: rank(statement) for statement in statements}
    names = {statement: _defined_name(statement) for statement in statements if ranks[statement] == 4}
    ordered = sorted((statement for statement in ranks if statement not in names), key=ranks.__getitem__)
    definers = {name: statement for statement, name in names.items()}

    def place(statement: Expr | None) -> None:
        if statement is not None and names.pop(statement, None) is not None:
            for symbol in free_symbols(statement):
                place(definers.get(symbol))
            ordered.append(statement)

    for statement in list(names):
        place(statement)
    return ordered


def _core(statement: Expr) -> Expr:
    while isinstance(statement, t.ForAll | t.Implies):
        statement = statement.body if isinstance(statement, t.ForAll) else statement.conclusion
    return statement


def _defined_name(statement: Expr) -> t.Symbol | None:
    core = _core(statement)
    if isinstance(core, t.Relation) and core.op == "=":
        for side, other in ((core.left, core.right), (core.right, core.left)):
            name = side.base if isinstance(side, t.Indexed) else side
            if isinstance(name, t.Symbol) and not name.integer and name not in free_symbols(other):
                return name
    return None
