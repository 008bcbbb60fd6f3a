"""Tries a row of the axiom table at concrete values, with the refuter's evaluator. Nothing of the prover takes part.

A random walk changes a value or two at a time, and stays near the points that meet the premises: those next to them
are the ones that miss just one. A statement about all reals is tried on a grid, so "true" is evidence and no more.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from random import Random

from flint import arb, ctx, fmpq, fmpq_mat

from chalkproof.notation import tree as t
from chalkproof.notation.expr import Unsupported, lift
from chalkproof.notation.functions import ABS, ATAN, COS, EXP, LOG, MAX, SIGN, SIN, SQRT
from chalkproof.notation.shapes import SCALAR, is_infinite
from chalkproof.notation.traversal import free_symbols, walk
from chalkproof.refuter.compiler import OutOfSteps
from chalkproof.refuter.machine import Machine
from chalkproof.refuter.values import FAILURES, Undefined, compare, entries, matrix, rational

HALF = Fraction(1, 2)
TRIES, MORE_TRIES, STEPS, STEPS_A_STATEMENT = 1500, 8000, 4_000_000, 150_000
NUMBERS = [fmpq(k, 2) for k in (0, 0, 2, 2, -2, 1, -1, 3, 4, -4, 6, -3, -6)] + [fmpq(1, 3), fmpq(-7, 4), fmpq(11, 2)]
GRID = sorted({*(fmpq(k, 4) for k in range(-12, 13)), *NUMBERS}) + [
    side * far for side in (1, -1) for far in (fmpq(1, 64), fmpq(5, 16), fmpq(4), fmpq(5), fmpq(9), fmpq(40))
]


def step(condition, inside=1, outside=0):
    return t.Piecewise(((lift(inside), condition), (lift(outside), t.TRUE)))


# Each is defined at every real.
FUNCTIONS = {
    "0": lambda x: t.ZERO,
    "1": lambda x: t.ONE,
    "-1": lambda x: -t.ONE,
    "x": lambda x: x,
    "-x": lambda x: -x,
    "1 - x": lambda x: 1 - x,
    "2x": lambda x: 2 * x,
    "x²": lambda x: x**2,
    "-x²": lambda x: -(x**2),
    "x² - 1": lambda x: x**2 - 1,
    "1 - x²": lambda x: 1 - x**2,
    "x³": lambda x: x**3,
    "exp x": EXP,
    "exp -x": lambda x: EXP(-x),
    "-exp -x": lambda x: -EXP(-x),
    "exp -x²": lambda x: EXP(-(x**2)),
    "sin x": SIN,
    "cos x": COS,
    "atan x": ATAN,
    # Kinked
    "|x|": ABS,
    "-|x|": lambda x: -ABS(x),
    "max(x, 0)": lambda x: MAX(x, 0),
    "√|x|": lambda x: SQRT(ABS(x)),
    # Jumping. Their conditions are strict or negated, so that the evaluator allows no rounding in them
    "sign x": SIGN,
    "[x > 0]": lambda x: step(x > 0),
    "[x ≥ 1]": lambda x: step(~(x < 1)),
    "[x = 0]": lambda x: step(~t.Relation("!=", x, t.ZERO)),
    "-[x = 1]": lambda x: step(~t.Relation("!=", x, t.ONE), -1),
    "x - 2[x > 0]": lambda x: x - step(x > 0, 2),
    "1/x": lambda x: step(t.Relation("!=", x, t.ZERO), 1 / x),
    "log |x|": lambda x: step(t.Relation("!=", x, t.ZERO), LOG(ABS(x))),
    # Slowly decaying
    "1/(1 + x²)": lambda x: 1 / (1 + x**2),
    "1/(1 + |x|)": lambda x: 1 / (1 + ABS(x)),
    "x/(1 + x²)": lambda x: x / (1 + x**2),
    "2^-x": lambda x: lift(HALF) ** x,
}
# How a function of one argument makes one of several.
JOINS = {
    "first": lambda f, *xs: f(xs[0]),
    "last": lambda f, *xs: f(xs[-1]),
    "sum": lambda f, *xs: f(t.Add(xs)),
    "product": lambda f, *xs: f(t.Mul(xs)),
    "scaled": lambda f, x, *xs: t.Add(xs) * f(x),
    "weighted": lambda f, x, *xs: x * f(t.Add(xs)),
}
MATRICES = {
    "random": lambda m: m,
    "zero": lambda m: m * 0,
    "identity": lambda m: _identity(m),
    "transposed": lambda m: m.transpose(),
    "symmetric": lambda m: m + m.transpose(),
    "Gram": lambda m: m.transpose() * m,
    "negative": lambda m: -m.transpose() * m,
    "rank one": lambda m: m * _identity(m, 1) * m.transpose(),
    "definite": lambda m: m.transpose() * m + _identity(m),
    "larger": lambda m: 2 * m.transpose() * m + 3 * _identity(m),
    "small": lambda m: (m.transpose() * m + _identity(m)).inv(),
    "skewed": lambda m: m - m.transpose() + _identity(m),
    "inverse of skewed": lambda m: (m - m.transpose() + _identity(m)).inv(),
    "orthogonal": lambda m: 2 * (m - m.transpose() + _identity(m)).inv() - _identity(m),
}


@dataclass
class Report:
    instances: int = 0  # points at which the premises and the conclusion hold
    counterexample: dict | None = None
    needed: dict = field(
        default_factory=dict
    )  # a premise's position -> a point at which only it and the conclusion fail


def examine(row, points=(), excused=()):
    """`points` are tried first. Each maps names to numbers, lists of rows or Python functions of notation."""
    with ctx.workprec(192):
        return _Walk(row).run(points, set(range(len(row.premises))) - set(excused))


class _Walk:
    def __init__(self, row):
        self.statements, self.rng, self.report = (*row.premises, row.conclusion), Random(0), Report()
        self.mentions = [_variables(statement) for statement in self.statements]
        self.variables = _variables(t.And(self.statements))
        symbols = [own for own in self.variables if isinstance(own, t.Symbol)]
        self.sizes = {size for symbol in symbols for side in symbol.shape for size in free_symbols(side)}
        self.machine, self.truths = _Evaluator(), {}

    def run(self, points, wanted):
        report, best, near = self.report, -1, []
        for given in points:
            self.judge(self.draw_all() | {own: _fixed(given[own.name]) for own in self.variables if own.name in given})
        for turn in range(MORE_TRIES):
            complete = report.instances and wanted <= report.needed.keys()
            if report.counterexample or self.machine.steps > STEPS or (complete and turn >= TRIES):
                break
            if complete and report.instances > 10 and self.machine.steps > STEPS // 8:
                break
            point = self.changed(self.rng.choice(near)) if near and turn % 4 else self.draw_all()
            if (met := self.judge(point)) > best:
                best, near = met, []
            if met == best and point not in near:
                near.append(point)
        return report

    def judge(self, point):
        """How many premises it meets, as far as that was worth finding out."""
        report, last, failed = self.report, len(self.statements) - 1, []
        for at in range(last):
            if (truth := self.truth(at, point)) is None or (not truth and (failed or at in report.needed)):
                return at - len(failed)
            failed += [] if truth else [at]
        truth = self.truth(last, point)
        shown = {own.name: value for own, value in point.items()}
        if truth is False and failed:
            report.needed[failed[0]] = shown
        elif truth is False:
            report.counterexample = shown
        report.instances += bool(truth and not failed)
        return last - len(failed) - (truth is None)

    def truth(self, at, point):
        """False also where it is undefined, and None where the evaluator cannot tell."""
        key = at, *(str(point[own]) for own in self.mentions[at])
        if key not in self.truths:
            try:
                self.truths[key] = self.value(self.statements[at], point)
            except Undefined:
                self.truths[key] = False
            except (*FAILURES, Unsupported, OutOfSteps):
                self.truths[key] = None
        return self.truths[key]

    def value(self, expr, point):
        machine, scope = self.machine, {}
        machine.limit = machine.steps + STEPS_A_STATEMENT
        symbols = [own for own in free_symbols(expr) if not own.slots]
        for symbol in sorted(symbols, key=lambda own: own.shape != SCALAR):
            value = point[symbol]
            if isinstance(value, tuple):
                value = _matrix(*value, *(machine.size(side, scope) for side in symbol.shape))
            scope[machine.slot(symbol)] = value
        functions = tuple((own, point[own]) for own in _variables(expr) if own not in symbols)
        return machine.peek(_concrete(expr, functions), scope)

    def draw_all(self):
        return self.solved({own: self.draw(own) for own in self.variables})

    def draw(self, variable):
        rng = self.rng
        if not isinstance(variable, t.Symbol) or variable.slots:
            return rng.choice(list(JOINS)), rng.choice(list(FUNCTIONS))
        if variable.shape != SCALAR:
            return rng.choice(["random", *MATRICES]), rng.randrange(3)
        pool = [fmpq(k) for k in (1, 2, 2, 3)] if variable in self.sizes else NUMBERS
        return rng.choice([number for number in pool if _is_declared(variable, number)])

    def changed(self, point):
        chosen = self.rng.sample(self.variables, min(self.rng.choice((1, 1, 2)), len(point)))
        return self.solved(point | {own: self.draw(own) for own in chosen})

    def solved(self, point):
        """Mostly, a scalar symbol that a premise equates with something gets that value."""
        for premise in self.statements[:-1]:
            sides = (premise.left, premise.right) if isinstance(premise, t.Relation) and premise.op == "=" else ()
            for symbol, other in (sides[::-1], sides) if sides and self.rng.random() < 0.8 else ():
                if symbol in point and symbol.shape == SCALAR and symbol not in free_symbols(other):
                    try:
                        value = _plain(self.value(other, point))
                    except (*FAILURES, Unsupported, OutOfSteps):
                        break
                    point |= {symbol: value} if _is_declared(symbol, value) else {}
                    break
        return point


class _Evaluator(Machine):
    """The refuter's machine, made to give an answer where it has evidence and no certainty."""

    def _build(self, expr):
        if isinstance(expr, t.ForAll) and (expr.lower is None or is_infinite(expr.lower) or is_infinite(expr.upper)):
            return self._on_a_grid(expr)
        if isinstance(expr, t.Convex) and not expr.concave and expr.where is None and expr.variable.shape == SCALAR:
            return self._rising_slopes(expr)
        run = super()._build(expr)
        if not isinstance(expr, t.Relation) or expr.op not in ("=", "<=", ">=") or any(map(is_infinite, expr.children)):
            return run
        sides = [self.compile(side).run for side in expr.children]

        def up_to_rounding(scope):
            if (truth := run(scope)) is None and all(_is_sharp(own) for side in sides for own in entries(side(scope))):
                return True
            return truth

        return up_to_rounding

    def _rising_slopes(self, expr):
        """Every chord of the grid would be too many."""
        body, slot, points = self.compile(expr.body).run, self.slot(expr.variable), sorted(GRID)

        def run(scope):
            values = [(at, body({**scope, slot: at})) for at in points]
            slopes = [(right - left) / (b - a) for (a, left), (b, right) in pairwise(values)]
            return all(compare("<=", *pair) is not False for pair in pairwise(slopes))

        return run

    def _on_a_grid(self, expr):
        variable, ranged = expr.variable, expr.lower is not None
        inside = t.Between(variable, expr.lower, expr.upper, integer=True) if ranged else t.TRUE
        (body, weight), slot = self.loop(t.Implies(inside, expr.body)), self.slot(variable)

        def run(scope):
            if variable.shape == SCALAR:
                values = [own for own in (*GRID, *_between(scope)) if ranged or _is_declared(variable, own)]
            else:
                rows, columns = (self.size(side, scope) for side in variable.shape)
                lattice = product(map(fmpq, (0, 1, -1, 2, -3)), repeat=rows * columns)
                values = (matrix(rows, columns, items) for items in (*_null_vectors(scope, rows * columns), *lattice))
            truth, seen = True, False
            for value in values:
                self.spend(weight)
                try:
                    own = body({**scope, slot: value})
                except Undefined:
                    raise
                except FAILURES:
                    own = None
                if own is False:
                    return False
                seen |= bool(own)
                # Far out, the evaluator's digits run out before a strict inequality does.
                truth = truth if own or (variable.shape == SCALAR and abs(value) > 6) else None
            return truth if seen else None

        return run


def _between(scope):
    """So that no interval between the scalars in play goes untried."""
    ends = sorted({fmpq(0), *(value for value in scope.values() if isinstance(value, fmpq))})
    return [*ends, *(low + (high - low) * k / 16 for low, high in pairwise(ends) for k in (1, 8, 15))]


def _null_vectors(scope, length):
    for value in scope.values():
        if isinstance(value, fmpq_mat) and value.ncols() == length:
            basis, nullity = value.numer_denom()[0].nullspace()
            yield from ([fmpq(basis[r, c]) for r in range(length)] for c in range(nullity))


@cache
def _variables(expr):
    functions = (node.function for node in walk(expr) if isinstance(node, t.Apply) and node.function.is_unknown)
    return list(dict.fromkeys((*free_symbols(expr), *functions)))


@cache
def _concrete(expr, functions):
    """With a formula for each function variable and each family."""
    formulas = dict(functions)

    def at(choice, arguments):
        if callable(choice):
            return lift(choice(*arguments))
        join, function = JOINS[choice[0]], FUNCTIONS[choice[1]]
        return join(function, *arguments) if arguments[1:] else function(*arguments)

    def visit(node):
        node = node.map(visit)
        if isinstance(node, t.Apply) and node.function in formulas:
            return at(formulas[node.function], node.arguments)
        return at(formulas[node.base], node.indices) if isinstance(node, t.Indexed) else node

    return visit(expr)


@cache
def _matrix(kind, seed, rows, columns):
    rng, side = Random(seed), max(rows, columns)
    square = MATRICES[kind](fmpq_mat(side, side, [rng.randint(-3, 3) for _ in range(side * side)]))
    return matrix(rows, columns, [square[r, c] for r in range(rows) for c in range(columns)])


def _identity(like, rank=None):
    side = like.nrows()
    return fmpq_mat(side, side, [int(r == c and r < (rank or side)) for r in range(side) for c in range(side)])


def _fixed(value):
    if isinstance(value, list):
        return matrix(len(value), len(value[0]), [_fixed(item) for own in value for item in own])
    return value if callable(value) else rational(Fraction(value))


def _plain(value):
    """A number of the pool for a narrow ball around it, so that it can be compared."""
    return next((own for own in NUMBERS if isinstance(value, arb) and _is_sharp(value) and value.contains(own)), value)


def _is_declared(symbol, number):
    whole = not symbol.integer or (isinstance(number, fmpq) and number.q == 1)
    return whole and (not symbol.sign or compare(t.SIGN_TESTS[symbol.sign], number, fmpq(0)))


def _is_sharp(number):
    return not isinstance(number, arb) or (number.is_finite() and number.rad() < 1e-7 * (1 + abs(number.mid())))
