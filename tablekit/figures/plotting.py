"""Small pieces that the tree, the worlds graph and the timelines share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import hypot
from textwrap import wrap
from typing import Any

from tablekit.core.facts import Fact, as_fact
from tablekit.core.protocol import Game
from tablekit.display.diagram import Point
from tablekit.display.theme import plain
from tablekit.language.queries import query

DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot", "2px,8px")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "hexagon", "star")
"""Seats differ by these as well as by colour."""
WIDTH, HEIGHT, LEGEND = 810, 585, 30
"""Room for a figure in JupyterLab on a projector, with the file browser open, and a legend's part of its height."""
NOTE_LETTERS = 128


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


def polylines(lines: Iterable[Sequence[Point]]) -> dict[str, Any]:
    """Many lines as the coordinates of one trace."""
    points = [point for line in lines for point in (*((round(x, 3), round(y, 3)) for x, y in line), (None, None))]
    return {"x": [x for x, _ in points], "y": [y for _, y in points], "mode": "lines", "hoverinfo": "skip"}


def arc(start: Point, end: Point, bulge: float, pieces: int = 12) -> list[Point]:
    """A curve that leaves the straight line by `bulge` at its middle."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    side = 4 * bulge / (hypot(dx, dy) or 1)
    steps = (step / pieces for step in range(pieces + 1))
    return [(x + t * dx - t * (1 - t) * side * dy, y + t * dy + t * (1 - t) * side * dx) for t in steps]


def faded(colour: str, opacity: float) -> str:
    return f"rgba({', '.join(str(int(colour[at : at + 2], 16)) for at in (1, 3, 5))}, {opacity})"


def read_fact(fact: Fact | str, game: Game, names: Sequence[str]) -> Fact:
    return query(fact, game, names).named(fact) if isinstance(fact, str) else as_fact(fact)


def checked_seats(game: Game, seats: Iterable[int | None]) -> list[int | None]:
    if not isinstance(seats, Iterable) or not (listed := list(dict.fromkeys(seats))):
        raise ValueError(f"seats must be a list of one or more seats, such as [0, 2], not {seats!r}")
    for seat in listed:
        game.check_seat(seat)
    return listed
