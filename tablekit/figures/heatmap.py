"""A belief as a heat map: each hidden zone against each card."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from typing import Any

from tablekit.core.protocol import View
from tablekit.display import theme
from tablekit.display.frames import BeliefBlock, BeliefCell
from tablekit.display.grids import beliefs_of, grid_of
from tablekit.display.theme import plain
from tablekit.figures.plotting import WIDTH, Figure, heading, wrapped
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
ROW_HEIGHT = 24
TIER = 32
TIER_LETTERS = 14
"""The height and width of a column's name in two lines."""
MOST_COLUMNS = 17
LETTER = 6.0
"""A letter's average width, in pixels."""


def plot_belief(belief_or_view: Belief | View, *, names: Sequence[str] | None = None) -> Figure:
    """Draw what a seat knows and believes about each card that it can't see.

    A tick or a cross is proved, and a number is a percentage. A game without cards lists its histories.

    Parameters
    ----------
    belief_or_view : Belief or View
        Pass a belief to choose the model of play, an assumption or the number of samples.
    names : sequence of str, optional
        The players' names by seat.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> figure = tk.plot_belief(tk.game("kuhn").reach(["deal k / j"]).view(0))
    >>> figure.layout.xaxis.ticktext, figure.data[0].text[0]
    (('Jack', 'Queen', 'King'), ['50', '50', '×'])
    """
    if not isinstance(belief_or_view, Belief | View):
        raise ValueError(f"plot_belief takes a belief or a view, such as state.view(0), not {belief_or_view!r}")
    held = belief(belief_or_view) if isinstance(belief_or_view, View) else belief_or_view
    grid = beliefs_of(grid_of(held, names))
    blocks = [_turned(block) if _is_too_wide(block) else block for block in grid.blocks]
    rows = [row for block in blocks for row in block.rows]
    left = 6 + ceil(LETTER * max(map(len, rows), default=0))
    plainly = [_fit_side_by_side(block.columns, WIDTH - left) for block in blocks]
    rooms = [ROW_HEIGHT if fit else 2 * TIER + 8 for fit in plainly]
    height = max(20, len(rows) * ROW_HEIGHT + sum(rooms))

    layout = heading(grid.title, *grid.small_print, margin={"l": left, "r": 14, "b": 2})
    layout["annotations"] = []
    layout["height"] = layout["margin"]["t"] + height
    traces = []
    top = height
    for at, (block, room, fit) in enumerate(zip(blocks, rooms, plainly, strict=True)):
        n = str(at + 1) if at else ""
        bottom = top - room - len(block.rows) * ROW_HEIGHT
        domain = [bottom / height, (top - room) / height]
        layout[f"xaxis{n}"] = _axis(block.columns, anchor=f"y{n}", side="top", tickangle=0, showticklabels=fit)
        layout["annotations"] += [] if fit else _staggered(block.columns, n)
        layout[f"yaxis{n}"] = _axis(block.rows, anchor=f"x{n}", domain=domain, autorange="reversed")
        traces.append({**heat_map(block.cells), "xaxis": f"x{n}", "yaxis": f"y{n}"})
        top = bottom
    return Figure(traces, theme.layout(**layout))


def _is_too_wide(block: BeliefBlock) -> bool:
    """With too many cards for their figures to stay apart, the cards go down and the zones across."""
    return len(block.columns) > max(MOST_COLUMNS, len(block.rows))


def _turned(block: BeliefBlock) -> BeliefBlock:
    cells = [list(column) for column in zip(*block.cells, strict=True)]
    return BeliefBlock(rows=block.columns, columns=block.rows, cells=cells)


def _fit_side_by_side(columns: Sequence[str], width: int) -> bool:
    widest_pair = max((LETTER * len(one + other) / 2 for one, other in pairwise(columns)), default=0)
    return widest_pair * len(columns) <= width


def _staggered(columns: Sequence[str], axes: str) -> list[dict[str, Any]]:
    """The columns' names at two heights in turn, each with a line down to its column."""
    place = {"xref": f"x{axes}", "yref": f"y{axes} domain", "y": 1, "yanchor": "bottom", "ax": 0}
    look = {"arrowhead": 0, "arrowwidth": 1, "arrowcolor": theme.GREY, "borderpad": 0, "font": {"size": 12}}
    return [
        {"x": at, "ay": -4 - TIER * (at % 2), "text": wrapped(name, TIER_LETTERS), **place, **look}
        for at, name in enumerate(columns)
    ]


def _axis(labels: Sequence[str], **more: Any) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(labels))), "ticktext": list(map(plain, labels)), "tickfont": {"size": 12}}
    bare = {"showgrid": False, "zeroline": False, "ticks": "", "fixedrange": True, "automargin": False}
    return {**ticks, **bare, "ticklabeloverflow": "allow", "visible": bool(labels), **more}


def heat_map(cells: Sequence[Sequence[BeliefCell]]) -> dict[str, Any]:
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
