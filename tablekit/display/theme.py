"""The seats' colours, which every picture shares, and the settings and safe text of plotly figures."""

from __future__ import annotations

import html
from typing import Any

from tablekit.core.protocol import CHANCE

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE = "#0072b2"
ORANGE = "#e69f00"
GREEN = "#009e73"
PINK = "#cc79a7"
SKY = "#56b4e9"
RED = "#d55e00"
YELLOW = "#f0e442"
GREY = "#8c8c8c"
SEAT_COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, RED, "#a89c00", "#8e6bd8", "#a5683a", "#2fc4c0")
INK = "rgb(28, 28, 29)"
PAPER = "rgb(255, 255, 254)"
"""A figure alone is dark on white. Once our styles are on the page, they swap these two for the theme's own colours."""
GRID = "rgba(128, 128, 128, 0.25)"
CLEAR = "rgba(0, 0, 0, 0)"
FONT = "-apple-system, 'Segoe UI', Helvetica, Arial, sans-serif"
CONFIG = {"showSendToCloud": False, "displaylogo": False, "responsive": True}


def seat_colour(seat: int | None) -> str:
    return GREY if seat is None or seat == CHANCE else SEAT_COLOURS[seat % len(SEAT_COLOURS)]


def layout(**changes: Any) -> dict[str, Any]:
    """A plotly layout for either theme, as in `go.Figure(traces, layout(height=300))`."""
    axis = {"gridcolor": GRID, "linecolor": GRID, "zerolinecolor": GRID, "automargin": True}
    shared = {
        "paper_bgcolor": PAPER,
        "legend": {"bgcolor": CLEAR},
        "plot_bgcolor": CLEAR,
        "font": {"color": INK, "size": 14, "family": FONT},
        "colorway": list(SEAT_COLOURS),
        "title": {"x": 0, "xref": "container", "pad": {"l": 8}, "font": {"size": 16}},
        "margin": {"l": 10, "r": 10, "t": 50, "b": 10},
        "hoverlabel": {"bgcolor": "#ffffff", "font": {"color": "#1a1a1a", "size": 14}, "align": "left"},
        "xaxis": axis,
        "yaxis": axis,
    }
    modebar = {"remove": ["sendChartToCloud", "select2d", "lasso2d"], "bgcolor": CLEAR, "color": GREY}
    return {"template": {"layout": shared}, "modebar": modebar, **changes}


def plain(text: object) -> str:
    """Text that stays text in a plotly label, which would read tags, `$` formulas and `%{}` fields."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")
