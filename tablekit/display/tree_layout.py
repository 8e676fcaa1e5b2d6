"""A layout for trees, after Reingold and Tilford, and lanes that keep information sets apart."""

from collections.abc import Hashable, Mapping, Sequence
from heapq import heappop, heappush
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)
Outline = list[tuple[float, float]]
"""For each level of a subtree, its first and last row, measured from its root."""

COUSINS = 1.15
"""Rows between nodes of different parents; siblings are one row apart."""


def tree_rows(root: Node, children: Mapping[Node, Sequence[Node]]) -> dict[Node, float]:
    """Each node's row, from 0. No edges cross, a parent is centred on its children, and like subtrees look alike.

    The cost is the number of nodes times the depth, at most.
    """
    order = [root]
    for node in order:
        order += children.get(node, ())
    outlines: dict[Node, Outline] = {}
    rows: dict[Node, float] = {root: 0}
    for node in reversed(order):
        below = children.get(node, ())
        outline, offsets = _pack([outlines.pop(child) for child in below]) if below else ([], [])
        rows.update(zip(below, offsets, strict=True))
        outlines[node] = [(0, 0), *outline]
    for node in order:
        for child in children.get(node, ()):
            rows[child] += rows[node]
    top = min(rows.values())
    return {node: rows[node] - top for node in order}


def _pack(subtrees: list[Outline]) -> tuple[Outline, list[float]]:
    """Set subtrees as close as their outlines allow: the joint outline and each one's offset from the middle."""
    joint = subtrees[0]
    offsets = [0.0]
    for outline in subtrees[1:]:
        overlaps = [last - first for (_, last), (first, _) in zip(joint, outline, strict=False)]
        shift = max([overlaps[0] + 1, *(overlap + COUSINS for overlap in overlaps[1:])])
        for level, (first, last) in enumerate(outline):
            if level < len(joint):
                joint[level] = joint[level][0], last + shift
            else:
                joint.append((first + shift, last + shift))
        offsets.append(shift)
    middle = offsets[-1] / 2
    return [(first - middle, last - middle) for first, last in joint], [offset - middle for offset in offsets]


def lanes(spans: Mapping[Node, tuple[float, float]]) -> dict[Node, int]:
    """A lane for each span, so that spans in one lane never overlap, in the fewest lanes."""
    busy: list[tuple[float, int]] = []
    free: list[int] = []
    found = {}
    for name, (first, last) in sorted(spans.items(), key=lambda item: item[1]):
        while busy and busy[0][0] < first:
            heappush(free, heappop(busy)[1])
        found[name] = heappop(free) if free else len(busy)
        heappush(busy, (last, found[name]))
    return found
