"""What the text and LaTeX printers share: the order of things, and where brackets are needed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import IntEnum, auto
from fractions import Fraction
from typing import ClassVar

from . import tree as t
from .constants import Comparison, constant
from .definitions import Rounded
from .expr import Expr, NotationError, Unsupported
from .functions import ABS, Function
from .shapes import SCALAR, Shape, shape, size, weighted
from .traversal import free_symbols, walk


class Level(IntEnum):
    """How tightly something printed holds together."""

    PHRASE = auto()  # … for all i
    IMPLICATION = auto()
    CONNECTIVE = auto()
    RELATION = auto()
    SUM = auto()
    NEGATION = auto()
    QUOTIENT = auto()  # a/b and a ⊙ b, which are bracketed as factors
    PRODUCT = auto()
    OPERATOR = auto()  # Σ x or log x
    POWER = auto()
    ATOM = auto()


@dataclass(frozen=True)
class Printed:
    text: str
    level: Level = Level.ATOM
    greedy: bool = False  # it ends in an operator, such as Σ, that would take in a factor written after it
    closed: str = ""  # a neater way to stop that than a bracket around it all
    breaks: tuple[int, ...] = ()  # where in `text` a line may break


PROPERTIES = {
    "full_rank": "has full rank",
    "full_column_rank": "has full column rank",
    "integer": "is an integer",
    "convergent": "converges",
}


def shape_of(expr: Expr) -> Shape | None:
    """None if it has none: an expression must print even when it is being reported as ill-formed."""
    try:
        return shape(expr)
    except (NotationError, Unsupported):
        return None


def is_matrix(expr: Expr) -> bool:
    return shape_of(expr) not in (SCALAR, None)


def built_in(function: Function | t.Abbreviation) -> str:
    """The function's name in the table, or nothing for a user's own."""
    return function.name if isinstance(function, Function) and function.is_built_in else ""


class Printer(ABC):
    """Prints a tree as it stands. `forms` holds a target's spelling of each construct, with %s for its parts."""

    forms: ClassVar[Mapping[str, str]]

    def __init__(self) -> None:
        self.done: dict[Expr, Printed] = {}  # a part may be asked for several times, to choose a layout

    @abstractmethod
    def bracket(self, text: str, pair: str = "()") -> str: ...

    @abstractmethod
    def name(self, expr: t.Symbol | t.Indexed | t.Named) -> Printed: ...

    @abstractmethod
    def call(self, function: Function, arguments: tuple[Expr, ...]) -> Printed: ...

    @abstractmethod
    def head(self, function: Function | t.Abbreviation) -> str:
        """The function with no arguments."""

    @abstractmethod
    def subscript(self, base: Expr, indices: list[Expr]) -> Printed: ...

    @abstractmethod
    def superscript(self, base: Expr, script: Expr | str) -> Printed:
        """`script` is an exponent, or a mark that is already spelled."""

    @abstractmethod
    def fraction(self, above: Printed, below: Printed) -> Printed: ...

    @abstractmethod
    def times(self, left: Expr, right: Expr, before: str, after: str) -> str:
        """What stands between two factors, given also how each was printed."""

    @abstractmethod
    def grid(self, rows: list[list[str]]) -> Printed: ...

    def __call__(self, expr: Expr) -> Printed:
        if expr not in self.done:
            if isinstance(expr, t.Statement):
                self.done[expr] = self.statement(expr)
            else:
                self.done[expr] = self.binder(expr) if isinstance(expr, t.Binder) else self.term(expr)
        return self.done[expr]

    def form(self, key: str, *parts: Expr | str) -> str:
        return self.forms[key] % tuple(part if isinstance(part, str) else self(part).text for part in parts)

    def small(self, expr: Expr) -> str:
        """For a subscript or a superscript."""
        return self(expr).text

    def listed(self, exprs: Iterable[Expr]) -> str:
        return ", ".join(self(expr).text for expr in exprs)

    def at_least(self, level: Level, part: Expr | Printed, followed: bool = False) -> Printed:
        """Bracketed if it is looser than `level`, or if it is `followed` by something that it would take in."""
        printed = self(part) if isinstance(part, Expr) else part
        if printed.level < level:
            return Printed(self.bracket(printed.text))
        return Printed(printed.closed or self.bracket(printed.text)) if followed and printed.greedy else printed

    def chain(self, level: Level, first: Printed, *rest: tuple[str, Printed]) -> Printed:
        """Parts joined by signs or words. A line may break before each of those."""
        texts, breaks, length, last = [first.text], list(first.breaks), len(first.text), first
        for sign, last in rest:
            breaks += [length, *(length + len(sign) + place for place in last.breaks)]
            texts += [sign, last.text]
            length += len(sign) + len(last.text)
        return Printed("".join(texts), level, last.greedy, breaks=tuple(breaks))

    def prefix(self, sign: str, operand: Printed, level: Level, greedy: bool = True) -> Printed:
        breaks = tuple(len(sign) + place for place in operand.breaks)
        return Printed(sign + operand.text, level, greedy or operand.greedy, breaks=breaks)

    def operator(self, sign: str, body: Expr) -> Printed:
        """Σ and its like, which reach over a product but not over a sum or a bar. Π stops at the next Π."""
        factors = _ungrouped(body.factors) if isinstance(body, t.Mul) and sign.startswith(self.form("product")) else ()
        ends_early = isinstance(body, t.At) or any(getattr(factor, "kind", "") == "product" for factor in factors)
        return self.prefix(
            sign + " ", self.at_least(Level.ATOM if ends_early else Level.QUOTIENT, body), Level.OPERATOR
        )

    def term(self, expr: Expr) -> Printed:
        match expr:
            case t.Named(Rounded(), value=value):
                return self(value)
            case t.Named(function, arguments) | t.Apply(function, arguments) if _needs_marking(expr):
                return self.entrywise(self.head(function), *arguments)
            case t.Symbol() | t.Indexed() | t.Named():
                return self.name(expr)
            case t.Number(value):
                return self.number(value)
            case t.Constant(name):
                return Printed(self.form(name))
            case t.Add(terms):
                return self.sum(terms)
            case t.Neg(operand):
                return self.prefix("-", self.at_least(Level.QUOTIENT, operand), Level.NEGATION, greedy=False)
            case t.Mul(factors):
                return self.product(factors)
            case t.Div(numerator, denominator):
                return self.fraction(self(numerator), self(denominator))
            case t.Pow(base, exponent):
                return self.superscript(base, exponent)
            case t.Transpose(operand) | t.Inverse(operand):
                return self.superscript(operand, self.form(type(expr).__name__))
            case t.Apply(function, arguments):
                return self.call(function, arguments)
            case t.Entry():
                return self.entry(expr)
            case t.Trace(operand) | t.Determinant(operand) | t.Diag(operand):
                call = self.form(type(expr).__name__) + self.bracket(self(_sized(operand)).text)
                return Printed(call, Level.POWER)  # tr(A)² could be read as tr(A²)
            case t.Norm(operand):
                bars, sides = self.bracket(self(_sized(operand)).text, "‖‖"), shape_of(operand)
                return Printed(bars if sides is None or t.ONE in sides else bars + "_F")
            case t.Hadamard(factors):
                first, *rest = (self.at_least(Level.OPERATOR, factor, followed=True) for factor in factors)
                return self.chain(Level.QUOTIENT, first, *((self.form("Hadamard"), part) for part in rest))
            case t.Identity(side):
                return Printed(self.form("Identity", self.small(side)))
            case t.Filled():
                return self.filled(expr)
            case t.Grid(rows):
                return self.grid([[self(entry).text for entry in row] for row in rows])
            case t.Piecewise(branches):
                return self.cases(branches)
            case t.Indicator(t.Relation("=", left, right), True):
                return Printed(self.form("delta", self.indices([left, right])))
            case t.Indicator(condition):
                return Printed(self.form("Indicator") + self.bracket(self(condition).text, "{}"))
            case t.Law(name, parameters):
                return Printed(self.law(name) + self.bracket(self.listed(parameters)))
            case t.Density(t.Law(name, parameters), value):
                return Printed(self.law(name) + self.bracket(f"{self(value).text}; {self.listed(parameters)}"))
            case t.Marginal():
                return self.marginal(expr)
            case t.Weight(name, values):
                shown = ("·" if value is None else self(value).text for value in values)
                return Printed(self(t.Symbol(name + "\u0303")).text + self.bracket(", ".join(shown)))
            case t.Moment(kind):
                return self.under_density(kind, weighted(expr))
            case t.Derivative():
                return self.derivative(expr)
            case t.Expectation(body, given):
                return self.moment("Expectation", "[]", (body,), given)
            case t.Covariance(operands, given):
                return self.moment("Covariance" if operands[1:] else "Variance", "()", operands, given)
            case t.Probability(event, given):
                return self.moment("Probability", "()", (event,), given)
            case t.Jointly(members):
                return Printed(self.bracket(self.listed(members))) if len(members) != 1 else self(members[0])
        raise Unsupported(f"{type(expr).__name__} cannot be printed")

    def moment(self, key: str, pair: str, operands: tuple[Expr, ...], given: t.Jointly) -> Printed:
        """A power of it is bracketed, since E[X]² could be read as E[X²]."""
        return Printed(self.form(key) + self.bracket(self.listed(operands) + self.condition(given), pair), Level.POWER)

    def condition(self, given: t.Jointly) -> str:
        return self.form("given") + self.listed(given.members) if given.members else ""

    def indices(self, indices: Iterable[Expr]) -> str:
        return self.listed(indices)

    def law(self, name: str) -> str:
        return self.forms.get(name) or self.form("law", name)

    def marginal(self, expr: t.Marginal) -> Printed:
        """A value that is not the slot's own symbol says which slot it fills: p(z = 1 | x)."""
        groups: tuple[list[str], ...] = [], [], []
        for place, (slot, value) in enumerate(zip(expr.slots, expr.values, strict=True)):
            if value is not None:
                own, shown = self(slot.symbol).text, self(value).text
                group = 1 if place in expr.given else 0 if place < len(expr.ranges) else 2
                groups[group].append(shown if shown == own or group == 2 else f"{own} = {shown}")
        signs = "", self.form("given"), "; "
        inside = "".join(sign + ", ".join(group) for sign, group in zip(signs, groups, strict=True) if group)
        return Printed(self(t.Symbol(expr.name, latex=expr.latex)).text + self.bracket(inside))

    def under_density(self, kind: t.MomentKind, inner: t.Weighted) -> Printed:
        density, operands = inner.density, inner.operands
        if kind in ("entropy", "KL"):
            sides = (self(_sized(own.law) if isinstance(own, t.Density) else own).text for own in (density, *operands))
            return Printed(self.form(kind) + self.bracket(self.form("from").join(sides)), Level.POWER)
        is_law = isinstance(density, t.Density)
        below = self.form("drawn from", *map(self.small, density.children[::-1])) if is_law else self.small(density)
        sign = self.form("Variance" if kind == "Covariance" and not operands[1:] else kind)
        inside = self.bracket(self.listed(operands), "[]" if kind == "Expectation" else "()")
        return Printed(f"{sign}_{{{below}}}{inside}", Level.POWER)

    def number(self, value: Fraction) -> Printed:
        if value < 0:
            return self.prefix("-", self.number(-value), Level.NEGATION, greedy=False)
        if value.denominator == 1:
            return Printed(str(Decimal(value.numerator)))  # str of an int refuses more than 4,300 digits
        places = value.denominator.bit_length()
        if value.denominator % 5 or value.denominator == 5 or 10**places % value.denominator:
            return self.fraction(self.number(Fraction(value.numerator)), self.number(Fraction(value.denominator)))
        digits = self.number(value * 10**places).text.rjust(places + 1, "0")
        return Printed(f"{digits[:-places]}.{digits[-places:].rstrip('0')}")

    def sum(self, terms: tuple[Expr, ...]) -> Printed:
        if not terms:
            return Printed("0")
        signed = ((" - ", term.operand) if isinstance(term, t.Neg) else (" + ", term) for term in terms[1:])
        rest = ((sign, self.at_least(Level.QUOTIENT, term)) for sign, term in signed)
        return self.chain(Level.SUM, self.at_least(Level.SUM, terms[0]), *rest)

    def product(self, factors: tuple[Expr, ...]) -> Printed:
        factors = tuple(_ungrouped(factors))
        if len(factors) < 2:
            return self(factors[0] if factors else t.ONE)
        raw = [self(factor) for factor in factors]
        # Like follows like: (Σ x)(Σ y), not (Σ x) Σ y.
        paired = raw[-1].greedy and type(factors[-2]) is type(factors[-1]) and raw[-2].greedy
        parts = []
        for place, printed in enumerate(raw):
            leads = place == 0 and printed.level == Level.NEGATION and not self.ends_in_slash(printed)
            followed = paired or place < len(raw) - 1
            parts.append(self.at_least(Level.NEGATION if leads else Level.OPERATOR, printed, followed))
        signs = map(self.times, factors, factors[1:], (part.text for part in parts), (part.text for part in parts[1:]))
        level = Level.NEGATION if parts[0].level == Level.NEGATION else Level.PRODUCT
        return self.chain(level, parts[0], *zip(signs, parts[1:], strict=True))

    def ends_in_slash(self, printed: Printed) -> bool:
        """Whether -a/b or -a ⊙ b would seem to reach over a factor written after it."""
        return "/" in printed.text or self.forms["Hadamard"] in printed.text

    def slash(self, above: Printed, below: Printed) -> Printed:
        negative = above.level == Level.NEGATION and not self.ends_in_slash(above)
        top = self.at_least(Level.NEGATION if negative else Level.PRODUCT, above, followed=True)
        level = Level.NEGATION if top.level == Level.NEGATION else Level.QUOTIENT
        return Printed(f"{top.text}/{self.at_least(Level.POWER, below).text}", level)

    def entry(self, expr: t.Entry) -> Printed:
        """Leaves out an index that can have only one value: x_j, not x_{j,0}."""
        axes = zip((expr.row, expr.column), shape_of(expr.matrix) or (None, None), expr.first, strict=True)
        indices = [index for index, length, first in axes if (length, index) != (t.ONE, t.Number(Fraction(first)))]
        if len(indices) == 1 and not is_matrix(expr.matrix):
            indices = [expr.row, expr.column]
        return self.subscript(expr.matrix, indices) if indices else self(expr.matrix)

    def filled(self, expr: t.Filled) -> Printed:
        if expr.value == t.ZERO:
            return Printed(self.form("zeros"))
        if expr.value != t.ONE:
            return self.product((expr.value, replace(expr, value=t.ONE)))
        return Printed(self.form("ones", self.sides(expr.shape)))

    def sides(self, dimensions: Shape) -> str:
        sides = dimensions[:1] if dimensions[1] == t.ONE else dimensions
        return self.form("by").join(self.at_least(Level.PRODUCT if sides[1:] else Level.SUM, s).text for s in sides)

    def cases(self, branches: tuple[tuple[Expr, Expr], ...]) -> Printed:
        lines = (
            self.form("otherwise", value) if condition == t.TRUE else self.form("case", value, condition)
            for value, condition in branches
        )
        text = self.form("Piecewise", self.form("next case").join(lines))
        return Printed(text) if text.endswith("}") and "\\end" not in text else Printed(text, Level.OPERATOR, True)

    def derivative(self, expr: t.Derivative) -> Printed:
        runs: list[tuple[Expr, int]] = []
        body: Expr = expr
        while isinstance(body, t.Derivative):
            if runs and runs[-1][0] == body.variable:
                runs[-1] = body.variable, runs[-1][1] + 1
            elif runs and (is_matrix(body.variable) or is_matrix(expr.variable)):
                break
            else:
                runs.append((body.variable, 1))
            body = body.body
        order = sum(times for _, times in runs)
        # A product is bracketed, so that the derivative of f·g never looks like the derivative of f, times g.
        operand = self.at_least(Level.OPERATOR, body)
        if is_matrix(expr.variable) and not is_matrix(body):
            sign = self.form("nabla", self.small(expr.variable)) + self.order(order)
            return self.prefix(sign + " ", operand, Level.OPERATOR)
        d = self.form("d" if free_symbols(expr) == (expr.variable,) and self(expr.variable).text != "d" else "partial")
        below = self.form("thin").join(
            d + (self(by) if times == 1 else self.superscript(by, t.Number(Fraction(times)))).text for by, times in runs
        )
        return self.slope((d.strip() + self.order(order) + " " * d.endswith(" ")), below, body, operand)

    @abstractmethod
    def order(self, order: int) -> str:
        """The small 2 of a second derivative, and nothing for a first."""

    def slope(self, above: str, below: str, body: Expr, operand: Printed) -> Printed:
        return self.prefix(self.form("Derivative", above.strip(), below) + " ", operand, Level.OPERATOR)

    def binder(self, expr: t.Binder) -> Printed:
        variable, body = self.small(expr.variable), expr.body
        match expr:
            case t.Reduce(kind=kind, lower=lower, upper=upper, where=where):
                key = "range" if where is None else "range where"
                limits = [self.small(part) for part in (lower, upper, where) if part is not None]
                return self.operator(self.form(kind) + self.limits(key, variable, *limits), body)
            case t.Integral(lower=lower, upper=upper):
                inner = self.operator(self.form("Integral", self.small(lower), self.small(upper)), body)
                return Printed(inner.text + self.form("differential", variable), Level.OPERATOR, greedy=True)
            case t.Limit(point=point, side=side):
                target = self.small(point) if side == "+-" else self.superscript(point, self.form(side)).text
                return self.operator(self.form("Limit", variable, target), body)
            case t.At(t.Derivative(t.Apply(function, (argument,)), by), own, point) if (
                argument == by == own and not built_in(function) and not function.latex and not is_matrix(point)
            ):
                return self.call(replace(function, name=function.name + "'"), (point,))
            case t.At(point=point):
                return self.at(
                    self.at_least(Level.OPERATOR, body, followed=isinstance(body, t.Binder)), expr.variable, point
                )
            case t.Elementwise():
                return self.elementwise(expr)
            case t.Stack(lower=lower, upper=upper):
                limits = [self.small(lower), self.small(upper)]
                rows = self.bracket(self(body).text, self.form("Stack")) + self.limits("range", variable, *limits)
                return Printed(rows, Level.OPERATOR)
            case t.Optimisers(sense=sense, where=where):
                return self.optimisers(sense, expr, where)
        raise Unsupported(f"{type(expr).__name__} cannot be printed")

    def at(self, body: Printed, variable: Expr, point: Expr) -> Printed:
        inner = self.at_least(Level.OPERATOR, body)
        return Printed(self.form("At", inner.text, self.small(variable), self.small(point)), Level.QUOTIENT)

    def limits(self, key: str, *parts: str) -> str:
        return self.form(key, *parts)

    def optimisers(self, sense: str, expr: t.Binder, where: Expr | None) -> Printed:
        over = self.with_kind(expr)
        over = over if where is None else self.form("such that", over, self.small(where))
        return self.operator(self.form("Optimisers", sense, over), expr.body)

    def elementwise(self, expr: t.Elementwise) -> Printed:
        match body := expr.body:
            case t.Apply(arguments=(argument,)) | t.Named(arguments=(argument,)) if argument == expr.variable:
                return self(replace(body, arguments=(expr.matrix,)))
            case t.Pow(base, exponent) if base == expr.variable and base not in free_symbols(exponent):
                script = self.at_least(Level.POWER, exponent).text
                return self.superscript(expr.matrix, self.form("entrywise power", script))
        return self.entrywise(self.bracket(self.form("maps to", expr.variable, body)), expr.matrix)

    def entrywise(self, head: str, *arguments: Expr) -> Printed:
        return Printed(self.form("Elementwise", head, self.bracket(self.listed(arguments))), Level.POWER)

    def statement(self, expr: Expr) -> Printed:
        match expr:
            case t.Relation(op, left, right):
                return self.infix(Level.RELATION, op, left, right)
            case t.And((only,)) | t.Or((only,)):
                return self(only)
            case t.And(()) | t.Or(()):
                return Printed(self.form("word", "true" if expr == t.TRUE else "false"))
            case t.And(parts) | t.Or(parts):
                first, *rest = (self.connected(part, expr) for part in parts)
                word = self.form("words", type(expr).__name__.lower())
                return self.chain(Level.CONNECTIVE, first, *((word, part) for part in rest))
            case t.Not(t.ForAll(t.Not(body)) as every):
                return self.quantified(body, "for some", every)
            case t.Not(inner):
                return Printed(self.form("word", "not ") + self.bracket(self(inner).text), Level.RELATION)
            case t.Implies(left, right) | t.Iff(left, right):
                return self.infix(Level.IMPLICATION, type(expr).__name__, left, right)
            case t.Property("convergent", t.Limit() | t.Derivative() as operand):
                return Printed(self(operand).text + self.form("last words", "exists"), Level.RELATION)
            case t.Property(name, operand):
                words = PROPERTIES.get(name, "is " + name.replace("_", " "))
                return Printed(self(operand).text + self.form("last words", words), Level.RELATION)
            case t.HasShape(operand, dimensions, first):
                starts = " and ".join(
                    str(start) for start, side in zip(first, dimensions, strict=True) if side != t.ONE
                )
                counted = self.form("last words", f"counted from {starts}") * (first != (1, 1))
                return self.member(operand, self.form("reals", self.sides(dimensions)) + counted)
            case t.OneOf(element, values):
                return self.member(element, self.bracket(self.listed(values), "{}"))
            case t.Between():
                return self.member(expr.element, self.interval(expr))
            case t.ForAll(body):
                return self.quantified(body, "for all", expr)
            case t.Optimum(point=point, sense=sense, unique=unique, where=where):
                sign = self.form("=" if unique else "in")
                return self.chain(Level.RELATION, self(point), (sign, self.optimisers(sense, expr, where)))
            case t.UpToConstant():
                return self.up_to_constant(Comparison.of(expr))
            case t.AlmostSurely(event):
                return Printed(
                    self.at_least(Level.RELATION, event).text + self.form("last words", "a.s."), Level.RELATION
                )
            case t.Integrable(operand, every_power):
                words = "is random, with all its moments finite" if every_power else "is integrable"
                return Printed(self(operand).text + self.form("last words", words), Level.RELATION)
            case t.Distributed(operand, law, given):
                subject = Printed(self(operand).text + self.condition(given))
                return self.chain(Level.RELATION, subject, (self.form("distributed"), self(law)))
            case t.Regularity():
                return Printed(self.form("word", "the usual regularity conditions"), Level.RELATION)
            case t.Independent((left, right), given):
                pair = self.form("independent").join(self.at_least(Level.PRODUCT, own).text for own in (left, right))
                return Printed(pair + self.condition(given), Level.RELATION)
            case t.Independent(groups, given):
                return self.independent(self.listed(groups), "independent", given)
            case t.IndependentFamily(t.Stack(group, variable, lower, upper), given, identical):
                members = f"{self(group).text}, {self.form('from to', variable, lower, upper)},"
                return self.independent(members, "i.i.d." if identical else "independent", given)
            case t.Convex(concave=concave, where=where):
                return self.behaves(expr, "concave" if concave else "convex", where)
            case t.Monotone(falling=falling, strict=strict, where=where):
                strictly, weakly = ("decreasing", "increasing") if falling else ("increasing", "decreasing")
                return self.behaves(expr, f"strictly {strictly}" if strict else f"non-{weakly}", where)
        raise Unsupported(f"{type(expr).__name__} cannot be printed")

    def up_to_constant(self, own: Comparison) -> Printed:
        sign = self.form("proportional" if own.proportional else "=")
        right = self(own.right if own.proportional else own.right + constant())
        kinds = ", ".join(self.with_kind(t.ForAll(t.TRUE, variable)) for variable in own.variables)
        parts = [(sign, right), (self.form("words", "in"), Printed(kinds))]
        if own.where != t.TRUE:
            parts.append((self.form("words", "where"), self.at_least(Level.CONNECTIVE, own.where)))
        return self.chain(Level.PHRASE, self(own.left), *parts)

    def independent(self, subject: str, how: str, given: t.Jointly) -> Printed:
        if not given.members:
            return Printed(subject + self.form("last words", f"are {how}"), Level.PHRASE)
        return Printed(subject + self.form("words", f"are {how} given") + self.listed(given.members), Level.PHRASE)

    def infix(self, level: Level, key: str, left: Expr, right: Expr) -> Printed:
        first, second = (self.at_least(Level(level + 1), side) for side in (left, right))
        return self.chain(level, first, (self.form(key), second))

    def connected(self, part: Expr, whole: Expr) -> Printed:
        while isinstance(part, t.And | t.Or) and len(part.statements) == 1:
            part = part.statements[0]
        return self.at_least(Level.CONNECTIVE if type(part) is type(whole) else Level.RELATION, part)

    def member(self, element: Expr, of: str) -> Printed:
        return self.chain(Level.RELATION, self(element), (self.form("in"), Printed(of)))

    def interval(self, expr: t.Between) -> str:
        no_start, no_end = expr.lower == -t.INFINITY, expr.upper == t.INFINITY
        starts_open, ends_open = expr.open[0] or no_start, expr.open[1] or no_end
        if expr.integer and not starts_open and (no_end or not ends_open):
            start, dots = self(expr.lower).text, self.form("dots")
            ends = [start, self(size(expr.lower + 1)).text, dots] if no_end else [start, dots, self(expr.upper).text]
            return self.bracket(", ".join(ends), "{}")
        interval = self.bracket(self.listed((expr.lower, expr.upper)), "[("[starts_open] + "])"[ends_open])
        return self.form("integers") + self.form("cap") + interval if expr.integer else interval

    def behaves(self, expr: t.Binder, how: str, where: Expr | None) -> Printed:
        parts = [(self.form("words", f"is {how} in"), Printed(self.with_kind(expr)))]
        if where is not None:
            parts.append((self.form("words", "where"), self.at_least(Level.CONNECTIVE, where)))
        return self.chain(Level.RELATION if where is None else Level.PHRASE, self(expr.body), *parts)

    def quantified(self, body: Expr, words: str, binder: t.ForAll) -> Printed:
        over = self.with_kind(binder)
        if binder.lower is not None and binder.upper is not None:
            over = self.form("from to", self(binder.variable).text, binder.lower, binder.upper)
        inner = self(body)
        if inner.level == Level.PHRASE and not (isinstance(body, t.ForAll) and words == "for all"):
            inner = Printed(self.bracket(inner.text))  # or the order of the quantifiers would be in doubt
        return self.chain(Level.PHRASE, inner, (self.form("words", words), Printed(over)))

    def with_kind(self, binder: t.Binder) -> str:
        """A bound variable with what it declares, which no list of assumptions would show. A subscript is whole."""
        variable, name = binder.variable, self(binder.variable).text
        is_subscript = any(
            isinstance(part, t.Indexed | t.Entry) and variable in part.children[1:] for part in walk(binder)
        )
        whole = [name + self.form("in") + self.form("integers")] * (variable.integer and not is_subscript)
        sign = [f"{name}{self.form(t.SIGN_TESTS[variable.sign])}0"] if variable.sign else []
        return ", ".join(whole + sign) or name


def _needs_marking(use: t.Named | t.Apply) -> bool:
    """Whether a function that acts on each entry would pass for a matrix function, a determinant or a norm."""
    if isinstance(use, t.Named):
        pairs = zip(use.definition.parameters, use.arguments, strict=False)
        arrays = [value for parameter, value in pairs if parameter.shape == SCALAR]
    elif use.function == ABS:
        return is_matrix(use.arguments[0])
    else:
        arrays = list(use.arguments)
    return any(t.ONE not in (shape_of(array) or SCALAR) for array in arrays)


def _sized(expr: Expr) -> Expr:
    """With each I showing its size, on which a trace, a determinant or a norm depends."""
    if isinstance(expr, t.Identity):
        return t.Indexed(t.Symbol("I", shape=(expr.size, expr.size), slots=1, latex="I_{#1}"), (expr.size,))
    return expr.map(_sized) if any(isinstance(node, t.Identity) for node in walk(expr)) else expr


def _ungrouped(factors: tuple[Expr, ...]) -> Iterable[Expr]:
    """A product inside a product keeps its brackets only where they group matrices."""
    after_matrix = False
    for place, factor in enumerate(factors):
        if isinstance(factor, t.Mul):
            grouped = any(map(is_matrix, factor.factors)) and (after_matrix or not is_matrix(factor))
            signed = place > 0 and isinstance(factor.factors[0], t.Neg)
            yield from [factor] if grouped or signed else _ungrouped(factor.factors)
        else:
            yield factor
        after_matrix = after_matrix or is_matrix(factor)
