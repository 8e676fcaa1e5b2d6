"""The possible worlds of one moment, linked where a seat can't tell them apart."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import atan2
from typing import Any

import numpy as np
import plotly.graph_objects as go

from tablekit._util.arguments import whole
from tablekit._util.progress import tracked
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import Fact
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.seating import named
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.state import TableState
from tablekit.display import theme
from tablekit.display.diagram import LETTER, Point, names_for, phrase, shortened
from tablekit.display.theme import plain
from tablekit.display.words import view_of
from tablekit.figures import worlds_layout
from tablekit.figures.plotting import (
    DASHES,
    HEIGHT,
    LEGEND,
    WIDTH,
    arc,
    checked_seats,
    heading,
    hover,
    polylines,
    read_fact,
)
from tablekit.knowledge.beliefs import belief
from tablekit.knowledge.nested import truth

MOST_WORLDS, SAMPLES, DRAWN_EACH = 400, 400, 4
LARGEST_CLIQUE, MOST_LABELS, FONT = 4, 36, 13
FADED = 0.3
LOOKS: dict[object, tuple[str, dict[str, str]]] = {
    True: ("true", {"color": "#f0e442", "symbol": "circle"}),
    False: ("false", {"color": "#ffffff", "symbol": "square"}),
    None: ("undecided", {"color": "#b5b5b5", "symbol": "diamond"}),
    "world": ("world", {"color": "#ffffff", "symbol": "circle"}),
    "gone": ("ruled out", {"color": "#ffffff", "symbol": "circle"}),
}
SLIP = {"yshift": -24, "showarrow": False, "borderpad": 0, "bgcolor": "white", "font": {"size": FONT, "color": "#111"}}
"""A label covers the links behind it."""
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

    The real world of a state is ringed; a view has none. `fact` marks where it is true. A world keeps its number
    and place from one public step to the next, and fades once it is ruled out. Beyond `max_worlds`, the figure holds
    a few worlds drawn from each seat's belief by `seed`, and says so.
    """
    if not isinstance(moment, State | View):
        raise ValueError(f"plot_worlds needs one moment, a state such as game.deal() or a view, not {moment!r}")
    if whole("max_worlds", max_worlds, 1) > MOST_WORLDS:
        raise OutOfReach(f"a figure holds at most {MOST_WORLDS} worlds; tk.belief(view).histories() lists more")
    game = moment.game
    names = names_for(game, names)
    linked = [seat for seat in checked_seats(game, game.seats if seats is None else seats) if seat is not None]
    stated = None if fact is None else read_fact(fact, game, names)
    origins, worlds, notes = _worlds(moment, linked, max_worlds, seed, names)
    classes = {seat: _classes(worlds, seat) for seat in linked}
    if any(len(group) > LARGEST_CLIQUE for groups in classes.values() for group in groups):
        notes.append("Worlds joined by a chain of one seat's links all look the same to it.")
    labels, key = _labels(origins, names)
    # The height depends on the first worlds alone, so that none moves as others drop out.
    height = min(HEIGHT - 125, 100 + 45 * len(origins))
    size = (max(map(len, labels)) * LETTER * FONT + 16, 45) if any(labels) else (22, 22)
    groups = [group for seat in linked for group in _classes(dict(enumerate(origins)), seat)]
    places = worlds_layout.places(len(origins), groups, (WIDTH, height), size)
    if any(labels):
        places = [(x, y + 8) for x, y in places]
    traces = [*_links(classes, places, names), *_points(origins, worlds, places, stated, names)]
    if isinstance(moment, State):
        x, y = next(places[at] for at, world in worlds.items() if world == moment)
        ring = {"symbol": "circle-open", "size": 29, "color": theme.RED, "line": {"width": 3}}
        traces.append({"x": [x], "y": [y], "mode": "markers", "marker": ring, "name": "real", "hoverinfo": "skip"})
    title = f"{game.title}: possible worlds" + ("" if stated is None else f" for “{named(str(stated), names)}”")
    top = heading(title, *notes, key, margin={"b": 2 * LEGEND if len(linked) > 3 else LEGEND})
    layout = theme.layout(
        **top,
        width=WIDTH + 20,
        height=height + top["margin"]["t"] + top["margin"]["b"],
        xaxis={"visible": False, "range": [0, WIDTH]},
        yaxis={"visible": False, "range": [0, height]},
        legend={"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "itemwidth": 40, "font": {"size": FONT}},
        annotations=[
            {"x": x, "y": y, "text": plain(label), "opacity": 1 if at in worlds else FADED, **SLIP}
            for at, (label, (x, y)) in enumerate(zip(labels, places, strict=True))
            if label
        ],
        showlegend=True,
        hovermode="closest",
    )
    return go.Figure(traces, layout)


def _worlds(
    moment: State | View, seats: list[int], most: int, seed: int, names: Sequence[str]
) -> tuple[list[State], dict[int, State], list[str]]:
    """The worlds as they first were, those that are left by their place among these, and what they are in words."""
    first = moment if isinstance(moment, State) else belief(moment, seed=seed, samples=SAMPLES).worlds(1)[0]
    public = view_of(first, None)
    widest = public or (view_of(first, first.turn) if first.turn in first.game.seats else None)
    if widest is None:
        raise ValueError(f"{first.game.name} defines only the view of the seat to move, so pick a seat's turn")
    if not (worlds := _listed(widest, most)):
        views = [moment] if isinstance(moment, View) else [view_of(first, seat) for seat in seats]
        worlds = _sample(first, [view for view in views if view], most, seed)
        whose = names[moment.seat] if isinstance(moment, View) and moment.seat is not None else "the seats"
        return (
            worlds,
            dict(enumerate(worlds)),
            [
                f"A SAMPLE: {len(worlds)} of the worlds that {whose} can't rule out,",
                f"as over {most} fit what all have seen. It doesn't show what anyone knows.",
            ],
        )
    if isinstance(moment, State) and moment not in worlds:
        worlds.append(moment)
    seen = "all have seen" if public else "the seat to move has seen; this game defines no other view"
    count = "The one world that fits" if len(worlds) == 1 else f"All {len(worlds)} worlds that fit"
    origins = _origins(worlds, most)
    numbers = {origin.history: at for at, origin in enumerate(origins)}
    cut = None if origins is worlds else len(origins[0].history)
    return origins, {numbers[world.history[:cut]]: world for world in worlds}, [f"{count} what {seen}."]


def _listed(view: View, most: int) -> list[State]:
    """Empty if there are too many."""
    try:
        return sorted((world for world, _ in belief(view).histories(most)), key=lambda world: world.history)
    except OutOfReach:
        return []


def _origins(worlds: list[State], most: int) -> list[State]:
    """The worlds after the last hidden deal, or as soon after as they are few enough, and none has split since."""
    if not isinstance(state := worlds[0], TableState):
        return worlds
    steps = state.view(None).steps
    dealt = [depth for depth, step in enumerate(steps, 1) if step.turn == CHANCE and HIDDEN in step.move.split()]
    for depth in range(max(dealt, default=0), len(steps)):
        apart = len({world.history[:depth] for world in worlds}) == len(worlds)
        if apart and (origins := _listed(state.game.reach(state.history[:depth]).view(None), most)):
            return origins
    return worlds


def _sample(first: State, views: list[View], most: int, seed: int) -> list[State]:
    each = DRAWN_EACH if len(views) > 1 else 3 * DRAWN_EACH
    drawn = [
        [world for world in dict.fromkeys(belief(view, seed=seed, samples=SAMPLES).worlds(4 * each)) if world != first]
        for view in tracked(views, "Drawing worlds", len(views))
    ]
    in_turn = (world for at in range(each - 1) for worlds in drawn for world in worlds[at : at + 1])
    return list(dict.fromkeys([first, *in_turn]))[:most]


def _classes(worlds: dict[int, State], seat: int) -> list[list[int]]:
    groups: dict[View, list[int]] = {}
    for number, world in worlds.items():
        if view := view_of(world, seat):
            groups.setdefault(view, []).append(number)
    return [group for group in groups.values() if len(group) > 1]


def _links(classes: Classes, places: list[Point], names: Sequence[str]) -> list[dict[str, Any]]:
    sharing: dict[tuple[int, int], list[int]] = {}
    for seat, groups in classes.items():
        for group in groups:
            for a, b in combinations(group, 2) if len(group) <= LARGEST_CLIQUE else _ring(group, places):
                sharing.setdefault((min(a, b), max(a, b)), []).append(seat)
    traces, width = [], 3 if len(places) <= 16 else 2
    for seat in classes:
        curves = [
            arc(places[a], places[b], 11 * (seats.index(seat) - (len(seats) - 1) / 2), 12 if len(seats) > 1 else 1)
            for (a, b), seats in sharing.items()
            if seat in seats
        ]
        line = {"color": theme.seat_colour(seat), "width": width, "dash": DASHES[seat % len(DASHES)]}
        name = f"{plain(shortened(names[seat], 16))} can't tell apart"
        if curves:
            traces.append({**polylines(curves), "line": line, "name": name})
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
    """Each world's cards, in full or by their initials, and a key. None if they would have no room."""
    titles, shares = _differences(worlds)
    most = 36 if len(worlds) <= 8 else 18 if len(worlds) <= 20 else 12
    labels = [" / ".join(share) for share in shares]
    key = named(f"Labels: {' / '.join(titles)}.", names) if titles else ""
    words = {word for share in shares for word in share}
    initials = {word[:1]: word for word in sorted(words)}
    if max(map(len, labels)) > most and titles and len(initials) == len(words):
        labels = [" ".join(word[:1] or "–" for word in share) for share in shares]
        key += f" {', '.join(f'{initial} is {word}' for initial, word in initials.items() if word)}."
    if len(worlds) > MOST_LABELS or max(map(len, labels)) > most:
        return [""] * len(worlds), "Point at a world to see it."
    return labels, key


def _points(
    origins: list[State], left: dict[int, State], places: list[Point], fact: Fact | None, names: Sequence[str]
) -> list[dict[str, Any]]:
    worlds = [left.get(at, origin) for at, origin in enumerate(origins)]
    titles, shares = _differences(worlds)
    kinds: dict[int, object] = {
        at: "world" if fact is None else truth(fact, world)
        for at, world in tracked(left.items(), "Testing worlds", len(left))
    }
    traces = []
    for kind, (name, look) in LOOKS.items():
        if not (chosen := [at for at in range(len(worlds)) if kinds.get(at, "gone") == kind]):
            continue
        texts = []
        for at in chosen:
            lines = [f"{title}: {cards}" for title, cards in zip(titles, shares[at], strict=False)]
            lines.append(f"History: {', '.join(worlds[at].history)}")
            texts.append(hover(f"World {at + 1}", *(phrase(worlds[at].game, line, names) for line in lines)))
        trace = {
            "x": [places[at][0] for at in chosen],
            "y": [places[at][1] for at in chosen],
            "mode": "markers+text",
            "text": [str(at + 1) for at in chosen],
            "textfont": {"color": "#111111", "size": 12},
            "marker": {**look, "size": 21, "line": {"color": "#555555", "width": 1.5}},
            "opacity": FADED if kind == "gone" else 1,
            "name": name,
            "hovertext": texts,
            "hoverinfo": "text",
        }
        traces.append(trace)
    return traces
