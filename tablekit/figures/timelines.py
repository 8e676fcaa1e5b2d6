"""Figures over a whole game: each seat's uncertainty, its probability for a fact, and who knew it from when."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise
from typing import Any, TypeVar

import plotly.graph_objects as go

from tablekit._util.arguments import whole
from tablekit._util.progress import tracked
from tablekit.core.facts import Fact, common
from tablekit.core.policies import Policies
from tablekit.core.protocol import State, View
from tablekit.core.seating import named
from tablekit.core.table.view import TableView
from tablekit.display import theme
from tablekit.display.diagram import shortened
from tablekit.display.tabletop import sentences
from tablekit.display.theme import plain
from tablekit.display.words import view_of
from tablekit.figures.plotting import DASHES, SYMBOLS, checked_seats, faded, heading, hover, polylines, read_fact
from tablekit.knowledge.beliefs import Belief, belief
from tablekit.knowledge.estimates import Estimate
from tablekit.knowledge.nested import truth
from tablekit.knowledge.records import SAMPLES, Seats, leak_records
from tablekit.replay.tree import Replay

T = TypeVar("T")
SHARED = 3.5
"""A line is this much wider for each that is drawn over it, so that equal ones all show."""
KNOWING = {
    "knows that it is true": (theme.BLUE, ""),
    "knows that it is false": (theme.ORANGE, "/"),
    "doesn't know": ("rgba(128, 128, 128, 0.22)", ""),
    "undecided": ("rgba(204, 121, 167, 0.5)", "x"),
}
TRUE, FALSE, UNSURE, UNDECIDED = KNOWING
COMMON = "(common knowledge)"
TRUTH, TRUTHS = "(the truth)", {TRUE: "true", FALSE: "false", UNDECIDED: UNDECIDED}


def plot_uncertainty(
    replay: Replay | State,
    *,
    seats: Seats = None,
    steps: Iterable[int] | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
) -> go.Figure:
    """After each step, the entropy of each seat's belief about where the cards lie, in bits.

    A state stands for the game that led to it. None among `seats` is a spectator, and `steps` picks some steps only.
    """
    line = _Line(replay, seats, steps, samples, seed)
    values = line.ask("Uncertainty", Belief.entropy)
    axis = {"title": {"text": "bits"}, "rangemode": "tozero"}
    note = "With n bits, a seat is as unsure as among 2ⁿ equally likely positions."
    return line.curves(values, f"{line.game.title}: each seat's uncertainty", axis, " bits", note)


def plot_fact(
    replay: Replay | State,
    fact: Fact | str,
    *,
    seats: Seats = None,
    steps: Iterable[int] | None = None,
    policy: Policies = None,
    samples: int = SAMPLES,
    seed: int = 0,
) -> go.Figure:
    """After each step, each seat's probability for a fact, or for a query's text. Shading shows when it was true."""
    line = _Line(replay, seats, steps, samples, seed, policy)
    stated = read_fact(fact, line.game, line.names)
    values = line.ask("Probabilities", lambda held: held.probability(stated))
    axis = {"title": {"text": "probability"}, "range": [-0.04, 1.04], "tickformat": ".0%"}
    shading = []
    for value, name, colour in (True, "it is true", theme.GREY), (None, "its truth is undecided", theme.PINK):
        spans = [(a - 0.5, b + 0.5) for found, a, b in _runs(line.truths(stated)) if found is value]
        boxes = polylines([(a, -1), (a, 2), (b, 2), (b, -1), (a, -1)] for a, b in spans)
        look = {"fill": "toself", "fillcolor": faded(colour, 0.16), "line": {"width": 0}, "legendrank": 2000}
        if spans:
            shading.append({**boxes, **look, "name": name})
    return line.curves(values, f"How likely is “{line.text(stated)}”?", axis, "", "", shading)


def plot_knowledge(
    replay: Replay | State,
    fact: Fact | str,
    *,
    seats: Seats = None,
    steps: Iterable[int] | None = None,
    seed: int = 0,
) -> go.Figure:
    """A bar for each seat, and for all in common: when it knew that a fact was true, or false, or didn't know."""
    line = _Line(replay, seats, steps, SAMPLES, seed)
    stated = read_fact(fact, line.game, line.names)

    def knowing(held: Belief) -> str:
        if yes := held.knows(stated):
            return TRUE
        no = held.knows(~stated)
        return FALSE if no else UNDECIDED if None in (yes, no) else UNSURE

    def in_common(step: int, among: list[int]) -> str:
        each = {rows[line.name(seat)][step] for seat in among}
        if len(each) > 1 or not each <= {TRUE, FALSE}:
            return UNDECIDED if UNDECIDED in each and UNSURE not in each else UNSURE
        shared = truth(common(stated if TRUE in each else ~stated, among), line.nodes[step].state)
        return {True: each.pop(), False: UNSURE, None: UNDECIDED}[shared]

    rows = {line.name(seat): found for seat, found in line.ask("Knowledge", knowing).items()}
    openings = {name: line.told(seat) for name, seat in zip(rows, line.seats, strict=False)}
    if truths := line.truths(stated):
        if len(among := [seat for seat in line.seats if seat is not None]) > 1 and not line.gaps:
            rows[COMMON] = {step: in_common(step, among) for step in line.steps}
        rows[TRUTH] = {step: {True: TRUE, False: FALSE, None: UNDECIDED}[value] for step, value in truths.items()}
    runs = [(row, name, *run) for row, (name, found) in enumerate(rows.items()) for run in _runs(found)]

    def writing(name: str, status: str, first: int, last: int) -> str:
        if status not in (TRUE, FALSE):
            return ""
        if name == TRUTH:
            return TRUTHS[status]
        return f"from {first}" if last - first + 1 > (line.steps[-1] - line.steps[0]) / 12 else str(first)

    def pointed_at(name: str, status: str, first: int, last: int) -> str:
        words = TRUTHS[status] if name == TRUTH else status
        return hover(f"{name}, steps {first} to {last}: {words}", openings.get(name, {}).get(first, ""))

    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "width": 0.72,
            "name": status,
            "y": [row for row, *_ in bars],
            "base": [first - 0.5 for *_, first, _ in bars],
            "x": [last - first + 1 for *_, first, last in bars],
            "text": [writing(*bar[1:]) for bar in bars],
            "textposition": "inside",
            "insidetextanchor": "start",
            "textangle": 0,
            "textfont": {"color": "#ffffff" if status == TRUE else "#111111"},
            "marker": {"color": colour, "pattern": {"shape": pattern, "fillmode": "overlay", "fgopacity": 0.2}},
            "hovertext": [pointed_at(*bar[1:]) for bar in bars],
            "hoverinfo": "text",
        }
        for status, (colour, pattern) in KNOWING.items()
        if (bars := [run for run in runs if run[2] == status])
    ]
    notes = ["To know is proved, whatever anyone's strategy.", *line.gaps]
    if any(status == UNDECIDED for _, _, status, *_ in runs):
        notes.append("Undecided means that neither a proof nor a counter-example was found.")
    ticks = {"tickvals": list(range(len(rows))), "ticktext": [plain(shortened(name, 20)) for name in rows]}
    layout = line.layout(f"Who knew whether “{line.text(stated)}”?", notes, 42 * len(rows))
    axis = {**ticks, "range": [len(rows) - 0.5, -0.5], "showgrid": False, "zeroline": False, "ticksuffix": " "}
    return go.Figure(traces, {**layout, "yaxis": axis, "barmode": "overlay", "hovermode": "closest"})


def plot_leaks(
    replay: Replay | State,
    fact: Fact | str | None = None,
    *,
    seats: Seats = None,
    policy: Policies = None,
    samples: int = SAMPLES,
    seed: int = 0,
) -> go.Figure:
    """A row for each seat, with a bar for the bits that each step gave away to it, coloured by who moved."""
    line = _Line(replay, seats, None, samples, seed, policy)
    records = leak_records(replay, fact, seats=line.seats, policy=policy, samples=samples, seed=seed)
    scale = 0.65 / max([1, *(abs(record["bits"]) for record in records)])
    told, traces = {seat: line.told(seat) for seat in line.seats}, []
    for mover in (*line.game.seats, None):
        if not (bars := [record for record in records if record["mover"] == mover]):
            continue
        bits = [Estimate(r["bits"]) if r["exact"] else Estimate(r["bits"], r["low"], r["high"]) for r in bars]
        trace = {
            "type": "bar",
            "name": "chance" if mover is None else f"{plain(shortened(line.names[mover], 16))}'s move",
            "x": [record["step"] for record in bars],
            "base": [-line.seats.index(record["seat"]) for record in bars],
            "y": [value * scale for value in bits],
            "width": 0.8,
            "text": [
                f"{'' if value.exact else '~'}{value:.1f}" if value * scale > len(line.steps) / 300 else ""
                for value in bits
            ],
            "textposition": "outside",
            "constraintext": "none",
            "textfont": {"size": 12},
            "marker": {"color": theme.seat_colour(mover), "opacity": [1 if value.exact else 0.55 for value in bits]},
            "hovertext": [
                hover(f"Step {r['step']} gave {line.name(r['seat'])} {value} bits.", told[r["seat"]][r["step"]])
                for r, value in zip(bars, bits, strict=True)
            ],
            "hoverinfo": "text",
        }
        traces.append(trace)
    about = "the cards" if fact is None else f"“{line.text(read_fact(fact, line.game, line.names))}”"
    model = belief(next(iter(line.views.values())), policy=policy).model
    notes = ["One bit halves the possibilities.", "Pale bars are sampled: point at one for its interval."]
    layout = line.layout(f"Bits that each step gave away about {about}", [*notes, f"Model: {model}."], 370)
    names = [f"to {plain(shortened(line.name(seat), 20))} " for seat in line.seats]
    axis = {"tickvals": [-row for row in range(len(names))], "ticktext": names, "range": [0.7 - len(names), 1]}
    return go.Figure(traces, {**layout, "yaxis": {**axis, "zeroline": True}, "barmode": "overlay"})


class _Line:
    """The main line of a replay, as the chosen seats saw it."""

    def __init__(
        self,
        replay: Replay | State,
        seats: Seats,
        steps: Iterable[int] | None,
        samples: int,
        seed: int,
        policy: Policies = None,
    ) -> None:
        if isinstance(replay, State):
            replay = Replay.from_moves(replay.game, replay.history)
        if not isinstance(replay, Replay):
            raise ValueError(f"this figure needs a replay, such as tk.read(path), or a state, not {replay!r}")
        self.game, self.names, self.nodes, self.open = replay.game, replay.names, replay.main_line, replay.chair is None
        self.options: dict[str, Any] = {"policy": policy, "seed": seed, "samples": samples}
        everyone: Iterable[int | None] = self.game.seats if self.open else [replay.chair_seat]
        self.seats = checked_seats(self.game, everyone if seats is None else seats)
        last = len(self.nodes) - 1
        if not isinstance(steps, Iterable | None):
            raise ValueError(f"steps must be a list or a range, such as range(10), not {steps!r}")
        # Before the deal there is nothing to be unsure of, and a line from there would only mislead.
        usual = range(min(1, last), last + 1)
        self.steps = sorted({whole("a step", step, 0) for step in (usual if steps is None else steps)})
        if not self.steps or self.steps[-1] > last:
            raise ValueError(f"steps must be one or more of 0 to {last}, the last step of this game")
        self.views = {
            (seat, step): view for step in self.steps for seat in self.seats if (view := self._view(seat, step))
        }
        undefined = len(self.views) < len(self.steps) * len(self.seats)
        self.gaps = ["This game defines a seat's view only on its own turns."] if undefined else []
        self.model = ""

    def _view(self, seat: int | None, step: int) -> View | None:
        return view_of(self.nodes[step].state, seat) if self.open else self.nodes[step].view(seat)

    def name(self, seat: int | None) -> str:
        return "(a spectator)" if seat is None else self.names[seat]

    def text(self, fact: Fact) -> str:
        return named(str(fact), self.names)

    def told(self, seat: int | None) -> dict[int, str]:
        """Each step as a seat saw it."""
        return {
            step: " ".join(sentences(view, self.names)) if isinstance(view, TableView) else self.nodes[step].move
            for (whose, step), view in self.views.items()
            if whose == seat
        }

    def ask(self, label: str, question: Callable[[Belief], T]) -> dict[int | None, dict[int, T]]:
        answers: dict[int | None, dict[int, T]] = {seat: {} for seat in self.seats}
        for (seat, step), view in tracked(self.views.items(), label, len(self.views)):
            held = belief(view, **self.options)
            answers[seat][step], self.model = question(held), held.model
        return answers

    def truths(self, fact: Fact) -> dict[int, bool | None]:
        """Empty for a record from one chair, which has no true states."""
        steps = self.steps if self.open else []
        return {step: truth(fact, self.nodes[step].state) for step in tracked(steps, "The truth", len(steps))}

    def layout(self, title: str, notes: Iterable[str], height: int) -> dict[str, Any]:
        top = heading(title, *notes)
        top["margin"]["t"] += 34
        first, last = self.steps[0], self.steps[-1]
        axis = {"title": {"text": "after step"}, "range": [first - 0.5, last + 0.5], "zeroline": False}
        return theme.layout(
            **top,
            height=top["margin"]["t"] + height + 60,
            xaxis={**axis, "showgrid": False, "dtick": 1 if last - first <= 20 else None},
            legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
            showlegend=True,
        )

    def curves(
        self,
        values: dict[int | None, dict[int, Estimate]],
        title: str,
        axis: dict[str, Any],
        unit: str,
        note: str,
        behind: Sequence[dict[str, Any]] = (),
    ) -> go.Figure:
        """A line for each seat. A sampled figure has a hollow marker, and a band for its interval."""
        bands, lines = [], []
        near = max((float(value) for found in values.values() for value in found.values()), default=0) / 100
        for at, (seat, found) in enumerate(values.items()):
            later, told = list(values.values())[at + 1 :], self.told(seat)
            above = {
                step: sum(step in other and abs(other[step] - value) <= near for other in later)
                for step, value in found.items()
            }
            style = len(DASHES) - 1 if seat is None else seat % len(DASHES)
            colour, name, steps = theme.seat_colour(seat), plain(shortened(self.name(seat), 20)), list(found)
            if not all(value.exact for value in found.values()):
                outline = [*((s, found[s].high) for s in steps), *((s, found[s].low) for s in reversed(steps))]
                look = {"fill": "toself", "fillcolor": faded(colour, 0.2), "line": {"width": 0}, "showlegend": False}
                bands.append({**polylines([outline]), **look, "name": f"{name}: interval", "legendgroup": str(seat)})
            symbols = [SYMBOLS[style] + ("" if value.exact else "-open") for value in found.values()]
            texts = [hover(f"{self.name(seat)} after step {step}: {found[step]}{unit}", told[step]) for step in steps]
            sizes = [(9 if len(steps) <= 40 else 6) + SHARED * above[step] for step in steps]
            for layers, pairs in groupby(pairwise(steps), key=lambda pair: min(above[step] for step in pair)):
                if layers and not self.gaps:
                    wide = {"line": {"color": colour, "width": 2.5 + SHARED * layers}, "showlegend": False}
                    stretch = [(step, float(found[step])) for pair in pairs for step in pair]
                    lines.append({**polylines([stretch]), **wide, "name": f"{name}: shared", "legendgroup": str(seat)})
            edge = {"width": 1, "color": colour}
            lines.append(
                {
                    "x": steps,
                    "y": [float(value) for value in found.values()],
                    "name": name,
                    "legendgroup": str(seat),
                    "mode": "markers" if self.gaps else "lines+markers",
                    "line": {"color": colour, "width": 2.5, "dash": DASHES[style]},
                    "marker": {"symbol": symbols, "size": sizes, "color": colour, "opacity": 1, "line": edge},
                    "hovertext": texts,
                    "hoverinfo": "text",
                }
            )
        kind = "Hollow points are sampled, with 95% bands; filled ones are exact." if bands else "All points are exact."
        layout = self.layout(title, [note, kind, f"Model: {self.model}.", *self.gaps], 300)
        return go.Figure([*behind, *bands, *lines], {**layout, "yaxis": axis, "hovermode": "closest"})


def _runs(found: dict[int, T]) -> list[tuple[T, int, int]]:
    """Each stretch of successive steps with one value: the value, its first step and its last."""
    stretches = groupby(enumerate(found), key=lambda item: (item[1] - item[0], found[item[1]]))
    return [(value, steps[0], steps[-1]) for (_, value), run in stretches if (steps := [step for _, step in run])]
