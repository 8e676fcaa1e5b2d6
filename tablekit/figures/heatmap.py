"""A belief as a heat map: each hidden zone against each card."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from textwrap import shorten, wrap
from typing import Any, NamedTuple

import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from tablekit.controllers.study import Undefined
from tablekit.core.cardgame import CardGame
from tablekit.core.facts import Fact, fact, holds
from tablekit.core.protocol import State, View
from tablekit.drawing import theme
from tablekit.drawing.theme import named, plain
from tablekit.knowledge.beliefs import Belief, belief
from tablekit.knowledge.estimates import Estimate

# Probabilities take the scale from 0 to 1. What is proved or undecided lies beyond it, in colours of its own.
LEVELS = {"impossible": -1.0, "undecided": -0.5, "certain": 1.5}
COLOURS = {"impossible": "rgba(128, 128, 128, 0.1)", "undecided": "#e2c4d6", "certain": "#ffc933"}
FAINT, MIDDLE, STRONG = "rgb(234, 243, 251)", "rgb(140, 196, 236)", "rgb(63, 155, 224)"
SCALE = [
    *([at, COLOURS["impossible"]] for at in (0, 0.1)),
    *([at, COLOURS["undecided"]] for at in (0.1, 0.3)),
    *([0.3, FAINT], [0.4, FAINT], [0.6, MIDDLE], [0.8, STRONG], [0.9, STRONG]),
    *([at, COLOURS["certain"]] for at in (0.9, 1)),
]
KEY = "% chance of at least one · ✓ certain · × impossible"
CHANGING = ("z", "text", "customdata", "textfont", "x", "y")
"""All that differs between the traces of two steps."""
MOST_HISTORIES = 12
ROWS_HEIGHT, THINNEST_ROW, THICKEST_ROW, TITLE_HEIGHT, LINE_HEIGHT = 280, 15, 40, 26, 15


class Square(NamedTuple):
    fact: Fact
    probability: Estimate
    status: str


class Block(NamedTuple):
    """The zones that hold one sort of card."""

    rows: list[str]
    columns: list[str]
    squares: list[list[Square]]


class Grid(NamedTuple):
    """All that the figure shows. A game always has the same number of blocks, though some may have no rows."""

    title: str
    small_print: list[str]
    blocks: list[Block]


def plot_belief(belief_or_view: Belief | View, *, names: Sequence[str] | None = None) -> go.Figure:
    """What a seat knows and believes about each card that it can't see. A game without cards lists its histories."""
    if not isinstance(belief_or_view, Belief | View):
        raise ValueError(f"plot_belief takes a belief or a view, such as state.view(0), not {belief_or_view!r}")
    held = belief(belief_or_view) if isinstance(belief_or_view, View) else belief_or_view
    traces, layout = drawing(grid_of(held, names))
    return go.Figure(traces, theme.layout(**layout))


def grid_of(held: Belief, names: Sequence[str] | None = None) -> Grid:
    view, game = held.view, held.view.game
    names = theme.seat_names(game.players, names)
    blocks = _zones(held, game, names) if isinstance(game, CardGame) else [_histories(held)]
    squares = [square for block in blocks for row in block.squares for square in row]
    error = max((max(p - p.low, p.high - p) for _, p, _ in squares), default=0)
    method = f"Sampled, each to ±{ceil(error * 100)} or better" if error else "Exact"
    key = KEY + " · ? undecided" * any(square.status == "undecided" for square in squares)
    small_print = [*wrap(f"{method}; {named(held.model, names)}", 80), key] if squares else ["No card is hidden."]
    who = "a spectator" if view.seat is None else shorten(names[view.seat], 30, placeholder="…")
    return Grid(f"What {who} knows and believes", small_print, blocks)


def grid_for(view: View, names: Sequence[str], samples: int | None = None) -> Grid:
    if isinstance(view, Undefined):
        return blank(view.game, "No beliefs here")._replace(small_print=[view.label])
    return grid_of(belief(view, samples=samples), names)


def blank(game: object, title: str = "") -> Grid:
    return Grid(title, [], [Block([], [], [])] * (len(_sorts(game)) if isinstance(game, CardGame) else 1))


def _sorts(game: CardGame) -> list[str]:
    return list(dict.fromkeys(game.layout.sort_of.values())) or [""]


def _zones(held: Belief, game: CardGame, names: Sequence[str]) -> list[Block]:
    layout, cells = game.layout, {(cell.zone, cell.card): cell for cell in held.cells()}
    filled = dict.fromkeys(zone for (zone, _), cell in cells.items() if cell.status != "impossible")
    blocks = []
    for sort in _sorts(game):
        zones = [zone for zone in filled if layout.zone(zone).sort == sort]
        cards = layout.kinds(zones[0]) if zones else ()
        squares = [
            [Square(holds(zone, card), cells[zone, card].probability, cells[zone, card].status) for card in cards]
            for zone in zones
        ]
        rows = [_row_title(game, zone, names) for zone in zones]
        blocks.append(Block(rows, [game.card(card).name for card in cards], squares))
    return blocks


def _row_title(game: CardGame, zone: str, names: Sequence[str]) -> str:
    short = [name if len(name) <= 14 else name[:13] + "…" for name in names]
    return f"{named(game.layout.zone(zone).title.removeprefix('the '), short)} {zone.partition('#')[2]}".strip()


def _histories(held: Belief) -> Block:
    listed = sorted(held.histories(), key=lambda pair: -pair[1])
    groups = [(", ".join(state.history) or "the start", [(state, p)]) for state, p in listed[:MOST_HISTORIES]]
    if rest := listed[MOST_HISTORIES:]:
        groups.append((f"{len(rest):,} others", rest))
    rows = [label if len(label) <= 50 else f"{label[:24]}…{label[-25:]}" for label, _ in groups]
    status = "certain" if len(listed) == 1 else "possible"
    squares = [
        [Square(_among({state for state, _ in group}, label), Estimate(sum(p for _, p in group)), status)]
        for label, group in groups
    ]
    return Block(rows, ["history"], squares)


def _among(states: set[State], label: str) -> Fact:
    return fact(states.__contains__, f"the history is {label}")


def drawing(grid: Grid, truth: State | None = None) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Plotly's traces and layout: a heat map for each block, then for each the dots that mark the `truth`."""
    small_print = grid.small_print + ["● true on this table"] * bool(truth and grid.small_print)
    rows = sum(len(block.rows) for block in grid.blocks)
    thickness = max(THINNEST_ROW, min(THICKEST_ROW, ROWS_HEIGHT // max(1, rows)))
    headers = [_header(block) for block in grid.blocks]
    height = max(60, rows * thickness + sum(room for room, _ in headers))
    slanted = [block.columns[-1] for block, (_, angle) in zip(grid.blocks, headers, strict=True) if angle]
    overhang = min(80, 4 * max(map(len, slanted), default=0))
    # Plotly would find this margin itself, but by drawing everything twice.
    left = 16 + ceil(5.6 * max((len(row) for block in grid.blocks for row in block.rows), default=0))
    foot = LINE_HEIGHT * len(small_print) + 8
    layout: dict[str, Any] = {
        "height": TITLE_HEIGHT + height + foot,
        "margin": {"l": left, "r": overhang + 4, "t": TITLE_HEIGHT, "b": foot, "autoexpand": True},
        "title": {"text": f"<b>{plain(grid.title)}</b>", "y": 1, "yanchor": "top", "pad": {"t": 6}},
        "showlegend": False,
        "annotations": [
            {"text": "<br>".join(map(plain, small_print)), "font": {"size": 12}, "align": "right", "showarrow": False}
            | {
                "xref": "paper",
                "x": 1,
                "xanchor": "right",
                "xshift": overhang,
                "yref": "paper",
                "y": 0,
                "yanchor": "top",
            }
        ],
    }
    maps, dots, top = [], [], float(height)
    for at, (block, (room, angle)) in enumerate(zip(grid.blocks, headers, strict=True)):
        n, top = str(at + 1) if at else "", top - room
        bottom = top - len(block.rows) * thickness
        domain = [bottom / height, top / height] if block.rows else [0, 0.001]
        across, down = [-0.5, max(1, len(block.columns)) - 0.5], [max(1, len(block.rows)) - 0.5, -0.5]
        layout[f"xaxis{n}"] = _axis(block.columns, across, anchor=f"y{n}", side="top", tickangle=angle)
        layout[f"yaxis{n}"] = _axis(block.rows, down, anchor=f"x{n}", domain=domain, automargin="left")
        axes = {"xaxis": f"x{n}", "yaxis": f"y{n}"}
        maps.append(_map(block, min(thickness - 3, 13 if len(block.columns) > 8 else 16)) | axes)
        dots.append(dots_on(block, truth) | axes)
        top = bottom
    return maps + dots, layout


def grid_html(grid: Grid) -> str:
    """The same as a plain table, which needs no script."""
    tables = []
    for rows, columns, squares in grid.blocks:
        head = "".join(f'<th scope="col">{theme.escape(column)}</th>' for column in columns)
        body = "".join(
            f'<tr><th scope="row">{theme.escape(title)}</th>{"".join(map(_table_cell, row))}</tr>'
            for title, row in zip(rows, squares, strict=True)
        )
        tables += [f'<table class="tk-grid"><tr><td></td>{head}</tr>{body}</table>'] * bool(rows)
    small_print = "<br>".join(map(theme.escape, grid.small_print))
    return f'<b>{theme.escape(grid.title)}</b>{"".join(tables)}<div class="tk-caption"><i>{small_print}</i></div>'


def _table_cell(square: Square) -> str:
    colour = (
        COLOURS.get(square.status) or sample_colorscale([FAINT, MIDDLE, STRONG], min(1.0, float(square.probability)))[0]
    )
    return f'<td style="background:{colour};color:#111" title="{_words(square)}">{_figure(square)}</td>'


def _header(block: Block) -> tuple[int, int]:
    """The height of the column names in pixels, and their slant."""
    longest = max(map(len, block.columns), default=0)
    if longest * len(block.columns) <= 60:
        return 24 * bool(block.rows), 0
    return 22 + int(min(longest, 30) * 3.9), -45


def _axis(labels: Sequence[str], span: list[float], **more: Any) -> dict[str, Any]:
    ticks: dict[str, Any] = {
        "tickvals": list(range(len(labels))),
        "ticktext": list(map(plain, labels)),
        "tickfont": {"size": 12},
    }
    bare = {"showgrid": False, "zeroline": False, "ticks": "", "fixedrange": True, "automargin": False}
    ticks["ticklabeloverflow"] = "allow"
    return {**ticks, **bare, "range": span, "visible": bool(labels), **more}


def _map(block: Block, size: int) -> dict[str, Any]:
    return {
        "type": "heatmap",
        "z": [[LEVELS.get(status, round(float(p), 2)) for _, p, status in row] for row in block.squares],
        "text": [[_figure(square) for square in row] for row in block.squares],
        "customdata": [[_words(square) for square in row] for row in block.squares],
        "texttemplate": "%{text}",
        "textfont": {"color": "#111111", "size": size},
        "hovertemplate": "%{y}: %{x}<br><b>%{customdata}</b><extra></extra>",
        "colorscale": SCALE,
        "zmin": -1,
        "zmax": 1.5,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }


def dots_on(block: Block, truth: State | None) -> dict[str, Any]:
    true = [
        (x - 0.5 + min(0.17, 0.013 * len(row)), y - 0.24)
        for y, row in enumerate(block.squares)
        for x, square in enumerate(row)
        if truth and _holds(square.fact, truth)
    ]
    marker = {"color": "#111111", "size": 7, "line": {"color": "#ffffff", "width": 1}}
    places = {"x": [round(x, 2) for x, _ in true], "y": [round(y, 2) for _, y in true]}
    return {"type": "scatter", "mode": "markers", "hoverinfo": "skip", "marker": marker, **places}


def _holds(claim: Fact, state: State) -> bool:
    return claim.test(state.cards) if claim.about_cards else bool(claim.function(state))  # type: ignore[attr-defined]


def _figure(square: Square) -> str:
    """No rounding may make a possible card look certain or impossible."""
    _, p, status = square
    if status in ("certain", "impossible"):
        return "<b>✓</b>" if status == "certain" else f'<span style="color:{theme.GREY}">×</span>'
    if status == "undecided":
        return "<b>?</b>"
    return "&lt;1" if p < 0.01 else "&gt;99" if p > 0.99 else f"{p * 100:.0f}"


def _words(square: Square) -> str:
    _, p, status = square
    if status in ("certain", "impossible"):
        return f"{status} (proved)"
    return f"{'undecided, ' * (status == 'undecided')}{percent(p)}"


def percent(p: Estimate) -> str:
    if p.exact:
        return f"{p * 100:.6g}%" if p > 0.999 else f"{p * 100:.3g}%"
    rounded = "under 1%" if p < 0.01 else "over 99%" if p > 0.99 else f"{p:.0%}"
    return (
        f"{'about' if rounded[0].isdigit() else 'estimated'} {rounded} ({int(p.low * 100)}% to {ceil(p.high * 100)}%)"
    )
