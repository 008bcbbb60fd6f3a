"""Expectations, variances and covariances, as means over any number of equally likely outcomes.

Finitely many moments of any distribution are matched as closely as one likes by some such list of outcomes, so an
identity between moments that holds for every list holds wherever the moments exist.
"""

from __future__ import annotations

from ...notation import tree as t
from ...notation.expr import Expr
from ..limits import Unreadable
from ..syntax.nodes import Key, Node, plain_name
from ..syntax.usage import expectation
from .ranges import OUTCOME
from .sizes import is_scalar
from .state import State
from .symbols import Symbols


class Expectations:
    def __init__(self, reader: State, symbols: Symbols) -> None:
        self.reader, self.setting, self.symbols = reader, reader.setting, symbols
        self.measures: set[str] = set()  # the subscripts of the expectations so far

    def moment(self, name: Node, inside: Node) -> Expr:
        reader, kind = self.reader, expectation(name)
        measure = str(name).partition("_")[2]
        self.measures.add(measure)
        if len(self.measures) > 1 or (measure and self.setting.usage.variables):
            raise Unreadable("the distributions behind these expectations are not stated")
        random = self._random_keys()
        if not random or len(inside.entries) > 1 + (kind == "covariance"):
            raise Unreadable(f"cannot tell what is random in {name.plain}({inside.plain})")
        self._doubt(random)
        outer, reader.random = reader.random, random
        try:
            values = [reader.term(entry) for entry in inside.entries]
        finally:
            reader.random = outer
        if kind == "mean":
            return self._mean(values[0])
        first, second = (value - self._mean(value) for value in (values[0], values[-1]))
        return self._mean(reader.sizes.multiply([first, second if is_scalar(second) else t.Transpose(second)]))

    def _mean(self, value: Expr) -> Expr:
        count = self.reader.sizes.unknown("outcomes")
        return t.Reduce(value, OUTCOME, "sum", t.ONE, count) / count

    def _random_keys(self) -> set[Key]:
        """What stands only inside expectations is random or, on another reading, only what is written as such."""
        used = self.setting.usage
        defined = {meaning.head.key for meaning in self.setting.expanded}
        inside = {key for key in used.averaged - defined if key.text not in used.indices | used.sizes | used.bound}
        evident = set(filter(self._looks_random, inside))
        if unclear := evident & used.unaveraged:
            raise Unreadable(f"{plain_name(min(unclear).text)} stands both inside and outside an expectation")
        inside -= used.unaveraged
        return evident if evident and evident != inside and self.reader.choices.depart("constants") else inside

    def _looks_random(self, key: Key) -> bool:
        is_capital = key.is_capital and not (self.setting.declaration(key) or self.symbols.looks_like_array(key))
        return key in self.setting.knowledge.random or is_capital or "hat" in key.text

    def _doubt(self, random: set[Key]) -> None:
        members = (name for name in self.setting.usage.names if name.key in random)
        are_several = len(random) > 1 or any(index in self.reader.local for name in members for index in name.parts)
        if are_several and "independence" in self.setting.topics:
            self.reader.doubt("it may rest on independence, which is not applied")
        self.reader.hesitate("it may rest on the distribution, which is not applied")
