"""What each shorthand stands for. These are definitions, so the prover and the refuter share them."""

from __future__ import annotations

from dataclasses import replace

from . import tree as t
from .constants import Comparison
from .expr import Expr, Unsupported
from .functions import SQRT
from .joints import marginal
from .laws import by_covariance, density
from .moments import moment
from .randomness import events, variables
from .scope import fresh, substitute
from .shapes import SCALAR, is_infinite, shape


def meaning(expr: Expr) -> Expr | None:
    """The expression with its outermost shorthand written out, or None if it has none there."""
    match expr:
        case t.Named(value=value):
            return value
        case t.Indicator(condition):
            return t.Piecewise(((t.ONE, condition), (t.ZERO, t.TRUE)))
        case t.Pow(t.Norm(operand), t.Number(power)) if power % 2 == 0:
            # Without the root, so that a squared norm has a slope at the origin.
            return t.Trace(operand.T * operand) ** (power / 2)
        case t.Norm(operand):
            return SQRT(t.Trace(operand.T * operand))
        case t.Probability(event, given):
            return t.Expectation(t.Indicator(event), given)
        case t.Covariance(operands, given):
            gaps = [operand - t.Expectation(operand, given) for operand in operands]
            return t.Expectation(gaps[0] * (gaps[-1] if shape(gaps[-1]) == SCALAR else gaps[-1].T), given)
        case t.Expectation(body, given) if events(given):
            return _given_events(body, t.And(events(given)), t.Jointly(variables(given)))
        case t.Iff(left, right):
            return t.Implies(left, right) & t.Implies(right, left)
        case t.OneOf(element, values):
            return _about(element, t.Or(tuple(t.Relation("=", element, value) for value in values)))
        case t.Between(element):
            return _about(element, _between(expr))
        case t.Optimum():
            return _optimum(expr)
        case t.Convex():
            return _convex(expr)
        case t.Monotone():
            return _monotone(expr)
        case t.Density(law, value):
            return density(law, value)
        case t.Derivative():
            return by_covariance(expr)
        case t.Marginal():
            return marginal(expr)
        case t.Moment():
            return moment(expr, meaning)
        case t.UpToConstant():
            return Comparison.of(expr).meaning
        case t.Relation("=", t.Optimisers() as left, t.Optimisers() as right):
            point = fresh(replace(left.variable, sign=None, integer=False), expr)  # each side tests its own kind
            sides = (t.Optimum(side.body, side.variable, point, side.sense, where=side.where) for side in (left, right))
            return t.ForAll(t.Iff(*sides), point)
        case t.Optimisers():
            raise Unsupported("an argmin or argmax can only be compared with another")
    return None


def declared(symbol: t.Symbol, value: Expr) -> Expr:
    """That a scalar value is of the kind that the symbol declares."""
    sign = [t.Relation(t.SIGN_TESTS[symbol.sign], value, t.ZERO)] if symbol.sign else []
    return t.And((*sign, *([t.Property("integer", value)] if symbol.integer else [])))


def _given_events(body: Expr, event: t.And, given: t.Jointly) -> Expr:
    """The body has to be defined only where the event happens, and the event must be possible."""
    happens = event if event.statements[1:] else event.statements[0]
    zero = t.ZERO if shape(body) == SCALAR else t.Filled(t.ZERO, shape(body))
    return t.Expectation(t.Piecewise(((body, happens), (zero, t.TRUE))), given) / t.Probability(happens, given)


def _about(element: Expr, membership: Expr) -> Expr:
    """Membership of the whole line, or of the empty set, is still undefined where the element is."""
    if membership not in (t.TRUE, t.FALSE) or isinstance(element, t.Symbol):
        return membership
    return t.Relation("=" if membership == t.TRUE else "!=", t.Mul((t.ZERO, element)), t.ZERO)


def _between(node: t.Between) -> Expr:
    parts: list[Expr] = [t.Property("integer", node.element)] if node.integer else []
    if node.lower == t.INFINITY or node.upper == -t.INFINITY:
        return t.FALSE
    if not is_infinite(node.lower):
        parts.append(t.Relation(">" if node.open[0] else ">=", node.element, node.lower))
    if not is_infinite(node.upper):
        parts.append(t.Relation("<" if node.open[1] else "<=", node.element, node.upper))
    return t.And(tuple(parts))


def _at(node: t.Optimum | t.Convex | t.Monotone, point: Expr) -> tuple[Expr, Expr]:
    """The body at a point, and the statement that the point is allowed."""
    where = t.TRUE if node.where is None else node.where
    return substitute(node.body, {node.variable: point}), substitute(where, {node.variable: point})


def _optimum(node: t.Optimum) -> Expr:
    rival = fresh(node.variable, node)
    (best, feasible), (other, allowed) = _at(node, node.point), _at(node, rival)
    low, high = (best, other) if node.sense == "min" else (other, best)
    wins = t.Implies(t.Relation("!=", rival, node.point), low < high) if node.unique else low <= high
    if shape(node.variable) != SCALAR and (node.variable.sign or node.variable.integer):
        raise Unsupported("an optimum over a matrix that declares a sign or integer entries: state that as a condition")
    return t.And((declared(node.variable, node.point), feasible, t.ForAll(t.Implies(allowed, wins), rival)))


def _convex(node: t.Convex) -> Expr:
    a = fresh(node.variable, node)
    b = fresh(a, node)
    share = fresh(t.Symbol("t"), node, a, b)
    (at_a, a_allowed), (at_b, b_allowed) = _at(node, a), _at(node, b)
    curve, chord = _at(node, (1 - share) * a + share * b)[0], (1 - share) * at_a + share * at_b
    inside = t.And((share >= 0, share <= 1, a_allowed, b_allowed))
    return t.ForAll(
        t.ForAll(t.ForAll(t.Implies(inside, chord <= curve if node.concave else curve <= chord), share), b), a
    )


def _monotone(node: t.Monotone) -> Expr:
    a = fresh(node.variable, node)
    b = fresh(a, node)
    (before, a_allowed), (after, b_allowed) = _at(node, a), _at(node, b)
    rises = t.Relation("<" if node.strict else "<=", before, after)
    order = replace(rises, left=after, right=before) if node.falling else rises
    return t.ForAll(t.ForAll(t.Implies(t.And((a < b, a_allowed, b_allowed)), order), b), a)
