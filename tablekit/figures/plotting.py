"""Small pieces that the figures share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import cycle
from math import hypot
from textwrap import wrap
from typing import Any

import plotly.graph_objects as go
import plotly.io as pio
from IPython.display import display

from tablekit.display import theme
from tablekit.display.diagram import Point
from tablekit.display.theme import plain
from tablekit.language.topics import Outcome

DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot", "2px,8px")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "hexagon", "star")
"""Seats differ by these as well as by colour."""
WIDTH = 810
HEIGHT = 585
LEGEND = 30
"""Room for a figure in JupyterLab on a projector, with the file browser open, and a legend's part of its height."""
NOTE_LETTERS = 128
NO_SEAT_COLOURS = ("#6b7a8f", "#b08968", "#7d6b9e", "#5f9ea0", "#b5838d", "#8a9a5b", "#495867", "#c9a66b")
"""Muted, so that none is taken for a player's."""


class Figure(go.Figure):  # type: ignore[misc]
    """An ordinary plotly figure, which also leaves HTML in a notebook, since nbconvert can't draw plotly's own data."""

    def _repr_mimebundle_(self, *args: Any, **options: Any) -> dict[str, Any]:
        bundle: dict[str, Any] = super()._repr_mimebundle_(*args, **options)
        return {"text/html": self.to_html(config=theme.CONFIG, include_plotlyjs="cdn", full_html=False), **bundle}

    def _ipython_display_(self) -> None:
        if "plotly_mimetype" in pio.renderers.default:
            display(self._repr_mimebundle_(), raw=True)
        else:
            super()._ipython_display_()


def heading(title: str, *notes: str, margin: dict[str, int] | None = None) -> dict[str, Any]:
    """A layout's title with small print under it, and a margin that holds them."""
    lines = wrap(" ".join(note for note in notes if note), NOTE_LETTERS)
    titles = wrap(title, 80, max_lines=2, placeholder=" …")
    small = "".join(f'<br><span style="font-size:13px">{plain(line)}</span>' for line in lines)
    text = "<br>".join(f"<b>{plain(line)}</b>" for line in titles) + small
    return {
        "title": {"text": text, "y": 1, "yref": "container", "yanchor": "top", "pad": {"t": 18, "l": 8}},
        "margin": {"l": 10, "r": 10, "b": 10, "t": 6 + 21 * (len(titles) + len(lines)), **(margin or {})},
    }


def hover(*paragraphs: str) -> str:
    return "<br>".join(plain(line) for text in paragraphs for line in wrap(text, 70, max_lines=6, placeholder=" …"))


def wrapped(text: str, letters: int) -> str:
    """Safe text in lines of so many letters."""
    return "<br>".join(map(plain, wrap(text, letters, break_long_words=False)))


def polylines(lines: Iterable[Sequence[Point]]) -> dict[str, Any]:
    """Many lines as the coordinates of one trace."""
    points = [point for line in lines for point in (*((round(x, 3), round(y, 3)) for x, y in line), (None, None))]
    return {"x": [x for x, _ in points], "y": [y for _, y in points], "mode": "lines", "hoverinfo": "skip"}


def arc(start: Point, end: Point, bulge: float, pieces: int = 12) -> list[Point]:
    """A curve that leaves the straight line by `bulge` at its middle."""
    (x, y) = start
    dx = end[0] - start[0]
    dy = end[1] - start[1]
    side = 4 * bulge / (hypot(dx, dy) or 1)
    steps = (step / pieces for step in range(pieces + 1))
    return [(x + t * dx - t * (1 - t) * side * dy, y + t * dy + t * (1 - t) * side * dx) for t in steps]


def faded(colour: str, opacity: float) -> str:
    return f"rgba({', '.join(str(int(colour[at : at + 2], 16)) for at in (1, 3, 5))}, {opacity})"


def paled(colour: str, strength: float) -> str:
    """The colour mixed with white, so that dark text reads on it in either theme."""
    channels = (int(colour[at : at + 2], 16) for at in (1, 3, 5))
    return "#" + "".join(f"{round(255 - (255 - channel) * strength):02x}" for channel in channels)


def answer_colours(answers: Iterable[Outcome]) -> dict[str, str]:
    """A colour for each answer of a split, by its short name: that of the player whom it points at, if any."""
    spare = cycle(NO_SEAT_COLOURS)
    seats = {answer.short: answer.seat for answer in answers}
    return {short: next(spare) if seat is None else theme.seat_colour(seat) for short, seat in seats.items()}
