"""What `verify` reads into plain givens: which of them hold at every index, and which are definitions.

Scripts say both outright, and do not pass through here. This is trusted.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from . import tree as t
from .definitions import Definition
from .expr import Expr
from .functions import Function
from .meaning import declared
from .names import symbol_template
from .scope import base_of, free_symbols, fresh, rebound, substitute, walk
from .shapes import SCALAR, is_whole, shape, size

Name = t.Symbol | Function
Indices = tuple[t.Symbol, ...]


@dataclass(frozen=True, eq=False)
class _Defining:
    """A given that reads as `name(parameters) := value`. `left` is the name at those parameters."""

    name: Name
    parameters: Indices
    left: Expr
    value: Expr


def make_explicit(claim: Expr, given: tuple[Expr, ...]) -> tuple[Expr, tuple[Expr, ...]]:
    """The claim and givens, with nothing left to infer. The first `len(given)` givens stand for the user's."""
    sizes = _undeclared_sizes(claim, *given)
    claim, groups = substitute(claim, sizes), [conjuncts(substitute(fact, sizes)) for fact in given]
    facts = [fact for group in groups for fact in group]
    running = _running_indices(claim, facts)
    definitions = _definitions(facts, running)
    facts = [_for_all(fact, indices) for fact, indices in zip(facts, running, strict=True)]

    for position, defining in definitions.items():
        facts[position] = _for_all(t.Relation("=", defining.left, defining.value), running[position])
        facts += [_for_all(kind, running[position]) for kind in _declarations(defining)]
    for position, defining in definitions.items():
        # A symbol keeps its equation, to be given a value. An unknown function is replaced even there.
        keeps = position if isinstance(defining.name, t.Symbol) else None
        expand = _expander(defining)
        claim, facts = expand(claim), [fact if at == keeps else expand(fact) for at, fact in enumerate(facts)]

    rest = iter(facts)
    regrouped = [next(rest) if len(group) == 1 else t.And(tuple(next(rest) for _ in group)) for group in groups]
    return claim, (*regrouped, *rest)


def conjuncts(fact: Expr) -> list[Expr]:
    return [part for each in fact.statements for part in conjuncts(each)] if isinstance(fact, t.And) else [fact]


def _sides(*exprs: Expr) -> Iterator[Expr]:
    """The numbers of rows and of columns of every matrix."""
    for node in (node for expr in exprs for node in walk(expr)):
        if isinstance(node, t.Symbol | t.Filled):
            yield from node.shape
        elif isinstance(node, t.Identity):
            yield node.size


def _undeclared_sizes(*exprs: Expr) -> dict[t.Symbol, Expr]:
    """A symbol that counts a matrix's rows is a positive integer, whether or not it says so."""
    symbols = {symbol for expr in exprs for symbol in free_symbols(expr)}
    sizes = (side for side in _sides(*exprs) if isinstance(side, t.Symbol) and side.sign in (None, "positive"))
    promoted = {side: replace(side, integer=True, sign="positive") for side in sizes}
    return {old: new for old, new in promoted.items() if new not in symbols}


# Givens that hold at every index


@lru_cache(maxsize=1 << 14)
def _subscripts(expr: Expr) -> frozenset[t.Symbol]:
    """The symbols that serve as an index where they are free."""
    found: set[t.Symbol] = set()
    match expr:
        case t.Indexed(_, indices):
            found = {symbol for index in indices for symbol in free_symbols(index)}
        case t.Entry(_, row, column):
            found = {*free_symbols(row), *free_symbols(column)}
        case t.Indicator(condition, True):
            found = {symbol for symbol in free_symbols(condition) if symbol.integer}
        case t.Apply(function, arguments) if function.is_unknown:
            found = {argument for argument in arguments if isinstance(argument, t.Symbol) and argument.integer}
    for child in expr.children:
        bound = {expr.variable} if isinstance(expr, t.Binder) and child is expr.body else set()
        found |= _subscripts(child) - bound
    return frozenset(symbol for symbol in found if not symbol.slots and symbol.shape == SCALAR)


def _running_indices(claim: Expr, facts: list[Expr]) -> list[Indices]:
    """For each given, the indices at all of whose values it holds.

    An index is fixed if the claim has it, if it is a size, or if some given speaks of it other than as an index.
    """
    fixed = {*free_symbols(claim), *(symbol for side in _sides(*facts) for symbol in free_symbols(side))}
    for fact in facts:
        fixed |= set(free_symbols(fact)) - _subscripts(fact)
    return [tuple(symbol for symbol in free_symbols(fact) if symbol not in fixed) for fact in facts]


def _for_all(fact: Expr, indices: Indices) -> Expr:
    for index in reversed([index for index in indices if index in free_symbols(fact)]):
        if (bounds := _matrix_range(fact, index)) is not None:
            has_its_sign = declared(replace(index, integer=False), index)
            fact = t.ForAll(t.Implies(has_its_sign, fact) if index.sign else fact, index, *bounds)
        elif index.integer:
            fact = t.ForAll(fact, index)
        else:
            whole = replace(index, integer=True)
            whole = fresh(whole, fact) if whole in free_symbols(fact) else whole
            fact = t.ForAll(substitute(fact, {index: whole}), whole)
    return fact


def _matrix_range(fact: Expr, index: t.Symbol) -> tuple[Expr, Expr] | None:
    """The values of an index that numbers a matrix's rows or columns: beyond them there is no entry to speak of."""
    if isinstance(fact, t.Entry):
        for position, length, first in zip((fact.row, fact.column), shape(fact.matrix), fact.first, strict=True):
            if position == index:
                return size(t.ZERO + first), size(length + first - 1)
    if isinstance(fact, t.Binder) and fact.variable == index:
        return None
    ranges = (_matrix_range(child, index) for child in fact.children if index in free_symbols(child))
    return next(filter(None, ranges), None)


# Definitions


def _distinct_symbols(exprs: tuple[Expr, ...]) -> Indices | None:
    symbols = tuple(dict.fromkeys(expr for expr in exprs if isinstance(expr, t.Symbol)))
    return symbols if len(symbols) == len(exprs) else None


def _defining(fact: Expr, running: Indices) -> _Defining | None:
    if not isinstance(fact, t.Relation) or fact.op != "=":
        return None
    left, value = fact.left, fact.right
    match left:
        case t.Symbol(slots=0) if not running:
            fitted = t.Filled(value, left.shape) if value == t.ZERO and left.shape != SCALAR else value
            return _Defining(left, (), left, fitted)
        case t.Indexed(family, indices) if (own := _distinct_symbols(indices)) and set(own) == set(running):
            return _Defining(family, own, left, value)
        case t.Entry(t.Symbol() as matrix) if (whole := _whole_matrix(left, value, running)) is not None:
            return _Defining(matrix, (), matrix, whole)
        case t.Apply(function, arguments) if function.is_unknown and (own := _distinct_symbols(arguments)):
            # f(a) = 0 speaks of one point, whereas f(a) = a² says what f is.
            if set(own) & set(free_symbols(value)) and set(running) <= set(own):
                return _Defining(function, own, left, value)
    return None


def _whole_matrix(entry: t.Entry, value: Expr, running: Indices) -> Expr | None:
    """The matrix that `entry = value` describes, if it speaks of every entry."""
    unused, result = list(running), value
    axes = zip((entry.row, entry.column), shape(entry.matrix), entry.first, (False, True), strict=True)
    for index, length, first, is_column in reversed(list(axes)):
        start = size(t.ZERO + first)
        if isinstance(index, t.Symbol) and index in unused and index.integer and not index.sign:
            unused.remove(index)
            result = t.Stack(result, index, start, size(length + first - 1))
            result = result.T if is_column else result
        elif (index, length) != (start, t.ONE):
            return None
    return result if running and not unused else None


def _names(expr: Expr) -> set[Name]:
    return {*free_symbols(expr), *(node.function for node in walk(expr) if isinstance(node, t.Apply))}


def _definitions(facts: list[Expr], running: list[Indices]) -> dict[int, _Defining]:
    """By position among the givens, each before the names that it uses. Only a name's first equation counts."""
    found: dict[Name, tuple[int, _Defining]] = {}
    for position, (fact, indices) in enumerate(zip(facts, running, strict=True)):
        if (defining := _defining(fact, indices)) is not None and defining.name not in _names(defining.value):
            found.setdefault(defining.name, (position, defining))
    uses = {
        name: (_names(defining.value) | _names(defining.left) - {name}).difference(defining.parameters) & found.keys()
        for name, (_, defining) in found.items()
    }
    for middle in uses:  # the transitive closure
        for used in uses.values():
            if middle in used:
                used |= uses[middle]
    acyclic = [name for name in found if name not in uses[name]]
    return dict(found[name] for name in sorted(acyclic, key=lambda name: -len(uses[name])))


def _declarations(defining: _Defining) -> tuple[Expr, ...]:
    """What the name declares, said of its value. A matrix says it through its defining equation alone."""
    name = defining.name
    symbol = name if isinstance(name, t.Symbol) else t.Symbol(name.name, sign=name.sign)
    return declared(symbol, defining.left).children if symbol.shape == SCALAR else ()


def _expander(defining: _Defining) -> Callable[[Expr], Expr]:
    """A function that puts the definition in place of its name, also under derivatives."""
    name, parameters, value = defining.name, defining.parameters, defining.value
    template = symbol_template(name) if isinstance(name, t.Symbol) else name.latex
    definition = Definition(name.name, parameters, value, template)
    if isinstance(name, t.Symbol) and not name.slots:
        return lambda expr: substitute(expr, {name: definition()}, through_derivatives=True)
    outer = [symbol for symbol in free_symbols(value) if symbol not in parameters]

    def use(*arguments: Expr) -> Expr:
        """Only where the arguments are what the parameters declare, since SymPy simplified the value by that."""
        named, pairs = definition(*arguments), zip(parameters, arguments, strict=True)
        kinds = (declared(replace(own, integer=own.integer and not is_whole(at)), at) for own, at in pairs)
        if not (needs := tuple(need for kind in kinds for need in kind.children)):
            return named
        free = t.Indexed(name, arguments) if isinstance(name, t.Symbol) else name(*arguments)
        return replace(named, value=t.Piecewise(((named.value, t.And(needs)), (free, t.TRUE))))

    return lambda expr: _expand(expr, name, use, outer)


def _expand(expr: Expr, name: Name, use: Callable[..., Expr], outer: list[t.Symbol]) -> Expr:
    """Replace each member of a family, or call of a function, by `use`, whose other free symbols are `outer`."""
    done: dict[Expr, Expr] = {}

    def visit(node: Expr) -> Expr:
        if node not in done:
            done[node] = rebuild(node)
        return done[node]

    def rebuild(node: Expr) -> Expr:
        match node:
            case t.Indexed(head, arguments) | t.Apply(head, arguments) if head == name:
                return _call(use, tuple(map(visit, arguments)))
            case t.Derivative(body, variable) if base_of(variable) == name:
                return slope(body, variable)
            case t.Binder(_, variable) if variable == name or (variable in outer and name in _names(node)):
                return rebound(node, fresh(variable, node, *outer)).map(visit)
        return node.map(visit)

    def slope(body: Expr, variable: Expr) -> Expr:
        """By one member of the family: move that member a step away from its value, and take the slope at 0."""
        member = variable.matrix if isinstance(variable, t.Entry) else variable
        assert isinstance(member, t.Indexed)
        at = tuple(map(visit, member.indices))
        step = fresh(t.Symbol("epsilon", shape=member.base.shape), body, variable, *outer)

        def moved(*indices: Expr) -> Expr:
            same = [t.Indicator(t.Relation("=", a, b), delta=True) for a, b in zip(indices, at, strict=True)]
            return use(*indices) + t.Mul((*same, step))

        inner = _expand(body, name, moved, [*outer, step, *(symbol for index in at for symbol in free_symbols(index))])
        by = replace(variable, matrix=step).map(visit) if isinstance(variable, t.Entry) else step
        return t.At(t.Derivative(inner, by), step, t.ZERO if step.shape == SCALAR else t.Filled(t.ZERO, step.shape))

    return visit(expr)


def _call(use: Callable[..., Expr], arguments: tuple[Expr, ...]) -> Expr:
    """A function of one scalar acts on a matrix entry by entry."""
    if len(arguments) == 1 and shape(arguments[0]) != SCALAR:
        entry = fresh(t.Symbol("u"), use(t.ZERO))
        return t.Elementwise(use(entry), entry, arguments[0])
    return use(*arguments)
