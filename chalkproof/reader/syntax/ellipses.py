"""What dots stand for: a₁ + a₂ + … + aₙ is a sum, and 1, …, n a range."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from .nodes import DOTS, Node, bracket, equation, run

COUNTER = Node("name", r"\iota")


def without_dots(parts: Sequence[Node], operator: str) -> list[Node]:
    """The terms or factors, with the dots and the parts on either side of them made into one ∑ or ∏ if they can be."""
    if DOTS not in parts:
        return list(parts)
    place = parts.index(DOTS)
    ends: set[tuple[Node, Node]] = set()
    if 0 < place < len(parts) - 1 and DOTS not in parts[place + 1 :]:
        pattern = _common(parts[place - 1], parts[place + 1], ends)
        if len(ends) == 1 and (pair := ends.pop())[0].kind == "number" and pair[0].text.isdigit():
            first, start = int(pair[0].text), place - 1
            while start and first and parts[start - 1] == _filled(pattern, Node("number", str(first - 1))):
                first, start = first - 1, start - 1
            below = equation(COUNTER, Node("number", str(first)))
            head = Node("sup", parts=(Node("sub", parts=(Node("op", operator), below)), pair[1]))
            is_regular = (
                start < place - 1
                or first <= 1
                or any(COUNTER in part.parts for part in pattern.walk() if part.kind in ("name", "sup"))
            )
            if is_regular and pattern.kind != "neg":
                return [*parts[:start], bracket(run([head, bracket(pattern)])), *parts[place + 2 :]]
    return list(parts)


def is_range(values: Sequence[Node]) -> bool:
    """Whether a list with dots counts up in ones, as 1, 2, …, n does, and 1, 3, …, n and x_1, …, x_n do not."""
    numbers = [int(value.text) for value in values[: values.index(DOTS)] if value.text.isdigit()]
    has_members = any(value.kind == "name" and value.parts for value in values)
    return DOTS in values[1:-1] and not has_members and all(b == a + 1 for a, b in pairwise(numbers))


def _common(before: Node, after: Node, ends: set[tuple[Node, Node]]) -> Node:
    if replace(before, parts=()) == replace(after, parts=()) and len(before.parts) == len(after.parts):
        return replace(
            before, parts=tuple(_common(*pair, ends) for pair in zip(before.parts, after.parts, strict=True))
        )
    ends.add((before, after))
    return COUNTER


def _filled(pattern: Node, value: Node) -> Node:
    return (
        value if pattern == COUNTER else replace(pattern, parts=tuple(_filled(part, value) for part in pattern.parts))
    )
