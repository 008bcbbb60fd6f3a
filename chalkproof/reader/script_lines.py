"""A LaTeX string in a script. Its names are the script's own, so nothing about them is guessed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial

from ..notation import tree as t
from ..notation.definitions import Definition
from ..notation.expr import Expr, NotationError
from ..notation.functions import ABS, BETA, DIGAMMA, FUNCTIONS, GAMMA, Function
from ..notation.names import name_latex, symbol_template
from ..notation.shapes import SCALAR, shape, subscript
from ..notation.traversal import free_symbols
from .context.knowledge import Knowledge
from .context.setting import Setting
from .limits import Unreadable
from .syntax.brackets import pair_bars
from .syntax.chains import Chain
from .syntax.nodes import Node, is_shape, plain_name
from .syntax.parser import parse
from .text.formulas import Formula
from .text.macros import expand
from .text.spans import Span
from .text.tokens import tokenize
from .translation.calls import Calls
from .translation.choices import Choices, Lessons, attempt, explore
from .translation.translator import Translator

Declared = t.Symbol | t.Named | Definition | Function
_PRINTED_AS = {"Gamma": GAMMA, "abs": ABS, "psi": DIGAMMA, "B": BETA}


def read_line(latex: str, names: Mapping[str, object]) -> Expr:
    """A term or a statement, read in the most usual way whose shapes fit. Values that are not notation are ignored."""
    try:
        node = _syntax(re.sub(r"\A\s*\$+|\$+\s*\Z", "", latex))
        declared = _by_name(names)
        outcomes = explore(partial(attempt, partial(_read, node, declared)), [frozenset()])
        errors = []
        for taken, outcome in outcomes:
            if isinstance(outcome, NotationError):
                errors.append(outcome)
            elif not any(choice.subject == ("layout",) for choice in taken):
                return outcome
        raise errors[0]
    except Unreadable as error:
        hint = '; write r"…" to keep the backslashes' if re.search(r"[\a\b\f\r\t\v]", latex) else ""
        raise NotationError(f"in the LaTeX {latex!r}: {error}{hint}") from None


@lru_cache(maxsize=1 << 10)
def _syntax(latex: str) -> Node:
    if re.search(r"[\a\b\f\v]|[\t\r][a-z]", latex):
        raise Unreadable("it has a control character")
    latex = re.sub(r"\^\{?\\circ\}?(?=\s*(\\left)?\()", "", latex)  # in a script, every function acts entry by entry
    return parse(pair_bars(tokenize(expand(latex, 0, {}))))


def _read(node: Node, declared: dict[str, list[Declared]], choices: Choices, lessons: Lessons) -> Expr:
    chain = Chain(Formula(Span(0, 0, 0, "", True), [], "", "", 0, False), "")
    reader = _ScriptTranslator(Setting(Knowledge(), chain, (node,)), choices, lessons)
    reader.calls = _ScriptCalls(reader, declared)
    line = reader.statement(node) if node.kind == "relation" else reader.term(node)
    reader.ranges.settle()
    if any(map(reader.sizes.is_unknown, free_symbols(line))):
        raise Unreadable("the limits of a sum, or the size of I, 0 or 1, cannot be worked out")
    return line


def _template(item: Declared) -> str:
    if isinstance(item, t.Symbol):
        return symbol_template(item)
    source = item.definition if isinstance(item, t.Named) else item
    return source.latex or name_latex(source.name)


def _head(item: Declared) -> Node | None:
    """The name that the item is printed with, with i for each index or argument."""
    try:
        head = _syntax(re.sub(r"#\d", "{i}", _template(item))).items[0]
    except Unreadable:
        return None
    return head if head.kind == "name" else None


def _by_name(names: Mapping[str, object]) -> dict[str, list[Declared]]:
    """Each item under the name it is printed with and, after those, under the names it has in Python."""
    items = {
        key: value
        for key, value in names.items()
        if isinstance(value, t.Symbol | Definition)
        or (isinstance(value, t.Named) and not value.arguments)
        or (isinstance(value, Function) and value.name not in FUNCTIONS)
    }
    found: dict[str, list[Declared]] = {}
    printed = [(head.text, item) for item in items.values() if (head := _head(item))]
    for name, item in (*printed, *((name_latex(key), item) for key, item in items.items())):
        if item not in (known := found.setdefault(plain_name(name), [])):
            known.append(item)
    return found


class _ScriptTranslator(Translator):
    calls: _ScriptCalls

    def variable(self, name: Node, integer: bool = False) -> t.Symbol:
        own = (item for item in self.calls.declared.get(name.plain, ()) if isinstance(item, t.Symbol))
        return next((symbol for symbol in own if not symbol.slots), super().variable(name, integer))

    def scripted(self, node: Node, value: Expr) -> Expr:
        if (
            node.kind == "sub"
            and node.parts[0].kind == "name"
            and isinstance(value, t.Filled)
            and is_shape(node.parts[1])
        ):
            rows, _, *columns = node.parts[1].parts
            return t.Filled(value.value, (self.index(rows), self.product(columns)))
        return super().scripted(node, value)


class _ScriptCalls(Calls):
    def __init__(self, reader: Translator, declared: dict[str, list[Declared]]) -> None:
        super().__init__(reader, reader.symbols, reader.expectations)
        self.declared = declared

    def candidates(self, name: Node) -> Iterator[tuple[Declared, tuple[Node, ...]]]:
        """What the name could be, with the scripts that are left to be its indices or arguments."""
        base, _, label = name.text.partition("_")
        spelt = replace(name, bold=False, parts=())
        if name.parts:
            whole = plain_name(f"{spelt}_{''.join(map(str, name.parts))}")
            yield from (
                (item, ()) for item in self.declared.get(whole, []) + self.declared.get(whole.replace("_", ""), [])
            )
        items = self.declared.get(plain_name(name.text), [])
        is_printed_so = {item: (head := _head(item)) and head.key[2:] == name.key[2:] for item in items}
        yield from ((item, name.parts) for item in sorted(items, key=lambda item: not is_printed_so[item]))
        if label:
            labels = _syntax(label).entries
            yield from ((item, (*name.parts, *labels)) for item in self.declared.get(plain_name(base), ()))

    def value(self, name: Node) -> Expr:
        for item, scripts in self.candidates(name):
            if isinstance(item, t.Named | t.Symbol):
                slots = item.slots if isinstance(item, t.Symbol) else 0
                has_entries = (item.shape if isinstance(item, t.Symbol) else shape(item)) != SCALAR
                if slots == len(scripts) or (name.raised <= slots < len(scripts) and has_entries):
                    return self.indexed(item, tuple(map(self.reader.index, scripts))) if scripts else item
            elif isinstance(item, Definition) and len(scripts) in (0, len(item.parameters)):
                return item(*(map(self.reader.term, scripts) if scripts else item.parameters))
        if name.text == "I" and len(name.parts) < 2:
            return t.Identity(self.reader.index(name.parts[0]) if name.parts else self.reader.fresh_size())
        if name.text == "1" and len(name.parts) == 1:
            return t.Filled(t.ONE, (self.reader.index(name.parts[0]), t.ONE))
        if (constant := self.constant(name)) is not None:
            return constant
        raise Unreadable(f"{name.plain} is not declared in the script")

    def indexed(self, item: Expr, indices: tuple[Expr, ...]) -> Expr:
        value = subscript(item, indices)
        if isinstance(value, t.Entry):
            for side, first, index in zip(shape(value.matrix), value.first, (value.row, value.column), strict=True):
                if isinstance(index, t.Symbol) and not self.symbols.ranges.written.get(index) and first == 1:
                    self.symbols.ranges.along(side, index)
        return value

    def functions(self, name: Node, arguments: Node) -> Iterator[tuple[Definition | Function, tuple[Node, ...]]]:
        for item, scripts in self.candidates(replace(name, text=name.text.rstrip("'"))):
            if isinstance(item, Definition | Function):
                arity = len(item.parameters) if isinstance(item, Definition) else item.arity
                shown = [int(slot) - 1 for slot in dict.fromkeys(re.findall(r"#(\d)", item.latex))]
                for nodes in ((*scripts, *arguments.parts[0].entries), arguments.parts[0].entries):
                    if len(nodes) == arity:
                        order = sorted(range(arity), key=shown.__getitem__) if len(shown) == arity else range(arity)
                        yield item, tuple(nodes[place] for place in order)

    def is_call(self, name: Node, arguments: Node) -> bool:
        if any(self.functions(name, arguments)):
            return True
        is_value = name in self.reader.local or any(isinstance(item, Expr) for item, _ in self.candidates(name))
        return not is_value and name.text not in ("e", r"\pi", "I")

    def call(self, name: Node, arguments: Node) -> Expr:
        inside = arguments.parts[0]
        for function, nodes in self.functions(name, arguments):
            values = [self.reader.term(node) for node in nodes]
            return self.slope(function, name.text.count("'"), values[0]) if len(values) == 1 else function(*values)
        if built_in := _PRINTED_AS.get(name.plain, FUNCTIONS.get(name.plain)):
            return built_in(*map(self.reader.term, inside.entries))
        raise Unreadable(f"the script defines no {plain_name(name.text)} that takes these arguments")
