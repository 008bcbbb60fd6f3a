"""Derivatives and gradients: what they act on, what they are taken by, and how they are laid out."""

from __future__ import annotations

from ...notation import tree as t
from ...notation.expr import Expr
from ...notation.scope import substitute
from ...notation.shapes import shape
from ...notation.traversal import base_of, free_symbols, walk
from ..limits import Unreadable
from ..syntax.nodes import TRANSPOSES, Items, Node, bracket, is_round, plain_name, run
from ..syntax.usage import derivative_parts
from ..text.vocabulary import CONSTANTS
from .parts import Reader
from .sizes import is_scalar


def derivative(reader: Reader, body: Items, variables: Items) -> Expr:
    variable, *others = variables
    name, script = variable.core, variable.script("sup")
    if is_round(name):
        return derivative(reader, body, [name.parts[0], *others])
    if name.kind != "name":
        raise Unreadable("a derivative is taken by something other than a symbol")
    frozen = set(reader.calls.frozen)
    reader.calls.frozen.add(name.key)
    try:
        by = reader.term(name)
        inside = derivative(reader, body, others) if others else reader.product(body)
    finally:
        reader.calls.frozen = frozen
    _check_dependence(reader, inside, by, name, body)
    slope: Expr = t.Derivative(inside, by)
    if script in TRANSPOSES:
        slope = t.Transpose(slope)
    elif script == Node("number", "2"):
        slope = slope / (2 * by)
    elif script is not None:
        raise Unreadable("a derivative is taken by something other than a symbol")
    if not is_scalar(slope) and not is_scalar(by):
        is_vector = t.ONE in shape(by)
        if reader.choices.depart("layout", excuse="" if is_vector else "the gradient is laid out transposed"):
            slope = t.Transpose(slope)
    point = reader.term(name)
    return t.At(slope, by, point) if point != by and isinstance(by, t.Symbol) else slope


def derivative_at(reader: Reader, fraction: Node, point: Node) -> Expr:
    """∂f/∂x (a, b), for a function defined as f(x, y)."""
    name = fraction.parts[0].items[1]
    meaning = reader.setting.meaning(name)
    parameters = meaning.parameters if meaning and meaning.parameters else point.entries
    if len(parameters) != len(point.entries) or any(parameter.kind != "name" for parameter in parameters):
        raise Unreadable(f"cannot tell what the arguments of {plain_name(name.text)} are")
    arguments = bracket(Node("list", point.text, parameters) if point.kind == "list" else parameters[0])
    slope = derivative(reader, [name, arguments], variables_of(fraction))
    values = {
        reader.term(own): reader.term(given)
        for own, given in zip(parameters, point.entries, strict=True)
        if own != given
    }
    if not all(isinstance(own, t.Symbol) for own in values):
        raise Unreadable(f"cannot tell what the arguments of {plain_name(name.text)} are")
    return substitute(slope, values)  # type: ignore[arg-type]


def _check_dependence(reader: Reader, inside: Expr, by: Expr, name: Node, body: Items) -> None:
    base = base_of(by)
    if base is None:
        raise Unreadable(f"{plain_name(name.text)} is both defined and the variable of a derivative")
    if hidden := reader.symbols.hides(inside - by, [name.text]):
        raise Unreadable(f"how {hidden} depends on {base.name} is not stated")
    setting = reader.setting
    recurs = any(each.is_near(setting.chain) for each in setting.knowledge.recurrences.around(name.key, setting.chain))
    others = [part for part in walk(inside) if isinstance(part, t.Indexed) and part.base == base and part != by]
    if (meaning := setting.meaning(name)) and meaning.is_near(setting.chain) and not meaning.parameters:
        letters = setting.depends_on(meaning) - CONSTANTS - {name.text}
        if len(letters) == 1 and letters <= run(body).letters:
            raise Unreadable(f"the definition of {base.name} ties {plain_name(min(letters))} to it")
    if recurs and others:
        raise Unreadable(f"a recurrence ties {others[0]} to {by}")
    if base not in free_symbols(inside):
        is_one_name = len(body) == 1 and not is_round(body[0]) and free_symbols(inside)
        if is_one_name or not isinstance(inside, t.Mul | t.Number):
            raise Unreadable(f"how {run(body).plain} depends on {base.name} is not stated")
        reader.doubt(f"the symbols may depend on {base.name}")


def gradient_variable(reader: Reader, operator: Node, body: Items) -> Node:
    """The subscript of ∇ or ∂, or else the argument of the function after it."""
    if below := operator.script("sub"):
        return below
    meaning = reader.setting.meaning(body[0]) if body[0].kind == "name" else None
    if body[1:] and body[0].kind == "name" and is_round(body[1].core):
        arguments = body[1].core.parts[0]
        if all(entry.kind == "name" for entry in arguments.entries) and not {"|", ";"} & set(arguments.text.split()):
            return arguments
    elif meaning and meaning.parameters:
        parameters = meaning.parameters
        return Node("list", " ".join("," * (len(parameters) - 1)), parameters) if parameters[1:] else parameters[0]
    raise Unreadable("cannot tell which variable the gradient is taken by")


def variables_of(fraction: Node) -> list[Node]:
    """Those of a derivative written as a fraction, each as often as its order."""
    parts, order = derivative_parts(fraction), fraction.parts[0].items[0].script("sup")
    assert parts is not None
    if order is None:
        return parts[1]
    if order.text not in ("2", "3", "4"):
        raise Unreadable("a derivative of general order")
    if len(parts[1]) == 1 and parts[1][0].kind == "sup" and parts[1][0].parts[1] == order:
        return [parts[1][0].parts[0]] * int(order.text)
    if len(parts[1]) != int(order.text):
        raise Unreadable("the order of the derivative does not match its variables")
    return [variable.core if variable.script("sup") in TRANSPOSES else variable for variable in parts[1]]


def primed(reader: Reader, value: Expr) -> Expr:
    variables = [symbol for symbol in free_symbols(value) if not symbol.integer]
    variables = [symbol for symbol in variables if symbol.name == "x"] or variables
    if not is_scalar(value) or len(variables) != 1 or variables[0].slots or reader.symbols.hidden:
        raise Unreadable("cannot tell what the prime means")
    if len(free_symbols(value)) > 1:
        reader.hesitate("the other symbols may be functions")
    return t.Derivative(value, variables[0])
