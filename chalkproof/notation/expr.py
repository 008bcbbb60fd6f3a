"""The base of the recording tree. Operators only record: nothing is reordered, cancelled or checked here."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import isfinite
from numbers import Rational
from typing import Any, NoReturn

from ..core.cache import lazy as lazy
from ..core.work import Unsupported as Unsupported

_serials = count()


class NotationError(Exception):
    """Something that cannot be written down. The message says what to write instead."""


@dataclass(frozen=True, eq=False)
class Expr:
    """A term or a statement. `==` compares structure; `Relation("=", a, b)` states an equation."""

    _op_priority = 1000.0  # above every SymPy class, so that a mixed line is recorded too
    __iter__ = None

    @lazy
    def parts(self) -> tuple[Any, ...]:
        """The constructor's arguments."""
        return tuple(getattr(self, name) for name in self.__match_args__)  # type: ignore[var-annotated]

    @lazy
    def children(self) -> tuple[Expr, ...]:
        return tuple(_expressions(self.parts))

    @lazy
    def _hash(self) -> int:
        return hash((type(self), self.parts))

    @lazy
    def _kin(self) -> int:
        """Trees that were found equal share this number, so that they are not walked again."""
        return next(_serials)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self) or self._hash != other._hash:
            return False
        if self._kin != other._kin:
            if self.parts != other.parts:
                return False
            self.__dict__["_kin"] = other.__dict__["_kin"] = min(self._kin, other._kin)
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.parts  # cached hashes do not carry over to another process

    def __str__(self) -> str:
        from .text import text

        return text(self)

    def _repr_latex_(self) -> str:
        from .latex import latex

        return rf"$\displaystyle {latex(self)}$"

    def _sympy_(self) -> Any:
        from .to_sympy import to_sympy

        return to_sympy(self)

    def map(self, change: Callable[[Expr], Expr]) -> Expr:
        """This node with `change` applied to each child. Binders get no care: see `scope.substitute`."""
        return type(self)(*_mapped(self.parts, change))

    def with_child(self, place: int, child: Expr) -> Expr:
        """This node with another child at `place` among its `children`."""
        children = iter((*self.children[:place], child, *self.children[place + 1 :]))
        return self.map(lambda _: next(children))

    def __add__(self, other: Any) -> Expr:
        return tree.Add((*(self.terms if isinstance(self, tree.Add) else (self,)), lift(other)))

    def __sub__(self, other: Any) -> Expr:
        return self + tree.Neg(lift(other))

    def __mul__(self, other: Any) -> Expr:
        return tree.Mul((*(self.factors if isinstance(self, tree.Mul) else (self,)), lift(other)))

    def __truediv__(self, other: Any) -> Expr:
        return tree.Div(self, lift(other))

    def __pow__(self, other: Any) -> Expr:
        return tree.Pow(self, lift(other))

    def __radd__(self, other: Any) -> Expr:
        return lift(other) + self

    def __rsub__(self, other: Any) -> Expr:
        return lift(other) - self

    def __rmul__(self, other: Any) -> Expr:
        return lift(other) * self

    def __rtruediv__(self, other: Any) -> Expr:
        return lift(other) / self

    def __rpow__(self, other: Any) -> Expr:
        return lift(other) ** self

    __matmul__, __rmatmul__ = __mul__, __rmul__

    def __neg__(self) -> Expr:
        return tree.Neg(self)

    def __pos__(self) -> Expr:
        return self

    def __abs__(self) -> Expr:
        from .functions import ABS

        return ABS(self)

    def __lt__(self, other: Any) -> Expr:
        return tree.Relation("<", self, lift(other))

    def __le__(self, other: Any) -> Expr:
        return tree.Relation("<=", self, lift(other))

    def __gt__(self, other: Any) -> Expr:
        return tree.Relation(">", self, lift(other))

    def __ge__(self, other: Any) -> Expr:
        return tree.Relation(">=", self, lift(other))

    def __and__(self, other: Any) -> Expr:
        return tree.And((self, lift(other)))

    def __or__(self, other: Any) -> Expr:
        return tree.Or((self, lift(other)))

    def __invert__(self) -> Expr:
        return tree.Not(self)

    def __getitem__(self, key: Any) -> Expr:
        from .shapes import subscript

        return subscript(self, tuple(map(lift, key if isinstance(key, tuple) else (key,))))

    @property
    def T(self) -> Expr:
        return tree.Transpose(self)

    @property
    def I(self) -> Expr:  # noqa: E743
        return tree.Inverse(self)

    def __xor__(self, other: Any) -> NoReturn:
        raise NotationError("^ is not a power in Python: write **")

    __rxor__ = __xor__

    def __bool__(self) -> NoReturn:
        raise NotationError("a formula is neither True nor False here: write (a <= b) & (b <= c), not a <= b <= c")


def lift(value: Any) -> Expr:
    """A Python number or a SymPy expression, as notation."""
    if isinstance(value, Expr):
        return value
    if isinstance(value, bool):
        raise NotationError("== and != give Python's True or False: write Eq(a, b) or Ne(a, b)")
    if isinstance(value, Rational):
        return tree.Number(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, float) and isfinite(value):
        from .definitions import from_float

        return from_float(value)
    from .from_sympy import from_sympy

    return from_sympy(value)


def _expressions(part: Any) -> Iterator[Expr]:
    if isinstance(part, Expr):
        yield part
    elif isinstance(part, tuple):
        for item in part:
            yield from _expressions(item)


def _mapped(part: Any, change: Callable[[Expr], Expr]) -> Any:
    if isinstance(part, Expr):
        return change(part)
    return tuple(_mapped(item, change) for item in part) if isinstance(part, tuple) else part


from . import tree  # noqa: E402  (the nodes subclass Expr, and its operators build them)
