"""Definitions, distributions, an author's own functions, and named assumptions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..notation import tree as t
from ..notation.definitions import Definition
from ..notation.expr import Expr, NotationError, lift
from ..notation.functions import FUNCTIONS, Function
from ..notation.meaning import declared, meaning
from ..notation.scope import substitute
from ..notation.shapes import SCALAR, ShapeError, check, shape
from ..notation.traversal import free_symbols, walk
from ..verdict import Status
from .declarations import is_index, sign_of
from .domains import is_statement, only_where, requirements, status
from .entries import Covers, Entry, formula
from .existence import impossibility
from .vocabulary import Piecewise, variable

WHOLE_LINE = (-t.INFINITY, t.INFINITY)


@dataclass(frozen=True)
class Defined(Definition):
    """Equal to the same definition in a script that was loaded again, so that verdicts can be remembered."""

    bounds: tuple[Expr, Expr] | None = None  # of a distribution's variable
    entry: Entry | None = field(default=None, compare=False, repr=False)

    def __call__(self, *values: Any) -> t.Named:
        arguments = tuple(map(lift, values))
        if len(arguments) != len(self.parameters):
            return super().__call__(*arguments)  # raises
        pairs = dict(zip(self.parameters, arguments, strict=True))
        try:
            shapes = [shape(argument) for argument in arguments]
        except ShapeError:
            # The verifier rejects the line, as an erratum may intend. No substitution can make this value fit.
            return t.Named(self, arguments, t.Add((*arguments, t.FALSE)))
        scalar = not is_statement(self.body) and shape(self.body) == SCALAR
        if scalar and len(shapes) == 1 and shape(self.parameters[0]) == SCALAR != shapes[0]:
            value: Expr = t.Elementwise(self.body, self.parameters[0], arguments[0])
        else:
            value = super().__call__(*arguments).value
        needs = [need for pair in pairs.items() for need in requirements(*pair) if not self._always(need)]
        return t.Named(self, arguments, only_where(needs, value))

    def _always(self, need: Expr) -> bool:
        if status(need) == Status.REFUTED and not free_symbols(need):
            raise NotationError(f"{self.name} is not defined here: it needs {need}")
        return status(need) == Status.PROVED

    def _repr_latex_(self) -> str:
        from ..notation.latex import latex

        return f"$${latex(self(*self.parameters))} := {latex(self.body)}$$"


@dataclass(eq=False, kw_only=True)
class DefinitionEntry(Entry):
    definition: Defined = field(init=False)


@dataclass(eq=False, kw_only=True)
class AssumptionEntry(Entry):
    statements: Callable[[], tuple[Expr, ...]]  # made late: a function's derivative may name the function
    function: Function | None = None


def define(name: str, *parts: Any, latex: str = "", title: str = "", prose: str = "", covers: Covers = ()) -> Any:
    """Name a formula: `define("J", theta, body)` is used as `J(theta)`, and `define("r", body)` as `r`."""
    definition = _define(DefinitionEntry(name=name, title=title, prose=prose, covers=covers), parts, latex)
    return definition if definition.parameters else definition()


def distribution(
    name: str,
    *parts: Any,
    over: tuple[Any, Any] = WHOLE_LINE,
    latex: str = "",
    title: str = "",
    prose: str = "",
    covers: Covers = (),
) -> Defined:
    """A density, or a mass function if its first parameter, the random variable, is an integer."""
    if len(parts) < 2 or len(over) != 2:
        raise NotationError('write distribution("p", y, *parameters, density, over=(lowest, highest))')
    entry = DefinitionEntry(name=name, title=title, prose=prose, covers=covers)
    return _define(entry, parts, latex, (lift(over[0]), lift(over[1])))


def _define(
    entry: DefinitionEntry, parts: tuple[Any, ...], latex: str, bounds: tuple[Expr, Expr] | None = None
) -> Defined:
    if not parts or not isinstance(entry.name, str):
        raise NotationError('write define("name", *parameters, body)')
    listed = parts[0] if len(parts) == 2 and isinstance(parts[0], tuple | list) else parts[:-1]
    parameters, body = tuple(map(variable, listed)), formula(parts[-1])
    if len(set(parameters)) < len(parameters):
        raise NotationError(f"{entry.name} has the same parameter twice")
    for symbol in parameters:
        if symbol.slots:
            raise NotationError(f"the family {symbol.name} cannot be a parameter: just use it in the body")
    if bounds and bounds != WHOLE_LINE:
        body = Piecewise((body, meaning(t.Between(parameters[0], *bounds))), (0, True))
    check(body) if is_statement(body) else shape(body)
    for symbol in free_symbols(body):
        if is_index(symbol) and symbol not in parameters:
            raise NotationError(f"the index {symbol.name} is free in {entry.name}: make it a parameter, or sum over it")
    entry.definition = Defined(entry.name, parameters, body, latex, bounds, entry)
    return entry.declare().definition


def supports(line: Expr, assumed: tuple[Expr, ...]) -> Iterator[Expr]:
    """That each free index at which the line takes a mass function is an outcome, unless something is said of it."""
    loose = set(free_symbols(line)) - set(free_symbols(t.And(assumed)))
    for node in walk(line):
        match node:
            case t.Named(Defined(bounds=(_, _)), (t.Symbol() as outcome, *_), t.Piecewise(((_, inside), _))):
                if outcome in loose and is_index(outcome):
                    yield inside


@dataclass(frozen=True)
class OwnFunction(Function):
    entry: Entry | None = field(default=None, compare=False, repr=False)


def function(
    name: str,
    *,
    derivative: Callable[[Expr], Any] | None = None,
    domain: Callable[[Expr], Any] | None = None,
    latex: str = "",
    title: str = "",
    prose: str = "",
    covers: Covers = (),
    **sign: bool,
) -> Function:
    """A smooth function of one scalar, of which only its derivative, domain and sign are known."""
    if name in FUNCTIONS:
        raise NotationError(f"{name} is built in: import it from chalkproof, or choose another name")
    point = t.Symbol("t")

    def closed(rule: Callable[[Expr], Any]) -> Callable[[Expr], Expr]:
        def at(argument: Expr) -> Expr:
            # A hidden parameter would count as a constant in every derivative by it.
            if others := [symbol.name for symbol in free_symbols(lift(rule(t.Symbol("")))) if symbol.name]:
                raise NotationError(f"{name} can depend on its argument alone, not on {others[0]}: use define")
            return substitute(lift(rule(t.Symbol(""))), {t.Symbol(""): argument})

        return at

    def statements() -> tuple[Expr, ...]:
        if cause := impossibility(made):
            raise NotationError(f"there is no such function as {name}: {cause}")
        facts = [*declared(t.Symbol("", sign=made.sign), made(point)).children]
        if made.slope:
            facts.insert(0, t.Relation("=", t.Derivative(made(point), point), made.slope(point)))
        return tuple(t.Implies(made.domain(point), fact) if made.domain else fact for fact in facts)

    title = title or f"{name} is a smooth function"
    entry = AssumptionEntry(name=name, title=title, prose=prose, covers=covers, statements=statements)
    slope, inside = derivative and closed(derivative), domain and closed(domain)
    made = entry.function = OwnFunction(name, slope=slope, domain=inside, sign=sign_of(sign), latex=latex, entry=entry)
    entry.declare()
    return made


def assumption(*statements: Any, title: str, prose: str = "", covers: Covers = ()) -> AssumptionEntry:
    """A hypothesis with a place of its own on the page, to hand to `d.assume`."""
    parts = tuple(map(formula, statements))
    check(t.And(parts))
    name = title.lower()
    return AssumptionEntry(name=name, title=title, prose=prose, covers=covers, statements=lambda: parts).declare()
