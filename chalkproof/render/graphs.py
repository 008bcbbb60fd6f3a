"""The dependency graphs, read off the report."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ..book.report import Assumption, Chapter, Definition, Derivation, Erratum, Item, Report
from ..book.uses import in_order
from . import layout

MAX_BOXES = 24  # in the graph of one result, which then shows the nearest


@dataclass(frozen=True)
class Graph:
    nodes: Sequence[Item | Chapter]
    drawing: layout.Drawing
    is_partial: bool = False


def is_node(item: Item) -> bool:
    """Definitions, hypotheses and results. A document's steps have no names to go by."""
    is_result = isinstance(item, Derivation) and not isinstance(item, Erratum) and bool(item.title)
    return is_result or isinstance(item, Definition | Assumption)


def beneath(item: Item, report: Report) -> Graph:
    """An item and all that it rests on."""
    found = [item.id]
    for name in found:  # nearest first
        found += [used for used in _uses(name, report) if used not in found]
        if len(found) > MAX_BOXES:
            break
    names, edges = _sorted(found[:MAX_BOXES], lambda name: _uses(name, report))
    return Graph([report.items[name] for name in names], layout.layers(len(names), edges), len(found) > MAX_BOXES)


def of_chapters(report: Report) -> Graph:
    chapters = {chapter.slug: chapter for chapter in report.chapters}

    def uses(slug: str) -> list[str]:
        items = filter(is_node, chapters[slug].items)
        return [report.items[used].chapter for item in items for used in _uses(item.id, report)]

    slugs, edges = _sorted(list(chapters), uses)
    return Graph([chapters[slug] for slug in slugs], layout.layers(len(slugs), edges))


def of_book(report: Report) -> Graph:
    """Every node in the book's order, with a row for each chapter's title."""
    nodes: list[Item | Chapter] = []
    for chapter in report.chapters:
        if items := list(filter(is_node, chapter.items)):
            nodes += [chapter, *items]
    row = {node.id: place for place, node in enumerate(nodes) if isinstance(node, Item)}
    names, edges = _sorted(list(row), lambda name: _uses(name, report))
    kept = [(row[names[used]], row[names[user]]) for used, user in layout.essential(len(names), edges)]
    return Graph(nodes, layout.arcs(len(nodes), kept))


def _uses(name: str, report: Report) -> list[str]:
    return [used for used in report.items[name].uses if used in report.items]


def _sorted(names: list[str], uses: Callable[[str], Iterable[str]]) -> tuple[list[str], tuple[layout.Edge, ...]]:
    """The names, each after those that it uses, and the edges by place. An edge that would close a cycle is dropped."""
    wanted = set(names)
    ordered = in_order(names, lambda name: [used for used in uses(name) if used in wanted])
    place = {name: position for position, name in enumerate(ordered)}
    edges = [(place[used], user) for name, user in place.items() for used in uses(name) if place.get(used, user) < user]
    return ordered, tuple(edges)
