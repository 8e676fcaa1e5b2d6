"""Where each part of a game tree goes, in pixels. The root is on the left, so that moves read as ordinary text."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from math import inf

from tablekit.core.cardgame import CardGame
from tablekit.core.protocol import Game
from tablekit.core.seating import named
from tablekit.display import theme
from tablekit.display.tree_layout import lanes, tree_rows

Point = tuple[float, float]
ROW = 24
FORK = 20
MARGIN = 14
LETTER = 0.53
"""A letter's usual width, as a share of the font's size."""
LONGEST_LABEL = 30
MOST_LANES = 12


class Diagram:
    """Node 0 is the root. Nodes of one group share a lane of their column, so that a straight tie meets no others.

    The rows close up to fit within `height`, as far as the font's size allows.
    """

    def __init__(
        self,
        children: Mapping[int, Sequence[int]],
        labels: Mapping[int, str],
        groups: Mapping[int, Hashable],
        captions: Mapping[int, str],
        *,
        most_lanes: int = MOST_LANES,
        font: int = 13,
        height: float = inf,
    ) -> None:
        rows = tree_rows(0, children)
        self.font = font
        self._most_lanes = most_lanes
        self.row = min(ROW, max(font + 4, (height - 2 * MARGIN - font) / max([1, *rows.values()])))
        self.y = {node: MARGIN + font + row * self.row for node, row in rows.items()}
        self.x: dict[int, float] = {}
        self.label_x: dict[int, float] = {}
        self.caption_x: dict[int, float] = {}
        self.columns: list[list[int]] = []
        self.crowded = False
        """Whether some column has too many lanes to keep them a node's width apart."""
        column = [0]
        left = float(MARGIN - FORK)
        while column:
            self.columns.append(column)
            self.label_x.update(dict.fromkeys(column, left + FORK))
            left += FORK + self._room(labels, column)
            left = self._place(column, left, children, groups)
            self.caption_x.update(dict.fromkeys(column, left + 10))
            left += self._room(captions, column)
            column = [child for node in column for child in children.get(node, ())]
        self.width = left + MARGIN
        self.height = max(self.y.values()) + MARGIN
        members: dict[Hashable, list[int]] = {}
        for node in sorted(groups, key=self.y.__getitem__):
            members.setdefault(groups[node], []).append(node)
        self.ties = [nodes for nodes in members.values() if len(nodes) > 1]

    def _room(self, texts: Mapping[int, str], column: list[int]) -> float:
        longest = max(len(texts.get(node, "")) for node in column)
        return (longest + 2) * LETTER * self.font if longest else 0

    def _place(
        self, column: list[int], left: float, children: Mapping[int, Sequence[int]], groups: Mapping[int, Hashable]
    ) -> float:
        """Give each node of a column its lane, and return the column's right edge."""
        bare = {node for node in column if node not in groups and not children.get(node)}
        key = {node: (node in groups, groups.get(node, node)) for node in column if node not in bare}
        spans: dict[Hashable, tuple[float, float]] = {}
        for node, name in key.items():
            spans[name] = spans.get(name, (self.y[node],))[0], self.y[node]
        # Bands that nearly touch would read as one.
        gap = 1.1 * self.row
        lane = lanes({name: (a - gap, b + gap) if a < b else (a, b) for name, (a, b) in spans.items()})
        last = max(lane.values(), default=0)
        if bare and any(first < end for first, end in spans.values()):
            last += 1
        self.crowded |= last > self._most_lanes
        width = (self.row + 2) * min(1, self._most_lanes / max(last, 1))
        self.x.update({node: left + width * (last if node in bare else lane[key[node]]) for node in column})
        return left + width * last

    def at(self, node: int) -> Point:
        return self.x[node], self.y[node]

    def band(self, tie: Sequence[int]) -> list[Point]:
        """Through the nodes of a group, and a little beyond its ends."""
        points = [self.at(node) for node in tie]
        x0, y0 = points[0]
        x1, y1 = points[-1]
        return [(x0, y0 - self.row / 2), *points, (x1, y1 + self.row / 2)] if x0 == x1 else points

    def edge(self, parent: int, child: int) -> list[Point]:
        """Level past the captions, a fork, then level again for the label."""
        x = self.label_x[child]
        return [self.at(parent), (x - FORK, self.y[parent]), (x, self.y[child]), self.at(child)]


def initials(names: Sequence[str]) -> list[str]:
    """A mark for each seat's nodes: the digit that ends its name, or its first letter, or else its number."""
    for marks in [name[-1:] for name in names if name[-1:].isdecimal()], [name[:1] for name in names]:
        if len(set(marks)) == len(names):
            return marks
    return [str(seat) for seat in range(len(names))]


def ink_on(colour: str) -> str:
    return "#ffffff" if colour == theme.BLUE else "#111111"


def phrase(game: Game, text: str, names: Sequence[str]) -> str:
    """With names for seats. Off the card table, `p1` in a move may mean anything."""
    return named(text, names) if isinstance(game, CardGame) else text


def shortened(text: str, most: int = LONGEST_LABEL) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
