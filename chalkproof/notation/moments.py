"""Expectations, entropies and divergences under a density, as the sums and integrals that define them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from math import ceil, inf

from . import laws
from . import tree as t
from .expr import Expr, Unsupported
from .functions import ABS, COS, EXP, LOG, SIN
from .scope import fresh, rebound, substitute
from .shapes import SCALAR, outcome_shape, shape, weighted
from .traversal import free_symbols, walk

Meaning = Callable[[Expr], Expr | None]
MAX_DEGREE = 8
LINEAR = (t.Add, t.Neg, t.Transpose, t.Trace, t.Diag, t.Grid)
TAME = (
    *LINEAR, t.Symbol, t.Entry, t.Mul, t.Div, t.Pow, t.Apply, t.Piecewise, t.Inverse, t.Determinant, t.Hadamard,
    t.Filled, t.Derivative, t.Relation, t.And, t.Or, t.Not,
)  # fmt: skip


def over(law: t.Law, outcome: t.Symbol, *operands: Expr) -> t.Binder:
    """The `form` of a `Moment` under a law, whose parameters must not hold the outcome."""
    body = t.Weighted(t.Density(law, outcome), operands)
    if laws.is_discrete(law):
        return t.Reduce(body, outcome, "sum", *laws.ends(law))
    return t.Integral(body, outcome, *laws.ends(law))


def expectation(body: Expr, outcome: t.Symbol, law: t.Law) -> Expr:
    return t.Moment("Expectation", over(law, outcome, body))


def moment(node: t.Moment, meaning: Meaning) -> Expr:
    density, operands = weighted(node).density, weighted(node).operands

    def mean(body: Expr) -> t.Moment:
        return t.Moment("Expectation", _with_body(node.form, t.Weighted(density, (body,))))

    def mean_log(ratio: Expr) -> Expr:
        """0 log 0 is 0."""
        guarded = t.Piecewise(((LOG(ratio), density > 0), (t.ZERO, t.TRUE)))
        return mean(guarded if _may_vanish(density) else LOG(ratio))

    match node.kind:
        case "Probability":
            return mean(t.Indicator(operands[0]))
        case "Covariance":
            own = fresh(node.form.variable, node)  # or the refuter would work the mean out again at each outcome
            gaps = [operand - t.Moment("Expectation", rebound(mean(operand).form, own)) for operand in operands]
            return mean(gaps[0] * (gaps[-1] if shape(gaps[-1]) == SCALAR else gaps[-1].T))
        case "entropy":
            return -mean_log(density)
        case "KL":
            return mean_log(density / operands[0])
    (body,), form = operands, node.form
    total = _with_body(form, t.Mul((body, _inside(density))))
    if not isinstance(density, t.Density):
        return total
    needs = laws.valid(density.law)
    is_polynomial = is_normal(density) and _degree(body, form.variable, meaning) <= MAX_DEGREE
    if is_polynomial or outcome_shape(density.law) != SCALAR:
        return laws.only_if(needs, _gaussian(body, form.variable, density.law, meaning))
    if not _is_finite(form) and _may_oscillate(body, form.variable, meaning):
        size = _with_body(form, (ABS(body) if shape(body) == SCALAR else t.Norm(body)) * _inside(density))
        needs &= t.Relation("=", size, size)  # a mean must not depend on the order of its terms
    return laws.only_if(needs, total)


def is_normal(density: Expr) -> bool:
    return isinstance(density, t.Density) and density.law.name == "Normal"


def _inside(density: Expr) -> Expr:
    return laws.formula(density.law, density.value) if isinstance(density, t.Density) else density


def _may_vanish(density: Expr) -> bool:
    if isinstance(density, t.Density):
        return laws.LAWS[density.law.name].may_vanish
    return not isinstance(density, t.Marginal)


def _with_body(form: t.Binder, body: Expr) -> t.Binder:
    return replace(form, body=_with_body(form.body, body) if isinstance(form.body, t.Binder) else body)


def _is_finite(form: t.Binder) -> bool:
    return isinstance(form, t.Reduce | t.Stack) and t.INFINITY not in walk(form.upper - form.lower)


def _may_oscillate(term: Expr, variable: t.Symbol, meaning: Meaning) -> bool:
    """If not, it is made of exp, log and the like, so it changes sign finitely often and converges only absolutely."""

    @cache
    def may(node: Expr) -> bool:
        if variable not in free_symbols(node):
            return False
        match node:
            case t.Density(law, value) if value == variable and variable not in free_symbols(law):
                return False
            case t.Pow(base, exponent) if variable in free_symbols(exponent) and not _is_positive(base):
                return True
            case t.Apply(function, arguments) if function.meaning:
                return may(function.meaning(*arguments)) if shape(node) == SCALAR else True
            case t.Apply(function) if function in (SIN, COS) or not function.is_built_in:
                return True
            case t.Property("integer", operand):
                return operand != variable
            case t.Reduce() if _is_finite(node) and variable not in free_symbols(node.upper - node.lower):
                return any(map(may, node.children))
        if (written := meaning(node)) is not None:
            return may(written)
        return not isinstance(node, TAME) or any(map(may, node.children))

    return may(term)


def _is_positive(term: Expr) -> bool:
    return term.value > 0 if isinstance(term, t.Number) else getattr(term, "sign", None) == "positive"


def _gaussian(body: Expr, outcome: t.Symbol, law: t.Law, meaning: Meaning) -> Expr:
    """By Isserlis' theorem, the mean of a polynomial is the sum of (½ Σᵢⱼ ∂ᵢ∂ⱼ)ᵏ/k! of it, at the law's mean."""
    x, (centre, covariance) = fresh(replace(outcome, sign=None), body, law), law.parameters[:2]
    body, i, j = substitute(body, {outcome: x}), *(fresh(t.Symbol(name, integer=True), body, law, x) for name in "ij")
    match body:
        case t.Apply(function, (power,)) if (
            function == EXP and shape(body) == SCALAR and _degree(power, x, meaning) < 2
        ):
            return EXP(expectation(power, x, law) + t.Moment("Covariance", over(law, x, power)) / 2)
    if (degree := _degree(body, x, meaning)) > MAX_DEGREE:
        known = f"polynomials up to degree {MAX_DEGREE}, logs of normal densities and exp(tᵀx)"
        raise Unsupported(f"under a multivariate normal, only the means of {known} are known")
    terms = [body]
    for k in range(1, max(ceil(degree / 2), 1) + 1):
        slope = t.Derivative(t.Derivative(terms[-1], t.Entry(x, i, t.ONE, (1, 1))), t.Entry(x, j, t.ONE, (1, 1)))
        term: Expr = t.Entry(covariance, i, j, (1, 1)) * slope
        for index in (i, j):
            term = t.Reduce(term, index, "sum", t.ONE, shape(x)[0])
        if shape(x) == SCALAR:
            term = covariance * t.Derivative(t.Derivative(terms[-1], x), x)
        terms.append(term / (2 * k))
    return t.At(t.Add(tuple(terms)), x, centre)


def _degree(term: Expr, x: t.Symbol, meaning: Meaning) -> float:
    """At least its degree as a polynomial in the entries of x, or infinity."""

    def fixed(*parts: Expr | None) -> bool:
        return all(part is None or x not in free_symbols(part) for part in parts)

    @cache
    def of(node: Expr, logged: bool = False) -> float:
        """With `logged`, of the logarithm of its size."""
        if fixed(node):
            return 0
        if isinstance(node, t.Moment) and node.kind == "Expectation" and not logged and fixed(weighted(node).density):
            return of(weighted(node).operands[0])
        if (written := meaning(node)) is not None:
            return of(written, logged)
        match node:
            case t.Piecewise(branches) if fixed(*(test for _, test in branches)):
                return max(of(value, logged) for value, _ in branches)
            case t.Apply(function, (argument,)) if function == (EXP if logged else LOG):
                return of(argument, not logged)
            case t.Mul() | t.Div() if logged and all(shape(part) == SCALAR for part in node.children):
                return max(of(part, True) for part in node.children)
            case t.Reduce() | t.Stack() if fixed(node.lower, node.upper, getattr(node, "where", None)):
                is_linear = getattr(node, "kind", "sum") == ("product" if logged else "sum")
                return of(node.body, logged) if is_linear and _is_finite(node) else inf
            case _ if logged:
                return inf
            case t.Symbol():
                return 1
            case t.Mul(factors) | t.Hadamard(factors):
                return sum(map(of, factors))
            case t.Pow(base, t.Number(power)) if power.denominator == 1 and power > 0:
                return of(base) * int(power)
            case t.Div() | t.Entry() if fixed(*node.children[1:]):
                return of(node.children[0])
            case t.Derivative(body):
                return of(body)
        return max(map(of, node.children)) if isinstance(node, LINEAR) else inf

    return of(term)
