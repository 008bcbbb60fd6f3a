"""Sums, products, integrals and limits, and how far each of them reaches."""

from __future__ import annotations

from ...notation import tree as t
from ...notation.expr import Expr
from ...notation.shapes import is_infinite, size
from ...notation.traversal import free_symbols
from ..limits import Unreadable
from ..syntax.ellipses import is_range
from ..syntax.nodes import (
    DOTS,
    Items,
    Node,
    bound_indices,
    bound_letters,
    bracket,
    is_index,
    is_round,
    negated,
    run,
    total,
)
from ..syntax.usage import usage
from .parts import Reader
from .sizes import Range


def run_on(reader: Reader, terms: Items) -> list[Node]:
    """The terms of a sum, after each ∑ or ∫ has taken those that still belong to it."""
    done, position = [], 0
    while position < len(terms):
        term, position = terms[position], position + 1
        is_negative, items = term.kind == "neg", term.unsigned.items
        for place, item in enumerate(items[:-1]):
            body = items[place + 1 :]
            if item.is_op(r"\sum", r"\int") and (reach := _reach(reader, item, body, terms[position:])):
                sign_inside = is_negative and reader.choices.depart("sign inside", term)
                inside = total([negated(run(body), sign_inside), *terms[position : position + reach]])
                term = negated(run([*items[: place + 1], bracket(inside)]), is_negative and not sign_inside)
                position += reach
                break
        done.append(term)
    return done


def _reach(reader: Reader, operator: Node, body: Items, later: Items) -> int:
    """How many of the later terms an operator takes."""
    if operator.is_op(r"\int"):
        ends = (number for number, term in enumerate([run(body), *later]) if _differential(term.unsigned.items))
        return next(ends, 0)
    letters, reach = bound_letters(operator), 0
    for number, term in enumerate(later, 1):
        if any(letters & bound_letters(item) for item in term.unsigned.items):
            break
        reach = number if letters & term.letters else reach
    if reach and reader.choices.depart("sum stops", operator, body[0]):
        return 0
    is_unbracketed = reach or not letters & run(body).letters
    has_next = reach < len(later) and not any(item.is_op(r"\sum") for item in later[reach].unsigned.items)
    may_go_on = is_unbracketed and has_next
    excuse = "the sum takes in the next term; add brackets to settle it"
    return reach + bool(may_go_on and reader.choices.depart("sum goes on", operator, body[0], excuse=excuse))


def reduction(reader: Reader, operator: Node, body: Items) -> Expr:
    indices = _indices(reader, operator, run(body))
    letters = {index.text for index in indices}
    end = max((place + 1 for place in range(len(body)) if _has_free(body, place, letters)), default=len(body))
    end += end < len(body) and is_round(body[end].core) and body[end - 1].kind == "name"
    if operator.is_op(r"\prod") and end < len(body):
        another_follows = any(item.is_op(r"\prod") for item in body[end : end + 2])
        if another_follows != reader.choices.depart("product stops", operator, body[end]):
            return reader.product_after(reduction(reader, operator, body[:end]), body[end:])
    return _nested(reader, operator, indices, body)


def _has_free(items: Items, place: int, letters: set[str]) -> bool:
    """Whether one of the letters is in this item, and no ∑ or ∏ up to there has bound it again."""
    return bool(items[place].letters & letters.difference(*map(bound_letters, items[: place + 1])))


def _indices(reader: Reader, operator: Node, body: Node) -> tuple[Node, ...]:
    indices, below = bound_indices(operator), operator.script("sub")
    if below is None:
        free = [letter for letter in sorted(usage(body).indices & body.letters) if not reader.ranges.is_bound(letter)]
        indices = tuple(Node("name", letter) for letter in free) if len(free) == 1 else ()
    elif below.kind == "relation" and below.text in ("!=", "<", ">") and all(part.is_letter for part in below.parts):
        first, second = below.parts
        everywhere = all(second.text in side.letters for side in reader.setting.sides)
        if first in reader.local and second not in reader.local:
            indices = (second,)
        elif second not in reader.local and second.text in body.letters:
            indices = indices if everywhere != reader.choices.depart("pairs", operator) else below.parts
    if not indices:
        raise Unreadable("cannot tell what the sum or product runs over")
    return indices


def _nested(reader: Reader, operator: Node, indices: Items, body: Items) -> Expr:
    index, below = indices[0], operator.script("sub")
    variable = reader.variable(index, integer=True)
    extent, conditions, is_set = _extent(reader, operator, variable, below.entries if below else ())
    lower, upper = extent or reader.sizes.range_of(reader.ranges.count(variable))
    reader.ranges.imply(size(lower - 1), upper)
    element: Expr = variable
    if is_set or (not extent and not is_index(index)):  # its values are not the numbers that count them
        element = t.Indexed(t.Symbol(variable.name, slots=1, latex=f"{{{index.text}}}_{{#1}}"), (variable,))
        if not is_set:
            reader.hesitate("the set that the sum runs over is not stated")
    with reader.binding({index: variable}, {index: element}), reader.ranges.running({variable: extent}):
        inside = _nested(reader, operator, indices[1:], body) if indices[1:] else reader.product(body)
        where = [reader.statement(condition) for condition in conditions if not indices[1:]]
    kind = "sum" if operator.is_op(r"\sum") else "product"
    condition = None if not where else where[0] if len(where) == 1 else t.And(tuple(where))
    return t.Reduce(inside, variable, kind, lower, upper, condition)  # type: ignore[arg-type]


def _extent(reader: Reader, operator: Node, variable: t.Symbol, below: Items) -> tuple[Range | None, list[Node], bool]:
    """The written range, the further conditions, and whether the range counts the members of a set."""
    above = operator.script("sup")
    lower: Expr = t.ONE
    upper, is_set = reader.term(above) if above else None, False
    conditions = []
    for entry in below:
        relations, sides = entry.text.split(), entry.parts
        if entry.kind != "relation":
            continue
        if relations == ["="] and sides[0].is_letter:
            lower = reader.term(sides[1])
        elif relations == ["in"] and DOTS in (values := sides[1].parts[0].entries if sides[1].parts else ()):
            if not is_range(values):
                raise Unreadable("cannot tell what the dots stand for")
            lower, upper = reader.term(values[0]), reader.symbols.dimension(values[-1])
        elif relations == ["in"] and sides[1].kind == "name":
            upper, is_set = reader.cardinality(sides[1]), True
        elif len(sides) > 2 and relations[0] == relations[-1] == "<=":
            lower, upper = reader.term(sides[0]), reader.symbols.dimension(sides[-1])
            conditions += [Node("relation", " ".join(relations[1:-1]), sides[1:-1])] * (len(sides) > 3)
        elif relations == [">="] and sides[1].kind == "number" and not above:
            lower, upper = reader.term(sides[1]), t.INFINITY
        else:
            conditions.append(entry)
    if upper is None and lower != t.ONE:
        upper = reader.ranges.count(variable)
    return None if upper is None else (lower, upper), conditions, is_set


def _differential(items: Items) -> int | None:
    """One past the place of the last d in dx."""
    places = (place for place in range(len(items) - 1, 0, -1) if items[place - 1] == Node("name", "d"))
    return next((place for place in places if items[place].kind == "name"), None)


def integral(reader: Reader, operator: Node, items: Items) -> tuple[Expr, Items]:
    """The integral, and the items that are left after its differential."""
    lower, upper = operator.script("sub"), operator.script("sup")
    if lower is None or upper is None:
        raise Unreadable("an integral without both limits")
    if len(items) == 1 and is_round(items[0]) and items[0].parts[0].kind == "sum":  # made by `run_on`
        *terms, last = items[0].parts[0].parts
        if (place := _differential(last.unsigned.items)) and place > 1:
            tail = last.unsigned.items
            items = [bracket(total([*terms, negated(run(tail[: place - 1]), last.kind == "neg")])), *tail[place - 1 :]]
    depth = 1
    for place in range(len(items) - 1):
        depth += items[place].is_op(r"\int") - (items[place] == Node("name", "d") and items[place + 1].kind == "name")
        if depth == 0:
            name = items[place + 1]
            variable = reader.variable(name)
            inside = _over(reader, name, variable, items[:place] or [Node("number", "1")])
            return t.Integral(inside, variable, reader.term(lower), reader.term(upper)), items[place + 2 :]
    raise Unreadable("an integral without its dx")


def _over(reader: Reader, name: Node, variable: t.Symbol, body: Items) -> Expr:
    with reader.binding({name: variable}):
        inside = reader.product(body)
    if hidden := reader.symbols.hides(inside, [name.text]):
        raise Unreadable(f"how {hidden} depends on {variable.name} is not stated")
    if free_symbols(inside) and variable not in free_symbols(inside):
        reader.doubt(f"the symbols may depend on {variable.name}")
    return inside


def limit(reader: Reader, operator: Node, body: Items) -> Expr:
    below = operator.script("sub")
    if below is None or below.text != "to" or not below.parts[0].is_letter:
        raise Unreadable("cannot tell what tends to what in the limit")
    name, point = below.parts
    side = point.script("sup")
    is_one_sided = side is not None and side.is_op("+", "-")
    variable = reader.variable(name)
    inside, value = _over(reader, name, variable, body), reader.term(point.parts[0] if is_one_sided else point)
    reader.hesitate("the limit may be over integers, or take in more terms")
    return t.Limit(inside, variable, value, side.text if side and is_one_sided else "+-")  # type: ignore[arg-type]


def evaluated(reader: Reader, scripts: Node, body: Items) -> Expr:
    """A bar or a bracket with limits, as after integrating, or with x = a below it."""
    below, above = scripts.script("sub"), scripts.script("sup")
    names = [part.parts[0] for part in (below, above) if part and part.text == "=" and part.parts[0].is_letter]
    names += [Node("name", letter) for letter in sorted(reader.setting.around.bound & run(body).letters - {"d"})]
    if below is None or not names:
        raise Unreadable("cannot tell which variable is being evaluated")
    variable = reader.variable(names[0])
    inside = _over(reader, names[0], variable, body)
    ends = [reader.term(end.parts[1] if end.text == "=" else end) for end in (above, below) if end]
    values = [t.Limit(inside, variable, end) if is_infinite(end) else t.At(inside, variable, end) for end in ends]
    if scripts.core.kind == "op" and any(side.kind == "sum" for side in reader.setting.sides):
        reader.doubt("the bar may take in more of the formula")
    return values[0] - values[1] if above else values[0]
