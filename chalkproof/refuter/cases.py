"""The ways in which a claim can fail, and the edges near which it is most likely to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import ABS, EXP, MAX, MIN
from ..notation.meaning import meaning
from ..notation.scope import fresh, substitute
from ..notation.shapes import SCALAR, is_infinite, shape
from ..notation.traversal import free_symbols, walk

OPPOSITE: dict[str, t.Comparison] = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
MAX_CASES = 24
MAX_EDGES = 16
MAX_VISITS = 1500


@dataclass(frozen=True)
class Case:
    """Where the premises hold, the claim is false if the target is.

    It is undefined if the target is, unless one of the statements `beside` the target is false.
    """

    target: Expr
    premises: tuple[Expr, ...] = ()
    beside: tuple[Expr, ...] = ()

    @property
    def is_unsplit(self) -> bool:
        """Such a case is there to find a premise undefined. It can hold vacuously, which confirms nothing."""
        return isinstance(self.target, t.Implies | t.Or) and self.target != t.FALSE


def cases(claim: Expr, given: tuple[Expr, ...]) -> list[Case]:
    def split(case: Case) -> Iterator[Case]:
        def under(target: Expr, *premises: Expr) -> Iterator[Case]:
            return split(replace(case, target=target, premises=(*case.premises, *premises)))

        match statement := case.target:
            case t.And(parts) if parts:
                for k, part in enumerate(parts):
                    yield from split(Case(part, case.premises, (*case.beside, *parts[:k], *parts[k + 1 :])))
            case t.Or((*others, last)):
                yield from under(last, *map(t.Not, others))
                yield from [case] * any(map(_may_be_undefined, others))
            case t.Implies(premise, conclusion):
                yield from under(conclusion, premise)
                yield from [case] * _may_be_undefined(premise)
            case t.Not(t.Relation(_, left) as relation) if not isinstance(left, t.Optimisers):
                yield replace(case, target=opposite(relation))
            case t.Not(t.Not(inner)):
                yield from under(inner)
            case t.Not(inner) if not isinstance(inner, t.Property):
                yield from under(t.FALSE, inner)
            case t.ForAll(_, variable):
                taken = (claim, *given, *case.premises, *case.beside, statement)
                clash = any(symbol.name == variable.name for expr in taken for symbol in free_symbols(expr))
                premises, body = instance(statement, fresh(variable, *taken) if clash else variable)
                yield from under(body, *premises)
            case _:
                written = meaning(statement)
                yield from (case,) if written is None else under(written)

    return list(islice(split(Case(claim)), MAX_CASES))


def _may_be_undefined(statement: Expr) -> bool:
    """Whether it divides, or takes a root, an inverse or a function with a domain, and can be evaluated whole."""
    nodes = list(walk(statement))
    if any(isinstance(node, t.Statement) and isinstance(node, t.Binder) for node in nodes):
        return False
    return any(map(_is_partial, nodes))


def _is_partial(node: Expr) -> bool:
    if isinstance(node, t.Apply):
        return bool(node.function.domain or node.function.meaning) and node.function not in (MAX, MIN)
    return isinstance(node, t.Div | t.Pow | t.Inverse) and any(map(free_symbols, _critical(node)))


def opposite(relation: t.Relation) -> t.Relation:
    return replace(relation, op=OPPOSITE[relation.op])


def instance(node: t.Binder, name: t.Symbol) -> tuple[list[Expr], Expr]:
    """What makes a new symbol one of the values that a binder runs over, and the body there."""
    lower, upper = getattr(node, "lower", None), getattr(node, "upper", None)
    premises: list[Expr] = []
    if lower is not None or upper is not None:
        name = replace(name, integer=not isinstance(node, t.Integral), sign=None)
        premises += [name >= lower] if lower is not None and not is_infinite(lower) else []
        premises += [name <= upper] if upper is not None and not is_infinite(upper) else []
    return premises, substitute(node.body, {node.variable: name})


def edges(*exprs: Expr) -> list[tuple[tuple[Expr, ...], Expr]]:
    """Terms at whose zeros a branch changes or a domain ends, each with bounds on the indices that it leaves free.

    A matrix stands for its determinant.
    """
    found: dict[Expr, tuple[Expr, ...]] = {}
    queue: list[tuple[Expr, tuple[Expr, ...]]] = [(expr, ()) for expr in exprs]
    seen = set(exprs)
    for node, bounds in islice(queue, MAX_VISITS):
        for term in _critical(node):
            if free_symbols(term):
                found.setdefault(term, bounds)
        if len(found) >= MAX_EDGES:
            break
        premises, parts = _inside(node, len(seen))
        queue += [(part, (*bounds, *premises)) for part in parts if part not in seen]
        seen.update(parts)
    return [(bounds, term) for term, bounds in islice(found.items(), MAX_EDGES)]


def _corner(term: Expr) -> Expr:
    return term if shape(term) == SCALAR else t.Entry(term, t.ZERO, t.ZERO)


def _critical(node: Expr) -> list[Expr]:
    match node:
        case t.Relation(_, left, right) if not isinstance(left, t.Optimisers) and shape(left) == shape(right) == SCALAR:
            return [left if right == t.ZERO else left - right]
        case t.Apply(function, arguments) if function in (MAX, MIN):
            return [_corner(a) - _corner(b) for a, b in combinations(arguments, 2)]
        case t.Apply(function, (argument,)) if function is ABS:
            return [_corner(argument)]
        case t.Pow(_, t.Number(power)) if power >= 0 and power.denominator == 1:
            return []
        case t.Div(_, term) | t.Pow(term) | t.Inverse(term) if not (isinstance(term, t.Apply) and term.function is EXP):
            return [term]
    return []


def _inside(node: Expr, serial: int) -> tuple[list[Expr], list[Expr]]:
    match node:
        case t.At(t.Derivative(body)):  # or else substituting would give the same node back
            return [], [replace(node, body=body)]
        case t.At(body, variable, point):
            return [], [point, substitute(body, {variable: point})]
        case t.Elementwise(body, variable, source):
            return [], [source, substitute(body, {variable: _corner(source)})]
        case t.Binder(_, variable):
            premises, body = instance(node, replace(variable, name=f"#{variable.name}{serial}"))
            return premises, [body]
        case t.Apply(function, arguments) if function not in (MAX, MIN):
            rules = (rule for rule in (function.domain, function.meaning) if rule)
            return [], [*arguments, *(rule(*map(_corner, arguments)) for rule in rules)]
    written = meaning(node)
    return [], [*node.children] if written is None else [written]
