"""Reads a run of juxtaposed items: what is a factor, what is an argument, and where each argument ends."""

from __future__ import annotations

from itertools import takewhile

from ...notation import tree as t
from ...notation.expr import Expr
from ...notation.functions import COS, FUNCTIONS, LOG, MAX, MIN, SIN
from ..limits import Unreadable
from ..syntax.nodes import (
    BIG_OPERATORS,
    DOTS,
    INVERSE,
    TIMES,
    TRANSPOSES,
    Items,
    Node,
    bracket,
    is_index,
    is_round,
    run,
)
from ..syntax.usage import derivative_parts, expectation, slashed_derivatives
from . import binders, derivatives
from .parts import Reader
from .sizes import is_scalar

INDICATORS = {"I", "1", r"\mathbb{1}", r"\mathbb{I}", r"\mathcal{I}", r"\delta"}
RECIPROCALS = {"cot": lambda x: COS(x) / SIN(x), "sec": lambda x: 1 / COS(x), "csc": lambda x: 1 / SIN(x)}


def product(reader: Reader, items: Items) -> Expr:
    if DOTS in items:
        raise Unreadable("cannot tell what the dots stand for")
    items = slashed_derivatives(items)
    for place, item in enumerate(items):
        if (
            item.is_op(r"\times")
            and 0 < place < len(items) - 1
            and all(map(_is_vector, items[place - 1 : place + 2 : 2]))
        ):
            raise Unreadable("a cross product")
        if item.is_op(r"\odot") and sum(map(_is_function_letter, items[max(place - 1, 0) : place + 2])) == 2:
            raise Unreadable("a composition of functions")
        if item.is_op("|") and place:
            return product_after(reader, binders.evaluated(reader, item, items[:place]), items[place + 1 :])
    return product_after(reader, *_juxtaposed(reader, items))


def product_after(reader: Reader, value: Expr, items: Items) -> Expr:
    while items:
        operator, items = items[0], items[1:]
        if operator.is_op("/"):
            is_fraction = isinstance(value, t.Number) and bool(items) and items[0].kind == "number"
            is_short = len(items) > 1 and is_fraction != reader.choices.depart("slash", run(items))
            divisor, items = (_factor if is_short else _juxtaposed)(reader, items)
            value = divide(reader, value, divisor)
        elif operator.is_op(r"\odot"):
            other, items = _juxtaposed(reader, items)
            if is_scalar(value) and is_scalar(other):
                reader.hesitate("∘ may be composition")
            if not (is_scalar(value) or is_scalar(other)):
                reader.match("multiply entry by entry", value, other)
            value = value * other if is_scalar(value) or is_scalar(other) else t.Hadamard((value, other))
        elif operator.is_op(*TIMES):
            other, items = _juxtaposed(reader, items)
            if not (operator.is_op(r"\cdot") or is_scalar(value) or is_scalar(other)):
                reader.doubt("× or * between arrays has several meanings")
            value = (
                reader.sizes.dot(value, other) if operator.is_op(r"\cdot") else reader.sizes.multiply([value, other])
            )
        else:
            other, items = _juxtaposed(reader, [operator, *items])
            value = reader.sizes.multiply([value, other])
    return value


def _is_vector(item: Node) -> bool:
    """By its look alone, whatever the reading."""
    parts = list(item.walk())
    return any(part.bold and not part.key.is_capital for part in parts) and not any(
        part.kind == "sup" for part in parts
    )


def _is_function_letter(item: Node) -> bool:
    return item.is_letter and not item.bold and item.text in ("f", "g", "h")


def _is_infix(item: Node) -> bool:
    return item.is_op(*TIMES, "/", r"\odot")


def _juxtaposed(reader: Reader, items: Items) -> tuple[Expr, Items]:
    """The product up to the next dot or slash, and the items from there on."""
    factors: list[Expr] = []
    previous = None
    while not factors or (items and not _is_infix(items[0])):
        if previous and previous.kind == items[0].kind == "number":
            raise Unreadable("two numbers stand side by side")
        previous = items[0] if items else None
        factor, items = _factor(reader, items)
        factors.append(factor)
    return reader.sizes.multiply(factors), items


def _factor(reader: Reader, items: Items) -> tuple[Expr, Items]:
    if not items or _is_infix(items[0]):
        raise Unreadable("an operator has nothing to act on")
    first, rest = items[0], items[1:]
    if first.core.kind == "op":
        return _operation(reader, first, rest)
    if (parts := derivative_parts(first)) and not parts[0]:
        return _differentiated(reader, derivatives.variables_of(first), rest)
    if parts and rest and rest[0].core.text == "()" and len(parts[0]) == 1 and parts[0][0].kind == "name":
        point = rest[0].core.parts[0]
        if all(entry.kind in ("name", "number") for entry in point.entries):  # df/dx (a) is a value, not a product
            return reader.scripted(rest[0], derivatives.derivative_at(reader, first, point)), rest[1:]
        if reader.setting.has_parameters(parts[0][0]):
            reader.doubt("the bracket after the derivative may be the point at which it is taken")
    if rest and is_round(rest[0].core) and first.script("sup") not in TRANSPOSES:
        name, arguments = first.core, rest[0].core
        if _is_array_entry(name, rest):
            reader.doubt(f"the square brackets after {name.plain} may hold indices")
        if name.text in INDICATORS and arguments.parts[0].kind == "relation" and first.script("sub") is None:
            indicator = t.Indicator(reader.statement(arguments.parts[0]))
            return reader.scripted(rest[0], reader.scripted(first, indicator)), rest[1:]
        if name.kind == "name" and first.script("sub") is None and reader.calls.is_call(name, arguments):
            if first.script("sup") == INVERSE:
                raise Unreadable("an inverse function")
            if first.script("sup"):
                reader.hesitate("the power of a function may mean applying it again")
            value = reader.scripted(first, reader.calls.call(name, arguments))
            return reader.scripted(rest[0], value), rest[1:]
    return reader.term(first), rest


def _is_array_entry(name: Node, rest: Items) -> bool:
    """As a program writes it, in a[i] and a[i - 1][j]. A factor would need no brackets in the first."""
    indices = [item.parts[0] for item in takewhile(lambda item: item.text == "[]", rest[:2])]
    if name.kind != "name" or expectation(name) or not indices or not all(map(is_index, indices)):
        return False
    return len(indices) > 1 or indices[0].kind in ("name", "number")


def _operation(reader: Reader, operator: Node, rest: Items) -> tuple[Expr, Items]:
    name = operator.core.text
    if not rest or name in (r"\pm", r"\dots", "+", "-", "|"):
        raise Unreadable(f"cannot read {name} here")
    if name in ("sup", "inf", "arg", "argmin", "argmax") or (name in ("min", "max") and operator.script("sub")):
        raise Unreadable("an optimisation")
    if name in BIG_OPERATORS:
        return binders.reduction(reader, operator, rest), ()
    if name == r"\int":
        return binders.integral(reader, operator, rest)
    if name == "lim":
        return binders.limit(reader, operator, rest), ()
    if name in (r"\nabla", r"\partial"):
        order = {None: 1, Node("number", "2"): 2}.get(operator.script("sup"))
        if order is None or (name == r"\partial" and operator.script("sub") is None):
            raise Unreadable(f"cannot read {name} here")
        variable = derivatives.gradient_variable(reader, operator, rest)
        if variable.kind == "list" and order == 1:
            slopes = [_differentiated(reader, [each], rest) for each in variable.parts]
            row = t.Grid((tuple(slope for slope, _ in slopes),))
            return row if reader.choices.depart("layout") else t.Transpose(row), slopes[0][1]
        return _differentiated(reader, [variable] * order, rest)
    return _function(reader, operator, rest)


def _first_length(reader: Reader, items: Items) -> int:
    """How many items make the first factor: two for a call, and all for a sum or a function of the rest."""
    first = items[0]
    if first.core.kind == "op":
        return 1 + _first_length(reader, items[1:]) if items[1:] and first.core.text.isalpha() else len(items)
    is_call = items[1:] and first.core.kind == "name" and is_round(items[1].core)
    return 2 if is_call and reader.calls.is_call(first.core, items[1].core) else 1


def _differentiated(reader: Reader, variables: Items, rest: Items) -> tuple[Expr, Items]:
    if not rest:
        raise Unreadable("a derivative has nothing to act on")
    length = _first_length(reader, rest)
    last = rest[length - 1]
    if length == 2 and last.script("sup") in TRANSPOSES:  # ∇f(x)ᵀ
        return t.Transpose(derivatives.derivative(reader, [rest[0], last.core], variables)), rest[2:]
    if length < len(rest):
        later = rest[length:]
        ends_early = any(derivative_parts(item) or item.is_op(r"\nabla", r"\partial") for item in later)
        if ends_early == reader.choices.depart("derivative reach", run(rest)):
            length = len(rest)
    return derivatives.derivative(reader, rest[:length], variables), rest[length:]


def _function(reader: Reader, operator: Node, rest: Items) -> tuple[Expr, Items]:
    name, first = operator.core.text, rest[0]
    below, above = operator.script("sub"), operator.script("sup")
    if (below is not None and name != "log") or above == INVERSE or operator.kind in ("prime", "bang"):
        raise Unreadable(f"cannot read {name} here")
    outside = None
    if is_round(first.core):
        length, body = 1, first.core.parts[0]
        power_inside = name == "log" and first.script("sup") not in (None, *TRANSPOSES)
        if first.core is not first and (power_inside or name in ("tr", "det")) != reader.choices.depart("power", first):
            body = first
        else:
            outside = first
        if (
            rest[1:]
            and first.core.text == "()"
            and name in ("log", "tr")
            and not _is_infix(rest[1])
            and reader.choices.depart(
                "whole argument", run(rest), excuse=f"{name} takes in all that follows it; add brackets to settle it"
            )
        ):
            length, body, outside = len(rest), run(rest), None
    else:
        length = _argument_length(reader, rest)
        body = run(rest[:length])
    value = _apply(reader, name, body)
    if below is not None:
        value = value / LOG(reader.term(below))
    value = value if above is None else t.Pow(value, reader.term(above))
    return reader.scripted(outside, value) if outside else value, rest[length:]


def _argument_length(reader: Reader, rest: Items) -> int:
    """With no brackets, an argument runs to the next operator; or it is one factor, or all that follows."""
    shortest = _first_length(reader, rest)
    if rest[0].core.kind == "table":  # its brackets are the argument's, unless another matrix multiplies it
        rest = [*takewhile(_may_be_matrix, rest)]
    is_break = ((item.core.kind == "op" and not item.is_op("/")) or derivative_parts(item) for item in rest[shortest:])
    usual = next((place for place, stops in enumerate(is_break, shortest) if stops), len(rest))
    if usual > shortest and reader.choices.depart("short argument", run(rest)):
        return shortest
    return len(rest) if usual < len(rest) and reader.choices.depart("long argument", run(rest)) else usual


def _may_be_matrix(item: Node) -> bool:
    return any(part.kind == "table" or (part.kind == "name" and part.key.is_capital) for part in item.core.walk())


def _apply(reader: Reader, name: str, body: Node) -> Expr:
    values = [reader.term(entry) for entry in body.entries]
    if name in ("max", "min") and len(values) > 1:
        return (MAX if name == "max" else MIN)(*values)
    if len(values) > 1 or name in ("max", "min"):
        raise Unreadable(f"cannot read {name} of {bracket(body)}")
    if name in ("tr", "det"):
        return (t.Trace if name == "tr" else t.Determinant)(reader.sizes.squared(values[0]))
    if name == "diag":
        return t.Diag(values[0])
    if not is_scalar(values[0]):
        reader.doubt(f"{name} of an array has several meanings")
    return (RECIPROCALS.get(name) or FUNCTIONS[name])(values[0])


def divide(reader: Reader, numerator: Expr, denominator: Expr) -> Expr:
    if not is_scalar(denominator):
        reader.match("divide by", t.ONE, denominator)
    if "whole division" in reader.setting.topics:
        reader.doubt("the division may drop its remainder")
    return t.Div(numerator, denominator)
