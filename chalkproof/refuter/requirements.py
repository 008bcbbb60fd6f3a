"""From statements to goals that imply them. A goal may ask for more, so failing to meet it says nothing."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.meaning import declared, meaning
from ..notation.scope import fresh, substitute
from ..notation.shapes import SCALAR, is_infinite, linear, shape
from ..notation.traversal import conjuncts, free_symbols, walk
from .cases import instance, opposite
from .compiler import Scope
from .goals import AllOf, AnyOf, Atom, Check, Each, Node, When
from .groups import Group, is_whole_number, unrelated
from .machine import Machine
from .matrices import has_property, linear_part
from .ordering import in_order
from .point import Rule
from .recurrences import definition
from .structure import SIGNS, always, degree
from .values import Unsure

INTEGER_BOUNDS: dict[str | None, tuple[Expr | None, Expr | None]] = {
    "positive": (t.ONE, None),
    "nonnegative": (t.ZERO, None),
    "negative": (None, -t.ONE),
    "nonpositive": (None, t.ZERO),
}
SYMBOLIC_SHIFT = 8  # room for an index such as i + n; with too little, the given is just not confirmed
Bound = tuple[t.Symbol, ...]


class Requirements:
    """`on_integers` are met first, since they fix the sizes; then `others`, in the order that they are best met in."""

    def __init__(self, machine: Machine, statements: Iterable[Expr], context: Iterable[Expr], by_rule: bool) -> None:
        self.machine, self._by_rule = machine, by_rule
        self.clamped: dict[int, set[int]] = {}
        self.rules: dict[int, Rule] = {}
        self.statements = [part for statement in statements for part in conjuncts(statement)]
        claim = t.And(tuple(context))
        self._context = [*claim.statements, *self.statements]
        self.on_integers: list[Node] = []
        self.others: list[Node] = []
        ordered = {statement: self._node(statement, True, ()) for statement in in_order(self.statements)}
        for statement, node in ordered.items():
            (self.on_integers if _is_about_integers(statement) else self.others).append(node)
        self.apart = {  # among the others. Only equations are hard enough to be worth it
            group: [node for statement, node in ordered.items() if statement in group]
            for group in unrelated(ordered, claim)
            if any(isinstance(own, t.Relation) and own.op == "=" for own in walk(t.And(group)))
        }

    def shared(self, group: Group) -> list[int]:
        """The slots of the sizes and indices that a group has in common with anything else."""
        outside = free_symbols(t.And(tuple(own for own in self._context if own not in group)))
        return [self.machine.slot(own) for own in free_symbols(t.And(group)) if is_whole_number(own) and own in outside]

    def _node(self, statement: Expr, wanted: bool, bound: Bound) -> Node:
        compiled = self.machine.compile
        match statement:
            case t.Not(inner):
                return self._node(inner, not wanted, bound)
            case t.And(parts) | t.Or(parts):
                nodes = [self._node(part, wanted, bound) for part in parts]
                return AllOf(nodes) if isinstance(statement, t.And) == wanted else AnyOf(nodes)
            case t.OneOf(element, values) if wanted and all(isinstance(value, t.Number) for value in values):
                nodes = [self._node(t.Relation("=", element, value), True, bound) for value in values]
                return AnyOf(nodes, (element, [compiled(value).run({}) for value in values]) if values else None)
            case t.Implies(premise, conclusion) if wanted:
                return When(compiled(premise), self._node(conclusion, True, bound))
            case t.Implies(premise, conclusion):
                return self._node(premise & ~conclusion, True, bound)
            case t.Relation(_, left, right) if not isinstance(left, t.Optimisers):
                relation = statement if wanted else opposite(statement)
                sides = compiled(left), compiled(right)
                return Atom(relation, compiled(relation), sides)
            case t.Property(_, operand):
                sides = (compiled(operand),)  # type: ignore[assignment]
                return Atom(statement, compiled(statement if wanted else ~statement), sides, wanted)
            case t.ForAll() if wanted:
                return self._for_all(statement, bound)
            case t.ForAll() if not bound:
                premises, body = instance(statement, self._hidden(statement.variable))
                return self._node(t.And((*premises, ~body)), True, bound)
            case t.Optimum() | t.Convex() | t.Monotone() if wanted and self._is_quadratic(statement):
                return self._shape_of_quadratic(statement, bound)
        if (written := meaning(statement)) is not None:
            return self._node(written, wanted, bound)
        return Check(partial(self.machine.peek, statement if wanted else ~statement))

    def _hidden(self, symbol: t.Symbol) -> t.Symbol:
        self._context.append(name := fresh(symbol, *self._context))
        return name

    def _for_all(self, node: t.ForAll, bound: Bound) -> Node:
        is_top = node in self.statements
        variable, body, (lower, upper) = node.variable, node.body, _integer_range(node)
        ranged = node.lower is not None or node.upper is not None
        shifts = (0, 0)
        if lower is None or upper is None:
            if self._by_rule and is_top and (found := definition(node, self.machine, self.rules)) is not None:
                slot, self.rules[slot], check = found
                return Check(check)
            if not (ranged or (variable.integer and variable.shape == SCALAR and not variable.slots)):
                return self._everywhere(node, bound)
            if (reach := self._clamp(body, variable)) is None:
                return self._everywhere(node, bound)
            shifts = reach
            if variable.sign == "nonzero" and not ranged:
                body = t.Implies(declared(variable, variable), body)
        first, last = (None if limit is None else self.machine.compile(limit) for limit in (lower, upper))
        self.machine.counts |= last.slots if last else set()
        return Each(self.machine.slot(variable), first, last, self._node(body, True, (*bound, variable)), shifts)

    def _clamp(self, body: Expr, variable: t.Symbol) -> tuple[int, int] | None:
        """Make constant far out the families that the variable indexes, and give its least and greatest shift.

        None if it also serves as a number, so that no finite number of cases would do.
        """
        axes: list[tuple[t.Symbol, int]] = []
        shifts, stack, seen = [0], [body], set()
        while stack:
            node = stack.pop()
            if node in seen or variable not in free_symbols(node):
                continue
            seen.add(node)
            if node == variable:
                return None
            written = meaning(node) if isinstance(node, t.Shorthand) else None
            parts = node.indices if isinstance(node, t.Indexed) else node.children if written is None else (written,)
            for axis, part in enumerate(parts):
                terms = linear(part) if isinstance(node, t.Indexed | t.Relation) else {}
                if variable not in terms or not all(map(_is_integer_term, terms)):
                    stack.append(part)
                elif isinstance(node, t.Indexed):
                    axes.append((node.base, axis))
                    shift, plain = int(terms.pop(t.ONE, 0)), terms == {variable: 1}
                    shifts += [shift] if plain else [side * (abs(shift) + SYMBOLIC_SHIFT) for side in (1, -1)]
                elif not all(_is_integer_term(term) for side in parts for term in linear(side)):
                    return None
        for family, axis in axes:
            self.clamped.setdefault(self.machine.slot(family), set()).add(axis)
        return min(shifts), max(shifts)

    def _everywhere(self, node: t.ForAll, bound: Bound) -> Node:
        """A statement about infinitely many values: by the lowest point of a quadratic, or else by signs."""
        variable, body = node.variable, node.body
        conclusion = body.conclusion if isinstance(body, t.Implies) and self._is_plain(body.premise, variable) else body
        if isinstance(conclusion, t.Relation) and conclusion.op != "!=" and shape(conclusion.left) == SCALAR:
            op, free = conclusion.op, t.Symbol(variable.name, shape=variable.shape, slots=variable.slots)
            gap = conclusion.left - conclusion.right if op[0] == ">" else conclusion.right - conclusion.left
            free = free if free == variable else fresh(free, node)
            gap, lowest = substitute(gap, {variable: free}), self._hidden(free)
            least = t.Optimum(gap, free, lowest)
            if not bound and self._is_quadratic(least):
                value = t.At(gap, free, lowest)
                floor = t.Relation(">" if op in ("<", ">") else ">=" if op != "=" else op, value, t.ZERO)
                flat = [replace(least, sense="max")] if op == "=" else []
                options = [self._node(t.And((least, *flat, floor)), True, bound)]
                if isinstance(body, t.Implies) and body.premise == t.Relation("!=", variable, t.ZERO) and op != "=":
                    origin = t.Filled(t.ZERO, free.shape)
                    only = t.Optimum(gap, free, origin, unique=True) & (t.At(gap, free, origin) >= 0)
                    return self._node(only, True, bound)
                return AnyOf([Check(partial(self._by_signs, node, quiet=True)), *options])
        return Check(partial(self._by_signs, node))

    def _is_plain(self, premise: Expr, variable: t.Symbol) -> bool:
        """Whether a premise is defined for every value of the variable, so that it may be dropped."""
        if isinstance(premise, t.And):
            return all(self._is_plain(part, variable) for part in premise.statements)
        if isinstance(premise, t.Relation | t.Between | t.OneOf):
            return all(part == variable or _is_polynomial(part) for part in premise.children)
        return False

    def _by_signs(self, node: t.ForAll, scope: Scope, quiet: bool = False) -> bool:
        varying, body = {}, t.TRUE
        while isinstance(node, t.ForAll):
            ranged = node.lower is not None or node.upper is not None
            varying[node.variable] = SIGNS[None if ranged else node.variable.sign]
            node = body = node.body  # type: ignore[assignment]
        mentioned = {self.machine.slot(symbol) for symbol in free_symbols(body)}
        try:
            if not mentioned & self.rules.keys() and always(body, varying, self.machine, scope):
                return True
        except Unsure:
            pass
        if quiet:
            return False
        raise Unsupported(f"a given about every {next(iter(varying)).name} could not be confirmed")

    def _is_quadratic(self, node: t.Optimum | t.Convex | t.Monotone) -> bool:
        variable, where = node.variable, node.where
        if variable.slots or variable.integer or not (where is None or self._is_plain(where, variable)):
            return False
        return degree(node.body, variable, self.machine.stand_in) <= 2

    def _shape_of_quadratic(self, node: t.Optimum | t.Convex | t.Monotone, bound: Bound) -> Node:
        """What holds of a quadratic with no constraint holds under any."""
        variable, gradient = node.variable, t.Derivative(node.body, node.variable)

        def curved(upward: bool, strictly: bool = False) -> Node:
            return Check(partial(self._is_curved, gradient if upward else -gradient, variable, strictly))

        if isinstance(node, t.Convex):
            return curved(not node.concave)
        if isinstance(node, t.Monotone):
            slope = t.At(-gradient if node.falling else gradient, variable, t.ZERO)
            straight = t.Relation("=", t.At(t.Derivative(gradient, variable), variable, t.ZERO), t.ZERO)
            return self._node(straight & (slope > 0 if node.strict else slope >= 0), True, bound)
        allowed = t.TRUE if node.where is None else substitute(node.where, {variable: node.point})
        level = t.Relation("=", t.At(gradient, variable, node.point), t.ZERO)
        feasible = t.And((declared(variable, node.point), allowed, level))
        return AllOf([curved(node.sense == "min", node.unique), self._node(feasible, True, bound)])

    def _is_curved(self, gradient: Expr, variable: t.Symbol, strictly: bool, scope: Scope) -> bool | None:
        rows, columns = (self.machine.size(side, scope) for side in variable.shape)
        slot = self.machine.slot(variable)
        self.machine.spend((rows * columns) ** 3 // 2)
        _, hessian = linear_part(lambda value: self.machine.peek(gradient, {**scope, slot: value}), rows, columns)
        return has_property("positive_definite" if strictly else "positive_semidefinite", hessian, known_symmetric=True)


def _integer_range(node: t.ForAll) -> tuple[Expr | None, Expr | None]:
    """The finite bounds on the variable, if it is an integer."""
    if node.lower is None and node.upper is None:
        return INTEGER_BOUNDS.get(node.variable.sign, (None, None))
    lower, upper = (None if bound is None or is_infinite(bound) else bound for bound in (node.lower, node.upper))
    return lower, upper


def _is_integer_term(term: Expr) -> bool:
    return term == t.ONE or (isinstance(term, t.Symbol) and term.integer)


def _is_polynomial(expr: Expr) -> bool:
    total = (t.Number, t.Constant, t.Symbol, t.Add, t.Neg, t.Mul, t.Transpose, t.Trace, t.Filled, t.Norm)
    return all(isinstance(node, total) for node in walk(expr))


def _is_about_integers(statement: Expr) -> bool:
    if not all(map(is_whole_number, free_symbols(statement))):
        return False
    return not any(isinstance(node, t.Apply | t.ForAll) for node in walk(statement))
