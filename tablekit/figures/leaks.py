"""How many bits each step of a game gave away, and to whom."""

from __future__ import annotations

from typing import Any

from tablekit.core.facts import Fact
from tablekit.core.policies import Policies
from tablekit.core.protocol import State
from tablekit.display import theme
from tablekit.display.diagram import shortened
from tablekit.display.theme import plain
from tablekit.figures.main_line import MainLine, Sampling
from tablekit.figures.plotting import Figure, hover
from tablekit.knowledge.estimates import Estimate
from tablekit.knowledge.records import SAMPLES, Leak, Seats, leaks
from tablekit.replay.tree import Replay

TALLEST = 0.65
"""Of a row's height."""


def plot_leaks(
    replay: Replay | State,
    fact: Fact | str | None = None,
    *,
    seats: Seats = None,
    policy: Policies = None,
    samples: int = SAMPLES,
    seed: int = 0,
) -> Figure:
    """Draw a row for each seat, with a bar for the bits that each step gave away to it.

    A bar has the colour of whoever moved. The last step of a finished game turns the cards over, which is no player's
    slip and would dwarf every move, so its figure stands apart at the right.

    Parameters
    ----------
    replay : Replay or State
        A state stands for the game that led to it.
    fact : Fact or str, optional
        Count only what was given away about this. By default it is about where all the cards lay.
    seats : iterable, optional
        Seats or players' names, with None for a spectator. By default every seat, or a record's chair.
    policy : policy, optional
        The model of the other seats' play, as for `belief`.
    samples, seed : int
        For each belief.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> showdown = tk.game("kuhn").reach(["deal k / j", "bet", "call"])
    >>> [note.text for note in tk.plot_leaks(showdown, seats=[1]).layout.annotations]
    ['the ending', '1.0 bits']
    """
    line = MainLine(replay, seats, None, Sampling(samples, seed, policy))
    found = leaks(replay, fact, seats=line.seats, policy=policy, samples=samples, seed=seed)
    moves = [leak for leak in found if not leak.is_ending]
    scale = TALLEST / max([1, *(abs(leak.bits) for leak in moves)])
    told = {seat: line.told(seat) for seat in line.seats}
    by_mover = {mover: [leak for leak in moves if leak.mover == mover] for mover in (*line.game.seats, None)}
    traces = [_bars(line, some, scale, told) for some in by_mover.values() if some]

    about = "the cards" if fact is None else f"“{line.fact(fact)[1]}”"
    notes = ["One bit halves the possibilities.", "Pale bars are sampled: point at one for its interval.", line.model]
    layout = line.layout(f"Bits that each step gave away about {about}", notes, 370)
    names = [f"to {plain(shortened(line.name(seat), 20))} " for seat in line.seats]
    rows = {"tickvals": [-row for row in range(len(names))], "ticktext": names, "range": [0.7 - len(names), 1]}
    if endings := [leak for leak in found if leak.is_ending]:
        beside = {"xref": "paper", "x": 1, "xanchor": "left", "xshift": 12, "showarrow": False}
        layout["annotations"] = [{"y": 0.75, "text": "the ending", **beside}]
        for leak in endings:
            layout["annotations"].append({"y": _row(line, leak), "text": f"{_figure(leak.bits)} bits", **beside})
        layout["margin"]["r"] = 100
        layout["xaxis"]["range"][1] = max(1, endings[0].step - 1) + 0.5
    return Figure(traces, {**layout, "yaxis": {**rows, "zeroline": True}, "barmode": "overlay"})


def _bars(line: MainLine, some: list[Leak], scale: float, told: dict[int | None, dict[int, str]]) -> dict[str, Any]:
    """Those of one mover."""
    mover = some[0].mover
    readable = len(line.steps) / 300 / scale
    return {
        "type": "bar",
        "name": "chance" if mover is None else f"{plain(shortened(line.names[mover], 16))}'s move",
        "x": [leak.step for leak in some],
        "base": [_row(line, leak) for leak in some],
        "y": [leak.bits * scale for leak in some],
        "width": 0.8,
        "text": [_figure(leak.bits) if leak.bits > readable else "" for leak in some],
        "textposition": "outside",
        "constraintext": "none",
        "textfont": {"size": 12},
        "marker": {"color": theme.seat_colour(mover), "opacity": [1 if leak.bits.exact else 0.55 for leak in some]},
        "hovertext": [
            hover(f"Step {leak.step} gave {line.name(leak.seat)} {leak.bits} bits.", told[leak.seat][leak.step])
            for leak in some
        ],
        "hoverinfo": "text",
    }


def _row(line: MainLine, leak: Leak) -> int:
    return -line.seats.index(leak.seat)


def _figure(bits: Estimate) -> str:
    return f"{'' if bits.exact else '~'}{bits:.1f}"
