"""Polynomials over atoms, with rational exponents. Names and atoms are their own 128-bit content hashes.

Every term has a value everywhere: 1/0 and log 0 are 0, and a fractional power is that of the absolute value.
Addition keeps to those values always. Multiplication adds exponents, so it does only for *well-formed* terms: where an
atom with a negative exponent is nonzero, and one with a fractional exponent nonnegative. `algebra.power` builds no
others, and every rule checks a term before it multiplies it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from hashlib import blake2b
from math import floor
from typing import Any, Literal

from .cache import lazy
from .masks import ANY, NEGATIVE, NIL, NONNEGATIVE
from .work import OutOfBudget, current, spend, working

Rational = int | Fraction
Monomial = tuple[tuple["Atom", Rational], ...]
Restrictions = dict[tuple["Poly", int], None]  # an ordered set of terms, each with the signs that it must not have

Kind = Literal[
    "var",  # head[args]
    "fn",  # head(args), differentiated `orders` times in each argument
    "pi",
    "exp",
    "log",  # log |u|
    "base",  # u itself, held together under a negative or fractional exponent
    "held",  # u itself, not multiplied out until its head is released: the value of a definition
    "recip",  # 1/u, where u is not known to be nonzero
    "abs",
    "pos",  # 1 if u > 0, else 0
    "zero",  # 1 if u = 0, else 0
    "power",  # u to the v, where the sign of u is not known
    "alt",  # -1 to an integer
    "sum",  # of the body, over the bound indices
    "prod",
    "max",
    "det",  # of the matrix that has the body as its entry at the bound indices
    "inv",  # the entry at args of that matrix's inverse
    "matpow",  # the entry at args[:2] of its power args[2]
    "op",  # the operator `head`, of the args and perhaps of the body as a function of the bound names
]
SWITCHES = ("abs", "pos", "zero")  # the kinds that have a kink or a jump where their argument is 0
FOLDING = {"base", "abs", "pos", "zero", "alt"}  # the kinds whose powers `term` simplifies
MAX_BITS = 100_000


def digest(*parts: bytes) -> bytes:
    return blake2b(b"".join([b"%d:%b" % (len(part), part) for part in parts]), digest_size=16).digest()


class Name(bytes):
    """A variable; with arguments, an array or a function. Its values have its sort: real or integer, with some signs.

    One with a `size` is an index, and its range is the natural numbers below that.
    """

    label: str
    integer: bool
    signs: int
    size: Poly | None
    source: Any  # the symbol or function that it stands for

    def __new__(
        cls, label: str, integer: bool = False, signs: int = ANY, size: Poly | None = None, source: Any = None
    ) -> Name:
        name = super().__new__(cls, digest(label.encode(), bytes((integer, signs)), b"" if size is None else size.key))
        name.label, name.size, name.source = label, size, source
        assert signs, "no sort is empty"
        name.integer, name.signs = (integer, signs) if size is None else (True, NONNEGATIVE)
        return name

    @lazy
    def value(self) -> Poly:
        return Atom("var", head=self).value

    @lazy
    def dependencies(self) -> frozenset[Name]:
        """Itself, and the names on which its range depends."""
        return closure(() if self.size is None else self.size.free) | {self}

    @lazy
    def indices(self) -> frozenset[Name]:
        return frozenset(name for name in self.dependencies if name.size is not None)

    @property
    def is_axis(self) -> bool:
        """Whether it stands for every row or column of a matrix, and so is never one fixed index."""
        return self.label in ("row", "column")

    @property
    def is_bound(self) -> bool:
        """Whether it is one of the names that `binders.close` gives."""
        return self.label.startswith("@")

    @property
    def is_fixed(self) -> bool:
        """Whether it can stand for one value throughout a goal: it is no index, and no integral's variable."""
        return self.size is None and not self.is_bound

    @property
    def serial(self) -> int:
        """Of a `fresh` name. Later ones have higher numbers."""
        return int(self.label.rpartition("#")[2])

    @property
    def extent(self) -> Poly:
        assert self.size is not None
        return self.size

    def __repr__(self) -> str:
        return self.label

    __str__ = __repr__


def closure(names: Iterable[Name]) -> frozenset[Name]:
    return frozenset().union(*[name.dependencies for name in names])


def standard(label: str, size: Poly | None, integer: bool = False, signs: int = ANY) -> Name:
    """The one name with this label and sort."""
    key, names = (label, (integer, signs) if size is None else size.contents), current().table
    if key not in names:
        names[key] = Name(label, integer, signs) if size is None else Name(label, size=size)
    return names[key]


def fresh(integer: bool = False, signs: int = ANY, size: Poly | None = None, source: Any = None) -> Name:
    work = current()
    work.serial += 1
    return Name(f"{getattr(source, 'name', '')}#{work.serial}", integer, signs, size, source)


class Atom(bytes):
    kind: Kind
    args: tuple[Poly, ...]
    head: Name
    orders: tuple[int, ...]
    bound: tuple[Name, ...]
    body: Poly
    parts: tuple[Poly, ...]
    free: frozenset[Name]
    height: int  # of the binders nested in it

    def __new__(
        cls,
        kind: Kind,
        args: tuple[Poly, ...] = (),
        head: Name | None = None,
        orders: tuple[int, ...] = (),
        bound: tuple[Name, ...] = (),
        body: Poly | None = None,
    ) -> Atom:
        parts, head = args if body is None else (*args, body), NAMELESS if head is None else head
        key, made = (kind, head, orders, bound, *[part.contents for part in parts]), current().atoms
        if (atom := made.get(key)) is not None:
            return atom
        assert all(name.is_bound for name in bound)
        atom = made[key] = super().__new__(
            cls, digest(kind.encode(), head, bytes(orders), *bound, *[p.key for p in parts])
        )
        atom.kind, atom.args, atom.orders, atom.bound, atom.parts = kind, args, orders, bound, parts
        atom.head = head
        atom.free, atom.height = frozenset([head] if kind == "var" else []), 0
        for arg in args:
            atom.free |= arg.free
            atom.height = max(atom.height, arg.height)
        if body is not None:
            atom.body, atom.height = body, max(atom.height, body.height + 1)
            atom.free |= body.free.difference(bound).union(*[name.size.free for name in bound if name.size])
        return atom

    @lazy
    def value(self) -> Poly:
        value = Poly({((self, 1),): 1})
        vars(value).update(atom=self, atoms=(self,), free=self.free, height=self.height)  # saves finding them
        return value

    @lazy
    def is_plain(self) -> bool:
        """Whether it is built without any step that depends on a sign."""
        inner = (part.is_polynomial and all(atom.is_plain for atom in part.atoms) for part in self.parts)
        return self.kind in ("var", "sum") and all(inner)

    @lazy
    def is_rigid(self) -> bool:
        """Whether it is plain, and no hypothesis could say more of the length of one of its ranges."""
        terms = [term for name in self.bound if name.size for term in name.size.terms.items()]
        natural = (own.head.integer and not own.head.signs & NEGATIVE for m, _ in terms for own, _ in m)
        counted = all(natural) and all(weight > 0 for _, weight in terms)
        return self.is_plain and counted and all(part.is_rigid for part in self.parts)

    @lazy
    def restrictions(self) -> Restrictions:
        sizes = [name.size for name in self.bound if name.size]
        return {own: None for part in (*self.parts, *sizes) for own in part.restrictions}

    @lazy
    def slots(self) -> tuple[tuple[Name, Poly], ...]:
        """Each subscript or argument in the atom that is not bound there, with what it is a subscript of."""
        own = [(self.head, arg) for arg in self.args] if self.kind in ("var", "fn", "inv", "matpow", "op") else []
        inner = [slot for part in self.parts for child in part.atoms for slot in child.slots]
        return tuple(dict.fromkeys([*own, *(slot for slot in inner if slot[1].free.isdisjoint(self.bound))]))

    def __repr__(self) -> str:
        name = f"{self.head.label or self.kind}{list(self.orders) if any(self.orders) else ''}"
        return name + (str(list(self.bound)) if self.bound else "") + (str(list(self.parts)) if self.parts else "")

    __str__ = __repr__


NAMELESS = Name("")


class Poly:
    """Never changed once made."""

    oriented: tuple[Rational, Poly] | None = None  # kept here by `factoring.oriented`

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        self.terms = terms

    @lazy
    def key(self) -> bytes:
        if self.atom:
            return self.atom
        rows = [
            b"".join([b"%b%a," % factor for factor in monomial]) + b"=%x/%x" % weight.as_integer_ratio()
            for monomial, weight in self.terms.items()
        ]
        return digest(*sorted(rows))

    @lazy
    def contents(self) -> frozenset[tuple[Monomial, Rational]]:
        """Equal for equal polynomials, as `key` is, and quicker to make and to look up."""
        return frozenset(self.terms.items())

    @lazy
    def atoms(self) -> tuple[Atom, ...]:
        return tuple({atom: None for monomial in self.terms for atom, _ in monomial})

    @lazy
    def free(self) -> frozenset[Name]:
        return frozenset().union(*[atom.free for atom in self.atoms])

    @lazy
    def height(self) -> int:
        return max([atom.height for atom in self.atoms], default=0)

    @property
    def offset(self) -> Rational:
        return self.terms.get((), 0)

    @property
    def monomial(self) -> Monomial:
        """That of a polynomial with one term."""
        (only,) = self.terms
        return only

    @property
    def is_constant(self) -> bool:
        return not self.atoms

    @lazy
    def is_polynomial(self) -> bool:
        return all(is_natural(k) or atom.kind == "exp" for monomial in self.terms for atom, k in monomial)

    @lazy
    def is_rigid(self) -> bool:
        return self.is_polynomial and all(atom.is_rigid for atom in self.atoms)

    @lazy
    def restrictions(self) -> Restrictions:
        """What makes it well formed."""
        found = {own: None for atom in self.atoms for own in atom.restrictions}
        for atom, k in () if self.is_polynomial else (factor for monomial in self.terms for factor in monomial):
            if atom.kind != "exp" and (excluded := NIL * (k < 0) | NEGATIVE * (k.denominator != 1)):
                found[atom.args[0] if atom.kind == "base" else atom.value, excluded] = None
        return found

    @lazy
    def atom(self) -> Atom | None:
        """The atom that this is, if it is no more than one."""
        return self.atoms[0] if len(self.atoms) == 1 and self.terms == {((self.atoms[0], 1),): 1} else None

    def __hash__(self) -> int:
        return hash(self.contents)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Poly | Rational) -> Poly:
        return add((self, other if isinstance(other, Poly) else constant(other)))

    __radd__ = __add__

    def __neg__(self) -> Poly:
        return self * -1

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self + other * -1

    def __rsub__(self, other: Rational) -> Poly:
        return -self + other

    def __mul__(self, other: Poly | Rational) -> Poly:
        if not isinstance(other, Poly):
            return self if other == 1 else Poly({m: weight * other for m, weight in self.terms.items() if other})
        if self is ONE or other is ONE:
            return other if self is ONE else self
        spend(len(self.terms) * len(other.terms) * (1 + len(next(iter(self.terms), ())) // 3))
        return _collected(
            [
                (monomial, a * b if c == 1 else a * b * c)
                for left, a in self.terms.items()
                for right, b in other.terms.items()
                for monomial, c in _times(left, right)
            ]
        )

    def __pow__(self, exponent: int) -> Poly:
        assert exponent >= 0
        if exponent == 0 or not self.terms:
            return self if exponent else ONE
        if len(self.terms) == 1 and exponent > 1:
            ((monomial, weight),) = self.terms.items()
            return term({atom: e * exponent for atom, e in monomial}) * raised(weight, exponent)
        result = self
        for left in range(exponent - 1, 0, -1):
            if left * len(result.terms) * len(self.terms) > current().left:
                raise OutOfBudget  # early, rather than after most of the work
            result *= self
        return result

    def __repr__(self) -> str:
        rows = (
            "*".join([str(weight), *(f"{atom}" + f"^{e}" * (e != 1) for atom, e in monomial)])
            for monomial, weight in self.terms.items()
        )
        return " + ".join(row.removeprefix("1*") for row in rows) or "0"


ZERO, ONE = Poly({}), Poly({(): 1})
with working(0):
    PI = Atom("pi").value


def exact(value: Rational) -> Rational:
    return value.numerator if value.denominator == 1 else value


def raised(value: Rational, exponent: int) -> Rational:
    if (max(abs(value.numerator), value.denominator).bit_length() - 1) * abs(exponent) > MAX_BITS:
        raise OutOfBudget
    return exact(Fraction(value) ** exponent)


def constant(value: Rational) -> Poly:
    return Poly({(): exact(value)} if value else {})


def add(polys: Iterable[Poly]) -> Poly:
    terms = [term for poly in polys for term in poly.terms.items()]
    spend(1 + len(terms) // 8)
    return _collected(terms)


def _collected(terms: list[tuple[Monomial, Rational]]) -> Poly:
    total = dict(terms)
    if len(total) == len(terms):
        return Poly(total)
    total = {}
    for monomial, weight in terms:
        total[monomial] = total[monomial] + weight if monomial in total else weight
    return Poly({monomial: weight for monomial, weight in total.items() if weight})


def multiply(polys: Iterable[Poly]) -> Poly:
    result = ONE
    for poly in polys:
        result *= poly
    return result


def whole(poly: Poly) -> Atom:
    """The polynomial as one atom, to carry an exponent."""
    return poly.atom or Atom("base", (poly,))


def term(factors: Mapping[Atom, Rational]) -> Poly:
    """The product, with whole powers of a base and even powers of an absolute value multiplied out."""
    kept, extra = [], []
    for atom, exponent in factors.items():
        if atom.kind == "base" and atom.args[0].is_constant:
            extra.append(constant(raised(atom.args[0].offset, floor(exponent))))
            exponent %= 1
        elif atom.kind == "base" and exponent >= 1:
            extra.append(atom.args[0] ** floor(exponent))
            exponent %= 1
        elif atom.kind == "abs" and not 0 <= exponent < 2:
            extra.append(term({whole(atom.args[0]): exact(exponent - exponent % 2)}))
            exponent %= 2
        elif atom.kind in ("pos", "zero") and exponent:
            exponent = 1
        elif atom.kind == "alt":
            exponent %= 2
        if exponent:
            kept.append((atom, exact(exponent)))
    return multiply([Poly({tuple(sorted(kept)): 1}), *extra])


def _times(left: Monomial, right: Monomial) -> Iterable[tuple[Monomial, Rational]]:
    if not left or not right:
        return ((left or right, 1),)
    if len(dict(both := left + right)) == len(both):
        return ((tuple(sorted(both)), 1),)
    factors = dict(left)
    for atom, exponent in right:
        factors[atom] = factors.get(atom, 0) + exponent
    if all(type(k) is int and k and atom.kind not in FOLDING for atom, k in factors.items()):
        return ((tuple(sorted(factors.items())), 1),)
    return term(factors).terms.items()


def is_natural(exponent: Rational) -> bool:
    return exponent.denominator == 1 and exponent >= 0


def descend(*polys: Poly) -> Iterator[Atom]:
    """Each distinct atom at any depth, outermost first."""
    found = {atom: None for poly in polys for atom in poly.atoms}
    queue = list(found)
    for atom in queue:
        yield atom
        for inner in (inner for part in atom.parts for inner in part.atoms if inner not in found):
            found[inner] = None
            queue.append(inner)


def exposed(poly: Poly) -> list[Atom]:
    """The atoms, at any depth, that mention no name bound in the polynomial."""
    atoms = list(descend(poly))
    bound = {name for atom in atoms for name in atom.bound}
    return [atom for atom in atoms if atom.free.isdisjoint(bound) or atom in poly.atoms]


def coefficient(poly: Poly, name: Name) -> Rational | None:
    """c, if the polynomial is c times the name plus something without it."""
    weight = poly.terms.get(((name.value.atoms[0], 1),), 0)
    return None if name in (poly - name.value * weight).free else weight


def solve(name: Name, pattern: Poly, actual: Poly) -> Poly | None:
    """The value of the name that makes the pattern equal to `actual`, if its coefficient is 1 or -1."""
    if pattern == name.value:
        return actual
    slope = coefficient(pattern, name)
    return (actual - pattern + name.value * slope) * slope if slope in (1, -1) else None


def collect(poly: Poly, name: Name) -> dict[Poly, Poly]:
    """Each monomial in the name, with its coefficient."""
    found: dict[Poly, Poly] = {}
    for monomial, weight in poly.terms.items():
        outside, inside = partition(monomial, (name,))
        found[inside] = found.get(inside, ZERO) + outside * weight
    return found


def partition(monomial: Monomial, names: Collection[Name]) -> tuple[Poly, Poly]:
    """The factors that mention none of the names, and the others."""
    outside = tuple([factor for factor in monomial if factor[0].free.isdisjoint(names)])
    return Poly({outside: 1}) if outside else ONE, Poly({tuple([own for own in monomial if own not in outside]): 1})
