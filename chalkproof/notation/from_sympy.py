"""Plain SymPy as notation. This is trusted: what has no exact counterpart is refused, never approximated.

Nothing here lets SymPy evaluate, rebuild or deduce anything about the user's terms: it is slow, and it cancels.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache, reduce, singledispatch
from itertools import count, pairwise
from math import isfinite
from numbers import Rational
from typing import Any

import sympy
from mpmath import libmp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import BooleanAtom
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from . import tree as t
from .expr import Expr, NotationError, Unsupported, lift
from .functions import DIGAMMA, FUNCTIONS, LOG, SQRT, Function
from .names import name_latex
from .scope import base_of, free_symbols, fresh, substitute, walk
from .shapes import SCALAR, is_infinite, shape, size
from .sympy_names import Name, Shaped, declaration

MAX_DERIVATIVE_ORDER = 20
MAX_FLOAT_EXPONENT = 10_000  # in bits
ROW, COLUMN, VALUE = t.Symbol("i", integer=True), t.Symbol("j", integer=True), t.Symbol("u")


def from_sympy(value: Any) -> Expr:
    """Raises `Unsupported` for SymPy that has no counterpart, and `NotationError` for what is not SymPy."""
    if isinstance(value, Expr | Rational) or (isinstance(value, float) and isfinite(value)):
        return lift(value)
    if not isinstance(value, sympy.Basic | sympy.MatrixBase):
        raise NotationError(_advice(value))
    read = _Reader()
    try:
        result = read(value)
        for symbol in free_symbols(result) if read.refusals else ():
            if symbol in read.refusals:
                raise Unsupported(read.refusals[symbol])
    except RecursionError:
        raise Unsupported("the expression is nested too deeply") from None
    return result


def _advice(value: Any) -> str:
    if isinstance(value, str):
        return f"the text {value[:40]!r} is not a formula: write it in Python, with symbols and without the quotes"
    if isinstance(value, float):
        return f"{value} is not a real number: write oo for an infinite bound"
    if type(value).__module__.startswith("numpy"):
        return (
            "a numpy value is not a formula: write exp and log, not np.exp and np.log, and Matrix([...]) for an array"
        )
    if isinstance(value, list | tuple):
        return f"a {type(value).__name__} is not a formula: write Matrix([...]) for a matrix, and & between statements"
    if callable(value):
        return f"{getattr(value, '__name__', 'this')} is a function, not a formula: apply it, as in f(x)"
    return f"{'None' if value is None else 'a ' + type(value).__name__} is not a formula: write a SymPy expression"


class _Reader:
    """Converts each shared subterm once."""

    def __init__(self) -> None:
        self.done: dict[int, tuple[Any, Expr]] = {}  # holds the term too, so that its id is not reused
        self.refusals: dict[t.Symbol, str] = {}  # symbols that may stand only where they are bound
        self.has_gradient = False

    def __call__(self, term: Any) -> Expr:
        if (pair := self.done.get(id(term))) is None:
            pair = self.done[id(term)] = term, _convert.dispatch(type(term))(term, self)
        return pair[1]

    def each(self, terms: Any) -> tuple[Expr, ...]:
        return tuple(map(self, terms))

    def refuse_if_free(self, name: str, reason: str) -> t.Symbol:
        symbol = t.Symbol(name, latex=f"refused {len(self.refusals)}")
        self.refusals[symbol] = reason
        return symbol

    def bind(self, variable: Any, body: Expr, integer: bool = False, plain: bool = False) -> tuple[Expr, t.Symbol]:
        """The body and the symbol for a binder. With `plain`, the symbol declares nothing but `integer`."""
        old = self(variable)
        if not isinstance(old, t.Symbol):
            return _abstract(body, old)
        temporary = isinstance(variable, sympy.Dummy) or old in self.refusals
        if not (temporary or (plain and (old.sign or old.integer != integer))):
            return body, old
        new = replace(old, integer=integer, sign=None)
        if temporary:
            new = replace(new, name=str(variable.name).lstrip("_") or "u", latex="")
        if any(other.name == new.name and other != old for other in walk(body) if isinstance(other, t.Symbol)):
            new = fresh(new, body)
        return substitute(body, {old: new}), new


@singledispatch
def _convert(term: Any, read: _Reader) -> Expr:
    raise Unsupported(f"SymPy's {type(term).__name__} is not supported")


def _rule(*classes: type) -> Callable[[Callable[..., Expr]], Callable[..., Expr]]:
    return lambda rule: reduce(lambda same, cls: _convert.register(cls, same), classes, rule)


def _is_matrix(expr: Expr) -> bool:
    return shape(expr) != SCALAR


def _unused(symbol: t.Symbol, *exprs: Expr) -> t.Symbol:
    """The symbol, primed only if its name is taken."""
    taken = any(isinstance(node, t.Symbol) and node.name == symbol.name for expr in exprs for node in walk(expr))
    return fresh(symbol, *exprs) if taken else symbol


def _abstract(body: Expr, part: Expr) -> tuple[Expr, t.Symbol]:
    """The body with a new symbol in place of an entry or a call, which SymPy lets stand as a variable."""
    symbol, inside = _unused(VALUE, body, part), free_symbols(part)

    @cache
    def visit(node: Expr) -> Expr:
        if node == part:
            return symbol
        changed = node.map(visit)
        varies = isinstance(node, t.Binder | t.Derivative) and base_of(node.variable) in inside
        if varies and changed != node:
            raise Unsupported(f"{part} cannot be a variable here, since it changes inside the expression")
        return changed

    result = visit(body)
    if not isinstance(part, t.Indexed | t.Entry | t.Apply) or base_of(part) in free_symbols(result):
        raise Unsupported(f"{part} cannot be a variable here: use a symbol")
    return result, symbol


# Numbers and names


@_rule(sympy.Rational)
def _rational(term: Any, read: _Reader) -> Expr:
    return t.Number(Fraction(int(term.p), int(term.q)))


@_rule(sympy.Float)
def _float(term: Any, read: _Reader) -> Expr:
    """The shortest decimal that gives this very float, which is the one that was typed."""
    _, _, exponent, bits = exact = term._mpf_
    if abs(exponent + bits) > MAX_FLOAT_EXPONENT:
        raise Unsupported("a decimal number is too large or too small")
    decimals = (libmp.to_str(exact, digits) for digits in count(max(1, libmp.prec_to_dps(term._prec))))
    rounded = libmp.mpf_pos(exact, term._prec, "n")
    return t.Number(Fraction(next(text for text in decimals if libmp.from_str(text, term._prec, "n") == rounded)))


_CONSTANTS: dict[Any, Expr] = {
    sympy.pi: t.PI,
    sympy.E: t.E,
    sympy.oo: t.INFINITY,
    -sympy.oo: -t.INFINITY,
    sympy.EulerGamma: -DIGAMMA(1),
    sympy.GoldenRatio: (1 + SQRT(5)) / 2,
}
_rule(*map(type, _CONSTANTS))(lambda term, read: _CONSTANTS[term])


@_rule(type(sympy.I), type(sympy.nan), type(sympy.zoo))
def _not_real(term: Any, read: _Reader) -> Expr:
    raise Unsupported(f"the expression holds {term}, which is not a real number")


def _cannot_record(name: str) -> str:
    return f"{name} can be declared only real, integer or of a sign: state anything else as a given"


@lru_cache(maxsize=1 << 14)
def _declared(name: Any, slots: int = 0) -> t.Symbol | None:
    """A `Symbol` or an `IndexedBase`."""
    label = name.label if slots else name
    if not isinstance(label, sympy.Symbol):
        raise Unsupported(f"{label} is not a name for an IndexedBase")
    if (kind := declaration(frozenset(name.assumptions0.items()))) is None:
        return None
    if isinstance(label, sympy.Dummy):
        # Numbered from a random base, which would make reports differ from run to run.
        unique = f"{label.name}_{label.dummy_index - sympy.Dummy._base_dummy_index}"
        return t.Symbol(unique, *kind, slots=slots, latex=name_latex(unique))
    if isinstance(label.name, Name) and kind == (label.name.origin.integer, label.name.origin.sign):
        return label.name.origin
    return t.Symbol(str(label.name), *kind, slots=slots)


@_rule(sympy.Symbol)
def _symbol(term: Any, read: _Reader) -> Expr:
    if (symbol := _declared(term)) is not None:
        return symbol
    return _once(term, read, _cannot_record(term.name))


@_rule(sympy.Idx)
def _idx(term: Any, read: _Reader) -> Expr:
    if term.lower is None:
        return read(term.label)
    return _once(term, read, f"Idx {term} has a range: make it an integer symbol, and state the range as a given")


def _once(term: Any, read: _Reader, reason: str) -> Expr:
    """Equal SymPy symbols need not be one object, yet must get one stand-in."""
    earlier = (symbol for other, symbol in read.done.values() if type(other) is type(term) and other == term)
    symbol = next(earlier, None)
    return read.refuse_if_free(str(term.name), reason) if symbol is None else symbol


@_rule(sympy.Indexed)
def _indexed(term: Any, read: _Reader) -> Expr:
    base, *indices = term.args
    if not isinstance(base, sympy.IndexedBase):
        raise Unsupported(f"{base} is not an IndexedBase")
    if (family := _declared(base, len(indices))) is None:
        raise Unsupported(_cannot_record(base.name))
    if family.slots + 2 * (family.shape != SCALAR) != len(indices):
        raise NotationError(f"{term} has the wrong number of indices")
    member, entry = t.Indexed(family, read.each(indices[: family.slots])), read.each(indices[family.slots :])
    return t.Entry(member, entry[0], entry[1], family.first) if entry else member


@_rule(sympy.IndexedBase)
def _bare_family(term: Any, read: _Reader) -> Expr:
    raise NotationError(f"{term} is a family: give it an index, as in {term}[i]")


# Arithmetic


def _unsigned(expr: Expr) -> tuple[bool, Expr]:
    """Whether a minus sign stands in front, and what follows it."""
    if isinstance(expr, t.Number) and expr.value < 0:
        return True, t.Number(-expr.value)
    return (True, expr.operand) if isinstance(expr, t.Neg) else (False, expr)


@_rule(sympy.Add, sympy.MatAdd)
def _add(term: Any, read: _Reader) -> Expr:
    signed = sorted(map(_unsigned, read.each(term.args)), key=lambda pair: (pair[0], isinstance(pair[1], t.Number)))
    terms = tuple(t.Neg(part) if negative else part for negative, part in signed)
    return t.Add(terms) if len(terms) > 1 else terms[0]


def _product(factors: list[Expr]) -> Expr:
    return t.Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else t.ONE


@_rule(sympy.Mul, sympy.MatMul)
def _mul(term: Any, read: _Reader) -> Expr:
    factors = read.each(term.args)
    if read.has_gradient:
        _check_order(term.args, factors)
    negative = False
    above: list[Expr] = []
    below: list[Expr] = []
    for source, (minus, factor) in zip(term.args, map(_unsigned, factors), strict=True):
        negative ^= minus
        if source.is_Rational and source.q != 1:
            factor = lift(abs(source.p)) / source.q
        top, *bottom = factor.children if isinstance(factor, t.Div) else (factor,)
        above += [top] if top != t.ONE else []
        below += bottom
    result = t.Div(_product(above), _product(below)) if below else _product(above)
    return t.Neg(result) if negative else result


def _check_order(sources: tuple[Any, ...], factors: tuple[Expr, ...]) -> None:
    """SymPy takes the gradient of a scalar for a scalar, and moves it to the front of a product."""
    matrices = [source for source, factor in zip(sources, factors, strict=True) if _is_matrix(factor)]
    if len(matrices) > 1 and matrices[0].is_commutative:
        raise Unsupported("SymPy forgets where a gradient stands in a product: give the gradient a name with Eq")


@_rule(sympy.Pow, sympy.MatPow)
def _pow(term: Any, read: _Reader) -> Expr:
    base, exponent = read(term.base), read(term.exp)
    if not isinstance(exponent, t.Number):
        return t.Pow(base, exponent)
    if not term.base.is_commutative or read.has_gradient:
        if exponent.value.denominator != 1 and _is_matrix(base):
            raise Unsupported("a fractional power of a matrix is not supported")
        if exponent.value == -1 and (_is_matrix(base) or term.is_Matrix):
            return t.Inverse(base)
        if _is_matrix(base):
            return t.Pow(base, exponent)
    if exponent.value >= 0:
        return SQRT(base) if exponent.value == Fraction(1, 2) else t.Pow(base, exponent)
    power = -exponent.value
    return t.Div(t.ONE, base if power == 1 else SQRT(base) if power == Fraction(1, 2) else base**power)


# Functions


def _scalar_arguments(term: Any, read: _Reader) -> tuple[Expr, ...]:
    """SymPy's exp(A) is the matrix exponential, whereas notation's acts entry by entry."""
    arguments = read.each(term.args)
    if any(map(_is_matrix, arguments)):
        name = type(term).__name__
        raise Unsupported(f"{name} of a whole matrix is not supported: for each entry, write A.applyfunc({name})")
    return arguments


@_rule(sympy.Function, sympy.Max, sympy.Min)
def _function(term: Any, read: _Reader) -> Expr:
    name = type(term).__name__
    row = FUNCTIONS.get(name) if type(term) is getattr(sympy, name, None) else None
    if row is None or row.arity not in (None, len(term.args)):
        raise Unsupported(f"the function {name} is not supported")
    return t.Apply(row, _scalar_arguments(term, read))


@_rule(AppliedUndef)
def _unknown_function(term: Any, read: _Reader) -> Expr:
    function = getattr(term, "origin", None)
    if not isinstance(function, Function):
        kind = declaration(frozenset(fact for fact in term.func.default_assumptions.items() if fact[1] is not None))
        if kind is None or kind[0]:
            raise Unsupported(f"the function {term.name} can be declared only real or of a sign")
        function = Function(str(term.name), len(term.args), sign=kind[1])
    return t.Apply(function, _scalar_arguments(term, read))


@_rule(sympy.log)
def _log(term: Any, read: _Reader) -> Expr:
    return reduce(t.Div, map(LOG, _scalar_arguments(term, read)))


@_rule(sympy.polygamma)
def _polygamma(term: Any, read: _Reader) -> Expr:
    order, argument = _scalar_arguments(term, read)
    if order == t.ZERO:
        return DIGAMMA(argument)
    variable = _unused(VALUE, argument)
    return t.At(reduce(t.Derivative, [variable] * _order(term.args[0]), DIGAMMA(variable)), variable, argument)


_rule(sympy.re, sympy.conjugate, sympy.UnevaluatedExpr, Shaped)(lambda term, read: read(term.args[0]))
_rule(sympy.im)(lambda term, read: 0 * read(term.args[0]))  # keeps the need for the argument to be defined


@_rule(sympy.KroneckerDelta)
def _delta(term: Any, read: _Reader) -> Expr:
    left, right = read.each(term.args[:2])
    delta = t.Indicator(t.Relation("=", left, right), delta=True)
    if len(term.args) == 2:
        return delta
    lower, upper = read.each(term.args[2])  # SymPy gives an entry of the identity matrix a range
    return delta * t.Indicator((left >= lower) & (left <= upper))


@_rule(sympy.Heaviside)
def _heaviside(term: Any, read: _Reader) -> Expr:
    argument, at_zero = read(term.args[0]), term.args[1]
    if at_zero in (0, 1):
        return t.Indicator(argument >= 0 if at_zero else argument > 0)
    otherwise = () if at_zero is sympy.nan else ((read(at_zero), t.TRUE),)
    return t.Piecewise(((t.ONE, argument > 0), (t.ZERO, argument < 0), *otherwise))


@_rule(sympy.Piecewise)
def _piecewise(term: Any, read: _Reader) -> Expr:
    branches = tuple((read(value), read(condition)) for value, condition in term.args)
    if branches[0][0] == t.ONE and branches[1:] == ((t.ZERO, t.TRUE),):
        return t.Indicator(branches[0][1])
    return t.Piecewise(branches)


# Sums and calculus


def _order(times: Any) -> int:
    if not (times.is_Integer and 0 <= times <= MAX_DERIVATIVE_ORDER):
        raise Unsupported(f"the order of a derivative must be a number up to {MAX_DERIVATIVE_ORDER}, not {times}")
    return int(times)


@_rule(sympy.Derivative)
def _derivative(term: Any, read: _Reader) -> Expr:
    result = read(term.expr)
    for source, times in term.variable_count:
        variable = read(source)
        read.has_gradient |= _is_matrix(variable)
        result = reduce(_differentiate, [variable] * _order(times), result)
    return result


def _differentiate(body: Expr, variable: Expr) -> Expr:
    if base_of(variable) is not None:
        return t.Derivative(body, variable)
    if not isinstance(variable, t.Grid):
        body, symbol = _abstract(body, variable)
        return t.At(t.Derivative(body, symbol), symbol, variable)
    if not _is_matrix(body):
        return variable.map(lambda entry: _differentiate(body, entry))
    if isinstance(body, t.Grid) and t.ONE in shape(body) and t.ONE in shape(variable):
        return t.Grid(tuple(tuple(_differentiate(out, by) for out in body.children) for by in variable.children))
    raise Unsupported("only a scalar or a written-out vector can be differentiated by a written-out vector")


@_rule(sympy.Sum, sympy.Product, sympy.Integral)
def _over_limits(term: Any, read: _Reader) -> Expr:
    result, is_integral = read(term.function), isinstance(term, sympy.Integral)
    if not isinstance(term, sympy.Sum) and _is_matrix(result):
        raise Unsupported(f"{type(term).__name__} over matrices is not supported: state it for one entry")
    for variable, *bounds in term.limits:  # innermost first
        if len(bounds) != 2:
            raise Unsupported(f"{type(term).__name__} needs both limits, as in ({variable}, a, b)")
        lower, upper = read.each(bounds)
        body, symbol = read.bind(variable, result, integer=not is_integral)
        if is_integral:
            result = t.Integral(body, symbol, lower, upper)
        elif isinstance(lower, t.Number) and lower.value.denominator != 1:
            raise Unsupported(f"{type(term).__name__} must start at an integer, not at {bounds[0]}")
        else:
            result = t.Reduce(body, symbol, "sum" if isinstance(term, sympy.Sum) else "product", lower, upper)
    return result


@_rule(sympy.Limit)
def _limit(term: Any, read: _Reader) -> Expr:
    body, variable, point, side = term.args
    return t.Limit(*read.bind(variable, read(body)), read(point), "+-" if is_infinite(read(point)) else side.name)


@_rule(sympy.Subs)
def _subs(term: Any, read: _Reader) -> Expr:
    result, variables, points = read(term.expr), read.each(term.variables), read.each(term.point)
    for source, variable, point in zip(term.variables, variables, points, strict=True):
        if any(other != variable and base_of(other) in free_symbols(point) for other in variables):
            raise Unsupported("a point of this Subs holds another of its variables: nest two Subs to give the order")
        if isinstance(variable, t.Symbol) and variable.integer:
            result = substitute(result, {variable: point})
        else:
            result = t.At(*read.bind(source, result, plain=True), point)
    return result


# Matrices


def _shape(term: Any, read: _Reader) -> tuple[Expr, Expr]:
    rows, columns = read.each(term.shape)
    if t.ZERO in (rows, columns):
        raise Unsupported("a matrix with no entries is not supported")
    return rows, columns


@_rule(sympy.MatrixSymbol)
def _matrix_symbol(term: Any, read: _Reader) -> Expr:
    sides = _shape(term, read)
    if not isinstance(term.name, Name):
        return t.Symbol(term.name, shape=sides, first=(0, 0))
    origin = term.name.origin
    symbol = origin if tuple(map(size, sides)) == tuple(map(size, origin.shape)) else replace(origin, shape=sides)
    return t.Indexed(symbol, read.each(term.indices)) if symbol.slots else symbol


@_rule(MatrixElement)
def _element(term: Any, read: _Reader) -> Expr:
    parent, row, column = term.args
    if any(index.is_Integer and index < 0 for index in (row, column)):
        raise Unsupported("entries count from 0: write n - 1 for the last, not -1")
    matrix = read(parent)
    first = (0, 0) if (base := base_of(matrix)) is None else base.first
    return t.Entry(
        matrix, read(row + first[0] if first[0] else row), read(column + first[1] if first[1] else column), first
    )


@_rule(sympy.MatrixBase, sympy.ImmutableDenseMatrix, sympy.ImmutableSparseMatrix)
def _grid(term: Any, read: _Reader) -> Expr:
    if 0 in term.shape:
        raise Unsupported("a matrix with no entries is not supported")
    return t.Grid(tuple(map(read.each, term.tolist())))


_rule(sympy.Transpose, sympy.Adjoint)(lambda term, read: t.Transpose(read(term.arg)))
_rule(sympy.Trace)(lambda term, read: t.Trace(read(term.arg)))
_rule(sympy.Determinant)(lambda term, read: t.Determinant(read(term.arg)))
_rule(sympy.DiagMatrix)(lambda term, read: t.Diag(read(term.args[0])))
_rule(sympy.HadamardProduct)(lambda term, read: t.Hadamard(read.each(term.args)))
_rule(sympy.Identity)(lambda term, read: t.Identity(_shape(term, read)[0]))
_rule(sympy.ZeroMatrix)(lambda term, read: t.Filled(t.ZERO, _shape(term, read)))
_rule(sympy.OneMatrix)(lambda term, read: t.Filled(t.ONE, _shape(term, read)))


@_rule(sympy.DotProduct)
def _dot(term: Any, read: _Reader) -> Expr:
    left, right = read.each(term.args)
    return t.Mul((left.T if shape(left)[1] == t.ONE else left, right if shape(right)[1] == t.ONE else right.T))


@_rule(ElementwiseApplyFunction)
def _applyfunc(term: Any, read: _Reader) -> Expr:
    (variable,) = term.function.variables
    body, symbol = read.bind(variable, read(term.function.expr), plain=True)
    if isinstance(body, t.Apply) and body.arguments == (symbol,):
        return t.Apply(body.function, (read(term.expr),))
    return t.Elementwise(body, symbol, read(term.expr))


def _table(sides: tuple[Expr, Expr], entry: Callable[[Expr, Expr], Expr], *avoiding: Expr) -> Expr:
    """The matrix with this entry at each row and column, both counted from 0."""
    (rows, columns), row, column = sides, _unused(ROW, *sides, *avoiding), _unused(COLUMN, *sides, *avoiding)
    at = t.ZERO if rows == t.ONE else row
    across = t.Stack(entry(at, column), column, t.ZERO, size(columns - 1)).T
    line = entry(at, t.ZERO) if columns == t.ONE else across
    return line if rows == t.ONE else t.Stack(line, row, t.ZERO, size(rows - 1))


@_rule(sympy.FunctionMatrix)
def _function_matrix(term: Any, read: _Reader) -> Expr:
    body, (row, column) = read(term.lamda.expr), read.each(term.lamda.variables)
    assert isinstance(row, t.Symbol) and isinstance(column, t.Symbol)
    others = [symbol for symbol in free_symbols(body) if symbol not in (row, column)]
    return _table(_shape(term, read), lambda i, j: substitute(body, {row: i, column: j}), *others)


@_rule(sympy.HadamardPower)
def _hadamard_power(term: Any, read: _Reader) -> Expr:
    base, exponent = read.each(term.args)
    value = _unused(VALUE, base, exponent)
    if not _is_matrix(exponent):
        return t.Elementwise(value**exponent, value, base)
    if not _is_matrix(base):
        return t.Elementwise(base**value, value, exponent)
    return _table(shape(base), lambda i, j: t.Entry(base, i, j) ** t.Entry(exponent, i, j), base, exponent)


@_rule(sympy.DiagonalOf, sympy.DiagonalMatrix)
def _diagonal(term: Any, read: _Reader) -> Expr:
    matrix = read(term.arg)
    rows, columns = shape(matrix)
    if rows != columns:
        raise Unsupported("the diagonal of a matrix that is not square is not supported")
    if isinstance(term, sympy.DiagonalMatrix):
        return t.Hadamard((t.Identity(rows), matrix))
    return _table((rows, t.ONE), lambda i, _: t.Entry(matrix, i, i), matrix)


@_rule(sympy.MatrixSlice)
def _slice(term: Any, read: _Reader) -> Expr:
    (top, bottom, down), (left, right, across) = read.each(term.rowslice), read.each(term.colslice)
    if (down, across) != (t.ONE, t.ONE):
        raise Unsupported("a slice with a step is not supported")
    matrix, sides = read(term.parent), (size(bottom - top), size(right - left))
    return _table(sides, lambda i, j: t.Entry(matrix, size(top + i), size(left + j)), matrix, top, bottom, left, right)


@_rule(sympy.BlockMatrix)
def _blocks(term: Any, read: _Reader) -> Expr:
    blocks = [read.each(row) for row in term.blocks.tolist()]
    heights, widths = [shape(row[0])[0] for row in blocks], [shape(block)[1] for block in blocks[0]]
    tops, lefts = ([size(sum(sides[:end], t.ZERO)) for end in range(len(sides) + 1)] for sides in (heights, widths))

    def entry(i: Expr, j: Expr) -> Expr:
        return t.Piecewise(
            tuple(
                (t.Entry(block, size(i - top), size(j - left)), (i < bottom) & (j < right))
                for row, (top, bottom) in zip(blocks, pairwise(tops), strict=True)
                for block, (left, right) in zip(row, pairwise(lefts), strict=True)
            )
        )

    return _table((tops[-1], lefts[-1]), entry, *(block for row in blocks for block in row))


# Statements


_rule(BooleanAtom)(lambda term, read: t.TRUE if term else t.FALSE)
_rule(sympy.And)(lambda term, read: t.And(read.each(term.args)))
_rule(sympy.Or)(lambda term, read: t.Or(read.each(term.args)))
_rule(sympy.Not)(lambda term, read: t.Not(*read.each(term.args)))
_rule(sympy.Implies)(lambda term, read: t.Implies(*read.each(term.args)))
_rule(sympy.Xor)(lambda term, read: reduce(lambda a, b: t.Not(t.Iff(a, b)), read.each(term.args)))


def _all(statements: list[Expr]) -> Expr:
    return statements[0] if len(statements) == 1 else t.And(tuple(statements))


@_rule(sympy.Equivalent)
def _equivalent(term: Any, read: _Reader) -> Expr:
    return _all([t.Iff(left, right) for left, right in pairwise(read.each(term.args))])


@_rule(sympy.ITE)
def _if_then_else(term: Any, read: _Reader) -> Expr:
    condition, then, otherwise = read.each(term.args)
    return (condition & then) | (~condition & otherwise)


@_rule(sympy.Rel)
def _relation(term: Any, read: _Reader) -> Expr:
    left, right = read.each(term.args)
    if isinstance(left, t.Statement) and isinstance(right, t.Statement):
        return t.Iff(left, right) if term.rel_op == "==" else t.Not(t.Iff(left, right))
    if term.rel_op in ("<", ">") and (term.gts is sympy.oo) != (term.lts is sympy.S.NegativeInfinity):
        return _defined(read(term.lts if term.gts is sympy.oo else term.gts))  # as in solve's 1 < x < oo
    return t.Relation("=" if term.rel_op == "==" else term.rel_op, left, right)


def _defined(value: Expr) -> Expr:
    """That the value is a real number."""
    if is_infinite(value) or any(isinstance(node, t.Limit) for node in walk(value)):  # an equation allows oo = oo
        raise Unsupported(f"whether {value} is finite is not supported: state its value")
    return t.Relation("=", value, value)


def _triangular(matrix: Expr) -> Expr:
    """That every entry above the diagonal is zero."""
    row, column, (rows, columns) = _unused(ROW, matrix), _unused(COLUMN, matrix), shape(matrix)
    zero = t.Relation("=", t.Entry(matrix, row, column), t.ZERO)
    return t.ForAll(t.ForAll(zero, column, row + 1, size(columns - 1)), row, t.ZERO, size(rows - 1))


_PREDICATES: dict[str, Callable[..., Expr]] = {
    "is_true": lambda statement: statement,
    "eq": lambda a, b: t.Relation("=", a, b),
    "ne": lambda a, b: t.Relation("!=", a, b),
    "lt": Expr.__lt__,
    "le": Expr.__le__,
    "gt": Expr.__gt__,
    "ge": Expr.__ge__,
    "positive": lambda x: x > 0,
    "negative": lambda x: x < 0,
    "nonnegative": lambda x: x >= 0,
    "nonpositive": lambda x: x <= 0,
    "zero": lambda x: t.Relation("=", x, t.ZERO),
    "nonzero": lambda x: t.Relation("!=", x, t.ZERO),
    "real": _defined,
    "finite": _defined,
    "real_elements": _defined,
    "integer": lambda x: t.Property("integer", x),
    "even": lambda x: t.Property("integer", x / 2),
    "odd": lambda x: t.Property("integer", (x + 1) / 2),
    "symmetric": lambda a: t.Property("symmetric", a),
    "hermitian": lambda a: t.Property("symmetric", a),
    "orthogonal": lambda a: t.Property("orthogonal", a),
    "unitary": lambda a: t.Property("orthogonal", a),
    "invertible": lambda a: t.Property("invertible", a),
    "singular": lambda a: ~t.Property("invertible", a),
    "positive_definite": lambda a: t.Property("positive_definite", a),
    "fullrank": lambda a: t.Property("full_rank", a),
    "diagonal": lambda a: t.Property("diagonal", a),
    "normal": lambda a: t.Relation("=", a.T * a, t.Mul((a, a.T))),
    "lower_triangular": _triangular,
    "upper_triangular": lambda a: _triangular(a.T),
}


@_rule(sympy.AppliedPredicate)
def _predicate(term: Any, read: _Reader) -> Expr:
    name = str(term.function.name)
    if name not in _PREDICATES or term.function != getattr(sympy.Q, name):
        raise Unsupported(f"Q.{name} is not supported")
    return _PREDICATES[name](*read.each(term.arguments))


@_rule(sympy.Contains)
def _contains(term: Any, read: _Reader) -> Expr:
    return _member(read(term.args[0]), term.args[1], read)


def _member(element: Expr, of: Any, read: _Reader) -> Expr:
    if isinstance(of, sympy.FiniteSet):
        return t.OneOf(element, read.each(of.args))
    if isinstance(of, sympy.Interval):
        lower, upper = read(of.start), read(of.end)
        if is_infinite(lower) and is_infinite(upper):
            return _defined(element)
        return t.Between(element, lower, upper, (bool(of.left_open), bool(of.right_open)))
    if isinstance(of, sympy.Range) and of.step == 1:
        upper = read(of.stop)
        return t.Between(element, read(of.start), upper if is_infinite(upper) else size(upper - 1), integer=True)
    if isinstance(of, sympy.Range) and of.args[0].is_Integer and of.args[1].is_Integer and of.size <= 100:
        return t.OneOf(element, read.each(of))
    if of is sympy.S.Integers:
        return t.Property("integer", element)
    if of is sympy.S.Naturals or of is sympy.S.Naturals0:
        return t.Between(element, read(of.inf), t.INFINITY, (False, True), integer=True)
    if isinstance(of, sympy.Union | sympy.Intersection):
        return (t.Or if of.is_Union else t.And)(tuple(_member(element, part, read) for part in of.args))
    if isinstance(of, sympy.Complement):
        return _member(element, of.args[0], read) & ~_member(element, of.args[1], read)
    raise Unsupported(f"membership of {of} is not supported")
