"""Figures over a whole game: each seat's uncertainty, its probability for a fact, and who knew it from when."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, Generic, TypeVar

from tablekit.core.facts import Fact, common
from tablekit.core.policies import Policies
from tablekit.core.protocol import State
from tablekit.display import theme
from tablekit.display.diagram import shortened
from tablekit.display.theme import plain
from tablekit.figures.main_line import MainLine, Sampling
from tablekit.figures.plotting import DASHES, SYMBOLS, Figure, faded, hover, polylines
from tablekit.knowledge.beliefs import Belief
from tablekit.knowledge.estimates import Estimate
from tablekit.knowledge.nested import truth
from tablekit.knowledge.records import SAMPLES, Seats
from tablekit.replay.tree import Replay

T = TypeVar("T")
ENTROPY_SAMPLES = 400
"""An entropy sums over all the cards, so it settles with fewer samples than one card's probability does."""
SHARED = 3.5
"""A line is this much wider for each that is drawn over it, so that equal ones all show."""
KNOWING = {
    "knows that it is true": (theme.BLUE, ""),
    "knows that it is false": (theme.ORANGE, "/"),
    "doesn't know": ("rgba(128, 128, 128, 0.22)", ""),
    "undecided": ("rgba(204, 121, 167, 0.5)", "x"),
}
"""Each status with its colour and hatching."""
TRUE, FALSE, UNSURE, UNDECIDED = KNOWING
COMMON = "(common knowledge)"
TRUTH = "(the truth)"
TRUTHS = {TRUE: "true", FALSE: "false", UNDECIDED: UNDECIDED}


@dataclass
class Stretch(Generic[T]):
    """Successive steps with one value."""

    value: T
    first: int
    last: int


def plot_uncertainty(
    replay: Replay | State,
    *,
    seats: Seats = None,
    steps: Iterable[int] | None = None,
    samples: int = ENTROPY_SAMPLES,
    seed: int = 0,
) -> Figure:
    """Draw, after each step, the entropy of each seat's belief about where the cards lie.

    Parameters
    ----------
    replay : Replay or State
        A state stands for the game that led to it.
    seats : iterable, optional
        Seats or players' names, with None for a spectator. By default every seat, or a record's chair.
    steps : iterable of int, optional
        Only these steps.
    samples, seed : int
        For each belief.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> showdown = tk.game("kuhn").reach(["deal k / j", "bet", "call"])
    >>> tk.plot_uncertainty(showdown, seats=[0]).data[0].y
    (1.0, 1.0, 0.0)
    """
    line = MainLine(replay, seats, steps, Sampling(samples, seed))
    values = line.ask("Uncertainty", Belief.entropy)
    note = "With n bits, a seat is as unsure as among 2ⁿ equally likely tables."
    layout = _curves_layout(line, values, f"{line.game.title}: each seat's uncertainty", note)
    return Figure(
        _curves(line, values, " bits"), {**layout, "yaxis": {"title": {"text": "bits"}, "rangemode": "tozero"}}
    )


def plot_fact(
    replay: Replay | State,
    fact: Fact | str,
    *,
    seats: Seats = None,
    steps: Iterable[int] | None = None,
    policy: Policies = None,
    samples: int = SAMPLES,
    seed: int = 0,
) -> Figure:
    """Draw, after each step, each seat's probability for a fact. Shading shows when it was true.

    Parameters
    ----------
    replay : Replay or State
        A state stands for the game that led to it.
    fact : Fact or str
        A fact, or the text of a query.
    seats : iterable, optional
        Seats or players' names, with None for a spectator. By default every seat, or a record's chair.
    steps : iterable of int, optional
        Only these steps.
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
    >>> tk.plot_fact(showdown, "p0 holds the King", seats=[1]).data[-1].y
    (0.5, 0.5, 1.0)
    """
    line = MainLine(replay, seats, steps, Sampling(samples, seed, policy))
    stated, words = line.fact(fact)
    values = line.ask("Probabilities", lambda held: held.probability(stated))
    axis = {"title": {"text": "probability"}, "range": [-0.04, 1.04], "tickformat": ".0%"}
    layout = _curves_layout(line, values, f"How likely is “{words}”?", "")
    return Figure([*_shading(line.truths(stated)), *_curves(line, values, "")], {**layout, "yaxis": axis})


def plot_knowledge(
    replay: Replay | State,
    fact: Fact | str,
    *,
    seats: Seats = None,
    steps: Iterable[int] | None = None,
    seed: int = 0,
) -> Figure:
    """Draw a bar for each seat, and for all in common: when it knew that a fact was true, or false, or didn't know.

    Parameters
    ----------
    replay : Replay or State
        A state stands for the game that led to it.
    fact : Fact or str
        A fact, or the text of a query.
    seats : iterable, optional
        Seats or players' names, with None for a spectator. By default every seat, or a record's chair.
    steps : iterable of int, optional
        Only these steps.
    seed : int
        For the samples that look for counter-examples.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> showdown = tk.game("kuhn").reach(["deal k / j", "bet", "call"])
    >>> [bars.name for bars in tk.plot_knowledge(showdown, "p0 holds the King").data]
    ['knows that it is true', "doesn't know"]
    """
    line = MainLine(replay, seats, steps, Sampling(SAMPLES, seed))
    stated, words = line.fact(fact)
    rows = _knowledge_rows(line, stated)
    told = {line.name(seat): line.told(seat) for seat in line.seats}
    traces = [bars for status in KNOWING if (bars := _knowledge_bars(line, rows, status, told))["y"]]
    notes = ["To know is proved, whatever anyone's strategy.", *line.gaps]
    if any(UNDECIDED in row.values() for row in rows.values()):
        notes.append("Undecided means that neither a proof nor a counter-example was found.")
    ticks = {"tickvals": list(range(len(rows))), "ticktext": [plain(shortened(name, 20)) for name in rows]}
    layout = line.layout(f"Who knew whether “{words}”?", notes, 42 * len(rows))
    axis = {**ticks, "range": [len(rows) - 0.5, -0.5], "showgrid": False, "zeroline": False, "ticksuffix": " "}
    return Figure(traces, {**layout, "yaxis": axis, "barmode": "overlay", "hovermode": "closest"})


def _knowledge_rows(line: MainLine, fact: Fact) -> dict[str, dict[int, str]]:
    """Each row's status at each step: the seats, and where all cards are known, common knowledge and the truth."""

    def knowing(held: Belief) -> str:
        yes = held.knows(fact)
        if yes:
            return TRUE
        no = held.knows(~fact)
        return FALSE if no else UNDECIDED if None in (yes, no) else UNSURE

    def in_common(step: int) -> str:
        each = {rows[line.name(seat)][step] for seat in players}
        if len(each) > 1 or not each <= {TRUE, FALSE}:
            return UNDECIDED if UNDECIDED in each and UNSURE not in each else UNSURE
        shared = truth(common(fact if TRUE in each else ~fact, players), line.nodes[step].state)
        return {True: each.pop(), False: UNSURE, None: UNDECIDED}[shared]

    rows = {line.name(seat): found for seat, found in line.ask("Knowledge", knowing).items()}
    players = [seat for seat in line.seats if seat is not None]
    if truths := line.truths(fact):
        if len(players) > 1 and not line.gaps:
            rows[COMMON] = {step: in_common(step) for step in line.steps}
        rows[TRUTH] = {step: {True: TRUE, False: FALSE, None: UNDECIDED}[value] for step, value in truths.items()}
    return rows


def _knowledge_bars(
    line: MainLine, rows: dict[str, dict[int, str]], status: str, told: dict[str, dict[int, str]]
) -> dict[str, Any]:
    """The bars of one status, in all rows."""

    def writing(name: str, bar: Stretch[str]) -> str:
        if status not in (TRUE, FALSE):
            return ""
        if name == TRUTH:
            return TRUTHS[status]
        is_wide = bar.last - bar.first + 1 > (line.steps[-1] - line.steps[0]) / 12
        return f"from {bar.first}" if is_wide else str(bar.first)

    def pointed_at(name: str, bar: Stretch[str]) -> str:
        words = TRUTHS[status] if name == TRUTH else status
        return hover(f"{name}, steps {bar.first} to {bar.last}: {words}", told.get(name, {}).get(bar.first, ""))

    bars = [(name, bar) for name, row in rows.items() for bar in _stretches(row) if bar.value == status]
    colour, pattern = KNOWING[status]
    return {
        "type": "bar",
        "orientation": "h",
        "width": 0.72,
        "name": status,
        "y": [list(rows).index(name) for name, _ in bars],
        "base": [bar.first - 0.5 for _, bar in bars],
        "x": [bar.last - bar.first + 1 for _, bar in bars],
        "text": [writing(name, bar) for name, bar in bars],
        "textposition": "inside",
        "insidetextanchor": "start",
        "textangle": 0,
        "textfont": {"color": "#ffffff" if status == TRUE else "#111111"},
        "marker": {"color": colour, "pattern": {"shape": pattern, "fillmode": "overlay", "fgopacity": 0.2}},
        "hovertext": [pointed_at(name, bar) for name, bar in bars],
        "hoverinfo": "text",
    }


def _shading(truths: dict[int, bool | None]) -> list[dict[str, Any]]:
    """A background for the steps at which a fact was true, and another for those at which that is undecided."""
    traces = []
    for value, name, colour in (True, "it is true", theme.GREY), (None, "its truth is undecided", theme.PINK):
        spans = [(run.first - 0.5, run.last + 0.5) for run in _stretches(truths) if run.value is value]
        boxes = polylines([(left, -1), (left, 2), (right, 2), (right, -1), (left, -1)] for left, right in spans)
        look = {"fill": "toself", "fillcolor": faded(colour, 0.16), "line": {"width": 0}, "legendrank": 2000}
        if spans:
            traces.append({**boxes, **look, "name": name})
    return traces


def _curves_layout(
    line: MainLine, values: dict[int | None, dict[int, Estimate]], title: str, note: str
) -> dict[str, Any]:
    is_exact = all(value.exact for curve in values.values() for value in curve.values())
    kind = "All points are exact." if is_exact else "Hollow points are sampled, with 95% bands; filled ones are exact."
    return {**line.layout(title, [note, kind, line.model, *line.gaps], 300), "hovermode": "closest"}


def _curves(line: MainLine, values: dict[int | None, dict[int, Estimate]], unit: str) -> list[dict[str, Any]]:
    """A line for each seat. A sampled figure has a hollow marker, and a band for its interval."""
    bands = []
    lines = []
    near = max((float(value) for curve in values.values() for value in curve.values()), default=0) / 100
    for at, (seat, curve) in enumerate(values.items()):
        later = list(values.values())[at + 1 :]
        covered = {
            step: sum(step in other and abs(other[step] - value) <= near for other in later)
            for step, value in curve.items()
        }
        name = plain(shortened(line.name(seat), 20))
        colour = theme.seat_colour(seat)
        unlisted = {"legendgroup": str(seat), "showlegend": False}
        if not all(value.exact for value in curve.values()):
            top = [(step, value.high) for step, value in curve.items()]
            bottom = [(step, value.low) for step, value in reversed(curve.items())]
            look = {"fill": "toself", "fillcolor": faded(colour, 0.2), "line": {"width": 0}}
            bands.append({**polylines([top + bottom]), **look, **unlisted, "name": f"{name}: interval"})
        for layers, pairs in groupby(pairwise(curve), key=lambda pair: min(covered[step] for step in pair)):
            if layers and not line.gaps:
                wide = {"line": {"color": colour, "width": 2.5 + SHARED * layers}}
                points = [(step, float(curve[step])) for pair in pairs for step in pair]
                lines.append({**polylines([points]), **wide, **unlisted, "name": f"{name}: shared"})
        style = len(DASHES) - 1 if seat is None else seat % len(DASHES)
        told = line.told(seat)
        lines.append(
            {
                "x": list(curve),
                "y": [float(value) for value in curve.values()],
                "name": name,
                "legendgroup": str(seat),
                "mode": "markers" if line.gaps else "lines+markers",
                "line": {"color": colour, "width": 2.5, "dash": DASHES[style]},
                "marker": {
                    "symbol": [SYMBOLS[style] + ("" if value.exact else "-open") for value in curve.values()],
                    "size": [(9 if len(curve) <= 40 else 6) + SHARED * covered[step] for step in curve],
                    "color": colour,
                    "opacity": 1,
                    "line": {"width": 1, "color": colour},
                },
                "hovertext": [
                    hover(f"{line.name(seat)} after step {step}: {value}{unit}", told[step])
                    for step, value in curve.items()
                ],
                "hoverinfo": "text",
            }
        )
    return [*bands, *lines]


def _stretches(by_step: dict[int, T]) -> list[Stretch[T]]:
    stretches: list[Stretch[T]] = []
    for step, value in by_step.items():
        if stretches and stretches[-1].value == value and stretches[-1].last == step - 1:
            stretches[-1].last = step
        else:
            stretches.append(Stretch(value, step, step))
    return stretches
