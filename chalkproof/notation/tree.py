"""Every kind of node, and what it means. The elaborator and the refuter both work from these definitions.

Everything is real. A 1 by 1 matrix is a scalar. A node is undefined where one of its children is, except that
only the chosen branch of a `Piecewise` and the terms that a `Reduce` visits have to be defined, and that
statements are joined by Kleene's strong connectives, in which the order of the parts does not matter.
A `Shorthand` is printed as itself and checked as its `meaning.meaning`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from .expr import Expr, NotationError, lift

Sign = Literal["positive", "nonnegative", "negative", "nonpositive", "nonzero"]
Comparison = Literal["=", "!=", "<", "<=", ">", ">="]
MomentKind = Literal["Expectation", "Covariance", "Probability", "entropy", "KL"]
SIGN_TESTS: dict[Sign, Comparison] = {
    "positive": ">",
    "nonnegative": ">=",
    "negative": "<",
    "nonpositive": "<=",
    "nonzero": "!=",
}  # against 0


@dataclass(frozen=True, eq=False)
class Number(Expr):
    value: Fraction


ZERO, ONE = Number(Fraction(0)), Number(Fraction(1))


@dataclass(frozen=True, eq=False)
class Constant(Expr):
    """`oo` and its negation stand only as a bound of a sum, an integral or an interval, or in a limit."""

    name: Literal["pi", "e", "oo"]


PI, E, INFINITY = Constant("pi"), Constant("e"), Constant("oo")


@dataclass(frozen=True, eq=False)
class Symbol(Expr):
    """A scalar or a matrix; with `slots`, a family of them that is defined at all integer indices.

    `integer` and `sign` hold of every entry. They are ignored where a sum, product, integral, limit or ranged
    `ForAll` binds the symbol. `first` numbers the first row and column. In `latex`, #1, #2… stand for the
    family's indices; left empty, it is made from the name.
    """

    name: str
    integer: bool = False
    sign: Sign | None = None
    shape: tuple[Expr, Expr] = (ONE, ONE)
    slots: int = 0
    first: tuple[int, int] = (1, 1)
    latex: str = ""
    part_of: str = ""  # of a bound symbol: the family, matrix or function for one of whose values it stands
    random: bool = False  # it has a value at each outcome, and finite moments of every order. Nothing binds it


@dataclass(frozen=True, eq=False)
class Indexed(Expr):
    """One member of a family."""

    base: Symbol
    indices: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Entry(Expr):
    """One entry, where rows and columns count from `first`. Undefined outside the matrix."""

    matrix: Expr
    row: Expr
    column: Expr
    first: tuple[int, int] = (0, 0)


@dataclass(frozen=True, eq=False)
class Add(Expr):
    terms: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Neg(Expr):
    operand: Expr


@dataclass(frozen=True, eq=False)
class Mul(Expr):
    """A product from left to right. A scalar factor, or a scalar product so far, scales the other."""

    factors: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Div(Expr):
    numerator: Expr
    denominator: Expr


@dataclass(frozen=True, eq=False)
class Pow(Expr):
    """0⁰ is 1. A negative base needs an integer exponent, and so does a square matrix."""

    base: Expr
    exponent: Expr


@dataclass(frozen=True)
class Function:
    """A built-in function has a `meaning` in other functions, or a way to `evaluate` it and axioms in `theories`.

    Any other is smooth, and a claim is about all such functions that have its `slope` and its `sign`.
    """

    name: str
    arity: int | None = 1
    meaning: Callable[..., Expr] | None = None
    stays_whole: bool = False  # a derivative is first tried without its meaning, which keeps deep networks small
    domain: Callable[..., Expr] | None = None  # where it is defined; it is smooth inside
    extends: bool = False  # elsewhere in mathematics it has values outside that domain too
    slope: Callable[[Expr], Expr] | None = None
    sign: Sign | None = None
    evaluate: str = ""  # the method of python-flint's balls
    latex: str = ""  # #1, #2… stand for the arguments

    def __call__(self, *arguments: Any) -> Expr:
        if self.arity not in (None, len(arguments)):
            raise NotationError(f"{self.name} takes {self.arity} arguments, not {len(arguments)}")
        return Apply(self, tuple(map(lift, arguments)))

    @property
    def is_built_in(self) -> bool:
        """A user's own function may be called gamma too."""
        return FUNCTIONS.get(self.name) == self

    @property
    def is_unknown(self) -> bool:
        return not (self.meaning or self.slope or self.evaluate or self.is_built_in)


FUNCTIONS: dict[str, Function] = {}  # the built-in ones, from `functions`


@dataclass(frozen=True, eq=False)
class Apply(Expr):
    """A function of scalars. On matrices of one shape it acts entry by entry, and a scalar goes to every entry."""

    function: Function
    arguments: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Piecewise(Expr):
    """The value of the first (value, condition) whose condition holds. Undefined if none does."""

    branches: tuple[tuple[Expr, Expr], ...]


@dataclass(frozen=True, eq=False)
class Transpose(Expr):
    operand: Expr


@dataclass(frozen=True, eq=False)
class Inverse(Expr):
    operand: Expr


@dataclass(frozen=True, eq=False)
class Trace(Expr):
    operand: Expr


@dataclass(frozen=True, eq=False)
class Determinant(Expr):
    operand: Expr


@dataclass(frozen=True, eq=False)
class Diag(Expr):
    """The diagonal matrix of a vector."""

    operand: Expr


@dataclass(frozen=True, eq=False)
class Hadamard(Expr):
    factors: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Identity(Expr):
    size: Expr


@dataclass(frozen=True, eq=False)
class Filled(Expr):
    """A matrix with one scalar in every entry."""

    value: Expr
    shape: tuple[Expr, Expr]


@dataclass(frozen=True, eq=False)
class Grid(Expr):
    """A matrix of fixed size, given as rows of scalars."""

    rows: tuple[tuple[Expr, ...], ...]


@dataclass(frozen=True, eq=False)
class Derivative(Expr):
    """By a symbol, a member of a family, or an entry of either. Undefined where there is no slope.

    A gradient has its variable's shape, and the Jacobian of an m-vector by an n-vector is n by m. Entries vary
    independently and in both directions, whatever is given about them. The variable stays free.
    """

    body: Expr
    variable: Expr


@dataclass(frozen=True, eq=False)
class Binder(Expr):
    """Binds `variable` in `body`, and in `where` if it has one, but not in its other parts."""

    body: Expr
    variable: Symbol


@dataclass(frozen=True, eq=False)
class Reduce(Binder):
    """Over the integers from `lower` to `upper` that meet `where`. Only sums take matrices or infinite bounds.

    With no terms, a sum is 0, a product is 1, and a minimum or maximum is undefined.
    """

    kind: Literal["sum", "product", "min", "max"]
    lower: Expr
    upper: Expr
    where: Expr | None = None


@dataclass(frozen=True, eq=False)
class Integral(Binder):
    lower: Expr
    upper: Expr


@dataclass(frozen=True, eq=False)
class Limit(Binder):
    """A limit in a scalar, or in a matrix that tends to a finite point. It may equal ±oo in an equation."""

    point: Expr
    side: Literal["+", "-", "+-"] = "+-"


@dataclass(frozen=True, eq=False)
class At(Binder):
    """The body's value where the variable is `point`: derivatives in the body are taken first."""

    point: Expr


@dataclass(frozen=True, eq=False)
class Elementwise(Binder):
    """The scalar body, with the variable taken to be each entry of `matrix` in turn."""

    matrix: Expr


@dataclass(frozen=True, eq=False)
class Stack(Binder):
    """The matrix whose rows are the body, a scalar or a row, for the variable from `lower` to `upper`."""

    lower: Expr
    upper: Expr


@dataclass(frozen=True, eq=False)
class Statement(Expr):
    """True, false or undefined. A relation or a property is undefined where one of its terms is."""


@dataclass(frozen=True, eq=False)
class Relation(Statement):
    """Matrices can only be equal or unequal, and a literal 0 fits any shape."""

    op: Comparison
    left: Expr
    right: Expr


@dataclass(frozen=True, eq=False)
class Property(Statement):
    """Definite and semidefinite include symmetric. Full rank is the smaller of the two sizes.

    A limit, a derivative, an integral or a series is convergent if it has a finite value.
    """

    name: Literal["symmetric", "invertible", "orthogonal", "positive_definite", "positive_semidefinite",
                  "full_rank", "full_column_rank", "diagonal", "integer", "convergent"]  # fmt: skip
    operand: Expr


@dataclass(frozen=True, eq=False)
class HasShape(Statement):
    """What an array was declared to be. It is only shown beside a result, and is never part of a claim."""

    operand: Expr
    shape: tuple[Expr, Expr]
    first: tuple[int, int]


@dataclass(frozen=True, eq=False)
class And(Statement):
    """False if any part is false, true if all are true, and otherwise undefined."""

    statements: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Or(Statement):
    """True if any part is true, false if all are false, and otherwise undefined."""

    statements: tuple[Expr, ...]


TRUE, FALSE = And(()), Or(())


@dataclass(frozen=True, eq=False)
class Not(Statement):
    statement: Expr


@dataclass(frozen=True, eq=False)
class Implies(Statement):
    """The `Or` of the conclusion and the negated premise."""

    premise: Expr
    conclusion: Expr


@dataclass(frozen=True, eq=False)
class ForAll(Binder, Statement):
    """An `And` over the integers from `lower` to `upper`; with no bounds, over all that the symbol declares."""

    lower: Expr | None = None
    upper: Expr | None = None


@dataclass(frozen=True, eq=False)
class Shorthand(Expr):
    """Stands for an expression in the nodes above."""


@dataclass(frozen=True, eq=False)
class Abbreviation:
    """In `latex`, #1, #2… stand for the arguments; left empty, it is the name and a bracket of arguments."""

    name: str
    parameters: tuple[Symbol, ...]
    body: Expr
    latex: str = ""


@dataclass(frozen=True, eq=False)
class Named(Shorthand):
    """A use of a definition. `value` is its body at these arguments; the other parts are for display."""

    definition: Abbreviation
    arguments: tuple[Expr, ...]
    value: Expr


@dataclass(frozen=True, eq=False)
class Indicator(Shorthand):
    """1 where the condition holds, and 0 elsewhere. `delta` prints an equation as a Kronecker delta."""

    condition: Expr
    delta: bool = False


@dataclass(frozen=True, eq=False)
class Norm(Shorthand):
    """The root of the sum of the squared entries."""

    operand: Expr


@dataclass(frozen=True, eq=False)
class Iff(Shorthand, Statement):
    left: Expr
    right: Expr


@dataclass(frozen=True, eq=False)
class OneOf(Shorthand, Statement):
    element: Expr
    values: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Between(Shorthand, Statement):
    """Membership of an interval or, with `integer`, of a range of integers."""

    element: Expr
    lower: Expr
    upper: Expr
    open: tuple[bool, bool] = (False, False)
    integer: bool = False


@dataclass(frozen=True, eq=False)
class Optimum(Binder, Shorthand, Statement):
    """`point` meets `where`, and no value of the variable that meets it does better (with `unique`, as well)."""

    point: Expr
    sense: Literal["min", "max"] = "min"
    unique: bool = False
    where: Expr | None = None


@dataclass(frozen=True, eq=False)
class Convex(Binder, Shorthand, Statement):
    """The body is convex (or concave) along every segment whose ends meet `where`."""

    concave: bool = False
    where: Expr | None = None


@dataclass(frozen=True, eq=False)
class Monotone(Binder, Shorthand, Statement):
    """The body rises (or falls) between any two values of the scalar variable that meet `where`."""

    falling: bool = False
    strict: bool = True
    where: Expr | None = None


@dataclass(frozen=True, eq=False)
class Law(Expr):
    """A row of `laws.LAWS` at its parameters. It is no term."""

    name: str
    parameters: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Density(Shorthand):
    """Undefined unless the law's parameters are valid, and 0 outside its support."""

    law: Law
    value: Expr


@dataclass(frozen=True)
class Slot:
    """The symbol by which a variable of a joint density is known. No substitution reaches it."""

    symbol: Symbol


@dataclass(frozen=True, eq=False)
class Marginal(Shorthand):
    """A marginal or conditional of an unknown positive density. Undefined at a value outside its range.

    The first slots have `ranges`, which are None for real variables, and one of them with no value is summed or
    integrated out. There is a density for each value of the others. Those that are not `given` are its parameters.
    """

    name: str
    latex: str
    slots: tuple[Slot, ...]
    ranges: tuple[tuple[Expr, Expr] | None, ...]
    values: tuple[Expr | None, ...]
    given: tuple[int, ...]
    table: Symbol | None  # the unknown weights, if every slot is an integer


@dataclass(frozen=True, eq=False)
class Weight(Expr):
    """An unknown smooth, positive function of scalars and arrays, integrated over those that have no value.

    It has such integrals, which are smooth too, in the slots that are marked `integrated`.
    """

    name: str
    values: tuple[Expr | None, ...]
    integrated: tuple[bool, ...]


@dataclass(frozen=True, eq=False)
class Weighted(Expr):
    """The inside of a `Moment`. It is no term."""

    density: Expr
    operands: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Moment(Shorthand):
    """Something taken under a density. `form` is a `Weighted` inside a sum or an integral for each of its variables."""

    kind: MomentKind
    form: Binder


@dataclass(frozen=True, eq=False)
class UpToConstant(Shorthand, Statement):
    """Two terms differ by one constant or, if `proportional`, by one positive factor, wherever a condition holds.

    `form` is "condition ⇒ left = right" inside a `ForAll` for each variable that the constant must not depend on.
    """

    form: Expr
    proportional: bool = False


@dataclass(frozen=True, eq=False)
class Optimisers(Binder, Shorthand):
    """argmin or argmax: the set of every `Optimum`. It stands only on both sides of an equation."""

    sense: Literal["min", "max"] = "min"
    where: Expr | None = None


# Chance. All random variables live on one probability space. A term or a statement in them has a value at each outcome,
# and `almost_sure.explicit` says what such a statement means when it stands as a claim or a given.


@dataclass(frozen=True, eq=False)
class Jointly(Expr):
    """Terms, or whole families, taken together. Among what is given there may be events too."""

    members: tuple[Expr, ...]


NOTHING = Jointly(())


@dataclass(frozen=True, eq=False)
class Stochastic(Expr):
    """Looks at its parts at every outcome, so it binds the outcome. It is defined if they are, almost surely."""


@dataclass(frozen=True, eq=False)
class Expectation(Stochastic):
    """Undefined unless the body is integrable. With events among what is given, it is a shorthand."""

    body: Expr
    given: Jointly = NOTHING


@dataclass(frozen=True, eq=False)
class Covariance(Stochastic, Shorthand):
    """Of two scalars or columns. With one operand, it is the variance."""

    operands: tuple[Expr, ...]
    given: Jointly = NOTHING


@dataclass(frozen=True, eq=False)
class Probability(Stochastic, Shorthand):
    event: Expr
    given: Jointly = NOTHING


@dataclass(frozen=True, eq=False)
class AlmostSurely(Stochastic, Statement):
    event: Expr


@dataclass(frozen=True, eq=False)
class Integrable(Stochastic, Statement):
    """The absolute value of each entry has a finite mean. With `every_power`, so has each power of it."""

    operand: Expr
    every_power: bool = False


@dataclass(frozen=True, eq=False)
class Distributed(Stochastic, Statement):
    """It has the law, conditionally on the variables that are given. Undefined unless the parameters are valid."""

    operand: Expr
    law: Law
    given: Jointly = NOTHING


@dataclass(frozen=True, eq=False)
class Regularity(Stochastic, Statement):
    """A step that assumes it is granted that its own expectations exist. Nothing else follows from it, or shows it."""


@dataclass(frozen=True, eq=False)
class Independent(Stochastic, Statement):
    """The groups are mutually independent, conditionally on the variables that are given."""

    groups: tuple[Jointly, ...]
    given: Jointly = NOTHING


@dataclass(frozen=True, eq=False)
class IndependentFamily(Stochastic, Statement):
    """As `Independent`, of the body of `members`, a `Jointly`, at each index. If `identical`, they have one law."""

    members: Stack
    given: Jointly = NOTHING
    identical: bool = False
