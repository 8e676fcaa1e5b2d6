"""A belief as a heat map: each hidden zone against each card."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from typing import Any

import plotly.graph_objects as go

from tablekit.core.protocol import View
from tablekit.display import theme
from tablekit.display.frames import BeliefBlock, BeliefCell, Beliefs
from tablekit.display.grids import beliefs_of, grid_of
from tablekit.display.theme import plain
from tablekit.knowledge.beliefs import Belief, belief

# Probabilities take the scale from 0 to 1. What is proved or undecided lies beyond it, in colours of its own.
LEVELS = {"impossible": -1.0, "undecided": -0.5, "certain": 1.5}
COLOURS = {"impossible": "rgba(128, 128, 128, 0.1)", "undecided": "#e2c4d6", "certain": "#ffc933"}
FAINT = "rgb(234, 243, 251)"
MIDDLE = "rgb(140, 196, 236)"
STRONG = "rgb(63, 155, 224)"
SCALE = [
    *([at, COLOURS["impossible"]] for at in (0, 0.1)),
    *([at, COLOURS["undecided"]] for at in (0.1, 0.3)),
    *([0.3, FAINT], [0.4, FAINT], [0.6, MIDDLE], [0.8, STRONG], [0.9, STRONG]),
    *([at, COLOURS["certain"]] for at in (0.9, 1)),
]
CHANGING = ("z", "text", "customdata", "x", "y")
"""All that differs between the traces of two steps."""
ROWS_HEIGHT = 160
THINNEST_ROW = 13
THICKEST_ROW = 28
TITLE_HEIGHT = 26
LINE_HEIGHT = 15
MOST_COLUMNS = 17
NARROWEST = 400
LETTER = 6.0
"""In pixels: the least width that the figure gets, and a letter's on average."""
Figure = tuple[list[dict[str, Any]], dict[str, Any]]


def plot_belief(belief_or_view: Belief | View, *, names: Sequence[str] | None = None) -> go.Figure:
    """What a seat knows and believes about each card that it can't see. A game without cards lists its histories."""
    if not isinstance(belief_or_view, Belief | View):
        raise ValueError(f"plot_belief takes a belief or a view, such as state.view(0), not {belief_or_view!r}")
    held = beliefs_of(grid_of(belief(belief_or_view) if isinstance(belief_or_view, View) else belief_or_view, names))
    traces, layout = drawing(held)
    # In the viewer a style greys the crosses, as a tag in each label slows every redraw.
    for row in (row for trace in traces for row in trace.get("text", ())):
        row[:] = [f'<span style="color:{theme.GREY}">×</span>' if text == "×" else text for text in row]
    foot = LINE_HEIGHT * len(held.small_print) + 8
    small_print = "<br>".join(map(plain, held.small_print))
    layout["height"] += TITLE_HEIGHT + foot
    layout["margin"] |= {"t": TITLE_HEIGHT, "b": foot}
    layout["title"] = {"text": f"<b>{plain(held.title)}</b>", "y": 1, "yanchor": "top", "pad": {"t": 6}}
    corner = {"xref": "paper", "x": 1, "xanchor": "right", "yref": "paper", "y": 0, "yanchor": "top"}
    layout["annotations"] = [{"text": small_print, "font": {"size": 12}, "align": "right", "showarrow": False} | corner]
    return go.Figure(traces, theme.layout(**layout))


def drawing(held: Beliefs | None, least: int = 1) -> Figure:
    """Plotly's traces and layout: a heat map for each block, of which there are `least` or more; then their dots."""
    blocks = [_turned(block) if is_turned(block) else block for block in held.blocks] if held else []
    blocks += [BeliefBlock(rows=[], columns=[], cells=[])] * (least - len(blocks))
    rows = [row for block in blocks for row in block.rows]
    thickness = max(THINNEST_ROW, min(THICKEST_ROW, ROWS_HEIGHT // max(1, len(rows))))
    # Plotly would find this margin itself, but by drawing everything twice.
    left = 6 + ceil(LETTER * max(map(len, rows), default=0))
    headers = [_header(block.columns, NARROWEST - left) for block in blocks]
    left = max(left, *(reach for _, _, reach in headers))
    height = max(20, len(rows) * thickness + sum(room for room, _, _ in headers))
    margin = {"l": left, "r": 2, "t": 0, "b": 0, "autoexpand": False}
    layout: dict[str, Any] = {"height": height, "margin": margin, "showlegend": False}
    maps = []
    dots = []
    top = float(height)
    for at, (block, (room, angle, _)) in enumerate(zip(blocks, headers, strict=True)):
        n = str(at + 1) if at else ""
        top = top - room
        bottom = top - len(block.rows) * thickness
        domain = [bottom / height, top / height] if block.rows else [0, 0.001]
        across = [-0.5, max(1, len(block.columns)) - 0.5]
        down = [max(1, len(block.rows)) - 0.5, -0.5]
        layout[f"xaxis{n}"] = _axis(block.columns, across, anchor=f"y{n}", side="top", tickangle=angle)
        layout[f"yaxis{n}"] = _axis(block.rows, down, anchor=f"x{n}", domain=domain)
        axes = {"xaxis": f"x{n}", "yaxis": f"y{n}"}
        maps.append(_map(block.cells) | axes)
        dots.append(_dots(block.cells) | axes)
        top = bottom
    return maps + dots, layout


def is_turned(block: BeliefBlock) -> bool:
    """With too many cards for their figures to stay apart, the cards go down and the zones across."""
    return len(block.columns) > max(MOST_COLUMNS, len(block.rows))


def _turned(block: BeliefBlock) -> BeliefBlock:
    cells = [list(column) for column in zip(*block.cells, strict=True)]
    return BeliefBlock(rows=block.columns, columns=block.rows, cells=cells)


def _header(columns: Sequence[str], width: int) -> tuple[int, int, int]:
    """The height of the column names, their slant, and how far they reach into the corner above the rows' names."""
    longest = LETTER * max(map(len, columns), default=0)
    pairs = (LETTER * len(one + other) / 2 for one, other in pairwise(columns))
    if max(pairs, default=0) * len(columns) <= width:
        return 22 if columns else 0, 0, 0
    reach = max(0.64 * LETTER * len(name) - (at + 0.5) * width / len(columns) for at, name in enumerate(columns))
    return 18 + int(longest * 0.77), 50, ceil(reach) + 8


def _axis(labels: Sequence[str], span: list[float], **more: Any) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(labels))), "ticktext": list(map(plain, labels)), "tickfont": {"size": 12}}
    bare = {"showgrid": False, "zeroline": False, "ticks": "", "fixedrange": True, "automargin": False}
    return {**ticks, **bare, "ticklabeloverflow": "allow", "range": span, "visible": bool(labels), **more}


def _map(cells: Sequence[Sequence[BeliefCell]]) -> dict[str, Any]:
    return {
        "type": "heatmap",
        "z": [[LEVELS.get(cell.status, round(cell.p, 2)) for cell in row] for row in cells],
        "text": [[plain(cell.figure) for cell in row] for row in cells],
        "customdata": [[cell.words for cell in row] for row in cells],
        "texttemplate": "%{text}",
        "textfont": {"color": "#111111", "size": 12},
        "hovertemplate": "%{y}: %{x}<br><b>%{customdata}</b><extra></extra>",
        "colorscale": SCALE,
        "zmin": -1,
        "zmax": 1.5,
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
    }


def _dots(cells: Sequence[Sequence[BeliefCell]]) -> dict[str, Any]:
    true = [(x, y, len(row)) for y, row in enumerate(cells) for x, cell in enumerate(row) if cell.true]
    marker = {"color": "#d55e00", "size": 7, "line": {"color": "#ffffff", "width": 1}}
    places = {"x": [round(x - 0.5 + 0.008 * n, 2) for x, _, n in true], "y": [y - 0.28 for _, y, _ in true]}
    return {"type": "scatter", "mode": "markers", "hoverinfo": "skip", "marker": marker, "cliponaxis": False, **places}
