"""Random well-shaped terms, laws about them, and near misses of any claim."""

from dataclasses import replace
from fractions import Fraction
from random import Random

from prover_vocabulary import *

from chalkproof.notation import functions as fn
from chalkproof.notation.definitions import Definition
from chalkproof.notation.expr import NotationError, Unsupported
from chalkproof.notation.functions import ABS, EXP, LOG, MAX, MIN, SQRT
from chalkproof.notation.scope import substitute
from chalkproof.notation.traversal import free_symbols, walk

SQUARE, COLUMN, TALL = (n, n), (n, one), (m, n)
SMOOTH = (EXP, EXP, fn.TANH, fn.SIN, fn.COS, fn.ATAN, fn.ERF, fn.COSH, f, f, g)
AWKWARD = (LOG, LOG, SQRT, SQRT, ABS, ABS, ABS, fn.SIGN, fn.GAMMA)
COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")
PROPERTIES = ("symmetric", "invertible", "positive_definite", "positive_semidefinite", "orthogonal", "diagonal")
MAX_SLIPS = 50  # to try, since some claims are ill-shaped or the same after any
half = lift(Fraction(1, 2))


class Terms(Random):
    """`scope` is the indices bound around a term. They come from a pool of two, so that they are often reused."""

    def one_of(self, *makers):
        return self.choice(makers)()

    def number(self):
        return lift(self.choice((0, 1, 1, 2, 2, 3, -1, -1, -2, Fraction(1, 2), Fraction(-1, 2), Fraction(3, 2))))

    def subscript(self, scope):
        own = self.choice(scope) if scope and self.random() < 0.85 else self.choice((i, j, k, one, n, count))
        if self.random() < 0.8:
            return own
        return self.choice((own + 1, own - 1, n + 1 - own, 2 * own, label[own], own + self.choice((i, j))))

    def leaf(self, scope):
        if self.random() < (0.7 if scope else 0.2):
            first, second = self.subscript(scope), self.subscript(scope)
            entries = (u[first], A[first, second]) if scope else ()
            return self.choice((x[first], x[first], x[first], y[first], p[first], W[first, second], first, *entries))
        return self.choice((a, a, a, b, b, c, r, r, s, k, n, count, self.number(), self.number()))

    def bounds(self, scope):
        """Often all of 1…n; otherwise shifted, triangular, of a fixed length, or possibly empty."""
        if self.random() < 0.5:
            return 1, n
        outer = self.choice(scope) if scope else k
        return self.choice(
            [(1, m), (0, n - 1), (2, n), (0, n), (1, n + 1), (1, n - 1), (1, count), (0, count), (1, 2), (3, 2), (m, n)]
            + [(1, outer), (outer, n), (outer + 1, n), (1, outer - 1)] * 2
        )

    def condition(self, scope, depth=0):
        if depth and self.random() < 0.3:
            first, second = self.condition(scope), self.condition(scope)
            return self.choice((first & second, first | second, ~first, t.Implies(first, second)))
        if scope and self.random() < 0.5:
            sides = self.subscript(scope), self.subscript((*scope, k))
        else:
            sides = self.scalar(depth, scope), self.choice((t.ZERO, t.ZERO, self.leaf(scope)))
        return t.Relation(self.choice(COMPARISONS), *sides)

    def reduction(self, depth, scope, kind="sum"):
        index = self.choice((i, j))
        inner = (*scope, index)
        where = self.condition(inner) if kind in ("sum", "product") and self.random() < 0.2 else None
        return total(self.scalar(depth, inner), index, *self.bounds(scope), where, kind)

    def derivative(self, depth, scope):
        body = self.scalar(depth, scope)
        variables = [own for own in free_symbols(body) if not own.integer] or [a]
        own = self.choice(variables)
        places = own.slots + sum(side != one for side in own.shape)
        slope = D(body, own[tuple(self.subscript(scope) for _ in range(places))] if places else own)
        return at(slope, own, self.leaf(scope)) if not places and self.random() < 0.2 else slope

    def named(self, argument, scope):
        """A use of a definition, whose own indices may be those around it."""
        return Definition("h", (a,), self.choice((a, a * a, ABS(a), t.ONE)) + self.scalar(1, scope))(argument)

    def scalar(self, depth, scope=()):
        if depth <= 0 or self.random() < 0.08:
            return self.leaf(scope)

        def sub():
            return self.scalar(depth - self.choice((1, 1, 2)), scope)

        def square():
            return self.matrix(SQUARE, depth - 1, scope)

        def column():
            return self.matrix(COLUMN, depth - 2, scope)

        makers = {
            lambda: sub() + sub(): 5,
            lambda: sub() - sub(): 4,
            lambda: sub() * sub(): 8,
            lambda: sub() / sub(): 4,
            lambda: sub() ** self.choice((2, 2, 2, 3, -1, -2, 0, half, Fraction(3, 2), Fraction(-1, 2))): 4,
            lambda: sub() ** self.choice((self.subscript(scope), count, n, k, r, a)): 2,
            lambda: self.choice(SMOOTH)(sub()): 4,
            lambda: self.choice(AWKWARD)(sub()): 6,
            lambda: self.choice((MAX, MIN))(sub(), sub()): 2,
            lambda: cases((sub(), self.condition(scope, depth - 1)), sub()): 3,
            lambda: t.Indicator(self.condition(scope, depth - 1)) * sub(): 2,
            lambda: self.reduction(depth - 1, scope): 10,
            lambda: self.reduction(depth - 1, scope, self.choice(("product", "product", "max", "min"))): 3,
            lambda: self.derivative(depth - 1, scope): 6,
            lambda: at(sub(), self.choice((a, b, i)), self.subscript(scope)): 1,
            lambda: self.named(sub(), scope): 4,
            lambda: self.choice((tr, tr, det))(square()): 3,
            lambda: column().T * column(): 2,
            lambda: t.Norm(column()) ** self.choice((1, 2)): 1,
            lambda: t.Entry(square(), self.subscript(scope), self.subscript(scope), (1, 1)): 1,
        }
        return self.choices(list(makers), list(makers.values()))[0]()

    def matrix(self, shape, depth, scope=()):
        rows, columns = shape
        named = {SQUARE: (A, A, B, B, C, I), COLUMN: (u, u, v, w), TALL: (X, Y)}
        if shape not in named:
            return self.matrix(shape[::-1], depth, scope).T
        if depth <= 0:
            return self.choice(named[shape])

        def sub(own=shape):
            return self.matrix(own, depth - self.choice((1, 1, 2)), scope)

        common = (
            lambda: sub() + sub(),
            lambda: sub() - sub(),
            lambda: self.scalar(depth - 1, scope) * sub(),
            lambda: sub(SQUARE) * sub() if columns == one else sub() * sub(SQUARE),
            lambda: sub(SQUARE) * sub() if columns == one else sub() * sub(SQUARE),
            lambda: t.Hadamard((sub(), sub())),
            lambda: self.choice((*SMOOTH, *AWKWARD))(sub()),
            lambda: t.Elementwise(self.scalar(1, scope), a, sub()),
            lambda: t.Filled(self.leaf(scope), shape),
            lambda: total(self.leaf((*scope, i)) * self.matrix(shape, depth - 1, (*scope, i)), i, *self.bounds(scope)),
            lambda: D(self.scalar(1, scope) * tr(sub(SQUARE)), self.choice(named[shape][:2])),
            lambda: cases((sub(), self.condition(scope)), sub()),
        )
        if shape == SQUARE:
            return self.one_of(
                *common,
                *[lambda: sub().T, lambda: sub().I] * 3,
                lambda: sub() ** self.choice((0, 2, -1, count, k)),
                lambda: sub(COLUMN) * sub((one, n)),
                lambda: sub((n, m)) * sub(TALL),
                lambda: t.Diag(sub(COLUMN)),
                lambda: D(sub(COLUMN), u),
            )
        stacked = [lambda: t.Stack(self.scalar(depth - 1, (*scope, j)), j, one, n)] * (shape == COLUMN)
        return self.one_of(*common, *stacked)

    def given(self, term):
        """A statement about something in the term."""
        if self.random() < 0.1:
            about_f = t.Relation(self.choice(COMPARISONS), f(z), self.choice((t.ZERO, z, z**2, f(-z))))
            everywhere = (about_f, t.Implies(t.Relation(self.choice(COMPARISONS), z, t.ZERO), about_f))
            return self.choice((t.ForAll(self.choice(everywhere), z), t.ForAll(w.T * A * w >= 0, w)))
        own = self.choice([own for own in free_symbols(term) if own not in (n, m)] or [a])
        if own.shape == SQUARE:
            return has(self.choice(PROPERTIES), own)
        if own.shape == TALL:
            return has(self.choice(("full_rank", "full_column_rank")), own)
        if own.shape == COLUMN:
            return self.choice((eq(own.T * own, 1), ne(own, 0), eq(A * own, a * own), each(own[i] > 0), eq(own, A * w)))
        if own.slots == 2:
            return self.choice((each(each(eq(W[i, j], W[j, i]), j)), each(eq(total(W[i, j], j), 1))))
        subject = own[i] if own.slots else own
        statement = self.one_of(
            lambda: t.Relation(self.choice(COMPARISONS), subject, self.number()),
            lambda: t.Relation(self.choice(COMPARISONS), subject, t.ZERO),
            lambda: t.Relation(self.choice(COMPARISONS), subject, self.scalar(1, (i,) * own.slots)),
            lambda: t.Between(subject, one, n) if own.integer else t.Between(subject, t.ZERO, one, (True, False)),
            lambda: one_of(subject, *self.choice(((0, 1), (-1, 1), (1, 2, 3)))),
            lambda: t.Relation(self.choice(COMPARISONS), self.choice((ABS(subject), subject**2, subject * b)), one),
            lambda: t.Implies(self.condition(()), subject > 0),
        )
        if not own.slots:
            return statement
        return self.choice((each(statement), each(statement, i, *self.bounds(())), eq(total(subject), 1)))

    def givens(self, term):
        return tuple(self.given(term) for _ in range(self.choice((0, 0, 1, 1, 2, 3))))

    def law(self):
        """A claim and its givens. It is true wherever it is defined."""
        claim, *given = self.one_of(self.scalar_law, self.scalar_law, self.sum_law, self.sum_law, self.matrix_law)
        return claim, tuple(given)

    def scalar_law(self):
        e, h, o = (self.scalar(self.choice((0, 0, 1, 1, 2))) for _ in range(3))
        test, around = self.condition((), 1), self.choice((*SMOOTH, *AWKWARD))
        return self.one_of(
            lambda: (eq(e * (h + o), h * e + e * o),),
            lambda: (eq(e / h + o, (e + o * h) / h), ne(h, 0)),
            lambda: (eq(LOG(e * h), LOG(e) + LOG(h)), e > 0, h > 0),
            lambda: (eq(EXP(o * LOG(e)), e**o), e > 0),
            lambda: (eq(SQRT(e**2 * h), ABS(e) * SQRT(h)), h >= 0),
            lambda: (eq(SQRT(e) * SQRT(h), SQRT(e * h)), e >= 0, h >= 0),
            lambda: (eq(e**k * e**count, e ** (k + count)), ne(e, 0)),
            lambda: (eq((e**h) ** o, e ** (h * o)), e > 0),
            lambda: (eq(MAX(e, h) + MIN(e, h), e + h),),
            lambda: (eq(around(cases((e, test), h)), cases((around(e), test), around(h))),),
            lambda: (eq(around(e), around(h)), eq(e, h)),
            lambda: (eq(D(e * h, a), D(e, a) * h + e * D(h, a)),),
            lambda: (eq(D(around(e * a), a), at(D(around(z), z), z, e * a) * D(e * a, a)),),
            lambda: (eq(D(MAX(0, a * e) ** 2, a), 2 * MAX(0, a * e) * D(a * e, a)),),
            lambda: (eq(D(ABS(a - e), a), fn.SIGN(a - e) * (1 - D(e, a))), ne(a, e)),
            lambda: (eq(D(D(e * h, a), b), D(D(h * e, a), b)),),
            lambda: (e**2 + h**2 >= 2 * e * h,),
            lambda: (ABS(e + h) <= ABS(e) + ABS(h),),
            lambda: (EXP(e) >= 1 + e,),
            lambda: (LOG(e) <= e - 1, e > 0),
            lambda: (e * o <= h * o, e <= h, o >= 0),
            lambda: (1 / e > 1 / h, e > 0, e < h),
            lambda: (e**2 < h**2, e >= 0, e < h),
            lambda: (SQRT(e) <= SQRT(h), e >= 0, e <= h),
            lambda: (t.Iff(e < h, EXP(e) < EXP(h)),),
            lambda: (t.Implies(eq(e * h, 0), eq(e, 0) | eq(h, 0)),),
            lambda: (eq(e**2, 1), one_of(e, -1, 1)),
            lambda: (t.Optimum(h**2 * (z - e) ** 2 + o, z, e, unique=True), ne(h, 0)),
            lambda: (t.Convex(e * z**2 + h * z, z), e >= 0),
            lambda: (t.Monotone(e * EXP(z) + h, z), e > 0),
            lambda: (eq(integral(e * z**2, h, o), e * (o**3 - h**3) / 3),),
            lambda: (eq(integral(ABS(z), 0, e), e * ABS(e) / 2),),
            lambda: (eq(integral(1 / z, e, h), LOG(h / e)), e > 0, h > e),
            lambda: (eq(integral(z * EXP(-e * z), 0, oo), 1 / e**2), e > 0),
            lambda: (eq(total(e**l, l, 0, oo), 1 / (1 - e)), e > -1, e < 1),
        )

    def sum_law(self):
        e, h = (self.scalar(self.choice((0, 1, 1)), (i,)) for _ in range(2))
        both, (low, high) = self.scalar(self.choice((0, 1, 2)), (i, j)), map(lift, self.bounds(()))

        def of(place):
            return at(e, i, place)

        def over(body, where=None, kind="sum"):
            return total(body, i, low, high, where, kind)

        def everywhere(statement):
            return each(statement, i, low, high)

        test, inside = self.condition((i,)), (l >= low) & (l <= high)
        return self.one_of(
            lambda: (eq(over(e + a * h), over(e) + a * over(h)),),
            lambda: (eq(over(e), total(of(l - 1), l, low + 1, high + 1)),),
            lambda: (eq(over(e), total(of(low + high - l), l, low, high)),),
            lambda: (eq(over(e), of(low) + total(e, i, low + 1, high)), low <= high),
            lambda: (eq(over(e), total(e, i, low, l) + total(e, i, l + 1, high)), inside),
            lambda: (eq(over(of(i + 1) - e), of(high + 1) - of(low)), low <= high + 1),
            lambda: (eq(over(e * t.Indicator(eq(i, l))), of(l)), inside),
            lambda: (eq(over(e, ne(i, l)), over(e) - of(l)), inside),
            lambda: (eq(over(e, test) + over(e, ~test), over(e)),),
            lambda: (eq(total(total(both, j, 1, m)), total(total(both), j, 1, m)),),
            lambda: (eq(total(total(both, j, 1, i)), total(total(both, i, j, n), j)),),
            lambda: (eq(over(e) * over(h), over(total(of(l) * h, l, low, high))),),
            lambda: (eq(over(e / over(e)), 1), ne(over(e), 0)),
            lambda: (eq(LOG(over(e, kind="product")), over(LOG(e))), everywhere(e > 0)),
            lambda: (eq(over(e * h, kind="product"), over(e, kind="product") * over(h, kind="product")),),
            lambda: (eq(over(a * e, kind="product"), a ** (high - low + 1) * over(e, kind="product")), low <= high),
            lambda: (eq(D(over(x[i] * e), x[l]), over(D(x[i] * e, x[l]))),),
            lambda: (eq(D(over(f(x[i])), x[l]), D(f(x[l]), x[l])), inside),
            lambda: (over(e) <= over(h), everywhere(e <= h)),
            lambda: (over(e) > 0, everywhere(e > 0), low <= high),
            lambda: (over(e) >= of(l), everywhere(e >= 0), inside),
            lambda: (over(e, kind="max") >= of(l), inside),
            lambda: (over(e * h) ** 2 <= over(e**2) * over(h**2),),
            lambda: (ABS(over(e)) <= over(ABS(e)),),
            lambda: (everywhere(eq(e, 0)), eq(over(e**2), 0)),
            lambda: (eq(over(y[i] ** 2 * e), over(e)), everywhere(one_of(y[i], -1, 1))),
        )

    def matrix_law(self):
        P, Q = (self.matrix(SQUARE, self.choice((0, 0, 1))) for _ in range(2))
        d, e = (self.matrix(COLUMN, self.choice((0, 0, 1))) for _ in range(2))
        regular = has("invertible", P)
        return self.one_of(
            lambda: (eq((P * Q).T, Q.T * P.T),),
            lambda: (eq(tr(P * Q), tr(Q * P)),),
            lambda: (eq(d.T * P * e, tr(P * e * d.T)),),
            lambda: (eq(P.I * P * d, d), regular),
            lambda: (eq((P * Q).I, Q.I * P.I), regular, has("invertible", Q)),
            lambda: (eq(P.T.I, P.I.T), regular),
            lambda: (eq(P.I.I, P), regular),
            lambda: (eq((a * P).I, P.I / a), regular, ne(a, 0)),
            lambda: (eq(det(a * P), a**n * det(P)),),
            lambda: (eq(det(P * Q), det(P) * det(Q)),),
            lambda: (eq(det(P + d * e.T), det(P) * (1 + e.T * P.I * d)), regular),
            lambda: (eq(P**count * P, P ** (count + 1)),),
            lambda: (eq(d.T * P * e, e.T * P * d), has("symmetric", P)),
            lambda: (eq(t.Norm(P * d) ** 2, d.T * d), has("orthogonal", P)),
            lambda: (eq(t.Diag(d) * e, t.Hadamard((d, e))),),
            lambda: (eq(D(d.T * e, u), D(d, u) * e + D(e, u) * d),),
            lambda: (eq(D(tr(P * Q), A)[k, l], tr(D(P, A[k, l]) * Q + P * D(Q, A[k, l]))),),
            lambda: (eq(D(LOG(det(A)), A), A.I.T), det(A) > 0),
            lambda: (eq(D((P + a * Q).I, a), -(P + a * Q).I * D(P + a * Q, a) * (P + a * Q).I),),
            lambda: (d.T * P * d > 0, has("positive_definite", P), ne(d, 0)),
            lambda: (tr(P * Q) >= 0, has("positive_semidefinite", P), has("positive_semidefinite", Q)),
            lambda: (has("positive_semidefinite", P.T * P),),
            lambda: (has("positive_definite", P.T * P + r * I),),
            lambda: (has("invertible", X.T * X), has("full_column_rank", X)),
            lambda: (t.Optimum((w - u).T * A * (w - u), w, u), has("positive_semidefinite", A)),
        )

    def leak(self, term, conditions, given):
        """That one of a term's conditions holds, merely because the term has been mentioned."""
        needed, wanted = t.And(conditions), self.choice(conditions)
        repeated = total(term * term, l, 1, count)
        return self.choice(
            [
                (wanted, (*given, term >= self.number())),
                (t.Implies(needed, repeated >= 0) & wanted, given),
                ((cases((repeated, count > 0), 0) >= 0) & wanted, (*given, t.Implies(count > 0, needed))),
                ((repeated >= 0) & wanted, (*given, t.Implies(count > 0, needed))),
            ]
        )

    def near_miss(self, claim, given):
        """The claim after one slip: in a term, in a comparison, in a given, or in what a symbol declares."""
        for _ in range(MAX_SLIPS):
            chance, parts = self.random(), [claim, *given]
            if given and chance < 0.2:
                del parts[self.randrange(1, len(parts))]
            elif chance > 0.9:
                old, new = self.choice(((r, c), (s, b), (p, y), (count, k), (k, a), (m, count)))
                parts = [substitute(part, {old: new}) for part in parts]
            else:
                position = self.randrange(1, len(parts)) if given and chance < 0.5 else 0
                nodes = list(walk(parts[position]))
                target = nodes[0] if self.random() < 0.2 else self.choice(nodes)
                parts[position] = self._with_slip(parts[position], target)
            if parts != [claim, *given] and is_well_shaped(*parts):
                return parts[0], tuple(parts[1:])
        return claim, given

    def _with_slip(self, node, target):
        """Changes one occurrence, and neither a binder's variable nor the shape of a symbol."""
        if node == target:
            return self._slip(node)
        holders = [child for child in node.children if target in walk(child)]
        chosen = self.choice(holders)
        if isinstance(node, t.Symbol) or (isinstance(node, t.Binder) and chosen is node.variable):
            return node
        turns = iter([child is chosen for child in node.children])
        return node.map(lambda child: self._with_slip(child, target) if next(turns) else child)

    def _slip(self, node):
        match node:
            case t.Relation():
                return replace(node, op=self.choice(COMPARISONS))
            case t.Property(name) if name in PROPERTIES:
                return replace(node, name=self.choice(PROPERTIES))
            case t.Number():
                return self.choice((lift(node.value + 1), lift(node.value - 1), lift(-node.value)))
            case t.Symbol():
                kin = ((a, b, c, r, s), (i, j, k, l, n, m, count), (x, y, p), (A, B, C), (u, v, w), (X, Y))
                return self.choice(next((group for group in kin if node in group), (node,)))
            case t.Reduce() | t.ForAll() if node.lower is not None and self.random() < 0.7:
                end = self.choice(("lower", "upper"))
                bound = getattr(node, end)
                return node if bound == oo else replace(node, **{end: bound + self.choice((1, -1))})
            case t.Mul(parts) | t.Add(parts) | t.And(parts) | t.Or(parts) if parts:
                return self.choice((type(node)(parts[::-1]), self.choice(parts)))
            case t.Apply(_, (argument,)):
                return self.choice((argument, self.choice(AWKWARD)(argument)))
            case t.Implies(premise, conclusion):
                return t.Implies(conclusion, premise)
            case t.Indexed(base, indices):
                return t.Indexed(base, (*indices[1:], indices[0] + self.choice((0, 1))))
        return self.choice(node.children) if node.children else node


def is_well_shaped(*statements):
    try:
        for statement in statements:
            check(statement)
    except (NotationError, Unsupported):
        return False
    return True
