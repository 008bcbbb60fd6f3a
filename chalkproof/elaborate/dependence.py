"""No derivative, integral, sum, limit or substitution holds constant what an equation ties to its variable.

To the prover and the refuter every other symbol is a constant. So a tie is followed here, or is found only to locate
the point, or the claim is refused. A term's reading depends on the givens and premises around it, and on nothing else.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache, lru_cache

from ..notation import tree as t
from ..notation.expr import Expr
from ..notation.functions import SQRT
from ..notation.scope import fresh, substitute
from ..notation.shapes import SCALAR, is_infinite, linear, shape
from ..notation.traversal import base_of, free_symbols, walk
from ..verdict import Status
from .constants import with_ranges
from .equations import (
    Context,
    Equation,
    Judge,
    Name,
    Statements,
    has_calculus,
    is_integer,
    linked,
    names_in,
    reference,
    references,
)
from .following import Follower, Solution, map_binder, solutions, unclear

MAX_RECURRENCE_STEPS = 20
Operator = t.Derivative | t.Binder
Sweep = t.Reduce | t.Stack | t.Integral | t.Limit | t.Monotone  # these are taken at no point for an equation to locate


@dataclass(frozen=True)
class Reading:
    """A claim and its givens, in the user's order, with what was inferred to get them."""

    claim: Expr
    given: Statements
    remarks: tuple[str, ...] = ()


def follow_ties(claim: Expr, given: Statements, judge: Judge) -> Reading:
    """Raises `Unsupported`, naming the equation, where it is unclear what moves."""
    context = Context(judge).given(*given)
    claim, *facts = (_elaborated(statement, context) for statement in (claim, *given))
    return Reading(*with_ranges(claim, tuple(facts), judge), tuple(context.remarks))


def _elaborated(expr: Expr, context: Context) -> Expr:
    @cache
    def visit(node: Expr) -> Expr:
        if not _has_operator(node):
            return node
        match node:
            case t.And(parts) | t.Or(parts):
                beside = context.given(*(parts if isinstance(node, t.And) else map(t.Not, parts)))
                beside = replace(beside, facts=context.facts)  # a part may not lean on itself
                return node.map(lambda part: _elaborated(part, beside))
            case t.Implies(premise, conclusion):
                before = replace(context.given(premise, ~conclusion), facts=context.facts)
                return t.Implies(_elaborated(premise, before), _elaborated(conclusion, context.given(premise)))
            case t.Named():
                _refuse_hidden_tie(node, context)
            case t.Piecewise(branches):
                return t.Piecewise(
                    tuple((_elaborated(own, context.given(case)), visit(case)) for own, case in branches)
                )
            case t.Derivative(body, variable):
                return _moved(t.Derivative(visit(body), variable), context)
            case t.Binder():
                _refuse_cases(node, context)
                inside = context.inside(node)
                binder = map_binder(node, lambda part: _elaborated(part, inside), visit)
                if isinstance(binder, t.Elementwise):
                    return binder
                # The condition of a sum or an optimum moves as its body does.
                return map_binder(binder, lambda part: _moved(replace(binder, body=part), context).children[0], _same)
        return node.map(visit)

    return visit(expr)


def _same(expr: Expr) -> Expr:
    return expr


@lru_cache(maxsize=1 << 16)
def _has_operator(expr: Expr) -> bool:
    return isinstance(expr, Operator | t.Named) or any(map(_has_operator, expr.children))


def _moved(node: Operator, context: Context) -> Expr:
    """The operator, with its own variable followed through the equations."""
    if (base := base_of(node.variable)) is None or not context.equations:
        return node
    if isinstance(node, t.Binder):
        context = _seen_from(node, context)
        _refuse_tied_stand_in(node, context)
    equations = linked([base], context.equations, base.integer)
    if not equations:
        return node
    inside = replace(context.inside(node), equations=context.equations) if isinstance(node, t.Binder) else context
    for _ in range(len(equations) + MAX_RECURRENCE_STEPS):
        equations = [own for own in equations if not _is_constraint(own, node, context)]
        usable = [own for own in equations if not _names_a_point(own, node)]
        found = solutions(base, usable)
        _refuse_scaling(node, found, equations)
        if moved := [own for own in found if own.name in names_in(node.body)]:
            if isinstance(node, t.Reduce | t.Stack | t.ForAll):  # b = y[i] - x[i] may speak of one i, or of each
                raise unclear(moved[0].equation, moved[0].name.name, base)
            if flat := [own.equation for own in moved if _is_stationary(node, own.equation, context)]:
                equations = [own for own in equations if own not in flat]
                continue
        if (body := Follower(node.variable, found, _elaborated).step(node.body, inside)) == node.body:
            return node if isinstance(node, t.ForAll) else _implicitly(node, equations, found, context)
        node = replace(node, body=body)
    raise unclear(moved[0].equation, moved[0].name.name, node.variable)


def _refuse_hidden_tie(use: t.Named, context: Context) -> None:
    """With L(w) := z² and z = wx, L(0) is no function of z."""
    parameters, body = use.definition.parameters, use.definition.body
    hidden = _reals(names_in(body).difference(parameters))
    for parameter, argument in zip(parameters, use.arguments, strict=False):
        equations = linked([parameter], context.equations, parameter.integer)
        tied = [own for own in equations if own.names & hidden]
        if parameter in free_symbols(body):  # then Su = λu, say, only locates u
            tied = [own.equation for own in solutions(parameter, equations) if own.name in hidden]
        if tied and parameter != argument:
            own = substitute(body, {other: fresh(other, body) for other in parameters if other != parameter})
            probe = t.Stack(own, parameter, argument, argument) if parameter.integer else t.Derivative(own, parameter)
            if _moved(probe, replace(context, remarks={})) != probe:
                raise unclear(tied[0], use, parameter)


def _refuse_cases(binder: t.Binder, context: Context) -> None:
    """Beside x > 0 ⇒ y = 1, y is no constant in an integral over x."""
    if isinstance(binder, t.Integral | t.Limit | t.At | t.Monotone) and not binder.variable.integer:
        for equation in context.cases_on(binder.variable):
            valued = (reference(left)[0] for left, _ in equation.solved)
            names = {name for name in valued if name in equation.names and name != binder.variable}
            names.update(*(own.names for own in linked(names, context.equations, integers=False)))
            if tied := names & names_in(binder.body) - {binder.variable}:
                raise unclear(equation.given, _listed(tied), binder.variable)


def _refuse_scaling(node: Operator, found: list[Solution], equations: list[Equation]) -> None:
    """As n → ∞ beside λ = np, λ may grow, or may stay while p shrinks."""
    if not (isinstance(node, t.Limit) and is_infinite(node.point)):
        return
    variable = node.variable
    tied = _reals({name for own in equations for name in own.names} & names_in(node.body)) - {variable}
    for own in (own for own in found if tied and isinstance(own.left, t.Symbol)):
        if any(_reals(names_in(term)) - {variable} and _grows_with(term, variable) for term in linear(own.value)):
            raise unclear(own.equation, _listed(tied), variable)


def _grows_with(term: Expr, variable: t.Symbol) -> bool:
    """Whether it is a multiple of a positive power of the variable."""
    match term:
        case t.Mul(factors):
            return any(_grows_with(factor, variable) for factor in factors)
        case t.Div(above, below):
            return variable not in free_symbols(below) and _grows_with(above, variable)
        case t.Pow(base, t.Number(power)):
            return power > 0 and _grows_with(base, variable)
    return term in (variable, SQRT(variable))


def _seen_from(binder: t.Binder, context: Context) -> Context:
    """A bound symbol sheds what it declared, but is still the x that the equations speak of."""
    own = binder.variable
    symbols = (name for equation in context.equations for name in equation.names if isinstance(name, t.Symbol))
    kind = own.name, own.shape, own.slots
    alike = {other: own for other in symbols if other != own and (other.name, other.shape, other.slots) == kind}
    return replace(context, equations=tuple(each.renamed(alike) for each in context.equations)) if alike else context


def _refuse_tied_stand_in(binder: t.Binder, context: Context) -> None:
    """Where SymPy has f(x) or z[1] for a variable, the equations still speak of f or z."""
    wholes = {name for own in context.equations for name in own.names if name.name == binder.variable.part_of}
    for equation in linked(wholes, context.equations, integers=False):
        if tied := _reals(equation.names & names_in(binder.body)) - wholes:
            raise unclear(equation, _listed(tied), binder.variable.part_of)


def _implicitly(node: Operator, equations: list[Equation], found: list[Solution], context: Context) -> Expr:
    """The operator, where nothing is left to substitute. What it still holds constant may be tied all the same."""
    base = base_of(node.variable)
    assert base is not None
    solved = {own.equation: own.name for own in found}
    held = {name for name in names_in(node.body) if base.integer or not is_integer(name)} - {base}
    if not _is_explicit(node):  # then nothing but a tie could be meant to move it
        if base in solved.values() or any(_reals(own.names) == {base} for own in equations):
            held |= names_in(node.body) & {base}
        for equation in linked([base], equations, base.integer):
            if tied := held & equation.names:
                return _implicit_derivative(node, equations, _listed(tied), context)
        return node
    moving = {base, *solved.values()}
    rest = [own for own in equations if own not in solved]
    further = [own for own in rest if not own.names & moving]
    for equation in (own for own in rest if own.names & moving):
        chain = [equation, *linked(equation.names if base.integer else _reals(equation.names), further, base.integer)]
        others = {name for own in chain for name in own.names} - moving
        if not (tied := held & others | _other_members(equation, node)):
            continue
        is_solved_for_it = any(reference(left)[0] in moving for left, _ in equation.solved)
        has_one_value = is_solved_for_it and len(_reals(others)) > len(chain) and not isinstance(node, Sweep)
        if has_one_value or _cannot_be_solved(equation, node, tied):
            _hold(equation, node, context)
        elif not any(_is_stationary(node, own, context) for own in rest if tied <= own.names):  # they are one system
            raise unclear(equation, _listed(tied), node.variable)
    return node


def _other_members(equation: Equation, node: Operator) -> set[Name]:
    """The variable's own family, if the equation ties a member in the body to the variable, as p₁ + p₂ = 1 does."""
    base, at = reference(node.variable)
    members = [use for use in references(equation.relation) if reference(use)[0] == base and reference(use)[1]]
    others = {use for use in members if reference(use)[1] != at and names_in(use) <= names_in(equation.relation)}
    return {base} if base is not None and at and members[1:] and others & set(references(node.body)) else set()


def _implicit_derivative(node: Operator, equations: list[Equation], tied: str, context: Context) -> Expr:
    """By the implicit function theorem, if one equation ties one scalar to the variable."""
    equation, variable = equations[0], node.variable
    pair = [name for name in equation.names if isinstance(name, t.Symbol) and name.shape == SCALAR and not name.slots]
    is_plain = equation.certain and not (equation.bound or equation.conditions or has_calculus(equation.relation))
    is_alone = len(equations) == 1 and len(_reals(equation.names)) == len(equation.names) == len(pair) == 2
    if not (isinstance(node, t.Derivative) and is_plain and is_alone and variable in pair):
        raise unclear(equation, tied, variable)
    (other,), gap = set(pair) - {variable}, equation.relation.left - equation.relation.right
    context.remarks[f"{other} moves with {variable}, by {equation}"] = None
    return -t.Derivative(gap, variable) / t.Derivative(gap, other) * t.Derivative(node.body, other)


def _is_explicit(node: Operator) -> bool:
    """Whether the variable is in the body: itself, in a whole of which it is part, or among the terms of a sum."""
    base, at = reference(node.variable)
    uses = [indices for name, indices in map(reference, references(node.body)) if name == base]
    outer = names_in(node.body)
    return base in outer and any(own[: len(at)] == at[: len(own)] or names_in(t.And(own)) - outer for own in uses)


# Equations that only locate the point


def _is_constraint(equation: Equation, node: Operator, context: Context) -> bool:
    """Whether the body has the difference of the sides times a multiplier, as a Lagrangian has. Followed, that is 0."""
    left, right = equation.written.children[:2]
    gaps = linear(left - right), linear(right - left)
    if isinstance(node, Sweep):
        return False
    if len(gaps[0]) > 1 and linear(node.body) in gaps:
        raise unclear(equation, node.body, node.variable)
    products = (part for part in walk(node.body) if isinstance(part, t.Mul) and _reals(names_in(part) - equation.names))
    factors = (own.operand if isinstance(own, t.Transpose) else own for part in products for own in part.factors)
    if not any(linear(factor) in gaps for factor in factors):
        return False
    _hold(equation, node, context)
    return True


def _names_a_point(equation: Equation, node: Operator) -> bool:
    """x = a may say where x is, as well as what a is."""
    names = [reference(left)[0] for left, _ in equation.solved]
    return len(set(names)) == 2 and base_of(node.variable) in names and _is_explicit(node)


def _cannot_be_solved(equation: Equation, node: Operator, tied: set[Name]) -> bool:
    """Whether a reader could not tell from the equation how these names would move."""
    base, relation = base_of(node.variable), equation.relation
    assert base is not None
    if isinstance(node, t.Reduce | t.Stack):  # it speaks of one member, whose index the sum happens to use
        return any(base in names_in(t.And(reference(use)[1])) for use in references(relation))
    if isinstance(relation.right, t.Optimisers):
        return base in names_in(relation.left) and not isinstance(node, Sweep)
    if _is_partial(node) and any(isinstance(left, t.Apply) for left, _ in equation.solved):
        return True  # ∂f/∂x beside g(x, y) = 0
    terms = linear(relation.left - relation.right)
    if any(reference(term)[0] in tied for term in terms):
        return False  # it is one move from a definition
    if any(base not in names_in(term) and tied & names_in(term) for term in terms.keys() & walk(node.body)):
        return False  # as x = tr(A) gives tr(A), though not A
    if tied <= {name for part in walk(relation) if isinstance(part, t.Derivative) for name in names_in(part)}:
        return True
    wholes = (use for use in references(relation) if shape(use) != SCALAR or names_in(use) - names_in(relation))
    arrays = {reference(use)[0] for use in wholes}
    is_one_number = not equation.bound and {shape(side) for side in relation.children} == {SCALAR}
    return tied <= arrays and is_one_number  # one equation for many unknowns


def _is_partial(node: Expr) -> bool:
    """Whether it is a derivative of an unknown function by one of its arguments."""
    if not isinstance(node, t.Derivative):
        return False
    return _is_partial(node.body) or (isinstance(node.body, t.Apply) and node.variable in reference(node.body)[1])


def _is_stationary(node: Operator, equation: Equation, context: Context) -> bool:
    """Whether the equation makes a slope 0 with all else constant: this one, one inside it, or that by a multiplier."""
    if isinstance(node, Sweep) or not _is_explicit(node):
        return False
    equations = linked(equation.names, context.equations, integers=False)
    others = (own.given for own in equations if base_of(node.variable) not in own.names and own != equation)
    facts = tuple(fact for fact in context.facts if not (isinstance(fact, t.Relation) and fact.op == "="))
    facts += tuple(dict.fromkeys(own for own in others if own != equation.given and not has_calculus(own)))
    given = (*facts, equation.given)
    untied = (own for own in free_symbols(node.body) if not any(own in each.names for each in equations))
    variables = (node.variable, *(own for own in untied if not own.integer and not own.slots))
    inner = (part for part in walk(node.body) if isinstance(part, t.Derivative))
    for slope in (*inner, *(t.Derivative(node.body, variable) for variable in variables)):
        flat = t.Relation("=", slope, t.ZERO)
        if context.judge(flat, given) in _HOLDS and context.judge(flat, facts) not in _HOLDS:
            _hold(equation, node, context)
            return True
    return False


_HOLDS = (Status.PROVED, Status.CONDITIONAL, Status.TESTED)


def _hold(equation: Equation, node: Operator, context: Context) -> None:
    if held := _reals(equation.names & names_in(node.body)) - {base_of(node.variable)}:
        if isinstance(equation.written, t.Distributed):
            raise unclear(equation, _listed(held), node.variable)
        remark = f"{equation} only locates the point: {node.variable} moves with {_listed(held)} held constant"
        context.remarks[remark] = None


def _reals(names: frozenset[Name] | set[Name]) -> set[Name]:
    return {name for name in names if not is_integer(name)}


def _listed(names: set[Name]) -> str:
    return ", ".join(sorted(name.name for name in names))
