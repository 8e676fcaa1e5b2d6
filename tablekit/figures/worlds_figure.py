"""The possible worlds of one moment, linked where a seat can't tell them apart."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import atan2, ceil, sqrt
from typing import Any

import networkx as nx
import numpy as np
import plotly.graph_objects as go

from tablekit.core.arguments import whole
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import Fact
from tablekit.core.protocol import State, View
from tablekit.core.state import TableState
from tablekit.drawing import theme
from tablekit.drawing.diagram import Point, names_for, phrase, shortened, view_of
from tablekit.drawing.theme import plain
from tablekit.figures.plotting import DASHES, arc, checked_seats, heading, hover, polylines, read_fact
from tablekit.knowledge.beliefs import belief
from tablekit.knowledge.nested import truth
from tablekit.progress import tracked

MOST_WORLDS, SAMPLES, DRAWN_EACH = 400, 400, 4
LARGEST_CLIQUE, LONGEST_LABEL, MOST_LABELS = 4, 36, 36
WIDTH = 760
LOOKS = {
    True: ("true", {"color": "#f0e442", "symbol": "circle"}),
    False: ("false", {"color": "#ffffff", "symbol": "square"}),
    None: ("undecided", {"color": "#b5b5b5", "symbol": "diamond"}),
}
Classes = dict[int, list[list[int]]]
"""For each seat, the groups of worlds that look the same to it."""


def plot_worlds(
    moment: State | View,
    fact: Fact | str | None = None,
    *,
    seats: Iterable[int] | None = None,
    max_worlds: int = 64,
    seed: int = 0,
    names: Sequence[str] | None = None,
) -> go.Figure:
    """Every history that fits what all have seen, with a link for each seat that can't tell two apart.

    The real world of a state is ringed; a view has none. `fact` marks where it is true. Beyond `max_worlds`, the
    figure holds a few worlds drawn from each seat's belief by `seed`, and says so.
    """
    if not isinstance(moment, State | View):
        raise ValueError(f"plot_worlds needs one moment, a state such as game.deal() or a view, not {moment!r}")
    if whole("max_worlds", max_worlds, 1) > MOST_WORLDS:
        raise OutOfReach(f"a figure holds at most {MOST_WORLDS} worlds; tk.belief(view).histories() lists more")
    game = moment.game
    names = names_for(game, names)
    linked = [seat for seat in checked_seats(game, game.seats if seats is None else seats) if seat is not None]
    stated = None if fact is None else read_fact(fact, game, names)
    worlds, notes = _worlds(moment, linked, max_worlds, seed, names)
    classes = {seat: _classes(worlds, seat) for seat in linked}
    places, height = _places(len(worlds), classes)
    if any(len(group) > LARGEST_CLIQUE for groups in classes.values() for group in groups):
        notes.append("Worlds joined by a chain of one seat's links all look the same to it.")
    labels, key = _labels(worlds, names)
    traces = [*_links(classes, places, names), *_points(worlds, places, stated, names)]
    if isinstance(moment, State):
        x, y = places[worlds.index(moment)]
        ring = {"symbol": "circle-open", "size": 38, "color": theme.RED, "line": {"width": 3}}
        traces.append({"x": [x], "y": [y], "mode": "markers", "marker": ring, "name": "real", "hoverinfo": "skip"})
    title = f"{game.title}: possible worlds" + ("" if stated is None else f" for “{theme.named(str(stated), names)}”")
    top = heading(title, *notes, key, margin={"b": 40})
    layout = theme.layout(
        **top,
        width=WIDTH + 20,
        height=height + top["margin"]["t"] + 40,
        xaxis={"visible": False, "range": [0, WIDTH]},
        yaxis={"visible": False, "range": [0, height]},
        legend={"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "itemwidth": 40},
        annotations=_tags(labels, places),
        showlegend=True,
        hovermode="closest",
    )
    return go.Figure(traces, layout)


def _worlds(
    moment: State | View, seats: list[int], most: int, seed: int, names: Sequence[str]
) -> tuple[list[State], list[str]]:
    """The worlds to draw, and what they are in words."""
    first = moment if isinstance(moment, State) else belief(moment, seed=seed, samples=SAMPLES).worlds(1)[0]
    public = view_of(first, None)
    widest = public or (view_of(first, first.turn) if first.turn in first.game.seats else None)
    if widest is None:
        raise ValueError(f"{first.game.name} defines only the view of the seat to move, so pick a seat's turn")
    try:
        worlds = sorted((world for world, _ in belief(widest).histories(most)), key=lambda world: world.history)
    except OutOfReach:
        views = [moment] if isinstance(moment, View) else [view_of(first, seat) for seat in seats]
        worlds = _sample(first, [view for view in views if view], most, seed)
        whose = names[moment.seat] if isinstance(moment, View) and moment.seat is not None else "the seats"
        return worlds, [
            f"A SAMPLE: {len(worlds)} of the worlds that {whose} can't rule out,",
            f"as over {most} fit what all have seen. It doesn't show what anyone knows.",
        ]
    if isinstance(moment, State) and moment not in worlds:
        worlds.append(moment)
    seen = "all have seen" if public else "the seat to move has seen; this game defines no other view"
    count = "The one world that fits" if len(worlds) == 1 else f"All {len(worlds)} worlds that fit"
    return worlds, [f"{count} what {seen}."]


def _sample(first: State, views: list[View], most: int, seed: int) -> list[State]:
    each = DRAWN_EACH if len(views) > 1 else 3 * DRAWN_EACH
    drawn = [
        [world for world in dict.fromkeys(belief(view, seed=seed, samples=SAMPLES).worlds(4 * each)) if world != first]
        for view in tracked(views, "Drawing worlds", len(views))
    ]
    in_turn = (world for at in range(each - 1) for worlds in drawn for world in worlds[at : at + 1])
    return list(dict.fromkeys([first, *in_turn]))[:most]


def _classes(worlds: list[State], seat: int) -> list[list[int]]:
    groups: dict[View, list[int]] = {}
    for number, world in enumerate(worlds):
        if view := view_of(world, seat):
            groups.setdefault(view, []).append(number)
    return [group for group in groups.values() if len(group) > 1]


def _places(count: int, classes: Classes) -> tuple[list[Point], int]:
    """Each connected part gets a cell of a grid, and within it linked worlds lie close."""
    graph: nx.Graph[int] = nx.empty_graph(count)
    graph.add_edges_from(pair for groups in classes.values() for group in groups for pair in combinations(group, 2))
    parts = sorted(map(sorted, nx.connected_components(graph)))
    across = ceil(sqrt(len(parts)))
    height = 140 if count == 1 else 260 if count == 2 else 460 if count <= 16 else 680
    cell = np.array([WIDTH / across, height / ceil(len(parts) / across)])
    places: dict[int, Point] = {}
    for at, part in enumerate(parts):
        points = _spread(graph, part)
        low, size = points.min(axis=0), np.ptp(points, axis=0)
        unit = np.where(size > 1e-6, (points - low) / np.maximum(size, 1e-6), 0.5)
        edge = np.minimum([100, 50], cell / 4)
        scaled = cell * [at % across, at // across] + edge + unit * (cell - 2 * edge)
        places |= {world: (round(x, 1), round(y, 1)) for world, (x, y) in zip(part, scaled.tolist(), strict=True)}
    return [places[world] for world in range(count)], height


def _spread(graph: nx.Graph[int], part: list[int]) -> Any:
    """Of a few layouts, the one whose two nearest worlds are furthest apart."""
    if len(part) < 3:
        return np.array([[at, 0.0] for at in range(len(part))])
    linked, layouts = graph.subgraph(part), []
    for seed in range(6 if len(part) <= 40 else 1):
        found = nx.kamada_kawai_layout(linked, pos=nx.spring_layout(linked, seed=seed))
        layouts.append(np.array([found[world] for world in part]))
    return max(layouts, key=lambda points: round(min(np.hypot(*(a - b)) for a, b in combinations(points, 2)), 3))


def _links(classes: Classes, places: list[Point], names: Sequence[str]) -> list[dict[str, Any]]:
    sharing: dict[tuple[int, int], list[int]] = {}
    for seat, groups in classes.items():
        for group in groups:
            for a, b in combinations(group, 2) if len(group) <= LARGEST_CLIQUE else _ring(group, places):
                sharing.setdefault((min(a, b), max(a, b)), []).append(seat)
    traces = []
    for seat in classes:
        curves = [
            arc(places[a], places[b], 11 * (seats.index(seat) - (len(seats) - 1) / 2), 12 if len(seats) > 1 else 1)
            for (a, b), seats in sharing.items()
            if seat in seats
        ]
        line = {"color": theme.seat_colour(seat), "width": 3 - (len(places) > 24), "dash": DASHES[seat % len(DASHES)]}
        name = f"{plain(shortened(names[seat], 16))} can't tell apart"
        traces += [{**polylines(curves), "line": line, "name": name}] * bool(curves)
    return traces


def _ring(group: list[int], places: list[Point]) -> Iterable[tuple[int, int]]:
    x, y = np.mean([places[world] for world in group], axis=0)
    around = sorted(group, key=lambda world: atan2(places[world][1] - y, places[world][0] - x))
    return zip(around, [*around[1:], around[0]], strict=True)


def _differences(worlds: list[State]) -> tuple[list[str], list[list[str]]]:
    """What differs between the worlds, and each one's share of it: zones if any do, or else moves."""
    tables = [world for world in worlds if isinstance(world, TableState)]
    if not tables:
        return [], [[", ".join(world.history) or "the start"] for world in worlds]
    game = tables[0].game
    zones = [zone for zone in game.layout.zones.values() if len({table.cards(zone.name) for table in tables}) > 1]
    # What nobody sees mostly follows from the rest, and then it is left out.
    seen = [zone for zone in zones if game.layout.viewers[zone.name]]
    if len({tuple(t.cards(z.name) for z in seen) for t in tables}) == len({t.position for t in tables}):
        zones = seen
    shares = [[" ".join(game.card(card).name for card in table.cards(zone.name)) for zone in zones] for table in tables]
    return [zone.title for zone in zones], shares


def _labels(worlds: list[State], names: Sequence[str]) -> tuple[list[str], str]:
    titles, shares = _differences(worlds)
    labels = [" / ".join(share) for share in shares]
    if len(worlds) > MOST_LABELS or max(map(len, labels)) > LONGEST_LABEL:
        return [""] * len(worlds), "Point at a world to see it."
    return labels, theme.named(f"Labels: {' / '.join(titles)}.", names) if titles else ""


def _points(worlds: list[State], places: list[Point], fact: Fact | None, names: Sequence[str]) -> list[dict[str, Any]]:
    titles, shares = _differences(worlds)
    truths = [fact is not None and truth(fact, world) for world in tracked(worlds, "Testing worlds", len(worlds))]
    traces = []
    for value, (word, look) in LOOKS.items():
        chosen = [at for at, found in enumerate(truths) if found is value]
        texts = []
        for at in chosen:
            lines = [f"{title}: {cards}" for title, cards in zip(titles, shares[at], strict=False)]
            lines.append(f"History: {', '.join(worlds[at].history)}")
            texts.append(hover(f"World {at + 1}", *(phrase(worlds[at].game, line, names) for line in lines)))
        marker = {**look, "size": 24 - 5 * (len(worlds) > MOST_LABELS), "line": {"color": "#555555", "width": 1.5}}
        trace = {
            "x": [places[at][0] for at in chosen],
            "y": [places[at][1] for at in chosen],
            "mode": "markers+text",
            "text": [str(at + 1) for at in chosen],
            "textfont": {"color": "#111111", "size": 12},
            "marker": {**marker, "symbol": "circle"} if fact is None else marker,
            "name": "world" if fact is None else word,
            "hovertext": texts,
            "hoverinfo": "text",
        }
        traces += [trace] * bool(chosen)
    return traces


def _tags(labels: list[str], places: list[Point]) -> list[dict[str, Any]]:
    """The labels, on slips that cover the links behind them."""
    middle = sum(y for _, y in places) / len(places)
    font = {"size": 14 if len(places) <= 16 else 11, "color": "#111111"}
    slip = {"showarrow": False, "bgcolor": "rgba(255, 255, 255, 0.88)", "font": font}
    return [
        {"x": x, "y": y, "yshift": 30 if y > middle else -30, "text": plain(label), **slip}
        for label, (x, y) in zip(labels, places, strict=True)
        if label
    ]
