"""What `verify` reads into plain givens: which of them hold at every index, and which are definitions.

Scripts say both outright, and do not pass through here. This is trusted.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from . import tree as t
from .expansion import Defining, Indices, Name, expander, names_in
from .expr import Expr, Unsupported
from .meaning import declared
from .scope import base_of, free_symbols, fresh, substitute, walk
from .shapes import SCALAR, shape, size


def make_explicit(claim: Expr, given: tuple[Expr, ...]) -> tuple[Expr, tuple[Expr, ...]]:
    """The claim and givens, with nothing left to infer. The first `len(given)` givens stand for the user's."""
    sizes = _undeclared_sizes(claim, *given)
    claim, groups = substitute(claim, sizes), [conjuncts(substitute(fact, sizes)) for fact in given]
    facts = [fact for group in groups for fact in group]
    running = _running_indices(claim, facts)
    definitions = _definitions(facts, running, {by for _, by in _slopes(claim, *facts)})
    _refuse_bound_variables(list(definitions.values()), claim, *facts)
    unread = _equations_for_names([fact for at, fact in enumerate(facts) if at not in definitions])
    facts = [_for_all(fact, indices) for fact, indices in zip(facts, running, strict=True)]

    for position, defining in definitions.items():
        facts[position] = _for_all(t.Relation("=", defining.left, defining.value), running[position])
        facts += [_for_all(kind, running[position]) for kind in _declarations(defining)]
    for position, defining in definitions.items():
        # A symbol keeps its equation, to be given a value. An unknown function is replaced even there.
        keeps = position if isinstance(defining.name, t.Symbol) else None
        expand = expander(defining)
        claim, facts = expand(claim), [fact if at == keeps else expand(fact) for at, fact in enumerate(facts)]
        unread = {equation: expand(value) for equation, value in unread.items()}
    _refuse_unclear_slopes(unread, claim, *facts)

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


def _name_of(term: Expr) -> Name | None:
    return term.function if isinstance(term, t.Apply) and term.function.is_unknown else base_of(term)


def _slopes(*exprs: Expr) -> set[tuple[Name, t.Symbol]]:
    """Each name that a derivative by another takes for a constant, with that other."""
    found: set[tuple[Name, t.Symbol]] = set()
    for node in (node for expr in exprs for node in walk(expr)):
        if isinstance(node, t.Derivative) and (by := base_of(node.variable)) is not None:
            calls = (call for call in walk(node.body) if isinstance(call, t.Apply) and by not in free_symbols(call))
            names = (*free_symbols(node.body), *map(_name_of, calls))
            found |= {(name, by) for name in names if name is not None and name != by}
    return found


def _equations_for_names(facts: list[Expr]) -> dict[t.Relation, Expr]:
    """Those that give a member, an entry or, as a whole given, a symbol or a call a value, each with that value."""
    nodes = (node for fact in facts for node in walk(fact) if isinstance(node, t.Relation) and node.op == "=")
    return {
        node: node.right
        for node in nodes
        if isinstance(node.left, t.Indexed | t.Entry) or (node in facts and _name_of(node.left) is not None)
    }


def _refuse_unclear_slopes(unread: dict[t.Relation, Expr], *exprs: Expr) -> None:
    """These equations look like definitions, but could not be read as such. No derivative may ignore one."""
    slopes = _slopes(*exprs) if unread else set()
    for equation, value in unread.items():
        for by in free_symbols(value):
            if (name := _name_of(equation.left)) is not None and (name, by) in slopes:
                flaw = "cannot be read as a definition of" if equation.left == name else "gives only part of"
                raise Unsupported(
                    f"{equation} {flaw} {name.name}, so its derivative by {by} is unclear:"
                    " define all of it, or write the expression in the claim"
                )


def _refuse_bound_variables(definitions: list[Defining], *exprs: Expr) -> None:
    """A definition speaks of the free x, so calculus in a bound x would take it for a constant."""
    reach: dict[Name, set[Name]] = {}
    for defining in reversed(definitions):
        used = names_in(defining.value).difference(defining.parameters)
        reach[defining.name] = used.union(*(reach.get(name, ()) for name in used))
    nodes = [node for expr in exprs for node in walk(expr)] if definitions else []
    scopes = [(node.variable, node.body) for node in nodes if isinstance(node, t.Binder)]
    for defining in definitions:
        calls = (node.arguments for node in nodes if isinstance(node, t.Apply) and node.function == defining.name)
        pairs = (pair for arguments in calls for pair in zip(defining.parameters, arguments, strict=False))
        scopes += [(parameter, defining.value) for parameter, argument in pairs if parameter != argument]
    moving: list[tuple[t.Symbol, t.Binder | t.Derivative]]
    moving = [(node.variable, node) for node in nodes if isinstance(node, t.Integral | t.Limit)]
    for by, body in scopes:
        moving += [(by, node) for node in walk(body) if isinstance(node, t.Derivative) and base_of(node.variable) == by]
    for by, node in moving:
        if any(by in reach.get(name, ()) for name in names_in(node.body)):
            raise Unsupported(
                f"{by} is bound in {node}, but free in a definition that it uses:"
                f" define a function of {by}, or write the expression in the claim"
            )


def _defining(fact: Expr, running: Indices, variables: set[t.Symbol]) -> Defining | None:
    """`variables` are those of the derivatives."""
    if not isinstance(fact, t.Relation) or fact.op != "=":
        return None
    left, value = fact.left, fact.right
    match left:
        case t.Symbol(slots=0) if not running:
            fitted = t.Filled(value, left.shape) if value == t.ZERO and left.shape != SCALAR else value
            return Defining(left, (), left, fitted)
        case t.Indexed(family, indices) if (own := _distinct_symbols(indices)) and set(own) == set(running):
            return Defining(family, own, left, value)
        case t.Indexed(family) if not running and variables - {family} and free_symbols(value):
            return Defining(family, (), left, value)  # with no derivative about, the equation will do
        case t.Entry(t.Symbol() as matrix) if (whole := _whole_matrix(left, value, running)) is not None:
            return Defining(matrix, (), matrix, whole)
        case t.Apply(function, arguments) if function.is_unknown and (own := _distinct_symbols(arguments)):
            # f(a) = 0 speaks of one point, whereas f(a) = a² says what f is.
            if set(own) & set(free_symbols(value)) and set(running) <= set(own):
                return Defining(function, own, left, value)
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


def _definitions(facts: list[Expr], running: list[Indices], variables: set[t.Symbol]) -> dict[int, Defining]:
    """By position among the givens, each before the names that it uses.

    Only one equation counts for a name: the first for all of it, or else the first for one member.
    """
    read = (_defining(fact, indices, variables) for fact, indices in zip(facts, running, strict=True))
    found: dict[Name, tuple[int, Defining]] = {}
    usable = [(at, own) for at, own in enumerate(read) if own is not None and own.name not in names_in(own.value)]
    for position, defining in sorted(usable, key=lambda pair: pair[1].is_one_member):
        found.setdefault(defining.name, (position, defining))
    uses = {
        name: (names_in(defining.value) | names_in(defining.left) - {name}).difference(defining.parameters)
        & found.keys()
        for name, (_, defining) in found.items()
    }
    for middle in uses:  # the transitive closure
        for used in uses.values():
            if middle in used:
                used |= uses[middle]
    acyclic = [name for name in found if name not in uses[name]]
    return dict(found[name] for name in sorted(acyclic, key=lambda name: -len(uses[name])))


def _declarations(defining: Defining) -> tuple[Expr, ...]:
    """What the name declares, said of its value. A matrix says it through its defining equation alone."""
    name = defining.name
    symbol = name if isinstance(name, t.Symbol) else t.Symbol(name.name, sign=name.sign)
    return declared(symbol, defining.left).children if symbol.shape == SCALAR else ()
