"""The possible worlds of one moment, linked where a seat can't tell them apart.

While every world fits on the page with its label, each is a node. Beyond that the nodes are the parts of a split.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import atan2, sqrt
from typing import Any

import numpy as np

from tablekit._util.arguments import whole
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import Fact
from tablekit.core.policies import Policies, profile
from tablekit.core.protocol import State, View
from tablekit.core.seats import player_names
from tablekit.display import theme
from tablekit.display.diagram import Point, shortened
from tablekit.display.theme import plain
from tablekit.figures.plotting import DASHES, LEGEND, WIDTH, Figure, arc, heading, polylines
from tablekit.figures.worlds_graph import FONT, WorldNode, WorldsAsked, WorldsGraph, each_world, parts_of_split
from tablekit.knowledge.records import read_seats
from tablekit.language.checks import checked
from tablekit.language.wording import in_words

MOST_WORLDS = 400
LARGEST_CLIQUE = 4
FADED = 0.3
SMALLEST = 13
"""A node's least diameter, in pixels."""
LOOKS = {
    "true": {"color": "#f0e442", "symbol": "circle"},
    "false": {"color": "#ffffff", "symbol": "square"},
    "undecided": {"color": "#b5b5b5", "symbol": "diamond"},
    "world": {"color": "#ffffff", "symbol": "circle"},
    "part": {"color": "#ffffff", "symbol": "circle"},
    "ruled out": {"color": "#ffffff", "symbol": "circle"},
}
LABEL = {"showarrow": False, "borderpad": 0, "bgcolor": "white", "font": {"size": FONT, "color": "#111111"}}
"""A label covers the links behind it."""


def plot_worlds(
    moment: State | View,
    fact: Fact | str | None = None,
    *,
    seats: Iterable[int | str] | None = None,
    max_worlds: int = 64,
    seed: int = 0,
    names: Sequence[str] | None = None,
    policy: Policies = None,
    by: Fact | str | None = None,
) -> Figure:
    """Draw the worlds that fit what all have seen, with a line for each seat that can't tell two apart.

    A world's area is its probability. It keeps its number and place from one public step to the next, and fades once
    it is ruled out. Where the worlds are too many, each node is a part of a split instead, and a seat's line joins the
    parts that it can't rule out.

    Parameters
    ----------
    moment : State or View
        A state's real world is ringed. A view shows nothing that its seat can't see.
    fact : Fact or str, optional
        The worlds where it is true are marked.
    seats : iterable, optional
        Seats or players' names, whose lines are drawn. By default all.
    max_worlds : int
        With more worlds than this, the parts of a split are drawn.
    seed : int
        For the beliefs that are sampled.
    names : sequence of str, optional
        The players' names by seat.
    policy : policy, optional
        The model of play that gives the sizes, as for `belief`.
    by : str or Fact, optional
        Draw the parts of a split on this question, however few the worlds are. By default a large game is split on
        `fact`, or else on its natural question.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> figure = tk.plot_worlds(tk.game("kuhn").reach(["deal k / j"]))
    >>> [note.text for note in figure.layout.annotations][:2]
    ['Jack / King', 'Jack / Queen']
    """
    if not isinstance(moment, State | View):
        raise ValueError(f"plot_worlds needs one moment, a state such as game.deal() or a view, not {moment!r}")
    if whole("max_worlds", max_worlds, 1) > MOST_WORLDS:
        raise OutOfReach(f"a figure holds at most {MOST_WORLDS} worlds; tk.belief(view).histories() lists more")
    game = moment.game
    names = player_names(game, names)
    linked = [seat for seat in read_seats(game, game.seats if seats is None else seats, names) if seat is not None]
    stated = None if fact is None else checked(fact, game, names)
    asked = WorldsAsked(moment, stated, linked, names, profile(policy, game, names), seed)
    graph = (each_world(asked, max_worlds) if by is None else None) or parts_of_split(asked, by)

    notes = list(graph.notes)
    if any(len(group) > LARGEST_CLIQUE for groups in graph.alike.values() for group in groups):
        notes.append("Nodes joined by a chain of one seat's lines all look the same to it.")
    title = f"{game.title}: possible worlds" + ("" if stated is None else f" for “{in_words(stated, game, names)}”")
    top = heading(title, *notes, margin={"b": 2 * LEGEND if len(linked) > 3 else LEGEND})
    layout = theme.layout(
        **top,
        width=WIDTH + 20,
        height=graph.height + top["margin"]["t"] + top["margin"]["b"],
        xaxis={"visible": False, "range": [0, WIDTH]},
        yaxis={"visible": False, "range": [0, graph.height]},
        legend={"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "itemwidth": 40, "font": {"size": FONT}},
        annotations=[_label(graph, node) for node in graph.nodes],
        showlegend=True,
        hovermode="closest",
    )
    return Figure([*_links(graph, names), *_markers(graph), *_ring(graph)], layout)


def _diameter(graph: WorldsGraph, node: WorldNode) -> float:
    heaviest = max(other.weight for other in graph.nodes)
    return round(max(SMALLEST, graph.largest * sqrt(node.weight / heaviest)), 1)


def _label(graph: WorldsGraph, node: WorldNode) -> dict[str, Any]:
    x, y = node.place
    gap = _diameter(graph, node) / 2 + 4
    side = {"yanchor": "bottom", "yshift": gap} if node.label_above else {"yanchor": "top", "yshift": -gap}
    return {"x": x, "y": y, "text": node.label, "opacity": FADED if node.kind == "ruled out" else 1, **side, **LABEL}


def _markers(graph: WorldsGraph) -> list[dict[str, Any]]:
    traces = []
    for kind, look in LOOKS.items():
        nodes = [node for node in graph.nodes if node.kind == kind]
        marker = {
            "symbol": look["symbol"],
            "color": [node.colour or look["color"] for node in nodes],
            "size": [_diameter(graph, node) for node in nodes],
            "opacity": 1,
            "line": {"color": "#555555", "width": 1.5},
        }
        if nodes:
            traces.append(
                {
                    "x": [node.place[0] for node in nodes],
                    "y": [node.place[1] for node in nodes],
                    "mode": "markers+text",
                    "text": [node.number for node in nodes],
                    "textfont": {"color": "#111111", "size": 12},
                    "marker": marker,
                    "cliponaxis": False,
                    "opacity": FADED if kind == "ruled out" else 1,
                    "name": kind,
                    "showlegend": kind != "part",
                    "hovertext": [node.details for node in nodes],
                    "hoverinfo": "text",
                }
            )
    return traces


def _ring(graph: WorldsGraph) -> list[dict[str, Any]]:
    """The mark round the real world, if it may be shown."""
    if graph.real is None:
        return []
    node = graph.nodes[graph.real]
    ring = {"symbol": "circle-open", "size": _diameter(graph, node) + 8, "color": theme.RED, "line": {"width": 3}}
    x, y = node.place
    return [
        {
            "x": [x],
            "y": [y],
            "mode": "markers",
            "marker": ring,
            "cliponaxis": False,
            "name": "real",
            "hoverinfo": "skip",
        }
    ]


def _links(graph: WorldsGraph, names: Sequence[str]) -> list[dict[str, Any]]:
    places = [node.place for node in graph.nodes]
    sharing: dict[tuple[int, int], list[int]] = {}
    for seat, groups in graph.alike.items():
        for group in groups:
            for a, b in combinations(group, 2) if len(group) <= LARGEST_CLIQUE else _around(group, places):
                sharing.setdefault((min(a, b), max(a, b)), []).append(seat)
    traces = []
    for seat in graph.alike:
        curves = [
            arc(places[a], places[b], 11 * (seats.index(seat) - (len(seats) - 1) / 2), 12 if len(seats) > 1 else 1)
            for (a, b), seats in sharing.items()
            if seat in seats
        ]
        width = 3 if len(places) <= 16 else 2
        line = {"color": theme.seat_colour(seat), "width": width, "dash": DASHES[seat % len(DASHES)]}
        name = f"{plain(shortened(names[seat], 16))} can't tell apart"
        if curves:
            traces.append({**polylines(curves), "line": line, "name": name})
    return traces


def _around(group: list[int], places: list[Point]) -> Iterable[tuple[int, int]]:
    """A large group is joined in a ring, since a line for every pair would hide everything else."""
    x, y = np.mean([places[node] for node in group], axis=0)
    ring = sorted(group, key=lambda node: atan2(places[node][1] - y, places[node][0] - x))
    return zip(ring, [*ring[1:], ring[0]], strict=True)
