"""A pass with the parts that keep track of its ranges, symbols, expectations and calls."""

from __future__ import annotations

from ...notation import tree as t
from ...notation.expr import Expr
from ..context.setting import Setting
from ..limits import Unreadable
from ..syntax.nodes import Node
from .calls import Calls
from .choices import Choices, Lessons
from .expectations import Expectations
from .ranges import Ranges
from .state import State
from .symbols import Symbols


class Reader(State):
    def __init__(self, setting: Setting, choices: Choices, lessons: Lessons) -> None:
        super().__init__(setting, choices, lessons)
        self.ranges = Ranges(self)
        self.symbols = Symbols(self, self.ranges)
        self.expectations = Expectations(self, self.symbols)
        self.calls = Calls(self, self.symbols, self.expectations)

    def dimension(self, side: Node) -> Expr:
        return self.symbols.dimension(side)

    def cardinality(self, name: Node) -> Expr:
        if any(map(self.ranges.is_bound, name.letters)):
            raise Unreadable("a sum runs over a set that changes with an index")
        return t.Symbol(f"|{name.plain}|", integer=True, sign="positive", latex=f"|{name}|")
