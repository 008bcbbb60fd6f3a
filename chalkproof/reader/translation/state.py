"""What one pass over one step keeps, and what its parts may ask of it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count

from ...notation import tree as t
from ...notation.expr import Expr
from ...notation.shapes import shape
from ..context.knowledge import Saying
from ..context.setting import Setting
from ..syntax.nodes import Key, Node
from .choices import ALL_SCALAR, Choices, Lessons

REMOTE = 20  # chains, after which a saying that does not fit may have been forgotten


class State(ABC):
    """One pass over one step. Any method may raise `Learnt`, `Unreadable` or `ShapeError`."""

    def __init__(self, setting: Setting, choices: Choices, lessons: Lessons) -> None:
        self.setting, self.choices, self.lessons, self.sizes = setting, choices, lessons, lessons.sizes
        self.all_scalar = ALL_SCALAR in choices.taken
        self.local: dict[Node, Expr] = {}  # bound names, as indices
        self.elements: dict[Node, Expr] = {}  # and as values
        self.random: set[Key] = set()  # inside an expectation
        self.doubts: list[str] = []  # why a counterexample would not show a mistake
        self.hesitations: list[str] = []  # why it would not, unless the step is one slip from true
        self._serial = count(1)

    def doubt(self, cause: str) -> None:
        self.doubts.append(cause)

    def hesitate(self, cause: str) -> None:
        self.hesitations.append(cause)

    def forgets(self, saying: Saying, subject: Hashable) -> bool:
        """Whether this is the reading that mends its shapes by passing over something said long ago."""
        return saying.distance(self.setting.chain) > REMOTE and self.choices.depart("forgotten", subject, repair=True)

    def fresh_size(self) -> Expr:
        return self.sizes.unknown(f"size{next(self._serial)}")

    def fresh_symbol(self, name: str, like: Expr) -> t.Symbol:
        first = tuple(self.sizes.start(side) for side in shape(like))
        return t.Symbol(f"{name}{next(self._serial)}'", shape=shape(like), first=first)  # type: ignore[arg-type]

    def variable(self, name: Node, integer: bool = False) -> t.Symbol:
        """The symbol that a sum, an integral or a limit binds."""
        return t.Symbol(name.plain, integer=integer, latex=str(name))

    @contextmanager
    def binding(self, names: Mapping[Node, Expr], elements: Mapping[Node, Expr] | None = None) -> Iterator[None]:
        outer = self.local, self.elements
        self.local, self.elements = {**self.local, **names}, {**self.elements, **(elements or names)}
        try:
            yield
        finally:
            self.local, self.elements = outer

    @contextmanager
    def unbound(self) -> Iterator[None]:
        outer, self.local, self.elements = (self.local, self.elements, self.random), {}, {}
        self.random = set()
        try:
            yield
        finally:
            self.local, self.elements, self.random = outer

    @abstractmethod
    def statement(self, node: Node) -> Expr: ...

    @abstractmethod
    def term(self, node: Node) -> Expr: ...

    @abstractmethod
    def index(self, node: Node) -> Expr: ...

    @abstractmethod
    def dimension(self, side: Node) -> Expr: ...

    @abstractmethod
    def scripted(self, node: Node, value: Expr) -> Expr: ...

    @abstractmethod
    def product(self, items: Sequence[Node]) -> Expr: ...

    @abstractmethod
    def product_after(self, value: Expr, items: Sequence[Node]) -> Expr: ...

    @abstractmethod
    def match(self, action: str, first: Expr, second: Expr) -> None: ...
