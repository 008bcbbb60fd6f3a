"""The base of the recording tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import singledispatch
from itertools import count
from typing import Any, ClassVar, NoReturn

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

    # `operators` supplies these.
    __add__: ClassVar[Callable[[Expr, Any], Expr]]
    __mul__: ClassVar[Callable[[Expr, Any], Expr]]
    __truediv__: ClassVar[Callable[[Expr, Any], Expr]]
    __pow__: ClassVar[Callable[[Expr, Any], Expr]]
    __lt__: ClassVar[Callable[[Expr, Any], Expr]]
    __le__: ClassVar[Callable[[Expr, Any], Expr]]
    __gt__: ClassVar[Callable[[Expr, Any], Expr]]
    __ge__: ClassVar[Callable[[Expr, Any], Expr]]
    __and__: ClassVar[Callable[[Expr, Any], Expr]]
    __or__: ClassVar[Callable[[Expr, Any], Expr]]
    __getitem__: ClassVar[Callable[[Expr, Any], Expr]]
    __neg__: ClassVar[Callable[[Expr], Expr]]
    __abs__: ClassVar[Callable[[Expr], Expr]]
    __invert__: ClassVar[Callable[[Expr], Expr]]
    T: ClassVar[Expr]
    I: ClassVar[Expr]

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

    def map(self, change: Callable[[Expr], Expr]) -> Expr:
        """This node with `change` applied to each child. Binders get no care: see `scope.substitute`."""
        return type(self)(*_mapped(self.parts, change))

    def with_child(self, place: int, child: Expr) -> Expr:
        """This node with another child at `place` among its `children`."""
        children = iter((*self.children[:place], child, *self.children[place + 1 :]))
        return self.map(lambda _: next(children))

    def __sub__(self, other: Any) -> Expr:
        return self + -lift(other)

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

    def __matmul__(self, other: Any) -> Expr:
        return self * other

    __rmatmul__ = __rmul__

    def __pos__(self) -> Expr:
        return self

    def __xor__(self, other: Any) -> NoReturn:
        raise NotationError("^ is not a power in Python: write **")

    __rxor__ = __xor__

    def __bool__(self) -> NoReturn:
        raise NotationError("a formula is neither True nor False here: write (a <= b) & (b <= c), not a <= b <= c")


@singledispatch
def lift(value: Any) -> Expr:
    """A Python number or a SymPy expression, as notation."""
    raise NotImplementedError  # `operators` supplies it


lift.register(Expr, lambda expr: expr)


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
