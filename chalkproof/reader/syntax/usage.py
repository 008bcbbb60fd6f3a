"""What the way symbols are used says about them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from ..text.vocabulary import INDEX_LETTERS
from .nodes import BIG_OPERATORS, INVERSE, TRANSPOSES, Key, Node, bound_indices, is_round, run

EXPECTATIONS = {"E": "mean", "V": "variance", "Var": "variance", "var": "variance", "Cov": "covariance"}
EXPECTATIONS |= {"cov": "covariance", "Corr": "", "corr": ""}


@dataclass
class Usage:
    names: dict[Node, None] = field(default_factory=dict)  # and calls and squares, in order
    keys: set[Key] = field(default_factory=set)
    bare: set[Key] = field(default_factory=set)  # with no bracket after them
    arrays: set[Key] = field(default_factory=set)  # transposed, in a norm, and so on
    scalars: set[Key] = field(default_factory=set)  # in a denominator or a limit
    neighbours: set[tuple[Key, Key]] = field(default_factory=set)
    sizes: set[str] = field(default_factory=set)  # in the upper limit of a sum
    indices: set[str] = field(default_factory=set)
    member_indices: set[Key] = field(default_factory=set)  # as y_i is in f_{y_i}
    sets: set[Node] = field(default_factory=set)  # that a sum runs over
    bound: set[str] = field(default_factory=set)  # by a sum or an integral
    variables: set[str] = field(default_factory=set)  # of a derivative
    differentiated: set[Node] = field(default_factory=set)
    ranges: dict[str, tuple[Node, Node]] = field(default_factory=dict)
    averaged: set[Key] = field(default_factory=set)  # inside an expectation
    unaveraged: set[Key] = field(default_factory=set)


def usage_of(nodes: Iterable[Node | None]) -> Usage:
    total = Usage()
    for node in filter(None, nodes):
        for name, found in vars(usage(node)).items():
            getattr(total, name).update(found)
    return total


@lru_cache(maxsize=1 << 10)
def usage(node: Node) -> Usage:
    found = Usage()
    _visit(node, found, averaged=False)
    return found


def expectation(name: Node) -> str:
    """Which of mean, variance and covariance a name stands for before a bracket, if any."""
    return EXPECTATIONS.get(name.key.letter.removeprefix(r"\mathrm{").rstrip("}"), "") if name.kind == "name" else ""


def is_differential(item: Node) -> bool:
    return item.is_op(r"\partial") or (item.core.is_letter and item.core.text in ("d", r"\delta"))


def derivative_parts(fraction: Node) -> tuple[Sequence[Node], list[Node]] | None:
    """For ∂f/∂x∂y, the items of f (none if they follow the fraction) and the variables."""
    if fraction.kind != "frac":
        return None
    top, bottom = (part.items for part in fraction.parts)
    if not (is_differential(top[0]) and is_differential(bottom[0]) and len(bottom) > 1 and len(bottom) % 2 == 0):
        return None
    return (top[1:], list(bottom[1::2])) if all(map(is_differential, bottom[::2])) else None


def slashed_derivatives(items: Sequence[Node]) -> Sequence[Node]:
    """The items, with each ∂f / ∂x as a fraction."""
    for slash, item in enumerate(items[:-2]):
        if item.is_op("/") and is_differential(items[slash + 1]):
            start = next((start for start in range(slash - 1, -1, -1) if is_differential(items[start])), None)
            if start is not None and not any(each.is_op(*BIG_OPERATORS, "/") for each in items[start:slash]):
                fraction = Node("frac", parts=(run(items[start:slash]), run(items[slash + 1 : slash + 3])))
                return [*items[:start], fraction, *slashed_derivatives(items[slash + 3 :])]
    return items


def _visit(node: Node, found: Usage, averaged: bool) -> None:
    items = slashed_derivatives(node.items)
    for position, item in enumerate(items):
        following = items[position + 1].core if position + 1 < len(items) else None
        previous = items[position - 1].core if position else None
        if item.core.kind == "name":
            _name(item, following if following and is_round(following) else None, found, averaged)
        if (parts := derivative_parts(item.core)) or item.is_op(r"\nabla", r"\partial"):
            found.differentiated.update(parts[0] if parts and parts[0] else items[position + 1 :])
        _evidence(item, items[position + 1 : position + 8], found)
        is_averaged = bool(previous and expectation(previous) and is_round(item.core))
        _descend(item, found, averaged or is_averaged)
    for first, second in pairwise(items):
        if first.core.kind == "name":
            found.neighbours.update((first.core.key, key) for key in _heads(second))
        if first == Node("name", "d") and second.core.kind == "name" and any(item.is_op(r"\int") for item in items):
            found.bound.add(second.core.text)


def _descend(item: Node, found: Usage, averaged: bool) -> None:
    if item.kind in ("sub", "sup", "prime", "bang"):
        _descend(item.parts[0], found, averaged)
    for part in item.parts[item.core is not item :]:
        if not (item.kind == "sup" and part in TRANSPOSES and item.core.kind != "op"):
            _visit(part, found, averaged)


def _name(item: Node, arguments: Node | None, found: Usage, averaged: bool) -> None:
    name = item.core
    found.names.update(dict.fromkeys([run([name, arguments]), item, name] if arguments else [item, name]))
    found.keys.add(name.key)
    if not (arguments and expectation(name)):
        (found.averaged if averaged else found.unaveraged).add(name.key)
    if not arguments or item.script("sup") in TRANSPOSES:
        found.bare.add(name.key)
    if name.text == "I":  # the n of I_n is a size
        return
    found.member_indices.update(index.key for index in name.parts if index.kind == "name" and index.parts)
    found.indices.update(
        letter for index in name.parts if not index.parts or index.kind != "name" for letter in index.letters
    )


def _evidence(item: Node, later: Sequence[Node], found: Usage) -> None:
    core, above = item.core, item.script("sup")
    if item.is_op(*BIG_OPERATORS):
        indices = bound_indices(item)
        found.bound.update(index.text for index in indices)
        found.sizes.update(above.letters if above else ())
        below = item.script("sub")
        found.sets.update(below.parts[1:] if below and below.text == "in" else ())
        if above and below and below.kind == "relation" and below.text == "=" and len(indices) == 1:
            found.ranges[indices[0].text] = below.parts[1], above
    elif item.is_op(r"\nabla", r"\partial"):
        variable = item.script("sub") or Node("list", parts=tuple(later[1:2] if item.is_op(r"\nabla") else ()))
        found.variables.update({variable.text} if variable.kind == "name" else variable.letters)
    elif item.is_op("tr", "det") and later:
        found.arrays.update(_heads(later[0]))
    elif above in TRANSPOSES and core.kind != "op" and core.text != "e":
        found.arrays.update(_heads(core))
        for factor in later:
            found.arrays.update(heads := list(_heads(factor)))
            if not heads or not all(key.is_capital for key in heads):
                break
    elif above == INVERSE:
        found.arrays.update(key for key in _heads(core) if key.is_capital)
    if item.kind == "bang" or core.kind == "binom":
        found.indices.update(core.letters & INDEX_LETTERS)
    if core.kind == "bracket" and core.text.startswith((r"\|", r"\langle")):
        found.arrays.update(key for entry in core.parts[0].entries for key in _heads(entry))
    elif parts := derivative_parts(core):
        found.variables.update(variable.core.text for variable in parts[1])
    elif core.kind == "frac":
        found.scalars.update(factor.core.key for factor in core.parts[1].items if factor.core.kind == "name")


def _heads(node: Node) -> Iterator[Key]:
    """The names that must be arrays if this is one: the capitals and the last factor of each term."""
    if node.script("sup") not in (None, INVERSE, *TRANSPOSES):
        return
    node = node.core
    if node.kind == "name":
        yield node.key
    elif node.kind in ("sum", "neg") or is_round(node):
        for part in node.parts:
            yield from _heads(part)
    elif node.kind == "run":
        yield from (key for item in node.parts[:-1] for key in _heads(item) if key.is_capital)
        yield from _heads(node.parts[-1])
