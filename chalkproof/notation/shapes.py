"""The shape of each term. Asking for it is also the check that shapes and indices fit."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache, reduce

from . import tree as t
from .expr import Expr, NotationError, Unsupported
from .randomness import events, is_random, keep_constant, variables
from .traversal import base_of, free_symbols, walk

Shape = tuple[Expr, Expr]
SCALAR: Shape = (t.ONE, t.ONE)


class ShapeError(NotationError):
    """Shapes or indices do not fit."""


def is_infinite(bound: Expr) -> bool:
    return bound in (t.INFINITY, t.Neg(t.INFINITY))


def is_whole(expr: Expr) -> bool:
    """Whether its form and its declarations show that it is an integer."""
    match expr:
        case t.Number(value):
            return value.denominator == 1
        case (t.Symbol() as symbol) | t.Indexed(symbol):
            return symbol.integer and all(is_whole(index) for index in getattr(expr, "indices", ()))
    return isinstance(expr, t.Add | t.Neg | t.Mul) and all(map(is_whole, expr.children))


def linear(expr: Expr) -> dict[Expr, Fraction]:
    """A size as a combination of its symbols and of `ONE`."""
    match expr:
        case t.Number(value):
            return {t.ONE: value} if value else {}
        case t.Named(value=value):
            return linear(value)
        case t.Neg(operand):
            return {term: -weight for term, weight in linear(operand).items()}
        case t.Mul((t.Number(value), factor)) | t.Mul((factor, t.Number(value))):
            return {term: value * weight for term, weight in linear(factor).items() if value}
        case t.Add(terms):
            total: dict[Expr, Fraction] = {}
            for term, weight in (pair for part in terms for pair in linear(part).items()):
                total[term] = total.get(term, Fraction(0)) + weight
            return {term: weight for term, weight in total.items() if weight}
    return {expr: Fraction(1)}


@lru_cache(maxsize=1024)
def size(expr: Expr) -> Expr:
    """One spelling for each size, so that n + 1 and 1 + n compare equal."""
    terms: list[Expr] = []
    for term, weight in sorted(linear(expr).items(), key=lambda pair: (pair[0] == t.ONE, repr(pair[0]))):
        scaled = t.Number(abs(weight)) if term == t.ONE else term if abs(weight) == 1 else abs(weight) * term
        terms.append(scaled if weight > 0 else -scaled)
    return t.Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else t.ZERO


def describe(dimensions: Shape) -> str:
    return (
        "a scalar"
        if dimensions == SCALAR
        else "×".join(f"({side})" if isinstance(side, t.Add) else str(side) for side in dimensions)
    )


@lru_cache(maxsize=1 << 16)
def shape(expr: Expr) -> Shape:
    """Rows and columns of a term."""
    match expr:
        case t.Symbol(slots=slots) if slots:
            raise ShapeError(f"{expr.name} is a family: give it {slots} {'index' if slots == 1 else 'indices'}")
        case t.Number() | t.Constant():
            return SCALAR
        case t.Symbol(shape=(rows, columns)):
            return size(rows), size(columns)
        case t.Filled(value, (rows, columns)):
            _scalars("an entry", value)
            return size(rows), size(columns)
        case t.Indexed(base, indices):
            if not isinstance(base, t.Symbol) or len(indices) != base.slots:
                raise ShapeError("a family has the wrong number of indices")
            _scalars("an index", *indices)
            return size(base.shape[0]), size(base.shape[1])
        case t.Entry(matrix, row, column):
            shape(matrix)
            return _scalars("an index", row, column)
        case t.Add(terms):
            return _same("add", *terms)
        case t.Hadamard(factors):
            return _same("multiply entry by entry", *factors)
        case t.Neg(operand) | t.Named(value=operand):
            return shape(operand)
        case t.Mul(factors):
            return reduce(product_shape, map(shape, factors))
        case t.Div(numerator, denominator):
            _scalars("a divisor", denominator)
            return shape(numerator)
        case t.Pow(base, exponent):
            _scalars("an exponent", exponent)
            return _square("a power", base)
        case t.Apply(function, arguments):
            matrices = [argument for argument in arguments if shape(argument) != SCALAR]
            return _same(f"apply {function.name} to", *matrices) if matrices else SCALAR
        case t.Piecewise(branches):
            for _, condition in branches:
                check(condition)
            return _same("choose between", *(value for value, _ in branches))
        case t.Indicator(condition):
            check(condition)
            return SCALAR
        case t.Transpose(operand):
            return shape(operand)[1], shape(operand)[0]
        case t.Inverse(operand):
            return _square("an inverse", operand)
        case t.Trace(operand) | t.Determinant(operand):
            _square(f"a {type(expr).__name__.lower()}", operand)
            return SCALAR
        case t.Norm(operand):
            shape(operand)
            return SCALAR
        case t.Diag(operand):
            return (_length("the argument of diag", operand),) * 2
        case t.Identity(side):
            return (size(side),) * 2
        case t.Grid(rows):
            if len({len(row) for row in rows}) != 1:
                raise ShapeError("the rows of a matrix differ in length")
            if any(shape(entry) != SCALAR for row in rows for entry in row):
                raise Unsupported("a matrix of blocks is out of reach: state the line for each block on its own")
            return t.Number(Fraction(len(rows))), t.Number(Fraction(len(rows[0])))
        case t.Derivative(body, variable):
            return _derivative_shape(body, variable)
        case t.Density(law, value):
            if shape(value) != outcome_shape(law):
                raise ShapeError(f"an outcome of {law} is {describe(outcome_shape(law))}, not {describe(shape(value))}")
            return SCALAR
        case t.Marginal(ranges=ranges, values=values):
            for value in (value for value in values if value is not None):
                shape(value)
            whole = (own for value, ends in zip(values, ranges, strict=False) if ends for own in (value, *ends))
            return _scalars(f"an index of {expr.name}", *(index for index in whole if index is not None))
        case t.Weight():
            return SCALAR
        case t.Moment():
            return _shape_under_density(expr)
        case t.Law():
            raise ShapeError(f"{expr} is a law, not a value: write density(law, value) or Expectation(f, z, law)")
        case t.Binder() if not isinstance(expr, t.Statement):
            return _binder_shape(expr)
        case t.Expectation() | t.Covariance() | t.Probability():
            return _moment_shape(expr)
    raise ShapeError("a statement stands where a value is needed")


def product_shape(left: Shape, right: Shape) -> Shape:
    if SCALAR in (left, right):
        return right if left == SCALAR else left
    if left[1] != right[0]:
        raise ShapeError(f"cannot multiply {describe(left)} by {describe(right)}")
    return left[0], right[1]


def outcome_shape(law: t.Law) -> Shape:
    """Asking for it is also the check that the parameters fit."""
    first, last = law.parameters[0], law.parameters[-1]
    if law.name not in ("Normal", "Categorical"):
        return _scalars(f"a parameter of {law.name}", *law.parameters)
    rows, columns = shape(first)
    if columns != t.ONE:
        raise ShapeError(f"{law.name} takes a scalar or a column, not {describe(shape(first))}")
    if law.name == "Normal" and shape(last) != (rows, rows):
        raise ShapeError(f"the variance of {law} must be {describe((rows, rows))}, not {describe(shape(last))}")
    return shape(first) if law.name == "Normal" else SCALAR


def is_term(expr: Expr) -> bool:
    """Not a statement, a law or a part of a `Moment`'s form."""
    return not isinstance(expr, t.Statement | t.Law) and not isinstance(_innermost(expr), t.Weighted)


def weighted(moment: t.Moment) -> t.Weighted:
    inner = _innermost(moment.form)
    assert isinstance(inner, t.Weighted)
    return inner


def _innermost(expr: Expr) -> Expr:
    return _innermost(expr.body) if isinstance(expr, t.Binder) else expr


def _shape_under_density(moment: t.Moment) -> Shape:
    inner = weighted(moment)
    _scalars("a density", inner.density)
    if moment.kind == "Probability":
        check(inner.operands[0])
        return SCALAR
    shapes = [shape(operand) for operand in inner.operands] or [SCALAR]
    if any(side not in free_symbols(moment) for sides in shapes for length in sides for side in free_symbols(length)):
        raise Unsupported("a matrix whose size changes with the outcome")
    return product_shape(shapes[0], (shapes[-1][1], shapes[-1][0])) if moment.kind == "Covariance" else shapes[0]


def check(statement: Expr) -> None:
    """Raise `ShapeError` unless this is a statement in which everything fits."""
    match statement:
        case t.Named(value=value):
            check(value)
        case t.Relation(op, left, right) if op in ("=", "!="):
            _same("compare", *([side for side in (left, right) if side != t.ZERO] or [left]))
        case t.Relation() | t.OneOf() | t.Between():
            advice = ": compare entries with for_all, or write Q.positive_semidefinite(A) or Q.positive_definite(A)"
            _scalars("each side of an inequality or membership", *statement.children, advice=advice)
        case t.Property("convergent", operand):
            shape(operand)
        case t.Property("integer", operand):
            _scalars("an integer", operand)
        case t.Property(name, operand):
            advice = ": for orthonormal columns write Eq(A.T * A, Identity(n))" if name == "orthogonal" else ""
            shape(operand) if "rank" in name else _square(f"being {name.replace('_', ' ')}", operand, advice)
        case t.And() | t.Or() | t.Not() | t.Implies() | t.Iff():
            for part in statement.children:
                check(part)
        case t.AlmostSurely(event):
            check(event)
        case t.Distributed(operand, law, given):
            _terms(given)
            if shape(operand) != outcome_shape(law):
                raise ShapeError(f"{law} is a law of {describe(outcome_shape(law))}, not of {describe(shape(operand))}")
            if is_random(law) and not given.members:
                raise ShapeError(f"the parameters of {law} are random: name what they depend on in given=")
        case t.Regularity():
            pass
        case t.Integrable(operand):
            _terms(t.Jointly((operand,)))
        case t.Independent():
            _terms(*statement.groups, statement.given)
        case t.IndependentFamily(t.Stack(t.Jointly() as group, variable, lower, upper), given):
            _scalars("a bound or an index", _constant(variable), lower, upper)
            if is_random(upper - lower) or is_infinite(lower) or is_infinite(upper):
                raise Unsupported("independent members need a range with constant, finite ends")
            _terms(group, given)
        case t.ForAll(body, variable, lower, upper):
            _constant(variable)
            _scalars("a bound", *(bound for bound in (lower, upper) if bound is not None))
            check(body)
        case t.UpToConstant(form, proportional):
            check(form)
            while isinstance(form, t.ForAll | t.Implies):
                form = form.body if isinstance(form, t.ForAll) else form.conclusion
            _scalars("each side of a proportion", *(form.children if proportional else ()))
        case t.Optimum() | t.Convex() | t.Monotone():
            _binder_shape(statement)
        case _:
            raise ShapeError("a value stands where a statement is needed")


def subscript(expr: Expr, indices: tuple[Expr, ...]) -> Expr:
    """`expr[indices]`: a member of a family, or an entry numbered as the symbols in `expr` declare."""
    if isinstance(expr, t.Symbol) and expr.slots:
        if len(indices) < expr.slots:
            raise ShapeError(f"{expr.name} takes {expr.slots} indices, not {len(indices)}")
        member = t.Indexed(expr, indices[: expr.slots])
        return subscript(member, indices[expr.slots :]) if indices[expr.slots :] else member
    rows, columns = shape(expr)
    first = base.first if (base := base_of(expr)) is not None else (_first(expr, rows), _first(expr, columns))
    if len(indices) == 1 and t.ONE in (rows, columns):
        edge = [t.Number(Fraction(start)) for start in first]
        indices = (indices[0], edge[1]) if columns == t.ONE else (edge[0], indices[0])
    if len(indices) != 2:
        raise ShapeError(f"an entry of {describe((rows, columns))} takes two indices, not {len(indices)}")
    return t.Entry(expr, indices[0], indices[1], first)


def _first(expr: Expr, length: Expr) -> int:
    """Where the numbering of an axis of this length starts."""
    starts = set()
    for node in walk(expr) if length != t.ONE else ():
        if isinstance(node, t.Symbol):
            starts |= {start for side, start in zip(node.shape, node.first, strict=True) if size(side) == length}
        elif isinstance(node, t.Stack) and shape(node)[0] == length:
            starts.add(int(node.lower.value) if isinstance(node.lower, t.Number) else 1)
        elif isinstance(node, t.Grid) and length in shape(node):
            starts.add(1)
    if len(starts) > 1:
        raise ShapeError("the parts of this matrix number their entries differently: index each part instead")
    return starts.pop() if starts else 1


def _derivative_shape(body: Expr, variable: Expr) -> Shape:
    base = base_of(variable)
    if base is None or base.integer:
        raise ShapeError("a derivative is taken by a real symbol or by one of its entries")
    _constant(base)
    if SCALAR in (shape(body), shape(variable)):
        return product_shape(shape(body), shape(variable))
    if t.ONE not in shape(body) or t.ONE not in shape(variable):
        raise Unsupported(f"the derivative of {describe(shape(body))} by {describe(shape(variable))} is not a matrix")
    return _length("a variable", variable), _length("a function", body)


def _moment_shape(expr: t.Expectation | t.Covariance | t.Probability) -> Shape:
    check(t.And(events(expr.given)))
    _terms(t.Jointly(variables(expr.given)))
    if isinstance(expr, t.Expectation):
        return shape(expr.body)
    if isinstance(expr, t.Probability):
        check(expr.event)
        return SCALAR
    shapes = [shape(operand) for operand in expr.operands]
    for sides in (sides for sides in shapes if sides[1] != t.ONE):
        raise ShapeError(f"a variance or covariance is of scalars or columns, not of {describe(sides)}")
    return shapes[0][0], shapes[-1][0]


def _terms(*groups: t.Jointly) -> None:
    """Each member is a term, or a whole family."""
    for member in (member for group in groups for member in group.members):
        if events(t.Jointly((member,))):
            raise ShapeError(f"{member} is an event where a random variable is needed: write its indicator")
        if not (isinstance(member, t.Symbol) and member.slots):
            shape(member)


def _constant(variable: t.Symbol) -> t.Symbol:
    if variable.random:
        raise Unsupported(f"{variable.name} is random, so nothing can run over it or differentiate by it")
    return variable


def _binder_shape(expr: t.Binder) -> Shape:
    _constant(expr.variable)
    if is_random(point := getattr(expr, "point", getattr(expr, "matrix", t.ZERO))):
        for node in (own for own in walk(expr.body) if isinstance(own, t.Stochastic)):
            keep_constant(node, {expr.variable: point})
    if (where := getattr(expr, "where", None)) is not None:
        check(where)
    if isinstance(expr, t.Reduce | t.Integral | t.Stack):
        _scalars("a bound or an index", expr.lower, expr.upper, expr.variable)
    if isinstance(expr, t.At | t.Limit | t.Optimum) and not expr.variable.slots:
        _same("substitute between", expr.variable, expr.point)
    if any(expr.variable in free_symbols(side) for side in shape(expr.body)):
        raise Unsupported(f"a matrix whose size changes with {expr.variable.name}")
    match expr:
        case t.At() | t.Limit() | t.Reduce(kind="sum"):
            return shape(expr.body)
        case t.Stack(body, _, lower, upper):
            if shape(body)[0] != t.ONE:
                raise ShapeError(f"cannot stack {describe(shape(body))}: a row or a scalar is needed")
            return size(upper - lower + 1), shape(body)[1]
        case t.Monotone():
            _scalars("the variable of a monotone function", expr.variable)
    _scalars("the body here", expr.body)
    if isinstance(expr, t.Optimisers):
        return shape(expr.variable)
    return shape(expr.matrix) if isinstance(expr, t.Elementwise) else SCALAR


def _scalars(role: str, *terms: Expr, advice: str = "") -> Shape:
    for term in terms:
        if shape(term) != SCALAR:
            raise ShapeError(f"{role} must be a scalar, not {describe(shape(term))}{advice}")
    return SCALAR


def _same(action: str, first: Expr, *others: Expr) -> Shape:
    for other in others:
        if shape(other) != shape(first):
            raise ShapeError(f"cannot {action} {describe(shape(first))} and {describe(shape(other))}")
    return shape(first)


def _square(role: str, term: Expr, advice: str = "") -> Shape:
    rows, columns = shape(term)
    if rows != columns:
        raise ShapeError(f"{role} needs a square matrix, not {describe((rows, columns))}{advice}")
    return rows, columns


def _length(role: str, term: Expr) -> Expr:
    rows, columns = shape(term)
    if t.ONE not in (rows, columns):
        raise ShapeError(f"{role} must be a vector, not {describe((rows, columns))}")
    return rows if columns == t.ONE else columns
