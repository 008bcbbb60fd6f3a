"""Where the nodes and edges of a dependency graph go. Nodes are numbered so that each follows those it uses."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import fmean

from ..memo import memoised

BOX_WIDTH, BOX_HEIGHT = 148, 46
ROW_HEIGHT, MARGIN = 26, 240  # of a list with arcs
_GAP, _RISE, _BOXES_IN_A_ROW, _SWEEPS = 14, 34, 4, 4

Edge = tuple[int, int]  # from what is used to what uses it


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    corners: tuple[tuple[int, int], ...]  # the top left of each node
    paths: tuple[tuple[int, int, str], ...]  # each edge with its SVG path


def arcs(count: int, edges: Iterable[Edge]) -> Drawing:
    """One node a row, with the edges as arcs in the margin. It stays legible however many nodes there are."""
    paths = []
    for used, user in sorted(edges):
        top, bottom = ((row + 0.5) * ROW_HEIGHT for row in (used, user))
        bend = round((MARGIN - 4) * 4 / 3 * (abs(user - used) / count) ** 0.5)
        paths.append(
            (used, user, f"M{MARGIN} {top:g}C{MARGIN - bend} {top:g} {MARGIN - bend} {bottom:g} {MARGIN} {bottom:g}")
        )
    return Drawing(MARGIN, count * ROW_HEIGHT, tuple((MARGIN, row * ROW_HEIGHT) for row in range(count)), tuple(paths))


@memoised
def layers(count: int, edges: tuple[Edge, ...]) -> Drawing:
    """Rows of boxes, each below all that it uses. An edge that other edges imply is left out."""
    kept = essential(count, edges)
    row = _rows(count, kept)
    routes = {}
    for used, user in kept:  # a long edge gets a waypoint in each row that it crosses
        crossed = range(row[used] + 1, row[user])
        routes[used, user] = [used, *range(len(row), len(row) + len(crossed)), user]
        row.extend(crossed)
    widths = [BOX_WIDTH] * count + [0] * (len(row) - count)
    x = _columns(row, widths, [link for route in routes.values() for link in pairwise(route)])
    y = [level * (BOX_HEIGHT + _RISE) for level in row]

    def path(route: list[int]) -> str:
        bends = (
            f"V{y[a] + BOX_HEIGHT}C{x[a]} {y[b] - _RISE // 2} {x[b]} {y[b] - _RISE * 2 // 3} {x[b]} {y[b] - 5}"
            for a, b in pairwise(route)
        )
        return f"M{x[route[0]]} {y[route[0]] + BOX_HEIGHT}{''.join(bends)}v4m-3 -5l3 5l3 -5"

    return Drawing(
        max(centre + width // 2 for centre, width in zip(x, widths, strict=True)) + 1,
        max(y) + BOX_HEIGHT,
        tuple((x[node] - BOX_WIDTH // 2, y[node]) for node in range(count)),
        tuple((*edge, path(route)) for edge, route in routes.items()),
    )


def essential(count: int, edges: Iterable[Edge]) -> list[Edge]:
    """The transitive reduction."""
    uses = defaultdict(set)
    for used, user in edges:
        uses[user].add(used)
    beneath: list[int] = []  # for each node, all that it rests on, as bits
    kept = []
    for user in range(count):
        reached = 0
        for used in sorted(uses[user], reverse=True):
            if not reached >> used & 1:
                kept.append((used, user))
                reached |= beneath[used] | 1 << used
        beneath.append(reached)
    return sorted(kept)


def _rows(count: int, edges: Sequence[Edge]) -> list[int]:
    """Rows are filled from the top or from the bottom, whichever makes the edges shorter."""
    last = count - 1
    heights = _depths(count, [(last - user, last - used) for used, user in edges])
    choices = [max(heights) - height for height in reversed(heights)], _depths(count, edges)
    return min(choices, key=lambda row: sum(row[user] - row[used] for used, user in edges))


def _depths(count: int, edges: Sequence[Edge]) -> list[int]:
    """Each node goes in the first row below what it uses that has room."""
    depths: list[int] = []
    filled: Counter[int] = Counter()
    for node in range(count):
        depth = max((depths[used] + 1 for used, user in edges if user == node), default=0)
        while filled[depth] == _BOXES_IN_A_ROW:
            depth += 1
        filled[depth] += 1
        depths.append(depth)
    return depths


def _columns(row: Sequence[int], widths: Sequence[int], links: Sequence[Edge]) -> list[int]:
    """Centres found by sweeping up and down, drawing each node towards its neighbours in the row before."""
    members, above, below = defaultdict(list), defaultdict(list), defaultdict(list)
    for node, level in enumerate(row):
        members[level].append(node)
    for upper, lower in links:
        above[lower].append(upper)
        below[upper].append(lower)
    room = max(sum(widths[node] + _GAP for node in nodes) for nodes in members.values())
    x = [room / 2] * len(row)
    for upwards in [True, False] * _SWEEPS + [True]:
        neighbours = below if upwards else above
        for level in sorted(members, reverse=upwards):
            wish = {node: fmean(x[other] for other in neighbours[node] or [node]) for node in members[level]}
            nodes = sorted(wish, key=wish.__getitem__)
            centres = _pack([wish[node] for node in nodes], [widths[node] + _GAP for node in nodes], room)
            for node, centre in zip(nodes, centres, strict=True):
                x[node] = centre
    left = min(centre - width / 2 for centre, width in zip(x, widths, strict=True))
    return [round(centre - left) + 1 for centre in x]


def _pack(wishes: Sequence[float], widths: Sequence[int], room: float) -> list[float]:
    """The centres nearest to the wishes that keep their order and do not overlap, by pooling adjacent violators."""
    offsets = [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    pools: list[list[float]] = []
    for wish, offset in zip(wishes, offsets, strict=True):
        pools.append([wish - offset])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            last = pools.pop()
            pools[-1] += last
    shifts = [min(max(fmean(pool), 0), room - sum(widths)) for pool in pools for _ in pool]
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]
