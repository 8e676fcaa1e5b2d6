"""Each seat's chances through a reviewed game, with its mistakes."""

from __future__ import annotations

from collections.abc import Mapping

import plotly.graph_objects as go

from tablekit.analysis.review.commentary import figure, spoken
from tablekit.analysis.review.reviews import Review
from tablekit.display import theme
from tablekit.knowledge.estimates import Estimate

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "star", "hexagon")
Line = Mapping[int, Estimate]


def plot_review(review: Review, seat: int | None = None, *, hindsight: bool = False) -> go.Figure:
    """Each seat's chances as it knew them, or one seat's, with a cross on each mistake.

    With `hindsight` they are the chances with the true cards, at every step, which takes a while.
    """
    if not isinstance(review, Review):
        raise ValueError(f"plot_review takes what tk.review returns, not {review!r}")
    if seat is not None and seat not in review.seats:
        raise ValueError(f"this review is of the seats {review.seats}, not of {seat!r}")
    hindsight = hindsight and review.original.chair is None
    lines = review.chances if hindsight else review.outlook
    lines = {each: line for each, line in lines.items() if seat in (None, each)}
    subtitle = f"If the {theme.plain(review.model)} bot plays on. Bands are 95% intervals."
    layout = theme.layout(
        title={
            "text": f"{review.measure.capitalize()}, {'in hindsight' if hindsight else 'from what each knew'}",
            "subtitle": {"text": subtitle, "font": {"size": 14}},
        },
        xaxis={"title": "Step", "showgrid": False, "tickformat": "d", "zeroline": False},
        yaxis={} if review.measure == "mean payoff" else {"tickformat": ".0%", "range": [-0.04, 1.04]},
        margin={"t": 90},
        height=400,
    )
    traces = [trace for each, line in lines.items() for trace in _line(review, each, line, 0.25 / len(lines) ** 0.7)]
    return go.Figure([*traces, *_mistakes(review, lines, hindsight)], layout)


def _line(review: Review, seat: int, chances: Line, opacity: float) -> list[go.Scatter]:
    replay, colour = review.original, theme.seat_colour(seat)
    steps, name, nodes = list(chances), theme.plain(replay.names[seat]), replay.main_line

    def caption(step: int) -> str:
        who = nodes[step].mover
        # Another seat's move may be one that this seat didn't see.
        what = f". {spoken(review, seat, nodes[step].move)}" if who == seat else ""
        return f"Step {step}{theme.plain(what[:100])}<br>{name}: {figure(review, chances[step])}"

    band = go.Scatter(
        x=steps + steps[::-1],
        y=[chances[step].high for step in steps] + [chances[step].low for step in steps[::-1]],
        mode="none",
        fill="toself",
        fillcolor=colour,
        opacity=opacity,
        hoverinfo="skip",
        showlegend=False,
        legendgroup=str(seat),
    )
    line = go.Scatter(
        x=steps,
        y=[float(chance) for chance in chances.values()],
        name=name,
        mode="lines+markers",
        line={"color": colour, "width": 2.5},
        marker={"symbol": SYMBOLS[seat % len(SYMBOLS)], "size": 7},
        hovertext=[caption(step) for step in steps],
        hoverinfo="text",
        legendgroup=str(seat),
    )
    return [band, line]


def _mistakes(review: Review, lines: Mapping[int, Line], hindsight: bool) -> list[go.Scatter]:
    """A cross on each, and from what was known a dotted rise to what the better move would have given."""
    mistakes = [(mistake, mistake.better) for mistake in review.mistakes if mistake.seat in lines and mistake.better]
    colours = [theme.seat_colour(mistake.seat) for mistake, _ in mistakes]
    crosses = go.Scatter(
        x=[mistake.step for mistake, _ in mistakes],
        y=[float(lines[mistake.seat][mistake.step]) for mistake, _ in mistakes],
        name="Mistake",
        mode="markers",
        marker={"symbol": "x", "size": 16, "color": colours, "line": {"color": theme.INK, "width": 1}},
        hovertext=[theme.plain(f"Step {m.step}. Better: {spoken(review, m.seat, move)}") for m, move in mistakes],
        hoverinfo="text",
    )
    rises = [
        go.Scatter(
            x=[mistake.step] * 2,
            y=[float(lines[mistake.seat][mistake.step]), float(mistake.weighed[better])],
            name="Better move",
            mode="lines+markers",
            line={"color": colour, "dash": "dot", "width": 2},
            marker={"symbol": "circle-open", "size": [0, 12], "opacity": 1, "line": {"width": 2}},
            hovertext=[
                "",
                theme.plain(f"{spoken(review, mistake.seat, better)}: {figure(review, mistake.weighed[better])}"),
            ],
            hoverinfo="text",
            legendgroup="better",
            showlegend=number == 0,
        )
        for number, ((mistake, better), colour) in enumerate(zip(mistakes, colours, strict=True))
        if not hindsight
    ]
    return [*rises, crosses] if mistakes else []
