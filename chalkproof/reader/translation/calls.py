"""Names that stand for something: definitions, well-known functions, and indicators."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from ...notation import tree as t
from ...notation.definitions import Definition
from ...notation.expr import Expr
from ...notation.functions import EXP, GAMMA, LOG, MAX, Function
from ...notation.scope import substitute
from ...notation.shapes import ShapeError
from ..context.knowledge import Meaning
from ..limits import Unreadable
from ..syntax.nodes import Key, Node, plain_name, run
from ..syntax.usage import expectation, usage
from ..text.vocabulary import PROBABILITIES
from .expectations import Expectations
from .sizes import Learnt, is_scalar
from .state import State
from .symbols import Symbols

FUNCTION_LETTERS = {*"fghFGJL", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Gamma", r"\ell"}
ORDERS = {"O", "o", r"\mathcal{O}", r"\Theta", r"\Omega"}
NOISE = {r"\epsilon", r"\varepsilon"}
WELL_KNOWN: dict[str, Callable[[Expr], Expr]] = {
    "sigmoid": lambda x: 1 / (1 + EXP(-x)),
    "relu": lambda x: MAX(0, x),
    "softplus": lambda x: LOG(1 + EXP(x)),
    "logit": lambda x: LOG(x / (1 - x)),
}


def named(use: Node, value: Expr) -> Expr:
    """A value that is printed as the document wrote it."""
    return t.Named(_definition(str(use), value), (), value)


@lru_cache(maxsize=1 << 10)
def _definition(latex: str, value: Expr) -> Definition:
    return Definition(plain_name(latex), (), value, latex)


class Calls:
    def __init__(self, reader: State, symbols: Symbols, expectations: Expectations) -> None:
        self.symbols, self.expectations = symbols, expectations
        self.reader, self.setting = reader, reader.setting
        self.expanding: list[Meaning] = []
        self.frozen: set[Key] = set()  # variables of the derivatives being read
        self.used: dict[Meaning, None] = {}

    def value(self, name: Node) -> Expr:
        """A name with no arguments after it."""
        meaning = self.setting.meaning(name)
        if meaning is not None and self.is_expanded(meaning):
            if not meaning.parameters and self.is_set_aside(meaning, name):
                return self.symbols.value(name)
            return self.applied(meaning, name, meaning.parameters, name)
        if meaning is None and (constant := self.constant(name)) is not None:
            return constant
        value = self.symbols.value(name.as_letter if name.parts and self.setting.stands_apart(name) else name)
        if meaning is not None and name.key not in self.frozen:
            symbol = value.base if isinstance(value, t.Indexed) else value
            if isinstance(symbol, t.Symbol):
                self.symbols.hidden[symbol] = self.setting.hidden_in(meaning)
        return value

    def is_set_aside(self, meaning: Meaning, name: Node) -> bool:
        """Whether this reading takes a defined name for a plain symbol."""
        used = self.setting.usage
        may_vary = self.setting.depends_on(meaning) & (used.variables | used.bound)
        if not may_vary and self.reader.forgets(meaning, "definitions"):
            self.reader.doubt(f"{name.plain} may no longer be as it was defined")
            return True
        if name.text in ("x", "X") and meaning.letters & NOISE and meaning.letters & used.variables:
            self.reader.doubt(f"{name.plain} may be an observation, which the derivative holds fixed")
        may_be_data = name.text in ("y", "Y") or not meaning.is_near(self.setting.chain)  # as in y = Xβ + ε
        excuse = f"{plain_name(name.text)} is held fixed in the derivative"
        return bool(may_be_data and used.variables and self.reader.choices.depart("held fixed", meaning, excuse=excuse))

    def is_expanded(self, meaning: Meaning) -> bool:
        if meaning.body is None or meaning in self.setting.work.opaque:
            self.reader.hesitate(f"the definition of {meaning.head.plain} could not be read")
            return False
        return (
            meaning in self.setting.expanded and meaning not in self.expanding and meaning.head.key not in self.frozen
        )

    def constant(self, name: Node) -> Expr | None:
        reader, text = self.reader, name.text
        if self.setting.declaration(name.key) and text != "I":
            return None
        if text == "I" and (text in reader.lessons.dimensions or text in self.setting.around.sizes):
            return None
        if (text == "I" and len(name.parts) < 2) or text.startswith("I_"):
            has_arrays = name.bold or any(map(self.symbols.looks_like_array, self.setting.usage.keys - {name.key}))
            if has_arrays or any(map(self.symbols.is_matrix, self.setting.usage.keys)):
                return t.ONE if reader.all_scalar else t.Identity(reader.fresh_size())
        elif name.bold and text in "01":
            entry = t.ONE if text == "1" else t.ZERO
            columns = reader.fresh_size() if text == "0" else t.ONE
            return entry if reader.all_scalar else t.Filled(entry, (reader.fresh_size(), columns))
        elif text == r"\delta" and len(name.parts) == 2 and not name.raised and not name.bold:
            if name.key in self.setting.usage.arrays:
                reader.doubt("δ may not be the Kronecker delta")
            return t.Indicator(t.Relation("=", *map(reader.index, name.parts)), delta=True)
        elif name.is_letter and not name.bold and name.key not in self.setting.usage.arrays:
            is_variable = text in self.setting.usage.variables or text in self.setting.usage.sizes - {r"\infty"}
            return None if is_variable else {"e": t.E, r"\pi": t.PI, r"\infty": t.INFINITY}.get(text)
        return None

    def is_call(self, name: Node, arguments: Node) -> bool:
        """Whether a name before a bracket is a function, or a factor."""
        setting, inside, key = self.setting, arguments.parts[0], name.key
        if (
            inside.kind in ("list", "relation")
            or self.setting.has_parameters(name)
            or self.setting.meaning(run([name, arguments]))
        ):
            return True
        needs_no_bracket = inside.kind in ("name", "number") or inside.text == r"\{\}"  # as a factor
        if name in self.reader.local or (name.text in ("e", r"\pi") and not needs_no_bracket):
            return False
        is_declared, is_defined, is_bare = (
            setting.declaration(key),
            self.setting.meaning(name),
            key in setting.around.bare,
        )
        if name.text.startswith(r"\mathrm") or (expectation(name) and not (is_declared or is_bare)):
            return True
        if needs_no_bracket:
            return not (is_declared and is_bare and not is_defined)
        is_variable = key.letter not in FUNCTION_LETTERS
        if is_declared or (is_variable and key in setting.usage.bare):
            return False
        is_factor = is_defined or is_bare or (is_variable and key in setting.section.bare)
        is_sigmoid = name.text == r"\sigma" and key not in setting.usage.bare
        return (is_sigmoid or not is_factor) != self.reader.choices.depart("call", key)

    def call(self, name: Node, arguments: Node) -> Expr:
        reader, use, inside = self.reader, run([name, arguments]), arguments.parts[0]
        if name.text in ORDERS:
            reader.doubt(f"{use.plain} may be an order of growth")
        if (phrase := self.setting.meaning(use)) and self.is_expanded(phrase):
            return self.applied(phrase, use, (), use)
        is_plain = all(entry.kind != "relation" for entry in inside.entries) and not inside.is_conditional
        meaning = self.setting.meaning(name)
        if meaning and is_plain and self.fits(meaning, inside) and self.is_expanded(meaning):
            return self.applied(meaning, name, inside.entries if meaning.parameters else (), use)
        if is_plain and not meaning and expectation(name):
            return named(use, self.expectations.moment(name, inside))
        if is_plain and not meaning and name.key.letter not in PROBABILITIES:
            values = [reader.term(entry) for entry in inside.entries]
            if len(values) == 1 and (known := self.well_known(name)):
                return named(use, self.entrywise(known, values[0]))
            if all(map(is_scalar, values)) and name.is_letter and not name.bold and "_" not in name.text:
                return self.unknown_function(name, values)
        reader.hesitate(f"nothing is known of {use.plain}")
        hidden = [self.setting.hidden_in(each) for each in (meaning, phrase) if each]
        return self.symbols.phrase(use, frozenset().union(*hidden))

    def fits(self, meaning: Meaning, inside: Node) -> bool:
        if meaning.head.key.letter == "p" and meaning.parameters and inside.kind == "name":
            return inside.text == meaning.parameters[0].text  # p(x) and p(y) are different functions
        if meaning.parameters and meaning.is_value:
            return inside.entries == meaning.parameters  # P(Ω) = 1 gives one value
        if meaning.parameters:
            return len(meaning.parameters) == len(inside.entries)
        return all(entry.kind == "name" and entry.text in self.setting.depends_on(meaning) for entry in inside.entries)

    def well_known(self, name: Node) -> Callable[[Expr], Expr] | None:
        word = plain_name(name.text).lower().rstrip("'")
        if name.text == r"\Gamma":
            return GAMMA
        is_sigmoid = name.text.rstrip("'") == r"\sigma" and "sigmoid" in self.setting.topics
        function = WELL_KNOWN.get("sigmoid" if is_sigmoid else word)
        return function and (lambda value: self.slope(function, name.text.count("'"), value))

    def unknown_function(self, name: Node, values: list[Expr]) -> Expr:
        bare = name.text.rstrip("'")
        self.reader.hesitate(f"nothing is known of the function {plain_name(bare)}")
        function = Function(plain_name(bare), arity=len(values), latex=bare)
        if len(values) > 1 and bare != name.text:
            raise Unreadable(f"{plain_name(name.text)} has several arguments")
        return function(*values) if len(values) > 1 else self.slope(function, name.text.count("'"), values[0])

    def slope(self, function: Callable[[Expr], Expr], order: int, value: Expr) -> Expr:
        if not order:
            return function(value)
        variable = self.reader.fresh_symbol("u", value)
        body = function(variable)
        for _ in range(order):
            body = t.Derivative(body, variable)
        return t.At(body, variable, value)

    def entrywise(self, function: Callable[[Expr], Expr], value: Expr) -> Expr:
        if is_scalar(value):
            return function(value)
        variable = self.reader.fresh_symbol("u", t.ONE)
        return t.Elementwise(function(variable), variable, value)

    def applied(self, meaning: Meaning, name: Node, arguments: tuple[Node, ...], use: Node) -> Expr:
        """A use of a definition: its body, with the indices and arguments of the use put in."""
        reader, head = self.reader, meaning.head
        indices = zip(head.parts, name.parts, strict=True) if head.kind == "name" else ()
        values = {own: reader.index(given) for own, given in indices if own != given}
        order = name.text.count("'") - head.text.count("'") if head.kind == "name" else 0
        pairs = list(zip(meaning.parameters, arguments, strict=True))
        self.used[meaning] = None
        if len(pairs) == 1 and (order or (meaning.body and meaning.body.letters <= {pairs[0][0].text, "e"})):
            parameter, argument = pairs[0]
            is_scalar_function = meaning.body and parameter.key not in usage(meaning.body).arrays and not parameter.bold
            if order or (is_scalar_function and meaning.body and not usage(meaning.body).indices):

                def function(value: Expr) -> Expr:
                    return self.slope(lambda at: self.body(meaning, values | {parameter: at}), order, value)

                return named(use, self.entrywise(function, reader.term(argument)))
        values |= {own: reader.term(given) for own, given in pairs if own != given}
        return named(use, self.body(meaning, values))

    def body(self, meaning: Meaning, values: dict[Node, Expr]) -> Expr:
        assert meaning.body is not None
        reader = self.reader
        symbols = {own: reader.fresh_symbol(plain_name(own.text), value) for own, value in values.items()}
        for own in set(symbols) & set(meaning.head.parts):
            symbols[own] = replace(symbols[own], integer=True)
            self.symbols.ranges.stands_for[symbols[own]] = values[own]
        self.expanding.append(meaning)
        try:
            with reader.binding(symbols):
                body = reader.term(meaning.body)
            if name := self.symbols.hides(body, (own.text for own in values)):
                raise Unreadable(f"how {name} depends on the arguments is not stated")
        except Unreadable:
            self.setting.work.opaque.add(meaning)
            raise Learnt from None
        finally:
            self.expanding.pop()
        for own, value in values.items():
            indexed = {part.text for part in meaning.body.walk() if part.kind == "name" and part.parts}
            if own.is_letter and own.text in indexed and is_scalar(value) and own in meaning.parameters:
                self.symbols.promote(value, (t.ZERO, t.ONE))
                raise ShapeError(f"{plain_name(meaning.head.text)} takes a vector")
        return substitute(body, {symbols[own]: value for own, value in values.items()})
