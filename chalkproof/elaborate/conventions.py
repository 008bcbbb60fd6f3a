"""What `verify` reads into plain givens: which of them hold at every index, and which are definitions.

Scripts say both outright, and do not pass through here.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from ..notation import tree as t
from ..notation.expr import Expr, Unsupported
from ..notation.meaning import declared
from ..notation.randomness import is_random
from ..notation.scope import substitute
from ..notation.shapes import SCALAR, shape, size
from ..notation.traversal import conjuncts, free_symbols, walk
from ..verdict import Status
from .dependence import Reading, follow_ties
from .equations import Judge, Name, Statements, has_calculus, names_in, reference, ties
from .expansion import Defining, Indices, expander


def make_explicit(claim: Expr, given: Statements, judge: Judge) -> Reading:
    """The claim and givens, with nothing left to infer. The first `len(given)` givens stand for the user's."""
    sizes = _undeclared_sizes(claim, *given)
    claim, groups = substitute(claim, sizes), [conjuncts(substitute(fact, sizes)) for fact in given]
    facts = [fact for group in groups for fact in group]
    running = _running_indices(claim, facts)
    definitions = _definitions(facts, running)
    for position, defining in list(definitions.items()):
        if not isinstance(defining.left, t.Apply):
            continue
        if not _may_be_one_point(
            defining, set(defining.parameters) - set(running[position]), definitions, claim, facts
        ):
            running[position] = defining.parameters
        elif not has_calculus(t.And((claim, *facts))) and judge(claim, tuple(facts)) == Status.PROVED:
            del definitions[position]  # the weaker reading is enough
        else:
            raise Unsupported(
                f"{facts[position]} may speak of one point or of all: to define {defining.name.name},"
                " use parameters that no other given has, or write the expression in the claim"
            )
    remarks = [
        f"{fact} is read as holding for all {', '.join(map(str, own))}"
        for fact, own in zip(facts, running, strict=True)
        if own
    ]
    for position, defining in definitions.items():
        facts[position] = t.Relation("=", defining.left, defining.value)
    facts = [_for_all(fact, indices) for fact, indices in zip(facts, running, strict=True)]
    reading = follow_ties(claim, tuple(facts), judge)
    claim, facts = _expanded(reading, definitions, running)
    starts = list(accumulate(map(len, groups), initial=0))
    for position in definitions:
        if not {position, position + 1} <= set(starts):  # out of its conjunction, so that `only_names` sees it
            facts.append(facts[position])
            facts[position] = t.TRUE
    rest = iter(facts)
    regrouped = [next(rest) if len(group) == 1 else t.And(tuple(next(rest) for _ in group)) for group in groups]
    return Reading(claim, (*regrouped, *rest), (*remarks, *reading.remarks))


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
    # Beside a sum of e over k, e = x[k] does not say that every x[k] is the same.
    sums = [node for node in walk(t.And((claim, *facts))) if isinstance(node, t.Reduce)]
    for equation in (own for fact in facts for own in ties(fact)):
        for name, value in equation.solved:
            fixed |= {own.variable for own in sums if name in free_symbols(own.body)} & names_in(value)
    return [tuple(symbol for symbol in free_symbols(fact) if symbol not in fixed) for fact in facts]


def _for_all(fact: Expr, indices: Indices) -> Expr:
    """Beyond a matrix's rows and columns there is no entry to speak of, so the given says nothing there."""
    for index in reversed([index for index in indices if index in free_symbols(fact)]):
        places: list[Expr] = list(dict.fromkeys(_places(fact, index)))
        if ranges := [own for own in places if isinstance(own, t.Between) and own.element == index]:
            places.remove(ranges[0])
            places += declared(replace(index, integer=False), index).children
        fact = t.Implies(t.And(tuple(places)) if places[1:] else places[0], fact) if places else fact
        if ranges:
            fact = t.ForAll(fact, index, ranges[0].lower, ranges[0].upper)
        elif index.integer or index not in _subscripts(fact):
            fact = t.ForAll(fact, index)
        else:
            fact = t.ForAll(substitute(fact, {index: (whole := replace(index, integer=True))}), whole)
    return fact


def _places(fact: Expr, index: t.Symbol) -> Iterator[t.Between]:
    """That each row and column number which has the index in it lies within its matrix."""
    if isinstance(fact, t.Entry):
        for position, length, first in zip((fact.row, fact.column), shape(fact.matrix), fact.first, strict=True):
            if index in free_symbols(position):
                shift = t.ZERO if index in free_symbols(size(position - index)) else position - index
                yield t.Between(size(position - shift), size(first - shift), size(length + first - 1 - shift))
    bound = fact.variable if isinstance(fact, t.Binder) else None
    for child in fact.children if bound != index else ():
        if index in free_symbols(child):
            yield from (place for place in _places(child, index) if bound not in free_symbols(place))


# Definitions


def _distinct_symbols(exprs: tuple[Expr, ...]) -> Indices | None:
    symbols = tuple(dict.fromkeys(expr for expr in exprs if isinstance(expr, t.Symbol)))
    return symbols if len(symbols) == len(exprs) else None


def _defining(left: Expr, value: Expr, running: Indices) -> Defining | None:
    match left:
        case t.Symbol(slots=0) if not running:
            fitted = t.Filled(value, left.shape) if value == t.ZERO and left.shape != SCALAR else value
            return Defining(left, (), left, fitted)
        case t.Indexed(family, indices) if (own := _distinct_symbols(indices)) and set(own) == set(running):
            return Defining(family, own, left, value)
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
            if len(set(_places(entry + value, index))) > 1:
                return None  # the value has no entry to give where the matrix is longer
            unused.remove(index)
            result = t.Stack(result, index, start, size(length + first - 1))
            result = result.T if is_column else result
        elif (index, length) != (start, t.ONE):
            return None
    return result if running and not unused else None


def _definitions(facts: list[Expr], running: list[Indices]) -> dict[int, Defining]:
    """By position among the givens, each before the names that it uses. Only one equation counts for a name."""
    found: dict[Name, tuple[int, Defining]] = {}
    for order in (1, -1):
        for position, fact in enumerate(facts):
            if isinstance(fact, t.Relation) and fact.op == "=" and all(position != at for at, _ in found.values()):
                left, value = fact.children[::order]
                own = _defining(left, value, running[position])
                if own is not None and own.name not in names_in(own.value) and not is_random(fact):
                    found.setdefault(own.name, (position, own))
    uses = {name: (found.keys() & names_in(own.value)) - set(own.parameters) for name, (_, own) in found.items()}
    for middle in uses:  # the transitive closure
        for used in uses.values():
            if middle in used:
                used |= uses[middle]
    acyclic = [name for name in found if name not in uses[name]]
    return dict(found[name] for name in sorted(acyclic, key=lambda name: -len(uses[name])))


def _may_be_one_point(
    own: Defining, free: set[t.Symbol], definitions: dict[int, Defining], claim: Expr, facts: list[Expr]
) -> bool:
    """So may f(a) = a, f(a) = g(a), and f(a) = a² beside a > 0 or f(b) = 2b. That matters if f is wanted elsewhere."""
    named = {at: set(other.parameters) for at, other in definitions.items()}
    limited = free & {name for at, fact in enumerate(facts) for name in names_in(fact) - named.get(at, set())}
    meets = own.value in free or (isinstance(own.value, t.Apply) and reference(own.value)[1] == own.parameters)
    equations = [fact for fact in facts if isinstance(fact, t.Relation) and fact.op == "="]
    rivals = (_defining(a, b, ()) for fact in equations for a, b in (fact.children, fact.children[::-1]))
    meets |= any(other and other.name == own.name and other.left != own.left for other in rivals)
    moves, limited = ((t.Binder, t.Derivative), free) if meets else (t.Binder, limited)
    for node in walk(t.And((claim, *facts))):
        if isinstance(node, moves) and node.children[1] in limited and own.name in names_in(node.children[0]):
            return True
        pairs = zip(own.parameters, node.children, strict=False) if reference(node)[0] == own.name else ()
        if any(parameter in limited and parameter != argument for parameter, argument in pairs):
            return True
    return False


def _expanded(reading: Reading, definitions: dict[int, Defining], running: list[Indices]) -> tuple[Expr, list[Expr]]:
    """With each definition in place of its name, so that it is undefined, and not assumed, where its value is."""
    claim, facts = reading.claim, list(reading.given)
    for position, own in definitions.items():
        symbol = own.name if isinstance(own.name, t.Symbol) else t.Symbol(own.name.name, sign=own.name.sign)
        if symbol.shape == SCALAR:  # a matrix says what it declares through its equation alone
            facts += [_for_all(kind, running[position]) for kind in declared(symbol, own.left).children]
    for position, own in definitions.items():
        equation = facts[position]
        while not isinstance(equation, t.Relation):
            equation = equation.body if isinstance(equation, t.ForAll) else equation.children[-1]
        expand = expander(replace(own, parameters=reference(equation.left)[1], value=equation.right))  # type: ignore[arg-type]
        # A symbol keeps its equation, to be given a value in a counterexample.
        kept = facts[position] if isinstance(own.name, t.Symbol) else t.TRUE
        claim, facts = expand(claim), [kept if at == position else expand(fact) for at, fact in enumerate(facts)]
    return claim, facts


def only_names(statement: Expr, claim: Expr, given: Statements) -> bool:
    """Whether a given just gives a value to a name that nothing else has. Of y = log x, nothing follows about x."""
    if isinstance(statement, t.ForAll):
        return only_names(statement.body, claim, tuple(other for other in given if other is not statement))
    if not (isinstance(statement, t.Relation) and statement.op == "=") or is_random(statement):
        return False
    for left, value in (statement.children, statement.children[::-1]):
        name = left.base if isinstance(left, t.Indexed) else left
        others = (claim, value, *(other for other in given if other is not statement))
        if isinstance(name, t.Symbol) and not any(name in free_symbols(other) for other in others):
            return left is statement.left or not (name.sign or name.integer)
    return False
